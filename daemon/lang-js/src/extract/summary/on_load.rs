//! Which navigations are made as soon as a screen is loaded, and so are redirects.

use std::ops::Range;

use facts::symbols::ROUTE_NAME;
use facts::{DeclId, Mark, MarkKind};
use rustc_hash::FxHashSet;

use super::Summary;
use crate::extract::syntax::{Call, Expr, Stmt, prop};

/// Hooks, methods and options whose code runs when a screen is loaded.
const LOAD_HOOKS: &[&str] = &[
    "useEffect",
    "useLayoutEffect",
    "onMount",
    "onMounted",
    "onBeforeMount",
    "watchEffect",
    "$effect",
    "mounted",
    "created",
    "beforeMount",
    "componentDidMount",
    "ngOnInit",
    "canActivate",
    "canActivateChild",
    "canMatch",
    "beforeEach",
    "beforeEnter",
    "beforeResolve",
    "beforeRouteEnter",
    "beforeLoad",
    "defineNuxtRouteMiddleware",
];

/// Hooks that request something on load, and then run their callbacks.
const LOADING_QUERIES: &[&str] = &["useSWR", "useQuery", "useInfiniteQuery", "useFetch"];

#[derive(Default)]
pub struct OnLoad<'a> {
    /// Whether all the code being walked runs then.
    is_in_a_hook: bool,
    /// How many functions or elements deep it is, and at which depth it is the body of a component.
    depth: u32,
    body: Option<u32>,
    /// The functions that such code names.
    called: FxHashSet<&'a str>,
    /// The functions that navigate, each with its marks.
    navigating: Vec<(&'a str, DeclId, Range<usize>)>,
}

impl<'a> Summary<'a> {
    /// Walks a value that is declared as `name`.
    pub fn named(&mut self, name: &'a str, value: &Expr, work: impl FnOnce(&mut Self)) {
        self.named_events(name, value);
        self.named_locale(name, value);
        let Expr::Function(function) = value else { return self.hooked(LOAD_HOOKS.contains(&name), work) };
        let (first_mark, outer) = (self.mark_count(), self.on_load.body);
        let is_a_hook = name.strip_prefix("use").is_some_and(|rest| rest.starts_with(char::is_uppercase));
        let renders = matches!(function.body.last(), Some(Stmt::Return(Expr::Element(_))));
        if is_a_hook || renders || name == "constructor" || name == "setup" {
            self.on_load.body = Some(self.on_load.depth + 1);
        }
        let is_a_guard = !renders && !is_a_hook && name.ends_with("Guard");
        self.hooked(LOAD_HOOKS.contains(&name) || is_a_guard, work);
        // By its name alone, it may also be a button's handler.
        if is_a_guard {
            self.copy_marks(self.current, first_mark..self.mark_count(), MarkKind::Redirect, MarkKind::Navigation);
        }
        self.on_load.body = outer;
        let marks = &self.facts.decls[self.current].marks;
        if !renders && !is_a_hook && marks[first_mark..].iter().any(|mark| mark.kind == MarkKind::Navigation) {
            self.on_load.navigating.push((name, self.current, first_mark..marks.len()));
        }
    }

    /// Walks what a call is given.
    pub fn given_to(&mut self, call: &'a Call, work: impl FnOnce(&mut Self)) {
        let is_immediate =
            |options: &Expr| options.as_object().is_some_and(|options| prop(options, "immediate").is_some());
        let is_a_hook = LOAD_HOOKS.contains(&call.name())
            || call.name() == "watch" && call.args.iter().any(is_immediate)
            || LOADING_QUERIES.contains(&call.name());
        // An interceptor runs for the requests that are made on load too.
        let is_a_hook = is_a_hook || call.callee.dotted().is_some_and(|path| path.contains(&"interceptors"));
        if self.is_on_load() && matches!(call.receiver(), None | Some(Expr::This)) {
            self.on_load.called.insert(call.name());
        }
        if is_a_hook {
            self.on_load.called.extend(call.args.iter().map(Expr::last_name));
        }
        self.hooked(is_a_hook, work);
    }

    /// Walks a function or an element, whose code waits to be called.
    pub fn nested(&mut self, work: impl FnOnce(&mut Self)) {
        self.on_load.depth += 1;
        work(self);
        self.on_load.depth -= 1;
    }

    pub fn navigation(&self) -> MarkKind {
        if self.is_on_load() { MarkKind::Redirect } else { MarkKind::Navigation }
    }

    /// A router's guard may return where to go.
    pub fn returned(&mut self, value: &'a Expr) {
        let may_be_a_place = matches!(value, Expr::Str(..) | Expr::Concat(..) | Expr::Object(_) | Expr::Choice(_));
        if self.on_load.is_in_a_hook && may_be_a_place {
            let mut targets = self.fold_url(value);
            targets.retain(|target| target.starts_with(['/', ROUTE_NAME]));
            self.mark_values(MarkKind::Redirect, targets, self.facts.decls[self.current].line);
        }
        self.expr(value);
    }

    /// The file's functions that are called on load redirect, whoever else calls them.
    pub fn add_redirects(&mut self) {
        for (name, decl, marks) in std::mem::take(&mut self.on_load.navigating) {
            if self.on_load.called.contains(&name) {
                self.copy_marks(decl, marks, MarkKind::Navigation, MarkKind::Redirect);
            }
        }
    }

    /// Adds each mark of one kind again as another, without its labels.
    pub fn copy_marks(&mut self, decl: DeclId, range: Range<usize>, from: MarkKind, kind: MarkKind) {
        let marks = &mut self.decl(decl).marks;
        let originals = marks[range].iter().filter(|mark| mark.kind == from);
        let copies: Vec<_> = originals.map(|mark| Mark { kind, label_marks: 0, ..mark.clone() }).collect();
        marks.extend(copies);
    }

    fn is_on_load(&self) -> bool {
        let OnLoad { is_in_a_hook, depth, body, .. } = self.on_load;
        is_in_a_hook || body == Some(depth) || self.script.is_component && depth == 0
    }

    fn hooked(&mut self, is_a_hook: bool, work: impl FnOnce(&mut Self)) {
        let outer = self.on_load.is_in_a_hook;
        self.on_load.is_in_a_hook |= is_a_hook;
        work(self);
        self.on_load.is_in_a_hook = outer;
    }
}
