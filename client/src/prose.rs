//! A [`Page`] that can also be written as Markdown. Everything given to it is escaped.

use e2e_impactd_proto::Result;
use serde::Serialize;

use crate::escape::{markdown, markdown_code, terminal};
use crate::output;
use crate::page::{BOLD, Page, noted};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// For a terminal
    #[default]
    Text,
    /// For a script
    Json,
    /// For a pull request comment
    Markdown,
}

pub struct Prose {
    is_markdown: bool,
    page: Page,
}

impl Format {
    /// Prints `value` as JSON, or what `write` says about it.
    pub fn print(self, value: &impl Serialize, write: impl FnOnce(&mut Prose)) -> Result<()> {
        if self == Self::Json {
            return output::print_json(value);
        }
        let mut prose = Prose { is_markdown: self == Self::Markdown, page: Page::default() };
        write(&mut prose);
        output::print_styled(prose.page.into_text().trim_start_matches('\n'))
    }
}

impl Prose {
    /// A path or other literal, and the verdict on it.
    pub fn title(&mut self, subject: &str, verdict: &str) {
        self.page.line(match self.is_markdown {
            true => format!("\n## {}: {}", markdown_code(subject), markdown(verdict)),
            false => format!("\n{BOLD}{}: {}{BOLD:#}", terminal(subject), terminal(verdict)),
        });
    }

    pub fn heading(&mut self, title: &str) {
        match self.is_markdown {
            true => self.page.line(format!("\n### {}", markdown(title))),
            false => self.page.heading(title, ""),
        }
    }

    pub fn sentence(&mut self, text: impl AsRef<str>) {
        self.page.line(match self.is_markdown {
            true => format!("\n{}", markdown(text.as_ref())),
            false => format!("  {}", terminal(text.as_ref())),
        });
    }

    /// A path or other literal, and a remark on it.
    pub fn item(&mut self, subject: &str, note: &str) {
        self.page.line(match self.is_markdown {
            true => format!("\n- {} {}", markdown_code(subject), markdown(note)),
            false => format!("  {}", noted(subject, note)),
        });
    }

    pub fn numbered(&mut self, sentences: &[String]) {
        for (index, sentence) in sentences.iter().enumerate() {
            self.sentence(format!("{}. {sentence}", index + 1));
        }
    }

    pub fn diff(&mut self, old: Option<&str>, new: Option<&str>) {
        let lines: Vec<String> =
            old.map(|old| format!("- {old}")).into_iter().chain(new.map(|new| format!("+ {new}"))).collect();
        self.fenced("diff", &lines);
    }

    /// Code or output, line for line.
    pub fn verbatim(&mut self, text: &str) {
        self.fenced("text", &text.lines().map(|line| line.replace('\t', "    ")).collect::<Vec<_>>());
    }

    /// The first and the last column hold literals.
    pub fn table<const N: usize>(&mut self, header: [&str; N], rows: &[[String; N]]) {
        if self.is_markdown {
            self.page.line(format!("\n| {} |\n|{}", header.join(" | "), "---|".repeat(N)));
            for row in rows {
                let cell = |(at, cell): (usize, &String)| {
                    if (at == 0 || at == N - 1) && !cell.is_empty() { markdown_code(cell) } else { markdown(cell) }
                };
                self.page.line(format!("| {} |", row.iter().enumerate().map(cell).collect::<Vec<_>>().join(" | ")));
            }
            return;
        }
        let rows: Vec<_> = std::iter::once(header.map(terminal))
            .chain(rows.iter().map(|row| row.each_ref().map(|cell| terminal(cell))))
            .collect();
        let widths: [usize; N] =
            std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0));
        self.page.line("");
        for row in rows {
            let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
            self.page.line(cells.trim_end());
        }
    }

    fn fenced(&mut self, language: &str, lines: &[String]) {
        let lines: Vec<_> = lines.iter().map(|line| terminal(line)).collect();
        if !self.is_markdown {
            lines.iter().for_each(|line| self.page.line(format!("    {line}").trim_end()));
        } else if !lines.is_empty() {
            let body = lines.join("\n");
            let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(longest_run.max(2) + 1);
            self.page.line(format!("\n{fence}{language}\n{body}\n{fence}"));
        }
    }
}

/// With a capital and a full stop.
pub fn sentence(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).chain(['.']).collect()
}
