//! What markup may use where it is not parsed: after an error, or in a template of another language.

use super::DIRECTIVE;
use crate::extract::Grammar;
use crate::extract::syntax::{Element, Expr, prop};

/// Whether one of a component's blocks is a template in a language such as Pug.
pub fn is_foreign(blocks: &[Expr]) -> bool {
    let has_language = |block: &Element| {
        let language = prop(&block.attributes, "lang").and_then(Expr::as_str);
        &*block.tag == "template" && language.is_some_and(|language| language != "html")
    };
    blocks.iter().any(|block| matches!(block, Expr::Element(block) if has_language(block)))
}

/// What was not read would be a lost edge, so every word counts as a tag and as a name, and every quoted path too.
pub fn salvaged(grammar: Grammar, text: &str) -> Vec<Expr> {
    let tags = words(text, "-").map(|word| Expr::call(DIRECTIVE, vec![Expr::Str(word.into(), 1)], 1));
    let names = names_in(if grammar == Grammar::Vue { text } else { "" });
    let is_path = |piece: &&str| piece.starts_with('/') && !piece.contains([' ', '\n', '>']);
    let paths = text.split(['"', '\'']).filter(is_path).map(|path| Expr::Str(path.into(), 1));
    // A string that is an element's child would be its text.
    tags.chain(names).chain([Expr::Array(paths.collect())]).collect()
}

pub fn names_in(code: &str) -> impl Iterator<Item = Expr> {
    words(code, "$_").map(|word| Expr::Name(word.into()))
}

fn words<'a>(text: &'a str, joiners: &'static str) -> impl Iterator<Item = &'a str> {
    text.split(move |letter: char| !letter.is_alphanumeric() && !joiners.contains(letter))
        .filter(|word| !word.is_empty())
}
