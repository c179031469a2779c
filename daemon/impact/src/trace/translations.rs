//! A changed translation catalogue, compared by key.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::pattern::HOLE_STR;
use base::repo_path::{parent, stem};
use e2e_impactd_proto::terms::{Confidence, Signal, Tier};
use facts::locales::{languages_called, topic_of};
use facts::url::is_locale;
use facts::{At, Binding, FileId, Mark, MarkKind, Messages, Node, Project, SoughtId, Use};
use model::messages::{Keys, Vocabulary, language};
use model::reach::owners::Firmness;
use model::{FootprintId, Model};
use rustc_hash::FxHashSet;

use super::versions::may_render;
use super::{Edge, Lead};

const SAMPLED_KEYS: usize = 64;
/// Catalogues keep many keys that code has ceased to use.
const MAX_UNNAMED_PERCENT: usize = 75;

/// `reply-to` and `order-id` end as a locale does, but nothing beside them has their topic.
pub fn only_looks_translated(project: &Project, file: FileId) -> bool {
    let is_its_pair = |&other: &FileId| other != file && topic_of(&other) == topic_of(&file);
    topic_of(&file).is_some() && !project.under(parent(&file)).iter().any(is_its_pair)
}

/// The keys whose messages differ, and those whose messages quote one of them, at any depth.
pub fn changed_keys<'a>(old: &'a Messages, new: &'a Messages) -> BTreeSet<&'a str> {
    let mut keys: BTreeSet<_> =
        old.keys().chain(new.keys()).filter(|key| old.get(*key) != new.get(*key)).map(String::as_str).collect();
    let mut quoting: Vec<_> = new.iter().filter(|(_, text)| text.contains("@:") || text.contains("$t(")).collect();
    let mut added = Vec::from_iter(keys.iter().copied());
    while !added.is_empty() {
        let found = quoting.extract_if(.., |(_, message)| added.iter().any(|key| message.contains(key)));
        added = found.map(|(key, _)| key.as_str()).collect();
        keys.extend(&added);
    }
    keys
}

/// The declarations that use the keys, and the keys that none does.
pub fn users<'a>(model: &Model, path: &str, keys: &BTreeSet<&'a str>) -> (Vec<Node>, BTreeSet<&'a str>) {
    let (mut by_key, mut by_group) = (Keys::default(), Keys::default());
    for &key in keys {
        by_key.add(path, key, key, false);
        by_group.add(path, key, key, true);
    }
    let (mut users, mut unused) = (Vec::new(), keys.clone());
    for file in model.scope.under_test.keys().filter(|&file| file.path() != path) {
        let facts = model.project.facts(file);
        let vocabulary = Vocabulary::of(facts);
        for (id, decl) in facts.numbered() {
            let named_by = |mark: &Mark| match by_group.named_by(&vocabulary, mark) {
                named if named.is_empty() || may_name_a_group(model, Node { file, decl: id }, mark) => named,
                _ => by_key.named_by(&vocabulary, mark),
            };
            let named: Vec<_> = decl.marks.iter().flat_map(named_by).collect();
            users.extend((!named.is_empty()).then_some(Node { file, decl: id }));
            named.iter().for_each(|key| _ = unused.remove(key));
        }
    }
    (users, unused)
}

/// The declarations that import the catalogue and read one of the keys, or a group around it, as a member.
pub fn member_readers(model: &Model, catalogue: FileId, keys: &BTreeSet<&str>) -> Vec<Node> {
    let reads_a_key = |used: &Use| {
        let Use::Name(dotted) = used else { return false };
        let Some((_, members)) = dotted.split_once('.') else { return false };
        keys.iter().any(|key| key.split('.').zip(members.split('.')).all(|(segment, member)| segment == member))
    };
    let importers = model.graph.edges.users(&model.project, Node::module(catalogue));
    importers.filter(|&importer| model.project.decl(importer).uses.iter().any(reads_a_key)).collect()
}

/// The same where no old version is known, so that a key which is read may be gone.
pub fn readers_of_any_member(model: &Model, catalogue: FileId) -> Vec<Node> {
    let project = &model.project;
    let reads_one = |importer: Node, used: &Use| {
        let Use::Name(dotted) = used else { return false };
        let binding = dotted.split_once('.').and_then(|(name, _)| project.facts(importer.file).binding(name));
        let Some(Binding::Import { specifier, .. }) = binding else { return false };
        project.targets(importer.file)[*specifier as usize].files().contains(&catalogue)
    };
    let importers = model.graph.edges.users(project, Node::module(catalogue));
    importers.filter(|&importer| project.decl(importer).uses.iter().any(|used| reads_one(importer, used))).collect()
}

/// The components that take a catalogue whole, and have no other locale to choose instead.
pub fn showing_it_whole(model: &Model, catalogue: FileId) -> Vec<Node> {
    let Model { project, graph, .. } = model;
    let locale = |file: FileId| project.languages.locale(file.path());
    let is_another_locale = |other: FileId| locale(other).is_some_and(|other| Some(other) != locale(catalogue));
    let shows_it = |&user: &Node| {
        may_render(model, user)
            && project.imported_by(catalogue).contains(&user.file)
            && !project.imported_files(user.file).any(is_another_locale)
            && graph.members_read(project, user, Node::module(catalogue)).is_none()
    };
    graph.edges.users(project, Node::module(catalogue)).filter(shows_it).collect()
}

/// Whether code loads the catalogue and hardly names its keys, as with `(await getDictionary()).cart.title`. A string
/// that equals a key then does so by chance.
pub fn is_read_as_data(model: &Model, catalogue: FileId, messages: &Messages) -> bool {
    if !model.graph.edges.is_used_from_outside(&model.project, catalogue) {
        return false;
    }
    let is_telling = |key: &&str| key.contains(['.', '_', ' ']) || key.chars().skip(1).any(char::is_uppercase);
    let telling: Vec<_> = messages.keys().map(String::as_str).filter(is_telling).collect();
    let sample: BTreeSet<_> = telling.iter().copied().step_by(telling.len().div_ceil(SAMPLED_KEYS).max(1)).collect();
    let (_, unnamed) = users(model, &catalogue, &sample);
    unnamed.len() * 100 > sample.len() * MAX_UNNAMED_PERCENT
}

/// A word is the name of a group of keys only where it can get to code that translates.
fn may_name_a_group(model: &Model, node: Node, mark: &Mark) -> bool {
    let (project, file) = (&model.project, node.file);
    let hands_over = |node: Node, word: &str| {
        project.decl(node).marks.iter().any(|handed| handed.kind == MarkKind::MessageGroup && &*handed.value == word)
    };
    let is_constant = || project.facts(file).constants.iter().any(|(_, value)| *value == mark.value);
    mark.value.contains('.')
        || project.heading(node).has_markup && !project.nature(file).is_script()
        || is_constant()
        || hands_over(node, &mark.value)
        || hands_over(node, HOLE_STR)
        || model.graph.edges.uses(node).any(|used| hands_over(used, HOLE_STR))
}

/// The specs that ask for a locale by its code or its name, or look for text that only its catalogue has.
pub fn locale_edges(model: &Model, path: &str, locale: &str, catalogues: [&Messages; 2]) -> Vec<Edge> {
    let Model { project, reach, .. } = model;
    let named = project.notes.recall("languages that specs name", || named_languages(model));
    let naming = named.iter().filter(|((named, _), _)| *named == language(locale));
    let by_name =
        naming.flat_map(|(&(_, footprint), &at)| edges(model, path, format!("locale {locale}"), footprint, at));
    let messages: FxHashSet<_> = catalogues.iter().flat_map(|messages| messages.values()).collect();
    let owned = BTreeSet::from_iter(messages.into_iter().flat_map(|message| reach.matcher().message(message)));
    let is_only_its_own = |&(sought, firmness): &(SoughtId, Firmness)| {
        reach.owners(sought).iter().all(|owner| owner.firmness < firmness)
            && (firmness == Firmness::Whole || sought.pattern.contains(' '))
    };
    by_name
        .chain(seeker_edges(model, path, owned.into_iter().filter(is_only_its_own).map(|(sought, _)| sought)))
        .collect()
}

/// The specs that look for any of a catalogue's texts, on whatever screen.
pub fn seeker_edges(model: &Model, path: &str, soughts: impl Iterator<Item = SoughtId>) -> impl Iterator<Item = Edge> {
    soughts.flat_map(move |sought| {
        let seekers = model.reach.seekers(sought).iter();
        seekers.flat_map(move |&(footprint, at)| edges(model, path, sought.shown(), footprint, at))
    })
}

fn edges(model: &Model, path: &str, value: String, footprint: FootprintId, at: At) -> impl Iterator<Item = Edge> {
    let reason = Arc::new(Lead::direct(Signal::Text, value, Confidence::Medium, path));
    let specs = model.suites.footprints[footprint].iter().filter_map(|&file| model.suites.spec_id(file));
    specs.map(move |spec| Edge { spec, tier: Tier::MustRun, reason: reason.clone(), at })
}

/// Where each footprint first names a locale of each language.
fn named_languages(model: &Model) -> BTreeMap<(String, FootprintId), At> {
    let mut named = BTreeMap::new();
    for (footprint, trace) in model.suites.traces.all() {
        for &node in trace.touched.keys() {
            let marks = model.project.decl(node).marks.iter();
            for mark in marks.filter(|mark| !matches!(mark.kind, MarkKind::Chain | MarkKind::Classes)) {
                let file = mark.value.contains('/').then(|| stem(&mark.value));
                let codes = mark.value.split([',', ';', '=', '/', '?', '&']).chain(file).filter(|part| is_locale(part));
                for locale in codes.chain(languages_called(&mark.value)) {
                    let at = At { file: node.file, line: mark.line };
                    named.entry((language(locale).to_owned(), footprint)).or_insert(at);
                }
            }
        }
    }
    named
}
