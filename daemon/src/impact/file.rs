//! Traces one changed file: decides what in it changed, climbs from there, and judges what was found.

use e2e_impactd_proto::Result;
use e2e_impactd_proto::terms::RunAllCause;
use e2e_impactd_proto::terms::{CauseKind, Confidence, Reason, Side, Signal, Status, Tier};
use std::collections::BTreeSet;

use super::climb::Climb;
use super::specs::Finder;
use super::{Edge, FileImpact, Tracer, causes, data};
use crate::change::{ChangedFile, decls};
use crate::extract::facts::MODULE;
use crate::extract::facts::{DeclId, Role};
use crate::extract::{Facts, without_symbols};
use crate::graph::Standing;
use crate::graph::values::spell;
use crate::location::CONFIG_FILE;
use crate::model::Model;
use crate::project::packages::PackageId;
use crate::project::runners::config_of;
use crate::project::{FileId, Node, facts_of, grammar_of};
use crate::reach::owners::{Firmness, SoughtId};

/// The answer for one file, while it is being worked out.
pub struct Tracing<'a> {
    pub tracer: &'a Tracer<'a>,
    pub changed: &'a ChangedFile,
    pub impact: FileImpact,
    /// Edges to specs that may reach anything. They excuse no gap.
    guesses: Vec<Edge>,
    /// Whether some branch ended at a known route.
    has_ends: bool,
}

pub fn trace(tracer: &Tracer, changed: &ChangedFile) -> Result<FileImpact> {
    let impact = FileImpact {
        path: changed.path.clone(),
        side: Side::Inert,
        edges: Vec::new(),
        causes: Vec::new(),
        places: Vec::new(),
        harmless: None,
    };
    let mut tracing = Tracing { tracer, changed, impact, guesses: Vec::new(), has_ends: false };
    tracing.run()?;
    Ok(tracing.finish())
}

impl Tracing<'_> {
    fn run(&mut self) -> Result<()> {
        let (model, changed) = (self.tracer.model, self.changed);
        if let Some(spec) = model.spec_id(&changed.path) {
            self.impact.side = Side::Test;
            let (path, at) = (changed.path.to_string(), format!("{}:1", changed.path));
            let reason = Reason {
                signal: Signal::SpecChanged,
                value: path.clone(),
                confidence: Confidence::High,
                changed: path,
                via: Vec::new(),
                at,
            };
            self.impact.edges.push(Edge { spec, tier: Tier::MustRun, reason });
        }
        let file = model.project.id(&changed.path);
        if let Some(old_path) =
            changed.old_path.as_ref().or((changed.status == Status::Deleted).then_some(&changed.path))
        {
            let old = (self.tracer.old_model)()?;
            match old.project.id(old_path) {
                Some(old_file) => self.version(&old, old_file, false)?,
                None => self.unknown(),
            }
            return file.map_or(Ok(()), |file| self.version(model, file, false));
        }
        match file {
            Some(file) => self.version(model, file, changed.old.is_some()),
            None => {
                self.unknown();
                Ok(())
            }
        }
    }

    /// A path that is in no snapshot.
    fn unknown(&mut self) {
        let (path, config) = (self.changed.path.as_str(), self.tracer.config);
        let reason = Reason {
            signal: Signal::Rule,
            value: String::new(),
            confidence: Confidence::High,
            changed: path.to_owned(),
            via: Vec::new(),
            at: String::new(),
        };
        for rule in config.rules.iter().filter(|rule| rule.sources.is_match(path)) {
            self.impact.edges.extend(super::rule_edges(self.tracer.model, rule, &reason, Tier::MustRun));
        }
        self.impact.side = Side::Source;
        if self.impact.edges.is_empty() {
            self.impact.causes.push(causes::unmapped(path, "it is not a file of this repository", "check the path"));
        }
    }

    pub fn harmless(&mut self, why: &str) {
        self.impact.harmless.get_or_insert_with(|| why.to_owned());
    }

    /// Traces one version of the file. With `is_edit`, only what differs from the old content counts.
    fn version(&mut self, model: &Model, file: FileId, is_edit: bool) -> Result<()> {
        let (config, path, standing) =
            (self.tracer.config, model.project[file].path.as_str(), model.graph().standing(file));
        let is_spec = model.spec_id(path).is_some();
        let is_configured = config.global.is_match(path) || config.rules.iter().any(|rule| rule.sources.is_match(path));
        let inert = match standing {
            _ if path == CONFIG_FILE => {
                self.impact.side = Side::Source;
                self.impact.causes.push(causes::global(&self.changed.path, "it decides how every change is traced"));
                return Ok(());
            }
            _ if is_spec || is_configured => None,
            _ if config.inert.is_match(path) => Some("listed under `inert` in e2e-impact.toml"),
            _ if model.graph().is_sibling(model.project[file].package) => Some("part of an app that no suite drives"),
            Standing::Inert(kind) if !data::runs_the_suite(self.tracer, model, file) => Some(kind),
            _ => None,
        };
        if let Some(kind) = inert {
            self.harmless(kind);
            return Ok(());
        }
        let is_test = standing == Standing::Test || config_of(path).is_some();
        self.impact.side = if is_test && self.impact.side != Side::Source { Side::Test } else { Side::Source };
        if grammar_of(path).is_none() {
            if config.global.is_match(path) || !data::trace(self, model, file, is_edit)? {
                self.climb(model, file, &[Node::module(file)], &[]);
            }
            return Ok(());
        }
        self.source(model, file, is_edit, is_spec)
    }

    fn source(&mut self, model: &Model, file: FileId, is_edit: bool, is_spec: bool) -> Result<()> {
        let (path, new) = (&model.project[file].path, &model.project[file].facts);
        if let Some(problem) = new.problem.as_ref().filter(|_| !is_spec) {
            let cure = "mend the file; if it is valid or generated, name its specs in a [[rule]], or list it under `inert`, in e2e-impact.toml";
            let is_ruled = self.tracer.config.rules.iter().any(|rule| rule.sources.is_match(path.as_str()));
            self.impact.causes.extend(
                (!is_ruled).then(|| causes::unmapped(&self.changed.path, format!("it did not parse: {problem}"), cure)),
            );
        }
        let old = self.changed.old.filter(|_| is_edit).map(|blob| facts_of(path, blob, self.tracer.library));
        let mut difference = match &old {
            Some(old) if old.problem.is_none() && new.problem.is_none() => decls::compare(old, new),
            _ => decls::Difference { new: new.numbered().map(|(id, _)| id).collect(), ..Default::default() },
        };
        if self.changed.is_mode_changed {
            difference.new = new.numbered().map(|(id, _)| id).collect();
        }
        if self.tracer.config.global.is_match(path.as_str()) {
            difference.new.push(MODULE);
        }
        if difference.new.is_empty() && difference.old.is_empty() {
            self.harmless("only comments, layout or types changed");
            return Ok(());
        }
        if !self.tracer.config.global.is_match(path.as_str())
            && old.as_ref().is_none_or(|old| is_only_types(old))
            && is_only_types(new)
            && !is_spec
        {
            self.harmless("it declares only types");
            return Ok(());
        }
        if old.as_ref().is_some_and(|old| decls::restyles_the_page(old, new)) && model.graph().is_app_code(file) {
            self.global(
                model,
                Some(model.project[file].package),
                "it changes which unscoped styles are loaded, and those apply to every screen",
            );
        }
        let mut owned = owned(model, file, new, &difference.new);
        owned.extend(old.iter().flat_map(|old| self::owned(model, file, old, &difference.old)));
        let nodes = |file: FileId, decls: &[DeclId]| decls.iter().map(|&decl| Node { file, decl }).collect::<Vec<_>>();
        // Removing what only this file used leaves the file itself to account for it.
        if difference.new.is_empty() && !difference.removes {
            difference.new.push(MODULE);
        }
        self.climb(model, file, &nodes(file, &difference.new), &owned);
        if difference.removes {
            let before = (self.tracer.old_model)()?;
            before
                .project
                .id(path)
                .into_iter()
                .for_each(|file| self.climb(&before, file, &nodes(file, &difference.old), &[]));
        }
        Ok(())
    }

    pub fn climb(&mut self, model: &Model, file: FileId, starts: &[Node], owned: &[(SoughtId, Firmness)]) {
        let (current, path) = (self.tracer.model, self.changed.path.as_str());
        let climb = Climb::new(model, self.tracer.config, starts);
        let mut finder = Finder { model, current, changed: path, climb: &climb, edges: &mut self.impact.edges };
        finder.imports();
        finder.rules(self.tracer.config);
        finder.frames();
        finder.signals(Some(file), owned);
        self.impact.places.extend(finder.routes());
        if climb.ends_in_another_app {
            self.impact.harmless = Some("used only by code that no suite runs".to_owned());
        }
        self.has_ends |= !climb.routes.is_empty();
        if !climb.routes.is_empty() {
            Finder { model, current, changed: path, climb: &climb, edges: &mut self.guesses }
                .blind_specs(model.project[file].package);
        }
        for (node, reason) in causes::shell(model, &climb, &model.project[file].path) {
            let is_for_all = self.tracer.config.global.is_match(model.project[node.file].path.as_str())
                || config_of(&model.project[node.file].path).is_some();
            self.global(model, (!is_for_all).then_some(model.project[node.file].package), &reason);
        }
        self.impact.causes.extend(
            causes::lost(model, &climb, &model.project[file].path)
                .map(|cause| RunAllCause { path: path.to_owned(), ..cause }),
        );
        // A rule whose specs are gone would leave the file with nothing, in silence.
        if let Some(&(rule, _)) = climb.rules.iter().find(|&&(rule, _)| {
            !current.specs().iter().any(|spec| self.tracer.config.rules[rule].specs.is_match(spec.path.as_str()))
        }) {
            let reason = format!(
                "the [[rule]] at line {} of e2e-impact.toml names no spec that exists",
                self.tracer.config.rules[rule].line
            );
            self.impact.causes.push(causes::unmapped(path, reason, "correct the rule's `specs`"));
        }
    }

    /// The file reaches every spec of the suites that drive a package, or of all suites.
    pub fn global(&mut self, model: &Model, package: Option<PackageId>, reason: &str) {
        let (current, path) = (self.tracer.model, self.changed.path.as_str());
        let drives =
            |suite: &usize| package.is_none_or(|package| !model.graph().bindings[*suite].siblings.contains(&package));
        let specs: Vec<_> = model.specs().iter().filter(|spec| spec.suites.iter().any(drives)).collect();
        if specs.len() == model.specs().len() {
            if self.impact.causes.iter().all(|cause| cause.kind != CauseKind::Global) {
                self.impact.causes.push(causes::global(path, reason));
            }
            return;
        }
        for (spec, id) in specs.into_iter().filter_map(|spec| Some((spec, current.spec_id(&spec.path)?))) {
            let (value, at) = (format!("every screen: {reason}"), format!("{}:1", spec.path));
            let reason = Reason {
                signal: Signal::Route,
                value,
                confidence: Confidence::Medium,
                changed: path.to_owned(),
                via: Vec::new(),
                at,
            };
            self.impact.edges.push(Edge { spec: id, tier: Tier::ShouldRun, reason });
        }
    }

    fn finish(self) -> FileImpact {
        let mut impact = self.impact;
        if impact.edges.is_empty() && impact.causes.is_empty() {
            match impact.side {
                _ if self.has_ends => impact.causes.push(causes::uncovered(&impact.path, &impact.places)),
                _ if impact.harmless.is_some() => {}
                Side::Test if self.changed.status == Status::Deleted => {
                    impact.harmless = Some("test code that no remaining spec used".to_owned())
                }
                Side::Test => impact.harmless = Some("test code that no spec runs".to_owned()),
                _ => impact.causes.push(causes::unmapped(
                    &impact.path,
                    "no known screen, endpoint or spec uses what changed in it",
                    causes::rule_cure(&impact.path),
                )),
            }
        }
        let found: BTreeSet<_> = impact.edges.iter().map(|edge| edge.spec).collect();
        impact.edges.extend(self.guesses.into_iter().filter(|guess| !found.contains(&guess.spec)));
        impact.edges.sort_by(|a, b| {
            (a.spec, a.reason.signal, &a.reason.value, b.tier).cmp(&(b.spec, b.reason.signal, &b.reason.value, a.tier))
        });
        impact
            .edges
            .dedup_by(|a, b| (a.spec, a.reason.signal, &a.reason.value) == (b.spec, b.reason.signal, &b.reason.value));
        impact.causes.sort();
        impact.causes.dedup_by_key(|cause| cause.kind);
        impact.places.sort();
        impact.places.dedup_by(|a, b| a.0 == b.0);
        if !(impact.edges.is_empty() && impact.causes.is_empty()) {
            impact.harmless = None;
        }
        impact
    }
}

/// What specs look for in some declarations of a version of the file.
fn owned(model: &Model, file: FileId, facts: &Facts, decls: &[DeclId]) -> Vec<(SoughtId, Firmness)> {
    if model.graph().standing(file) == Standing::Test {
        return Vec::new();
    }
    let is_current = std::ptr::eq(facts, &*model.project[file].facts);
    let spell =
        |value: &str| if is_current { spell(&model.project, file, value) } else { vec![without_symbols(value)] };
    let owned = model.reach().index.matcher.owned(facts, &spell).into_iter();
    owned.filter(|owned| decls.contains(&owned.decl)).map(|owned| (owned.sought, owned.firmness)).collect()
}

fn is_only_types(facts: &Facts) -> bool {
    facts.decls.iter().all(|decl| decl.hash == 0 && decl.role == Role::Plain)
        && facts.has_types
        && facts.problem.is_none()
}
