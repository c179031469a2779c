//! Strings: how they are put together, and what the calls that take them say they are.

use base::pattern::{has_hole, letter_count};
use facts::program::{Piece, Reference, Root, Text};
use lang_server::syntax::Branch;
use lang_server::{tables, templates, text};
use tree_sitter::Node;

use super::Reader;
use crate::frameworks;

const REDIRECTING_HEADERS: &[&str] = &["Location", "HX-Redirect", "HX-Location"];
/// Methods of query builders that take a table's name.
const TABLE_CALLS: &[&str] = &[
    "Table",
    "From",
    "Into",
    "Join",
    "LeftJoin",
    "InnerJoin",
    "Joins",
    "Insert",
    "Update",
    "Delete",
    "InsertInto",
    "DeleteFrom",
];
const COMPARISONS: &[&str] =
    &["HasPrefix", "HasSuffix", "TrimPrefix", "TrimSuffix", "CutPrefix", "Contains", "StripPrefix", "EqualFold"];
const MAX_CONSTANT_BYTES: usize = 200;

impl<'t> Reader<'t> {
    /// What is known of an expression as a string. Nothing is noted.
    pub(super) fn fold(&self, node: Node<'t>) -> Text {
        let written = self.out.text(node);
        let inside = || written.get(1..written.len() - 1).unwrap_or("");
        match node.kind() {
            "interpreted_string_literal" => text::literal(&text::unescaped(inside())),
            "raw_string_literal" => text::literal(inside()),
            "binary_expression" if self.out.text_of(node, "operator") == "+" => {
                node.parts().into_iter().flat_map(|part| self.fold(part)).collect()
            }
            "parenthesized_expression" | "literal_element" => {
                node.first().map_or_else(text::hole, |inner| self.fold(inner))
            }
            "identifier" => match self.lookup(written) {
                Some(local) => {
                    local.text.clone().filter(|text| text.len() < MAX_CONSTANT_BYTES).unwrap_or_else(text::hole)
                }
                None => text::constant(self.named(written)),
            },
            "selector_expression" => match self.named(self.out.text_of(node, "operand")) {
                package @ Reference { root: Root::Module(_), .. } if package.steps.is_empty() => {
                    text::constant(package.member(self.out.text_of(node, "field")))
                }
                _ => text::hole(),
            },
            "call_expression" => {
                let parts = || node.parts_of("arguments").into_iter().map(|argument| self.fold(argument));
                match self.out.text_of(node, "function") {
                    "fmt.Sprintf" => {
                        text::printed(&text::pattern(&parts().next().unwrap_or_default()), parts().skip(1).collect())
                    }
                    "path.Join" | "filepath.Join" | "url.JoinPath" => text::path_of(parts().collect()),
                    _ => text::hole(),
                }
            }
            _ => text::hole(),
        }
    }

    /// A literal or a sum, which is marked as a whole.
    pub(super) fn string(&mut self, node: Node<'t>) -> Reference {
        let folded = self.fold(node);
        if text::has_literal(&folded) {
            self.out.string(&folded, self.is_compared(node), node);
            if self.is_kept_word(node) {
                self.out.refer_to_key(&templates::defined_key(&text::pattern(&folded)));
            }
        }
        let mut operands = if node.kind() == "binary_expression" { node.parts() } else { Vec::new() };
        while let Some(operand) = operands.pop() {
            match operand.kind() {
                _ if !text::has_literal(&folded) => self.visit(operand),
                "binary_expression" if self.out.text_of(operand, "operator") == "+" => operands.extend(operand.parts()),
                "interpreted_string_literal" | "raw_string_literal" => {}
                _ => self.visit(operand),
            }
        }
        // Sums keep the type of their operands, which may have methods.
        if node.kind() == "binary_expression" { Root::Unknown.into() } else { Root::Foreign.into() }
    }

    /// `const receipt = "receipt"` may be a template's name.
    fn is_kept_word(&self, node: Node<'t>) -> bool {
        let is_word = self.out.text(node).len() < MAX_CONSTANT_BYTES && !self.out.text(node).contains([' ', '{']);
        is_word && node.parent().and_then(|list| list.parent()).is_some_and(|around| around.kind().ends_with("_spec"))
    }

    /// Whether a string is only matched against others, as a list of public paths is.
    fn is_compared(&self, node: Node<'t>) -> bool {
        if !self.out.text(node).contains('/') {
            return false;
        }
        let Some(around) = node.parent() else { return false };
        let outer = around.parent();
        match (around.kind(), outer.map_or("", |outer| outer.kind())) {
            ("binary_expression", _) | ("expression_list", "expression_case") => true,
            ("literal_element", "literal_value") => !outer.is_some_and(|row| self.out.has_a_label(row)),
            ("literal_element", _) => outer.and_then(|element| element.field("key")) == Some(around),
            ("argument_list", _) => {
                let callee = outer.map_or("", |call| self.out.text_of(call, "function"));
                COMPARISONS.contains(&callee.rsplit('.').next().unwrap_or(""))
            }
            _ => false,
        }
    }

    /// Notes what a call does with its strings. True if its first argument is a format, which is then accounted for.
    pub(super) fn note_strings(&mut self, call: Node<'t>, name: &str, arguments: &[Node<'t>]) -> bool {
        let is_literal = |node: &Node| node.kind().ends_with("string_literal");
        let first = arguments.first().map_or("", |&first| self.out.text(first).trim_matches('"'));
        if name.to_lowercase().contains("redirect") || REDIRECTING_HEADERS.contains(&first) {
            arguments.iter().for_each(|&argument| self.mark_redirect(argument));
        }
        let renders = frameworks::is_renderer(name) || name.to_lowercase().contains("render");
        let takes_names = renders || name == "MethodByName" || TABLE_CALLS.contains(&name);
        let may_be_a_name = |given: &&Node| takes_names && (is_literal(given) || given.kind() == "identifier");
        for &argument in arguments.iter().filter(may_be_a_name) {
            let pattern = text::pattern(&self.fold(argument));
            if !is_literal(&argument) && has_hole(&pattern) {
                continue;
            }
            if renders {
                self.out.refer(Root::Files(pattern.into()).into());
            } else if name == "MethodByName" {
                self.out.refer(Reference::from(Root::Unknown).member(&pattern));
            } else {
                self.out.refer_to_key(&tables::key(pattern.split(' ').next().unwrap_or("")));
            }
        }
        if !matches!(name, "Sprintf" | "Join" | "JoinPath") {
            return false;
        }
        let folded = self.fold(call);
        if text::has_literal(&folded) {
            self.out.string(&folded, false, call);
        }
        name == "Sprintf" && text::has_literal(&folded) && arguments.first().is_some_and(is_literal)
    }

    /// `func (User) TableName() string { return "users" }`.
    pub(super) fn note_table_name(&mut self, returned: Node<'t>) {
        let pattern = text::pattern(&self.fold(returned));
        if self.function.name.ends_with(".TableName") && letter_count(&pattern) > 0 {
            self.out.refer_to_key(&tables::key(&pattern));
        }
    }
}

/// Whether a constant is worth keeping for the routes and links that may be made of it.
pub(super) fn may_be_path(text: &[Piece]) -> bool {
    let pattern = text::pattern(text);
    pattern.len() < MAX_CONSTANT_BYTES && !pattern.contains(['\n', '<'])
}
