//! The progress of indexing, on stderr, and only where that is a terminal.

use std::cell::OnceCell;
use std::io::{self, IsTerminal};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Draws nothing until there is something to count, and clears itself when dropped.
#[derive(Default)]
pub struct Progress(OnceCell<ProgressBar>);

impl Progress {
    pub fn show(&self, files: Option<(u64, u64)>) {
        let Some((done, total)) = files.filter(|_| io::stderr().is_terminal()) else { return };
        let bar = self.0.get_or_init(|| {
            let style = ProgressStyle::with_template("Indexing {bar:30} {human_pos}/{human_len} files");
            ProgressBar::new(total)
                .with_style(style.expect("the template is valid"))
                .with_finish(ProgressFinish::AndClear)
        });
        bar.set_position(done);
    }
}
