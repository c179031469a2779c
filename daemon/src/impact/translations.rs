//! A changed translation catalogue, compared by key.

use std::collections::BTreeSet;

use e2e_impactd_proto::terms::{Confidence, Reason, Signal, Tier};

use super::Edge;
use crate::extract::facts::MarkKind;
use crate::graph::catalogue::{Keys, Messages, language};
use crate::graph::url::is_locale;
use crate::model::Model;
use crate::project::{At, Node};
use crate::reach::FootprintId;
use crate::reach::owners::Firmness;

/// The keys whose messages differ, and those whose messages quote one of them.
pub fn changed_keys<'a>(old: &'a Messages, new: &'a Messages) -> BTreeSet<&'a str> {
    let mut keys: BTreeSet<_> =
        old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).map(String::as_str).collect();
    let quotes = |message: &str| {
        (message.contains("@:") || message.contains("$t(")) && keys.iter().any(|key| message.contains(key))
    };
    let quoting: Vec<_> = new.iter().filter(|(_, message)| quotes(message)).map(|(key, _)| key.as_str()).collect();
    keys.extend(quoting);
    keys
}

/// The declarations that use the keys, and the keys that none does.
pub fn users<'a>(model: &Model, path: &str, keys: &BTreeSet<&'a str>) -> (Vec<Node>, BTreeSet<&'a str>) {
    let mut finder = Keys::default();
    keys.iter().for_each(|&key| finder.add(path, key, key, true));
    let (project, mut users, mut unused) = (&model.project, Vec::new(), keys.clone());
    for node in model.graph().files_under_test(project).into_iter().flat_map(|file| project.nodes(file)) {
        let named: Vec<_> =
            project.decl(node).marks.iter().flat_map(|mark| finder.named_by(&project[node.file].facts, mark)).collect();
        users.extend((!named.is_empty()).then_some(node));
        unused.retain(|key| !named.contains(key));
    }
    (users, unused)
}

/// The specs that ask for a locale by its code, or look for text that only its catalogue has.
pub fn locale_edges(model: &Model, path: &str, locale: &str, catalogues: [&Messages; 2]) -> Vec<Edge> {
    let (project, reach) = (&model.project, model.reach());
    let mut found: Vec<(FootprintId, String, At)> = Vec::new();
    for (id, footprint) in reach.footprints.iter().enumerate() {
        let names_it = |value: &str| {
            value
                .split([',', ';', '=', '/', '?', '&'])
                .any(|part| is_locale(part) && language(part) == language(locale))
        };
        let marks = footprint
            .trace
            .touched
            .keys()
            .flat_map(|&node| project.decl(node).marks.iter().map(move |mark| (node.file, mark)));
        let mut naming = marks
            .filter(|(_, mark)| !matches!(mark.kind, MarkKind::Chain | MarkKind::Classes) && names_it(&mark.value));
        found.extend(naming.next().map(|(file, mark)| (id, format!("locale {locale}"), At { file, line: mark.line })));
    }
    let soughts: BTreeSet<_> = catalogues
        .iter()
        .flat_map(|messages| messages.values())
        .flat_map(|message| reach.index.matcher.message(message))
        .collect();
    for (sought, firmness) in soughts {
        let is_foreign = reach.index.owners[sought].iter().all(|owner| owner.firmness < firmness);
        if is_foreign && (firmness == Firmness::Whole || reach.index.matcher.soughts[sought].pattern.contains(' ')) {
            found.extend(
                reach.seekers[sought]
                    .iter()
                    .map(|&(footprint, at)| (footprint, reach.index.matcher.soughts[sought].shown(), at)),
            );
        }
    }
    let mut edges = Vec::new();
    for (footprint, value, at) in found {
        let reason = Reason {
            signal: Signal::Text,
            value,
            confidence: Confidence::Medium,
            changed: path.to_owned(),
            via: Vec::new(),
            at: project.show(at),
        };
        let specs = reach.footprints[footprint].specs.iter().filter_map(|&file| model.spec_id(&project[file].path));
        edges.extend(specs.map(|spec| Edge { spec, tier: Tier::MustRun, reason: reason.clone() }));
    }
    edges
}
