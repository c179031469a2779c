//! The actions of Go's html/template and text/template.

use facts::Line;
use facts::program::Root;

use super::Tags;
use super::branches::Fork;
use super::html::TEMPLATE;
use super::scan::{Output, Token};
use crate::text;

pub fn read(tokens: &[Token], line: Line, tags: &mut Tags) -> Output {
    let mut rest = tokens;
    if let [Token::Word(keyword @ ("define" | "template" | "block" | "include")), Token::String(name), after @ ..] =
        tokens
    {
        if matches!(*keyword, "define" | "block") {
            tags.defined.push((*name).to_owned());
        }
        if *keyword != "define" {
            tags.references.push(Root::Files((*name).into()).into());
        }
        rest = after;
    }
    for token in rest {
        match token {
            Token::Word(word) => {
                let members = word.split('.').skip(1).filter(|member| !member.is_empty());
                tags.references.extend(members.map(|member| Root::Published(format!("go .{member}").into()).into()));
            }
            Token::String(string) => tags.strings.push(((*string).to_owned(), line)),
            Token::Sign(_) => {}
        }
    }
    match tokens {
        [Token::Word("if" | "with" | "range" | "block"), ..] => Output::Fork(Fork::Start),
        [Token::Word("else")] => Output::Fork(Fork::Else),
        [Token::Word("else"), ..] => Output::Fork(Fork::Next),
        [Token::Word("end"), ..] => Output::Fork(Fork::End),
        [Token::Word("template"), ..] => Output::Markup(TEMPLATE),
        [Token::Word("define" | "break" | "continue"), ..] => Output::Nothing,
        [Token::Word(_), Token::Sign(':' | '='), ..] => Output::Nothing,
        [Token::Word("printf"), Token::String(format), ..] if format.starts_with('/') => {
            Output::Text(text::pattern(&text::printed(format, Vec::new())))
        }
        [Token::String(text)] => Output::Text((*text).to_owned()),
        _ => Output::Unknown,
    }
}
