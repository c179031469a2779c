//! Finds the specs that a matrix's cells name: by path, file name, glob, tag or title.

use std::collections::BTreeSet;

use impact::config;
use impact::config::Anchor;
use impact::select::names;
use model::{Spec, SpecId};

use super::ids;
use super::table::Row;
use crate::search::stands_alone;

/// Each spec's names, in lower case.
pub struct Index(Vec<Names>);

struct Names {
    /// With a slash before it, so that any whole ending can be found.
    path: String,
    tags: Vec<String>,
    titles: Vec<String>,
}

impl Index {
    pub fn new(specs: &[Spec]) -> Self {
        let names = |spec: &Spec| Names {
            path: format!("/{}", spec.path.to_lowercase()),
            tags: spec.tags.iter().map(|tag| tag.trim_start_matches('@').to_lowercase()).collect(),
            titles: spec.titles.iter().map(|title| title.trim().to_lowercase()).collect(),
        };
        Self(specs.iter().map(names).collect())
    }

    /// The specs that a row names, and its tests that are no spec.
    pub fn of_row(&self, row: &Row) -> (BTreeSet<SpecId>, Vec<String>) {
        let mut found = BTreeSet::new();
        let mut missing = |names: &[String]| -> Vec<String> {
            let is_missing = |name: &&String| {
                let specs = self.find_or_range(name);
                found.extend(&specs);
                specs.is_empty()
            };
            names.iter().filter(is_missing).cloned().collect()
        };
        let (specs, cases) = (missing(&row.specs), missing(&row.cases));
        if specs.len() < row.specs.len() {
            // The row's test cases are the names that those specs go by.
            return (found, specs);
        }
        if row.specs.is_empty() && row.cases.len() == 1 && missing(&row.titles).len() < row.titles.len() {
            return (found, Vec::new());
        }
        let described = |case: String| [vec![case], row.titles.clone(), specs.clone()].concat().join(" ");
        let tests =
            if row.cases.len() == 1 { cases.into_iter().map(described).collect() } else { Vec::from_iter(cases) };
        let rest = specs.iter().filter(|spec| !tests.iter().any(|test: &String| test.contains(*spec))).cloned();
        (found, rest.chain(tests.clone()).collect())
    }

    /// `TC-01-05` is a range only if it is no test's id, and both of its ends are.
    fn find_or_range(&self, name: &str) -> Vec<SpecId> {
        let specs = self.find(name);
        if !specs.is_empty() {
            return specs;
        }
        let range = ids::hyphenated_range(name).unwrap_or_default();
        if [range.first(), range.last()].into_iter().flatten().any(|end| self.find(end).is_empty()) {
            return Vec::new();
        }
        range.iter().flat_map(|id| self.find(id)).collect()
    }

    fn find(&self, name: &str) -> Vec<SpecId> {
        let name = name.to_lowercase();
        // A place inside the file may follow its path: `login.spec.ts:12`, `login.spec.ts › logs in`.
        let path = name.replace('\\', "/");
        let path = path.split([':', '#', '›', '>']).next().unwrap_or_default().trim().trim_start_matches("./");
        let ending = format!("/{}", path.trim_matches('/'));
        let glob = config::globs(&[path], Anchor::AnyFolder).ok().filter(|_| path.contains(['*', '/']));
        let readings: [&dyn Fn(&Names) -> bool; 5] = [
            &|spec| spec.path[1..] == name,
            &|spec| spec.path.ends_with(&ending) || (spec.path[1..].contains('/') && ending.ends_with(&spec.path)),
            &|spec| spec.titles.contains(&name) || spec.tags.iter().any(|tag| tag == name.trim_start_matches('@')),
            &|spec| names::spec_name(&spec.path) == path || spec.path.contains(&format!("{ending}.")),
            &|spec| {
                glob.as_ref().is_some_and(|glob| glob.is_match(&spec.path[1..]))
                    || (super::is_id(&name) && name.len() > 2 && spec.titles.iter().any(|title| cites(title, &name)))
            },
        ];
        let specs = |reading: &&dyn Fn(&Names) -> bool| {
            (0..self.0.len()).filter(|&spec| reading(&self.0[spec])).map(SpecId::at).collect()
        };
        readings.iter().map(specs).find(|specs: &Vec<_>| !specs.is_empty()).unwrap_or_default()
    }
}

/// Whether `text` holds `id` whole, so that `REQ-1` is not found in `REQ-12`.
pub fn cites(text: &str, id: &str) -> bool {
    text.match_indices(id).any(|(start, _)| stands_alone(text, start..start + id.len(), char::is_alphanumeric))
}
