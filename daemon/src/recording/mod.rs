//! Recordings: which functions each spec executed in a real run, and what a query makes of that.

mod apply;
mod data;
mod doctor;
mod file;
mod make;
mod outline;

pub use self::apply::amend;
pub use self::data::Recording;
pub use self::doctor::problems;
pub use self::file::find;
pub use self::make::{begin, finish, merge};
use base::repo_path::RepoPath;
use base::snapshot::{BlobId, Snapshot};

fn snapshot_of(checkout: &data::Checkout) -> Snapshot {
    let entry = |file: &data::File| Some((RepoPath::new(&file.path), BlobId::try_from(&file.blob[..]).ok()?));
    checkout.files.iter().filter_map(entry).collect()
}
