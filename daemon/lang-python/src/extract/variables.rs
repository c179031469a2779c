//! Variables that may hold more than the statements before a use have given them.

use facts::program::Root;
use lang_server::syntax::Branch;
use rustc_hash::{FxHashMap, FxHashSet};
use tree_sitter::Node;

use super::Reader;

/// What the outermost function that is being read does with its names.
#[derive(Default)]
pub struct Variables<'t> {
    /// Where each is last given a value.
    last_given: FxHashMap<&'t str, usize>,
    /// Those that an inner function may change whenever it is called.
    pub shared: FxHashSet<&'t str>,
    /// Those that are the module's.
    pub global: FxHashSet<&'t str>,
}

impl<'t> Reader<'t> {
    pub(super) fn survey_variables(&mut self, function: Node<'t>) {
        let mut variables = Variables::default();
        let mut pending = vec![function];
        while let Some(node) = pending.pop() {
            let names = || node.parts().into_iter().map(|name| self.out.text(name));
            match node.kind() {
                "nonlocal_statement" => variables.shared.extend(names()),
                "global_statement" => variables.global.extend(names()),
                "assignment" => {
                    let last = variables.last_given.entry(self.out.text_of(node, "left")).or_default();
                    *last = node.start_byte().max(*last);
                }
                kind if kind == "block"
                    || ["_statement", "_clause", "_definition"].iter().any(|end| kind.ends_with(end)) =>
                {
                    pending.extend(node.parts())
                }
                _ => {}
            }
        }
        self.variables = variables;
    }

    /// A loop or an inner function may run after the statements that follow its start.
    pub(super) fn unsettle_from(&mut self, start: Node<'t>) {
        for (name, local) in self.locals.iter_mut().flatten() {
            let is_given_again = self.variables.last_given.get(name).is_some_and(|&at| at > start.start_byte());
            if is_given_again && !local.values.contains(&Root::Unknown.into()) {
                local.values.push(Root::Unknown.into());
                local.text = None;
            }
        }
    }

    /// After `isinstance(item, Order)`, the variable may be of that class whatever was declared of it.
    pub(super) fn note_class_test(&mut self, call: Node<'t>) {
        let [tested, classes] = call.parts_of("arguments")[..] else { return };
        let classes = if classes.kind() == "tuple" { classes.parts() } else { vec![classes] };
        let values: Vec<_> = classes.into_iter().flat_map(|class| self.annotation(class)).collect();
        if let Some(local) = self.locals.as_mut().and_then(|locals| locals.get_mut(self.out.text(tested)))
            && !local.values.is_empty()
        {
            local.values.extend(values);
        }
    }
}
