//! Text to a tree-sitter tree, within the limits and around the grammars' gaps.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Once;

use base::library::MAX_FILE_BYTES;
use memchr::memmem;
use mimalloc::sys::{mi_calloc, mi_free, mi_malloc, mi_realloc};
use tree_sitter::{Allocator, Language, Parser, Tree};

use super::{Grammar, MAX_NESTING};

/// Valid syntax that the TypeScript grammar rejects, each with a stand-in of the same length.
const STAND_INS: &[(&str, &str)] = &[
    ("&", "|"),
    ("export type *", "export      *"),
    ("import defer *", "import       *"),
    ("<in out ", "<       "),
    ("<in ", "<   "),
    ("<out ", "<    "),
    ("' with {", "';with_={"),
    ("\" with {", "\";with_={"),
];

/// In characters.
const MAX_IMPORT_TYPE: usize = 300;

/// How deep `<(` may nest.
const MAX_GUESSES: usize = 12;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(new_parser());
}

/// Parsing allocates for every node, which the C library's allocator is slow at.
fn new_parser() -> Parser {
    static ALLOCATOR: Once = Once::new();
    let allocator = Allocator { malloc: mi_malloc, calloc: mi_calloc, realloc: mi_realloc, free: mi_free };
    // SAFETY: the four are of one family, and align as `malloc` does. Whatever tree-sitter allocates comes from a
    // parser, and every parser is made below, after `call_once` has returned.
    ALLOCATOR.call_once(|| unsafe { tree_sitter::set_allocator(Some(allocator)) });
    Parser::new()
}

/// The tree of a script with every token in it, for those who compare or cut its text. It may hold error nodes.
/// Read every token's text from `text`, not from its kind.
pub fn parse(grammar: Grammar, text: &str) -> Result<Tree, String> {
    check_limits(text)?;
    let language = language(grammar);
    // These are common in unit tests, and the parser is slow to recover from them.
    let untyped = without_import_types(text);
    let tree = run(&language, &untyped)?;
    if !tree.root_node().has_error() {
        return check_depth(tree);
    }
    let masked = STAND_INS.iter().fold(untyped.to_string(), |text, (gap, stand_in)| text.replace(gap, stand_in));
    check_depth(if masked == untyped { tree } else { run(&language, &masked)? })
}

/// With a plain name for the `import('…')` in `typeof import('…')` and in `import('…').Box<T>`.
fn without_import_types(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for start in memmem::find_iter(text.as_bytes(), "import(") {
        let mut line = text[start..].char_indices().take(MAX_IMPORT_TYPE).take_while(|&(_, letter)| letter != '\n');
        let Some((length, _)) = line.find(|&(_, letter)| letter == ')') else { continue };
        let end = start + length + 1;
        let member = text[end..].strip_prefix('.').filter(|member| member.starts_with(char::is_uppercase));
        let is_generic = member.is_some_and(|member| member.trim_start_matches(char::is_alphanumeric).starts_with('<'));
        let is_one_string = text[start + "import(".len()..end - 1].trim().starts_with(['"', '\''])
            && text[start..end].matches(['"', '\'']).count() == 2;
        if is_one_string && (is_generic || text[..start].ends_with("typeof ")) {
            masked.to_mut().replace_range(start..end, &"_".repeat(end - start));
        }
    }
    masked
}

fn language(grammar: Grammar) -> Language {
    match grammar {
        Grammar::TypeScript => tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(),
        _ => tree_sitter_typescript::LANGUAGE_TSX.into(),
    }
}

pub(super) fn parse_html(text: &str) -> Result<Tree, String> {
    check_depth(run(&tree_sitter_html::LANGUAGE.into(), text)?)
}

/// The tree of a file in another language, within the same limits.
pub fn parse_other(language: &Language, text: &str) -> Result<Tree, String> {
    check_limits(text)?;
    check_depth(run(language, text)?)
}

pub(super) fn check_limits(text: &str) -> Result<(), String> {
    if text.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20));
    }
    if count(text, |byte| matches!(byte, 0..=8 | 14..=26)) * 100 > text.len() {
        return Err("it holds binary data".to_owned());
    }
    if nests_guesses(text) {
        return Err(format!("it nests more than {MAX_GUESSES} lists of type arguments that start with a bracket"));
    }
    if count(text, |byte| matches!(byte, b'(' | b'[' | b'{' | b'<')) <= MAX_NESTING as usize {
        return Ok(());
    }
    // Brackets in strings count too, so this only turns away what is far past the limit, or passes it in one run. A
    // parser's time grows with the square of such a run.
    let (mut open, mut run) = (0u32, 0);
    for bytes in text.as_bytes().windows(3) {
        match bytes {
            // After a name it starts a type's arguments or compares, and no end tag follows.
            [name, b'<', b'a'..=b'z' | b'A'..=b'Z'] if name.is_ascii_alphanumeric() => run += 1,
            [_, b'(' | b'[' | b'{', _] | [_, b'<', b'a'..=b'z' | b'A'..=b'Z'] => (open, run) = (open + 1, run + 1),
            [_, b')' | b']' | b'}', _] | [_, b'<', b'/'] | [_, b'/', b'>'] => (open, run) = (open.saturating_sub(1), 0),
            [_, b'>' | b';', _] => run = 0,
            _ => continue,
        }
        if open > 10 * MAX_NESTING || run > MAX_NESTING {
            return Err(too_deep());
        }
    }
    Ok(())
}

/// After each `<(` the parser tries a type and then an expression, so its time doubles with every level.
fn nests_guesses(text: &str) -> bool {
    if memchr::memmem::find_iter(text.as_bytes(), "<(").count() <= MAX_GUESSES {
        return false;
    }
    let (mut open, mut guesses) = (Vec::new(), 0);
    text.as_bytes().windows(2).any(|bytes| {
        match bytes {
            [before, b'('] => {
                open.push(*before == b'<');
                guesses += usize::from(*before == b'<');
            }
            [_, b')'] => guesses -= usize::from(open.pop() == Some(true)),
            _ => {}
        }
        guesses > MAX_GUESSES
    })
}

/// Sums in single bytes, which the compiler turns into vector instructions.
fn count(text: &str, is_counted: impl Fn(u8) -> bool) -> usize {
    let in_chunk = |chunk: &[u8]| chunk.iter().fold(0u8, |sum, &byte| sum + u8::from(is_counted(byte)));
    text.as_bytes().chunks(128).map(|chunk| usize::from(in_chunk(chunk))).sum()
}

fn run(language: &Language, text: &str) -> Result<Tree, String> {
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(language).map_err(|error| error.to_string())?;
        parser.parse(text, None).ok_or_else(|| "the parser gave up".to_owned())
    })
}

/// Later stages recurse, so the depth is checked with a cursor first.
fn check_depth(tree: Tree) -> Result<Tree, String> {
    let mut cursor = tree.walk();
    let mut depth = 0;
    'walk: loop {
        let could_exceed = depth + cursor.node().descendant_count() > MAX_NESTING as usize;
        if could_exceed && cursor.goto_first_child() {
            depth += 1;
            if depth > MAX_NESTING as usize {
                return Err(too_deep());
            }
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                break 'walk;
            }
            depth -= 1;
        }
    }
    drop(cursor);
    Ok(tree)
}

pub(super) fn too_deep() -> String {
    format!("it is nested more than {MAX_NESTING} levels deep")
}
