//! Strings: how they are put together, and what the code around them says they are.

use base::pattern::{HOLE, has_hole};
use facts::MarkKind;
use facts::program::{Piece, Reference, Root, Text};
use lang_server::syntax::Branch;
use lang_server::{tables, templates, text};
use tree_sitter::Node;

use super::{IMPORTED, Reader};
use crate::commands::CALLED;
use crate::frameworks::{django, orm};
use crate::keys;
use crate::modules::INSTALLED;

const TRANSLATORS: &[&str] = &["_", "gettext", "gettext_lazy", "ugettext_lazy"];
const REVERSERS: &[&str] = &["reverse", "reverse_lazy", "url_for", "resolve_url", "url_path_for"];
const ATTRIBUTE_READERS: &[&str] = &["getattr", "hasattr", "attrgetter", "methodcaller"];
const TASK_SENDERS: &[&str] = &["send_task", "signature"];
const MODULE_LOADERS: &[&str] = &["import_module", "__import__", "import_string", "run_module", "locate"];
const MODULE_FINDERS: &[&str] =
    &["iter_modules", "walk_packages", "find_modules", "spec_from_file_location", "autodiscover_modules", "run_path"];
const TABLE_NAMES: &[&str] = &["__tablename__", "db_table", "secondary"];
const MAX_CONSTANT_BYTES: usize = 200;
pub(super) const MAX_OPTIONS: usize = 32;

impl<'t> Reader<'t> {
    /// What is known of an expression as a string. Nothing is noted.
    pub(super) fn fold(&self, node: Node<'t>) -> Text {
        let all = |parts: Vec<Node<'t>>| parts.into_iter().map(|part| self.fold(part)).collect::<Vec<_>>();
        match node.kind() {
            "string" => self.fold_string(node),
            "concatenated_string" | "parenthesized_expression" => all(node.parts()).concat(),
            "binary_operator" => match (self.out.text_of(node, "operator"), &node.parts()[..]) {
                ("+", parts) => all(parts.to_vec()).concat(),
                ("%", &[format, given]) if format.kind() == "string" => text::printed(
                    &text::pattern(&self.fold(format)),
                    all(if given.kind() == "tuple" { given.parts() } else { vec![given] }),
                ),
                _ => text::hole(),
            },
            "identifier" => match self.local(self.out.text(node)) {
                Some(local) => {
                    local.text.clone().filter(|text| text.len() < MAX_CONSTANT_BYTES).unwrap_or_else(text::hole)
                }
                None => text::constant(Reference::name(self.out.text(node))),
            },
            "attribute"
                if self.last_name(node).starts_with(char::is_uppercase)
                    || self.out.text(node).starts_with("settings.") =>
            {
                let mut names = self.out.text(node).split('.');
                let first = self.named(names.next().unwrap_or("")).swap_remove(0);
                text::constant(names.fold(first, Reference::member))
            }
            "call" => self.fold_call(node),
            _ => text::hole(),
        }
    }

    fn fold_string(&self, node: Node<'t>) -> Text {
        let is_raw = self.out.text(node).split(['"', '\'']).next().is_some_and(|prefix| prefix.contains(['r', 'R']));
        let piece = |part: Node<'t>| match part.kind() {
            "string_content" if is_raw => text::literal(self.out.text(part)),
            "string_content" if self.out.text(node).starts_with(['f', 'F']) => {
                text::literal(&text::unescaped(self.out.text(part)).replace("{{", "{").replace("}}", "}"))
            }
            "string_content" => text::literal(&text::unescaped(self.out.text(part))),
            "interpolation" => part.field("expression").map_or_else(text::hole, |inner| self.fold(inner)),
            _ => Text::new(),
        };
        let pieces: Text = node.parts().into_iter().flat_map(piece).collect();
        if pieces.is_empty() { text::literal("") } else { pieces }
    }

    fn fold_call(&self, call: Node<'t>) -> Text {
        let (name, first) = (self.callee_name(call), self.argument(call, Some(0), &[]));
        if let (true, Some(key)) = (TRANSLATORS.contains(&name), first) {
            return vec![Piece::Translated(text::pattern(&self.fold(key)).into())];
        }
        // What the environment may override is most often left as it is.
        if let (true, Some(default)) =
            (self.out.text_of(call, "function").contains("env"), self.argument(call, Some(1), &["default"]))
        {
            return self.fold(default);
        }
        let Some(format) = self.format_of(call) else { return text::hole() };
        let mut given = call.parts_of("arguments").into_iter().map(|argument| self.fold(argument));
        let (pattern, mut folded) = (text::pattern(&self.fold(format)), Text::new());
        let mut rest = pattern.as_str();
        while let Some((before, (field, after))) =
            rest.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        {
            folded.extend(text::literal(before));
            folded.extend(given.next().filter(|_| field.is_empty()).unwrap_or_else(text::hole));
            rest = after;
        }
        [folded, text::literal(rest)].concat()
    }

    /// The string in `"…".format(…)`.
    fn format_of(&self, call: Node<'t>) -> Option<Node<'t>> {
        call.field("function")?
            .field("object")
            .filter(|format| format.kind() == "string" && self.callee_name(call) == "format")
    }

    /// True if the call fills in a format, which is then accounted for.
    pub(super) fn note_format(&mut self, call: Node<'t>) -> bool {
        let Some(format) = self.format_of(call) else { return false };
        self.out.format(self.out.text(format));
        self.note_string(&self.fold(call), call);
        true
    }

    /// A literal or a sum, which is marked as a whole.
    pub(super) fn string(&mut self, node: Node<'t>) -> Vec<Reference> {
        let folded = self.fold(node);
        let is_string = text::has_literal(&folded);
        if is_string {
            self.note_string(&folded, node);
        }
        let mut operands = node.parts();
        while let Some(operand) = operands.pop() {
            match operand.kind() {
                "string" | "concatenated_string" if is_string => operands.extend(operand.parts()),
                "binary_operator" if is_string && self.out.text_of(operand, "operator") == "+" => {
                    operands.extend(operand.parts())
                }
                "string_start" | "string_content" | "string_end" => {}
                _ => self.visit(operand),
            }
        }
        vec![if is_string { Root::Foreign } else { Root::Unknown }.into()]
    }

    fn note_string(&mut self, folded: &Text, node: Node<'t>) {
        let pattern = text::pattern(folded);
        let around = || node.parent().map_or("", |around| around.kind());
        let is_tested = || {
            node.parent().and_then(|list| list.parent()).is_some_and(|call| self.callee_name(call).ends_with("swith"))
        };
        let is_listed = || matches!(around(), "list" | "tuple" | "set");
        let is_one_of_many = || is_listed() && !node.parent().is_some_and(|row| self.out.has_a_label(row));
        let is_compared =
            pattern.contains('/') && (is_one_of_many() || around() == "comparison_operator" || is_tested());
        // The choices of a field are not rendered by its migration.
        if self.is_migration && self.function.is_none() && templates::is_file_name(&pattern) {
            return;
        }
        self.out.string(folded, is_compared, node);
        // Django puts its app's label before a model's name.
        for (_, model) in tables::written_in_query(&pattern).filter_map(|table| table.rsplit_once('_')) {
            if self.origins.values().any(|origin| origin.starts_with("django")) {
                self.out.refer_to_key(&tables::key(model));
            }
        }
        let is_name = |name: &str| {
            name.starts_with(|first: char| first.is_alphabetic() || first == '_' || first == HOLE)
                && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_' || letter == HOLE)
        };
        if pattern.starts_with(HOLE) || !pattern.split(['.', ':']).all(is_name) {
            return;
        }
        if self.is_settings && !has_hole(&pattern) {
            self.out.import(&format!("{INSTALLED}{pattern}"), Some(self.out.current), node);
        }
        if pattern.contains(['.', ':']) && !templates::is_file_name(&pattern) {
            self.out.import(&pattern.replace(':', ".").replace(HOLE, ""), Some(self.out.current), node);
            self.out.refer(Root::Files(format!("{IMPORTED}{pattern}").into()).into());
        } else if self.function.is_none() && !self.is_migration && is_listed() {
            // Serializers, admin pages and exports list a model's methods among its fields.
            match &self.listed_model {
                Some(model) => self.out.refer(model.clone().member(&pattern)),
                None if self.class.is_some() => self.out.guess_at_key(&keys::member(&pattern)),
                None if self.is_settings => {}
                None => self.out.guess_at_key(&keys::property(&pattern)),
            }
        }
    }

    /// Notes what a call does with its strings. Gives what `is_redirecting` was before its arguments.
    pub(super) fn note_strings(&mut self, call: Node<'t>) -> bool {
        let (name, was_redirecting) = (self.callee_name(call), self.is_redirecting);
        let callee = if name == "as_view" { self.out.text_of(call, "function") } else { name };
        let redirects = callee.to_lowercase().contains("redirect");
        self.note_lookups(call, name);
        self.is_redirecting |= redirects;
        let Some(first) = self.argument(call, Some(0), &["url", "to", "viewname", "location"]) else {
            return was_redirecting;
        };
        if django::RELATIONS.contains(&name) && !self.is_migration && self.out.text(call).contains("CASCADE") {
            let model = self.out.text(first).trim_matches(['"', '\'']).rsplit('.').next().unwrap_or("");
            self.out.publish(&keys::deleted_with(model), self.out.current);
        }
        let string = |node: Node<'t>| {
            Some(node).filter(|node| node.kind() == "string").map(|node| text::pattern(&self.fold(node)))
        };
        let last = call.parts_of("arguments").into_iter().take(2).rev().find_map(string).or_else(|| string(first));
        let key = match (string(first), last) {
            _ if self.is_migration => None,
            (_, Some(model)) if django::RELATIONS.contains(&name) => {
                self.out.refer_to_key(&tables::key(model.split('.').next().unwrap_or("")));
                Some(keys::class(model.rsplit('.').next().unwrap_or("")))
            }
            (_, Some(member)) if ATTRIBUTE_READERS.contains(&name) => {
                self.out.guess_at_key(&keys::member(&member));
                None
            }
            (Some(task), _) if TASK_SENDERS.contains(&name) => Some(keys::task(&task)),
            (Some(table), _) if name.eq_ignore_ascii_case("table") => {
                self.out.publish(&keys::model_of(&table), self.out.current);
                Some(tables::key(&table))
            }
            _ => None,
        };
        key.into_iter().for_each(|key| self.out.refer_to_key(&key));
        self.out.traits().finds_modules |= MODULE_FINDERS.contains(&name)
            || MODULE_LOADERS.contains(&name) && text::pattern(&self.fold(first)).starts_with([HOLE, '.']);
        if name.contains("render") || name.ends_with("_template") || name == "TemplateResponse" {
            self.note_template_folders(call);
        }
        if name == "call_command" {
            self.out.refer(Root::Files(format!("{CALLED}{}", text::pattern(&self.fold(first))).into()).into());
        }
        if redirects || REVERSERS.contains(&name) {
            let kind = if self.is_redirecting { MarkKind::Redirect } else { MarkKind::Navigation };
            self.options_of(first).into_iter().for_each(|target| self.mark_target(kind, target));
        }
        was_redirecting
    }

    /// An expression, and those that it may be: its branches, a lookup's default, and what its variables are given.
    pub(super) fn options_of(&self, whole: Node<'t>) -> Vec<Node<'t>> {
        let (mut options, mut done) = (vec![whole], 0);
        while let Some(&option) = options.get(done).filter(|_| done < MAX_OPTIONS) {
            done += 1;
            options.extend(match (option.kind(), &option.parts()[..]) {
                ("conditional_expression", &[one, _, other]) => vec![one, other],
                ("boolean_operator" | "parenthesized_expression", parts) => parts.to_vec(),
                ("call", _) if matches!(self.callee_name(option), "get" | "pop") => {
                    Vec::from_iter(self.argument(option, Some(1), &["default"]))
                }
                ("identifier", _) => self.local(self.out.text(option)).map_or_else(Vec::new, |it| it.strings.clone()),
                _ => Vec::new(),
            });
        }
        options
    }

    fn note_lookups(&mut self, call: Node<'t>, callee: &str) {
        let (takes_lookups, is_migration) = (orm::takes_lookups(callee), self.is_migration);
        for argument in call.parts_of("arguments").into_iter().filter(|_| !is_migration) {
            let path = match argument.kind() {
                "keyword_argument" => self.out.text_of(argument, "name"),
                "string" => self.out.text(argument).trim_matches(['"', '\'', '-']),
                _ => continue,
            };
            if takes_lookups || path.contains("__") && !path.contains(' ') {
                path.split("__")
                    .filter(|step| !step.is_empty())
                    .for_each(|step| self.out.refer_to_key(&keys::relation(step)));
            }
        }
    }

    /// The names that a loop goes through, if it reads members by a name.
    pub(super) fn note_listed_members(&mut self, around: Node<'t>, items: Node<'t>) {
        if ATTRIBUTE_READERS.iter().any(|reader| self.out.text(around).contains(reader)) {
            for name in items.parts().into_iter().filter(|item| item.kind() == "string") {
                self.out.guess_at_key(&keys::member(&text::pattern(&self.fold(name))));
            }
        }
    }

    /// In `render(f"parts/{name}")` the extension is computed too.
    fn note_template_folders(&mut self, call: Node<'t>) {
        let items =
            |given: Node<'t>| if matches!(given.kind(), "tuple" | "list") { given.parts() } else { vec![given] };
        for given in call.parts_of("arguments").into_iter().take(2).flat_map(items) {
            let pattern = text::pattern(&self.fold(given));
            if pattern.starts_with(char::is_alphabetic) && pattern.contains('/') && pattern.ends_with(HOLE) {
                self.out.refer(Root::Files(pattern.into()).into());
            }
        }
    }

    /// Notes what the name of a variable or an argument says of its string.
    pub(super) fn note_setting(&mut self, name: &str, value: Option<Node<'t>>) {
        let Some(value) = value.filter(|value| value.kind() == "string") else { return };
        if django::REDIRECT_NAMES.contains(&name) || name.ends_with("REDIRECT_URL") || name == "LOGIN_URL" {
            self.mark_target(MarkKind::Redirect, value);
        } else if name == "AUTH_USER_MODEL" {
            let model = text::pattern(&self.fold(value));
            self.out.refer_to_key(&keys::class(model.rsplit('.').next().unwrap_or("")));
        } else if TABLE_NAMES.contains(&name) {
            let table = text::pattern(&self.fold(value));
            self.out.refer_to_key(&tables::key(&table));
            match name {
                "secondary" => self.out.refer_to_key(&keys::model_of(&table)),
                _ => self.out.publish(&keys::model_of(&table), self.out.current),
            }
        }
    }

    /// A URL, or the name of a route.
    fn mark_target(&mut self, kind: MarkKind, target: Node<'t>) {
        let folded = self.fold(target);
        let value = text::value(&folded);
        if value.contains('/') || !text::has_literal(&folded) && facts::symbols::has_symbol(&value) {
            self.out.mark(kind, &value, target);
        } else if target.kind() == "string" && text::has_literal(&folded) {
            self.out.mark(kind, &templates::route_link(&text::pattern(&folded)), target);
        }
    }
}

/// Whether a constant is worth keeping for the routes and links that may be made of it.
pub(super) fn may_be_path(text: &[Piece]) -> bool {
    let pattern = text::pattern(text);
    pattern.len() < MAX_CONSTANT_BYTES && !pattern.contains(['\n', ' '])
}
