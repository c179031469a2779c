//! The specs and tags that the `quarantine` setting names.

use e2e_impactd_proto::query::Quarantine;

use super::Catalogue;
use crate::config::TagOrGlob;

pub fn find(catalogue: &Catalogue, entries: &[TagOrGlob]) -> Quarantine {
    let mut quarantine =
        Quarantine { tags: entries.iter().map(|entry| entry.text.clone()).collect(), ..Quarantine::default() };
    if entries.is_empty() {
        return quarantine;
    }
    for spec in catalogue.specs {
        if entries.iter().any(|entry| entry.specs.is_match(&*spec.path)) {
            quarantine.specs.insert(spec.path.to_string());
        } else if quarantine.holds(&spec.path, spec.tags.iter().map(String::as_str)) {
            quarantine.tagged.insert(spec.path.to_string());
        }
    }
    quarantine
}
