//! Test code by what each part is for: finding an element, expecting a value, waiting, or anything else.

use crate::syntax::{Node, hash_of};

pub struct Step {
    pub role: Role,
    /// Parts with different labels are different things, whatever they hold.
    pub label: String,
    pub children: Vec<Step>,
    pub source: Node,
    /// Equal where the code is equal.
    pub hash: u64,
    /// Equal where at most locators, expected values, timeouts and waits differ.
    pub shape: u64,
}

pub enum Role {
    Code,
    Block,
    /// Calls that follow one another: `cy.get('a').click()`.
    Chain,
    /// A test, group, hook or `test.step`. The label is its dotted name.
    Section,
    Find(Find),
    /// The label is the matcher.
    Check {
        expected: Vec<Node>,
    },
    /// A timeout, or another option that only says how long to wait.
    Timing,
    Wait {
        sleep: bool,
    },
}

/// A locator, or a run of Cypress queries.
pub struct Find {
    pub usage: Usage,
    /// The text and names by which it finds the element.
    pub texts: Vec<Value>,
    /// The page or page object that it starts from.
    pub actor: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Usage {
    /// Acted on, read, or compared with an expected value.
    Handled,
    /// Its being there is the check.
    Present,
    /// The same, but only by implication: a Cypress query that nothing follows.
    Bare,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Value {
    Literal(String),
    Pattern(String),
    Computed(u64),
}

impl Step {
    pub fn new(role: Role, label: impl Into<String>, children: Vec<Step>, source: &Node) -> Self {
        let label = label.into();
        let expected = match &role {
            Role::Check { expected } => expected.iter().map(|value| value.hash).collect(),
            _ => Vec::new(),
        };
        let hash = hash_of((&label, expected, children.iter().map(|child| child.hash).collect::<Vec<_>>()));
        let solid = children.iter().filter(|child| !child.only_waits());
        let shape = hash_of((&label, solid.map(|child| child.shape).collect::<Vec<_>>()));
        Self { role, label, children, source: source.clone(), hash, shape }
    }

    /// A part that is compared as a whole.
    pub fn leaf(role: Role, label: &str, hash: u64, source: &Node) -> Self {
        Self { hash: hash_of((label, hash)), ..Self::new(role, label, Vec::new(), source) }
    }

    pub fn only_waits(&self) -> bool {
        matches!(self.role, Role::Timing | Role::Wait { .. })
    }

    /// Itself and its parts, but not the statements of functions within it.
    pub fn parts(&self) -> impl Iterator<Item = &Step> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let step = pending.pop()?;
            if !matches!(step.role, Role::Block) {
                pending.extend(step.children.iter().rev());
            }
            Some(step)
        })
    }

    pub fn asserts(&self) -> bool {
        self.parts().any(|part| match &part.role {
            Role::Check { .. } => true,
            Role::Find(find) => find.usage == Usage::Bare,
            _ => false,
        })
    }

    /// The locator of the element that it is about.
    pub fn element(&self) -> Option<&Node> {
        self.parts().find(|part| matches!(part.role, Role::Find(_))).map(|find| &find.source)
    }
}
