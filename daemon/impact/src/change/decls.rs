//! Which declarations differ between two versions of a file.

use facts::{Decl, DeclId, Facts, Form, Languages, MODULE, Role, Use};
use rustc_hash::FxHashMap;

#[derive(Debug, Default)]
pub struct Difference {
    /// Added or edited, as numbered in the new version.
    pub new: Vec<DeclId>,
    /// Removed or edited, as numbered in the old version.
    pub old: Vec<DeclId>,
    /// Whether something that other files could refer to is gone, so that only the old graph knows its users.
    pub removes: bool,
}

pub fn compare(old: &Facts, new: &Facts) -> Difference {
    let mut unmatched: FxHashMap<&str, Vec<DeclId>> = FxHashMap::default();
    old.numbered().for_each(|(id, decl)| unmatched.entry(&decl.name).or_default().push(id));
    let mut difference = Difference::default();
    let (mut last_ordered, mut is_reordered) = (MODULE, false);
    for (id, decl) in new.numbered() {
        let namesakes = unmatched.get_mut(&*decl.name).filter(|namesakes| !namesakes.is_empty());
        let Some(before) = namesakes.map(|namesakes| namesakes.remove(0)) else {
            difference.new.push(id);
            continue;
        };
        if old.decls[before].hash != decl.hash {
            difference.new.push(id);
            difference.old.push(before);
        }
        if is_ordered(decl) {
            is_reordered |= before < last_ordered;
            last_ordered = before;
        }
    }
    if is_reordered && !difference.new.contains(&MODULE) {
        difference.new.push(MODULE);
    }
    let mut removed: Vec<_> = unmatched.into_values().flatten().collect();
    removed.sort_unstable();
    let is_private =
        |id: DeclId| old.decls[id].role == Role::Plain && old.exports.iter().all(|&(_, exported)| exported != id);
    difference.removes =
        removed.iter().any(|&id| !is_private(id)) || old.exports.iter().any(|(name, _)| new.export(name).is_none());
    // A route may take its path from a constant or a mark, and then has moved.
    difference.removes |= old.constants.iter().any(|constant| new.constants.binary_search(constant).is_err())
        || !app_wide_marks(old).eq(app_wide_marks(new));
    difference.old.extend(removed);
    difference
}

pub fn all(facts: &Facts) -> Vec<DeclId> {
    facts.numbered().map(|(id, _)| id).collect()
}

fn app_wide_marks(facts: &Facts) -> impl Iterator<Item = impl PartialEq> {
    facts.app_wide_marks().map(|(_, mark)| (mark.kind, &mark.value))
}

/// Whether it matters what comes before it.
fn is_ordered(decl: &Decl) -> bool {
    matches!(decl.role, Role::Computed | Role::Entry(_))
}

/// Where the two versions load different stylesheets for the whole page, those that only one of them loads.
pub fn restyling<'a>(languages: Languages, old: &'a Facts, new: &'a Facts) -> Option<Vec<&'a str>> {
    let [before, after] = [old, new].map(|facts| Vec::from_iter(page_styles(languages, facts)));
    let differing = before.iter().chain(&after).filter(|sheet| before.contains(sheet) != after.contains(sheet));
    (before != after).then(|| differing.copied().collect())
}

fn page_styles(languages: Languages, facts: &Facts) -> impl Iterator<Item = &str> {
    let effects = facts.decls[MODULE].uses.iter().filter_map(|used| {
        if let Use::Effect(specifier) = used { Some(&*facts.specifiers[*specifier as usize].0) } else { None }
    });
    effects.filter(move |specifier| languages.form(specifier) == Some(Form::Stylesheet))
}
