//! Translation catalogues: their locales, and their messages by key.

use base::repo_path::extension;
use facts::Messages;
use serde_json::Value;

/// The locale of a file that is a catalogue.
pub fn locale_of(path: &str) -> Option<&str> {
    matches!(extension(path), "json" | "yml" | "yaml" | "po").then(|| facts::locales::locale_of(path))?
}

/// None where the text is not a catalogue after all.
pub fn messages(path: &str, text: &str) -> Option<Messages> {
    let mut messages = Messages::new();
    match extension(path) {
        "json" => flatten("", &serde_json::from_str(text).ok()?, &mut messages),
        "po" => read_po(text, &mut messages),
        "yml" | "yaml" => flatten("", base::yaml::documents(text).ok()?.first()?, &mut messages),
        _ => return None,
    }
    Some(messages)
}

fn child_key(parent: &str, key: &str) -> String {
    if parent.is_empty() { key.to_owned() } else { format!("{parent}.{key}") }
}

fn flatten(key: &str, value: &Value, messages: &mut Messages) {
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, value)| flatten(&child_key(key, name), value, messages))
        }
        _ => drop(messages.insert(key.to_owned(), value.as_str().map_or_else(|| value.to_string(), str::to_owned))),
    }
}

fn read_po(text: &str, messages: &mut Messages) {
    let (mut id, mut is_translation) = (String::new(), false);
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        let Some(quote) = line.find('"') else { continue };
        let piece: String = serde_json::from_str(&line[quote..]).unwrap_or_else(|_| line[quote..].to_owned());
        match line[..quote].trim() {
            "msgid" => (id, is_translation) = (piece, false),
            "" if !is_translation => id += &piece,
            "msgctxt" | "msgid_plural" => {}
            _ => {
                is_translation = true;
                // The entry without an id is the file's header.
                messages.extend(
                    (!id.is_empty()).then(|| (id.clone(), messages.get(&id).cloned().unwrap_or_default() + &piece)),
                );
            }
        }
    }
}
