//! SQL, as far as it takes to tell which tables a statement changes the shape of.

use facts::{Line, MODULE, Role};

use super::{declare, query_key, touch};
use crate::{Builder, tables};

/// Statements that only frame the others.
const FRAMING: &[&str] = &["begin", "commit", "end", "start", "pragma", "set"];
/// Words between a verb and the name of what it is about.
const QUALIFIERS: &[&str] =
    &["or", "replace", "unique", "materialized", "virtual", "if", "not", "exists", "only", "concurrently"];

#[derive(Default)]
struct Statement<'a> {
    line: Line,
    /// Words, quoted names, strings and signs.
    tokens: Vec<&'a str>,
    /// From a comment such as `-- name: ListOrders :many`.
    name: Option<&'a str>,
}

pub(super) fn read(text: &str, out: &mut Builder) {
    let statements = statements(text);
    let words: Vec<_> = statements.iter().map(Statement::words).collect();
    // SQLite alters a table by copying it to a new one, which then takes its name.
    let renamed: Vec<_> = words.iter().filter_map(|words| renaming(words)).collect();
    out.traits().is_used_by_parts = true;
    for (statement, words) in statements.iter().zip(&words) {
        if statement.name.is_none() && words.first().is_some_and(|verb| FRAMING.contains(&verb.as_str())) {
            statement.tokens.iter().for_each(|token| out.salt(MODULE, token));
            continue;
        }
        let name = statement.name.map_or_else(|| words[..words.len().min(3)].join(" "), str::to_owned);
        let id = declare(out, &name, statement.line, &statement.tokens);
        let only_reads = words.first().is_some_and(|verb| verb == "select") && words.contains(&"from".to_owned());
        if statement.name.is_some() || only_reads || words.get(1).is_some_and(|kind| kind == "view") {
            tables::named_in_query(&format!("select {}", words.join(" "))).for_each(|key| out.refer_to_key(&key));
        }
        match (statement.name, reshaped(words, &renamed)) {
            (Some(query), _) => out.publish(&query_key(query), id),
            (None, Some(tables)) => tables.into_iter().for_each(|table| touch(out, id, table)),
            // A file that is one query is used by the code that names the file.
            (None, None) if only_reads && statements.len() == 1 => out.traits().is_used_by_parts = false,
            // Data, functions, triggers, extensions, and whatever is not understood.
            (None, None) => out.decl(id).role = Role::Startup,
        }
        match words.iter().map(String::as_str).take(3).collect::<Vec<_>>()[..] {
            // Only the statement that made an index says which table it is on.
            ["create", "index", name] => out.refer_to_key(&index_key(name)),
            ["drop" | "alter", "index", name] => out.publish(&index_key(name), id),
            _ => relay(out, statement.line, words),
        }
    }
}

fn index_key(name: &str) -> String {
    format!("index {name}")
}

/// A function passes a change of the tables that it reads on to its callers, and a trigger or policy to its own table.
fn relay(out: &mut Builder, line: Line, words: &[String]) {
    let after = |known: &[&str]| words.windows(2).find(|pair| known.contains(&&*pair[0])).map(|pair| &pair[1]);
    let routine = after(&["function", "procedure"]);
    let (subject, called) = match words {
        [verb, kind, ..] if verb == "create" && matches!(&**kind, "function" | "procedure") => (routine, None),
        [verb, kind, ..] if verb == "create" && matches!(&**kind, "trigger" | "policy") => (after(&["on"]), routine),
        _ => return,
    };
    let text = format!("select {}", words.join(" "));
    let keys: Vec<_> = tables::named_in_query(&text).chain(called.map(|name| tables::key(name))).collect();
    if let Some(subject) = subject.filter(|_| !keys.is_empty()) {
        let id = declare(out, subject, line, &[]);
        out.publish(&tables::key(subject), id);
        keys.iter().for_each(|key| out.refer_to_key(key));
    }
}

fn renaming(words: &[String]) -> Option<(&str, &str)> {
    match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["alter", "table", old, "rename", "to", new] => Some((old, new)),
        _ => None,
    }
}

/// None unless it only changes the shape of these tables, views or types.
fn reshaped<'a>(words: &'a [String], renamed: &[(&'a str, &'a str)]) -> Option<Vec<&'a str>> {
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    let after = |word: &'static str| words.windows(2).filter(move |pair| pair[0] == word).map(|pair| pair[1]);
    let mut tables = match words[..] {
        ["drop", "table" | "view" | "type", ref names @ ..] => {
            names.iter().copied().filter(|name| ![",", "cascade", "restrict"].contains(name)).collect()
        }
        ["create" | "alter", "table" | "view" | "type", name, ..] => vec![name],
        ["create", "index", ..] => vec![after("on").next()?],
        // Prisma starts an index's name with its table's.
        ["drop" | "alter", "index", name, ..] => vec![after("on").next().unwrap_or(name.split('_').next()?)],
        ["insert", "into", name, ..]
            if words.contains(&"select") && renamed.iter().any(|&(old, new)| name == old || name == new) =>
        {
            vec![name]
        }
        _ => return None,
    };
    // A key to another table decides what may be deleted there.
    tables.extend(after("references"));
    let later = renamed.iter().filter(|(old, _)| tables.contains(old)).map(|&(_, new)| new);
    let earlier = renamed.iter().filter(|(_, new)| tables.contains(new)).map(|&(old, _)| old);
    let others: Vec<_> = later.chain(earlier).collect();
    Some([tables, others].concat())
}

impl Statement<'_> {
    /// In lower case, without quotes, qualifiers and the names of schemas.
    fn words(&self) -> Vec<String> {
        let mut words: Vec<String> = Vec::new();
        for &token in self.tokens.iter().filter(|token| !QUALIFIERS.iter().any(|word| token.eq_ignore_ascii_case(word)))
        {
            match token {
                "." => drop(words.pop()),
                _ => words.push(token.trim_matches(['"', '`']).to_lowercase()),
            }
        }
        words
    }
}

fn statements(text: &str) -> Vec<Statement<'_>> {
    let (mut all, mut current, mut rest, mut line) = (Vec::new(), Statement::default(), text, 1);
    while let Some(first) = rest.chars().next() {
        let up_to = |opener: usize, closer: &str| {
            rest[opener..].find(closer).map_or(rest.len(), |end| opener + end + closer.len())
        };
        let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (token, after) = rest.split_at(match first {
            '-' if rest.starts_with("--") => up_to(2, "\n"),
            '/' if rest.starts_with("/*") => up_to(2, "*/"),
            '$' if rest.starts_with("$$") => up_to(2, "$$"),
            '\'' | '"' | '`' => up_to(1, &rest[..1]),
            _ if is_in_word(first) => rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        });
        if let Some(comment) = token.strip_prefix("--") {
            current.name =
                comment.trim().strip_prefix("name:").and_then(|name| name.split_whitespace().next()).or(current.name);
        } else if token == ";" {
            // What follows a named statement, up to the next name, is part of it.
            let name = current.name;
            all.push(std::mem::replace(&mut current, Statement { name, ..Statement::default() }));
        } else if !first.is_whitespace() && !token.starts_with("/*") {
            current.line = if current.tokens.is_empty() { line } else { current.line };
            current.tokens.push(token);
        }
        line += token.matches('\n').count() as Line;
        rest = after;
    }
    all.push(current);
    all.retain(|statement| !statement.tokens.is_empty());
    all
}
