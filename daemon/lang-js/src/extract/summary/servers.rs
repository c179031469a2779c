//! Express-style handlers and mounts, and tRPC procedures. Each is cut out of the code that registers it.

use facts::symbols::starts_with_symbol;
use facts::{Binding, CallRole, DeclId, EntryKind, Method};

use super::Summary;
use super::strings::Reading;
use crate::extract::syntax::{Call, Expr, Prop, prop};
use crate::frameworks::plays;

impl<'a> Summary<'a> {
    /// Whether the call registers a handler or a mount; if so it has been walked.
    pub fn server_call(&mut self, call: &'a Call) -> bool {
        let Some(receiver) = call.receiver() else { return false };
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
        if !self.is_server(receiver) {
            return false;
        }
        let paths: Vec<_> = if let Expr::Array(paths) = path {
            paths.iter().flat_map(|path| self.fold(path)).collect()
        } else {
            self.fold(path)
        };
        let is_path = |value: &String| {
            value.starts_with(['/', '*'])
                || starts_with_symbol(value) && (kind != EntryKind::Mount || value.contains('/'))
        };
        if !paths.iter().all(is_path) {
            return false;
        }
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

    /// A client's `api.post('/x', body)` looks just like a handler, so the receiver decides.
    fn is_server(&self, receiver: &Expr) -> bool {
        let is_factory = |value: &Expr| match value {
            Expr::Call(_) => chain(value).any(|call| plays(CallRole::MakesServer, call.name())),
            _ => false,
        };
        let mut base = receiver;
        while let Some(inner) = base.as_call().and_then(Call::receiver) {
            base = inner;
        }
        let name = base.last_name();
        let value = self.local(name).map_or(self.top_values.get(name).copied(), |local| local.values.first().copied());
        let is_from_package = self.import_source(name).is_some_and(|source| !source.starts_with('.'));
        let is_named_so = plays(CallRole::NamesServer, name) || name.ends_with("Router");
        is_factory(receiver) || value.is_some_and(is_factory) || is_named_so && !is_from_package
    }

    /// Whether the call builds a tRPC router; if so it has been walked.
    pub fn procedure_call(&mut self, call: &'a Call) -> bool {
        if !plays(CallRole::MakesProcedures, call.name()) {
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

/// The calls of `a().b().c()`, last first.
fn chain(expr: &Expr) -> impl Iterator<Item = &Call> {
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
