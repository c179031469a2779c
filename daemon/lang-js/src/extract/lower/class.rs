//! Classes and decorators.

use oxc_ast::ast::{self, ClassElement, MethodDefinitionKind, TSAccessibility};
use oxc_span::GetSpan;

use super::Reader;
use super::stmt::{class_name, thunk};
use crate::extract::syntax::{Class, ClassMember, Expr, Visibility};

impl Reader<'_> {
    pub fn class(&self, node: &ast::Class) -> Expr {
        Expr::Class(Box::new(Class {
            parent: node.heritage_expression().map(|parent| self.expr(parent)),
            decorators: self.decorators(&node.decorators),
            members: node.body.body.iter().filter_map(|member| self.class_member(member)).collect(),
        }))
    }

    pub fn decorators(&self, nodes: &[ast::Decorator]) -> Vec<Expr> {
        nodes.iter().map(|node| self.expr(&node.expression)).collect()
    }

    /// None for a signature.
    fn class_member(&self, node: &ClassElement) -> Option<ClassMember> {
        let (value, decorators) = match node {
            ClassElement::MethodDefinition(it) if it.value.body.is_some() => {
                (self.function(&it.value, it.key.span()), &it.decorators[..])
            }
            ClassElement::PropertyDefinition(it) => (self.optional(it.value.as_ref()), &it.decorators[..]),
            ClassElement::AccessorProperty(it) => (self.optional(it.value.as_ref()), &it.decorators[..]),
            ClassElement::StaticBlock(it) => (Expr::Other(vec![thunk(self.block(&it.body))]), &[][..]),
            ClassElement::MethodDefinition(_) | ClassElement::TSIndexSignature(_) => return None,
        };
        let method = node.method_definition_kind();
        let mut prop = match node.property_key() {
            Some(key) => {
                let is_getter = method == Some(MethodDefinitionKind::Get);
                self.property(self.key(key, node.computed()), value, is_getter, node.span())
            }
            None => self.prop(None, value, node.span()),
        };
        if let (Some(_), Some(key)) = (method, node.property_key()) {
            prop.line = self.line(key);
        }
        let is_private = prop.name().starts_with('#') || node.accessibility() == Some(TSAccessibility::Private);
        let annotation =
            if let ClassElement::PropertyDefinition(it) = node { it.type_annotation.as_ref() } else { None };
        Some(ClassMember {
            prop,
            is_static: node.r#static() || matches!(node, ClassElement::StaticBlock(_)),
            is_setter: method == Some(MethodDefinitionKind::Set),
            type_name: annotation.and_then(|annotation| class_name(&annotation.type_annotation)),
            visibility: if is_private { Visibility::Private } else { Visibility::Public },
            decorators: self.decorators(decorators),
        })
    }
}
