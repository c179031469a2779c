//! Constants that may spell a screen's path, and are handed to code that is no link and no router: `go(ROUTES.cart)`.

use facts::MarkKind;
use facts::symbols::{Piece, pieces, symbol};

use super::Summary;
use super::strings::Reading;
use crate::extract::syntax::{Expr, Line};

/// In lower case. To look every name up would cost more than all the links do.
const PLACE_WORDS: &[&str] = &["route", "path", "url", "uri", "link", "href", "page", "screen", "location"];

impl<'a> Summary<'a> {
    pub fn mark_named_place(&mut self, path: &[&str]) {
        if path.iter().any(|name| may_name_a_place(name))
            && self.local(path[0]).is_none()
            && self.top.contains_key(path[0])
        {
            self.mark_place(&symbol(&path.join(".")), self.facts.decls[self.current].line);
        }
    }

    pub fn mark_place(&mut self, value: &str, line: Line) {
        let is_telling =
            |piece: Piece| matches!(piece, Piece::Symbol(dotted) if dotted.split('.').any(may_name_a_place));
        if self.strings == Reading::Plain && pieces(value).any(is_telling) {
            self.add_mark(MarkKind::Place, value, line);
        }
    }

    /// A constant in a longer string is no place by itself.
    pub fn piece(&mut self, part: &'a Expr) {
        if part.dotted().is_some() { self.compared(part) } else { self.expr(part) }
    }
}

fn may_name_a_place(name: &str) -> bool {
    let has_word =
        |word: &&str| name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    !name.contains(char::is_lowercase) || PLACE_WORDS.iter().any(has_word)
}
