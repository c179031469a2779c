//! YAML that a program wrote, as JSON values whose scalars are all strings.

use serde_json::{Map, Value};
use yaml_rust2::parser::{Event, Parser};

const MAX_DEPTH: usize = 64;

/// It refuses aliases, whose expansion has no bound.
pub fn documents(text: &str) -> Result<Vec<Value>, String> {
    let (mut parser, mut documents) = (Parser::new_from_str(text), Vec::new());
    // Each collection that is open, with the key that waits for its value.
    let mut open: Vec<(Value, Option<String>)> = Vec::new();
    loop {
        let (event, _) = parser.next_token().map_err(|error| format!("it is not valid YAML ({error})"))?;
        let value = match event {
            Event::StreamEnd => return Ok(documents),
            Event::Alias(_) => return Err("it uses YAML's aliases".to_owned()),
            _ if open.len() > MAX_DEPTH => return Err(format!("it is nested more than {MAX_DEPTH} levels deep")),
            Event::MappingStart(..) => {
                open.push((Value::Object(Map::new()), None));
                continue;
            }
            Event::SequenceStart(..) => {
                open.push((Value::Array(Vec::new()), None));
                continue;
            }
            Event::Scalar(text, ..) => Value::String(text),
            Event::MappingEnd | Event::SequenceEnd => open.pop().unwrap_or_default().0,
            _ => continue,
        };
        match open.last_mut() {
            Some((Value::Array(items), _)) => items.push(value),
            Some((Value::Object(fields), waiting)) => match (waiting.take(), value) {
                (Some(key), value) => drop(fields.insert(key, value)),
                (None, Value::String(key)) => *waiting = Some(key),
                (None, key) => *waiting = Some(key.to_string()),
            },
            _ => documents.push(value),
        }
    }
}
