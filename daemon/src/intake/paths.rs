//! Paths as people type, paste and save them, found among the repository's files.

use base::repo_path;
use base::repo_path::RepoPath;
use base::snapshot::Snapshot;
use e2e_impactd_proto::Result;
use impact::config;
use impact::config::Anchor;

use crate::search::text_of;
use crate::workspace::Workspace;

/// The entries of a list: one a line, or NUL-separated as `git diff -z` prints them.
pub fn entries(bytes: &[u8]) -> Vec<String> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let separators: &[char] = if text.contains('\0') { &['\0'] } else { &['\n', '\r'] };
    let is_entry = |line: &&str| !line.trim().is_empty() && !line.starts_with("# ");
    text.split(separators).filter(is_entry).map(str::to_owned).collect()
}

/// What a typed path turned out to be.
pub enum Found {
    Files(Vec<RepoPath>),
    /// Its likeliest spelling from the root.
    Unknown(RepoPath),
}

pub struct Finder<'a> {
    pub workspace: &'a Workspace<'a>,
    pub snapshot: &'a Snapshot,
}

impl Finder<'_> {
    /// Tries the path as typed first, since a real file may have any name.
    pub fn find(&self, typed: &str) -> Result<Found> {
        let exact = self.workspace.repo_path(typed).map(|path| self.at(&path)).unwrap_or_default();
        if !exact.is_empty() {
            return Ok(Found::Files(exact));
        }
        let tidy = tidy(typed);
        let path = self.workspace.repo_path(&tidy)?;
        // Git prints paths from the root, wherever it is run.
        let from_root = repo_path::join("", &tidy).filter(|path| !path.is_empty() && !tidy.starts_with('/'));
        let readings: [&dyn Fn() -> Vec<RepoPath>; 6] = [
            &|| self.at(&path),
            &|| from_root.as_ref().map(|path| self.at(path)).unwrap_or_default(),
            &|| self.in_other_case(&path),
            &|| self.matching(&path),
            &|| self.package(&tidy),
            &|| self.module(&tidy),
        ];
        let files = readings.iter().map(|reading| reading()).find(|files| !files.is_empty());
        Ok(files.map_or_else(|| Found::Unknown(path.clone()), Found::Files))
    }

    /// The file at `path`, or the files in the folder there.
    fn at(&self, path: &str) -> Vec<RepoPath> {
        if let Some((file, _)) = self.snapshot.get_key_value(path) {
            return vec![file.clone()];
        }
        let folder = RepoPath::new(&if path.is_empty() { String::new() } else { format!("{path}/") });
        let after = self.snapshot.range(folder.clone()..).map(|(file, _)| file);
        after.take_while(|file| file.starts_with(&*folder)).cloned().collect()
    }

    fn in_other_case(&self, path: &str) -> Vec<RepoPath> {
        let path = path.to_lowercase();
        self.all(|file| {
            let file = file.to_lowercase();
            file == path || repo_path::below(&path, &file).is_some()
        })
    }

    /// The files of a glob that no shell expanded.
    fn matching(&self, pattern: &str) -> Vec<RepoPath> {
        let globs = config::globs(&[pattern], Anchor::Root).ok().filter(|_| pattern.contains(['*', '{']));
        globs.map(|globs| self.all(|file| globs.is_match(file))).unwrap_or_default()
    }

    /// The files of the workspace package called `name`.
    fn package(&self, name: &str) -> Vec<RepoPath> {
        let manifests = self.snapshot.iter().filter(|(path, _)| path.ends_with("/package.json"));
        let named = manifests.filter(|&(path, blob)| {
            let text = text_of(self.workspace.library(), path, Some(*blob));
            let manifest = serde_json::from_str::<serde_json::Value>(&text);
            manifest.is_ok_and(|manifest| manifest["name"] == name)
        });
        named.flat_map(|(path, _)| self.at(repo_path::parent(path))).collect()
    }

    /// Every folder called `name`, and every file called so but for its extensions.
    fn module(&self, name: &str) -> Vec<RepoPath> {
        let name = name.trim_start_matches("./").trim_matches('/').to_lowercase();
        let (folder, file) = (format!("/{name}/"), format!("/{name}."));
        self.all(|path| {
            let path = format!("/{}", path.to_lowercase());
            path.contains(&folder) || path.rsplit_once(&file).is_some_and(|(_, extensions)| !extensions.contains('/'))
        })
    }

    fn all(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<RepoPath> {
        self.snapshot.keys().filter(|file| is_wanted(file)).cloned().collect()
    }
}

/// `typed` without the spaces, quotes and backslashes that git, Windows and spreadsheets add.
fn tidy(typed: &str) -> String {
    let typed = typed.trim().trim_start_matches('\u{feff}');
    let is_gits = typed.as_bytes().windows(2).any(|pair| matches!(pair, [b'\\', b'2' | b'3']));
    match gix::quote::ansi_c::undo(typed.into()) {
        Ok((unquoted, _)) if is_gits && typed.starts_with('"') => unquoted.to_string(),
        _ => typed.trim_matches(['"', '\'']).replace('\\', "/"),
    }
}
