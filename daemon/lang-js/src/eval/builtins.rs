//! The parts of JavaScript and Node that test code and configs build their strings and lists with.

use base::pattern::{HOLE, HOLE_STR, has_hole};
use base::repo_path::{join, parent};
use facts::Purpose;
use regex_lite::RegexBuilder;

use super::driver::CURRENT_URL;
use super::exprs::concat;
use super::matchers::{SHOWN_TEXT, is_current_url};
use super::value::Object;
use super::{Interpreter, ROOT, Value};
use crate::extract::joins_urls;

/// Functions whose result is, for our purpose, their first argument.
const PASS_THROUGH: &[&str] = &[
    "String",
    "encodeURI",
    "encodeURIComponent",
    "fileURLToPath",
    "pathToFileURL",
    "freeze",
    "structuredClone",
    "all",
    "from",
];
/// After these methods, any item of a list may stand at any place.
const REORDERING: &[&str] = &["pop", "shift", "sort", "reverse"];
/// Functions that merge configs, later ones winning.
const MERGERS: &[&str] = &["defineConfig", "mergeConfig", "assign", "merge", "deepmerge"];

impl Interpreter<'_> {
    /// `receiver` is the dotted path before the name, such as `path` or `Object`.
    pub(super) fn builtin_function(&mut self, receiver: &str, name: &str, args: &[Value]) -> Option<Value> {
        let first = args.first().cloned().unwrap_or(Value::Undefined);
        let is_global = matches!(receiver, "" | "Object" | "Promise" | "Array" | "url" | "cypress" | "_");
        Some(match (receiver, name) {
            ("path" | "path.posix", "join" | "resolve") => self.join_path(args, name == "resolve"),
            ("", _) if joins_urls(name) && args.len() > 1 => self.join_path(args, false),
            // static-path's.
            ("path", "path") => first,
            ("path", "dirname") => map_texts(&first, |path| parent(path).to_owned()),
            ("require", "resolve") => self.join_path(args, true),
            ("process", "cwd") => self.join_path(&[], true),
            ("" | "url", "URL") => self.url(&first, args.get(1)),
            ("", "Request") => {
                self.call_unknown(args.get(1..).unwrap_or_default());
                first
            }
            ("", "Proxy") => self.proxied(&first, args.get(1)?)?,
            ("", "RegExp") => {
                let flags = args.get(1).and_then(|flags| flags.texts().pop()).unwrap_or_default();
                // A hole among the flags tells that the source is wider than the real one.
                let regex = |source: &String| {
                    let flags = if has_hole(source) { HOLE_STR } else { &flags };
                    Value::Regex(source.replace(HOLE, ".*").into(), flags.into())
                };
                Value::any(first.patterns().iter().map(regex).collect())
            }
            ("" | "util", "format" | "sprintf") if first.texts().iter().any(|text| text.contains("%s")) => {
                Value::any(first.spellings().iter().map(|format| printed(format, &args[1..])).collect())
            }
            ("Promise", "resolve") | ("CSS", "escape") | (_, "escapeSelector") => first,
            ("RegExp", "escape") | (_, "escapeRegExp" | "escapeStringRegexp") => map_texts(&first, regex_lite::escape),
            // Routers' helpers fill in a path's parameters, which a URL may keep as they are written.
            ("", "href" | "generatePath" | "resolveRoute") if args.len() < 3 && !first.texts().is_empty() => first,
            ("Object", "values" | "keys" | "entries") if first.options().iter().all(Value::is_known) => {
                let mut entries = self.entries(&first);
                for option in first.options() {
                    if let &Value::Object(id) = option {
                        entries.extend(self.heap.objects[id].rest.clone().map(|rest| (HOLE_STR.to_owned(), rest)));
                    }
                }
                let row = |(key, value): (String, Value)| match name {
                    "keys" => Value::text(&key),
                    "values" => value,
                    _ => self.heap.list(vec![Value::text(&key), value]),
                };
                let rows = entries.into_iter().map(row).collect();
                self.heap.list(rows)
            }
            _ if is_global && PASS_THROUGH.contains(&name) && args.len() == 1 => first,
            _ if is_global && MERGERS.contains(&name) && args.len() == 1 => first,
            _ if is_global && MERGERS.contains(&name) && name != "assign" => self.merged_configs(args),
            _ if is_global && MERGERS.contains(&name) => {
                let mut merged = Object::default();
                args.iter().for_each(|arg| self.spread_into(&mut merged, arg));
                if let [_, sources @ ..] = args {
                    let entries = self.entries(&Value::any(sources.to_vec()));
                    entries.into_iter().for_each(|(key, value)| self.set(&first, Some(&key), value));
                    merged.rest.iter().for_each(|rest| self.set(&first, None, rest.clone()));
                }
                self.heap.object(merged)
            }
            (_, "each" | "forEach" | "map") if matches!(receiver.rsplit('.').next(), Some("_" | "lodash")) => {
                let results = self.go_through(&first, args.get(1)?)?;
                if name == "map" { results } else { first }
            }
            ("", "defineBddConfig" | "defineBddProject") => self.bdd_settings(name, first),
            // Nx's presets take the config's own path, and keep specs in `src`.
            ("", "nxE2EPreset") => {
                let mut preset = Object::default();
                preset.set("testDir", Value::text("./src"));
                preset.set("specPattern", Value::text("src/**/*.cy.{js,jsx,ts,tsx}"));
                preset.set("supportFile", Value::text("src/support/e2e"));
                self.spread_into(&mut preset, args.get(1).unwrap_or(&Value::Undefined));
                self.heap.object(preset)
            }
            _ if let Some(client) = super::clients::procedure_client(name) => {
                self.call_unknown(args);
                client
            }
            _ => return None,
        })
    }

    /// As lodash does, with each value and its key. None unless all of them are known.
    fn go_through(&mut self, collection: &Value, callback: &Value) -> Option<Value> {
        let (value, key) = match (collection, callback) {
            (Value::List(_), Value::Function(_)) => (self.any_item(collection), Value::external()),
            (&Value::Object(id), Value::Function(_)) if self.heap.objects[id].rest.is_none() => {
                let (keys, values): (Vec<_>, _) = self.entries(collection).into_iter().unzip();
                (Value::any(values), Value::any(keys.iter().map(|key| Value::text(key)).collect()))
            }
            _ => return None,
        };
        let result = self.call(callback, &[value, key, collection.clone()]);
        Some(self.heap.list(vec![result]))
    }

    fn join_path(&mut self, parts: &[Value], is_absolute: bool) -> Value {
        let start = Value::text(&format!("{ROOT}/{}", parent(&self.at.file)));
        let starts_rooted =
            parts.first().is_some_and(|first| first.spellings().iter().all(|text| text.starts_with([ROOT, HOLE])));
        let mut pieces = if is_absolute && !starts_rooted { vec![start] } else { Vec::new() };
        for part in parts {
            pieces.extend((!pieces.is_empty()).then(|| Value::text("/")));
            pieces.push(part.clone());
        }
        map_texts(&concat(&pieces), |path| match path.strip_prefix(ROOT) {
            Some(inside) => join("", inside).map_or(HOLE_STR.to_owned(), |normal| format!("{ROOT}/{normal}")),
            None => path.to_owned(),
        })
    }

    fn url(&mut self, target: &Value, base: Option<&Value>) -> Value {
        match base.and_then(|base| base.texts().pop()).filter(|base| base.starts_with(ROOT)) {
            Some(file) => self.join_path(&[Value::text(parent(&file)), target.clone()], false),
            None => target.clone(),
        }
    }

    pub(super) fn builtin_method(&mut self, receiver: &Value, name: &str, args: &[Value]) -> Option<Value> {
        let first = args.first().cloned().unwrap_or(Value::Undefined);
        Some(match (receiver, name) {
            (Value::Function(_), "call") => self.call(receiver, args.get(1..).unwrap_or_default()),
            (Value::Function(_), "bind") => receiver.clone(),
            (Value::Function(_), _) => self.call_back(receiver),
            (Value::Text(..), "toString") => receiver.clone(),
            (Value::Text(..), "trim") => map_texts(receiver, |text| text.trim().to_owned()),
            (Value::Text(text, origin), "split") if let Some(pieces) = pieces(text, args) => {
                self.heap.list(pieces.into_iter().map(|piece| Value::Text(piece.into(), *origin)).collect())
            }
            (Value::External(name), "toString") if &**name == CURRENT_URL => receiver.clone(),
            (Value::Text(text, origin), "replace" | "replaceAll") => match (&first, args.get(1)) {
                (Value::Text(old, _), Some(new)) if !has_hole(old) => {
                    Value::from_texts(new.spellings().iter().map(|new| text.replace(&**old, new)).collect(), *origin)
                }
                // The usual way to escape a text, mostly for a regular expression.
                (Value::Regex(source, flags), Some(Value::Text(new, _))) if &**new == "\\$&" => {
                    map_texts(receiver, |text| {
                        replaced(text, source, flags, new).unwrap_or_else(|| regex_lite::escape(text))
                    })
                }
                (Value::Regex(source, flags), Some(Value::Text(new, _)))
                    if let Some(replaced) = replaced(text, source, flags, new) =>
                {
                    Value::Text(replaced.into(), *origin)
                }
                // Mostly this trims a slash or fills in parameters, which leaves a URL's shape.
                _ if text.contains('/') => receiver.clone(),
                _ => self.call_unknown(args),
            },
            // A base URL that ends in a slash is given a path without its own.
            (Value::Text(text, origin), "slice" | "substring" | "substr")
                if let ([Value::Text(start, _)], Some(rest)) = (args, text.strip_prefix('/'))
                    && &**start == "1" =>
            {
                Value::Text(rest.into(), *origin)
            }
            (Value::Text(..), "path") if args.len() == 1 => concat(&[receiver.clone(), Value::text("/"), first]),
            (Value::Text(..), "concat") => concat(&[std::slice::from_ref(receiver), args].concat()),
            (Value::Text(..), "toLowerCase") => map_texts(receiver, str::to_lowercase),
            (Value::Text(..), "toUpperCase") => map_texts(receiver, str::to_uppercase),
            (Value::Regex(..), "test") if is_current_url(&first) => {
                self.note_url(Purpose::Mention, receiver);
                Value::external()
            }
            (Value::External(name), "trim") if &**name == SHOWN_TEXT => receiver.clone(),
            (Value::Text(..) | Value::Regex(..), _) => self.call_unknown(args),
            (Value::List(id), _) => self.list_method(*id, name, args),
            (Value::Object(_), "then") => self.call(&first, std::slice::from_ref(receiver)),
            _ => return None,
        })
    }

    fn list_method(&mut self, id: usize, name: &str, args: &[Value]) -> Value {
        let list = Value::List(id);
        let item = self.any_item(&list);
        let is_callback = |arg: &&Value| arg.options().iter().any(|option| matches!(option, Value::Function(_)));
        let results = args.first().filter(is_callback).map(|callback| {
            let leading =
                if name.starts_with("reduce") { vec![Value::Unknown, item.clone()] } else { vec![item.clone()] };
            self.call(callback, &[leading, vec![Value::external(), list.clone()]].concat())
        });
        if REORDERING.contains(&name) {
            self.heap.lists[id] = vec![item.clone()];
        }
        match name {
            "push" | "unshift" => {
                args.iter().for_each(|arg| self.note_conditional(arg));
                let place = if name == "push" { self.heap.lists[id].len() } else { 0 };
                self.heap.lists[id].splice(place..place, args.iter().cloned());
                Value::external()
            }
            "splice" | "fill" => {
                let added = if name == "fill" { args.get(..1) } else { args.get(2..) };
                let items = Value::any([&[item], added.unwrap_or_default()].concat());
                self.heap.lists[id] = vec![items];
                list
            }
            "map" => self.heap.list(vec![results.unwrap_or(Value::Unknown)]),
            "flatMap" | "flat" | "concat" => {
                let parts = Value::any(
                    [
                        vec![if name == "flatMap" { results.unwrap_or(Value::Unknown) } else { item }],
                        if name == "concat" { args.to_vec() } else { Vec::new() },
                    ]
                    .concat(),
                );
                let mut items = self.items(&parts);
                items.extend(parts.options().iter().filter(|part| !matches!(part, Value::List(_))).cloned());
                self.heap.list(items)
            }
            "filter" | "slice" | "sort" | "reverse" | "toSorted" | "values" => {
                let present =
                    item.options().iter().filter(|option| !matches!(option, Value::Undefined | Value::Bool(false)));
                self.heap.list(vec![Value::any(present.cloned().collect())])
            }
            "entries" => {
                let entry = self.heap.list(vec![Value::external(), item]);
                self.heap.list(vec![entry])
            }
            "find" | "findLast" | "at" | "pop" | "shift" => item,
            "join" if self.heap.lists[id].len() > 1 => {
                let separator = args.first().cloned().unwrap_or(Value::text(","));
                concat(
                    &self.heap.lists[id]
                        .iter()
                        .flat_map(|item| [separator.clone(), item.clone()])
                        .skip(1)
                        .collect::<Vec<_>>(),
                )
            }
            _ if name.starts_with("reduce") => Value::Unknown,
            _ => Value::external(),
        }
    }
}

/// A `printf` format with the arguments in place of `%s`, `%d` and `%i`. Any other format is unknown.
fn printed(format: &str, given: &[Value]) -> Value {
    let format = format.replace("%d", "%s").replace("%i", "%s");
    let texts = Vec::from_iter(format.split("%s"));
    if texts.len() != given.len() + 1 || ["%f", "%j", "%o", "%O", "%c", "%%"].iter().any(|other| format.contains(other))
    {
        return Value::Unknown;
    }
    let pairs = texts.iter().zip(given).flat_map(|(text, value)| [Value::text(text), value.clone()]);
    concat(&Vec::from_iter(pairs.chain([Value::text(texts[given.len()])])))
}

/// None unless every part is known, and the replacement names no group.
fn replaced(text: &str, source: &str, flags: &str, new: &str) -> Option<String> {
    if [text, flags, new].into_iter().any(has_hole) || new.replace("$&", "").contains('$') {
        return None;
    }
    let regex = RegexBuilder::new(source).case_insensitive(flags.contains('i')).build().ok()?;
    Some(regex.replacen(text, usize::from(!flags.contains('g')), new.replace("$&", "${0}")).into_owned())
}

/// What `split` makes of a text. None where a hole could hold the separator, or a group would add its match.
fn pieces<'t>(text: &'t str, args: &[Value]) -> Option<Vec<&'t str>> {
    match args {
        _ if has_hole(text) => None,
        [Value::Text(separator, _)] if !separator.is_empty() && !has_hole(separator) => {
            Some(text.split(&**separator).collect())
        }
        [Value::Regex(source, flags)] if !has_hole(flags) => {
            let regex = RegexBuilder::new(source).case_insensitive(flags.contains('i')).build().ok()?;
            (regex.captures_len() == 1 && !regex.is_match("")).then(|| regex.split(text).collect())
        }
        _ => None,
    }
}

fn map_texts(value: &Value, change: impl Fn(&str) -> String) -> Value {
    Value::from_texts(value.spellings().iter().map(|text| change(text)).collect(), value.origin())
}
