//! The steps in YAML of any shape: each string may be a command or a path, unless its key says that it is neither.

use facts::tasks::Step;
use serde_json::Value;

use super::commands::{self, is_among};
use super::{shell, workflows};
use base::yaml::entries;

const SILENT_KEYS: &str = "name displayName label description desc summary id if key keys restore-keys runs-on needs \
    requires dependencies rules only except filters branches permissions concurrency artifacts cache paths ports labels \
    store_artifacts store_test_results save_cache restore_cache persist_to_workspace stage image";
const FOLDER_KEYS: &[&str] = &["working-directory", "working_directory", "workingDirectory", "dir"];
/// A list under one of these is one command's words.
const COMMAND_KEYS: &str = "command entrypoint test";

pub fn steps(value: &Value) -> Vec<Step> {
    match value {
        Value::String(text) if text.contains(' ') => commands::steps(text),
        // One word, such as an environment's name, starts no server.
        Value::String(text) => {
            commands::steps(text).into_iter().filter(|step| !matches!(step, Step::Sign(_))).collect()
        }
        Value::Array(items) => items.iter().flat_map(steps).collect(),
        Value::Object(_) if value["uses"].is_string() => workflows::action_steps(value),
        _ => within(value, entries(value).flat_map(|(key, value)| of_entry(key, value)).collect()),
    }
}

pub fn of_entry(key: &str, value: &Value) -> Vec<Step> {
    if is_among(SILENT_KEYS, key) || FOLDER_KEYS.contains(&key) {
        return Vec::new();
    }
    let is_one_command = value.is_array() && is_among(COMMAND_KEYS, key);
    let steps = if is_one_command { commands::steps(&joined(value)) } else { steps(value) };
    Vec::from_iter((!steps.is_empty()).then_some(Step::Apart(steps)))
}

/// The steps, in the folder that a mapping names.
pub fn within(mapping: &Value, steps: Vec<Step>) -> Vec<Step> {
    match FOLDER_KEYS.iter().find_map(|key| mapping[key].as_str()) {
        Some(folder) => {
            let enter = Step::Enter(shell::without_templates(folder));
            vec![Step::Apart([enter].into_iter().chain(steps).collect())]
        }
        None => steps,
    }
}

/// A list of words as shell text.
pub fn joined(words: &Value) -> String {
    let words = words.as_array().into_iter().flatten().filter_map(Value::as_str);
    words.map(|word| format!("\"{}\" ", word.replace('\\', "\\\\").replace('"', "\\\""))).collect()
}
