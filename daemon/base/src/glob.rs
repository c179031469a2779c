//! Globs and regular expressions as JavaScript tools read them, extglobs and lookahead included.

use regress::Regex;

use crate::pattern::HOLE;

const END_OF_NEGATION: &str = "))[^/]*?)";

pub struct Matcher {
    regex: Regex,
    folder: String,
    /// Text that every match holds, which spares most paths the regular expression.
    literal: String,
}

impl Matcher {
    /// Matches a whole path. A hole matches anything.
    pub fn glob(glob: &str, ignores_case: bool) -> Option<Self> {
        let (regex, literal) = translate(glob, true);
        let matcher = Self::regex(&format!("^{regex}$"), if ignores_case { "i" } else { "" })?;
        Some(if ignores_case { matcher } else { Self { folder: fixed_folder(glob).to_owned(), literal, ..matcher } })
    }

    pub fn regex(source: &str, flags: &str) -> Option<Self> {
        Regex::with_flags(source, flags).ok().map(|regex| Self { regex, folder: String::new(), literal: String::new() })
    }

    /// The folder that holds all that it matches.
    pub fn folder(&self) -> &str {
        &self.folder
    }

    pub fn matches(&self, path: &str) -> bool {
        path.contains(&self.literal) && self.regex.find(path).is_some()
    }
}

/// A glob that matches `text` literally.
pub fn escape(text: &str) -> String {
    text.chars()
        .flat_map(|letter| "*?[]{}()!@+\\".contains(letter).then_some('\\').into_iter().chain([letter]))
        .collect()
}

/// The folders at the start of a glob that hold no wildcard.
pub fn fixed_folder(glob: &str) -> &str {
    let fixed = glob.find(['*', '?', '[', '{', '(', '\\', HOLE]).map_or(glob, |at| &glob[..at]);
    crate::repo_path::parent(fixed)
}

/// The regular expression, and the longest text outside any wildcard or group. The `glob` crates have no extglobs, and
/// Playwright's default pattern is one. `!(slow).ts` rules out a name only together with its ending, which takes a look
/// at the rest.
fn translate(glob: &str, looks_at_the_rest: bool) -> (String, String) {
    let (mut regex, mut literals) = (String::new(), Vec::new());
    let mut run = String::new();
    let mut closers = Vec::new();
    let mut rest = glob;
    while let Some(letter) = rest.chars().next() {
        let starts_segment = rest.len() == glob.len() || glob[..glob.len() - rest.len()].ends_with(['/', '{', ',']);
        let (mut length, run_length) = (letter.len_utf8(), run.len());
        match letter {
            '@' | '?' | '*' | '+' | '!' if rest[1..].starts_with('(') => {
                regex += if letter == '!' { "(?:(?!(?:" } else { "(?:" };
                closers.push(match letter {
                    '?' => ")?",
                    '*' => ")*",
                    '+' => ")+",
                    '!' => END_OF_NEGATION,
                    _ => ")",
                });
                length = 2;
            }
            '*' if starts_segment && rest.starts_with("**/") => (regex, length) = (regex + "(?:.*/)?", 3),
            '*' if starts_segment && rest == "**" => (regex, length) = (regex + ".*", 2),
            '*' => (regex, length) = (regex + "[^/]*", rest.len() - rest.trim_start_matches('*').len()),
            '?' => regex += "[^/]",
            HOLE => regex += ".*",
            '{' => {
                regex += "(?:";
                closers.push(")");
            }
            '|' | ',' if !closers.is_empty() => regex.push('|'),
            ')' if looks_at_the_rest && closers == [END_OF_NEGATION] => {
                closers.clear();
                regex += &format!("){}$)[^/]*?)", translate(&rest[1..], false).0);
            }
            ')' | '}' if !closers.is_empty() => regex += closers.pop().unwrap_or(")"),
            '[' if rest.contains(']') => {
                length = rest.find(']').unwrap_or(0) + 1;
                regex += &rest[..length].replacen("[!", "[^", 1);
            }
            _ => {
                let literal = if letter == '\\' { rest[1..].chars().next().unwrap_or(letter) } else { letter };
                length += if letter == '\\' && rest.len() > 1 { literal.len_utf8() } else { 0 };
                regex.extend(r"\^$.*+?()[]{}|".contains(literal).then_some('\\').into_iter().chain([literal]));
                run.extend(closers.is_empty().then_some(literal));
            }
        }
        if run.len() == run_length {
            literals.push(std::mem::take(&mut run));
        }
        rest = &rest[length..];
    }
    (regex, literals.into_iter().chain([run]).max_by_key(String::len).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn globs_match_as_in_minimatch() {
        let matches = |glob: &str, path: &str| Matcher::glob(glob, false).unwrap().matches(path);
        let default = "**/*.@(spec|test).?(c|m)[jt]s?(x)";
        assert!(matches(default, "e2e/a.spec.ts") && matches(default, "a.test.mjs") && !matches(default, "a.spec.py"));
        assert!(matches("e2e/**.spec.ts", "e2e/a.spec.ts") && !matches("e2e/**.spec.ts", "e2e/deep/a.spec.ts"));
        assert!(
            matches("**/*.cy.{js,ts}", "a/b.cy.ts")
                && matches("!(slow)*.ts", "fast.ts")
                && !matches("!(slow)*.ts", "slow.ts")
        );
        assert!(matches("!(slow|old).ts", "slowly.ts") && !matches("!(slow|old).ts", "old.ts"));
        assert!(matches("!(api)/*.ts", "apiary/a.ts") && !matches("!(api)/*.ts", "api/a.ts"));
        assert!(matches(&format!("{}/*", escape("app/[id]/(a)")), "app/[id]/(a)/page.tsx"));
    }
}
