//! Marks strings by what the code does with them: navigates, requests, names a test id, or only holds them.

use base::pattern::{HOLE, HOLE_STR, letter_count, squeeze};
use facts::symbols::{ROUTE_NAME, has_symbol, without_symbols};
use facts::test_ids::is_its_own_id;
use facts::url::is_computed;
use facts::{MarkKind, Method};

use super::Summary;
use super::clients::{BASE_KEYS, CLIENT_NAMES};
use super::embedded::{classes_in_markup, frame_sources, paths_in_markup, refresh_target, sheets_in_styles};
use super::fold::target_in;
use crate::extract::syntax::{Call, Expr, Line};

const MAX_STRING_BYTES: usize = 300;
const NAVIGATIONS: &[&str] =
    &["navigate", "navigateTo", "navigateByUrl", "goto", "pushState", "replaceState", "preloadData"];
/// Navigations that guards and servers make.
const REDIRECTS: &[&str] = &["createUrlTree", "parseUrl", "rewrite", "next"];
const SIGN_IN_PATHS: &[&str] = &["/sign-in", "/signin", "/login", "/auth/sign-in"];
const HISTORY_NAMES: &[&str] = &["router", "history", "location", "navigat"];
/// The objects on which Express, Koa, Fastify and hapi render a view.
const RESPONSES: &[&str] = &["res", "resp", "response", "ctx", "reply", "h"];
const FETCHERS: &[&str] = &[
    "fetch",
    "$fetch",
    "ofetch",
    "useFetch",
    "useLazyFetch",
    "useSWR",
    "axios",
    "ky",
    "request",
    "EventSource",
    "WebSocket",
    "sendBeacon",
    "load",
];
/// Functions and clients whose first argument is surely a URL, even if nothing is known of it.
const SURE_FETCHERS: &[&str] = &["fetch", "$fetch", "ofetch", "useFetch", "useLazyFetch", "EventSource"];
const SURE_CLIENTS: &[&str] = &["axios", "ky", "http", "httpclient", "$http", "api", "apiclient"];
/// Methods that only compare a path with another.
const COMPARISONS: &[&str] = &["startsWith", "endsWith", "includes", "indexOf", "some", "has"];
/// Calls that declare a route's path or a router's prefix.
const PATH_MAKERS: &[&str] = &["path", "prefix", "basePath"];

/// How the strings in an expression are taken.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    Plain,
    /// They are already marked, with more meaning.
    Skipped,
    Classes,
    /// They are compared with something, so a path among them is not requested.
    Compared,
}

impl<'a> Summary<'a> {
    pub fn reading(&mut self, reading: Reading, work: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.strings, reading);
        work(self);
        self.strings = outer;
    }

    pub fn mark_count(&self) -> usize {
        self.facts.decls[self.current].marks.len()
    }

    pub fn string(&mut self, expr: &Expr, line: Line) {
        match self.strings {
            Reading::Skipped => {}
            Reading::Classes => {
                let classes = self.fold_plain(expr);
                self.mark_values(MarkKind::Path, classes.iter().flat_map(|list| paths_in_markup(list)).collect(), line);
                self.mark_values(MarkKind::Classes, classes, line)
            }
            Reading::Plain | Reading::Compared => {
                for value in self.fold(expr) {
                    let plain = without_symbols(&value);
                    let is_path = value.contains('/') && !plain.contains([' ', '\n', '<']);
                    self.mark_values(MarkKind::Path, paths_in_markup(&plain), line);
                    for target in refresh_target(&plain).into_iter().chain(frame_sources(&plain)) {
                        self.add_mark(MarkKind::Redirect, target, line);
                    }
                    classes_in_markup(&plain).for_each(|classes| self.add_mark(MarkKind::Classes, classes, line));
                    sheets_in_styles(&plain).for_each(|sheet| self.resource(sheet, line));
                    // An attribute may be set by a name that is computed.
                    if is_its_own_id(&plain) {
                        self.add_mark(MarkKind::TestId, &plain, line);
                    }
                    // SvelteKit's named action.
                    if is_path && plain.contains("?/") {
                        self.add_mark(MarkKind::Request(Method::Post), &value, line);
                    }
                    if plain.len() > MAX_STRING_BYTES {
                        self.long_string(&plain, is_path, line);
                    } else if is_path && self.strings == Reading::Plain {
                        self.mark_values(MarkKind::Path, vec![value], line);
                    } else if has_symbol(&value)
                        && plain.trim_matches(HOLE).is_empty()
                        && self.strings == Reading::Plain
                    {
                        self.add_mark(MarkKind::Place, &value, line);
                    } else {
                        self.mark_values(MarkKind::String, vec![squeeze(&plain)], line);
                    }
                }
            }
        }
    }

    /// Of a long URL the path is kept, and of a long sentence its start.
    fn long_string(&mut self, text: &str, is_path: bool, line: Line) {
        let start = &text[..text.floor_char_boundary(MAX_STRING_BYTES)];
        match start.split_once('?') {
            Some((path, _)) if is_path => self.mark_values(MarkKind::Path, vec![path.to_owned()], line),
            _ if start.starts_with(char::is_uppercase) && start.contains(' ') => {
                self.mark_values(MarkKind::String, vec![squeeze(start) + HOLE_STR], line)
            }
            _ => {}
        }
    }

    /// The links in the text of a mail or a page, which start at an origin that is computed.
    pub fn links_in_text(&mut self, parts: &[Expr], line: Line) {
        if !parts.iter().filter_map(Expr::as_str).any(|text| text.contains([' ', '\n'])) {
            return;
        }
        for (at, part) in parts.iter().enumerate().skip(1) {
            if part.as_str().is_some_and(|text| text.starts_with('/')) && parts[at - 1].as_str().is_none() {
                let rest: String = parts[at..].iter().map(|part| part.as_str().unwrap_or(HOLE_STR)).collect();
                let path = rest.split([' ', '\n', '"', '\'', '<', '>', ')']).next().unwrap_or(&rest);
                self.mark_values(MarkKind::Path, vec![format!("{HOLE_STR}{path}")], line);
            }
        }
    }

    /// Walks what may be compared with something else.
    pub fn compared(&mut self, expr: &'a Expr) {
        match expr {
            _ if self.strings == Reading::Plain && (expr.as_str().is_some() || expr.dotted().is_some()) => {
                self.reading(Reading::Compared, |this| this.expr(expr))
            }
            Expr::Array(items) => items.iter().for_each(|item| self.compared(item)),
            _ => self.expr(expr),
        }
    }

    fn makes_routes(&self, call: &Call) -> bool {
        call.name() != "path" || self.facts.imports(|source| source == "static-path")
    }

    /// Whether the call only compares or declares paths; if so it has been walked.
    pub fn comparison(&mut self, call: &'a Call) -> bool {
        match call.receiver() {
            _ if PATH_MAKERS.contains(&call.name())
                && matches!(call.args[..], [Expr::Str(..)])
                && self.makes_routes(call) =>
            {
                self.expr(&call.callee)
            }
            _ if !COMPARISONS.contains(&call.name()) => return false,
            Some(list @ Expr::Array(_)) => self.compared(list),
            Some(_) => self.expr(&call.callee),
            None => return false,
        }
        let reading = if self.strings == Reading::Classes { Reading::Classes } else { Reading::Plain };
        self.reading(reading, |this| call.args.iter().for_each(|arg| this.compared(arg)));
        true
    }

    /// Marks those values that say anything.
    pub fn mark_values(&mut self, kind: MarkKind, values: Vec<String>, line: Line) {
        let is_url = kind.is_url();
        for value in values {
            if letter_count(&value) > 0
                || kind == MarkKind::TestId
                || has_symbol(&value)
                || is_url && value.contains(['/', '.', ROUTE_NAME])
            {
                self.add_mark(kind, &value, line);
            }
        }
    }

    /// Marks an expression's values, and walks it for the names that it uses.
    pub fn mark_as(&mut self, kind: MarkKind, value: &'a Expr, line: Line) {
        let values = if kind.is_url() { self.fold_url(value) } else { self.fold(value) };
        // A number is a step through history.
        let may_be_text = match value {
            Expr::Object(props) => target_in(props).is_some(),
            _ => !matches!(value, Expr::Other(_) | Expr::Undefined | Expr::Bool(_)),
        };
        let is_unknown = |value: &String| is_computed(value) && letter_count(value) == 0;
        if kind.leads_away() && may_be_text && values.iter().any(is_unknown) {
            self.add_mark(kind, HOLE_STR, line);
        }
        self.mark_values(kind, values, line);
        if kind.leads_away() {
            self.mark_word_for_a_path(value, line);
        }
        self.reading(Reading::Skipped, |this| this.expr(value));
    }

    /// Ties the links and redirects made since `first_link` to the marks made since `first_label`.
    pub fn label_links(&mut self, first_label: usize, first_link: usize) {
        for (at, mark) in self.decl(self.current).marks.iter_mut().enumerate().skip(first_link) {
            if mark.kind.leads_away() && mark.label_marks == 0 {
                mark.label_marks = u16::try_from(at - first_label).unwrap_or(u16::MAX);
            }
        }
    }

    /// Of `r`, after `const r = useRouter()`, it is the hook's.
    fn telling_name(&self, receiver: &'a Expr) -> &'a str {
        let local = if let Expr::Name(name) = receiver { self.local(name) } else { None };
        let makers = local.into_iter().flat_map(|local| &local.values).filter_map(|value| value.as_call());
        let hook = makers.map(Call::name).find(|maker| matches!(*maker, "useRouter" | "useHistory"));
        hook.unwrap_or_else(|| receiver.as_call().map_or(receiver.last_name(), Call::name))
    }

    pub fn arguments(&mut self, call: &'a Call) {
        // Mock Service Worker's `http.get(url, resolver)` answers a request, and makes none.
        if let (Some(Expr::Name(mocks)), [url, rest @ ..]) = (call.receiver(), &call.args[..])
            && self.import_source(mocks) == Some("msw")
        {
            self.reading(Reading::Skipped, |this| this.expr(url));
            return self.reading(Reading::Plain, |this| this.exprs(rest));
        }
        let name = call.name();
        let receiver = call.receiver().map_or("", |receiver| self.telling_name(receiver)).to_ascii_lowercase();
        let receiver_is = |names: &[&str]| names.iter().any(|name| receiver.contains(name));
        if let ("setHeader" | "set" | "header", [Expr::Str(header, _), target]) = (name, &call.args[..])
            && header.eq_ignore_ascii_case("location")
        {
            return self.mark_as(MarkKind::Redirect, target, call.line);
        }
        if let ("goto", true, [url, ..]) = (name, receiver.ends_with("page"), &call.args[..]) {
            self.mark_values(MarkKind::Opens, self.fold_url(url), call.line);
        }
        // Clerk takes the path from the environment.
        if matches!(name, "protect" | "redirectToSignIn") && self.facts.imports(|source| source.starts_with("@clerk/"))
        {
            SIGN_IN_PATHS.iter().for_each(|path| self.add_mark(MarkKind::Redirect, path, call.line));
        }
        let is_a_response = |name: &str| RESPONSES.contains(&name);
        if matches!(name, "render" | "view")
            && (is_a_response(&receiver) || is_a_response(call.callee.root().last_name()))
        {
            self.add_mark(MarkKind::View, "", call.line);
        }
        let redirects = REDIRECTS.contains(&name) || name.to_ascii_lowercase().contains("redirect");
        let navigation = match name {
            "rewrite" => MarkKind::Rewrite,
            _ if redirects => MarkKind::Redirect,
            _ => self.navigation(),
        };
        let navigates = redirects
            || NAVIGATIONS.contains(&name)
            || name == "open" && receiver == "window"
            || name == "visit" && matches!(&*receiver, "router" | "inertia" | "turbo")
            || matches!(name, "push" | "replace" | "assign") && (receiver.is_empty() || receiver_is(HISTORY_NAMES));
        let method = Method::named(name).or(FETCHERS.contains(&name).then_some(Method::Any));
        let is_fetch = name.contains("fetch") || name.contains("Fetch");
        let is_surely_a_request = match receiver.as_str() {
            "" | "window" | "globalthis" => SURE_FETCHERS.contains(&name),
            client => Method::named(name).is_some() && SURE_CLIENTS.contains(&client),
        };
        if is_surely_a_request
            && call.args.first().is_some_and(|url| self.fold_url(url).iter().any(|url| is_computed(url)))
        {
            self.add_mark(MarkKind::Request(method.unwrap_or(Method::Any)), HOLE_STR, call.line);
        }
        for (index, arg) in call.args.iter().enumerate() {
            if let (0, Some(method), Some(props)) = (index, method, arg.as_object())
                && self.request_options(props, method)
            {
                continue;
            }
            // SWR hands a key's items to its fetcher.
            if let (0, Some(_), Expr::Array(items)) = (index, method, arg) {
                self.reading(Reading::Plain, |this| this.exprs(items));
                continue;
            }
            let has_slash = || self.fold_url(arg).iter().any(|value| value.contains('/'));
            let is_leading = index == 0 && !matches!(arg, Expr::Function(_));
            match method {
                // Express's `next(error)` leads nowhere.
                _ if name == "next" && matches!(arg, Expr::Name(_) | Expr::Call(_)) && !has_slash() => self.expr(arg),
                _ if navigates && (is_leading || arg.as_object().is_none() && has_slash()) => {
                    self.mark_as(navigation, arg, call.line)
                }
                Some(method) if is_leading && (is_fetch || receiver_is(CLIENT_NAMES) || has_slash()) => {
                    self.mark_as(MarkKind::Request(method), arg, call.line);
                }
                _ if self.strings == Reading::Classes => self.expr(arg),
                _ => self.reading(Reading::Plain, |this| this.expr(arg)),
            }
        }
        self.client_call(call);
        self.paths_on_disk(call, &receiver);
    }

    pub fn assigned_location(&mut self, target: &Expr, value: &'a Expr) {
        let line = match value {
            Expr::Str(_, line) | Expr::Concat(_, line) => *line,
            _ => self.facts.decls[self.current].line,
        };
        match target.dotted().unwrap_or_default()[..] {
            [.., "location"] | [.., "location", "href" | "hash"] => self.mark_as(self.navigation(), value, line),
            [.., frame, "src"] if frame.to_ascii_lowercase().contains("frame") => {
                self.mark_values(MarkKind::Redirect, self.fold_url(value), line);
                self.expr(value)
            }
            [.., "defaults", key] if BASE_KEYS.contains(&key) => {
                self.add_mark(MarkKind::Client, "", line);
                self.expr(value)
            }
            [.., "pathname"] => self.mark_as(MarkKind::Redirect, value, line),
            _ => self.expr(value),
        }
    }
}
