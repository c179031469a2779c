//! Where a working tree and its index are. Opens no repository, so the client can afford it on every call.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use e2e_impactd_proto::CONFIG_FILE;

/// What marks the top of a project that is not in git.
const PROJECT_MARKERS: [&str; 6] = [
    CONFIG_FILE,
    "package.json",
    "playwright.config.ts",
    "playwright.config.js",
    "cypress.config.ts",
    "cypress.config.js",
];

#[derive(Debug, Clone)]
pub struct Location {
    pub root: PathBuf,
    /// This working tree's own git directory; none for a plain folder.
    pub git_dir: Option<PathBuf>,
    /// The folder of the index; none for a plain folder, unless `E2E_IMPACT_CACHE_DIR` names one.
    pub cache: Option<PathBuf>,
}

impl Location {
    /// The working tree that holds `directory`, which is absolute and free of symbolic links.
    pub fn discover(directory: &Path) -> Self {
        let mut location =
            directory.ancestors().find_map(Self::repository_at).unwrap_or_else(|| Self::plain_folder(directory));
        if let Some(folder) = env::var_os("E2E_IMPACT_CACHE_DIR").filter(|folder| !folder.is_empty()) {
            location.cache = Some(location.root.join(folder));
        }
        location
    }

    /// The repository whose working tree starts exactly at `root`.
    pub fn repository_at(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        let git_dir = if fs::metadata(&dot_git).ok()?.is_dir() {
            dot_git
        } else {
            root.join(fs::read_to_string(dot_git).ok()?.strip_prefix("gitdir:")?.trim())
        };
        if !git_dir.join("HEAD").exists() {
            return None;
        }
        let mut location = Self { root: root.to_owned(), git_dir: Some(git_dir), cache: None };
        location.cache = location.own_folder();
        Some(location)
    }

    fn plain_folder(directory: &Path) -> Self {
        let home = env::home_dir();
        let root = directory
            .ancestors()
            .take_while(|folder| Some(*folder) != home.as_deref() && folder.parent().is_some())
            .find(|folder| PROJECT_MARKERS.iter().any(|marker| folder.join(marker).is_file()));
        Self { root: root.unwrap_or(directory).to_owned(), git_dir: None, cache: None }
    }

    /// Our folder in the git directory.
    pub(crate) fn own_folder(&self) -> Option<PathBuf> {
        Some(self.git_dir.as_ref()?.join("e2e-impactd"))
    }

    pub fn index_file(&self) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.join("index.redb"))
    }
}

/// Creates one folder. Its parents are not created, which would bring a deleted repository's folders back.
pub(crate) fn create_folder(folder: &Path) -> io::Result<()> {
    fs::create_dir(folder)?;
    share_as_its_folder_is(folder);
    Ok(())
}

/// Git marks the folders of a shared repository as set-group-id. What is made in one must be open to the group too,
/// whatever the umask of its first user.
#[cfg(unix)]
pub(crate) fn share_as_its_folder_is(path: &Path) {
    use std::os::unix::fs::PermissionsExt;
    const SET_GROUP_ID: u32 = 0o2000;
    let Some(Ok(folder)) = path.parent().map(fs::metadata) else { return };
    let mode = folder.permissions().mode();
    if mode & SET_GROUP_ID != 0 {
        let _ =
            fs::set_permissions(path, fs::Permissions::from_mode(mode & if path.is_dir() { 0o2777 } else { 0o666 }));
    }
}

#[cfg(not(unix))]
pub(crate) fn share_as_its_folder_is(_path: &Path) {}
