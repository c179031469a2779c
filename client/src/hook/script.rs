//! Our lines in a hook that is a file: git's own, husky's, or the one that pre-commit chains to.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::block;

const NEW_SCRIPT: &str = "#!/bin/sh\n# Written by `e2e-impactd hook install`.\n";
const SHELLS: [&str; 6] = ["sh", "bash", "dash", "ash", "ksh", "zsh"];

/// One hook's file.
pub struct Script {
    pub path: PathBuf,
    /// Git's name for the hook.
    pub hook: &'static str,
    /// husky starts its scripts with `sh`, executable or not.
    pub needs_execute_bit: bool,
}

impl Script {
    /// Puts `lines` before the script's own, which may end in `exit` or `exec`.
    pub fn install(&self, lines: &str) -> io::Result<()> {
        let exists = self.path.symlink_metadata().is_ok();
        let own_lines = self.editable_text().map(|text| block::remove(&text).unwrap_or(text));
        if let Some((text, at)) = own_lines.and_then(|text| start_of_commands(&text).map(|at| (text, at))) {
            return fs::write(&self.path, block::insert(&text, at, lines));
        }
        fs::create_dir_all(self.path.parent().unwrap_or(Path::new(".")))?;
        let mut text = block::insert(NEW_SCRIPT, NEW_SCRIPT.len(), lines);
        if exists {
            if self.set_aside().symlink_metadata().is_ok() {
                return Err(io::Error::other(format!("{} is in the way", self.set_aside().display())));
            }
            fs::rename(&self.path, self.set_aside())?;
            text.push_str(&self.chain());
        }
        fs::write(&self.path, text)?;
        make_executable(&self.path)
    }

    /// Whether there was anything of ours to remove.
    pub fn uninstall(&self) -> io::Result<bool> {
        let Some(rest) = fs::read_to_string(&self.path).ok().and_then(|text| block::remove(&text)) else {
            return Ok(false);
        };
        match rest.replace('\r', "").strip_prefix(NEW_SCRIPT) {
            Some("") => fs::remove_file(&self.path)?,
            Some(tail) if tail == self.chain() && self.set_aside().symlink_metadata().is_ok() => {
                fs::rename(self.set_aside(), &self.path)?;
            }
            _ => fs::write(&self.path, rest)?,
        }
        Ok(true)
    }

    /// None for a link, whose target others may use; for a hook that is switched off; and for a program.
    fn editable_text(&self) -> Option<String> {
        let metadata = self.path.symlink_metadata().ok()?;
        let is_live = !self.needs_execute_bit || is_executable(&metadata);
        fs::read_to_string(&self.path).ok().filter(|text| metadata.is_file() && is_live && !text.contains('\0'))
    }

    /// Where a hook that cannot take our lines is kept meanwhile.
    fn set_aside(&self) -> PathBuf {
        self.path.with_file_name(format!("{}.before-e2e-impactd", self.hook))
    }

    fn chain(&self) -> String {
        let earlier = format!("earlier=\"$(dirname \"$0\")/{}.before-e2e-impactd\"\n", self.hook);
        let run = if self.needs_execute_bit {
            "if [ -x \"$earlier\" ]; then exec \"$earlier\" \"$@\"; fi\n"
        } else {
            "exec sh -e \"$earlier\" \"$@\"\n"
        };
        earlier + run
    }
}

/// Where a shell script's commands begin; none for a script in another language.
fn start_of_commands(text: &str) -> Option<usize> {
    let mut start = 0;
    if let Some(interpreter) = text.strip_prefix("#!") {
        let (interpreter, _) = interpreter.split_once('\n')?;
        interpreter
            .split_whitespace()
            .find(|word| word.rsplit('/').next().is_some_and(|name| SHELLS.contains(&name)))?;
        start = "#!\n".len() + interpreter.len();
    }
    // Up to version 8, this line of husky's starts the script over, so what stands before it runs twice.
    let after_husky = text.find("/_/husky.sh").and_then(|at| Some(at + text[at..].find('\n')? + 1));
    Some(after_husky.unwrap_or(start))
}

#[cfg(unix)]
fn is_executable(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0
}

#[cfg(unix)]
fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
fn is_executable(_: &fs::Metadata) -> bool {
    true
}

#[cfg(not(unix))]
fn make_executable(_: &Path) -> io::Result<()> {
    Ok(())
}
