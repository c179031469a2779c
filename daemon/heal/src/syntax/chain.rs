//! A run of member accesses and calls, read from left to right.

use super::{Kind, Node};

pub struct Chain<'a> {
    pub root: &'a Node,
    pub links: Vec<Link<'a>>,
}

#[derive(Clone, Copy)]
pub struct Link<'a> {
    /// Empty where what came before is itself called: the first link of `expect(x)`.
    pub name: &'a str,
    /// None for a property that is not called.
    pub arguments: Option<&'a [Node]>,
    /// The chain up to and including this link.
    pub node: &'a Node,
}

impl<'a> Chain<'a> {
    /// Any other expression is a chain without links.
    pub fn of(node: &'a Node) -> Self {
        let mut links = Vec::new();
        let mut node = node;
        loop {
            let (name, arguments, before) = match (node.kind, &*node.children) {
                (Kind::Member, [object]) => (&*node.text, None, object),
                (Kind::Call, [callee, arguments @ ..]) => match (callee.kind, &*callee.children) {
                    (Kind::Member, [object]) => (&*callee.text, Some(arguments), object),
                    _ => ("", Some(arguments), callee),
                },
                _ => break,
            };
            links.push(Link { name, arguments, node });
            node = before;
        }
        links.reverse();
        Self { root: node, links }
    }

    /// The name of what link `index` is called on: `page` in both `page.goto()` and `this.page.goto()`.
    pub fn receiver(&self, index: usize) -> &'a str {
        match index.checked_sub(1) {
            Some(before) => self.links[before].name,
            None => self.root.name().unwrap_or_default(),
        }
    }

    /// The name of the function or method that link `index` calls.
    pub fn callee(&self, index: usize) -> &'a str {
        Some(self.links[index].name).filter(|name| !name.is_empty()).unwrap_or_else(|| self.receiver(index))
    }

    /// The root's name and the links', such as `test.describe.only`.
    pub fn dotted(&self) -> String {
        let names = std::iter::once(self.root.name().unwrap_or("?")).chain(self.links.iter().map(|link| link.name));
        names.filter(|name| !name.is_empty()).collect::<Vec<_>>().join(".")
    }
}

impl<'a> Link<'a> {
    /// Its arguments; none if it is not called.
    pub fn given(&self) -> &'a [Node] {
        self.arguments.unwrap_or_default()
    }

    pub fn calls(&self, names: &[&str]) -> bool {
        self.arguments.is_some() && names.contains(&self.name)
    }

    pub fn first_string(&self) -> Option<&'a str> {
        self.given().first()?.string()
    }
}
