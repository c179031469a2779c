//! The edits between two versions of a spec, each in its bucket. Knows no other file.

mod align;
mod expected;
mod find;
mod project;
mod step;
#[cfg(test)]
mod tests;

use e2e_impactd_proto::heal::{Bucket, Edit};

use self::align::{Pairing, align};
pub use self::expected::Expectation;
use self::step::{Find, Role, Step, Usage};
use crate::syntax::{Chain, Kind, Node, Source, api};

/// How much of an edit's code is shown.
const SHOWN_CHARACTERS: usize = 200;
const FOCUSING: [&str; 3] = ["only", "fit", "fdescribe"];

#[derive(Debug, Clone)]
pub struct Change {
    pub edit: Edit,
    /// Where an expected value or its matcher changed.
    pub expectation: Option<Expectation>,
    /// The old and the new locator of the element that the edit is about.
    pub element: Option<(String, String)>,
}

/// Empty where only layout, comments or types differ, or tests are added. What is not recognised is `flow-data`.
pub fn compare(path: &str, old: &[u8], new: &[u8]) -> Vec<Change> {
    if old == new {
        return Vec::new();
    }
    let (old, new) = match (Source::parse(path, old), Source::parse(path, new)) {
        (Ok(old), Ok(new)) => (old, new),
        (Err(problem), _) | (_, Err(problem)) => return vec![whole_file(&format!("not compared: {problem}"))],
    };
    let mut comparison = Comparison { old: &old, new: &new, changes: Vec::new(), adds_tests: false };
    if new.has_errors && !old.has_errors {
        comparison.changes.push(whole_file("the spec no longer parses"));
    }
    comparison.steps(&project::project(&old.resolved), &project::project(&new.resolved), None);
    if comparison.changes.is_empty() && !comparison.adds_tests {
        comparison.rearranged_constants();
    }
    comparison.changes
}

/// An edit that has no one place.
pub fn whole_file(what: &str) -> Change {
    let edit = Edit { bucket: Bucket::FlowData, what: what.to_owned(), line: 1, old: None, new: None };
    Change { edit, expectation: None, element: None }
}

struct Comparison<'a> {
    old: &'a Source,
    new: &'a Source,
    changes: Vec<Change>,
    /// New tests are no edit, and bring their own constants and helpers.
    adds_tests: bool,
}

/// The old and new chain that hold the parts being compared, which say more than a lone argument does.
type Context<'a> = Option<(&'a Step, &'a Step)>;

impl Comparison<'_> {
    fn steps(&mut self, old: &Step, new: &Step, context: Context) {
        if old.hash == new.hash {
            return;
        }
        let shown = context.unwrap_or((old, new));
        match (&old.role, &new.role) {
            (Role::Find(old_find), Role::Find(new_find)) => self.finds((old, new), old_find, new_find, shown),
            (Role::Timing, Role::Timing) => self.report(Bucket::Locator, "timeout changed", shown, None),
            (Role::Wait { sleep: true }, Role::Wait { sleep: true }) => match (duration(old), duration(new)) {
                (Some(before), Some(after)) if after < before => {
                    self.report(Bucket::FlowData, "wait shortened", (old, new), None)
                }
                _ => self.report(Bucket::Locator, "wait lengthened", (old, new), None),
            },
            (Role::Check { expected: before }, Role::Check { expected: after }) => {
                if let Some((bucket, what, expectation)) = expected::checks((&old.label, before), (&new.label, after)) {
                    self.report(bucket, what, shown, Some(expectation));
                }
                self.lists(old, new, context);
            }
            (Role::Section, Role::Section) => {
                if old.label != new.label {
                    let (old_head, new_head) = (self.old.line(old.source.line()), self.new.line(new.source.line()));
                    self.push(
                        Bucket::FlowData,
                        section_change(&new.label),
                        new.source.line(),
                        Some(old_head.into()),
                        Some(new_head.into()),
                    );
                }
                self.lists(old, new, None);
            }
            _ if old.label != new.label => self.report(Bucket::FlowData, "data or code changed", shown, None),
            (Role::Block, _) => self.lists(old, new, None),
            (Role::Chain, _) => self.lists(old, new, context.or(Some((old, new)))),
            // An import: the name is the same, so show where it comes from.
            _ if new.source.kind == Kind::Name => self.lists(old, new, None),
            _ => self.lists(old, new, context),
        }
    }

    fn finds(&mut self, locators: (&Step, &Step), old: &Find, new: &Find, shown: (&Step, &Step)) {
        let is_checked = old.usage != Usage::Handled || new.usage != Usage::Handled;
        if old.actor.is_some() && new.actor.is_some() && old.actor != new.actor {
            self.report(Bucket::FlowData, "step moved to another page", shown, None);
        } else if new.usage == Usage::Bare && old.texts.is_empty() && !new.texts.is_empty() {
            self.report(Bucket::FlowData, "assertion added", shown, None);
        } else if let Some((bucket, what, expectation)) = expected::texts(&old.texts, &new.texts).filter(|_| is_checked)
        {
            self.report(bucket, what, shown, Some(expectation));
        } else {
            self.report(Bucket::Locator, "locator changed", locators, None);
        }
    }

    fn lists(&mut self, old: &Step, new: &Step, context: Context) {
        let pairings = align(&old.children, &new.children);
        let differing: Vec<(&Step, &Step)> = pairings
            .iter()
            .filter_map(|pairing| match pairing {
                Pairing::Both(old, new) if old.hash != new.hash => Some((*old, *new)),
                _ => None,
            })
            .collect();
        for pairing in &pairings {
            match pairing {
                Pairing::Both(before, after)
                    if matches!(new.role, Role::Block) && is_moved(before, after, &differing) =>
                {
                    self.report(Bucket::FlowData, "steps reordered", (before, after), None);
                }
                Pairing::Both(before, after) => self.steps(before, after, context),
                Pairing::Gap(removed, added) => self.gap(removed, added, context),
            }
        }
    }

    fn gap(&mut self, removed: &[Step], added: &[Step], context: Context) {
        let (removed_waits, removed): (Vec<&Step>, Vec<&Step>) = removed.iter().partition(|step| step.only_waits());
        let (added_waits, added): (Vec<&Step>, Vec<&Step>) = added.iter().partition(|step| step.only_waits());
        let is_sleep = |step: &Step| matches!(step.role, Role::Wait { sleep: true });
        let waits_for_something = added_waits.iter().any(|step| matches!(step.role, Role::Wait { sleep: false }));
        for step in removed_waits {
            match step.role {
                Role::Timing => self.one_sided(Bucket::Locator, "timeout removed", Some(step), None, context),
                _ if is_sleep(step) && waits_for_something => {
                    self.one_sided(Bucket::Locator, "sleep replaced by a wait", Some(step), None, context)
                }
                _ => self.one_sided(Bucket::FlowData, "wait removed", Some(step), None, context),
            }
        }
        for step in added_waits {
            let what = if matches!(step.role, Role::Timing) { "timeout added" } else { "wait added" };
            self.one_sided(Bucket::Locator, what, None, Some(step), context);
        }
        let mut added = added;
        // Beside a removal, it may be the old test in a new form.
        if removed.is_empty() && context.is_none() && added.iter().any(|step| is_harmless_test(step)) {
            self.adds_tests = true;
            added.retain(|step| !is_harmless_test(step) && step.source.kind != Kind::Declare);
        }
        if let ([before], [after]) = (&*removed, &*added) {
            let what = if before.asserts() { "assertion replaced" } else { "data or code changed" };
            return self.report(Bucket::FlowData, what, context.unwrap_or((before, after)), None);
        }
        for step in removed {
            self.one_sided(Bucket::FlowData, &format!("{} removed", noun(step, context)), Some(step), None, context);
        }
        for step in added {
            match &step.role {
                Role::Find(find) if find.usage == Usage::Handled || find.texts.is_empty() => {
                    self.one_sided(Bucket::Locator, "locator narrowed", None, Some(step), context);
                }
                _ if is_skip(step) => self.one_sided(Bucket::FlowData, "test skipped", None, Some(step), context),
                _ => self.one_sided(
                    Bucket::FlowData,
                    &format!("{} added", noun(step, context)),
                    None,
                    Some(step),
                    context,
                ),
            }
        }
    }

    /// The test does what it did, but constants or helpers were added, renamed, dropped or left unused.
    fn rearranged_constants(&mut self) {
        let (old, new) = (declarations(&self.old.written), declarations(&self.new.written));
        let only_in = |these: &[&Node], those: &[&Node]| -> Vec<Node> {
            these
                .iter()
                .filter(|node| those.iter().all(|other| other.hash != node.hash))
                .map(|node| (*node).clone())
                .collect()
        };
        let bucket = |declaration: &Node| {
            let is_locator =
                declaration.binding().is_some_and(|(_, value)| !find::runs(&Chain::of(value), false).is_empty());
            if is_locator { Bucket::Locator } else { Bucket::FlowData }
        };
        for node in only_in(&old, &new) {
            self.push(bucket(&node), "constant removed or changed", node.line(), Some(self.old.show(&node)), None);
        }
        for node in only_in(&new, &old) {
            self.push(bucket(&node), "constant added or changed", node.line(), None, Some(self.new.show(&node)));
        }
        if self.changes.is_empty() && without_imports(&self.old.written) != without_imports(&self.new.written) {
            self.changes.push(whole_file("code rearranged"));
        }
    }

    fn one_sided(&mut self, bucket: Bucket, what: &str, old: Option<&Step>, new: Option<&Step>, context: Context) {
        if let Some(shown) = context {
            return self.report(bucket, what, shown, None);
        }
        let line = old.or(new).map_or(1, |step| step.source.line());
        self.push(
            bucket,
            what,
            line,
            old.map(|step| self.old.show(&step.source)),
            new.map(|step| self.new.show(&step.source)),
        );
    }

    fn report(&mut self, bucket: Bucket, what: &str, (old, new): (&Step, &Step), expectation: Option<Expectation>) {
        let element = old.element().zip(new.element()).map(|(old, new)| (self.old.show(old), self.new.show(new)));
        let edit =
            edit(bucket, what, new.source.line(), Some(self.old.show(&old.source)), Some(self.new.show(&new.source)));
        self.add(Change { edit, expectation, element });
    }

    fn push(&mut self, bucket: Bucket, what: &str, line: u32, old: Option<String>, new: Option<String>) {
        self.add(Change { edit: edit(bucket, what, line, old, new), expectation: None, element: None });
    }

    fn add(&mut self, change: Change) {
        if change.expectation.is_some() || self.changes.iter().all(|known| known.edit != change.edit) {
            self.changes.push(change);
        }
    }
}

/// Long code is cut around the first place where old and new differ.
fn edit(bucket: Bucket, what: &str, line: u32, old: Option<String>, new: Option<String>) -> Edit {
    let common = old
        .as_ref()
        .zip(new.as_ref())
        .map_or(0, |(old, new)| old.chars().zip(new.chars()).take_while(|(a, b)| a == b).count());
    let skipped = if common > SHOWN_CHARACTERS * 3 / 4 { common - SHOWN_CHARACTERS / 4 } else { 0 };
    let cut = |code: String| {
        let mut rest = code.chars().skip(skipped);
        let shown: String = rest.by_ref().take(SHOWN_CHARACTERS).collect();
        format!("{}{shown}{}", if skipped > 0 { "…" } else { "" }, if rest.next().is_some() { "…" } else { "" })
    };
    Edit { bucket, what: what.to_owned(), line, old: old.map(cut), new: new.map(cut) }
}

/// Two clicks that trade places look like two changed locators, but each is found again on the other side.
/// Positions that all shift by one are found again too, so those count only if they come full circle.
fn is_moved(old: &Step, new: &Step, differing: &[(&Step, &Step)]) -> bool {
    let successor =
        |step: &Step| differing.iter().find(|(before, _)| before.hash == step.hash).map(|(_, after)| *after);
    if old.hash == new.hash || old.only_waits() || successor(new).is_none() {
        return false;
    }
    let without_numbers = |step: &Step| -> Vec<_> {
        step.source.descendants().filter(|node| node.kind != Kind::Number).map(|node| node.text.clone()).collect()
    };
    let mut circle = std::iter::successors(Some(new), |step| successor(step)).take(differing.len());
    without_numbers(old) != without_numbers(new) || circle.any(|step| step.hash == old.hash)
}

fn duration(sleep: &Step) -> Option<f64> {
    let numbers = sleep.source.descendants().filter(|node| node.kind == Kind::Number);
    let mut numbers = numbers.filter_map(|number| number.text.parse::<f64>().ok()).peekable();
    numbers.peek().is_some().then(|| numbers.product())
}

fn section_change(name: &str) -> &'static str {
    match name.rsplit('.').next().unwrap_or(name) {
        "skip" | "fixme" | "xit" | "xtest" | "xdescribe" | "xcontext" | "xspecify" => "test skipped",
        last if FOCUSING.contains(&last) => "other tests switched off",
        "fail" => "test expected to fail",
        _ => "test declared differently",
    }
}

/// A test or a group that leaves the others running.
fn is_harmless_test(step: &Step) -> bool {
    let section = |node: &Node| api::section(&Chain::of(node.without_await()));
    let is_focused = |node: &Node| {
        let chain = Chain::of(node);
        let mut names = chain.root.name().into_iter().chain(chain.links.iter().map(|link| link.name));
        section(node).is_some() && names.any(|name| FOCUSING.contains(&name))
    };
    matches!(section(&step.source), Some(api::Section::Test | api::Section::Group))
        && !step.source.descendants().any(is_focused)
}

fn is_skip(step: &Step) -> bool {
    Chain::of(step.source.without_await()).links.last().is_some_and(|last| last.calls(&["skip", "fixme"]))
}

fn noun(step: &Step, context: Context) -> &'static str {
    match api::section(&Chain::of(step.source.without_await())) {
        Some(api::Section::Hook) => "hook",
        Some(api::Section::Test | api::Section::Group) => "test",
        _ if step.asserts() => "assertion",
        _ if context.is_some() && !step.label.ends_with("()") => "input",
        _ => "step",
    }
}

/// The declarations that hold no other.
fn declarations(program: &Node) -> Vec<&Node> {
    let is_innermost = |node: &Node| node.descendants().skip(1).all(|inner| inner.binding().is_none());
    program
        .descendants()
        .filter(|node| node.kind == Kind::Declare && !is_import(node) && node.binding().is_some() && is_innermost(node))
        .collect()
}

fn without_imports(program: &Node) -> Vec<u64> {
    program.children.iter().filter(|node| !is_import(node)).map(|node| node.hash).collect()
}

fn is_import(node: &Node) -> bool {
    node.kind == Kind::Declare && &*node.text == "import"
}
