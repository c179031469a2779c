//! What an expression's text can be, as far as one file shows.

use std::cell::Cell;

use base::pattern::{HOLE, HOLE_STR, MAX_ALTERNATIVES, extended, product};
use facts::symbols::{ANY_MEMBER, as_route_names, has_symbol, symbol, without_symbols};

use super::{Local, Summary};
use crate::extract::joins_urls;
use crate::extract::syntax::{Call, Expr, Function, Pattern, Prop, Stmt, prop};

/// Past this depth, or after this many expressions, a value is a hole.
const MAX_DEPTH: u32 = 10;
const FUEL: u32 = 400;
/// Members of a URL, or of a typed path, that stand for its text.
const TEXT_MEMBERS: &[&str] = &["value", "href", "pathname", "pattern"];
const MAX_CONSTANT_NESTING: u32 = 6;
const MAX_CONSTANT_BYTES: usize = 200;
/// Calls whose result is, for our purpose, their first argument.
const PASS_THROUGH: &[&str] =
    &["URL", "String", "encodeURI", "encodeURIComponent", "ref", "computed", "useMemo", "$derived", "freeze"];

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    Text,
    /// Objects and arrays may stand for a URL, as routers take them.
    Url,
}

#[derive(Clone, Copy)]
struct Folding<'f> {
    goal: Goal,
    depth: u32,
    fuel: &'f Cell<u32>,
    /// The variable whose value is being worked out, and how many it had before: `url += '/edit'` reads only those.
    assigning: Option<(&'f str, usize)>,
}

impl<'f> Folding<'f> {
    fn start(goal: Goal, fuel: &'f Cell<u32>) -> Self {
        Self { goal, depth: 0, fuel, assigning: None }
    }

    fn deeper(self) -> Self {
        self.fuel.set(self.fuel.get().saturating_sub(1));
        Self { depth: self.depth + 1, ..self }
    }

    fn for_text(self) -> Self {
        Self { goal: Goal::Text, ..self.deeper() }
    }
}

impl<'a> Summary<'a> {
    /// With symbols for top-level and imported names.
    pub fn fold(&self, expr: &Expr) -> Vec<String> {
        self.values(expr, Folding::start(Goal::Text, &Cell::new(FUEL)))
    }

    pub fn fold_url(&self, expr: &Expr) -> Vec<String> {
        self.values(expr, Folding::start(Goal::Url, &Cell::new(FUEL)))
    }

    /// With holes where [`Self::fold`] has symbols.
    pub fn fold_plain(&self, expr: &Expr) -> Vec<String> {
        self.fold(expr).iter().map(|value| without_symbols(value)).collect()
    }

    fn values(&self, expr: &Expr, at: Folding) -> Vec<String> {
        let of = |expr: &Expr| self.values(expr, at.deeper());
        let mut values = match expr {
            Expr::Str(text, _) | Expr::Number(text) => return vec![text.to_string()],
            _ if at.depth > MAX_DEPTH || at.fuel.get() == 0 => Vec::new(),
            Expr::Concat(parts, _) => {
                let extend = |heads, part| capped(extended(heads, &self.values(part, at.for_text())));
                let mut values = parts.iter().fold(vec![String::new()], extend);
                // Segments that are joined may be any number, as those of a hole with no slash before it may.
                if parts.iter().rfind(|part| part.as_str() != Some("")).is_some_and(joins_segments) {
                    let open = values.iter().filter_map(|value| value.strip_suffix(HOLE_STR)?.strip_suffix('/'));
                    values.extend(Vec::from_iter(
                        open.filter(|start| !start.is_empty()).map(|start| format!("{start}{HOLE_STR}")),
                    ));
                }
                values
            }
            Expr::Choice(parts) => {
                parts[1..].iter().filter(|part| !matches!(part, Expr::Undefined)).flat_map(of).collect()
            }
            Expr::Fallback(parts) => parts.iter().flat_map(of).collect(),
            Expr::Name(_) | Expr::Member(..) => self.named_values(expr, at),
            Expr::Index(table, _) => self.any_member(table),
            Expr::Call(call) => self.call_values(call, at),
            Expr::Function(function) => returned(&function.body).into_iter().flat_map(of).collect(),
            Expr::Array(parts) if at.goal == Goal::Url => {
                let joined = parts
                    .iter()
                    .map(of)
                    .reduce(|heads, tails| capped(product(&product(&heads, &["/".into()]), &tails)));
                joined.unwrap_or_default()
            }
            // Angular's `'/cart' | localized`.
            Expr::Other(operands) if at.goal == Goal::Url && operands.len() == 2 => {
                of(&operands[0]).into_iter().filter(|path| path.starts_with('/')).collect()
            }
            Expr::Object(props) if at.goal == Goal::Url => match target_in(props) {
                Some(path) => product(&of(path), &[carried_paths(props)]),
                None => prop(props, "name").map_or_else(Vec::new, |name| as_route_names(of(name))),
            },
            _ => Vec::new(),
        };
        values.sort();
        values.dedup();
        if values.is_empty() { vec![HOLE_STR.into()] } else { capped(values) }
    }

    fn named_values(&self, expr: &Expr, at: Folding) -> Vec<String> {
        let of = |expr: &Expr| self.values(expr, at.deeper().deeper());
        let Some(path) = expr.dotted() else {
            return match expr {
                Expr::Member(object, member) if TEXT_MEMBERS.contains(&&**member) => of(object),
                _ => Vec::new(),
            };
        };
        match (&path[..], self.local(path[0])) {
            (["this", field], _) => self.field_values(field).into_iter().flat_map(of).collect(),
            ([name], Some(local)) => {
                let earlier = match at.assigning {
                    Some((assigned, count)) if assigned == *name => count.min(local.values.len()),
                    _ => local.values.len(),
                };
                let value = |place: usize| {
                    self.values(local.values[place], Folding { assigning: Some((name, place)), ..at.deeper().deeper() })
                };
                (0..earlier).rev().flat_map(value).collect()
            }
            ([_, key], Some(local)) => {
                let member = |value: &&Expr| match value.as_object().and_then(|props| prop(props, key)) {
                    Some(member) => of(member),
                    None if TEXT_MEMBERS.contains(key) => of(value),
                    None => vec![HOLE_STR.to_owned()],
                };
                local.values.iter().flat_map(member).collect()
            }
            ([name], None) if self.top_values.get(name).is_some_and(|value| value.as_str().is_some()) => {
                of(self.top_values[name])
            }
            (_, None) if self.top.contains_key(path[0]) => {
                vec![symbol(&path.join("."))]
            }
            _ => Vec::new(),
        }
    }

    pub fn is_top_level(&self, name: &str) -> bool {
        self.local(name).is_none() && self.top.contains_key(name)
    }

    /// `ROUTES[key]` may be any constant in that table.
    fn any_member(&self, table: &Expr) -> Vec<String> {
        let path = table.dotted().filter(|path| self.is_top_level(path[0]));
        path.map(|path| symbol(&format!("{}.{ANY_MEMBER}", path.join(".")))).into_iter().collect()
    }

    fn call_values(&self, call: &Call, at: Folding) -> Vec<String> {
        let of = |expr: &Expr| self.values(expr, at.deeper());
        let first = || call.args.first().map_or_else(Vec::new, of);
        match (call.name(), call.receiver()) {
            (name, _) if PASS_THROUGH.contains(&name) => first(),
            // Nuxt's i18n takes a route's name in the place of its path.
            ("localePath" | "localeRoute", _) if call.args.len() == 1 => match call.args[0].as_str() {
                Some(name) if !name.starts_with('/') => as_route_names([name]),
                _ => first(),
            },
            ("toString" | "trim" | "replace", Some(receiver)) => of(receiver),
            ("concat", Some(receiver)) if call.args.len() == 1 => capped(product(&of(receiver), &first())),
            ("join" | "resolve", Some(receiver)) if receiver.last_name() == "path" => self.join(&call.args, at),
            _ if let Some((parts, separator)) = joined_parts(call) => self.join_with(separator, parts, at),
            ("join", Some(_)) if call.args.len() == 1 => Vec::new(),
            // A typed path is built on another: `users.path(':id')`.
            ("path", Some(receiver)) if call.args.len() == 1 => {
                capped(product(&product(&of(receiver), &["/".into()]), &first()))
            }
            // SvelteKit's fills in a route's parameters.
            (name, None) if self.import_source(name) == Some("$app/paths") => first(),
            ("join" | "resolve", None) if call.args.len() > 1 => self.join(&call.args, at),
            (name, None) if joins_urls(name) && call.args.len() > 1 => self.join(&call.args, at),
            _ => {
                // A helper that is given a path, such as `href('/users')`, mostly returns it.
                let mut values = first();
                values.retain(|value| value.starts_with('/'));
                if values.is_empty() { self.named_values(&call.callee, at) } else { values }
            }
        }
    }

    pub fn joined(&self, parts: &[Expr]) -> Vec<String> {
        self.join(parts, Folding::start(Goal::Text, &Cell::new(FUEL)))
    }

    fn join(&self, parts: &[Expr], at: Folding) -> Vec<String> {
        self.join_with("/", parts, at)
    }

    fn join_with(&self, separator: &str, parts: &[Expr], at: Folding) -> Vec<String> {
        let each = parts.iter().map(|part| self.values(part, at.for_text()));
        each.reduce(|heads, tails| capped(product(&product(&heads, &[separator.into()]), &tails))).unwrap_or_default()
    }

    /// Records the strings that a top-level name and its properties stand for.
    pub fn add_constants(&mut self, path: &str, value: &'a Expr, depth: u32) {
        let props: Vec<_> = match value {
            Expr::Object(props) => props.iter().collect(),
            Expr::Class(class) => {
                class.members.iter().filter(|member| member.is_static).map(|member| &member.prop).collect()
            }
            Expr::Call(call) if call.name() == "freeze" => {
                return call.args.iter().for_each(|inner| self.add_constants(path, inner, depth));
            }
            _ => {
                let outer = self.locals.len();
                if let Expr::Function(function) = value {
                    self.bind_for_folding(function);
                }
                let mut values = self.fold(value);
                self.locals.truncate(outer);
                let is_telling =
                    |text: &String| text.chars().any(|letter| letter != HOLE) && text.len() <= MAX_CONSTANT_BYTES;
                let builds_a_name = !matches!(value, Expr::Function(_) | Expr::Call(_))
                    || values.iter().any(|text| {
                        text.contains('/') || (text.contains(HOLE) || has_symbol(text)) && !text.contains(' ')
                    });
                if !builds_a_name || !values.iter().any(is_telling) {
                    values.clear();
                }
                return self.facts.constants.extend(values.into_iter().map(|text| (path.into(), text.into())));
            }
        };
        // A deeper one is not found, and so is a hole.
        if depth >= MAX_CONSTANT_NESTING {
            return;
        }
        for prop in props {
            match (&prop.key, &prop.value) {
                (Some(key), value) => self.add_constants(&format!("{path}.{key}"), value, depth + 1),
                (None, Expr::Spread(other)) if other.dotted().is_some() => self.add_constants(path, other, depth + 1),
                // A computed key is lowered as `[key, value]`.
                (None, Expr::Array(pair)) if pair.len() == 2 => {
                    self.add_constants(&format!("{path}.{ANY_MEMBER}"), &pair[1], depth + 1)
                }
                (None, _) => {}
            }
        }
    }

    fn bind_for_folding(&mut self, function: &'a Function) {
        let mut names = Vec::new();
        function.params.iter().for_each(|param| param.pattern.names(&mut names));
        self.locals.extend(names.into_iter().map(|name| Local { name, ..Default::default() }));
        for stmt in &function.body {
            if let Stmt::Let(Pattern::Name(name), Some(value)) = stmt {
                self.locals.push(Local { name, values: vec![value], ..Default::default() });
            }
        }
    }
}

/// The list and the separator in `['cart', kind].join('.')`, which builds one name or path.
pub fn joined_parts(call: &Call) -> Option<(&[Expr], &str)> {
    let ("join", Some(Expr::Array(parts)), [Expr::Str(separator, _)]) = (call.name(), call.receiver(), &call.args[..])
    else {
        return None;
    };
    matches!(&**separator, "/" | "." | "-" | "_" | "--" | "__").then_some((parts, separator))
}

/// The path in an object that stands for a place, as `{ to, search }` does.
pub fn target_in(props: &[Prop]) -> Option<&Expr> {
    ["path", "pathname", "to", "href", "url"].iter().find_map(|key| prop(props, key))
}

/// The paths in such an object's query, as a URL would end with them.
fn carried_paths(props: &[Prop]) -> String {
    let queries = ["query", "search"].iter().filter_map(|key| prop(props, key)?.as_object());
    let paths = queries.flatten().filter_map(|entry| entry.value.as_str().filter(|path| path.starts_with('/')));
    paths.enumerate().map(|(at, path)| format!("{}to={path}", if at == 0 { '?' } else { '&' })).collect()
}

fn capped(mut values: Vec<String>) -> Vec<String> {
    if values.len() > MAX_ALTERNATIVES {
        values.truncate(MAX_ALTERNATIVES - 1);
        values.push(HOLE_STR.into());
    }
    values
}

pub fn returned(body: &[Stmt]) -> Vec<&Expr> {
    body.iter()
        .flat_map(|stmt| match stmt {
            Stmt::Return(value) => vec![value],
            Stmt::Block(inner) => returned(inner),
            _ => Vec::new(),
        })
        .collect()
}

fn joins_segments(expr: &Expr) -> bool {
    expr.as_call().is_some_and(|call| call.name() == "join" && call.args.first().and_then(Expr::as_str) == Some("/"))
}
