//! Models, services and components that a library keeps under a name, and hands to code that has only that string.

use facts::{DeclId, Role, Use, provided_name};

use super::Summary;
use crate::extract::syntax::{Call, Class, Expr, Line};

/// Decorators that register a class, under its own name or the one that they are given.
const REGISTERING_DECORATORS: &[&str] = &["Entity", "Service", "Table"];
/// Calls whose first argument may be such a name.
const LOOKUPS: &[&str] = &["model", "getRepository", "OneToOne", "OneToMany", "ManyToOne", "ManyToMany", "Inject"];
/// How the keys end under which data names a component.
const NAMING_KEYS: &[&str] = &["component", "is", "type", "renderer", "editor", "widget"];

impl Summary<'_> {
    pub fn registered_class(&mut self, class: &Class, owner: DeclId) {
        let mut decorators = class.decorators.iter().filter_map(Expr::as_call);
        let Some(call) = decorators.find(|call| REGISTERING_DECORATORS.contains(&call.name())) else { return };
        let own = self.decl(owner).name.clone();
        for name in [&*own].into_iter().chain(call.args.first().and_then(Expr::as_str)) {
            self.register(name, Use::Name(own.clone()), call.line);
        }
    }

    /// The call has yet to be walked.
    pub fn registry_call(&mut self, call: &Call) {
        let is_a_containers = || call.receiver().is_some_and(|it| it.last_name().eq_ignore_ascii_case("container"));
        match &call.args[..] {
            [Expr::Str(name, _), _, ..] if call.name() == "model" => {
                self.register(name, Use::Decl(self.current), call.line)
            }
            [Expr::Str(name, _), ..] if LOOKUPS.contains(&call.name()) || is_a_containers() => self.look_up(name),
            _ => {}
        }
    }

    /// A Mongoose schema's reference, or a component that data names. The value has yet to be walked.
    pub fn registry_key(&mut self, key: &str, value: &Expr) {
        let may_hold_one = || {
            let key = key.to_ascii_lowercase();
            NAMING_KEYS.iter().any(|ending| key.ends_with(ending))
        };
        match value.as_str() {
            Some(name) if key == "ref" || name.starts_with(char::is_uppercase) && may_hold_one() => self.look_up(name),
            _ => {}
        }
    }

    fn look_up(&mut self, name: &str) {
        self.use_provided(&key(name));
    }

    pub fn register(&mut self, name: &str, value: Use, line: Line) {
        self.add_provider(&provided_name(&key(name)), Role::Provider, value, line);
    }
}

/// Apart from the names of tags.
fn key(name: &str) -> String {
    format!("registered {name}")
}
