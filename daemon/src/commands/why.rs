//! Answers `why`: traces files as if they had changed throughout, and gives each step its line.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use e2e_impactd_proto::terms::Signal;
use e2e_impactd_proto::why::{Arrival, Chain, Why};
use e2e_impactd_proto::{Error, Result};
use facts::{At, FileId, Node};
use impact::{Edge, FileImpact, select};
use model::reach::Means;
use model::{Model, SpecId};

use crate::commands::query;
use crate::workspace::Workspace;

pub fn answer(workspace: &Workspace, typed: &str) -> Result<Why> {
    let (model, path) = (workspace.model()?, workspace.repo_path(typed)?);
    crate::commands::suite::chosen(workspace, &model, None)?;
    let snapshot = workspace.snapshot()?;
    if !snapshot.contains_key(&path) {
        return Err(Error::input(
            format!("{typed} is not a file of this repository"),
            "name one source file or spec that git does not ignore",
        ));
    }
    let spec = model.spec_id(&path);
    let sources: Vec<_> = snapshot.keys().filter(|other| (**other == path) != spec.is_some()).cloned().collect();
    let places = spec.map_or_else(Vec::new, |spec| arrivals(&model, spec));
    let mut why = Why {
        path: path.to_string(),
        is_spec: spec.is_some(),
        chains: Vec::new(),
        run_all_causes: Vec::new(),
        places,
        inert: None,
    };
    let settings = workspace.config()?;
    let traced = query::trace_each(workspace, &sources, |impact| {
        let mut edges: Vec<_> = impact.edges.iter().filter(|edge| spec.is_none_or(|spec| edge.spec == spec)).collect();
        edges.sort_by_key(|edge| (edge.spec, Reverse((edge.tier, edge.reason.confidence))));
        let causes = if spec.is_none() || edges.is_empty() {
            select::binding_causes(impact, settings).cloned().collect()
        } else {
            Vec::new()
        };
        let chains: Vec<_> = edges.into_iter().map(|edge| chain(&model, impact, edge)).collect();
        (causes, chains, impact.harmless.clone())
    })?;
    for (causes, chains, harmless) in traced {
        why.run_all_causes.extend(causes);
        why.chains.extend(chains);
        why.inert = if spec.is_none() { harmless } else { None };
    }
    Ok(why)
}

fn chain(model: &Model, impact: &FileImpact, edge: &Edge) -> Chain {
    let reason = edge.explained();
    let is_at_route = |route: &str| {
        matches!(reason.signal, Signal::Route | Signal::Api) && route.rsplit(' ').next() == Some(&reason.value)
    };
    let carrier = impact.places.iter().find(|(place, _)| is_at_route(&place.route)).map(|(place, _)| &place.file);
    let mut files: Vec<_> = [&reason.changed]
        .into_iter()
        .chain(&reason.via)
        .chain(carrier)
        .filter_map(|path| model.project.id(path))
        .collect();
    files.dedup();
    let steps = files.windows(2).map(|pair| use_of(model, pair[0], pair[1]).to_string()).collect();
    let spec = model.specs()[edge.spec].path.to_string();
    Chain {
        source: reason.changed,
        spec,
        tier: edge.tier,
        confidence: reason.confidence,
        signal: reason.signal,
        value: reason.value,
        steps,
        at: reason.at,
    }
}

/// The line at which `user` imports `used`, or else the declaration that names or calls it.
fn use_of(model: &Model, used: FileId, user: FileId) -> At {
    let (project, graph) = (&model.project, &model.graph);
    let mut imports = project.facts(user).specifiers.iter().zip(project.targets(user));
    let import = imports.find(|(_, target)| target.files().contains(&used)).map(|((_, line), _)| *line);
    let linked = graph
        .edges
        .of_file(user)
        .iter()
        .filter(|(_, target)| target.file == used)
        .map(|&(decl, _)| Node { file: user, decl });
    let served = project
        .nodes(used)
        .flat_map(|node| graph.routes.at(project, node))
        .flat_map(|route| graph.routes.family(route));
    let calling =
        served.flat_map(|route| model.scope.callers(route)).map(|caller| caller.node).filter(|node| node.file == user);
    At {
        file: user,
        line: import.or_else(|| linked.chain(calling).map(|node| project.decl(node).line).next()).unwrap_or(1),
    }
}

fn arrivals(model: &Model, spec: SpecId) -> Vec<Arrival> {
    let footprints = model.footprints_of(spec);
    let walks = || footprints.iter().map(|&id| &model.reach.walks[id]);
    let known = walks().flat_map(|walk| &walk.arrivals).map(|(&route, arrival)| (route, how(arrival), arrival.at));
    let doubts = walks().flat_map(|walk| &walk.doubts);
    let doubted = doubts
        .filter(|(route, _)| walks().all(|walk| !walk.arrivals.contains_key(route)))
        .map(|(&route, doubt)| (route, format!("in doubt: it {}", doubt.why), doubt.at));
    let placed = known.chain(doubted).filter_map(|(route, how, at)| {
        let place = model.graph.routes.place(route)?;
        Some(Arrival { kind: place.kind, route: place.route.clone(), how, at: at.to_string() })
    });
    BTreeSet::from_iter(placed).into_iter().collect()
}

fn how(arrival: &model::reach::Arrival) -> String {
    let value = &arrival.cause;
    match arrival.means {
        Means::Visit => format!("visits {value}"),
        Means::Request => format!("requests or intercepts {value}"),
        Means::Mention => format!("expects or names {value}"),
        Means::Link => format!("clicks \"{value}\""),
        Means::Evidence => format!("finds \"{value}\", which the screen owns"),
        Means::DataLink => "may click a link made from data".to_owned(),
        Means::MailLink => "may open it by a link in a mail".to_owned(),
        Means::Redirect => format!("may be redirected by {value}"),
    }
}
