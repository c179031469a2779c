//! GraphQL documents: the files that they include, and the fragments that they define and spread.

use super::style::LOAD;
use super::syntax::{DEFAULT, Expr, Item, Pattern, Script, Span, Stmt};
use super::tokens::Tokens;

/// The tags and functions that take a document.
pub const TAGS: &[&str] = &["gql", "graphql"];

pub fn document(script: &mut Script, text: &str, tokens: Option<&mut Tokens>) {
    if let Some(tokens) = tokens {
        tokens.push_words(0, text);
    }
    let mut parts = vec![Expr::call(TAGS[0], vec![Expr::Str(text.into(), 1)], 1)];
    // Both `#import "./a.graphql"` and `# import A from "a.graphql"`.
    for (text, line) in text.lines().zip(1..) {
        let comment = text.trim_start().strip_prefix('#').filter(|comment| comment.trim_start().starts_with("import"));
        if let Some(path) = comment.and_then(|comment| comment.split(['"', '\'']).nth(1)) {
            let beside = (!path.starts_with('.')).then(|| format!("./{path}"));
            let paths = [path].into_iter().chain(beside.as_deref());
            parts.extend(paths.map(|path| Expr::call(LOAD, vec![Expr::Str(path.into(), line)], line)));
        }
    }
    let stmt = Stmt::Let(Pattern::Name(DEFAULT.into()), Some(Expr::Other(parts)));
    script.items.push(Item { stmt, span: Span { start: 0, end: 1 }, line: 1 });
    script.exports.push((DEFAULT.into(), DEFAULT.into()));
}

pub fn defined_fragments(text: &str) -> Vec<&str> {
    let words: Vec<_> = text.split_whitespace().collect();
    words.windows(3).filter(|words| words[0] == "fragment" && words[2] == "on").map(|words| words[1]).collect()
}

pub fn spread_fragments(text: &str) -> impl Iterator<Item = &str> {
    let is_end = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let names = text.split("...").skip(1).filter_map(move |rest| rest.trim_start().split(is_end).next());
    names.filter(|name| !matches!(*name, "" | "on"))
}
