//! What the commands ask of a model, in their own terms.

use std::collections::{BTreeMap, BTreeSet};

use base::pattern::letter_count;
use base::repo_path::RepoPath;
use e2e_impactd_proto::terms::{Place, Signal, Warning};
use facts::url::Url;
use facts::{At, DEFAULT, FileId, Inert, MarkKind, Method, Purpose, Role, Target};

use crate::graph::Standing;
use crate::graph::routes::{RouteId, RouteKind};
use crate::reach::Means;
use crate::{FootprintId, Model, SpecId};

/// The parts of a path that say a tool writes the file.
const GENERATED_WORDS: &[&str] =
    &["generated", "__generated__", "gen", "min", "dist", "build", "+types", "$types", "paraglide", "vendor"];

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

impl Model {
    /// What the configs compute at run time, and the app's files whose imports are not known.
    pub fn warnings(&self) -> Vec<Warning> {
        let unread = self.project.notable_files().iter().filter_map(|&file| {
            let problem = self.project.profile(file).unread.as_ref()?;
            let message = format!("changes are not traced through {file}, as {problem}");
            self.graph.is_app_code(file).then(|| Warning::new("unparsed", message))
        });
        self.suites.plans().iter().flat_map(|plan| &plan.warnings).cloned().chain(unread).collect()
    }

    pub fn footprints_of(&self, spec: SpecId) -> &[FootprintId] {
        self.suites.footprints_of(spec)
    }

    pub fn spec_signals(&self, spec: SpecId) -> Vec<SpecSignal> {
        let mut signals = BTreeMap::new();
        for &footprint in self.footprints_of(spec) {
            let (trace, precedes) = (&self.suites.traces[footprint], footprint.file != self.suites.spec_files()[spec]);
            let drives = trace.drives.iter().filter(|drive| letter_count(&drive.sought.pattern) > 0);
            let drives =
                drives.map(|drive| (drive.sought.kind.signal(), drive.sought.shown(), drive.at, drive.is_shared));
            let urls = trace.urls.iter().filter_map(|url| {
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
            .map(|((signal, value), (shared, at))| SpecSignal { signal, value, at: at.to_string(), shared })
            .collect()
    }

    /// The screens and endpoints that a spec reaches.
    pub fn spec_places(&self, spec: SpecId) -> Vec<Place> {
        let routes = self.footprints_of(spec).iter().flat_map(|&footprint| self.reach.walks[footprint].arrivals.keys());
        BTreeSet::from_iter(routes.filter_map(|&route| self.graph.routes.place(route)))
            .into_iter()
            .map(|place| Place::clone(&place))
            .collect()
    }

    /// The routes that say what a spec is about: the screens that it opens itself, or failing those, what it comes to.
    pub fn spec_subjects(&self, spec: SpecId) -> Vec<RouteId> {
        let file = self.suites.spec_files()[spec];
        let mut ranked = Vec::new();
        for &footprint in self.footprints_of(spec) {
            let arrivals =
                self.reach.walks[footprint].arrivals.iter().filter(|(route, _)| route.kind != RouteKind::Layout);
            ranked.extend(arrivals.map(|(&route, arrival)| {
                let is_deliberate = matches!(arrival.means, Means::Visit | Means::Request | Means::Link);
                ((footprint.file != file, !is_deliberate, route.kind != RouteKind::Screen), route)
            }));
        }
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, route)| route).collect()
    }

    /// Roughly how much a spec does, with all that precedes it. None unless it is known to open a screen.
    pub fn spec_steps(&self, spec: SpecId) -> Option<usize> {
        let (file, footprints) = (self.suites.spec_files()[spec], self.footprints_of(spec));
        let mut own = footprints.iter().filter(|footprint| footprint.file == file);
        let opens = |&footprint: &FootprintId| {
            let mut arrivals = self.reach.walks[footprint].arrivals.iter();
            arrivals.any(|(route, arrival)| arrival.means == Means::Visit && route.kind == RouteKind::Screen)
        };
        let traces = footprints.iter().map(|&footprint| &self.suites.traces[footprint]);
        own.any(opens).then(|| traces.map(|trace| trace.drives.len() + trace.urls.len() + trace.titles.len()).sum())
    }

    /// The test-side files whose code a spec runs, itself included.
    pub fn spec_files(&self, spec: SpecId) -> Vec<RepoPath> {
        let nodes = self.footprints_of(spec).iter().flat_map(|&footprint| self.suites.traces[footprint].touched.keys());
        BTreeSet::from_iter(nodes.map(|node| node.file)).into_iter().map(|file| file.value().clone()).collect()
    }

    /// Every screen and endpoint of the apps under test, each with its route.
    pub fn places(&self) -> impl Iterator<Item = (Place, RouteId)> {
        let routes = self.graph.routes.ids().iter().filter(|route| !self.scope.is_sibling(route.package));
        routes.filter_map(|&route| Some((self.graph.routes.place(route)?.value().clone(), route)))
    }

    /// The screens and endpoints that serve a URL seen in a real run.
    pub fn places_at(&self, method: &str, url: &str) -> Vec<Place> {
        let (routes, method) = (&self.graph.routes, Method::named(method).unwrap_or(Method::Any));
        let found =
            Url::parse(url).map(|url| routes.find(&url, method, &|route| !self.scope.is_sibling(route.package)));
        found
            .into_iter()
            .flat_map(|found| found.routes)
            .filter_map(|route| Some(routes.place(route)?.value().clone()))
            .collect()
    }

    /// The names that a source file declares at its top level.
    pub fn declared_names(&self, path: &str) -> Vec<&str> {
        let decls = self.project.id(path).into_iter().flat_map(|file| &self.project.facts(file).decls);
        let named = decls.filter(|decl| matches!(decl.role, Role::Plain | Role::Computed | Role::Member(_)));
        named.map(|decl| &*decl.name).filter(|name| !matches!(*name, "" | DEFAULT)).collect()
    }

    /// The strings and visible text that a source file holds; for a translation catalogue, none.
    pub fn declared_text(&self, path: &str) -> Vec<&str> {
        let decls = self.project.id(path).into_iter().flat_map(|file| &self.project.facts(file).decls);
        let marks = decls.flat_map(|decl| &decl.marks);
        marks
            .filter(|mark| matches!(mark.kind, MarkKind::Text | MarkKind::String | MarkKind::TestId))
            .map(|mark| &*mark.value)
            .collect()
    }

    /// Each app's folder with its web frameworks, such as `("apps/web", ["next"])`.
    pub fn apps(&self) -> Vec<(String, Vec<&'static str>)> {
        let tables = self.graph.routes.ids().iter().filter(|route| route.is_in_table);
        let tables =
            tables.map(|route| (route.package, if route.is_backend() { "server routes" } else { "route table" }));
        let packages = self.project.packages.keys();
        let conventional =
            packages.flat_map(|package| self.graph.frameworks(package).iter().map(move |(name, _)| (package, *name)));
        let mut apps: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (package, framework) in conventional.chain(BTreeSet::from_iter(tables)) {
            apps.entry(package.folder().to_owned()).or_default().push(framework);
        }
        apps.into_iter().collect()
    }

    /// Whether an import that leads to no source leads to type declarations, or to something that a tool writes.
    fn is_made_elsewhere(&self, from: FileId, specifier: &str) -> bool {
        let project = &self.project;
        let has_types = |path: &String| {
            let near = [".", "/index."].into_iter().flat_map(|end| project.starting_with(&format!("{path}{end}")));
            near.copied().any(|file| project.nature(file).inert == Some(Inert::Types))
        };
        is_generated(specifier) || project.expand(from, specifier.trim_end_matches(".js")).iter().any(has_types)
    }

    pub fn blind_spots(&self) -> Blind {
        let project = &self.project;
        let matters = |&file: &FileId| {
            !matches!(self.graph.standing(file), Standing::Inert(_)) && !self.scope.is_sibling(project.package_of(file))
        };
        let mut blind = Blind::default();
        for file in project.files().iter().copied().filter(matters).filter(|file| !is_generated(file)) {
            let facts = project.facts(file);
            if facts.is_partial() {
                blind.unparsed.extend(facts.problem.clone().map(|problem| (file.to_string(), problem)));
            }
            let missing =
                facts.specifiers.iter().zip(project.targets(file)).filter(|(_, target)| **target == Target::Missing);
            let missing = missing.filter(|((specifier, _), _)| !self.is_made_elsewhere(file, specifier));
            let shown =
                missing.map(|((specifier, line), _)| (At { file, line: *line }.to_string(), specifier.to_string()));
            blind.unresolved_imports.extend(shown);
        }
        let blindness = self.reach.blind().iter().flat_map(|&footprint| &self.reach.walks[footprint].blindness);
        let visits: BTreeSet<_> = blindness.map(|blindness| (blindness.at, &blindness.what)).collect();
        blind.unresolved_visits = visits.into_iter().map(|(at, what)| (at.to_string(), what.clone())).collect();
        blind
    }
}

fn is_generated(path: &str) -> bool {
    path.split(['/', '.']).any(|part| GENERATED_WORDS.contains(&part))
}
