//! Routes that specs visit or request, and that a change removed.

use std::collections::BTreeSet;

use base::change::ChangedFile;
use base::pattern::has_hole;
use base::snapshot::BlobId;
use e2e_impactd_proto::Result;
use e2e_impactd_proto::terms::Signal;
use facts::url::Url;
use facts::{Method, Purpose, UrlUse};
use impact::Tracer;
use model::Model;
use model::graph::Standing;
use model::graph::routes::{Route, RouteId, RouteKind};

use super::{Loss, successor};
use crate::search::text_of;

pub fn losses(tracer: &Tracer, changed: &[ChangedFile]) -> Result<Vec<Loss>> {
    let model = tracer.model;
    let used =
        model.suites.traces.all().into_iter().flat_map(|(id, trace)| trace.urls.iter().map(move |url| (id, url)));
    let unserved: Vec<_> =
        used.filter(|(_, url)| serving(model, url).is_some_and(|routes| routes.is_empty())).collect();
    let mut losses = super::quoted_paths::losses(tracer, changed, &unserved);
    if unserved.is_empty() || !changed.iter().any(|file| may_remove_a_route(tracer, file)) {
        return Ok(losses);
    }
    let old = (tracer.old_model)()?;
    let (before, after) = (patterns(&old), patterns(model));
    let added: BTreeSet<_> = after.difference(&before).cloned().collect();
    // A route whose path is no longer known here may well be the same one.
    if added.iter().any(|route| route.ends_with('*')) {
        return Ok(losses);
    }
    let used_before: BTreeSet<_> =
        old.suites.traces.all().into_iter().flat_map(|(_, trace)| &trace.urls).map(|url| &url.pattern).collect();
    for (footprint, url) in unserved {
        // A spec that starts to use a removed route is checking that it is gone.
        let was_used = used_before.contains(&url.pattern);
        let served = serving(&old, url)
            .unwrap_or_default()
            .into_iter()
            .find(|route| !after.contains(&route.shown()) && route.kind != RouteKind::Mount);
        let Some((route, parsed)) = served
            .zip(Url::parse(&url.pattern))
            .filter(|_| was_used && !has_left_the_traced_code(tracer, changed, url))
        else {
            continue;
        };
        let moved = changed
            .iter()
            .find(|file| file.old_path.as_ref() == Some(&*route.file))
            .and_then(|file| model.project.id(&file.path));
        let moved = moved
            .and_then(|file| {
                model.graph.routes.ids().iter().find(|route| route.file == file && route.kind != RouteKind::Layout)
            })
            .map(|route| route.shown());
        let suggestion = moved.or_else(|| successor(&route.shown(), before.difference(&after).count(), &added));
        // A spec spells no optional segment.
        let suggestion =
            suggestion.map(|path| path.split('/').filter(|part| !part.ends_with('?')).collect::<Vec<_>>().join("/"));
        let kind = if route.is_backend() && url.purpose != Purpose::Visit { Signal::Api } else { Signal::Route };
        losses.push(Loss {
            kind,
            value: parsed.to_string().trim_end_matches('*').to_owned(),
            suggestion,
            source: route.file.path().to_owned(),
            footprint,
            at: url.at,
        });
    }
    Ok(losses)
}

/// The routes that fit a URL on which a spec depends, catch-alls aside. None for any other URL.
fn serving(model: &Model, used: &UrlUse) -> Option<Vec<RouteId>> {
    let method = match used.purpose {
        Purpose::Visit | Purpose::Expect => Method::Get,
        Purpose::Request(method) => method,
        Purpose::Mention | Purpose::Intercept(_) => return None,
    };
    let (graph, url) = (&model.graph, Url::parse(&used.pattern).filter(|url| url.has_name() && !url.is_foreign(&[]))?);
    let answers = |route: &Route| {
        !model.scope.is_sibling(route.package)
            && (!matches!(used.purpose, Purpose::Request(_)) || route.answers_requests)
    };
    let found = graph.routes.find(&url, method, &answers);
    let routes = found.routes.iter().copied();
    // A URL that starts at the root must fit as it stands; a part of one may fit anywhere.
    let fits = |route: &RouteId| {
        route.has_name() && (found.is_exact || !url.is_rooted || route.kind == RouteKind::Forward)
            || found.is_exact && !has_hole(&used.pattern)
    };
    Some(routes.filter(fits).collect())
}

fn patterns(model: &Model) -> BTreeSet<String> {
    model.graph.routes.ids().iter().filter(|route| route.kind != RouteKind::Layout).map(|route| route.shown()).collect()
}

/// Only an edit to a plain component can be ruled out without the old graph.
fn may_remove_a_route(tracer: &Tracer, file: &ChangedFile) -> bool {
    let languages = tracer.model.project.languages;
    let (Some(blob), Some(_)) = (file.old, languages.form(&file.path)) else { return file.old_path.is_some() };
    let facts = languages.facts(&file.path, blob, tracer.library);
    let is_route_file =
        tracer.model.project.id(&file.path).is_none_or(|id| tracer.model.graph.routes.is_route_file(id));
    is_route_file
        || file.old_path.is_some()
        || !facts.constants.is_empty()
        || facts.decls.iter().any(|decl| decl.entry().is_some())
}

/// Whether a changed file now holds the path where it is not read as a route: a redirect map, a proxy, another language.
fn has_left_the_traced_code(tracer: &Tracer, changed: &[ChangedFile], url: &UrlUse) -> bool {
    let model = tracer.model;
    let Some(path) = Url::parse(&url.pattern).map(|url| url.to_string()) else { return false };
    let fixed = path.split('*').next().unwrap_or(&path).trim_end_matches('/');
    let mentions = |file: &ChangedFile, blob: Option<BlobId>| {
        let text = text_of(tracer.library, &file.path, blob);
        text.match_indices(fixed)
            .filter(|(at, _)| {
                !text[at + fixed.len()..].starts_with(|next: char| next.is_alphanumeric() || "-_".contains(next))
            })
            .count()
    };
    let is_source = |file: &&ChangedFile| {
        model
            .project
            .id(&file.path)
            .is_some_and(|id| !matches!(model.graph.standing(id), Standing::Test | Standing::Inert(_)))
    };
    changed.iter().filter(is_source).any(|file| {
        model.project.id(&file.path).is_some_and(|id| model.project.facts(id).problem.is_some())
            || mentions(file, file.new) > mentions(file, file.old)
    })
}
