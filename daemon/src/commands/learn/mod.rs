//! Measured edges: learned from a real run, kept in a file of the team's, and added to what tracing finds.

mod amend;
mod attribute;
mod coverage;
mod inputs;
mod record;
mod trace;

use std::collections::{BTreeMap, BTreeSet};

use base::snapshot::Snapshot;
use e2e_impactd_proto::learn::{FILE_NAME, Learn, Lesson, Measured};
use e2e_impactd_proto::terms::{Place, PlaceKind, Warning};
use e2e_impactd_proto::{Error, Result};
use model::{Model, SpecId};
use xxhash_rust::xxh3::Xxh3;

pub use self::amend::Amendment;
use self::attribute::Attribution;
use self::record::{Learned, Route};
use crate::files::take_turn;
use crate::workspace::Workspace;

/// The most that is read of one coverage file, and that the parts read of one trace may expand to.
const MAX_INPUT_BYTES: u64 = 512 << 20;

/// All that one `learn` was shown of one spec.
#[derive(Default)]
struct Sighting {
    places: BTreeSet<Place>,
    /// None without coverage.
    files: Option<BTreeSet<String>>,
    failed: bool,
}

/// Writes nothing unless every input could be read.
pub fn answer(workspace: &Workspace, request: &Learn) -> Result<Lesson> {
    let (model, snapshot) = (workspace.model()?, workspace.snapshot()?);
    let attribution = Attribution::new(workspace, &model, &snapshot);
    let given = request.spec.as_deref().map(|spec| attribution.named_spec(spec)).transpose()?;
    let mut sightings: BTreeMap<SpecId, Sighting> = BTreeMap::new();
    let mut warnings = Vec::new();
    for input in inputs::find(&workspace.context().directory, &request.paths, given.is_some())? {
        let Some(run) = input.read()? else { continue };
        let Some(spec) = attribution.spec(&input, &run, given)? else {
            warnings.push(Warning::new("no-spec", format!("{} is the trace of no spec, and is left out", input.name)));
            continue;
        };
        let sighting = sightings.entry(spec).or_default();
        sighting.failed |= run.failed;
        sighting.places.extend(attribution.places(spec, &run));
        if let Some(executed) = &run.executed {
            sighting.files.get_or_insert_default().extend(attribution.files(&input, spec, executed)?);
        }
    }
    if sightings.is_empty() {
        return Err(Error::input(
            format!("no trace of a spec is in {}", request.paths.join(", ")),
            "run `playwright test --trace=on` and give its results folder, or give a coverage file with --spec",
        ));
    }

    let _turn = take_turn(workspace.root());
    let mut learned = Learned::load(workspace.root())?;
    learned.specs.retain(|spec, _| snapshot.contains_key(spec.as_str()));
    let mut specs = Vec::new();
    for (spec, sighting) in sightings {
        let measured = describe(&model, spec, &sighting);
        if sighting.failed {
            let message = format!("{} failed in this run, so it may reach more than was seen", measured.spec);
            warnings.push(Warning::new("failed-run", message));
        }
        let version = (!sighting.failed).then(|| fingerprint(&model, &snapshot, spec));
        let record = learned.specs.entry(measured.spec.clone()).or_default();
        if !sighting.places.is_empty() {
            let routes = sighting.places.into_iter().map(|Place { route, file, .. }| Route { route, file });
            record.visited.add(version.as_deref(), routes.collect());
        }
        if let Some(files) = sighting.files.filter(|files| !files.is_empty()) {
            record.executed.add(version.as_deref(), files);
        }
        specs.push(measured);
    }
    learned.save(workspace.root())?;
    Ok(Lesson { file: FILE_NAME.to_owned(), specs, warnings })
}

/// What a selection reads that the snapshot does not vouch for: the learned edges, where git ignores their file.
pub fn outside_snapshot(workspace: &Workspace) -> Result<Option<Vec<u8>>> {
    if workspace.snapshot()?.contains_key(FILE_NAME) { Ok(None) } else { record::read(workspace.root()) }
}

fn describe(model: &Model, spec: SpecId, sighting: &Sighting) -> Measured {
    let routes = |keep: &dyn Fn(&Place) -> bool| {
        let kept = sighting.places.iter().filter(|place| keep(place));
        Vec::from_iter(kept.map(|place| place.route.clone()).collect::<BTreeSet<_>>())
    };
    let traced = model.spec_places(spec);
    Measured {
        spec: model.specs()[spec].path.to_string(),
        screens: routes(&|place| place.kind == PlaceKind::Screen),
        endpoints: routes(&|place| place.kind == PlaceKind::Endpoint),
        files: sighting.files.iter().flatten().cloned().collect(),
        beyond_static: routes(&|place| !traced.contains(place)),
    }
}

/// Changes when the spec does, or any test code that it runs.
fn fingerprint(model: &Model, snapshot: &Snapshot, spec: SpecId) -> String {
    let files: BTreeSet<_> = model.spec_files(spec).into_iter().chain([model.specs()[spec].path.clone()]).collect();
    let mut hash = Xxh3::new();
    for blob in files.iter().filter_map(|file| snapshot.get(file)) {
        hash.update(blob.as_bytes());
    }
    format!("{:016x}", hash.digest())
}

fn too_large() -> String {
    format!("it holds more than the limit of {} MiB", MAX_INPUT_BYTES >> 20)
}
