//! The migrations of Django and Alembic. One that only changes the shape of tables is part of those tables.

use facts::DeclId;
use lang_server::syntax::Branch;
use lang_server::{tables, text};
use tree_sitter::Node;

use super::Reader;

/// Django's operations, each with the keywords that name its models.
const OPERATIONS: &[(&[&str], &[&str])] = &[
    (
        &[
            "AddField",
            "RemoveField",
            "AlterField",
            "RenameField",
            "AddIndex",
            "RemoveIndex",
            "RenameIndex",
            "AddConstraint",
            "RemoveConstraint",
        ],
        &["model_name"],
    ),
    (
        &[
            "CreateModel",
            "DeleteModel",
            "AlterModelOptions",
            "AlterModelTable",
            "AlterUniqueTogether",
            "AlterIndexTogether",
            "AlterModelManagers",
        ],
        &["name"],
    ),
    (&["RenameModel"], &["new_name"]),
];
/// Alembic's, each with the place of the argument that names its table.
const STEPS: &[(&[&str], usize)] = &[
    (&["create_table", "drop_table", "add_column", "drop_column", "alter_column", "batch_alter_table"], 0),
    (
        &[
            "create_index",
            "drop_index",
            "drop_constraint",
            "create_unique_constraint",
            "create_check_constraint",
            "create_foreign_key",
            "create_primary_key",
            "rename_table",
        ],
        1,
    ),
];

impl<'t> Reader<'t> {
    /// Any other migration is left to no one, and so runs everything.
    pub(super) fn note_migration(&mut self, definition: Node<'t>, id: DeclId) {
        let body = definition.parts_of("body");
        let touched: Option<Vec<_>> = match self.out.text_of(definition, "name") {
            "Migration" => {
                let lists = body
                    .into_iter()
                    .filter_map(Branch::first)
                    .filter(|list| self.out.text_of(*list, "left") == "operations");
                lists.flat_map(|list| list.parts_of("right")).map(|operation| self.operation(operation)).collect()
            }
            "upgrade" | "downgrade" if self.origins.contains_key("op") => {
                let steps =
                    body.into_iter().filter(|step| !super::is_docstring(*step) && step.kind() != "pass_statement");
                let steps = Vec::from_iter(steps);
                let pointed_to = steps.iter().filter_map(|&step| self.referent(step)).map(Some);
                steps.iter().map(|&step| self.step(step)).chain(pointed_to).collect()
            }
            _ => None,
        };
        let touched = touched.unwrap_or_default();
        if !touched.iter().any(|table| tables::is_read_everywhere(table)) {
            touched.iter().for_each(|table| self.out.publish(&tables::key(table), id));
        }
    }

    fn operation(&self, call: Node<'t>) -> Option<String> {
        let (_, keywords) = OPERATIONS.iter().find(|(names, _)| names.contains(&self.callee_name(call)))?;
        self.table(self.argument(call, Some(0), keywords)?)
    }

    fn step(&self, statement: Node<'t>) -> Option<String> {
        let mut call = statement.first()?;
        if statement.kind() == "with_statement" && !self.out.text(statement).contains("execute") {
            call = call.first()?.field("value")?.first()?;
        }
        let (_, place) = STEPS.iter().find(|(names, _)| names.contains(&self.callee_name(call)))?;
        self.table(self.argument(call, Some(*place), &["table_name"])?)
    }

    /// A foreign key decides which rows of the other table may be deleted.
    fn referent(&self, statement: Node<'t>) -> Option<String> {
        let call = statement.first().filter(|call| self.callee_name(*call) == "create_foreign_key")?;
        self.table(self.argument(call, Some(2), &["referent_table"])?)
    }

    fn table(&self, name: Node<'t>) -> Option<String> {
        (name.kind() == "string").then(|| text::pattern(&self.fold(name)))
    }
}
