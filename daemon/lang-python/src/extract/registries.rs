//! The app's own decorators that keep what they decorate in a variable of their module.

use facts::program::{Meaning, Sort};
use lang_server::syntax::Branch;
use tree_sitter::Node;

use super::Reader;
use super::bodies::parameter_names;
use crate::keys;

/// Methods by which a collection keeps an argument.
const KEEPING_METHODS: &[&str] = &["append", "add", "insert", "setdefault"];

impl<'t> Reader<'t> {
    /// Makes each variable in which a function keeps a parameter use all that the function decorates.
    pub(super) fn note_registries(&mut self, name: &str, function: Node<'t>) {
        let (mut parameters, mut kept) = (Vec::new(), Vec::new());
        let mut pending = Vec::from_iter(may_decorate(function).then_some(function));
        while let Some(node) = pending.pop() {
            match node.kind() {
                "parameters" => parameters.extend(node.parts().into_iter().flat_map(parameter_names)),
                _ => kept.extend(self.kept_by(node)),
            }
            pending.extend(node.parts());
        }
        let outer = self.out.current;
        for (variable, value) in kept {
            let is_a_parameter = parameters.iter().any(|&parameter| self.out.text(parameter) == self.out.text(value));
            if let Some(registry) = self.out.declared(variable).filter(|_| is_a_parameter) {
                self.out.current = registry;
                self.out.mean(variable, Meaning::Is(Sort::Registry));
                self.out.refer_to_key(&keys::decorated_by(name));
            }
        }
        self.out.current = outer;
    }

    /// The variable and the values in `FORMATS[key] = value` or `FORMATS[key].append((order, value))`.
    fn kept_by(&self, node: Node<'t>) -> Vec<(&'t str, Node<'t>)> {
        let (holder, values) = match node.kind() {
            "assignment" => (node.field("left").filter(|left| left.kind() == "subscript"), node.fields("right")),
            "call" if KEEPING_METHODS.contains(&self.callee_name(node)) => {
                (node.field("function"), node.parts_of("arguments"))
            }
            _ => return Vec::new(),
        };
        let Some(variable) = std::iter::successors(holder, |holder| holder.first()).last() else { return Vec::new() };
        values.into_iter().flat_map(|value| self.held(value)).map(|value| (self.out.text(variable), value)).collect()
    }

    /// The names that a value is, or holds as a tuple or a record does.
    fn held(&self, value: Node<'t>) -> Vec<Node<'t>> {
        let parts = match value.kind() {
            "identifier" => return vec![value],
            "call" if self.callee_name(value).starts_with(char::is_uppercase) => value.parts_of("arguments"),
            "pair" | "keyword_argument" => value.fields("value"),
            "tuple" | "list" | "dictionary" | "expression_list" => value.parts(),
            _ => Vec::new(),
        };
        parts.into_iter().flat_map(|part| self.held(part)).collect()
    }
}

/// A decorator ends by giving back a name: of what it was given, or of a function that it defines.
fn may_decorate(function: Node) -> bool {
    let result =
        function.parts_of("body").pop().filter(|last| last.kind() == "return_statement").and_then(Branch::first);
    result.is_some_and(|result| result.kind() == "identifier")
}
