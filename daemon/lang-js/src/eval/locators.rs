//! The things that test code seeks on the page, and the chains of them that it acts on.

use base::pattern::{HOLE_STR, is_blank, letter_count, product, squeeze};
use facts::{At, Choice, Drive, ElementKind, Sought, SoughtId, SoughtKind};

use super::presses::{Nameless, kind_of};
use super::selectors::Part;
use super::subjects::Subject;
use super::value::Locator;
use super::{Interpreter, Value, selectors};

/// Roles whose names are short labels, and seldom data.
const LABELLED_ROLES: &[&str] =
    &["button", "link", "tab", "menuitem", "heading", "checkbox", "radio", "switch", "textbox"];

const CONTROL_ROLES: &[&str] = &[
    "button",
    "checkbox",
    "radio",
    "switch",
    "textbox",
    "searchbox",
    "combobox",
    "option",
    "tab",
    "menuitem",
    "slider",
];

impl Interpreter<'_> {
    /// Notes something to look for, which counts once the locator is used. Gives indexes into the trace's drives.
    pub(super) fn seek(&mut self, kind: SoughtKind, value: &Value, is_substring: bool) -> Vec<usize> {
        let mut drives = Vec::new();
        for option in value.options().iter().filter(|option| **option != Value::Undefined) {
            // The app names the same key, unless it splits it from its namespace in another place.
            if let Value::Message(key) = option {
                drives.push(self.add_drive(Sought { kind, pattern: key.as_str().into() }, None));
            }
            let mut patterns: Vec<_> = option.patterns().iter().map(|pattern| squeeze(pattern)).collect();
            if is_substring && !matches!(option, Value::Regex(..)) {
                patterns = product(&product(&[HOLE_STR.into()], &patterns), &[HOLE_STR.into()]);
            }
            let first = drives.len();
            drives.extend(
                patterns
                    .into_iter()
                    .map(|pattern| self.add_drive(Sought { kind, pattern: pattern.into() }, option.origin())),
            );
            if matches!(option, Value::Regex(..)) && drives.len() > first + 1 {
                let choice = drives[first..].iter().map(|&drive| [self.trace.drives[drive].sought].into());
                self.note_choice(&drives[first..], Some(choice.collect()));
            }
        }
        drives
    }

    /// Something on the page that has no name here, such as the first link.
    pub(super) fn seek_anything(&mut self) -> Vec<usize> {
        vec![self.add_any_drive(Sought { kind: SoughtKind::Text, pattern: HOLE_STR.into() }, None)]
    }

    pub(super) fn seek_selector(&mut self, selector: &Value) -> Vec<usize> {
        let attributes = self.runner.map_or(&[][..], |runner| runner.test_id_attributes);
        let mut drives = Vec::new();
        for option in selector.options() {
            for (part, choice) in option.spellings().iter().flat_map(|text| selectors::parts(text, attributes)) {
                let first = drives.len();
                match part {
                    Part::Sought(sought) => drives.push(self.add_drive(sought, option.origin())),
                    Part::Named { role, name } => {
                        let drive = self.add_drive(name, option.origin());
                        self.give_role(drive, &[role]);
                        drives.push(drive);
                    }
                    Part::Around(sought) => {
                        drives.push(self.add_drive(sought, option.origin()));
                        self.steps.around.extend(drives.last());
                    }
                    Part::Link(target) => self.mention(&target, option.origin()),
                    Part::Unnamed => drives.extend(self.seek_anything()),
                }
                self.note_choice(&drives[first..], choice);
            }
        }
        drives
    }

    fn note_choice(&mut self, drives: &[usize], choice: Option<Choice>) {
        drives.iter().for_each(|&drive| self.trace.drives[drive].choice.clone_from(&choice));
    }

    /// The receiver's chain, narrowed by what a selector names and by further drives.
    pub(super) fn selected(&mut self, receiver: &Value, selector: &Value, drives: Vec<usize>) -> Value {
        let found = self.narrowed(receiver, drives.clone());
        if let Value::Locator(id) = found {
            let locator = &mut self.heap.locators[id];
            locator.nameless = selector.texts().iter().find_map(|text| selectors::nameless(text));
            locator.kind = selectors::kind(&selector.spellings());
            // `getByLabel` may have found a region, and no field.
            if locator.kind == ElementKind::Link && std::mem::take(&mut locator.is_control) {
                locator.targets.clone_from(&locator.own);
            }
            let mut links = selector.spellings();
            locator.is_computed |= self.glue.is_some() && links.iter().any(|text| is_blank(text));
            links.retain(|text| selectors::may_find_any_link(text));
            locator.is_in_content = links.iter().any(|text| selectors::is_in_content(text));
            // The links inside something that has a name are known by its owner. An alternative's name says nothing.
            let has_alternatives = selector.options().len() > 1 || links.iter().any(|text| selectors::is_a_list(text));
            let said = &locator.drives[..locator.drives.len() - if has_alternatives { drives.len() } else { 0 }];
            locator.is_link |= !links.is_empty() && name_nothing(said, &self.trace.drives);
        }
        found
    }

    fn give_role(&mut self, drive: usize, roles: &[String]) {
        let drive = &mut self.trace.drives[drive];
        drive.has_role = roles.iter().all(|role| LABELLED_ROLES.contains(&role.as_str()));
        drive.is_link = roles.iter().any(|role| role == "link");
    }

    /// Of something that has a name, though that may be computed.
    fn add_drive(&mut self, sought: Sought, origin: Option<At>) -> usize {
        if self.glue.is_some() && is_blank(&sought.pattern) {
            self.steps.computed.insert(self.trace.drives.len());
        }
        self.add_any_drive(sought, origin)
    }

    fn add_any_drive(&mut self, sought: Sought, origin: Option<At>) -> usize {
        let (at, is_shared) = (origin.unwrap_or(self.at), self.is_shared);
        let sought = *self.soughts.entry(sought).or_insert_with_key(|sought| SoughtId::of(sought.clone()));
        self.trace.drives.push(Drive {
            has_role: false,
            sought,
            at,
            is_used: false,
            is_clicked: false,
            may_be_link: false,
            is_link: false,
            holds_nameless_link: false,
            holds_nameless_button: false,
            is_required: false,
            is_typed_in: false,
            is_probed: false,
            choice: None,
            is_shared,
        });
        self.trace.drives.len() - 1
    }

    /// A query of the Testing Library kind, which Playwright shares: `getByRole`, `findAllByText`.
    pub(super) fn seek_by(&mut self, name: &str, args: &[Value], is_exact_by_default: bool) -> Option<Vec<usize>> {
        let by = ["getBy", "getAllBy", "findBy", "findAllBy", "queryBy", "queryAllBy"]
            .iter()
            .find_map(|prefix| name.strip_prefix(prefix))?;
        let (first, options) = (args.first()?, args.get(1).cloned().unwrap_or(Value::Undefined));
        let is_substring = self.get(&options, "exact") != Value::Bool(true)
            && (!is_exact_by_default || self.get(&options, "exact") == Value::Bool(false));
        Some(match by {
            "TestId" => self.seek(SoughtKind::TestId, first, false),
            "Role" => match self.get(&options, "name") {
                Value::Undefined if first.texts().iter().any(|role| role == "link") => self.seek_anything(),
                name => {
                    let mut drives = self.seek(SoughtKind::Text, &name, is_substring);
                    if first.texts().iter().any(|role| role == "link" || role == "tab") {
                        for label in name.texts().iter().filter_map(|name| before_a_count(name)) {
                            let guessed = self.seek(SoughtKind::Text, &Value::text(label), false);
                            self.steps.guessed.extend(&guessed);
                            drives.extend(guessed);
                        }
                    }
                    drives.iter().for_each(|&drive| self.give_role(drive, &first.texts()));
                    drives
                }
            },
            "Text" | "Label" | "LabelText" | "Placeholder" | "PlaceholderText" | "AltText" | "Title" => {
                self.seek(SoughtKind::Text, first, is_substring)
            }
            _ => return None,
        })
    }

    /// The receiver's chain, narrowed by further drives.
    pub(super) fn narrowed(&mut self, receiver: &Value, drives: Vec<usize>) -> Value {
        let mut locator =
            if let Value::Locator(id) = receiver { self.heap.locators[*id].clone() } else { Locator::default() };
        if !drives.is_empty() {
            locator.own = drives.iter().copied().filter(|drive| !self.steps.around.contains(drive)).collect();
        }
        if !drives.is_empty() && !locator.is_control {
            locator.targets.clone_from(&locator.own);
            // What lies in a link that may be any may lie in any.
            locator.is_link &= [&locator.drives, &drives].iter().all(|own| name_nothing(own, &self.trace.drives));
        }
        if let Subject::Yield(_) = locator.subject {
            locator.subject = Subject::Other;
        }
        locator.nameless = locator.nameless.filter(|_| drives.is_empty());
        locator.is_computed |= drives.iter().any(|&drive| self.steps.computed.contains(&drive));
        locator.drives.extend(drives);
        self.heap.locator(locator)
    }

    /// The result of a query of the Testing Library kind. A button or a field is no link, whatever its name.
    pub(super) fn queried(&mut self, receiver: &Value, drives: Vec<usize>, name: &str, args: &[Value]) -> Value {
        let is_control = match () {
            () if name.ends_with("Role") => args[0].texts().iter().any(|role| CONTROL_ROLES.contains(&role.as_str())),
            () => name.contains("Label") || name.contains("Placeholder"),
        };
        let found = self.narrowed(receiver, drives.clone());
        if let Value::Locator(id) = found {
            let locator = &mut self.heap.locators[id];
            let is_a_link = name.ends_with("Role") && args[0].texts().iter().any(|role| role == "link");
            let may_be_any =
                !name.ends_with("Role") && !is_control && name_nothing(&locator.drives, &self.trace.drives);
            locator.is_link = is_a_link || may_be_any || locator.is_link && !is_control;
            let roles = if name.ends_with("Role") { args[0].texts() } else { Vec::new() };
            locator.kind = if let [role] = &roles[..] { kind_of(role) } else { ElementKind::Any };
            locator.nameless = roles.iter().find_map(|role| Nameless::of(role)).filter(|_| drives.is_empty());
            (locator.is_control, locator.targets) = (is_control, if is_control { Vec::new() } else { drives });
        }
        found
    }

    pub(super) fn use_locator(&mut self, locator: usize, is_clicked: bool, is_required: bool) {
        let mut is_nameless = false;
        for &target in &self.heap.locators[locator].targets {
            self.trace.drives[target].may_be_link |= is_clicked;
            is_nameless |= base::pattern::letter_count(&self.trace.drives[target].sought.pattern) == 0;
        }
        for &drive in &self.heap.locators[locator].drives {
            let drive = &mut self.trace.drives[drive];
            drive.is_used = true;
            drive.is_clicked |= is_clicked;
            drive.holds_nameless_link |= is_clicked && is_nameless;
            drive.is_required |= is_required;
        }
        self.steps.find(&self.heap.locators[locator].drives);
        if is_clicked {
            self.note_click(locator);
        }
    }

    pub(super) fn use_drives(&mut self, drives: Vec<usize>, is_clicked: bool, is_required: bool) {
        if let Value::Locator(locator) = self.narrowed(&Value::Undefined, drives) {
            self.use_locator(locator, is_clicked, is_required);
        }
    }
}

fn name_nothing(own: &[usize], drives: &[Drive]) -> bool {
    own.iter().all(|&drive| letter_count(&drives[drive].sought.pattern) == 0)
}

/// `Groups`, of a tab that is called `Groups 2` or `Groups (2)`.
fn before_a_count(name: &str) -> Option<&str> {
    let (label, count) = name.rsplit_once(' ')?;
    count.trim_matches(['(', ')']).parse::<u32>().is_ok().then_some(label)
}
