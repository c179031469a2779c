//! A release that only raises the package's own version.

use base::decode;
use base::repo_path::{extension, file_name, parent};
use e2e_impactd_proto::terms::Side;
use facts::{Decl, FileId, MODULE, Node, Role, ShellPart, Use};
use model::Model;
use model::graph::Standing;
use model::reach::owners::Firmness;
use serde_json::Value;

use super::climb::Climb;
use super::file::Tracing;
use super::members::Keys;
use super::{causes, mentions, translations, verbatim};
use crate::policy::CAMERAS;

const VERSION_KEY: &str = "version";
const VERSION_VARIABLE: &str = "npm_package_version";
const MARKUP_EXTENSIONS: &[&str] = &["tsx", "jsx", "vue", "svelte", "astro"];

/// False unless the file states the version, and differs in nothing else.
pub fn trace(tracing: &mut Tracing, model: &Model, file: FileId) -> bool {
    let (project, library) = (&model.project, tracing.sides.library);
    let old_blob = tracing.changed.old.filter(|_| !tracing.changed.is_mode_changed);
    let (old_text, new_text) = (|| Some(decode(&library.bytes(&file, old_blob?)?)), || project.text(file, library));
    let version = |text: &dyn Fn() -> Option<String>| {
        project.languages.iter().find_map(|language| language.own_version(&file, text)).filter(|it| is_version(it))
    };
    let Some((old, new)) = version(&new_text).and_then(|new| Some((version(&old_text)?, new))) else { return false };
    let Some((old_text, new_text)) = old_text().zip(new_text()) else { return false };
    let Some(at) = new_text.find(&new).filter(|_| old != new && old_text.replacen(&old, &new, 1) == new_text) else {
        return false;
    };
    tracing.harmless("only the version changed");
    if let Some(naming) = model.run.named_files().get(&file) {
        tracing.impact.unknowns.push(format!("{} reads the version in {file}", naming.by));
    }
    let version = Node { file, decl: project.facts(file).decl_at(at as u32) };
    let starts = for_a_release(tracing, model, version, running_users(model, version).collect(), (&old, &new));
    climb(tracing, model, file, &starts);
    true
}

/// The app may show its version, or its manifest's other keys. `texts` are the manifest's old and new.
pub fn trace_readers(tracing: &mut Tracing, model: &Model, manifest: FileId, texts: Option<(&str, &str)>) {
    let (whole, texts) = (Node::module(manifest), texts.filter(|_| extension(&manifest) == "json"));
    let keys = texts.and_then(|(old, new)| Keys::of_json(old, new));
    let reads = |keys: &Keys, user: Node| keys.concern(model.graph.members_read(&model.project, user, whole));
    let cares = |&user: &Node| keys.as_ref().is_none_or(|keys| reads(keys, user));
    let (mut readers, mut starts) = (Vec::from_iter(running_users(model, whole).filter(cares)), Vec::new());
    let version = |text: &str| Some(serde_json::from_str::<Value>(text).ok()?[VERSION_KEY].as_str()?.to_owned());
    let versions = texts.and_then(|(old, new)| version(old).zip(version(new)));
    if let Some((others, (old, new))) = keys.and_then(|keys| keys.but(VERSION_KEY)).zip(versions) {
        let importers = readers.extract_if(.., |user| !others.differ() || !reads(&others, *user));
        let of_the_version = importers.chain(readers_without_an_import(tracing, model, manifest)).collect();
        starts = for_a_release(tracing, model, whole, of_the_version, (&old, &new));
    }
    for reader in readers {
        if markup_near(model, reader).next().is_none() && mentions::floods(model, reader) {
            tracing.impact.unknowns.push(format!("{} reads {manifest}, in code that shows nothing", reader.file));
        } else {
            starts.push(reader);
        }
    }
    climb(tracing, model, manifest, &starts);
}

/// The package's code, scripts and settings that take its version from npm's variable, or from the manifest on disk.
fn readers_without_an_import(tracing: &Tracing, model: &Model, manifest: FileId) -> Vec<Node> {
    let (project, package) = (&model.project, model.project.package_of(manifest));
    let says = |file: FileId, word: &str| project.text(file, tracing.sides.library).is_some_and(|it| it.contains(word));
    let settings = project.starting_with(&package.path(".env")).iter().copied().chain([manifest]);
    let mut readers = Vec::from_iter(settings.filter(|&file| says(file, VERSION_VARIABLE)).map(Node::module));
    let is_its_code = |file: &FileId| project.package_of(*file) == package && model.graph.is_app_code(*file);
    for file in project.under(parent(&manifest)).iter().copied().filter(is_its_code) {
        for (decl, own) in project.facts(file).numbered() {
            let opens_it = own.marks.iter().any(|mark| file_name(&mark.value) == file_name(&manifest));
            if reads_member(own, VERSION_VARIABLE) || opens_it && says(file, VERSION_KEY) {
                readers.push(Node { file, decl });
            }
        }
    }
    readers
}

fn reads_member(decl: &Decl, member: &str) -> bool {
    decl.uses.iter().any(|used| matches!(used, Use::Name(dotted) if dotted.split('.').skip(1).any(|it| it == member)))
}

/// Where to climb from, for the code that reads a version. On every screen, the number concerns only the specs that
/// hold the old one, look at its component or compare snapshots.
fn for_a_release(
    tracing: &mut Tracing,
    model: &Model,
    version: Node,
    readers: Vec<Node>,
    (old, new): (&str, &str),
) -> Vec<Node> {
    let (library, path) = (tracing.sides.library, &tracing.changed.path);
    let (in_the_shell, mut starts) = split_at_the_shell(model, version, readers);
    // A number may get to a screen by ways that are not seen.
    let number = if in_the_shell.is_empty() { old } else { outdated_start(old, new) };
    starts.extend(verbatim::test_code_with_number(model, library, number));
    if in_the_shell.is_empty() {
        return starts;
    }
    let doubt = |reader: &Node| format!("{} reads the version in {path}, for every screen", reader.file);
    tracing.impact.unknowns.extend(in_the_shell.iter().map(doubt));
    let showing = Vec::from_iter(in_the_shell.iter().flat_map(|&reader| markup_near(model, reader)));
    if !showing.is_empty() || in_the_shell.iter().any(|&reader| is_the_builds(model, reader)) {
        starts.extend(verbatim::test_code_with(model, library, CAMERAS.iter().copied()));
    }
    let owned = showing.iter().flat_map(|node| {
        model.reach.owned(node.file).into_iter().flatten().filter(move |owned| owned.decl == node.decl)
    });
    let soughts = owned.filter(|owned| owned.firmness >= Firmness::String).map(|owned| owned.sought);
    tracing.impact.edges.extend(translations::seeker_edges(model, path, soughts));
    starts
}

/// Those that every screen uses, and the others. What only hands the version on stands for its own users.
fn split_at_the_shell(model: &Model, version: Node, mut readers: Vec<Node>) -> (Vec<Node>, Vec<Node>) {
    let (mut in_the_shell, mut others, mut carriers) = (Vec::new(), Vec::new(), vec![version]);
    while let Some(reader) = readers.pop() {
        if [&in_the_shell, &others].iter().any(|known| known.contains(&reader)) {
            continue;
        }
        if !model.project.is_source(reader.file) {
            in_the_shell.push(reader);
            continue;
        }
        let (mut climb, config) = (Climb::start(model, &[reader]), Default::default());
        while climb.step(model, &config) && !climb.is_everywhere() {}
        let is_everywhere = climb.is_everywhere() || causes::shell(model, &climb, reader.file).next().is_some();
        if !is_everywhere || !model.graph.is_app_code(reader.file) {
            others.push(reader);
            continue;
        }
        in_the_shell.push(reader);
        let uses = |node: Node| model.graph.edges.uses(node).filter(|used| used.decl != MODULE);
        let heading = model.project.heading(reader);
        // A call may make a whole server from a version and some constants.
        let adds_nothing =
            |used: Node| carriers.contains(&used) || heading.role == Role::Plain && uses(used).next().is_none();
        if !heading.has_markup && uses(reader).all(adds_nothing) {
            carriers.push(reader);
            // An endpoint's callers are among these.
            let next = climb.reached.iter().copied().filter(|&node| climb.chain(node).nth(1) == Some(reader));
            readers.extend(running_users(model, reader).chain(next));
        } else {
            let takes_it = |user: &Node| reads_member(model.project.decl(*user), VERSION_KEY);
            readers.extend(running_users(model, reader).filter(takes_it));
        }
    }
    (in_the_shell, others)
}

fn is_the_builds(model: &Model, reader: Node) -> bool {
    !model.project.is_source(reader.file)
        || model.graph.standing(reader.file) == Standing::Shell(ShellPart::BuildConfig)
}

fn running_users(model: &Model, node: Node) -> impl Iterator<Item = Node> {
    let runs = |user: &Node| model.graph.is_app_code(user.file) || model.graph.standing(user.file) == Standing::Test;
    model.graph.edges.users(&model.project, node).filter(runs)
}

fn markup_near(model: &Model, reader: Node) -> impl Iterator<Item = Node> {
    let near = model.graph.edges.users(&model.project, reader).chain([reader]);
    near.filter(|&node| may_render(model, node))
}

fn climb(tracing: &mut Tracing, model: &Model, file: FileId, starts: &[Node]) {
    if !starts.is_empty() {
        tracing.climb(model, file, starts, &[]);
    } else if tracing.impact.edges.is_empty() && tracing.impact.causes.is_empty() {
        tracing.impact.side = Side::Inert;
    }
}

/// A spec may hold `1.4` of `1.4.2`. One number alone stands everywhere, so this keeps at least two.
fn outdated_start<'a>(old: &'a str, new: &str) -> &'a str {
    let mut starts = old.match_indices(['.', '-', '+']).skip(1).map(|(end, _)| &old[..end]);
    starts.find(|start| new.strip_prefix(start).is_none_or(|rest| rest.starts_with(char::is_numeric))).unwrap_or(old)
}

fn is_version(text: &str) -> bool {
    text.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit())
        && text.contains('.')
        && !text.contains(char::is_whitespace)
}

pub(super) fn may_render(model: &Model, node: Node) -> bool {
    model.project.heading(node).has_markup || MARKUP_EXTENSIONS.contains(&extension(&node.file))
}
