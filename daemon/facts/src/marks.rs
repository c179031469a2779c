//! The signals that a declaration carries: its ids, texts, URLs and other strings.

use bincode::{Decode, Encode};

use crate::{Line, Name};

#[derive(Debug, Clone, PartialEq, Eq, Encode, Decode)]
pub struct Mark {
    pub kind: MarkKind,
    /// With holes and symbols.
    pub value: Name,
    pub line: Line,
    /// For a link or redirect, how many of the marks before it label the same element.
    pub label_marks: u16,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum MarkKind {
    TestId,
    Id,
    /// Class names, with spaces between them.
    Classes,
    /// `name=value`.
    Attribute,
    /// A custom element.
    Tag,
    /// A component that may get a click on the element whose id or label is on this line: that one, or one inside.
    Inner,
    /// What a link shows beside the wording that stands in it.
    Filling(Filling),
    /// The same for a form or an element with a handler, and for a link that is or holds a button.
    ButtonFilling(Filling),
    /// Text that is shown.
    Text,
    /// All the texts inside a link or a button as one. Other markup may show the same, so it is never found lost.
    JoinedText,
    /// Any other string: it may be shown, or be a key or a file name.
    String,
    /// A string that looks like a URL, whatever it is used for.
    Path,
    /// A folder whose files are read.
    Folder,
    Link,
    /// A navigation that may happen as soon as a screen is loaded.
    Redirect,
    /// Middleware serves this URL in the place of the one that was asked for.
    Rewrite,
    /// A server opens this URL in a browser of its own, as for a PDF.
    Opens,
    /// A route's name, as in `{ name: 'cart' }`, or constants that may spell its path, wherever they are handed.
    Place,
    /// A path to which middleware is limited.
    Guards,
    /// A navigation that code makes when something is clicked or submitted.
    Navigation,
    Request(Method),
    /// A word that is given to `get`, `post` or the like. It is a request in code that uses a client.
    Word(Method),
    /// The setting that gives a client its base URL.
    Client,
    /// A script, a style or a picture that is requested with the page. Most are files, and no route's.
    Load,
    /// A form that is posted to the URL of whichever page shows it.
    Submission,
    /// A server answers with a template that is not traced.
    View,
    /// A chain of members that may name a procedure: `trpc.users.list`.
    Chain,
    /// The REST path that OpenAPI metadata gives to a procedure.
    Serves(Method),
    /// A word that is handed to a translator, and so may name a group of messages. A hole if the group is computed.
    MessageGroup,
    /// The path in `createFileRoute(path)`.
    FileRoute,
    /// A further path that a page gives itself, or its name.
    RouteAlias,
    /// A prefix of the app's URLs.
    BasePath,
    DefaultLocale,
}

/// Each may also be any before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Filling {
    /// A value that is computed, such as a user's name.
    Data,
    /// Markup that is written elsewhere: a component's, a function's or a template's.
    Markup,
    /// Whatever the link's component is given as its content.
    Slot,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Encode, Decode)]
pub enum Method {
    Any,
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

impl MarkKind {
    pub fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::JoinedText)
    }

    /// See [`Self::Inner`].
    pub fn may_name_a_component(self) -> bool {
        matches!(self, Self::TestId | Self::Id | Self::Text)
    }

    pub fn leads_away(self) -> bool {
        matches!(self, Self::Link | Self::Redirect | Self::Rewrite | Self::Navigation)
    }

    pub fn is_url(self) -> bool {
        self.leads_away() || self.is_request()
    }

    pub fn is_request(self) -> bool {
        matches!(self, Self::Request(_) | Self::Load)
    }
}

impl Method {
    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::Get, Self::Post, Self::Put, Self::Patch, Self::Delete];
        all.into_iter().find(|method| method.as_str().eq_ignore_ascii_case(name))
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Any => "",
            Self::Get => "GET",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }

    pub fn allows(self, other: Self) -> bool {
        self == Self::Any || other == Self::Any || self == other
    }
}
