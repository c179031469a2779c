//! A repository's last commits, made again one saved file at a time.

use std::path::Path;
use std::time::Duration;
use std::{fs, thread};

use crate::support::sandbox::{Daemon, PROGRAMS, SCRIPTS, Sandbox, git_in};
use crate::support::times::Times;
use crate::support::{QUERY, STAGED_QUERY};
use crate::{COMMIT, SAVE, STAGED, STATUS};

const COMMITS: usize = 20;
const SCRIPTS_PER_COMMIT: usize = 4;
/// Lets the daemon finish what it does after an answer, which would slow `git status` and flatter the ratios.
const PAUSE: Duration = Duration::from_millis(50);

/// A branch that starts before the commits, and grows by a few scripts of each.
pub struct Branch {
    repo: Sandbox,
    daemon: Daemon,
    /// Oldest first.
    commits: Vec<String>,
    verbose: bool,
}

struct Save {
    /// Git's letter for the change.
    status: String,
    path: String,
    /// None for a deletion.
    content: Option<Vec<u8>>,
}

impl Branch {
    pub fn start(source: &Path, verbose: bool) -> Self {
        let listed = git_in(source, &["rev-list", "--first-parent", "-n", &(COMMITS + 1).to_string(), "HEAD"]);
        let mut commits: Vec<_> = listed.lines().rev().map(str::to_owned).collect();
        let repo = Sandbox::borrowing(source, &commits.remove(0));
        repo.git(&["checkout", "-qb", "work"]);
        repo.settle();
        repo.run(&["daemon", "start"]);
        repo.time(QUERY);
        repo.settle();
        Self { daemon: repo.daemon(), repo, commits, verbose }
    }

    /// Times the first query after each save, and after each commit.
    pub fn time_saves(&self, times: &mut Times) {
        for (commit, saves) in self.steps() {
            for save in saves {
                self.write(&save);
                self.measure(SAVE, QUERY, &format!("{commit:.9} {} {}", save.status, save.path), times);
            }
            self.repo.commit(commit);
            self.measure(COMMIT, QUERY, &format!("{commit:.9} committed"), times);
        }
    }

    /// Times `--staged` before each commit, with one of its files edited again after `git add`.
    pub fn time_partly_staged(&self, times: &mut Times) {
        for (commit, saves) in self.steps() {
            saves.iter().for_each(|save| self.write(save));
            self.repo.git(&["add", "-A"]);
            if let Some((save, content)) = saves.iter().find_map(|save| Some((save, save.content.as_deref()?))) {
                fs::write(self.repo.root.join(&save.path), [content, b"\nconsole.debug('unstaged');\n"].concat())
                    .unwrap();
                self.repo.time(QUERY);
                self.measure(STAGED, STAGED_QUERY, &format!("{commit:.9} {} staged", saves.len()), times);
                self.write(save);
            }
            self.repo.commit(commit);
        }
    }

    fn measure(&self, row: &'static str, arguments: &[&str], label: &str, times: &mut Times) {
        let before = self.daemon.cpu_milliseconds();
        let time = self.repo.time(arguments);
        let spent = self.daemon.cpu_milliseconds() - before;
        if self.verbose {
            eprintln!("{time:8.1} ms {spent:8.1} ms of the daemon's CPU  {label}");
        }
        times.add(row, time);
        thread::sleep(PAUSE);
        times.add(STATUS, self.repo.time_git_status());
    }

    /// Each commit that changes a script, with the saves that stand for it.
    fn steps(&self) -> impl Iterator<Item = (&str, Vec<Save>)> {
        self.commits
            .iter()
            .map(|commit| (commit.as_str(), self.saves_of(commit)))
            .filter(|(_, saves)| !saves.is_empty())
    }

    fn saves_of(&self, commit: &str) -> Vec<Save> {
        let parent = format!("{commit}^");
        let diff = ["diff-tree", "-r", "-z", "--no-renames", "--name-status", &parent, commit, "--"];
        let listed = self.repo.git(&[&diff, SCRIPTS, PROGRAMS].concat());
        let fields: Vec<_> = listed.split_terminator('\0').collect();
        let save = |&[status, path]: &[&str; 2]| {
            let content = match status {
                // A file that an earlier commit added is here only if it was among that commit's saves.
                "D" if !self.repo.root.join(path).exists() => return None,
                "D" => None,
                _ => Some(self.content(commit, path)?),
            };
            Some(Save { status: status.to_owned(), path: path.to_owned(), content })
        };
        fields.as_chunks().0.iter().filter_map(save).take(SCRIPTS_PER_COMMIT).collect()
    }

    /// None where the source lacks the blob.
    fn content(&self, commit: &str, path: &str) -> Option<Vec<u8>> {
        let shown = self.repo.command("git").args(["cat-file", "blob", &format!("{commit}:{path}")]).output().unwrap();
        shown.status.success().then_some(shown.stdout)
    }

    fn write(&self, save: &Save) {
        let file = self.repo.root.join(&save.path);
        match &save.content {
            Some(content) => {
                fs::create_dir_all(file.parent().unwrap()).unwrap();
                fs::write(file, content).unwrap();
            }
            None => fs::remove_file(file).unwrap(),
        }
    }
}
