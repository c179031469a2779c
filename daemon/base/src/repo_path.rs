//! Paths inside a repository.

use std::borrow::{Borrow, Cow};
use std::ffi::OsStr;
use std::fmt::{self, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Comes before the two hexadecimal digits of a byte that is not UTF-8.
const ESCAPE: char = char::REPLACEMENT_CHARACTER;

/// A path relative to the repository root, with `/` between its parts and no `.` or `..`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepoPath(Arc<str>);

impl RepoPath {
    /// `path` must already be in normal form, as git stores it.
    pub fn new(path: &str) -> Self {
        Self(path.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// A name or a path as text. Bytes that are not UTF-8 are spelled out, so that no two names become one.
pub fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes)
        && (text.is_ascii() || !text.contains(ESCAPE))
    {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text += &chunk.valid().replace(ESCAPE, "\u{fffd}EF\u{fffd}BF\u{fffd}BD");
        for byte in chunk.invalid() {
            let _ = write!(text, "{ESCAPE}{byte:02X}");
        }
    }
    text.into()
}

/// Undoes [`from_bytes`].
pub fn to_bytes(path: &str) -> Cow<'_, [u8]> {
    let Some((head, rest)) = path.split_once(ESCAPE) else { return path.as_bytes().into() };
    let mut bytes = head.as_bytes().to_vec();
    for piece in rest.split(ESCAPE) {
        match piece.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
            None => bytes.extend(format!("{ESCAPE}{piece}").bytes()),
        }
    }
    bytes.into()
}

/// Where `path` is, in the working tree at `root`.
pub fn on_disk(root: &Path, path: &str) -> PathBuf {
    #[cfg(unix)]
    return root.join(<OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(&to_bytes(path)));
    #[cfg(not(unix))]
    return root.join(&*String::from_utf8_lossy(&to_bytes(path)));
}

/// The path of what lies at `relative` from the root, whichever separator the system has.
pub fn from_relative(relative: &Path) -> String {
    relative.iter().fold(String::new(), |folder, name| child(&folder, name))
}

/// The path of what `folder` lists as `name`.
pub fn child(folder: &str, name: &OsStr) -> String {
    let name = from_bytes(name.as_encoded_bytes());
    if folder.is_empty() { name.into_owned() } else { [folder, "/", &name].concat() }
}

/// The folder that holds `path`; empty at the root.
pub fn parent(path: &str) -> &str {
    split_at_last(path, b'/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    split_at_last(path, b'/').map_or(path, |(_, name)| name)
}

/// What follows the last dot of the file name; empty if there is none.
pub fn extension(path: &str) -> &str {
    split_at_last(file_name(path), b'.').map_or("", |(_, extension)| extension)
}

/// The file name without its extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    split_at_last(name, b'.').map_or(name, |(stem, _)| stem)
}

/// The path up to its last dot.
pub fn without_extension(path: &str) -> &str {
    split_at_last(path, b'.').map_or(path, |(bare, _)| bare)
}

/// `rsplit_once`, without the cost of setting up a search that ends after a few bytes.
fn split_at_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    let at = text.bytes().rposition(|byte| byte == separator)?;
    Some((&text[..at], &text[at + 1..]))
}

/// The folder of an index file, which stands for it, or else the path itself.
pub fn folder_if_index(path: &str) -> &str {
    if stem(path) == "index" { parent(path) } else { path }
}

/// `path` as seen from `folder`, if it lies below it.
pub fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// `relative` resolved against `folder`, in normal form; none if it leaves the repository.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            part => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The folders that hold `path`, innermost first, ending with the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(parent(path)), |folder| (!folder.is_empty()).then(|| parent(folder)))
}

impl Deref for RepoPath {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for RepoPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
