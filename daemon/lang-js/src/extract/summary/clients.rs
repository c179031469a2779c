//! Requests through a client: its base URL stands before a word or a path, or its members spell the path.

use base::pattern::{HOLE_STR, letter_count};
use facts::symbols::starts_with_symbol;
use facts::{Line, MarkKind, Method};
use heck::ToSnakeCase;

use super::Summary;
use super::fold::returned;
use super::settings::items;
use crate::extract::syntax::{Call, Expr, Pattern, Prop, prop};

/// Parts of the names of clients.
pub const CLIENT_NAMES: &[&str] = &["http", "api", "axios", "client", "ky", "agent"];
/// What the names of things end with that have a `get` and are no clients.
const COLLECTIONS: &[&str] = &["params", "data", "form", "headers", "cookies", "map", "cache", "store", "storage"];
const SENDING_WORDS: &[&str] = &["fetch", "request", "basequery"];
/// Words in the names of an app's own functions that send a request.
const WRAPPER_WORDS: &[&str] = &[
    "api", "http", "client", "backend", "endpoint", "fetch", "fetcher", "request", "send", "call", "ajax", "json",
    "query", "mutation", "mutate", "swr", "post", "put", "patch", "delete", "del",
];
/// Clients whose members are the segments of a path, as Eden's are.
const PATH_CLIENTS: &[&str] = &["api", "client", "eden", "treaty"];
const PROCEDURE_VERBS: &[&str] = &["query", "mutat", "prefetch", "subscri", "fetch", "swr", "ensuredata"];
const PROCEDURE_CLIENTS: &[&str] = &["rpc", "caller", "api", "helpers"];
/// Names that are a client's only before a router and a procedure.
const VAGUE_CLIENTS: &[&str] = &["t", "client", "utils", "ssr", "ssg"];
/// The endpoints that libraries' calls request by default or by custom, where no code spells them.
const CUSTOMARY_ENDPOINTS: &[(&str, &[&str])] = &[
    ("graphql", &["ApolloClient", "GraphQLClient", "HttpLink", "createHttpLink", "BatchHttpLink"]),
    ("/api/chat", &["useChat", "Chat", "useChatRuntime", "DefaultChatTransport", "TextStreamChatTransport"]),
    ("/api/completion", &["useCompletion", "Completion"]),
    ("/api/search", &["useDocsSearch"]),
    (
        "/api/uploadthing",
        &[
            "generateUploadButton",
            "generateUploadDropzone",
            "generateReactHelpers",
            "generateSvelteHelpers",
            "generateVueHelpers",
            "genUploader",
        ],
    ),
];
/// Options and props that hold a URL, or a function that gives one.
const URL_KEYS: &[&str] = &["url", "uri", "endpoint", "query"];
pub const BASE_KEYS: &[&str] = &["baseURL", "baseUrl", "prefixUrl"];
/// Keys that only a table of endpoints has. One of screens may also have `create` or `update`.
const ENDPOINT_KEYS: &[&str] = &["get", "getAll", "put", "patch"];
const RECORD_KEYS: &[&str] = &["put", "patch", "update", "delete", "remove"];
/// React-admin, Refine and Feathers name a collection, and request it and its records.
const RESOURCE_CALLS: &[&str] = &[
    "service",
    "resource",
    "getList",
    "getOne",
    "getMany",
    "useGetList",
    "useGetOne",
    "useGetMany",
    "useCreate",
    "useUpdate",
    "useDelete",
];

impl<'a> Summary<'a> {
    /// Whether it is `{ get: '/orders/{id}', create: '/orders' }`; if so it has been walked.
    pub fn endpoint_table(&mut self, props: &'a [Prop]) -> bool {
        let is_table = props.iter().all(|prop| prop.value.as_str().is_some_and(|path| path.starts_with('/')))
            && props.iter().any(|prop| ENDPOINT_KEYS.contains(&prop.name()));
        for prop in props.iter().filter(|_| is_table) {
            self.inside(self.decl_of(prop), |this| {
                // Whatever reads the table adds the id of the record that it changes.
                let is_open = |path: &&str| RECORD_KEYS.contains(&prop.name()) && !path.contains([':', '{']);
                let record = prop.value.as_str().filter(is_open).map(|path| format!("{path}/{HOLE_STR}"));
                this.mark_values(MarkKind::Request(Method::Any), Vec::from_iter(record), prop.line);
                this.mark_as(MarkKind::Request(Method::Any), &prop.value, prop.line)
            });
        }
        is_table
    }

    /// The call has yet to be walked.
    pub fn client_call(&mut self, call: &Call) {
        let (name, first) = (call.name(), call.args.first());
        let is_a_client = || {
            let name = name.to_ascii_lowercase();
            CLIENT_NAMES.iter().chain(SENDING_WORDS).any(|word| name.ends_with(word) || name.starts_with(word))
        };
        match first {
            Some(word) if RESOURCE_CALLS.contains(&name) => self.mark_resource(word, call.line),
            Some(word @ (Expr::Str(..) | Expr::Concat(..))) if is_a_client() => self.mark_word(word, "", call.line),
            _ => {}
        }
        self.dollar_verb(&call.callee, call.line);
        self.quoted_procedure(call);
        if let Some(endpoint) = self.customary_endpoint(call) {
            self.add_mark(MarkKind::Request(Method::Any), endpoint, call.line);
        }
        if let [verb, path, ..] = &call.args[..]
            && let Some(method) = verb.as_str().and_then(Method::named)
        {
            self.mark_rooted_paths(method, path, call.line);
        }
        if let Some(path @ (Expr::Str(..) | Expr::Concat(..))) = first {
            self.mark_wrapped_request(name, path, call.line);
        }
        let Some(method) = Method::named(name) else { return };
        if let (Some(holder), Some(word)) = (call.receiver(), first)
            && (!is_a_collection(holder) || matches!(holder, Expr::Name(name) if self.is_top_level(name)))
        {
            let constants = self.fold(word).into_iter().filter(|value| starts_with_symbol(value));
            self.mark_values(MarkKind::Word(method), constants.chain(self.words(word)).collect(), call.line);
        }
        let Some((client, path)) = call.receiver().and_then(spelled_by_members) else { return };
        let takes_a_url = first.is_some_and(|first| first.as_object().is_none());
        if PATH_CLIENTS.contains(&client) && !takes_a_url && !path.is_empty() {
            self.add_mark(MarkKind::Request(method), &path, call.line);
        }
    }

    fn customary_endpoint(&self, call: &Call) -> Option<&'static str> {
        let is_from = |name: &str, library: &str| {
            name.contains(library) || self.import_source(name).is_some_and(|source| source.contains(library))
        };
        match (call.name(), call.receiver().map(Expr::last_name)) {
            // Inngest calls the app back there, to run the functions that wait for the event.
            ("send", Some(client)) if is_from(client, "inngest") => Some("/api/inngest"),
            (name @ ("Client" | "createClient"), None) if is_from(name, "urql") => Some("graphql"),
            _ if spells_its_endpoint(call) => None,
            (name, _) => CUSTOMARY_ENDPOINTS.iter().find(|(_, calls)| calls.contains(&name)).map(|(path, _)| *path),
        }
    }

    /// `submit(data, { method: 'post', action: 'destroy' })`, whose path may be relative. It has yet to be walked.
    pub fn submission_options(&mut self, props: &[Prop]) {
        let method = prop(props, "method").and_then(Expr::as_str).and_then(Method::named);
        if let (Some(method), Some(action)) = (method, prop(props, "action")) {
            self.mark_values(MarkKind::Request(method), self.fold_url(action), props[0].line);
        }
    }

    /// Hono's verbs start with a dollar sign, and may be handed on before they are called.
    pub fn dollar_verb(&mut self, expr: &Expr, line: Line) {
        let Expr::Member(holder, name) = expr else { return };
        let Some(verb) = name.strip_prefix('$') else { return };
        let Some(method) = Method::named(verb).or((verb == "url").then_some(Method::Any)) else { return };
        self.mark_dollar_request(method, holder, line);
    }

    /// `const { $get } = client.orders`.
    pub fn taken_verbs(&mut self, pattern: &Pattern, holder: &Expr) {
        let Pattern::Object(fields) = pattern else { return };
        for method in fields.iter().filter_map(|(key, _)| Method::named(key.as_deref()?.strip_prefix('$')?)) {
            self.mark_dollar_request(method, holder, self.facts.decls[self.current].line);
        }
    }

    fn mark_dollar_request(&mut self, method: Method, holder: &Expr, line: Line) {
        let Some((client, path)) = spelled_by_members(holder) else { return };
        let path = path.strip_suffix("/index").unwrap_or(&path);
        let kept = self.local(client).and_then(|local| local.values.first().copied());
        if let Some((_, start)) = kept.and_then(spelled_by_members).filter(|(_, start)| letter_count(start) > 0) {
            self.add_mark(MarkKind::Request(method), &format!("{start}{path}"), line);
        }
        self.add_mark(MarkKind::Request(method), if path.is_empty() { "/" } else { path }, line);
        // `const orders = client.api.orders` is a part of the path.
        if !client
            .to_snake_case()
            .split('_')
            .any(|word| CLIENT_NAMES.contains(&word) || PROCEDURE_CLIENTS.contains(&word))
        {
            self.add_mark(MarkKind::Request(method), &format!("{client}{path}"), line);
        }
    }

    /// A property, or an attribute of the element `tag`. Its value has yet to be walked.
    pub fn client_option(&mut self, tag: &str, key: &str, value: &Expr, line: Line) {
        let names_a_resource = key == "resource"
            || (tag, key) == ("Resource", "name")
            || tag.starts_with("Reference") && key == "reference";
        match value {
            _ if names_a_resource => self.mark_resource(value, line),
            _ if BASE_KEYS.contains(&key) && tag.is_empty() => self.add_mark(MarkKind::Client, "", line),
            Expr::Function(function) if URL_KEYS.contains(&key) => {
                let is_written =
                    |url: &&Expr| function.body.len() == 1 || matches!(url, Expr::Str(..) | Expr::Concat(..));
                for url in returned(&function.body).into_iter().filter(is_written) {
                    self.mark_word(url, "", line);
                    if key == "query" {
                        self.mark_rooted_paths(Method::Any, url, line);
                    }
                }
            }
            _ if URL_KEYS.contains(&key) && key != "query" => self.mark_word(value, "", line),
            _ => {}
        }
    }

    /// Members that may be the path of a procedure, after the name of a client.
    pub fn mark_chain(&mut self, path: &[&str]) {
        let has = |part: &str, words: &[&str]| {
            let part = part.to_ascii_lowercase();
            words.iter().any(|word| part.contains(word))
        };
        let [client @ .., last] = path else { return };
        let Some(root) = client.first() else { return };
        let local = self.local(root);
        let mut makers = local.iter().flat_map(|local| &local.values).filter_map(|value| value.as_call());
        let is_chain = client.len() > 1
            && (has(last, PROCEDURE_VERBS) || VAGUE_CLIENTS.contains(root) || root.ends_with("Client"))
            || client.iter().take(2).any(|part| has(part, PROCEDURE_CLIENTS))
            || self.lent_client == Some(root)
            || makers.any(|maker| has(maker.name(), PROCEDURE_CLIENTS));
        if is_chain {
            // A local may be a router that was taken out of a client, and so a part of the path.
            let is_router = local.is_some() && !has(root, PROCEDURE_CLIENTS) && !VAGUE_CLIENTS.contains(root);
            let named = [&[local.and_then(|local| local.key).unwrap_or(root)], &path[1..]].concat();
            let chain = format!("{}{}", if is_router { "." } else { "" }, named.join("."));
            self.add_mark(MarkKind::Chain, &chain, self.facts.decls[self.current].line);
        }
    }

    /// tRPC 9's `trpc.useQuery(['orders.list'])`.
    fn quoted_procedure(&mut self, call: &Call) {
        let Some(client) = call.receiver().map(Expr::last_name).filter(|client| client.ends_with("rpc")) else {
            return;
        };
        if let Some(path) = call.args.first().and_then(|first| items(first).first()?.as_str()) {
            self.add_mark(MarkKind::Chain, &format!("{client}.{path}"), call.line);
        }
    }

    /// The same for `createCaller().orders.list`.
    pub fn mark_chain_after_a_call(&mut self, expr: &Expr) {
        let (mut path, mut rest) = (Vec::new(), expr);
        while let Expr::Member(object, member) = rest {
            path.insert(0, &**member);
            rest = object;
        }
        if let Some(maker) = rest.as_call().filter(|_| path.len() > 1) {
            self.mark_chain(&[&[maker.name()], &path[..]].concat());
        }
    }

    /// `useDeleteQuery('/orders/1')` may ask an endpoint, though a screen has the same path.
    fn mark_wrapped_request(&mut self, wrapper: &str, path: &Expr, line: Line) {
        let is_path = |text: &str| text.contains('/') && !text.contains([' ', '[']);
        let has_a_path = match path {
            Expr::Concat(parts, _) => parts.iter().filter_map(Expr::as_str).any(is_path),
            _ => path.as_str().is_some_and(is_path),
        };
        if has_a_path
            && Method::named(wrapper).is_none()
            && wrapper.to_snake_case().split('_').any(|word| WRAPPER_WORDS.contains(&word))
        {
            self.mark_values(MarkKind::Request(Method::Any), self.fold_url(path), line);
        }
    }

    fn mark_resource(&mut self, name: &Expr, line: Line) {
        self.mark_word(name, "", line);
        // A hole would fit any route's name.
        self.mark_word(name, "/1", line);
    }

    fn mark_rooted_paths(&mut self, method: Method, url: &Expr, line: Line) {
        let mut paths = self.fold_url(url);
        paths.retain(|path| path.starts_with('/'));
        self.mark_values(MarkKind::Request(method), paths, line);
    }

    fn mark_word(&mut self, word: &Expr, suffix: &str, line: Line) {
        let paths = self.words(word).into_iter().map(|word| word + suffix);
        self.mark_values(MarkKind::Request(Method::Any), paths.collect(), line);
    }

    /// The values that are one word each, without their queries.
    fn words(&self, word: &Expr) -> Vec<String> {
        let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
        let values = self.fold_plain(word);
        let names = values.iter().filter_map(|value| value.split('?').next());
        names
            .filter(|name| name.starts_with(char::is_alphabetic) && name.chars().all(is_in_name))
            .map(String::from)
            .collect()
    }
}

fn is_a_collection(holder: &Expr) -> bool {
    let name = holder.as_call().map_or(holder.last_name(), Call::name).to_snake_case();
    name.rsplit('_').next().is_some_and(|word| COLLECTIONS.contains(&word))
}

/// In its own options, or in those of its transport.
fn spells_its_endpoint(call: &Call) -> bool {
    let option = |key: &str| prop(call.args.first()?.as_object()?, key);
    matches!(option("api"), Some(Expr::Str(..) | Expr::Concat(..)))
        || option("transport").and_then(Expr::as_call).is_some_and(spells_its_endpoint)
}

/// The client and the path in `client.orders[':id']` or `client.orders({ id })`.
fn spelled_by_members(expr: &Expr) -> Option<(&str, String)> {
    let longer =
        |inner, segment: &str| spelled_by_members(inner).map(|(client, path)| (client, format!("{path}/{segment}")));
    match expr {
        Expr::Name(client) => Some((client, String::new())),
        Expr::Member(object, client) if matches!(**object, Expr::This) => Some((client, String::new())),
        Expr::Member(object, member) => longer(object, member),
        Expr::Index(object, index) => longer(object, index.as_str().unwrap_or(HOLE_STR)),
        Expr::Call(call) if matches!(call.callee, Expr::Name(_)) => spelled_by_members(&call.callee),
        Expr::Call(call) => longer(&call.callee, HOLE_STR),
        _ => None,
    }
}
