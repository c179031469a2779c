//! Route tables. Each entry is cut out of the table, so that a page is used by its route and not by the router.

use base::pattern::{HOLE_STR, letter_count};
use facts::symbols::has_symbol;
use facts::{DeclId, EntryKind, MarkKind, Role, Use};

use super::Summary;
use super::settings::items;
use super::strings::Reading;
use crate::extract::syntax::{Call, Element, Expr, Line, NAMESPACE, Prop, Span, Stmt, prop};
use crate::resolve::FROM_ABOVE;

/// Keys that make an object with a `path` a route.
const CONTENT_KEYS: &[&str] = &[
    "component",
    "components",
    "Component",
    "element",
    "lazy",
    "loadComponent",
    "loadChildren",
    "children",
    "redirect",
    "redirectTo",
    "getParentRoute",
];
/// Further keys that matter only on the route. Others, such as an icon, may be read by a menu.
const ROUTE_ONLY_KEYS: &[&str] = &[
    "loader",
    "action",
    "errorElement",
    "ErrorBoundary",
    "errorComponent",
    "pendingComponent",
    "beforeLoad",
    "beforeEnter",
    "props",
    "canActivate",
    "canActivateChild",
    "canDeactivate",
    "canMatch",
    "canLoad",
    "resolve",
    "providers",
    "validateSearch",
    "layout",
    "Layout",
    "guard",
    "guards",
    "middleware",
];
/// What an app's own router calls the content. These words are common, so they count only beside a path from the root.
const OWN_CONTENT_KEYS: &[&str] =
    &["render", "view", "View", "page", "Page", "screen", "comp", "Comp", "load", "import", "getComponent", "action"];
/// How the components are named that make an object keyed by paths a route table.
const SCREEN_SUFFIXES: &[&str] = &["Page", "View", "Screen", "Route"];
const ROUTE_TABLE_ENDINGS: &[&str] = &["routes", "Routes", "ROUTES", "Router"];
const PATH_TABLE_WORDS: &[&str] = &["path", "route", "url"];
const ROUTE_CONFIG_PACKAGES: &[&str] = &["@react-router/dev/routes", "@remix-run/route-config"];

pub fn is_route(props: &[Prop]) -> bool {
    let has = |key: &str| prop(props, key).is_some();
    let has_content =
        props.iter().any(|prop| CONTENT_KEYS.contains(&prop.name()) && !matches!(prop.value, Expr::Bool(_)));
    let is_layout = has("getParentRoute")
        || has("children") && ["element", "Component", "component", "lazy"].into_iter().any(has) && !has("label");
    let is_placed = has("path") || has("matcher") || matches!(prop(props, "index"), Some(Expr::Bool(true)));
    has_content && (is_placed || is_layout)
        || is_own_route(props, |path| path.as_str().is_some_and(|path| path.starts_with('/')))
}

fn is_own_route(props: &[Prop], is_from_the_root: impl Fn(&Expr) -> bool) -> bool {
    let is_content = |field: &Prop| match (field.name(), &field.value) {
        // A menu's item has a path and an action too.
        ("action", value) => loads_a_module(value),
        (key, _) if !OWN_CONTENT_KEYS.contains(&key) => false,
        (_, Expr::Function(_) | Expr::Element(_)) => true,
        (_, Expr::Name(name)) => name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase),
        (_, value) => loads_a_module(value),
    };
    props.iter().any(is_content) && prop(props, "path").is_some_and(is_from_the_root)
}

/// `() => import('./Cart')`, or `lazy()` of it.
pub fn loads_a_module(value: &Expr) -> bool {
    match value {
        Expr::Function(function) => matches!(&function.body[..], [Stmt::Return(result)] if loads_a_module(result)),
        Expr::Call(call) => {
            call.name() == "import" || call.receiver().into_iter().chain(&call.args).any(loads_a_module)
        }
        _ => false,
    }
}

/// `{ '/cart': CartPage, '/help': () => import('./Help') }`, or, where it `is_for_routes`,
/// `{ '/cart': () => <Cart />, ...more }`.
fn is_route_map(props: &[Prop], is_for_routes: bool) -> bool {
    let is_screen = |value: &Expr| {
        let name = if let Expr::Element(element) = value { &element.tag } else { value.last_name() };
        // `validateCartPage` is no page.
        (is_for_routes || name.starts_with(char::is_uppercase))
            && SCREEN_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
            || loads_a_module(value)
    };
    let renders = |value: &Expr| match value {
        Expr::Function(function) => matches!(function.body.last(), Some(Stmt::Return(Expr::Element(_)))),
        _ => false,
    };
    let mut keyed = props.iter().filter(|field| !(is_for_routes && is_a_spread(field)));
    keyed.clone().all(|field| field.name().starts_with(['/', '*']))
        && keyed.any(|field| is_screen(&field.value) || is_for_routes && renders(&field.value))
}

fn is_a_spread(field: &Prop) -> bool {
    matches!(field.value, Expr::Spread(_))
}

impl<'a> Summary<'a> {
    /// The paths of an entry: empty text where it has none, and nothing where they come from data.
    fn route_paths(&self, props: &[Prop]) -> Vec<String> {
        if prop(props, "matcher").is_some() {
            return vec![HOLE_STR.to_owned()];
        }
        let written = prop(props, "path").into_iter().chain(prop(props, "alias"));
        let mut paths: Vec<_> = written.flat_map(items).flat_map(|path| self.fold(path)).collect();
        if paths.is_empty() {
            return vec![String::new()];
        }
        // With content of its own it is a route whose path is computed. Without, it only renders another table.
        let has_own_content =
            props.iter().any(|field| CONTENT_KEYS.contains(&field.name()) && loads_a_module(&field.value));
        let is_known = |path: &String| !path.contains(HOLE_STR) || has_symbol(path) || letter_count(path) > 0;
        if !has_own_content && !paths.iter().all(is_known) {
            paths.clear();
        }
        paths
    }

    /// `{...Module}` gives a route its component and loader, as `import * as Module` has them.
    fn spreads_a_module(&self, props: &[Prop]) -> bool {
        let is_module = |value: &Expr| {
            let value = if let Expr::Spread(inner) = value { inner } else { value };
            matches!(value, Expr::Name(name) if self.local(name).is_none() && self.import_source(name).is_some())
        };
        let mut spreads = props.iter().filter(|field| field.key.is_none()).peekable();
        let is_placed = prop(props, "path").or(prop(props, "index")).is_some();
        is_placed && spreads.peek().is_some() && spreads.all(|field| is_module(&field.value))
    }

    fn is_among_routes(&self) -> bool {
        ROUTE_TABLE_ENDINGS.iter().any(|ending| self.facts.decls[self.current].name.ends_with(ending))
    }

    /// Of a constant in another file only the name is known, and a tab's key is a constant too.
    fn is_from_the_root(&self, path: &Expr) -> bool {
        if let Some(written) = path.as_str() {
            return written.starts_with('/');
        }
        if let Expr::Concat(parts, _) = path {
            return parts.iter().find(|part| part.as_str() != Some("")).is_some_and(|it| self.is_from_the_root(it));
        }
        let names = path.dotted().unwrap_or_default();
        let Some((&holder, keys)) = names.split_first() else { return false };
        let is_named_so = PATH_TABLE_WORDS.iter().any(|word| holder.to_lowercase().contains(word));
        let member = |table| keys.iter().try_fold(table, |table: &Expr, key| prop(table.as_object()?, key));
        let own = self.top_values.get(holder).and_then(|table| member(table)?.as_str());
        let is_imported = self.import_source(holder).is_some();
        self.is_among_routes() && own.map_or(is_imported && is_named_so, |path| path.starts_with(['/', '*']))
    }

    /// A menu or a row of tabs is keyed by paths too, but only a router can match a parameter.
    fn is_for_routes(&self, props: &[Prop]) -> bool {
        self.is_among_routes()
            && (props.iter().any(|field| field.name().contains("/:")) || self.top.contains_key("useRoutes"))
    }

    fn route_map(&mut self, props: &'a [Prop]) {
        for field in props {
            if is_a_spread(field) {
                self.expr(&field.value);
                continue;
            }
            let entry = self.add_entry(
                EntryKind::Screen,
                vec![field.name().to_owned()],
                self.current,
                field.line,
                Span::default(),
            );
            self.inside(entry, |this| this.expr(&field.value));
        }
    }

    /// Whether the object is an entry of a route table; if so it has been walked.
    pub fn route_object(&mut self, props: &'a [Prop]) -> bool {
        if let (Some(source), Some(destination)) = (prop(props, "source"), prop(props, "destination"))
            && source.as_str().is_some_and(|source| source.starts_with('/'))
        {
            self.forward(self.fold(source), self.fold_url(destination), props[0].line);
            props.iter().for_each(|prop| self.reading(Reading::Skipped, |this| this.expr(&prop.value)));
            return true;
        }
        // A page that Nuxt's `pages:extend` hook adds.
        if let (Some(path), Some(file)) = (prop(props, "path"), prop(props, "file")) {
            let pages = self.fold_plain(file).into_iter().filter(|page| page.ends_with(".vue"));
            for page in pages.collect::<Vec<_>>() {
                let (line, paths) = (props[0].line, self.fold(path));
                let entry = self.add_entry(EntryKind::Screen, paths, self.current, line, Span::default());
                self.inside(entry, |this| this.add_use(Use::Glob(page.into())));
            }
        }
        if self.handler_object(props) {
            return true;
        }
        if is_route_map(props, self.is_for_routes(props)) {
            self.route_map(props);
            return true;
        }
        let is_spread = self.spreads_a_module(props) && self.facts.imports(|source| source.contains("router"));
        let is_own = is_own_route(props, |path| self.is_from_the_root(path));
        let is_content = |key: &str| {
            CONTENT_KEYS.contains(&key) || is_own && OWN_CONTENT_KEYS.contains(&key) || is_spread && key.is_empty()
        };
        let paths = if is_route(props) || is_own || is_spread { self.route_paths(props) } else { Vec::new() };
        if paths.is_empty() {
            return false;
        }
        // Below a parent that is named, a path is relative with or without its slash.
        let is_relative = prop(props, "getParentRoute").is_some();
        let paths = paths
            .iter()
            .map(|path| path.trim_start_matches(|letter| is_relative && letter == '/').to_owned())
            .collect();
        let first_mark = self.mark_count();
        let id = self.add_entry(EntryKind::Screen, paths, self.current, props[0].line, Span::default());
        if let Role::Entry(entry) = &mut self.decl(id).role {
            entry.only_groups = props.iter().all(|field| field.name() == "children" || !is_content(field.name()));
        }
        for field in props {
            match (field.name(), &field.value) {
                ("getParentRoute", Expr::Function(getter)) => self.name_parent(id, &getter.body),
                ("path" | "alias", path) => self.reading(Reading::Skipped, |this| this.expr(path)),
                ("name", name) => {
                    let link_name = match &self.fold(name)[..] {
                        [only] => only.clone(),
                        _ => HOLE_STR.to_owned(),
                    };
                    if let Role::Entry(entry) = &mut self.decl(id).role {
                        entry.link_name = Some(link_name.into());
                    }
                    self.property(field);
                }
                ("redirect" | "redirectTo", target) => {
                    self.inside(id, |this| this.mark_as(MarkKind::Redirect, target, field.line))
                }
                (key, value) if is_content(key) || ROUTE_ONLY_KEYS.contains(&key) => {
                    self.inside(id, |this| this.named(field.name(), value, |this| this.expr(value)))
                }
                _ => self.property(field),
            }
        }
        // A menu may be made from the table, if that has anything to show for an entry.
        if !props.iter().all(|field| {
            matches!(field.name(), "path" | "index")
                || is_content(field.name())
                || ROUTE_ONLY_KEYS.contains(&field.name())
        }) {
            self.object_links(props, first_mark);
        }
        true
    }

    fn name_parent(&mut self, id: DeclId, body: &[Stmt]) {
        if let ([Stmt::Return(Expr::Name(parent))], Role::Entry(entry)) = (body, &mut self.decl(id).role) {
            entry.parent_name = Some(parent.clone());
        }
    }

    /// Whether the element is a `<Route>`; if so it has been walked.
    pub fn route_element(&mut self, element: &'a Element) -> bool {
        let is_entry =
            element.tag.ends_with("Route") && (prop(&element.attributes, "path").is_some() || &*element.tag == "Route");
        let has_spread = element.attributes.iter().any(|attribute| attribute.key.is_none());
        let paths = if is_entry && (!has_spread || self.spreads_a_module(&element.attributes)) {
            self.route_paths(&element.attributes)
        } else {
            Vec::new()
        };
        if paths.is_empty() {
            return false;
        }
        // Under a `Switch` the order decides, so an edit to one route is an edit to the table.
        let is_ranked = self.top.contains_key("Routes") || self.top.contains_key("createRoutesFromElements");
        let span = if is_ranked && !self.script.is_component { element.span } else { Span::default() };
        let entry = self.add_entry(EntryKind::RenderedScreen, paths, self.current, element.line, span);
        self.carve(self.current, span);
        self.inside(entry, |this| {
            if &*element.tag != "Route" {
                this.tag(element);
            }
            for attribute in &element.attributes {
                let reading = if attribute.name() == "path" { Reading::Skipped } else { Reading::Plain };
                this.reading(reading, |this| this.expr(&attribute.value));
            }
            this.exprs_beside_text(&element.children);
        });
        true
    }

    /// Whether the call is a helper of React Router's `routes.ts`; if so it has been walked.
    pub fn route_call(&mut self, call: &'a Call) -> bool {
        let is_helper = self.import_source(call.name()).is_some_and(|source| ROUTE_CONFIG_PACKAGES.contains(&source));
        let (path, file, rest) = match (call.name(), &call.args[..]) {
            _ if !is_helper => return false,
            ("route", [path, file, rest @ ..]) => (Some(path), Some(file), rest),
            ("index" | "layout", [file, rest @ ..]) => (None, Some(file), rest),
            ("prefix", [path, rest @ ..]) => (Some(path), None, rest),
            _ => return false,
        };
        // These paths are always relative to their parent, with or without a slash.
        let paths = path.map_or(vec![String::new()], |path| {
            self.fold(path).iter().map(|path| path.trim_start_matches('/').to_owned()).collect()
        });
        let entry = self.add_entry(EntryKind::ServedScreen, paths, self.current, call.line, Span::default());
        if let Role::Entry(entry) = &mut self.decl(entry).role {
            entry.only_groups = file.is_none();
        }
        self.inside(entry, |this| {
            file.into_iter().for_each(|file| this.route_module(file, call.line));
            this.exprs(rest);
        });
        true
    }

    /// Its path starts at the app's folder, in whichever file the route is declared.
    fn route_module(&mut self, file: &Expr, line: Line) {
        for path in self.fold_plain(file) {
            let specifier = self.specifier(&format!("{FROM_ABOVE}{path}"), line);
            self.add_use(Use::Import(specifier, NAMESPACE.into()));
        }
    }
}
