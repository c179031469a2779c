//! Goes on from the references that could not be resolved, and may mean what a climb reached.

use std::collections::BTreeSet;
use std::mem::discriminant;
use std::sync::Arc;

use e2e_impactd_proto::terms::{Signal, Tier};
use facts::{At, FileId, PackageId};
use model::Model;
use model::graph::{Doubt, Meaning, Standing};

use super::climb::Climb;
use super::file::Tracing;
use super::{Lead, causes};

/// So many doubts of one file get a climb, and so a reason, of their own. The rest share one.
const MAX_SEPARATE_DOUBTS: usize = 8;

/// The doubts, in code that runs, that may mean any module of a package.
pub fn holders_in(model: &Model, package: PackageId) -> impl Iterator<Item = &Doubt> {
    model.graph.edges.doubts_about(package).iter().filter(|doubt| {
        model.graph.is_app_code(doubt.holder.file)
            && !model.scope.is_sibling(model.project.package_of(doubt.holder.file))
    })
}

impl Tracing<'_> {
    pub(super) fn follow_doubts(&mut self, model: &Model, file: FileId, certain: &Climb) {
        let mut pending = open_doubts(model, certain);
        let (mut seen, mut done) = (BTreeSet::from_iter(pending.iter().map(|doubt| doubt.holder)), 0);
        while let Some(doubt) = pending.pop() {
            let mut holders = vec![doubt.holder];
            if done >= MAX_SEPARATE_DOUBTS && doubt.meaning.package().is_none() {
                let is_alike = |other: &mut Doubt| discriminant(&other.meaning) == discriminant(&doubt.meaning);
                holders.extend(pending.extract_if(.., is_alike).map(|other| other.holder));
            }
            done += 1;
            let climb = Climb::certain(model, self.sides.config, self.sides.sweep, &holders);
            let at = At { file: doubt.holder.file, line: doubt.line };
            // Such a loader would make every change run everything, and seldom loads what other code imports.
            if matches!(doubt.meaning, Meaning::Anything(_)) && causes::shell(model, &climb, file).next().is_some() {
                self.impact.unknowns.push(format!("{at} {}", doubt.why));
                continue;
            }
            let (first_edge, first_cause, had_ends) =
                (self.impact.edges.len(), self.impact.causes.len(), self.has_ends);
            self.judge(model, file, &climb, &[]);
            let reason = Arc::new(Lead::doubt(&*doubt.why, &self.changed.path));
            for edge in self.impact.edges[first_edge..].iter_mut().filter(|edge| edge.reason.signal != Signal::Rule) {
                (edge.tier, edge.reason, edge.at) = (Tier::ShouldRun, reason.clone(), at);
            }
            for cause in &mut self.impact.causes[first_cause..] {
                cause.reason = format!("{at} {}, and if that means this file, {}", doubt.why, cause.reason);
            }
            if !matches!(doubt.meaning, Meaning::OneOf(_)) {
                self.guesses.extend(self.impact.edges.drain(first_edge..));
                self.has_ends = had_ends;
            }
            let further = open_doubts(model, &climb).into_iter().map(|next| match (&doubt.meaning, &next.meaning) {
                (Meaning::Request, Meaning::OneOf(_)) => Doubt { meaning: Meaning::Request, ..next },
                _ => next,
            });
            pending.extend(further.filter(|doubt| !certain.has_reached(doubt.holder) && seen.insert(doubt.holder)));
        }
    }
}

fn open_doubts(model: &Model, climb: &Climb) -> Vec<Doubt> {
    let project = &model.project;
    let is_loadable = |file: &FileId| matches!(model.graph.standing(*file), Standing::App | Standing::Orphan);
    let packages: BTreeSet<_> = climb.files().filter(is_loadable).map(|file| project.package_of(file)).collect();
    let wide = packages.into_iter().flat_map(|package| holders_in(model, package));
    let may_run = |doubt: &&Doubt| {
        let file = doubt.holder.file;
        !matches!(model.graph.standing(file), Standing::Inert(_)) && !model.scope.is_sibling(project.package_of(file))
    };
    let mut doubts: Vec<_> = climb
        .doubts
        .iter()
        .filter(may_run)
        .chain(wide)
        .filter(|doubt| !climb.has_reached(doubt.holder))
        .cloned()
        .collect();
    doubts.sort();
    doubts.dedup_by_key(|doubt| doubt.holder);
    doubts
}
