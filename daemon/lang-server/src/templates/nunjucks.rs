//! Nunjucks, whose tags are Jinja's. Its templates are rendered by a Node.js server, and call that server's helpers.

use base::pattern::{HOLE, fits, has_hole, letter_count};
use base::repo_path::{extension, join, parent};
use facts::program::Bound;
use facts::symbols::symbol;
use facts::views::{ANY_VIEW, helper_name};
use facts::{Decl, FileId, Line, Mark, MarkKind, Node, Project, Use, spell};

use super::scan::{Output, Token};
use super::{Tags, jinja};

pub const EXTENSIONS: &[&str] = &["njk", "nunjucks"];
/// Sets a constant's name apart while the page is read as HTML, which a symbol's own signs would spoil.
const QUOTE: char = '\u{e000}';

/// `is_a_links_target` says that the tag starts an `href`.
pub fn read(tokens: &[Token], is_statement: bool, is_a_links_target: bool, line: Line, tags: &mut Tags) -> Output {
    let mut output = jinja::read(tokens, is_statement, line, tags);
    for (at, token) in tokens.iter().enumerate() {
        let Token::Word(word) = token else { continue };
        let mut mark = |kind| tags.marks.push(Mark { kind, value: symbol(word).into(), line, label_marks: 0 });
        match tokens[..at] {
            // A table may be indexed, or handed on whole.
            _ if !word.contains('.') => mark(MarkKind::Handed),
            [] if is_a_links_target && !is_statement => output = Output::Text(format!("{QUOTE}{word}{QUOTE}")),
            [.., Token::Word("href") | Token::String("href"), Token::Sign(':')] => mark(MarkKind::Link),
            _ => mark(MarkKind::Handed),
        }
    }
    output
}

/// Gives a page what its tags say. Any word may be a helper's name, in an `.html` template too.
pub fn complete(page: &mut Decl, words: Vec<String>, mut marks: Vec<Mark>) {
    for mark in page.marks.iter_mut().filter(|mark| mark.kind.is_url() && mark.value.starts_with(QUOTE)) {
        let (name, rest) = mark.value[QUOTE.len_utf8()..].split_once(QUOTE).unwrap_or_default();
        mark.value = (symbol(name) + rest).into();
    }
    marks.sort_by(|one, other| (one.kind, &one.value).cmp(&(other.kind, &other.value)));
    marks.dedup_by(|one, other| (one.kind, &one.value) == (other.kind, &other.value));
    page.marks.append(&mut marks);
    page.uses.extend(words.iter().map(|word| Use::Provided(helper_name(word).into())));
    page.uses.sort_unstable();
    page.uses.dedup();
}

/// What `./name` or `../name` means in a template.
pub fn beside(project: &Project, from: FileId, name: &str) -> Option<Vec<Node>> {
    let path = join(parent(&from), name).filter(|_| name.starts_with('.') && EXTENSIONS.contains(&extension(&from)))?;
    Some(project.nodes(project.id(&path)?).collect())
}

/// Joins a script's declarations to the templates that they render.
pub fn bind(project: &Project, file: FileId, bound: &mut Bound) {
    for (id, decl) in project.facts(file).numbered() {
        for mark in decl.marks.iter().filter(|mark| mark.kind == MarkKind::View) {
            let views = spell(project, file, &mark.value).into_iter().flat_map(|name| rendered(project, &name));
            bound.uses.extend(views.flat_map(|view| project.nodes(view)).map(|view| (id, view)));
        }
    }
}

/// Where the server looks for views is not known, so a name may start in any folder.
fn rendered(project: &Project, name: &str) -> Vec<FileId> {
    let name = name.trim_start_matches(['.', '/']);
    let views = project.published(ANY_VIEW).into_iter().map(|view| view.file);
    let is_below = |folder: &str, view: FileId| {
        let whole = format!("/{view}");
        let plain = whole.rsplit_once('.').map_or("", |(plain, _)| plain);
        let paths = [&whole, plain, plain.strip_suffix("/index").unwrap_or(plain)];
        paths.iter().any(|path| fits(&format!("{HOLE}{folder}/{name}"), path))
    };
    let fitting: Vec<_> = views.filter(|&view| letter_count(name) == 0 || is_below("", view)).collect();
    let at_top: Vec<_> = fitting.iter().copied().filter(|&view| is_below("/views", view)).collect();
    if at_top.is_empty() || has_hole(name) { fitting } else { at_top }
}
