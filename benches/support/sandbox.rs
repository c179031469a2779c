//! A throwaway repository, with a home, a git configuration and a daemon of its own.

use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde_json::Value;
use tempfile::TempDir;
use tree_sitter_typescript::{LANGUAGE_TSX, LANGUAGE_TYPESCRIPT};

use super::QUERY;
use super::times::time;

/// The JavaScript and TypeScript files, as git's pathspecs.
pub const SCRIPTS: &[&str] = &["*.ts", "*.tsx", "*.mts", "*.cts", "*.js", "*.jsx", "*.mjs", "*.cjs"];
/// The other files that are parsed as code.
pub const PROGRAMS: &[&str] = &["*.go", "*.py"];

pub struct Sandbox {
    pub name: String,
    pub root: PathBuf,
    binary: PathBuf,
    home: TempDir,
}

impl Sandbox {
    /// An empty folder.
    pub fn new(name: String) -> Self {
        let home = TempDir::new().unwrap();
        let root = home.path().join("repo");
        fs::create_dir(&root).unwrap();
        let configuration = "[user]\nname = Bench\nemail = bench@example.com\n[gc]\nauto = 0\n";
        fs::write(home.path().join(".gitconfig"), configuration).unwrap();
        let binary = env::var_os("E2E_IMPACTD").unwrap_or(env!("CARGO_BIN_EXE_e2e-impactd").into());
        Self { name, root, binary: path::absolute(binary).unwrap(), home }
    }

    /// `revision` of `source`, checked out as `main`. The objects are borrowed, and `source` is left as it is.
    pub fn borrowing(source: &Path, revision: &str) -> Self {
        let source = source.canonicalize().expect("the argument is a repository's folder");
        let sandbox = Self::new(source.file_name().unwrap().to_string_lossy().into_owned());
        let about = |question: &str| git_in(&source, &["rev-parse", "--path-format=absolute", question]);
        let git_dir = PathBuf::from(about("--git-common-dir"));
        sandbox.git(&["init", "-q", "-b", "main", "--object-format", &about("--show-object-format")]);
        let alternates = format!("{}\n", git_dir.join("objects").display());
        fs::write(sandbox.root.join(".git/objects/info/alternates"), alternates).unwrap();
        if git_dir.join("shallow").exists() {
            fs::copy(git_dir.join("shallow"), sandbox.root.join(".git/shallow")).unwrap();
        }
        sandbox.git(&["update-ref", "refs/heads/main", &about(revision)]);
        sandbox.git(&["read-tree", "main"]);
        // This fails for each blob that the source lacks. Such a file is left out, as from a sparse checkout.
        sandbox.command("git").args(["checkout-index", "-a", "-f", "-u", "-q"]).output().unwrap();
        for path in sandbox.git(&["ls-files", "-d", "-z"]).split_terminator('\0') {
            sandbox.git(&["update-index", "--skip-worktree", "--", path]);
        }
        sandbox
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(&self.root).stdin(Stdio::null()).env_clear().env("PATH", env::var_os("PATH").unwrap());
        command.env("HOME", self.home.path()).env("XDG_RUNTIME_DIR", self.home.path());
        command
    }

    pub fn product(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(&self.binary);
        command.args(arguments);
        command
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        output(self.command("git").args(arguments))
    }

    /// Commits the working tree. `git commit` would refuse a tree that names a missing blob.
    pub fn commit(&self, message: &str) {
        self.git(&["add", "-A"]);
        let tree = self.git(&["write-tree", "--missing-ok"]);
        let commit = self.git(&["commit-tree", tree.trim(), "-p", "HEAD", "-m", message]);
        self.git(&["update-ref", "HEAD", commit.trim()]);
    }

    /// Git hashes again every file that is as new as its index, which would flatter the ratios.
    pub fn settle(&self) {
        thread::sleep(Duration::from_millis(1_100));
        self.time_git_status();
    }

    /// The scripts that git tracks and that are on disk.
    pub fn scripts(&self) -> Vec<String> {
        self.tracked(SCRIPTS)
    }

    fn tracked(&self, pathspecs: &[&str]) -> Vec<String> {
        let listed = self.git(&[&["ls-files", "-z"], pathspecs].concat());
        listed.split_terminator('\0').filter(|path| self.root.join(path).is_file()).map(str::to_owned).collect()
    }

    pub fn run(&self, arguments: &[&str]) -> String {
        output(&mut self.product(arguments))
    }

    /// Milliseconds for one whole process of ours.
    pub fn time(&self, arguments: &[&str]) -> f64 {
        time(&mut self.product(arguments))
    }

    pub fn time_git_status(&self) -> f64 {
        time(self.command("git").args(["status", "--porcelain"]))
    }

    /// Milliseconds for a query with no daemon and no index. It leaves a daemon running.
    pub fn time_cold_index(&self) -> f64 {
        self.run(&["daemon", "stop"]);
        let _ = fs::remove_file(self.status()["index"].as_str().unwrap());
        self.time(QUERY)
    }

    /// Milliseconds to read and parse every script and program on all cores, and do nothing with the trees.
    pub fn time_bare_parse(&self) -> f64 {
        let scripts = self.tracked(&[SCRIPTS, PROGRAMS].concat());
        let threads = thread::available_parallelism().map_or(1, usize::from);
        let parse_share = |first: usize| {
            let mut parser = tree_sitter::Parser::new();
            for path in scripts.iter().skip(first).step_by(threads) {
                let language = match path.rsplit('.').next() {
                    Some("go") => tree_sitter_go::LANGUAGE,
                    Some("py") => tree_sitter_python::LANGUAGE,
                    Some("ts" | "mts" | "cts") => LANGUAGE_TYPESCRIPT,
                    _ => LANGUAGE_TSX,
                };
                parser.set_language(&language.into()).unwrap();
                parser.parse(fs::read(self.root.join(path)).unwrap(), None).unwrap();
            }
        };
        let started = Instant::now();
        thread::scope(|scope| (0..threads).for_each(|first| drop(scope.spawn(move || parse_share(first)))));
        started.elapsed().as_secs_f64() * 1e3
    }

    pub fn status(&self) -> Value {
        serde_json::from_str(&self.run(&["daemon", "status", "--format", "json"])).unwrap()
    }

    pub fn daemon(&self) -> Daemon {
        Daemon { pid: self.status()["pid"].as_i64().expect("a daemon is running") as i32 }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        let _ = self.product(&["daemon", "stop"]).output();
    }
}

/// What the kernel says of a running daemon.
pub struct Daemon {
    pid: i32,
}

impl Daemon {
    /// A figure of its /proc status, in MiB.
    pub fn memory(&self, field: &str) -> f64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.pid)).unwrap();
        let line = status.lines().find(|line| line.starts_with(field)).unwrap();
        line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
    }

    /// The processor time of all its threads so far, which the machine's load hardly changes.
    #[cfg(target_os = "linux")]
    pub fn cpu_milliseconds(&self) -> f64 {
        let (mut clock, mut spent) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both calls only write to the values that they are given.
        let failed = unsafe {
            libc::clock_getcpuclockid(self.pid, &mut clock) != 0 || libc::clock_gettime(clock, &mut spent) != 0
        };
        assert!(!failed, "the daemon has gone");
        spent.tv_sec as f64 * 1e3 + spent.tv_nsec as f64 / 1e6
    }

    #[cfg(not(target_os = "linux"))]
    pub fn cpu_milliseconds(&self) -> f64 {
        f64::NAN
    }
}

/// What git prints in a repository of the user's, without the last line ending.
pub fn git_in(repository: &Path, arguments: &[&str]) -> String {
    output(Command::new("git").current_dir(repository).args(arguments)).trim_end().to_owned()
}

fn output(command: &mut Command) -> String {
    let output = command.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{command:?} failed");
    String::from_utf8(output.stdout).unwrap()
}
