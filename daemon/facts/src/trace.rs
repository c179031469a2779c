//! What test code does, as recorded by the interpreter.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::ids::Id;
use base::pattern::{HOLE, shown};
use e2e_impactd_proto::terms::Signal;

use crate::{At, FileId, Method, Node};

pub type SoughtId = Id<Sought>;

base::interned!(Sought);

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Trace {
    /// The test-side declarations that run, each with the place that leads to it.
    pub touched: BTreeMap<Node, At>,
    /// Every file that was loaded.
    pub read: BTreeSet<FileId>,
    pub drives: Vec<Drive>,
    pub urls: Vec<UrlUse>,
    pub leaps: Vec<Leap>,
    /// Where it first hands the page to code that is not known.
    pub hands_page_at: Option<At>,
    /// Where a feature first clicks something that a table or a parameter names, in a way that is not followed.
    pub clicks_by_data_at: Option<At>,
    pub titles: Vec<String>,
    pub tags: BTreeSet<String>,
    /// Where the code could not be followed, so that it may do anything.
    pub lost_at: Option<At>,
}

/// Something on the page that test code looks for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Drive {
    pub sought: SoughtId,
    pub at: At,
    pub is_used: bool,
    pub is_clicked: bool,
    pub is_typed_in: bool,
    /// Whether it is the very element clicked, and that may be a link.
    pub may_be_link: bool,
    /// Whether that is found as a link, by its role.
    pub is_link: bool,
    /// Whether something with no name is clicked inside it, and that may be a link.
    pub holds_nameless_link: bool,
    pub holds_nameless_button: bool,
    /// Whether it is the name of an element that has a role, such as a button, and so no text in a paragraph.
    pub has_role: bool,
    /// Whether the test fails without it: not so for an assertion of absence or a mere look.
    pub is_required: bool,
    /// Whether the test asks if it is there, and so may do without it.
    pub is_probed: bool,
    pub choice: Option<Choice>,
    /// Whether it comes from a hook that the whole suite shares.
    pub is_shared: bool,
}

/// The alternatives in `#a, #b .c` or `/Pay|Buy/`, each as all that it names. That may be nothing, as for `button`.
pub type Choice = Arc<[Box<[SoughtId]>]>;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sought {
    pub kind: SoughtKind,
    /// With holes. A search for a substring has one at each end.
    pub pattern: Box<str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SoughtKind {
    TestId,
    Id,
    Class,
    /// `name=value`.
    Attribute,
    Tag,
    Text,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct UrlUse {
    pub purpose: Purpose,
    pub pattern: Box<str>,
    pub at: At,
    pub is_shared: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Purpose {
    Visit,
    /// A URL assertion or wait.
    Expect,
    /// Any other string that looks like a URL.
    Mention,
    Request(Method),
    Intercept(Method),
}

/// A step that may open another screen, with the steps up to the next click, which say where it landed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leap {
    pub kind: LeapKind,
    pub at: At,
    /// What must then be on the page.
    pub found: Vec<SoughtId>,
    /// The URLs that are then expected.
    pub expected: Vec<Box<str>>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum LeapKind {
    Visit(Box<str>),
    /// A visit of a computed URL, after the test has read a mail.
    MailLink(Box<str>),
    /// A click on a link whose name is computed.
    Click {
        /// The translation key that it is computed from.
        key: Option<SoughtId>,
        /// Whether it is looked for inside something that has a name.
        is_enclosed: bool,
    },
    /// A click on or in something of this class, which many links may have.
    ClassClick(SoughtId),
    /// A click on something that is not found by its wording. The names that it has may be a library's, or computed.
    WordlessClick {
        names: Box<[SoughtId]>,
        kind: ElementKind,
    },
    /// A button, a field or a form is used, and neither it nor anything around it is named.
    Press,
    /// A key that any code may listen for, or Enter in a command palette.
    Hotkey,
}

/// What a locator says of its element, in the order of how far a click on that may lead.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ElementKind {
    /// A click only sets it or gives it the focus.
    Field,
    /// By its tag. A link may have a button's role.
    Button,
    #[default]
    Any,
    Link,
}

impl Drive {
    /// Those of its choice that do without it.
    pub fn alternatives(&self) -> impl Iterator<Item = &[SoughtId]> {
        let all = self.choice.iter().flat_map(|choice| choice.iter());
        all.map(|names| &**names).filter(|names| !names.contains(&self.sought))
    }
}

impl Leap {
    pub fn url(&self) -> Option<&str> {
        match &self.kind {
            LeapKind::Visit(url) | LeapKind::MailLink(url) => Some(url),
            _ => None,
        }
    }
}

impl Trace {
    /// Where it first clicks something, or uses a control that it does not name.
    pub fn first_click(&self) -> Option<At> {
        let clicks = self.drives.iter().filter(|drive| drive.is_clicked).map(|drive| drive.at);
        let presses = self.leaps.iter().filter(|leap| matches!(leap.kind, LeapKind::Press | LeapKind::Hotkey));
        clicks.chain(presses.map(|leap| leap.at)).next()
    }

    pub fn tidy(&mut self) {
        self.drives.retain(|drive| drive.is_used);
        self.drives.sort();
        self.drives.dedup();
        self.urls.sort();
        self.urls.dedup();
        self.leaps.sort();
        self.leaps.dedup();
        self.titles.sort();
        self.titles.dedup();
    }
}

impl SoughtKind {
    pub fn signal(self) -> Signal {
        match self {
            Self::TestId => Signal::TestId,
            Self::Text => Signal::Text,
            Self::Id | Self::Class | Self::Attribute | Self::Tag => Signal::Selector,
        }
    }
}

impl Sought {
    /// The pattern for people, without the holes at its ends.
    pub fn core(&self) -> String {
        shown(self.pattern.trim_matches(HOLE))
    }

    /// As a person would write it: `#total`, `.row`, `Pay now`.
    pub fn shown(&self) -> String {
        let value = self.core();
        match self.kind {
            SoughtKind::Id => format!("#{value}"),
            SoughtKind::Class => format!(".{value}"),
            SoughtKind::Attribute => format!("[{value}]"),
            SoughtKind::TestId | SoughtKind::Tag | SoughtKind::Text => value,
        }
    }
}
