use super::*;
use crate::ids::FileId;
use crate::repo_path::RepoPath;

/// Each file holds the path of another, which need not exist.
#[derive(Debug, Clone, Default, PartialEq)]
struct Revision {
    listing: Listing,
    texts: Table<FileId, String>,
    targets: Table<FileId, Option<FileId>>,
    users: Index<FileId, FileId>,
    in_lib: Cell<usize>,
    notes: Notes,
}

fn file(path: &str) -> FileId {
    FileId::of(RepoPath::new(path))
}

fn updated(old: &Revision, edits: &[(&str, Option<&str>)]) -> (Revision, Work) {
    let edits: Vec<_> = edits.iter().map(|&(path, text)| (file(path), text)).collect();
    let those = |is_there: bool| {
        let flipped =
            edits.iter().filter(|(file, text)| text.is_some() == is_there && old.texts.contains(*file) != is_there);
        flipped.map(|(file, _)| *file).collect::<Vec<_>>()
    };
    let (mut new, mut update) = (old.clone(), Update::new(*old == Revision::default()));
    new.listing = update.relist(&old.listing, &those(true), &those(false));
    new.texts = update.set("texts", &old.texts, &edits, |_, text| text.map(str::to_owned));
    new.targets = update.derive("targets", &old.targets, &new.texts, |file| new.listing.id(new.texts[file].trim()));
    new.users = update.invert("users", &old.users, &new.targets, |user, target| Vec::from_iter(target.zip(Some(user))));
    new.in_lib = update.compute("in lib", &old.in_lib, || new.listing.starting_with("lib/").len());
    new.notes = update.carry_over(&old.notes, &Notes::default());
    (new, update.into_work())
}

fn start() -> Revision {
    updated(&Revision::default(), &[("a", Some("lib/x")), ("b", Some("lib/y")), ("lib/x", Some(""))]).0
}

#[test]
fn a_lookup_that_found_nothing_is_redone_when_the_file_appears() {
    let old = start();
    let (new, work) = updated(&old, &[("lib/y", Some(""))]);
    assert_eq!(new.users.items(file("lib/y")), [file("b")]);
    assert_eq!((work.on("targets"), *new.in_lib.value()), (Some(2), 2));
    assert_eq!(old.users.items(file("lib/y")), [], "the old revision stays as it was");
}

#[test]
fn an_equal_value_stops_the_work() {
    let (_, work) = updated(&start(), &[("a", Some(" lib/x "))]);
    assert_eq!([work.on("targets"), work.on("users"), work.on("in lib")], [Some(1), Some(0), Some(0)]);
}

#[test]
fn removed_rows_leave_every_table() {
    let (new, _) = updated(&start(), &[("b", Some("a")), ("lib/x", None)]);
    assert_eq!(new, updated(&Revision::default(), &[("a", Some("lib/x")), ("b", Some("a"))]).0);
}

#[test]
fn a_note_lasts_until_what_it_read_changes() {
    let old = start();
    assert_eq!(*old.notes.recall("length of a", || old.texts[file("a")].len()), 5);
    let (same, _) = updated(&old, &[("b", Some(""))]);
    assert_eq!(same.notes.known::<usize>("length of a").as_deref(), Some(&5));
    assert_eq!(updated(&same, &[("a", Some(""))]).0.notes.known::<usize>("length of a"), None);
}

#[test]
#[should_panic(expected = "a phase read a table that comes after it")]
fn reading_a_later_table_is_refused() {
    let old = start();
    Update::new(false).compute("early", &Cell::default(), || *old.in_lib.value());
}
