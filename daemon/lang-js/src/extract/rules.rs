//! Two versions of a file's page-wide styles, compared by top-level rule.

use rustc_hash::FxHashSet;

use super::Grammar;
use super::style::token_length;

/// At-rules that only put a condition on the rules inside them, as a mixin does with the place that includes it.
const CONDITIONS: &[&str] = &["@media", "@supports", "@layer", "@container", "@mixin"];

/// Inside a rule, these reach elements that need not be under its selector.
const ESCAPES: &[&str] = &["@at-root", "@keyframes", "@font-face", "@property", "global"];

/// A rule or another statement, with the conditions around it. White space is one blank.
#[derive(PartialEq, Eq, Hash)]
struct Statement<'a> {
    conditions: Vec<&'a str>,
    tokens: Vec<&'a str>,
}

/// As [`facts::Language::changed_rules`].
pub fn changed(grammar: Grammar, old: &str, new: &str) -> Option<Vec<Vec<String>>> {
    let (old, new) = (statements(grammar, old)?, statements(grammar, new)?);
    let (before, after): (FxHashSet<_>, FxHashSet<_>) = (old.iter().collect(), new.iter().collect());
    // A later rule wins, so where the order changes, any may apply differently.
    let keeps_order = old.iter().filter(|own| after.contains(own)).eq(new.iter().filter(|own| before.contains(own)));
    let differing = old.iter().chain(&new).filter(|own| !(keeps_order && before.contains(own) && after.contains(own)));
    let mut selectors = differing.map(selectors).collect::<Option<Vec<_>>>()?.concat();
    selectors.sort();
    selectors.dedup();
    Some(selectors)
}

/// None where braces do not say what belongs to which rule.
fn statements(grammar: Grammar, text: &str) -> Option<Vec<Statement<'_>>> {
    let blocks = match grammar {
        Grammar::Css => vec![text],
        Grammar::Vue => unscoped_blocks(text)?,
        _ => return None,
    };
    let (mut found, mut tokens, mut conditions, mut depth) = (Vec::new(), Vec::new(), Vec::<Vec<&str>>::new(), 0usize);
    for token in blocks.into_iter().flat_map(scan) {
        match token {
            " " if tokens.last().is_none_or(|last| matches!(*last, " " | "{" | "}" | ";")) => continue,
            "{" if depth == 0 && CONDITIONS.contains(tokens.first()?) => {
                conditions.push(std::mem::take(&mut tokens));
                continue;
            }
            "}" if depth == 0 && !tokens.is_empty() => return None,
            "}" if depth == 0 => {
                conditions.pop()?;
                continue;
            }
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        tokens.push(token);
        if depth == 0 && matches!(token, "}" | ";") {
            found.push(Statement { conditions: conditions.concat(), tokens: std::mem::take(&mut tokens) });
        }
    }
    (tokens.is_empty() && conditions.is_empty()).then_some(found)
}

/// None where a block's rules lie in another file, or a scoped one has rules that leave it.
fn unscoped_blocks(component: &str) -> Option<Vec<&str>> {
    let mut blocks = Vec::new();
    for element in component.split("<style").skip(1) {
        let (attributes, rest) = element.split_once('>').filter(|(attributes, _)| !attributes.contains("src="))?;
        let body = rest.split_once("</style>").filter(|(body, _)| !body.contains(":global"))?.0;
        blocks.extend((!attributes.contains("scoped") && !attributes.contains("module")).then_some(body));
    }
    Some(blocks)
}

fn scan(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_bare_url = rest.starts_with("url(") && !rest[4..].starts_with(['"', '\'']);
        let length = if is_bare_url { rest.find(')').map_or(rest.len(), |end| end + 1) } else { token_length(rest) };
        let token;
        (token, rest) = rest.split_at(length);
        let is_blank = token.trim().is_empty() || token.starts_with("/*") || token.starts_with("//");
        (length > 0).then_some(if is_blank { " " } else { token })
    })
}

/// None for what is no plain rule.
fn selectors(Statement { conditions, tokens }: &Statement) -> Option<Vec<Vec<String>>> {
    let (head, body) = tokens.split_at(tokens.iter().position(|token| *token == "{")?);
    let is_mixin = head.array_windows().any(|[name, next]| name.starts_with('.') && *next == "(");
    // In a mixin, `&` is whatever includes it.
    let has_unknown_parent = conditions.contains(&"@mixin") && head.iter().any(|token| token.contains('&'));
    if is_mixin
        || has_unknown_parent
        || head.iter().any(|token| token.starts_with(['@', '$']) || token.ends_with(['#', '@', '\\']))
        || body.iter().any(|token| ESCAPES.contains(token))
    {
        return None;
    }
    let (mut selectors, mut depth) = (vec![Vec::new()], 0usize);
    for &token in head {
        match token {
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            // `:not(.a)` and `:is(.a, p)` apply without the class.
            _ if depth > 0 => {}
            "," => selectors.push(Vec::new()),
            _ => selectors
                .last_mut()?
                .extend(token.split('.').skip(1).filter_map(|class| class.split('#').next()).map(str::to_owned)),
        }
    }
    Some(selectors)
}
