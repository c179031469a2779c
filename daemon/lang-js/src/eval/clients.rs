//! The requests that test code makes itself: by a URL, or by the members of a typed client.

use base::pattern::HOLE_STR;
use facts::{Method, Purpose};

use super::{Interpreter, Value};

/// Stands for a tRPC client, whose members are routers and procedures.
const PROCEDURES: &str = "@trpc";
const PROCEDURE_CLIENT_MAKERS: &[&str] =
    &["createTRPCClient", "createTRPCProxyClient", "createCaller", "createCallerFactory", PROCEDURES];

/// What a call gives, if it makes a client of procedures.
pub fn procedure_client(name: &str) -> Option<Value> {
    PROCEDURE_CLIENT_MAKERS.contains(&name).then(|| Value::External(PROCEDURES.into()))
}

impl Interpreter<'_> {
    /// `fetch(url)`, `request.post(url)` and their kin.
    pub(super) fn http_call(&mut self, path: &str, name: &str, args: &[Value]) -> Option<Value> {
        if let Some((method, url)) = spelled_request(path, name) {
            self.note_url(Purpose::Request(method), &Value::text(&url));
            return Some(self.call_unknown(args));
        }
        let method = Method::named(name).or(matches!(name, "fetch" | "head" | "axios").then_some(Method::Any))?;
        let (url, rest) = args.split_first()?;
        let is_client = name == "fetch" || path.ends_with("request") || path.starts_with("axios");
        if !is_client && !url.texts().iter().any(|text| text.contains('/')) {
            return None;
        }
        self.note_url(Purpose::Request(method), url);
        self.call_unknown(rest);
        Some(Value::external())
    }
}

/// tRPC's `client.orders.list.query()`, and Hono's `client.api.orders.$get()`.
fn spelled_request(path: &str, name: &str) -> Option<(Method, String)> {
    if let Some(routers) = path.strip_prefix(PROCEDURES) {
        let procedure = format!("{routers}.{name}");
        return Some((Method::Any, format!("{HOLE_STR}/trpc/{}", &procedure[1..])));
    }
    let method = Method::named(name.strip_prefix('$')?)?;
    Some((method, format!("{HOLE_STR}/{}", path.strip_suffix(".index").unwrap_or(path).replace('.', "/"))))
}
