//! The URLs in a text that test code hands on: the text itself, those inside it, and those of the page that it names.

use base::pattern::{HOLE, letter_count};
use base::repo_path::{extension, join, parent};
use facts::symbols::without_symbols;
use facts::{At, MarkKind, Purpose, UrlUse};

use super::{Handed, Interpreter, ROOT};

/// What test code reads from the machine. No app serves these.
const SYSTEM_PATHS: &[&str] = &["/proc/", "/etc/", "/usr/", "/var/", "/tmp/", "/.dockerenv"];
/// How a command may write an origin.
const BARE_HOSTS: &[&str] = &["localhost:", "127.0.0.1:"];

impl Interpreter<'_> {
    pub(super) fn mention(&mut self, text: &str, origin: Option<At>) {
        if self.muted > 0 {
            return;
        }
        if text.contains([' ', '"', '\'', '\n']) {
            urls_in(text).for_each(|url| self.mention(&url, origin));
        }
        if text.contains(' ') {
            return;
        }
        if self.runner.is_some() && matches!(extension(text), "html" | "htm" | "js") {
            self.mention_contents(text.trim_start_matches("file://"), origin);
        }
        let rest = text.trim_start_matches(HOLE);
        let is_url = ["/", "#/", "http://", "https://"].iter().any(|start| rest.starts_with(start))
            && !text.contains(ROOT)
            && !SYSTEM_PATHS.iter().any(|path| text.starts_with(path));
        if is_url {
            let (at, is_shared) = (origin.unwrap_or(self.at), self.is_shared);
            self.trace.urls.push(UrlUse { purpose: Purpose::Mention, pattern: text.into(), at, is_shared });
        }
    }

    /// A page or a script of the suite's own that is put into the browser, such as a host for a widget.
    fn mention_contents(&mut self, path: &str, origin: Option<At>) {
        let (project, from) = (self.project, self.at.file);
        let paths = match path.split_once(ROOT) {
            Some((_, absolute)) => Vec::from_iter(join("", absolute)),
            None => {
                let rooted = project.packages_around(&from).into_iter().map(|package| join(package.folder(), path));
                rooted.chain([join(parent(&from), path)]).flatten().collect()
            }
        };
        for file in paths.iter().filter_map(|path| project.id(path)) {
            if project.is_source(file) && (self.is_test_code)(file) && self.escaped.insert(Handed::Contents(file)) {
                let marks = project.facts(file).decls.iter().flat_map(|decl| &decl.marks);
                for mark in marks.filter(|mark| mark.kind.is_url() || mark.kind == MarkKind::Path) {
                    self.mention(&without_symbols(&mark.value), origin);
                }
            }
        }
    }
}

/// What may be URLs in markup, a script or a command: the quoted words, and those with an origin. A message has others.
fn urls_in(text: &str) -> impl Iterator<Item = String> {
    let has_bare_host = |word: &str| BARE_HOSTS.iter().any(|host| word.starts_with(host));
    let pieces = text.split_whitespace().flat_map(move |word| {
        let has_origin = word.starts_with("http") || word.starts_with(HOLE) || has_bare_host(word);
        word.split(['"', '\'']).skip(usize::from(!has_origin))
    });
    let urls = pieces.filter(|piece| letter_count(piece) > 0 && !piece.contains(['<', '>']));
    urls.map(move |url| if has_bare_host(url) { format!("http://{url}") } else { url.to_owned() })
}
