//! Statements and expressions.

use base::pattern::extended;

use super::value::{Closure, shortened};
use super::{Interpreter, Value};
use crate::extract::syntax::{Expr, Pattern, Stmt};

const BYTES_PER_STEP: usize = 256;

impl<'a> Interpreter<'a> {
    /// What the statement returns is added to `returned`.
    pub(super) fn stmt(&mut self, stmt: &'a Stmt, scope: usize, returned: &mut Vec<Value>) {
        match stmt {
            // What the app makes only to throw or drop adds nothing, and specs would depend on its class.
            Stmt::Expr(Expr::Call(call)) if call.is_new && self.muted > 0 => {}
            Stmt::Expr(expr) => drop(self.expr(expr, scope)),
            Stmt::Return(expr) => returned.push(self.expr(expr, scope)),
            Stmt::Let(pattern, value) => {
                let value = value.as_ref().map_or(Value::Undefined, |value| self.expr(value, scope));
                self.bind(pattern, value, scope);
            }
            Stmt::Block(stmts) => {
                let inner = self.heap.scope(scope);
                self.perhaps(|this| stmts.iter().for_each(|stmt| this.stmt(stmt, inner, returned)));
            }
            Stmt::Each(pattern, over, body) => {
                let over = self.expr(over, scope);
                let (item, inner) = (self.any_item(&over), self.heap.scope(scope));
                self.bind(pattern, item, inner);
                self.repeatedly(|this| match &**body {
                    Stmt::Block(stmts) => stmts.iter().for_each(|stmt| this.stmt(stmt, inner, returned)),
                    single => this.stmt(single, inner, returned),
                });
            }
        }
    }

    pub(super) fn bind(&mut self, pattern: &'a Pattern, value: Value, scope: usize) {
        match pattern {
            Pattern::Name(name) => self.heap.scopes[scope].names.push((name, value)),
            Pattern::Object(fields) => {
                for (key, field) in fields {
                    let part = key.as_ref().map_or_else(|| value.clone(), |key| self.get(&value, key));
                    self.bind(field, part, scope);
                }
            }
            Pattern::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    let part = if matches!(item, Pattern::Rest(_)) {
                        value.clone()
                    } else {
                        self.get(&value, &index.to_string())
                    };
                    self.bind(item, part, scope);
                }
            }
            Pattern::Default(inner, fallback) => {
                let fallback = self.expr(fallback, scope);
                self.bind(inner, or_else(&value, fallback), scope);
            }
            Pattern::Rest(inner) => self.bind(inner, value, scope),
            Pattern::Skip => {}
        }
    }

    pub(super) fn expr(&mut self, expr: &'a Expr, scope: usize) -> Value {
        if !self.spend(1) {
            return Value::Unknown;
        }
        match expr {
            Expr::Undefined => Value::Undefined,
            Expr::Bool(value) => Value::Bool(*value),
            Expr::Str(text, _) => Value::text(text),
            // A number in a URL or an id mostly stands for any.
            Expr::Number(number) if number.len() < 4 && &**number != "0" => Value::text(number),
            Expr::Number(number) => Value::External(number.as_ref().into()),
            Expr::Regex { source, flags } => Value::Regex(source.as_ref().into(), flags.as_ref().into()),
            Expr::Concat(parts, _) => {
                let mut values: Vec<_> = parts.iter().map(|part| self.expr(part, scope)).collect();
                // A function's text may be run in the page.
                values.iter().filter(|part| matches!(part, Value::Function(_))).for_each(|part| self.escape(part));
                self.mark_parameters(parts, &mut values);
                self.paid_for(concat(&values))
            }
            Expr::Name(name) => self.lookup(scope, name),
            Expr::This => self.lookup(scope, "this"),
            Expr::Member(object, key) => match (&**object, &**key) {
                (Expr::Name(meta), "url" | "filename") if &**meta == "import.meta" => self.lookup(scope, "__filename"),
                (Expr::Name(meta), "dirname") if &**meta == "import.meta" => self.lookup(scope, "__dirname"),
                (Expr::Name(parent), _) if &**parent == "super" => self.inherited(key, scope),
                (holder, _) => {
                    let object = self.expr(holder, scope);
                    let shared = self.is_context(holder, &object).then(|| self.context.get(key)).flatten();
                    shared.unwrap_or_else(|| self.get(&object, key))
                }
            },
            Expr::Index(object, key) => {
                let (object, key) = (self.expr(object, scope), self.expr(key, scope));
                self.index(&object, &key)
            }
            Expr::Call(call) => {
                let value = self.call_expr(call, scope);
                self.paid_for(value)
            }
            Expr::Array(items) => {
                let items = self.arguments(items, scope);
                let list = self.heap.list(items);
                self.paid_for(list)
            }
            Expr::Spread(inner) => self.expr(inner, scope),
            Expr::Object(props) => self.object(props, scope),
            Expr::Function(function) => self.heap.closure(Closure { function, scope, this: None, is_getter: false }),
            Expr::Class(class) => self.class(class, scope),
            Expr::Choice(parts) => {
                let [test, yes, no] = parts.each_ref().map(|part| self.expr(part, scope));
                match test {
                    Value::Bool(true) => yes,
                    Value::Bool(false) => no,
                    _ => Value::any(vec![yes, no]),
                }
            }
            Expr::Fallback(parts) => {
                let [first, second] = parts.each_ref().map(|part| self.expr(part, scope));
                or_else(&first, second)
            }
            Expr::Assign(sides) => {
                let value = self.expr(&sides[1], scope);
                if let Some(held) = self.singleton(sides, &value, scope) {
                    return held;
                }
                self.note_conditional(&value);
                self.note_new_location(sides, &value);
                self.assign(&sides[0], value.clone(), scope);
                value
            }
            Expr::Other(parts) => self.opaque(parts.iter(), scope),
            Expr::Element(element) => {
                self.opaque(element.attributes.iter().map(|attribute| &attribute.value).chain(&element.children), scope)
            }
        }
    }

    /// One step can double a text or a list, so size costs fuel too.
    fn paid_for(&mut self, value: Value) -> Value {
        let bytes = |option: &Value| match option {
            Value::Text(text, _) => text.len(),
            Value::List(id) => size_of_val(&self.heap.lists[*id][..]),
            _ => 0,
        };
        let steps = value.options().iter().map(bytes).sum::<usize>() / BYTES_PER_STEP;
        self.fuel = self.fuel.saturating_sub(u32::try_from(steps).unwrap_or(u32::MAX));
        value
    }

    fn opaque(&mut self, parts: impl Iterator<Item = &'a Expr>, scope: usize) -> Value {
        for part in parts {
            let value = self.expr(part, scope);
            if matches!(value, Value::Text(..) | Value::Function(_)) {
                self.escape(&value);
            }
        }
        Value::external()
    }

    /// A list of expressions, with its spreads opened.
    pub(super) fn arguments(&mut self, exprs: &'a [Expr], scope: usize) -> Vec<Value> {
        let mut values = Vec::new();
        for expr in exprs {
            let value = self.expr(expr, scope);
            if value.options().len() > 1 {
                self.note_conditional(&value);
            }
            match (expr, value) {
                (Expr::Spread(_), value) => {
                    values.extend(self.items(&value));
                    values.extend(
                        value
                            .options()
                            .iter()
                            .filter(|option| !matches!(option, Value::List(_) | Value::Undefined))
                            .cloned(),
                    );
                }
                (_, value) => values.push(value),
            }
        }
        values
    }

    /// Branches are not told apart, so a variable may hold anything that was ever assigned to it.
    fn assign(&mut self, target: &'a Expr, value: Value, mut scope: usize) {
        self.answers.clear();
        match target {
            Expr::Name(name) => {
                let merged = merge(self.lookup(scope, name), value);
                while let Some(parent) = self.heap.scopes[scope].parent
                    && self.heap.scopes[scope].names.iter().all(|(known, _)| *known != &**name)
                {
                    scope = parent;
                }
                self.heap.scopes[scope].names.push((name, merged));
            }
            Expr::Member(holder, key) => {
                let object = self.expr(holder, scope);
                if self.is_context(holder, &object) {
                    self.context.add(key, value.clone());
                }
                self.set(&object, Some(key), value);
            }
            Expr::Index(holder, key) => {
                let (object, key) = (self.expr(holder, scope), self.expr(key, scope));
                if self.is_context(holder, &object) {
                    key.spellings().iter().for_each(|key| self.context.add(key, value.clone()));
                }
                if matches!(object, Value::Object(_)) {
                    let names = key.texts().into_iter().filter(|name| !base::pattern::has_hole(name));
                    names.for_each(|name| self.set(&object, Some(&name), value.clone()));
                }
                // One more item at the end leaves the others in their places.
                if let (Value::List(id), Value::Text(place, _)) = (&object, &key)
                    && place.parse() == Ok(self.heap.lists[*id].len())
                {
                    return self.heap.lists[*id].push(value);
                }
                self.set(&object, None, value);
            }
            _ => self.escape(&value),
        }
    }
}

pub fn concat(parts: &[Value]) -> Value {
    let texts = parts.iter().fold(vec![String::new()], |heads, part| {
        extended(heads, &part.spellings()).into_iter().map(shortened).collect()
    });
    Value::from_texts(texts, parts.iter().rev().find_map(Value::origin))
}

pub fn merge(old: Value, new: Value) -> Value {
    if old == Value::Undefined { new } else { Value::any(vec![old, new]) }
}

fn or_else(first: &Value, second: Value) -> Value {
    let is_empty = |option: &Value| {
        matches!(option, Value::Undefined | Value::Bool(false))
            || matches!(option, Value::Text(text, _) if text.is_empty())
    };
    let mut options: Vec<_> = first.options().iter().filter(|option| !is_empty(option)).cloned().collect();
    if first.options().iter().any(|option| is_empty(option) || !option.is_known()) {
        options.push(second);
    }
    Value::any(options)
}
