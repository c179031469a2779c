//! A throwaway repository under measurement, on a branch that has edited one file.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;

use crate::app;

const BINARY: &str = env!("CARGO_BIN_EXE_e2e-impactd");
/// How many files differ between the two branches that are switched between.
const FILES_SWITCHED: usize = 100;
pub const QUERY: &[&str] = &["query", "--format", "paths"];

pub struct Subject {
    pub name: String,
    pub root: PathBuf,
    /// The JavaScript and TypeScript files.
    pub scripts: Vec<String>,
    edited: String,
    original: String,
    revision: usize,
    sandbox: TempDir,
}

impl Subject {
    pub fn generated(files: usize) -> Self {
        let mut subject = Self::empty(format!("{files} files"));
        app::generate(&subject.root, files);
        subject.prepare(Some(app::EDITED));
        subject
    }

    /// A copy of the files that git tracks in `source`, which is left as it is.
    pub fn copy_of(source: &Path) -> Self {
        let source = source.canonicalize().expect("the argument is a repository's folder");
        let mut subject = Self::empty(source.file_name().unwrap().to_string_lossy().into_owned());
        let tracked = output(subject.command("git").current_dir(&source).args(["ls-files", "-z"]));
        for path in tracked.split('\0').filter(|path| source.join(path).is_file()) {
            fs::create_dir_all(subject.root.join(path).parent().unwrap()).unwrap();
            fs::copy(source.join(path), subject.root.join(path)).unwrap();
        }
        subject.prepare(None);
        subject
    }

    fn empty(name: String) -> Self {
        let sandbox = TempDir::new().unwrap();
        let root = sandbox.path().join("repo");
        fs::create_dir(&root).unwrap();
        fs::write(
            sandbox.path().join(".gitconfig"),
            "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n",
        )
        .unwrap();
        Self { name, root, scripts: Vec::new(), edited: String::new(), original: String::new(), revision: 0, sandbox }
    }

    fn prepare(&mut self, edited: Option<&str>) {
        self.git(&["init", "-q", "-b", "main"]);
        self.git(&["add", "-A", "--force"]);
        self.git(&["commit", "-qm", "Start"]);
        self.git(&["gc", "-q"]);
        let listed = self.git(&["ls-files", "-z", "*.ts", "*.tsx", "*.js", "*.jsx", "*.mjs"]);
        self.scripts = listed.split_terminator('\0').map(str::to_owned).collect();
        let components: Vec<_> = self.scripts.iter().filter(|path| path.contains("components/")).cloned().collect();
        let pool = if components.is_empty() { self.scripts.clone() } else { components };
        self.edited = edited.unwrap_or(&pool[pool.len() / 2]).to_owned();
        self.original = fs::read_to_string(self.root.join(&self.edited)).unwrap();

        self.git(&["checkout", "-qb", "other"]);
        for path in pool.iter().step_by(pool.len().div_ceil(FILES_SWITCHED)).filter(|path| **path != self.edited) {
            let text = fs::read_to_string(self.root.join(path)).unwrap();
            fs::write(self.root.join(path), text + "\nconsole.debug('other');\n").unwrap();
        }
        self.git(&["commit", "-qam", "Other"]);
        self.git(&["checkout", "-qb", "work", "main"]);
        self.save();
        // Git hashes again every file that is as new as its index, which would flatter the ratios.
        thread::sleep(Duration::from_millis(1_100));
        self.git(&["status", "--porcelain"]);
    }

    /// Gives the edited file content that it has never had.
    pub fn save(&mut self) {
        self.revision += 1;
        fs::write(self.root.join(&self.edited), format!("{}\nconsole.debug({});\n", self.original, self.revision))
            .unwrap();
    }

    /// Returns the new file, which lies beside the edited one.
    pub fn add_file(&mut self) -> PathBuf {
        self.revision += 1;
        let file = self.root.join(&self.edited).with_file_name(format!("added{}.ts", self.revision));
        fs::write(&file, format!("export const added = {};\n", self.revision)).unwrap();
        file
    }

    /// Makes the edited file use what [`Self::add_file`] has added.
    pub fn import(&self, added: &Path) {
        let module = added.file_stem().unwrap().display();
        let text = format!("{}\nimport {{ added }} from './{module}';\nconsole.debug(added);\n", self.original);
        fs::write(self.root.join(&self.edited), text).unwrap();
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear().env("PATH", env::var_os("PATH").unwrap());
        command.env("HOME", self.sandbox.path()).env("XDG_RUNTIME_DIR", self.sandbox.path());
        command
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        output(self.command("git").args(arguments))
    }

    pub fn run(&self, arguments: &[&str]) -> String {
        output(self.command(BINARY).args(arguments))
    }

    /// Milliseconds for one whole process of ours.
    pub fn time(&self, arguments: &[&str]) -> f64 {
        time(self.command(BINARY).args(arguments))
    }

    pub fn status(&self) -> Value {
        serde_json::from_str(&self.run(&["daemon", "status", "--format", "json"])).unwrap()
    }

    /// A figure of the daemon's /proc status, in MiB.
    pub fn memory(&self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.status()["pid"])).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
    }
}

impl Drop for Subject {
    fn drop(&mut self) {
        let _ = self.command(BINARY).args(["daemon", "stop"]).output();
    }
}

/// Milliseconds from starting a process to its exit.
pub fn time(command: &mut Command) -> f64 {
    command.stdout(Stdio::null());
    let started = Instant::now();
    let status = command.status().unwrap();
    let elapsed = started.elapsed();
    assert!(status.success(), "{command:?} failed");
    elapsed.as_secs_f64() * 1e3
}

fn output(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8(output.stdout).unwrap()
}
