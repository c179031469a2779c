//! A Gherkin feature runs the definitions that fit its steps, with their arguments, between the suite's hooks.

use base::pattern::has_hole;
use e2e_impactd_proto::terms::Framework;
use facts::{At, FileId, Node};

use super::phrases::{Fit, Phrase};
use super::{Interpreter, Value};
use crate::extract::feature::{Attachment, Feature};
use crate::extract::syntax::Pattern;
use crate::names::STEP_DEFINERS;

/// What the suite's code has defined so far.
#[derive(Default)]
pub struct Glue {
    steps: Vec<(Phrase, Value)>,
    before: Vec<Value>,
    after: Vec<Value>,
    /// The tests whose fixtures playwright-bdd hands to the steps.
    tests: Vec<Value>,
}

impl Interpreter<'_> {
    /// From now on, a step's definition waits for its step.
    pub fn expect_a_feature(&mut self) {
        self.glue = Some(Glue::default());
    }

    pub fn run_feature(&mut self, file: FileId) {
        (self.origin, self.is_shared) = (At::top(file), false);
        self.trace.touched.insert(Node::module(file), self.origin);
        self.trace.read.insert(file);
        let (feature, glue) = (self.project.text(file, self.library), self.glue.as_mut());
        let (Some(feature), Some(glue)) = (feature.as_deref().and_then(Feature::read), glue) else {
            return self.lose_a_step();
        };
        let (before, after, tests) = (glue.before.clone(), glue.after.clone(), std::mem::take(&mut glue.tests));
        let merged = self.test_method(None, "mergeTests", &tests);
        self.glue.iter_mut().for_each(|glue| glue.tests = vec![merged.clone()]);
        self.trace.titles.extend(feature.titles);
        self.trace.tags.extend(feature.tags.iter().map(|tag| format!("@{tag}")));
        before.iter().for_each(|hook| self.run_definition(hook, vec![Value::external()]));
        for steps in feature.scenarios {
            for step in steps {
                self.origin = At { file, line: step.line };
                let attachment = step.attachment.map(|attachment| match attachment {
                    Attachment::Text(text) => Value::text(&text),
                    Attachment::Table => Value::external(),
                });
                self.take_step(&step.text, attachment);
            }
            self.steps.end_test();
        }
        after.iter().for_each(|hook| self.run_definition(hook, vec![Value::external()]));
    }

    /// The result of a call that defines a step or a hook, or takes a step, if this is one.
    pub(super) fn glue_call(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let glue = self.glue.as_mut()?;
        let body = args.last().filter(|last| last.options().iter().all(|option| matches!(option, Value::Function(_))));
        match (name, args, body) {
            ("createBdd", [test, ..], _) => glue.tests.extend_from_slice(test.options()),
            ("Step", [_, sentence, rest @ ..], None) => {
                sentence.spellings().iter().for_each(|text| self.take_step(text, rest.first().cloned()))
            }
            (_, [pattern, _, ..], Some(body)) if STEP_DEFINERS.contains(&name) => {
                glue.steps.extend(pattern.options().iter().map(|option| (Phrase::of(option), body.clone())));
                // playwright-bdd hands it back, for other steps to call.
                return Some(body.clone());
            }
            (_, _, Some(body)) if name.starts_with("Before") => glue.before.push(body.clone()),
            (_, _, Some(body)) if name.starts_with("After") => glue.after.push(body.clone()),
            _ => return None,
        }
        Some(Value::external())
    }

    fn take_step(&mut self, sentence: &str, attachment: Option<Value>) {
        let (mut fitting, mut is_unsure) = (Vec::new(), has_hole(sentence));
        for (phrase, body) in self.glue.iter().flat_map(|glue| &glue.steps) {
            match phrase.fit(sentence) {
                Fit::No => {}
                Fit::Perhaps => is_unsure = true,
                Fit::With(args) => fitting.push((body.clone(), args)),
            }
        }
        if is_unsure || fitting.is_empty() {
            self.lose_a_step();
        }
        for (body, mut args) in fitting {
            args.extend(attachment.clone());
            self.run_definition(&body, args);
        }
    }

    /// It may be any definition's, or one that was not found.
    fn lose_a_step(&mut self) {
        self.trace.lost_at.get_or_insert(self.origin);
        let bodies: Vec<_> = self.glue.iter().flat_map(|glue| &glue.steps).map(|(_, body)| body.clone()).collect();
        bodies.iter().for_each(|body| self.escape(body));
    }

    /// With Playwright, one that takes no fixtures apart may use any of them through `this`.
    fn run_definition(&mut self, body: &Value, args: Vec<Value>) {
        let is_playwright = self.runner.is_some_and(|runner| runner.framework == Framework::Playwright);
        let test = self.glue.as_ref().and_then(|glue| glue.tests.first().cloned()).filter(|_| is_playwright);
        for option in body.options() {
            let mut args = args.clone();
            if let (Some(Value::Test(test)), Value::Function(id)) = (&test, option) {
                let function = self.heap.closures[*id].function;
                match function.params.first().map(|param| &param.pattern) {
                    Some(Pattern::Object(fields)) => {
                        let wanted: Vec<_> = fields.iter().map(|(key, _)| key.as_deref()).collect();
                        args.insert(0, self.fixtures_for(*test, &wanted));
                    }
                    _ => drop(self.fixtures_for(*test, if function.is_arrow { &[] } else { &[None] })),
                }
            }
            self.at = self.origin;
            self.call(option, &args);
        }
    }
}
