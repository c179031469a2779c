//! The files that lcov or Istanbul coverage shows executed, named as it names them.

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
    #[serde(rename = "f", default)]
    functions: BTreeMap<String, Option<f64>>,
}

fn istanbul(text: &str) -> Result<BTreeSet<String>, String> {
    let files: BTreeMap<String, FileCoverage> =
        serde_json::from_str(text).map_err(|error| format!("it is not Istanbul coverage ({error})"))?;
    // A counter that became NaN is written as null, and may have run.
    let ran = |file: &FileCoverage| file.statements.values().chain(file.functions.values()).any(|&n| n != Some(0.0));
    Ok(files.into_iter().filter(|(_, file)| ran(file)).map(|(key, file)| file.path.unwrap_or(key)).collect())
}

fn lcov(text: &str) -> Result<BTreeSet<String>, String> {
    let mut executed = BTreeSet::new();
    let mut open: Option<&str> = None;
    let mut has_record = false;
    for (index, line) in text.lines().map(str::trim).enumerate() {
        let malformed = || format!("line {} is not lcov", index + 1);
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        if line == "end_of_record" {
            has_record |= open.take().is_some();
            continue;
        }
        let (key, value) = line.split_once(':').ok_or_else(malformed)?;
        let mut fields = value.split(',');
        let count = match key {
            "SF" | "KF" if open.is_some() => return Err(format!("the record before line {} has no end", index + 1)),
            "SF" | "KF" => {
                open = Some(value.trim());
                continue;
            }
            "DA" | "FNA" => fields.nth(1),
            "FNDA" | "FNH" | "LH" => fields.next(),
            _ if key.chars().all(|letter| letter.is_ascii_uppercase()) => continue,
            _ => None,
        };
        let count: f64 = count.and_then(|count| count.trim().parse().ok()).ok_or_else(malformed)?;
        let file = open.ok_or_else(malformed)?;
        if count > 0.0 && !executed.contains(file) {
            executed.insert(file.to_owned());
        }
    }
    match (open, has_record) {
        (Some(file), _) => Err(format!("it ends in the middle of the record for {file}")),
        (None, false) => Err("it holds no lcov record".to_owned()),
        (None, true) => Ok(executed),
    }
}
