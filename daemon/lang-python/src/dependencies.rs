//! Requirements files, pyproject.toml, and the locks of uv, Poetry and PDM, by package.

use std::collections::{BTreeMap, BTreeSet};

use base::library::Recipe;
use base::repo_path::{extension, file_name};
use facts::dependencies::{Asker, Ecosystem, Lock, Locked, Requirement, Root, Usage};
use facts::nature::{is_in, is_named};
use lang_server::syntax::mix;
use toml::{Table, Value};

pub const MANIFEST: &str = "pyproject.toml";
const TOML_LOCKS: &[&str] = &["uv.lock", "poetry.lock", "pdm.lock"];
/// Packages that are imported by another name than they are installed by.
const IMPORT_NAMES: &[(&str, &str)] = &[
    ("attrs", "attr"),
    ("beautifulsoup4", "bs4"),
    ("django_cors_headers", "corsheaders"),
    ("django_environ", "environ"),
    ("django_filter", "django_filters"),
    ("django_allauth", "allauth"),
    ("django_storages", "storages"),
    ("djangorestframework", "rest_framework"),
    ("opencv_python", "cv2"),
    ("pillow", "pil"),
    ("psycopg2_binary", "psycopg2"),
    ("pyjwt", "jwt"),
    ("pyopenssl", "openssl"),
    ("pyyaml", "yaml"),
    ("scikit_learn", "sklearn"),
];
const PLATFORM: &[&str] = &[
    "alembic",
    "asgiref",
    "asyncpg",
    "celery",
    "daphne",
    "django",
    "fastapi",
    "flask",
    "gevent",
    "gunicorn",
    "hypercorn",
    "jinja2",
    "multipart",
    "mysqlclient",
    "psycopg",
    "psycopg2",
    "pydantic",
    "pymysql",
    "python",
    "redis",
    "rest_framework",
    "setuptools",
    "sqlalchemy",
    "sqlmodel",
    "starlette",
    "uvicorn",
    "uwsgi",
    "werkzeug",
    "whitenoise",
];
/// What their names start with.
const TOOLS: &[&str] = &[
    "bandit",
    "black",
    "coverage",
    "djlint",
    "flake8",
    "freezegun",
    "hypothesis",
    "ipdb",
    "ipython",
    "isort",
    "locust",
    "mkdocs",
    "mypy",
    "pip_tools",
    "pre_commit",
    "prek",
    "pylint",
    "pyright",
    "pytest",
    "ruff",
    "sphinx",
    "tox",
    "twine",
];
/// Keys of a project, and tools' tables, that no run reads.
const INERT_KEYS: &[&str] = &[
    "authors",
    "bandit",
    "black",
    "classifiers",
    "codespell",
    "coverage",
    "description",
    "djlint",
    "documentation",
    "homepage",
    "isort",
    "keywords",
    "license",
    "maintainers",
    "mypy",
    "pylint",
    "pyright",
    "pytest",
    "readme",
    "repository",
    "ruff",
    "tox",
    "urls",
    "version",
];
const REQUIRING_KEYS: &[&str] =
    &["dependencies", "optional-dependencies", "dev-dependencies", "dependency-groups", "group"];

pub struct Pip;

impl Ecosystem for Pip {
    fn lock(&self, path: &str) -> Option<&'static Recipe<Lock>> {
        const TOML: Recipe<Lock> = Recipe {
            name: "python lock",
            is_first_reading: false,
            extract: |bytes| {
                (
                    toml_lock(&base::decode(bytes)).unwrap_or_else(|| Lock::unreadable("it lists no packages in TOML")),
                    None,
                )
            },
            unreadable: Lock::unreadable,
        };
        const REQUIREMENTS: Recipe<Lock> = Recipe {
            name: "requirements",
            is_first_reading: false,
            extract: |bytes| (requirements(&base::decode(bytes)), None),
            unreadable: Lock::unreadable,
        };
        let is_list = is_named(path, &["requirements*.txt", "*requirements.txt", "requirements*.in"])
            || matches!(extension(path), "txt" | "in") && is_in(path, &["requirements"]);
        if TOML_LOCKS.contains(&file_name(path)) { Some(&TOML) } else { is_list.then_some(&REQUIREMENTS) }
    }

    fn changed_requirements(&self, path: &str, old: &str, new: &str) -> Vec<Requirement> {
        let Some([(_, old), (_, new)]) = manifests(path, old, new) else { return Vec::new() };
        let names: BTreeSet<_> = old.symmetric_difference(&new).map(|(name, _)| name.clone()).collect();
        names.into_iter().map(Requirement::Direct).collect()
    }

    fn usage(&self, name: &str) -> Usage {
        match () {
            () if name.starts_with("types_") || name.ends_with("_stubs") => Usage::Types,
            () if PLATFORM.contains(&name) => Usage::Platform,
            () if TOOLS.iter().any(|tool| name.starts_with(tool)) => Usage::Tool,
            () => Usage::Library,
        }
    }
}

pub fn changed_keys(path: &str, old: &str, new: &str) -> Option<Vec<String>> {
    let [(old, _), (new, _)] = manifests(path, old, new)?;
    let keys: BTreeSet<_> = old.symmetric_difference(&new).map(|(key, _)| key.clone()).collect();
    Some(keys.into_iter().collect())
}

/// Names with their values.
type Pairs = BTreeSet<(String, String)>;

/// Of each version, the keys that a run may read, and the requirements.
fn manifests(path: &str, old: &str, new: &str) -> Option<[(Pairs, Pairs); 2]> {
    let read = |text: &str| {
        let mut found = Default::default();
        sort_keys("", &text.parse().ok()?, &mut found);
        Some(found)
    };
    if file_name(path) == MANIFEST { Some([read(old)?, read(new)?]) } else { None }
}

fn sort_keys(prefix: &str, table: &Table, found: &mut (Pairs, Pairs)) {
    for (key, value) in table.iter().filter(|(key, _)| !INERT_KEYS.contains(&key.as_str())) {
        match value {
            _ if REQUIRING_KEYS.contains(&key.as_str()) => collect_requirements(key, value, &mut found.1),
            Value::Table(inner) if ["project", "tool", "poetry", "uv"].contains(&key.as_str()) => {
                sort_keys(&format!("{prefix}{key}."), inner, found)
            }
            _ => drop(found.0.insert((format!("{prefix}{key}"), format!("{value:?}")))),
        }
    }
}

/// Lists hold requirements as strings, and Poetry's tables hold them by name.
fn collect_requirements(key: &str, value: &Value, found: &mut Pairs) {
    match value {
        Value::Array(items) => found
            .extend(items.iter().map(|item| (import_name(item.as_str().unwrap_or(key)), format!("{key} {item:?}")))),
        Value::Table(table) if matches!(key, "dependencies" | "dev-dependencies") => {
            found.extend(table.iter().map(|(name, version)| (import_name(name), format!("{version:?}"))))
        }
        Value::Table(table) => table.iter().for_each(|(key, inner)| collect_requirements(key, inner, found)),
        _ => {}
    }
}

/// The top-level module of the package that a requirement names, as far as the name tells.
fn import_name(requirement: &str) -> String {
    let name = requirement.trim().split(|letter: char| !letter.is_alphanumeric() && !"-_.".contains(letter)).next();
    let name = name.unwrap_or("").to_lowercase().replace(['-', '.'], "_");
    let known = IMPORT_NAMES.iter().find(|(installed, _)| *installed == name).map(|(_, imported)| *imported);
    let shared = ["google", "azure"].into_iter().find(|namespace| name.split('_').next() == Some(namespace));
    known.or(shared).or(name.strip_prefix("python_")).unwrap_or(&name).to_owned()
}

/// By import name: a hash, and the names that it needs.
type Packages = BTreeMap<String, (u64, BTreeSet<String>)>;

fn toml_lock(text: &str) -> Option<Lock> {
    let (file, mut packages, mut asked): (Table, _, _) = (text.parse().ok()?, Packages::new(), BTreeSet::new());
    for package in file.get("package")?.as_array()? {
        let mut needs = BTreeSet::new();
        for key in ["dependencies", "optional-dependencies", "dev-dependencies"] {
            package.get(key).into_iter().for_each(|listed| collect_needs(listed, key == "dependencies", &mut needs));
        }
        let source = package.get("source");
        if source.is_some_and(|source| source.get("editable").or(source.get("virtual")).is_some()) {
            asked.append(&mut needs);
            continue;
        }
        let (hash, known) = packages.entry(import_name(package.get("name")?.as_str()?)).or_default();
        *hash = mix(*hash, &format!("{:?} {source:?}", package.get("version")));
        known.append(&mut needs);
    }
    Some(lock(&packages, &asked, mix(0, &format!("{:?}", file.get("requires-python")))))
}

fn collect_needs(listed: &Value, is_by_name: bool, needs: &mut BTreeSet<String>) {
    match listed {
        Value::Array(items) => {
            needs.extend(items.iter().filter_map(|item| item.get("name").unwrap_or(item).as_str()).map(import_name))
        }
        Value::Table(table) if is_by_name => needs.extend(table.keys().map(|name| import_name(name))),
        Value::Table(groups) => groups.values().for_each(|group| collect_needs(group, false, needs)),
        _ => {}
    }
}

/// pip-compile says in comments which packages need each.
fn requirements(text: &str) -> Lock {
    let (mut packages, mut asked, mut settings) = (Packages::new(), BTreeSet::new(), 0);
    let (mut last, mut is_in_via, mut needs) = (String::new(), false, Vec::new());
    for line in text.lines() {
        let (code, comment) =
            line.split_once(" #").or_else(|| Some(("", line.strip_prefix('#')?))).unwrap_or((line, ""));
        let code = code.trim().trim_end_matches('\\').trim();
        if code.starts_with(char::is_alphanumeric) && !code.contains("://") {
            (last, is_in_via) = (import_name(code), false);
            let (hash, _) = packages.entry(last.clone()).or_default();
            *hash = mix(*hash, code);
        } else if !code.is_empty() && !code.starts_with("--hash") {
            settings = mix(settings, code);
        }
        let via = comment.trim().strip_prefix("via").filter(|rest| rest.is_empty() || rest.starts_with(' '));
        is_in_via = via.is_some() || is_in_via && comment.starts_with("  ");
        for needer in via.unwrap_or(comment).split(',').map(str::trim).filter(|needer| is_in_via && !needer.is_empty())
        {
            if needer.contains(['-', '(']) && needer.contains(' ') {
                asked.insert(last.clone());
            } else {
                needs.push((import_name(needer), last.clone()));
            }
        }
    }
    for (needer, needed) in needs {
        packages.get_mut(&needer).into_iter().for_each(|(_, known)| _ = known.insert(needed.clone()));
    }
    lock(&packages, &asked, settings)
}

/// What nothing needs is asked for by the project.
fn lock(packages: &Packages, asked: &BTreeSet<String>, settings: u64) -> Lock {
    let places: BTreeMap<_, u32> = packages.keys().zip(0..).collect();
    let needed: BTreeSet<_> =
        packages.iter().flat_map(|(name, (_, needs))| needs.iter().filter(move |need| *need != name)).collect();
    let locked = |(name, (hash, needs)): (&String, &(u64, BTreeSet<String>))| Locked {
        name: name.as_str().into(),
        hash: *hash,
        needs: needs.iter().filter_map(|need| places.get(need).copied()).collect(),
    };
    let roots = places.iter().filter(|(name, _)| asked.contains(**name) || !needed.contains(**name));
    let roots =
        roots.map(|(name, &package)| Root { asker: Asker::Folder("".into()), name: name.as_str().into(), package });
    Lock { packages: packages.iter().map(locked).collect(), roots: roots.collect(), settings, problem: None }
}
