//! CI files by job: GitHub's workflows and local actions, GitLab's and CircleCI's pipelines.

use std::collections::BTreeSet;

use base::pattern::HOLE_STR;
use e2e_impactd_proto::terms::Framework;
use facts::tasks::{COMMON, Cue, Holder, Link, Sign, Start, Step, Task};
use serde_json::Value;

use super::commands::{self, is_among};
use super::{docker, settings, shell, task};
use base::yaml::{entries, names};

pub const ACTION_FILES: &[&str] = &["action.yml", "action.yaml"];
pub const GITLAB_FILE: &str = ".gitlab-ci.yml";
const SUITE_WORDS: &[&str] = &["playwright", "cypress", "e2e", "end-to-end", "end2end"];
/// Signs that a job leaves something for those that wait for it.
const SUPPLY_WORDS: &[&str] = &[
    "upload-artifact",
    "actions/cache",
    "\"outputs\"",
    "\"artifacts\"",
    "persist_to_workspace",
    "save_cache",
    "docker push",
    "build-push",
    "deploy",
    ".github/workflows/",
];
/// The paths that they are given are written, or only compared.
const IDLE_ACTIONS: &str = "*/checkout* */cache* *-artifact* */paths-filter* */changed-files* */codecov-action*
    */harden-runner* */slack-github-action* */playwright-report-summary*";
/// They install the version that their inputs name.
const INSTALLING_ACTIONS: &str = "actions/setup-* pnpm/action-setup* oven-sh/setup-bun* astral-sh/setup-uv*";
const GITLAB_SETTINGS: &str = "default variables image services before_script after_script cache include";

pub fn github(workflow: &Value) -> Vec<Task> {
    let inputs = entries(&workflow["on"]).map(|(_, event)| &event["inputs"]).filter(|inputs| !inputs.is_null());
    let shared: Value = inputs.chain([&workflow["env"], &workflow["defaults"]]).cloned().collect();
    let follows_a_deployment =
        strings(&workflow["on"]).contains("deployment_status").then_some(Step::Sign(Sign::Deploys));
    let common = settings::steps(&shared).into_iter().chain(follows_a_deployment).collect();
    let mut tasks = vec![task(COMMON, Cue::Called, Start::Root, definition(&shared), common)];
    for (name, job) in entries(&workflow["jobs"]) {
        let defaults = [job, workflow]
            .map(|holder| &holder["defaults"]["run"])
            .into_iter()
            .find(|run| run["working-directory"].is_string());
        let mut steps = Vec::new();
        for step in job["steps"].as_array().into_iter().flatten() {
            let is_by_default = step["run"].is_string() && step["working-directory"].is_null();
            let own = settings::steps(step);
            steps.extend(if is_by_default { settings::within(defaults.unwrap_or(&Value::Null), own) } else { own });
        }
        let others = entries(job).filter(|(key, _)| !matches!(*key, "steps" | "uses" | "defaults"));
        steps.extend(others.flat_map(|(key, value)| settings::of_entry(key, value)));
        if let Some(uses) = job["uses"].as_str() {
            steps.push(Step::Call(Link::Includes, Holder::Nearest(vec![local_path(uses).to_owned()]), HOLE_STR.into()));
            steps.extend((!uses.starts_with("./") && uses.contains("deploy")).then_some(Step::Sign(Sign::Deploys)));
        }
        steps
            .extend(names(&job["needs"]).into_iter().map(|other| Step::Call(Link::Awaits, Holder::Same, other.into())));
        tasks.push(job_task(name, job, steps));
    }
    tasks
}

/// A repository may also use its own workflows and actions by their full names.
fn local_path(uses: &str) -> &str {
    let path = uses.split('@').next().unwrap_or(uses);
    path.find(".github/").map_or(path, |at| &path[at..])
}

/// Of a step with `uses`.
pub fn action_steps(step: &Value) -> Vec<Step> {
    let (action, inputs) = (step["uses"].as_str().unwrap_or(""), &step["with"]);
    let input = |key: &str| inputs[key].as_str().map(shell::without_templates);
    let mut steps = settings::steps(&step["env"]);
    if action.starts_with("./") || action.contains("/.github/") {
        let files = ACTION_FILES.iter().map(|file| format!("{}/{file}", local_path(action))).collect();
        steps.push(Step::Call(Link::Runs, Holder::Nearest(files), COMMON.to_owned()));
    } else if is_among(IDLE_ACTIONS, action) {
        return Vec::new();
    } else if action.contains("build-push-action") {
        steps.extend(docker::build(&input("context").unwrap_or(".".to_owned()), input("file").as_deref()));
        return steps;
    } else if action.contains("compose") {
        steps.extend(commands::steps("docker compose up"));
    } else if ["deploy", "bake", "vercel", "netlify", "helm", "kind-action"].iter().any(|word| action.contains(word)) {
        steps.push(Step::Sign(Sign::Deploys));
    } else if action.starts_with("cypress-io/github-action")
        && inputs["runTests"] != "false"
        && inputs["component"] != "true"
    {
        let launch = Step::Launch(Some(Framework::Cypress), input("config-file"));
        let started = input("project").map(Step::Enter).into_iter().chain([launch]).collect();
        steps.extend(settings::within(inputs, vec![Step::Apart(started)]));
    }
    steps.extend(settings::steps(inputs));
    steps
}

pub fn action(action: &Value) -> Vec<Task> {
    let mut steps = settings::steps(&action["runs"]);
    steps.extend(settings::steps(&action["inputs"]));
    steps.extend(action["runs"]["image"].as_str().map(|image| Step::Word(image.to_owned())));
    vec![task(COMMON, Cue::Called, Start::Around, definition(action), steps)]
}

pub fn gitlab(pipeline: &Value) -> Vec<Task> {
    let (shared, jobs): (Vec<_>, Vec<_>) = entries(pipeline).partition(|(key, _)| is_among(GITLAB_SETTINGS, key));
    let own = shared.iter().filter(|(key, _)| *key != "include");
    let mut common: Vec<_> = own.flat_map(|(key, value)| settings::of_entry(key, value)).collect();
    common.push(commands::call(&[GITLAB_FILE], COMMON));
    let mut tasks = vec![task(COMMON, Cue::Called, Start::Root, format!("{shared:?}"), common)];
    let jobs: Vec<_> = jobs.into_iter().filter(|(name, _)| !matches!(*name, "stages" | "workflow")).collect();
    let stages = names(&pipeline["stages"]);
    for &(name, job) in &jobs {
        // Its scripts share one shell, and so one current folder.
        let scripts = ["before_script", "script", "after_script"];
        let mut steps = vec![Step::Apart(
            scripts.iter().flat_map(|key| settings::steps(job.get(key).unwrap_or(&Value::Null))).collect(),
        )];
        steps.extend(
            entries(job)
                .filter(|(key, _)| !scripts.contains(key))
                .flat_map(|(key, value)| settings::of_entry(key, value)),
        );
        let templates = strings(job).into_iter().filter(|text| text.starts_with('.') && !text.contains([' ', '/']));
        let extended = templates.chain(job.get("extends").map_or(Vec::new(), names));
        steps.extend(extended.map(|other| Step::Call(Link::Runs, Holder::Workflows, other.to_owned())));
        // Without `needs`, a job gets the artifacts of all earlier stages, which other files may add to.
        let earlier = jobs.iter().filter(|(_, other)| may_precede(other, job, &stages)).map(|(other, _)| *other);
        let awaited: Vec<_> = match job.get("needs") {
            Some(needs) => strings(needs).into_iter().collect(),
            None => earlier.chain([HOLE_STR]).collect(),
        };
        steps.extend(awaited.into_iter().map(|other| Step::Call(Link::Awaits, Holder::Workflows, other.to_owned())));
        tasks.push(job_task(name, job, steps));
    }
    tasks
}

/// A job that names no stage may inherit any.
fn may_precede(job: &Value, other: &Value, stages: &[&str]) -> bool {
    let (Some(own), Some(others)) = (job["stage"].as_str(), other["stage"].as_str()) else { return true };
    let place = |stage: &str| stages.iter().position(|listed| *listed == stage);
    own != others && place(own).zip(place(others)).is_none_or(|(own, others)| own < others)
}

pub fn circle(config: &Value) -> Vec<Task> {
    const SECTIONS: [&str; 3] = ["jobs", "commands", "executors"];
    let parts: Vec<_> = SECTIONS.iter().flat_map(|section| entries(&config[section])).collect();
    let steps_of = |part: &Value, texts: BTreeSet<&str>| {
        let mut steps = settings::steps(part);
        let called = parts.iter().filter(|(name, _)| texts.contains(name));
        steps.extend(called.map(|(name, _)| Step::Call(Link::Runs, Holder::Same, (*name).to_owned())));
        if texts.contains("cypress/run") || texts.contains("cypress/run-tests") {
            steps.push(Step::Launch(Some(Framework::Cypress), None));
        }
        steps
    };
    let shared = format!("{} {}", config["orbs"], config["parameters"]);
    let mut tasks = vec![task(COMMON, Cue::Called, Start::Root, shared, Vec::new())];
    tasks.extend(parts.iter().map(|&(name, part)| job_task(name, part, steps_of(part, strings(part)))));
    for entry in
        entries(&config["workflows"]).flat_map(|(_, workflow)| workflow["jobs"].as_array().into_iter().flatten())
    {
        let Some(&job) = names(entry).first() else { continue };
        let mut options = entry.get(job).cloned().unwrap_or_default();
        let required = options.as_object_mut().and_then(|options| options.remove("requires")).unwrap_or_default();
        let mut steps = steps_of(&options, strings(&options).into_iter().chain([job]).collect());
        steps.extend(strings(&required).into_iter().map(|other| Step::Call(Link::Awaits, Holder::Same, other.into())));
        let mut scheduled = job_task(options["name"].as_str().unwrap_or(job), &options, steps);
        if tasks.iter().any(|task| task.name == job && task.cue == Cue::SupplyingJob) {
            scheduled.cue = Cue::SupplyingJob;
        }
        tasks.push(scheduled);
    }
    tasks
}

/// A CI file whose jobs are not told apart.
pub fn whole(text: &str, steps: Vec<Step>) -> Vec<Task> {
    vec![job_task(COMMON, &Value::from(text), steps)]
}

fn job_task(name: &str, job: &Value, mut steps: Vec<Step>) -> Task {
    let text = format!("{name} {job}").to_lowercase();
    if SUITE_WORDS.iter().any(|word| text.contains(word)) {
        steps.push(Step::Sign(Sign::MayLaunch));
    }
    let supplies = name.contains("build") || SUPPLY_WORDS.iter().any(|word| text.contains(word));
    task(name, if supplies { Cue::SupplyingJob } else { Cue::Job }, Start::Root, definition(job), steps)
}

/// Without time limits, the names that are only shown, and the releases of actions that decide nothing of what is tested.
fn definition(value: &Value) -> String {
    let is_step = value.get("run").or(value.get("uses")).or(value.get("steps")).is_some();
    let entry = |(key, inner): (&str, &Value)| match key {
        "name" | "timeout-minutes" if is_step => None,
        "uses" if let Some(action) = plumbing(value) => Some(format!("{key:?}:{action},")),
        _ => Some(format!("{key:?}:{},", definition(inner))),
    };
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(definition).collect::<String>()),
        Value::Object(_) => format!("{{{}}}", entries(value).filter_map(entry).collect::<String>()),
        _ => value.to_string(),
    }
}

/// The action of a step that only moves files, or installs a version that the step names. If a new release of it is
/// broken, the job fails whichever specs it runs.
fn plumbing(step: &Value) -> Option<&str> {
    let (action, _release) = step["uses"].as_str()?.split_once('@')?;
    let names_a_version = entries(&step["with"]).any(|(input, _)| input.contains("version"));
    let is_plumbing = is_among(IDLE_ACTIONS, action) || is_among(INSTALLING_ACTIONS, action) && names_a_version;
    (is_plumbing && !action.contains("/.github/")).then_some(action)
}

/// Every string in a value, keys included.
fn strings(value: &Value) -> BTreeSet<&str> {
    match value {
        Value::String(text) => BTreeSet::from([text.as_str()]),
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        _ => entries(value).flat_map(|(key, value)| strings(value).into_iter().chain([key])).collect(),
    }
}
