//! Collects a program's facts while a language walks its tree.

use std::sync::Arc;

use base::pattern::{HOLE, letter_count, squeeze};
use facts::program::{Interface, Meaning, Part, Piece, Program, Reference, Root, Text, Wire};
use facts::{Decl, DeclId, Entry, EntryKind, Facts, MODULE, Mark, MarkKind, Method, Name, Role, Span, Traits, Use};
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::{Language, Node};

use crate::syntax::{self, Branch, mix};
use crate::{tables, templates, text};

const MAX_ENTRY_ITEMS: usize = 6;
const MAX_STRING_BYTES: usize = 300;
/// A longer chain starts again from the unknown.
const MAX_STEPS: usize = 16;

pub struct Builder<'t> {
    text: &'t str,
    facts: Facts,
    /// For each declaration, the nodes that it is made of. Those of another that lie inside them do not count.
    nodes: Vec<Vec<Node<'t>>>,
    /// The declaration that is being walked.
    pub current: DeclId,
    interface: Interface,
    references: Vec<(DeclId, Reference)>,
    imports: Vec<(DeclId, u32)>,
    guessed_keys: Vec<(DeclId, Name)>,
    routers: usize,
}

impl<'t> Builder<'t> {
    /// The facts of a file, given a walk over its tree. Each stand-in is as long as the valid syntax that it replaces,
    /// which the grammar rejects.
    pub fn facts(
        language: &Language,
        bytes: &[u8],
        stand_ins: &[(&str, &str)],
        walk: impl for<'a> FnOnce(Builder<'a>, Node<'a>) -> Builder<'a>,
    ) -> Facts {
        let text = base::decode(bytes);
        let parsed = lang_js::parse::parse_other(language, &text).and_then(|tree| {
            if !tree.root_node().has_error() || stand_ins.is_empty() {
                return Ok(tree);
            }
            let masked = stand_ins.iter().fold(text.clone(), |text, (gap, stand_in)| text.replace(gap, stand_in));
            lang_js::parse::parse_other(language, &masked)
        });
        let tree = match parsed {
            Ok(tree) => tree,
            Err(problem) => return Facts::unreadable(&problem),
        };
        let mut facts = walk(Builder::new(&text), tree.root_node()).finish();
        facts.problem = syntax::first_error(tree.root_node()).map(|line| format!("syntax error at line {line}"));
        facts
    }

    pub(crate) fn new(text: &'t str) -> Self {
        let (interface, references, imports, guessed_keys, routers) = Default::default();
        Self {
            text,
            facts: Facts::opaque(),
            nodes: vec![Vec::new()],
            current: MODULE,
            interface,
            references,
            imports,
            guessed_keys,
            routers,
        }
    }

    pub fn text(&self, node: Node) -> &'t str {
        &self.text[node.byte_range()]
    }

    /// Empty where the field is missing.
    pub fn text_of(&self, node: Node, field: &str) -> &'t str {
        node.field(field).map_or("", |child| self.text(child))
    }

    pub fn traits(&mut self) -> &mut Traits {
        &mut self.facts.traits
    }

    pub fn decl(&mut self, id: DeclId) -> &mut Decl {
        &mut self.facts.decls[id.index()]
    }

    /// A declaration that other files can name.
    pub fn declare(&mut self, name: &str, node: Node<'t>) -> DeclId {
        let id = self.add(name, Role::Plain, node);
        self.export(name, id);
        id
    }

    /// Among those so far.
    pub fn declared(&self, name: &str) -> Option<DeclId> {
        self.facts.exports.iter().find(|(own, _)| &**own == name).map(|&(_, id)| id)
    }

    pub(crate) fn export(&mut self, name: &str, id: DeclId) {
        self.facts.exports.push((name.into(), id));
    }

    pub fn add(&mut self, name: &str, role: Role, node: Node<'t>) -> DeclId {
        let span = Span { start: node.start_byte() as u32, end: node.end_byte() as u32 };
        let id = self.push(Decl { name: name.into(), role, line: node.line(), span, ..Decl::default() });
        self.include(id, node);
        id
    }

    pub(crate) fn push(&mut self, decl: Decl) -> DeclId {
        self.facts.decls.push(Decl { uses: vec![Use::Decl(MODULE)], ..decl });
        self.nodes.push(Vec::new());
        DeclId::at(self.nodes.len() - 1)
    }

    /// What a router is given. What it uses, the code around it does not.
    pub fn entry(&mut self, name: &str, node: Node<'t>) -> DeclId {
        let entry = Entry {
            kind: EntryKind::Handler(Method::Any),
            paths: Vec::new(),
            owner: self.current,
            only_groups: false,
            link_name: None,
            parent_name: None,
            condition: None,
        };
        self.add(&base::pattern::shown(name), Role::Entry(Box::new(entry)), node)
    }

    pub fn include(&mut self, id: DeclId, node: Node<'t>) {
        self.nodes[id.index()].push(node);
    }

    /// Leaves a node out of every hash.
    pub fn ignore(&mut self, node: Node<'t>) {
        self.include(MODULE, node);
    }

    /// Makes some text count as part of a declaration.
    pub fn salt(&mut self, id: DeclId, text: &str) {
        let decl = self.decl(id);
        decl.hash = mix(decl.hash, text);
    }

    pub fn add_use(&mut self, user: DeclId, used: DeclId) {
        self.decl(user).uses.push(Use::Decl(used));
    }

    pub fn refer(&mut self, reference: Reference) {
        if !matches!((&reference.root, &reference.steps[..]), (Root::Foreign | Root::Unknown, []) | (Root::Local(_), _))
        {
            self.references.push((self.current, reference));
        }
    }

    pub fn refer_to_key(&mut self, key: &str) {
        self.refer(Root::Published(key.into()).into());
    }

    /// The same for a key that may only be spelled by chance.
    pub fn guess_at_key(&mut self, key: &str) {
        self.guessed_keys.push((self.current, key.into()));
    }

    /// The reference, unless it has grown too long to go on from.
    pub fn bounded(&mut self, reference: Reference) -> Reference {
        if reference.steps.len() < MAX_STEPS {
            return reference;
        }
        self.refer(reference);
        Root::Unknown.into()
    }

    pub fn mean(&mut self, name: &str, meaning: Meaning) {
        if let Meaning::Text(text) = &meaning {
            self.facts.constants.push((name.into(), text::value(text).into()));
            // The queries that are made with it have a hole in its place.
            tables::held_by(name, text).into_iter().for_each(|key| self.guess_at_key(&key));
        }
        self.interface.meanings.push((Interface::key(name), meaning));
    }

    pub fn publish(&mut self, key: &str, id: DeclId) {
        self.interface.published.push((key.into(), id));
    }

    /// `importer` is the declaration that stands for the import, if one does.
    pub fn import(&mut self, specifier: &str, importer: Option<DeclId>, node: Node) {
        let place = self.specifier(specifier).unwrap_or_else(|| {
            self.facts.specifiers.push((specifier.into(), node.line()));
            self.facts.specifiers.len() as u32 - 1
        });
        self.imports.extend(importer.map(|importer| (importer, place)));
    }

    fn specifier(&self, specifier: &str) -> Option<u32> {
        self.facts.specifiers.iter().position(|(known, _)| &**known == specifier).map(|place| place as u32)
    }

    pub fn new_router(&mut self) -> Reference {
        self.routers += 1;
        Root::Local(self.routers.to_string().into()).into()
    }

    pub fn wire(&mut self, router: &Reference, part: Part, path: Text, entry: Option<DeclId>) -> &mut Vec<Name> {
        self.interface.wires.push(Wire { router: router.clone(), part, path, entry, names: Vec::new() });
        &mut self.interface.wires.last_mut().expect("one was just added").names
    }

    pub fn wire_each(&mut self, routers: &[Reference], part: Part, path: Text, entry: Option<DeclId>) {
        for router in routers {
            self.wire(router, part.clone(), path.clone(), entry);
        }
    }

    pub fn mark(&mut self, kind: MarkKind, value: &str, node: Node) {
        let mark = Mark { kind, value: value.into(), line: node.line(), label_marks: 0 };
        self.decl(self.current).marks.push(mark);
    }

    /// Marks a string for all that it may be. One that is only compared with URLs calls none of them.
    pub fn string(&mut self, text: &[Piece], is_compared: bool, node: Node) {
        let pattern = text::pattern(text);
        tables::named_in_query(&pattern).for_each(|key| self.refer_to_key(&key));
        self.format(&pattern);
        if pattern.contains("{%") {
            let loaded = pattern.split(['"', '\'']).filter(|quoted| templates::is_file_name(quoted));
            loaded.for_each(|name| self.refer(Root::Files(name.into()).into()));
        }
        if pattern.contains('<') {
            lang_js::paths_in_markup(&pattern).iter().for_each(|path| self.mark(MarkKind::Path, path, node));
        }
        if pattern.len() > MAX_STRING_BYTES || letter_count(&pattern) == 0 {
            return;
        }
        if templates::is_file_name(&pattern) || templates::is_static_name(&pattern) {
            self.refer(Root::Files(pattern.as_str().into()).into());
        }
        let is_url = pattern.trim_start_matches(HOLE).starts_with('/') && !pattern.contains([' ', '\n', '<']);
        if is_url && !is_compared && !templates::is_wholly_computed(&pattern) {
            self.mark(MarkKind::Path, &text::value(text), node);
        } else {
            self.mark(MarkKind::String, &squeeze(&pattern), node);
        }
    }

    /// Whether a list has a label beside its paths, as a menu's entry does.
    pub fn has_a_label(&self, row: Node<'t>) -> bool {
        let is_a_label = |item: Node<'t>| {
            let words = self.text(item).split(['"', '\'']).nth(1).unwrap_or("");
            words.starts_with(char::is_uppercase) && words.contains(char::is_lowercase) && !words.contains('/')
        };
        row.named_child_count() <= MAX_ENTRY_ITEMS && row.named_children(&mut row.walk()).any(is_a_label)
    }

    /// Notes the members that a format or a template in a string reads.
    pub fn format(&mut self, text: &str) {
        members_in_template(text).for_each(|member| self.refer(Reference::from(Root::Unknown).member(member)));
    }

    pub(crate) fn finish(mut self) -> Facts {
        let holes: FxHashSet<_> = self.nodes.iter().flatten().map(Node::id).collect();
        for (decl, nodes) in self.facts.decls.iter_mut().zip(&self.nodes).skip(1) {
            let hashes = nodes.iter().filter_map(|&node| syntax::hash(node, self.text, &holes));
            decl.hash = hashes.fold(decl.hash, |hash, next| hash.rotate_left(1) ^ next);
        }
        self.references.sort_unstable();
        self.references.dedup();
        // The same tokens mean something else once an import leads elsewhere.
        for (id, reference) in std::mem::take(&mut self.references) {
            if let Root::Module(module) = &reference.root {
                self.salt(id, module);
                self.imports.extend(self.specifier(module).map(|place| (id, place)));
            }
            self.references.push((id, reference));
        }
        let Self { mut facts, mut interface, references, mut imports, mut guessed_keys, .. } = self;
        imports.dedup();
        guessed_keys.sort_unstable();
        guessed_keys.dedup();
        facts.exports.sort();
        facts.constants.sort();
        interface.meanings.sort();
        interface.meanings.dedup();
        let (interface, references) = (Arc::new(interface), grouped(references));
        facts.program = Some(Box::new(Program { interface, references, imports, guessed_keys }));
        facts
    }
}

/// In the order in which they are first made.
fn grouped(references: Vec<(DeclId, Reference)>) -> Vec<(Reference, Box<[DeclId]>)> {
    let mut users: FxHashMap<Reference, (usize, Vec<DeclId>)> = FxHashMap::default();
    for (place, (user, reference)) in references.into_iter().enumerate() {
        users.entry(reference).or_insert((place, Vec::new())).1.push(user);
    }
    let mut groups = Vec::from_iter(users);
    groups.sort_unstable_by_key(|(_, (place, _))| *place);
    groups.into_iter().map(|(reference, (_, users))| (reference, users.into())).collect()
}

/// What a template or a format that is written as a string reads from its values: `{{ .Total }}`, `{order.total}`.
fn members_in_template(text: &str) -> impl Iterator<Item = &str> {
    let tags = text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    let reads = tags.filter(|tag| !tag.contains([';', '\n'])).flat_map(|tag| tag.split('.').skip(1));
    let names = reads.filter_map(|read| read.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next());
    names.filter(|name| name.starts_with(char::is_alphabetic))
}
