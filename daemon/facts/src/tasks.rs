//! Tasks: the named pieces of shell that scripts, CI jobs, makefiles and containers are made of, in one form.

use e2e_impactd_proto::terms::Framework;

use crate::FileId;

/// The task that holds what a file's other tasks share. A file that has no parts has only this one.
pub const COMMON: &str = "";

#[derive(Debug, Clone, PartialEq)]
pub struct Task {
    /// A hole in it matches any text. Several tasks may share one.
    pub name: String,
    pub cue: Cue,
    pub start: Start,
    /// Of its definition, so that two versions of a file can be compared by task.
    pub hash: u64,
    pub steps: Vec<Step>,
}

/// When a task runs, besides when another calls it or it starts a runner itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Called,
    /// Before any suite, as an install hook does.
    Always,
    /// By convention it builds or starts the app.
    StartsApp,
    /// It may be how the app starts, where neither a runner's config nor a CI job says.
    MayStartApp,
    /// It may be started by hand beside the suite, where no CI job shows what is.
    Environment,
    /// A CI job that leaves nothing for the jobs which wait for it.
    Job,
    /// A CI job that may leave them a build, an image or a deployment.
    SupplyingJob,
}

/// The folder that a task starts in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Root,
    /// Its file's.
    Beside,
    /// Its file's, or any above.
    Around,
    /// Inside a container, where any package may be at hand.
    Anywhere,
}

/// Paths are relative to the current folder, and they and names may have holes.
#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    /// Changes the current folder.
    Enter(String),
    /// Steps after which the current folder is what it was.
    Apart(Vec<Step>),
    /// Steps that are taken in each package that a filter names, or in all if there is no filter.
    InPackages(Vec<String>, Vec<Step>),
    /// A word of a command: it may be a program, or a file that is run or read.
    Word(String),
    /// A file, folder or glob that is copied or mounted, and so at hand for whatever runs next.
    Take(String),
    Call(Link, Holder, String),
    /// Starts a runner, with the config that it names. Without a framework it starts every suite.
    Launch(Option<Framework>, Option<String>),
    Sign(Sign),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Link {
    Runs,
    /// A CI job stands for the jobs of another file.
    Includes,
    /// A CI job waits for another.
    Awaits,
}

/// The file that holds a called task.
#[derive(Debug, Clone, PartialEq)]
pub enum Holder {
    Same,
    /// The nearest of these, from the current folder upwards.
    Nearest(Vec<String>),
    /// Any of the CI's files.
    Workflows,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// Something is left running.
    Serves,
    /// A deployment tool is used, which reads its files by convention.
    Deploys,
    /// A CI job speaks of end-to-end tests, though it may start them in a way that is not seen.
    MayLaunch,
}

/// A command of the repository that starts a runner.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Launch {
    pub framework: Option<Framework>,
    pub config: Option<FileId>,
    /// Where the runner looks for a config, if none is named.
    pub config_folder: String,
    /// The working directory.
    pub folder: String,
}

/// Why a build config names a file that it does not itself make part of every page.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aside {
    /// It is in a list that changes no output, such as that of coverage.
    Listed,
    UnitTestSetup,
    /// An alias stands for it, so its importers are its users.
    AliasTarget,
    /// A library is built from it, so the other packages that import it are its users.
    LibraryEntry,
}

impl Cue {
    pub fn is_job(self) -> bool {
        matches!(self, Self::Job | Self::SupplyingJob)
    }
}
