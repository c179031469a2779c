//! A name only presumes a file inert. The presumption falls when anything that a suite runs could load the file.

use std::fmt;

use base::ids::IdSet;
use base::repo_path::{RepoPath, parent, stem};
use facts::tasks::Aside;
use facts::{DEFAULT, FileId, Form, Inert, Kind, MODULE, Plan, Profile, Project, Role, Use};

use super::{Duty, Graph};
use crate::run::{Run, is_tooling};

/// Why a file is not inert, though its name or its content says so.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Objection {
    Published,
    StartUnknown,
    Started,
    /// The file itself or a folder above it, with the file whose command is given that.
    Taken((&'static str, FileId)),
    NamedBy(FileId),
}

pub struct Presumer<'a> {
    project: &'a Project,
    graph: &'a Graph,
    run: &'a Run,
    unit_test_setup: IdSet<RepoPath>,
    side_scripts: IdSet<RepoPath>,
    is_start_known: bool,
    has_served_stories: bool,
    /// Whether the run starts a program whose settings are documentation.
    builds_the_manual: bool,
}

impl<'a> Presumer<'a> {
    pub fn new(project: &'a Project, graph: &'a Graph, run: &'a Run, plans: &[Plan]) -> Self {
        let asides = run.asides.all().into_iter().flat_map(|(_, asides)| asides);
        let unit_test_setup =
            asides.filter(|(_, aside)| *aside == Aside::UnitTestSetup).map(|(file, _)| *file).collect();
        let has_served_stories = plans.iter().any(|Plan { setup, .. }| {
            setup.servers.iter().any(|(command, _)| command.contains("storybook"))
                || setup.base_urls.iter().any(|url| url.contains(":6006"))
        });
        let side_scripts = run.side_scripts().collect();
        let mut manuals = project
            .of_kind(Kind::SETTINGS)
            .iter()
            .filter(|&&file| project.nature(file).inert == Some(Inert::Documentation));
        let (builds_the_manual, is_start_known) = (manuals.any(|file| run.uses_program(stem(file))), run.is_known());
        Self {
            project,
            graph,
            run,
            unit_test_setup,
            side_scripts,
            is_start_known,
            has_served_stories,
            builds_the_manual,
        }
    }

    /// What a file is presumed to be, or why that presumption falls.
    pub fn presume(&self, file: FileId) -> Option<Result<Inert, Objection>> {
        let kind = self.by_name_or_content(file)?;
        Some(self.objection(file, kind).map_or(Ok(kind), Err))
    }

    fn objection(&self, file: FileId, kind: Inert) -> Option<Objection> {
        let (run, nature) = (self.run, self.project.nature(file));
        // A linter's settings are copied along with the code beside them, and mean nothing there.
        let is_a_tools = |folder: &str| self.project.languages.nature(&format!("{folder}/file")).inert.is_some();
        match kind {
            Inert::Documentation if self.builds_the_manual || self.is_published(file) => Some(Objection::Published),
            Inert::Documentation if !nature.is(Kind::NOTICE) => self.way_to_load(file),
            Inert::Tooling if !self.is_start_known => Some(Objection::StartUnknown),
            Inert::Tooling if run.named_files().contains_key(&file) || self.is_started_by_name(file) => {
                Some(Objection::Started)
            }
            Inert::Tooling => self.way_to_load(file),
            Inert::ToolSettings if !nature.is(Kind::WORKFLOW) => run.taken_with(file, is_a_tools).map(Objection::Taken),
            Inert::Extract => run.taken_with(file, |_| false).map(Objection::Taken),
            Inert::Story if self.has_served_stories => Some(Objection::Published),
            _ => None,
        }
    }

    fn way_to_load(&self, file: FileId) -> Option<Objection> {
        let is_live = |mentioner: &FileId| {
            self.by_name_or_content(*mentioner).is_none() || self.run.named_files().contains_key(mentioner)
        };
        let named = || self.run.mentioners(file).iter().copied().find(is_live).map(Objection::NamedBy);
        self.run.taken_with(file, |_| true).map(Objection::Taken).or_else(named)
    }

    /// As a subcommand or a module is: `manage.py seed`, `python -m scripts.seed`.
    fn is_started_by_name(&self, file: FileId) -> bool {
        self.project.nature(file).form == Some(Form::Program) && self.run.uses_module(&file)
    }

    pub fn is_unit_test_setup(&self, file: FileId) -> bool {
        self.unit_test_setup.contains(file)
    }

    fn by_name_or_content(&self, file: FileId) -> Option<Inert> {
        let (nature, traits) = (self.project.nature(file), self.project.profile(file).traits);
        if nature.inert == Some(Inert::Story) && self.graph.duties.items(file).contains(&Duty::Route) {
            None
        } else if nature.inert.is_some() {
            nature.inert
        } else if traits.declares_unit_tests {
            Some(Inert::UnitTest)
        } else if traits.is_story {
            Some(Inert::Story)
        } else if traits.imports_unit_runner
            || self.is_unit_test_setup(file)
            || nature.is(Kind::HELPER_NAMED) && self.helps_unit_tests(file)
            || traits.is_entry_point && self.starts_only_for_unit_tests(file)
        {
            Some(Inert::UnitTestSupport)
        } else if traits.extends_a_linter {
            Some(Inert::ToolSettings)
        } else {
            let is_shell_script = nature.is(Kind::BARE_NAME) && self.run.holds_tasks(file);
            let is_placed_so = nature.is(Kind::IN_TOOLING_FOLDER) && is_tooling(self.project, file);
            let is_a_side_script = match (is_placed_so, self.side_scripts.contains(file)) {
                (true, true) => true,
                (false, false) => false,
                (true, false) if self.is_for_a_loader(file) => false,
                (false, true) if self.is_a_module(file) => false,
                _ => !self.may_serve(file),
            };
            (is_shell_script || is_a_side_script).then_some(Inert::Tooling)
        }
    }

    /// Neither this nor its name is enough alone: a helper may be a server that specs need, and app code has unit tests too.
    fn helps_unit_tests(&self, file: FileId) -> bool {
        let project = self.project;
        let is_unit_test = |&importer: &FileId| {
            matches!(project.nature(importer).inert, Some(Inert::UnitTest | Inert::UnitTestSupport | Inert::Story))
                || self.is_unit_test_setup(importer)
        };
        let is_a_helper = |&file: &FileId| project.nature(file).is(Kind::HELPER_NAMED) && !self.may_serve(file);
        let importers = project.imported_by(file).iter().copied();
        let mut helpers = [file].into_iter().chain(importers.filter(is_a_helper));
        !self.may_serve(file) && helpers.any(|helper| project.imported_by(helper).iter().any(is_unit_test))
    }

    /// It starts a server or mounts an app only when it is called, is named for tests, and only unit tests import it.
    fn starts_only_for_unit_tests(&self, file: FileId) -> bool {
        let (project, importers) = (self.project, self.project.imported_by(file));
        let is_passive = || {
            let facts = project.facts(file);
            facts.export(DEFAULT).is_none()
                && facts.decls[MODULE].uses.is_empty()
                && facts.decls.iter().all(|decl| decl.role == Role::Plain)
        };
        stem(&file).split(['-', '_', '.']).any(|word| word == "test")
            && !importers.is_empty()
            && importers.iter().all(|&importer| project.nature(importer).inert == Some(Inert::UnitTest))
            && is_passive()
    }

    /// A one-off script acts when it is run. One that only hands over a default export is loaded with its folder.
    fn is_for_a_loader(&self, file: FileId) -> bool {
        self.project.outline(file).export(DEFAULT).is_some() && self.project.imported_by(file).is_empty()
    }

    /// A command may name code that it only reads, as one that extracts messages or writes documentation does.
    fn is_a_module(&self, file: FileId) -> bool {
        let (project, facts) = (self.project, self.project.facts(file));
        let is_entry = matches!(stem(&file), "index" | "main") && parent(&file) == project.package_of(file).path("src");
        let acts = facts.decls[MODULE].uses.iter().any(|used| matches!(used, Use::Name(_)));
        is_entry || !acts && facts.exports.iter().any(|(name, _)| &**name != DEFAULT)
    }

    /// A server may be started in a way that is not seen, wherever it lies.
    fn may_serve(&self, file: FileId) -> bool {
        let Profile { traits, has_entries, .. } = self.project.profile(file);
        traits.is_entry_point || traits.is_server || *has_entries
    }

    /// Documentation is the app where a suite drives the site that is made from it.
    fn is_published(&self, file: FileId) -> bool {
        self.graph.is_a_manual(self.project, self.project.package_of(file))
    }
}

impl fmt::Display for Objection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Published => f.write_str("a suite may build or drive the site that is made from it"),
            Self::StartUnknown => f.write_str("no config, CI job or conventional script says how the app starts"),
            Self::Started => f.write_str("a command of the suite's run names it"),
            Self::Taken((path, by)) => write!(f, "{by} gives {path} to a command when the suite runs"),
            Self::NamedBy(file) => write!(f, "{file} names it or its folder"),
        }
    }
}
