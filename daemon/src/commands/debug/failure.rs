//! What a runner's messages say: the symptom, and the places in the stack.

use base::repo_path::RepoPath;
use base::snapshot::Snapshot;
use e2e_impactd_proto::debug::Symptom;

use crate::search::tails;

const EXCEPTIONS: &[&str] = &["TypeError", "ReferenceError", "RangeError", "SyntaxError", "URIError"];

/// The order matters: a wrong value's message also says `locator`, `Timeout` and `waiting for`.
pub fn symptom(errors: &[String]) -> Symptom {
    let lines = || errors.iter().flat_map(|error| error.lines()).map(str::trim).filter(|line| !is_quoted_source(line));
    let has = |text: &str| lines().any(|line| line.contains(text));
    let starts = |text: &str| lines().any(|line| line.trim_start_matches(['-', '+', ' ']).starts_with(text));
    let timed_out = has("Test timeout") || has("TimeoutError") || (has("Timeout ") && has("exceeded"));
    let is_exception = lines().any(|line| EXCEPTIONS.iter().any(|name| line.starts_with(name)));
    match () {
        () if (has("Test ended.") && !has("Test timeout")) || has("Promise {}") => Symptom::MissingAwait,
        () if has("strict mode violation") => Symptom::AmbiguousLocator,
        () if is_exception => Symptom::Exception,
        () if has("element(s) not found") || has("resolved to 0 elements") => Symptom::MissingElement,
        () if starts("Received") || (starts("Expected") && has("AssertionError")) => Symptom::WrongValue,
        () if has("element is not enabled") => Symptom::DisabledElement,
        () if has("waiting for") && !has("resolved to") && (has("locator(") || has("getBy")) => Symptom::MissingElement,
        () if timed_out => Symptom::Timeout,
        () => Symptom::Unknown,
    }
}

/// Playwright quotes the test's code, as `> 12 | await …`, and that may hold any words.
fn is_quoted_source(line: &str) -> bool {
    line.split_once('|').is_some_and(|(margin, _)| margin.chars().all(|c| c.is_ascii_digit() || c == '>' || c == ' '))
}

/// The frames of one error's stack that lie in the repository, innermost first.
pub fn frames(error: &str, snapshot: &Snapshot) -> Vec<(RepoPath, u32)> {
    let frame = |line: &str| {
        let place = line.trim().strip_prefix("at ")?;
        let place = place.strip_suffix(')').and_then(|place| place.split_once(" (")).map_or(place, |(_, place)| place);
        let mut parts = place.rsplitn(3, ':');
        let (_column, line, file) = (parts.next()?, parts.next()?.parse().ok()?, parts.next()?);
        let file = percent_encoding::percent_decode_str(file.split('?').next()?).decode_utf8_lossy().replace('\\', "/");
        // The report may come from a checkout in another folder, and a browser's frame is a URL.
        let (path, _) =
            tails(&file).find_map(|tail| snapshot.get_key_value(tail)).filter(|_| !file.contains("node_modules/"))?;
        Some((path.clone(), line))
    };
    error.lines().filter_map(frame).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_message_gives_its_symptom() {
        let rows = [
            ("locator.click: Test ended.\nwaiting for getByText('a')", Symptom::MissingAwait),
            (
                "Test timeout of 9ms exceeded.\nlocator.click: Test ended.\nwaiting for getByText('a')",
                Symptom::MissingElement,
            ),
            ("strict mode violation: locator('a') resolved to 2 elements", Symptom::AmbiguousLocator),
            ("Expected: \"a\"\nError: element(s) not found", Symptom::MissingElement),
            (
                "Locator: locator('a')\nExpected: \"a\"\nReceived: \"b\"\nTimeout: 5000ms\nwaiting for locator('a')",
                Symptom::WrongValue,
            ),
            ("- Expected  - 1\n+ Received  + 1", Symptom::WrongValue),
            (
                "Test timeout of 9ms exceeded.\nlocator resolved to <button>\nelement is not enabled",
                Symptom::DisabledElement,
            ),
            ("page.waitForURL: Timeout 9ms exceeded.\nwaiting for navigation", Symptom::Timeout),
            ("TypeError: total is not a function", Symptom::Exception),
            ("Error: no\n> 3 |   // strict mode violation", Symptom::Unknown),
        ];
        for (message, expected) in rows {
            assert_eq!(symptom(&[message.to_owned()]), expected, "{message}");
        }
    }
}
