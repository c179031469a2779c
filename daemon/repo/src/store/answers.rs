//! The last answers of a daemon that has exited, each under a digest of all that it was made from. They have a small file
//! of their own, since it takes longer to open the index than to give one.

use std::fs;
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_128;

use crate::location::{Location, share_as_its_folder_is};

pub type Answers = Vec<(u128, Vec<u8>)>;

/// Empty where the file is missing or damaged, and where the index is gone: whoever deletes that means to start afresh.
pub fn read(location: &Location) -> Answers {
    let whole = |bytes: Vec<u8>| {
        let (_, body) = bytes.split_first_chunk().filter(|(sum, body)| **sum == xxh3_128(body).to_le_bytes())?;
        Some(bincode::decode_from_slice(body, bincode::config::standard()).ok()?.0)
    };
    let file = file(location).filter(|_| location.index_file().is_some_and(|index| index.exists()));
    file.and_then(|file| fs::read(file).ok()).and_then(whole).unwrap_or_default()
}

/// Like the index, they may be lost.
pub fn write(location: &Location, answers: &Answers) {
    if let (Some(file), Ok(body)) = (file(location), bincode::encode_to_vec(answers, bincode::config::standard()))
        && fs::write(&file, [&xxh3_128(&body).to_le_bytes(), &body[..]].concat()).is_ok()
    {
        share_as_its_folder_is(&file);
    }
}

/// Not in a cache folder that the user names, which may lie in the working tree, and be given to other clones.
fn file(location: &Location) -> Option<PathBuf> {
    Some(location.own_folder()?.join("answers"))
}
