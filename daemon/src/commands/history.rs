//! `heal history`, `heal hotspots`, and the repeat-heal mark of a query.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use e2e_impactd_proto::heal::{
    Bucket, Coverage, History, Hotspot, Hotspots, MendedElement, Occurrence, Reading, Tally, Window,
};
use e2e_impactd_proto::query::Impacted;
use e2e_impactd_proto::{Error, Result};
use heal::compare::Change;
use heal::ledger::{Depth, Reader, Record};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::workspace::Workspace;

pub fn history(workspace: &Workspace, argument: &str, window: Window) -> Result<History> {
    let git = workspace.git()?;
    let spec = workspace.repo_path(argument)?;
    let committed = git.head_snapshot()?;
    let mut name_at_head = spec.clone();
    if !committed.contains_key(&spec) {
        let changed = workspace.changed_files(&committed, &*workspace.snapshot()?);
        name_at_head =
            changed.into_iter().find(|file| file.path == spec).and_then(|file| file.old_path).unwrap_or(name_at_head);
    }
    let history = with_pending(workspace, &spec, &name_at_head, window, None)?;
    if history.occurrences.is_empty()
        && !committed.contains_key(&spec)
        && !workspace.root().join(spec.as_str()).is_file()
    {
        return Err(Error::input(format!("there is no file {argument}"), "`e2e-impactd specs` lists the specs"));
    }
    Ok(history)
}

/// A spec's history, with a heal that is not committed yet added to the counts.
pub fn with_pending(
    workspace: &Workspace,
    spec: &str,
    name_at_head: &str,
    window: Window,
    pending: Option<Bucket>,
) -> Result<History> {
    read(workspace, window, Depth::Whole, |reader, coverage| {
        let records = reader.records(name_at_head)?;
        let occurrences = records.iter().zip(reader.changes(&records)).map(|(record, changes)| Occurrence {
            commit: record.id.to_string(),
            date: record.commit.date(),
            bucket: record.bucket(),
            subject: record.commit.subject.clone(),
            path: record.path.clone(),
            touched: changes.iter().map(|change| change.edit.clone()).collect(),
        });
        let tally = tally(&records, pending, coverage.threshold);
        Ok(History { spec: spec.to_owned(), coverage, tally, occurrences: occurrences.collect() })
    })
}

pub fn hotspots(workspace: &Workspace, window: Window) -> Result<Hotspots> {
    workspace.git()?;
    let model = workspace.model()?;
    crate::commands::suite::chosen(workspace, &model, None)?;
    read(workspace, window, Depth::Whole, |reader, coverage| {
        let mut hotspots = Vec::new();
        for spec in model.specs() {
            let records = reader.records(&spec.path)?;
            if !records.is_empty() {
                let most_mended = most_mended(&reader.changes(&records));
                hotspots.push(Hotspot {
                    spec: spec.path.to_string(),
                    tally: tally(&records, None, coverage.threshold),
                    most_mended,
                });
            }
        }
        hotspots.sort_by_key(|Hotspot { tally, .. }| {
            Reverse((tally.repeat_heal, tally.elevated_churn, tally.counts.values().max().copied(), tally.edits))
        });
        Ok(Hotspots { coverage, hotspots })
    })
}

/// The mark is a remark on a selection, so a history that cannot be read marks nothing and fails nothing.
pub fn mark_repeat_heals(workspace: &Workspace, impacted: &mut [Impacted]) {
    if impacted.is_empty() {
        return;
    }
    let _ = read(workspace, Window::default(), Depth::Recent, |reader, coverage| {
        if reader.heals_at_most() >= coverage.threshold as usize {
            for row in impacted {
                row.repeat_heal = tally(&reader.records(&row.spec)?, None, coverage.threshold).repeat_heal;
            }
        }
        Ok(())
    });
}

fn read<T>(
    workspace: &Workspace,
    window: Window,
    depth: Depth,
    work: impl FnOnce(&mut Reader, Coverage) -> Result<T>,
) -> Result<T> {
    let settings = &workspace.config()?.heal;
    let window_days = window.days.unwrap_or(settings.window_days);
    let threshold = window.threshold.unwrap_or(settings.threshold);
    let mut ledger = workspace.ledger();
    let mut reader = ledger.read(workspace.ledger_source()?, window_days, depth)?;
    let coverage = Coverage { window_days, threshold, refs: reader.refs.clone(), shallow: reader.shallow };
    work(&mut reader, coverage)
}

fn tally(records: &[Record], pending: Option<Bucket>, threshold: u32) -> Tally {
    let reading = match () {
        () if records.is_empty() => Reading::NoHistory,
        () if records.iter().all(|record| record.bucket().is_some()) => Reading::BucketAccurate,
        () => Reading::ChurnOnly,
    };
    let mut counts = BTreeMap::new();
    for bucket in records.iter().filter_map(Record::bucket).chain(pending) {
        *counts.entry(bucket).or_default() += 1;
    }
    let edits = records.len() as u32 + u32::from(pending.is_some());
    let repeat_heal = reading == Reading::BucketAccurate && counts.values().any(|count| *count >= threshold);
    Tally { reading, counts, edits, repeat_heal, elevated_churn: reading == Reading::ChurnOnly && edits >= threshold }
}

/// `commits` is newest first. A mend gives an element another locator, so each old locator is traced to its latest.
fn most_mended(commits: &[Arc<[Change]>]) -> Option<MendedElement> {
    let mut latest: FxHashMap<&str, &str> = FxHashMap::default();
    let mut mends: BTreeMap<&str, u32> = BTreeMap::new();
    for changes in commits {
        let elements = changes.iter().filter_map(|change| change.element.as_ref());
        let traced: Vec<(&str, &str)> =
            elements.map(|(old, new)| (old.as_str(), latest.get(new.as_str()).copied().unwrap_or(new))).collect();
        for element in traced.iter().map(|(_, element)| *element).collect::<FxHashSet<_>>() {
            *mends.entry(element).or_default() += 1;
        }
        latest.extend(traced);
    }
    let (element, commits) = mends.into_iter().min_by_key(|(_, commits)| Reverse(*commits))?;
    Some(MendedElement { element: element.to_owned(), commits })
}
