//! What one commit says: its parents, its trailer, and the scripts that it touched.

use base::change::changed_files;
use base::library::Library;
use base::repo_path::{RepoPath, extension};
use base::snapshot::Snapshot;
use bincode::{Decode, Encode};
use e2e_impactd_proto::Result;
use e2e_impactd_proto::heal::Bucket;
use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::objs::commit::message::BodyRef;
use repo::git::unreadable;
use rustc_hash::{FxHashMap, FxHashSet};

/// Which scripts are specs depends on a config, and so can go stale: all that a runner could load are kept.
const SPEC_EXTENSIONS: &[&str] = &["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "coffee", "feature"];

/// An object's id, in a form that can be stored.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Encode, Decode)]
pub struct Id(Box<[u8]>);

#[derive(Debug, Clone, Encode, Decode)]
pub struct Commit {
    pub parents: Vec<Id>,
    /// The committer's date, and its offset from UTC.
    pub seconds: i64,
    pub offset: i32,
    pub bucket: Option<Bucket>,
    pub subject: String,
    /// Against the first parent; worked out only when a window needs them.
    pub touches: Option<Vec<Touch>>,
}

#[derive(Debug, Clone, Encode, Decode)]
pub struct Touch {
    /// Each side's path and content. A created file has no old side, and a deleted one no new side.
    pub old: Option<(String, Id)>,
    pub new: Option<(String, Id)>,
    /// False for a creation, a deletion, a pure rename and a clean merge.
    pub is_edit: bool,
}

impl Id {
    pub fn of(id: ObjectId) -> Self {
        Self(id.as_bytes().into())
    }

    pub fn object(&self) -> ObjectId {
        ObjectId::from_bytes_or_panic(&self.0)
    }
}

impl Commit {
    pub fn read(repo: &gix::Repository, id: ObjectId) -> Result<Self> {
        let failed = |error: &dyn std::fmt::Display| unreadable(format_args!("commit {id}"), error);
        let object = repo.find_commit(id).map_err(|error| failed(&error))?;
        let commit = object.decode().map_err(|error| failed(&error))?;
        let time = commit.time().unwrap_or_default();
        Ok(Self {
            parents: commit.parents().map(Id::of).collect(),
            seconds: time.seconds,
            offset: time.offset,
            bucket: commit.message().body.and_then(|body| bucket(body)),
            subject: commit.message_summary().to_string(),
            touches: None,
        })
    }

    pub fn date(&self) -> String {
        gix::date::Time::new(self.seconds, self.offset).format_or_unix(gix::date::time::format::ISO8601_STRICT)
    }
}

/// The highest bucket among a message's trailers.
fn bucket(body: &[u8]) -> Option<Bucket> {
    // git skips these lines, where gix gives up on the whole block.
    let lines = body.lines().filter(|line| !line.starts_with(b"#") && line.trim_end() != b"---");
    let body = gix::bstr::join("\n", lines);
    let trailers = BodyRef::from_bytes(&body).trailers();
    let values = trailers.filter(|trailer| trailer.token.eq_ignore_ascii_case(Bucket::TRAILER.as_bytes()));
    let buckets = [Bucket::Locator, Bucket::AssertionValue, Bucket::FlowData];
    values
        .filter_map(|trailer| {
            buckets.into_iter().find(|known| trailer.value.trim().eq_ignore_ascii_case(known.as_str().as_bytes()))
        })
        .max()
}

/// What a commit touched, and whether all the content needed to tell was at hand. A partial clone's is not fetched.
pub fn touches(
    library: &dyn Library,
    repo: &gix::Repository,
    id: ObjectId,
    parents: &[Id],
) -> Result<(Vec<Touch>, bool)> {
    let against = |parent: Option<&Id>| {
        let tree = |commit: ObjectId| repo.find_commit(commit)?.tree_id().map(gix::Id::detach);
        let mut sides = [Snapshot::new(), Snapshot::new()];
        let trees = [parent.map(|parent| tree(parent.object())).transpose()?, Some(tree(id)?)];
        differing_scripts(repo, trees, "", &mut sides).map(|()| sides)
    };
    let against = |parent| against(parent).map_err(|error| unreadable(format_args!("the files of commit {id}"), error));
    let [mut old, mut new] = against(parents.first())?;
    let others: Vec<_> = parents.iter().skip(1).map(|parent| against(Some(parent))).collect::<Result<_>>()?;

    let may_rename = old.keys().any(|path| !new.contains_key(path)) && new.keys().any(|path| !old.contains_key(path));
    let mut is_complete = !may_rename || old.values().chain(new.values()).all(|blob| repo.has_object(blob));
    if !is_complete {
        // Only files that moved unchanged can still be paired.
        let (old_blobs, new_blobs): (FxHashSet<_>, FxHashSet<_>) =
            (old.values().copied().collect(), new.values().copied().collect());
        let pairable = |own: &Snapshot, other: &Snapshot, others_blobs: &FxHashSet<_>| {
            let kept = own.iter().filter(|(path, blob)| other.contains_key(*path) || others_blobs.contains(*blob));
            kept.map(|(path, blob)| (path.clone(), *blob)).collect()
        };
        old = pairable(&old, &new, &new_blobs);
        new = pairable(&new, &old, &old_blobs);
    }
    let mut touches = Vec::new();
    for file in changed_files(&old, &new, library) {
        let mut is_edit = file.old.is_some() && file.new.is_some() && file.old != file.new;
        if is_edit && !others.is_empty() {
            is_edit = others.iter().all(|[_, merged]| merged.contains_key(&file.path)) && {
                let theirs = others.iter().flat_map(|[theirs, _]| {
                    theirs.get(&file.path).or(theirs.get(file.old_path.as_ref().unwrap_or(&file.path)))
                });
                let resolved = has_own_lines(repo, file.new, file.old.iter().chain(theirs));
                is_complete &= resolved.is_some();
                resolved == Some(true)
            };
        }
        let old_path = file.old_path.as_ref().unwrap_or(&file.path);
        let side = |path: &RepoPath, blob: Option<ObjectId>| blob.map(|blob| (path.to_string(), Id::of(blob)));
        touches.push(Touch { old: side(old_path, file.old), new: side(&file.path, file.new), is_edit });
    }
    Ok((touches, is_complete))
}

/// Whether a merge's file holds a line that no parent has, which somebody must have written while merging.
fn has_own_lines<'a>(
    repo: &gix::Repository,
    merged: Option<ObjectId>,
    parents: impl Iterator<Item = &'a ObjectId>,
) -> Option<bool> {
    let content = |blob: &ObjectId| Some(repo.find_blob(*blob).ok()?.take_data());
    let parents: Vec<Vec<u8>> = parents.map(content).collect::<Option<_>>()?;
    let known: FxHashSet<&[u8]> = parents.iter().flat_map(|content| content.lines()).collect();
    Some(content(&merged?)?.lines().any(|line| !known.contains(line)))
}

/// Adds each script that differs between two trees to the sides that have it.
fn differing_scripts(
    repo: &gix::Repository,
    trees: [Option<ObjectId>; 2],
    folder: &str,
    sides: &mut [Snapshot; 2],
) -> gix::Result<()> {
    let [old, new] = trees.map(|tree| tree.map(|tree| repo.find_tree(tree)).transpose());
    let trees = [old?, new?];
    let mut entries: FxHashMap<_, [Option<ObjectId>; 2]> = FxHashMap::default();
    for (side, tree) in trees.iter().enumerate() {
        for entry in tree.as_ref().map(gix::Tree::decode).transpose()?.into_iter().flat_map(|tree| tree.entries) {
            entries.entry((entry.filename, entry.mode.is_tree())).or_default()[side] = Some(entry.oid.to_owned());
        }
    }
    for ((name, is_tree), ids) in entries.into_iter().filter(|(_, [old, new])| old != new) {
        let path = format!("{folder}{name}");
        if is_tree {
            differing_scripts(repo, ids, &format!("{path}/"), sides)?;
        } else if SPEC_EXTENSIONS.contains(&extension(&path)) {
            for (side, blob) in sides.iter_mut().zip(ids) {
                side.extend(blob.map(|blob| (RepoPath::new(&path), blob)));
            }
        }
    }
    Ok(())
}
