//! Constants that may spell a screen's path, and are handed to code that is no link and no router: `go(ROUTES.cart)`.

use facts::symbols::{as_route_names, has_symbol, symbol};
use facts::{Line, MarkKind};

use super::Summary;
use super::strings::Reading;
use crate::extract::syntax::{Expr, Prop};

/// In lower case. To look every name up would cost more than all the links do.
const PLACE_WORDS: &[&str] = &["route", "path", "url", "uri", "link", "href", "page", "screen", "location"];

impl<'a> Summary<'a> {
    pub fn mark_named_place(&mut self, path: &[&str]) {
        if self.strings == Reading::Plain
            && self.is_top_level(path[0])
            && path.iter().any(|name| may_name_a_place(name))
        {
            self.add_mark(MarkKind::Place, &symbol(&path.join(".")), self.facts.decls[self.current].line);
        }
    }

    /// Only one that is written out, or kept in a constant.
    pub fn mark_route_name(&mut self, name: &Prop) {
        let is_written = matches!(name.value, Expr::Str(..) | Expr::Concat(..));
        let is_a_name = |text: &String| !text.contains(' ') && (is_written || has_symbol(text));
        let names = self.fold(&name.value).into_iter().filter(is_a_name);
        self.mark_values(MarkKind::Place, as_route_names(names), name.line);
    }

    /// A helper that builds a target may take its path without the slash, as in `url('cart')`.
    pub fn mark_word_for_a_path(&mut self, target: &Expr, line: Line) {
        let given = target.as_call().and_then(|call| call.args.first()?.as_str());
        if let Some(word) =
            given.filter(|word| word.starts_with(char::is_alphabetic) && !word.contains([' ', '.', ':']))
        {
            self.add_mark(MarkKind::Place, &format!("/{word}"), line);
        }
    }

    /// `{ '/cart': 'Basket' }` may be a menu.
    pub fn mark_paths_among_keys(&mut self, props: &[Prop]) {
        for prop in props.iter().filter(|prop| prop.name().starts_with('/') && prop.value.as_str().is_some()) {
            self.add_mark(MarkKind::Place, prop.name(), prop.line);
        }
    }

    /// A constant in a longer string is no place by itself.
    pub fn piece(&mut self, part: &'a Expr) {
        match part.dotted() {
            Some(_) => self.reading(Reading::Skipped, |this| this.expr(part)),
            None => self.expr(part),
        }
    }
}

fn may_name_a_place(name: &str) -> bool {
    let has_word =
        |word: &&str| name.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()));
    !name.contains(char::is_lowercase) || PLACE_WORDS.iter().any(has_word)
}
