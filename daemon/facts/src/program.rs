//! The facts of a language whose names follow rules of its own: a member is found by its receiver's type, and a router
//! gets its prefix wherever it is passed. Extraction writes these as they stand, and the language binds them later.

use std::sync::Arc;

use bincode::{Decode, Encode};
use xxhash_rust::xxh3::xxh3_64;

use crate::{DeclId, Method, Name, Node};

#[derive(Debug, Default, Encode, Decode)]
pub struct Program {
    pub interface: Arc<Interface>,
    /// What is named, each with the declarations that do so.
    pub references: Vec<(Reference, Box<[DeclId]>)>,
    /// The specifiers through which each declaration does so.
    pub imports: Vec<(DeclId, u32)>,
    /// The published keys that a declaration may mean, or may only spell by chance.
    pub guessed_keys: Vec<(DeclId, Name)>,
}

/// The part that other files read, which an edit to a body seldom changes.
#[derive(Debug, Default, PartialEq, Encode, Decode)]
pub struct Interface {
    /// By [`Self::key`]. Sorted.
    pub meanings: Vec<(u64, Meaning)>,
    /// The keys by which declarations are found from any file: see [`crate::Project::published`].
    pub published: Vec<(Name, DeclId)>,
    pub wires: Vec<Wire>,
}

/// An expression with its local variables filled in: `s.store.Find()` is `Server`, `store`, `Find` and a call.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub struct Reference {
    pub root: Root,
    pub steps: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Root {
    /// A top-level name, as the file sees it.
    Name(Name),
    /// A module, as it is imported.
    Module(Name),
    /// The object that a method of this class runs on.
    Own(Name),
    /// The same, without the class's own members.
    Inherited(Name),
    /// A router that has no name outside its function.
    Local(Name),
    /// Whatever is published under a key.
    Published(Name),
    /// Files, by a path or a pattern.
    Files(Name),
    /// A value that is surely of none of the repository's types.
    Foreign,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Step {
    Member(Name),
    /// One of a call's results.
    Result(u8),
    Parameter(u8),
    /// It is given to this function, or put in a value of this type.
    HandedTo(Box<Reference>),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Meaning {
    /// It is only another name for this.
    Alias(Reference),
    /// It holds this, or something of this type.
    Holds(Reference),
    /// It has the members of this too.
    Extends(Reference),
    Text(Text),
    Is(Sort),
    /// The names of the types that a method takes and gives.
    Signature(Name),
    /// A word by which a command line starts it.
    StartedBy(Name),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Sort {
    Type,
    /// A type that any other with its methods may stand for.
    Contract,
    /// A type that is there for its methods, so that to hold one or pass it on is not to use it.
    Service,
    Function,
    /// A function that only registers routes or puts a service together. Those use it, and its callers do not.
    Wiring,
    /// A type whose fields are mapped to JSON or to a table, so that a library takes it for its data.
    Record,
    /// A declaration that a decorator may have handed to a framework.
    Decorated,
    /// A function that is a command of a command-line program.
    Command,
    /// A variable that a decorator fills. It uses what it is given, and others may have been given that too.
    Registry,
}

pub type Text = Vec<Piece>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Piece {
    /// With holes.
    Literal(Name),
    Constant(Reference),
    /// The key of a translated message.
    Translated(Name),
}

/// One thing that is done with a router.
#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub struct Wire {
    pub router: Reference,
    pub part: Part,
    pub path: Text,
    /// The entry that does it, if that has code of its own.
    pub entry: Option<DeclId>,
    /// The names of a handler's route, or the namespace of the routes below.
    pub names: Vec<Name>,
}

#[derive(Debug, Clone, PartialEq, Encode, Decode)]
pub enum Part {
    /// The router is made here, and can be served as it is. The path is its own prefix.
    Made,
    /// The same, for a router that is made to be mounted.
    Prefix,
    Handler(Method),
    /// A handler that is known to answer with a page.
    Page,
    /// Another router lies below the path.
    Child(Reference),
    /// The same, where the path takes the place of the child's own prefix.
    MovedChild(Reference),
    /// The router is given to a function, as this parameter.
    Passed(Reference),
    /// Another name for the router.
    Same(Reference),
    /// Middleware, which runs for all of the router's routes.
    Wrapper,
}

/// What a language makes of one file's references.
#[derive(Debug, Default)]
pub struct Bound {
    pub uses: Vec<(DeclId, Node)>,
    /// Uses by a name alone. They do not show that no framework calls the target.
    pub guesses: Vec<(DeclId, Node)>,
    /// Uses that count only where the target's file has no other.
    pub fallbacks: Vec<(DeclId, Node)>,
    pub unnamed: Vec<(DeclId, Unnamed)>,
}

/// What a declaration counts as if no code under test names it. A framework may call it all the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unnamed {
    PartOf(Node),
    Unmapped,
    /// A unit test that calls it is enough to explain why it is there.
    UnmappedUnlessTested,
    /// A command line starts it by its name.
    Command,
}

/// A route that a language has put together, with its whole path.
#[derive(Debug, PartialEq)]
pub struct Served {
    pub entry: Node,
    pub role: ServedRole,
    pub path: String,
    pub names: Vec<Name>,
    /// The groups around it, by their places earlier in the same list.
    pub parents: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ServedRole {
    Handler(Method),
    Page,
    /// A mount, or middleware for some routes.
    Group,
    /// Middleware for every request.
    Guard,
}

impl Interface {
    /// Stands for a dotted name, as in `Server.store`. Searching by names would be a quarter of the time of binding.
    pub fn key(name: &str) -> u64 {
        xxh3_64(name.as_bytes())
    }

    pub fn meanings(&self, key: u64) -> impl Iterator<Item = &Meaning> {
        let rest = &self.meanings[self.meanings.partition_point(|(own, _)| *own < key)..];
        rest.iter().take_while(move |(own, _)| *own == key).map(|(_, meaning)| meaning)
    }
}

impl Reference {
    pub fn name(name: &str) -> Self {
        Root::Name(name.into()).into()
    }

    pub fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    /// Empty where it ends in a call.
    pub fn last_name(&self) -> &str {
        match (&self.root, self.steps.last()) {
            (_, Some(Step::Member(name))) | (Root::Name(name), None) => name,
            _ => "",
        }
    }

    pub fn member(self, name: &str) -> Self {
        self.then(Step::Member(name.into()))
    }
}

impl From<Root> for Reference {
    fn from(root: Root) -> Self {
        Self { root, steps: Vec::new() }
    }
}

/// The name of the route that a generated client calls by these words, however they are joined.
pub fn operation_name(words: &str) -> Name {
    format!("operation {}", crate::provided_name(words)).into()
}

impl Bound {
    pub fn add_uses(&mut self, users: &[DeclId], used: &[Node]) {
        self.uses.extend(pairs(users, used));
    }

    pub fn add_guesses(&mut self, users: &[DeclId], used: &[Node]) {
        self.guesses.extend(pairs(users, used));
    }
}

fn pairs(users: &[DeclId], used: &[Node]) -> impl Iterator<Item = (DeclId, Node)> {
    users.iter().flat_map(move |&user| used.iter().map(move |&used| (user, used)))
}
