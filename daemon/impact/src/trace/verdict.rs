//! Judges where a climb ended: which specs that selects, and whether it runs everything.

use std::collections::BTreeSet;
use std::sync::Arc;

use e2e_impactd_proto::terms::{CauseKind, Confidence, RunAllCause, Signal, Tier};
use facts::{At, FileId, PackageId, SoughtId};
use model::Model;
use model::reach::owners::Firmness;
use model::run::SuiteSet;

use super::climb::Climb;
use super::file::Tracing;
use super::specs::Finder;
use super::{Edge, Lead, causes};

impl Tracing<'_> {
    /// Turns the ends of a climb into edges and causes.
    pub(super) fn judge(&mut self, model: &Model, file: FileId, climb: &Climb, owned: &[(SoughtId, Firmness)]) {
        let (current, config, path) = (self.sides.new, self.sides.config, self.changed.path.as_str());
        let mut finder = Finder { model, current, changed: path, climb, edges: &mut self.impact.edges };
        finder.imports();
        finder.rules(config);
        finder.frames();
        finder.signals(file, owned);
        self.impact.places.extend(finder.routes());
        if climb.ends_in_another_app {
            self.impact.harmless = Some("used only by code that no suite runs".to_owned());
        } else if climb.ends_in_dead_code {
            self.impact.harmless = Some("nothing that runs uses what changed in it".to_owned());
        }
        if !climb.routes.is_empty() {
            self.has_ends = true;
            Finder { edges: &mut self.guesses, ..finder }.blind_specs(model.project.package_of(file));
        }
        let mut extending = SuiteSet::new();
        for (node, reason) in causes::shell(model, climb, file) {
            let suites = || model.suites.plans().iter().map(|plan| plan.setup.suite);
            let configured: SuiteSet = suites().filter(|suite| suite.config == Some(node.file)).collect();
            let is_everything = if config.global.is_match(node.file.path()) {
                self.global(model, None, &reason)
            } else if configured.is_empty() {
                self.global(model, Some(model.project.package_of(node.file)), &reason)
            } else {
                extending.extend(configured);
                self.global_for(model, &extending, &reason)
            };
            // Once everything runs, a further reason adds nothing.
            if is_everything {
                break;
            }
        }
        if let Some(&(holder, route)) = climb.idle_mentions.iter().find(|(holder, _)| !climb.has_reached(*holder)) {
            let at = At { file: holder.file, line: model.project.decl(holder).line };
            self.impact
                .unknowns
                .push(format!("{at} holds the path of {}, and is not seen to request it", route.shown()));
        }
        let overruling = climb.rules.iter().map(|&(rule, _)| &config.rules[rule]).filter(|rule| rule.only);
        self.impact.overruled_at.extend(overruling.map(|rule| rule.line));
        let lost = causes::lost(model, self.sides.library, climb, file);
        self.impact.causes.extend(lost.map(|cause| RunAllCause { path: path.to_owned(), ..cause }));
        // A rule whose specs are gone would leave the file with nothing, in silence.
        let mut rules = climb.rules.iter().map(|&(rule, _)| &config.rules[rule]);
        if let Some(rule) =
            rules.find(|rule| !current.suites.spec_files().iter().any(|spec| rule.specs.is_match(spec.path())))
        {
            let reason = format!("the [[rule]] at line {} of e2e-impact.toml names no spec that exists", rule.line);
            self.impact.causes.push(causes::unmapped(path, reason, "correct the rule's `specs`"));
        }
    }

    /// The file reaches every spec of the suites that drive a package, or of all suites. True if that is every spec.
    pub fn global(&mut self, model: &Model, package: Option<PackageId>, reason: &str) -> bool {
        let suites = model.suites.plans().iter().map(|plan| plan.setup.suite);
        let driving = suites.filter(|&suite| package.is_none_or(|package| model.scope.drives(suite, package)));
        self.global_for(model, &driving.collect(), reason)
    }

    /// The file reaches every spec of these suites. True if that is every spec.
    pub fn global_for(&mut self, model: &Model, suites: &SuiteSet, reason: &str) -> bool {
        let (current, path) = (self.sides.new, self.changed.path.as_str());
        let driving = model.suites.plans().iter().filter(|plan| suites.contains(&plan.setup.suite));
        let specs: BTreeSet<_> = driving.flat_map(|plan| &plan.specs).map(|spec| spec.file).collect();
        if specs.len() == model.suites.spec_files().len() {
            if self.impact.causes.iter().all(|cause| cause.kind != CauseKind::Global) {
                self.impact.causes.push(causes::global(path, reason));
            }
            return true;
        }
        let reason = Arc::new(Lead::direct(Signal::Route, format!("every screen: {reason}"), Confidence::Medium, path));
        let edge = |file: FileId| {
            Some(Edge {
                spec: current.suites.spec_id(file)?,
                tier: Tier::ShouldRun,
                reason: reason.clone(),
                at: At::top(file),
            })
        };
        self.impact.edges.extend(specs.into_iter().filter_map(edge));
        false
    }
}
