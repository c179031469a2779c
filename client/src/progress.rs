//! The progress of long work, on stderr: a bar on a terminal, and for `replay` a line now and then in a log.

use std::cell::{Cell, OnceCell};
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use e2e_impactd_proto::request::Command;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::output;

const LOG_EVERY: Duration = Duration::from_secs(5);

/// Draws nothing until there is something to count, and clears itself when dropped.
pub struct Progress {
    bar: OnceCell<ProgressBar>,
    is_replay: bool,
    started: Instant,
    /// How long after the start the last line was logged.
    logged: Cell<Duration>,
}

impl Progress {
    pub fn of(command: &Command) -> Self {
        let is_replay = matches!(command, Command::Replay { .. });
        Self { bar: OnceCell::new(), is_replay, started: Instant::now(), logged: Cell::default() }
    }

    /// Each count is what is done and the total, where that is going on and is known.
    pub fn show(&self, files: Option<(u64, u64)>, commits: Option<(u64, u64)>) {
        if !io::stderr().is_terminal() {
            self.line_after(self.started.elapsed(), commits).inspect(|line| output::note(line));
            return;
        }
        let ((done, total), verb, unit) = match (files, commits) {
            (Some(files), _) => (files, "Indexing", "files"),
            (None, Some(commits)) => (commits, "Replaying", "commits"),
            (None, None) => return,
        };
        let bar = self.bar.get_or_init(|| {
            let style = ProgressStyle::with_template("{prefix} {bar:30} {human_pos}/{human_len} {msg}");
            let bar = ProgressBar::new(total).with_style(style.expect("the template is valid"));
            bar.with_prefix(verb).with_message(unit).with_finish(ProgressFinish::AndClear)
        });
        bar.set_length(total);
        bar.set_position(done);
        bar.set_prefix(verb);
        bar.set_message(unit);
    }

    fn line_after(&self, elapsed: Duration, commits: Option<(u64, u64)>) -> Option<String> {
        if !self.is_replay || elapsed < self.logged.get() + LOG_EVERY {
            return None;
        }
        self.logged.set(elapsed);
        Some(match commits {
            Some((done, total)) => format!("replayed {done} of {total} commits in {} s", elapsed.as_secs()),
            None => format!("still replaying after {} s", elapsed.as_secs()),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_replay_writes_to_a_log_and_only_now_and_then() {
        let lines = |command| {
            let progress = Progress::of(&command);
            (0..12)
                .filter_map(|at| progress.line_after(Duration::from_secs(at), Some((at * 2, 30))))
                .collect::<Vec<_>>()
        };
        let expected = ["replayed 10 of 30 commits in 5 s", "replayed 20 of 30 commits in 10 s"];
        assert_eq!(lines(Command::Replay { count: 30, config: None }), expected);
        assert!(lines(Command::Index).is_empty());
    }
}
