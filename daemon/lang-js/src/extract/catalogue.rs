//! Translation catalogues that are written as a script, or in JSON5: one object, which is all that the file exports.

use base::repo_path::extension;
use facts::{Messages, locales};

use super::syntax::{Expr, ImportForm, Pattern, Prop, Stmt};
use super::{Grammar, read};

pub fn locale_of(path: &str) -> Option<&str> {
    matches!(extension(path), "ts" | "js" | "mjs" | "mts" | "json5" | "jsonc").then(|| locales::locale_of(path))?
}

/// None where the file does anything but declare its messages.
pub fn messages(path: &str, text: &str) -> Option<Messages> {
    locale_of(path)?;
    let text = if extension(path).starts_with("json") { format!("export default {text}") } else { text.to_owned() };
    let script = read(Grammar::TypeScript, &text, None);
    let ([item], [(exported, _)], None) = (&script.items[..], &script.exports[..], &script.problem) else {
        return None;
    };
    let Stmt::Let(Pattern::Name(_), Some(value)) = &item.stmt else { return None };
    let object = match value {
        Expr::Call(call) if call.args.len() == 1 => call.args[0].as_object()?,
        value => value.as_object()?,
    };
    let mut messages = Messages::new();
    // What is not a message goes under a key that no code names, so that a change to it is not passed over.
    messages.insert("<export>".to_owned(), format!("<{exported}>"));
    for import in &script.imports {
        let ImportForm::Binding { local, imported } = &import.form else { return None };
        messages.insert(format!("<import {local}>"), format!("<{imported} {}>", import.specifier));
    }
    flatten("", object, &text, &mut messages);
    Some(messages)
}

fn flatten(prefix: &str, props: &[Prop], text: &str, messages: &mut Messages) {
    for (place, prop) in props.iter().enumerate() {
        let key = prop.key.as_ref().map_or_else(|| format!("{prefix}<{place}>"), |key| format!("{prefix}{key}"));
        let message = match &prop.value {
            Expr::Object(inner) => {
                flatten(&format!("{key}."), inner, text, messages);
                continue;
            }
            Expr::Str(message, _) => message,
            _ => &text[prop.span.start as usize..prop.span.end as usize],
        };
        messages.insert(key, message.to_owned());
    }
}
