//! Routes that are there only under a condition, and so hide no route outside it.

use super::Summary;
use crate::extract::syntax::Stmt;

#[derive(Default)]
pub struct Conditions {
    /// None outside any condition. One gets its number with its first route, so that other edits renumber none.
    open: Option<Option<u32>>,
    numbered: u32,
}

impl Conditions {
    pub fn current(&mut self) -> Option<u32> {
        let next = self.numbered;
        let number = *self.open.as_mut()?.get_or_insert(next);
        self.numbered = next.max(number + 1);
        Some(number)
    }
}

impl<'a> Summary<'a> {
    /// Walks code that may not run.
    pub fn conditionally(&mut self, work: impl FnOnce(&mut Self)) {
        let outer = self.conditions.open.replace(None);
        work(self);
        self.conditions.open = outer;
    }

    /// What follows a branch that has routes may be skipped by its `return`.
    pub fn statements(&mut self, stmts: &'a [Stmt]) {
        let outer = self.conditions.open;
        let mut has_branched = false;
        for stmt in stmts {
            if !matches!(stmt, Stmt::Block(_)) {
                self.stmt(stmt);
                continue;
            }
            let numbered = self.conditions.numbered;
            self.conditionally(|this| this.stmt(stmt));
            if self.conditions.numbered > numbered {
                (self.conditions.open, has_branched) = (Some(None), true);
            }
        }
        if has_branched {
            self.conditions.open = outer;
        }
    }
}
