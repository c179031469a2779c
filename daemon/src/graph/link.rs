//! One file's edges: the declarations, in any file, that each of its own uses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::frameworks::Conventions;
use super::named::Names;
use crate::extract::Grammar;
use crate::extract::facts::{Binding, DeclId, MODULE, MarkKind, Role, Use, provided_name};
use crate::extract::syntax::{DEFAULT, NAMESPACE};
use crate::project::glob::{self, Matcher};
use crate::project::kinds::is_test_named;
use crate::project::packages::PackageId;
use crate::project::{FileId, Node, Project};
use crate::repo_path::extension;
use crate::repo_path::stem;

const MAX_ALIAS_DEPTH: u32 = 32;

#[derive(Debug, Default, PartialEq)]
pub struct FileLinks {
    /// Sorted.
    pub uses: Vec<(DeclId, Node)>,
    /// Uses that count only where the target has no other.
    pub registrations: Vec<(DeclId, Node)>,
    /// The files of which it takes every export, whatever those come to be.
    pub whole_modules: Vec<FileId>,
    /// Stylesheets that it loads for the whole page.
    pub global_styles: Vec<FileId>,
}

/// What can be used without an import.
pub struct Linker {
    provided: FxHashMap<Box<str>, Vec<Node>>,
    components: FxHashMap<Box<str>, Vec<FileId>>,
    auto_imports: FxHashMap<(PackageId, Box<str>), Vec<Node>>,
    by_string: FxHashMap<(PackageId, Box<str>), FileId>,
    registries: Vec<FileId>,
    /// Files whose exports a framework uses.
    conventional: FxHashSet<FileId>,
    names: Names,
}

struct Linking<'a> {
    linker: &'a Linker,
    project: &'a Project,
    file: FileId,
    found: Vec<Node>,
    whole_modules: Vec<FileId>,
}

impl Linker {
    pub fn new(project: &Project, conventions: &Conventions, names: Names) -> Self {
        let (mut provided, mut components, mut auto_imports) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for file in project.ids() {
            let (facts, package) = (&project[file].facts, project[file].package);
            for (decl, provider) in facts.numbered().filter(|(_, decl)| decl.role == Role::Provider) {
                provided.entry(provider.name.clone()).or_insert_with(Vec::new).push(Node { file, decl });
            }
            if conventions.auto_importing.contains(&package) && project[file].grammar.is_some_and(Grammar::is_script) {
                for (name, decl) in &facts.exports {
                    let name = if &**name == DEFAULT {
                        heck::ToLowerCamelCase::to_lower_camel_case(stem(&project[file].path)).into()
                    } else {
                        name.clone()
                    };
                    auto_imports.entry((package, name)).or_insert_with(Vec::new).push(Node { file, decl: *decl });
                }
            }
        }
        for (name, file) in &conventions.components {
            components.entry(provided_name(name)).or_insert_with(Vec::new).push(*file);
        }
        let by_string = conventions
            .named
            .iter()
            .map(|(name, file)| ((project[*file].package, name.as_str().into()), *file))
            .collect();
        let conventional = conventions
            .routes
            .iter()
            .map(|route| route.file)
            .chain(conventions.shell.iter().map(|&(file, _)| file))
            .collect();
        Self {
            conventional,
            provided,
            components,
            auto_imports,
            by_string,
            registries: conventions.registries.clone(),
            names,
        }
    }

    pub fn link(&self, project: &Project, file: FileId) -> FileLinks {
        let mut links = FileLinks::default();
        let mut linking = Linking { linker: self, project, file, found: Vec::new(), whole_modules: Vec::new() };
        for (id, decl) in project[file].facts.numbered().filter(|_| !self.registries.contains(&file)) {
            let is_conventional = self.conventional.contains(&file);
            if let (Role::Star(specifier), true) = (&decl.role, is_conventional) {
                linking.import(file, *specifier, NAMESPACE, &[], 0);
            }
            // An alias is only a step on the way: its users are linked past it, to what they name.
            for used in decl.uses.iter().filter(|_| decl.role != Role::Alias || is_conventional) {
                linking.add(used);
                let edges = if matches!(used, Use::Registered(_)) { &mut links.registrations } else { &mut links.uses };
                edges.extend(linking.found.drain(..).map(|target| (id, target)));
                if let Use::Effect(specifier) | Use::Import(specifier, _) = used {
                    // `?url` and `?inline` hand a sheet to the importer, which then decides where it applies.
                    let is_for_effect = !project[file].facts.specifiers[*specifier as usize].0.contains('?');
                    let is_plain_sheet = |&sheet: &FileId| {
                        project[sheet].grammar == Some(Grammar::Css) && !project[sheet].path.contains(".module.")
                    };
                    links.global_styles.extend(
                        linking
                            .targets(file, *specifier)
                            .iter()
                            .copied()
                            .filter(is_plain_sheet)
                            .filter(|_| is_for_effect),
                    );
                }
            }
            for mark in &decl.marks {
                let picked = (mark.kind == MarkKind::String && !self.by_string.is_empty())
                    .then(|| self.by_string.get(&(project[file].package, mark.value.clone())));
                for target in self.names.files(project, file, mark).into_iter().chain(picked.flatten().copied()) {
                    linking.whole_module(target, 0);
                }
            }
            if let Role::Member(owner) = decl.role {
                linking.found.push(Node { file, decl: owner });
            }
            links.uses.extend(linking.found.drain(..).map(|target| (id, target)));
        }
        links.whole_modules = linking.whole_modules;
        links.uses.retain(|&(decl, target)| target != Node { file, decl });
        links.uses.sort_unstable();
        links.uses.dedup();
        links.uses.shrink_to_fit();
        links
    }
}

impl<'a> Linking<'a> {
    fn targets(&self, file: FileId, specifier: u32) -> &'a [FileId] {
        self.project.targets(file)[specifier as usize].files()
    }

    fn add(&mut self, used: &Use) {
        let file = self.file;
        match used {
            Use::Name(dotted) | Use::Registered(dotted) => {
                let path: Vec<_> = dotted.split('.').collect();
                match self.project[file].facts.binding(path[0]) {
                    Some(&Binding::Local(decl)) => self.declaration(Node { file, decl }, &path[1..], 0),
                    Some(Binding::Import { specifier, imported }) => {
                        self.import(file, *specifier, imported, &path[1..], 0)
                    }
                    None => self.free_name(path[0], &path[1..]),
                }
            }
            Use::Decl(decl) => self.found.push(Node { file, decl: *decl }),
            Use::Import(specifier, name) => self.import(file, *specifier, name, &[], 0),
            Use::Effect(specifier) => self.targets(file, *specifier).iter().for_each(|&target| self.effect(target, 0)),
            Use::Resource(specifier) => {
                self.targets(file, *specifier).iter().for_each(|&target| self.whole_module(target, 0))
            }
            Use::Provided(name) => self.provided(name),
            Use::Glob(glob) => self.glob(glob),
        }
    }

    fn free_name(&mut self, name: &str, members: &[&str]) {
        let linker = self.linker;
        // In an Angular template it may be a pipe.
        if !linker.provided.is_empty() {
            self.found.extend(linker.provided.get(&provided_name(name)).into_iter().flatten());
        }
        if !linker.auto_imports.is_empty() {
            let packages = self.project.packages.around(&self.project[self.file].path);
            for &node in packages.filter_map(|package| linker.auto_imports.get(&(package, name.into()))).flatten() {
                self.found.push(Node::module(node.file));
                self.declaration(node, members, 0);
            }
        }
    }

    fn provided(&mut self, name: &str) {
        let (linker, project) = (self.linker, self.project);
        self.found.extend(linker.provided.get(name).into_iter().flatten());
        let components = linker.components.get(name).filter(|_| project[self.file].grammar != Some(Grammar::Html));
        let components = components.map_or(&[][..], Vec::as_slice);
        let is_own = |component: FileId| project[component].package == project[self.file].package;
        let has_own = components.iter().any(|&component| is_own(component));
        for component in
            components.iter().copied().filter(|&component| !has_own || is_own(component)).collect::<Vec<_>>()
        {
            self.whole_module(component, 0);
        }
    }

    /// A declaration, and of its methods the one that is named, or all if none is.
    fn declaration(&mut self, node: Node, members: &[&str], depth: u32) {
        self.found.push(node);
        let decl = self.project.decl(node);
        if let (Role::Alias, [Use::Import(specifier, imported)]) = (&decl.role, &decl.uses[..]) {
            return self.import(node.file, *specifier, imported, members, depth + 1);
        }
        let named = members.first().filter(|name| !matches!(**name, "prototype" | "default"));
        let is_used =
            |method: &str| named.is_none_or(|name| method.strip_suffix(name).is_some_and(|owner| owner.ends_with('.')));
        let methods = self.project[node.file].facts.members(node.decl).filter(|(_, method)| is_used(&method.name));
        self.found.extend(methods.map(|(decl, _)| Node { file: node.file, decl }));
    }

    fn import(&mut self, file: FileId, specifier: u32, name: &str, members: &[&str], depth: u32) {
        for &target in self.targets(file, specifier).iter().filter(|_| depth < MAX_ALIAS_DEPTH) {
            match (name, members) {
                (NAMESPACE, []) => self.whole_module(target, depth),
                (NAMESPACE, [name, members @ ..]) => self.export(target, name, members, depth),
                _ => self.export(target, name, members, depth),
            }
        }
    }

    fn export(&mut self, file: FileId, name: &str, members: &[&str], depth: u32) {
        let mut passed = Vec::new();
        let found =
            self.project.find_export(file, name, &mut passed).filter(|_| self.project[file].facts.problem.is_none());
        // Not found, it may be a type, a key of CommonJS's one export, or from code that was not read.
        let Some(node) = found else { return self.whole_module(file, depth) };
        self.found
            .extend(passed.iter().flat_map(|&star| [star, Node::module(star.file)]).chain([Node::module(node.file)]));
        self.declaration(node, members, depth);
    }

    fn whole_module(&mut self, file: FileId, depth: u32) {
        self.found.push(Node::module(file));
        self.whole_modules.push(file);
        for &(_, decl) in &self.project[file].facts.exports {
            self.declaration(Node { file, decl }, &[], depth);
        }
        for (star, target) in self.project.stars(file) {
            if !self.found.contains(&Node::module(target)) {
                self.found.push(star);
                self.whole_module(target, depth + 1);
            }
        }
    }

    /// A module imported for its effects is there for those of its own imports too.
    fn effect(&mut self, file: FileId, depth: u32) {
        if self.project[file].grammar == Some(Grammar::Css) {
            return self.whole_module(file, depth);
        }
        let computed =
            self.project[file].facts.numbered().filter(|(id, decl)| *id == MODULE || decl.role == Role::Computed);
        self.found.extend(computed.map(|(decl, _)| Node { file, decl }));
        for target in self.project.imported_files(file) {
            if depth == 0 {
                self.effect(target, 1);
            }
        }
    }

    fn glob(&mut self, written: &str) {
        let (project, file) = (self.project, self.file);
        let folder = glob::fixed_folder(written);
        let rest = written[folder.len()..].trim_start_matches('/').split('?').next().unwrap_or("");
        for root in project.expand(file, &format!("{folder}/")).iter().filter(|_| written.contains('/')) {
            let tail = if extension(rest).is_empty() { "*" } else { "" };
            let Some(matcher) =
                Matcher::glob(format!("{}/{rest}{tail}", glob::escape(root)).trim_start_matches('/'), false)
            else {
                continue;
            };
            let is_loaded = |target: &FileId| {
                *target != file && matcher.matches(&project[*target].path) && !is_test_named(&project[*target].path)
            };
            project.under(root).filter(is_loaded).for_each(|target| self.whole_module(target, 0));
        }
    }
}
