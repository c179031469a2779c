//! Calls on routers. Each becomes an entry of its own, so that the function around it does not use its handlers.

use facts::program::{Part, Piece, Reference, Root, Step, Text, operation_name};
use facts::{DeclId, Method, Name};
use lang_server::syntax::Branch;
use lang_server::text;
use tree_sitter::Node;

use super::Reader;
use crate::frameworks::{self, Call};

const ROUTER_NAMES: &[&str] = &["router", "mux", "engine", "echo", "routergroup"];
/// Its `ServeMux` is made like a router, and is given the names of tasks.
const TASK_QUEUE: &str = "github.com/hibiken/asynq";
const VERBS: &[&str] = &["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// One call of a chain.
struct Link<'t> {
    call: Call,
    name: &'t str,
    arguments: Vec<Node<'t>>,
}

/// What a chain has said so far.
struct Route<'t> {
    router: Reference,
    entry: DeclId,
    path: Text,
    takes_the_rest: bool,
    methods: Vec<Method>,
    names: Vec<Name>,
    handlers: Option<Vec<Node<'t>>>,
    /// Whether a router among the handlers sees its URLs without the path.
    strips_path: bool,
}

pub(super) fn is_named_as_router(name: &str) -> bool {
    let name = name.to_lowercase();
    ROUTER_NAMES.iter().any(|suffix| name.ends_with(suffix))
}

impl<'t> Reader<'t> {
    /// None if it is no call on a router. Otherwise it is accounted for, and its value is given.
    pub(super) fn router_call(&mut self, node: Node<'t>) -> Option<Reference> {
        if self.operation(node) {
            return Some(Root::Foreign.into());
        }
        let (mut base, mut links) = (node, Vec::new());
        while let Some(selector) = base.field("function").filter(|_| base.kind() == "call_expression") {
            let name = self.out.text_of(selector, "field");
            let (Some(call), Some(operand)) = (frameworks::call(name), selector.field("operand")) else { break };
            links.insert(0, Link { call, name, arguments: base.parts_of("arguments") });
            base = operand;
        }
        if !self.is_routing(node, base, &links) {
            return None;
        }
        let router = self.router(base);
        let paths = links.iter().flat_map(|link| self.path_argument(link).map(|(_, path)| text::pattern(&path)));
        let name = format!("{} {}", links[0].name, paths.collect::<String>());
        let (outer, entry) = (self.out.current, self.out.entry(&name, node));
        self.function.entries.push(entry);
        self.out.current = entry;
        let (path, methods, names) = Default::default();
        let mut route =
            Route { router, entry, path, takes_the_rest: false, methods, names, handlers: None, strips_path: false };
        links.iter().for_each(|link| self.follow(link, &mut route));
        let value = self.finish(route);
        self.out.current = outer;
        Some(value)
    }

    /// Clients and caches have a `Get` too, so it takes a known router, or a path and a result that is dropped.
    fn is_routing(&self, node: Node<'t>, base: Node<'t>, links: &[Link<'t>]) -> bool {
        let Some(first) = links.first() else { return false };
        let handles = |link: &Link| {
            matches!(link.call, Call::Handles | Call::Mounts | Call::ServesFiles | Call::FallsBack | Call::Wraps)
        };
        let is_dropped = || node.parent().is_some_and(|statement| statement.kind() == "expression_statement");
        // Gin's `Use` gives its group back.
        let is_a_group = first.call == Call::Groups && links[1..].iter().all(|link| link.call == Call::Wraps);
        if links.iter().any(handles) && !is_dropped() && !is_a_group
            || !links.iter().any(|link| handles(link) || link.call == Call::Groups)
        {
            return false;
        }
        let value = self.named(self.out.text(base));
        if matches!(&value.root, Root::Module(_)) && value.steps.is_empty() {
            return value.root == Root::Module("net/http".into()) && first.name.starts_with("Handle");
        }
        let has_path =
            links.iter().filter_map(|link| Some((link, self.path_argument(link)?))).any(|(link, (place, path))| {
                let is_path = text::pattern(&path).rsplit(' ').next().is_some_and(|path| path.starts_with('/'));
                is_path && (link.call != Call::Handles || link.arguments.len() > place + 1)
            });
        let may_be_a_queue =
            first.name.starts_with("Handle") && self.imports.values().any(|import| import.starts_with(TASK_QUEUE));
        has_path || !may_be_a_queue && self.is_router(base, &value) || self.is_maker_call(base)
    }

    fn is_maker_call(&self, node: Node<'t>) -> bool {
        let called = self.out.text_of(node, "function").split_once('.');
        called.is_some_and(|(package, name)| {
            self.imports.get(package).is_some_and(|import| frameworks::is_maker(import, name))
        })
    }

    fn router(&mut self, base: Node<'t>) -> Reference {
        let router = self.value(base);
        if router.root == Root::Module("net/http".into()) {
            let default = Reference::from(Root::Local("DefaultServeMux".into()));
            self.out.wire(&default, Part::Made, Text::new(), None);
            return default;
        }
        self.out.refer(router.clone());
        router
    }

    /// With its place among the arguments.
    fn path_argument(&self, link: &Link<'t>) -> Option<(usize, Text)> {
        let place = usize::from(
            link.call == Call::Handles && link.arguments.len() > 2 && self.verbs(link.arguments[0]).is_some(),
        );
        let argument = *link.arguments.get(place)?;
        let path = self.fold(argument);
        let is_path = match link.call {
            Call::Handles => link.arguments.len() > place + 1,
            Call::Mounts | Call::ServesFiles | Call::SetsPath | Call::SetsPrefix => true,
            Call::Groups => {
                link.name != "With"
                    && (argument.kind() != "func_literal" && (link.name == "Route" || !self.takes_function(link)))
            }
            Call::Wraps => text::has_literal(&path),
            _ => false,
        };
        is_path.then_some((place, path))
    }

    /// chi's `Group` takes a function, and the others' a path.
    fn takes_function(&self, link: &Link<'t>) -> bool {
        link.arguments.len() == 1
            && !text::has_literal(&self.fold(link.arguments[0]))
            && self.imports.contains_key("chi")
    }

    /// None if it names no verbs. HEAD and the rarer ones count as any.
    fn verbs(&self, node: Node<'t>) -> Option<Vec<Method>> {
        let words = self.out.text(node).split(|letter: char| !letter.is_alphabetic());
        let verbs = words.filter(|word| VERBS.contains(&word.trim_start_matches("Method").to_uppercase().as_str()));
        let methods: Vec<_> = verbs.map(|verb| frameworks::method(verb).unwrap_or(Method::Any)).collect();
        (!methods.is_empty() && !self.out.text(node).contains('/')).then_some(methods)
    }

    fn follow(&mut self, link: &Link<'t>, route: &mut Route<'t>) {
        let (first, path) = self.path_argument(link).map_or((0, Text::new()), |(place, path)| (place + 1, path));
        let (leading, rest) = link.arguments.split_at(first);
        leading.iter().for_each(|&argument| self.visit_quietly(argument));
        match link.call {
            Call::Handles | Call::Mounts | Call::ServesFiles | Call::FallsBack => {
                route.methods.extend(frameworks::method(link.name));
                route.methods.extend(
                    leading.first().filter(|_| first > 1).and_then(|&verb| self.verbs(verb)).unwrap_or_default(),
                );
                route.path.extend(without_verb(path, &mut route.methods));
                route.takes_the_rest |= link.call != Call::Handles || self.is_subtree(link, &route.path);
                route.strips_path = link.call == Call::Mounts;
                route.handlers = Some(rest.to_vec());
            }
            Call::Groups => self.group(path, rest, route),
            // Fiber mounts another app this way too.
            Call::Wraps if first > 0 => {
                (route.path, route.takes_the_rest, route.strips_path) = (path, true, true);
                self.out.wire(&route.router, Part::Wrapper, Text::new(), Some(route.entry));
                route.handlers = Some(rest.to_vec());
            }
            Call::Wraps => {
                rest.iter().for_each(|&middleware| self.visit(middleware));
                self.out.wire(&route.router, Part::Wrapper, Text::new(), Some(route.entry));
            }
            Call::SetsPath | Call::SetsPrefix => {
                route.path.extend(path);
                route.takes_the_rest = link.call == Call::SetsPrefix;
            }
            Call::SetsMethods => {
                route.methods.extend(rest.iter().flat_map(|&verb| self.verbs(verb).unwrap_or(vec![Method::Any])))
            }
            Call::SetsName => route.names.extend(rest.iter().map(|&name| text::pattern(&self.fold(name)).into())),
            Call::Refines => rest.iter().for_each(|&argument| self.visit_quietly(argument)),
        }
    }

    /// In the standard library, a pattern that ends in a slash takes all below it. `HandleFunc("/")` is a home page.
    fn is_subtree(&self, link: &Link<'t>, path: &[Piece]) -> bool {
        let (pattern, is_standard) =
            (text::pattern(path), !self.imports.values().any(|import| frameworks::is_router_package(import)));
        link.name.starts_with("Handle")
            && is_standard
            && pattern.ends_with('/')
            && (pattern != "/" || link.name == "Handle")
    }

    fn group(&mut self, path: Text, rest: &[Node<'t>], route: &mut Route<'t>) {
        let child = self.out.new_router();
        let path = [std::mem::take(&mut route.path), path].concat();
        self.out.wire(&route.router, Part::Child(child.clone()), path, Some(route.entry));
        for &argument in rest {
            if argument.kind() == "func_literal" && argument.field("result").is_none() && self.takes_router(argument) {
                self.closure(argument, Some(&child));
                continue;
            }
            let function = self.value(argument);
            self.out.refer(function.clone());
            if matches!(function.steps.last(), None | Some(Step::Member(_))) {
                self.out.wire(&child, Part::Passed(function.then(Step::Parameter(0))), Text::new(), None);
            }
        }
        (route.router, route.takes_the_rest) = (child, false);
    }

    fn takes_router(&self, closure: Node<'t>) -> bool {
        self.out.text_of(closure, "parameters").contains("Router")
    }

    fn finish(&mut self, mut route: Route<'t>) -> Reference {
        let Some(handlers) = route.handlers.take() else { return route.router };
        for handler in handlers {
            self.visit_handler(handler);
            if route.takes_the_rest {
                self.mount(handler, if route.strips_path { route.path.clone() } else { Text::new() }, &route);
            }
        }
        if route.takes_the_rest {
            route.path.extend(text::literal("/*"));
        }
        route.methods.sort_unstable();
        route.methods.dedup();
        for method in if route.methods.is_empty() { vec![Method::Any] } else { route.methods } {
            *self.out.wire(&route.router, Part::Handler(method), route.path.clone(), Some(route.entry)) =
                route.names.clone();
        }
        Root::Foreign.into()
    }

    fn visit_handler(&mut self, handler: Node<'t>) {
        let name = std::mem::take(&mut self.function.name);
        self.visit(handler);
        self.function.name = name;
    }

    /// A handler may be a router, inside any number of wrappers.
    fn mount(&mut self, handler: Node<'t>, mut path: Text, route: &Route<'t>) {
        let arguments = handler.parts_of("arguments");
        if let (true, Some(&prefix)) =
            (self.out.text_of(handler, "function").ends_with("StripPrefix"), arguments.first())
        {
            path = self.fold(prefix);
        }
        if let Some(child) = self.plain_reference(handler) {
            self.out.wire(&route.router, Part::Child(child), path.clone(), Some(route.entry));
        }
        arguments.into_iter().for_each(|argument| self.mount(argument, path.clone(), route));
    }

    /// The value of a name, a member or a call, with nothing noted.
    fn plain_reference(&self, node: Node<'t>) -> Option<Reference> {
        match node.kind() {
            "identifier" => Some(self.named(self.out.text(node))),
            "selector_expression" => {
                Some(self.plain_reference(node.field("operand")?)?.member(self.out.text_of(node, "field")))
            }
            "call_expression" => Some(self.plain_reference(node.field("function")?)?.then(Step::Result(0))),
            "composite_literal" => self.plain_reference(node.field("type")?),
            "type_identifier" => Some(self.named(self.out.text(node))),
            "qualified_type" => {
                Some(self.named(self.out.text_of(node, "package")).member(self.out.text_of(node, "name")))
            }
            "parenthesized_expression" | "unary_expression" => self.plain_reference(node.first()?),
            _ => None,
        }
    }

    /// A route's own path calls nothing.
    fn visit_quietly(&mut self, node: Node<'t>) {
        let marks = self.out.decl(self.out.current).marks.len();
        self.visit(node);
        self.out.decl(self.out.current).marks.truncate(marks);
    }

    /// `Register(api, Operation{Method: "GET", Path: "/items"}, list)`, as in Huma.
    fn operation(&mut self, call: Node<'t>) -> bool {
        let [api, operation, _, ..] = call.parts_of("arguments")[..] else { return false };
        let field = |name: &str| {
            let mut elements = operation.parts_of("body").into_iter();
            elements.find(|element| self.out.text_of(*element, "key") == name)?.field("value")
        };
        let (true, Some(path), Some(methods)) =
            (operation.kind() == "composite_literal", field("Path"), field("Method").and_then(|verb| self.verbs(verb)))
        else {
            return false;
        };
        if call.parent().is_none_or(|statement| statement.kind() != "expression_statement") {
            return false;
        }
        let (path, id) = (self.fold(path), field("OperationID").map(|id| operation_name(self.out.text(id))));
        let router = self.router(api);
        let (outer, entry) =
            (self.out.current, self.out.entry(&format!("{:?} {}", methods[0], text::pattern(&path)), call));
        self.function.entries.push(entry);
        self.out.current = entry;
        call.parts().into_iter().for_each(|part| self.visit_quietly(part));
        self.out.wire(&router, Part::Handler(methods[0]), path, Some(entry)).extend(id);
        self.out.current = outer;
        true
    }
}

/// `/items` for the pattern `GET /items`, whose verb is added to `methods`.
fn without_verb(mut path: Text, methods: &mut Vec<Method>) -> Text {
    if let Some(Piece::Literal(first)) = path.first_mut()
        && let Some((verb, rest)) = first.split_once(' ')
    {
        methods.push(Method::named(verb).unwrap_or(Method::Any));
        *first = rest.trim_start().into();
    } else if let [Piece::Constant(verb), Piece::Literal(rest), ..] = &mut path[..]
        && rest.starts_with(' ')
    {
        let Some(Step::Member(name)) = verb.steps.last() else { return path };
        methods.push(frameworks::method(name).unwrap_or(Method::Any));
        *rest = rest.trim_start().into();
        path.remove(0);
    }
    path
}
