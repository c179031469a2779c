//! What tsconfig.json and package.json say of a specifier, as oxc reads them.

use std::collections::BTreeSet;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use base::repo_path::{file_name, parent};
use facts::{FileId, Project};
use oxc_resolver::{FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{COMPILED_FROM, EXTENSIONS};
use crate::names::MANIFEST;

const CONDITIONS: &[&str] = &["source", "development", "svelte", "default"];
/// One of each pair holds, by how a module is loaded and where it runs. Neither is known here.
const MODES: [[&str; 2]; 4] = [["import", "browser"], ["import", "node"], ["require", "browser"], ["require", "node"]];

/// A manifest's keys that lead no import anywhere, and that releases and upgrades change.
const IDLE_KEYS: &[&str] = &[
    "version",
    "scripts",
    "dependencies",
    "devDependencies",
    "peerDependencies",
    "optionalDependencies",
    "overrides",
    "resolutions",
    "pnpm",
    "packageManager",
    "engines",
];

pub struct Configs {
    texts: Arc<FxHashMap<String, String>>,
    /// By folder.
    manifests: FxHashMap<&'static str, Value>,
    /// It sees only `texts`, so what it caches holds for as long as this does.
    tsconfigs: ResolverGeneric<Files>,
}

/// The configs, and with a project its other files too, as a file system whose root is the repository's.
#[derive(Default)]
struct Files {
    texts: Arc<FxHashMap<String, String>>,
    project: Option<Project>,
}

impl Configs {
    pub fn new(configs: &[(FileId, String)]) -> Self {
        // A jsconfig.json is a tsconfig.json by another name, which sorts first and so gives way.
        let renamed = configs.iter().map(|(file, text)| (file.replace("jsconfig.json", "tsconfig.json"), text.clone()));
        let texts: Arc<FxHashMap<_, _>> = Arc::new(renamed.collect());
        let manifests = configs.iter().filter(|(file, _)| file_name(file) == MANIFEST);
        let options = ResolveOptions { tsconfig: Some(TsconfigDiscovery::Auto), ..options(&[]) };
        Self {
            manifests: manifests
                .filter_map(|(file, text)| Some((parent(file.path()), serde_json::from_str(text).ok()?)))
                .collect(),
            tsconfigs: ResolverGeneric::new_with_file_system(Files { texts: texts.clone(), project: None }, options),
            texts,
        }
    }

    pub fn manifest(&self, folder: &str) -> Option<&Value> {
        self.manifests.get(folder)
    }

    /// The paths that `paths` and `baseUrl` make of a specifier, in the order in which to try them.
    pub fn mapped(&self, from: FileId, specifier: &str) -> Vec<String> {
        let Ok(Some(tsconfig)) = self.tsconfigs.find_tsconfig(virtual_path(&from)) else { return Vec::new() };
        tsconfig.resolve_path_alias_or_base_url(specifier).iter().filter_map(|path| repo_path(path)).collect()
    }

    /// [`Self::mapped`], by the projects beside the file's own. Each also has all that its listed files import, which no
    /// list shows, so any may be meant.
    pub fn mapped_beside(&self, from: FileId, specifier: &str) -> Vec<String> {
        let Ok(Some(nearest)) = self.tsconfigs.find_tsconfig(virtual_path(&from)) else { return Vec::new() };
        let beside = nearest.references_resolved.iter().filter(|other| other.directory() == nearest.directory());
        let paths = beside.flat_map(|other| other.resolve_path_alias_or_base_url(specifier));
        paths.filter_map(|path| repo_path(&path)).collect()
    }

    /// Through the `exports` or `imports` of the manifest in `folder`, in every mode. None stands for a file that is not built.
    pub fn exported(&self, project: &Project, folder: &str, specifier: &str) -> Arc<BTreeSet<Option<FileId>>> {
        project.notes.recall(("exported", folder, specifier), || {
            // A resolver that had been used before would answer from its cache, and its reads would go unrecorded.
            let files = Files { texts: self.texts.clone(), project: Some(project.clone()) };
            let resolver = ResolverGeneric::new_with_file_system(files, options(&[]));
            let in_mode = |mode: &[&str; 2]| {
                let resolution = resolver.clone_with_options(options(mode)).resolve(virtual_path(folder), specifier);
                match resolution {
                    Ok(found) => Some(repo_path(found.path()).and_then(|path| project.id(&path))),
                    Err(error) => matches!(error, ResolveError::NotFound(_)).then_some(None),
                }
            };
            BTreeSet::from_iter(MODES.iter().filter_map(in_mode))
        })
    }
}

/// The other keys keep their order, by which the conditions of `exports` are tried.
pub fn resolving_part(path: &str, text: &str) -> Option<String> {
    let mut manifest: Value = (file_name(path) == MANIFEST).then(|| serde_json::from_str(text).ok())??;
    manifest.as_object_mut()?.retain(|key, _| !IDLE_KEYS.contains(&key.as_str()));
    Some(manifest.to_string())
}

fn options(mode: &[&str]) -> ResolveOptions {
    let dotted = |extensions: &[&str]| extensions.iter().map(|extension| format!(".{extension}")).collect::<Vec<_>>();
    ResolveOptions {
        extensions: dotted(EXTENSIONS),
        extension_alias: COMPILED_FROM
            .iter()
            .map(|(written, sources)| (format!(".{written}"), dotted(sources)))
            .collect(),
        condition_names: CONDITIONS.iter().chain(mode).map(ToString::to_string).collect(),
        symlinks: false,
        node_path: false,
        ..ResolveOptions::default()
    }
}

fn virtual_path(path: &str) -> PathBuf {
    Path::new(if cfg!(windows) { r"C:\" } else { "/" }).join(path)
}

fn repo_path(path: &Path) -> Option<String> {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    Some(names.map(|part| part.as_os_str().to_str()).collect::<Option<Vec<_>>>()?.join("/"))
}

impl FileSystem for Files {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        repo_path(path).and_then(|path| self.texts.get(&path)).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        let path = repo_path(path).ok_or(io::ErrorKind::NotFound)?;
        let project = self.project.as_ref();
        let is_file = self.texts.contains_key(&path) || project.is_some_and(|project| project.id(&path).is_some());
        let is_folder = || match project {
            Some(project) => project.is_folder(&path),
            None => !path.ends_with(".json") && !path.contains("node_modules"),
        };
        if is_file || is_folder() {
            Ok(FileMetadata::new(is_file, !is_file, false))
        } else {
            Err(io::ErrorKind::NotFound.into())
        }
    }

    fn symlink_metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        self.metadata(path)
    }

    fn read_link(&self, _: &Path) -> Result<PathBuf, ResolveError> {
        Err(io::Error::from(io::ErrorKind::NotFound).into())
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(path.to_owned())
    }
}
