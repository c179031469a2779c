//! The tables that JavaScript names: through Prisma's client, a schema or query builder, or SQL.

use base::library::{Library, Recipe};
use facts::program::Bound;
use facts::{FileId, Project};

use super::prisma::relation_key;
use crate::tables::{self, TableList};

const CLIENT_METHODS: &[&str] = &[
    "findMany",
    "findFirst",
    "findFirstOrThrow",
    "findUnique",
    "findUniqueOrThrow",
    "create",
    "createMany",
    "createManyAndReturn",
    "update",
    "updateMany",
    "updateManyAndReturn",
    "upsert",
    "delete",
    "deleteMany",
    "count",
    "aggregate",
    "groupBy",
];
/// Functions whose first string is a table's name, beside those that end in `Table`.
const TABLE_CALLS: &[&str] = &[
    "table",
    "knex",
    "db",
    "trx",
    "from",
    "into",
    "selectFrom",
    "insertInto",
    "deleteFrom",
    "join",
    "innerJoin",
    "leftJoin",
    "Entity",
    "define",
    "rpc",
    "pgEnum",
    "pgView",
];
/// In a file that has one of these, any string of one word may be a table's name.
const BUILDER_SIGNS: &[&str] = &["knex", "ysely", "db.", "db(", "trx", "supabase", "tableName", "TABLE", "collection("];
const QUOTES: [char; 3] = ['\'', '"', '`'];
/// How far a statement in lower case is taken to go on.
const MAX_STATEMENT_BYTES: usize = 2_000;

/// Each key with the offset at which it is named.
const RECIPE: Recipe<Vec<(u32, String)>> = Recipe {
    name: "tables in a script",
    is_first_reading: false,
    extract: |bytes| (keys(&base::decode(bytes)), None),
    unreadable: |_| Vec::new(),
};

pub(super) fn bind(project: &Project, library: &dyn Library, file: FileId, bound: &mut Bound) {
    let facts = project.facts(file);
    // No spec can load such a file, and they are half of many a repository.
    if project.nature(file).inert.is_some() && facts.imports(|specifier| specifier == "vitest") {
        return;
    }
    for (offset, key) in RECIPE.of(library, &file, project.blob(file)).iter() {
        bound.uses.extend(project.published(key).into_iter().map(|used| (facts.decl_at(*offset), used)));
    }
}

fn keys(text: &str) -> Vec<(u32, String)> {
    let has = |signs: &[&str]| signs.iter().any(|sign| text.contains(sign));
    let (has_queries, has_entities) =
        (has(&["risma", "include:", "select:", "where:"]), has(&["@Entity", "extends Model"]));
    let has_quiet_sql = has(&["select ", "insert into ", "delete from ", "update "]) && has(&["sql", "query", "Query"]);
    let has_builder = has(BUILDER_SIGNS);
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let (mut found, mut at, mut before) = (Vec::new(), 0, "");
    let (mut list, mut statement_end) = (TableList::default(), 0);
    while let Some(start) = text[at..].bytes().position(is_in_word).map(|start| at + start) {
        let end = text[start..].bytes().position(|byte| !is_in_word(byte)).map_or(text.len(), |end| start + end);
        let (gap, word, rest) = (text[at..start].trim_ascii(), &text[start..end], &text[end..]);
        let starts_a_string = matches!(gap.as_bytes(), [.., b'\'' | b'"' | b'`']);
        let is_sql = has_quiet_sql || start < statement_end;
        let may_be_a_key =
            starts_a_string || gap.ends_with('.') || rest.starts_with([':', '(', '!']) || before == "class";
        // Most words are neither, and large files have a million.
        if !may_be_a_key && !list.may_heed(word, is_sql) {
            (at, before) = (end, word);
            continue;
        }
        if starts_a_string && tables::opens_a_statement(word) && rest.starts_with(char::is_whitespace) {
            statement_end = start + MAX_STATEMENT_BYTES;
        }
        if gap.bytes().any(|byte| matches!(byte, b';' | b'=' | b')')) {
            list.end();
        }
        let is_import = word == "from" && rest.trim_start().starts_with(QUOTES);
        let is_listed = list.holds(word, start < statement_end || has_quiet_sql && !is_import);
        let is_first_string = starts_a_string && gap.starts_with('(') && gap[1..].trim_start().len() == 1;
        let is_whole_string = starts_a_string && (rest.starts_with(QUOTES) || rest.starts_with(" as "));
        // PostgREST embeds a table in what it selects: `id, orders(*)`.
        let is_embedded = || rest.starts_with(['(', '!']) && gap.ends_with([',', ':', '\'', '"', '`']);
        let table = match gap {
            "." | "']." | "\"]." if CLIENT_METHODS.contains(&word) && rest.starts_with(['(', '<']) => Some(before),
            // A member of an enum.
            "." if has_queries && before.starts_with(char::is_uppercase) => Some(before),
            _ if is_listed || has_builder && (is_whole_string || is_embedded()) => Some(word),
            _ if is_first_string && (TABLE_CALLS.contains(&before) || before.ends_with("Table")) => Some(word),
            "." | "\".\"" | ".\"" if matches!(before, "public" | "db") => Some(word),
            // A model's delegate may be kept, or handed to a helper.
            "." if before.starts_with("prisma") => Some(word),
            "" if has_entities && before == "class" => Some(word),
            _ => None,
        };
        found.extend(table.map(|table| (start as u32, tables::key(table))));
        if has_queries && (rest.starts_with(':') || gap == "." && rest.starts_with('(')) {
            found.push((start as u32, relation_key(word)));
        }
        (at, before) = (end, word);
    }
    found
}
