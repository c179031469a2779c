//! Prisma's schema, by model.

use facts::{Line, Role};

use super::{declare, touch};
use crate::{Builder, tables};

/// Stands between the names of a model and of one of its relations.
pub(super) const FIELD: &str = " has ";
const SCALARS: &[&str] = &["String", "Boolean", "Int", "BigInt", "Float", "Decimal", "DateTime", "Json", "Bytes"];

/// The key of the models that a field with this name leads to.
pub(super) fn relation_key(field: &str) -> String {
    format!("relation {field}")
}

/// The key of an enum or a composite type.
fn column_key(name: &str) -> String {
    format!("column type {name}")
}

pub(super) fn read(text: &str, out: &mut Builder) {
    let mut block = None;
    for (line, number) in text.lines().zip(1 as Line..) {
        let code = if line.contains("://") { line } else { line.split("//").next().unwrap_or(line) };
        let words: Vec<_> = code.split_whitespace().collect();
        match (&words[..], block) {
            ([] | ["}"], _) => {}
            ([first, ..], _) if first.starts_with("//") => {}
            (&[kind, name, "{"], _) => {
                let id = declare(out, name, number, &words);
                match kind {
                    "model" | "view" => {}
                    "enum" | "type" => out.publish(&column_key(name), id),
                    _ => out.decl(id).role = Role::Startup,
                }
                touch(out, id, name);
                out.refer_to_key(&tables::key(name));
                block = Some((name, id));
            }
            (_, None) => {
                let id = declare(out, "a line", number, &words);
                out.decl(id).role = Role::Startup;
            }
            (_, Some((model, id))) => {
                words.iter().for_each(|word| out.salt(id, word));
                out.current = id;
                if let Some(table) = code.trim().strip_prefix("@@map(").and_then(|map| map.split('"').nth(1)) {
                    touch(out, id, table);
                    out.refer_to_key(&tables::key(table));
                } else if let [field, declared, ..] = words[..] {
                    relation(out, (model, field), declared.trim_end_matches(['?', '[', ']']), number);
                }
            }
        }
    }
}

/// A query reads a related model only where it names the field. An enum is read with the model that holds it.
fn relation(out: &mut Builder, (model, field): (&str, &str), declared: &str, line: Line) {
    if SCALARS.contains(&declared) || !declared.starts_with(char::is_alphabetic) || field.starts_with('@') {
        return;
    }
    out.refer_to_key(&column_key(declared));
    let id = declare(out, &format!("{model}{FIELD}{field}"), line, &[]);
    out.publish(&relation_key(field), id);
    out.refer_to_key(&tables::key(declared));
}
