//! Migrations and schemas, by table: each statement is a declaration, which the code that names its table uses.

mod prisma;
mod scripts;
mod sql;

use base::library::{Library, Recipe};
use base::repo_path::{extension, stem};
use facts::program::{Bound, Unnamed};
use facts::{Decl, DeclId, Facts, FileId, Form, Line, MODULE, Node, Project, Role, Syntax};

use crate::{Builder, tables, templates};

/// Every schema is published under this key.
const ANY_SCHEMA: &str = "schema";
/// Drizzle's list of its migrations.
const JOURNAL: &str = "meta/_journal.json";

macro_rules! recipe {
    ($name:literal, $read:path) => {
        &Recipe {
            name: $name,
            is_first_reading: true,
            extract: |bytes| (facts(&base::decode(bytes), $read), None),
            unreadable: Facts::unreadable,
        }
    };
}

pub(crate) fn claim(path: &str) -> Option<Syntax> {
    let facts: &'static Recipe<Facts> = match extension(path) {
        "sql" => recipe!("sql", sql::read),
        "prisma" => recipe!("prisma", prisma::read),
        "json" if path.ends_with(JOURNAL) => recipe!("drizzle journal", read_journal),
        _ => return None,
    };
    (!path.contains("node_modules/")).then_some(Syntax { form: Form::Program, facts })
}

/// The key of a query that a comment names, as those of sqlc, goyesql and aiosql do.
pub fn query_key(name: &str) -> String {
    format!("query {}", facts::provided_name(name))
}

fn migration_key(name: &str) -> String {
    format!("migration {name}")
}

fn facts(text: &str, read: fn(&str, &mut Builder)) -> Facts {
    let mut out = Builder::new(text);
    out.publish(ANY_SCHEMA, MODULE);
    read(text, &mut out);
    out.finish()
}

fn read_journal(text: &str, out: &mut Builder) {
    for (place, entry) in text.split('{').enumerate() {
        let words: Vec<_> = entry
            .split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter))
            .filter(|word| !word.is_empty())
            .collect();
        let tag = words.iter().skip_while(|word| **word != "tag").nth(1);
        let id = declare(out, tag.unwrap_or(&"its settings"), place as Line, &words);
        match tag {
            Some(tag) => out.publish(&migration_key(tag), id),
            None => out.decl(id).role = Role::Startup,
        }
    }
}

fn declare(out: &mut Builder, name: &str, line: Line, tokens: &[&str]) -> DeclId {
    let id = out.push(Decl { name: name.into(), line: line.max(1), ..Decl::default() });
    out.export(name, id);
    tokens.iter().for_each(|token| out.salt(id, token));
    out.current = id;
    id
}

/// Makes a declaration part of a table.
fn touch(out: &mut Builder, id: DeclId, table: &str) {
    out.publish(&tables::key(table), id);
    if tables::is_read_everywhere(table) {
        out.decl(id).role = Role::Startup;
    }
}

pub(crate) fn bind(project: &Project, library: &dyn Library, file: FileId, bound: &mut Bound) {
    if project.nature(file).is_script() && !project.published(ANY_SCHEMA).is_empty() {
        return scripts::bind(project, library, file, bound);
    }
    let (Some(_), Some(program)) = (claim(&file), &project.facts(file).program) else { return };
    for (reference, users) in &program.references {
        bound.add_uses(users, &templates::shared_targets(project, reference));
    }
    bound.uses.extend(project.published(&migration_key(stem(&file))).into_iter().map(|listed| (MODULE, listed)));
    let outline = project.outline(file);
    for (decl, heading) in outline.numbered().skip(1).filter(|(_, heading)| heading.role == Role::Plain) {
        let model = heading.name.split_once(prisma::FIELD).and_then(|(model, _)| outline.export(model));
        bound.unnamed.push((decl, model.map_or(Unnamed::Unmapped, |decl| Unnamed::PartOf(Node { file, decl }))));
    }
}
