//! Strings are edges: the fixtures, uploads, templates and served files that code names instead of importing.

use std::collections::BTreeSet;

use base::glob::{Matcher, fixed_folder};
use base::library::Library;
use base::pattern::{HOLE, HOLE_STR, fits, has_hole, letter_count};
use base::repo_path::{below, extension, file_name, join, parent, stem};
use facts::nature::is_in;
use facts::{Decl, FileId, Form, Inert, Kind, Mark, MarkKind, Nature, Project, Role, spell};

use super::offers::Offers;

/// Folders whose files are served from the root of the site.
const SERVED_FOLDERS: &[&str] = &["public", "static", "src"];
/// Code in these is served or uploaded as it is.
const SAMPLE_FOLDERS: &[&str] = &["public", "static", "fixtures"];
/// How a module's name may start, and no URL does.
const MODULE_ROOTS: &[&str] = &["src/", "@/", "~/"];
const PROSE_FOLDERS: &[&str] =
    &["doc", "docs", "documentation", "guides", "help", "blog", "posts", "content", "changelog"];
const MAX_NAMESAKES: usize = 4;
/// A folder with fewer scripts may be one of templates or plugins, which are read as data.
const MIN_SOURCES: usize = 30;
pub const DATA_EXTENSIONS: &[&str] = &["json", "yml", "yaml", "md", "mdx"];

pub fn files(project: &Project, offers: &Offers, from: FileId, mark: &Mark) -> Vec<FileId> {
    use MarkKind::{Folder, Path, String};
    if !matches!(mark.kind, String | Path | Folder) && !mark.kind.is_url() {
        return Vec::new();
    }
    let mut fixtures = Vec::new();
    if project.nature(from).is(Kind::IN_TEST_FOLDER | Kind::TEST_NAMED) {
        let around = offers.fixture_folders.value().iter().filter(|(suite, _)| below(suite, &from).is_some());
        fixtures.extend(around.map(|(_, folder)| folder.as_str()));
    }
    if !matches!(mark.kind, Folder | Path) && fixtures.is_empty() && !mark.value.contains('.') {
        return if mark.kind == String { listed_prose(project, from, &mark.value) } else { Vec::new() };
    }
    let mut files = Vec::new();
    for value in spell(project, from, &mark.value) {
        let Some(name) = local_name(&value) else { continue };
        for fixture in fixtures.iter().filter_map(|folder| join(folder, fixture_name(name))) {
            files.extend(project.id(&fixture).into_iter().chain(project.with_stem(&fixture)));
        }
        let candidates = || roots(project, from, &fixtures).into_iter().filter_map(|root| join(&root, name));
        if mark.kind == Folder && name.contains('*') {
            // Where the folder is computed, the package's top is only a guess at it.
            let is_meant = |&file: &FileId| !value.starts_with(HOLE) || !project.nature(file).is(Kind::NOTICE);
            files.extend(candidates().flat_map(|glob| matching(project, from, &glob)).filter(is_meant));
        } else if has_hole(name) {
            let may_be_a_file = !extension(name).is_empty() || name.ends_with([HOLE, '/', '.']);
            if may_be_a_file && letter_count(stem(name)) + letter_count(parent(name)) > 0 {
                // A URL such as `/orders/${id}` does not mean the code in `src/orders`.
                let is_a_url = value.starts_with('/') && extension(name).is_empty();
                let fit = candidates().flat_map(|pattern| fitting(project, &pattern));
                files.extend(fit.filter(|&file| !is_a_url || !is_a_servers_code(project, file)));
            }
        } else if !extension(name).is_empty() {
            // Most such strings are SQL or prose, which one look rules out.
            if project.namesakes(stem(name)).next().is_none() {
                continue;
            }
            let found = candidates().filter_map(|path| project.id(&path).or_else(|| source_of(project, &path)));
            // A bare name is a script's only where it is joined to a folder.
            let is_path = name.contains('/') || value.trim_start_matches(HOLE).starts_with('/') || mark.kind == Folder;
            let is_meant = |&file: &FileId| is_path || project.nature(file).is_asset();
            files.extend(exactly(project, name, found.filter(is_meant).collect()));
        } else if mark.kind == Folder {
            files.extend(candidates().flat_map(|folder| in_folder(project, from, &folder)));
        } else if !project.is_build_config(from) {
            files.extend(named_modules(project, from, name));
        }
    }
    files.retain(|&file| offers.asides.items(from).iter().all(|(aside, _)| *aside != file));
    if mark.kind == String && fixtures.is_empty() && !mark.value.contains('/') {
        files.retain(|&file| project.nature(file).inert.is_none() || may_open_files(project, from));
    }
    files.retain(|&file| file != from && !project.nature(file).is(Kind::RESOLVER_CONFIG));
    files
}

/// The files whose paths stand in imported data or Markdown, which no reading of code covers. Sorted.
pub fn in_data(project: &Project, library: &dyn Library, offers: &Offers, from: FileId) -> Vec<FileId> {
    let is_data = DATA_EXTENSIONS.contains(&extension(&from))
        && !project.nature(from).is(Kind::MANIFEST | Kind::RESOLVER_CONFIG | Kind::LOCKFILE)
        && (project.is_source(from) || !project.imported_by(from).is_empty());
    let recipe = if is_data { project.languages.iter().find_map(|language| language.mentions(&from)) } else { None };
    let Some(recipe) = recipe else { return Vec::new() };
    let paths = recipe.of(library, &from, project.blob(from));
    let named = paths.iter().filter(|path| path.contains('/')).flat_map(|path| {
        files(
            project,
            offers,
            from,
            &Mark { kind: MarkKind::Path, value: path.as_str().into(), line: 1, label_marks: 0 },
        )
    });
    let assets = named.filter(|&file| !project.is_source(file) && project.nature(file).inert.is_none());
    // Markdown that is compiled as a component imports others, by whatever alias.
    let imported = paths.iter().filter(|path| extension(&from) == "md" && matches!(extension(path), "svelte" | "vue"));
    let components =
        imported.flat_map(|path| project.namesakes(stem(path)).filter(|file| file_name(file) == file_name(path)));
    Vec::from_iter(BTreeSet::from_iter(assets.chain(components)))
}

/// Whether a folder of prose is only a step on a longer path, as in `join(root, 'docs', 'api.json')`.
pub fn is_only_a_step(decl: &Decl, word: &Mark) -> bool {
    let goes_on = |path: &Mark| {
        let mut steps = path.value.split('/').skip_while(|step| *step != &*word.value);
        path.kind == MarkKind::Folder && path.line == word.line && steps.nth(1).is_some_and(|next| !has_hole(next))
    };
    word.kind == MarkKind::String && PROSE_FOLDERS.contains(&&*word.value) && decl.marks.iter().any(goes_on)
}

/// `postsIn('docs')` shows the documentation in that folder, if the helper lists whichever it is given.
fn listed_prose(project: &Project, from: FileId, word: &str) -> Vec<FileId> {
    let lists_it = |file: FileId| project.is_source(file) && project.profile(file).traits.lists_any_folder;
    if !PROSE_FOLDERS.contains(&word) || !project.imported_files(from).chain([from]).any(lists_it) {
        return Vec::new();
    }
    roots(project, from, &[])
        .iter()
        .filter_map(|root| join(root, word))
        .flat_map(|folder| in_folder(project, from, &folder))
        .collect()
}

/// Cypress takes a prefix before the name, and an encoding after it.
fn fixture_name(written: &str) -> &str {
    let name = written.trim_start_matches("fixture:").trim_start_matches("fx:");
    name.rsplit_once(',').filter(|(_, encoding)| !encoding.contains('.')).map_or(name, |(name, _)| name)
}

/// To code that cannot open a file, nor asks code that can, `README.md` is only a word.
fn may_open_files(project: &Project, file: FileId) -> bool {
    let mut near = [file].into_iter().chain(project.imported_files(file).filter(|&other| project.is_source(other)));
    near.any(|file| !project.profile(file).traits.opens_no_files)
}

/// A module's name outside an import, from which a generator or a library makes one.
fn named_modules(project: &Project, from: FileId, name: &str) -> Vec<FileId> {
    let Some(path) = MODULE_ROOTS.iter().find_map(|root| name.strip_prefix(root)) else { return Vec::new() };
    let stems = ["", "src"].into_iter().filter_map(|root| join(&project.package_of(from).path(root), path));
    let files = stems.flat_map(|stem| Vec::from_iter(project.with_stem(&stem)));
    files.filter(|&file| project.nature(file).is_script()).collect()
}

/// Code that starts another script names what the compiler makes of it.
fn source_of(project: &Project, compiled: &str) -> Option<FileId> {
    let stem = compiled.strip_suffix(".js")?;
    project.with_stem(stem).find(|&file| project.nature(file).is_script())
}

/// Where no usual root holds the file, its name alone may tell.
fn exactly(project: &Project, name: &str, found: Vec<FileId>) -> Vec<FileId> {
    if !found.is_empty() {
        return found;
    }
    let tail = name.trim_start_matches(['.', '/']);
    let is_meant =
        |&file: &FileId| file_name(&file) == file_name(name) && file.ends_with(tail) && project.nature(file).is_asset();
    let mut files: Vec<_> = project.namesakes(stem(name)).filter(is_meant).collect();
    // A name that many of a server's modules share is a convention of their language, and no path.
    if !name.contains('/') && files.len() > MAX_NAMESAKES {
        let is_script =
            |file: FileId| project.outline(file).numbered().any(|(_, heading)| heading.role == Role::Startup);
        files.retain(|&file| project.nature(file).form != Some(Form::Program) || is_script(file));
    }
    files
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
    let mut roots = vec![parent(&from).to_owned()];
    for package in project.packages_around(&from) {
        roots.push(package.folder().to_owned());
        roots.extend(SERVED_FOLDERS.iter().map(|folder| package.path(folder)));
    }
    roots.extend(fixtures.iter().map(|folder| (*folder).to_owned()));
    roots.dedup();
    roots
}

fn fitting(project: &Project, pattern: &str) -> Vec<FileId> {
    let fixed = pattern.split(HOLE).next().unwrap_or("");
    let is_a_file_name = !extension(pattern).is_empty() || fixed.contains('/') && pattern.ends_with(HOLE_STR);
    if !is_a_file_name {
        return Vec::new();
    }
    // A hole stands for one name; else `${folder}/${name}.json` would name every JSON file there is.
    let (depth, is_anchored) = (pattern.matches('/').count(), fixed.contains('/'));
    let ending = pattern.rsplit(HOLE).next().unwrap_or("");
    let is_meant = |&file: &FileId| {
        file.starts_with(fixed)
            && file.ends_with(ending)
            && (is_anchored || file.bytes().filter(|&byte| byte == b'/').count() == depth)
            && fits(pattern, &file)
    };
    let is_an_asset = |&file: &FileId| project.nature(file).is_asset();
    // A search by a short prefix would be redone for every new script.
    match extension(ending) {
        "" if is_anchored => {
            project.starting_with(fixed).iter().copied().filter(is_an_asset).filter(is_meant).collect()
        }
        "" => project.of_kind_starting_with(Kind::ASSET, fixed).iter().copied().filter(is_meant).collect(),
        known => project.assets(known).filter(is_meant).collect(),
    }
}

fn matching(project: &Project, from: FileId, glob: &str) -> Vec<FileId> {
    let glob = glob.replace(HOLE, "*");
    // A pattern that cannot be read may match anything there.
    let (matcher, folder) = (Matcher::glob(&glob, false), fixed_folder(&glob));
    let is_meant = |&file: &FileId| {
        project.nature(file).is_asset() && matcher.as_ref().is_none_or(|matcher| matcher.matches(&file))
    };
    let is_narrow = !project.is_build_config(from) && (below(folder, &from).is_none() || !extension(&glob).is_empty());
    if is_narrow { project.under(folder).iter().copied().filter(is_meant).collect() } else { Vec::new() }
}

/// Configs name source folders for aliases and scanning, and read none of the files.
fn in_folder(project: &Project, from: FileId, folder: &str) -> Vec<FileId> {
    if below(folder, &from).is_some() || project.is_build_config(from) {
        return Vec::new();
    }
    let files = project.under(folder);
    // Code that names a tree of sources may want its data and its prose, but no template, test or tool's settings.
    let is_for_others = |file: FileId| {
        let nature = project.nature(file);
        nature.form.is_some_and(|form| form != Form::Prose) && !project.imported_by(file).is_empty()
            || nature.inert.is_some_and(|inert| inert != Inert::Documentation)
            || nature.is(Kind::CATALOGUE | Kind::IN_TEST_FOLDER)
    };
    let holds_sources = holds_sources(project, folder, files);
    let is_data = |&file: &FileId| {
        project.nature(file).is_asset() && !is_a_servers_code(project, file) && !(holds_sources && is_for_others(file))
    };
    files.iter().copied().filter(is_data).collect()
}

/// Such code is found through its own imports, and its unit tests by their runner. To name its folder is to say where
/// it starts.
fn is_a_servers_code(project: &Project, file: FileId) -> bool {
    let nature = project.nature(file);
    nature.is(Kind::UNTRACED_CODE)
        && (nature.form == Some(Form::Program) || nature.inert == Some(Inert::UnitTest))
        && !is_in(&file, SAMPLE_FOLDERS)
}

/// Whether a folder holds several packages, or is a `src` or lies in one, and has much code.
fn holds_sources(project: &Project, folder: &str, files: &[FileId]) -> bool {
    let count = |is_meant: fn(Nature) -> bool| files.iter().filter(|&&file| is_meant(project.nature(file))).count();
    count(|nature| nature.is(Kind::MANIFEST)) > 1
        || folder.split('/').any(|name| name == "src") && count(Nature::is_script) >= MIN_SOURCES
}
