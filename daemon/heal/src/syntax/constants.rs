//! Puts each constant's value where it is used, so that an edit is judged by what the value is used for.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Chain, Kind, Node, api};

/// A larger value stays behind its name: constants built from constants can double at every step.
const MAX_VALUE_NODES: u32 = 1_000;

pub fn resolve(program: &Node) -> Node {
    let targets = program.descendants().filter(|node| node.kind == Kind::Assign);
    let assigned = targets.filter_map(|node| node.children.first()).flat_map(names).collect();
    Resolver { scopes: Vec::new(), assigned }.resolve(program)
}

struct Resolver {
    /// Innermost last. None is a variable whose value is not known.
    scopes: Vec<FxHashMap<Rc<str>, Option<Node>>>,
    assigned: FxHashSet<Rc<str>>,
}

impl Resolver {
    fn resolve(&mut self, node: &Node) -> Node {
        match node.kind {
            Kind::Name if node.children.is_empty() => {
                let value = self.scopes.iter().rev().find_map(|scope| scope.get(&node.text));
                value.and_then(Option::as_ref).map_or_else(|| node.clone(), |value| value.in_place_of(node))
            }
            _ if node.children.is_empty() || node.kind == Kind::Name => node.clone(),
            Kind::Declare => {
                let value = node.children[1..].iter().map(|value| self.resolve(value));
                node.with_children(std::iter::once(node.children[0].clone()).chain(value).collect())
            }
            _ => {
                let declarations = node.children.iter().filter(|child| child.kind == Kind::Declare);
                let declared = declarations.filter_map(|declaration| declaration.children.first()).flat_map(names);
                self.scopes.push(declared.map(|name| (name, None)).collect());
                let children = match node.kind {
                    Kind::Block => self.statements(&node.children),
                    _ => node.children.iter().map(|child| self.resolve(child)).collect(),
                };
                self.scopes.pop();
                self.fold(node.with_children(children))
            }
        }
    }

    /// Constants are bound first, because a function may use one that is declared below it.
    fn statements(&mut self, statements: &[Node]) -> Vec<Node> {
        let mut others = Vec::new();
        for statement in statements {
            match self.constant(statement) {
                Some((name, value)) => {
                    self.scopes.last_mut().expect("a block has a scope").insert(name, Some(value));
                }
                None => others.push(statement),
            }
        }
        others.into_iter().map(|statement| self.resolve(statement)).collect()
    }

    fn constant(&mut self, statement: &Node) -> Option<(Rc<str>, Node)> {
        let (Kind::Declare, [name, value]) = (statement.kind, &*statement.children) else { return None };
        let is_container = matches!(value.kind, Kind::Object | Kind::Array) && value.children.is_empty();
        if name.kind != Kind::Name || self.assigned.contains(&name.text) || is_container {
            return None;
        }
        // Functions are resolved twice only if they are this small, or nested ones would take exponential time.
        let mut functions = value.descendants().filter(|node| node.kind == Kind::Function);
        if functions.any(|function| helper(function).is_none()) {
            return None;
        }
        let value = self.resolve(value);
        (value.size <= MAX_VALUE_NODES && is_constant(&value)).then(|| (name.text.clone(), value))
    }

    fn fold(&mut self, node: Node) -> Node {
        let is_plain = |part: &Node| matches!(part.kind, Kind::Text | Kind::Number);
        let folded = match (node.kind, &*node.children) {
            (Kind::Member, [object]) => element(object, &node.text).cloned(),
            (Kind::Template, parts) if parts.iter().all(is_plain) => Some(joined(&node)),
            (Kind::Operator, [left, right]) if &*node.text == "+" && left.kind == Kind::Text && is_plain(right) => {
                Some(joined(&node))
            }
            (Kind::Call, [callee, arguments @ ..]) => applied(callee, arguments),
            _ => None,
        };
        folded.map_or_else(|| node.clone(), |folded| folded.in_place_of(&node))
    }
}

fn names(pattern: &Node) -> impl Iterator<Item = Rc<str>> {
    pattern.descendants().filter(|node| node.kind == Kind::Name).map(|name| name.text.clone())
}

fn joined(node: &Node) -> Node {
    let text: String = node.children.iter().map(|part| &*part.text).collect();
    Node::new(Kind::Text, &text, vec![], 0..0, node.lines.clone())
}

fn element<'a>(container: &'a Node, key: &str) -> Option<&'a Node> {
    let has_spread = container.children.iter().any(|child| child.kind == Kind::Operator && &*child.text == "...");
    match container.kind {
        _ if has_spread || !is_constant(container) => None,
        Kind::Array => container.children.get(key.parse::<usize>().ok()?),
        _ => container.property(key),
    }
}

/// The parameters and result of a function that only returns one expression.
fn helper(function: &Node) -> Option<(&[Node], &Node)> {
    let (body, parameters) = function.children.split_last().filter(|_| function.kind == Kind::Function)?;
    let [statement] = &*body.children else { return None };
    let result = statement.children.first().filter(|_| statement.kind == Kind::Return)?;
    let is_simple =
        parameters.iter().all(|parameter| matches!(&*parameter.children, [name] if name.kind == Kind::Name));
    let is_flat = result.descendants().all(|node| node.kind != Kind::Function);
    (is_simple && is_flat && !function.text.contains("async")).then_some((parameters, result))
}

fn applied(callee: &Node, arguments: &[Node]) -> Option<Node> {
    let (parameters, result) = helper(callee).filter(|(parameters, _)| parameters.len() == arguments.len())?;
    if !arguments.iter().all(|argument| is_constant(argument) && argument.kind != Kind::Function) {
        return None;
    }
    let bound = parameters.iter().zip(arguments);
    let scope = bound.map(|(parameter, argument)| (parameter.children[0].text.clone(), Some(argument.clone())));
    let value = Resolver { scopes: vec![scope.collect()], assigned: FxHashSet::default() }.resolve(result);
    (value.size <= MAX_VALUE_NODES).then_some(value)
}

/// Whether evaluating it does nothing, so that it may be moved, repeated or dropped.
fn is_constant(node: &Node) -> bool {
    let all = |nodes: &[Node]| nodes.iter().all(is_constant);
    match node.kind {
        Kind::Name | Kind::Text | Kind::Number | Kind::Regex | Kind::Keyword => true,
        Kind::Template | Kind::Object | Kind::Pair | Kind::Array | Kind::Member | Kind::Operator => all(&node.children),
        Kind::New => node.children.first().and_then(Node::name) == Some("RegExp") && all(&node.children),
        Kind::Function => helper(node).is_some_and(|(_, result)| is_constant(result) || is_cypress_query(result)),
        Kind::Call => {
            let chain = Chain::of(node);
            let is_harmless = |link: &super::Link| {
                link.arguments.is_none_or(|arguments| {
                    let name = if link.name.is_empty() { &chain.root.text } else { link.name };
                    (api::is_playwright_locator(link) || api::PURE_FUNCTIONS.contains(&name)) && all(arguments)
                })
            };
            chain.root.name() != Some("cy") && is_constant(chain.root) && chain.links.iter().all(is_harmless)
        }
        _ => false,
    }
}

fn is_cypress_query(node: &Node) -> bool {
    let chain = Chain::of(node);
    let is_query = |link: &super::Link| api::is_cypress_query(link) && link.given().iter().all(is_constant);
    chain.root.name() == Some("cy") && chain.links.iter().all(is_query)
}
