//! Routes in languages that are not traced, known only as quoted paths: `HandleFunc("/about", …)`.

use std::collections::BTreeSet;

use base::change::ChangedFile;
use base::repo_path::{RepoPath, extension};
use base::snapshot::BlobId;
use e2e_impactd_proto::terms::Signal;
use facts::UrlUse;
use facts::url::{Url, score, segments};
use impact::Tracer;
use model::FootprintId;
use model::graph::Standing;

use super::{Loss, successor};
use crate::search::text_of;

const SERVER_LANGUAGES: &[&str] = &["go", "py", "rb", "php", "java", "kt", "cs", "rs", "ex", "scala"];

/// `unserved` are the URLs that specs depend on and that no traced route serves.
pub fn losses(tracer: &Tracer, changed: &[ChangedFile], unserved: &[(FootprintId, &UrlUse)]) -> Vec<Loss> {
    let project = &tracer.model.project;
    let is_server_code =
        |path: &str| SERVER_LANGUAGES.contains(&extension(path)) && project.languages.nature(path).inert.is_none();
    let (mut losses, mut remaining) = (Vec::new(), None);
    for file in changed.iter().filter(|file| is_server_code(&file.path)) {
        let (old, new) = (declared(tracer, &file.path, file.old), declared(tracer, &file.path, file.new));
        let added: BTreeSet<_> = new.difference(&old).cloned().collect();
        for &(footprint, used) in unserved {
            let (Some(url), is_new) =
                (Url::parse(&used.pattern), changed.iter().any(|file| file.path == *used.at.file))
            else {
                continue;
            };
            let fits = |path: &String, url: &[String]| {
                score(&segments(path), url, false).is_some_and(|score| score.is_by_name())
            };
            let Some(gone) = old.difference(&new).find(|path| fits(path, &url.segments)).filter(|_| !is_new) else {
                continue;
            };
            let remaining = remaining.get_or_insert_with(|| {
                let servers = project
                    .files()
                    .iter()
                    .copied()
                    .filter(|&id| is_server_code(&id) && tracer.model.graph.standing(id) != Standing::Test);
                servers.flat_map(|id| declared(tracer, &id, Some(project.blob(id)))).collect::<BTreeSet<_>>()
            });
            // The route may have moved to another file, or below a prefix.
            if !remaining.iter().any(|path| (0..url.segments.len()).any(|start| fits(path, &url.segments[start..]))) {
                let suggestion = successor(gone, old.difference(&new).count(), &added);
                losses.push(Loss {
                    kind: Signal::Route,
                    value: url.to_string(),
                    suggestion,
                    source: file.path.to_string(),
                    footprint,
                    at: used.at,
                });
            }
        }
    }
    losses
}

/// The quoted paths in a file, but for those that it redirects to.
fn declared(tracer: &Tracer, path: &RepoPath, blob: Option<BlobId>) -> BTreeSet<String> {
    let text = text_of(tracer.library, path, blob);
    let mut paths = BTreeSet::new();
    for line in text.lines() {
        let mut pieces = line.split(['"', '\'', '`']);
        let is_target = pieces.next().is_some_and(|before| before.to_lowercase().contains("redirect"));
        // Go writes a method before the path.
        let quoted = pieces
            .step_by(2)
            .filter_map(|text| text.rsplit(' ').next())
            .filter(|text| text.starts_with('/') && !is_target);
        paths.extend(quoted.map(|path| path.replace('<', "{")));
    }
    paths
}
