//! A [`Script`] to its [`Facts`]. This file divides the module into declarations; `walk` fills them.

mod classes;
mod clients;
mod conditions;
mod controllers;
mod effects;
mod elements;
mod embedded;
mod events;
mod factories;
mod fillings;
mod fold;
mod folders;
mod keys;
mod links;
mod listeners;
mod loads;
mod locals;
mod on_load;
mod places;
mod properties;
mod registries;
mod screens;
mod servers;
mod settings;
mod strings;
mod tables;
mod translators;
mod walk;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::embedded::paths_in_markup;
use self::locals::{Local, Locals};
use super::syntax::{Call, Class, DEFAULT, Expr, ImportForm, Item, Line, Name, Prop, Script, Span, Stmt};
use super::tokens::{Tokens, mix, mix_text};
use crate::names::STEP_DEFINERS;
use facts::{Binding, Decl, DeclId, Entry, EntryKind, Facts, MODULE, Mark, MarkKind, Role, Traits, Use};

pub fn summarise(script: &Script, tokens: &Tokens) -> Facts {
    let mut summary = Summary::new(script);
    summary.declare_imports();
    let owners: Vec<_> = script.items.iter().map(|item| summary.declare(item)).collect();
    for (item, owner) in script.items.iter().zip(owners) {
        summary.fill(item, owner);
    }
    for (start, words) in &script.salvaged {
        summary.current = if summary.facts.is_partial() { MODULE } else { summary.facts.decl_at(*start) };
        summary.exprs(words);
    }
    summary.add_redirects();
    summary.add_reroutes();
    summary.add_global_style();
    summary.add_exports();
    summary.finish(tokens)
}

struct Summary<'a> {
    script: &'a Script,
    facts: Facts,
    /// For each declaration, the text that is its own, and the stretches inside that are not.
    extents: Vec<(Vec<Span>, Vec<Span>)>,
    top: FxHashMap<&'a str, Binding>,
    top_values: FxHashMap<&'a str, &'a Expr>,
    /// The top-level variables that make no value of their own, so that a write through one changes its lender's.
    borrowed: FxHashMap<DeclId, effects::Lender>,
    locals: Locals<'a>,
    current: DeclId,
    /// The declaration that `this` stands for, and its class.
    this: Option<(DeclId, Option<&'a Class>)>,
    /// The members that are read from `this` in a top-level class. An empty name is all of it.
    read_from_this: Vec<Name>,
    strings: strings::Reading,
    on_load: on_load::OnLoad<'a>,
    conditions: conditions::Conditions,
    is_in_factory: bool,
    /// The parameter that stands for a tRPC client, in the callback being walked.
    lent_client: Option<&'a str>,
    /// The declaration that holds all of the module's effects.
    effect: Option<DeclId>,
}

impl<'a> Summary<'a> {
    fn new(script: &'a Script) -> Self {
        Self {
            script,
            facts: Facts {
                problem: script.problem.clone(),
                types: script.types.clone(),
                traits: Traits { has_types: script.has_types, recovery: script.recovery, ..Traits::default() },
                ..Facts::opaque()
            },
            extents: vec![Default::default()],
            top: FxHashMap::default(),
            top_values: FxHashMap::default(),
            borrowed: FxHashMap::default(),
            locals: Locals::default(),
            current: MODULE,
            this: None,
            read_from_this: Vec::new(),
            strings: strings::Reading::Plain,
            on_load: on_load::OnLoad::default(),
            conditions: conditions::Conditions::default(),
            is_in_factory: false,
            lent_client: None,
            effect: None,
        }
    }

    fn decl(&mut self, id: DeclId) -> &mut Decl {
        &mut self.facts.decls[id.index()]
    }

    fn add_decl(&mut self, name: &str, role: Role, line: Line, span: Span) -> DeclId {
        self.facts.decls.push(Decl { name: name.into(), role, line, span, ..Decl::default() });
        self.extents.push((vec![span], Vec::new()));
        DeclId::at(self.facts.decls.len() - 1)
    }

    /// A declaration with no text of its own, which only stands for `value`.
    fn add_provider(&mut self, name: &str, role: Role, value: Use, line: Line) {
        let provider = self.add_decl(name, role, line, Span::default());
        self.decl(provider).uses.push(value);
    }

    fn add_entry(&mut self, kind: EntryKind, paths: Vec<String>, owner: DeclId, line: Line, span: Span) -> DeclId {
        let name = format!("{kind:?} {}", paths.join(" "));
        let paths = paths.into_iter().map(Name::from).collect();
        let condition = self.conditions.current();
        let entry = Entry { kind, paths, owner, only_groups: false, link_name: None, parent_name: None, condition };
        self.add_decl(&name, Role::Entry(Box::new(entry)), line, span)
    }

    /// Takes `span` out of a declaration's hash.
    fn carve(&mut self, owner: DeclId, span: Span) {
        self.extents[owner.index()].1.push(span);
    }

    fn inside(&mut self, decl: DeclId, work: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.current, decl);
        work(self);
        self.current = outer;
    }

    fn add_use(&mut self, used: Use) {
        self.decl(self.current).uses.push(used);
    }

    fn add_mark(&mut self, kind: MarkKind, value: &str, line: Line) {
        self.decl(self.current).marks.push(Mark { kind, value: value.into(), line, label_marks: 0 });
    }

    fn specifier(&mut self, specifier: &str, line: Line) -> u32 {
        let known = &mut self.facts.specifiers;
        known.iter().position(|(other, _)| &**other == specifier).unwrap_or_else(|| {
            known.push((specifier.into(), line));
            known.len() - 1
        }) as u32
    }

    /// The specifier that a top-level name is imported from.
    fn import_source(&self, name: &str) -> Option<&str> {
        match self.top.get(name)? {
            Binding::Import { specifier, .. } => Some(&self.facts.specifiers[*specifier as usize].0),
            Binding::Local(_) => None,
        }
    }

    fn declare_imports(&mut self) {
        self.decl(MODULE).hash = breaks_in_a_browser(self.script).into();
        for import in &self.script.imports {
            if let ImportForm::Binding { local, imported } = &import.form
                && self.virtual_import(&import.specifier, local, imported, import.line)
            {
                continue;
            }
            let specifier = self.specifier(&import.specifier, import.line);
            match &import.form {
                ImportForm::Bare => {
                    let module = self.decl(MODULE);
                    module.hash = mix_text(module.hash, &import.specifier);
                    module.uses.push(Use::Effect(specifier));
                }
                ImportForm::Binding { local, imported } => {
                    self.top.insert(local, Binding::Import { specifier, imported: imported.clone() });
                }
                ImportForm::ReExport { exported, imported } => {
                    self.add_alias(exported, specifier, imported, import.line);
                }
                ImportForm::ReExportAll => {
                    self.add_decl(&import.specifier, Role::Star(specifier), import.line, Span::default());
                }
            }
        }
    }

    fn add_alias(&mut self, exported: &str, specifier: u32, imported: &str, line: Line) {
        let alias = self.declare_alias(exported, specifier, imported, line);
        self.facts.exports.push((exported.into(), alias));
    }

    fn declare_alias(&mut self, name: &str, specifier: u32, imported: &str, line: Line) -> DeclId {
        let alias = self.add_decl(name, Role::Alias, line, Span::default());
        let hash = mix_text(mix_text(0, &self.facts.specifiers[specifier as usize].0), imported);
        *self.decl(alias) =
            Decl { hash, uses: vec![Use::Import(specifier, imported.into())], ..std::mem::take(self.decl(alias)) };
        alias
    }

    /// The declaration that a statement belongs to.
    fn declare(&mut self, item: &'a Item) -> DeclId {
        let owner = match &item.stmt {
            Stmt::Let(pattern, value) => {
                let mut names = Vec::new();
                pattern.names(&mut names);
                match names.first().map(|name| (name, self.top.get(name))) {
                    Some((_, Some(&Binding::Local(known)))) => known,
                    Some((name, _)) => return self.declare_names(name, &names, value.as_ref(), item),
                    None => MODULE,
                }
            }
            Stmt::Expr(Expr::Call(call)) if let Some(name) = command_name(call) => {
                return self.add_decl(name, Role::Command, item.line, item.span);
            }
            // `Button.displayName = …` is part of `Button`.
            Stmt::Expr(Expr::Assign(sides)) => match self.top.get(sides[0].root().last_name()) {
                Some(&Binding::Local(known)) if !self.writes_to_a_lender(&sides[0], known) => known,
                _ => MODULE,
            },
            _ => MODULE,
        };
        self.extents[owner.index()].0.push(item.span);
        owner
    }

    fn declare_names(&mut self, name: &'a str, names: &[&'a str], value: Option<&'a Expr>, item: &Item) -> DeclId {
        let role = if value.is_some_and(runs_on_load) { Role::Computed } else { Role::Plain };
        let owner = self.add_decl(name, role, item.line, item.span);
        // A value that is read on loading depends on the statements that have run by then.
        if matches!(value, Some(Expr::Member(..) | Expr::Fallback(_) | Expr::Call(_))) && !self.script.is_component {
            self.decl(owner).hash = self.extents[MODULE.index()].0.len() as u64;
        }
        self.top.extend(names.iter().map(|name| (*name, Binding::Local(owner))));
        self.borrowed.extend(self.lender(value).map(|lender| (owner, lender)));
        let (Some(value), Stmt::Let(super::syntax::Pattern::Name(_), _)) = (value, &item.stmt) else { return owner };
        self.top_values.insert(name, value);
        // A component's script and template share one hash, which has no place for members.
        if self.script.is_component || loads::lazy_dialogs(name, value).is_some() {
            return owner;
        }
        for prop in methods(value) {
            let method = self.add_decl(&format!("{name}.{}", prop.name()), Role::Member(owner), prop.line, prop.span);
            // A later spread may replace it.
            let spreads = value.as_object().into_iter().flatten().filter(|other| other.key.is_none());
            self.decl(method).hash = spreads.filter(|spread| spread.span.start > prop.span.start).count() as u64;
            // A fixture that is automatic runs for all who use its holder.
            if is_an_automatic_fixture(&prop.value) {
                self.decl(owner).hash = mix_text(self.decl(owner).hash, prop.name());
            }
            self.carve(owner, prop.span);
        }
        owner
    }

    fn fill(&mut self, item: &'a Item, owner: DeclId) {
        self.current = owner;
        if let Stmt::Let(super::syntax::Pattern::Name(name), Some(table)) = &item.stmt
            && !self.script.is_component
            && let Some(dialogs) = loads::lazy_dialogs(name, table)
        {
            return self.register_dialogs(dialogs);
        }
        match &item.stmt {
            Stmt::Let(pattern, Some(value)) => {
                let class = if let Expr::Class(class) = value { Some(&**class) } else { None };
                self.this = Some((owner, class));
                self.pattern_defaults(pattern);
                let name = if let super::syntax::Pattern::Name(name) = pattern { name } else { "" };
                self.named(name, value, |this| this.expr(value));
                self.this = None;
                if let super::syntax::Pattern::Name(name) = pattern {
                    self.add_constants(name, value, 0);
                }
                // `base.extend({…})` hands its methods on, so they are all used.
                if matches!(value, Expr::Call(_)) {
                    self.use_members(|_| true, owner);
                    self.kept_result(item, value);
                }
            }
            _ if owner == MODULE => self.top_statement(item),
            stmt => self.stmt(stmt),
        }
    }

    /// The declaration for a property: its own if it is a method of a top-level value, else the current one.
    fn decl_of(&self, prop: &Prop) -> DeclId {
        let member = self.facts.members(self.current).find(|(_, member)| member.span == prop.span);
        member.map_or(self.current, |(id, _)| id)
    }

    fn use_members(&mut self, is_used: impl Fn(&Decl) -> bool, owner: DeclId) {
        let members: Vec<_> =
            self.facts.members(owner).filter(|(_, member)| is_used(member)).map(|(id, _)| Use::Decl(id)).collect();
        self.decl(self.current).uses.extend(members);
    }

    fn add_global_style(&mut self) {
        let Some((hash, loads)) = &self.script.global_style else { return };
        self.current = self.add_decl("<style>", Role::GlobalStyle, 1, Span::default());
        self.decl(self.current).hash = *hash;
        loads.iter().for_each(|load| self.expr(load));
    }

    fn add_exports(&mut self) {
        for (exported, local) in &self.script.exports {
            match self.top.get(&**local).cloned() {
                Some(Binding::Local(decl)) => {
                    self.decl(decl).hash = mix_text(self.decl(decl).hash, exported);
                    self.facts.exports.push((exported.clone(), decl));
                }
                Some(Binding::Import { specifier, imported }) => self.add_alias(exported, specifier, &imported, 1),
                None => {}
            }
        }
        // A template may use an import in a way that is not read here, and so may code after a syntax error.
        let catch_all = match self.top.get(DEFAULT) {
            _ if self.facts.is_partial() => MODULE,
            Some(&Binding::Local(component)) if self.script.is_component => component,
            _ => return,
        };
        let names = self.facts.decls.iter().flat_map(|decl| &decl.uses).filter_map(Use::root);
        let used: FxHashSet<_> = if catch_all == MODULE { FxHashSet::default() } else { names.collect() };
        let unused: Vec<_> =
            self.top.keys().filter(|name| !used.contains(*name)).map(|name| Use::Name((*name).into())).collect();
        self.decl(catch_all).uses.extend(unused);
    }

    fn finish(mut self, tokens: &Tokens) -> Facts {
        if tokens.pragmas != 0 {
            self.decl(MODULE).hash = mix(self.decl(MODULE).hash, tokens.pragmas);
        }
        self.hash_keys(tokens);
        for (decl, (spans, holes)) in self.facts.decls.iter_mut().zip(&mut self.extents) {
            holes.sort_by_key(|hole| hole.start);
            decl.uses.sort();
            decl.uses.dedup();
            decl.hash = spans.iter().fold(decl.hash, |hash, &span| mix(hash, tokens.hash(span, holes)));
            for name in decl.uses.iter().filter_map(Use::root) {
                if let Some(Binding::Import { specifier, imported }) = self.top.get(name) {
                    decl.hash = mix_text(mix_text(decl.hash, imported), &self.facts.specifiers[*specifier as usize].0);
                }
            }
            decl.uses.shrink_to_fit();
            decl.marks.shrink_to_fit();
        }
        let mut facts = self.facts;
        facts.bindings = self.top.into_iter().map(|(name, binding)| (name.into(), binding)).collect();
        facts.bindings.sort_by(|a, b| a.0.cmp(&b.0));
        facts.exports.sort();
        facts.exports.dedup();
        facts.constants.sort();
        facts.events.sort();
        facts.events.dedup();
        facts.decls.shrink_to_fit();
        facts
    }
}

/// What a call defines for specs to use by name: a Cypress command, or a step of a feature.
fn command_name(call: &Call) -> Option<&str> {
    let is_a_step = STEP_DEFINERS.contains(&call.name()) && matches!(call.args.last(), Some(Expr::Function(_)));
    let is_a_command = call.receiver().is_some_and(|receiver| receiver.last_name() == "Commands");
    match call.args.first()? {
        Expr::Regex { source, .. } if is_a_step => Some(source),
        name => name.as_str().filter(|_| is_a_step || is_a_command),
    }
}

/// Whether working out a value calls anything.
fn runs_on_load(value: &Expr) -> bool {
    match value {
        Expr::Call(_) | Expr::Assign(_) => true,
        Expr::Class(class) => {
            let mut statics = class.members.iter().filter(|member| member.is_static).map(|member| &member.prop);
            // A static block has no name.
            !class.decorators.is_empty() || statics.any(|it| it.name().is_empty() || runs_on_load(&it.value))
        }
        Expr::Other(parts) | Expr::Array(parts) | Expr::Concat(parts, _) => parts.iter().any(runs_on_load),
        Expr::Choice(parts) => parts.iter().any(runs_on_load),
        Expr::Fallback(parts) => parts.iter().any(runs_on_load),
        Expr::Object(props) => props.iter().any(|prop| runs_on_load(&prop.value)),
        Expr::Member(inner, _) | Expr::Index(inner, _) | Expr::Spread(inner) => runs_on_load(inner),
        _ => false,
    }
}

/// The properties of a top-level value that are declarations of their own.
fn methods(value: &Expr) -> Vec<&Prop> {
    let is_function = |value: &Expr| matches!(value, Expr::Function(_));
    let is_method = |prop: &&Prop| {
        let is_fixture = matches!(&prop.value, Expr::Array(items) if items.first().is_some_and(is_function));
        !matches!(prop.name(), "" | "constructor") && (is_function(&prop.value) || is_fixture)
    };
    match value {
        Expr::Class(class) => class.members.iter().map(|member| &member.prop).filter(is_method).collect(),
        Expr::Object(props) if !screens::is_route(props) => props.iter().filter(is_method).collect(),
        Expr::Call(call) if call.name() == "extend" => {
            call.args.first().filter(|arg| arg.as_object().is_some()).map_or_else(Vec::new, methods)
        }
        _ => Vec::new(),
    }
}

fn is_an_automatic_fixture(value: &Expr) -> bool {
    let Expr::Array(items) = value else { return false };
    let auto = items.get(1).and_then(Expr::as_object).and_then(|options| super::syntax::prop(options, "auto"));
    auto.is_some_and(|auto| !matches!(auto, Expr::Bool(false)))
}

/// Whether it needs Next.js's server, whatever is taken from it, and does not say so.
fn breaks_in_a_browser(script: &Script) -> bool {
    let imports = |name: &str| script.imports.iter().any(|import| &*import.specifier == name);
    let directive =
        script.items.first().and_then(|item| if let Stmt::Expr(text) = &item.stmt { text.as_str() } else { None });
    imports("next/headers") && !imports("server-only") && directive != Some("use server")
}
