//! Traces one changed file: decides what in it changed, and climbs from there.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::library::Library;
use base::tables;
use e2e_impactd_proto::terms::{Confidence, Side, Signal, Status, Tier};
use facts::symbols::without_symbols;
use facts::{At, DeclId, Facts, FileId, Inert, Kind, MODULE, Node, Recovery, Role, SoughtId, spell};
use model::Model;
use model::graph::Standing;
use model::reach::owners::Firmness;

use super::climb::{Climb, Spared};
use super::sweep::Sweep;
use super::{
    Edge, FileImpact, Lead, broken_imports, causes, data_files, edges, hidden_users, members, siblings, snapshots,
    tasks, verbatim, versions,
};
use crate::change::{ChangedFile, decls, types};
use crate::config::{CONFIG_FILE, Config};

/// The repository on either side of a change.
#[derive(Clone, Copy)]
pub struct Sides<'a> {
    pub new: &'a Model,
    pub old: Option<&'a Model>,
    pub library: &'a dyn Library,
    pub config: &'a Config,
    pub is_bare: bool,
    /// Only where both sides are one model.
    pub sweep: Option<&'a Sweep>,
}

/// A trace cannot go on without the old model.
pub struct NeedsOldModel;

pub type Traced<T = ()> = Result<T, NeedsOldModel>;

/// The answer for one file, while it is being worked out.
pub struct Tracing<'a> {
    pub sides: Sides<'a>,
    pub changed: &'a ChangedFile,
    pub impact: FileImpact,
    /// Edges to specs that may reach anything. They excuse no gap.
    pub(super) guesses: Vec<Edge>,
    /// Whether some branch ended at a known route.
    pub(super) has_ends: bool,
}

impl<'a> Sides<'a> {
    /// None if it takes the old model, and that is not given.
    pub fn trace(self, changed: &'a ChangedFile) -> Option<Arc<FileImpact>> {
        let (edges, causes, places, unknowns) = Default::default();
        let impact = FileImpact {
            path: changed.path.clone(),
            side: Side::Inert,
            edges,
            causes,
            places,
            unknowns,
            overruled_at: Vec::new(),
            harmless: None,
        };
        let mut tracing = Tracing { sides: self, changed, impact, guesses: Vec::new(), has_ends: false };
        tracing.run().ok()?;
        Some(Arc::new(tracing.finish()))
    }

    pub fn old(self) -> Traced<&'a Model> {
        self.old.ok_or(NeedsOldModel)
    }
}

impl Tracing<'_> {
    fn run(&mut self) -> Traced {
        let (model, changed) = (self.sides.new, self.changed);
        let file = model.project.id(&changed.path);
        if let Some((file, spec)) = file.and_then(|file| Some((file, model.suites.spec_id(file)?))) {
            self.impact.side = Side::Test;
            let lead = Lead::direct(Signal::SpecChanged, file.path(), Confidence::High, &file);
            self.impact.edges.push(Edge::new(spec, Tier::MustRun, lead, At::top(file)));
        }
        if let Some(old_path) =
            changed.old_path.as_ref().or((changed.status == Status::Deleted).then_some(&changed.path))
        {
            let old = self.sides.old()?;
            match old.project.id(old_path) {
                Some(old_file) => {
                    self.version(old, old_file, false)?;
                    self.break_modules(
                        old_file,
                        broken_imports::of_a_lost_file(&old.project, &model.project, old_file),
                    );
                }
                None => self.unknown(),
            }
            return file.map_or(Ok(()), |file| self.version(model, file, false));
        }
        match file {
            Some(file) => self.version(model, file, changed.old.is_some())?,
            None => self.unknown(),
        }
        Ok(())
    }

    /// A path that is in no snapshot.
    fn unknown(&mut self) {
        let path = self.changed.path.as_str();
        for rule in self.sides.config.rules.iter().filter(|rule| rule.sources.is_match(path)) {
            self.impact.edges.extend(super::rule_edges(self.sides.new, rule, path, Vec::new(), Tier::MustRun));
        }
        self.impact.side = Side::Source;
        if self.impact.edges.is_empty() {
            self.impact.causes.push(causes::unmapped(path, "it is not a file of this repository", "check the path"));
        }
    }

    pub fn harmless(&mut self, why: impl ToString) {
        self.impact.harmless.get_or_insert_with(|| why.to_string());
    }

    /// Traces one version of the file. With `is_edit`, only what differs from the old content counts.
    fn version(&mut self, model: &Model, file: FileId, is_edit: bool) -> Traced {
        let (config, path, nature) = (self.sides.config, file.path(), model.project.nature(file));
        if path == CONFIG_FILE {
            self.impact.side = Side::Source;
            self.impact.causes.push(causes::global(&self.changed.path, "it decides how every change is traced"));
            return Ok(());
        }
        if let Some(why) = self.why_inert(model, file) {
            if model.scope.is_sibling(model.project.package_of(file)) && !config.inert.is_match(path) {
                siblings::trace(self, model, file, is_edit);
            }
            if nature.inert == Some(Inert::Types) && !config.inert.is_match(path) {
                let old = if is_edit { self.changed.old } else { None };
                let old = old.map(|blob| model.project.languages.facts(&file, blob, self.sides.library));
                self.compiled_types(model, file, old.as_deref());
            }
            self.harmless(why);
            return Ok(());
        }
        let is_test = model.graph.standing(file) == Standing::Test || nature.is(Kind::RUNNER_CONFIG);
        self.impact.side = if is_test && self.impact.side != Side::Source { Side::Test } else { Side::Source };
        let is_configured = config.global.is_match(path) || config.has_rule_for(path);
        if self.overrule() || is_edit && !is_configured && versions::trace(self, model, file) {
            return Ok(());
        }
        if nature.form.is_some() {
            let is_catalogue = nature.is(Kind::CATALOGUE) && !is_test && !config.global.is_match(path);
            if is_catalogue && data_files::trace_catalogue(self, model, file, is_edit)? {
                return Ok(());
            }
            return self.source(model, file, is_edit);
        }
        if config.global.is_match(path) || !data_files::trace(self, model, file, is_edit)? {
            let spared = if is_edit { data_files::spared(self, model, file) } else { None };
            self.climb_sparing(model, file, &[Node::module(file)], spared.unwrap_or_default(), &[]);
        }
        Ok(())
    }

    /// Whether a rule with `only` covers the file. If so, the specs of its rules are all that it reaches.
    fn overrule(&mut self) -> bool {
        let (path, rules) = (self.changed.path.as_str(), &self.sides.config.rules);
        let covering = || rules.iter().filter(|rule| rule.sources.is_match(path));
        let Some(only) = covering().find(|rule| rule.only) else { return false };
        for rule in covering() {
            self.impact.edges.extend(super::rule_edges(self.sides.new, rule, path, Vec::new(), Tier::MustRun));
        }
        self.impact.overruled_at.push(only.line);
        true
    }

    fn why_inert(&self, model: &Model, file: FileId) -> Option<String> {
        let (config, path) = (self.sides.config, file.path());
        let is_untraced_code = model.project.nature(file).is(Kind::UNTRACED_CODE) && !model.project.is_source(file);
        match model.graph.standing(file) {
            _ if model.suites.spec_id(file).is_some() || config.global.is_match(path) || config.has_rule_for(path) => {
                None
            }
            Standing::Inert(_) if model.suites.is_excluded(&model.project, file) => {
                Some("listed under `exclude_suites` in e2e-impact.toml".to_owned())
            }
            _ if config.inert.is_match(path) => Some("listed under `inert` in e2e-impact.toml".to_owned()),
            // A server in another language may lie in an app's folder, and serve any app.
            _ if model.scope.is_sibling(model.project.package_of(file))
                && !is_untraced_code
                && !siblings::is_borrowed(model, file) =>
            {
                Some("part of an app that no suite drives".to_owned())
            }
            Standing::Inert(Inert::Documentation) if hidden_users::is_read_by_loaded_code(model, file) => None,
            Standing::Inert(kind) if !tasks::may_be_run(model, file) && snapshots::owners(model, file).is_empty() => {
                Some(kind.to_string())
            }
            _ => None,
        }
    }

    fn source(&mut self, model: &Model, file: FileId, is_edit: bool) -> Traced {
        let (project, config, new) = (&model.project, self.sides.config, model.project.facts(file));
        let (is_spec, is_global) = (model.suites.spec_id(file).is_some(), config.global.is_match(file.path()));
        if let Some(problem) = &new.problem
            && new.traits.recovery == Recovery::None
            && !is_spec
            && !config.has_rule_for(&file)
        {
            let cure = "name its specs in a [[rule]], or list it under `inert`, in e2e-impact.toml";
            self.impact.causes.push(causes::unmapped(&self.changed.path, format!("it did not parse: {problem}"), cure));
        }
        let old_blob = if is_edit { self.changed.old } else { None };
        let old = old_blob.map(|blob| project.languages.facts(&file, blob, self.sides.library));
        let mut difference = match &old {
            Some(old) if !old.is_partial() && !new.is_partial() => decls::compare(old, new),
            _ => decls::Difference { new: decls::all(new), ..Default::default() },
        };
        if self.changed.is_mode_changed {
            difference.new = decls::all(new);
        }
        // Test code that names a script of statements runs them all.
        let is_run_whole = new.traits.is_used_by_parts && model.graph.standing(file) == Standing::Test;
        if is_global || is_run_whole && !(difference.new.is_empty() && difference.old.is_empty()) {
            difference.new.push(MODULE);
        }
        self.compiled_types(model, file, old.as_deref());
        if difference.new.is_empty() && difference.old.is_empty() {
            self.harmless("only comments, layout or types changed");
            let readers = verbatim::quoting(model, file);
            if !readers.is_empty() {
                self.climb(model, file, &readers, &[]);
            }
            return Ok(());
        }
        if !is_global && !is_spec && old.as_deref().is_none_or(is_only_types) && is_only_types(new) {
            self.harmless("it declares only types");
            return Ok(());
        }
        if let Some(old) = old.as_deref()
            && model.graph.is_app_code(file)
        {
            self.loaded_styles(model, file, old);
            self.break_modules(file, broken_imports::of_lost_exports(project, file, old));
        }
        if !is_global && self.class_styles(model, file, is_edit, old.as_deref(), &mut difference) {
            return Ok(());
        }
        let owned = owned_in(model, file, old.as_deref(), &difference);
        let nodes = |decls: &[DeclId]| decls.iter().map(|&decl| Node { file, decl }).collect::<Vec<_>>();
        // Removing what only this file used leaves the file itself to account for it.
        if difference.new.is_empty() && !difference.removes {
            difference.new.push(MODULE);
        }
        let before = if difference.removes { Some(self.sides.old()?) } else { None };
        let versions = old.as_deref().filter(|_| !self.changed.is_mode_changed).map(|old| (old, new));
        let mut climb = |model: &Model, starts: Vec<Node>, owned: &[(SoughtId, Firmness)]| {
            let spared = versions.map(|versions| members::spared(model, file, &starts, versions));
            self.climb_sparing(model, file, &starts, spared.unwrap_or_default(), owned);
        };
        climb(model, nodes(&difference.new), &owned);
        if let Some(before) = before.filter(|before| before.project.id(&file).is_some()) {
            climb(before, nodes(&difference.old), &[]);
        }
        Ok(())
    }

    fn compiled_types(&mut self, model: &Model, file: FileId, old: Option<&Facts>) {
        let mut users = types::compiled_into(&model.project, file, old);
        users.retain(|user| model.scope.under_test.contains(user.file));
        if !users.is_empty() {
            self.impact.side = Side::Source;
            self.climb(model, file, &users, &[]);
        }
    }

    pub fn climb(&mut self, model: &Model, file: FileId, starts: &[Node], owned: &[(SoughtId, Firmness)]) {
        self.climb_sparing(model, file, starts, Spared::default(), owned);
    }

    pub fn climb_sparing(
        &mut self,
        model: &Model,
        file: FileId,
        starts: &[Node],
        spared: Spared,
        owned: &[(SoughtId, Firmness)],
    ) {
        let Sides { config, sweep, is_bare, .. } = self.sides;
        let is_decisive = |end: Node| {
            let (package, mut suites) = (model.project.package_of(end.file), model.suites.plans().iter());
            suites
                .all(|plan| plan.setup.suite.config != Some(end.file) && model.scope.drives(plan.setup.suite, package))
        };
        let climb = if is_bare {
            let (climb, search) =
                tables::record(|| Climb::certain_until(model, config, sweep, starts, spared, is_decisive));
            let decisive = climb.shell.last().filter(|(end, _)| is_decisive(*end));
            if decisive.is_none_or(|&(end, _)| !climb.holds_alone(model, config, starts, end)) {
                search.pass_on();
            }
            if let Some(&(end, what)) = decisive {
                self.global(model, None, &causes::reaching(&climb, file, end, what));
                return;
            }
            climb
        } else {
            Climb::certain_until(model, config, sweep, starts, spared, |_| false)
        };
        self.judge(model, file, &climb, owned);
        self.follow_doubts(model, file, &climb);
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
        impact.edges = edges::settled(impact.edges, self.guesses);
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

/// What specs look for in the declarations that differ, on either side.
fn owned_in(
    model: &Model,
    file: FileId,
    old: Option<&Facts>,
    difference: &decls::Difference,
) -> Vec<(SoughtId, Firmness)> {
    if model.graph.standing(file) == Standing::Test {
        return Vec::new();
    }
    let (project, matcher) = (&model.project, model.reach.matcher());
    let [in_new, in_old] = [&difference.new, &difference.old].map(|decls| {
        let decls = BTreeSet::from_iter(decls);
        move |decl: DeclId| decls.contains(&decl)
    });
    let mut found = match model.reach.owned(file) {
        Some(owned) => owned.iter().filter(|owned| in_new(owned.decl)).cloned().collect(),
        None => matcher.owned_among(project.facts(file), in_new, &|value| spell(project, file, value)),
    };
    if let Some(old) = old {
        found.extend(matcher.owned_among(old, in_old, &|value| vec![without_symbols(value)]));
    }
    found.into_iter().map(|owned| (owned.sought, owned.firmness)).collect()
}

fn is_only_types(facts: &Facts) -> bool {
    facts.decls.iter().all(|decl| decl.hash == 0 && decl.role == Role::Plain)
        && facts.traits.has_types
        && facts.problem.is_none()
}
