//! What is kept of every source file: its declarations, what each uses, and the signals that each carries.

use bincode::{Decode, Encode};

use crate::program::Program;
use crate::{Filling, Mark, MarkKind, Method};

pub type Name = Box<str>;
pub type Line = u32;

/// The name under which a default export, a component or a stylesheet is declared.
pub const DEFAULT: &str = "default";
/// The imported name of a whole module.
pub const NAMESPACE: &str = "*";
/// Starts the name under which a [`Role::Instance`] or a [`Role::Alias`] is provided.
pub const INJECTED: &str = "injected ";
/// Starts the name of a [`Role::Instance`] that code picks from a table, by a string or by a member of that name.
pub const KEYED: &str = "keyed ";

/// Every file's first declaration stands for what it does when loaded.
pub const MODULE: DeclId = DeclId(0);

/// A place in [`Facts::decls`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct DeclId(u32);

/// Byte offsets in the decoded text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Encode, Decode)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Encode, Decode)]
pub struct Facts {
    pub decls: Vec<Decl>,
    /// Each module specifier, once.
    pub specifiers: Vec<(Name, Line)>,
    /// Top-level names, sorted.
    pub bindings: Vec<(Name, Binding)>,
    /// Sorted by exported name.
    pub exports: Vec<(Name, DeclId)>,
    /// They are no declarations, and matter only where a [`Use::Type`] leads to them.
    pub types: Vec<TypeDecl>,
    /// Strings that top-level names stand for, by dotted path: `ROUTES.home`. Sorted.
    pub constants: Vec<(Name, Name)>,
    /// Sorted.
    pub events: Vec<Event>,
    pub traits: Traits,
    /// Where the language binds its own names.
    pub program: Option<Box<Program>>,
    /// Why it could not be read in full.
    pub problem: Option<String>,
}

/// What a file is as a whole.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Encode, Decode)]
pub struct Traits {
    /// Whether it starts a server or mounts an app.
    pub is_entry_point: bool,
    /// Whether a server starts here. Only its [`Role::Startup`] declarations run for every spec.
    pub is_server: bool,
    /// Whether it declares types, which leave no other trace here.
    pub has_types: bool,
    /// Whether its exports answer requests, where a framework makes it a route.
    pub answers_requests: bool,
    /// Whether a class has a decorator by which a tool that scans the sources may find it.
    pub has_a_tagged_class: bool,
    pub imports_unit_runner: bool,
    /// Whether it imports what a linter's rules are written with.
    pub extends_a_linter: bool,
    /// Whether it imports a library that drives a browser.
    pub drives_browser: bool,
    /// Whether it imports an end-to-end runner, and has exports that only a spec could use.
    pub is_spec_helper: bool,
    pub imports_spec_runner: bool,
    /// Whether it declares tests with a unit-test runner's globals.
    pub declares_unit_tests: bool,
    pub is_story: bool,
    /// Whether it imports something that starts other programs.
    pub starts_programs: bool,
    /// Whether it searches for modules, or loads one whose whole name is computed.
    pub finds_modules: bool,
    /// Whether it lists a folder of whose name nothing is known here.
    pub lists_any_folder: bool,
    /// Whether it is known to have no means of opening a file by itself.
    pub opens_no_files: bool,
    /// Whether its language runs it only as part of a program that imports it.
    pub needs_an_importer: bool,
    /// Whether each of its parts is used where that is named, so that to name the file is to use none.
    pub is_used_by_parts: bool,
    pub recovery: Recovery,
}

/// How a file with a [`Facts::problem`] can still be traced.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Encode, Decode)]
pub enum Recovery {
    /// It cannot: a change to it runs everything.
    #[default]
    None,
    /// As one declaration, which uses every name and string in it.
    AsWhole,
    /// As any other file. Only the declarations that hold an error use every name and string in them.
    ByDeclaration,
}

#[derive(Debug, Clone, PartialEq, Eq, Encode, Decode)]
pub struct TypeDecl {
    pub name: Name,
    pub hash: u64,
    /// The types that it takes its keys from.
    pub bases: Vec<Name>,
    pub is_exported: bool,
}

/// A store's action or a bus's event, which a declaration sends or waits for.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub struct Event {
    pub decl: DeclId,
    pub is_sent: bool,
    pub name: Name,
}

#[derive(Debug, Clone, PartialEq, Eq, Encode, Decode)]
pub enum Binding {
    Local(DeclId),
    Import { specifier: u32, imported: Name },
}

#[derive(Debug, Default, Encode, Decode)]
pub struct Decl {
    pub name: Name,
    pub role: Role,
    pub line: Line,
    pub span: Span,
    /// Of its tokens and of where its imports come from: equal for edits to layout and comments.
    pub hash: u64,
    pub uses: Vec<Use>,
    pub marks: Vec<Mark>,
    /// Whether it hands a route table to a router.
    pub makes_router: bool,
    /// For a class that calls nothing unseen on its own instance.
    pub class: Option<Box<PlainClass>>,
    /// For an object or an enum, a hash for each dotted path, which is equal while its value is written the same. Sorted.
    pub keys: Box<[(Name, u64)]>,
}

#[derive(Debug, Clone, PartialEq, Eq, Encode, Decode)]
pub struct PlainClass {
    pub parent: Option<Binding>,
    /// What it reads from its instance beside its own methods, and so may expect of a subclass. Sorted.
    pub expects: Vec<Name>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Encode, Decode)]
pub enum Role {
    #[default]
    Plain,
    /// A variable whose value comes from a call, which runs on load even if nothing reads the value.
    Computed,
    /// What a module does to others, or to a library, when it is loaded. It counts for all that load it, even through
    /// other modules.
    Effect,
    /// A method, which only those use who name it or take the whole object.
    Member(DeclId),
    /// Another name for its one use.
    Alias,
    /// `export * from` the specifier.
    Star(u32),
    /// Styles that apply to the whole page.
    GlobalStyle,
    /// Runs when the server starts, or for every request.
    Startup,
    /// A custom command or a step's definition, which belongs to its callers.
    Command,
    /// Makes what it uses available under its name, without an import.
    Provider,
    /// What this factory makes, provided under its key. If nothing names that key, it is the factory's.
    Instance(DeclId),
    /// An entry of a route table, a mount or a procedure. What it uses, its owner does not.
    Entry(Box<Entry>),
}

#[derive(Debug, Clone, PartialEq, Eq, Encode, Decode)]
pub struct Entry {
    pub kind: EntryKind,
    /// Alternatives, each a value.
    pub paths: Vec<Name>,
    /// The declaration or entry that it is written in.
    pub owner: DeclId,
    /// Whether it has nothing of its own but a path and children, as a menu has.
    pub only_groups: bool,
    /// The name by which links can refer to it.
    pub link_name: Option<Name>,
    /// The top-level name of its parent, where the entry names one.
    pub parent_name: Option<Name>,
    /// If it is there only under a condition, a number that it shares with the file's others under the same.
    pub condition: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Encode, Decode)]
pub enum EntryKind {
    /// `{ path, component }`.
    Screen,
    /// `<Route>`, which the component around it renders.
    RenderedScreen,
    /// A route module that a table lists, and that the server answers for.
    ServedScreen,
    /// A redirect or rewrite in a framework's config, which applies beside any screen.
    Forward,
    Handler(Method),
    /// `app.use(path, …)`: everything below the path.
    Mount,
    /// A key of a tRPC router.
    Procedure,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Encode, Decode)]
pub enum Use {
    /// A name with the members read from it: `api.users`.
    Name(Name),
    Decl(DeclId),
    /// A method of this class, which counts if a parent may call it.
    Hook(DeclId),
    /// One export of a specifier, or all of them.
    Import(u32, Name),
    /// Only what the specifier does when loaded.
    Effect(u32),
    /// A stylesheet or template that belongs to this declaration.
    Resource(u32),
    /// A tag, directive or pipe that something may provide. It may have holes, or members if it is [`INJECTED`].
    Provided(Name),
    /// A name in a list of providers: a use only if nothing else uses it.
    Registered(Name),
    /// `import.meta.glob`, or an import with holes, as a glob. It may have symbols.
    Glob(Name),
    /// A type that is compiled into code.
    Type(Name),
}

impl Facts {
    /// The facts of a file that could not be read, for the reason given.
    pub fn unreadable(problem: &str) -> Self {
        Self { problem: Some(problem.to_owned()), ..Self::opaque() }
    }

    /// The facts of a file that is not source: it is one declaration.
    pub fn opaque() -> Self {
        Self {
            decls: vec![Decl { line: 1, ..Decl::default() }],
            specifiers: Vec::new(),
            bindings: Vec::new(),
            exports: Vec::new(),
            types: Vec::new(),
            constants: Vec::new(),
            events: Vec::new(),
            traits: Traits::default(),
            program: None,
            problem: None,
        }
    }

    /// Whether its declarations may be other than they seem.
    pub fn is_partial(&self) -> bool {
        self.problem.is_some() && self.traits.recovery != Recovery::ByDeclaration
    }

    pub fn binding(&self, name: &str) -> Option<&Binding> {
        sorted_lookup(&self.bindings, name)
    }

    pub fn export(&self, name: &str) -> Option<DeclId> {
        sorted_lookup(&self.exports, name).copied()
    }

    pub fn numbered(&self) -> impl Iterator<Item = (DeclId, &Decl)> {
        DeclId::all().zip(&self.decls)
    }

    pub fn members(&self, owner: DeclId) -> impl Iterator<Item = (DeclId, &Decl)> {
        let following = DeclId::after(owner).zip(&self.decls[owner.index() + 1..]);
        following.take_while(move |(_, member)| member.role == Role::Member(owner))
    }

    /// The narrowest declaration around a byte offset.
    pub fn decl_at(&self, offset: u32) -> DeclId {
        let around = self.numbered().filter(|(_, decl)| decl.span.contains(offset));
        around.min_by_key(|(_, decl)| decl.span.end - decl.span.start).map_or(MODULE, |(id, _)| id)
    }

    /// The marks that say where routes are, or something else of the whole app.
    pub fn app_wide_marks(&self) -> impl Iterator<Item = (DeclId, &Mark)> {
        use MarkKind::{BasePath, DefaultLocale, FileRoute, Guards, RouteAlias, Serves};
        let marks = self.numbered().flat_map(|(id, decl)| decl.marks.iter().map(move |mark| (id, mark)));
        marks.filter(|(_, mark)| {
            matches!(mark.kind, FileRoute | RouteAlias | Guards | BasePath | DefaultLocale | Serves(_))
        })
    }

    /// Whether a specifier asks for a file's text or address, as `?url` does, so that loading it applies nothing.
    pub fn is_handed_over(&self, specifier: u32) -> bool {
        self.specifiers[specifier as usize].0.contains('?')
    }

    pub fn imports(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.specifiers.iter().any(|(specifier, _)| is_wanted(specifier))
    }
}

impl Decl {
    pub fn has_markup(&self) -> bool {
        self.marks
            .iter()
            .any(|mark| matches!(mark.kind, MarkKind::Text | MarkKind::TestId | MarkKind::Classes | MarkKind::Tag))
    }

    pub fn button_fillings(&self) -> impl Iterator<Item = Filling> {
        self.marks.iter().filter_map(|mark| if let MarkKind::ButtonFilling(it) = mark.kind { Some(it) } else { None })
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.role.entry()
    }
}

impl Role {
    pub fn entry(&self) -> Option<&Entry> {
        if let Self::Entry(entry) = self { Some(entry) } else { None }
    }
}

impl DeclId {
    pub fn at(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> + Clone {
        (0..).map(Self)
    }

    pub(crate) fn after(other: Self) -> impl Iterator<Item = Self> {
        (other.0 + 1..).map(Self)
    }
}

impl std::ops::Index<DeclId> for Vec<Decl> {
    type Output = Decl;

    fn index(&self, id: DeclId) -> &Decl {
        &self[id.index()]
    }
}

impl Span {
    pub fn contains(self, offset: u32) -> bool {
        (self.start..self.end).contains(&offset)
    }
}

pub(crate) fn sorted_lookup<'a, T>(rows: &'a [(Name, T)], name: &str) -> Option<&'a T> {
    rows.binary_search_by(|(key, _)| (**key).cmp(name)).ok().map(|at| &rows[at].1)
}

impl Use {
    /// The first name of `api.users`.
    pub fn root(&self) -> Option<&str> {
        if let Self::Name(dotted) = self { dotted.split('.').next() } else { None }
    }
}

/// One spelling for `<user-card>`, `<UserCard>` and `userCard`.
pub fn provided_name(name: &str) -> Name {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Entry {
    pub fn is_screen(&self) -> bool {
        matches!(self.kind, EntryKind::Screen | EntryKind::RenderedScreen | EntryKind::ServedScreen)
    }
}
