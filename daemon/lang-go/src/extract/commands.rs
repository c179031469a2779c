//! Cobra's subcommands. What one runs is a declaration of its own, so that start-up code does not use it by adding it.

use base::pattern::has_hole;
use facts::program::{Meaning, Reference, Root, Sort};
use facts::{DeclId, Role};
use lang_server::syntax::Branch;
use lang_server::text;
use tree_sitter::Node;

use super::Reader;
use crate::keys;

const COBRA: &str = "github.com/spf13/cobra";
const ADDER: &str = "AddCommand";
/// The fields that run for this command alone.
pub const ACTIONS: &[&str] = &["Run", "RunE", "PreRun", "PreRunE", "PostRun", "PostRunE"];

impl<'t> Reader<'t> {
    /// The declaration for the actions in a literal of type `made`, if that may be a subcommand with known words.
    pub(super) fn command(&mut self, literal: Node<'t>, made: &Reference) -> Option<DeclId> {
        if *made != Reference::from(Root::Module(COBRA.into())).member("Command") {
            return None;
        }
        let field = |name: &str| {
            let mut elements = literal.parts_of("body").into_iter();
            elements.find(|element| self.out.text_of(*element, "key") == name)?.field("value")?.first()
        };
        let actions: Vec<_> = ACTIONS.iter().filter_map(|name| field(name)).collect();
        let aliases =
            field("Aliases").map_or_else(Vec::new, |list| list.field("body").map_or(vec![list], Branch::parts));
        let first_word = |usage| text::pattern(&self.fold(usage)).split(' ').next().map(str::to_owned);
        let words: Vec<_> = [field("Use")?].into_iter().chain(aliases).filter_map(first_word).collect();
        let (is_added, holder) = (self.is_added_here(literal), self.out.decl(self.out.current));
        let (is_named, holder) = (holder.role == Role::Plain, holder.name.to_string());
        if words.iter().any(|word| has_hole(word)) || !is_added && !is_named {
            return None;
        }
        let name = format!("{} {}", holder.replace('.', " "), words[0]);
        let id = self.out.declare(&name, *actions.first()?);
        actions[1..].iter().for_each(|&action| self.out.include(id, action));
        self.out.publish(&keys::actions(&holder), id);
        self.out.mean(&name, Meaning::Is(Sort::Command));
        words.into_iter().for_each(|word| self.out.mean(&name, Meaning::StartedBy(word.into())));
        if !is_added {
            self.out.mean(&name, Meaning::Extends(Reference::name(&holder)));
        }
        self.function.does_work = true;
        Some(id)
    }

    /// Whether the literal goes to another command at once, or by way of a local variable that nothing else calls.
    fn is_added_here(&self, literal: Node<'t>) -> bool {
        let Some(holder) = literal.parent().and_then(|pointer| pointer.parent()).and_then(|list| list.parent()) else {
            return false;
        };
        let (variable, block) =
            (self.out.text_of(holder, "left"), holder.parent().map_or("", |all| self.out.text(all)));
        let is_listed =
            |rest: &str| rest.split(')').next().unwrap_or("").split(',').any(|name| name.trim() == variable);
        self.out.text_of(holder, "function").ends_with(ADDER)
            || holder.kind() == "short_var_declaration"
                && block.split(&format!("{ADDER}(")).skip(1).any(is_listed)
                && !block.contains(&format!("{variable}.Run"))
    }

    /// `root.AddCommand(export, newImport())` says that those are no program's root.
    pub(super) fn note_subcommands(&mut self, callee: &str, arguments: &[Node<'t>]) {
        for &argument in arguments.iter().filter(|_| callee == ADDER) {
            let named = argument.field("function").unwrap_or(argument);
            let name = self.out.text(named.field("field").unwrap_or(named));
            if self.lookup(name).is_none() {
                self.out.publish(&keys::subcommand(name), self.out.current);
            }
        }
    }
}
