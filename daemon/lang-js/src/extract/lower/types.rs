//! Types. They are no edge, but for those that a compiler turns into code, as Vue does a component's props.

use facts::TypeDecl;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Node, Source};
use crate::extract::syntax::{Expr, Name, Script};

/// The callee that stands for a type which is compiled.
pub const COMPILED_TYPE: &str = "@type";
const COMPILING_MACROS: &[&str] = &["defineProps", "defineEmits", "defineModel", "defineComponent"];

impl Source<'_> {
    /// Notes the statement if it declares a type, or gives one another name.
    pub(super) fn note_types(&self, script: &mut Script, statement: Node) {
        let declared = statement.child_by_field_name("declaration").unwrap_or(statement);
        if matches!(declared.kind(), "interface_declaration" | "type_alias_declaration") {
            let (name, mut bases) = (self.field_name(declared, "name").unwrap_or_default(), Vec::new());
            self.outer_type_names(declared, &mut bases);
            bases.retain(|base| *base != name);
            let is_exported = statement.kind() == "export_statement";
            script.types.push(TypeDecl { name, hash: self.leaves_hash(declared, 0), bases, is_exported });
        }
        let lists = statement.named_children().flat_map(|clause| [clause].into_iter().chain(clause.named_children()));
        for item in
            lists.filter(|list| matches!(list.kind(), "named_imports" | "export_clause")).flat_map(Node::named_children)
        {
            let (Some(name), alias) = (self.field_name(item, "name"), self.field_name(item, "alias")) else { continue };
            let is_exported = statement.kind() == "export_statement";
            if let Some(own) = script.types.iter_mut().find(|own| is_exported && own.name == name) {
                own.is_exported = true;
            }
            let is_type = [statement, item].iter().any(|&node| super::has_keyword(node, "type"));
            if let Some(alias) = alias
                && is_type
            {
                script.types.push(TypeDecl { name: alias, hash: 0, bases: vec![name], is_exported });
            }
        }
    }

    /// The types that a call has compiled, each as one more argument.
    pub(super) fn compiled_types(&self, call: Node, callee: Node) -> Vec<Expr> {
        let mut names = Vec::new();
        if callee.is_leaf() && COMPILING_MACROS.contains(&self.text(callee)) {
            call.child_by_field_name("type_arguments")
                .into_iter()
                .for_each(|types| self.outer_type_names(types, &mut names));
        }
        let line = self.line(call);
        names.into_iter().map(|name| Expr::call(COMPILED_TYPE, vec![Expr::Str(name, line)], line)).collect()
    }

    /// Those that give a type its keys. What a key holds is compiled to `Object` or the like, whatever is in it.
    fn outer_type_names(&self, node: Node, names: &mut Vec<Name>) {
        match node.kind() {
            "type_identifier" => names.push(self.name(node)),
            "object_type" | "interface_body" => {}
            _ => node.named_children().for_each(|child| self.outer_type_names(child, names)),
        }
    }

    fn leaves_hash(&self, node: Node, seed: u64) -> u64 {
        match node.kind() {
            "comment" | ";" | "," | "\"" | "'" => seed,
            _ if node.is_leaf() => xxh3_64_with_seed(self.text(node).as_bytes(), seed),
            _ => node.children().fold(seed, |seed, child| self.leaves_hash(child, seed)),
        }
    }
}
