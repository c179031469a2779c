//! `debug --heal`: starts the team's healer, and judges it by the rerun and the diff alone.

use std::io;
use std::path::Path;
use std::process::Command;

use e2e_impactd_proto::debug::{Route, Target};
use e2e_impactd_proto::heal::{Classify, Window};
use e2e_impactd_proto::terms::Warning;
use e2e_impactd_proto::{Error, Result};
use serde::Serialize;

use super::Outcome;
use super::repeats::{Repeats, Test};
use crate::commands::heal::classify;
use crate::session::Session;
use crate::{output, runner};

#[derive(Serialize)]
pub struct Healer {
    pub outcome: Healing,
    pub exit_code: Option<u8>,
    /// Whether the spec had uncommitted edits before, which are now mixed with the healer's.
    pub spec_was_dirty: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Healing {
    NotConfigured,
    /// The test now passes every time.
    Passed,
    /// The test is skipped, gone, or marked as expected to fail.
    Skipped,
    StillFailing,
}

pub fn heal(session: &Session, target: &Target, repeats: &Repeats, test: &Test, outcome: &mut Outcome) -> Result<()> {
    let spec_was_dirty = target.dirty.contains(&test.spec);
    let Some((program, arguments)) = target.healer.split_first() else {
        outcome.healer = Some(Healer { outcome: Healing::NotConfigured, exit_code: None, spec_was_dirty });
        return Ok(());
    };
    let exit_code = start(session.root(), program, arguments, test)?;

    // With the same tests as before, since one may depend on those above it.
    let again = Repeats { specs: std::slice::from_ref(&test.spec), ..*repeats };
    let healing = match again.run().map(|tests| tests.into_iter().find(|rerun| rerun.is_same(test))) {
        Ok(Some(rerun)) if rerun.expected_to_fail => Healing::Skipped,
        Ok(Some(rerun)) if rerun.failures == 0 => Healing::Passed,
        Ok(Some(rerun)) => {
            (outcome.output, outcome.trace) = (rerun.errors, rerun.trace);
            Healing::StillFailing
        }
        Ok(None) => Healing::Skipped,
        Err(error) => {
            outcome.warnings.push(Warning::new("rerun", format!("after the healer, {}", error.cause)));
            Healing::StillFailing
        }
    };
    if healing != Healing::Passed {
        outcome.route = Route::Diagnose;
    }
    if spec_was_dirty {
        let message =
            format!("{} was dirty before the healer ran, so its edits and the earlier ones are mixed", test.spec);
        outcome.warnings.push(Warning::new("mixed-edits", message));
    }
    let specs = vec![session.root().join(&test.spec).to_string_lossy().into_owned()];
    outcome.heals = Some(classify(session, Classify { specs, staged: false, window: Window::default() })?);
    outcome.healer = Some(Healer { outcome: healing, exit_code: Some(exit_code), spec_was_dirty });
    Ok(())
}

fn start(root: &Path, program: &str, arguments: &[String], test: &Test) -> Result<u8> {
    // One pass, so that a title which itself says `{spec}` stays as it is.
    let filled = |argument: &String| {
        argument
            .split("{title}")
            .map(|part| part.replace("{spec}", &test.spec))
            .collect::<Vec<_>>()
            .join(test.own_title())
    };
    let found = if program.contains('/') { Some(root.join(program)) } else { runner::find_program(root, program) };
    let mut command = Command::new(found.unwrap_or_else(|| program.into()));
    // What the healer prints is not part of the answer.
    command.args(arguments.iter().map(filled)).current_dir(root).stdout(io::stderr());
    output::note(&format!("starting the healer, {program}"));
    let ending = runner::wait(&mut command)
        .map_err(|error| Error::failed(error.cause, "check `command` under [heal] in e2e-impact.toml"))?;
    if ending.interrupted {
        return Err(Error::failed(
            "the healer was interrupted",
            "`e2e-impactd heal classify` shows what it had changed",
        ));
    }
    Ok(ending.code)
}
