//! Keeps paths, titles and other text from the repository as text, wherever it is shown.

use std::borrow::Cow;

/// `text` with every character that could steer a terminal, or reorder a line, spelled out.
pub fn terminal(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unsafe) {
        return Cow::Borrowed(text);
    }
    let mut safe = String::with_capacity(text.len() + 8);
    for character in text.chars() {
        if is_unsafe(character) { safe.extend(character.escape_default()) } else { safe.push(character) }
    }
    Cow::Owned(safe)
}

/// A path or other literal value, as Markdown that is safe in a table cell.
pub fn markdown_code(text: &str) -> String {
    let text = terminal(text);
    // Renderers disagree about these inside a code span, most of all in a table.
    if text.contains(['`', '|', '<', '>', '\\']) || text.trim() != text || text.is_empty() {
        format!("<code>{}</code>", without_markup(&text))
    } else {
        format!("`{text}`")
    }
}

/// A sentence, as Markdown that is safe in a table cell or a list item.
pub fn markdown(text: &str) -> String {
    let word = |word: &str| {
        // As prose, these would notify a person, cite an issue or become a link.
        let is_live = word.contains(['@', '#']) || word.contains("://") || word.contains("www.");
        if is_live { markdown_code(word) } else { without_markup(word) }
    };
    terminal(text).split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn without_markup(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (index, character) in text.char_indices() {
        let is_inside_word =
            || text[..index].ends_with(char::is_alphanumeric) && text[index + 1..].starts_with(char::is_alphanumeric);
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '_' if is_inside_word() => safe.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => safe.extend(['\\', character]),
            _ => safe.push(character),
        }
    }
    safe
}

fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
