//! YAML as JSON values whose scalars are all strings.

use std::collections::BTreeMap;

use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};

const MAX_DEPTH: usize = 64;
/// Aliases of aliases expand without bound, so they may add this many bytes and no more.
const MAX_ALIASED_BYTES: usize = 8 << 20;

struct Open {
    value: Value,
    anchor: usize,
    /// The key that waits for its value.
    key: Option<String>,
}

/// The last document. None if it is not valid, or past the limits.
pub fn read(text: &str) -> Option<Value> {
    documents(text).ok()?.pop()
}

/// With their aliases and merge keys spelled out. The error is a clause about the file.
pub fn documents(text: &str) -> Result<Vec<Value>, String> {
    let too_deep = || format!("it is nested more than {MAX_DEPTH} levels deep");
    let (mut parser, mut documents) = (Parser::new_from_str(text), Vec::new());
    let (mut open, mut anchors): (Vec<Open>, BTreeMap<usize, (Value, usize)>) = Default::default();
    let mut room = MAX_ALIASED_BYTES;
    loop {
        let (event, _) = parser.next_token().map_err(|error| format!("it is not valid YAML ({error})"))?;
        let (value, anchor) = match event {
            Event::StreamEnd => return Ok(documents),
            _ if open.len() > MAX_DEPTH => return Err(too_deep()),
            Event::MappingStart(anchor, _) => {
                open.push(Open { value: Value::Object(Map::new()), anchor, key: None });
                continue;
            }
            Event::SequenceStart(anchor, _) => {
                open.push(Open { value: Value::Array(Vec::new()), anchor, key: None });
                continue;
            }
            Event::Scalar(text, _, anchor, _) => (Value::String(text), anchor),
            Event::MappingEnd | Event::SequenceEnd => {
                open.pop().map(|closed| (closed.value, closed.anchor)).unwrap_or_default()
            }
            Event::Alias(anchor) => {
                let (value, size) = anchors.get(&anchor).ok_or("one of its aliases holds itself")?;
                room = room.checked_sub(*size).ok_or("its aliases expand too far")?;
                (value.clone(), 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            if depth(&value) > MAX_DEPTH {
                return Err(too_deep());
            }
            anchors.insert(anchor, (value.clone(), value.to_string().len()));
        }
        match open.last_mut() {
            Some(Open { value: Value::Array(items), .. }) => items.push(value),
            Some(Open { value: Value::Object(fields), key, .. }) => match (key.take(), value) {
                (Some(key), value) if key == "<<" => merge(fields, value),
                (Some(key), value) => drop(fields.insert(key, value)),
                (None, Value::String(text)) => *key = Some(text),
                (None, other) => *key = Some(other.to_string()),
            },
            _ => documents.push(value),
        }
    }
}

fn merge(fields: &mut Map<String, Value>, source: Value) {
    match source {
        Value::Array(sources) => sources.into_iter().for_each(|source| merge(fields, source)),
        Value::Object(more) => {
            for (key, value) in more {
                fields.entry(key).or_insert(value);
            }
        }
        _ => {}
    }
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

pub fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// A string, the strings of a list, or the keys of a mapping.
pub fn names(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().filter_map(Value::as_str).collect(),
        _ => entries(value).map(|(key, _)| key).collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn aliases_are_spelled_out_up_to_a_limit() {
        let merged = read("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}").unwrap();
        assert_eq!(merged["b"], json!({"x": "1", "y": "3"}));
        let doubling = |level: usize| format!("k{0}: &k{0} [*k{1}, *k{1}]\n", level + 1, level);
        assert_eq!(read(&format!("k0: &k0 [x]\n{}", (0..40).map(doubling).collect::<String>())), None);
    }
}
