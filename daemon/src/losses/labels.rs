//! Labels that are too short or too common to be judged by the whole repository. A spec's own screens judge them.

use base::change::ChangedFile;
use e2e_impactd_proto::terms::{CauseKind, Signal};
use facts::{Drive, SoughtId};
use impact::Tracer;
use model::reach::Owner;
use model::reach::owners::Firmness;
use model::{FootprintId, Model};

/// Text of more words is a sentence, and no name of a button or a heading.
const MAX_LABEL_WORDS: usize = 5;

#[derive(PartialEq)]
pub enum Fate {
    /// The spec never saw the label that was removed, or sees another like it.
    Kept,
    Lost,
    Unknown,
}

/// What became of a label that `file` no longer has, for one piece of test code that needs it.
pub fn fate(tracer: &Tracer, file: &ChangedFile, footprint: FootprintId, drive: &Drive) -> Fate {
    let (model, reach, sought) = (tracer.model, &tracer.model.reach, drive.sought);
    let is_shown = reach.shown_to(footprint, sought);
    let rivals: Vec<_> = reach.owners(sought).iter().filter(|owner| is_shown(owner.node)).collect();
    if rivals.iter().any(|owner| owner.firmness == Firmness::Whole) {
        return Fate::Kept;
    }
    let Ok(impacts) = tracer.trace(std::slice::from_ref(file)) else { return Fate::Unknown };
    let specs = &model.suites.footprints[footprint];
    let mut edges = impacts[0].edges.iter().filter(|edge| specs.contains(&model.suites.spec_files()[edge.spec]));
    let is_on_screen = edges.clone().any(|edge| edge.reason.signal == Signal::Route)
        || impacts[0].causes.iter().any(|cause| cause.kind == CauseKind::Global);
    if !is_on_screen {
        return if edges.next().is_none() { Fate::Kept } else { Fate::Unknown };
    }
    let is_sure = (drive.has_role || drive.is_clicked)
        && reach.walks[footprint].blindness.is_empty()
        && rivals.iter().all(|owner| drive.has_role && is_only_in_sentences(model, owner, sought));
    if is_sure { Fate::Lost } else { Fate::Unknown }
}

fn is_only_in_sentences(model: &Model, owner: &Owner, sought: SoughtId) -> bool {
    let answers = |found: &(SoughtId, Firmness)| found.0 == sought;
    let marks = model.project.decl(owner.node).marks.iter();
    let mut holding =
        marks.filter(|mark| model.reach.matcher().value(mark.kind, &mark.value).iter().any(answers)).peekable();
    holding.peek().is_some() && holding.all(|mark| mark.value.split(' ').count() > MAX_LABEL_WORDS)
}
