//! Classes and decorators.

use super::{Node, Source, children, has_keyword};
use crate::extract::syntax::{Class, ClassMember, Expr, Visibility};

impl Source<'_> {
    pub fn class(&self, node: Node) -> Expr {
        let heritage = children(node).find(|child| child.kind() == "class_heritage");
        let parent = heritage.and_then(|heritage| children(heritage).next()?.child_by_field_name("value"));
        // In `@Component() export class`, the decorator hangs on the export.
        let export = node.parent().filter(|parent| parent.kind() == "export_statement");
        let decorators = export.into_iter().chain([node]).flat_map(|holder| self.decorators(holder)).collect();
        let members = node.child_by_field_name("body").map_or_else(Vec::new, |body| self.members(body));
        Expr::Class(Box::new(Class { parent: parent.map(|parent| self.expr(parent)), decorators, members }))
    }

    pub fn decorators(&self, node: Node) -> Vec<Expr> {
        children(node).filter(|child| child.kind() == "decorator").map(|child| self.expr(child)).collect()
    }

    fn members(&self, body: Node) -> Vec<ClassMember> {
        let (mut members, mut pending) = (Vec::new(), Vec::new());
        for node in children(body) {
            if node.kind() == "decorator" {
                pending.push(node);
                continue;
            }
            let mut prop = self.property(node);
            if let Some(&first) = pending.first() {
                prop.span.start = self.span(first).start;
            }
            let is_private = prop.name().starts_with('#')
                || children(node)
                    .any(|child| child.kind() == "accessibility_modifier" && self.text(child) == "private");
            members.push(ClassMember {
                prop,
                is_static: has_keyword(node, "static"),
                visibility: if is_private { Visibility::Private } else { Visibility::Public },
                decorators: pending
                    .drain(..)
                    .map(|decorator| self.expr(decorator))
                    .chain(self.decorators(node))
                    .collect(),
            });
        }
        members
    }
}
