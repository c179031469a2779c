//! A throwaway git repository with its own home, git configuration and socket.

pub mod node;
#[cfg(unix)]
pub mod processes;
pub mod shop;
pub mod teashop;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_e2e-impactd");

/// No program starts on Windows without these.
const WINDOWS_VARIABLES: [&str; 4] = ["SystemRoot", "ComSpec", "PATHEXT", "TEMP"];

pub struct Repo {
    pub root: PathBuf,
    pub home: PathBuf,
    _sandbox: TempDir,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Repo {
    /// A folder that is not a repository, holding the fixture's files.
    pub fn without_git(fixture: &str) -> Self {
        let sandbox = TempDir::new().unwrap();
        let top = dunce::canonicalize(sandbox.path()).unwrap();
        let (root, home) = (top.join("repo"), top.join("home"));
        fs::create_dir_all(&root).unwrap();
        fs::create_dir_all(&home).unwrap();
        fs::write(home.join(".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n").unwrap();
        let repo = Self { root, home, _sandbox: sandbox };
        repo.write_all(fixture);
        repo
    }

    /// A repository with the fixture's files committed on `main`.
    pub fn new(fixture: &str) -> Self {
        let repo = Self::without_git(fixture);
        repo.git(&["init", "-q", "-b", "main"]);
        repo.commit("Start");
        repo
    }

    /// Writes each file of a fixture, in which a line `//- path` starts a file.
    pub fn write_all(&self, fixture: &str) {
        for file in format!("\n{fixture}").split("\n//- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap_or((file, ""));
            self.write(path.trim(), format!("{text}\n"));
        }
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let file = self.root.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Replaces text that must be there.
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} lacks {old}");
        self.write(path, text.replace(old, new));
    }

    pub fn commit(&self, message: &str) {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", message]);
    }

    pub fn git(&self, args: &[&str]) -> String {
        let outcome = Outcome::of(self.command("git").args(args));
        assert_eq!(outcome.code, 0, "git {args:?}: {}", outcome.stderr);
        outcome.stdout.trim().to_owned()
    }

    /// A program started at the root, with nothing of the caller's environment but `PATH`.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        command.envs(WINDOWS_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        command.env("HOME", &self.home).env("XDG_RUNTIME_DIR", &self.home);
        command
    }

    /// A `PATH` on which the programs in `~/bin` come first.
    pub fn path_with_stand_ins(&self) -> String {
        format!("{}/bin:{}", self.home.display(), std::env::var("PATH").unwrap())
    }

    pub fn run(&self, args: &[&str]) -> Outcome {
        Outcome::of(self.command(BINARY).args(args))
    }

    pub fn run_with(&self, variables: &[(&str, &str)], args: &[&str]) -> Outcome {
        Outcome::of(self.command(BINARY).args(args).envs(variables.iter().copied()))
    }

    /// Runs a shell script that must succeed, in which `$E2E` is the binary.
    #[track_caller]
    pub fn shell(&self, script: &str) -> Outcome {
        let outcome = Outcome::of(self.command("bash").args(["-ec", script]).env("E2E", BINARY));
        assert_eq!(outcome.code, 0, "{script}: {outcome:?}");
        outcome
    }

    /// A clone, made with these options, whose `origin` is this repository.
    pub fn cloned(&self, options: &[&str]) -> Self {
        let clone = Self::without_git("");
        clone.git(&[&["clone", "-q"], options, &[&format!("file://{}", self.root.display()), "."]].concat());
        clone
    }

    pub fn daemon(&self) -> Value {
        self.json(&["daemon", "status"])
    }

    /// The JSON answer of a command that must exit 0.
    pub fn json(&self, args: &[&str]) -> Value {
        let outcome = Outcome::of(self.command(BINARY).args(args).args(["--format", "json"]));
        assert_eq!(outcome.code, 0, "{args:?}: {}", outcome.stderr);
        outcome.json()
    }
}

impl Drop for Repo {
    fn drop(&mut self) {
        let _ = self.command(BINARY).args(["daemon", "stop"]).output();
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().unwrap_or(-1),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

/// The strings of a JSON array.
pub fn strings(array: &Value) -> Vec<&str> {
    array.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

/// One string field of each object in a JSON array.
pub fn column<'a>(array: &'a Value, field: &str) -> Vec<&'a str> {
    array.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
