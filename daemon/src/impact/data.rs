//! Changed files that are not source but have a meaning of their own: manifests, lockfiles, catalogues, snapshots.

use e2e_impactd_proto::Result;
use e2e_impactd_proto::terms::{Confidence, Reason, Side, Signal, Tier};
use serde_json::Value;

use super::file::Tracing;
use super::{Edge, Tracer, causes, translations};
use crate::change::manifest;
use crate::extract::parse::decode;
use crate::graph::Standing;
use crate::graph::catalogue::{self, Messages};
use crate::model::Model;
use crate::project::{FileId, Node, kinds};
use crate::repo_path::{extension, file_name};

/// Whether it is a CI workflow that starts a runner, and so sets what the specs run against.
pub fn runs_the_suite(tracer: &Tracer, model: &Model, file: FileId) -> bool {
    let text =
        kinds::is_ci_workflow(&model.project[file].path).then(|| model.project.text(file, tracer.library)).flatten();
    text.is_some_and(|text| {
        ["playwright test", "cypress run", "cypress-io/github-action"].iter().any(|command| text.contains(command))
    })
}

/// False where the file is just a file, to be traced through whatever names it.
pub fn trace(tracing: &mut Tracing, model: &Model, file: FileId, is_edit: bool) -> Result<bool> {
    let (library, path, package) = (tracing.tracer.library, &model.project[file].path, model.project[file].package);
    let new = || model.project.text(file, library);
    let old_blob = tracing.changed.old.filter(|_| is_edit);
    let old = || Some(decode(&library.bytes(path, old_blob?)?));
    let json = |text: Option<String>| serde_json::from_str::<Value>(&text?).ok();
    let both = || (extension(path) == "json").then(|| Some((json(old())?, json(new())?))).flatten();
    if kinds::is_lockfile(path) {
        tracing.global(model, Some(package), "it is a lockfile: any dependency may have changed");
    } else if file_name(path) == "package.json" {
        match both().map(|(old, new)| manifest::meaningful_changes(&old, &new)) {
            Some(keys) if keys.is_empty() => {
                tracing.harmless("only keys that no run reads changed");
                // The app may show its own version.
                let is_shown = |user: Node| model.graph().standing(user.file) == Standing::App;
                let readers: Vec<_> =
                    model.graph().edges.users(Node::module(file)).filter(|&user| is_shown(user)).collect();
                if readers.is_empty() {
                    tracing.impact.side = Side::Inert
                } else {
                    tracing.climb(model, file, &readers, &[])
                }
            }
            Some(keys) => {
                tracing.global(model, Some(package), &format!("it changes `{}` of a package", keys.join("`, `")))
            }
            None => tracing.global(model, Some(package), "it sets a package's dependencies and scripts"),
        }
    } else if kinds::is_ci_workflow(path) && runs_the_suite(tracing.tracer, model, file) {
        tracing.global(model, None, "it is the CI workflow that runs the suite");
    } else if let Some(spec) = snapshot_owner(model, path) {
        let reason = Reason {
            signal: Signal::Import,
            value: file_name(path).to_owned(),
            confidence: Confidence::High,
            changed: tracing.changed.path.to_string(),
            via: Vec::new(),
            at: format!("{spec}:1"),
        };
        tracing.impact.edges.extend(tracing.tracer.model.spec_id(spec).map(|spec| Edge {
            spec,
            tier: Tier::MustRun,
            reason,
        }));
        tracing.impact.side = Side::Test;
    } else if let Some((locale, messages)) =
        catalogue::locale_of(path).and_then(|locale| Some((locale, catalogue::messages(path, &new()?)?)))
    {
        let before = old().and_then(|text| catalogue::messages(path, &text));
        trace_catalogue(tracing, model, file, locale, before, &messages)?;
    } else if both().is_some_and(|(old, new)| serde_json::to_vec(&old).ok() == serde_json::to_vec(&new).ok()) {
        tracing.harmless("only its layout changed");
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// The spec whose screenshots or snapshots the file is among, by a folder named after it.
fn snapshot_owner<'a>(model: &'a Model, path: &str) -> Option<&'a str> {
    let is_snapshot = ["snapshots", "screenshots"].iter().any(|word| path.contains(word));
    let owns = |spec: &&str| path.starts_with(&format!("{spec}-snapshots/"));
    let is_named_after = |spec: &&str| path.contains(&format!("/{}/", file_name(spec)));
    let specs = || model.specs().iter().map(|spec| spec.path.as_str()).filter(move |_| is_snapshot);
    specs().find(owns).or_else(|| specs().find(is_named_after).filter(|_| specs().filter(is_named_after).count() == 1))
}

fn trace_catalogue(
    tracing: &mut Tracing,
    model: &Model,
    file: FileId,
    locale: &str,
    old: Option<Messages>,
    new: &Messages,
) -> Result<()> {
    let (path, current) = (&model.project[file].path, tracing.tracer.model);
    if old.as_ref() == Some(new) {
        tracing.harmless("no message changed");
        return Ok(());
    }
    if !model.graph().is_default_catalogue(&model.project, path) {
        tracing.impact.edges.extend(translations::locale_edges(
            current,
            &tracing.changed.path,
            locale,
            [old.as_ref().unwrap_or(new), new],
        ));
        tracing.harmless(&format!("no spec uses the locale {locale}"));
        return Ok(());
    }
    let Some(old) = old else {
        tracing.global(
            model,
            Some(model.project[file].package),
            "it is the default translation catalogue, which supplies the text of every screen",
        );
        return Ok(());
    };
    let keys = translations::changed_keys(&old, new);
    let (users, mut unused) = translations::users(model, path, &keys);
    let texts = keys.iter().flat_map(|&key| old.get(key).into_iter().chain(new.get(key)));
    let owned: Vec<_> = texts.flat_map(|text| model.reach().index.matcher.message(text)).collect();
    tracing.climb(model, file, &users, &owned);
    if unused.iter().any(|&key| !new.contains_key(key)) {
        let before = (tracing.tracer.old_model)()?;
        let (users, still_unused) = translations::users(&before, path, &unused);
        before.project.id(path).into_iter().for_each(|file| tracing.climb(&before, file, &users, &[]));
        unused = still_unused;
    }
    if let Some(key) = unused.first() {
        let reason = format!("no code was found that uses its key `{key}`");
        tracing.impact.causes.push(causes::unmapped(
            &tracing.changed.path,
            reason,
            "name the key in the code that shows it, or in a [[rule]] name the catalogue's specs",
        ));
    }
    Ok(())
}
