//! Tests, groups and hooks: their titles and tags, and when their bodies run.

use base::pattern::shown;
use facts::At;

use super::playwright::wanted_fixtures;
use super::{Interpreter, Value};
use crate::extract::syntax::{Call, Expr, Pattern, Stmt};
use crate::names::TEST_FUNCTIONS;

/// It waits for the end of its group, since it reads what the tests have left.
pub struct AfterHook {
    test: Option<usize>,
    body: usize,
    origin: At,
    is_shared: bool,
}

/// When a statement of a group takes effect.
#[derive(Clone, Copy, PartialEq)]
enum Turn {
    AtOnce,
    BeforeTests,
    Tests,
}

impl<'a> Interpreter<'a> {
    /// A function's statements. A runner goes through all of a group before it starts its hooks and tests.
    pub(super) fn body(&mut self, stmts: &'a [Stmt], scope: usize, returned: &mut Vec<Value>) {
        let mut waiting = Vec::new();
        for stmt in stmts {
            match turn_of(stmt) {
                Turn::AtOnce => self.stmt(stmt, scope, returned),
                turn => waiting.push((turn, stmt)),
            }
        }
        waiting.sort_by_key(|(turn, _)| *turn == Turn::Tests);
        waiting.into_iter().for_each(|(_, stmt)| self.stmt(stmt, scope, returned));
    }

    /// A test, a group or a hook: notes its title and tags, and runs its body.
    pub(super) fn declare_test(&mut self, test: Option<usize>, name: &str, args: &[Value]) -> Value {
        let is_titled =
            args.len() > 1 && !matches!(name, "step" | "beforeEach" | "beforeAll" | "afterEach" | "afterAll");
        let mut result = Value::external();
        for arg in args {
            match arg {
                Value::Function(id) if name.starts_with("after") => {
                    self.after_hooks.push(AfterHook { test, body: *id, origin: self.origin, is_shared: self.is_shared })
                }
                Value::Function(id) => {
                    let (first_drive, first_hook) = (self.trace.drives.len(), self.after_hooks.len());
                    result = self.run_body(test, *id, name == "step");
                    if is_titled {
                        self.steps.end_test();
                    }
                    self.run_after_hooks(first_hook);
                    if matches!(name, "skip" | "fixme" | "fail" | "xit" | "xdescribe") {
                        self.trace.drives[first_drive..].iter_mut().for_each(|drive| drive.is_required = false);
                    }
                }
                _ if !is_titled || self.is_shared => self.escape_quietly(arg),
                _ => {
                    let titles = arg.texts();
                    let listed = Value::any(vec![self.get(arg, "tag"), self.get(arg, "tags")]);
                    let tags = self.items(&listed).iter().chain([&listed]).flat_map(Value::texts).collect::<Vec<_>>();
                    let in_titles = titles
                        .iter()
                        .flat_map(|title| title.split_whitespace())
                        .filter(|word| word.len() > 1 && word.starts_with('@'));
                    self.trace.tags.extend(
                        in_titles
                            .chain(tags.iter().map(String::as_str))
                            .map(|tag| format!("@{}", shown(tag.trim_start_matches('@')))),
                    );
                    self.trace.titles.extend(titles.iter().map(|title| shown(title)));
                }
            }
        }
        result
    }

    /// A title may hold a path that nothing visits.
    fn escape_quietly(&mut self, value: &Value) {
        if value.texts().is_empty() {
            self.escape(value);
        }
    }

    pub(super) fn run_after_hooks(&mut self, first: usize) {
        let outer = (self.origin, self.is_shared);
        for AfterHook { test, body, origin, is_shared } in self.after_hooks.split_off(first) {
            (self.at, self.origin, self.is_shared) = (origin, origin, is_shared);
            self.steps.close();
            self.run_body(test, body, false);
            self.steps.close();
            (self.origin, self.is_shared) = outer;
        }
    }

    fn run_body(&mut self, test: Option<usize>, body: usize, is_a_step: bool) -> Value {
        let function = self.heap.closures[body].function;
        let takes_all = function.params.first().is_some_and(|param| !matches!(param.pattern, Pattern::Object(_)));
        let wanted = if takes_all && !is_a_step { vec![None] } else { wanted_fixtures(function) };
        let test = test.unwrap_or_else(|| self.heap.plain_test());
        let fixtures = self.fixtures_for(test, &wanted);
        self.steps.is_calling_back = true;
        self.call(&Value::Function(body), &[fixtures, Value::external()])
    }
}

fn turn_of(stmt: &Stmt) -> Turn {
    let Stmt::Expr(Expr::Call(call)) = stmt else { return Turn::AtOnce };
    match call.name() {
        _ if !matches!(call.args.last(), Some(Expr::Function(_))) => Turn::AtOnce,
        "before" | "beforeAll" | "beforeEach" => Turn::BeforeTests,
        "step" => Turn::AtOnce,
        _ if declares_a_test(call) => Turn::Tests,
        _ => Turn::AtOnce,
    }
}

/// Playwright's `context.route(url, handler)` is no group of Mocha's.
fn declares_a_test(call: &Call) -> bool {
    let root = call.callee.root().last_name();
    TEST_FUNCTIONS.contains(&root) && call.args.len() > 1 && (root != "context" || call.receiver().is_none())
}
