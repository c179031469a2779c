//! One file's edges: the declarations, in any file, that each of its own uses.

use base::glob::{self, Matcher};
use base::library::Library;
use base::repo_path::extension;
use facts::program::{Bound, Unnamed};
use facts::{
    Binding, Decl, DeclId, Facts, FileId, Form, Kind, MODULE, MarkKind, NAMESPACE, Node, Project, Role, Use,
    provided_name,
};
use rustc_hash::FxHashSet;

use super::offers::Offers;
use super::{Duty, Graph, named};

/// Members through which all of a value's methods are reached.
const TRANSPARENT_MEMBERS: &[&str] = &["prototype", "default"];

#[derive(Debug, Default, PartialEq)]
pub struct FileLinks {
    /// Sorted.
    pub uses: Vec<(DeclId, Node)>,
    /// Uses that count only where the target has no other.
    pub registrations: Vec<(DeclId, Node)>,
    /// Stylesheets that it loads for the whole page.
    pub global_styles: Vec<FileId>,
    pub unnamed: Vec<(DeclId, Unnamed)>,
}

struct Linking<'a> {
    project: &'a Project,
    offers: &'a Offers,
    file: FileId,
    facts: &'a Facts,
    found: Vec<Node>,
    /// The aliases being followed, to cut loops.
    aliases: Vec<Node>,
    /// The files of which `found` holds every export.
    taken_whole: FxHashSet<FileId>,
}

pub fn link(project: &Project, library: &dyn Library, graph: &Graph, file: FileId) -> FileLinks {
    let (mut links, duties) = (FileLinks::default(), graph.duties.items(file));
    if duties.contains(&Duty::Registry) || !project.is_source(file) {
        return links;
    }
    // A framework takes a file's exports, whatever they are.
    let is_conventional = !duties.is_empty();
    let (found, aliases, taken_whole) = Default::default();
    let mut linking =
        Linking { project, offers: &graph.offers, file, facts: project.facts(file), found, aliases, taken_whole };
    for (id, decl) in linking.facts.numbered() {
        if let (Role::Star(specifier), true) = (&decl.role, is_conventional) {
            linking.import(file, *specifier, NAMESPACE, &[]);
        }
        // An alias is only a step on the way: its users are linked past it, to what they name.
        let uses = if decl.role == Role::Alias && !is_conventional { &[][..] } else { &decl.uses };
        for used in uses {
            linking.add(used);
            let edges = if matches!(used, Use::Registered(_)) { &mut links.registrations } else { &mut links.uses };
            edges.extend(linking.take().map(|target| (id, target)));
            links.global_styles.extend(linking.global_styles(used));
        }
        linking.add_named_files(decl);
        if let Role::Member(owner) = decl.role {
            linking.found.push(Node { file, decl: owner });
        }
        links.uses.extend(linking.take().map(|target| (id, target)));
    }
    let mut bound = Bound::default();
    project.languages.iter().for_each(|language| language.bind(project, library, file, &mut bound));
    links.uses.append(&mut bound.uses);
    links.unnamed = bound.unnamed;
    links.uses.retain(|&(decl, target)| target != Node { file, decl });
    links.uses.sort_unstable();
    links.uses.dedup();
    links.uses.shrink_to_fit();
    links
}

impl<'a> Linking<'a> {
    fn take(&mut self) -> impl Iterator<Item = Node> {
        if !self.taken_whole.is_empty() {
            self.taken_whole = FxHashSet::default();
        }
        self.found.drain(..)
    }

    fn targets(&self, file: FileId, specifier: u32) -> &'a [FileId] {
        self.project.targets(file)[specifier as usize].files()
    }

    fn add(&mut self, used: &Use) {
        let file = self.file;
        match used {
            Use::Name(dotted) | Use::Registered(dotted) => {
                let path: Vec<_> = dotted.split('.').collect();
                match self.facts.binding(path[0]) {
                    Some(&Binding::Local(decl)) => self.declaration(Node { file, decl }, &path[1..]),
                    Some(Binding::Import { specifier, imported }) => {
                        self.import(file, *specifier, imported, &path[1..])
                    }
                    None => self.free_name(path[0], &path[1..]),
                }
            }
            Use::Decl(decl) => self.found.push(Node { file, decl: *decl }),
            Use::Import(specifier, name) => self.import(file, *specifier, name, &[]),
            Use::Effect(specifier) => self.targets(file, *specifier).iter().for_each(|&target| self.effects(target)),
            Use::Resource(specifier) => {
                self.targets(file, *specifier).iter().for_each(|&target| self.whole_module(target))
            }
            Use::Provided(name) => self.provided(name),
            Use::Glob(glob) => self.glob(glob),
        }
    }

    fn global_styles(&self, used: &Use) -> impl Iterator<Item = FileId> {
        let loaded = match used {
            Use::Effect(specifier) | Use::Import(specifier, _) if !self.facts.is_handed_over(*specifier) => {
                self.targets(self.file, *specifier)
            }
            _ => &[],
        };
        loaded.iter().copied().filter(|&sheet| self.project.nature(sheet).form == Some(Form::Stylesheet))
    }

    fn add_named_files(&mut self, decl: &Decl) {
        let (project, offers, file) = (self.project, self.offers, self.file);
        let picks_by_string = !offers.picked.is_empty();
        for mark in &decl.marks {
            named::files(project, offers, file, mark).into_iter().for_each(|target| self.whole_module(target));
            if picks_by_string && mark.kind == MarkKind::String {
                offers
                    .picked
                    .named((project.package_of(file), &mark.value))
                    .for_each(|target| self.whole_module(target));
            }
        }
    }

    fn free_name(&mut self, name: &str, members: &[&str]) {
        let offers = self.offers;
        // In a template it may be a pipe.
        if !offers.provided.is_empty() {
            self.found.extend(offers.provided.named(provided_name(name)));
        }
        if !offers.ambient.is_empty() {
            let packages = self.project.packages_around(&self.file).into_iter();
            for node in packages.flat_map(|package| offers.ambient.named((package, name))) {
                self.found.push(Node::module(node.file));
                self.declaration(node, members);
            }
        }
    }

    fn provided(&mut self, name: &str) {
        let project = self.project;
        self.found.extend(self.offers.provided.named(name));
        if project.nature(self.file).form == Some(Form::Page) {
            return;
        }
        let mut components: Vec<_> = self.offers.components.named(name).collect();
        let is_own = |&component: &FileId| project.package_of(component) == project.package_of(self.file);
        if components.iter().any(is_own) {
            components.retain(is_own);
        }
        components.into_iter().for_each(|component| self.whole_module(component));
    }

    /// A declaration, and of its methods the one that is named, or all if none is.
    fn declaration(&mut self, node: Node, members: &[&str]) {
        self.found.push(node);
        let outline = self.project.outline(node.file);
        if let Some((specifier, imported)) = outline.heading(node.decl).stands_for.as_deref() {
            if !self.aliases.contains(&node) {
                self.aliases.push(node);
                self.import(node.file, *specifier, imported, members);
                self.aliases.pop();
            }
            return;
        }
        let named = members.first().filter(|name| !TRANSPARENT_MEMBERS.contains(name));
        let is_used =
            |method: &str| named.is_none_or(|name| method.strip_suffix(name).is_some_and(|owner| owner.ends_with('.')));
        let methods = outline.members(node.decl).filter(|(_, method)| is_used(&method.name));
        self.found.extend(methods.map(|(decl, _)| Node { decl, ..node }));
    }

    fn import(&mut self, file: FileId, specifier: u32, name: &str, members: &[&str]) {
        for &target in self.targets(file, specifier) {
            match (name, members) {
                (NAMESPACE, []) => self.whole_module(target),
                (NAMESPACE, [name, members @ ..]) => self.export(target, name, members),
                _ => self.export(target, name, members),
            }
        }
    }

    fn export(&mut self, file: FileId, name: &str, members: &[&str]) {
        let mut passed = Vec::new();
        let found = if self.project.outline(file).is_partial {
            None
        } else {
            self.project.find_export(file, name, &mut passed)
        };
        // Not found, it may be a type, a key of the module's one export, or from code that was not read.
        let Some(node) = found else { return self.whole_module(file) };
        self.found
            .extend(passed.iter().flat_map(|&star| [star, Node::module(star.file)]).chain([Node::module(node.file)]));
        self.declaration(node, members);
    }

    fn whole_module(&mut self, file: FileId) {
        if !self.taken_whole.insert(file) {
            return;
        }
        self.found.push(Node::module(file));
        for &(_, decl) in &self.project.outline(file).exports {
            self.declaration(Node { file, decl }, &[]);
        }
        for (star, target) in self.project.stars(file) {
            self.found.push(star);
            self.whole_module(target);
        }
    }

    /// A module imported for its effects is there for those of its own imports too.
    fn effects(&mut self, file: FileId) {
        self.own_effects(file);
        if !self.is_stylesheet(file) {
            self.project.imported_files(file).for_each(|imported| self.own_effects(imported));
        }
    }

    fn own_effects(&mut self, file: FileId) {
        if self.is_stylesheet(file) {
            return self.whole_module(file);
        }
        let running = self
            .project
            .outline(file)
            .numbered()
            .filter(|(id, heading)| *id == MODULE || heading.role == Role::Computed);
        self.found.extend(running.map(|(decl, _)| Node { file, decl }));
    }

    fn is_stylesheet(&self, file: FileId) -> bool {
        self.project.nature(file).form.is_some_and(Form::is_stylesheet)
    }

    fn glob(&mut self, written: &str) {
        if !written.contains('/') {
            return;
        }
        let (project, file) = (self.project, self.file);
        let folder = glob::fixed_folder(written);
        let rest = written[folder.len()..].trim_start_matches('/').split('?').next().unwrap_or("");
        let tail = if extension(rest).is_empty() { "*" } else { "" };
        for root in project.expand(file, &format!("{folder}/")) {
            let pattern = format!("{}/{rest}{tail}", glob::escape(&root));
            let Some(matcher) = Matcher::glob(pattern.trim_start_matches('/'), false) else { continue };
            let is_loaded = |&target: &FileId| {
                target != file && matcher.matches(&target) && !project.nature(target).is(Kind::TEST_NAMED)
            };
            project.under(&root).iter().copied().filter(is_loaded).for_each(|target| self.whole_module(target));
        }
    }
}
