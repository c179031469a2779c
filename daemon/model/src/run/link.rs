//! Resolves a task's steps to the tasks and files that they mean. What is not certain means all that it could.

use std::collections::BTreeSet;

use base::glob::fixed_folder;
use base::pattern::{HOLE, HOLE_STR, fits, has_hole, letter_count};
use base::repo_path::{ancestors, extension, file_name, join, parent, stem};
use base::tables::Table;
use e2e_impactd_proto::terms::Framework;
use facts::tasks::{COMMON, Cue, Holder, Launch, Link, Sign, Start, Step, Task};
use facts::{FileId, Inert, Kind, PackageId, Project};

const BUILD_FOLDERS: &[&str] = &["dist", "build", "out", "lib"];

/// A file, and a place among its tasks.
pub type TaskId = (FileId, usize);

#[derive(Debug, PartialEq)]
pub struct Linked {
    pub name: String,
    pub cue: Cue,
    pub calls: BTreeSet<(Link, TaskId)>,
    /// Whether it calls a task whose whole name is computed, and so is linked to all.
    pub guesses: bool,
    /// Those that it runs or reads.
    pub files: BTreeSet<FileId>,
    pub taken: BTreeSet<String>,
    pub words: BTreeSet<String>,
    pub launches: BTreeSet<Launch>,
    pub signs: BTreeSet<Sign>,
}

struct Linker<'a> {
    project: &'a Project,
    tasks: &'a Table<FileId, Vec<Task>>,
    file: FileId,
    /// Where to look for what no current folder has.
    fallback: Vec<String>,
    found: Linked,
}

/// The folders that a step may be taken in.
#[derive(Clone)]
struct Place {
    folders: Vec<String>,
    certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    /// Each package on its own: one that lacks a task is passed by.
    Exact,
    Likely,
    /// In a container, or after a `cd` that leads nowhere known.
    Lost,
}

pub fn task(project: &Project, tasks: &Table<FileId, Vec<Task>>, file: FileId, task: &Task) -> Linked {
    let around: Vec<_> = ancestors(&file).map(str::to_owned).collect();
    let folders = match task.start {
        Start::Root => vec![String::new()],
        Start::Beside => vec![parent(&file).to_owned()],
        Start::Around | Start::Anywhere => around.clone(),
    };
    let certainty = if task.start == Start::Anywhere { Certainty::Lost } else { Certainty::Likely };
    let (calls, files, taken, words, launches, signs) = Default::default();
    let found =
        Linked { name: task.name.clone(), cue: task.cue, calls, guesses: false, files, taken, words, launches, signs };
    let mut linker = Linker { project, tasks, file, fallback: around, found };
    linker.steps(&task.steps, Place { folders, certainty });
    linker.found
}

impl Linker<'_> {
    fn steps(&mut self, steps: &[Step], mut place: Place) {
        for step in steps {
            match step {
                Step::Enter(path) => place = self.enter(&place, path),
                Step::Apart(inner) => self.steps(inner, place.clone()),
                Step::InPackages(filters, inner) => {
                    let folders = self.packages(filters).into_iter().map(|id| id.folder().to_owned()).collect();
                    self.steps(inner, Place { folders, certainty: Certainty::Exact });
                }
                Step::Word(word) => self.word(&place, word),
                Step::Take(path) => self.take(&place, path),
                Step::Call(link, holder, name) => self.call(&place, *link, holder, name),
                Step::Launch(framework, config) => self.launch(&place, *framework, config.as_deref()),
                Step::Sign(sign) => drop(self.found.signs.insert(*sign)),
            }
        }
    }

    fn enter(&self, place: &Place, path: &str) -> Place {
        let folders = self.look(place, path, |path| Vec::from_iter(self.project.is_folder(&path).then_some(path)));
        if folders.is_empty() || has_hole(path) {
            let folders = BTreeSet::from_iter(folders.iter().chain(&place.folders).chain(&self.fallback).cloned());
            return Place { folders: Vec::from_iter(folders), certainty: Certainty::Lost };
        }
        Place { folders, certainty: Certainty::Likely }
    }

    /// What `find` makes of a path in the current folders, else in the task's own. A variable at its start is a folder.
    fn look<T: Ord>(&self, place: &Place, path: &str, find: impl Fn(String) -> Vec<T>) -> Vec<T> {
        let path = path.strip_prefix("\0/").unwrap_or(path);
        let within = |folders: &[String]| {
            Vec::from_iter(BTreeSet::from_iter(folders.iter().filter_map(|folder| join(folder, path)).flat_map(&find)))
        };
        let found = within(&place.folders);
        if found.is_empty() && place.certainty != Certainty::Exact { within(&self.fallback) } else { found }
    }

    /// A filter that selects by dependency or by change, or that fits none, may mean any.
    fn packages(&self, filters: &[String]) -> Vec<PackageId> {
        let all: Vec<_> = self.project.packages.keys().collect();
        let mut chosen = Vec::new();
        for filter in filters {
            let pattern = filter.trim_start_matches("./").replace('*', HOLE_STR);
            let is_meant = |id: &&PackageId| {
                let name = &self.project.package(**id).name;
                [name, file_name(name), id.folder()].iter().any(|text| fits(&pattern, text))
            };
            let before = chosen.len();
            chosen.extend(all.iter().filter(is_meant));
            if chosen.len() == before {
                return all;
            }
        }
        if chosen.is_empty() { all } else { chosen }
    }

    fn files(&self, place: &Place, path: &str) -> Vec<FileId> {
        let project = self.project;
        let rest = path.strip_prefix("\0/").unwrap_or(path);
        if has_hole(rest) && letter_count(rest.split(HOLE).next().unwrap_or("")) == 0 {
            return Vec::new();
        }
        if let Some(file) = in_a_workspace(project, path) {
            return vec![file];
        }
        let found = self.look(place, path, |path| match path.split_once(HOLE) {
            Some((fixed, _)) => project.starting_with(fixed).iter().copied().filter(|file| fits(&path, file)).collect(),
            // A bare word is a program's name, unless a file has exactly that name.
            None if project.id(&path).is_none() && rest.contains('/') => {
                let stems = project.with_stem(&path).chain(project.with_stem(&format!("{path}/index")));
                stems.chain(sources(project, &path)).filter(|&file| project.nature(file).is_script()).collect()
            }
            None => Vec::from_iter(project.id(&path)),
        });
        let is_adrift = place.certainty == Certainty::Lost || path.starts_with(['/', HOLE]);
        if !found.is_empty() || !is_adrift || extension(path).is_empty() && !rest.contains('/') {
            return found;
        }
        // Where its folder is not known, the end of its path tells. That is too weak a sign for the app's own files.
        let tail = format!("/{}", rest.trim_start_matches("../").trim_start_matches("./").trim_start_matches('/'));
        let is_meant = |&file: &FileId| {
            let own = format!("/{file}");
            let is_presumed =
                || super::is_tooling(project, file) || project.nature(file).inert == Some(Inert::ToolSettings);
            tail.ends_with(&own) && own.matches('/').count() > 1 || file_name(&own) == file_name(&tail) && is_presumed()
        };
        project.namesakes(stem(rest)).filter(is_meant).collect()
    }

    fn word(&mut self, place: &Place, word: &str) {
        if word.contains('*') {
            return self.take(place, word);
        }
        let files = self.files(place, word);
        if files.is_empty() {
            self.found.words.extend([word, file_name(word), word.split('/').next().unwrap_or(word)].map(str::to_owned));
            if word.contains('/') {
                self.take(place, word);
            } else if !has_hole(word) {
                let project = self.project;
                let configs = self.look(place, &format!("{word}.config"), |stem| project.with_stem(&stem).collect());
                self.found.files.extend(configs.into_iter().filter(|&file| project.nature(file).inert.is_none()));
            }
        }
        for file in files {
            if has_hole(file_name(word)) && !self.tasks.contains(file) {
                self.found.taken.insert(file.to_string());
            } else {
                self.name(file);
            }
        }
    }

    fn name(&mut self, file: FileId) {
        let nature = self.project.nature(file);
        if nature.is(Kind::RUNNER_CONFIG) {
            // It may be an argument that a script hands on to the runner.
            let folder = parent(&file).to_owned();
            self.found.launches.insert(Launch {
                framework: None,
                config: Some(file),
                config_folder: folder.clone(),
                folder,
            });
        } else if !nature.is(Kind::MANIFEST | Kind::LOCKFILE | Kind::WORKFLOW | Kind::NOTICE) {
            let has_tasks = self.call_in(file, Link::Runs, HOLE_STR);
            if !has_tasks || nature.form.is_some() {
                self.found.files.insert(file);
            }
        }
    }

    fn take(&mut self, place: &Place, path: &str) {
        let project = self.project;
        if path.contains('*') && !path.contains('/') || path.starts_with('.') && path.contains('*') {
            let prefix = path.trim_start_matches("./").replace('*', HOLE_STR);
            self.found.taken.extend(self.files(place, &prefix).iter().map(|file| file.to_string()));
        }
        let path = if path.contains('*') { fixed_folder(path) } else { path };
        for file in self.files(place, path) {
            if project.is_source(file) {
                self.found.taken.insert(file.to_string());
            } else {
                self.name(file);
            }
        }
        // Copying a whole package says nothing of which of its files are used.
        let is_part =
            |path: &str| project.is_folder(path) && project.package_at(&format!("{path}/file")).folder() != path;
        let folders = self.look(place, path, |path| Vec::from_iter(is_part(&path).then_some(path)));
        self.found.taken.extend(folders);
    }

    fn call(&mut self, place: &Place, link: Link, holder: &Holder, name: &str) {
        self.found.guesses |= link == Link::Runs && name == HOLE_STR;
        let holders = match holder {
            Holder::Same => vec![self.file],
            Holder::Nearest(paths) => self.holders(place, paths, name),
            Holder::Workflows => {
                // The jobs of one CI service cannot wait for another's.
                let is_akin = |file: &FileId| file.starts_with(".github/") == self.file.starts_with(".github/");
                // A file lists which of its own jobs are waited for.
                let is_listed = |file: &FileId| *file == self.file && link == Link::Awaits && name == HOLE_STR;
                let all = self.project.of_kind(Kind::WORKFLOW).iter().copied();
                all.filter(|file| is_akin(file) && !is_listed(file)).collect()
            }
        };
        for file in holders {
            self.call_in(file, link, name);
        }
    }

    /// From each current folder, the nearest file that has the task. Where there is none, or no folder is sure, any.
    fn holders(&self, place: &Place, paths: &[String], name: &str) -> Vec<FileId> {
        let has_task = |file: &FileId| self.tasks.items(*file).iter().any(|task| is_called(task, name));
        let in_folder = |folder: &str| {
            let here = Place { folders: vec![folder.to_owned()], certainty: Certainty::Exact };
            let files: Vec<_> = paths.iter().flat_map(|path| self.files(&here, path)).filter(has_task).collect();
            (!files.is_empty()).then_some(files)
        };
        let nearest = |folder: &String| match place.certainty {
            Certainty::Exact => in_folder(folder),
            _ => [folder.as_str()].into_iter().chain(ancestors(folder)).find_map(in_folder),
        };
        let mut found: Vec<_> = place.folders.iter().filter_map(nearest).flatten().collect();
        let is_open = match place.certainty {
            Certainty::Exact => false,
            Certainty::Likely => found.is_empty(),
            // A call for a whole file, such as a Dockerfile, has no name that would tell it from its namesakes.
            Certainty::Lost => found.is_empty() || name != COMMON && name != HOLE_STR,
        };
        if is_open {
            for path in paths {
                let tail = path.rsplit(HOLE).next().unwrap_or(path).trim_start_matches("./").trim_start_matches('/');
                let is_meant = |file: &FileId| file_name(file) == file_name(path) && file.ends_with(tail);
                found.extend(self.project.namesakes(stem(path)).filter(is_meant));
            }
        }
        found
    }

    /// Whether the file has such a task.
    fn call_in(&mut self, file: FileId, link: Link, name: &str) -> bool {
        let tasks = self.tasks.items(file).iter().enumerate();
        let called: Vec<_> = tasks.filter(|(_, task)| is_called(task, name)).collect();
        self.found.calls.extend(called.iter().map(|&(at, _)| (link, (file, at))));
        !called.is_empty()
    }

    fn launch(&mut self, place: &Place, framework: Option<Framework>, config: Option<&str>) {
        let project = self.project;
        let has_config = |folder: &str| project.of_kind(Kind::RUNNER_CONFIG).iter().any(|file| parent(file) == folder);
        let in_folder = |folder: &String| {
            let path = join(folder, config.map_or("", |config| config.strip_prefix("\0/").unwrap_or(config)))?;
            let launch = |config, config_folder| Launch { framework, config, config_folder, folder: folder.clone() };
            match project.id(&path) {
                Some(file) => Some(launch(Some(file), parent(&path).to_owned())),
                None => has_config(&path).then(|| launch(None, path)),
            }
        };
        let mut launches: Vec<_> = place.folders.iter().filter_map(in_folder).collect();
        if launches.is_empty() {
            // No config lies here, so it stands for every suite of its runner.
            launches.push(Launch {
                framework,
                config: None,
                config_folder: HOLE_STR.to_owned(),
                folder: String::new(),
            });
        }
        self.found.launches.extend(launches);
    }
}

/// What `node_modules/@shop/kit/icons.js` is a link to.
fn in_a_workspace(project: &Project, path: &str) -> Option<FileId> {
    let (_, installed) = path.rsplit_once("node_modules/")?;
    let (end, _) = installed.match_indices('/').nth(usize::from(installed.starts_with('@')))?;
    project.id(&project.package_named(&installed[..end])?.path(&installed[end + 1..]))
}

/// What `dist/jobs/seed.js` may be compiled from: `src/jobs/seed.ts`, or `jobs/seed.ts`.
fn sources(project: &Project, built: &str) -> Vec<FileId> {
    let mut parts: Vec<_> = parent(built).split('/').collect();
    let Some(at) = parts.iter().rposition(|part| BUILD_FOLDERS.contains(part)) else { return Vec::new() };
    parts.push(stem(built));
    parts[at] = "src";
    let inside_src = parts.join("/");
    parts.remove(at);
    [inside_src, parts.join("/")].iter().flat_map(|path| project.with_stem(path)).collect()
}

fn is_called(task: &Task, name: &str) -> bool {
    fits(name, &task.name) || fits(&task.name, name)
}
