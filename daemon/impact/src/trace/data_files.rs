//! Changed files that are not source but have a meaning of their own: manifests, lockfiles, catalogues, snapshots.

use base::decode;
use base::repo_path::extension;
use facts::{FileId, Kind, Node};
use model::Model;
use model::graph::Standing;

use super::climb::Spared;
use super::file::{Traced, Tracing};
use super::members::Keys;
use super::{causes, dependencies, rewording, snapshots, tasks, translations, verbatim, versions};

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
        let texts = both();
        let texts = texts.as_ref().map(|(old, new)| (old.as_str(), new.as_str()));
        let keys =
            texts.and_then(|(old, new)| languages.iter().find_map(|language| language.changed_keys(&file, old, new)));
        let keys = keys.map(|keys| tasks::trace_scripts(tracing, model, file, keys)).transpose()?;
        trace_manifest(tracing, model, file, keys, texts);
        if let Some((old, new)) = texts {
            dependencies::trace_requirements(tracing, model, file, old, new)?;
        }
    } else if snapshots::trace(tracing, model, file) || trace_catalogue(tracing, model, file, is_edit)? {
        return Ok(true);
    } else if !tracing.changed.is_mode_changed
        && both().is_some_and(|(old, new)| languages.iter().any(|language| language.is_same_data(&file, &old, &new)))
    {
        tracing.harmless("only its layout changed");
    } else {
        return Ok(!tracing.sides.config.has_rule_for(&file) && tasks::trace(tracing, model, file, is_edit)?);
    }
    Ok(true)
}

/// The code that imports an edited JSON file for other keys.
pub fn spared(tracing: &Tracing, model: &Model, file: FileId) -> Option<Spared> {
    let (library, whole) = (tracing.sides.library, Node::module(file));
    let is_imported = extension(&file) == "json" && !model.project.imported_by(file).is_empty();
    let old = tracing.changed.old.filter(|_| is_imported && model.graph.standing(file) == Standing::App)?;
    let keys = Keys::of_json(&decode(&library.bytes(&file, old)?), &model.project.text(file, library)?)?;
    Some(Spared::from_iter([(whole, keys.spared(model, whole))]))
}

/// `keys` are those that changed and matter, where that is known.
fn trace_manifest(
    tracing: &mut Tracing,
    model: &Model,
    file: FileId,
    keys: Option<Vec<String>>,
    texts: Option<(&str, &str)>,
) {
    let package = Some(model.project.package_of(file));
    match keys.as_deref() {
        None => drop(tracing.global(model, package, "it sets a package's dependencies and scripts")),
        Some([]) => {
            tracing.harmless("only keys that no run reads changed");
            versions::trace_readers(tracing, model, file, texts);
        }
        Some(keys) => drop(tracing.global(model, package, &format!("it changes `{}` of a package", keys.join("`, `")))),
    }
}

/// False where the file is no catalogue, or is code that is better traced as code.
pub fn trace_catalogue(tracing: &mut Tracing, model: &Model, file: FileId, is_edit: bool) -> Traced<bool> {
    let (project, library) = (&model.project, tracing.sides.library);
    let read = |blob| project.languages.messages(&file, &decode(&library.bytes(&file, blob)?));
    let locale = project.languages.locale(&file).filter(|_| !translations::only_looks_translated(project, file));
    let Some(locale) = locale else { return Ok(false) };
    let Some(new) = &read(project.blob(file)) else { return Ok(false) };
    let old_blob = if is_edit { tracing.changed.old } else { None };
    let (old, is_code) = (old_blob.and_then(read), project.is_source(file));
    if old.as_ref() == Some(new) {
        tracing.harmless("no message changed");
        return Ok(true);
    }
    if is_code && old_blob.is_some() && old.is_none() {
        return Ok(false);
    }
    if !model.graph.is_default_catalogue(project, &file) {
        let versions = [old.as_ref().unwrap_or(new), new];
        tracing.impact.edges.extend(translations::locale_edges(
            tracing.sides.new,
            &tracing.changed.path,
            locale,
            versions,
        ));
        let mut readers = match &old {
            Some(old) => translations::member_readers(model, file, &translations::changed_keys(old, new)),
            None => translations::readers_of_any_member(model, file),
        };
        readers.extend(translations::showing_it_whole(model, file));
        if !readers.is_empty() {
            tracing.climb(model, file, &readers, &[]);
        }
        tracing.harmless(format!("no spec uses the locale {locale}"));
        return Ok(true);
    }
    let Some(old) = old else {
        if !is_code {
            let reason = "it is the default translation catalogue, which supplies the text of every screen";
            tracing.global(model, Some(project.package_of(file)), reason);
        }
        return Ok(!is_code);
    };
    let keys = translations::changed_keys(&old, new);
    let (mut users, mut unused) = translations::users(model, &file, &keys);
    users.extend(translations::member_readers(model, file, &keys));
    users.extend(verbatim::writers(model, library, keys.iter().copied()));
    users.extend(verbatim::untraced_translators(model, library, keys.iter().copied()));
    let mut earlier = None;
    if unused.iter().any(|&key| !new.contains_key(key)) {
        let before = tracing.sides.old()?;
        let (users, still_unused) = translations::users(before, &file, &unused);
        (earlier, unused) = (before.project.id(&file).map(|file| (before, file, users)), still_unused);
    }
    // Code may read the messages of a script as members, and name no key.
    if is_code && !unused.is_empty() {
        return Ok(false);
    }
    let texts = keys.iter().flat_map(|&key| old.get(key).into_iter().chain(new.get(key)));
    let owned: Vec<_> = texts.flat_map(|text| model.reach.matcher().message(text)).collect();
    tracing.climb(model, file, &users, &owned);
    earlier.into_iter().for_each(|(before, file, users)| tracing.climb(before, file, &users, &[]));
    if translations::is_read_as_data(model, file, new) {
        return Ok(false);
    }
    let versions = keys.iter().map(|&key| [&old, new].map(|messages| messages.get(key).map_or("", String::as_str)));
    rewording::trace(tracing, model, file, &Vec::from_iter(versions), owned.iter().map(|&(sought, _)| sought));
    if let Some(key) = unused.first() {
        let cure = "name the key in the code that shows it, or in a [[rule]] name the catalogue's specs";
        let reason = format!("no code was found that uses its key `{key}`");
        tracing.impact.causes.push(causes::unmapped(&tracing.changed.path, reason, cure));
    }
    Ok(true)
}
