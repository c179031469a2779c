//! A unified diff as the change. Both sides are rebuilt from the checkout, whichever of them it holds.

mod parse;

use std::sync::Arc;

use base::change::ChangedFile;
use base::repo_path;
use base::repo_path::RepoPath;
use base::snapshot::{BlobId, Snapshot};
use diffy::Patch;
use e2e_impactd_proto::query::{Document, IntakeKind};
use e2e_impactd_proto::terms::{Status, Warning};
use e2e_impactd_proto::{Error, Result, wording};
use rustc_hash::FxHashMap;

use self::parse::{Step, normal_text};
use super::{BY_CONTENT, Change};
use crate::workspace::Workspace;

/// All that a diff, or a series of them, does to one file.
struct History<'a> {
    from: Option<RepoPath>,
    to: Option<RepoPath>,
    /// None where some step lacks its content.
    patches: Option<Vec<Patch<'a, str>>>,
    is_mode_changed: bool,
}

/// The content on each side; none where the file does not exist.
type Sides = (Option<BlobId>, Option<BlobId>);

struct Checkout<'a> {
    workspace: &'a Workspace<'a>,
    snapshot: &'a Snapshot,
}

pub fn read(workspace: &Workspace, document: &Document) -> Result<Change> {
    let text = format!("\n{}", normal_text(&document.bytes));
    let text = if text.ends_with('\n') { text } else { text + "\n" };
    let snapshot = workspace.snapshot()?;
    let checkout = Checkout { workspace, snapshot: &snapshot };
    let mut change = Change::none(IntakeKind::Diff, BY_CONTENT, snapshot.clone());
    let mut misfits = Vec::new();
    for history in checkout.histories(parse::steps(&document.name, &text)?)? {
        let Some(path) = history.to.clone().or(history.from.clone()) else { continue };
        let status = match (&history.from, &history.to) {
            (None, _) => Status::Added,
            (_, None) => Status::Deleted,
            (from, to) if from != to => Status::Renamed,
            _ => Status::Modified,
        };
        let rebuilt = checkout.rebuild(&history);
        let Some((old, new)) = rebuilt.or_else(|| checkout.as_it_is(&history)) else {
            change.add_unknown(workspace, path, status);
            continue;
        };
        if rebuilt.is_none() && history.patches.is_some() {
            misfits.push(path.clone());
        }
        let (old_at, new_at) = (history.from.as_ref().zip(old), history.to.as_ref().zip(new));
        place(&mut change.old, history.to.as_ref(), old_at);
        place(&mut change.new, history.from.as_ref(), new_at);
        let old = old.filter(|_| rebuilt.is_some() || status == Status::Deleted);
        let old_path = history.from.filter(|_| status == Status::Renamed);
        change.files.push(ChangedFile { path, status, old_path, old, new, is_mode_changed: history.is_mode_changed });
    }
    if !misfits.is_empty() {
        let message = format!(
            "The diff does not fit {} here, so each is taken as changed throughout.",
            wording::some(&misfits, 3)
        );
        change.scope.precision = message.clone();
        change.warnings.push(Warning::new("diff", message));
    }
    change.files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(change)
}

/// Puts a file where it is on this side, and takes it from where it is on the other. A snapshot that is right
/// already stays shared with the working tree, and so does its model.
fn place(snapshot: &mut Arc<Snapshot>, other_path: Option<&RepoPath>, file: Option<(&RepoPath, BlobId)>) {
    if let Some(other) = other_path.filter(|other| file.is_none_or(|(path, _)| path != *other))
        && snapshot.contains_key(other)
    {
        Arc::make_mut(snapshot).remove(other);
    }
    if let Some((path, blob)) = file.filter(|(path, blob)| snapshot.get(*path) != Some(blob)) {
        Arc::make_mut(snapshot).insert(path.clone(), blob);
    }
}

impl Checkout<'_> {
    fn histories<'a>(&self, steps: Vec<Step<'a>>) -> Result<Vec<History<'a>>> {
        let mut histories: Vec<History> = Vec::new();
        // By the path at which each history has left its file.
        let mut latest: FxHashMap<RepoPath, usize> = FxHashMap::default();
        for step in steps {
            let (from, to) = self.paths(&step)?;
            let earlier = from.as_ref().or(to.as_ref()).and_then(|path| latest.remove(path));
            latest.extend(to.clone().or(from.clone()).map(|path| (path, earlier.unwrap_or(histories.len()))));
            match earlier.map(|index| &mut histories[index]) {
                Some(history) => {
                    history.to = to;
                    history.is_mode_changed |= step.is_mode_changed;
                    history.patches =
                        history.patches.take().zip(step.patch).map(|(all, one)| [all, vec![one]].concat());
                }
                None => histories.push(History {
                    from,
                    to,
                    patches: step.patch.map(|patch| vec![patch]),
                    is_mode_changed: step.is_mode_changed,
                }),
            }
        }
        Ok(histories)
    }

    fn paths(&self, step: &Step) -> Result<(Option<RepoPath>, Option<RepoPath>)> {
        let here = self.workspace.repo_path(".")?;
        let locate = |written: &str| {
            let readings = [repo_path::join("", written), repo_path::join(&here, written)].into_iter().flatten();
            readings.filter(|path| !path.is_empty()).map(|path| RepoPath::new(&path))
        };
        let exact = |written: &String| {
            // `git diff --relative` starts at the current directory.
            locate(written).find(|path| self.snapshot.contains_key(path)).or_else(|| locate(written).next()).ok_or_else(
                || {
                    Error::input(
                        format!("the diff names {written}, which is outside the repository"),
                        "make it from the root",
                    )
                },
            )
        };
        if step.is_exact {
            return Ok((step.from.as_ref().map(exact).transpose()?, step.to.as_ref().map(exact).transpose()?));
        }
        // A plain diff compares two copies of one file, under any folders: `old/src/a.ts`, `src/a.ts.orig`.
        let written: Vec<_> = step.to.iter().chain(&step.from).collect();
        let endings = |most: usize| {
            let endings =
                written.iter().flat_map(move |path| (0..most).filter_map(|cut| path.splitn(cut + 1, '/').nth(cut)));
            endings.flat_map(locate)
        };
        let is_at_home = |path: &RepoPath| {
            let folder = format!("{}/", repo_path::parent(path));
            self.snapshot.range(RepoPath::new(&folder)..).next().is_some_and(|(next, _)| next.starts_with(&folder))
        };
        let fits = |path: &RepoPath| {
            let patches = step.patch.clone().map(|patch| vec![patch]);
            let (from, to) = (Some(path.clone()), Some(path.clone()));
            self.rebuild(&History { from, to, patches, is_mode_changed: false }).is_some()
        };
        let is_known = |path: &RepoPath| self.snapshot.contains_key(path);
        let found = (endings(32).find(|path| is_known(path) && fits(path)))
            .or_else(|| endings(2).find(is_known))
            .or_else(|| endings(2).find(is_at_home));
        let path = found
            .map_or_else(|| exact(&written[0].trim_start_matches("a/").trim_start_matches("b/").to_owned()), Ok)?;
        // `diff -N` shows a missing file as an empty one.
        let first_hunk =
            step.patch.as_ref().and_then(|patch| patch.hunks().first().filter(|_| patch.hunks().len() == 1));
        let is_new = step.from.is_none() || first_hunk.is_some_and(|hunk| hunk.old_range().end() == 0);
        let is_gone = step.to.is_none() || first_hunk.is_some_and(|hunk| hunk.new_range().end() == 0);
        Ok(((!is_new).then(|| path.clone()), (!is_gone).then_some(path)))
    }

    /// Both sides, if the checkout holds one of them.
    fn rebuild(&self, history: &History) -> Option<Sides> {
        let patches = history.patches.as_ref()?;
        let reversed: Vec<_> = patches.iter().rev().map(Patch::reverse).collect();
        let forwards = self.patched(history.from.as_ref(), patches);
        let backwards = self.patched(history.to.as_ref(), &reversed);
        let blob = |path: &Option<RepoPath>| self.snapshot.get(path.as_ref()?).copied();
        let add =
            |path: &Option<RepoPath>, text: String| path.as_ref().map(|_| self.workspace.add_blob(text.into_bytes()));
        match (forwards, backwards) {
            // Where lines can be taken away as well as added again, it is the lines that are there that count.
            (Some(new), old) if old.as_ref().is_none_or(|old| new.len() < old.len()) => {
                Some((blob(&history.from), add(&history.to, new)))
            }
            (_, old) => Some((add(&history.from, old?), blob(&history.to))),
        }
    }

    /// The file at `path`, or no content where there is no path, with each patch applied in turn.
    fn patched(&self, path: Option<&RepoPath>, patches: &[Patch<str>]) -> Option<String> {
        let bytes = match path {
            Some(path) => self.workspace.library().bytes(path, *self.snapshot.get(path)?)?,
            None => Arc::default(),
        };
        let text = patches.iter().try_fold(normal_text(&bytes), |text, patch| diffy::apply(&text, patch).ok())?;
        let has_crlf = bytes.windows(2).any(|pair| pair == b"\r\n");
        Some(if has_crlf { text.replace('\n', "\r\n") } else { text })
    }

    /// The checkout's own content on both sides, for a file that is binary or that the diff does not fit.
    fn as_it_is(&self, history: &History) -> Option<Sides> {
        let own = history.to.iter().chain(&history.from).find_map(|path| self.snapshot.get(path).copied());
        let is_opaque = history.to.iter().chain(&history.from).all(|path| lang_js::Grammar::of(path).is_none());
        // Who uses an image does not depend on what it shows, so any content stands in for one that comes or goes.
        let is_stood_in_for = is_opaque && history.patches.is_none() && history.from.is_some() != history.to.is_some();
        let blob = own.or_else(|| is_stood_in_for.then(|| self.workspace.add_blob(vec![0])))?;
        Some((history.from.as_ref().map(|_| blob), history.to.as_ref().map(|_| blob)))
    }
}
