//! What an expression can be, when nothing is run.

use std::rc::Rc;

use base::pattern;
use base::pattern::HOLE_STR;
use facts::{At, ElementKind, FileId};
use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::presses::Nameless;
use super::subjects::Subject;
use crate::extract::syntax::{Class, Function};

/// Starts an absolute path inside the repository, such as `__dirname`.
pub const ROOT: char = '\u{3}';
/// A value with more options than this may also be anything.
const MAX_OPTIONS: usize = 200;
/// Of a longer text that code puts together, the rest is a hole.
const MAX_TEXT_BYTES: usize = 4 << 10;

/// Lists, objects, functions and locators are indexes into the interpreter's [`Heap`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Value {
    /// Anything, the repository's own objects included.
    Unknown,
    /// Something that a library made, with the names by which it was reached: `page.request`.
    External(SmolStr),
    Undefined,
    Bool(bool),
    /// With holes; and where it was first passed to a function, which is the best place to show for it.
    Text(SmolStr, Option<At>),
    Regex(SmolStr, Rc<str>),
    /// The translation of this key.
    Message(SmolStr),
    List(usize),
    Object(usize),
    Function(usize),
    Class(usize),
    Module(FileId),
    Locator(usize),
    /// Playwright's `test`, with its fixtures.
    Test(usize),
    /// A fixture's `use`, which adds its argument to a list.
    Yield(usize),
    Any(Rc<[Value]>),
}

#[derive(Default)]
pub struct Heap<'a> {
    pub lists: Vec<Vec<Value>>,
    pub objects: Vec<Object>,
    pub closures: Vec<Closure<'a>>,
    pub classes: Vec<ClassValue<'a>>,
    pub scopes: Vec<Scope<'a>>,
    pub locators: Vec<Locator>,
    pub tests: Vec<Vec<(SmolStr, Value)>>,
}

#[derive(Default)]
pub struct Object {
    pub props: Vec<(SmolStr, Value)>,
    pub class: Option<usize>,
    /// What a key that is not listed may be, after a spread of something unknown or a computed key.
    pub rest: Option<Value>,
    /// Whether a member that its class lacks may be another's.
    pub is_proxied: bool,
}

#[derive(Clone)]
pub struct Closure<'a> {
    pub function: &'a Function,
    pub scope: usize,
    pub this: Option<Value>,
    pub is_getter: bool,
}

#[derive(Clone)]
pub struct ClassValue<'a> {
    pub class: &'a Class,
    /// In which `super` is the parent.
    pub scope: usize,
    pub parent: Value,
    /// Those that have been assigned to its static fields, by name.
    pub instances: Vec<(SmolStr, Value)>,
}

pub struct Scope<'a> {
    pub file: FileId,
    pub parent: Option<usize>,
    pub names: Vec<(&'a str, Value)>,
}

/// A locator, a Cypress chain, or an assertion on either.
#[derive(Clone, Default)]
pub struct Locator {
    /// Indexes into the trace's drives.
    pub drives: Vec<usize>,
    /// Those of the last step that has any, without the names around its element.
    pub own: Vec<usize>,
    /// The same, if that step may find a link.
    pub targets: Vec<usize>,
    pub is_control: bool,
    /// What the last step says of its element by a tag, a type or a role.
    pub kind: ElementKind,
    /// Whether the last step finds a link, or says too little to rule one out.
    pub is_link: bool,
    pub nameless: Option<Nameless>,
    pub is_negated: bool,
    /// After `cy.url()` or `cy.location()`.
    pub is_location: bool,
    /// It was found in a way that is not followed, as by jQuery or a plugin.
    pub is_untraced: bool,
    pub subject: Subject,
    /// Whether a selector looks for a link inside a screen's own content.
    pub is_in_content: bool,
    /// Whether it is a feature's, and nothing is known of a name or a selector in it.
    pub is_computed: bool,
}

impl Value {
    pub fn text(text: &str) -> Self {
        Self::Text(text.into(), None)
    }

    pub fn external() -> Self {
        Self::External("".into())
    }

    pub fn any(mut values: Vec<Value>) -> Self {
        values.dedup();
        if values.len() == 1 && !matches!(values[0], Self::Any(_)) {
            return values.swap_remove(0);
        }
        // The options of one value differ already, and a variable that gathers values has many.
        let (first, rest) = values.split_first().map_or((&[][..], &[][..]), |(first, rest)| (first.options(), rest));
        let mut options = first.to_vec();
        let mut seen = FxHashSet::default();
        for option in rest.iter().flat_map(Value::options) {
            if options.len() >= MAX_OPTIONS {
                options.extend((!options.contains(&Self::Unknown)).then_some(Self::Unknown));
                break;
            }
            if seen.insert(option) && !first.contains(option) {
                options.push(option.clone());
            }
        }
        Self::of_distinct(options)
    }

    fn of_distinct(mut options: Vec<Value>) -> Self {
        if options.len() > 1 { Self::Any(options.into()) } else { options.pop().unwrap_or(Self::Undefined) }
    }

    pub fn options(&self) -> &[Value] {
        if let Self::Any(options) = self { options } else { std::slice::from_ref(self) }
    }

    pub fn is_known(&self) -> bool {
        !matches!(self, Self::Unknown | Self::External(_) | Self::Message(_) | Self::Undefined)
    }

    pub fn may_be_undefined(&self) -> bool {
        self.options().contains(&Self::Undefined)
    }

    /// The options that are strings.
    pub fn texts(&self) -> Vec<String> {
        self.options()
            .iter()
            .filter_map(|option| if let Self::Text(text, _) = option { Some(text.to_string()) } else { None })
            .collect()
    }

    /// The value as part of a string: a hole where it is not known.
    pub fn spellings(&self) -> Vec<String> {
        let mut spellings = self.texts();
        if spellings.is_empty()
            || self.options().iter().any(|option| !matches!(option, Self::Text(..) | Self::Undefined))
        {
            spellings.push(HOLE_STR.to_owned());
        }
        spellings
    }

    /// The value as something to search for, where a regular expression is as good as a string.
    pub fn patterns(&self) -> Vec<String> {
        let each = |option: &Value| match option {
            Self::Regex(source, _) => pattern::from_regex(source),
            Self::Undefined if self.options().len() > 1 => Vec::new(),
            other => other.spellings(),
        };
        self.options().iter().flat_map(each).collect()
    }

    pub fn origin(&self) -> Option<At> {
        self.options().iter().find_map(|option| if let Self::Text(_, origin) = option { *origin } else { None })
    }

    pub fn from_texts(texts: Vec<String>, origin: Option<At>) -> Self {
        let mut seen = FxHashSet::default();
        let distinct =
            texts.into_iter().map(|text| SmolStr::from(shortened(text))).filter(|text| seen.insert(text.clone()));
        let mut options: Vec<_> = distinct.map(|text| Self::Text(text, origin)).take(MAX_OPTIONS + 1).collect();
        options.iter_mut().skip(MAX_OPTIONS).for_each(|beyond| *beyond = Self::Unknown);
        Self::of_distinct(options)
    }

    pub fn passed_at(&self, at: At) -> Self {
        match self {
            Self::Text(text, None) => Self::Text(text.clone(), Some(at)),
            Self::Any(options) => Self::Any(options.iter().map(|option| option.passed_at(at)).collect()),
            other => other.clone(),
        }
    }
}

pub fn shortened(mut text: String) -> String {
    if text.len() > MAX_TEXT_BYTES {
        text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
        text += HOLE_STR;
    }
    text
}

impl<'a> Heap<'a> {
    pub fn list(&mut self, items: Vec<Value>) -> Value {
        self.lists.push(items);
        Value::List(self.lists.len() - 1)
    }

    pub fn object(&mut self, object: Object) -> Value {
        self.objects.push(object);
        Value::Object(self.objects.len() - 1)
    }

    pub fn closure(&mut self, closure: Closure<'a>) -> Value {
        self.closures.push(closure);
        Value::Function(self.closures.len() - 1)
    }

    pub fn locator(&mut self, locator: Locator) -> Value {
        self.locators.push(locator);
        Value::Locator(self.locators.len() - 1)
    }

    pub fn class_of(&self, instance: &Value) -> Option<usize> {
        if let Value::Object(id) = instance { self.objects[*id].class } else { None }
    }

    pub fn plain_test(&mut self) -> usize {
        self.tests.push(Vec::new());
        self.tests.len() - 1
    }

    pub fn scope(&mut self, parent: usize) -> usize {
        self.scopes.push(Scope { file: self.scopes[parent].file, parent: Some(parent), names: Vec::new() });
        self.scopes.len() - 1
    }
}

impl Object {
    pub fn own(&self, key: &str) -> Option<&Value> {
        self.props.iter().find(|(name, _)| &**name == key).map(|(_, value)| value)
    }

    pub fn set(&mut self, key: &str, value: Value) {
        match self.props.iter_mut().find(|(name, _)| &**name == key) {
            Some((_, slot)) => *slot = value,
            None => self.props.push((key.into(), value)),
        }
    }
}
