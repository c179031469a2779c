//! Offers a heal's trailers in the message of the commit being made.

use std::io::{Seek, Write};
use std::path::Path;
use std::{env, fs, io};

use e2e_impactd_proto::Result;

use super::cannot_change;
use crate::git::Git;

/// While one of these exists, the staged edits come from other commits, which have had their trailers.
/// A revert and a cherry-pick write `MERGE_MSG`.
const REPLAY_MARKERS: [&str; 5] = ["MERGE_HEAD", "MERGE_MSG", "SQUASH_MSG", "rebase-merge", "rebase-apply"];

pub fn is_replaying(root: &Path) -> Result<bool> {
    let folder = Git { root }.ask(&["rev-parse", "--absolute-git-dir"])?;
    Ok(REPLAY_MARKERS.iter().any(|marker| Path::new(&folder).join(marker).exists()))
}

/// Keeps a trailer that the message already has.
pub fn offer(root: &Path, message_file: &Path, trailers: &[String]) -> Result<()> {
    let git = Git { root };
    let failed = |error: io::Error| cannot_change(message_file, &error);
    let message = fs::read(message_file).map_err(failed)?;
    // Git sets this for a hook when it will open no editor.
    let will_be_edited = env::var_os("GIT_EDITOR").is_none_or(|editor| editor != ":");
    if will_be_edited && matches!(message.first(), None | Some(b'\n' | b'#')) {
        // As comments, so that leaving the editor with no message still aborts the commit.
        let offer = format!("To record this heal, uncomment:\n{}\n", trailers.join("\n"));
        let comments = git.ask_about(&["stripspace", "--comment-lines"], as_input(&offer).map_err(failed)?.into())?;
        return fs::write(message_file, [format!("\n\n{comments}\n").as_bytes(), &message].concat()).map_err(failed);
    }
    let file = std::path::absolute(message_file).map_err(failed)?;
    let file = file.to_string_lossy();
    let mut args = vec!["interpret-trailers", "--in-place", "--no-divider", "--if-exists=doNothing"];
    args.extend(trailers.iter().flat_map(|trailer| ["--trailer", trailer]));
    git.ask(&[&args[..], &[&file]].concat()).map(drop)
}

fn as_input(text: &str) -> io::Result<fs::File> {
    let mut file = tempfile::tempfile()?;
    file.write_all(text.as_bytes())?;
    file.rewind()?;
    Ok(file)
}
