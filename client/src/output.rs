//! Results to stdout; warnings and errors to stderr.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use e2e_impactd_proto::{Error, ErrorKind, Result};
use serde::Serialize;

use crate::escape::terminal;

const SCHEMA: u32 = 1;
const BUFFER_BYTES: usize = 64 << 10;

/// The formats of a command that has no others.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

impl Format {
    /// Prints `value` as JSON, or the styled `text` about it.
    pub fn print(self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        match self {
            Self::Text => print_styled(&text()),
            Self::Json => print_json(value),
        }
    }
}

/// Prints exactly these bytes.
pub fn print(bytes: impl AsRef<[u8]>) -> Result<()> {
    write(io::stdout().lock(), |stream| stream.write_all(bytes.as_ref()))
}

/// Prints text that holds `anstyle` styles, which are kept only on a terminal that wants colour.
pub fn print_styled(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), |stream| stream.write_all(text.as_bytes()))
}

/// Prints a struct or map as one JSON object, with `schema` first.
pub fn print_json(value: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        value: &'a T,
    }

    write(BufWriter::with_capacity(BUFFER_BYTES, io::stdout().lock()), |stream| {
        serde_json::to_writer_pretty(&mut *stream, &Versioned { schema: SCHEMA, value })?;
        writeln!(stream)
    })
}

pub fn warn(message: &str) {
    tell(AnsiColor::Yellow, "warning", message);
}

pub fn note(message: &str) {
    tell(AnsiColor::Cyan, "note", message);
}

/// Prints an error with its cure, and chooses the exit code.
pub fn fail(error: &Error) -> ExitCode {
    tell(AnsiColor::Red, "error", &error.cause);
    tell(AnsiColor::Cyan, "hint", &error.cure);
    ExitCode::from(match error.kind {
        ErrorKind::Input => 2,
        ErrorKind::Failed => 3,
    })
}

fn tell(colour: AnsiColor, label: &str, message: &str) {
    let style = Style::new().bold().fg_color(Some(colour.into()));
    // Messages quote the user's own text, which must not drive the terminal.
    let inert = message.lines().map(terminal).collect::<Vec<_>>().join("\n");
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {inert}");
}

/// A reader that has seen enough, as `head` has, is no failure.
fn write<W: Write>(mut stream: W, content: impl FnOnce(&mut W) -> io::Result<()>) -> Result<()> {
    match content(&mut stream).and_then(|()| stream.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failed(format!("cannot write the answer: {error}"), "check where the output is sent"))
        }
        _ => Ok(()),
    }
}
