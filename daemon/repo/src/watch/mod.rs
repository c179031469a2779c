//! Which paths to look at again. Never says what happened to them, and says "everything" when unsure.

mod events;
mod platform;
mod poll;

use std::collections::BTreeSet;
use std::env;
use std::path::PathBuf;

use base::repo_path::RepoPath;

use self::events::{Gap, Session};
use self::poll::Poller;
use crate::location::Location;

/// After this many markers in a row are lost, the file system is taken to send no events.
const MARKERS_LOST_AT_MOST: u32 = 3;

/// Rung when a file has been saved or deleted. It says nothing of what changed, and may stay silent.
pub type Bell = std::sync::mpsc::SyncSender<()>;

pub enum Changes {
    Paths(BTreeSet<RepoPath>),
    Unknown,
}

pub struct Watch {
    root: PathBuf,
    /// Where markers are written; none if nothing is to be watched.
    marker_folder: Option<PathBuf>,
    pub bell: Option<Bell>,
    source: Source,
    /// Why events were given up.
    failure: Option<String>,
    markers_lost: u32,
}

enum Source {
    /// Some folders are not covered, until the next [`Watch::restart`].
    Nothing,
    Events(Box<Session>),
    Polling(Poller),
}

impl Watch {
    /// Without a bell, nothing is watched.
    pub fn new(location: &Location, bell: Option<Bell>) -> Self {
        let wanted = bell.is_some();
        let is_off = matches!(env::var("E2E_IMPACT_WATCH").as_deref(), Ok("0" | "false"));
        Self {
            root: location.root.clone(),
            marker_folder: if wanted { location.own_folder() } else { None },
            bell,
            source: Source::Nothing,
            failure: (wanted && is_off).then(|| "E2E_IMPACT_WATCH=0 turns the watcher off".to_owned()),
            markers_lost: 0,
        }
    }

    /// How many folders are watched, or why every request sweeps the working tree instead.
    pub fn health(&self) -> Result<usize, String> {
        match (&self.failure, &self.source) {
            (Some(why), _) => Err(why.clone()),
            (None, Source::Events(session)) => Ok(session.folders),
            (None, _) => Ok(0),
        }
    }

    /// Drops every watch, before a sweep enters each folder anew.
    pub fn restart(&mut self) {
        self.source = Source::Nothing;
        let (Some(marker_folder), Some(bell)) = (&self.marker_folder, &self.bell) else { return };
        if self.failure.is_none() {
            match Session::start(&self.root, marker_folder, bell.clone()) {
                Ok(session) => return self.source = Source::Events(Box::new(session)),
                Err(why) => self.failure = Some(why),
            }
        }
        self.source = Source::Polling(Poller::default());
    }

    pub fn enter(&mut self, folders: &[RepoPath]) {
        match &mut self.source {
            Source::Nothing => {}
            Source::Events(session) => session.enter(folders).unwrap_or_else(|why| self.give_up(why)),
            Source::Polling(poller) => poller.enter(&self.root, folders),
        }
    }

    pub fn leave(&mut self, folders: &[RepoPath]) {
        match &mut self.source {
            Source::Nothing => {}
            Source::Events(session) => session.leave(folders).unwrap_or_else(|why| self.give_up(why)),
            Source::Polling(poller) => poller.leave(folders),
        }
    }

    /// What may have changed since the last call, up to this very moment.
    pub fn changes(&mut self) -> Changes {
        let heard = match &mut self.source {
            Source::Nothing => return Changes::Unknown,
            Source::Events(session) => session.changes(),
            Source::Polling(poller) => return Changes::Paths(poller.changes()),
        };
        match heard {
            Ok(paths) => {
                self.markers_lost = 0;
                return Changes::Paths(paths);
            }
            Err(Gap::MarkerLost) => self.markers_lost += 1,
            Err(Gap::EventsLost) => {}
        }
        if self.markers_lost == MARKERS_LOST_AT_MOST {
            self.give_up("the file system sends no events".to_owned());
        }
        Changes::Unknown
    }

    /// Some of [`Self::changes`], or none unless `is_wanted` holds for all. It writes no marker, and waits for nothing.
    pub fn take_heard(&mut self, is_wanted: impl Fn(&RepoPath) -> bool) -> BTreeSet<RepoPath> {
        match &mut self.source {
            Source::Events(session) => session.take_heard(is_wanted),
            Source::Nothing | Source::Polling(_) => BTreeSet::new(),
        }
    }

    fn give_up(&mut self, why: String) {
        self.source = Source::Nothing;
        self.failure = Some(why);
    }
}
