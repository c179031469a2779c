//! Which specs earlier commits changed together with a file, or with its folder.

use std::collections::BTreeMap;

use base::repo_path;
use base::repo_path::RepoPath;
use rustc_hash::FxHashMap;

use super::policy;

#[derive(Default)]
pub struct Cochanges<'a> {
    /// For each commit that changed specs and other files: the specs, and what it counts for each.
    commits: Vec<(Vec<usize>, f32)>,
    by_file: FxHashMap<&'a str, Vec<usize>>,
    by_folder: FxHashMap<&'a str, Vec<usize>>,
}

pub struct Partner {
    pub spec: usize,
    /// Its share of all that history says of the file or folder.
    pub share: f32,
    pub commits: usize,
}

impl<'a> Cochanges<'a> {
    /// `history` holds the paths that each commit changed, newest first.
    pub fn new(history: impl IntoIterator<Item = &'a [String]>, specs: &[RepoPath]) -> Self {
        let positions: FxHashMap<&str, usize> = specs.iter().map(RepoPath::as_str).zip(0..).collect();
        let mut found = Self::default();
        for (age, paths) in history.into_iter().enumerate() {
            let specs: Vec<usize> = paths.iter().filter_map(|path| positions.get(path.as_str()).copied()).collect();
            if specs.is_empty() || specs.len() == paths.len() {
                continue;
            }
            let commit = found.commits.len();
            for path in paths.iter().filter(|path| !positions.contains_key(path.as_str())) {
                found.by_file.entry(path).or_default().push(commit);
                let in_folder = found.by_folder.entry(repo_path::parent(path)).or_default();
                if in_folder.last() != Some(&commit) {
                    in_folder.push(commit);
                }
            }
            let breadth = specs.len() as f32 * ((paths.len() - specs.len()) as f32).sqrt();
            found.commits.push((specs, 0.5_f32.powf(age as f32 / policy::HALF_LIFE) / breadth));
        }
        found
    }

    pub fn with_file(&self, path: &str) -> Vec<Partner> {
        self.partners(self.by_file.get(path))
    }

    pub fn with_folder(&self, folder: &str) -> Vec<Partner> {
        self.partners(self.by_folder.get(folder))
    }

    fn partners(&self, commits: Option<&Vec<usize>>) -> Vec<Partner> {
        let mut partners: BTreeMap<usize, Partner> = BTreeMap::new();
        let mut total = policy::THIN_HISTORY;
        for (specs, weight) in commits.into_iter().flatten().map(|&commit| &self.commits[commit]) {
            for &spec in specs {
                let partner = partners.entry(spec).or_insert(Partner { spec, share: 0.0, commits: 0 });
                partner.share += weight;
                partner.commits += 1;
                total += weight;
            }
        }
        partners.into_values().map(|partner| Partner { share: partner.share / total, ..partner }).collect()
    }
}
