//! HTML, Angular templates and single-file components, each read as one default export.

mod mask;
mod salvage;

use std::ops::Range;

use tree_sitter::Node;

use self::mask::{Masked, mask, shown_listings};
use self::salvage::{is_foreign, names_in, salvaged};
use super::lower::{self, Source};
use super::parse::parse_html;
use super::syntax::{DEFAULT, Element, Expr, Function, ImportForm, Item, Line, Pattern, Prop, Script, Span, Stmt};
use super::tokens::{Tokens, mix};
use super::{Grammar, style};

/// The callee that stands for the use of a directive, as `v-focus` or `use:tooltip`.
pub const DIRECTIVE: &str = "@directive";
/// The callee that stands for Vue's `<component is="…">`.
pub const DYNAMIC_COMPONENT: &str = "@component";
const SCRIPT_PREFIXES: &[&str] = &["on", "x-on:", "x-data", "x-init", "x-effect", "hx-on"];
const INLINE_TAGS: &[&str] = &["a", "b", "code", "em", "i", "label", "small", "span", "strong"];

pub fn document(script: &mut Script, grammar: Grammar, text: &str, tokens: Option<&mut Tokens>) {
    let mut reader = Reader::new(grammar, Source::whole(text), script, tokens);
    let start = reader.leading_script();
    let markup = reader.markup(start);
    let mut body = reader.setup;
    body.push(Stmt::Return(markup));
    let component = Expr::Function(Box::new(Function { body, ..Function::default() }));
    let span = Span { start: 0, end: text.len() as u32 + 1 };
    script.items.push(Item { stmt: Stmt::Let(Pattern::Name(DEFAULT.into()), Some(component)), span, line: 1 });
    script.exports.push((DEFAULT.into(), DEFAULT.into()));
    script.is_component = true;
}

/// A template that is written as a string in a script.
pub fn inline_template(text: &str, line: Line) -> Expr {
    Reader::new(Grammar::Html, Source { text, offset: 0, line }, &mut Script::default(), None).markup(0)
}

struct Reader<'a> {
    grammar: Grammar,
    source: Source<'a>,
    line_starts: Vec<usize>,
    expressions: Vec<(Range<usize>, Range<usize>)>,
    script: &'a mut Script,
    tokens: Option<&'a mut Tokens>,
    /// Statements that run for each instance of the component.
    setup: Vec<Stmt>,
}

impl<'a> Reader<'a> {
    fn new(grammar: Grammar, source: Source<'a>, script: &'a mut Script, tokens: Option<&'a mut Tokens>) -> Self {
        let line_starts = source.text.match_indices('\n').map(|(at, _)| at + 1).collect();
        Self { grammar, source, line_starts, expressions: Vec::new(), script, tokens, setup: Vec::new() }
    }

    fn line(&self, offset: usize) -> Line {
        self.source.line + self.line_starts.partition_point(|&start| start <= offset) as Line
    }

    fn slice(&self, range: Range<usize>) -> Source<'a> {
        Source {
            offset: range.start as u32,
            line: self.line(range.start),
            text: self.source.text.get(range).unwrap_or(""),
        }
    }

    fn text(&self, node: Node) -> &'a str {
        self.source.text.get(node.byte_range()).unwrap_or("")
    }

    fn span(&self, node: Node) -> Span {
        let offset = self.source.offset;
        Span { start: offset + node.start_byte() as u32, end: offset + node.end_byte() as u32 }
    }

    fn note(&mut self, range: Range<usize>) {
        let source = self.slice(range);
        if let Some(tokens) = &mut self.tokens {
            tokens.push_words(source.offset, source.text);
        }
    }

    /// For text whose white space is no layout.
    fn note_exactly(&mut self, range: Range<usize>) {
        let source = self.slice(range);
        self.tokens.iter_mut().for_each(|tokens| tokens.push(source.offset, &source.text.replace('\r', "")));
    }

    /// Reads Astro's front matter or MDX's paragraphs of code, and says where the markup starts.
    fn leading_script(&mut self) -> usize {
        let text = self.source.text;
        if self.grammar == Grammar::Mdx {
            let (mut at, listings) = (0, shown_listings(text));
            for paragraph in text.split_inclusive("\n\n") {
                let next = listings.get(listings.partition_point(|listing| listing.end <= at));
                if ["import ", "export "].iter().any(|word| paragraph.trim_start().starts_with(word))
                    && next.is_none_or(|listing| !listing.contains(&at))
                {
                    self.code(at..at + paragraph.len(), Grammar::Tsx, false);
                }
                at += paragraph.len();
            }
            // Its own default export is the layout around it.
            for import in &mut self.script.imports {
                if let ImportForm::ReExport { exported, imported } = &import.form
                    && &**exported == DEFAULT
                {
                    import.form = ImportForm::Binding { local: "@layout".into(), imported: imported.clone() };
                }
            }
            let front_matter = text.strip_prefix("---").and_then(|rest| rest.split("\n---").next()).unwrap_or("");
            let layout = front_matter.lines().find_map(|line| line.strip_prefix("layout:"));
            if let Some(path) =
                layout.map(|path| path.trim().trim_matches(['"', '\''])).filter(|path| path.contains('/'))
            {
                self.setup.push(Stmt::Expr(Expr::call(style::LOAD, vec![Expr::Str(path.into(), 1)], 1)));
            }
            self.markdown_links();
            // Markdown's white space is not layout.
            self.tokens.iter_mut().for_each(|tokens| tokens.push(0, text));
        }
        let fence = text.find("---").filter(|&at| self.grammar == Grammar::Astro && text[..at].trim().is_empty());
        let Some(code) = fence.and_then(|at| Some(at + 3..at + 3 + text[at + 3..].find("\n---")?)) else { return 0 };
        self.code(code.clone(), Grammar::TypeScript, false);
        code.end + 4
    }

    /// `[Prices](/prices)`, as the element that it becomes.
    fn markdown_links(&mut self) {
        let text = self.source.text;
        for (at, _) in text.match_indices("](/") {
            let label = text[..at].rsplit(['[', '\n']).next().unwrap_or("");
            let target = text[at + 2..].split([')', ' ', '\n']).next().unwrap_or("");
            let line = self.line(at);
            self.setup.push(Stmt::Expr(link(target, vec![Expr::Str(label.into(), line)], line)));
        }
    }

    fn markup(&mut self, start: usize) -> Expr {
        let Masked { text, expressions } = mask(self.grammar, self.source.text, start);
        self.expressions = expressions;
        let tree = match parse_html(&text) {
            Ok(tree) => tree,
            Err(problem) => {
                self.script.problem = Some(problem);
                return Expr::Undefined;
            }
        };
        let mut children = self.content(tree.root_node());
        if tree.root_node().has_error() || is_foreign(&children) {
            self.note(start..text.len());
            children.extend(salvaged(self.grammar, &self.source.text[start..]));
        }
        let line = self.source.line;
        Expr::Element(Box::new(Element {
            tag: "".into(),
            attributes: Vec::new(),
            children,
            line,
            span: Span::default(),
        }))
    }

    fn content(&mut self, node: Node) -> Vec<Expr> {
        let (mut content, mut last) = (Vec::new(), None);
        for child in node.named_children(&mut node.walk()) {
            last.replace(child).into_iter().for_each(|last| self.note_space(last, child));
            match child.kind() {
                "element" | "script_element" | "style_element" => content.push(self.element(child)),
                "text" => {
                    self.note(child.byte_range());
                    content.extend(self.interpolated(child.byte_range()));
                }
                "ERROR" => content.extend(self.content(child)),
                "doctype" | "erroneous_end_tag" => self.note(child.byte_range()),
                _ => {}
            }
        }
        content
    }

    /// A space shows beside a text, and between two elements in one line of text.
    fn note_space(&mut self, last: Node, next: Node) {
        let is_inline = |node: Node| {
            node.child(0)
                .and_then(|open| open.named_child(0))
                .is_some_and(|name| INLINE_TAGS.contains(&self.text(name)))
        };
        let is_shown = match (last.kind(), next.kind()) {
            ("text", "element") | ("element", "text") => true,
            ("element", "element") => is_inline(last) && is_inline(next),
            _ => false,
        };
        if let Some(tokens) = self.tokens.as_mut().filter(|_| is_shown && last.end_byte() < next.start_byte()) {
            tokens.push(last.end_byte() as u32, " ");
        }
    }

    /// Text and the expressions in it, in order.
    fn interpolated(&self, range: Range<usize>) -> Vec<Expr> {
        let first = self.expressions.partition_point(|(whole, _)| whole.start < range.start);
        let (mut parts, mut at) = (Vec::new(), range.start);
        let literal = |range: Range<usize>| {
            let source = self.slice(range);
            (!source.text.is_empty()).then(|| Expr::Str(htmlize::unescape(source.text).into(), source.line))
        };
        for (whole, code) in self.expressions[first..].iter().take_while(|(whole, _)| whole.start < range.end) {
            parts.extend(literal(at..whole.start));
            parts.push(lower::expression(self.slice(code.clone())));
            at = whole.end;
        }
        parts.extend(literal(at..range.end));
        parts
    }

    fn element(&mut self, node: Node) -> Expr {
        let Some(open) = node.child(0) else { return Expr::Undefined };
        let name = open.named_child(0).unwrap_or(open);
        let body = node.named_child(1).filter(|body| body.kind() == "raw_text").map(|body| body.byte_range());
        self.note(name.byte_range());
        let written: Vec<_> =
            open.named_children(&mut open.walk()).filter(|child| child.kind() == "attribute").collect();
        let attributes: Vec<_> = written.into_iter().flat_map(|attribute| self.attribute(attribute)).collect();
        let children = match (self.text(name), body) {
            ("script", Some(body)) => self.script_element(body, &attributes),
            ("style", body) => self.style_element(body.unwrap_or(node.end_byte()..node.end_byte()), &attributes),
            ("pre" | "textarea", _) => {
                self.note_exactly(open.end_byte()..node.end_byte());
                self.content(node)
            }
            _ => self.content(node),
        };
        let span = self.span(node);
        self.tokens.iter_mut().for_each(|tokens| tokens.push(span.end - 1, ">"));
        let line = self.line(node.start_byte());
        Expr::Element(Box::new(Element { tag: self.text(name).into(), attributes, children, line, span }))
    }

    fn script_element(&mut self, body: Range<usize>, attributes: &[Prop]) -> Vec<Expr> {
        let value = |name| super::syntax::prop(attributes, name).map(|value| value.as_str().unwrap_or(""));
        if let Some(kind) = value("type").filter(|&kind| kind != "module" && !kind.contains("script")) {
            self.note(body.clone());
            // Code may take a target from it, or show it. Its texts are not known to be on the page.
            let is_read = kind == "application/json" || kind == "text/html" || kind.ends_with("template");
            let Source { text, line, .. } = self.slice(body);
            let paths = text.split(['"', '\'']).filter(|string| is_read && string.starts_with('/'));
            return paths.map(|path| link(path, Vec::new(), line)).collect();
        }
        let is_module_level = match self.grammar {
            Grammar::Vue => value("setup").is_none(),
            _ => value("module").is_some() || value("context") == Some("module"),
        };
        let has_jsx = value("lang").is_some_and(|language| language.ends_with('x'));
        self.code(body, if has_jsx { Grammar::Tsx } else { Grammar::TypeScript }, is_module_level);
        Vec::new()
    }

    fn code(&mut self, range: Range<usize>, grammar: Grammar, is_module_level: bool) {
        let (items, exports) = (self.script.items.len(), self.script.exports.len());
        lower::module(self.script, grammar, self.slice(range), self.tokens.as_deref_mut());
        if !is_module_level {
            self.script.exports.truncate(exports);
            self.setup.extend(self.script.items.drain(items..).map(|item| item.stmt));
        }
    }

    fn style_element(&mut self, body: Range<usize>, attributes: &[Prop]) -> Vec<Expr> {
        let has = |name| attributes.iter().any(|attribute| attribute.name() == name);
        let source = self.slice(body);
        let mut style = style::read(source.text, source.line);
        let bound = source.text.match_indices("v-bind(").filter_map(|(at, opener)| {
            source.text[at + opener.len()..].split_once([';', '}', '\n']).map(|(code, _)| code)
        });
        self.setup.extend(bound.flat_map(names_in).map(Stmt::Expr));
        if let Some(src) = super::syntax::prop(attributes, "src").and_then(Expr::as_str) {
            style.loads.push(Expr::call(style::LOAD, vec![Expr::Str(src.into(), source.line)], source.line));
        }
        let is_global = match self.grammar {
            Grammar::Html => false,
            Grammar::Vue => style.escapes_scope || !has("scoped") && !has("module"),
            _ => style.escapes_scope || has("global") || has("is:global"),
        };
        if is_global && (style.hash != 0 || !style.loads.is_empty()) {
            let (hash, loads) = self.script.global_style.get_or_insert_default();
            *hash = mix(*hash, style.hash);
            loads.append(&mut style.loads);
        } else if let Some(tokens) = &mut self.tokens {
            tokens.push(source.offset, &style.hash.to_string());
        }
        vec![Expr::Other(style.loads)]
    }

    /// The attribute under its plain name, and the directive that it may be.
    fn attribute(&mut self, node: Node) -> Vec<Prop> {
        let Some(name_node) = node.named_child(0) else { return Vec::new() };
        let value_node = node
            .named_child(1)
            .and_then(|value| if value.child_count() > 0 { value.named_child(0) } else { Some(value) });
        let written = self.text(name_node);
        let (line, span) = (self.line(node.start_byte()), self.span(node));
        let prop = |key: Option<&str>, value| Prop { key: key.map(Box::from), value, is_getter: false, line, span };
        self.note(name_node.byte_range());
        if written.starts_with("{...") {
            let inside = name_node.start_byte() + "{...".len()..name_node.end_byte() - "}".len();
            return vec![prop(None, Expr::Spread(Box::new(lower::expression(self.slice(inside)))))];
        }
        if written.starts_with('{') {
            let shorthand = written.trim_matches(['{', '}']);
            return vec![prop(
                Some(shorthand),
                self.interpolated(name_node.byte_range()).pop().unwrap_or(Expr::Undefined),
            )];
        }
        let bound = ["v-bind:", ":", "[attr.", "[(", "[", "*"].iter().find_map(|prefix| written.strip_prefix(prefix));
        let name = bound.map_or(written, |name| name.trim_end_matches([']', ')']));
        let is_code = self.grammar != Grammar::Svelte
            && (bound.is_some() || written.starts_with(['@', '#', '(']) || written.starts_with("v-"));
        let value = match value_node.map(|value| value.byte_range()) {
            None if is_code => Expr::Name(name.into()),
            None => Expr::Bool(true),
            Some(range) => {
                // A formatter rearranges code, classes and styles.
                if is_code || matches!(name, "class" | "style") || self.slice(range.clone()).text.contains(['{', '\n'])
                {
                    self.note(range.clone());
                } else {
                    self.note_exactly(range.clone());
                }
                let range = self.past_a_method_named_import(written, range);
                let code = || lower::expression(self.slice(range.clone()));
                match () {
                    () if is_code => code(),
                    // A server's tags in it are holes only in its text.
                    () if self.grammar == Grammar::Html && holds_a_script(name) => {
                        Expr::Array(vec![code(), self.attribute_text(range.clone())])
                    }
                    () => self.attribute_text(range.clone()),
                }
            }
        };
        let directive = name
            .split_once(':')
            .map_or(name, |(prefix, action)| if prefix.starts_with("v-") { prefix } else { action });
        let directive = directive.split(['.', '|']).next().unwrap_or(directive);
        if self.grammar == Grammar::Vue && name == "is" {
            return vec![prop(None, Expr::call(DYNAMIC_COMPONENT, vec![value], line))];
        }
        let mut props = vec![prop(Some(name), value)];
        // Svelte's `use:actions.focus`, and Vue's `:[key]`.
        let code = match self.grammar {
            Grammar::Svelte => written.split_once(':').filter(|(_, action)| action.contains('.')),
            Grammar::Vue => written.split_once('['),
            // Angular's `*ngFor="let x of list | pipe"` is no expression.
            _ if written.starts_with('*') => value_node.and_then(|value| self.text(value).split_once('|')),
            _ => None,
        };
        props.extend(code.into_iter().flat_map(|(_, code)| names_in(code)).map(|name| prop(None, name)));
        if self.grammar == Grammar::Html || directive != name || name.starts_with("v-") {
            props.push(prop(None, Expr::call(DIRECTIVE, vec![Expr::Str(directive.into(), line)], line)));
        }
        props
    }

    /// Angular's `(click)="import(row)"` calls the component's own method, and loads nothing.
    fn past_a_method_named_import(&self, attribute: &str, value: Range<usize>) -> Range<usize> {
        let calls_it = attribute.starts_with('(') && self.slice(value.clone()).text.starts_with("import(");
        if calls_it { value.start + "import".len()..value.end } else { value }
    }

    /// A quoted value, in which `{{ x }}` has not been masked.
    fn attribute_text(&self, range: Range<usize>) -> Expr {
        let source = self.slice(range.clone());
        let mut parts = self.interpolated(range);
        if self.grammar == Grammar::Html && source.text.contains("{{") {
            let pieces = source.text.split("{{").flat_map(|piece| piece.splitn(2, "}}")).enumerate();
            let part = |(index, text): (usize, &str)| match index % 2 {
                0 => Expr::Str(text.into(), source.line),
                _ => lower::expression(Source { text, ..source }),
            };
            parts = pieces.map(part).collect();
        }
        if parts.len() == 1 { parts.remove(0) } else { Expr::Concat(parts, source.line) }
    }
}

fn link(target: &str, children: Vec<Expr>, line: Line) -> Expr {
    let span = Span::default();
    let href = Prop { key: Some("href".into()), value: Expr::Str(target.into(), line), is_getter: false, line, span };
    Expr::Element(Box::new(Element { tag: "a".into(), attributes: vec![href], children, line, span }))
}

/// The browser's handlers, and Alpine's and htmx's attributes.
fn holds_a_script(attribute: &str) -> bool {
    SCRIPT_PREFIXES.iter().any(|prefix| attribute.starts_with(prefix))
}
