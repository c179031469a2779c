//! What only runners' configs need: merging them, their hooks, and knowing which of their patterns always apply.

use std::collections::BTreeMap;

use super::value::Object;
use super::{Interpreter, Value};

/// Settings whose own keys are merged, where the rest are replaced.
const NESTED_SETTINGS: &[&str] = &["use", "e2e"];
/// Stands for the `on` that Cypress gives to `setupNodeEvents`.
const EVENTS: &str = "@on";
const TASKS: &str = "task";

/// The option that holds what a task of Cypress's yields.
pub fn task_option(name: &str) -> String {
    format!("{TASKS} {name}")
}

impl Interpreter<'_> {
    /// As Playwright's `defineConfig(a, b)` does it: servers add up, and projects merge by name.
    pub(super) fn merged_configs(&mut self, configs: &[Value]) -> Value {
        let mut merged = self.spread_all(configs);
        let mut given = |key: &str| {
            let values = configs.iter().map(|config| self.get(config, key));
            values.filter(|value| value.options().iter().any(Value::is_known)).collect::<Vec<_>>()
        };
        let (servers, projects) = (given("webServer"), given("projects"));
        for (key, parts) in NESTED_SETTINGS.iter().map(|key| (key, given(key))).collect::<Vec<_>>() {
            if parts.len() > 1 {
                let nested = self.spread_all(&parts);
                merged.set(key, self.heap.object(nested));
            }
        }
        if servers.len() > 1 {
            merged.set("webServer", Value::any(servers));
        }
        if projects.len() > 1 {
            merged.set("projects", self.merged_projects(&projects));
        }
        self.heap.object(merged)
    }

    fn spread_all(&mut self, parts: &[Value]) -> Object {
        let mut object = Object::default();
        parts.iter().for_each(|part| self.spread_into(&mut object, part));
        object
    }

    fn merged_projects(&mut self, lists: &[Value]) -> Value {
        let mut projects: Vec<(Vec<String>, Value)> = Vec::new();
        for list in lists {
            let earlier = projects.len();
            for project in self.items(list) {
                let name = self.get(&project, "name").texts();
                match projects[..earlier].iter().position(|(known, _)| name.len() == 1 && *known == name) {
                    Some(at) => {
                        let merged = self.spread_all(&[projects[at].1.clone(), project]);
                        projects[at].1 = self.heap.object(merged);
                    }
                    None => projects.push((name, project)),
                }
            }
        }
        self.heap.list(projects.into_iter().map(|(_, project)| project).collect())
    }

    /// playwright-bdd gives the folder of the tests that it will generate. Its options stand in for that.
    pub(super) fn bdd_settings(&mut self, function: &str, options: Value) -> Value {
        let options = self.spread_all(&[options]);
        let test_dir = self.heap.object(options);
        if function == "defineBddConfig" {
            return test_dir;
        }
        let mut project = Object::default();
        project.set("name", self.get(&test_dir, "name"));
        project.set("testDir", test_dir);
        self.heap.object(project)
    }

    /// The settings that Cypress's `setupNodeEvents` may set, in its argument or in what it returns.
    pub fn set_by_hook(&mut self, hook: &Value) -> Value {
        let given = self.heap.object(Object { rest: Some(Value::external()), ..Object::default() });
        let returned = self.call(hook, &[Value::External(EVENTS.into()), given.clone()]);
        let mut settings = Object::default();
        for (key, value) in self.entries(&Value::any(vec![given, returned])) {
            let known = settings.own(&key).cloned().unwrap_or(Value::Undefined);
            settings.set(&key, Value::any(vec![known, value]));
        }
        self.heap.object(settings)
    }

    /// Keeps the tasks of `on('task', …)`.
    pub(super) fn note_tasks(&mut self, function: &str, args: &[Value]) {
        if let (EVENTS, [event, tasks]) = (function, args)
            && event.texts() == [TASKS]
        {
            self.settings.push((TASKS, tasks.clone()));
        }
    }

    /// The tasks that yield nothing but a path of the app, as options.
    pub fn paths_of_tasks(&mut self) -> Vec<(String, String)> {
        let mut yielded: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        let tasks = Value::any(self.settings(TASKS));
        // Tasks that are not known may replace any.
        if !tasks
            .options()
            .iter()
            .all(|tasks| matches!(*tasks, Value::Object(id) if self.heap.objects[id].rest.is_none()))
        {
            return Vec::new();
        }
        for (name, task) in self.entries(&tasks) {
            yielded.entry(name).or_default().extend_from_slice(self.call_back(&task).options());
        }
        yielded.retain(|_, values| {
            values.iter().all(|value| matches!(value, Value::Text(path, _) if path.starts_with('/')))
        });
        let paths = yielded.iter().flat_map(|(name, values)| values.iter().map(move |value| (name, value)));
        paths.flat_map(|(name, value)| value.texts().into_iter().map(|path| (task_option(name), path))).collect()
    }

    /// Notes the patterns in a value that is put into a list or a setting in some runs only.
    pub(super) fn note_conditional(&mut self, value: &Value) {
        if self.runner.is_none() {
            let parts = self.items(value).into_iter().chain(value.options().iter().cloned());
            self.conditional.extend(parts.filter_map(|part| pattern_of(&part).map(str::to_owned)));
        }
    }

    pub fn is_conditional(&self, pattern: &Value) -> bool {
        pattern_of(pattern).is_some_and(|pattern| self.conditional.contains(pattern))
    }
}

fn pattern_of(value: &Value) -> Option<&str> {
    if let Value::Text(pattern, _) | Value::Regex(pattern, _) = value { Some(pattern) } else { None }
}
