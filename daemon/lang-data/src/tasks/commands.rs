//! What a command does, as steps. A wrapper needs no rule: every word may be a program, a file or a known tool.

use base::pattern::{HOLE_STR, fits_around};
use base::repo_path::file_name;
use e2e_impactd_proto::terms::Framework;
use facts::tasks::{Holder, Link, Sign, Step};

use super::shell::{self, Item};
use super::{docker, packages, recipes};

/// How many times a command may be quoted inside another.
const MAX_QUOTING: usize = 8;
/// Words that stand before a command's program.
const PREFIXES: &str = "if then else elif do while until ! { } time exec sudo env export command nice npx pnpx bunx \
    cross-env uv uvx poetry pipenv bundle run python python3";
/// They run nothing, and read no file in a way that lasts.
const IDLE_PROGRAMS: &str = "echo printf test [ [[ rm rimraf mkdir touch chmod chown ls sleep exit return set kill \
    git gh which true false : du df tee";
/// They judge the code and leave nothing that the app or a spec reads.
const CHECKERS: &str = "eslint prettier stylelint biome oxlint oxfmt markdownlint* cspell knip sherif madge depcheck \
    commitlint lint-staged husky lefthook pre-commit svelte-check audit-ci shellcheck hadolint actionlint yamllint \
    vitest jest mocha ava karma jasmine nyc c8 pytest ruff mypy pyright flake8 black isort pylint golangci-lint \
    staticcheck rubocop rspec phpunit phpstan codecov";
const CHECKING_COMMANDS: &[[&str; 2]] = &[
    ["go", "test"],
    ["go", "vet"],
    ["cargo", "test"],
    ["cargo", "clippy"],
    ["ng", "test"],
    ["ng", "lint"],
    ["next", "lint"],
    ["node", "--test"],
];
const COPIERS: &str = "cp rsync ln mv tar zip cpx cpy copyfiles ncp";
const DEPLOYERS: &str = "helm helmfile kubectl kustomize skaffold tilt k3d minikube terraform tofu pulumi vercel \
    netlify flyctl heroku serverless sst cdk ansible-playbook kamal";
const EXCLUDING_FLAGS: &str = "--exclude --exclude-dir --ignore --ignore-pattern";
const SERVING_WORDS: &str = "start serve server dev preview runserver up nohup";

pub fn steps(text: &str) -> Vec<Step> {
    quoted_steps(text, 0)
}

fn quoted_steps(text: &str, quoting: usize) -> Vec<Step> {
    of_items(shell::split(text), quoting)
}

fn of_items(items: Vec<Item>, quoting: usize) -> Vec<Step> {
    let mut command = Command { steps: Vec::new(), quoting };
    for item in items {
        match item {
            Item::Command(words) => command.read(&Vec::from_iter(words.iter().map(String::as_str))),
            Item::Subshell(inner) => {
                let inner = of_items(inner, quoting);
                command.steps.extend((!inner.is_empty()).then_some(Step::Apart(inner)));
            }
            Item::Background => command.steps.push(Step::Sign(Sign::Serves)),
        }
    }
    command.steps
}

/// Collects the steps of commands.
pub struct Command {
    pub steps: Vec<Step>,
    quoting: usize,
}

impl Command {
    pub fn read(&mut self, words: &[&str]) {
        let is_prefix = |word: &&&str| is_among(PREFIXES, word) || word.starts_with('-') || is_assignment(word);
        let (before, rest) = words.split_at(words.iter().take_while(is_prefix).count());
        match rest {
            ["cd" | "pushd", .., folder] if *folder != "-" => self.steps.push(Step::Enter((*folder).to_owned())),
            ["cd" | "popd", ..] => self.steps.push(Step::Enter(HOLE_STR.to_owned())),
            // What is written to the CI's environment may name a file.
            ["echo", said @ ..] => said.iter().filter(|word| is_assignment(word)).for_each(|word| self.word(word)),
            [program, ..] if is_among(IDLE_PROGRAMS, program) || is_check(rest) => {}
            [program, paths @ ..] if is_among(COPIERS, file_name(program)) => {
                self.word(program);
                let paths: Vec<_> = paths.iter().filter(|path| !path.starts_with('-')).collect();
                let sources = &paths[..paths.len().saturating_sub(usize::from(*program != "tar" && *program != "zip"))];
                self.steps.extend(sources.iter().map(|path| Step::Take((**path).to_owned())));
            }
            _ => {
                before.iter().for_each(|word| self.word(word));
                self.scan(rest);
            }
        }
    }

    /// Goes through the words up to the first tool whose arguments have a meaning of their own.
    pub fn scan(&mut self, mut words: &[&str]) {
        while let [word, rest @ ..] = past_exclusions(words) {
            self.word(word);
            let program = file_name(word).split('@').next().unwrap_or(word);
            let is_read = packages::read(self, program, rest)
                || docker::read(self, program, rest)
                || recipes::read_call(self, program, rest)
                || self.launch(program, rest);
            if is_read {
                return;
            }
            if is_among(DEPLOYERS, word) {
                self.steps.push(Step::Sign(Sign::Deploys));
            }
            match (word, rest) {
                (&"--", _) => return self.read(rest),
                _ => words = rest,
            }
        }
    }

    pub fn word(&mut self, word: &str) {
        let value = if word.starts_with('-') || is_assignment(word) {
            word.split_once('=').map_or("", |(_, value)| value)
        } else {
            word
        };
        if value.contains(char::is_whitespace) {
            if self.quoting < MAX_QUOTING {
                self.steps.push(Step::Apart(quoted_steps(value, self.quoting + 1)));
            }
        } else if let Some(script) = ["npm:", "yarn:", "pnpm:", "bun:"].iter().find_map(|mark| value.strip_prefix(mark))
        {
            self.steps.push(packages::script(script));
        } else {
            if value == word
                && !word.contains("://")
                && word.split(|letter: char| !letter.is_alphanumeric()).any(|part| is_among(SERVING_WORDS, part))
            {
                self.steps.push(Step::Sign(Sign::Serves));
            }
            let parts = value
                .split([':', ','])
                .map(|part| part.strip_prefix('@').filter(|rest| rest.contains('.')).unwrap_or(part));
            let named = parts.filter(|part| part.contains(char::is_alphabetic) && !part.starts_with("//"));
            self.steps.extend(named.map(|part| Step::Word(part.to_owned())));
        }
    }

    /// The steps that `work` adds, taken aside.
    pub fn aside(&mut self, work: impl FnOnce(&mut Self)) -> Vec<Step> {
        let before = self.steps.len();
        work(self);
        self.steps.split_off(before)
    }

    pub fn call(&mut self, holders: &[&str], task: &str) {
        self.steps.push(call(holders, task));
    }

    fn launch(&mut self, program: &str, args: &[&str]) -> bool {
        let config = |flags: &[&str]| values(args, flags).pop().map(str::to_owned);
        let step = match (program, args.first().copied()) {
            ("playwright", Some("test")) => Step::Launch(Some(Framework::Playwright), config(&["-c", "--config"])),
            ("cypress", Some("run" | "open")) if args.contains(&"--component") => return true,
            ("cypress", Some("run" | "open")) | ("cypress-cloud" | "cypress-repeat" | "cy2", _) => {
                let project = config(&["-P", "--project"]).map(Step::Enter);
                let launch = Step::Launch(Some(Framework::Cypress), config(&["-C", "--config-file"]));
                Step::Apart(project.into_iter().chain([launch]).collect())
            }
            ("e2e-impactd", _) if args.iter().any(|arg| matches!(*arg, "run" | "record")) => Step::Launch(None, None),
            _ => return false,
        };
        self.steps.push(step);
        true
    }
}

pub fn call(holders: &[&str], task: &str) -> Step {
    let holders = holders.iter().map(|holder| (*holder).to_owned()).collect();
    Step::Call(Link::Runs, Holder::Nearest(holders), task.to_owned())
}

/// The values of an option, written as `-f value` or `--file=value`.
pub fn values<'a>(args: &[&'a str], flags: &[&str]) -> Vec<&'a str> {
    let value = |(at, arg): (usize, &&'a str)| match arg.split_once('=') {
        Some((flag, value)) => flags.contains(&flag).then_some(value),
        None if flags.contains(arg) => args.get(at + 1).copied(),
        None => None,
    };
    args.iter().enumerate().filter_map(value).collect()
}

/// From the first argument that is no option. `valued` are the options that take the next word.
pub fn past_options<'a, 'b>(mut args: &'a [&'b str], valued: &str) -> &'a [&'b str] {
    while let [flag, rest @ ..] = args
        && flag.starts_with('-')
    {
        args = if is_among(valued, flag) { rest.get(1..).unwrap_or_default() } else { rest };
    }
    args
}

/// The arguments before any `--` that are neither options nor their values.
pub fn operands<'a>(args: &[&'a str], valued: &str) -> Vec<&'a str> {
    let mut rest = args.split(|arg| *arg == "--").next().unwrap_or_default();
    let mut found = Vec::new();
    while let [operand, after @ ..] = past_options(rest, valued) {
        found.push(*operand);
        rest = after;
    }
    found
}

/// `rows` has spaces between its names, in which a `*` stands for any text.
pub fn is_among(rows: &str, name: &str) -> bool {
    rows.split_ascii_whitespace().any(|row| fits_around('*', row, name))
}

pub fn is_assignment(word: &str) -> bool {
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    word.split_once('=').is_some_and(|(name, _)| is_name(name))
}

/// A command neither reads nor runs what it is told to leave out.
fn past_exclusions<'a, 'b>(mut words: &'a [&'b str]) -> &'a [&'b str] {
    loop {
        words = match words {
            ["-not" | "!", "-path" | "-name", _, rest @ ..] | ["-path" | "-name", _, "-prune", rest @ ..] => rest,
            [flag, value, rest @ ..] if is_among(EXCLUDING_FLAGS, flag) && value.contains(['/', '*']) => rest,
            [flag, rest @ ..] if flag.split_once('=').is_some_and(|(flag, _)| is_among(EXCLUDING_FLAGS, flag)) => rest,
            _ => return words,
        };
    }
}

fn is_check(words: &[&str]) -> bool {
    let program = words[0].strip_prefix("./").unwrap_or(words[0]).trim_start_matches("node_modules/.bin/");
    is_among(CHECKERS, program)
        || CHECKING_COMMANDS.iter().any(|command| words.starts_with(command))
        || program.ends_with("tsc") && words.contains(&"--noEmit")
}
