//! npm, pnpm, Yarn and Bun: their lockfiles, their patches, and what the names of their packages say.

mod hoisted;
mod pnpm;
mod usage;
mod yarn;

use base::library::Recipe;
use base::repo_path::{extension, file_name, parent, stem};
use facts::dependencies::{Ecosystem, Lock, Requirement, Usage};
use serde_json::Value;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::manifest;

pub struct Npm;

impl Ecosystem for Npm {
    fn lock(&self, path: &str) -> Option<&'static Recipe<Lock>> {
        macro_rules! recipe {
            ($name:literal, $read:expr) => {
                &Recipe {
                    name: $name,
                    is_first_reading: false,
                    extract: |bytes| (read(bytes, $read), None),
                    unreadable: Lock::unreadable,
                }
            };
        }
        Some(match file_name(path) {
            "package-lock.json" | "npm-shrinkwrap.json" => recipe!("npm lock", hoisted::npm),
            "bun.lock" => recipe!("bun lock", hoisted::bun),
            "pnpm-lock.yaml" => recipe!("pnpm lock", pnpm::read),
            "yarn.lock" => recipe!("yarn lock", yarn::read),
            _ => return None,
        })
    }

    fn changed_requirements(&self, path: &str, old: &str, new: &str) -> Vec<Requirement> {
        manifest::changed_requirements(path, old, new)
    }

    /// patch-package writes `@scope+name+1.0.0.patch`, pnpm `@scope__name@1.0.0.patch`, Bun `@scope%2Fname@1.0.0.patch`
    /// and Yarn `name-npm-1.0.0-hash.patch`. Of `parent++name`, the parent is enough.
    fn patched(&self, path: &str) -> Option<String> {
        if extension(path) != "patch" || file_name(parent(path)) != "patches" {
            return None;
        }
        let written = stem(path);
        let name = match written.split_once("-npm-") {
            Some((name, _)) => name.to_owned(),
            None if written.starts_with('@') => written.replace("__", "/").replace("%2F", "/").replacen('+', "/", 1),
            None => written.to_owned(),
        };
        Some(without_version(name.split('+').next()?).to_owned())
    }

    fn usage(&self, name: &str) -> Usage {
        usage::of(name)
    }

    fn is_set_up_in_builds(&self, name: &str) -> bool {
        usage::is_set_up_in_builds(name)
    }

    fn is_provided_by(&self, config: &str, name: &str) -> bool {
        usage::is_provided_by(config, name)
    }

    fn is_loaded_by_name(&self, name: &str) -> bool {
        usage::is_loaded_by_name(name)
    }

    fn programs(&self, name: &str) -> Vec<String> {
        usage::programs(name)
    }
}

/// `@scope/name` for `@scope/name@^1.0.0`.
pub fn without_version(spec: &str) -> &str {
    spec.match_indices('@').find(|(at, _)| *at > 0).map_or(spec, |(at, _)| &spec[..at])
}

fn read(bytes: &[u8], parse: fn(&str) -> Result<Lock, String>) -> Lock {
    let mut lock = parse(&base::decode(bytes)).unwrap_or_else(|problem| Lock::unreadable(&problem));
    let is_idle: Vec<_> = lock.packages.iter().map(|package| usage::is_never_loaded(&package.name)).collect();
    for package in &mut lock.packages {
        package.needs.retain(|&need| !is_idle[need as usize]);
    }
    lock
}

fn hash<'a>(parts: impl IntoIterator<Item = &'a str>) -> u64 {
    parts.into_iter().fold(0, |seed, part| xxh3_64_with_seed(part.as_bytes(), seed))
}

/// The fields of an object, or none.
fn text(value: &Value) -> &str {
    value.as_str().unwrap_or("")
}
