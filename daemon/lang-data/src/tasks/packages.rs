//! Package scripts, and the package managers and task runners that start them.

use base::pattern::{HOLE_STR, from_regex};
use base::repo_path::{file_name, parent};
use e2e_impactd_proto::terms::Framework;
use facts::packages::STARTING_SCRIPTS;
use facts::tasks::{COMMON, Cue, Holder, Link, Start, Step, Task};
use serde_json::Value;

use super::commands::{self, Command, is_among, operands, past_options, values};
use super::task;
use base::yaml::{entries, names};

pub const MANIFEST: &str = "package.json";
pub const TURBO_FILES: &[&str] = &["turbo.json", "turbo.jsonc"];
pub const PROJECT_FILE: &str = "project.json";
pub const NX_FILE: &str = "nx.json";
const INSTALL_HOOKS: &str = "preinstall install postinstall prepare";
const FILTER_OPTIONS: &[&str] = &["--filter", "-F", "-w", "--workspace", "--scope"];
const FOLDER_OPTIONS: &[&str] = &["--prefix", "-C", "--dir", "--cwd"];
const VALUED_OPTIONS: &str = "--filter -F --workspace --scope --prefix -C --dir --cwd --from --include --exclude";
/// Their arguments are packages, which are installed and not run.
const INSTALLING: &str = "install i ci add remove audit config cache store publish pack view info outdated";

/// What a task runner does that starts no task.
const HOUSEKEEPING: &str = "prune login logout link unlink daemon telemetry ls query graph show reset";

/// False if `program` starts no scripts.
pub fn read(command: &mut Command, program: &str, args: &[&str]) -> bool {
    match program {
        "npm" | "pnpm" | "yarn" | "bun" | "nr" => manager(command, program, args),
        "node" if args.contains(&"--run") => command.steps.extend(values(args, &["--run"]).into_iter().map(script)),
        "turbo" | "lerna" | "nx" | "wsrun" => across_packages(command, program, args),
        "run-s" | "run-p" | "npm-run-all" | "start-server-and-test" | "start-test" | "server-test" => {
            for arg in args.iter().filter(|arg| !arg.starts_with('-')) {
                command.steps.extend(arg.split_whitespace().next().map(script));
                command.word(arg);
            }
            if !program.contains("run") {
                command.steps.extend(["start", "test"].iter().take(3 - args.len().min(3)).map(|name| script(name)));
            }
        }
        _ => return false,
    }
    true
}

/// A `*` in the name, or a regular expression between slashes, may mean several.
pub fn script(name: &str) -> Step {
    let regex = name.strip_prefix('/').and_then(|name| name.strip_suffix('/')).filter(|regex| !regex.is_empty());
    let names = regex.map_or_else(|| vec![name.replace('*', HOLE_STR)], from_regex);
    Step::Apart(names.iter().map(|name| commands::call(&[MANIFEST], name)).collect())
}

fn manager(command: &mut Command, program: &str, args: &[&str]) {
    // For pnpm, `-w` is the root and takes no value.
    let valued = if program == "npm" { &format!("-w {VALUED_OPTIONS}") } else { VALUED_OPTIONS };
    let mut rest = past_options(args, valued);
    let own = if program == "npm" { args.split(|arg| *arg == "--").next().unwrap_or(args) } else { args };
    let mut filters = values(own, FILTER_OPTIONS);
    let mut is_for_all = own.iter().any(|arg| is_among("-r --recursive --workspaces -ws", arg));
    loop {
        rest = match rest {
            ["workspace", name, after @ ..] => {
                filters.push(name);
                after
            }
            ["workspaces" | "foreach" | "recursive", after @ ..] => {
                is_for_all = true;
                after
            }
            ["run" | "run-script" | "exec" | "dlx" | "x", after @ ..] => after,
            _ => break,
        };
        rest = past_options(rest, valued);
    }
    let inner = command.aside(|command| match rest {
        [] => {}
        [name, ..] if is_among(INSTALLING, name) && !args.contains(&"run") => {}
        [name, ..] => {
            command.steps.push(script(if *name == "t" { "test" } else { name }));
            command.read(rest);
        }
    });
    if is_for_all || !filters.is_empty() {
        let filters = filters.into_iter().map(str::to_owned).collect();
        command.steps.push(Step::InPackages(filters, inner.clone()));
    }
    // After the script's name, a filter is that script's own argument.
    let leading = &args[..args.len() - rest.len()];
    let is_elsewhere = if program == "npm" {
        !values(own, FILTER_OPTIONS).is_empty()
    } else {
        leading.contains(&"workspace") || !values(leading, &FILTER_OPTIONS[..2]).is_empty()
    };
    if !is_elsewhere {
        let folder = values(own, FOLDER_OPTIONS).pop().map(|folder| Step::Enter(folder.to_owned()));
        command.steps.push(Step::Apart(folder.into_iter().chain(inner).collect()));
    }
}

fn across_packages(command: &mut Command, program: &str, args: &[&str]) {
    match args.first() {
        Some(&"exec") => return command.scan(&args[1..]),
        Some(verb) if is_among(HOUSEKEEPING, verb) => return,
        _ => {}
    }
    let mut tasks = operands(args, VALUED_OPTIONS);
    let mut filters = values(args, &["--filter", "-F", "--scope"]);
    if program == "nx" {
        // Targets and projects share its arguments: `run web:build`, `build web`, `run-many -t build,e2e`.
        tasks.extend(values(args, &["-t", "--target", "--targets"]));
        tasks = tasks.into_iter().flat_map(|task| task.split(',')).flat_map(with_target_names).collect();
        filters.clear();
    }
    for task in tasks.into_iter().filter(|task| *task != "run") {
        let task = task.rsplit('#').next().unwrap_or(task);
        command.word(task);
        command.steps.push(in_packages(&filters, task));
        match program {
            "turbo" => command.call(TURBO_FILES, task),
            _ => command.call(&[NX_FILE], task),
        }
    }
}

/// `web:build:test`, and each target that it could mean.
fn with_target_names(task: &str) -> Vec<&str> {
    let after_project = task.split_once(':').map(|(_, rest)| rest);
    [task].into_iter().chain(after_project).chain(task.split(':').nth(1)).collect()
}

fn in_packages(filters: &[&str], task: &str) -> Step {
    let steps = [&[MANIFEST][..], &[PROJECT_FILE], TURBO_FILES].map(|holders| commands::call(holders, task));
    Step::InPackages(filters.iter().map(|filter| (*filter).to_owned()).collect(), steps.into())
}

pub fn manifest(manifest: &Value) -> Vec<Task> {
    let scripts = &manifest["scripts"];
    let mut common = commands::steps(manifest["prisma"]["seed"].as_str().unwrap_or(""));
    let programs = entries(&manifest["bin"]).map(|(_, path)| path).chain([&manifest["bin"]]);
    common.extend(programs.filter_map(Value::as_str).map(|path| Step::Take(path.to_owned())));
    let mut tasks = vec![task(COMMON, Cue::Always, Start::Beside, "", common)];
    for (name, text) in entries(scripts).filter_map(|(name, text)| Some((name, text.as_str()?))) {
        let mut steps = commands::steps(text);
        // Wireit keeps the command elsewhere.
        let wired = &manifest["wireit"][name];
        steps.extend(commands::steps(wired["command"].as_str().unwrap_or("")));
        steps.extend(
            names(&wired["dependencies"]).into_iter().flat_map(with_target_names).map(|name| in_packages(&[], name)),
        );
        let hooks = ["pre", "post"].map(|hook| format!("{hook}{name}")).into_iter();
        steps.extend(
            hooks.filter(|hook| !scripts[hook].is_null()).map(|hook| Step::Call(Link::Runs, Holder::Same, hook)),
        );
        let cue = if is_among(INSTALL_HOOKS, name) { Cue::Always } else { cue_by_name(name) };
        tasks.push(task(name, cue, Start::Beside, text, steps));
    }
    tasks
}

pub fn cue_by_name(name: &str) -> Cue {
    if STARTING_SCRIPTS.contains(&name) {
        Cue::StartsApp
    } else if name.split([':', '-', '_']).any(|word| STARTING_SCRIPTS.contains(&word)) {
        Cue::MayStartApp
    } else {
        Cue::Called
    }
}

/// Turborepo's and Nx's settings for the tasks of every package.
pub fn pipeline(settings: &Value) -> Vec<Task> {
    const KEYS: [&str; 3] = ["tasks", "pipeline", "targetDefaults"];
    let shared: Vec<_> = entries(settings).filter(|(key, _)| !KEYS.contains(key) && *key != "$schema").collect();
    let mut tasks = vec![task(COMMON, Cue::Always, Start::Beside, format!("{shared:?}"), Vec::new())];
    for (name, definition) in KEYS.iter().flat_map(|key| entries(&settings[key])) {
        // Nx also keys them by executor, which any task may use.
        let (name, cue) = match name.rsplit_once('#') {
            Some((_, own)) => (own, cue_by_name(own)),
            None if name.starts_with('@') => (name, Cue::Always),
            None => (name, cue_by_name(name)),
        };
        tasks.push(task(name, cue, Start::Beside, definition.to_string(), prerequisites(definition)));
    }
    tasks
}

fn prerequisites(definition: &Value) -> Vec<Step> {
    let listed = ["dependsOn", "with"].into_iter().flat_map(|key| definition[key].as_array().into_iter().flatten());
    let named = listed.filter_map(|entry| entry.as_str().or(entry["target"].as_str()));
    let own_names = named.map(|name| name.trim_start_matches('^').rsplit('#').next().unwrap_or(name));
    let each = |name: &str| [in_packages(&[], name), Step::Call(Link::Runs, Holder::Same, name.to_owned())];
    own_names.flat_map(each).collect()
}

/// An Nx project or an Angular workspace. Its targets refer to each other in many ways, so it changes as a whole.
pub fn project(project: &Value) -> Vec<Task> {
    let mut replacements = Vec::new();
    replaced_files(project, &mut replacements);
    let mut tasks = vec![task(COMMON, Cue::Always, Start::Around, project.to_string(), replacements)];
    for (name, target) in entries(&project["targets"]) {
        let mut steps = prerequisites(target);
        let options = &target["options"];
        let listed =
            options["commands"].as_array().into_iter().flatten().chain([&options["command"], &target["command"]]);
        let texts = listed.filter_map(|command| command.as_str().or(command["command"].as_str()));
        steps.extend(texts.map(|text| Step::Apart(commands::steps(text))));
        steps.extend(launches(target));
        tasks.push(task(name, cue_by_name(name), Start::Around, "", steps));
    }
    tasks
}

/// An executor starts its runner in the folder of the config that its options, or one of its configurations, name.
fn launches(target: &Value) -> Vec<Step> {
    let (framework, key) = match target["executor"].as_str().and_then(|executor| executor.rsplit(':').next()) {
        Some("playwright") => (Framework::Playwright, "config"),
        Some("cypress") if target["options"]["testingType"] != "component" => (Framework::Cypress, "cypressConfig"),
        _ => return Vec::new(),
    };
    let options = entries(&target["configurations"]).map(|(_, options)| options).chain([&target["options"]]);
    let launch = |config: &str| {
        let launch = Step::Launch(Some(framework), Some(file_name(config).to_owned()));
        Step::Apart(vec![Step::Enter(parent(config).replace("{projectRoot}", ".")), launch])
    };
    let named: Vec<_> = options.filter_map(|options| options[key].as_str()).map(launch).collect();
    if target["options"][key].is_null() { [named, vec![Step::Launch(Some(framework), None)]].concat() } else { named }
}

fn replaced_files(value: &Value, found: &mut Vec<Step>) {
    for (key, inner) in entries(value) {
        if key == "fileReplacements" {
            let rows = inner.as_array().into_iter().flatten();
            let paths = rows.filter_map(|row| row["with"].as_str().or(row["replaceWith"].as_str()));
            found.extend(paths.map(|path| Step::Word(path.to_owned())));
        }
        replaced_files(inner, found);
    }
}
