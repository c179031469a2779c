//! Which file of the repository a script, or a source in its map, is.

use std::sync::{Arc, OnceLock};

use base::library::Library;
use base::repo_path::{RepoPath, file_name};
use base::snapshot::{BlobId, Snapshot};
use rustc_hash::FxHashMap;

use crate::recording::outline::{Language, Parsed};

/// An index into [`Sources`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SourceId(usize);

/// The files that have functions, as they were when the run began.
pub struct Sources<'a> {
    files: Vec<Source<'a>>,
    by_name: FxHashMap<&'a str, Vec<SourceId>>,
    library: &'a dyn Library,
}

struct Source<'a> {
    path: &'a RepoPath,
    blob: BlobId,
    parsed: OnceLock<Option<Arc<Parsed>>>,
}

#[derive(Clone, Copy)]
pub enum Identity {
    Is(SourceId),
    /// It has the file's path, and other content.
    Differs(SourceId),
    /// A file that does not parse.
    Unparsed,
    Unknown,
}

impl<'a> Sources<'a> {
    pub fn new(snapshot: &'a Snapshot, library: &'a dyn Library) -> Self {
        let with_functions = snapshot.iter().filter(|(path, _)| Language::of(path).is_some());
        let files: Vec<_> =
            with_functions.map(|(path, &blob)| Source { path, blob, parsed: OnceLock::new() }).collect();
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (index, file) in files.iter().enumerate() {
            by_name.entry(file_name(file.path)).or_default().push(SourceId(index));
        }
        Self { files, by_name, library }
    }

    pub fn path(&self, id: SourceId) -> &'a RepoPath {
        self.files[id.0].path
    }

    /// `id` must come from [`Identity::Is`].
    pub fn parsed(&self, id: SourceId) -> &Parsed {
        self.try_parsed(id).expect("a file is identified only once it has parsed")
    }

    /// Bundlers name a source from any folder, so its content decides, and then the longest common end of the paths.
    pub fn identify(&self, path: &str, content: Option<&str>) -> Identity {
        let parts: Vec<_> = path.rsplit('/').take_while(|part| !matches!(*part, "" | "." | "..")).collect();
        let mut candidates: Vec<_> = (self.by_name.get(file_name(path)).into_iter().flatten())
            .map(|&id| (self.path(id).rsplit('/').zip(&parts).take_while(|(own, part)| own == *part).count(), id))
            .collect();
        candidates.sort_by_key(|&(shared, id)| (std::cmp::Reverse(shared), id));
        let is_installed = parts.contains(&"node_modules");
        let mut fitting = candidates.iter().filter(|&&(shared, id)| {
            !is_installed && (shared == parts.len() || shared == self.path(id).split('/').count())
        });
        let (best, rival) = (fitting.next(), fitting.next());
        let has_content = |id| content.zip(self.try_parsed(id)).is_some_and(|(text, own)| is_copy(text, &own.text));
        // An installed `index.js` has too many namesakes to parse them all.
        let mut likely = candidates.iter().filter(|&&(shared, _)| !is_installed || shared > 1);
        match (likely.find(|&&(_, id)| has_content(id)), best) {
            (Some(&(_, id)), _) => Identity::Is(id),
            (None, Some(best)) if rival.is_some_and(|rival| rival.0 == best.0) => Identity::Unknown,
            (None, Some(&(_, id))) if self.try_parsed(id).is_none() => Identity::Unparsed,
            (None, Some(&(_, id))) if content.is_none() => Identity::Is(id),
            (None, Some(&(_, id))) => Identity::Differs(id),
            (None, None) => Identity::Unknown,
        }
    }

    pub fn try_parsed(&self, id: SourceId) -> Option<&Parsed> {
        let file = &self.files[id.0];
        file.parsed.get_or_init(|| Parsed::read(file.path, file.blob, self.library)).as_deref()
    }
}

/// Whether `text` is `original` line for line, but for imports that a dev server rewrote, types that Node.js blanked
/// and comments at the end.
fn is_copy(text: &str, original: &str) -> bool {
    let is_same = |line: &str, own: &str| {
        let is_blanked = || {
            line.chars().count() == own.chars().count()
                && line.chars().zip(own.chars()).all(|(seen, own)| seen == own || seen == ' ' || seen == ';')
        };
        line == own || is_blanked() || ["import", " from "].iter().any(|word| line.contains(word))
    };
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    original.trim_end().lines().all(|own| lines.next().is_some_and(|line| is_same(line, own)))
        && lines.all(|line| line.trim().is_empty() || line.starts_with("//#"))
}
