//! Git's ignore rules, as they stand in one folder.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use base::repo_path::{file_name, to_bytes};
use gix::glob::pattern::Case;
use gix::ignore::Search;

use crate::git::Git;

pub const IGNORE_FILE: &str = ".gitignore";

pub enum Ignores {
    /// The folder is ignored itself, and is entered only for the files that git tracks in it.
    Everything,
    Patterns {
        search: Search,
        case: Case,
        outer: Option<Arc<Ignores>>,
    },
}

impl Ignores {
    /// The rules that come from outside the working tree.
    pub fn outermost(git: Option<&Git>) -> Arc<Self> {
        let mut search = Search::default();
        for file in git.map_or(&[][..], Git::ignore_files) {
            add(&mut search, file, None);
        }
        let case = if git.is_some_and(Git::ignores_case) { Case::Fold } else { Case::Sensitive };
        Arc::new(Self::Patterns { search, case, outer: None })
    }

    /// These rules, overridden by the ignore file in `folder`.
    pub fn with_file_in(self: &Arc<Self>, root: &Path, folder: &Path) -> Arc<Self> {
        let Self::Patterns { case, .. } = **self else { return self.clone() };
        let file = folder.join(IGNORE_FILE);
        // Git follows no link to an ignore file, and no event would tell of a change behind one.
        if file.is_symlink() {
            return self.clone();
        }
        let mut search = Search::default();
        add(&mut search, &file, Some(root));
        Arc::new(Self::Patterns { search, case, outer: Some(self.clone()) })
    }

    /// Installed packages are never part of a change, even where nobody has told git so.
    pub fn cover(&self, path: &str, is_folder: bool) -> bool {
        let Self::Patterns { search, case, outer } = self else { return true };
        if file_name(path) == "node_modules" {
            return true;
        }
        match search.pattern_matching_relative_path((*to_bytes(path)).into(), Some(is_folder), *case) {
            Some(found) => !found.pattern.is_negative(),
            None => outer.as_ref().is_some_and(|outer| outer.cover(path, is_folder)),
        }
    }
}

/// Git, too, passes over an ignore file that it cannot read.
fn add(search: &mut Search, file: &Path, root: Option<&Path>) {
    if file.is_file()
        && let Ok(bytes) = fs::read(file)
    {
        let _ = search.add_patterns_buffer(&bytes, file, root, Default::default());
    }
}
