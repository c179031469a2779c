//! What the commands ask of a model, in their own terms.

use std::collections::{BTreeMap, BTreeSet};

use e2e_impactd_proto::terms::{Place, Signal, Warning};

use super::{Model, SpecId};
use crate::eval::Sought;
use crate::eval::{Purpose, SoughtKind};
use crate::extract::facts::{MarkKind, Method, Role};
use crate::graph::Standing;
use crate::graph::url::Url;
use crate::impact::visitors_of;
use crate::pattern::{HOLE, letter_count, shown};
use crate::project::{At, File, FileId, Target};
use crate::reach::FootprintId;
use crate::repo_path::RepoPath;

/// Something that a spec drives or visits.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct SpecSignal {
    pub signal: Signal,
    pub value: String,
    /// `path:line`.
    pub at: String,
    /// Whether it comes from a setup file or hook that the whole suite shares.
    pub shared: bool,
}

/// What could not be understood, each as `(path:line, detail)`.
#[derive(Debug, Default)]
pub struct Blind {
    pub unparsed: Vec<(String, String)>,
    pub unresolved_imports: Vec<(String, String)>,
    pub unresolved_visits: Vec<(String, String)>,
}

impl SoughtKind {
    pub fn signal(self) -> Signal {
        match self {
            Self::TestId => Signal::TestId,
            Self::Text => Signal::Text,
            Self::Id | Self::Class | Self::Attribute | Self::Tag => Signal::Selector,
        }
    }
}

impl Sought {
    /// As a person would write it: `#total`, `.row`, `Pay now`.
    pub fn shown(&self) -> String {
        let value = shown(self.pattern.trim_matches(HOLE));
        match self.kind {
            SoughtKind::Id => format!("#{value}"),
            SoughtKind::Class => format!(".{value}"),
            SoughtKind::Attribute => format!("[{value}]"),
            SoughtKind::TestId | SoughtKind::Tag | SoughtKind::Text => value,
        }
    }
}

impl Model {
    /// What the configs compute at run time, and the app's files whose imports are not known.
    pub fn warnings(&self) -> Vec<Warning> {
        let unread = self.project.ids().filter(|&file| self.graph().is_app_code(file)).filter_map(|file| {
            let File { path, facts, .. } = &self.project[file];
            let problem = facts.problem.as_ref().filter(|_| facts.specifiers.is_empty() && facts.decls.len() == 1)?;
            Some(Warning::new("unparsed", format!("changes are not traced through {path}, as {problem}")))
        });
        self.plans.iter().flat_map(|plan| &plan.warnings).cloned().chain(unread).collect()
    }

    pub fn footprints_of(&self, spec: SpecId) -> &[FootprintId] {
        &self.analysis().footprints[spec]
    }

    pub fn spec_signals(&self, spec: SpecId) -> Vec<SpecSignal> {
        let mut signals = BTreeMap::new();
        for footprint in self.footprints_of(spec).iter().map(|&id| &self.reach().footprints[id]) {
            let precedes = self.project[footprint.file].path != self.specs()[spec].path;
            let drives = footprint.trace.drives.iter().filter(|drive| letter_count(&drive.sought.pattern) > 0);
            let drives =
                drives.map(|drive| (drive.sought.kind.signal(), drive.sought.shown(), drive.at, drive.is_shared));
            let urls = footprint.trace.urls.iter().filter_map(|url| {
                let signal = if matches!(url.purpose, Purpose::Request(_) | Purpose::Intercept(_)) {
                    Signal::Api
                } else {
                    Signal::Route
                };
                Some((signal, Url::parse(&url.pattern)?.to_string(), url.at, url.is_shared))
            });
            for (signal, value, at, is_shared) in drives.chain(urls) {
                let found = (is_shared || precedes, at);
                signals
                    .entry((signal, value))
                    .and_modify(|known: &mut (bool, At)| *known = found.min(*known))
                    .or_insert(found);
            }
        }
        signals
            .into_iter()
            .map(|((signal, value), (shared, at))| SpecSignal { signal, value, at: self.project.show(at), shared })
            .collect()
    }

    /// The screens and endpoints that a spec reaches.
    pub fn spec_places(&self, spec: SpecId) -> Vec<Place> {
        let routes = self.footprints_of(spec).iter().flat_map(|&id| self.reach().walked[id].arrivals.keys());
        routes
            .filter_map(|&route| self.graph().routes.all[route].place(&self.project))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The test-side files whose code a spec runs, itself included.
    pub fn spec_files(&self, spec: SpecId) -> Vec<RepoPath> {
        let nodes = self.footprints_of(spec).iter().flat_map(|&id| self.reach().footprints[id].trace.touched.keys());
        nodes
            .map(|node| node.file)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|file| self.project[file].path.clone())
            .collect()
    }

    /// Every screen and endpoint of the apps under test, with the specs that reach it, directly or through a screen.
    pub fn places(&self) -> Vec<(Place, Vec<SpecId>)> {
        let mut places: BTreeMap<Place, BTreeSet<SpecId>> = BTreeMap::new();
        for (id, route) in
            self.graph().routes.all.iter().enumerate().filter(|(_, route)| !self.graph().is_sibling(route.package))
        {
            let Some(place) = route.place(&self.project) else { continue };
            let files = visitors_of(self, id).iter().flat_map(|&footprint| &self.reach().footprints[footprint].specs);
            places.entry(place).or_default().extend(files.filter_map(|&file| self.spec_id(&self.project[file].path)));
        }
        places.into_iter().map(|(place, specs)| (place, specs.into_iter().collect())).collect()
    }

    /// The screens and endpoints that serve a URL seen in a real run.
    pub fn places_at(&self, method: &str, url: &str) -> Vec<Place> {
        let (graph, method) = (self.graph(), Method::named(method).unwrap_or(Method::Any));
        let found = Url::parse(url)
            .map(|url| graph.lookup.find(&graph.routes, &url, method, &|route| !graph.is_sibling(route.package)));
        found
            .into_iter()
            .flat_map(|found| found.routes)
            .filter_map(|route| graph.routes.all[route].place(&self.project))
            .collect()
    }

    /// The names that a source file declares at its top level.
    pub fn declared_names(&self, path: &str) -> Vec<&str> {
        let decls = self.project.id(path).into_iter().flat_map(|file| &self.project[file].facts.decls);
        decls
            .filter(|decl| {
                matches!(decl.role, Role::Plain | Role::Computed | Role::Member(_))
                    && !matches!(&*decl.name, "" | "default")
            })
            .map(|decl| &*decl.name)
            .collect()
    }

    /// The strings and visible text that a source file holds; for a translation catalogue, none.
    pub fn declared_text(&self, path: &str) -> Vec<&str> {
        let marks = self
            .project
            .id(path)
            .into_iter()
            .flat_map(|file| &self.project[file].facts.decls)
            .flat_map(|decl| &decl.marks);
        marks
            .filter(|mark| matches!(mark.kind, MarkKind::Text | MarkKind::String | MarkKind::TestId))
            .map(|mark| &*mark.value)
            .collect()
    }

    /// Each app's folder with its web frameworks, such as `("apps/web", ["next"])`.
    pub fn apps(&self) -> Vec<(String, Vec<&'static str>)> {
        let tables = self.graph().routes.all.iter().filter(|route| route.entry.is_some());
        let tables =
            tables.map(|route| (route.package, if route.is_backend() { "server routes" } else { "route table" }));
        let mut apps: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (package, framework) in
            self.graph().conventions.frameworks.iter().copied().chain(tables.collect::<BTreeSet<_>>())
        {
            apps.entry(self.project.packages[package].folder.clone()).or_default().push(framework);
        }
        apps.into_iter().collect()
    }

    pub fn blind_spots(&self) -> Blind {
        let (project, graph) = (&self.project, self.graph());
        let matters = |file: &FileId| {
            !matches!(graph.standing(*file), Standing::Inert(_)) && !graph.is_sibling(project[*file].package)
        };
        let mut blind = Blind::default();
        for file in project.ids().filter(matters) {
            blind
                .unparsed
                .extend(project[file].facts.problem.clone().map(|problem| (project[file].path.to_string(), problem)));
            let missing = project[file]
                .facts
                .specifiers
                .iter()
                .zip(project.targets(file))
                .filter(|(_, target)| **target == Target::Missing);
            blind.unresolved_imports.extend(
                missing.map(|((specifier, line), _)| (project.show(At { file, line: *line }), specifier.to_string())),
            );
        }
        let visits: BTreeSet<_> = self
            .reach()
            .walked
            .iter()
            .flat_map(|walked| &walked.blindness)
            .map(|blindness| (blindness.at, &blindness.what))
            .collect();
        blind.unresolved_visits = visits.into_iter().map(|(at, what)| (project.show(at), what.clone())).collect();
        blind
    }
}
