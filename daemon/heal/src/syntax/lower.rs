//! From tree-sitter's tree to [`Node`]s, dropping all that a formatter or the type checker alone cares about.

use tree_sitter::Node as Raw;

use super::{Kind, Node};

const WITHOUT_EFFECT: &[&str] = &[
    "accessibility_modifier",
    "ambient_declaration",
    "comment",
    "empty_statement",
    "hash_bang_line",
    "interface_declaration",
    "optional_chain",
    "type_alias_declaration",
    "type_annotation",
    "type_arguments",
    "type_parameters",
];
const PUNCTUATION: &[&str] = &[";", ",", "(", ")", "{", "}", "const", "let", "var"];

pub fn program(root: Raw, text: &str) -> Node {
    let lowering = Lowering { text };
    lowering.node(root, Kind::Block, "", lowering.children(root))
}

struct Lowering<'a> {
    text: &'a str,
}

impl Lowering<'_> {
    fn lower(&self, raw: Raw, out: &mut Vec<Node>) {
        let field = |name| raw.child_by_field_name(name);
        let node = match raw.kind() {
            kind if WITHOUT_EFFECT.contains(&kind) => return,
            "expression_statement"
            | "parenthesized_expression"
            | "non_null_expression"
            | "lexical_declaration"
            | "variable_declaration"
            | "arguments"
            | "formal_parameters"
            | "template_substitution"
            | "else_clause"
            | "type_assertion" => return out.extend(self.children(raw)),
            "as_expression" | "satisfies_expression" => return out.extend(self.all(raw.named_child(0))),
            "import_statement" => return self.import(raw, out),
            "statement_block" => self.node(raw, Kind::Block, "", self.children(raw)),
            "variable_declarator" | "required_parameter" | "optional_parameter" => {
                self.node(raw, Kind::Declare, "", self.children(raw))
            }
            "function_declaration" => {
                self.node(raw, Kind::Declare, "", [self.all(field("name")), vec![self.function(raw)]].concat())
            }
            "arrow_function" | "function_expression" => self.function(raw),
            "method_definition" => self.node(raw, Kind::Pair, &self.key(field("name")), vec![self.function(raw)]),
            "call_expression" => self.node(raw, Kind::Call, "", self.children(raw)),
            "new_expression" => self.node(raw, Kind::New, "", self.children(raw)),
            "member_expression" => self.member(raw, &self.key(field("property"))),
            "subscript_expression" => match field("index") {
                Some(index) if matches!(index.kind(), "string" | "number") => self.member(raw, &self.key(Some(index))),
                _ => self.node(raw, Kind::Operator, "[]", self.children(raw)),
            },
            "identifier" | "this" | "shorthand_property_identifier_pattern" => self.leaf(raw, Kind::Name),
            "true" | "false" | "null" | "undefined" => self.leaf(raw, Kind::Keyword),
            "regex" => self.leaf(raw, Kind::Regex),
            "number" => self.node(raw, Kind::Number, &number(self.source(raw)), vec![]),
            "string" | "template_string" => self.string(raw),
            "array" => self.node(raw, Kind::Array, "", self.children(raw)),
            "object" => self.object(raw),
            "pair" => self.node(raw, Kind::Pair, &self.key(field("key")), self.all(field("value"))),
            "shorthand_property_identifier" => {
                self.node(raw, Kind::Pair, self.source(raw), vec![self.leaf(raw, Kind::Name)])
            }
            "await_expression" => self.node(raw, Kind::Await, "", self.children(raw)),
            "return_statement" => self.node(raw, Kind::Return, "", self.children(raw)),
            "throw_statement" => self.node(raw, Kind::Throw, "", self.children(raw)),
            "if_statement" => {
                let branches = [field("consequence"), field("alternative")].into_iter().flatten();
                let mut children = self.all(field("condition"));
                children.extend(branches.map(|branch| self.block(branch)));
                self.node(raw, Kind::If, "", children)
            }
            "assignment_expression" | "augmented_assignment_expression" | "update_expression" => {
                self.node(raw, Kind::Assign, &self.keywords(raw), self.children(raw))
            }
            "binary_expression" | "ternary_expression" | "spread_element" | "unary_expression" => {
                let operator = self.keywords(raw);
                let kind = if operator == "delete" { Kind::Assign } else { Kind::Operator };
                self.node(raw, kind, &operator, self.children(raw))
            }
            "ERROR" => self.leaf(raw, Kind::Other),
            _ if raw.child_count() == 0 => self.leaf(raw, Kind::Other),
            kind => self.node(raw, Kind::Other, &format!("{kind} {}", self.keywords(raw)), self.parts(raw)),
        };
        out.push(node);
    }

    /// The children of a loop, `catch` or the like, with what it binds as a declaration and its body as a block.
    fn parts(&self, raw: Raw) -> Vec<Node> {
        let bound = raw.child_by_field_name(if raw.kind() == "for_in_statement" { "left" } else { "parameter" });
        let mut parts = Vec::new();
        for child in raw.named_children(&mut raw.walk()) {
            if Some(child) == bound {
                parts.push(self.node(child, Kind::Declare, "", self.all(Some(child))));
            } else if Some(child) == raw.child_by_field_name("body") && raw.kind().ends_with("_statement") {
                parts.push(self.block(child));
            } else {
                self.lower(child, &mut parts);
            }
        }
        parts
    }

    fn function(&self, raw: Raw) -> Node {
        let mut children = self.all(raw.child_by_field_name("parameters"));
        if let Some(lone) = raw.child_by_field_name("parameter") {
            children.push(self.node(lone, Kind::Declare, "", self.all(Some(lone))));
        }
        children.extend(raw.child_by_field_name("body").map(|body| match body.kind() {
            "statement_block" => self.block(body),
            _ => self.node(body, Kind::Block, "", vec![self.node(body, Kind::Return, "", self.all(Some(body)))]),
        }));
        self.node(raw, Kind::Function, &self.keywords(raw), children)
    }

    fn block(&self, raw: Raw) -> Node {
        match &*self.all(Some(raw)) {
            [block] if block.kind == Kind::Block => block.clone(),
            statements => self.node(raw, Kind::Block, "", statements.to_vec()),
        }
    }

    fn member(&self, raw: Raw, property: &str) -> Node {
        let mut object = self.all(raw.child_by_field_name("object"));
        if raw.child_by_field_name("optional_chain").is_some() {
            object = object.iter().map(|inner| inner.wrapped(Kind::Operator, "?.")).collect();
        }
        self.node(raw, Kind::Member, property, object)
    }

    fn object(&self, raw: Raw) -> Node {
        let mut pairs = self.children(raw);
        // Order matters only around a spread.
        if pairs.iter().all(|pair| pair.kind == Kind::Pair) {
            pairs.sort_by(|a, b| a.text.cmp(&b.text));
        }
        self.node(raw, Kind::Object, "", pairs)
    }

    fn string(&self, raw: Raw) -> Node {
        let mut parts = Vec::new();
        let mut text = String::new();
        let fragment = |text: String| Node::new(Kind::Text, &text, vec![], 0..0, lines(raw));
        for child in raw.named_children(&mut raw.walk()) {
            match child.kind() {
                "template_substitution" => {
                    parts.push(fragment(std::mem::take(&mut text)));
                    self.lower(child, &mut parts);
                }
                "escape_sequence" => text.push_str(&unescape(self.source(child))),
                _ => text.push_str(&self.source(child).replace("\r\n", "\n")),
            }
        }
        if parts.is_empty() {
            return self.node(raw, Kind::Text, &text, vec![]);
        }
        parts.push(fragment(text));
        self.node(raw, Kind::Template, "", parts)
    }

    /// Each imported name becomes a constant, whose value is the name together with its origin.
    fn import(&self, raw: Raw, out: &mut Vec<Node>) {
        let has_type_keyword = |raw: Raw| raw.children(&mut raw.walk()).any(|child| child.kind() == "type");
        let module = self.key(raw.child_by_field_name("source"));
        let Some(clause) = raw.named_children(&mut raw.walk()).find(|child| child.kind() == "import_clause") else {
            return out.push(self.node(raw, Kind::Other, "import", self.children(raw)));
        };
        let mut pending = vec![clause];
        while let Some(part) = pending.pop().filter(|_| !has_type_keyword(raw)) {
            let (local, exported) = match part.kind() {
                "identifier" => (Some(part), "default".to_owned()),
                "namespace_import" => (part.named_child(0), "*".to_owned()),
                "import_specifier" if !has_type_keyword(part) => {
                    let name = part.child_by_field_name("name");
                    (part.child_by_field_name("alias").or(name), self.key(name))
                }
                "import_clause" | "named_imports" => {
                    pending.extend(part.named_children(&mut part.walk()));
                    continue;
                }
                _ => continue,
            };
            if let Some(local) = local {
                let origin = self.node(raw, Kind::Text, &format!("{module} {exported}"), vec![]);
                let value = self.node(local, Kind::Name, self.source(local), vec![origin]);
                out.push(self.node(raw, Kind::Declare, "import", vec![self.leaf(local, Kind::Name), value]));
            }
        }
    }

    fn key(&self, raw: Option<Raw>) -> String {
        match raw {
            Some(raw) if raw.kind() == "string" => self.string(raw).text.to_string(),
            Some(raw) => self.source(raw).to_owned(),
            None => String::new(),
        }
    }

    fn keywords(&self, raw: Raw) -> String {
        let mut cursor = raw.walk();
        let tokens = raw.children(&mut cursor).filter(|child| !child.is_named()).map(|token| self.source(token));
        tokens.filter(|token| !token.is_empty() && !PUNCTUATION.contains(token)).collect::<Vec<_>>().join(" ")
    }

    fn children(&self, raw: Raw) -> Vec<Node> {
        self.all(raw.named_children(&mut raw.walk()))
    }

    fn all<'tree>(&self, raws: impl IntoIterator<Item = Raw<'tree>>) -> Vec<Node> {
        let mut nodes = Vec::new();
        for raw in raws {
            self.lower(raw, &mut nodes);
        }
        nodes
    }

    fn leaf(&self, raw: Raw, kind: Kind) -> Node {
        self.node(raw, kind, self.source(raw), vec![])
    }

    fn node(&self, raw: Raw, kind: Kind, text: &str, children: Vec<Node>) -> Node {
        Node::new(kind, text, children, raw.byte_range(), lines(raw))
    }

    fn source(&self, raw: Raw) -> &str {
        &self.text[raw.byte_range()]
    }
}

fn lines(raw: Raw) -> std::ops::Range<u32> {
    raw.start_position().row as u32 + 1..raw.end_position().row as u32 + 2
}

fn number(written: &str) -> String {
    let digits = written.replace('_', "").to_ascii_lowercase();
    digits.parse::<f64>().map_or(digits, |value| value.to_string())
}

fn unescape(sequence: &str) -> String {
    let body = &sequence[1..];
    let character = match body.as_bytes() {
        b"n" => Some('\n'),
        b"r" => Some('\r'),
        b"t" => Some('\t'),
        [b'\n' | b'\r', ..] => return String::new(),
        [b'u' | b'x', _, ..] => {
            u32::from_str_radix(body[1..].trim_matches(['{', '}']), 16).ok().and_then(char::from_u32)
        }
        [b'b' | b'f' | b'v' | b'0'..=b'9', ..] => None,
        _ => body.chars().next(),
    };
    character.map_or_else(|| sequence.to_owned(), String::from)
}
