//! A release that only raises the package's own version.

use base::decode;
use base::repo_path::extension;
use e2e_impactd_proto::terms::Side;
use facts::{FileId, Node};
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
    let (version, expecting) =
        (Node { file, decl: project.facts(file).decl_at(at as u32) }, expecting(tracing, model, &old));
    let readers = readers(tracing, model, version, None);
    let shown = beyond_the_shell(tracing, model, file, readers, &old);
    climb(tracing, model, file, &[expecting, shown].concat());
    true
}

/// The app may show its version, or its manifest's other keys. `texts` are the manifest's old and new.
pub fn trace_readers(tracing: &mut Tracing, model: &Model, manifest: FileId, texts: Option<(&str, &str)>) {
    let (whole, texts) = (Node::module(manifest), texts.filter(|_| extension(&manifest) == "json"));
    let keys = texts.and_then(|(old, new)| Keys::of_json(old, new));
    let mut starts = readers(tracing, model, whole, keys.as_ref());
    let old = texts.and_then(|(old, _)| serde_json::from_str::<Value>(old).ok()).unwrap_or_default();
    if let Some((others, old)) = keys.map(|keys| keys.but(VERSION_KEY)).zip(old[VERSION_KEY].as_str()) {
        let reads_others = |user: Node| others.concern(model.graph.members_read(&model.project, user, whole));
        let readers = starts.extract_if(.., |user| !others.differ() || !reads_others(*user)).collect();
        starts.extend(beyond_the_shell(tracing, model, manifest, readers, old));
    }
    climb(tracing, model, manifest, &starts);
}

/// What every screen uses, and shows nothing, puts the version into a header or a log. That is only named.
fn readers(tracing: &mut Tracing, model: &Model, version: Node, keys: Option<&Keys>) -> Vec<Node> {
    let (project, file) = (&model.project, version.file);
    let runs = |user: &Node| matches!(model.graph.standing(user.file), Standing::App | Standing::Test);
    let cares = |&user: &Node| keys.is_none_or(|keys| keys.concern(model.graph.members_read(project, user, version)));
    let only_sends = |&user: &Node| markup_near(model, user).next().is_none() && mentions::floods(model, user);
    let users = model.graph.edges.users(project, version).filter(runs).filter(cares);
    let (senders, readers): (Vec<_>, _) = users.partition(only_sends);
    let doubt = |sender: &Node| format!("{} reads {file}, in code that shows nothing", sender.file);
    tracing.impact.unknowns.extend(senders.iter().map(doubt));
    readers
}

/// A number on every screen concerns only the specs that look at its component, expect it or compare snapshots. Gives
/// the other readers, and that test code.
fn beyond_the_shell(tracing: &mut Tracing, model: &Model, file: FileId, readers: Vec<Node>, old: &str) -> Vec<Node> {
    let is_everywhere = |&reader: &Node| {
        let climb = Climb::new(model, &Default::default(), &[reader]);
        model.graph.is_app_code(reader.file)
            && (climb.is_everywhere() || causes::shell(model, &climb, reader.file).next().is_some())
    };
    let (in_the_shell, mut starts): (Vec<_>, _) = readers.into_iter().partition(is_everywhere);
    if !in_the_shell.is_empty() {
        let doubt = |reader: &Node| format!("{} may do more with the version in {file} than show it", reader.file);
        tracing.impact.unknowns.extend(in_the_shell.iter().map(doubt));
        let owned = in_the_shell.iter().flat_map(|&reader| markup_near(model, reader)).flat_map(|node| {
            model.reach.owned(node.file).into_iter().flatten().filter(move |owned| owned.decl == node.decl)
        });
        let soughts = owned.filter(|owned| owned.firmness >= Firmness::String).map(|owned| owned.sought);
        tracing.impact.edges.extend(translations::seeker_edges(model, &tracing.changed.path, soughts));
        starts.extend(expecting(tracing, model, old));
        starts.extend(verbatim::test_code_with(model, tracing.sides.library, CAMERAS.iter().copied()));
    }
    starts
}

fn expecting(tracing: &Tracing, model: &Model, version: &str) -> Vec<Node> {
    verbatim::test_code_with(model, tracing.sides.library, [version, &format!("v{version}")])
}

fn markup_near(model: &Model, reader: Node) -> impl Iterator<Item = Node> {
    let near = model.graph.edges.users(&model.project, reader).chain([reader]);
    near.filter(|&node| model.project.heading(node).has_markup)
}

fn climb(tracing: &mut Tracing, model: &Model, file: FileId, starts: &[Node]) {
    if !starts.is_empty() {
        tracing.climb(model, file, starts, &[]);
    } else if tracing.impact.edges.is_empty() && tracing.impact.causes.is_empty() {
        tracing.impact.side = Side::Inert;
    }
}

fn is_version(text: &str) -> bool {
    text.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit())
        && text.contains('.')
        && !text.contains(char::is_whitespace)
}
