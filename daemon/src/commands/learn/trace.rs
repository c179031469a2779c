//! What a Playwright trace shows a test reaching. Keeps no header, cookie, body or query string.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{BufReader, Read};
use std::net::IpAddr;

use base::repo_path::extension;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use zip::ZipArchive;

use super::{MAX_INPUT_BYTES, coverage, too_large};

#[derive(Default)]
pub struct Trace {
    /// The test's file, relative to its project's `testDir`.
    pub test_file: Option<String>,
    /// The absolute paths of the test code that acted.
    pub callers: BTreeSet<String>,
    /// The app's URLs that a frame showed or navigated through, with no query string.
    pub pages: BTreeSet<String>,
    /// The method and URL of each request that reached the app, with no query string.
    pub requests: BTreeSet<(String, String)>,
    /// None where the trace holds no coverage.
    pub executed: Option<BTreeSet<String>>,
    /// A test that failed may have stopped before it reached everything.
    pub failed: bool,
}

/// None for a zip that is no trace. The error says what is wrong with the content.
pub fn read(file: File) -> Result<Option<Trace>, String> {
    let mut zip = ZipArchive::new(BufReader::new(file)).map_err(|error| error.to_string())?;
    let is_read =
        |name: &&str| !name.contains('/') && matches!(extension(name), "trace" | "network" | "stacks" | "coverage");
    let names: Vec<String> = zip.file_names().filter(is_read).map(str::to_owned).collect();
    if !names.iter().any(|name| extension(name) == "trace") {
        return Ok(None);
    }
    let mut reader = Reader::default();
    let mut allowance = MAX_INPUT_BYTES;
    for name in names {
        let mut entry = zip.by_name(&name).map_err(|error| format!("{name}: {error}"))?;
        let size = entry.size();
        allowance = allowance.checked_sub(size).ok_or_else(too_large)?;
        let mut bytes = Vec::new();
        // One byte more lets the checksum be verified, and shows a size that was understated.
        entry.by_ref().take(size + 1).read_to_end(&mut bytes).map_err(|error| format!("{name}: {error}"))?;
        if bytes.len() as u64 > size {
            return Err(format!("{name} expands to more than the zip says"));
        }
        reader.add(extension(&name), &bytes).map_err(|problem| format!("{name}: {problem}"))?;
    }
    Ok(Some(reader.finish()))
}

#[derive(Default)]
struct Reader {
    trace: Trace,
    base_urls: Vec<Url>,
    pages: Vec<Url>,
    requests: Vec<(String, Url)>,
}

impl Reader {
    fn add(&mut self, kind: &str, bytes: &[u8]) -> Result<(), String> {
        match kind {
            "coverage" => self.trace.executed.get_or_insert_default().extend(coverage::executed(bytes)?),
            "stacks" => each(bytes, |stacks: Stacks| self.trace.callers.extend(stacks.files))?,
            _ => each(bytes, |event| self.note(event))?,
        }
        Ok(())
    }

    fn note(&mut self, event: Event) {
        match event.kind.as_str() {
            "context-options" => {
                let file = event.title.as_deref().and_then(|title| title.split(" › ").next()?.rsplit_once(':'));
                self.trace.test_file =
                    file.map(|(file, _line)| file.replace('\\', "/")).or(self.trace.test_file.take());
                self.base_urls.extend(event.options.base_url.as_deref().and_then(Url::parse));
            }
            "error" => self.trace.failed = true,
            _ => {}
        }
        self.trace.callers.extend(event.stack.into_iter().flatten().map(|frame| frame.file));
        let snapshot = event.snapshot;
        self.pages.extend(snapshot.frame_url.as_deref().and_then(Url::parse));
        if let Some(request) = snapshot.request.filter(|_| !snapshot.was_mocked && !snapshot.was_aborted) {
            let url = Url::parse(&request.url);
            self.pages.extend(url.clone().filter(|_| snapshot.resource_type.as_deref() == Some("document")));
            self.requests.extend(url.map(|url| (request.method, url)));
        }
    }

    /// Keeps to the app's own hosts: another site's `/login` is not the app's.
    fn finish(self) -> Trace {
        let first = self.pages.first().or(self.requests.first().map(|(_, url)| url));
        let own: Vec<&Url> =
            if self.base_urls.is_empty() { Vec::from_iter(first) } else { self.base_urls.iter().collect() };
        let is_own = |url: &Url| url.is_loopback() || own.iter().any(|base| base.is_same_site(url));
        let requests = self.requests.iter().filter(|(_, url)| is_own(url));
        Trace {
            pages: self.pages.iter().filter(|url| is_own(url)).map(|url| url.text.clone()).collect(),
            requests: requests.map(|(method, url)| (method.clone(), url.text.clone())).collect(),
            ..self.trace
        }
    }
}

fn each<T: DeserializeOwned>(bytes: &[u8], mut visit: impl FnMut(T)) -> Result<(), String> {
    for value in serde_json::Deserializer::from_slice(bytes).into_iter() {
        // The parser's own message may quote the content.
        visit(value.map_err(|error| format!("line {} is damaged", error.line()))?);
    }
    Ok(())
}

/// An HTTP address as a browser writes it, so already in normal form.
#[derive(Clone)]
struct Url {
    host: String,
    /// Without its query string. The fragment stays, as it may be a route.
    text: String,
}

impl Url {
    fn parse(text: &str) -> Option<Self> {
        let rest = text.strip_prefix("http://").or_else(|| text.strip_prefix("https://"))?;
        let authority = rest.split(['/', '?', '#']).next()?.rsplit('@').next()?;
        let host = authority.rsplit_once(':').filter(|_| !authority.ends_with(']')).map_or(authority, |(host, _)| host);
        let parts: Vec<&str> = text.splitn(2, '#').filter_map(|part| part.split('?').next()).collect();
        Some(Self { host: host.to_ascii_lowercase(), text: parts.join("#") })
    }

    fn address(&self) -> Option<IpAddr> {
        self.host.trim_matches(['[', ']']).parse().ok()
    }

    fn is_loopback(&self) -> bool {
        self.host.rsplit('.').next() == Some("localhost") || self.address().is_some_and(|address| address.is_loopback())
    }

    /// `api.shop.test` belongs with `www.shop.test`.
    fn is_same_site(&self, other: &Self) -> bool {
        let labels = if self.address().is_some() { usize::MAX } else { 2 };
        self.host.rsplit('.').take(labels).eq(other.host.rsplit('.').take(labels))
    }
}

#[derive(Deserialize)]
struct Event {
    #[serde(rename = "type")]
    kind: String,
    title: Option<String>,
    #[serde(default)]
    options: Options,
    #[serde(default)]
    snapshot: Snapshot,
    stack: Option<Vec<Frame>>,
}

#[derive(Default, Deserialize)]
struct Options {
    #[serde(rename = "baseURL")]
    base_url: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Snapshot {
    #[serde(rename = "frameUrl")]
    frame_url: Option<String>,
    request: Option<Request>,
    #[serde(rename = "_resourceType")]
    resource_type: Option<String>,
    #[serde(rename = "_wasFulfilled")]
    was_mocked: bool,
    #[serde(rename = "_wasAborted")]
    was_aborted: bool,
}

#[derive(Deserialize)]
struct Request {
    method: String,
    url: String,
}

#[derive(Deserialize)]
struct Frame {
    file: String,
}

#[derive(Deserialize)]
struct Stacks {
    files: Vec<String>,
}
