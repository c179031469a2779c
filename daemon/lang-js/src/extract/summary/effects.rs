//! What a module does when it is loaded, and that code which uses none of its names may depend on.

use facts::{Binding, DeclId, MODULE, Role, Use};

use super::Summary;
use super::servers::chain;
use crate::extract::syntax::{Call, Expr, Function, Item, Span, Stmt};
use crate::names::TEST_FUNCTIONS;

/// Calls that leave a function with something else, to be called later.
const SUBSCRIBERS: &[&str] = &[
    "on",
    "once",
    "subscribe",
    "listen",
    "addListener",
    "addEventListener",
    "startListening",
    "startAppListening",
    "process",
    "register",
    "Worker",
    "autorun",
    "reaction",
    "setInterval",
];
/// Globals whose functions change at most what they are given.
const PASSIVE_GLOBALS: &[&str] =
    &["console", "Object", "Reflect", "module", "exports", "import.meta", "require", "import"];
/// The functions of `Object` and `Reflect` that change their first argument.
const WRITERS: &[&str] = &["assign", "defineProperty", "defineProperties", "setPrototypeOf", "set"];
const COMPONENT_SETTINGS: &[&str] = &["displayName", "propTypes", "defaultProps"];

/// Whose value a variable is another name for.
#[derive(Clone, Copy, PartialEq)]
pub enum Lender {
    Module,
    Outside,
}

impl<'a> Summary<'a> {
    /// Walks a statement that belongs to the module. If it acts on more than that, it is an effect too.
    pub fn top_statement(&mut self, item: &'a Item) {
        let (first_use, decls) = (self.decl(MODULE).uses.len(), self.facts.decls.len());
        self.stmt(&item.stmt);
        // What registers a route or a provider is known by that.
        if self.facts.decls.len() == decls && self.acts_outside(&item.stmt, &mut Vec::new()) {
            let uses = self.decl(MODULE).uses[first_use..].to_vec();
            self.add_effect(item, uses);
        }
    }

    /// `const stop = store.subscribe(…)` acts for whoever loads its file, and `parse(process.env)` may fail for them.
    pub fn kept_result(&mut self, item: &Item, value: &Expr) {
        let (subscribes, own) = (chain(value).any(subscribes), Use::Decl(self.current));
        if subscribes || chain(value).any(checks_the_environment) {
            self.decl(MODULE).uses.push(own.clone());
        }
        if subscribes {
            self.add_effect(item, vec![own]);
        }
    }

    fn add_effect(&mut self, item: &Item, uses: Vec<Use>) {
        let effect = self.effect.unwrap_or_else(|| self.add_decl("<effect>", Role::Effect, item.line, Span::default()));
        self.effect = Some(effect);
        self.extents[effect.index()].0.push(item.span);
        self.decl(effect).uses.extend(uses);
    }

    /// `locals` are the parameters and the own variables of the functions around it.
    fn acts_outside(&self, stmt: &'a Stmt, locals: &mut Vec<&'a str>) -> bool {
        match stmt {
            Stmt::Expr(expr) => self.changes_something_outside(expr, locals),
            Stmt::Block(stmts) => stmts.iter().any(|stmt| self.acts_outside(stmt, locals)),
            Stmt::Each(_, _, body) => self.acts_outside(body, locals),
            _ => false,
        }
    }

    fn changes_something_outside(&self, expr: &'a Expr, locals: &mut Vec<&'a str>) -> bool {
        let is_outside = |value: &Expr| !locals.contains(&value.root().last_name()) && self.is_outside(value);
        match expr {
            Expr::Call(call) => match (&call.callee, call.callee.dotted().as_deref(), &call.args[..]) {
                (_, Some(["Object" | "Reflect", writer]), [target, ..]) if WRITERS.contains(writer) => {
                    is_outside(target)
                }
                // `hoistStatics(Chart, Base)` changes the module's own `Chart`.
                (_, _, [own, _, ..]) if call.receiver().is_none() && self.own_role(own).is_some() => false,
                (callee, ..) if is_outside(callee) => true,
                (Expr::Function(function), _, given) => {
                    given.iter().any(is_outside) || self.runs_outside(function, locals)
                }
                (_, _, [Expr::Function(function)]) if call.name() == "forEach" => self.runs_outside(function, locals),
                _ => false,
            },
            // A value that is kept in a global over hot reloads is read back by its own module alone.
            Expr::Assign(sides) => {
                let rebinds = matches!(&sides[0], Expr::Name(name) if self.top.contains_key(&**name));
                !rebinds && is_outside(&sides[0]) && self.own_role(&sides[1]) != Some(&Role::Computed)
            }
            Expr::Choice(parts) => parts[1..].iter().any(|part| self.changes_something_outside(part, locals)),
            Expr::Fallback(parts) => self.changes_something_outside(&parts[1], locals),
            _ => false,
        }
    }

    /// Of a function that is called at once.
    fn runs_outside(&self, function: &'a Function, locals: &mut Vec<&'a str>) -> bool {
        function.params.iter().for_each(|param| param.pattern.names(locals));
        function.body.iter().any(|stmt| match stmt {
            Stmt::Let(pattern, value) => {
                let is_lent = |lender: &Expr| !locals.contains(&lender.root().last_name()) && self.is_outside(lender);
                if !value.iter().flat_map(lenders).any(is_lent) {
                    pattern.names(locals);
                }
                false
            }
            Stmt::Return(result) => self.changes_something_outside(result, locals),
            _ => self.acts_outside(stmt, locals),
        })
    }

    /// Whether a value is an import's or a global's, under whatever name.
    fn is_outside(&self, value: &Expr) -> bool {
        match value.root() {
            Expr::Name(name) if TEST_FUNCTIONS.contains(&&**name) => false,
            Expr::Name(name) => match self.top.get(&**name) {
                Some(Binding::Import { .. }) => true,
                Some(Binding::Local(own)) => self.borrowed.get(own) == Some(&Lender::Outside),
                None => !PASSIVE_GLOBALS.contains(&&**name),
            },
            made => lenders(made).into_iter().any(|lender| self.is_outside(lender)),
        }
    }

    /// None if a variable's value is its own. One that gets its value later may get anyone's.
    pub fn lender(&self, value: Option<&Expr>) -> Option<Lender> {
        match value.map(lenders) {
            _ if self.script.is_component => None,
            Some(lenders) if lenders.is_empty() => None,
            Some(lenders) if lenders.iter().any(|lender| self.is_outside(lender)) => Some(Lender::Outside),
            _ => Some(Lender::Module),
        }
    }

    pub fn writes_to_a_lender(&self, target: &Expr, variable: DeclId) -> bool {
        let is_a_part = |key: &str| key.starts_with(char::is_uppercase) || COMPONENT_SETTINGS.contains(&key);
        self.borrowed.contains_key(&variable)
            && match target.dotted().as_deref() {
                Some([_]) => false,
                Some([name, key]) => !(is_a_part(key) && self.is_a_lent_component(name)),
                _ => true,
            }
    }

    /// What is added to `export const Form = Library.Root` is for the users of `Form`.
    fn is_a_lent_component(&self, name: &str) -> bool {
        name.starts_with(char::is_uppercase)
            && name.contains(char::is_lowercase)
            && self.script.exports.iter().any(|(_, local)| &**local == name)
            && self.top_values.get(name).is_some_and(|value| self.top.contains_key(value.root().last_name()))
    }

    /// Of the module's own declaration that a value names.
    fn own_role(&self, value: &Expr) -> Option<&Role> {
        let Expr::Name(name) = value else { return None };
        let &Binding::Local(decl) = self.top.get(&**name)? else { return None };
        Some(&self.facts.decls[decl].role)
    }
}

/// What a value may be another name for, as `window.shop || {}` is.
fn lenders(value: &Expr) -> Vec<&Expr> {
    match value {
        Expr::Name(_) | Expr::Member(..) | Expr::Index(..) => vec![value],
        Expr::Assign(sides) | Expr::Fallback(sides) => sides.iter().flat_map(lenders).collect(),
        Expr::Choice(parts) => parts[1..].iter().flat_map(lenders).collect(),
        _ => Vec::new(),
    }
}

fn subscribes(call: &Call) -> bool {
    let intercepts = || call.callee.dotted().is_some_and(|path| path.contains(&"interceptors"));
    SUBSCRIBERS.contains(&call.name()) && !call.args.is_empty() || intercepts()
}

fn checks_the_environment(call: &Call) -> bool {
    let reads_it = |arg: &Expr| arg.dotted().is_some_and(|path| matches!(path[..], ["process" | "import.meta", "env"]));
    matches!(call.name(), "createEnv" | "cleanEnv") || call.args.iter().any(reads_it)
}
