//! The parts of a file's facts that others read. An edit to a body leaves them equal, and so goes no further.

use std::sync::Arc;

use crate::program::{Interface, Meaning, Sort};
use crate::symbols::{Piece, pieces};
use crate::{
    Binding, DeclId, Entry, Facts, Filling, MarkKind, Name, PlainClass, Recovery, Role, Traits, Use, sorted_lookup,
};

/// What other files can refer to.
#[derive(Debug, PartialEq)]
pub struct Outline {
    headings: Vec<Heading>,
    /// Sorted by exported name.
    pub exports: Vec<(Name, DeclId)>,
    constants: Vec<(Name, Name)>,
    /// The names that the constants are made from.
    constant_bindings: Vec<(Name, Binding)>,
    pub interface: Option<Arc<Interface>>,
    /// Whether some of the file could not be read.
    pub is_partial: bool,
}

/// A declaration without its body.
#[derive(Debug, PartialEq)]
pub struct Heading {
    pub name: Name,
    pub role: Role,
    /// For an alias, the specifier and the export that it stands for.
    pub stands_for: Option<Box<(u32, Name)>>,
    pub has_markup: bool,
    /// The least and the most that its buttons show beside their own wording.
    pub button_fillings: Option<(Filling, Filling)>,
    pub makes_router: bool,
    pub is_empty_entry: bool,
    pub class: Option<Box<PlainClass>>,
    /// A bit for each [`Sort`] that its program gives its name.
    sorts: u16,
}

/// What the phases that look at every file ask of each.
#[derive(Debug, PartialEq)]
pub struct Profile {
    pub traits: Traits,
    pub has_entries: bool,
    pub has_screens: bool,
    /// Whether its program does anything with a router.
    pub has_wires: bool,
    /// Why nothing of it could be read, its imports included.
    pub unread: Option<String>,
    /// [`Facts::app_wide_marks`].
    pub marks: Vec<(DeclId, MarkKind, Name)>,
}

impl Outline {
    pub(crate) fn of(facts: &Facts) -> Self {
        let with_sort = |sorts, meaning: &Meaning| match meaning {
            Meaning::Is(sort) => sorts | 1 << *sort as u8,
            _ => sorts,
        };
        let interface = facts.program.as_ref().map(|program| program.interface.clone());
        let heading = |decl: &crate::Decl| Heading {
            name: decl.name.clone(),
            role: decl.role.clone(),
            stands_for: match (&decl.role, &decl.uses[..]) {
                (Role::Alias, [Use::Import(specifier, imported)]) => Some(Box::new((*specifier, imported.clone()))),
                _ => None,
            },
            has_markup: decl.has_markup(),
            button_fillings: decl.button_fillings().min().zip(decl.button_fillings().max()),
            makes_router: decl.makes_router,
            is_empty_entry: decl.entry().is_some() && decl.uses.is_empty(),
            class: decl.class.clone(),
            sorts: interface.iter().flat_map(|it| it.meanings(Interface::key(&decl.name))).fold(0, with_sort),
        };
        let binding = |piece: Piece| {
            let Piece::Symbol(dotted) = piece else { return None };
            let root = dotted.split('.').next()?;
            facts
                .binding(root)
                .filter(|binding| matches!(binding, Binding::Import { .. }))
                .map(|import| (root.into(), import.clone()))
        };
        let mut constant_bindings: Vec<(Name, _)> =
            facts.constants.iter().flat_map(|(_, value)| pieces(value)).filter_map(binding).collect();
        constant_bindings.sort_by(|a, b| a.0.cmp(&b.0));
        constant_bindings.dedup();
        Self {
            headings: facts.decls.iter().map(heading).collect(),
            exports: facts.exports.clone(),
            constants: facts.constants.clone(),
            constant_bindings,
            interface,
            is_partial: facts.is_partial(),
        }
    }

    pub fn heading(&self, decl: DeclId) -> &Heading {
        &self.headings[decl.index()]
    }

    pub fn numbered(&self) -> impl Iterator<Item = (DeclId, &Heading)> + Clone {
        DeclId::all().zip(&self.headings)
    }

    pub fn members(&self, owner: DeclId) -> impl Iterator<Item = (DeclId, &Heading)> {
        let following = DeclId::after(owner).zip(&self.headings[owner.index() + 1..]);
        following.take_while(move |(_, member)| member.role == Role::Member(owner))
    }

    pub fn entries(&self) -> impl Iterator<Item = (DeclId, &Entry)> {
        self.numbered().filter_map(|(decl, heading)| Some((decl, heading.entry()?)))
    }

    pub fn export(&self, name: &str) -> Option<DeclId> {
        sorted_lookup(&self.exports, name).copied()
    }

    pub fn constant<'a>(&'a self, path: &'a str) -> impl Iterator<Item = &'a str> {
        let first = self.constants.partition_point(|(name, _)| &**name < path);
        self.constants[first..].iter().take_while(move |(name, _)| &**name == path).map(|(_, value)| &**value)
    }

    /// The constants at any depth inside an object.
    pub fn constants_in(&self, path: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("{path}.");
        let first = self.constants.partition_point(|(name, _)| **name < *prefix);
        self.constants[first..].iter().take_while(move |(name, _)| name.starts_with(&prefix)).map(|(_, value)| &**value)
    }

    pub(crate) fn constant_binding(&self, name: &str) -> Option<&Binding> {
        sorted_lookup(&self.constant_bindings, name)
    }
}

impl Heading {
    /// Whether it only offers what it uses to other files, under its name.
    pub fn is_provider(&self) -> bool {
        self.role == Role::Provider || self.role == Role::Alias && self.name.starts_with(crate::INJECTED)
    }

    pub fn is(&self, sort: Sort) -> bool {
        self.sorts >> sort as u8 & 1 == 1
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.role.entry()
    }
}

impl Profile {
    pub(crate) fn of(facts: &Facts) -> Self {
        let mut entries = facts.decls.iter().filter_map(|decl| decl.entry()).peekable();
        let is_blank = facts.specifiers.is_empty() && facts.decls.len() == 1 && facts.traits.recovery == Recovery::None;
        Self {
            traits: facts.traits,
            has_entries: entries.peek().is_some(),
            has_screens: entries.any(Entry::is_screen),
            has_wires: facts.program.as_ref().is_some_and(|program| !program.interface.wires.is_empty()),
            unread: if is_blank { facts.problem.clone() } else { None },
            marks: facts.app_wide_marks().map(|(decl, mark)| (decl, mark.kind, mark.value.clone())).collect(),
        }
    }

    pub(crate) fn is_notable(&self) -> bool {
        self.has_entries
            || self.has_wires
            || self.traits.is_server
            || self.traits.starts_programs
            || self.traits.finds_modules
            || self.unread.is_some()
            || !self.marks.is_empty()
    }
}
