//! How code names a database's tables.

const QUERY_WORDS: &[&str] = &["from", "join", "into", "update", "table", "truncate"];
const STATEMENT_WORDS: &[&str] = &["select", "insert", "update", "delete", "join", "truncate", "from", "table"];

const LOG_IN_TABLES: &[&str] = &["user", "session", "account", "verification", "verification_token"];

/// One key for `user_groups`, `UserGroup` and `public."userGroups"`.
pub fn key(name: &str) -> String {
    let name = facts::provided_name(name.rsplit('.').next().unwrap_or(name));
    let stem = name.trim_end_matches(['s', 'e', 'i', 'y']);
    format!("table {}", if stem.is_empty() { &name } else { stem })
}

/// Log-in libraries read some tables by themselves, for any request.
pub fn is_read_everywhere(name: &str) -> bool {
    LOG_IN_TABLES.iter().any(|table| key(table) == key(name))
}

/// The keys of the tables that a string may name, if it reads like SQL or a part of some.
pub fn named_in_query(text: &str) -> impl Iterator<Item = String> {
    let is_among = |word: &str, words: &[&str]| words.iter().any(|known| word.eq_ignore_ascii_case(known));
    let words =
        || text.split(|letter: char| letter.is_whitespace() || "();".contains(letter)).filter(|word| !word.is_empty());
    let opens_a_statement = words().next().is_some_and(|first| is_among(first, STATEMENT_WORDS));
    let is_shouted = |word: &str| word.bytes().all(|letter| letter.is_ascii_uppercase());
    let is_query =
        opens_a_statement || words().any(|word| word == "select" || is_shouted(word) && is_among(word, QUERY_WORDS));
    let mut follows = false;
    let named = words().take_while(move |_| is_query).filter(move |word| {
        let is_table = follows;
        follows = is_among(word, QUERY_WORDS) || follows && word.ends_with(',');
        is_table
    });
    named.flat_map(|word| word.split(',')).filter(|word| !word.is_empty()).map(key)
}
