//! Routers, and the decorators and calls that fill them. Each is an entry, so that its router does not use its handler.

use facts::program::{Part, Reference, Root, Text, operation_name};
use facts::{DeclId, Method, Name, Role};
use lang_server::syntax::Branch;
use lang_server::text;
use tree_sitter::Node;

use super::Reader;
use super::url_tables::regex_path;
use crate::frameworks::{self, Call, Made};

const PREFIX_KEYWORDS: &[&str] = &["prefix", "url_prefix", "path"];
const APP_NAMES: &[&str] = &["app", "application"];

impl<'t> Reader<'t> {
    /// None if no framework's rule fits the call. Otherwise it is accounted for, and its values are given.
    pub(super) fn framework_call(&mut self, call: Node<'t>) -> Option<Vec<Reference>> {
        let callee = call.field("function").filter(|callee| matches!(callee.kind(), "identifier" | "attribute"))?;
        if self.is_registration(call) {
            self.register(call);
            return Some(Vec::new());
        }
        if !self.origins.contains_key(self.out.text(callee).split('.').next()?) {
            return None;
        }
        let origin = self.origin(callee);
        if self.url_call(call, &origin) {
            return Some(Vec::new());
        }
        let made = frameworks::made_by(&origin)?;
        let router = self.out.new_router();
        if let Some(place) = self.router.take() {
            self.out.wire(&router, Part::Same(place), Text::new(), None);
        }
        match made {
            Made::App => {
                self.start_server(self.out.current);
                self.out.wire(&router, Part::Made, Text::new(), None);
                call.parts().into_iter().for_each(|part| self.visit(part));
            }
            Made::Router => self.make_router(call, &router, origin.rsplit('.').next().unwrap_or("")),
        }
        Some(vec![router])
    }

    pub(super) fn start_server(&mut self, id: DeclId) {
        self.out.traits().is_server = true;
        self.out.decl(id).role = Role::Startup;
    }

    fn make_router(&mut self, call: Node<'t>, router: &Reference, class: &str) {
        let first = self.argument(call, Some(0), &[]);
        let own_name = first.filter(|first| first.kind() == "string").map(|name| text::pattern(&self.fold(name)));
        let prefix = match self.argument(call, None, PREFIX_KEYWORDS) {
            Some(prefix) => self.fold(prefix),
            None if class == "Namespace" => text::literal(&format!("/{}", own_name.as_deref().unwrap_or(""))),
            None => Text::new(),
        };
        let owner = self.out.current;
        let entry = self.entry(&format!("{class} {}", text::pattern(&prefix)), call);
        self.out.add_use(entry, owner);
        self.out.wire(router, Part::Prefix, prefix, Some(entry)).extend(own_name.map(Name::from));
        // `Api(blueprint)`.
        for outer in self.routers(first.filter(|_| class == "Api")) {
            self.out.wire(&outer, Part::Child(router.clone()), Text::new(), None);
        }
    }

    /// An entry that uses all that a call's arguments name. Its own paths call nothing.
    pub(super) fn entry(&mut self, name: &str, call: Node<'t>) -> DeclId {
        let (outer, router) = (self.out.current, self.router.take());
        let entry = self.out.entry(name, call);
        self.enter(entry);
        let is_a_method = |callee: &Node| callee.kind() == "attribute";
        call.field("function")
            .map(|callee| callee.field("object").filter(|_| is_a_method(&callee)).unwrap_or(callee))
            .into_iter()
            .for_each(|part| self.visit(part));
        call.field("arguments").into_iter().for_each(|arguments| self.visit(arguments));
        self.out.decl(entry).marks.retain(|mark| mark.kind != facts::MarkKind::Path);
        (self.out.current, self.router) = (outer, router);
        entry
    }

    /// The routers that an expression may be, with nothing noted. One that is called `app` is served as it is.
    pub(super) fn routers(&mut self, node: Option<Node<'t>>) -> Vec<Reference> {
        let Some(node) = node else { return Vec::new() };
        let mut routers = match node.kind() {
            "identifier" => self.named(self.out.text(node)),
            "attribute" => self
                .routers(node.field("object"))
                .into_iter()
                .map(|object| object.member(self.last_name(node)))
                .collect(),
            "call" => self
                .routers(node.field("function"))
                .into_iter()
                .map(|callee| callee.then(facts::program::Step::Result(0)))
                .collect(),
            _ => Vec::new(),
        };
        let is_parameter = self
            .local(self.out.text(node))
            .is_some_and(|local| local.values.iter().all(|value| !matches!(value.root, Root::Local(_))));
        if APP_NAMES.contains(&self.out.text(node)) {
            if is_parameter {
                routers = vec![self.out.new_router()];
            }
            self.out.wire_each(&routers, Part::Made, Text::new(), None);
        }
        routers
    }

    /// A helper around a path is taken to keep it.
    fn route_path(&self, node: Node<'t>) -> Text {
        let path = self.fold(node);
        match self.argument(node, Some(0), &[]) {
            Some(inner) if path == text::hole() && text::pattern(&self.fold(inner)).starts_with('/') => {
                self.fold(inner)
            }
            _ => path,
        }
    }

    pub(super) fn has_route_path(&self, call: Node<'t>) -> bool {
        let Some(path) = self.argument(call, Some(0), &["path", "rule"]) else { return false };
        let pattern = text::pattern(&self.route_path(path));
        (pattern.is_empty() || pattern.starts_with(['/', base::pattern::HOLE]))
            && !self.out.text_of(call, "function").contains("mock")
    }

    pub(super) fn decorated_route(
        &mut self,
        decorator: Node<'t>,
        call: Node<'t>,
        definition: Node<'t>,
        handler: DeclId,
    ) {
        let name = self.out.text_of(definition, "name");
        let path = self.argument(call, Some(0), &["path", "rule"]).map_or_else(Text::new, |path| self.route_path(path));
        let entry = self.entry(&format!("{name} {}", text::pattern(&path)), call);
        self.out.include(entry, decorator);
        self.out.add_use(entry, handler);
        let usual = match self.callee_name(call) {
            "route" if definition.kind() == "function_definition" => Method::Get,
            verb => Method::named(verb).unwrap_or(Method::Any),
        };
        self.handle(call, entry, &path, usual, name);
    }

    fn handle(&mut self, call: Node<'t>, entry: DeclId, path: &Text, usual: Method, handler: &str) {
        let verb = |node: Node| Method::named(self.out.text(node).trim_matches(['"', '\''])).unwrap_or(Method::Any);
        let methods = match self.argument(call, None, &["methods"]) {
            Some(listed) if matches!(listed.kind(), "list" | "tuple" | "set") => {
                listed.parts().into_iter().map(verb).collect()
            }
            Some(_) => vec![Method::Any],
            None => vec![usual],
        };
        let given = ["endpoint", "name", "operation_id"]
            .into_iter()
            .filter_map(|keyword| self.argument(call, None, &[keyword]));
        let names: Vec<_> = given.map(|name| text::pattern(&self.fold(name))).chain([handler.to_owned()]).collect();
        let names: Vec<Name> = names.iter().flat_map(|name| [name.as_str().into(), operation_name(name)]).collect();
        for router in self.routers(call.field("function").and_then(|callee| callee.field("object"))) {
            for &method in &methods {
                self.out.wire(&router, Part::Handler(method), path.clone(), Some(entry)).clone_from(&names);
            }
        }
    }

    pub(super) fn is_registration(&self, call: Node<'t>) -> bool {
        let is_method = call.field("function").is_some_and(|callee| callee.kind() == "attribute");
        match frameworks::call(self.callee_name(call)).filter(|_| is_method) {
            Some(Call::Adds | Call::Mounts) => self.has_route_path(call) && call.parts_of("arguments").len() > 1,
            Some(Call::AddsResource) => self
                .argument(call, Some(1), &[])
                .is_some_and(|path| text::pattern(&self.route_path(path)).starts_with('/')),
            Some(Call::AddsViewSet) => {
                self.out.text_of(call, "function").to_lowercase().contains("router")
                    && self.argument(call, Some(1), &["viewset"]).is_some()
            }
            Some(Call::Includes | Call::Registers) => true,
            None => false,
        }
    }

    fn register(&mut self, call: Node<'t>) {
        let (Some(kind), first) = (
            frameworks::call(self.callee_name(call)),
            self.argument(call, Some(0), &["router", "blueprint", "path", "rule", "prefix"]),
        ) else {
            return;
        };
        let plain: Vec<_> =
            call.parts_of("arguments").into_iter().filter(|argument| argument.kind() != "keyword_argument").collect();
        let first = plain.first().copied().or(first);
        let name: String = self.out.text(call).split_whitespace().collect();
        let entry = self.entry(&name, call);
        let routers = self.routers(call.field("function").and_then(|callee| callee.field("object")));
        let path = first.map_or_else(Text::new, |path| self.route_path(path));
        let last = self.argument(call, plain.len().checked_sub(1), &["view_func", "app", "viewset"]);
        match kind {
            Call::Adds => {
                let as_view = last.and_then(|view| self.argument(view, Some(0), &[]));
                let named = as_view.or(plain.get(1).copied().filter(|name| name.kind() == "string"));
                let name = named.map_or(last.map_or("", |handler| self.last_name(handler)), |name| {
                    self.out.text(name).trim_matches(['"', '\''])
                });
                self.handle(call, entry, &path, Method::Any, name);
            }
            Call::AddsResource => {
                self.out.wire_each(&routers, Part::Prefix, Text::new(), None);
                let name = first.map_or(String::new(), |class| self.last_name(class).to_lowercase());
                plain[1..]
                    .iter()
                    .for_each(|&path| self.handle(call, entry, &self.route_path(path), Method::Any, &name));
            }
            Call::AddsViewSet => {
                let base = self
                    .argument(call, Some(2), &["basename"])
                    .map(|name| text::pattern(&self.fold(name)))
                    .unwrap_or_default();
                let prefix = regex_path(&path).into_iter().next().unwrap_or_default();
                for (rest, name) in [("", "list"), ("/:id", "detail"), ("/:id/*", "action")] {
                    self.handle(
                        call,
                        entry,
                        &[prefix.clone(), text::literal(rest)].concat(),
                        Method::Any,
                        &format!("{base}-{name}"),
                    );
                }
            }
            Call::Includes | Call::Registers => {
                let prefix = self
                    .argument(call, (kind == Call::Registers).then_some(1), PREFIX_KEYWORDS)
                    .map(|prefix| self.fold(prefix));
                let is_moved = kind == Call::Registers && prefix.is_some();
                for child in self.routers(first) {
                    let part = if is_moved { Part::MovedChild(child) } else { Part::Child(child) };
                    self.out.wire_each(&routers, part, prefix.clone().unwrap_or_default(), Some(entry));
                }
                self.guard_if_unwired(first, entry);
            }
            Call::Mounts => {
                for child in self.routers(last) {
                    self.out.wire_each(&routers, Part::Child(child), path.clone(), Some(entry));
                }
                self.handle(call, entry, &[path, text::literal("/*")].concat(), Method::Any, "");
            }
        }
    }

    /// What is mounted in a way that cannot be read may be any route.
    fn guard_if_unwired(&mut self, child: Option<Node<'t>>, entry: DeclId) {
        if self.routers(child).is_empty() {
            let unknown = self.out.new_router();
            self.out.wire(&unknown, Part::Wrapper, Text::new(), Some(entry));
        }
    }
}
