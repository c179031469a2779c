//! Text for a terminal: headings, and lists that stay readable however long they are.

use anstyle::{AnsiColor, Style};

use crate::escape::terminal;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();

/// Whether long lists are cut short.
#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Length {
    /// Cut no list short
    #[arg(long)]
    full: bool,
}

impl Length {
    pub const SHORT: Self = Self { full: false };

    pub fn is_full(self) -> bool {
        self.full
    }

    /// `limit`, unless everything is to be shown.
    pub fn at_most(self, limit: usize) -> usize {
        if self.full { usize::MAX } else { limit }
    }
}

#[derive(Default)]
pub struct Page(String);

impl Page {
    /// `line` must already be escaped.
    pub fn line(&mut self, line: impl AsRef<str>) {
        self.0.push_str(line.as_ref());
        self.0.push('\n');
    }

    pub fn heading(&mut self, title: &str, note: &str) {
        let note = if note.is_empty() { String::new() } else { format!("  {DIM}{}{DIM:#}", terminal(note)) };
        self.line(format!("\n{BOLD}{}{BOLD:#}{note}", terminal(title)));
    }

    /// The first `limit` items, and how many are left out. `entry` must escape what it returns.
    pub fn list<T>(&mut self, items: &[T], limit: usize, entry: impl Fn(&T) -> String) {
        // Saying that one item is left out takes as much room as the item.
        let shown = if items.len() > limit.saturating_add(1) { limit } else { items.len() };
        for item in &items[..shown] {
            self.line(format!("  {}", entry(item)));
        }
        if shown < items.len() {
            self.line(format!("  {DIM}… and {} more (--full lists them){DIM:#}", items.len() - shown));
        }
    }

    pub fn into_text(self) -> String {
        self.0
    }
}

/// A bar that is filled to `part` of `whole`, and never looks empty unless it is.
pub fn bar(part: usize, whole: usize, colour: AnsiColor) -> String {
    const WIDTH: usize = 20;
    let (filled, style) = ((part * WIDTH / whole.max(1)).max(part.min(1)), colour.on_default());
    format!("{style}{}{style:#}{DIM}{}{DIM:#}", "█".repeat(filled), "·".repeat(WIDTH - filled))
}

/// `text` with a quieter remark after it, both escaped.
pub fn noted(text: &str, note: &str) -> String {
    match note {
        "" => terminal(text).into_owned(),
        note => format!("{}  {DIM}{}{DIM:#}", terminal(text), terminal(note)),
    }
}
