//! What a module does when it is loaded, and that code which uses none of its names may depend on.

use facts::{Binding, DeclId, MODULE, Role, Use};

use super::Summary;
use super::servers::chain;
use crate::extract::syntax::{Call, Expr, Item, Span, Stmt};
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

impl<'a> Summary<'a> {
    /// Walks a statement that belongs to the module. If it acts on more than that, it is an effect too.
    pub fn top_statement(&mut self, item: &'a Item) {
        let (first_use, decls) = (self.decl(MODULE).uses.len(), self.facts.decls.len());
        self.stmt(&item.stmt);
        // What registers a route or a provider is known by that.
        if self.facts.decls.len() == decls && self.acts_outside(&item.stmt) {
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

    fn acts_outside(&self, stmt: &Stmt) -> bool {
        let is_outside = |target: &Expr| self.is_outside(target, None);
        match stmt {
            // `hoistStatics(Chart, Base)` changes the module's own `Chart`.
            Stmt::Expr(Expr::Call(call)) => {
                let changes_its_own =
                    call.receiver().is_none() && call.args.len() > 1 && self.own_role(&call.args[0]).is_some();
                is_outside(&call.callee) && !changes_its_own
            }
            // A value that is kept in a global over hot reloads is read back by its own module alone.
            Stmt::Expr(Expr::Assign(sides)) => {
                is_outside(&sides[0]) && self.own_role(&sides[1]) != Some(&Role::Computed)
            }
            Stmt::Block(stmts) => stmts.iter().any(|stmt| self.acts_outside(stmt)),
            Stmt::Each(_, _, body) => self.acts_outside(body),
            _ => false,
        }
    }

    /// Whether a value is an import's or a global's, also under a name that is declared before `reader`.
    fn is_outside(&self, value: &Expr, reader: Option<DeclId>) -> bool {
        let Expr::Name(name) = value.root() else { return false };
        match self.top.get(&**name) {
            _ if TEST_FUNCTIONS.contains(&&**name) => false,
            Some(Binding::Import { .. }) => true,
            Some(&Binding::Local(own)) if reader.is_some_and(|reader| own >= reader) => false,
            Some(&Binding::Local(own)) => {
                let given = self.borrowed.get(&own).copied().flatten();
                given.into_iter().flat_map(lenders).any(|lender| self.is_outside(lender, Some(own)))
            }
            None => !PASSIVE_GLOBALS.contains(&&**name),
        }
    }

    /// Of the module's own declaration that a value names.
    fn own_role(&self, value: &Expr) -> Option<&Role> {
        let Expr::Name(name) = value else { return None };
        let &Binding::Local(decl) = self.top.get(&**name)? else { return None };
        Some(&self.facts.decls[decl].role)
    }
}

/// What a value may be another name for, as `window.shop || {}` is.
pub fn lenders(value: &Expr) -> Vec<&Expr> {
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
