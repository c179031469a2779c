//! The app's side: uses between declarations, what each file is to the app, and the routes. Knows no change.

mod classes;
pub(crate) mod closure;
mod doubts;
mod edges;
mod globs;
mod link;
mod mentions;
mod named;
mod offers;
mod presumptions;
mod roots;
pub mod routes;
mod sides;

use std::collections::BTreeSet;

use base::library::Library;
use base::repo_path::ancestors;
use base::tables::{Cell, Index, Table, Update};
use facts::locales::{SOURCE_LOCALE, topic_of};
use facts::url::is_locale;
use facts::{Conventions, FileId, MarkKind, Node, PackageId, Project, Purview, ShellPart};

pub use self::doubts::{Doubt, Meaning};
use self::edges::Edges;
pub use self::mentions::{Mention, last_steps, last_word};
pub(crate) use self::named::DATA_EXTENSIONS;
use self::offers::Offers;
pub use self::presumptions::Objection;
use self::roots::Roots;
use self::routes::Routes;
pub use self::sides::Standing;
use crate::Suites;
use crate::messages::language;
use crate::run::Run;

/// Code that names more languages than this lists them all, and says nothing about the default.
const MAX_DEFAULT_LANGUAGES: usize = 2;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Graph {
    conventions: Table<PackageId, Conventions>,
    frameworks: Table<PackageId, Vec<(&'static str, Purview)>>,
    duties: Index<FileId, Duty>,
    offers: Offers,
    pub edges: Edges,
    roots: Cell<Roots>,
    /// What the entry points that nothing imports hand on from other files, each with the entry point. Sorted. A library's
    /// is left out, since its importers are known.
    handed_out: Cell<Vec<(Node, FileId)>>,
    pub standings: Table<FileId, Standing>,
    pub routes: Routes,
    default_languages: Cell<BTreeSet<String>>,
}

/// What a framework does with a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Duty {
    Shell(ShellPart),
    Route,
    Registry,
}

impl Graph {
    pub fn standing(&self, file: FileId) -> Standing {
        self.standings[file]
    }

    pub fn is_app_code(&self, file: FileId) -> bool {
        self.standing(file).is_app_code()
    }

    /// The declarations of other files that a module hands on to whoever loads it.
    pub(crate) fn handed_on(&self, project: &Project, file: FileId) -> impl Iterator<Item = Node> + use<> {
        link::handed_on(project, self, file)
    }

    /// Whether a package is a site that a generator makes from documents, and no other app.
    pub fn is_a_manual(&self, project: &Project, package: PackageId) -> bool {
        project.package(package).publishes_docs
            && self.frameworks(package).iter().all(|(_, purview)| *purview == Purview::Components)
    }

    pub fn objection(&self, file: FileId) -> Option<Objection> {
        self.roots.value().objections.get(&file).copied()
    }

    /// The entry points that export a declaration to a platform or a host, though their own code does not use it.
    pub fn entries_exporting(&self, node: Node) -> impl Iterator<Item = FileId> {
        let all = self.handed_out.value();
        let own = all[all.partition_point(|&(other, _)| other < node)..].iter();
        own.take_while(move |&&(other, _)| other == node).map(|&(_, entry)| entry)
    }

    /// Whether it is middleware, whose redirects apply to any visit.
    pub fn is_guard(&self, file: FileId) -> bool {
        self.duties.items(file).contains(&Duty::Shell(ShellPart::Guard))
    }

    pub fn frameworks(&self, package: PackageId) -> &[(&'static str, Purview)] {
        &self.frameworks[package]
    }

    /// Whether specs see a catalogue's text without asking for its locale.
    pub fn is_default_catalogue(&self, project: &Project, path: &str) -> bool {
        let language_of = |path| project.languages.locale(path).map(language);
        let Some(own) = language_of(path) else { return false };
        let has_english = || {
            let folder = ancestors(path).find(|folder| !folder.split('/').any(is_locale)).unwrap_or("");
            let is_its_source = |other| language_of(other) == Some("en") && topic_of(other) == topic_of(path);
            project.under(folder).iter().any(|file| is_its_source(file.path()))
        };
        let declared = self.default_languages.value();
        own == "en"
            || own == SOURCE_LOCALE
            || declared.len() <= MAX_DEFAULT_LANGUAGES && declared.contains(own)
            || !has_english()
    }

    /// The files that load a stylesheet for the whole page.
    pub(crate) fn style_loaders(&self, sheet: FileId) -> &[FileId] {
        self.edges.style_loaders.items(sheet)
    }

    /// Each file that imports from another package, with that package.
    pub(crate) fn package_imports(&self) -> &[(FileId, PackageId)] {
        self.edges.package_imports.items(())
    }

    pub(crate) fn update(
        &mut self,
        update: &mut Update,
        project: &Project,
        run: &Run,
        suites: &Suites,
        library: &dyn Library,
    ) {
        self.conventions = update
            .derive("conventions", &self.conventions, &project.packages, |package| Conventions::of(project, package));
        self.frameworks =
            update.project("frameworks", &self.frameworks, &self.conventions, |found| found.frameworks.clone());
        self.duties = update.invert("duties", &self.duties, &self.conventions, |_, found| {
            let shell = found.shell.iter().map(|&(file, part)| (file, Duty::Shell(part)));
            let routes = found.routes.iter().map(|route| (route.file, Duty::Route));
            shell.chain(routes).chain(found.registries.iter().map(|&file| (file, Duty::Registry))).collect()
        });
        self.offers.asides = run.asides.clone();
        self.offers.update(update, project, &self.conventions, suites);
        self.edges = self.edges.updated(update, project, |file| link::link(project, library, self, file));
        self.roots = update.compute("roots", &self.roots, || Roots::of(project, self, run, suites));
        self.handed_out = update.compute("handed out", &self.handed_out, || {
            let entries = self.roots.value().shell.iter().filter(|&(&file, &part)| {
                part == ShellPart::EntryPoint
                    && project.nature(file).is_script()
                    && project.imported_by(file).is_empty()
                    && self.package_imports().iter().all(|&(_, library)| library != project.package_of(file))
            });
            let each = entries.flat_map(|(&file, _)| self.handed_on(project, file).map(move |node| (node, file)));
            Vec::from_iter(BTreeSet::from_iter(each))
        });
        self.standings = update.scatter("standings", &self.standings, || sides::standings(project, self, suites));
        self.routes = self.routes.updated(update, project, self, suites, library);
        self.default_languages = update.compute("default languages", &self.default_languages, || {
            self.app_wide_values(project, MarkKind::DefaultLocale).map(|locale| language(locale).to_owned()).collect()
        });
    }

    fn app_wide_values<'a>(&'a self, project: &'a Project, kind: MarkKind) -> impl Iterator<Item = &'a str> {
        let files = project.notable_files().iter().filter(|&&file| self.is_app_code(file));
        let marks = files.flat_map(|&file| &project.profile(file).marks);
        marks.filter(move |(_, own, _)| *own == kind).map(|(.., value)| &**value)
    }
}
