//! Measured times, by the row of a table that they belong to.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(Default)]
pub struct Times(BTreeMap<&'static str, Vec<f64>>);

impl Times {
    pub fn add(&mut self, row: &'static str, milliseconds: f64) {
        self.0.entry(row).or_default().push(milliseconds);
    }

    pub fn count(&self, row: &str) -> usize {
        self.0.get(row).map_or(0, Vec::len)
    }

    pub fn median(&self, row: &str) -> Option<f64> {
        self.percentile(row, 50)
    }

    /// By nearest rank.
    pub fn percentile(&self, row: &str, percent: usize) -> Option<f64> {
        let mut times = self.0.get(row)?.clone();
        times.sort_by(f64::total_cmp);
        Some(times[(times.len() * percent).div_ceil(100) - 1])
    }
}

/// Milliseconds from starting a process to its exit.
pub fn time(command: &mut Command) -> f64 {
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let started = Instant::now();
    let output = command.output().unwrap();
    let elapsed = started.elapsed();
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    elapsed.as_secs_f64() * 1e3
}

pub fn milliseconds_cell(milliseconds: Option<f64>) -> String {
    match milliseconds {
        Some(time) if time < 100.0 => format!("{time:.1}"),
        Some(time) => format!("{time:.0}"),
        None => "-".to_owned(),
    }
}

pub fn ratio_cell(ratio: Option<f64>) -> String {
    ratio.map_or("-".to_owned(), |ratio| format!("{ratio:.2}"))
}

/// One row of a Markdown table.
pub fn print_row(label: &str, cells: impl Iterator<Item = String>) {
    println!("| {label} | {} |", cells.collect::<Vec<_>>().join(" | "));
}
