//! Divides the tokens of a syntax tree among its functions and top-level statements.
//!
//! A function's name and the rest of its head belong to what encloses it, so that adding, removing or renaming one
//! changes that.

use std::ops::Range;

use lang_js::Grammar;
use lang_js::parse::{parse, parse_other};
use rustc_hash::FxHashMap;
use tree_sitter::Node;

use super::caches::Caches;
use super::syntax::{self, field, is, last_name};
use super::{Extent, Function, Language, Mention, Parsed, Statement, TOP, mix, name_hash};

/// Calls in a component's instance script that a framework moves out of the component.
const HOISTED: &[&str] = &["definePageMeta", "defineRouteRules"];

pub struct Walk<'a> {
    pub text: &'a str,
    pub parsed: Parsed,
    is_python: bool,
    /// Where the script being read starts in the file.
    offset: usize,
    /// A name means something else once it is imported from elsewhere.
    imports: FxHashMap<&'a str, String>,
    namesakes: FxHashMap<u64, u32>,
    caches: Caches,
}

/// Where a node is.
#[derive(Clone, Copy)]
struct Scope<'a> {
    function: usize,
    class: Option<Class<'a>>,
}

#[derive(Clone, Copy)]
struct Class<'a> {
    name: &'a str,
    extends: bool,
}

impl<'a> Walk<'a> {
    pub fn new(text: &'a str, language: Language) -> Self {
        let mut parsed = Parsed::default();
        parsed.outline.functions.push(Function::default());
        parsed.extents.push(Extent { whole: 0..text.len(), body: 0..text.len(), ..Extent::default() });
        Self {
            text,
            parsed,
            is_python: language == Language::Python,
            offset: 0,
            imports: FxHashMap::default(),
            namesakes: FxHashMap::default(),
            caches: Caches::default(),
        }
    }

    pub fn finish(mut self) -> Parsed {
        self.parsed.mentions.sort_by_key(|mention| mention.span.start);
        self.parsed.kept = self.caches.finish(&self.parsed, self.text);
        self.parsed
    }

    /// Reads the script in `span`, whose statements belong to `function`.
    pub fn script(&mut self, span: Range<usize>, grammar: Grammar, function: usize) -> Option<()> {
        self.offset = span.start;
        let tree = parse(grammar, &self.text[span]).ok().filter(|tree| !tree.root_node().has_error())?;
        let root = tree.root_node();
        let statements: Vec<_> = root.named_children(&mut root.walk()).filter(|node| !node.is_extra()).collect();
        let (imports, others): (Vec<_>, Vec<_>) = statements.into_iter().partition(|node| binds_imports(*node));
        imports.into_iter().for_each(|import| self.import(import, function));
        for node in others {
            let callee = node.named_child(0).and_then(last_name).map(|name| self.source(name));
            if function == TOP
                || node.kind() == "import_statement"
                || callee.is_some_and(|name| HOISTED.contains(&name))
            {
                self.statement(node);
            } else {
                self.node(node, Scope { function, class: None });
            }
        }
        Some(())
    }

    pub fn python(&mut self) -> Option<()> {
        let tree = parse_other(&tree_sitter_python::LANGUAGE.into(), self.text).ok();
        let tree = tree.filter(|tree| !tree.root_node().has_error())?;
        let root = tree.root_node();
        root.named_children(&mut root.walk()).filter(|node| !node.is_extra()).for_each(|node| self.statement(node));
        Some(())
    }

    pub fn add_statement(&mut self, statement: Statement, span: Range<usize>) {
        self.parsed.outline.statements.push(statement);
        self.parsed.statement_spans.push(span);
    }

    /// `key` tells it from its siblings, and those of one key are told apart by their order.
    pub fn add_function(&mut self, key: &str, extent: Extent) -> usize {
        let place = mix(self.parsed.outline.functions[extent.parent].place, key);
        let earlier = self.namesakes.entry(place).or_default();
        *earlier += 1;
        self.parsed.outline.functions.push(Function { place: mix(place, &earlier.to_string()), ..Function::default() });
        self.parsed.extents.push(extent);
        self.parsed.extents.len() - 1
    }

    pub fn token(&mut self, function: usize, text: &str) {
        let outline = &mut self.parsed.outline;
        let hash = match outline.statements.last_mut() {
            Some(statement) if function == TOP => &mut statement.hash,
            _ => &mut outline.functions[function].hash,
        };
        *hash = mix(*hash, text);
    }

    fn span(&self, node: Node) -> Range<usize> {
        self.offset + node.start_byte()..self.offset + node.end_byte()
    }

    fn source(&self, node: Node) -> &'a str {
        self.text.get(self.span(node)).unwrap_or_default()
    }

    fn import(&mut self, import: Node, function: usize) {
        let from = field(import, &["source"]).map_or("", |source| self.source(source).trim_matches(['"', '\'']));
        syntax::descendants(import, &mut |node| {
            let (local, imported) = match node.kind() {
                "import_specifier" => (field(node, &["alias", "name"]), field(node, &["name"]).map(|n| self.source(n))),
                "import_clause" | "namespace_import" => (node.named_child(0), Some(node.kind())),
                _ => return,
            };
            if let Some(local) = local.filter(|local| local.kind() == "identifier") {
                let origin = format!("{from} {}", imported.unwrap_or_default());
                // A template may use any of them.
                if function != TOP {
                    self.token(function, &origin);
                }
                self.imports.insert(self.source(local), origin);
            }
        });
    }

    fn statement(&mut self, node: Node) {
        let inner = field(node, &["declaration", "definition"]).unwrap_or(node);
        if is(inner, syntax::ONLY_TYPES) {
            return;
        }
        let is_exported = node.kind() == "export_statement";
        let declared = field(inner, &["name"]).or_else(|| field(inner.named_child(0)?, &["name"]));
        let statement = Statement {
            name: declared.map(|name| name_hash(self.source(name))),
            hash: 0,
            has_effects: !is_exported && !is(inner, syntax::DECLARATIONS),
            is_exported,
        };
        self.add_statement(statement, self.span(node));
        let mentions = self.parsed.mentions.len();
        self.node(node, Scope { function: TOP, class: None });
        if is_exported && inner == node && field(node, &["value"]).is_none_or(|value| value.kind() == "identifier") {
            self.parsed.mentions.truncate(mentions);
        }
    }

    fn node(&mut self, node: Node, scope: Scope<'a>) {
        match node.kind() {
            "comment" | "line_continuation" => {}
            "decorated_definition" => self.function_or_class(field(node, &["definition"]).unwrap_or(node), node, scope),
            _ if is(node, syntax::FUNCTIONS) || is(node, syntax::CLASSES) => self.function_or_class(node, node, scope),
            _ if node.child_count() == 0 => self.leaf(node, scope.function),
            _ => self.branch(node, scope),
        }
    }

    fn leaf(&mut self, node: Node, function: usize) {
        let text = self.source(node);
        if node.kind() == "jsx_text" {
            let lines = text.split('\n').map(|line| if text.contains('\n') { line.trim() } else { line });
            return lines.filter(|line| !line.is_empty()).for_each(|line| self.token(function, line));
        }
        let is_trailing = || self.text[self.span(node).end..].trim_start().starts_with([')', ']', '}']);
        let is_layout = match node.kind() {
            _ if self.is_python => false,
            ";" => true,
            "," => is_trailing(),
            kind => syntax::LAYOUT.contains(&kind),
        };
        if !is_layout {
            self.token(function, text);
        }
        if is(node, syntax::IDENTIFIERS) {
            self.parsed.mentions.push(Mention { span: self.span(node), function });
            if let Some(origin) = self.imports.get(text).cloned() {
                self.token(function, &origin);
            }
        }
    }

    fn branch(&mut self, node: Node, scope: Scope<'a>) {
        let has_effects = [syntax::CALLS, syntax::ASSIGNMENTS, syntax::EFFECTS].iter().any(|kinds| is(node, kinds));
        if let Some(statement) = self.parsed.outline.statements.last_mut()
            && scope.function == TOP
        {
            statement.has_effects |= has_effects;
        }
        self.caches.note(node, scope.function, self.offset, self.text);
        // Some of a string's text is in no child.
        if node.kind() == "string_content" || node.kind() == "format_specifier" {
            self.token(scope.function, self.source(node));
        }
        let is_layout = syntax::LAYOUT.contains(&node.kind());
        if !is_layout {
            self.token(scope.function, node.kind());
        }
        node.children(&mut node.walk()).for_each(|child| self.node(child, scope));
        if !is_layout {
            self.token(scope.function, "");
        }
    }

    /// `whole` is `node` with its decorators.
    fn function_or_class(&mut self, node: Node, whole: Node, scope: Scope<'a>) {
        let decorators: Vec<_> =
            whole.named_children(&mut whole.walk()).filter(|child| *child != node && whole != node).collect();
        decorators.iter().for_each(|&decorator| self.node(decorator, scope));
        let name = self.name_of(node);
        let (true, Some(body)) = (is(node, syntax::FUNCTIONS), field(node, &["body"])) else {
            let extends = node.children(&mut node.walk()).any(|part| is(part, &["argument_list", "class_heritage"]));
            return self.branch(node, Scope { class: Some(Class { name, extends }), ..scope });
        };
        let class = scope.class;
        let is_constructor = matches!(name, "constructor" | "__init__");
        let extent = Extent {
            name: class.and_then(|class| is_constructor.then_some(class.name)).unwrap_or(name).to_owned(),
            parent: scope.function,
            whole: self.span(whole),
            body: self.span(body),
        };
        let key = format!("{} {name} {}", class.map_or("", |class| class.name), self.call_around(node, name));
        let function = self.add_function(&key, extent);
        if let Some(class) = class
            && !is_constructor
        {
            let entry = &mut self.parsed.outline.functions[function];
            (entry.method, entry.may_override) = (Some(name_hash(name)), class.extends);
        }
        self.caches.note_function(node, whole, function, self.offset, self.text);

        let inside = Scope { function, class: None };
        // Python evaluates parameters where it defines a function, and frameworks read decorated ones there.
        let is_decorated = node.prev_named_sibling().is_some_and(|before| before.kind() == "decorator");
        let parameters = field(node, &["parameters", "parameter"]);
        for part in node.children(&mut node.walk()) {
            if Some(part) == parameters && !self.is_python && !is_decorated {
                // A caller may go by how many there are, as Express does.
                self.token(
                    scope.function,
                    &part.named_child_count().max(usize::from(part.child_count() == 0)).to_string(),
                );
                self.node(part, inside);
            } else {
                self.node(part, if part == body { inside } else { scope });
            }
        }
    }

    /// Its own name, or that of the variable, property or field that holds it.
    fn name_of(&self, node: Node) -> &'a str {
        let holder = || {
            let parent = node.parent()?;
            let holds =
                is(parent, &["assignment_expression", "pair", "public_field_definition", "variable_declarator"]);
            holds.then(|| last_name(field(parent, &["name", "key", "left"])?))?
        };
        field(node, &["name"]).or_else(holder).map_or("", |name| self.source(name))
    }

    /// `get /orders` for the anonymous function in `app.get('/orders', …)`.
    fn call_around(&self, node: Node, name: &str) -> String {
        let Some(arguments) = node.parent().filter(|parent| name.is_empty() && parent.kind() == "arguments") else {
            return String::new();
        };
        let callee = arguments.parent().and_then(last_name).map_or("", |callee| self.source(callee));
        let subject = arguments.named_child(0).filter(|first| first.kind() == "string");
        format!("{callee} {}", subject.map_or("", |subject| self.source(subject).trim_matches(['"', '\''])))
    }
}

fn binds_imports(node: Node) -> bool {
    node.kind() == "import_statement" && node.named_child(0).is_some_and(|first| first.kind() == "import_clause")
}
