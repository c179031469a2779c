//! How code names a database's tables.

use base::pattern::HOLE;
use facts::program::Piece;

use crate::text;

const QUERY_WORDS: &[&str] = &["from", "join", "into", "update", "table", "truncate"];
/// Words that end a list of tables.
const CLAUSE_WORDS: &[&str] = &[
    "where",
    "on",
    "set",
    "values",
    "order",
    "group",
    "having",
    "limit",
    "select",
    "returning",
    "union",
    "for",
    "add",
];
/// With their aliases and schemas. Prose that was taken for SQL has no clause to end it.
const MAX_LISTED_WORDS: usize = 12;
const STATEMENT_WORDS: &[&str] = &["select", "insert", "update", "delete", "join", "truncate", "from", "table"];

const JOIN_KINDS: &[&str] = &["left", "right", "inner", "outer"];

const LOG_IN_TABLES: &[&str] = &["user", "session", "account", "verification", "verification_token"];

/// One key for `user_groups`, `UserGroup` and `public."userGroups"`.
pub fn key(name: &str) -> String {
    let name = facts::provided_name(name.rsplit('.').next().unwrap_or(name));
    let stem = name.trim_end_matches(['s', 'e', 'i', 'y']);
    format!("table {}", if stem.is_empty() { &name } else { stem })
}

/// The key of the table that a constant such as `ORDERS_TABLE` may name.
pub fn held_by(constant: &str, value: &[Piece]) -> Option<String> {
    let constant = constant.to_lowercase();
    let value = (constant.contains("table") || constant.contains("tbl")).then(|| text::pattern(value))?;
    (!value.contains(['/', ' ', HOLE])).then(|| key(&value))
}

/// Log-in libraries read some tables by themselves, for any request.
pub fn is_read_everywhere(name: &str) -> bool {
    LOG_IN_TABLES.iter().any(|table| key(table) == key(name))
}

/// Follows SQL word by word, through lists such as `FROM shop.people p, orders`. An alias passes for a table.
#[derive(Default)]
pub struct TableList {
    words_left: usize,
}

impl TableList {
    /// Whether the next word may be a table. Unless it `is_sql` for sure, only capitals start a list.
    pub fn holds(&mut self, word: &str, is_sql: bool) -> bool {
        if (is_sql || is_shouted(word)) && is_among(word, QUERY_WORDS) {
            self.words_left = MAX_LISTED_WORDS;
            return false;
        }
        // A table may have a clause's name, as `order` does.
        if self.words_left == 0 || self.words_left < MAX_LISTED_WORDS && is_among(word, CLAUSE_WORDS) {
            self.end();
            return false;
        }
        self.words_left -= 1;
        true
    }

    /// False if [`Self::holds`] would surely pass over the word.
    pub fn may_heed(&self, word: &str, is_sql: bool) -> bool {
        self.words_left > 0 || is_sql || is_shouted(word)
    }

    pub fn end(&mut self) {
        self.words_left = 0;
    }
}

pub fn opens_a_statement(word: &str) -> bool {
    is_among(word, STATEMENT_WORDS)
}

/// The keys of the tables that a string may name, if it reads like SQL or a part of some.
pub fn named_in_query(text: &str) -> impl Iterator<Item = String> {
    written_in_query(text).map(key)
}

pub fn written_in_query(text: &str) -> impl Iterator<Item = &str> {
    let words =
        || text.split(|letter: char| letter.is_whitespace() || "();,".contains(letter)).filter(|word| !word.is_empty());
    let is_query = words().find(|word| !is_among(word, JOIN_KINDS)).is_some_and(opens_a_statement)
        || text.starts_with("replace into ")
        || words().any(|word| word == "select" || is_shouted(word) && is_among(word, QUERY_WORDS));
    let mut list = TableList::default();
    words().take_while(move |_| is_query).filter(move |word| list.holds(word, true))
}

fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| word.eq_ignore_ascii_case(known))
}

fn is_shouted(word: &str) -> bool {
    word.bytes().all(|letter| letter.is_ascii_uppercase())
}
