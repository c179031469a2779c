//! A repository under measurement, on a branch that has edited one file.

use std::fs;
use std::path::{Path, PathBuf};

use super::sandbox::Sandbox;
use super::{QUERY, STAGED_QUERY};

/// How many files differ between the two branches that are switched between.
const FILES_SWITCHED: usize = 100;

pub struct Subject {
    pub repo: Sandbox,
    edited: String,
    original: String,
    revision: usize,
}

impl Subject {
    /// `repo` is a clean checkout of `main`. Unless `edited` names the file to edit, a component is chosen.
    pub fn new(repo: Sandbox, edited: Option<&str>) -> Self {
        let mut pool = repo.scripts();
        let is_component = |path: &String| path.contains("components/");
        if pool.iter().filter(|path| is_component(path)).count() > FILES_SWITCHED {
            pool.retain(is_component);
        }
        let edited = edited.unwrap_or(&pool[pool.len() / 2]).to_owned();
        pool.retain(|path| *path != edited);

        repo.git(&["checkout", "-qb", "other"]);
        let switched = FILES_SWITCHED.min(pool.len());
        for number in 0..switched {
            let file = repo.root.join(&pool[number * pool.len() / switched]);
            fs::write(&file, [&fs::read(&file).unwrap()[..], b"\nconsole.debug('other');\n"].concat()).unwrap();
        }
        repo.commit("Other");
        repo.git(&["checkout", "-qb", "work", "main"]);

        let original = fs::read_to_string(repo.root.join(&edited)).unwrap();
        let mut subject = Self { repo, edited, original, revision: 0 };
        subject.save();
        subject.repo.settle();
        subject
    }

    /// Gives the edited file content that it has never had.
    pub fn save(&mut self) {
        self.revision += 1;
        self.append(&format!("console.debug({});", self.revision));
    }

    /// Returns the new file, which lies beside the edited one.
    pub fn add_file(&mut self) -> PathBuf {
        self.revision += 1;
        let file = self.repo.root.join(&self.edited).with_file_name(format!("added{}.ts", self.revision));
        fs::write(&file, format!("export const added = {};\n", self.revision)).unwrap();
        file
    }

    /// Makes the edited file use what [`Self::add_file`] has added.
    pub fn import(&self, added: &Path) {
        let module = added.file_stem().unwrap().display();
        self.append(&format!("import {{ added }} from './{module}';\nconsole.debug(added);"));
    }

    /// Asks for `--staged`, with the edited file staged and then edited again. It is unstaged afterwards.
    pub fn query_partly_staged(&mut self) {
        self.save();
        self.repo.git(&["add", "--", &self.edited]);
        self.save();
        self.repo.time(STAGED_QUERY);
        self.repo.git(&["reset", "-q", "--", &self.edited]);
    }

    /// Milliseconds for the first query on the other branch, and for the first one back.
    pub fn time_switches(&self) -> [f64; 2] {
        ["other", "work"].map(|branch| {
            self.repo.git(&["checkout", "-q", branch]);
            self.repo.time(QUERY)
        })
    }

    fn append(&self, code: &str) {
        fs::write(self.repo.root.join(&self.edited), format!("{}\n{code}\n", self.original)).unwrap();
    }
}
