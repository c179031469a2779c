//! The HTML that stands in for a template.

use base::pattern::{HOLE, HOLE_STR};
use facts::{Line, MarkKind};

use super::branches::{Fork, spellings};
use super::scan::Output;

/// What stands for another template, or for a part of one.
pub const TEMPLATE: &str = "<slot></slot>";
/// And for what code shows, which is no part of the text around it.
pub const WIDGET: &str = r#"<span title="{{ _ }}"></span>"#;
const HOLE_IN_MARKUP: &str = "{{ _ }}";
const HOLE_IN_CODE: &str = "$_";

#[derive(Clone, Copy, PartialEq)]
enum Context {
    Text,
    Tag,
    Attribute(char),
    /// With the quote of the string that is open.
    Script(Option<char>),
    Style,
}

pub struct Html {
    text: String,
    line: Line,
    context: Context,
    /// What follows the tag that is open.
    inside: Context,
    /// Where the value starts that is being written: a text, an attribute's or a script's string.
    value: usize,
    /// The forks in that value, by their places in it.
    forks: Vec<(usize, Fork)>,
    /// Those that the scripts' strings with branches may be.
    pub paths: Vec<(MarkKind, String, Line)>,
}

impl Default for Html {
    fn default() -> Self {
        Self {
            text: String::new(),
            line: 1,
            context: Context::Text,
            inside: Context::Text,
            value: 0,
            forks: Vec::new(),
            paths: Vec::new(),
        }
    }
}

impl Html {
    pub fn push(&mut self, plain: &str) {
        use Context::{Attribute, Script, Style, Tag, Text};
        for (at, letter) in plain.char_indices() {
            let (context, rest) = (self.context, &plain[at + letter.len_utf8()..]);
            self.line += Line::from(letter == '\n');
            self.context = match (context, letter) {
                (Text, '<') if rest.starts_with(|next: char| next.is_ascii_alphabetic()) => {
                    let code = [("script", Script(None)), ("style", Style)];
                    self.inside = code.into_iter().find(|(tag, _)| rest.starts_with(tag)).map_or(Text, |(_, it)| it);
                    Tag
                }
                (Tag, '"' | '\'') => Attribute(letter),
                (Tag, '>') => self.inside,
                (Attribute(quote), _) if letter == quote => Tag,
                (Script(_) | Style, '<') if rest.starts_with("/script") || rest.starts_with("/style") => Text,
                (Script(None), '"' | '\'' | '`') => Script(Some(letter)),
                // A quote in a comment or a regular expression opens no string.
                (Script(Some(quote)), _) if letter == '\n' || letter == quote && !self.text.ends_with('\\') => {
                    Script(None)
                }
                _ => context,
            };
            if self.context == context && !(context == Text && matches!(letter, '<' | '>')) {
                self.text.push(letter);
            } else {
                self.end_value(context, letter);
            }
        }
    }

    /// Writes the letter that ends a value. One that has branches is followed by each way in which it may be spelled.
    fn end_value(&mut self, context: Context, closer: char) {
        let hole = if matches!(context, Context::Script(_)) { HOLE_IN_CODE } else { HOLE_IN_MARKUP };
        let ways = spellings(&self.text[self.value..], &std::mem::take(&mut self.forks), hole);
        let end = match context {
            _ if ways.is_empty() => String::from(closer),
            // As attributes, since they are no further part of the text around them.
            Context::Text if closer == '<' => {
                let each = ways.iter().map(|way| format!("<span title=\"{}\"></span>", way.replace('"', "&quot;")));
                each.chain([closer.into()]).collect()
            }
            Context::Attribute(_) => {
                let before = self.text[..self.value - closer.len_utf8()].trim_end_matches(['=', ' ']);
                let name = before.rsplit(is_before_a_name).next().unwrap_or("");
                let each = ways.iter().map(|way| format!(" {name}={closer}{way}{closer}"));
                [closer.into()].into_iter().chain(each).collect()
            }
            Context::Script(Some(_)) => {
                let before = self.text[..self.value].trim_end_matches(|letter: char| !letter.is_alphabetic());
                let is_a_target = before.ends_with("location") || before.ends_with("location.href");
                let kind = if is_a_target { MarkKind::Link } else { MarkKind::Path };
                for way in ways.iter().map(|way| way.replace(HOLE_IN_CODE, HOLE_STR)) {
                    let inside = lang_js::paths_in_markup(&way);
                    let whole = Some(way).filter(|way| way.trim_start_matches(HOLE).starts_with('/'));
                    self.paths.extend(whole.into_iter().chain(inside).map(|path| (kind, path, self.line)));
                }
                closer.into()
            }
            _ => String::from(closer),
        };
        self.text += &end;
        self.value = self.text.len();
    }

    /// Gives the tag that ends the comment, if this starts one.
    pub fn put(&mut self, output: Output) -> Option<&'static str> {
        if let Output::Fork(fork) = output {
            self.forks.push((self.text.len() - self.value, fork));
        }
        let is_nothing = matches!(output, Output::Nothing | Output::Markup(_) | Output::Fork(_));
        let shown = match (output, self.context) {
            (Output::Comment(closer), _) => return Some(closer),
            (Output::Markup(element), Context::Text) => {
                self.push(element);
                return None;
            }
            (_, Context::Tag) => " ".to_owned(),
            (_, Context::Text) if is_nothing => " ".to_owned(),
            _ if is_nothing => String::new(),
            (_, Context::Script(_) | Context::Style) => HOLE_IN_CODE.to_owned(),
            (Output::Text(text), _) => {
                text.replace('"', "&quot;").replace('<', "&lt;").replace(HOLE_STR, HOLE_IN_MARKUP)
            }
            _ => HOLE_IN_MARKUP.to_owned(),
        };
        self.line += shown.matches('\n').count() as Line;
        self.text += &shown;
        None
    }

    /// Makes up for the line breaks inside tags, where one means nothing.
    pub fn catch_up(&mut self, line: Line) {
        while self.line < line && matches!(self.context, Context::Text | Context::Tag) {
            self.push("\n");
        }
    }

    pub fn finished(self) -> String {
        self.text
    }
}

fn is_before_a_name(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '"' | '\'')
}
