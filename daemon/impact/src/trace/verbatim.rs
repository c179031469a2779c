//! A search of the app's text, for names that are written where no reading of the code looks for them.

use aho_corasick::AhoCorasick;
use base::library::Library;
use base::tables::hash_of;
use facts::{FileId, Form, Kind, MODULE, Node};
use model::Model;
use model::graph::Standing;

/// Pictures and data that may hold a name.
const TEXT_ASSETS: &[&str] = &["svg", "json", "yml", "yaml"];
/// A stylesheet uses a class only in these ways.
const BORROWINGS: &[&str] = &["composes", "@apply", "@extend"];
const QUOTES: [char; 3] = ['"', '\'', '`'];
const TRANSLATORS: &[&str] =
    &["t", "tc", "tr", "_", "__", "trans", "trans_choice", "translate", "lang", "gettext", "i18n"];

/// The declarations in whose text one of `names` stands. A name of one word stands everywhere, and is not looked for.
pub fn writers<'a>(model: &Model, library: &dyn Library, names: impl IntoIterator<Item = &'a str>) -> Vec<Node> {
    let project = &model.project;
    let is_telling = |name: &str| name.contains(['.', '-', '_']) && !name.contains(' ');
    let telling: Vec<_> = names.into_iter().filter(|name| is_telling(name)).collect();
    let Some(finder) = AhoCorasick::new(&telling).ok().filter(|_| !telling.is_empty()) else { return Vec::new() };
    let is_imported = |&file: &FileId| {
        model.graph.standing(file) == Standing::App
            && !project.imported_by(file).is_empty()
            && !project.nature(file).is(Kind::MANIFEST)
    };
    let assets = TEXT_ASSETS.iter().flat_map(|extension| project.assets(extension)).filter(is_imported);
    let question = hash_of(&telling);
    let mut found = Vec::new();
    for file in model.scope.under_test.keys().chain(assets).filter(|file| project.languages.locale(file).is_none()) {
        let written =
            project.notes.recall(("written", file, question), || in_file(model, library, file, &finder, is_in_name));
        found.extend(written.iter());
    }
    found
}

/// The templates and programs that no language reads, and that translate one of `keys`.
pub fn untraced_translators<'a>(
    model: &Model,
    library: &dyn Library,
    keys: impl Iterator<Item = &'a str>,
) -> Vec<Node> {
    let Ok(finder) = AhoCorasick::new(keys.filter(|key| !key.is_empty())) else { return Vec::new() };
    let (project, scope) = (&model.project, &model.scope);
    let code = scope.untraced.code(project).filter(|&file| !scope.is_sibling(project.package_of(file)));
    code.flat_map(|file| in_file(model, library, file, &finder, |before, after| !is_translated(before, after)))
        .collect()
}

/// As in `t('key')`, `{{t "key"}}` and `'key' | trans`.
fn is_translated(before: &str, after: &str) -> bool {
    let (Some(before), Some(after)) = (before.strip_suffix(QUOTES), after.strip_prefix(QUOTES)) else { return false };
    let ends_a_word = |letter: char| !letter.is_alphanumeric() && letter != '_';
    let called = before.trim_end_matches(['(', ' ', '\n']).rsplit(ends_a_word).next();
    let piped = after.trim_start().strip_prefix('|').and_then(|filter| filter.trim_start().split(ends_a_word).next());
    called.into_iter().chain(piped).any(|word| TRANSLATORS.iter().any(|name| name.eq_ignore_ascii_case(word)))
}

/// The code that imports a source file as text, and so shows even its comments.
pub fn quoting(model: &Model, file: FileId) -> Vec<Node> {
    let project = &model.project;
    let takes_its_text = |user: &Node| {
        let mut imports = project.facts(user.file).specifiers.iter().zip(project.targets(user.file));
        imports.any(|((written, _), target)| written.contains("?raw") && target.files().contains(&file))
    };
    model.graph.edges.users(project, Node::module(file)).filter(takes_its_text).collect()
}

/// The declarations of the suites' own code in whose text one of `words` stands, in any case.
pub fn test_code_with<'a>(model: &Model, library: &dyn Library, words: impl IntoIterator<Item = &'a str>) -> Vec<Node> {
    let Ok(finder) = AhoCorasick::builder().ascii_case_insensitive(true).build(words) else { return Vec::new() };
    test_files(model).flat_map(|file| in_file(model, library, file, &finder, is_in_name)).collect()
}

/// The same for a number such as `1.4.0`: in a key, a URL or a regular expression too, and in the runners' configs.
pub fn test_code_with_number(model: &Model, library: &dyn Library, number: &str) -> Vec<Node> {
    let number = number.trim_start_matches('v');
    let Ok(finder) = AhoCorasick::new([".", r"\.", r"\\."].map(|dot| number.replace('.', dot))) else {
        return Vec::new();
    };
    let files = test_files(model).chain(model.suites.setups.keys().filter_map(|suite| suite.config));
    files.flat_map(|file| in_file(model, library, file, &finder, is_in_number)).collect()
}

fn test_files(model: &Model) -> impl Iterator<Item = FileId> {
    model.graph.standings.all().into_iter().filter(|(_, standing)| **standing == Standing::Test).map(|(file, _)| file)
}

fn is_in_name(before: &str, after: &str) -> bool {
    let goes_on = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_' | '/');
    before.ends_with(goes_on) || after.starts_with(goes_on)
}

/// As `0.0.1` is in `127.0.0.1`.
fn is_in_number(before: &str, after: &str) -> bool {
    before.strip_suffix('.').unwrap_or(before).ends_with(char::is_numeric) || after.starts_with(char::is_numeric)
}

/// `is_a_part` tells by the text before and after a hit that it does not count.
fn in_file(
    model: &Model,
    library: &dyn Library,
    file: FileId,
    finder: &AhoCorasick,
    is_a_part: fn(&str, &str) -> bool,
) -> Vec<Node> {
    let (project, form) = (&model.project, model.project.nature(file).form);
    let Some(text) = project.text(file, library) else { return Vec::new() };
    let mut found = Vec::new();
    for hit in finder.find_overlapping_iter(&text) {
        let (before, after) = (&text[..hit.start()], &text[hit.end()..]);
        let rule = || before.rsplit([';', '{', '}']).next().unwrap_or(before);
        let is_used = form != Some(Form::Stylesheet) || BORROWINGS.iter().any(|word| rule().contains(word));
        if !is_a_part(before, after) && is_used {
            let decl = if form.is_some() { project.facts(file).decl_at(hit.start() as u32) } else { MODULE };
            found.push(Node { file, decl });
        }
    }
    found.dedup();
    found
}
