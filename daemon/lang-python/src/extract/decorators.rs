//! Decorators, by which a framework learns of a function.

use base::pattern::has_hole;
use facts::program::{Meaning, Part, Sort, Text};
use facts::{DeclId, Role};
use lang_server::syntax::Branch;
use lang_server::{templates, text};
use tree_sitter::Node;

use super::Reader;
use crate::frameworks::{self, Decorator};
use crate::keys;

/// Decorators that hand their function to no one.
const HARMLESS: &[&str] = &[
    "property",
    "cached_property",
    "hybrid_property",
    "setter",
    "staticmethod",
    "classmethod",
    "abstractmethod",
    "override",
    "overload",
    "final",
    "cache",
    "lru_cache",
    "contextmanager",
    "asynccontextmanager",
    "wraps",
    "dataclass",
    "atomic",
    "deprecated",
];

/// Methods that keep the function which they decorate, to call it later.
const REGISTERING: &[&str] = &["on", "once", "connect", "register", "subscribe", "listen", "listener", "handler"];

impl<'t> Reader<'t> {
    pub(super) fn is_route(&self, definition: Node<'t>) -> bool {
        decorators(definition).any(|(_, expression)| self.role(expression) == Some(Decorator::Routes))
    }

    fn role(&self, expression: Node<'t>) -> Option<Decorator> {
        let callee = expression.field("function").unwrap_or(expression);
        let role = frameworks::decorator(self.out.text(callee))?;
        match role {
            Decorator::Routes => (callee.kind() == "attribute" && self.has_route_path(expression)).then_some(role),
            Decorator::Wraps => (callee.kind() == "attribute").then_some(role),
            _ => Some(role),
        }
    }

    /// Reads the decorators of `id`. False if one of them may have handed it to a framework.
    pub(super) fn decorate(&mut self, definition: Node<'t>, id: DeclId) -> bool {
        let inner = definition.field("definition").unwrap_or(definition);
        let name = self.out.text_of(inner, "name");
        let mut is_plain = true;
        for (decorator, expression) in decorators(definition) {
            let callee = expression.field("function").unwrap_or(expression);
            is_plain &= HARMLESS.contains(&self.last_name(callee));
            let given_name = self.argument(expression, None, &["name"]).map(|given| text::pattern(&self.fold(given)));
            match self.role(expression) {
                Some(Decorator::Routes) => {
                    self.decorated_route(decorator, expression, inner, id);
                    continue;
                }
                Some(Decorator::Wraps) => {
                    let entry = self.out.entry(&format!("before {name}"), decorator);
                    self.out.add_use(entry, id);
                    for router in self.routers(callee.field("object")) {
                        self.out.wire(&router, Part::Wrapper, Text::new(), Some(entry));
                    }
                }
                Some(Decorator::RunsAlways) => self.out.decl(id).role = Role::Startup,
                Some(Decorator::HelpsTemplates) => {
                    let first = self.argument(expression, Some(0), &[]).map(|given| text::pattern(&self.fold(given)));
                    for name in [name.to_owned()].into_iter().chain(given_name).chain(first) {
                        self.out.publish(&templates::helper_key(&name), id);
                    }
                }
                Some(Decorator::Listens) => match self.listened(expression) {
                    Some(keys) => keys.iter().for_each(|key| self.out.publish(key, id)),
                    None => self.out.decl(id).role = Role::Startup,
                },
                Some(Decorator::Queues) => {
                    given_name.into_iter().for_each(|name| self.out.publish(&keys::task(&name), id))
                }
                Some(Decorator::Administers) => self.out.publish(keys::ADMIN, id),
                // A lone command is started by a word that is not its own.
                Some(Decorator::Commands) if callee.kind() == "attribute" && self.origin(callee) != "click.command" => {
                    self.command(name, expression)
                }
                // Who sets off what `@bus.on(…)` keeps is not traced.
                None if callee.kind() == "attribute" && REGISTERING.contains(&self.last_name(callee)) => {
                    self.out.decl(id).role = Role::Startup
                }
                None if !HARMLESS.contains(&self.last_name(callee)) => {
                    let origin = self.origin(callee);
                    self.out.publish(&keys::decorated_by(origin.rsplit('.').next().unwrap_or(&origin)), id)
                }
                Some(Decorator::Commands) | None => {}
            }
            self.visit(expression);
        }
        is_plain
    }

    fn command(&mut self, function: &str, decorator: Node<'t>) {
        let words = match self.argument(decorator, Some(0), &["name"]) {
            Some(given) => vec![text::pattern(&self.fold(given))],
            // Click drops these endings from a function's name.
            None => {
                let short = ["_command", "_cmd"].iter().filter_map(|ending| function.strip_suffix(ending));
                short.chain([function]).flat_map(|name| [name.to_owned(), name.replace('_', "-")]).collect()
            }
        };
        if words.iter().all(|word| !has_hole(word)) {
            self.out.mean(function, Meaning::Is(Sort::Command));
            words.into_iter().for_each(|word| self.out.mean(function, Meaning::StartedBy(word.into())));
        }
    }

    /// The keys under which a statement such as `post_save.connect(…)` or `admin.site.register(…)` is found.
    pub(super) fn listened_keys(&self, statement: Node<'t>) -> Option<Vec<String>> {
        let call = statement.first()?;
        match self.callee_name(call) {
            "register" | "unregister" if self.out.text_of(call, "function").contains("site.") => {
                Some(vec![keys::ADMIN.to_owned()])
            }
            "connect" | "listen" => self.listened(call),
            _ => None,
        }
    }

    /// The keys of the model and the signal that a listener is for. None if it has only a library's, which may fire
    /// anywhere.
    fn listened(&self, call: Node<'t>) -> Option<Vec<String>> {
        let signal = match self.callee_name(call) {
            "connect" => call.field("function")?.field("object"),
            _ => self.argument(call, Some(0), &[]),
        };
        let sender = self.own_name(self.argument(call, None, &["sender"]).or(signal)?)?;
        let own_signal = signal.and_then(|signal| self.own_name(signal)).filter(|signal| *signal != sender);
        let is_for_deletes = signal.is_some_and(|signal| self.out.text(signal).contains("_delete"));
        let named = [&sender].into_iter().chain(&own_signal).map(|name| keys::listeners(name));
        Some(named.chain(is_for_deletes.then(|| keys::delete_listeners(&sender))).collect())
    }

    fn own_name(&self, value: Node<'t>) -> Option<String> {
        let origin = self.origin(value);
        let is_a_librarys = ["django.", "sqlalchemy.", "celery.", "flask", "allauth."]
            .iter()
            .any(|library| origin.starts_with(library));
        let mut names = origin.trim_matches(['"', '\'']).split('.');
        let name = names.clone().find(|name| name.starts_with(char::is_uppercase)).or(names.next_back())?;
        let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        (is_plain && !is_a_librarys && !origin.contains("session")).then(|| name.to_owned())
    }
}

/// Each with its expression.
fn decorators(definition: Node) -> impl Iterator<Item = (Node, Node)> {
    let own = definition.parts().into_iter().filter(|part| part.kind() == "decorator");
    own.filter_map(|decorator| Some((decorator, decorator.first()?)))
}
