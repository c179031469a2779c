//! Finds code whose result is kept, so that on a server it runs for the first spec and serves the later ones.

use std::ops::Range;

use tree_sitter::Node;

use super::syntax::{self, field, is, last_name};
use super::{Parsed, TOP};

/// Wrappers and decorators that keep what a function returns, in lower case.
const MEMOISERS: &[&str] = &[
    "cache",
    "cache_page",
    "cacheable",
    "cached",
    "cached_property",
    "cachedeventhandler",
    "cachified",
    "definecachedeventhandler",
    "definecachedfunction",
    "get_or_set",
    "lazy",
    "lru_cache",
    "mem",
    "memoise",
    "memoize",
    "memoizeone",
    "moize",
    "once",
    "pmemoize",
    "remember",
    "singleton",
    "unstable_cache",
];
/// Methods that store their arguments in their receiver.
const STORERS: &[&str] = &["put", "set", "setdefault", "setex"];
/// Methods that call their argument at once.
const ITERATORS: &[&str] = &["filter", "find", "flatMap", "forEach", "from", "map", "reduce", "sort"];
const RECEIVERS: &[&str] = &["cls", "self", "this"];

/// Who gets the kept result.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Keeper {
    /// Whoever calls this function.
    Function(usize),
    /// Everyone, if it ran while the module was loaded.
    Module,
    /// Everyone, since a memoiser hides who asks.
    Memoiser,
}

#[derive(Default)]
pub struct Caches {
    kept: Vec<(Keeper, Range<usize>)>,
    writes: Vec<Write>,
    locals: Vec<Local>,
    /// Python's `global` and `nonlocal` statements.
    shared: Vec<(usize, Range<usize>)>,
}

struct Write {
    function: usize,
    root: Range<usize>,
    name: Range<usize>,
    value: Range<usize>,
    /// As `??=` does.
    tests_first: bool,
}

struct Local {
    function: usize,
    names: Range<usize>,
}

impl Caches {
    pub fn note(&mut self, node: Node, function: usize, offset: usize, text: &str) {
        let span = |node: Node| offset + node.start_byte()..offset + node.end_byte();
        let mut write = |target: Node, value: Node, tests_first| {
            let (root, name) = (span(syntax::root(target)), span(last_name(target).unwrap_or(target)));
            self.writes.push(Write { function, root, name, value: span(value), tests_first });
        };
        if is(node, syntax::ASSIGNMENTS) || node.kind() == "variable_declarator" {
            let Some(target) = field(node, &["left", "name"]) else { return };
            if let Some(value) = field(node, &["right", "value"]) {
                let operator = field(node, &["operator"]).map_or("=", |operator| &text[span(operator)]);
                write(target, value, matches!(operator, "??=" | "||="));
            }
            if node.kind() == "variable_declarator" || node.kind() == "assignment" && target.kind() == "identifier" {
                self.locals.push(Local { function, names: span(target) });
            }
        } else if is(node, &["global_statement", "nonlocal_statement"]) {
            self.shared.push((function, span(node)));
        } else if is(node, syntax::CALLS) {
            let (Some(name), Some(arguments)) = (last_name(node), field(node, &["arguments"])) else { return };
            let callee = &text[span(name)];
            let receiver = field(node, &["function"]).and_then(|callee| field(callee, &["object"]));
            if let Some(receiver) = receiver
                && STORERS.contains(&callee)
            {
                write(receiver, arguments, callee == "setdefault");
            }
            let is_listener = callee == "once" && arguments.named_child_count() > 1;
            if is_memoiser(callee) && !is_listener {
                self.kept.push((Keeper::Memoiser, span(arguments)));
            } else if function == TOP {
                self.kept.push((Keeper::Module, span(name)));
                self.kept.extend(ITERATORS.contains(&callee).then(|| (Keeper::Module, span(arguments))));
            }
        }
    }

    pub fn note_function(&mut self, node: Node, whole: Node, function: usize, offset: usize, text: &str) {
        let span = |node: Node| offset + node.start_byte()..offset + node.end_byte();
        self.locals.extend(field(node, &["parameters", "parameter"]).map(|all| Local { function, names: span(all) }));
        let before = std::iter::successors(node.prev_named_sibling(), Node::prev_named_sibling);
        let mut decorators = before.take_while(|before| before.kind() == "decorator").filter_map(last_name);
        if decorators.any(|name| is_memoiser(&text[span(name)])) {
            self.kept.push((Keeper::Memoiser, span(whole)));
        }
        let caller =
            node.parent().filter(|parent| parent.kind() == "parenthesized_expression").and_then(|p| p.parent());
        if caller.is_some_and(|caller| is(caller, syntax::CALLS)) {
            self.kept.push((Keeper::Module, span(whole)));
        }
    }

    /// A function keeps a value if it stores it in something that outlives the call, and that it also looks at.
    pub fn finish(mut self, parsed: &Parsed, text: &str) -> Vec<(Keeper, Range<usize>)> {
        let names_in = |span: Range<usize>| {
            let first = parsed.mentions.partition_point(|mention| mention.span.start < span.start);
            let inside = parsed.mentions[first..].iter().take_while(move |mention| mention.span.start < span.end);
            inside.map(|mention| &text[mention.span.clone()])
        };
        self.locals.sort_by_key(|local| local.function);
        self.writes.sort_by_key(|write| write.function);
        let is_local = |function: usize, name: &str| {
            let has = |span: &Range<usize>| names_in(span.clone()).any(|other| other == name);
            !RECEIVERS.contains(&name)
                && own(&self.locals, |local| local.function, function).iter().any(|local| has(&local.names))
                && !self.shared.iter().any(|(sharer, span)| *sharer == function && has(span))
        };
        for write in &self.writes {
            let (root, name) = (&text[write.root.clone()], &text[write.name.clone()]);
            let mut around = parsed.enclosing(write.function).take_while(|&at| at != TOP && !is_local(at, root));
            let looks = |&at: &usize| {
                write.tests_first || names_in(parsed.extents[at].body.clone()).filter(|n| *n == name).nth(1).is_some()
            };
            let Some(keeper) = around.find(looks) else { continue };
            // A flag or a callback's argument does not show what was computed, so all of it may have been.
            if keeper != write.function || text[write.value.clone()].eq_ignore_ascii_case("true") {
                self.kept.push((Keeper::Function(keeper), parsed.extents[keeper].body.clone()));
                continue;
            }
            let mut unused: Vec<_> = own(&self.writes, |write| write.function, keeper).iter().collect();
            let mut sources = vec![write.value.clone()];
            while let Some(source) = sources.pop() {
                let feeds = |other: &mut &Write| {
                    let mut targets = names_in(other.root.clone()).filter(|target| is_local(keeper, target));
                    targets.any(|target| names_in(source.clone()).any(|used| used == target))
                };
                sources.extend(unused.extract_if(.., feeds).map(|other| other.value.clone()));
                self.kept.push((Keeper::Function(keeper), source));
            }
        }
        self.kept.dedup();
        self.kept
    }
}

/// The rows of one function, among rows sorted by function.
fn own<T>(rows: &[T], function_of: impl Fn(&T) -> usize, function: usize) -> &[T] {
    let first = rows.partition_point(|row| function_of(row) < function);
    &rows[first..rows.partition_point(|row| function_of(row) <= function)]
}

fn is_memoiser(name: &str) -> bool {
    MEMOISERS.iter().any(|memoiser| memoiser.eq_ignore_ascii_case(name))
}
