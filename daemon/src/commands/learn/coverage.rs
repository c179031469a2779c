//! The files that lcov or Istanbul coverage shows executed, named as it names them.
//!
//! Loading a module runs its top-level lines, which is not executing it. So lines count only where the tool reports no
//! functions.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

/// The error says what is wrong with the content.
pub fn executed(bytes: &[u8]) -> Result<BTreeSet<String>, String> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    if text.trim_start().starts_with('{') { istanbul(&text) } else { lcov(&text) }
}

#[derive(Deserialize)]
struct FileCoverage {
    path: Option<String>,
    #[serde(rename = "s")]
    statements: BTreeMap<String, Option<f64>>,
    #[serde(rename = "f")]
    functions: Option<BTreeMap<String, Option<f64>>>,
}

/// What one record of an lcov file shows.
#[derive(Default)]
struct Record<'a> {
    file: &'a str,
    counts_functions: bool,
    has_run_a_function: bool,
    has_run_a_line: bool,
}

fn istanbul(text: &str) -> Result<BTreeSet<String>, String> {
    let files: BTreeMap<String, FileCoverage> =
        serde_json::from_str(text).map_err(|error| format!("it is not Istanbul coverage ({error})"))?;
    // A counter that became NaN is written as null, and may have run.
    let ran =
        |file: &FileCoverage| file.functions.as_ref().unwrap_or(&file.statements).values().any(|&n| n != Some(0.0));
    Ok(files.into_iter().filter(|(_, file)| ran(file)).map(|(key, file)| file.path.unwrap_or(key)).collect())
}

fn lcov(text: &str) -> Result<BTreeSet<String>, String> {
    let (mut records, mut open): (Vec<Record>, Option<Record>) = (Vec::new(), None);
    let mut names_a_function = false;
    for (index, line) in text.lines().map(str::trim).enumerate() {
        let malformed = || format!("line {} is not lcov", index + 1);
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if line == "end_of_record" {
            records.extend(open.take());
            continue;
        }
        let (key, value) = line.split_once(':').ok_or_else(malformed)?;
        let mut fields = value.split(',');
        let count = match key {
            "SF" | "KF" if open.is_some() => return Err(format!("the record before line {} has no end", index + 1)),
            "SF" | "KF" => {
                open = Some(Record { file: value.trim(), ..Record::default() });
                continue;
            }
            "DA" | "FNA" => fields.nth(1),
            "FNDA" | "FNH" | "LH" => fields.next(),
            _ if key.chars().all(|letter| letter.is_ascii_uppercase()) => continue,
            _ => None,
        };
        let count: f64 = count.and_then(|count| count.trim().parse().ok()).ok_or_else(malformed)?;
        let record = open.as_mut().ok_or_else(malformed)?;
        if key.starts_with("FN") {
            record.counts_functions = true;
            record.has_run_a_function |= count > 0.0;
            // Some tools that know nothing of functions write `FNH:0` for every file.
            names_a_function |= key != "FNH" || count > 0.0;
        } else {
            record.has_run_a_line |= count > 0.0;
        }
    }
    if let Some(record) = open {
        return Err(format!("it ends in the middle of the record for {}", record.file));
    }
    if records.is_empty() {
        return Err("it holds no lcov record".to_owned());
    }
    let ran = |record: &&Record| match record.counts_functions && names_a_function {
        true => record.has_run_a_function,
        false => record.has_run_a_line,
    };
    Ok(records.iter().filter(ran).map(|record| record.file.to_owned()).collect())
}
