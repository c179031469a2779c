//! A release that only raises the package's own version.

use base::decode;
use base::repo_path::extension;
use e2e_impactd_proto::terms::Side;
use facts::{FileId, Node};
use model::Model;
use model::graph::Standing;

use super::file::Tracing;
use super::members::Keys;
use super::{mentions, verbatim};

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
    let expecting = verbatim::test_code_with(model, library, [old.as_str()]);
    let version = Node { file, decl: project.facts(file).decl_at(at as u32) };
    trace_readers(tracing, model, version, Some((&old_text, &new_text)), expecting);
    true
}

/// The app may show its own version. `texts` are the file's old and new, and `starts` more to climb from.
pub fn trace_readers(
    tracing: &mut Tracing,
    model: &Model,
    version: Node,
    texts: Option<(&str, &str)>,
    mut starts: Vec<Node>,
) {
    let (project, edges, file) = (&model.project, &model.graph.edges, version.file);
    let runs = |user: &Node| matches!(model.graph.standing(user.file), Standing::App | Standing::Test);
    let keys = texts.filter(|_| extension(&file) == "json").and_then(|(old, new)| Keys::of_json(old, new));
    let cares =
        |&user: &Node| keys.as_ref().is_none_or(|keys| keys.concern(model.graph.members_read(project, user, version)));
    let (senders, readers): (Vec<_>, Vec<_>) =
        edges.users(project, version).filter(runs).filter(cares).partition(|&user| {
            let mut near = edges.users(project, user).chain([user]);
            !near.any(|node| project.heading(node).has_markup) && mentions::floods(model, user)
        });
    // What every screen uses, and shows nothing, puts the version into a header or a log.
    let doubt = |sender: &Node| format!("{} reads {file}, in code that shows nothing", sender.file);
    tracing.impact.unknowns.extend(senders.iter().map(doubt));
    starts.extend(readers);
    if !starts.is_empty() {
        tracing.climb(model, file, &starts, &[]);
    } else if tracing.impact.edges.is_empty() && tracing.impact.causes.is_empty() {
        tracing.impact.side = Side::Inert;
    }
}

fn is_version(text: &str) -> bool {
    text.trim_start_matches('v').starts_with(|first: char| first.is_ascii_digit())
        && text.contains('.')
        && !text.contains(char::is_whitespace)
}
