//! What a file is, by its name alone.

use std::fmt;

use base::pattern::fits_around;
use base::repo_path::{file_name, parent, stem};
use base::tables::Slot;

const TEST_FOLDERS: &[&str] = &[
    "test",
    "tests",
    "e2e",
    "cypress",
    "playwright",
    "__tests__",
    "__mocks__",
    "e2e-tests",
    "e2e_tests",
    "integration-tests",
    "integration_tests",
];
/// At the top of a package. Deeper down, such a folder is ordinary source.
pub const TOOLING_FOLDERS: &[&str] = &[
    "scripts",
    "script",
    ".scripts",
    "dev-scripts",
    "tools",
    "tooling",
    "devtools",
    "hack",
    "ci",
    ".ci",
    "deploy",
    "deployment",
    "benchmark",
    "benchmarks",
];
/// Of the names of files and folders, without their case and separators.
const HELPER_ENDINGS: &[&str] =
    &["testutils", "testutil", "testhelpers", "testhelper", "testsupport", "harness", "testing", "mocks"];
const TEST_INFIXES: &[&str] = &["test", "spec", "cy", "e2e-spec", "test-d", "bench"];

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Nature {
    /// None for a file that is not parsed.
    pub form: Option<Form>,
    pub kinds: Kind,
    /// Why it cannot affect a run, provided that nothing uses it.
    pub inert: Option<Inert>,
}

/// How a parsed file takes part in an app.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Script,
    /// Code that only a server runs, and that no script can import.
    Program,
    /// Markup with its own script and styles.
    Component,
    /// Markup that may be served as it is.
    Page,
    Prose,
    /// Its rules apply to the whole page that loads it.
    Stylesheet,
    /// Its rules apply only where its names are used.
    ScopedStylesheet,
}

/// Where several fit a file, the first counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Inert {
    Documentation,
    UnitTest,
    UnitTestSupport,
    Story,
    Types,
    ToolSettings,
    /// The app's own messages, as a tool wrote them out for translators.
    Extract,
    /// A script, a container or a deploy file, which matters only if something runs it.
    Tooling,
}

bitflags::bitflags! {
    #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
    pub struct Kind: u32 {
        /// Lists a package's dependencies and scripts.
        const MANIFEST = 1;
        /// May make its folder a package.
        const PACKAGE_MARKER = 1 << 1;
        /// Decides where imports lead.
        const RESOLVER_CONFIG = 1 << 2;
        /// Shapes the whole build or its environment.
        const BUILD_CONFIG = 1 << 3;
        /// The same at the top of its package; deeper down, such a name is ordinary source.
        const BUILD_CONFIG_AT_TOP = 1 << 4;
        const RUNNER_CONFIG = 1 << 5;
        const LOCKFILE = 1 << 6;
        const WORKFLOW = 1 << 7;
        const CATALOGUE = 1 << 8;
        /// Has no extension, as a symbolic link to a folder has none.
        const BARE_NAME = 1 << 9;
        const TEST_NAMED = 1 << 10;
        const IN_TEST_FOLDER = 1 << 11;
        /// A script that is named as some program's config is.
        const TOOL_CONFIG = 1 << 12;
        /// Sets environment variables, or shows how they are set.
        const VARIABLES = 1 << 13;
        /// Says what is run, as a manifest, a CI file, a makefile or a shell script does.
        const TASKS = 1 << 16;
        /// Code or a template by its extension, which is not traced unless some language claims it.
        const UNTRACED_CODE = 1 << 17;
        /// In a format that settings are written in.
        const SETTINGS = 1 << 18;
        /// A readme or a licence, which builds copy and name but no page shows.
        const NOTICE = 1 << 19;
        /// Some folder above it is named as those of scripts are.
        const IN_TOOLING_FOLDER = 1 << 20;
        /// Its name, or a folder's, is that of helpers for tests.
        const HELPER_NAMED = 1 << 21;
        /// [`Nature::is_asset`] holds.
        const ASSET = 1 << 22;
        /// Documentation or tooling by its name, or in a folder that may make it tooling.
        const BESIDE_THE_APP = 1 << 23;
        /// Code or a template that no language reads, but that is built with the scripts and may import them.
        const DIALECT = 1 << 24;
    }
}

impl Nature {
    pub fn is(self, kind: Kind) -> bool {
        self.kinds.intersects(kind)
    }

    pub fn is_script(self) -> bool {
        self.form == Some(Form::Script)
    }

    /// Whether code names it by a path, as it names a picture, and need not import it.
    pub fn is_asset(self) -> bool {
        !matches!(self.form, Some(Form::Script | Form::Component))
    }

    /// What holds for a path in any language.
    pub(crate) fn common(path: &str) -> Self {
        let mut kinds = Kind::empty();
        kinds.set(Kind::BARE_NAME, !file_name(path).contains('.'));
        kinds.set(Kind::TEST_NAMED, is_test_named(path));
        kinds.set(Kind::IN_TEST_FOLDER, is_in_test_folder(path));
        kinds.set(Kind::IN_TOOLING_FOLDER, is_in(path, TOOLING_FOLDERS));
        kinds.set(Kind::HELPER_NAMED, path.split(['/', '.']).any(is_a_helpers));
        Self { kinds, ..Self::default() }
    }

    pub(crate) fn merged(self, other: Self) -> Self {
        let inert = self.inert.into_iter().chain(other.inert).min();
        Self { form: self.form.or(other.form), kinds: self.kinds | other.kinds, inert }
    }

    /// With the kinds that follow from the rest. A search among those is not redone for every new script.
    pub(crate) fn completed(mut self) -> Self {
        let is_beside =
            matches!(self.inert, Some(Inert::Documentation | Inert::Tooling)) || self.is(Kind::IN_TOOLING_FOLDER);
        self.kinds.set(Kind::ASSET, self.is_asset());
        self.kinds.set(Kind::BESIDE_THE_APP, is_beside);
        self
    }
}

impl Form {
    pub fn is_stylesheet(self) -> bool {
        matches!(self, Self::Stylesheet | Self::ScopedStylesheet)
    }
}

impl Slot for Kind {
    fn slot(self) -> usize {
        self.bits().trailing_zeros() as usize
    }
}

impl fmt::Display for Inert {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Documentation => "documentation",
            Self::UnitTest => "a unit test",
            Self::UnitTestSupport => "part of the unit tests",
            Self::Story => "a story",
            Self::Types => "type declarations",
            Self::ToolSettings => "settings of an editor, a linter or a code host",
            Self::Extract => "messages extracted for translators",
            Self::Tooling => "a script or a deploy file that no suite runs",
        })
    }
}

/// Whether the file has one of these names, in which a `*` stands for any text.
pub fn is_named(path: &str, names: &[&str]) -> bool {
    let name = file_name(path);
    let may_fit = |row: &&&str| row.starts_with('*') || row.as_bytes().first() == name.as_bytes().first();
    names.iter().filter(may_fit).any(|row| fits_around('*', row, name))
}

pub fn is_in(path: &str, folders: &[&str]) -> bool {
    parent(path).split('/').any(|folder| folders.contains(&folder))
}

pub fn is_test_named(path: &str) -> bool {
    stem(path).split('.').skip(1).any(|part| TEST_INFIXES.contains(&part))
}

pub fn is_in_test_folder(path: &str) -> bool {
    is_in(path, TEST_FOLDERS)
}

fn is_a_helpers(name: &str) -> bool {
    let backwards =
        || name.bytes().rev().filter(|letter| !b"-_".contains(letter)).map(|letter| letter.to_ascii_lowercase());
    HELPER_ENDINGS.iter().any(|ending| backwards().take(ending.len()).eq(ending.bytes().rev()))
}
