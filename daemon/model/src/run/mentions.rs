//! What build configs, and the files that no language traces, say of other files.

use base::glob::{Matcher, fixed_folder};
use base::library::Library;
use base::pattern::HOLE;
use base::repo_path::{ancestors, extension, file_name, join, parent, stem};
use facts::tasks::Aside;
use facts::{FileId, Inert, Kind, MarkKind, Project, spell};

use super::is_tooling;

/// Code that no language claims, and the settings at the top of a package that no other rule reads.
pub fn is_untraced(project: &Project, file: FileId) -> bool {
    let nature = project.nature(file);
    let is_setting = || {
        nature.inert.is_none()
            && !nature.is(Kind::LOCKFILE | Kind::RESOLVER_CONFIG | Kind::CATALOGUE)
            && project.package_of(file).folder() == parent(&file)
    };
    nature.form.is_none() && (nature.is(Kind::UNTRACED_CODE) || is_setting())
}

/// The documents and the tooling that a file may load.
pub fn of(project: &Project, library: &dyn Library, file: FileId) -> Vec<FileId> {
    let may_be_loaded = |other: FileId| {
        let nature = project.nature(other);
        nature.inert == Some(Inert::Documentation) && !nature.is(Kind::NOTICE) || is_tooling(project, other)
    };
    let mut found = Vec::new();
    if project.is_source(file) {
        // A content plugin is given a folder or a glob. The single files that a config names are edges already.
        let listed: Vec<_> =
            project.languages.iter().flat_map(|language| language.asides(project, library, file)).collect();
        for path in strings(project, file).filter_map(|text| join(parent(&file), text.trim_start_matches("\0/"))) {
            if listed.iter().all(|(aside, _)| *aside != path) {
                found.extend(below(project, &path, |file| project.nature(file).inert == Some(Inert::Documentation)));
            }
        }
    } else if let Some(recipe) = project.languages.iter().find_map(|language| language.mentions(&file)) {
        for text in recipe.of(library, &file, project.blob(file)).iter() {
            let tail = format!(
                "/{}",
                text.rsplit(['}', '%']).next().unwrap_or(text).trim_start_matches("../").trim_start_matches("./")
            );
            let tail = tail.replace("//", "/");
            let is_meant =
                |other: &FileId| format!("/{other}").ends_with(&tail) || tail.ends_with(&format!("/{other}"));
            found.extend(project.namesakes(stem(text)).filter(is_meant));
            if text.contains('*') {
                let globs = ancestors(&file).filter_map(|folder| join(folder, &tail));
                found.extend(globs.flat_map(|glob| below(project, &glob, may_be_loaded)));
            }
        }
    }
    found.retain(|&other| may_be_loaded(other));
    found.sort_unstable();
    found.dedup();
    found
}

fn strings(project: &Project, file: FileId) -> impl Iterator<Item = String> {
    let marks = project.facts(file).decls.iter().flat_map(|decl| &decl.marks);
    let paths = marks.filter(|mark| matches!(mark.kind, MarkKind::String | MarkKind::Path | MarkKind::Folder));
    paths.flat_map(move |mark| spell(project, file, &mark.value)).filter(|text| !text.starts_with('/'))
}

/// The documents and tools in a folder that is no package's own, or those that a glob matches.
fn below(project: &Project, path: &str, is_wanted: impl Fn(FileId) -> bool) -> Vec<FileId> {
    let is_glob = path.contains('*');
    let folder = if is_glob { fixed_folder(path) } else { path };
    let is_part = project.is_folder(folder) && project.package_at(&format!("{folder}/file")).folder() != folder;
    let is_narrow =
        is_part || is_glob && !extension(path).is_empty() && !path.contains('{') && project.is_folder(folder);
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let files = if is_narrow { project.of_kind_starting_with(Kind::BESIDE_THE_APP, &prefix) } else { &[] };
    let ending = if is_glob { path.rsplit(['*', '?', ']', '}', ')', '\\', HOLE]).next().unwrap_or("") } else { "" };
    let mut files: Vec<_> = files.iter().copied().filter(|&file| file.ends_with(ending) && is_wanted(file)).collect();
    if is_glob && !files.is_empty() {
        let matcher = Matcher::glob(path, false);
        files.retain(|file| matcher.as_ref().is_some_and(|matcher| matcher.matches(file)));
    }
    files
}

/// The files that a config names only in passing, or whose importers are their users.
pub fn asides(project: &Project, library: &dyn Library, config: FileId) -> Vec<(FileId, Aside)> {
    let written = project.languages.iter().flat_map(|language| language.asides(project, library, config));
    let mut found: Vec<_> = written.filter_map(|(path, aside)| Some((project.id(&path)?, aside))).collect();
    let all = found.clone();
    found.retain(|&(file, aside)| {
        let mut importers =
            project.imported_by(file).iter().filter(|&&importer| project.nature(importer).inert.is_none());
        let has_users = match aside {
            Aside::Listed | Aside::UnitTestSetup => true,
            Aside::AliasTarget => importers.next().is_some(),
            Aside::LibraryEntry => {
                importers.any(|&importer| project.package_of(importer) != project.package_of(config))
            }
        };
        // It may also be named for another purpose.
        has_users && lines_naming(project, config, file) <= all.iter().filter(|(other, _)| *other == file).count()
    });
    found.sort_unstable();
    found.dedup();
    found
}

fn lines_naming(project: &Project, config: FileId, file: FileId) -> usize {
    let marks = project.facts(config).decls.iter().flat_map(|decl| &decl.marks);
    let names_it = |value: &str| {
        let tail = value.rsplit("./").next().unwrap_or(value);
        file_name(value) == file_name(&file) && file.ends_with(tail)
    };
    let mut lines: Vec<_> = marks.filter(|mark| names_it(&mark.value)).map(|mark| mark.line).collect();
    lines.sort_unstable();
    lines.dedup();
    lines.len()
}
