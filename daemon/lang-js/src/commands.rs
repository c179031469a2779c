//! The commands that a script starts, as far as its strings tell.

use base::repo_path::extension;
use facts::symbols::without_symbols;
use facts::{Binding, Facts, FileId, MarkKind, Project, Use};

const LAUNCHERS: &[&str] = &[
    "npm",
    "npx",
    "pnpm",
    "yarn",
    "bun",
    "bunx",
    "node",
    "deno",
    "tsx",
    "ts-node",
    "sh",
    "bash",
    "cd",
    "cp",
    "make",
    "just",
    "docker",
    "docker-compose",
    "python",
    "python3",
    "go",
    "psql",
    "playwright",
];
/// How far below a program's name its arguments may be written.
const MAX_ARGUMENT_LINES: u32 = 12;

pub fn read(project: &Project, file: FileId) -> Vec<String> {
    if !project.nature(file).is_script() {
        return Vec::new();
    }
    let starts_programs = project.profile(file).traits.starts_programs;
    let mut commands = if starts_programs { through_libraries(project.facts(file)) } else { Vec::new() };
    for decl in &project.facts(file).decls {
        // The line of a program whose arguments follow as strings of their own.
        let mut listing = None;
        for mark in decl.marks.iter().filter(|mark| matches!(mark.kind, MarkKind::String | MarkKind::Path)) {
            let text = without_symbols(&mark.value);
            let program = text.split(' ').find(|word| !word.contains('=')).unwrap_or("");
            let is_whole = text.contains(' ');
            let is_launcher = LAUNCHERS.contains(&program) || extension(program) == "sh";
            match (listing, commands.last_mut()) {
                (Some(line), Some(command)) if !is_whole && mark.line <= line + MAX_ARGUMENT_LINES && !is_launcher => {
                    *command = format!("{command} {text}");
                }
                _ if is_whole && (is_launcher || program.starts_with("./") || project.is_dependency(program)) => {
                    listing = None;
                    commands.push(text);
                }
                _ if starts_programs && (is_launcher || project.is_dependency(program)) => {
                    listing = Some(mark.line);
                    commands.push(text);
                }
                _ => {}
            }
        }
    }
    commands
}

/// What libraries for containers run, on the files that Docker finds by itself.
fn through_libraries(facts: &Facts) -> Vec<String> {
    let imports_it = |(_, binding): &(_, Binding)| matches!(binding, Binding::Import { imported, .. } if &**imported == "DockerComposeEnvironment");
    let composes = facts.imports(|specifier| specifier == "docker-compose") || facts.bindings.iter().any(imports_it);
    let mut uses = facts.decls.iter().flat_map(|decl| &decl.uses);
    let builds = uses.any(|used| matches!(used, Use::Name(name) if name.ends_with(".fromDockerfile")));
    [composes.then_some("docker compose up"), builds.then_some("docker build .")]
        .into_iter()
        .flatten()
        .map(str::to_owned)
        .collect()
}
