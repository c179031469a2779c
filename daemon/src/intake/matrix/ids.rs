//! Lists and ranges of test ids, as people shorten them: `TC-02,03`, `TC-1/2`, `TC-01..05`, `TC-1 to TC-4`.

/// A longer range is a slip, and is reported as a test that matches no spec.
const MAX_RANGE: u64 = 1_000;
const RANGE_MARKS: [&str; 10] = ["...", "..", "…", "–", "—", "~", " - ", " to ", " through ", " thru "];
const TO: &str = "\0";

/// Each id in full; none if the cell holds anything but ids.
pub fn spelled_out(cell: &str) -> Option<Vec<String>> {
    let mut text = cell.replace(['`', '"'], "").replace(" and ", ",");
    for mark in RANGE_MARKS {
        text = text.replace(mark, &format!(" {TO} "));
    }
    let words = text.split(|letter: char| letter.is_whitespace() || ",;&+|/".contains(letter));
    let mut words = words.filter(|word| !word.is_empty());
    let mut ids: Vec<String> = Vec::new();
    while let Some(word) = words.next() {
        if word == TO {
            let first = ids.pop()?;
            ids.extend(range(&first, &completed(words.next()?, &first)?)?);
        } else if let Some(range) = doubled_range(word) {
            ids.extend(range);
        } else {
            ids.push(completed(word, ids.last().map_or("", String::as_str))?);
        }
    }
    // Otherwise the slashes are those of a path, such as `v2/case1`.
    let is_one_family = ids.iter().all(|id| split(id).0 == split(&ids[0]).0);
    (is_one_family || !cell.contains('/')).then_some(ids)
}

/// `TC-01-05` as a range. It may as well be one id, so this is only a second reading.
pub fn hyphenated_range(name: &str) -> Option<Vec<String>> {
    let (first, last) = name.rsplit_once('-')?;
    range(first, &completed(last, first)?)
}

/// `TC-1-TC-4`.
fn doubled_range(word: &str) -> Option<Vec<String>> {
    let is_prefixed = |id: &str| id.starts_with(char::is_alphabetic);
    let halves = word.match_indices('-').map(|(at, _)| (&word[..at], &word[at + 1..]));
    halves.filter(|(_, last)| is_prefixed(last)).find_map(|(first, last)| range(first, last))
}

/// The id that `word` stands for after `previous`: a bare number takes its prefix and its width.
fn completed(word: &str, previous: &str) -> Option<String> {
    if split(word).1.is_empty() {
        return None;
    }
    if previous.is_empty() || !word.chars().all(|letter| letter.is_ascii_digit() || letter == '.') {
        return Some(word.to_owned());
    }
    if word.contains('.') {
        let prefix = previous.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
        return Some(format!("{prefix}{word}"));
    }
    let (prefix, number) = split(previous);
    let missing = number.len().saturating_sub(word.len());
    Some(if number.starts_with('0') {
        format!("{prefix}{}{word}", "0".repeat(missing))
    } else if word.starts_with('0') {
        // `TC-101,02`.
        format!("{prefix}{}{word}", &number[..missing])
    } else {
        format!("{prefix}{word}")
    })
}

fn range(first: &str, last: &str) -> Option<Vec<String>> {
    let ((prefix, start), (last_prefix, end)) = (split(first), split(last));
    let (width, start, end) = (start.len(), start.parse::<u64>().ok()?, end.parse::<u64>().ok()?);
    let is_range = prefix.eq_ignore_ascii_case(last_prefix) && start < end && end - start <= MAX_RANGE;
    is_range.then(|| (start..=end).map(|number| format!("{prefix}{number:0width$}")).collect())
}

/// An id's prefix, and its closing number.
fn split(id: &str) -> (&str, &str) {
    id.split_at(id.trim_end_matches(|letter: char| letter.is_ascii_digit()).len())
}
