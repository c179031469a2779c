//! go.mod and go.sum, by module.

use std::collections::BTreeMap;

use base::library::Recipe;
use base::repo_path::file_name;
use facts::dependencies::{Asker, Ecosystem, Lock, Locked, Root, Usage};
use lang_server::syntax::mix;

use crate::{MANIFEST, frameworks};

/// go.mod does not say which module needs which, and most need some of these.
const FOUNDATIONS: &[&str] = &["golang.org/x/", "google.golang.org/", "go.opentelemetry.io/"];
const TOOLS: &[&str] = &[
    "github.com/stretchr/",
    "github.com/onsi/",
    "github.com/go-test/",
    "github.com/google/go-cmp",
    "github.com/golangci/",
    "github.com/testcontainers/",
    "go.uber.org/mock",
    "honnef.co/go/tools",
];

pub struct GoModules;

impl Ecosystem for GoModules {
    fn lock(&self, path: &str) -> Option<&'static Recipe<Lock>> {
        const VERSIONS: Recipe<Lock> = Recipe {
            name: "go.mod",
            is_first_reading: false,
            extract: |bytes| (versions(&base::decode(bytes)), None),
            unreadable: Lock::unreadable,
        };
        // It only checks what go.mod has chosen.
        const SUMS: Recipe<Lock> = Recipe {
            name: "go.sum",
            is_first_reading: false,
            extract: |_| (Lock::default(), None),
            unreadable: Lock::unreadable,
        };
        match file_name(path) {
            MANIFEST => Some(&VERSIONS),
            "go.sum" | "go.work.sum" => Some(&SUMS),
            _ => None,
        }
    }

    fn usage(&self, name: &str) -> Usage {
        let is_among = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        match () {
            () if is_among(FOUNDATIONS) || frameworks::is_router_package(name) => Usage::Platform,
            () if is_among(TOOLS) => Usage::Tool,
            () => Usage::Library,
        }
    }
}

/// An indirect module has no importer here, so a change to it runs everything.
fn versions(manifest: &str) -> Lock {
    let mut lock = Lock::default();
    for ((module, rest), package) in required(manifest).into_iter().zip(0..) {
        let hash = mix(0, rest.split_whitespace().next().unwrap_or(""));
        lock.roots.push(Root { asker: Asker::Folder("".into()), name: module.as_str().into(), package });
        lock.packages.push(Locked { name: module.into(), hash, needs: Vec::new() });
    }
    let others = directives(manifest).filter(|(directive, _)| *directive != "require");
    lock.settings = others.fold(0, |hash, (directive, line)| mix(mix(hash, directive), line));
    lock
}

/// Each module that a go.mod requires, with the rest of its line.
pub fn required(manifest: &str) -> BTreeMap<String, String> {
    let mut found = BTreeMap::new();
    for (directive, line) in directives(manifest) {
        if let ("require", Some((module, rest))) = (directive, line.split_once(char::is_whitespace)) {
            found.insert(module.trim_matches('"').to_owned(), rest.trim().to_owned());
        }
    }
    found
}

/// Each line with its directive, which may be written before a block.
fn directives(manifest: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut block = None;
    manifest.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("//")).filter_map(move |line| {
        let (first, rest) = line.split_once([' ', '\t', '(']).unwrap_or((line, ""));
        match block {
            _ if line.starts_with(')') => block = None,
            Some(directive) => return Some((directive, line)),
            None if line.ends_with('(') => block = Some(first),
            None => return Some((first, rest.trim())),
        }
        None
    })
}
