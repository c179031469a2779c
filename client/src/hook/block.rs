//! The marked lines that we add to a file of the user's, and can take out again byte for byte.

const BEGIN: &str = "# >>> e2e-impactd: `e2e-impactd hook uninstall` removes these lines\n";
const END: &str = "# <<< e2e-impactd\n";

/// `text` with `lines`, marked, inserted at the start of a line.
pub fn insert(text: &str, at: usize, lines: &str) -> String {
    [&text[..at], BEGIN, lines, END, &text[at..]].concat()
}

/// `text` without our lines; none if it has none. An editor or git may have changed their line endings.
pub fn remove(text: &str) -> Option<String> {
    let start = text.find(BEGIN.trim_end())?;
    let end = start + text[start..].find(END.trim_end())?;
    let rest = text[end..].split_once('\n').map_or("", |(_, rest)| rest);
    Some([&text[..start], rest].concat())
}
