//! Which declarations differ between two versions of a file.

use facts::{Decl, DeclId, Facts, Form, Languages, MODULE, Role, Use};
use rustc_hash::{FxHashMap, FxHashSet};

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
    let mut last_member = MODULE;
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
        // Code may go through an object's keys.
        if let Role::Member(owner) = decl.role {
            let is_moved = before < last_member && old.decls[last_member].role == old.decls[before].role;
            if is_moved && new.decls[owner].class.is_none() && !difference.new.contains(&owner) {
                difference.new.push(owner);
            }
            last_member = before;
        }
        if is_ordered(decl) {
            is_reordered |= before < last_ordered;
            last_ordered = before;
        }
    }
    if (is_reordered || moves_a_bare_import(old, new)) && !difference.new.contains(&MODULE) {
        difference.new.push(MODULE);
    }
    let mut removed: Vec<_> = unmatched.into_values().flatten().collect();
    removed.sort_unstable();
    // The name now means a global, or what is imported without a word.
    let gone: FxHashSet<_> = removed.iter().map(|&id| &*old.decls[id].name).collect();
    let names_one = |decl: &Decl| decl.uses.iter().filter_map(Use::root).any(|name| gone.contains(name));
    let rebound =
        new.numbered().filter(|(id, decl)| !gone.is_empty() && names_one(decl) && !difference.new.contains(id));
    difference.new.extend(Vec::from_iter(rebound.map(|(id, _)| id)));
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

/// Whether a module that is imported for its effects now loads before one that it followed, or after.
fn moves_a_bare_import(old: &Facts, new: &Facts) -> bool {
    let old_places: FxHashMap<_, _> = old.specifiers.iter().map(|(name, _)| name).zip(0..).collect();
    let kept = new.specifiers.iter().zip(0..).filter_map(|((name, _), at)| Some((at, *old_places.get(name)?)));
    let kept: Vec<(u32, u32)> = kept.collect();
    let is_bare = |at: u32| new.decls[MODULE].uses.binary_search(&Use::Effect(at)).is_ok();
    let is_overtaken = |imports: Vec<(u32, u32)>| {
        let mut latest = 0;
        imports.into_iter().any(|(at, was_at)| {
            latest = latest.max(was_at);
            is_bare(at) && was_at < latest
        })
    };
    let backwards = kept.iter().rev().map(|&(at, was_at)| (at, u32::MAX - was_at)).collect();
    is_overtaken(kept) || is_overtaken(backwards)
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
