//! Docker's commands, Dockerfiles, and compose files by service.

use base::pattern::HOLE_STR;
use e2e_impactd_proto::terms::Framework;
use facts::tasks::{COMMON, Cue, Holder, Link, Sign, Start, Step, Task};
use serde_json::Value;

use super::commands::{self, Command, is_among, operands, past_options, values};
use super::{settings, shell, task};
use base::yaml::{entries, names};

const COMPOSE_FILES: &[&str] = &["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
const OVERRIDE_FILES: &[&str] =
    &["compose.override.yaml", "compose.override.yml", "docker-compose.override.yaml", "docker-compose.override.yml"];
const COMPOSE_OPTIONS: &str = "-f --file -p --project-name --profile --env-file --project-directory --ansi --progress";
/// The options of `up`, `run` and `build` that take a value.
const SERVICE_OPTIONS: &str = "--exit-code-from --scale --pull -t --timeout --wait-timeout --attach --no-attach \
    --name -e --env -v --volume -p --publish -u --user -w --workdir -l --label --entrypoint --build-arg --progress -m";
const BUILD_OPTIONS: &str = "-f --file -t --tag --build-arg --target --platform --cache-from --cache-to -o --output \
    --secret --label --network --progress --builder --ssh --build-context --iidfile";
/// Words in the name of a compose file that no one starts for a test.
const RELEASE_WORDS: &str = "prod production staging release deploy example sample";

/// False if `program` is not Docker.
pub fn read(command: &mut Command, program: &str, args: &[&str]) -> bool {
    match (program, args) {
        ("docker-compose" | "podman-compose", rest) | ("docker" | "podman", ["compose", rest @ ..]) => {
            compose(command, rest)
        }
        ("docker" | "podman" | "depot", ["build", rest @ ..] | ["buildx" | "image", "build", rest @ ..]) => {
            let context = operands(rest, BUILD_OPTIONS).pop().unwrap_or(".");
            command.steps.extend(build(context, values(rest, &["-f", "--file"]).pop()));
        }
        ("docker", ["buildx", "bake", ..]) => command.steps.push(Step::Sign(Sign::Deploys)),
        ("docker" | "podman", ["run" | "create", rest @ ..]) => {
            if rest.iter().any(|arg| is_among("-d --detach -dit -itd -dp", arg)) {
                command.steps.push(Step::Sign(Sign::Serves));
            }
            command.steps.extend(values(rest, &["-v", "--volume"]).into_iter().map(mount));
            command.scan(rest);
        }
        _ => return false,
    }
    true
}

pub fn build(context: &str, dockerfile: Option<&str>) -> [Step; 2] {
    let dockerfile = dockerfile.map_or_else(|| format!("{context}/Dockerfile"), str::to_owned);
    [commands::call(&[&dockerfile], COMMON), Step::Word(format!("{context}/.dockerignore"))]
}

fn mount(volume: &str) -> Step {
    Step::Take(shell::without_templates(volume.split(':').next().unwrap_or(volume)))
}

fn compose(command: &mut Command, args: &[&str]) {
    let [verb, rest @ ..] = past_options(args, COMPOSE_OPTIONS) else { return };
    let options = &args[..args.len() - rest.len()];
    let mut services = operands(rest, SERVICE_OPTIONS);
    match *verb {
        "run" | "exec" => {
            services.truncate(1);
            command.scan(rest);
        }
        "up" | "start" | "restart" | "build" | "create" | "watch" | HOLE_STR => {}
        _ => return,
    }
    command.word(verb);
    values(options, &["--env-file"]).into_iter().for_each(|file| command.word(file));
    let named = values(options, &["-f", "--file"]);
    let mut holders: Vec<_> = named.chunks(1).collect();
    if named.is_empty() {
        holders = vec![COMPOSE_FILES, OVERRIDE_FILES];
    } else if named.contains(&HOLE_STR) {
        // The assignment that names the file is a word of its own.
        holders.retain(|holder| *holder != [HOLE_STR]);
    }
    if services.is_empty() {
        services.push(HOLE_STR);
    }
    for holder in holders {
        // One file may give a service what it needs from another, which then counts as a whole.
        let wanted = if named.len() > 1 || holder == OVERRIDE_FILES { &[HOLE_STR][..] } else { &services };
        wanted.iter().for_each(|service| command.call(holder, service));
    }
}

pub fn services(name: &str, file: &Value) -> Vec<Task> {
    let is_for_release = name.split(['.', '-', '_']).any(|word| is_among(RELEASE_WORDS, word));
    let cue = if is_for_release { Cue::Called } else { Cue::Environment };
    let is_shared = |key: &str| !matches!(key, "services" | "version") && !key.starts_with("x-");
    let shared: Value =
        entries(file).filter(|(key, _)| is_shared(key)).map(|(key, value)| (key, value.clone())).collect();
    let mut tasks = vec![task(COMMON, Cue::Called, Start::Anywhere, shared.to_string(), settings::steps(&shared))];
    for (name, service) in entries(&file["services"]) {
        let mut steps = Vec::new();
        for (key, value) in entries(service) {
            match key {
                "build" => {
                    let context = value.as_str().or(value["context"].as_str()).unwrap_or(".");
                    let dockerfile = value["dockerfile"].as_str().map(|file| format!("{context}/{file}"));
                    steps.extend(build(
                        &variables_as_holes(context),
                        dockerfile.as_deref().map(variables_as_holes).as_deref(),
                    ));
                }
                "volumes" => {
                    let sources = value.as_array().into_iter().flatten();
                    let sources = sources.filter_map(|volume| volume.as_str().or(volume["source"].as_str()));
                    steps.extend(
                        sources
                            .map(variables_as_holes)
                            .filter(|source| source.contains(['.', '/']))
                            .map(|source| mount(&source)),
                    );
                }
                "depends_on" | "links" | "volumes_from" | "network_mode" | "extends" => {
                    let named =
                        names(value).into_iter().chain(value["service"].as_str()).flat_map(|name| name.split(':'));
                    steps.extend(named.map(|other| Step::Call(Link::Runs, Holder::Same, other.to_owned())));
                    steps.extend(value["file"].as_str().map(|file| Step::Word(file.to_owned())));
                }
                _ => steps.extend(settings::of_entry(key, value)),
            }
        }
        // This image's entry point is the runner. By itself, it does not show how the app starts.
        let is_cypress = service["image"].as_str().is_some_and(|image| image.contains("cypress/included"));
        let has_company = entries(&file["services"]).nth(1).is_some();
        steps.extend((is_cypress && has_company).then_some(Step::Launch(Some(Framework::Cypress), None)));
        steps.push(Step::Word(name.to_owned()));
        tasks.push(task(name, cue, Start::Anywhere, service.to_string(), steps));
    }
    tasks
}

fn variables_as_holes(text: &str) -> String {
    match shell::split(text).pop() {
        Some(shell::Item::Command(words)) => words.join(" "),
        _ => text.to_owned(),
    }
}

pub fn dockerfile(text: &str) -> Vec<Task> {
    let lines: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    let mut steps = Vec::new();
    for line in lines.join("\n").replace("\\\n", " ").lines() {
        let (instruction, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line, ""));
        let listed = serde_json::from_str::<Value>(rest).ok().filter(Value::is_array);
        let rest = listed.map_or_else(|| rest.to_owned(), |words| settings::joined(&words));
        let command = match instruction.to_ascii_uppercase().as_str() {
            "FROM" | "LABEL" | "WORKDIR" | "EXPOSE" | "USER" | "VOLUME" => continue,
            "COPY" | "ADD" => format!("cp {rest}"),
            "RUN" | "CMD" | "ENTRYPOINT" | "ENV" | "ARG" | "HEALTHCHECK" => rest,
            // A line of a here-document.
            _ => line.to_owned(),
        };
        steps.push(Step::Apart(commands::steps(&command)));
    }
    vec![task(COMMON, Cue::Called, Start::Anywhere, text, steps)]
}
