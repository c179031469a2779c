//! The unit tests, lint settings and scripts of server languages, by name. Conventions are rows.

use base::repo_path::{extension, parent};
use facts::nature::{is_in, is_named};
use facts::{Inert, Nature};

const UNIT_TESTS: &[&str] = &[
    "*_test.go",
    "test_*.py",
    "*_test.py",
    "tests.py",
    "*_spec.rb",
    "*_test.rb",
    "*_test.exs",
    "*Test.php",
    "*Test.java",
    "*Tests.java",
    "*Test.kt",
    "*Tests.kt",
    "*Test.scala",
    "*Spec.scala",
    "*Spec.groovy",
];
const UNIT_TEST_SETTINGS: &[&str] = &[
    "conftest.py",
    "pytest.ini",
    ".coveragerc",
    ".mockery.y*ml",
    "spec_helper.rb",
    "rails_helper.rb",
    "test_helper.rb",
    ".rspec",
    ".simplecov",
    "phpunit*.xml*",
    "Pest.php",
];
const LINT_SETTINGS: &[&str] = &[
    ".golangci*",
    "staticcheck.conf",
    "revive.toml",
    ".goreleaser.y*ml",
    "ruff.toml",
    ".ruff.toml",
    ".flake8",
    ".pylintrc",
    "pylintrc",
    "mypy.ini",
    ".mypy.ini",
    "pyrightconfig.json",
    ".isort.cfg",
    ".bandit",
    ".djlintrc",
    "py.typed",
    "*.pyi",
    ".rubocop*.y*ml",
    ".standard.y*ml",
    ".reek.yml",
    ".erb*lint.yml",
    ".haml-lint.yml",
    "brakeman.*",
    "phpstan*.neon*",
    "psalm*.xml*",
    "phpcs.xml*",
    ".phpcs.xml*",
    "phpmd.xml*",
    ".php-cs-fixer*",
    ".php_cs*",
    "pint.json",
    "rector.php",
    "checkstyle*.xml",
    "spotbugs*.xml",
    "pmd*.xml",
    "detekt*.y*ml",
    ".scalafmt.conf",
];

/// Folders of programs that are started by hand. What the app imports from one is the app's all the same.
const SCRIPT_FOLDERS: &[&str] =
    &["scripts", "tools", "hack", "examples", "example", "benchmarks", "notebooks", "docs", "magefiles"];
const TASK_RUNNERS: &[&str] = &["magefile.go", "noxfile.py", "fabfile.py"];

pub fn presume(path: &str) -> Nature {
    Nature { inert: inert_kind(path), ..Nature::default() }
}

/// Factories, fixtures and seeds in test folders are not among these: specs call them by name.
fn inert_kind(path: &str) -> Option<Inert> {
    // A class such as `AbTest` is the app's own unless it lies among tests.
    let is_class_file = matches!(extension(path), "php" | "java" | "kt" | "scala" | "groovy");
    let is_among_tests = || is_in(path, &["test", "tests", "Test", "Tests"]);
    if is_named(path, UNIT_TESTS) && (!is_class_file || is_among_tests()) {
        Some(Inert::UnitTest)
    } else if is_named(path, UNIT_TEST_SETTINGS) || is_in(path, &["testdata"]) && !is_in(path, &["e2e", "cypress"]) {
        Some(Inert::UnitTestSupport)
    } else if is_script(path) {
        Some(Inert::Tooling)
    } else {
        // Drizzle keeps these to work out its next migration.
        let is_snapshot = is_named(path, &["*_snapshot.json"]) && is_in(path, &["meta"]);
        (is_snapshot || is_named(path, LINT_SETTINGS)).then_some(Inert::ToolSettings)
    }
}

fn is_script(path: &str) -> bool {
    let is_command = || parent(path).ends_with("management/commands") || parent(path).ends_with("/management");
    matches!(extension(path), "go" | "py")
        && (is_in(path, SCRIPT_FOLDERS) || is_named(path, TASK_RUNNERS) || is_command())
}
