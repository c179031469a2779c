//! The dependencies of Go and Python, by package.

use super::{API_SPECS, go, python};
use crate::selection::fixture::Change::Edit;
use crate::selection::fixture::{GLOBAL, NOTHING, PLAYWRIGHT, UNMAPPED, check};

#[test]
fn go_mod_is_compared_by_module() {
    check(
        &[PLAYWRIGHT, API_SPECS, go::SHOP, "//- api/go.sum\ngithub.com/shopspring/decimal v1.4.0 h1:a="],
        &[
            (Edit("api/go.mod", "decimal v1.4.0", "decimal v1.5.0"), "stats"),
            (Edit("api/go.mod", "testify v1.9.0", "testify v1.10.0"), NOTHING),
            (Edit("api/go.sum", "h1:a=", "h1:b="), NOTHING),
            (Edit("api/go.mod", "v0.0.20", "v0.0.21"), UNMAPPED),
            (Edit("api/go.mod", "gin v1.10.0", "gin v1.11.0"), GLOBAL),
            (Edit("api/go.mod", "go 1.24", "go 1.25"), GLOBAL),
        ],
    );
}

#[test]
fn python_locks_are_compared_by_package_with_what_each_needs() {
    let uv = r#"
[[package]]
name = "shop"
source = { editable = "." }
dependencies = [{ name = "fastapi" }, { name = "numpy" }, { name = "plugin" }]
[package.dev-dependencies]
dev = [{ name = "pytest" }]
[[package]]
name = "numpy"
version = "1.0"
dependencies = [{ name = "blas" }]
"#;
    let poetry = "[[package]]\nname = \"numpy\"\nversion = \"1.0\"\n[package.dependencies]\nblas = \">=2\"\n";
    let others: String = [("blas", 2), ("fastapi", 3), ("pytest", 4), ("plugin", 5)]
        .map(|(name, version)| format!("[[package]]\nname = \"{name}\"\nversion = \"{version}.0\"\n"))
        .concat();
    let pinned = "NumPy==1.0\nblas==2.0 \\\n    --hash=sha256:a\n    # via\n    #   numpy\nfastapi[all]==3.0\npytest==4.0  # Tests\nplugin==5.0";
    let locks = [
        ("api/uv.lock", format!("{uv}{others}")),
        ("api/poetry.lock", format!("{poetry}{others}")),
        ("api/requirements.txt", pinned.to_owned()),
    ];
    for (path, text) in locks {
        check(
            &[PLAYWRIGHT, API_SPECS, python::FASTAPI, &format!("//- {path}\n{text}")],
            &[
                (Edit(path, "1.0", "1.1"), "stats"),
                (Edit(path, "2.0", "2.1"), "stats"),
                (Edit(path, "3.0", "3.1"), GLOBAL),
                (Edit(path, "4.0", "4.1"), NOTHING),
                (Edit(path, "5.0", "5.1"), UNMAPPED),
            ],
        );
    }
}

#[test]
fn pyproject_is_compared_by_key() {
    let manifest = r#"//- api/pyproject.toml
[project]
version = "1.0"
requires-python = ">=3.12"
dependencies = ["numpy>=2"]
[tool.ruff]
line-length = 100"#;
    let path = "api/pyproject.toml";
    check(
        &[PLAYWRIGHT, API_SPECS, python::FASTAPI, manifest],
        &[
            (Edit(path, "100", "120"), NOTHING),
            (Edit(path, "1.0", "1.1"), NOTHING),
            (Edit(path, ">=2", ">=3"), "stats"),
            (Edit(path, "3.12", "3.13"), GLOBAL),
        ],
    );
}
