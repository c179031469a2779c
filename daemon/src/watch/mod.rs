//! Which paths to look at again. Never says what happened to them, and says "everything" when unsure.

mod platform;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;
use std::{fs, mem, process};

use notify::{Event, EventKindMask, PathOp, RecommendedWatcher, RecursiveMode, Watcher};

use crate::location::Location;
use crate::repo_path::RepoPath;
use crate::threads::lock;

const MARKER_PATIENCE: Duration = Duration::from_millis(500);
/// After this many markers in a row are lost, the file system is taken to send no events.
const MARKERS_LOST_AT_MOST: u32 = 3;
/// Past this many waiting paths, a sweep is the cheaper way to catch up.
const PATHS_AT_MOST: usize = 20_000;

pub enum Changes {
    Paths(BTreeSet<RepoPath>),
    Unknown,
}

pub struct Watch {
    root: PathBuf,
    /// Where markers are written; none if nothing is to be watched.
    marker_folder: Option<PathBuf>,
    session: Option<Session>,
    /// Why watching was given up.
    failure: Option<String>,
    markers_lost: u32,
}

struct Session {
    watcher: RecommendedWatcher,
    inbox: Arc<(Mutex<Inbox>, Condvar)>,
    folders: usize,
    markers_written: u64,
}

#[derive(Default)]
struct Inbox {
    paths: BTreeSet<RepoPath>,
    events_lost: bool,
    awaited_marker: Option<PathBuf>,
}

impl Watch {
    pub fn new(location: &Location, wanted: bool) -> Self {
        let marker_folder = location.own_folder().filter(|_| wanted);
        Self { root: location.root.clone(), marker_folder, session: None, failure: None, markers_lost: 0 }
    }

    pub fn is_wanted(&self) -> bool {
        self.marker_folder.is_some()
    }

    /// How many folders are watched, or why every request sweeps the working tree instead.
    pub fn health(&self) -> Result<usize, String> {
        self.failure.clone().map_or(Ok(self.session.as_ref().map_or(0, |session| session.folders)), Err)
    }

    /// Drops every watch, before a sweep enters each folder anew.
    pub fn restart(&mut self) {
        self.session = None;
        if let (Some(marker_folder), None) = (&self.marker_folder, &self.failure) {
            match Session::start(&self.root, marker_folder) {
                Ok(session) => self.session = Some(session),
                Err(why) => self.give_up(why),
            }
        }
    }

    pub fn enter(&mut self, folders: impl Iterator<Item = PathBuf>) {
        let Some(session) = &mut self.session else { return };
        let operations: Vec<_> = folders.map(PathOp::watch_non_recursive).collect();
        session.folders += operations.len();
        if let Err(why) = session.apply(operations) {
            self.give_up(why);
        }
    }

    pub fn leave(&mut self, folders: impl Iterator<Item = PathBuf>) {
        let Some(session) = &mut self.session else { return };
        let operations: Vec<_> = folders.map(PathOp::unwatch).collect();
        session.folders = session.folders.saturating_sub(operations.len());
        if let Err(why) = session.apply(operations) {
            self.give_up(why);
        }
    }

    /// What may have changed since the last call, up to this very moment: it writes a marker file and waits for that
    /// file's event, which comes after the event of every earlier write.
    pub fn changes(&mut self) -> Changes {
        let (Some(session), Some(marker_folder)) = (&mut self.session, &self.marker_folder) else {
            return Changes::Unknown;
        };
        session.markers_written += 1;
        let marker = marker_folder.join(format!("marker-{}-{}", process::id(), session.markers_written));
        let (inbox, arrival) = &*session.inbox;
        lock(inbox).awaited_marker = Some(marker.clone());
        if fs::File::create(&marker).is_err() {
            return Changes::Unknown;
        }
        let _ = fs::remove_file(&marker);
        let waiting = |inbox: &mut Inbox| inbox.awaited_marker.is_some() && !inbox.events_lost;
        let waited = arrival.wait_timeout_while(lock(inbox), MARKER_PATIENCE, waiting);
        let received = mem::take(&mut *waited.unwrap_or_else(PoisonError::into_inner).0);
        if received.events_lost {
            return Changes::Unknown;
        }
        if received.awaited_marker.is_none() {
            self.markers_lost = 0;
            return Changes::Paths(received.paths);
        }
        self.markers_lost += 1;
        if self.markers_lost == MARKERS_LOST_AT_MOST {
            self.give_up("the file system sends no events".to_owned());
        }
        Changes::Unknown
    }

    fn give_up(&mut self, why: String) {
        self.session = None;
        self.failure = Some(why);
    }
}

impl Session {
    fn start(root: &Path, marker_folder: &Path) -> Result<Self, String> {
        platform::check_events_are_reliable(root)?;
        // Not `create_dir_all`, which would bring a deleted repository's folders back.
        let _ = fs::create_dir(marker_folder);
        tempfile::tempfile_in(marker_folder).map_err(|error| format!("cannot write to the git directory: {error}"))?;
        let inbox = Arc::<(Mutex<Inbox>, Condvar)>::default();
        let (root, markers, shared) = (root.to_owned(), marker_folder.to_owned(), inbox.clone());
        let receive = move |event| {
            if lock(&shared.0).receive(event, &root, &markers) {
                shared.1.notify_one();
            }
        };
        // Closing a written file is the only sign of a write through a memory map.
        let kinds = EventKindMask::CORE | EventKindMask::ACCESS_CLOSE;
        let config = notify::Config::default().with_event_kinds(kinds).with_follow_symlinks(false);
        let mut watcher = RecommendedWatcher::new(receive, config).map_err(explain)?;
        watcher.watch(marker_folder, RecursiveMode::NonRecursive).map_err(explain)?;
        Ok(Self { watcher, inbox, folders: 0, markers_written: 0 })
    }

    fn apply(&mut self, mut operations: Vec<PathOp>) -> Result<(), String> {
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
                    } else if let Some(relative) = path.strip_prefix(root).ok().and_then(Path::to_str) {
                        self.paths.insert(RepoPath::new(relative));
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

fn explain(error: notify::Error) -> String {
    match error.kind {
        notify::ErrorKind::MaxFilesWatch => "the limit of watches (fs.inotify.max_user_watches) is used up".to_owned(),
        _ => format!("the watcher failed: {error}"),
    }
}
