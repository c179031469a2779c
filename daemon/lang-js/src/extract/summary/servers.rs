//! Express-style handlers and mounts, and tRPC procedures. Each is cut out of the code that registers it.

use base::pattern::product;
use facts::symbols::starts_with_symbol;
use facts::{Binding, CallRole, DeclId, EntryKind, MarkKind, Method};

use super::Summary;
use super::settings::items;
use super::strings::Reading;
use crate::extract::syntax::{Call, Expr, Pattern, Prop, Span, Stmt, prop};
use crate::frameworks::plays;

impl<'a> Summary<'a> {
    /// Whether the call registers a handler or a mount; if so it has been walked.
    pub fn server_call(&mut self, call: &'a Call) -> bool {
        // A router's prefix is part of its handlers' paths, and no request.
        if let (true, [options @ Expr::Object(_)]) = (plays(CallRole::MakesServer, call.name()), &call.args[..]) {
            self.expr(&call.callee);
            self.reading(Reading::Compared, |this| this.expr(options));
            return true;
        }
        let Some(receiver) = call.receiver() else { return self.wrapped_handler(call) };
        // The handlers that follow `route(path)` have taken the path.
        if call.name() == "route" && matches!(call.args[..], [Expr::Str(..)]) && self.is_server(receiver) {
            return true;
        }
        let kind = match call.name() {
            name if plays(CallRole::Mounts, name) => EntryKind::Mount,
            name if plays(CallRole::HandlesAnyMethod, name) => EntryKind::Handler(Method::Any),
            name => match Method::named(name) {
                Some(method) => EntryKind::Handler(method),
                None => return false,
            },
        };
        let Some((kind, path, handlers)) = path_and_handlers(call, kind) else { return false };
        if !self.is_server(receiver) && !handlers.last().is_some_and(takes_a_request) {
            return false;
        }
        let Some(paths) = self.handled_paths(kind, path) else { return false };
        let paths = product(&self.prefixes(receiver), &paths);
        let router = match self.top.get(receiver.root().last_name()) {
            Some(&Binding::Local(router)) if self.local(receiver.root().last_name()).is_none() => router,
            _ => self.current,
        };
        let entry = self.add_entry(kind, paths, router, call.line, call.span);
        self.carve(self.current, call.span);
        self.inside(entry, |this| {
            this.reading(Reading::Skipped, |this| this.expr(path));
            this.exprs(handlers);
        });
        if !matches!(receiver, Expr::Name(_)) || router == self.current {
            self.reading(Reading::Skipped, |this| this.expr(receiver));
        }
        true
    }

    fn handled_paths(&self, kind: EntryKind, path: &Expr) -> Option<Vec<String>> {
        let paths: Vec<_> = items(path).iter().flat_map(|path| self.fold(path)).collect();
        let is_path = |value: &String| {
            value.starts_with(['/', '*']) || value.starts_with("{/")
                || starts_with_symbol(value) && (kind != EntryKind::Mount || value.contains('/'))
                // Below a prefix that is computed.
                || value.starts_with("\0/")
        };
        paths.iter().all(is_path).then_some(paths)
    }

    /// `get(path, handler)`, where `get` wraps a router that is in scope.
    fn wrapped_handler(&mut self, call: &'a Call) -> bool {
        let (Some(method), [path, _, ..]) = (Method::named(call.name()), &call.args[..]) else { return false };
        let is_wrapper = self.local(call.name()).is_some() && self.locals.has_a_server();
        let kind = EntryKind::Handler(method);
        if !is_wrapper {
            return false;
        }
        let Some(paths) = self.handled_paths(kind, path) else { return false };
        let entry = self.add_entry(kind, paths, self.current, call.line, call.span);
        self.carve(self.current, call.span);
        self.inside(entry, |this| {
            this.reading(Reading::Skipped, |this| this.expr(path));
            this.exprs(&call.args[1..]);
        });
        true
    }

    /// Whether the object is `{ method, path, handler }` in a list of routes; if so it has been walked.
    pub fn handler_object(&mut self, props: &'a [Prop]) -> bool {
        let (Some(method), Some(_)) = (prop(props, "method"), prop(props, "handler")) else { return false };
        let kind = EntryKind::Handler(method.as_str().and_then(Method::named).unwrap_or(Method::Any));
        let path = prop(props, "path").or(prop(props, "url"));
        let Some(paths) = path.and_then(|path| self.handled_paths(kind, path)) else { return false };
        // `server.route({ … })` has made its entry already.
        if self.facts.decls[self.current].entry().is_some_and(|entry| matches!(entry.kind, EntryKind::Handler(_))) {
            return false;
        }
        let entry = self.add_entry(kind, paths, self.current, props[0].line, Span::default());
        self.inside(entry, |this| {
            for field in props {
                let reading = if matches!(field.name(), "path" | "url") { Reading::Skipped } else { Reading::Plain };
                this.reading(reading, |this| this.expr(&field.value));
            }
        });
        true
    }

    /// What a router puts before its paths: `new Router({ prefix })`, `.basePath(path)` or `router.prefix(path)`.
    fn prefixes(&self, receiver: &Expr) -> Vec<String> {
        let name = base_of(receiver).last_name();
        let statements = self.script.items.iter().filter_map(|item| match &item.stmt {
            Stmt::Expr(statement) if !name.is_empty() && base_of(statement).last_name() == name => Some(statement),
            _ => None,
        });
        let settings = statements.flat_map(chain).filter(|call| call.name() == "prefix");
        let mut prefixes = vec![String::new()];
        for call in chain(receiver).chain(self.value_of(name).into_iter().flat_map(chain)).chain(settings) {
            let prefix = match (call.name(), &call.args[..]) {
                ("prefix" | "basePath", [prefix]) => Some(prefix),
                (name, [Expr::Object(options)]) if plays(CallRole::MakesServer, name) => prop(options, "prefix"),
                _ => None,
            };
            if let Some(prefix) = prefix {
                prefixes = product(&self.fold(prefix), &["/".to_owned()]);
            }
        }
        prefixes
    }

    /// Whether the code being walked is a handler, or has a router at hand.
    pub fn is_near_a_server(&self) -> bool {
        let is_at_hand = |name: &str| match self.value_of(name) {
            Some(value) => chain(value).any(|call| plays(CallRole::MakesServer, call.name())),
            None => self.local(name).is_some(),
        };
        let entry = self.facts.decls[self.current].entry();
        entry.is_some_and(|entry| !entry.is_screen())
            || self.facts.traits.is_entry_point
            || ["app", "router"].into_iter().any(is_at_hand)
    }

    fn value_of(&self, name: &str) -> Option<&'a Expr> {
        self.local(name).map_or(self.top_values.get(name).copied(), |local| local.values.first().copied())
    }

    /// A client's `api.post('/x', body)` looks just like a handler, so the receiver decides.
    fn is_server(&self, receiver: &Expr) -> bool {
        let is_factory = |value: &Expr| match value {
            Expr::Call(_) => chain(value).any(|call| plays(CallRole::MakesServer, call.name())),
            _ => false,
        };
        let name = base_of(receiver).last_name();
        let is_from_package = self.import_source(name).is_some_and(|source| !source.starts_with('.'));
        is_factory(receiver)
            || self.value_of(name).is_some_and(is_factory)
            || is_named_as_a_server(name) && !is_from_package
    }

    /// Whether the call builds a tRPC router, or one procedure's caller of others; if so it has been walked.
    pub fn procedure_call(&mut self, call: &'a Call) -> bool {
        // A procedure may call any other of `ordersRouter` this way. It does not mount that router, as a use would say.
        if let ("createCaller", Some(Expr::Name(router)), Some(entry)) =
            (call.name(), call.receiver(), self.facts.decls[self.current].entry())
            && entry.kind == EntryKind::Procedure
        {
            self.add_mark(MarkKind::Chain, &format!(".{}", router.trim_end_matches("Router")), call.line);
            self.exprs(&call.args);
            return true;
        }
        // ts-rest's router is a list of paths.
        if !plays(CallRole::MakesProcedures, call.name()) || self.facts.imports(|source| source == "@ts-rest/core") {
            return false;
        }
        let Some(props) = call.args.first().and_then(Expr::as_object) else { return false };
        if ["routes", "routeTree", "history"].iter().any(|key| prop(props, key).is_some())
            && call.name() == "createRouter"
        {
            return false;
        }
        self.expr(&call.callee);
        self.procedures(props, self.current);
        true
    }

    fn procedures(&mut self, props: &'a [Prop], owner: DeclId) {
        for procedure in props {
            let Some(key) = &procedure.key else {
                self.inside(owner, |this| this.expr(&procedure.value));
                continue;
            };
            let entry =
                self.add_entry(EntryKind::Procedure, vec![key.to_string()], owner, procedure.line, procedure.span);
            self.carve(owner, procedure.span);
            match &procedure.value {
                Expr::Object(nested) => self.procedures(nested, entry),
                value => self.inside(entry, |this| this.expr(value)),
            }
        }
    }
}

pub fn is_named_as_a_server(name: &str) -> bool {
    plays(CallRole::NamesServer, name) || name.ends_with("Router")
}

/// Whether a function's parameters are a handler's, whatever the server is called.
fn takes_a_request(handler: &Expr) -> bool {
    let Expr::Function(function) = handler else { return false };
    let is_named = |at: usize, names: &[&str]| matches!(function.params.get(at).map(|param| &param.pattern), Some(Pattern::Name(name)) if names.contains(&name.trim_start_matches('_')));
    // A mock's resolver takes `(req, res, ctx)`.
    is_named(0, &["req", "request"]) && is_named(1, &["res", "response", "reply"]) && !is_named(2, &["ctx"])
}

/// `a` for `a.b().c()`.
fn base_of(mut expr: &Expr) -> &Expr {
    while let Some(inner) = expr.as_call().and_then(Call::receiver) {
        expr = inner;
    }
    expr
}

/// The calls of `a().b().c()`, last first.
pub fn chain(expr: &Expr) -> impl Iterator<Item = &Call> {
    std::iter::successors(expr.as_call(), |call| call.receiver()?.as_call())
}

fn path_and_handlers(call: &Call, kind: EntryKind) -> Option<(EntryKind, &Expr, &[Expr])> {
    let shared_path = chain(call.receiver()?).find(|call| call.name() == "route" && call.args.len() == 1);
    match (&call.args[..], shared_path) {
        ([_, ..], Some(route)) if kind != EntryKind::Mount && route.args[0].as_object().is_none() => {
            Some((kind, &route.args[0], &call.args))
        }
        ([Expr::Object(options)], _) if call.name() == "route" => {
            Some((EntryKind::Handler(Method::Any), prop(options, "url").or(prop(options, "path"))?, &call.args))
        }
        ([_, Expr::Object(options)], _) if call.name() == "register" => {
            Some((kind, prop(options, "prefix")?, &call.args[..1]))
        }
        ([path, handlers @ ..], _) if handlers.iter().any(|handler| handler.as_object().is_none()) => {
            Some((kind, path, handlers))
        }
        _ => None,
    }
}
