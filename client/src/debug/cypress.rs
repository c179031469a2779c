//! Cypress has no repeats of its own: they are the `burn` of @cypress/grep.

use std::fs;
use std::path::Path;

use e2e_impactd_proto::terms::Framework;
use e2e_impactd_proto::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::repeats::{Repeats, Test, no_result};

/// What the plugin adds to a title, before `1 of 10`.
const BURNING: &str = ": burning ";
/// Up to this version the plugin reads `--env`; later ones read `--expose`.
const LAST_VERSION_WITH_ENV: u32 = 5;

/// What Mocha's JSON reporter prints.
#[derive(Deserialize)]
struct Results {
    passes: Vec<Run>,
    failures: Vec<Run>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Run {
    title: String,
    full_title: String,
    #[serde(default)]
    err: Value,
}

pub fn run(repeats: &Repeats, folder: &Path) -> Result<Vec<Test>> {
    let [spec] = repeats.specs else {
        return Err(Error::input("that title does not single out one Cypress spec", "give the spec's path as well"));
    };
    let mut settings = format!("burn={}", repeats.times);
    // Other characters mean something to Cypress or the plugin. Such a title is picked from the results instead.
    if let Some(title) = repeats.title.filter(|title| title.chars().all(|c| c.is_alphanumeric() || c == ' ')) {
        settings.push_str(&format!(",grep={title}"));
    }
    let config = json!({ "retries": 0, "video": false, "screenshotsFolder": folder.join("screenshots"), "downloadsFolder": folder.join("downloads") });
    let option = if plugin_version(repeats)? > LAST_VERSION_WITH_ENV { "--expose" } else { "--env" };
    let mut command = repeats.runner.command(repeats.specs)?;
    command.args([option, &settings, "--reporter", "json", "--config", &config.to_string()]);
    let printed = repeats.start(command, folder)?;

    let results = results(&printed).ok_or_else(|| no_result(Framework::Cypress, &printed))?;
    let runs = results.passes.iter().map(|run| (run, false)).chain(results.failures.iter().map(|run| (run, true)));
    let tests = repeats.tally(runs.map(|(run, failed)| {
        let group = run.full_title.strip_suffix(&run.title).map(str::trim).filter(|group| !group.is_empty());
        let title = run.title.rsplit_once(BURNING).map_or(&*run.title, |(title, _)| title);
        let error = ["stack", "message"].iter().find_map(|key| run.err[key].as_str());
        Test {
            spec: spec.clone(),
            titles: group.into_iter().chain([title]).map(str::to_owned).collect(),
            runs: 1,
            failures: failed.into(),
            errors: error.map(str::to_owned).into_iter().collect(),
            ..Test::default()
        }
    }))?;
    if let Some(hook) = results.failures.iter().find(|run| run.title.starts_with("\"before")) {
        return Err(Error::failed(format!("the test never started: the {} failed", hook.title), "mend that first"));
    }
    if tests.iter().all(|test| test.runs == 1) && !tests.is_empty() {
        return Err(Error::failed(
            "Cypress ran each test only once, so there is no rate",
            "register @cypress/grep in the support file",
        ));
    }
    Ok(tests)
}

/// Cypress prints its own banners around the reporter's JSON.
fn results(printed: &str) -> Option<Results> {
    let parsed = |(at, _)| serde_json::Deserializer::from_str(&printed[at..]).into_iter().next()?.ok();
    printed.match_indices('{').find_map(parsed)
}

fn plugin_version(repeats: &Repeats) -> Result<u32> {
    let folder = repeats.runner.root.join(&repeats.runner.suite.folder);
    let manifest =
        folder.ancestors().find_map(|above| fs::read(above.join("node_modules/@cypress/grep/package.json")).ok());
    let major = |manifest: Vec<u8>| {
        serde_json::from_slice::<Value>(&manifest).ok()?["version"].as_str()?.split('.').next()?.parse().ok()
    };
    manifest.and_then(major).ok_or_else(|| {
        Error::failed(
            "Cypress repeats tests through @cypress/grep, which is not installed",
            "run `npm i -D @cypress/grep`, and register it in the support file",
        )
    })
}
