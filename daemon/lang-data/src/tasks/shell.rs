//! Splits shell text into commands. Every branch counts, and what is only known at run time is a hole.
//!
//! The text may be a template of a CI service or a task runner, which no parser of the real grammar would take.

use std::iter::Peekable;
use std::str::Chars;

use base::pattern::HOLE;

/// Deeper parentheses are read as plain separators.
const MAX_DEPTH: usize = 24;

#[derive(Debug, PartialEq)]
pub enum Item {
    Command(Vec<String>),
    Subshell(Vec<Item>),
    /// The command before it is left running.
    Background,
}

struct Splitter<'a, 'b> {
    letters: &'b mut Peekable<Chars<'a>>,
    depth: usize,
    items: Vec<Item>,
    words: Vec<String>,
    word: String,
    /// Whether the word being read is a file that is written to.
    is_output: bool,
}

pub fn split(text: &str) -> Vec<Item> {
    items(&mut without_templates(text).chars().peekable(), 0, None)
}

/// With a hole for each `${{ … }}`, `{{ … }}` and `<< … >>`.
pub fn without_templates(text: &str) -> String {
    let each = |line: &str| {
        [("${{", "}}"), ("{{", "}}"), ("<<", ">>")].iter().fold(line.to_owned(), |line, (open, close)| {
            let (mut rest, mut kept) = (line.as_str(), String::new());
            while let Some((before, inside)) = rest.split_once(open)
                && let Some((_, after)) = inside.split_once(close)
            {
                kept.extend([before, "\0"]);
                rest = after;
            }
            kept + rest
        })
    };
    text.split_inclusive('\n').map(each).collect()
}

fn items(letters: &mut Peekable<Chars>, depth: usize, closer: Option<char>) -> Vec<Item> {
    let (items, words, word) = Default::default();
    let mut splitter = Splitter { letters, depth, items, words, word, is_output: false };
    while let Some(letter) = splitter.letters.next().filter(|&letter| Some(letter) != closer) {
        splitter.take(letter);
    }
    splitter.end_command();
    splitter.items
}

impl Splitter<'_, '_> {
    fn take(&mut self, letter: char) {
        match letter {
            '\\' => self.word.extend(self.letters.next().filter(|&escaped| escaped != '\n')),
            '\'' => self.word.extend(self.letters.by_ref().take_while(|&inner| inner != '\'')),
            '"' => self.quoted(),
            '$' | '`' => self.expansion(letter),
            '#' if self.word.is_empty() => while self.letters.next_if(|&inner| inner != '\n').is_some() {},
            '(' => {
                self.end_command();
                self.subshell(')');
            }
            '&' if self.letters.peek() == Some(&'>') => self.end_word(),
            '&' => {
                self.end_command();
                if self.letters.next_if_eq(&'&').is_none() {
                    self.items.push(Item::Background);
                }
            }
            '\n' | ';' | '|' | ')' => self.end_command(),
            '>' => {
                if self.word.chars().all(|digit| digit.is_ascii_digit()) {
                    self.word.clear();
                }
                self.end_word();
                self.letters.next_if_eq(&'&');
                self.is_output = true;
            }
            _ if letter == '<' || letter.is_whitespace() => self.end_word(),
            _ => self.word.push(letter),
        }
    }

    fn quoted(&mut self) {
        while let Some(letter) = self.letters.next().filter(|&letter| letter != '"') {
            match letter {
                '\\' => self.word.extend(self.letters.next()),
                '$' | '`' => self.expansion(letter),
                _ => self.word.push(letter),
            }
        }
    }

    fn expansion(&mut self, opener: char) {
        if opener == '`' {
            self.subshell('`');
        } else if self.letters.next_if_eq(&'(').is_some() {
            self.subshell(')');
        } else if self.letters.next_if_eq(&'{').is_some() {
            let inside: String = self.letters.by_ref().take_while(|&inner| inner != '}').collect();
            // The default of `${FILE:-start.sh}` is as good as an assignment.
            if let Some((_, default)) = inside.split_once(":-").or_else(|| inside.split_once(":=")) {
                self.items.push(Item::Command(vec![format!("DEFAULT={}", default.trim_matches(['"', '\'']))]));
            }
        } else if self.letters.next_if(|special| "@*#?!$".contains(*special)).is_none() {
            while self.letters.next_if(|inner| inner.is_alphanumeric() || *inner == '_').is_some() {}
        }
        if !self.word.ends_with(HOLE) {
            self.word.push(HOLE);
        }
    }

    fn subshell(&mut self, closer: char) {
        if self.depth < MAX_DEPTH {
            self.items.push(Item::Subshell(items(self.letters, self.depth + 1, Some(closer))));
        }
    }

    fn end_word(&mut self) {
        let word = std::mem::take(&mut self.word);
        if !word.is_empty() && !std::mem::take(&mut self.is_output) {
            self.words.push(word);
        }
    }

    fn end_command(&mut self) {
        self.end_word();
        self.is_output = false;
        if !self.words.is_empty() {
            self.items.push(Item::Command(std::mem::take(&mut self.words)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(words: &[&str]) -> Item {
        Item::Command(words.iter().map(|word| (*word).to_owned()).collect())
    }

    #[test]
    fn commands_are_split_and_the_unknown_is_a_hole() {
        let text = "A=1 run 'a b' \\\n  \"$DIR/x\" >log 2>&1 & # no\n(cd ${{ matrix.app }} && make) || cat <in $(ls)";
        let expected = [
            command(&["A=1", "run", "a b", "\0/x"]),
            Item::Background,
            Item::Subshell(vec![command(&["cd", "\0"]), command(&["make"])]),
            Item::Subshell(vec![command(&["ls"])]),
            command(&["cat", "in", "\0"]),
        ];
        assert_eq!(split(text), expected);
    }

    #[test]
    fn any_nesting_ends() {
        assert!(!split(&"($(\"`".repeat(100_000)).is_empty());
    }
}
