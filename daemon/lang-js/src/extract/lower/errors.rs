//! What is kept of code that does not parse. The grammar rejects some valid TypeScript, so this is ordinary input.

use facts::Recovery;

use super::{Node, Source};
use crate::extract::syntax::{Expr, Import, ImportForm, Line, Script};
use crate::extract::tokens::Tokens;

/// At the start of a line, these begin a statement of the module.
const TOP_LEVEL_WORDS: &[&str] =
    &["import ", "export ", "const ", "let ", "var ", "function ", "async ", "class ", "enum "];

impl Source<'_> {
    /// An error costs only the statement that holds it, unless it may have moved the statements' bounds.
    pub(super) fn recover(&self, script: &mut Script, root: Node, tokens: Option<&mut Tokens>) {
        let Some(error) = first_error(root) else { return };
        let mut damaged: Vec<_> = root.children().filter(|&node| first_error(node).is_some()).collect();
        let is_contained = !root.is_error() && damaged.iter().all(|&node| self.keeps_its_bounds(node));
        if is_contained && (script.problem.is_none() || script.recovery == Recovery::ByDeclaration) {
            script.recovery = Recovery::ByDeclaration;
        } else {
            script.recovery = Recovery::AsWhole;
            damaged = vec![root];
            self.salvage_imports(script);
        }
        script.problem = Some(format!("it has a syntax error at line {}", self.line(error)));
        for &node in &damaged {
            script.salvaged.push((self.span(node).start, words(self.text(node), self.line(node))));
        }
        // Text may have been taken for a comment.
        if let Some(tokens) = tokens {
            damaged.iter().for_each(|&node| tokens.push(self.span(node).start, self.text(node)));
        }
    }

    fn keeps_its_bounds(&self, statement: Node) -> bool {
        let text = self.text(statement);
        let is_decorated = text.starts_with('@');
        let mut later_starts =
            text.lines().skip(1).filter(|line| TOP_LEVEL_WORDS.iter().any(|word| line.starts_with(word)));
        let is_followed_on_its_own_line = statement
            .next_sibling()
            .is_none_or(|next| next.is_extra() && !next.is_error() || self.before(next).ends_with('\n'));
        let may_declare_names = statement.kind() == "import_statement"
            || statement.kind() == "export_statement"
                && ["declaration", "value"].iter().all(|field| statement.child_by_field_name(field).is_none());
        !statement.is_error()
            && !may_declare_names
            && is_followed_on_its_own_line
            && later_starts.nth(usize::from(is_decorated)).is_none()
    }

    /// A syntax error can swallow imports, and a lost import is a lost edge: take whatever is quoted like one.
    fn salvage_imports(&self, script: &mut Script) {
        for specifier in quoted_after(self.text, &["from", "import", "import(", "require("]) {
            script.imports.push(Import { specifier: specifier.into(), line: self.line, form: ImportForm::ReExportAll });
        }
    }
}

fn first_error(node: Node) -> Option<Node> {
    // The grammar makes up a `!` to take type arguments on a tagged template, and loses nothing by it.
    if !node.has_error() || node.is_type_only() || node.kind() == "!" {
        return None;
    }
    if node.is_error() {
        return Some(node);
    }
    node.children().find_map(first_error)
}

/// The quoted texts that follow one of these words.
fn quoted_after<'t>(text: &'t str, words: &[&str]) -> Vec<&'t str> {
    let pieces: Vec<_> = text.split(['"', '\'']).collect();
    let introduces = |before: &str| words.iter().any(|word| before.trim_end().ends_with(word));
    pieces.windows(2).filter(|pair| introduces(pair[0])).map(|pair| pair[1]).collect()
}

/// Every name, string and loaded module in the text, as an expression that uses it.
fn words(text: &str, first_line: Line) -> Vec<Expr> {
    let mut names: Vec<_> = text.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)).collect();
    names.retain(|name| name.starts_with(|first: char| !first.is_numeric()));
    names.sort_unstable();
    names.dedup();
    let mut found: Vec<_> = names.into_iter().map(|name| Expr::Name(name.into())).collect();
    for (text, line) in text.lines().zip(first_line..) {
        let strings = ['"', '\'', '`'].into_iter().flat_map(|quote| text.split(quote).skip(1).step_by(2));
        found.extend(strings.map(|string| Expr::Str(string.into(), line)));
    }
    let load = |specifier: &str| Expr::call("import", vec![Expr::Str(specifier.into(), first_line)], first_line);
    found.extend(
        quoted_after(text, &["await import(", "=> import(", "return import(", "require("]).into_iter().map(load),
    );
    found
}
