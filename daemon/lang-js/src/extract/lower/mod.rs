//! Script text to a [`Script`], through oxc's syntax tree.

mod class;
mod errors;
mod expr;
mod jsx;
mod module;
mod parse;
mod stmt;
mod types;

use oxc_allocator::Allocator;
use oxc_parser::Token;
use oxc_span::GetSpan;

pub use self::jsx::jsx_text;
use self::parse::{Parsed, with_room_to_parse};
pub use self::types::COMPILED_TYPE;
use super::syntax::{Expr, Line, Script, Span, Stmt};
use super::tokens::Tokens;
use super::{Grammar, MAX_NESTING};

/// Script text, and where it starts in its file.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a str,
    pub offset: u32,
    pub line: Line,
}

impl<'a> Source<'a> {
    pub fn whole(text: &'a str) -> Self {
        Self { text, offset: 0, line: 1 }
    }
}

/// Adds the imports, exports and statements of `source` to `script`.
pub fn module(script: &mut Script, grammar: Grammar, source: Source, mut tokens: Option<&mut Tokens>) {
    let read = with_room_to_parse(source.text, || {
        let allocator = Allocator::default();
        let parsed = Parsed::mending(&allocator, grammar, source.text);
        let reader = Reader::new(source, &parsed, tokens.as_deref_mut())?;
        reader.module(script, &parsed.program);
        reader.recover(script, &parsed, tokens);
        Ok(())
    });
    if let Err(problem) = read {
        script.problem = Some(problem);
    }
}

/// One expression or event handler from a template. What does not parse keeps the names and strings inside it.
pub fn expression(source: Source) -> Expr {
    let text = source.text.trim();
    if !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return if text == "false" { Expr::Bool(false) } else { Expr::Name(text.into()) };
    }
    let read = with_room_to_parse(source.text, || {
        let (allocator, wrapped) = (Allocator::default(), format!("({}\n)", source.text));
        let (text, parsed) = match Parsed::sound(&allocator, Grammar::Tsx, &wrapped) {
            Ok(parsed) => (&*wrapped, parsed),
            Err(_) => (source.text, Parsed::mending(&allocator, Grammar::Tsx, source.text)),
        };
        let reader = Reader::new(Source { text, ..source }, &parsed, None)?;
        let mut stmts = reader.body(&parsed.program.directives, &parsed.program.body);
        stmts.extend(parsed.mended.iter().flat_map(|&stretch| reader.words(stretch)).map(Stmt::Expr));
        Ok(match (stmts.pop(), stmts.is_empty()) {
            (Some(Stmt::Expr(expr)), true) => expr,
            (last, _) => stmt::thunk(stmts.into_iter().chain(last).collect()),
        })
    });
    read.unwrap_or_else(|_| {
        let whole = oxc_span::Span::sized(0, source.text.len() as u32);
        Expr::Other(Reader { source, tokens: &[], line_breaks: Vec::new() }.words(whole))
    })
}

/// Lowers the nodes of one tree.
struct Reader<'a> {
    source: Source<'a>,
    tokens: &'a [Token],
    line_breaks: Vec<u32>,
}

impl<'a> Reader<'a> {
    /// Fails for a tree that is too deep for the later stages, which recurse.
    fn new(source: Source<'a>, parsed: &'a Parsed<'a>, tokens: Option<&mut Tokens>) -> Result<Self, String> {
        match tokens {
            Some(tokens) => tokens.push_program(&parsed.program, &parsed.tokens, source.offset)?,
            None if source.text.len() <= MAX_NESTING as usize => {}
            None => Tokens::new(b"").push_program(&parsed.program, &[], source.offset)?,
        }
        let line_breaks = memchr::memchr_iter(b'\n', source.text.as_bytes()).map(|at| at as u32).collect();
        Ok(Self { source, tokens: &parsed.tokens, line_breaks })
    }

    fn text(&self, node: &impl GetSpan) -> &'a str {
        node.span().source_text(self.source.text)
    }

    fn span(&self, node: &impl GetSpan) -> Span {
        let span = node.span();
        Span { start: self.source.offset + span.start, end: self.source.offset + span.end }
    }

    fn line(&self, node: &impl GetSpan) -> Line {
        let start = node.span().start;
        self.source.line + self.line_breaks.partition_point(|&at| at < start) as Line
    }
}
