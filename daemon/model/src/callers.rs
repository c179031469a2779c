//! Joins endpoints and procedures to the app code that calls them.

use base::library::Library;
use base::pattern::HOLE;
use facts::symbols::{ROUTE_NAME, without_symbols};
use facts::url::Url;
use facts::{FileId, Mark, MarkKind, Method, Node, Project, spell};
use rustc_hash::FxHashMap;

use crate::graph::Graph;
use crate::graph::routes::{Route, RouteId, RouteKind};
use crate::named_calls;
use crate::variables::Variables;

/// How many functions may hand a path on before one requests it.
const MAX_WRAPPERS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Caller {
    pub node: Node,
    /// It only holds the start of the endpoint's URL, or names a variable that does.
    pub is_a_guess: bool,
}

/// Sorted.
pub fn calls(project: &Project, graph: &Graph, library: &dyn Library, file: FileId) -> Vec<(RouteId, Caller)> {
    // Configs and middleware name paths to match them, not to call them.
    if project.is_build_config(file) {
        return Vec::new();
    }
    let only_matches = serves_only_guards(project, graph, file);
    let facts = project.facts(file);
    let marks = || facts.numbered().flat_map(|(id, decl)| decl.marks.iter().map(move |mark| (id, mark)));
    let makes_requests = marks().any(|(_, mark)| mark.kind.is_request());
    let (mut seen, mut guessed) = (named_calls::calls(project, &graph.routes, file), Vec::new());
    let mut with_clients = FxHashMap::default();
    for (decl, mark) in marks() {
        if mark.kind == MarkKind::Path && (only_matches || only_places_routes(project, graph, Node { file, decl })) {
            continue;
        }
        if let MarkKind::Word(method) = mark.kind {
            let request = Mark { kind: MarkKind::Request(method), ..mark.clone() };
            let (called, node) = (called(project, graph, file, &request, &|| true), Node { file, decl });
            if !called.is_empty() && *with_clients.entry(decl).or_insert_with(|| uses_a_client(project, graph, node)) {
                seen.extend(called.into_iter().map(|route| (route, node)));
            }
            continue;
        }
        let may_be_sent = || makes_requests || calls_a_wrapper(project, graph, Node { file, decl });
        let mut called = called(project, graph, file, mark, &may_be_sent);
        // A browser follows a redirect by opening its target.
        let redirects = |other: &Mark| other.kind == MarkKind::Redirect && other.value == mark.value;
        if called.iter().any(|route| route.kind == RouteKind::Endpoint(Method::Get))
            && !mark.kind.is_request()
            && facts.decls[decl].marks.iter().any(redirects)
        {
            called.retain(|route| !route.only_takes_forms());
        } else if mark.kind == MarkKind::Path
            && !called.is_empty()
            && facts.decls[decl].keys.is_empty()
            && !may_be_sent()
        {
            // What gets the path is not seen, and may add a record's id to it.
            let urls = spell(project, file, &mark.value).into_iter().filter_map(|value| Url::parse(&value));
            let behind = urls.filter(|url| !url.is_foreign(&[])).flat_map(|url| graph.routes.behind(&url));
            guessed.extend(behind.map(|route| (route, Node { file, decl })));
        }
        seen.extend(called.into_iter().map(|route| (route, Node { file, decl })));
    }
    let variables = Variables::of(project, library);
    for (id, decl) in facts.numbered() {
        let called = variables.read_by(decl).into_iter().flat_map(|url| graph.routes.behind(url));
        guessed.extend(called.map(|route| (route, Node { file, decl: id })));
    }
    let caller = |is_a_guess| move |(route, node)| (route, Caller { node, is_a_guess });
    let mut calls = Vec::from_iter(seen.into_iter().map(caller(false)).chain(guessed.into_iter().map(caller(true))));
    calls.sort_unstable();
    calls.dedup_by_key(|(route, caller)| (*route, caller.node));
    calls
}

/// One with a base URL, which may be set where it is made, or in settings that stand apart.
fn uses_a_client(project: &Project, graph: &Graph, user: Node) -> bool {
    let is_a_base = |mark: &Mark| mark.kind == MarkKind::Client;
    let mut nearest = graph.edges.uses(user).chain([user]);
    nearest.any(|node| project.decl(node).marks.iter().any(is_a_base)) || helpers_have(project, graph, user, is_a_base)
}

/// Whether a declaration calls plain code that requests whatever path it is given.
fn calls_a_wrapper(project: &Project, graph: &Graph, caller: Node) -> bool {
    helpers_have(project, graph, caller, |mark| {
        matches!(mark.kind, MarkKind::Request(_)) && without_symbols(&mark.value).trim_end_matches('/').ends_with(HOLE)
    })
}

fn helpers_have(project: &Project, graph: &Graph, user: Node, is_meant: impl Fn(&Mark) -> bool) -> bool {
    let mut level = vec![user];
    (0..MAX_WRAPPERS).any(|_| {
        let used = level.iter().flat_map(|&node| graph.edges.uses(node));
        level = used.filter(|&node| !project.heading(node).has_markup).collect();
        level.sort_unstable();
        level.dedup();
        level.iter().any(|&node| project.decl(node).marks.iter().any(&is_meant))
    })
}

/// Whether it is a constant that a server gives to its routes, and to nothing else.
fn only_places_routes(project: &Project, graph: &Graph, node: Node) -> bool {
    let facts = project.facts(node.file);
    if facts.program.is_none() || facts.constants.iter().all(|(name, _)| *name != facts.decls[node.decl].name) {
        return false;
    }
    let mut users = graph.edges.users(project, node).peekable();
    users.peek().is_some() && users.all(|user| project.heading(user).entry().is_some())
}

/// Whether a file is middleware, or a list of paths that only middleware reads.
fn serves_only_guards(project: &Project, graph: &Graph, file: FileId) -> bool {
    if graph.is_guard(file) {
        return true;
    }
    let facts = project.facts(file);
    let is_data = facts.specifiers.is_empty()
        && facts.decls.iter().flat_map(|decl| &decl.marks).any(|mark| mark.kind == MarkKind::Path);
    if !is_data {
        return false;
    }
    let users = project.nodes(file).flat_map(|node| graph.edges.users(project, node));
    let mut users = users.filter(|user| user.file != file && graph.is_app_code(user.file)).peekable();
    let makes_requests = |user: Node| project.decl(user).marks.iter().any(|mark| mark.kind.is_request());
    users.peek().is_some() && users.all(|user| graph.is_guard(user.file) && !makes_requests(user))
}

pub fn called(
    project: &Project,
    graph: &Graph,
    file: FileId,
    mark: &Mark,
    may_be_sent: &dyn Fn() -> bool,
) -> Vec<RouteId> {
    let routes = &graph.routes;
    let method = match mark.kind {
        _ if mark.value.starts_with(ROUTE_NAME) && mark.kind.is_url() => return Vec::new(),
        MarkKind::Chain => return routes.procedures(&mark.value.split('.').skip(1).collect::<Vec<_>>()),
        MarkKind::Opens if graph.is_app_code(file) => return opened(project, graph, file, mark),
        MarkKind::Request(method) => method,
        MarkKind::Load => Method::Get,
        kind if kind == MarkKind::Path || kind.leads_away() => Method::Any,
        _ => return Vec::new(),
    };
    let is_request = mark.kind.is_request();
    // Loaders and actions of file routes answer requests too.
    let has_server_code = |route: &Route| {
        route.answers_requests && (route.is_in_table || project.profile(route.file).traits.answers_requests)
    };
    let answers = |route: &Route| match route.kind {
        RouteKind::Screen => is_request && has_server_code(route),
        RouteKind::Forward => !mark.kind.leads_away(),
        _ => route.is_backend(),
    };
    let mut called = Vec::new();
    let values = spell(project, file, &mark.value);
    // `cache:${key}` is a store's key.
    let is_url = |value: &&String| {
        let path = value.split('?').next().unwrap_or(value);
        (is_request || !path.starts_with('.')) && (path.contains('/') || !path.contains(':'))
    };
    for url in values.iter().filter(is_url).filter_map(|value| Url::parse(value)) {
        if !url.has_name() && (!is_request || url.segments.is_empty()) {
            continue;
        }
        let found = routes.find(&url, method, &answers);
        let is_screen = || {
            let screens = routes.find(&url, method, &|route| route.kind == RouteKind::Screen);
            // `/ws` fits the home page too, as that of a locale.
            screens.is_exact
                && screens.routes.iter().any(|screen| screen.has_name() || screen.has_parameter() || !url.has_name())
        };
        let counts = match mark.kind {
            _ if found.routes.is_empty() => false,
            _ if url.is_foreign(&[]) => found.is_exact && url.has_name() && url.segments.len() > 1,
            _ if is_request => true,
            // A page that the server renders is reached by the click that leads to it, like any screen.
            MarkKind::Navigation if url.segments.len() == 1 => false,
            MarkKind::Path => found.is_exact || !is_screen() || may_be_sent(),
            _ => found.is_exact && !is_screen(),
        };
        let is_certain = |route: &RouteId| match route.kind {
            RouteKind::Screen => found.is_exact && url.has_name() && route.has_name(),
            _ => route.has_name() || is_request && found.is_exact,
        };
        if counts {
            called.extend(found.routes.iter().copied().filter(is_certain));
        }
        // Links are whole, and so are the paths in a server's own code and templates.
        if found.is_exact && !mark.kind.leads_away() && project.outline(file).interface.is_none() {
            called.extend(routes.below_an_api_root(&url, method));
        }
        if !found.is_exact && !url.is_foreign(&[]) && !mark.kind.leads_away() {
            called.extend(routes.behind(&url));
        }
        let is_unanswered = found.routes.iter().all(|route| route.is_catch_all()) && !url.is_foreign(&[]);
        if matches!(mark.kind, MarkKind::Request(_)) && is_unanswered {
            called.extend(routes.unmounted(project, &url, method));
        }
        // In `/items${path}` the hole may be more of the path.
        if is_request && url.segments.last().is_some_and(|last| last.len() > 1 && last.ends_with(HOLE)) {
            called.extend(routes.below(&url, Route::is_backend));
        }
    }
    called
}

/// The screens that a server shows to a browser of its own.
fn opened(project: &Project, graph: &Graph, file: FileId, mark: &Mark) -> Vec<RouteId> {
    let values = spell(project, file, &mark.value);
    let urls = values.iter().filter_map(|value| Url::parse(value)).filter(|url| url.has_name() && !url.is_foreign(&[]));
    urls.flat_map(|url| graph.routes.find(&url, Method::Get, &|route| route.kind == RouteKind::Screen).routes).collect()
}
