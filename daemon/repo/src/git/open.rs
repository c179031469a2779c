//! Opening a repository, and noticing that what was read on opening has changed.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex};
use std::{env, fs};

use e2e_impactd_proto::Result;
use e2e_impactd_proto::request::Context;
use gix::sec::Permission;
use xxhash_rust::xxh3::Xxh3;

use super::{Git, unreadable};
use crate::stamp::Stamp;

/// Git for Windows, Homebrew and conda each keep the system's configuration under their own prefix.
static SYSTEM_FILE: LazyLock<String> = LazyLock::new(|| {
    let ask = |arguments: &[&str]| {
        let mut git = Command::new("git");
        git.env_remove("GIT_CONFIG_SYSTEM").env_remove("GIT_CONFIG_NOSYSTEM").args(arguments).stdin(Stdio::null());
        String::from_utf8(git.output().ok().filter(|output| output.status.success())?.stdout).ok()
    };
    // `git var` knows it from 2.42 on.
    let named = ask(&["var", "GIT_CONFIG_SYSTEM"]).map(|path| path.trim_end().to_owned());
    let listed = || {
        let settings = ask(&["config", "--system", "--list", "--show-origin", "-z"])?;
        Some(settings.strip_prefix("file:")?.split('\0').next()?.to_owned())
    };
    named.or_else(listed).unwrap_or_else(|| "/etc/gitconfig".to_owned())
});

/// The asker's `GIT_CONFIG_*` variables, which say where git's configuration is.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn of(context: &Context) -> Self {
        let variables = context.environment.iter().filter(|(name, _)| name.starts_with("GIT_CONFIG_"));
        Self(variables.map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    fn get(&self, wanted: &str) -> Option<&str> {
        self.variables().find_map(|(name, value)| (name == wanted).then_some(value))
    }

    fn system_file(&self) -> Option<&str> {
        match self.get("GIT_CONFIG_NOSYSTEM") {
            None | Some("0" | "false") => Some(self.get("GIT_CONFIG_SYSTEM").unwrap_or_else(|| &SYSTEM_FILE)),
            Some(_) => None,
        }
    }

    /// Options under which gix reads these settings, and no `GIT_*` variable of this process.
    fn options(&self) -> gix::open::Options {
        let mut permissions = gix::open::Permissions::all();
        permissions.env.git_prefix = Permission::Deny;
        permissions.config.env = false;
        let mut options = gix::open::Options::default().open_path_as_is(true).config_overrides(["core.safecrlf=false"]);
        let system = self.system_file();
        // gix takes a path for its two lowest layers only, so the system and global files each move down one.
        permissions.config.git_binary = system.is_some();
        if let Some(system) = system {
            options = options.git_installation_config_path(system);
        }
        let global = self.get("GIT_CONFIG_GLOBAL");
        permissions.config.system = global.is_some();
        if let Some(global) = global {
            (permissions.config.user, permissions.config.git) = (false, false);
            options = options.system_config_path(global);
        }
        options.permissions(permissions)
    }
}

/// What was read on opening.
pub(super) struct Opened {
    pub settings: Settings,
    pub reftable: bool,
    /// Whether objects may be missing, for the git program to fetch.
    pub partial: bool,
    ignore_case: bool,
    trusts_executable_bit: bool,
    trusts_links: bool,
    ignore_files: Vec<PathBuf>,
    rule_files: Vec<PathBuf>,
    rules: u64,
    history_files: [PathBuf; 2],
    history: [Option<Stamp>; 2],
}

impl Git {
    pub fn open(root: &Path, git_dir: &Path, settings: &Settings) -> Result<Self> {
        let failed = |error| unreadable(format_args!("the repository at {}", root.display()), error);
        let mut repo = settings.options().open(git_dir).map_err(failed)?;
        repo.set_workdir(root.to_owned()).map_err(failed)?;
        let opened = Opened::read(&repo, root, settings);
        Ok(Self {
            shared: repo.into_sync(),
            handles: Mutex::default(),
            root: root.to_owned(),
            opened,
            index: Mutex::default(),
            commit_snapshots: Mutex::default(),
            last_failed_fetch: Mutex::default(),
            last_merge_base: Mutex::default(),
        })
    }

    /// False once the configuration, the packs or the shallow boundary have changed.
    pub fn is_current(&self, settings: &Settings) -> bool {
        let opened = &self.opened;
        opened.settings == *settings
            && opened.history == stamps(&opened.history_files)
            && opened.rules == digest(&opened.rule_files)
    }

    /// A digest of everything outside the working tree that decides which files count, and how they are hashed.
    pub fn rules(&self) -> u64 {
        self.opened.rules
    }

    /// The ignore files outside the working tree, weakest first.
    pub fn ignore_files(&self) -> &[PathBuf] {
        &self.opened.ignore_files
    }

    pub fn ignores_case(&self) -> bool {
        self.opened.ignore_case
    }

    pub fn trusts_executable_bit(&self) -> bool {
        self.opened.trusts_executable_bit
    }

    /// False where a link is checked out as a plain file.
    pub fn trusts_links(&self) -> bool {
        self.opened.trusts_links
    }
}

impl Opened {
    fn read(repo: &gix::Repository, root: &Path, settings: &Settings) -> Self {
        let config = repo.config_snapshot();
        let common = repo.common_dir();
        let home = env::home_dir().unwrap_or_default();
        let user_folder = env::var_os("XDG_CONFIG_HOME")
            .filter(|folder| !folder.is_empty())
            .map_or_else(|| home.join(".config"), PathBuf::from)
            .join("git");
        let configured = |key: &str, default: &str| match config.trusted_path(key) {
            Ok(Some(path)) => root.join(path),
            _ => user_folder.join(default),
        };
        let ignore_files = vec![configured("core.excludesFile", "ignore"), common.join("info/exclude")];
        let mut rule_files = vec![
            home.join(".gitconfig"),
            user_folder.join("config"),
            common.join("config"),
            repo.git_dir().join("config.worktree"),
            configured("core.attributesFile", "attributes"),
            common.join("info/attributes"),
        ];
        rule_files.extend(ignore_files.iter().cloned());
        rule_files.extend(settings.get("GIT_CONFIG_GLOBAL").map(PathBuf::from));
        rule_files.extend(settings.system_file().map(PathBuf::from));
        rule_files.extend(config.sections().filter_map(|section| section.meta().path.clone()));
        rule_files.sort();
        rule_files.dedup();
        let history_files = [common.join("objects/pack"), common.join("shallow")];
        Self {
            settings: settings.clone(),
            reftable: config.string("extensions.refStorage").is_some_and(|storage| storage == "reftable"),
            partial: config.string("extensions.partialClone").is_some()
                || config.sections().any(|section| section.value("promisor").is_some()),
            ignore_case: config.boolean("core.ignoreCase") == Some(true),
            trusts_executable_bit: cfg!(unix) && config.boolean("core.fileMode") != Some(false),
            trusts_links: config.boolean("core.symlinks") != Some(false),
            ignore_files,
            rules: digest(&rule_files),
            rule_files,
            history: stamps(&history_files),
            history_files,
        }
    }
}

fn stamps(paths: &[PathBuf; 2]) -> [Option<Stamp>; 2] {
    paths.each_ref().map(|path| fs::metadata(path).ok().map(|metadata| Stamp::of(&metadata)))
}

fn digest(files: &[PathBuf]) -> u64 {
    let mut hasher = Xxh3::new();
    for file in files {
        hasher.update(&fs::read(file).unwrap_or_default());
        hasher.update(&[0]);
    }
    hasher.digest()
}
