//! Module specifiers to files, in a snapshot where nothing is installed or built.

mod configs;

use std::cell::LazyCell;
use std::collections::BTreeSet;

use base::repo_path::{ancestors, below, extension, file_name, join, parent, stem};
use facts::{FileId, Form, Kind, PackageId, Project, Resolver, Target};
use nodejs_built_in_modules::BUILTINS;
use serde_json::Value;

use self::configs::Configs;
pub use self::configs::resolving_part;

const EXTENSIONS: &[&str] =
    &["ts", "tsx", "js", "jsx", "mts", "mjs", "cts", "cjs", "vue", "svelte", "astro", "json", "mdx"];
/// An extension as it is written in an import, with those of the sources that it may stand for.
const COMPILED_FROM: &[(&str, &[&str])] = &[
    ("js", &["ts", "tsx", "js", "jsx"]),
    ("jsx", &["tsx", "jsx"]),
    ("mjs", &["mts", "mjs"]),
    ("cjs", &["cts", "cjs"]),
];
const TYPED: &[&str] = &["ts", "tsx", "mts", "cts"];
const UNTYPED: &[&str] = &["js", "jsx", "mjs", "cjs"];
const STYLE_EXTENSIONS: &[&str] = &["scss", "sass", "css", "less", "styl"];
const MAIN_FIELDS: &[&str] = &["source", "module", "main"];
/// Modules that frameworks make up at build time.
const PROVIDED_MODULES: &[&str] =
    &["$app/", "$env/", "$service-worker", "./$types", "./+types", "#imports", "#build/", "~icons/"];
const BUILD_FOLDERS: &[&str] = &["dist", "build", "lib", "out", "esm", "cjs"];
/// Where a path that starts with `/` or with an unknown alias may begin, in its package.
const SOURCE_ROOTS: &[&str] = &["", "src", "app", "public", "static"];
/// Starts a path from some folder around the file, where its extraction cannot know which.
pub const FROM_ABOVE: &str = ".../";

pub struct Modules(Configs);

/// The search for what one file imports.
struct Search<'a> {
    configs: &'a Configs,
    project: &'a Project,
    from: FileId,
    /// Whether a name may be a stylesheet's, without its extension or its underscore.
    takes_styles: bool,
}

impl Modules {
    pub fn new(configs: &[(FileId, String)]) -> Self {
        Self(Configs::new(configs))
    }

    fn search<'a>(&'a self, project: &'a Project, from: FileId) -> Search<'a> {
        let takes_styles =
            project.nature(from).form.is_some_and(|form| form.is_stylesheet() || form == Form::Component)
                || project.is_build_config(from);
        Search { configs: &self.0, project, from, takes_styles }
    }
}

impl Resolver for Modules {
    fn resolve(&self, project: &Project, from: FileId, written: &str) -> Target {
        let specifier = written.rsplit('!').next().unwrap_or(written).split('?').next().unwrap_or(written);
        if PROVIDED_MODULES.iter().any(|prefix| specifier.starts_with(prefix)) {
            return Target::External(specifier.into());
        }
        let search = self.search(project, from);
        specifier.strip_prefix(FROM_ABOVE).map_or_else(|| search.resolve(specifier), |path| search.above(path))
    }

    fn expand(&self, project: &Project, from: FileId, path: &str) -> Vec<String> {
        let mut paths = self.search(project, from).expand(path);
        if !path.starts_with(['.', '/']) {
            let named = format!("{path}_");
            let mapped = [self.0.mapped(from, &named), self.0.mapped_beside(from, &named)].concat();
            paths.extend(mapped.iter().filter_map(|path| join("", path.strip_suffix('_')?)));
            let (name, subpath) = package_name(path);
            let roots =
                project.package_named(name).into_iter().flat_map(|package| [package.path(""), package.path("src")]);
            paths.extend(roots.filter_map(|root| join(&root, subpath)));
        }
        paths
    }

    /// A workspace package's entry that was not found, or what another package builds. Assets are left out.
    fn home(&self, project: &Project, from: FileId, specifier: &str) -> Option<PackageId> {
        if !extension(specifier).is_empty() && !EXTENSIONS.contains(&extension(specifier)) {
            return None;
        }
        let built = || {
            if !specifier.starts_with('.') {
                return None;
            }
            let path = join(parent(&from), specifier)?;
            let package = project.package_at(&path);
            let is_built = BUILD_FOLDERS.contains(&below(package.folder(), &path)?.split('/').next()?);
            (is_built && package != project.package_of(from)).then_some(package)
        };
        let (name, subpath) = package_name(specifier);
        let is_generated = subpath.split('/').any(|part| part.contains("generated"));
        if is_generated || name.is_empty() { built() } else { project.package_named(name).or_else(built) }
    }
}

impl Search<'_> {
    fn resolve(&self, specifier: &str) -> Target {
        let project = self.project;
        let has_plain_urls =
            project.nature(self.from).form.is_some_and(|form| form.is_stylesheet() || form == Form::Page);
        let mut found: Vec<_> = self.aliased(specifier).iter().filter_map(|path| self.at(path)).collect();
        if specifier.starts_with('.') || has_plain_urls {
            found.extend(join(parent(&self.from), specifier).and_then(|path| self.at(&path)));
        } else {
            found.extend(self.configured(specifier));
            if found.is_empty() && BUILTINS.binary_search(&specifier).is_ok() {
                return Target::External(package_name(specifier).0.into());
            }
        }
        if found.is_empty() {
            return self.resolve_by_name(specifier);
        }
        // TypeScript prefers its own file to one of the same name in JavaScript, and Node and Vite do the opposite.
        if !TYPED.contains(&extension(specifier)) {
            found.extend(Vec::from_iter(found.iter().filter_map(|&file| self.twin(file))));
        }
        found.sort_unstable();
        found.dedup();
        Target::Files(found)
    }

    /// A helper in another package has its app's folder nowhere around it.
    fn above(&self, path: &str) -> Target {
        let found = Vec::from_iter(ancestors(&self.from).filter_map(|folder| self.at(&join(folder, path)?)));
        let found = if found.is_empty() { self.guess(&format!("~/{}", path.trim_start_matches("./"))) } else { found };
        if found.is_empty() { Target::Missing } else { Target::Files(found) }
    }

    /// The file beside it that has its name in the other of TypeScript and JavaScript.
    fn twin(&self, file: FileId) -> Option<FileId> {
        let (stem, own) = file.path().rsplit_once('.')?;
        let (_, other) = [(TYPED, UNTYPED), (UNTYPED, TYPED)].into_iter().find(|(kind, _)| kind.contains(&own))?;
        self.with_extension(stem, other)
    }

    /// As a package of the workspace, as a dependency, or by a guess.
    fn resolve_by_name(&self, specifier: &str) -> Target {
        let (project, (name, subpath)) = (self.project, package_name(self.unprefixed(specifier)));
        let workspace_package = project.package_named(name);
        let entries = workspace_package.map_or_else(Vec::new, |package| self.in_workspace(package, specifier, subpath));
        if !entries.is_empty() {
            return Target::Files(entries);
        }
        if specifier.contains(':') || workspace_package.is_none() && project.is_dependency(name) {
            return Target::External(name.into());
        }
        let mut guesses = self.guess(specifier);
        guesses.extend(self.configs.mapped_beside(self.from, specifier).iter().filter_map(|path| self.script_at(path)));
        guesses.sort_unstable();
        guesses.dedup();
        let is_package_like = specifier.starts_with(|first: char| first.is_alphanumeric() || first == '@')
            && !specifier.starts_with("@/");
        match guesses.is_empty() {
            false => Target::Files(guesses),
            true if is_package_like && workspace_package.is_none() => Target::External(name.into()),
            true => Target::Missing,
        }
    }

    /// Stylesheets write `~pkg` and `pkg:pkg`, and pages go through `node_modules`.
    fn unprefixed<'s>(&self, specifier: &'s str) -> &'s str {
        let installed = specifier.rsplit("node_modules/").next().unwrap_or(specifier);
        let bare = installed.trim_start_matches('~').trim_start_matches("pkg:").trim_start_matches("npm:");
        if self.project.is_dependency(package_name(bare).0) { bare } else { specifier }
    }

    fn expand(&self, path: &str) -> Vec<String> {
        let folder = parent(&self.from);
        if path.starts_with('.') {
            return join(folder, path).into_iter().collect();
        }
        let mut paths = self.aliased(path);
        let rest = if path.starts_with(char::is_alphanumeric) {
            path
        } else {
            path.split_once('/').map_or(path, |(_, rest)| rest)
        };
        let package = self.project.package_of(self.from);
        paths.extend(SOURCE_ROOTS.iter().filter_map(|root| join(&package.path(root), rest)));
        if !path.starts_with(['/', '@', '~', '#', '$']) {
            paths.extend(join(folder, rest));
        }
        paths
    }

    fn aliased(&self, specifier: &str) -> Vec<String> {
        let after = |name: &str| specifier.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('/'));
        let in_scope = self.project.aliases().iter().filter(|alias| below(&alias.scope, &self.from).is_some());
        let mut paths: Vec<_> = in_scope.filter_map(|alias| join(&alias.path, after(&alias.name)?)).collect();
        // SvelteKit sets this one by itself.
        if let Some(rest) = after("$lib") {
            let packages = self.project.packages_around(&self.from).into_iter().rev();
            paths.extend(packages.filter_map(|package| join(&package.path("src/lib"), rest)));
        }
        paths
    }

    /// By tsconfig.json, from the root, or by the nearest manifest's `imports` and its own `exports`.
    fn configured(&self, specifier: &str) -> Vec<FileId> {
        if let Some(file) = self.configs.mapped(self.from, specifier).iter().find_map(|path| self.script_at(path)) {
            return vec![file];
        }
        if specifier.starts_with('/') {
            return Vec::from_iter(join("", specifier).and_then(|path| self.script_at(&path)));
        }
        let nearest = ancestors(&self.from).find_map(|folder| Some((folder, self.configs.manifest(folder)?)));
        let Some((folder, manifest)) = nearest else { return Vec::new() };
        let is_own_name = manifest["name"] == package_name(specifier).0 && !manifest["exports"].is_null();
        if is_own_name || specifier.starts_with('#') {
            self.configs.exported(self.project, folder, specifier).iter().flatten().copied().collect()
        } else {
            Vec::new()
        }
    }

    /// The file that a repository path names, with or without its extension.
    fn at(&self, path: &str) -> Option<FileId> {
        self.at_either(path, self.takes_styles)
    }

    fn at_either(&self, path: &str, takes_styles: bool) -> Option<FileId> {
        let through =
            |(link, target): &(FileId, String)| join(target, if link.path() == path { "" } else { below(link, path)? });
        let linked = self.project.folder_links().iter().find_map(through);
        let path = linked.as_deref().unwrap_or(path);
        // A stylesheet's `Button` is the partial, though a component has that name too.
        let is_a_sheet = self.project.nature(self.from).form.is_some_and(Form::is_stylesheet);
        let style = LazyCell::new(|| self.style_at(path));
        let partial = || is_a_sheet.then(|| *style).flatten().filter(|&sheet| sheet != self.from);
        let found = self.project.id(path).or_else(partial).or_else(|| self.script_at(path));
        if found.is_none() && takes_styles { *style } else { found }
    }

    /// As Node and TypeScript look: for a file, then for a folder's main file, then for its index.
    fn script_at(&self, path: &str) -> Option<FileId> {
        let index_of = |folder: &str| self.with_extension(&join(folder, "index")?, EXTENSIONS);
        let main_of = |manifest: &Value| {
            let mut mains = MAIN_FIELDS.iter().filter_map(|field| join(path, manifest[field].as_str()?));
            mains.find_map(|main| self.file_at(&main).or_else(|| index_of(&main)))
        };
        self.file_at(path).or_else(|| main_of(self.configs.manifest(path)?)).or_else(|| index_of(path))
    }

    fn file_at(&self, path: &str) -> Option<FileId> {
        match COMPILED_FROM.iter().find(|(written, _)| *written == extension(path)) {
            Some((written, sources)) => self.with_extension(&path[..path.len() - written.len() - 1], sources),
            None => self.project.id(path).or_else(|| self.with_extension(path, EXTENSIONS)),
        }
    }

    /// The earlier an extension is listed, the more it is preferred.
    fn with_extension(&self, stem: &str, extensions: &[&str]) -> Option<FileId> {
        let ranked = |file: FileId| Some((extensions.iter().position(|listed| *listed == extension(&file))?, file));
        self.project.with_stem(stem).filter_map(ranked).min().map(|(_, file)| file)
    }

    fn style_at(&self, path: &str) -> Option<FileId> {
        let partial = join(parent(path), &format!("_{}", file_name(path)))?;
        let stems = [path.to_owned(), partial.clone(), format!("{path}/_index"), format!("{path}/index")];
        let mut files = stems.iter().flat_map(|stem| self.project.with_stem(stem));
        files.find(|file| STYLE_EXTENSIONS.contains(&extension(file))).or_else(|| self.project.id(&partial))
    }

    /// A workspace package's entry, or the source that its unbuilt entry would come from.
    fn in_workspace(&self, package: PackageId, specifier: &str, subpath: &str) -> Vec<FileId> {
        let manifest = self.configs.manifest(package.folder()).unwrap_or(&Value::Null);
        let exported = match manifest["exports"] {
            Value::Null => Default::default(),
            _ => self.configs.exported(self.project, package.folder(), specifier),
        };
        let mut files: BTreeSet<_> = exported.iter().flatten().copied().collect();
        if files.is_empty() || exported.contains(&None) {
            files.extend(self.source_of_entry(package, manifest, subpath));
        }
        Vec::from_iter(files)
    }

    fn source_of_entry(&self, package: PackageId, manifest: &Value, subpath: &str) -> Option<FileId> {
        let mut entry = &manifest["exports"][if subpath.is_empty() { ".".to_owned() } else { format!("./{subpath}") }];
        while let Some((_, condition)) = entry.as_object().and_then(|conditions| conditions.iter().next_back()) {
            entry = condition;
        }
        let main = if subpath.is_empty() { manifest["main"].as_str() } else { None };
        let parts = module_name(entry.as_str().or(main).unwrap_or(subpath)).split('/');
        let source = Vec::from_iter(parts.skip_while(|part| *part == "." || BUILD_FOLDERS.contains(part))).join("/");
        let candidates = [("", subpath), ("src", &source), ("src", subpath), ("", &source), ("src/lib", subpath)];
        candidates.iter().find_map(|(root, path)| self.at_either(&join(&package.path(root), path)?, true))
    }

    /// Sass looks for a partial in whichever folders its config lists.
    fn on_a_load_path(&self, specifier: &str) -> Vec<FileId> {
        if !matches!(extension(&self.from), "scss" | "sass") {
            return Vec::new();
        }
        let (name, folder) = (format!("_{}", stem(specifier).trim_start_matches('_')), parent(specifier));
        let is_meant = |file: &FileId| matches!(extension(file), "scss" | "sass") && parent(file).ends_with(folder);
        self.project.namesakes(&name).filter(is_meant).filter(|&file| file != self.from).collect()
    }

    /// An alias that no config explains would lose an edge, so take the files whose path ends as the specifier does.
    fn guess(&self, specifier: &str) -> Vec<FileId> {
        let project = self.project;
        if specifier.starts_with('.') {
            // A bundler may pick among `Button.web.tsx` and its like, or take `Button/Button.tsx`.
            let stem = join(parent(&self.from), specifier).map(|path| format!("{path}."));
            let variants = stem.iter().flat_map(|stem| project.starting_with(stem)).copied();
            let is_code = |&file: &FileId| project.nature(file).is_script() && project.nature(file).inert.is_none();
            let inside = join(parent(&self.from), &doubled(specifier)).and_then(|path| self.file_at(&path));
            return variants.chain(inside).filter(|&file| file != self.from).filter(is_code).collect();
        }
        let is_scoped_package = specifier.starts_with('@') && !specifier.starts_with("@/");
        if !is_scoped_package {
            let rooted = self.expand(specifier).into_iter().filter_map(|path| self.at(&path));
            let rooted: Vec<_> = rooted.filter(|&file| file != self.from).collect();
            if !rooted.is_empty() {
                return rooted;
            }
        }
        let on_a_load_path = self.on_a_load_path(specifier);
        if !on_a_load_path.is_empty() {
            return on_a_load_path;
        }
        let bare_alias = || specifier.strip_prefix(['~', '@', '#', '$']).filter(|name| !name.is_empty());
        let Some(rest) = specifier.split_once('/').map(|(_, rest)| rest).or_else(bare_alias) else { return Vec::new() };
        let has_extension = EXTENSIONS.contains(&extension(rest)) || STYLE_EXTENSIONS.contains(&extension(rest));
        let rest = if has_extension { module_name(rest) } else { rest };
        let inside = doubled(rest);
        let ends_so = |file: &FileId| {
            let head = |tail: &str| module_name(file).strip_suffix(tail);
            head(rest).or_else(|| head(&inside)).is_some_and(|head| head.is_empty() || head.ends_with('/'))
        };
        let is_importable = |&file: &FileId| {
            let nature = project.nature(file);
            nature.form.is_some_and(|form| !matches!(form, Form::Prose | Form::Page)) && !nature.is(Kind::TEST_NAMED)
        };
        let mut files: Vec<_> = project.namesakes(file_name(rest)).filter(ends_so).filter(is_importable).collect();
        // `cart.component` is the script, and not the styles beside it.
        if !has_extension && project.nature(self.from).is_script() {
            files.retain(|file| {
                !STYLE_EXTENSIONS.contains(&extension(file)) || self.script_at(module_name(file)).is_none()
            });
        }
        let is_own = |&file: &FileId| project.package_of(file) == project.package_of(self.from);
        // A path from the root of a site stays in that site.
        if specifier.starts_with('/') || files.iter().any(is_own) {
            files.retain(is_own);
        }
        files
    }
}

/// The module in a folder that has the folder's name.
fn doubled(folder: &str) -> String {
    format!("{folder}/{}", file_name(folder))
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
