//! Globs as people write them for web projects, where `[id]` is a folder's name.

use e2e_impactd_proto::{Error, Result};
use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

/// Where a pattern that is only a name, such as `smoke.spec.ts`, may match.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Anchor {
    Root,
    AnyFolder,
}

/// Each pattern matches the files that it names, and everything in the folders that it names.
pub fn compile(patterns: &[impl AsRef<str>], anchor: Anchor) -> Result<GlobSet> {
    let invalid =
        |error: globset::Error| Error::input(error.to_string(), "mend the glob; `*`, `**`, `?` and `{a,b}` work");
    let mut set = GlobSetBuilder::new();
    for written in patterns {
        let pattern = normal_form(written.as_ref(), anchor)?;
        for pattern in [format!("{}/**", pattern.trim_end_matches("/**")), pattern] {
            let build =
                |pattern: &str| GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true).build();
            set.add(build(&pattern.replace('[', "\\[").replace(']', "\\]")).map_err(invalid)?);
            // `*.[jt]s` holds a class, and `post-[id].vue` a name: only a whole `[name]` is beyond doubt.
            if let Ok(glob) = build(&with_parameters_escaped(&pattern)) {
                set.add(glob);
            }
        }
    }
    set.build().map_err(invalid)
}

fn normal_form(written: &str, anchor: Anchor) -> Result<String> {
    let refuse = |cause: &str, cure: &str| Err(Error::input(format!("the glob \"{written}\" {cause}"), cure));
    let mut pattern = written.trim().to_owned();
    // In a pattern with forward slashes a backslash escapes; in one without, it is Windows' separator.
    pattern = if pattern.contains('/') { pattern.replace("\\[", "[").replace("\\]", "]") } else { pattern };
    pattern = pattern.replace("[[]", "[").replace("[]]", "]");
    if !pattern.contains("\\(") || !pattern.contains('/') {
        pattern = pattern.replace('\\', "/");
    }
    if pattern.starts_with('!') {
        return refuse("is negated, which is not supported", "list what should match instead");
    }
    if ["@(", "!(", "?("].iter().any(|opening| pattern.contains(opening)) || pattern.contains('|') {
        return refuse("is an extended glob, which is not supported", "write alternatives as {a,b}");
    }
    if pattern.contains(char::is_control) {
        return refuse("holds a control character", "write paths with forward slashes");
    }
    let is_bare = !pattern.trim_end_matches('/').contains('/');
    match base::repo_path::join("", &pattern) {
        None => refuse("leaves the repository", "write it from the repository root"),
        Some(pattern) if pattern.is_empty() => refuse("names nothing", "remove it, or write \"**\" for every file"),
        Some(pattern) if is_bare && (anchor == Anchor::AnyFolder || pattern.starts_with("*.")) => {
            Ok(format!("**/{pattern}"))
        }
        Some(pattern) => Ok(pattern),
    }
}

/// Escapes the brackets of each part that is a route parameter, such as `[id]` or `[...slug].tsx`.
fn with_parameters_escaped(pattern: &str) -> String {
    let escaped = |part: &str| {
        let is_parameter = part.starts_with('[') && (part.ends_with(']') || part.contains("]."));
        if is_parameter { part.replace('[', "\\[").replace(']', "\\]") } else { part.to_owned() }
    };
    pattern.split('/').map(escaped).collect::<Vec<_>>().join("/")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_what_their_writer_means() {
        let cases = [
            ("app/[id]/**", "app/[id]/page.tsx", "app/i/page.tsx"),
            ("app/\\[id\\]/**", "app/[id]/page.tsx", "app/d/page.tsx"),
            ("app/[[...all]]", "app/[[...all]]/page.tsx", "app/a]/page.tsx"),
            ("app/[user-id]/*.[jt]s", "app/[user-id]/route.ts", "app/[user-id]/route.cs"),
            ("app/(shop)/**", "app/(shop)/page.tsx", "app/shop/page.tsx"),
            ("docs", "docs/guide/index.html", "src/routes/docs/page.tsx"),
            ("./docs/", "docs/index.html", "docs-app/index.html"),
            ("infra\\k8s\\**", "infra/k8s/web.yaml", "infra/web.yaml"),
            ("src/*.ts", "src/main.ts", "src/deep/main.ts"),
            ("*.stories.{ts,tsx}", "src/ui/Button.stories.tsx", "src/ui/Button.tsx"),
        ];
        for (pattern, matched, unmatched) in cases {
            let set = compile(&[pattern], Anchor::Root).unwrap();
            assert!(set.is_match(matched), "{pattern} should match {matched}");
            assert!(!set.is_match(unmatched), "{pattern} should not match {unmatched}");
        }
    }

    #[test]
    fn patterns_that_would_silently_match_nothing_are_refused() {
        for pattern in ["!docs/**", "src/*.@(ts|tsx)", "../other/**", "", "src/{a,b", "src\tools"] {
            assert!(compile(&[pattern], Anchor::Root).is_err(), "{pattern}");
        }
    }
}
