//! A Gherkin feature runs the definitions that fit its steps, with their arguments, between the suite's hooks.

use base::pattern::has_hole;
use base::repo_path::{extension, file_name, stem};
use e2e_impactd_proto::terms::Framework;
use facts::{At, FileId, Kind, Node};

use super::phrases::{Fit, Phrase};
use super::playwright::wanted_fixtures;
use super::{Interpreter, Value};
use crate::extract::feature::{Attachment, Feature};
use crate::extract::syntax::Pattern;
use crate::names::STEP_DEFINERS;

const DECORATORS: &str = "playwright-bdd/decorators";

/// What the suite's code has defined so far.
#[derive(Default)]
pub struct Glue {
    steps: Vec<(Phrase, Value)>,
    before: Vec<Value>,
    after: Vec<Value>,
    /// The tests whose fixtures playwright-bdd hands to the steps.
    tests: Vec<usize>,
    /// The fixtures that a step may get as `this`.
    worlds: Vec<String>,
    /// Whether a step of this scenario has had an argument.
    has_data: bool,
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
        // bddgen finds the test by itself.
        if glue.tests.is_empty() {
            glue.tests.extend(0..self.heap.tests.len());
        }
        let (before, after) = (glue.before.clone(), glue.after.clone());
        // Any of them may be a hook.
        let mut loads = self.modules.keys().flat_map(|&module| &self.project.facts(module).specifiers);
        if loads.any(|(specifier, _)| &**specifier == DECORATORS) {
            self.trace.lost_at.get_or_insert(self.origin);
        }
        self.trace.titles.extend(feature.titles);
        self.trace.tags.extend(feature.tags.iter().map(|tag| format!("@{tag}")));
        before.iter().for_each(|hook| self.run_definition(hook, vec![Value::external()]));
        self.steps.close();
        for steps in feature.scenarios {
            for step in steps {
                self.origin = At { file, line: step.line };
                step.names().for_each(|name| self.use_test_data(name));
                let attachment = step.attachment.map(|attachment| match attachment {
                    Attachment::Text(text) => Value::text(&text),
                    Attachment::Table(_) => Value::external(),
                });
                self.take_step(&step.text, attachment);
            }
            self.steps.end_test();
            self.glue.iter_mut().for_each(|glue| glue.has_data = false);
        }
        after.iter().for_each(|hook| self.run_definition(hook, vec![Value::external()]));
    }

    /// The result of a call that defines a step or a hook, or takes a step, if this is one.
    pub(super) fn glue_call(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let glue = self.glue.as_mut()?;
        let body = args.last().filter(|last| last.options().iter().all(|option| matches!(option, Value::Function(_))));
        match (name, args, body) {
            ("createBdd", [test, rest @ ..], _) => {
                let tests = test
                    .options()
                    .iter()
                    .filter_map(|option| if let Value::Test(id) = option { Some(*id) } else { None });
                glue.tests.extend(tests);
                glue.tests.dedup();
                let world = self.get(rest.first().unwrap_or(&Value::Undefined), "worldFixture");
                self.glue.as_mut()?.worlds.extend(world.texts());
            }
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

    /// A step's data may name what is clicked by a way that is not followed, such as a table or a parameter type.
    pub(super) fn click_by_data(&mut self, locator: usize) {
        if self.heap.locators[locator].is_computed && self.glue.as_ref().is_some_and(|glue| glue.has_data) {
            self.trace.clicks_by_data_at.get_or_insert(self.origin);
        }
    }

    /// Among tests, a file may go by its stem, as Cypress's fixtures do.
    fn use_test_data(&mut self, name: &str) {
        let (project, name) = (self.project, file_name(name));
        for file in project.namesakes(stem(name)).filter(|&file| !project.nature(file).is_script()) {
            let is_named = match extension(name) {
                "" => project.nature(file).is(Kind::IN_TEST_FOLDER) && extension(&file) != "feature",
                _ => file_name(&file) == name,
            };
            if is_named {
                self.trace.touched.entry(Node::module(file)).or_insert(self.origin);
            }
        }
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
            self.glue.iter_mut().for_each(|glue| glue.has_data |= !args.is_empty());
            self.run_definition(&body, args);
        }
    }

    /// It may be any definition's, or one that was not found.
    fn lose_a_step(&mut self) {
        self.trace.lost_at.get_or_insert(self.origin);
        let bodies: Vec<_> = self.glue.iter().flat_map(|glue| &glue.steps).map(|(_, body)| body.clone()).collect();
        bodies.iter().for_each(|body| self.escape(body));
    }

    fn run_definition(&mut self, body: &Value, args: Vec<Value>) {
        let is_playwright = self.runner.is_some_and(|runner| runner.framework == Framework::Playwright);
        for option in body.options() {
            let (mut definition, mut args) = (option.clone(), args.clone());
            if let (true, Value::Function(id)) = (is_playwright, option) {
                let function = self.heap.closures[*id].function;
                let takes_fixtures =
                    function.params.first().is_some_and(|param| matches!(param.pattern, Pattern::Object(_)));
                if takes_fixtures {
                    args.insert(0, self.fixtures_of_steps(&wanted_fixtures(function)));
                } else if function.is_arrow {
                    self.fixtures_of_steps(&[]);
                } else {
                    let world = self.world();
                    definition = self.bound(definition, &world);
                }
            }
            self.at = self.origin;
            self.call(&definition, &args);
        }
    }

    fn fixtures_of_steps(&mut self, wanted: &[Option<&str>]) -> Value {
        let mut tests = self.glue.as_ref().map_or_else(Vec::new, |glue| glue.tests.clone());
        if tests.is_empty() {
            tests.push(self.heap.plain_test());
        }
        Value::any(tests.into_iter().map(|test| self.fixtures_for(test, wanted)).collect())
    }

    /// `this` in a definition that takes no fixtures apart.
    fn world(&mut self) -> Value {
        let names = self.glue.as_ref().map_or_else(Vec::new, |glue| glue.worlds.clone());
        if names.is_empty() {
            self.trace.lost_at.get_or_insert(self.origin);
            return Value::Unknown;
        }
        let fixtures = self.fixtures_of_steps(&Vec::from_iter(names.iter().map(|name| Some(&**name))));
        Value::any(names.iter().map(|name| self.get(&fixtures, name)).collect())
    }
}
