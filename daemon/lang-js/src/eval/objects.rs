//! Objects, lists and their properties.

use base::pattern::{fits, has_hole};

use super::driver::CURRENT_URL;
use super::exprs::merge;
use super::value::{Closure, Locator, Object};
use super::{Interpreter, Value};
use crate::extract::syntax::{Expr, Prop};
use facts::Purpose;

/// Properties that are noted wherever a config sets them.
const WATCHED_SETTINGS: &[&str] =
    &["alias", "test", "optimizeDeps", "warmup", "watch", "watchOptions", "entry", "input"];
const MAX_EXTERNAL_PATH: usize = 80;

impl<'a> Interpreter<'a> {
    pub(super) fn object(&mut self, props: &'a [Prop], scope: usize) -> Value {
        let (mut object, mut implicit) = (Object::default(), Vec::new());
        for prop in props {
            let value = match &prop.value {
                Expr::Function(function) => {
                    self.heap.closure(Closure { function, scope, this: None, is_getter: prop.is_getter })
                }
                value => self.expr(value, scope),
            };
            implicit.extend(self.implicit_method(prop, &value));
            match (&prop.key, &prop.value) {
                (Some(key), _) => {
                    self.watch(key, &value);
                    object.set(key, value);
                }
                (None, Expr::Spread(_)) => self.spread_into(&mut object, &value),
                // A computed key is lowered as `[key, value]`.
                (None, _) => match (self.get(&value, "0"), self.get(&value, "1")) {
                    (Value::Text(key, _), value) if !has_hole(&key) => object.set(&key, value),
                    (_, value) => object.rest = Some(merge(object.rest.take().unwrap_or(Value::Undefined), value)),
                },
            }
        }
        let object = self.heap.object(object);
        implicit.into_iter().for_each(|method| self.run_implicitly(method, &object));
        object
    }

    /// The method that a property holds, if the language calls it by itself, as `await using` and loops do.
    pub(super) fn implicit_method(&mut self, prop: &Prop, value: &Value) -> Option<Value> {
        match (&prop.key, &prop.value) {
            (None, Expr::Array(pair)) if pair.first()?.root().last_name() == "Symbol" => Some(self.get(value, "1")),
            (Some(key), Expr::Function(_)) if matches!(&**key, "then" | "toString") => Some(value.clone()),
            _ => None,
        }
    }

    pub(super) fn run_implicitly(&mut self, method: Value, this: &Value) {
        let method = self.bound(method, this);
        self.escape(&method);
    }

    pub(super) fn spread_into(&mut self, object: &mut Object, source: &Value) {
        let is_certain = source.options().len() == 1;
        for (key, value) in self.entries(source) {
            let old = object.own(&key).cloned().unwrap_or(Value::Undefined);
            object.set(&key, if is_certain { value } else { Value::any(vec![old, value]) });
        }
        for option in source.options() {
            match option {
                // Playwright's device descriptions set only browser options.
                Value::External(path) if path.starts_with("devices") => {}
                Value::Unknown | Value::External(_) => object.rest = Some(option.clone()),
                Value::Object(id) => object.rest = self.heap.objects[*id].rest.clone().or(object.rest.take()),
                _ => {}
            }
        }
    }

    fn watch(&mut self, key: &str, value: &Value) {
        if !self.skips_hooks {
            return;
        }
        self.settings.extend(
            WATCHED_SETTINGS.iter().filter(|watched| **watched == key).map(|watched| (*watched, value.clone())),
        );
    }

    pub(super) fn json(&mut self, json: &serde_json::Value) -> Value {
        match json {
            serde_json::Value::Null => Value::Undefined,
            serde_json::Value::Bool(value) => Value::Bool(*value),
            serde_json::Value::Number(_) => Value::external(),
            serde_json::Value::String(text) => Value::text(text),
            serde_json::Value::Array(items) => {
                let items = items.iter().map(|item| self.json(item)).collect();
                self.heap.list(items)
            }
            serde_json::Value::Object(fields) => {
                let props = fields.iter().map(|(key, value)| (key.as_str().into(), self.json(value))).collect();
                self.heap.object(Object { props, ..Object::default() })
            }
        }
    }

    pub fn get(&mut self, object: &Value, key: &str) -> Value {
        match object {
            Value::Any(options) => Value::any(options.iter().map(|option| self.get(option, key)).collect()),
            Value::Object(id) => {
                let Object { class, rest, .. } = &self.heap.objects[*id];
                let (own, class, rest) = (self.heap.objects[*id].own(key).cloned(), *class, rest.clone());
                if let (Some(class), "constructor") = (class, key) {
                    return Value::Class(class);
                }
                let own = own.or_else(|| self.class_member(class?, key, false));
                match own.or_else(|| self.early_field(class?, key, object)) {
                    Some(value) => self.bound(value, object),
                    None if self.heap.objects[*id].is_proxied => self.getters_named(key),
                    None if class.is_some() => Value::Unknown,
                    None => rest.map_or(Value::Undefined, |rest| Value::any(vec![rest, Value::Undefined])),
                }
            }
            Value::Class(class) if key == "prototype" => {
                self.heap.object(Object { class: Some(*class), ..Object::default() })
            }
            Value::Class(class) => self.static_member(*class, key),
            Value::List(id) => match key.parse::<usize>() {
                Ok(index) => self.heap.lists[*id].get(index).cloned().unwrap_or_else(|| self.any_item(object)),
                Err(_) => Value::external(),
            },
            Value::Module(file) => self.import(*file, key),
            Value::External(path) if path.is_empty() || path.len() > MAX_EXTERNAL_PATH => Value::External(key.into()),
            Value::External(path) => Value::External(format!("{path}.{key}").into()),
            Value::Locator(id) if key == "not" => {
                let negated = Locator { is_negated: true, ..self.heap.locators[*id].clone() };
                self.heap.locator(negated)
            }
            Value::Test(_) if key == "expect" => Value::External("expect".into()),
            Value::Locator(_) | Value::Test(_) => object.clone(),
            // `new URL(…)` and a typed path are kept as their text.
            Value::Text(..) if matches!(key, "href" | "pathname" | "pattern") => object.clone(),
            Value::Undefined => Value::Undefined,
            Value::Unknown => self.getters_named(key),
            _ => Value::external(),
        }
    }

    /// A method with its `this`, or what a getter gives.
    pub(super) fn bound(&mut self, value: Value, this: &Value) -> Value {
        let Value::Function(id) = value else { return value };
        let closure = self.heap.closures[id].clone();
        if closure.function.is_arrow || closure.this.is_some() {
            return value;
        }
        let is_getter = closure.is_getter;
        let method = self.heap.closure(Closure { this: Some(this.clone()), ..closure });
        if is_getter { self.call(&method, &[]) } else { method }
    }

    pub(super) fn index(&mut self, object: &Value, key: &Value) -> Value {
        let keys = key.spellings();
        if !keys.iter().any(|key| has_hole(key)) && !matches!(object, Value::List(_)) {
            return Value::any(keys.iter().map(|key| self.get(object, key)).collect());
        }
        if matches!(object, Value::External(name) if &**name == "cy") && !self.commands.is_empty() {
            let mut names: Vec<_> =
                self.commands.keys().filter(|name| keys.iter().any(|key| fits(key, name))).collect();
            names.sort();
            let commands = names.into_iter().map(|name| Value::External(format!("cy.{name}").into()));
            return Value::any(commands.chain([Value::Unknown]).collect());
        }
        let mut options: Vec<_> = self.entries(object).into_iter().map(|(_, value)| value).collect();
        for option in object.options() {
            match option {
                Value::Object(id) => {
                    options.extend(self.heap.objects[*id].rest.clone());
                    options.extend(self.methods(option));
                }
                Value::Module(_) => {}
                other => options.push(self.any_item(other)),
            }
        }
        if options.is_empty() { Value::Unknown } else { Value::any(options) }
    }

    /// `key` is none where it is computed.
    pub(super) fn set(&mut self, object: &Value, key: Option<&str>, value: Value) {
        self.watch(key.unwrap_or(""), &value);
        for option in object.options() {
            match (option, key) {
                (Value::Object(id), Some(key)) => {
                    if self.call_setter(*id, key, &value) {
                        continue;
                    }
                    let merged =
                        merge(self.heap.objects[*id].own(key).cloned().unwrap_or(Value::Undefined), value.clone());
                    self.heap.objects[*id].set(key, merged);
                }
                (Value::Object(id), None) => {
                    let rest = &mut self.heap.objects[*id].rest;
                    *rest = Some(merge(rest.take().unwrap_or(Value::Undefined), value.clone()));
                }
                (Value::Class(class), Some(key)) if self.keep_instance(*class, key, &value) => {}
                (Value::List(id), _) => {
                    self.heap.lists[*id].push(value.clone());
                    self.heap.lists[*id] = vec![self.any_item(&Value::List(*id))];
                }
                // `new URL(page.url())` is the screen that is open, until it is given another place.
                (Value::External(name), Some("pathname" | "href" | "hash") | None) if &**name == CURRENT_URL => {
                    self.note_url(Purpose::Visit, &value)
                }
                _ => self.escape(&value),
            }
        }
    }

    /// The own properties of the options that are objects or modules.
    pub fn entries(&mut self, value: &Value) -> Vec<(String, Value)> {
        let mut entries = Vec::new();
        for option in value.options() {
            match *option {
                Value::Object(id) => entries
                    .extend(self.heap.objects[id].props.iter().map(|(key, value)| (key.to_string(), value.clone()))),
                Value::Module(file) => {
                    let project = self.project;
                    let files = std::iter::once(file).chain(project.stars(file).map(|(_, target)| target));
                    for (name, _) in files.flat_map(|file| &project.outline(file).exports) {
                        entries.push((name.to_string(), self.import(file, name)));
                    }
                }
                _ => {}
            }
        }
        entries
    }

    /// The items of the options that are lists.
    pub fn items(&self, value: &Value) -> Vec<Value> {
        let of = |option: &Value| if let Value::List(id) = option { &self.heap.lists[*id][..] } else { &[] };
        value.options().iter().flat_map(of).flat_map(Value::options).cloned().collect()
    }

    /// What going through a value yields.
    pub(super) fn any_item(&mut self, value: &Value) -> Value {
        let mut items = self.items(value);
        items.extend(value.options().iter().filter_map(|option| match option {
            Value::List(_) | Value::Undefined => None,
            Value::Unknown | Value::Locator(_) => Some(option.clone()),
            _ => Some(Value::external()),
        }));
        if items.is_empty() { Value::Unknown } else { Value::any(items) }
    }
}
