//! What the nodes of the TypeScript and Python grammars mean to an outline.

use tree_sitter::Node;

pub const FUNCTIONS: &[&str] = &[
    "arrow_function",
    "function_declaration",
    "function_definition",
    "function_expression",
    "generator_function",
    "generator_function_declaration",
    "method_definition",
];
pub const CLASSES: &[&str] = &["abstract_class_declaration", "class", "class_declaration", "class_definition"];
pub const CALLS: &[&str] = &["call", "call_expression", "new_expression"];
pub const ASSIGNMENTS: &[&str] = &["assignment", "assignment_expression", "augmented_assignment_expression"];
pub const IDENTIFIERS: &[&str] = &[
    "identifier",
    "private_property_identifier",
    "property_identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
];
/// Beside calls and assignments, what makes a declaration do something when it is loaded.
pub const EFFECTS: &[&str] = &["await_expression", "class_static_block", "decorator", "update_expression"];
pub const DECLARATIONS: &[&str] = &[
    "abstract_class_declaration",
    "class_declaration",
    "enum_declaration",
    "function_declaration",
    "generator_function_declaration",
    "lexical_declaration",
    "variable_declaration",
];
pub const ONLY_TYPES: &[&str] =
    &["ambient_declaration", "function_signature", "interface_declaration", "type_alias_declaration"];
/// What a formatter of scripts adds and removes. What they group shows in the nesting of the other nodes.
pub const LAYOUT: &[&str] = &["(", ")", "\"", "'", "parenthesized_expression"];

pub fn is(node: Node, kinds: &[&str]) -> bool {
    node.is_named() && kinds.contains(&node.kind())
}

pub fn field<'t>(node: Node<'t>, names: &[&str]) -> Option<Node<'t>> {
    names.iter().find_map(|name| node.child_by_field_name(name))
}

/// The `c` of `a.b.c`, `c[key]` and `c(…)`.
pub fn last_name(node: Node) -> Option<Node> {
    match node.kind() {
        _ if is(node, IDENTIFIERS) => Some(node),
        "attribute" | "member_expression" => field(node, &["attribute", "property"]),
        "decorator" | "non_null_expression" => last_name(node.named_child(0)?),
        _ => last_name(field(node, &["function", "constructor", "object", "value"])?),
    }
}

/// The `a` of `a.b[c]`.
pub fn root(node: Node) -> Node {
    match node.kind() {
        "attribute" | "member_expression" | "subscript" | "subscript_expression" => {
            field(node, &["object", "value"]).map_or(node, root)
        }
        _ => node,
    }
}

pub fn descendants<'t>(node: Node<'t>, visit: &mut impl FnMut(Node<'t>)) {
    visit(node);
    node.named_children(&mut node.walk()).for_each(|child| descendants(child, visit));
}
