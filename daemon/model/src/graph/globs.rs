//! The files that a glob, or an import with holes, loads.

use base::glob::{self, Matcher};
use base::pattern::{HOLE, letter_count};
use base::repo_path::{extension, stem};
use facts::{FileId, Kind, Project, Target};

pub enum Loaded {
    Files(Vec<FileId>),
    /// Where it starts is not known, so these fit the rest of it.
    Guesses(Vec<FileId>),
    Anything,
}

pub fn loaded(project: &Project, from: FileId, written: &str) -> Loaded {
    let is_computed = |path: &str| letter_count(path.strip_suffix(extension(path)).unwrap_or(path)) == 0;
    let is_relative = written.starts_with("./") || written.starts_with("../");
    if written.contains("://") || written.starts_with("data:") {
        return Loaded::Files(Vec::new());
    }
    // A constant may have filled every hole.
    if !written.contains([HOLE, '*', '{'])
        && let Target::Files(files) = project.resolve(from, written)
    {
        return Loaded::Files(files);
    }
    // A query only keeps a module out of the cache, or tells a bundler how to load it.
    if !is_relative && is_computed(written.split('?').next().unwrap_or(written)) && !written.contains('*') {
        return Loaded::Anything;
    }
    // A computed folder before `./` or `../` may be the file's own, or any other.
    if let Some(onward) = written.strip_prefix("\0/").filter(|rest| rest.starts_with("./") || rest.starts_with("../")) {
        let tail = format!("\0/{}", onward.trim_start_matches("./").trim_start_matches("../"));
        return match [onward, &tail].map(|path| loaded(project, from, path)) {
            [Loaded::Files(near), _] if !near.is_empty() && !onward.contains(HOLE) => Loaded::Files(near),
            [Loaded::Files(near), Loaded::Files(far) | Loaded::Guesses(far)] => Loaded::Guesses([near, far].concat()),
            _ => Loaded::Anything,
        };
    }
    let folder = glob::fixed_folder(written);
    let rest = written[folder.len()..].trim_start_matches('/').split('?').next().unwrap_or("");
    let rest = match extension(rest) {
        "" if !rest.ends_with('*') => format!("{rest}*"),
        // What is built has another extension than its source.
        "js" | "mjs" | "cjs" if rest.contains(HOLE) => format!("{}*", &rest[..rest.len() - extension(rest).len()]),
        _ => rest.to_owned(),
    };
    let fitting = |root: &str, pattern: String| {
        // A pattern that cannot be read may match anything there.
        let matcher = Matcher::glob(pattern.trim_start_matches('/'), false);
        let fits = |path: &str| matcher.as_ref().is_none_or(|matcher| matcher.matches(path));
        // What looks like an import's extension may be a part of the name, as in `${theme}/cart.component`.
        let fits_bare =
            |path: &str| written.contains(HOLE) && path.rsplit_once('.').is_some_and(|(bare, _)| fits(bare));
        let is_loaded = |&target: &FileId| {
            target != from
                && (fits(&target) || fits_bare(&target) && project.is_source(target))
                && !project.nature(target).is(Kind::TEST_NAMED)
        };
        Vec::from_iter(project.under(root).iter().copied().filter(is_loaded))
    };
    let roots = project.expand(from, &format!("{folder}/"));
    let files: Vec<_> = roots.iter().flat_map(|root| fitting(root, format!("{}/{rest}", glob::escape(root)))).collect();
    let (alias, inside) = folder.split_once('/').unwrap_or((folder, ""));
    let is_installed = || {
        [alias, &format!("{alias}/{}", inside.split('/').next().unwrap_or(""))]
            .iter()
            .any(|name| project.is_dependency(name))
    };
    if !files.is_empty() && !written.starts_with("\0/") || is_relative || is_installed() {
        return Loaded::Files(files);
    }
    let known = if inside.is_empty() { stem(alias).trim_start_matches(['@', '~', '#', '$']) } else { inside };
    // A computed folder may be the top one.
    let rest = rest.strip_prefix("\0/").filter(|_| known.is_empty()).unwrap_or(&rest);
    Loaded::Guesses(fitting("", format!("**/{}/{rest}", glob::escape(known)).replace("//", "/")))
}
