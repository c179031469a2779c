//! Walks a declaration's code, noting which names it uses.

use facts::test_ids::is_test_id;
use facts::{CallRole, MODULE, MarkKind, Use};

use super::fold::joined_parts;
use super::screens::is_route;
use super::strings::Reading;
use super::{Local, Summary};
use crate::extract::syntax::{Call, Expr, Function, Pattern, Prop, Stmt, prop};
use crate::frameworks::plays;

const SERVER_NAMES: &[&str] = &["app", "server", "fastify", "httpServer"];

impl<'a> Summary<'a> {
    fn scoped(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        work(self);
        self.locals.truncate(outer);
    }

    pub fn bind(&mut self, pattern: &'a Pattern) {
        static GIVEN: Expr = Expr::Other(Vec::new());
        let mut names = Vec::new();
        pattern.names(&mut names);
        self.locals.extend(names.into_iter().map(|name| Local { name, key: pattern.key_of(name), ..Local::default() }));
        // In `({ testId = 'cart' })` the default labels what it is put on, unless another is given.
        let Pattern::Object(fields) = pattern else { return };
        for (_, field) in fields {
            if let Pattern::Default(inner, default) = field
                && let Pattern::Name(name) = &**inner
                && is_test_id(name)
                && let Some(local) = self.locals.get_mut(name)
            {
                local.values = vec![default, &GIVEN];
            }
        }
    }

    pub fn local(&self, name: &str) -> Option<&Local<'a>> {
        self.locals.get(name)
    }

    /// A block's names are in scope throughout it, for the functions that it declares.
    fn block(&mut self, stmts: &'a [Stmt]) {
        self.scoped(|this| {
            for stmt in stmts {
                match stmt {
                    Stmt::Let(Pattern::Name(name), Some(value)) => {
                        let instance_of = this.instantiated(value);
                        this.locals.push(Local { name, values: vec![value], instance_of, ..Local::default() });
                    }
                    // A typed path's text.
                    Stmt::Let(Pattern::Object(fields), Some(value))
                        if let [(Some(key), Pattern::Name(name))] = &fields[..]
                            && &**key == "pattern" =>
                    {
                        this.locals.push(Local { name, values: vec![value], ..Local::default() });
                    }
                    Stmt::Let(pattern, _) => this.bind(pattern),
                    _ => {}
                }
            }
            this.statements(stmts);
        });
    }

    pub fn stmt(&mut self, stmt: &'a Stmt) {
        match stmt {
            // A string by itself is the label of a `case`.
            Stmt::Expr(label @ Expr::Str(..)) => self.compared(label),
            Stmt::Expr(expr) => self.expr(expr),
            Stmt::Return(expr) => self.returned(expr),
            Stmt::Let(Pattern::Name(name), Some(value)) => self.named(name, value, |this| this.instance_or_expr(value)),
            Stmt::Let(pattern, value) => {
                self.pattern_defaults(pattern);
                if let Some(value) = value {
                    self.taken_verbs(pattern, value);
                    self.expr(value);
                }
            }
            Stmt::Block(stmts) => self.block(stmts),
            Stmt::Each(pattern, over, body) => self.scoped(|this| {
                this.expr(over);
                this.bind(pattern);
                this.pattern_defaults(pattern);
                this.stmt(body);
            }),
        }
    }

    pub fn pattern_defaults(&mut self, pattern: &'a Pattern) {
        match pattern {
            Pattern::Object(fields) => fields.iter().for_each(|(_, field)| self.pattern_defaults(field)),
            Pattern::Array(items) => items.iter().for_each(|item| self.pattern_defaults(item)),
            Pattern::Default(inner, value) => {
                self.pattern_defaults(inner);
                self.expr(value);
            }
            Pattern::Rest(inner) => self.pattern_defaults(inner),
            Pattern::Name(_) | Pattern::Skip => {}
        }
    }

    pub fn function(&mut self, function: &'a Function, injects: bool) {
        self.scoped(|this| {
            for param in &function.params {
                this.bind(&param.pattern);
                if injects && let Some(local) = this.locals.last_mut() {
                    local.instance_of = param.type_name.as_deref();
                }
                this.pattern_defaults(&param.pattern);
                this.exprs(&param.decorators);
                // The compiler hands a decorated parameter's class to the framework, which validates by it.
                if !injects
                    && !param.decorators.is_empty()
                    && let Some(class) = &param.type_name
                {
                    this.add_use(Use::Name(class.clone()));
                }
            }
            this.nested(|this| this.reading(Reading::Plain, |this| this.block(&function.body)));
        });
    }

    pub fn exprs(&mut self, exprs: &'a [Expr]) {
        exprs.iter().for_each(|expr| self.expr(expr));
    }

    pub fn expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Undefined | Expr::Bool(_) | Expr::Number(_) | Expr::Regex { .. } => {}
            Expr::Str(_, line) => self.string(expr, *line),
            Expr::Concat(parts, line) => {
                self.string(expr, *line);
                self.links_in_text(parts, *line);
                self.exprs_beside_text(parts);
            }
            Expr::Name(_) | Expr::This | Expr::Member(..) => {
                self.dollar_verb(expr, self.facts.decls[self.current].line);
                match (expr.dotted(), expr) {
                    (Some(path), _) => {
                        self.mark_named_place(&path);
                        self.use_path(&path)
                    }
                    (None, Expr::Member(..)) => {
                        self.mark_chain_after_a_call(expr);
                        self.use_members_of(expr)
                    }
                    _ => {}
                }
            }
            Expr::Index(object, index) => {
                self.expr(object);
                self.expr(index);
            }
            Expr::Other(operands) if operands.len() == 2 => operands.iter().for_each(|operand| self.compared(operand)),
            Expr::Array(parts) => {
                self.router_commands(expr, parts);
                self.exprs(parts)
            }
            Expr::Other(parts) => self.exprs(parts),
            Expr::Choice(parts) => parts.iter().for_each(|part| self.conditionally(|this| this.expr(part))),
            Expr::Fallback(parts) => self.exprs(&**parts),
            Expr::Spread(inner) => self.expr(inner),
            Expr::Assign(sides) => self.assign(&sides[0], &sides[1]),
            Expr::Call(call) => {
                if joined_parts(call).is_some() {
                    self.string(expr, call.line);
                }
                self.call(call)
            }
            Expr::Object(props) => self.object(props),
            Expr::Function(function) if self.factory(function) => {}
            Expr::Function(function) => self.function(function, false),
            Expr::Class(class) => self.class(class),
            Expr::Element(element) => self.nested(|this| this.element(element)),
        }
    }

    /// `make().a.b`, whose start is no name.
    fn use_members_of(&mut self, mut expr: &'a Expr) {
        while let Expr::Member(object, member) = expr {
            self.use_instances(&[member]);
            expr = object;
        }
        self.expr(expr);
    }

    /// The parts of a longer string, whose literal pieces are already marked.
    pub fn exprs_beside_text(&mut self, parts: &'a [Expr]) {
        parts.iter().filter(|part| part.as_str().is_none()).for_each(|part| self.piece(part));
    }

    pub fn use_path(&mut self, path: &[&str]) {
        self.mark_chain(path);
        self.mark_selected_message(path);
        self.use_instances(path);
        let with_members = |root: &str, members: &[&str]| {
            Use::Name(match members {
                [] => root.into(),
                [member] => [root, ".", member].concat().into(),
                [member, inner, ..] => [root, ".", member, ".", inner].concat().into(),
            })
        };
        let (root, members) = (path[0], &path[1..]);
        // CommonJS's exports call each other through the object that holds them.
        if let Some(inside) = self.inside_exports(path) {
            let is_meant = |exported: &str| inside.first().is_none_or(|key| *key == exported);
            for (_, local) in self.script.exports.iter().filter(|(exported, _)| is_meant(exported)) {
                self.add_use(with_members(local, inside.get(1..).unwrap_or_default()));
            }
        }
        if root == "this" {
            let (class, members) = (self.use_this(members), members.get(1..).unwrap_or_default());
            return class.into_iter().for_each(|class| self.add_use(with_members(class, members)));
        }
        // Svelte reads the store `user` as `$user`.
        let root = root
            .strip_prefix('$')
            .filter(|store| self.script.is_component && self.top.contains_key(store))
            .unwrap_or(root);
        match self.local(root) {
            Some(local) => local.instance_of.into_iter().for_each(|class| self.add_use(with_members(class, members))),
            None => self.add_use(with_members(root, members)),
        }
    }

    /// The members that a path reads from the module's exports. With none, it may read any.
    fn inside_exports<'p>(&self, path: &'p [&'p str]) -> Option<&'p [&'p str]> {
        let own = &*self.facts.decls[self.current].name;
        let is_a_function = || matches!(self.top_values.get(own), Some(Expr::Function(_)));
        match path {
            ["this", inside @ ..] if own.starts_with("exports:") || !inside.is_empty() && is_a_function() => {
                Some(inside)
            }
            // A top-level statement hands the object on to fill it, as `Object.defineProperty(exports, …)` does.
            ["module", "exports", inside @ ..] | ["exports", inside @ ..] => {
                (self.local(path[0]).is_none() && (self.current != MODULE || !inside.is_empty())).then_some(inside)
            }
            _ => None,
        }
    }

    fn assign(&mut self, target: &'a Expr, value: &'a Expr) {
        if let Expr::Name(name) = target
            && let Some(local) = self.locals.get_mut(name)
        {
            local.values.push(value);
        }
        // A write to a top-level variable reaches everything that reads it.
        if let Expr::Name(name) = target.root()
            && self.local(name).is_none()
            && let Some(&super::Binding::Local(variable)) = self.top.get(&**name)
            && variable != self.current
        {
            let writer = Use::Decl(self.current);
            self.decl(variable).uses.push(writer);
        }
        match target {
            Expr::Member(holder, _) if self.global_property(target, value) => self.expr(holder),
            _ => {
                self.expr(target);
                self.assigned_location(target, value);
            }
        }
    }

    fn object(&mut self, props: &'a [Prop]) {
        // Angular goes on to the next route where such a guard refuses.
        if prop(props, "canMatch").is_some() && is_route(props) {
            let mut is_walked = false;
            self.conditionally(|this| is_walked = this.route_object(props));
            if is_walked {
                return;
            }
        }
        if self.route_object(props) || self.endpoint_table(props) || self.request_options(props, facts::Method::Any) {
            return;
        }
        self.submission_options(props);
        let first_mark = self.mark_count();
        for prop in props {
            self.inside(self.decl_of(prop), |this| {
                if !this.registrations(prop) {
                    this.property(prop);
                }
            });
        }
        self.object_links(props, first_mark);
    }

    fn call(&mut self, call: &'a Call) {
        let path = call.callee.dotted().unwrap_or_default();
        let first = call.args.first();
        if self.loading_call(&path, call) {
            return;
        }
        match (&path[..], first) {
            (["createFileRoute" | "createLazyFileRoute" | "createAPIFileRoute"], Some(Expr::Str(route, line))) => {
                return self.add_mark(MarkKind::FileRoute, route, *line);
            }
            // Paraglide and its kin make each message a function.
            (["m" | "messages" | "LL" | "$LL", key @ ..], _) if !key.is_empty() => {
                self.add_mark(MarkKind::String, &key.join("."), call.line)
            }
            ([.., server, "listen"], _) if SERVER_NAMES.contains(server) => self.facts.traits.is_entry_point = true,
            (["ReactDOM", "render"] | ["NestFactory", "create"], _) => self.facts.traits.is_entry_point = true,
            (["Vue"], Some(Expr::Object(options)))
                if ["el", "router"].iter().any(|key| prop(options, key).is_some()) =>
            {
                self.facts.traits.is_entry_point = true
            }
            _ => self.facts.traits.is_entry_point |= plays(CallRole::StartsApp, call.name()),
        }
        self.route_macro(call);
        self.registry_call(call);
        self.event_call(call);
        self.translating_call(&path, call);
        if self.comparison(call)
            || self.route_call(call)
            || self.server_call(call)
            || self.procedure_call(call)
            || self.global_registration(call)
        {
            return;
        }
        self.expr(&call.callee);
        let outer = self.lent_client;
        if let ("useQueries" | "useSuspenseQueries", Some(Expr::Function(callback))) = (call.name(), first)
            && let Some(Pattern::Name(client)) = callback.params.first().map(|param| &param.pattern)
        {
            self.lent_client = Some(client);
        }
        let first_mark = self.mark_count();
        self.given_to(call, |this| this.arguments(call));
        self.label_by_message(&path, first_mark);
        self.lent_client = outer;
    }
}
