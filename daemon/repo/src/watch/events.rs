//! The system's file events, and the marker that proves that all of them have arrived.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, mem, process};

use base::repo_path::RepoPath;
use base::{lock, repo_path};
use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Event, EventKind, EventKindMask, PathOp, RecommendedWatcher, RecursiveMode, Watcher};

use super::platform::Identity;
use super::{Bell, platform};
use crate::location::create_folder;

const MARKER_PATIENCE: Duration = Duration::from_millis(500);
/// Past this many waiting paths, a sweep is the cheaper way to catch up.
const PATHS_AT_MOST: usize = 20_000;
/// notify stops at each folder that has vanished, and copies the rest of the batch when it is sent again.
const BATCH: usize = 32;

pub struct Session {
    watcher: RecommendedWatcher,
    inbox: Arc<(Mutex<Inbox>, Condvar)>,
    root: PathBuf,
    marker_folder: PathBuf,
    /// What those two paths led to when watching began. A watch stays with its folder, and hears nothing when a
    /// folder above is replaced or a link on the way is retargeted.
    identities: [Option<Identity>; 2],
    pub folders: usize,
    markers_written: u64,
}

/// Why the events do not tell all that has changed.
pub enum Gap {
    EventsLost,
    MarkerLost,
}

#[derive(Default)]
struct Inbox {
    paths: BTreeSet<RepoPath>,
    events_lost: bool,
    awaited_marker: Option<PathBuf>,
}

impl Session {
    pub fn start(root: &Path, marker_folder: &Path, bell: Bell) -> Result<Self, String> {
        platform::check_events_are_reliable(root)?;
        let _ = create_folder(marker_folder);
        tempfile::tempfile_in(marker_folder).map_err(|error| format!("cannot write to the git directory: {error}"))?;
        let inbox = Arc::<(Mutex<Inbox>, Condvar)>::default();
        let identities = [root, marker_folder].map(platform::identity);
        let (top, markers, shared) = (root.to_owned(), marker_folder.to_owned(), inbox.clone());
        let receive = move |event: notify::Result<Event>| {
            let is_save = event.as_ref().is_ok_and(|event| ends_a_save(event, &markers));
            if lock(&shared.0).receive(event, &top, &markers) {
                shared.1.notify_one();
            }
            if is_save {
                let _ = bell.try_send(());
            }
        };
        // Closing a written file is the only sign of a write through a memory map.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let config = notify::Config::default().with_event_kinds(kinds).with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(receive, config).map_err(explain)?;
        watcher.watch(marker_folder, RecursiveMode::NonRecursive).map_err(explain)?;
        let (root, marker_folder) = (root.to_owned(), marker_folder.to_owned());
        Ok(Self { watcher, inbox, root, marker_folder, identities, folders: 0, markers_written: 0 })
    }

    pub fn enter(&mut self, folders: &[RepoPath]) -> Result<(), String> {
        self.folders += folders.len();
        folders.chunks(BATCH).try_for_each(|batch| self.apply(batch, PathOp::watch_non_recursive))
    }

    pub fn leave(&mut self, folders: &[RepoPath]) -> Result<(), String> {
        self.folders = self.folders.saturating_sub(folders.len());
        folders.chunks(BATCH).try_for_each(|batch| self.apply(batch, PathOp::unwatch))
    }

    /// Writes a marker file and waits for its event, which comes after the event of every earlier write.
    pub fn changes(&mut self) -> Result<BTreeSet<RepoPath>, Gap> {
        if self.identities != [&self.root, &self.marker_folder].map(|folder| platform::identity(folder)) {
            return Err(Gap::EventsLost);
        }
        self.markers_written += 1;
        let marker = self.marker_folder.join(format!("marker-{}-{}", process::id(), self.markers_written));
        let (inbox, arrival) = &*self.inbox;
        lock(inbox).awaited_marker = Some(marker.clone());
        fs::File::create(&marker).map_err(|_| Gap::EventsLost)?;
        let _ = fs::remove_file(&marker);
        let waiting = |inbox: &mut Inbox| inbox.awaited_marker.is_some() && !inbox.events_lost;
        let waited = arrival.wait_timeout_while(lock(inbox), MARKER_PATIENCE, waiting);
        match mem::take(&mut *waited.unwrap_or_else(PoisonError::into_inner).0) {
            Inbox { events_lost: true, .. } => Err(Gap::EventsLost),
            Inbox { awaited_marker: Some(_), .. } => Err(Gap::MarkerLost),
            Inbox { paths, .. } => Ok(paths),
        }
    }

    /// The paths of the events so far, with no wait for those still under way. They stay unless `is_wanted` holds for all.
    pub fn take_heard(&mut self, is_wanted: impl Fn(&RepoPath) -> bool) -> BTreeSet<RepoPath> {
        let paths = &mut lock(&self.inbox.0).paths;
        if paths.iter().all(is_wanted) { mem::take(paths) } else { BTreeSet::new() }
    }

    fn apply(&mut self, folders: &[RepoPath], operation: fn(PathBuf) -> PathOp) -> Result<(), String> {
        let mut operations: Vec<_> =
            folders.iter().map(|folder| operation(repo_path::on_disk(&self.root, folder))).collect();
        while !operations.is_empty() {
            let Err(stopped) = self.watcher.update_paths(operations) else { break };
            // A folder that has vanished or is closed to us has nothing to report; its parent tells of its return.
            let harmless = |operation: &PathOp| match operation {
                PathOp::Watch(folder, _) => fs::read_dir(folder).is_err(),
                _ => true,
            };
            if !matches!(stopped.source.kind, notify::ErrorKind::PathNotFound)
                && !stopped.origin.as_ref().is_some_and(harmless)
            {
                return Err(explain(stopped.source));
            }
            operations = stopped.remaining;
        }
        Ok(())
    }
}

impl Inbox {
    /// Returns whether a waiting request can now go on.
    fn receive(&mut self, event: notify::Result<Event>, root: &Path, marker_folder: &Path) -> bool {
        let mut marker_arrived = false;
        match event {
            Ok(event) if !event.need_rescan() => {
                for path in &event.paths {
                    if path.starts_with(marker_folder) {
                        marker_arrived |= self.awaited_marker.take_if(|awaited| awaited == path).is_some();
                    } else if let Ok(relative) = path.strip_prefix(root) {
                        self.paths.insert(RepoPath::new(&repo_path::from_relative(relative)));
                    } else {
                        self.events_lost = true;
                    }
                }
            }
            _ => self.events_lost = true,
        }
        if self.events_lost || self.paths.len() > PATHS_AT_MOST {
            self.events_lost = true;
            self.paths.clear();
        }
        marker_arrived || self.events_lost
    }
}

/// A file that is still being written, or was moved aside by an editor, is not worth reading yet.
fn ends_a_save(event: &Event, marker_folder: &Path) -> bool {
    matches!(
        event.kind,
        EventKind::Access(AccessKind::Close(AccessMode::Write))
            | EventKind::Modify(ModifyKind::Name(RenameMode::To))
            | EventKind::Remove(_)
    ) && !event.paths.iter().any(|path| path.starts_with(marker_folder))
}

fn explain(error: notify::Error) -> String {
    match error.kind {
        notify::ErrorKind::MaxFilesWatch => "the limit of watches (fs.inotify.max_user_watches) is used up".to_owned(),
        _ => format!("the watcher failed: {error}"),
    }
}
