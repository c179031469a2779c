//! Values that name constants: `` `${BASE}/cart` `` is known only once files are linked. They are kept as strings, so
//! that they join and compare like any pattern, and only this module knows how a name is set apart.

use base::pattern::HOLE_STR;

const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';
/// In a link's value, this starts the name of a route.
pub const ROUTE_NAME: char = '@';
/// The last member of a symbol that may be any constant in its table.
pub const ANY_MEMBER: &str = "*";

pub enum Piece<'a> {
    Text(&'a str),
    /// A top-level or imported name, with its members: `ROUTES.home`.
    Symbol(&'a str),
}

pub fn symbol(dotted: &str) -> String {
    format!("{OPEN}{dotted}{CLOSE}")
}

/// Each as a link's value.
pub fn as_route_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    names.into_iter().map(|name| format!("{ROUTE_NAME}{}", name.as_ref())).collect()
}

pub fn has_symbol(value: &str) -> bool {
    value.contains(OPEN)
}

pub fn starts_with_symbol(value: &str) -> bool {
    value.starts_with(OPEN)
}

pub fn pieces(value: &str) -> impl Iterator<Item = Piece<'_>> {
    let mut parts = value.split(OPEN);
    let head = Piece::Text(parts.next().unwrap_or(""));
    std::iter::once(head).chain(parts.flat_map(|part| {
        let (symbol, rest) = part.split_once(CLOSE).unwrap_or((part, ""));
        [Piece::Symbol(symbol), Piece::Text(rest)]
    }))
}

/// With a hole for each symbol.
pub fn without_symbols(value: &str) -> String {
    pieces(value).map(|piece| if let Piece::Text(text) = piece { text } else { HOLE_STR }).collect()
}
