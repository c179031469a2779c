//! The paths on disk that a call joins, lists, runs or is handed.

use base::pattern::letter_count;
use facts::MarkKind;
use facts::symbols::has_symbol;

use super::Summary;
use super::embedded::paths_in_command;
use crate::extract::syntax::{Call, Expr, prop};

/// Calls whose first argument is a command line.
const COMMAND_RUNNERS: &[&str] = &["execSync", "exec", "execa", "execaCommand", "execAsync", "$"];
const FOLDER_READERS: &[&str] =
    &["readdir", "readdirSync", "static", "glob", "globSync", "serveStatic", "cp", "cpSync"];
const GLOBBERS: &[&str] = &["fast-glob", "globby", "tinyglobby", "glob"];
/// Calls that make one path of another, and open neither.
const PATH_FUNCTIONS: &[&str] = &["join", "resolve", "normalize", "relative", "dirname", "fileURLToPath"];
/// Calls and options that take a folder only as the place where other paths start.
const STARTING_PLACES: &[&str] = &["root", "cwd", "chdir", "static", "createRequire", "log"];
const MAX_ALIASES: u32 = 4;

impl Summary<'_> {
    /// `receiver` is in lower case.
    pub fn paths_on_disk(&mut self, call: &Call, receiver: &str) {
        let name = call.name();
        if COMMAND_RUNNERS.contains(&name) {
            let commands = call.args.first().map_or_else(Vec::new, |command| self.fold_plain(command));
            let paths = commands.iter().flat_map(|command| paths_in_command(command));
            self.mark_values(MarkKind::Path, paths.collect(), call.line);
        } else if FOLDER_READERS.contains(&name)
            || self.import_source(call.callee.root().last_name()).is_some_and(|source| GLOBBERS.contains(&source))
        {
            let folders = call.args.first().map_or_else(Vec::new, |folders| self.folders_in(folders));
            self.facts.traits.lists_any_folder |= name.starts_with("readdir")
                && folders.iter().any(|folder| letter_count(folder) == 0 && !has_symbol(folder));
            self.mark_values(MarkKind::Folder, folders, call.line);
        } else if matches!(name, "join" | "resolve")
            && (receiver == "path" || receiver.is_empty() && call.args.len() > 1)
        {
            self.mark_values(MarkKind::Folder, self.joined(&call.args), call.line);
        }
        if !PATH_FUNCTIONS.contains(&name)
            && !STARTING_PLACES.contains(&name)
            && call.args.iter().any(|arg| self.holds_own_folder(arg))
        {
            self.add_mark(MarkKind::Folder, ".", call.line);
        }
    }

    /// A folder or a glob, a list of them, or the options of Astro's loader.
    fn folders_in(&self, given: &Expr) -> Vec<String> {
        match given {
            Expr::Array(globs) => globs.iter().flat_map(|glob| self.fold(glob)).collect(),
            Expr::Object(options) => prop(options, "base").map_or_else(Vec::new, |base| self.fold(base)),
            _ => self.fold(given),
        }
    }

    fn holds_own_folder(&self, argument: &Expr) -> bool {
        match argument {
            Expr::Array(items) => items.iter().any(|item| self.holds_own_folder(item)),
            Expr::Object(options) => options
                .iter()
                .any(|option| !STARTING_PLACES.contains(&option.name()) && self.holds_own_folder(&option.value)),
            _ => self.is_own_folder(argument, MAX_ALIASES),
        }
    }

    fn is_own_folder(&self, expr: &Expr, aliases: u32) -> bool {
        let stays = |step: &Expr| matches!(step.as_str(), Some("" | "." | "./" | "/"));
        let leads_there = |steps: &[Expr]| {
            let mut moves = steps.iter().filter(|step| !stays(step));
            moves.next().is_some_and(|first| self.is_own_folder(first, aliases)) && moves.next().is_none()
        };
        match expr {
            Expr::Name(name) if &**name == "__dirname" => true,
            Expr::Name(name) if aliases > 0 => match self.local(name) {
                Some(local) => local.values.last().is_some_and(|value| self.is_own_folder(value, aliases - 1)),
                None => self.top_values.get(&**name).is_some_and(|value| self.is_own_folder(value, aliases - 1)),
            },
            Expr::Member(object, member) => match &**member {
                "dirname" | "dir" => object.last_name() == "import.meta",
                "pathname" => self.is_own_folder(object, aliases),
                _ => false,
            },
            Expr::Concat(parts, _) => leads_there(parts),
            Expr::Call(call) => match (call.name(), &call.args[..]) {
                ("dirname", [file]) => is_own_file(file),
                ("URL", [step, base]) => stays(step) && is_own_file(base),
                (name, steps) => PATH_FUNCTIONS.contains(&name) && leads_there(steps),
            },
            _ => false,
        }
    }
}

fn is_own_file(expr: &Expr) -> bool {
    match expr.as_call() {
        Some(call) => call.name() == "fileURLToPath" && call.args.iter().any(is_own_file),
        None => matches!(expr.dotted().as_deref(), Some(["__filename"] | ["import.meta", "url" | "filename"])),
    }
}
