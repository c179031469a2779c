//! Changed files that are not source but have a meaning of their own: manifests, lockfiles, catalogues, snapshots.

use base::decode;
use base::library::Library;
use base::repo_path::file_name;
use e2e_impactd_proto::terms::{Confidence, Side, Signal, Tier};
use facts::{At, FileId, Kind, Messages, Node};
use model::Model;
use model::graph::Standing;

use super::file::{Traced, Tracing};
use super::{Edge, Lead, causes, dependencies, translations};

const RUNNER_COMMANDS: &[&str] = &["playwright test", "cypress run", "cypress-io/github-action"];

/// Whether it is a CI workflow that starts a runner, and so sets what the specs run against.
pub fn runs_the_suite(model: &Model, library: &dyn Library, file: FileId) -> bool {
    let starts_runner = |text: String| RUNNER_COMMANDS.iter().any(|command| text.contains(command));
    model.project.nature(file).is(Kind::WORKFLOW) && model.project.text(file, library).is_some_and(starts_runner)
}

/// False where the file is just a file, to be traced through whatever names it.
pub fn trace(tracing: &mut Tracing, model: &Model, file: FileId, is_edit: bool) -> Traced<bool> {
    let (project, library) = (&model.project, tracing.sides.library);
    let (nature, languages) = (project.nature(file), project.languages);
    let old_blob = if is_edit { tracing.changed.old } else { None };
    let new = || project.text(file, library);
    let old = || Some(decode(&library.bytes(&file, old_blob?)?));
    let both = || Some((old()?, new()?));
    if nature.is(Kind::LOCKFILE) {
        dependencies::trace_lockfile(tracing, model, file, is_edit)?;
    } else if dependencies::trace_patch(tracing, model, file)? {
        return Ok(true);
    } else if nature.is(Kind::MANIFEST) {
        let keys = both()
            .and_then(|(old, new)| languages.iter().find_map(|language| language.changed_keys(&file, &old, &new)));
        trace_manifest(tracing, model, file, keys);
        if let Some((old, new)) = both() {
            dependencies::trace_requirements(tracing, model, file, &old, &new)?;
        }
    } else if runs_the_suite(model, library, file) {
        tracing.global(model, None, "it is the CI workflow that runs the suite");
    } else if let Some(owner) = snapshot_owner(model, &file) {
        let lead = Lead::direct(Signal::Import, file_name(&file), Confidence::High, &tracing.changed.path);
        let spec = tracing.sides.new.suites.spec_id(owner);
        tracing.impact.edges.extend(spec.map(|spec| Edge::new(spec, Tier::MustRun, lead, At::top(owner))));
        tracing.impact.side = Side::Test;
    } else if let Some(locale) = languages.locale(&file)
        && let Some(messages) = new().and_then(|text| languages.messages(&file, &text))
    {
        let before = old().and_then(|text| languages.messages(&file, &text));
        trace_catalogue(tracing, model, file, locale, before, &messages)?;
    } else if both().is_some_and(|(old, new)| languages.iter().any(|language| language.is_same_data(&file, &old, &new)))
    {
        tracing.harmless("only its layout changed");
    } else {
        return Ok(false);
    }
    Ok(true)
}

/// `keys` are those that changed and matter, where that is known.
fn trace_manifest(tracing: &mut Tracing, model: &Model, file: FileId, keys: Option<Vec<String>>) {
    let package = Some(model.project.package_of(file));
    match keys.as_deref() {
        None => drop(tracing.global(model, package, "it sets a package's dependencies and scripts")),
        Some([]) => {
            tracing.harmless("only keys that no run reads changed");
            // The app may show its own version.
            let users = model.graph.edges.users(&model.project, Node::module(file));
            let readers: Vec<_> = users.filter(|user| model.graph.standing(user.file) == Standing::App).collect();
            if readers.is_empty() {
                tracing.impact.side = Side::Inert
            } else {
                tracing.climb(model, file, &readers, &[])
            }
        }
        Some(keys) => drop(tracing.global(model, package, &format!("it changes `{}` of a package", keys.join("`, `")))),
    }
}

/// The spec whose screenshots or snapshots the file is among, by a folder named after it.
fn snapshot_owner(model: &Model, path: &str) -> Option<FileId> {
    if !["snapshots", "screenshots"].iter().any(|word| path.contains(word)) {
        return None;
    }
    let specs = model.suites.spec_files().iter().copied();
    let namesakes: Vec<_> = specs.clone().filter(|spec| path.contains(&format!("/{}/", file_name(spec)))).collect();
    let only_namesake = if let [only] = namesakes[..] { Some(only) } else { None };
    specs.clone().find(|spec| path.starts_with(&format!("{spec}-snapshots/"))).or(only_namesake)
}

fn trace_catalogue(
    tracing: &mut Tracing,
    model: &Model,
    file: FileId,
    locale: &str,
    old: Option<Messages>,
    new: &Messages,
) -> Traced {
    if old.as_ref() == Some(new) {
        tracing.harmless("no message changed");
        return Ok(());
    }
    if !model.graph.is_default_catalogue(&model.project, &file) {
        let versions = [old.as_ref().unwrap_or(new), new];
        tracing.impact.edges.extend(translations::locale_edges(
            tracing.sides.new,
            &tracing.changed.path,
            locale,
            versions,
        ));
        tracing.harmless(format!("no spec uses the locale {locale}"));
        return Ok(());
    }
    let Some(old) = old else {
        let reason = "it is the default translation catalogue, which supplies the text of every screen";
        tracing.global(model, Some(model.project.package_of(file)), reason);
        return Ok(());
    };
    let keys = translations::changed_keys(&old, new);
    let (users, mut unused) = translations::users(model, &file, &keys);
    let texts = keys.iter().flat_map(|&key| old.get(key).into_iter().chain(new.get(key)));
    let owned: Vec<_> = texts.flat_map(|text| model.reach.matcher().message(text)).collect();
    tracing.climb(model, file, &users, &owned);
    if unused.iter().any(|&key| !new.contains_key(key)) {
        let before = tracing.sides.old()?;
        let (users, still_unused) = translations::users(before, &file, &unused);
        before.project.id(&file).into_iter().for_each(|file| tracing.climb(before, file, &users, &[]));
        unused = still_unused;
    }
    if let Some(key) = unused.first() {
        let cure = "name the key in the code that shows it, or in a [[rule]] name the catalogue's specs";
        let reason = format!("no code was found that uses its key `{key}`");
        tracing.impact.causes.push(causes::unmapped(&tracing.changed.path, reason, cure));
    }
    Ok(())
}
