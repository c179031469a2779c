//! Translation catalogues: their locales, and their messages by key.

use base::repo_path::extension;
use facts::Messages;
use roxmltree::{Document, Node};
use serde_json::Value;

const MESSAGE_FIELDS: &[&str] = &["defaultMessage", "string"];
const NOTE_FIELDS: &[&str] = &["description", "context", "developer_comment"];

/// The locale of a file that is a catalogue.
pub fn locale_of(path: &str) -> Option<&str> {
    matches!(extension(path), "json" | "yml" | "yaml" | "po" | "xlf" | "xliff")
        .then(|| facts::locales::locale_of(path))?
}

/// None where the text is not a catalogue after all.
pub fn messages(path: &str, text: &str) -> Option<Messages> {
    let mut messages = Messages::new();
    match extension(path) {
        "json" => {
            let value = serde_json::from_str(text).ok()?;
            match described_messages(&value) {
                Some(described) => messages = described,
                None => messages = flattened(value),
            }
        }
        "po" => read_po(text, &mut messages),
        "xlf" | "xliff" => read_xliff(&Document::parse(text).ok()?, &mut messages),
        "yml" | "yaml" => messages = flattened(base::yaml::documents(text).ok()?.into_iter().next()?),
        _ => return None,
    }
    Some(messages)
}

/// As FormatJS extracts them, with notes for translators. None unless all are so: one alone may be a group of keys.
fn described_messages(catalogue: &Value) -> Option<Messages> {
    let described = |(key, value): (&String, &Value)| {
        let mut fields = value.as_object()?.iter().filter(|(name, _)| !NOTE_FIELDS.contains(&name.as_str()));
        let (_, message) = fields.next().filter(|(name, _)| MESSAGE_FIELDS.contains(&name.as_str()))?;
        fields.next().is_none().then_some((key.clone(), message.as_str()?.to_owned()))
    };
    catalogue.as_object()?.iter().map(described).collect()
}

fn flattened(catalogue: Value) -> Messages {
    let mut messages = Vec::new();
    flatten(String::new(), catalogue, &mut messages);
    messages.into_iter().collect()
}

fn flatten(key: String, value: Value, messages: &mut Vec<(String, String)>) {
    match value {
        Value::Object(fields) => {
            for (name, value) in fields {
                flatten(if key.is_empty() { name } else { [&key, ".", &name].concat() }, value, messages);
            }
        }
        Value::String(message) => messages.push((key, message)),
        other => messages.push((key, other.to_string())),
    }
}

/// Versions 1.2 and 2. The notes on where a message is used are left out.
fn read_xliff(document: &Document, messages: &mut Messages) {
    let is = |node: &Node, names: &[&str]| names.contains(&node.tag_name().name());
    let shown = |node: Node| match node.text().filter(|_| node.is_text()) {
        Some(text) => text.to_owned(),
        None => node.attribute("id").map_or_else(String::new, |id| format!("{{{id}}}")),
    };
    for unit in document.descendants().filter(|node| is(node, &["trans-unit", "unit"])) {
        let text_of = |name| -> String {
            unit.descendants().filter(|node| is(node, &[name])).flat_map(|node| node.descendants()).map(shown).collect()
        };
        let key = ["resname", "name", "id"].into_iter().find_map(|name| unit.attribute(name)).unwrap_or("");
        let target = Some(text_of("target")).filter(|target| !target.is_empty());
        *messages.entry(key.to_owned()).or_default() += &target.unwrap_or_else(|| text_of("source"));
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
                if !id.is_empty() {
                    *messages.entry(id.clone()).or_default() += &piece;
                }
            }
        }
    }
}
