//! What is kept of code that had to be mended.

use facts::Recovery;
use oxc_ast::ast::{Declaration, Statement};
use oxc_span::{GetSpan, Span};

use super::Reader;
use super::module::with_decorators;
use super::parse::Parsed;
use crate::extract::syntax::{Expr, Import, ImportForm, Script};
use crate::extract::tokens::Tokens;

/// At the start of a line, these begin a statement of the module.
const TOP_LEVEL_WORDS: &[&str] =
    &["import ", "export ", "const ", "let ", "var ", "function ", "async ", "class ", "enum "];

impl Reader<'_> {
    /// An error costs only the statement that holds it, unless it may have moved the statements' bounds.
    pub fn recover(&self, script: &mut Script, parsed: &Parsed, tokens: Option<&mut Tokens>) {
        let Some(error) = parsed.error else { return };
        let holders = parsed.mended.iter().map(|&stretch| self.holder(&parsed.program.body, stretch));
        let is_open = script.problem.is_none() || script.recovery == Recovery::ByDeclaration;
        let mut damaged = holders.collect::<Option<Vec<_>>>().filter(|_| is_open).unwrap_or_default();
        damaged.dedup();
        if damaged.is_empty() {
            script.recovery = Recovery::AsWhole;
            damaged.push(Span::new(0, self.source.text.len() as u32));
            self.salvage_imports(script);
        } else {
            script.recovery = Recovery::ByDeclaration;
        }
        script.problem = Some(format!("it has a syntax error at line {}", self.line(&error)));
        script.salvaged.extend(damaged.iter().map(|&stretch| (self.span(&stretch).start, self.words(stretch))));
        // What was overwritten has no tokens.
        if let Some(tokens) = tokens {
            damaged.iter().for_each(|stretch| tokens.push(self.span(stretch).start, self.text(stretch)));
        }
    }

    /// The statement that a mended stretch lies in, if it is one declaration and has swallowed no other.
    fn holder(&self, statements: &[Statement], stretch: Span) -> Option<Span> {
        let statement = statements.get(statements.partition_point(|statement| statement.span().end < stretch.end))?;
        let declared = match statement {
            Statement::ExportDeclaration(export) => Some(&export.declaration),
            Statement::ExportDefaultDeclaration(_) => None,
            _ if statement.is_module_declaration() => return None,
            _ => statement.as_declaration(),
        };
        let names_end = match declared {
            Some(Declaration::VariableDeclaration(it)) if let [only] = &it.declarations[..] => only.id.span().end,
            Some(Declaration::VariableDeclaration(_)) => return None,
            _ => declared.and_then(Declaration::id).map_or(statement.span().start, |id| id.span.end),
        };
        let at = with_decorators(statement);
        let text = self.text(&at);
        let mut later_starts =
            text.lines().skip(1).filter(|line| TOP_LEVEL_WORDS.iter().any(|word| line.starts_with(word)));
        (names_end < stretch.start && later_starts.nth(usize::from(text.starts_with('@'))).is_none()).then_some(at)
    }

    /// A repair can blank an import, and a lost import is a lost edge: take whatever is quoted like one.
    fn salvage_imports(&self, script: &mut Script) {
        let line = self.source.line;
        for specifier in quoted_after(self.source.text, &["from", "import", "import(", "require("]) {
            script.imports.push(Import { specifier: specifier.into(), line, form: ImportForm::ReExportAll });
        }
    }

    /// Every name, string and loaded module in the stretch, as an expression that uses it.
    pub fn words(&self, stretch: Span) -> Vec<Expr> {
        let (text, first_line) = (self.text(&stretch), self.line(&stretch));
        let mut names: Vec<_> =
            text.split(|letter: char| !letter.is_alphanumeric() && !"_$".contains(letter)).collect();
        names.retain(|name| name.starts_with(|first: char| !first.is_numeric()));
        names.sort_unstable();
        names.dedup();
        let mut found: Vec<_> = names.into_iter().map(|name| Expr::Name(name.into())).collect();
        for (text, line) in text.lines().zip(first_line..) {
            let strings = ['"', '\'', '`'].into_iter().flat_map(|quote| text.split(quote).skip(1).step_by(2));
            found.extend(strings.map(|string| Expr::Str(string.into(), line)));
        }
        let load = |specifier: &str| Expr::call("import", vec![Expr::Str(specifier.into(), first_line)], first_line);
        found.extend(quoted_after(text, &["import(", "require("]).into_iter().map(load));
        found
    }
}

/// The quoted texts that follow one of these words.
fn quoted_after<'t>(text: &'t str, words: &[&str]) -> Vec<&'t str> {
    let pieces: Vec<_> = text.split(['"', '\'']).collect();
    let introduces = |before: &str| words.iter().any(|word| before.trim_end().ends_with(word));
    pieces.windows(2).filter(|pair| introduces(pair[0])).map(|pair| pair[1]).collect()
}
