//! Which declarations differ between two versions of a file.

use rustc_hash::FxHashMap;

use crate::extract::facts::{Decl, DeclId, MODULE, Role, Use};
use crate::extract::{Facts, Grammar};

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
        if old.decls[before as usize].hash != decl.hash {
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
    let is_private = |id: DeclId| {
        old.decls[id as usize].role == Role::Plain && old.exports.iter().all(|&(_, exported)| exported != id)
    };
    difference.removes =
        removed.iter().any(|&id| !is_private(id)) || old.exports.iter().any(|(name, _)| new.export(name).is_none());
    // A route may take its path from a constant or a mark, and then has moved.
    difference.removes |= old.constants.iter().any(|constant| new.constants.binary_search(constant).is_err())
        || !old.app_wide_marks().eq(new.app_wide_marks());
    difference.old.extend(removed);
    difference
}

/// Whether it matters what comes before it.
fn is_ordered(decl: &Decl) -> bool {
    matches!(decl.role, Role::Computed | Role::Entry(_))
}

/// Whether the two versions load different stylesheets for the whole page.
pub fn restyles_the_page(old: &Facts, new: &Facts) -> bool {
    !page_styles(old).eq(page_styles(new))
}

fn page_styles(facts: &Facts) -> impl Iterator<Item = &str> {
    let effects = facts.decls[MODULE as usize].uses.iter().filter_map(|used| {
        if let Use::Effect(specifier) = used { Some(&*facts.specifiers[*specifier as usize].0) } else { None }
    });
    effects.filter(|specifier| Grammar::of(specifier) == Some(Grammar::Css) && !specifier.contains(".module."))
}
