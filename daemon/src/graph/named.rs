//! Strings are edges: the fixtures, uploads, templates and served files that code names instead of importing.

use rustc_hash::FxHashMap;

use super::values::spell;
use crate::extract::Grammar;
use crate::extract::facts::{Mark, MarkKind};
use crate::pattern::{HOLE, HOLE_STR, fits, has_hole, letter_count};
use crate::project::{FileId, Project, kinds};
use crate::repo_path::{below, extension, file_name, join, parent, stem};

/// Folders whose files are served from the root of the site.
const SERVED_FOLDERS: &[&str] = &["public", "static", "src"];
/// A bare file name that fits more files than this names none in particular.
const MAX_NAMESAKES: usize = 12;

pub struct Names {
    /// The files that are not code, by file name.
    assets: FxHashMap<Box<str>, Vec<FileId>>,
    /// Each suite's folder with the folder of its fixtures, which are named without an extension.
    fixture_folders: Vec<(String, String)>,
}

impl Names {
    pub fn new(project: &Project, fixture_folders: Vec<(String, String)>) -> Self {
        let mut assets: FxHashMap<Box<str>, Vec<FileId>> = FxHashMap::default();
        for file in project.ids().filter(|&file| is_asset(project, file)) {
            assets.entry(file_name(&project[file].path).into()).or_default().push(file);
        }
        Self { assets, fixture_folders }
    }

    pub fn files(&self, project: &Project, from: FileId, mark: &Mark) -> Vec<FileId> {
        use MarkKind::{Folder, Path, String};
        if !matches!(mark.kind, String | Path | Folder) && !mark.kind.is_url() {
            return Vec::new();
        }
        let path = &project[from].path;
        let fixtures = self.fixture_folders.iter().filter(|(suite, _)| {
            below(suite, path).is_some() && (kinds::is_in_test_folder(path) || kinds::is_test_named(path))
        });
        let fixtures: Vec<_> = fixtures.map(|(_, folder)| folder.as_str()).collect();
        if mark.kind != Folder && fixtures.is_empty() && !mark.value.contains('.') && mark.kind != Path {
            return Vec::new();
        }
        let mut files = Vec::new();
        for value in spell(project, from, &mark.value) {
            let Some(name) = local_name(&value) else { continue };
            let is_fixture =
                |folder: &&str| join(folder, name.trim_start_matches("fixture:").trim_start_matches("fx:"));
            files.extend(
                fixtures
                    .iter()
                    .filter_map(is_fixture)
                    .flat_map(|fixture| project.id(&fixture).into_iter().chain(project.with_stem(&fixture))),
            );
            let roots = roots(project, from, &fixtures);
            let candidates = roots.iter().filter_map(|root| join(root, name));
            match () {
                () if has_hole(name) && letter_count(stem(name)) + letter_count(parent(name)) > 0 => {
                    files.extend(candidates.flat_map(|pattern| fitting(project, &pattern)))
                }
                () if has_hole(name) => {}
                () if mark.kind == Folder && extension(name).is_empty() => {
                    files.extend(candidates.flat_map(|folder| in_folder(project, from, &folder)))
                }
                () if extension(name).is_empty() => {}
                () => {
                    files.extend(self.exactly(project, name, candidates.filter_map(|path| project.id(&path)).collect()))
                }
            }
        }
        files.retain(|&file| file != from && !kinds::is_resolver_config(&project[file].path));
        files
    }

    /// Where no usual root holds the file, its name alone may tell.
    fn exactly(&self, project: &Project, name: &str, mut found: Vec<FileId>) -> Vec<FileId> {
        found.retain(|&file| is_asset(project, file) || name.contains('/'));
        if !found.is_empty() {
            return found;
        }
        let tail = name.trim_start_matches(['.', '/']);
        let namesakes = self.assets.get(file_name(name)).into_iter().flatten().copied();
        let found: Vec<_> = namesakes.filter(|&file| project[file].path.ends_with(tail)).collect();
        if found.len() > MAX_NAMESAKES { Vec::new() } else { found }
    }
}

fn is_asset(project: &Project, file: FileId) -> bool {
    matches!(project[file].grammar, None | Some(Grammar::Html | Grammar::Css | Grammar::Mdx))
}

/// The path in a value, without the folder or the origin that may stand before it.
fn local_name(value: &str) -> Option<&str> {
    let path = match value.split_once("://") {
        Some((_, rest)) => rest.split_once('/').filter(|(host, _)| !host.contains('.'))?.1,
        None => value,
    };
    let name = path.split(['?', '#']).next()?.trim_start_matches("\0/").trim_start_matches('/');
    (letter_count(name) > 0 && !name.contains('\n')).then_some(name)
}

fn roots(project: &Project, from: FileId, fixtures: &[&str]) -> Vec<String> {
    let path = &project[from].path;
    let mut roots = vec![parent(path).to_owned()];
    for package in project.packages.around(path).map(|package| &project.packages[package]) {
        roots.push(package.folder.clone());
        roots.extend(SERVED_FOLDERS.iter().map(|folder| package.path(folder)));
    }
    roots.extend(fixtures.iter().map(|folder| (*folder).to_owned()));
    roots.dedup();
    roots
}

fn fitting(project: &Project, pattern: &str) -> Vec<FileId> {
    let fixed = pattern.split(HOLE).next().unwrap_or("");
    let is_a_file_name = !extension(pattern).is_empty() || fixed.contains('/') && pattern.ends_with(HOLE_STR);
    let candidates = project.starting_with(fixed).filter(|&file| is_a_file_name && is_asset(project, file));
    // A hole stands for one name; else `${folder}/${name}.json` would name every JSON file there is.
    let depth = pattern.matches('/').count();
    candidates
        .filter(|&file| {
            fits(pattern, &project[file].path)
                && (fixed.contains('/') || project[file].path.matches('/').count() == depth)
        })
        .collect()
}

/// Configs name source folders for aliases and scanning, and read none of the files.
fn in_folder(project: &Project, from: FileId, folder: &str) -> Vec<FileId> {
    let is_own = below(folder, &project[from].path).is_some();
    if is_own || kinds::is_build_config(project, &project[from].path) {
        return Vec::new();
    }
    project.under(folder).filter(|&file| is_asset(project, file)).collect()
}
