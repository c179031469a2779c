//! Translation catalogues that are written as a script, or in JSON5: one object, which is all that the file exports or
//! registers.

use base::repo_path::extension;
use facts::{Messages, locales};

use super::syntax::{Call, Expr, ImportForm, Pattern, Prop, Script, Stmt};
use super::{Grammar, read};

pub fn locale_of(path: &str) -> Option<&str> {
    matches!(extension(path), "ts" | "js" | "mjs" | "mts" | "json5" | "jsonc").then(|| locales::locale_of(path))?
}

/// None where the file does anything but declare its messages.
pub fn messages(path: &str, text: &str) -> Option<Messages> {
    locale_of(path)?;
    let text = if extension(path).starts_with("json") { format!("export default {text}") } else { text.to_owned() };
    let mut script = read(Grammar::TypeScript, &text, None);
    // What is not a message goes under a key that no code names, so that a change to it is not passed over.
    let mut messages = Messages::from_iter(take_constants(&mut script));
    let ([item], None) = (&script.items[..], &script.problem) else { return None };
    let (object, way_out) = match (&item.stmt, &script.exports[..]) {
        (Stmt::Let(Pattern::Name(_), Some(value)), [(exported, _)]) => {
            let wrapped = value.as_call().filter(|call| call.args.len() == 1).map(|call| &call.args[0]);
            (wrapped.unwrap_or(value).as_object()?, exported.to_string())
        }
        // A library's own function, such as `setLocale`, acts whichever locale the page is in.
        (Stmt::Expr(Expr::Call(call)), []) if script.imports.is_empty() => registered(call)?,
        _ => return None,
    };
    messages.insert("<export>".to_owned(), format!("<{way_out}>"));
    for import in &script.imports {
        let ImportForm::Binding { local, imported } = &import.form else { return None };
        messages.insert(format!("<import {local}>"), format!("<{imported} {}>", import.specifier));
    }
    flatten("", object, &text, &mut messages);
    Some(messages)
}

/// Removes the texts that stand beside the messages, such as a shared ending or `export const Namespace = 'cart'`, and
/// gives each name with what it says.
fn take_constants(script: &mut Script) -> Vec<(String, String)> {
    let mut constants = Vec::new();
    script.items.retain(|item| {
        let Stmt::Let(Pattern::Name(name), Some(Expr::Str(value, _))) = &item.stmt else { return true };
        let is_namespace = name.eq_ignore_ascii_case("namespace");
        let exported: Vec<_> = script.exports.extract_if(.., |(_, local)| is_namespace && local == name).collect();
        let key = if is_namespace { "<namespace>".to_owned() } else { format!("<const {name}>") };
        constants.push((key, format!("<{exported:?} {value}>")));
        false
    });
    constants
}

/// The object of `register('shop', { … })`, and all else that the call says.
fn registered(call: &Call) -> Option<(&[Prop], String)> {
    let (texts, others): (Vec<_>, Vec<_>) = call.args.iter().partition(|arg| arg.as_str().is_some());
    let ([object], Some(Expr::Str(..))) = (&others[..], call.args.first()) else { return None };
    // As in `moment.updateLocale('de', { … })`, these are a library's settings.
    if call.name().contains("Locale") {
        return None;
    }
    let words = call.callee.dotted()?.into_iter().chain(texts.into_iter().filter_map(Expr::as_str));
    Some((object.as_object()?, Vec::from_iter(words).join(" ")))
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
