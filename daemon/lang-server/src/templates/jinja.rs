//! The tags of Jinja's and Django's templates.

use base::pattern::HOLE_STR;
use facts::program::{Reference, Root};
use facts::symbols::ROUTE_NAME;
use facts::{Line, MarkKind};

use super::branches::Fork;
use super::html::{TEMPLATE, WIDGET};
use super::scan::{Output, Token};
use super::{Tags, helper_key, is_file_name, member_key};

const LOADERS: &[&str] = &["extends", "include", "import", "from"];
/// Filters and arguments that take a member's name as a string.
const MEMBER_READERS: &[&str] =
    &["dictsort", "dictsortreversed", "attr", "attribute", "selectattr", "rejectattr", "groupby"];
/// Filters that take the name of another filter, or of a test.
const FILTER_TAKERS: &[&str] = &["map", "select", "reject", "selectattr", "rejectattr"];
/// Tags that take arguments and show nothing of their own. Any other may show markup.
const SILENT_TAGS: &[&str] = &[
    "autoescape",
    "blocktrans",
    "blocktranslate",
    "cache",
    "compress",
    "do",
    "extends",
    "filter",
    "from",
    "import",
    "language",
    "load",
    "localize",
    "macro",
    "set",
    "trans",
    "with",
];
const ROUTE_KEYS: &[&str] = &["url", "route", "view", "endpoint", "link", "href"];
const TRANSLATORS: &[&str] = &["trans", "translate", "_", "gettext"];

/// A route's name as marks spell it: `shop:cart` for Flask's `shop.cart` and Django's `eu:shop:cart`.
pub fn route_link(name: &str) -> String {
    let parts: Vec<_> = name.split(['.', ':']).filter(|part| !part.is_empty()).collect();
    format!("{ROUTE_NAME}{}", parts[parts.len().saturating_sub(2)..].join(":"))
}

pub fn read(tokens: &[Token], is_statement: bool, line: Line, tags: &mut Tags) -> Output {
    use Token::{Sign, String, Word};
    let mut output = if is_statement { of_a_statement(tokens) } else { Output::Unknown };
    let uses = |words: &[&str]| tokens.iter().any(|token| matches!(token, Word(word) if words.contains(word)));
    let mut rest = tokens;
    while let [token, after @ ..] = rest {
        let is_first = rest.len() == tokens.len();
        let mut shown = None;
        if let (Word(key), [Sign('=' | '('), String(name), ..]) = (token, after)
            && let Some(kind) = as_a_routes_name(key, name)
        {
            tags.guesses.push((kind, route_link(name), line));
        }
        rest = match (token, after) {
            (Word("comment"), _) if is_statement && is_first => return Output::Comment("endcomment"),
            (Word("static"), [String(path), rest @ ..] | [Sign('('), String(path), rest @ ..])
            | (
                Word("url_for"),
                [Sign('('), String("static"), Sign(','), Word(_), Sign('='), String(path), rest @ ..],
            ) => {
                tags.references.push(Root::Module((*path).into()).into());
                shown = Some(HOLE_STR.to_owned());
                rest
            }
            (
                Word(word),
                [String(name), rest @ ..]
                | [Sign('('), String(name), rest @ ..]
                | [Sign('('), Word("endpoint"), Sign('='), String(name), rest @ ..],
            ) if *word == "url" || word.ends_with("url_for") => {
                tags.links.push((route_link(name), line));
                shown = Some(route_link(name));
                rest
            }
            (Word(word), [String(text), rest @ ..] | [Sign('('), String(text), rest @ ..])
                if TRANSLATORS.contains(word) =>
            {
                tags.strings.push(((*text).to_owned(), line));
                shown = Some((*text).to_owned());
                rest
            }
            (Word("url"), _) if is_statement && is_first => {
                tags.guesses.push((MarkKind::Navigation, route_link(HOLE_STR), line));
                shown = Some(HOLE_STR.to_owned());
                after
            }
            (Word("by"), [Word(members), rest @ ..]) if matches!(tokens, [Word("regroup"), ..]) => {
                tags.references.extend(members.split('.').map(member));
                rest
            }
            (Word(word), _) => {
                let mut names = word.split('.');
                tags.references.extend(names.next().map(helper).into_iter().chain(names.map(member)));
                after
            }
            (String(string), _) if is_file_name(string) => {
                tags.references.push(Root::Files((*string).into()).into());
                after
            }
            (String(string), _) => {
                if matches!(after, [Sign(']'), ..]) || uses(MEMBER_READERS) {
                    tags.references.extend(string.split('.').map(member));
                }
                tags.references.extend(uses(FILTER_TAKERS).then(|| helper(string)));
                tags.strings.push(((*string).to_owned(), line));
                after
            }
            (Sign(_), _) => after,
        };
        if let Some(text) = shown.filter(|_| is_first && !uses(&["as"])) {
            output = Output::Text(text);
        }
    }
    if let ([Word(loader), name @ ..], true) = (tokens, is_statement)
        && LOADERS.contains(loader)
    {
        tags.references.push(Root::Files(loaded_name(name).into()).into());
    }
    output
}

fn of_a_statement(tokens: &[Token]) -> Output {
    match tokens {
        [Token::Word("if" | "for"), ..] => Output::Fork(Fork::Start),
        [Token::Word("elif"), ..] => Output::Fork(Fork::Next),
        [Token::Word("else" | "empty"), ..] => Output::Fork(Fork::Else),
        [Token::Word("endif" | "endfor"), ..] => Output::Fork(Fork::End),
        [Token::Word("include" | "block"), ..] => Output::Markup(TEMPLATE),
        [.., Token::Word("as"), _] => Output::Nothing,
        [Token::Word(tag), _, ..] if !tag.starts_with("end") && !SILENT_TAGS.contains(tag) => Output::Markup(WIDGET),
        _ => Output::Nothing,
    }
}

/// An included template or a macro may make a URL of what it is given. A bare word may as well be an icon's,
/// so it requests nothing, and leads somewhere only on a click.
fn as_a_routes_name(key: &str, text: &str) -> Option<MarkKind> {
    let is_telling = text.contains(['.', ':']) || ROUTE_KEYS.iter().any(|word| key.contains(word));
    let is_a_name = !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "_-.:".contains(letter));
    (is_a_name && !key.ends_with("url_for")).then_some(if is_telling { MarkKind::Link } else { MarkKind::Place })
}

fn member(name: &str) -> Reference {
    Root::Published(member_key(name).into()).into()
}

fn helper(name: &str) -> Reference {
    Root::Published(helper_key(name).into()).into()
}

/// `"parts/" ~ kind ~ ".html"` and `"parts/"|add:kind` have holes.
fn loaded_name(tokens: &[Token]) -> String {
    let ends = |token: &Token| matches!(token, Token::Word("with" | "without" | "import" | "as" | "only" | "ignore"));
    let pieces = tokens.iter().take_while(|token| !ends(token)).map(|token| match token {
        Token::String(text) => *text,
        Token::Word("add") | Token::Sign(_) => "",
        Token::Word(_) => HOLE_STR,
    });
    pieces.collect()
}
