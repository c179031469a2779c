//! Module specifiers to files, in a snapshot where nothing is installed or built.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use oxc_resolver::{FileMetadata, FileSystem, ResolveError, ResolveOptions, ResolverGeneric, TsconfigDiscovery};
use rustc_hash::{FxHashMap, FxHashSet};

use super::aliases::Alias;
use super::{FileId, Project};
use crate::extract::Grammar;
use crate::extract::parse::decode;
use crate::library::Library;
use crate::repo_path::{RepoPath, ancestors, below, extension, file_name, join, parent};
use crate::snapshot::Snapshot;

const EXTENSIONS: &[&str] =
    &["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "vue", "svelte", "astro", "json", "mdx"];
const STYLE_EXTENSIONS: &[&str] = &["scss", "sass", "css", "less", "styl"];
/// Modules that frameworks make up at build time.
const PROVIDED_MODULES: &[&str] = &["$app/", "$env/", "$service-worker", "./$types", "./+types", "#imports", "#build/"];
const BUILD_FOLDERS: &[&str] = &["dist", "build", "lib", "out", "esm", "cjs"];
/// Where a path that starts with `/` or with an unknown alias may begin, in its package.
const SOURCE_ROOTS: &[&str] = &["", "src", "app", "public", "static"];
/// A guess that fits more files than this says nothing.
const MAX_GUESSES: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Target {
    /// Several, where the specifier could only be guessed at.
    Files(Vec<FileId>),
    /// A dependency or a module of the platform.
    External,
    Missing,
}

pub struct Resolver {
    oxc: ResolverGeneric<SnapshotFiles>,
    aliases: Vec<Alias>,
    /// Symbolic links to folders, each with its target.
    links: Vec<(RepoPath, String)>,
    /// By file stem, and for an index file by its folder's name too.
    by_stem: FxHashMap<Box<str>, Vec<FileId>>,
}

impl Target {
    pub fn files(&self) -> &[FileId] {
        if let Self::Files(files) = self { files } else { &[] }
    }
}

impl Resolver {
    pub fn new(snapshot: &Snapshot, library: &dyn Library) -> Self {
        let dotted =
            |extensions: &[&str]| extensions.iter().map(|extension| format!(".{extension}")).collect::<Vec<_>>();
        let compiled_from = [
            (".js", &["ts", "tsx", "js", "jsx"][..]),
            (".jsx", &["tsx", "jsx"]),
            (".mjs", &["mts", "mjs"]),
            (".cjs", &["cts", "cjs"]),
        ];
        let options = ResolveOptions {
            tsconfig: Some(TsconfigDiscovery::Auto),
            extensions: dotted(EXTENSIONS),
            extension_alias: compiled_from.map(|(written, sources)| (written.to_owned(), dotted(sources))).into(),
            condition_names: ["source", "development", "svelte", "import", "require", "node", "browser", "default"]
                .map(String::from)
                .into(),
            main_fields: ["source", "module", "main"].map(String::from).into(),
            builtin_modules: true,
            symlinks: false,
            node_path: false,
            ..ResolveOptions::default()
        };
        let mut by_stem: FxHashMap<Box<str>, Vec<FileId>> = FxHashMap::default();
        for (path, id) in snapshot.keys().zip(0..) {
            by_stem.entry(file_name(module_name(path)).into()).or_default().push(id);
        }
        let files = SnapshotFiles::of(snapshot, library);
        // Git keeps a link as the path of its target.
        let link = |(path, &blob): (&RepoPath, _)| {
            let target = join(parent(path), &decode(&library.bytes(path, blob)?))?;
            (files.folders.contains(&*target) && target != parent(path)).then(|| (path.clone(), target))
        };
        let links = snapshot.iter().filter(|(path, _)| !file_name(path).contains('.')).filter_map(link).collect();
        Self { oxc: ResolverGeneric::new_with_file_system(files, options), aliases: Vec::new(), links, by_stem }
    }

    pub fn set_aliases(&mut self, aliases: Vec<Alias>) {
        self.aliases = aliases;
    }

    pub fn resolve(&self, project: &Project, from: FileId, written: &str) -> Target {
        let specifier = written.rsplit('!').next().unwrap_or(written).split('?').next().unwrap_or(written);
        if PROVIDED_MODULES.iter().any(|prefix| specifier.starts_with(prefix)) {
            return Target::External;
        }
        let file = &project[from];
        let is_style = matches!(file.grammar, Some(Grammar::Css | Grammar::Vue | Grammar::Svelte | Grammar::Astro));
        let is_relative = specifier.starts_with('.') || matches!(file.grammar, Some(Grammar::Css | Grammar::Html));
        let beside = || self.at(project, &join(parent(&file.path), specifier)?, is_style);
        let mut found: Vec<_> =
            self.aliased(project, from, specifier).iter().filter_map(|path| self.at(project, path, is_style)).collect();
        if is_relative {
            found.extend(beside());
        } else {
            match self.oxc.resolve_file(virtual_path(&file.path), specifier) {
                Ok(resolution) => found.extend(repo_path(resolution.path()).and_then(|path| project.id(&path))),
                Err(ResolveError::Builtin { .. }) if found.is_empty() => return Target::External,
                Err(_) => {}
            }
        }
        let (name, subpath) = package_name(specifier);
        if found.is_empty() {
            found.extend(
                project
                    .packages
                    .named(name)
                    .and_then(|package| self.in_workspace(project, package, specifier, subpath)),
            );
        }
        if found.is_empty() {
            let is_declared = project.packages.iter().any(|(_, package)| package.dependencies.contains(name));
            if is_declared && project.packages.named(name).is_none() || specifier.contains(':') {
                return Target::External;
            }
            found = self.guess(project, from, specifier, is_style);
        }
        found.sort_unstable();
        found.dedup();
        let is_package_like = specifier.starts_with(|first: char| first.is_alphanumeric() || first == '@')
            && !specifier.starts_with("@/");
        match found.is_empty() {
            false => Target::Files(found),
            true if is_package_like && project.packages.named(name).is_none() => Target::External,
            true => Target::Missing,
        }
    }

    pub fn expand(&self, project: &Project, from: FileId, path: &str) -> Vec<String> {
        let file = &project[from];
        if path.starts_with('.') {
            return join(parent(&file.path), path).into_iter().collect();
        }
        let mut paths = self.aliased(project, from, path);
        let rest = if path.starts_with(char::is_alphanumeric) {
            path
        } else {
            path.split_once('/').map_or(path, |(_, rest)| rest)
        };
        let package = &project.packages[file.package];
        paths.extend(SOURCE_ROOTS.iter().filter_map(|root| join(&package.path(root), rest)));
        paths.extend(join(parent(&file.path), rest).filter(|_| !path.starts_with(['/', '@', '~', '#', '$'])));
        paths
    }

    fn aliased(&self, project: &Project, from: FileId, specifier: &str) -> Vec<String> {
        let apply = |alias: &Alias| {
            let rest = specifier.strip_prefix(&alias.name).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
            below(&alias.scope, &project[from].path).and_then(|_| join(&alias.path, rest))
        };
        self.aliases.iter().filter_map(apply).collect()
    }

    /// The file that a repository path without its extension names.
    fn at(&self, project: &Project, path: &str, is_style: bool) -> Option<FileId> {
        let linked = self
            .links
            .iter()
            .find_map(|(link, target)| join(target, if **link == *path { "" } else { below(link, path)? }));
        let path = linked.as_deref().unwrap_or(path);
        let script = || {
            let resolution = self.oxc.resolve(virtual_path(parent(path)), &format!("./{}", file_name(path))).ok()?;
            project.id(&repo_path(resolution.path())?)
        };
        let style = || {
            let partial = join(parent(path), &format!("_{}", file_name(path)))?;
            let stems = [path.to_owned(), partial.clone(), format!("{path}/_index"), format!("{path}/index")];
            let mut files = stems.iter().flat_map(|stem| project.with_stem(stem));
            files.find(|&id| STYLE_EXTENSIONS.contains(&extension(&project[id].path))).or_else(|| project.id(&partial))
        };
        project.id(path).or_else(script).or_else(|| style().filter(|_| is_style))
    }

    /// A workspace package's entry, or the source that its unbuilt entry would come from.
    fn in_workspace(&self, project: &Project, package: usize, specifier: &str, subpath: &str) -> Option<FileId> {
        let package = &project.packages[package];
        let exported = self.oxc.resolve(virtual_path(&package.folder), specifier).ok();
        if let Some(file) = exported.and_then(|resolution| project.id(&repo_path(resolution.path())?)) {
            return Some(file);
        }
        let mut entry =
            &package.manifest["exports"][if subpath.is_empty() { ".".to_owned() } else { format!("./{subpath}") }];
        while let Some((_, condition)) = entry.as_object().and_then(|conditions| conditions.iter().next_back()) {
            entry = condition;
        }
        let built =
            entry.as_str().or(package.manifest["main"].as_str().filter(|_| subpath.is_empty())).unwrap_or(subpath);
        let source = module_name(built)
            .split('/')
            .skip_while(|part| *part == "." || BUILD_FOLDERS.contains(part))
            .collect::<Vec<_>>()
            .join("/");
        let candidates = [
            subpath.to_owned(),
            format!("src/{source}"),
            format!("src/{subpath}"),
            source,
            format!("src/lib/{subpath}"),
        ];
        candidates.iter().find_map(|path| self.at(project, &join(&package.folder, path)?, true))
    }

    /// An alias that no config explains would lose an edge, so take the files whose path ends as the specifier does.
    fn guess(&self, project: &Project, from: FileId, specifier: &str, is_style: bool) -> Vec<FileId> {
        if specifier.starts_with('.') {
            return Vec::new();
        }
        let rooted =
            self.expand(project, from, specifier).into_iter().filter_map(|path| self.at(project, &path, is_style));
        let is_scoped_package = specifier.starts_with('@') && !specifier.starts_with("@/");
        let rooted: Vec<_> = rooted.filter(|&file| file != from && !is_scoped_package).collect();
        let Some((_, rest)) = specifier.split_once('/').filter(|_| rooted.is_empty()) else { return rooted };
        let rest = if EXTENSIONS.contains(&extension(rest)) || STYLE_EXTENSIONS.contains(&extension(rest)) {
            module_name(rest)
        } else {
            rest
        };
        let ends_so = |file: &FileId| {
            module_name(&project[*file].path)
                .strip_suffix(rest)
                .is_some_and(|head| head.is_empty() || head.ends_with('/'))
        };
        let is_importable = |file: &FileId| {
            project[*file].grammar.is_some_and(|grammar| !matches!(grammar, Grammar::Mdx | Grammar::Html))
                && !super::kinds::is_test_named(&project[*file].path)
        };
        let mut files: Vec<_> = self
            .by_stem
            .get(file_name(rest))
            .into_iter()
            .flatten()
            .copied()
            .filter(ends_so)
            .filter(is_importable)
            .collect();
        if files.iter().any(|&file| project[file].package == project[from].package) {
            files.retain(|&file| project[file].package == project[from].package);
        }
        if files.len() > MAX_GUESSES { Vec::new() } else { files }
    }
}

/// A path without its extension or its `/index`.
fn module_name(path: &str) -> &str {
    let bare = path.strip_suffix(extension(path)).and_then(|bare| bare.strip_suffix('.')).unwrap_or(path);
    bare.strip_suffix("/index").unwrap_or(bare)
}

/// `("@org/ui", "button")` for `@org/ui/button`.
fn package_name(specifier: &str) -> (&str, &str) {
    let end = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
    end.map_or((specifier, ""), |(at, _)| (&specifier[..at], &specifier[at + 1..]))
}

fn virtual_path(path: &str) -> PathBuf {
    Path::new(if cfg!(windows) { r"C:\" } else { "/" }).join(path)
}

fn repo_path(path: &Path) -> Option<String> {
    let names = path.components().filter(|part| matches!(part, Component::Normal(_)));
    Some(names.map(|part| part.as_os_str().to_str()).collect::<Option<Vec<_>>>()?.join("/"))
}

/// The snapshot as a file system whose root is the repository's.
#[derive(Default)]
struct SnapshotFiles {
    files: FxHashSet<RepoPath>,
    folders: FxHashSet<Box<str>>,
    configs: FxHashMap<String, Arc<str>>,
}

impl SnapshotFiles {
    fn of(snapshot: &Snapshot, library: &dyn Library) -> Self {
        let mut this = Self { files: snapshot.keys().cloned().collect(), ..Self::default() };
        for (path, &blob) in snapshot {
            for folder in ancestors(path) {
                if this.folders.contains(folder) || !this.folders.insert(folder.into()) {
                    break;
                }
            }
            if let Some(bytes) = super::kinds::is_resolver_config(path).then(|| library.bytes(path, blob)).flatten() {
                // A jsconfig.json is a tsconfig.json by another name, which sorts first and so gives way.
                this.configs.insert(path.replace("jsconfig.json", "tsconfig.json"), decode(&bytes).into());
            }
        }
        this
    }
}

impl FileSystem for SnapshotFiles {
    fn new() -> Self {
        Self::default()
    }

    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_to_string(path).map(String::into_bytes)
    }

    fn read_to_string(&self, path: &Path) -> io::Result<String> {
        let config = repo_path(path).and_then(|path| self.configs.get(&path));
        config.map(|text| text.to_string()).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<FileMetadata> {
        match repo_path(path) {
            Some(path) if self.files.contains(&*path) || self.configs.contains_key(&path) => {
                Ok(FileMetadata::new(true, false, false))
            }
            Some(path) if self.folders.contains(&*path) => Ok(FileMetadata::new(false, true, false)),
            _ => Err(io::ErrorKind::NotFound.into()),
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
