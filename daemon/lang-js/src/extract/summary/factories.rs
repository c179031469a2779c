//! Factories that build a server's controllers and services, and hand them on in one object. Each instance is provided
//! under its key, so that it belongs to the code that names the key, and not to the entry point that calls the factory.

use facts::{INJECTED, Role, Use};

use super::Summary;
use crate::extract::syntax::{Call, Expr, Function, Pattern, Stmt};

/// A key that ends so is known for an instance's wherever it is read. A controller's may be any word.
const INSTANCE_SUFFIXES: &[&str] = &["Controller", "Service", "Repository", "Handler", "Client", "Manager"];

impl<'a> Summary<'a> {
    /// Whether the function is such a factory; if so it has been walked.
    pub fn factory(&mut self, function: &'a Function) -> bool {
        let Some((Stmt::Return(Expr::Object(returned)), body)) = function.body.split_last() else { return false };
        let is_returned =
            |name: &str| returned.iter().any(|prop| prop.name() == name && prop.value.last_name() == name);
        let declared = |stmt: &'a Stmt| match stmt {
            Stmt::Let(Pattern::Name(name), Some(value)) if is_returned(name) => {
                Some((&**name, self.instance(name, value)?))
            }
            _ => None,
        };
        let named: Vec<_> = body.iter().map(declared).collect();
        let inline: Vec<_> = returned.iter().map(|prop| self.instance(prop.name(), &prop.value)).collect();
        if named.iter().flatten().count() + inline.iter().flatten().count() < 2 {
            return false;
        }
        let outer = self.locals.len();
        function.params.iter().for_each(|param| self.bind(&param.pattern));
        for stmt in body {
            if let Stmt::Let(pattern, _) = stmt {
                self.bind(pattern);
            }
        }
        function.params.iter().for_each(|param| self.pattern_defaults(&param.pattern));
        let outer_factory = std::mem::replace(&mut self.is_in_factory, true);
        for (stmt, instance) in body.iter().zip(&named) {
            match (instance, stmt) {
                (Some((name, made)), _) => self.provide(name, made),
                (None, Stmt::Let(_, Some(value))) => self.expr(value),
                (None, _) => self.stmt(stmt),
            }
        }
        for (prop, instance) in returned.iter().zip(inline) {
            match instance {
                Some(made) => self.provide(prop.name(), made),
                None if named.iter().flatten().any(|(name, _)| *name == prop.name()) => {}
                None => self.property(prop),
            }
        }
        self.is_in_factory = outer_factory;
        self.locals.truncate(outer);
        true
    }

    /// Notes that any of these names may be the key of an instance.
    pub fn use_instances(&mut self, names: &[&str]) {
        self.use_global_properties(names);
        let takes_any = || self.is_in_factory || self.is_near_a_server();
        let is_any_wanted = !self.script.is_component && takes_any();
        let key = self.local(names[0]).and_then(|local| local.key);
        for name in names.iter().copied().chain(key).filter(|name| name.starts_with(char::is_lowercase)) {
            if is_any_wanted || has_suffix(name) {
                self.add_use(Use::Provided(format!("{INJECTED}{name}").into()));
            }
        }
    }

    fn instance(&self, key: &str, value: &'a Expr) -> Option<&'a Call> {
        let class = self.instantiated(value)?;
        let is_known_by_key = key.starts_with(char::is_lowercase) && (has_suffix(key) || class.ends_with("Controller"));
        value.as_call().filter(|call| call.is_new && is_known_by_key)
    }

    fn provide(&mut self, key: &str, made: &'a Call) {
        let factory = self.current;
        let provider = self.add_decl(&format!("{INJECTED}{key}"), Role::Instance(factory), made.line, made.span);
        self.carve(factory, made.span);
        self.inside(provider, |this| {
            this.expr(&made.callee);
            this.exprs(&made.args);
        });
    }
}

fn has_suffix(name: &str) -> bool {
    INSTANCE_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}
