//! Text to oxc's tree. The parser stops at its first error, so text that is being typed, or is in a dialect such as
//! Flow or Angular's, is mended until it parses. A repair moves no offset.

use std::{iter, panic, thread};

use oxc_allocator::{Allocator, Vec as ArenaVec};
use oxc_ast::ast::Program;
use oxc_parser::config::TokensParserConfig;
use oxc_parser::{ParseOptions, Parser, Token};
use oxc_span::{GetSpan, SourceType, Span};

use crate::extract::{Grammar, STACK_BYTES};

/// The parser recurses without a limit, and each byte of `!!!…` or `a=a=…` takes it a level deeper.
const STACK_PER_BYTE: usize = 512;
/// What dialects add to the language, and gaps.
const SIGNS: &[u8] = b":?|+* \t";
/// A repair is taken at once if this many bytes after it parse.
const CLEAN_RUN: u32 = 80;
/// How many bytes may be parsed again in search of repairs, before all the text counts as lost.
const MENDING_BUDGET: usize = 32 << 20;
/// What an attempt costs at least, in such bytes.
const ATTEMPT_COST: usize = 16 << 10;

pub struct Parsed<'a> {
    pub program: Program<'a>,
    pub tokens: ArenaVec<'a, Token>,
    /// The stretches that were overwritten.
    pub mended: Vec<Span>,
    /// Where the first error is.
    pub error: Option<Span>,
}

#[derive(Clone, Copy)]
pub struct Fault {
    token: Span,
    /// The bracket or tag that was never closed.
    opening: Option<Span>,
}

/// Blanks a stretch, and writes this at its start.
struct Repair(Span, u8);

/// Runs `work` where there is stack enough for anything of the text's length.
pub fn with_room_to_parse<T: Send>(text: &str, work: impl FnOnce() -> Result<T, String> + Send) -> Result<T, String> {
    let needed = text.len() * STACK_PER_BYTE;
    if needed <= STACK_BYTES / 2 {
        return work();
    }
    thread::scope(|scope| {
        let worker = thread::Builder::new().stack_size(needed + STACK_BYTES).spawn_scoped(scope, work);
        let worker = worker.map_err(|error| format!("there is no room to parse it ({error})"))?;
        worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

impl<'a> Parsed<'a> {
    /// An error after which the parser reads on to the end loses nothing, and is passed over.
    pub fn sound(allocator: &'a Allocator, grammar: Grammar, text: &'a str) -> Result<Self, Fault> {
        let dialect = if grammar == Grammar::TypeScript { SourceType::ts() } else { SourceType::tsx() };
        let options = ParseOptions { preserve_parens: false, ..ParseOptions::default() };
        let parser = Parser::new(allocator, text, dialect.with_unambiguous(true)).with_options(options);
        let parsed = parser.with_config(TokensParserConfig).parse();
        let program = parsed.program;
        let ends = [program.body.last().map(GetSpan::span), program.comments.last().map(|comment| comment.span)];
        let is_read_through = ends.into_iter().flatten().any(|last| last.end as usize >= text.trim_end().len());
        if !parsed.panicked && (parsed.diagnostics.is_empty() || is_read_through) {
            return Ok(Self { program, tokens: parsed.tokens, mended: Vec::new(), error: None });
        }
        let faults = parsed.diagnostics.iter().filter_map(|diagnostic| {
            let places = || diagnostic.labels.iter().map(|label| label.span());
            let token = places().max_by_key(|place| place.start)?;
            let opening = places().find(|place| place.start < token.start);
            Some(Fault { token: if token.is_empty() { token_after(text, token.start) } else { token }, opening })
        });
        let whole = Fault { token: Span::new(0, text.len() as u32), opening: None };
        Err(faults.max_by_key(|fault| fault.token.start).unwrap_or(whole))
    }

    pub fn mending(allocator: &'a Allocator, grammar: Grammar, text: &'a str) -> Self {
        let fault = match Self::sound(allocator, grammar, text) {
            Ok(parsed) => return parsed,
            Err(fault) => fault,
        };
        let mut mender =
            Mender { grammar, first_text: text, text: text.to_owned(), mended: Vec::new(), budget: MENDING_BUDGET };
        let mut left = Some(fault);
        while let Some(fault) = left {
            left = mender.mend(fault);
        }
        let Ok(parsed) = Self::sound(allocator, grammar, allocator.alloc_str(&mender.text)) else {
            unreachable!("the mended text has just been parsed")
        };
        Self { mended: mender.mended, error: Some(fault.token), ..parsed }
    }
}

struct Mender<'a> {
    grammar: Grammar,
    first_text: &'a str,
    text: String,
    mended: Vec<Span>,
    budget: usize,
}

impl Mender<'_> {
    /// Makes the least repair after which the parser reads on for a while, or else the one that takes it furthest.
    /// Gives the next fault, which lies further on.
    fn mend(&mut self, fault: Fault) -> Option<Fault> {
        let mut best = None;
        let mut longest_run = 0;
        for Repair(stretch, first) in repairs(&self.text, fault) {
            // A blank may stand for part of a letter, and a repair's ends are ends in the first text too.
            if self.first_text.get(stretch.start as usize..stretch.end as usize).is_none() {
                continue;
            }
            let Some(budget) = self.budget.checked_sub(self.text.len().max(ATTEMPT_COST)) else { break };
            self.budget = budget;
            let text = overwritten(&self.text, stretch, first);
            let next = Parsed::sound(&Allocator::default(), self.grammar, &text).err();
            let past = stretch.end.max(fault.token.start + 1);
            let run = next.map_or(u32::MAX, |next| (next.token.start + 1).saturating_sub(past));
            // A line may have several signs, and nothing is lost with one, so any progress will do.
            let is_lossless = stretch.source_text(&self.text).bytes().all(|byte| SIGNS.contains(&byte));
            let run = if is_lossless && run > 0 { u32::MAX } else { run };
            if run > longest_run {
                (longest_run, best) = (run, Some((text, stretch, next)));
            }
            if run >= CLEAN_RUN {
                break;
            }
        }
        let everything = (String::new(), Span::new(0, self.text.len() as u32), None);
        let (text, stretch, next) = best.unwrap_or(everything);
        self.text = text;
        self.mended.push(stretch);
        next
    }
}

/// A missing semicolon is reported where it should be, and not at what stands there instead.
fn token_after(text: &str, at: u32) -> Span {
    let rest = text[at as usize..].trim_start();
    let word = rest.len() - rest.trim_start_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len();
    Span::sized((text.len() - rest.len()) as u32, word.max(rest.ceil_char_boundary(1)) as u32)
}

/// The least first. None of them blanks all the text.
fn repairs(text: &str, Fault { token, opening }: Fault) -> Vec<Repair> {
    let before = &text[..token.start as usize];
    let gap = before.ends_with([' ', '\t']).then(|| Span::new(token.start - 1, token.start));
    let commas = gap.into_iter().chain([token]).map(|stretch| Repair(stretch, b','));
    let last_read = before.trim_end().char_indices().next_back().map(|(at, _)| at);
    let last_sign = last_read.filter(|&at| SIGNS.contains(&text.as_bytes()[at])).map(|at| Span::sized(at as u32, 1));
    let places = [Some(before.len()), last_read, opening.map(|opening| opening.start as usize)];
    let mut stretches: Vec<_> = places.into_iter().flatten().flat_map(|at| blocks_around(text, at)).collect();
    stretches.sort_by_key(|stretch| (stretch.size(), stretch.start));
    stretches.dedup();
    let blanks = iter::once(token).chain(last_sign).chain(stretches).map(|stretch| Repair(stretch, b' '));
    let is_part = |Repair(stretch, _): &Repair| !stretch.is_empty() && (stretch.size() as usize) < text.trim().len();
    commas.chain(blanks).filter(is_part).collect()
}

/// The line at this offset, then ever wider runs of lines that are indented further than those around them, and last
/// the statement of the module.
fn blocks_around(text: &str, at: usize) -> Vec<Span> {
    let indent = |line: &str| if line.trim().is_empty() { usize::MAX } else { line.len() - line.trim_start().len() };
    let mut start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let mut end = text[at..].find('\n').map_or(text.len(), |length| at + length + 1);
    let mut blocks = vec![Span::new(start as u32, end as u32)];
    let mut depth = indent(&text[start..end]);
    while depth != usize::MAX {
        let is_inside = |line: &&str| indent(line) >= depth.max(1);
        start -= text[..start].split_inclusive('\n').rev().take_while(is_inside).map(str::len).sum::<usize>();
        end += text[end..].split_inclusive('\n').take_while(is_inside).map(str::len).sum::<usize>();
        let head = text[..start].split_inclusive('\n').next_back().filter(|_| depth > 0);
        let Some(head) = head else {
            let tail = text[end..].split_inclusive('\n').next().filter(|line| line.starts_with(['}', ')', ']']));
            blocks.push(Span::new(start as u32, (end + tail.map_or(0, str::len)) as u32));
            break;
        };
        blocks.push(Span::new(start as u32, end as u32));
        (start, depth) = (start - head.len(), indent(head));
    }
    blocks
}

fn overwritten(text: &str, stretch: Span, first: u8) -> String {
    let old = stretch.source_text(text).bytes();
    let new = old.enumerate().map(|(at, byte)| match byte {
        b'\n' => '\n',
        _ if at == 0 => char::from(first),
        _ => ' ',
    });
    [&text[..stretch.start as usize], &new.collect::<String>(), &text[stretch.end as usize..]].concat()
}
