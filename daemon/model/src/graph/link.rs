//! One file's edges: the declarations, in any file, that each of its own uses.

use base::library::Library;
use base::pattern::has_hole;
use base::repo_path::file_name;
use facts::program::{Bound, Unnamed};
use facts::{
    Binding, DEFAULT, Decl, DeclId, Facts, FileId, Form, INJECTED, MODULE, MarkKind, NAMESPACE, Name, Node, Project,
    Role, Target, Use, provided_name, spell,
};
use rustc_hash::FxHashSet;

use super::doubts::{self, Doubt, Meaning, Unsure};
use super::globs::{self, Loaded};
use super::offers::Offers;
use super::{Duty, Graph, classes, mentions, named};

/// Members through which all of a value's methods are reached.
const TRANSPARENT_MEMBERS: &[&str] = &["prototype", "default"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct FileLinks {
    /// Sorted.
    pub uses: Vec<(DeclId, Node)>,
    /// Those of them that are only [`Bound::guesses`]. Sorted.
    pub guessed: Vec<(DeclId, Node)>,
    /// Where each declaration's uses start, and where the last end.
    starts: Box<[u32]>,
    /// Sorted.
    pub doubts: Vec<Doubt>,
    /// [`mentions::all`].
    pub mentions: Vec<Name>,
    /// Uses that count only where the target has no other.
    pub registrations: Vec<(DeclId, Node)>,
    /// Stylesheets that it loads for the whole page.
    pub global_styles: Vec<FileId>,
    pub unnamed: Vec<(DeclId, Unnamed)>,
}

impl FileLinks {
    pub fn used_by(&self, decl: DeclId) -> impl Iterator<Item = Node> {
        let own = match self.starts.get(decl.index()..) {
            Some(&[start, end, ..]) => &self.uses[start as usize..end as usize],
            _ => &[],
        };
        own.iter().map(|&(_, used)| used)
    }

    /// The same links, after declarations of other files have moved. Those keep their order.
    pub fn renumbered(&self, project: &Project) -> Self {
        let mut links = self.clone();
        // Doubts come from whole outlines, after any change to which the file is linked again.
        let Self { uses, guessed, registrations, unnamed, doubts: _, starts: _, mentions: _, global_styles: _ } =
            &mut links;
        let edges = [uses, guessed, registrations].into_iter().flatten();
        let wholes = unnamed.iter_mut().filter_map(|(_, unnamed)| match unnamed {
            Unnamed::PartOf(whole) => Some(whole),
            _ => None,
        });
        edges.map(|(_, used)| used).chain(wholes).for_each(|node| *node = project.renumbered(*node));
        links
    }

    fn indexed(self) -> Self {
        let start = |decl: usize| self.uses.partition_point(|(user, _)| user.index() < decl) as u32;
        let bounds = self.uses.last().map_or(0, |(last, _)| last.index() + 2);
        Self { starts: (0..bounds).map(start).collect(), ..self }
    }
}

struct Linking<'a> {
    project: &'a Project,
    offers: &'a Offers,
    file: FileId,
    facts: &'a Facts,
    found: Vec<Node>,
    /// Why what is being found is not certain.
    unsure: Option<Unsure>,
    /// The aliases being followed, to cut loops.
    aliases: Vec<Node>,
    /// The files of which `found` holds every export.
    taken_whole: FxHashSet<FileId>,
    /// A table of which each member that is named goes into `read`. It is then found only where it is taken whole.
    watched: Option<Node>,
    read: Vec<Vec<Name>>,
}

pub fn link(project: &Project, library: &dyn Library, graph: &Graph, file: FileId) -> FileLinks {
    let (mut links, duties) = (FileLinks::default(), graph.duties.items(file));
    let in_data = named::in_data(project, library, &graph.offers, file);
    for named in in_data {
        let exported = project.outline(named).exports.iter().map(|&(_, decl)| decl);
        links.uses.extend([MODULE].into_iter().chain(exported).map(|decl| (MODULE, Node { file: named, decl })));
    }
    if duties.contains(&Duty::Registry) || !project.is_source(file) {
        return links.indexed();
    }
    // A framework takes a file's exports, whatever they are.
    let is_conventional = !duties.is_empty();
    let mut linking = Linking::new(project, graph, file);
    for (id, decl) in linking.facts.numbered() {
        if let (Role::Star(specifier), true) = (&decl.role, is_conventional) {
            linking.import(file, *specifier, NAMESPACE, &[]);
        }
        // An alias is only a step on the way: its users are linked past it, to what they name.
        let is_taken = is_conventional && !decl.name.starts_with(INJECTED);
        let uses = if decl.role == Role::Alias && !is_taken { &[][..] } else { &decl.uses };
        for used in uses {
            linking.add(used);
            links.doubts.extend(linking.doubt(id));
            let edges = if matches!(used, Use::Registered(_)) { &mut links.registrations } else { &mut links.uses };
            edges.extend(linking.take().map(|target| (id, target)));
            links.global_styles.extend(linking.global_styles(used));
        }
        linking.add_named_files(decl);
        linking.add_keyed_entries(decl);
        linking.unsure = None;
        if let Role::Member(owner) = decl.role {
            linking.found.push(Node { file, decl: owner });
        }
        links.uses.extend(linking.take().map(|target| (id, target)));
    }
    let mut bound = Bound::default();
    project.languages.iter().for_each(|language| language.bind(project, library, file, &mut bound));
    links.uses.append(&mut bound.uses);
    links.registrations.append(&mut bound.fallbacks);
    links.unnamed = bound.unnamed;
    links.uses.sort_unstable();
    links.guessed = bound.guesses;
    links.guessed.retain(|guess| links.uses.binary_search(guess).is_err());
    links.guessed.sort_unstable();
    links.uses.extend(&links.guessed);
    links.uses.retain(|&(decl, target)| target != Node { file, decl });
    // This sort makes use of the two runs.
    links.uses.sort();
    links.uses.dedup();
    links.uses.shrink_to_fit();
    links.doubts.sort();
    links.doubts.dedup();
    links.mentions = mentions::all(file, linking.facts);
    links.indexed()
}

impl Graph {
    /// The members that a declaration names each time that it uses a table. None if it may take the whole.
    pub fn members_read(&self, project: &Project, user: Node, table: Node) -> Option<Vec<Vec<Name>>> {
        let mut linking = Linking { watched: Some(table), ..Linking::new(project, self, user.file) };
        let decl = project.decl(user);
        decl.uses.iter().for_each(|used| linking.add(used));
        linking.add_named_files(decl);
        let is_its_method = user.file == table.file && decl.role == Role::Member(table.decl);
        let is_explained = is_its_method || !linking.read.is_empty();
        let names_its_file = decl.marks.iter().any(|mark| mark.value.ends_with(file_name(&table.file)));
        (is_explained && !names_its_file && !linking.found.contains(&table)).then_some(linking.read)
    }

    /// [`Self::members_read`], where those are sure to be all. A template may read more in ways that are not seen.
    pub fn all_members_read(&self, project: &Project, user: Node, table: Node) -> Option<Vec<Vec<Name>>> {
        project.nature(user.file).is_script().then(|| self.members_read(project, user, table))?
    }
}

/// The declarations of other files that a module hands on to whoever loads it.
pub fn handed_on(project: &Project, graph: &Graph, file: FileId) -> impl Iterator<Item = Node> + use<> {
    let mut linking = Linking::new(project, graph, file);
    linking.whole_module(file);
    linking.found.into_iter().filter(move |node| node.file != file)
}

impl<'a> Linking<'a> {
    fn new(project: &'a Project, graph: &'a Graph, file: FileId) -> Self {
        let (found, unsure, aliases, taken_whole, watched, read) = Default::default();
        let (offers, facts) = (&graph.offers, project.facts(file));
        Self { project, offers, file, facts, found, unsure, aliases, taken_whole, watched, read }
    }

    /// Whether this is a read of some member of the watched table; if so it has been noted.
    fn watch<'m>(&mut self, node: Node, members: impl IntoIterator<Item = &'m &'m str>) -> bool {
        let path: Vec<Name> = match self.watched {
            Some(table) if table == node => members.into_iter().map(|&member| member.into()).collect(),
            _ => return false,
        };
        let is_named = !path.is_empty();
        self.read.extend(is_named.then_some(path));
        is_named
    }

    fn take(&mut self) -> impl Iterator<Item = Node> {
        if !self.taken_whole.is_empty() {
            self.taken_whole = FxHashSet::default();
        }
        self.found.drain(..)
    }

    fn doubt(&mut self, decl: DeclId) -> Option<Doubt> {
        let unsure = self.unsure.take().filter(|unsure| unsure.wider.is_some() || !self.found.is_empty())?;
        Some(unsure.held_by(self.project, Node { file: self.file, decl }, &self.found))
    }

    /// Notes a specifier that leads to several files, or to none.
    fn weigh(&mut self, file: FileId, specifier: u32) {
        let written = || &self.project.facts(file).specifiers[specifier as usize];
        let (what, wider) = match &self.project.targets(file)[specifier as usize] {
            Target::Files(files) if files.len() > 1 => (format!("fits {} files", files.len()), None),
            Target::Missing => match self.project.home_of_missing(file, &written().0) {
                Some(package) => ("was not found in its package".to_owned(), Some(Meaning::PartOf(package))),
                None => return,
            },
            _ => return,
        };
        let (name, line) = written();
        let why = format!("imports `{name}`, which {what}");
        if wider.is_some() || self.unsure.is_none() {
            self.unsure = Some(Unsure { line: (file == self.file).then_some(*line), why, wider });
        }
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
            Use::Hook(method) => {
                let method = Node { file, decl: *method };
                self.found.extend(classes::may_be_called_from_above(self.project, method).then_some(method));
            }
            Use::Import(specifier, name) => self.import(file, *specifier, name, &[]),
            Use::Effect(specifier) => {
                self.weigh(file, *specifier);
                self.targets(file, *specifier).iter().for_each(|&target| self.effects(target))
            }
            Use::Resource(specifier) => {
                self.targets(file, *specifier).iter().for_each(|&target| self.whole_module(target))
            }
            Use::Provided(name) if has_hole(name) => self.named_components(name),
            Use::Provided(dotted) if dotted.starts_with(INJECTED) => {
                let (path, offers): (Vec<_>, _) = (dotted.split('.').collect(), self.offers);
                offers.provided.named(path[0]).for_each(|node| self.declaration(node, &path[1..]));
            }
            Use::Provided(name) => self.provided(name),
            Use::Glob(glob) => spell(self.project, file, glob).iter().for_each(|glob| self.glob(glob)),
            Use::Type(_) => {}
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
        for mark in decl.marks.iter().filter(|mark| !named::is_only_a_step(decl, mark)) {
            for target in named::files(project, offers, file, mark) {
                match project.profile(target).traits.is_used_by_parts {
                    true => self.found.push(Node::module(target)),
                    false => self.whole_module(target),
                }
            }
            if picks_by_string && mark.kind == MarkKind::String {
                offers
                    .picked
                    .named((project.package_of(file), &mark.value))
                    .for_each(|target| self.whole_module(target));
            }
        }
    }

    fn add_keyed_entries(&mut self, decl: &Decl) {
        if self.offers.keyed.is_empty() {
            return;
        }
        let strings = decl.marks.iter().filter(|mark| !mark.kind.is_text() && mark.kind != MarkKind::Classes);
        let names = decl.uses.iter().filter_map(|used| if let Use::Name(dotted) = used { Some(dotted) } else { None });
        // A key may stand in a URL's query too.
        let words = strings.flat_map(|mark| mark.value.split(['=', '&', '#']));
        for key in words.chain(names.flat_map(|dotted| dotted.split('.').skip(1))) {
            self.found.extend(self.offers.keyed.named(key));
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
        let is_component = |&user: &FileId| project.nature(user).form == Some(Form::Component);
        if project.nature(self.file).form == Some(Form::Page)
            && !project.imported_by(self.file).iter().any(is_component)
        {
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
        if self.watch(node, members) {
            return;
        }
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
        self.weigh(file, specifier);
        for &target in self.targets(file, specifier) {
            match (name, members) {
                // The members of a file's text or address are none of its keys.
                _ if self.watched.is_some() && self.project.facts(file).is_handed_over(specifier) => {
                    self.whole_module(target)
                }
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
        let Some(node) = found else {
            let keys = [&name].into_iter().filter(|&&name| name != DEFAULT).chain(members);
            if !self.watch(Node::module(file), keys) {
                self.whole_module(file);
            }
            return;
        };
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
        // What a page imports is for that page, though it is loaded so as to register its route.
        if !self.is_stylesheet(file) && !self.project.profile(file).has_screens {
            self.project.imported_files(file).for_each(|imported| self.own_effects(imported));
        }
    }

    fn own_effects(&mut self, file: FileId) {
        if self.is_stylesheet(file) {
            return self.whole_module(file);
        }
        let (outline, has_screens) = (self.project.outline(file), self.project.profile(file).has_screens);
        // A page's own values are known by their users, or else count as its module's.
        let is_effect = |id: DeclId| !has_screens || outline.exports.iter().any(|&(_, exported)| exported == id);
        let running = outline
            .numbered()
            .filter(|(id, heading)| *id == MODULE || heading.role == Role::Computed && is_effect(*id));
        self.found.extend(running.map(|(decl, _)| Node { file, decl }));
    }

    fn is_stylesheet(&self, file: FileId) -> bool {
        self.project.nature(file).form.is_some_and(Form::is_stylesheet)
    }

    fn named_components(&mut self, pattern: &str) {
        let (providers, files) = doubts::named_components(self.project, self.offers, self.file, pattern);
        self.found.extend(providers);
        files.into_iter().for_each(|file| self.whole_module(file));
        self.unsure = Some(Unsure::new(doubts::computed("renders a component", pattern)));
    }

    fn glob(&mut self, written: &str) {
        let (project, file) = (self.project, self.file);
        let unsure = || Unsure::new(doubts::computed("imports a module", written));
        let files = match globs::loaded(project, file, written) {
            Loaded::Files(files) => files,
            Loaded::Guesses(files) => {
                self.unsure.get_or_insert_with(unsure);
                files
            }
            Loaded::Anything => {
                self.unsure = Some(Unsure { wider: Some(Meaning::Anything(project.package_of(file))), ..unsure() });
                Vec::new()
            }
        };
        files.into_iter().for_each(|target| self.whole_module(target));
    }
}
