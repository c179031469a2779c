//! Reads test code and configs as they would run, without running them: every branch is taken, and what cannot be
//! known is [`Value::Unknown`]. This file loads modules and finds names.

mod builtins;
mod calls;
mod classes;
mod clients;
mod configs;
mod cypress;
mod driver;
mod exprs;
mod features;
mod groups;
mod leaps;
mod locators;
mod matchers;
mod mentions;
mod objects;
mod phrases;
mod playwright;
mod presses;
mod selector_syntax;
mod selectors;
mod subjects;
mod value;

use std::cell::LazyCell;

use base::library::Library;
use base::pattern::has_hole;
use base::repo_path::{extension, join, parent};
use e2e_impactd_proto::terms::Framework;
use facts::{At, Binding, FileId, MODULE, Node, Project, Role, Sought, SoughtId, Target, Trace, Use};
use rustc_hash::{FxHashMap, FxHashSet};

use self::value::{Heap, Scope};
pub use self::value::{ROOT, Value};
use crate::extract::syntax::{DEFAULT, Expr, NAMESPACE, Stmt};
use crate::extract::{Grammar, Script, script_recipe};

/// How many expressions one spec may take, with the stretches of text or of a list that they make and the instances that
/// they search. Past it, the spec counts as not followed.
const FUEL: u32 = 2_000_000;
const MAX_CALL_DEPTH: usize = 48;

pub struct Interpreter<'a> {
    project: &'a Project,
    library: &'a dyn Library,
    /// Test code is followed in full. Other code is only asked for its value.
    is_test_code: &'a dyn Fn(FileId) -> bool,
    runner: Option<Runner<'a>>,
    /// Whether plugins' hooks are left alone: a bundler calls them with source code, which tells nothing of its settings.
    skips_hooks: bool,
    heap: Heap<'a>,
    modules: FxHashMap<FileId, usize>,
    trace: Trace,
    steps: leaps::Steps,
    soughts: FxHashMap<Sought, SoughtId>,
    fuel: u32,
    /// The functions being run, to cut recursion.
    stack: Vec<Frame>,
    /// How many calls deep the interpreter is in code that is not test code.
    muted: u32,
    /// How often each of the app's functions took all its fuel and gave no value, as a seed that every test calls does.
    fruitless: FxHashMap<Frame, u8>,
    /// What the app's functions, each in its scope, gave for no arguments since anything was last assigned.
    answers: FxHashMap<(Frame, usize), Value>,
    /// The call being made, and the last one in the file that the run started from.
    at: At,
    origin: At,
    is_shared: bool,
    /// Lists, objects and functions that have been handed to unknown code.
    escaped: FxHashSet<Handed>,
    escaped_instances: Vec<Value>,
    /// Those whose methods are being run because an instance has escaped, each with how many objects there were then.
    escaping_classes: Vec<(usize, usize)>,
    /// Of every class so far. Most names that are looked for in one are in none.
    member_names: FxHashSet<&'a str>,
    commands: FxHashMap<String, Value>,
    context: cypress::Context,
    /// None unless a feature is to be run.
    glue: Option<features::Glue>,
    after_hooks: Vec<groups::AfterHook>,
    fixtures: FxHashMap<(usize, usize), Value>,
    /// What `test.use` has given to options.
    options: FxHashMap<String, Value>,
    /// The values of the properties that configs are searched for, wherever they stand.
    settings: Vec<(&'static str, Value)>,
    /// The patterns that a config lists in some runs only.
    conditional: FxHashSet<String>,
}

/// Something that is being run.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Frame {
    /// By the offset at which a function starts, or a field or a class's member ends.
    Code(FileId, u32),
    Alias(Node),
    /// By the offset of a function that unknown code calls.
    Callback(u32),
    Getters,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Handed {
    Function(usize),
    List(usize),
    Object(usize),
    Module(FileId),
    Contents(FileId),
    Class(usize),
}

#[derive(Clone, Copy)]
pub struct Runner<'a> {
    pub framework: Framework,
    pub test_id_attributes: &'a [String],
    pub options: &'a [(String, String)],
    pub base_urls: &'a [String],
}

impl<'a> Interpreter<'a> {
    pub fn for_config(project: &'a Project, library: &'a dyn Library, config: FileId) -> Self {
        Self::new(project, library, &|_| true, None, config)
    }

    pub fn for_bundler(project: &'a Project, library: &'a dyn Library, config: FileId) -> Self {
        Self { skips_hooks: true, ..Self::for_config(project, library, config) }
    }

    pub fn for_specs(
        project: &'a Project,
        library: &'a dyn Library,
        is_test_code: &'a dyn Fn(FileId) -> bool,
        runner: Runner<'a>,
        entry: FileId,
    ) -> Self {
        Self::new(project, library, is_test_code, Some(runner), entry)
    }

    fn new(
        project: &'a Project,
        library: &'a dyn Library,
        is_test_code: &'a dyn Fn(FileId) -> bool,
        runner: Option<Runner<'a>>,
        entry: FileId,
    ) -> Self {
        let at = At { file: entry, line: 1 };
        Self {
            project,
            library,
            is_test_code,
            runner,
            skips_hooks: false,
            soughts: FxHashMap::default(),
            heap: Heap::default(),
            modules: FxHashMap::default(),
            trace: Trace::default(),
            steps: leaps::Steps::default(),
            fuel: FUEL,
            stack: Vec::new(),
            muted: 0,
            fruitless: FxHashMap::default(),
            answers: FxHashMap::default(),
            at,
            origin: at,
            is_shared: false,
            escaped: FxHashSet::default(),
            escaped_instances: Vec::new(),
            escaping_classes: Vec::new(),
            member_names: FxHashSet::default(),
            commands: FxHashMap::default(),
            context: cypress::Context::default(),
            glue: None,
            after_hooks: Vec::new(),
            fixtures: FxHashMap::default(),
            options: FxHashMap::default(),
            settings: Vec::new(),
            conditional: FxHashSet::default(),
        }
    }

    /// Runs a spec, or a file that is loaded before it.
    pub fn run(&mut self, file: FileId, is_shared: bool) {
        (self.origin, self.is_shared) = (At { file, line: 1 }, is_shared);
        self.touch(Node::module(file));
        self.load(file);
        if self.script(file).is_none() {
            self.trace.lost_at = Some(self.origin);
        }
    }

    /// Runs a file whose default export the runner calls.
    pub fn run_hook(&mut self, file: FileId) {
        self.run(file, true);
        let hook = self.default_export(file);
        self.escape(&hook);
    }

    pub fn default_export(&mut self, file: FileId) -> Value {
        self.load(file);
        self.import(file, DEFAULT)
    }

    pub fn settings(&self, key: &str) -> Vec<Value> {
        self.settings.iter().filter(|(name, _)| *name == key).map(|(_, value)| value.clone()).collect()
    }

    /// The repository paths that a value names, with `None` for each option that is computed.
    pub fn paths(&self, value: &Value, folder: &str) -> Vec<Option<String>> {
        let path = |option: &Value| match option {
            Value::Text(text, _) if has_hole(text) => Some(None),
            Value::Text(text, _) => {
                Some(text.strip_prefix(ROOT).map_or_else(|| join(folder, text), |absolute| join("", absolute)))
            }
            Value::Undefined | Value::Bool(_) | Value::List(_) => None,
            _ => Some(None),
        };
        self.items(value).iter().chain(value.options()).filter_map(path).collect()
    }

    pub fn finish(mut self) -> Trace {
        self.run_after_hooks(0);
        self.finish_leaps();
        self.trace.tidy();
        self.trace
    }

    fn script(&self, file: FileId) -> Option<&'a Script> {
        if !self.project.nature(file).is_script() {
            return None;
        }
        Some(self.project.syntax(file, self.library, script_recipe(Grammar::of(&file)?)?))
    }

    fn touch(&mut self, node: Node) {
        if (self.is_test_code)(node.file) {
            self.trace.touched.entry(node).or_insert(self.origin);
            self.trace.touched.entry(Node::module(node.file)).or_insert(self.origin);
        }
    }

    /// A module's scope. For test code, loading runs its imports and its side effects; declarations wait to be read.
    fn load(&mut self, file: FileId) -> usize {
        if let Some(&scope) = self.modules.get(&file) {
            return scope;
        }
        let scope = self.heap.scopes.len();
        self.heap.scopes.push(Scope { file, parent: None, names: Vec::new() });
        self.modules.insert(file, scope);
        self.trace.read.insert(file);
        let project = self.project;
        if !(self.is_test_code)(file) {
            return scope;
        }
        if project.facts(file).problem.is_some() {
            self.trace.lost_at.get_or_insert(At { file, line: 1 });
        }
        // A config's imports are read only when their values are.
        for imported in project
            .imported_files(file)
            .filter(|&imported| self.runner.is_some() && (self.is_test_code)(imported))
            .collect::<Vec<_>>()
        {
            self.load(imported);
            if file == self.origin.file {
                self.touch(Node::module(imported));
            }
        }
        if !project.facts(file).decls[MODULE].uses.is_empty() {
            self.touch(Node::module(file));
        }
        let is_entry = file == self.origin.file;
        let Some(script) = self.script(file) else { return scope };
        let read = LazyCell::new(|| {
            let used = project.facts(file).decls.iter().flat_map(|decl| &decl.uses).filter_map(Use::root);
            FxHashSet::from_iter(used.chain(script.exports.iter().map(|(_, local)| &**local)))
        });
        for item in &script.items {
            match &item.stmt {
                Stmt::Let(pattern, Some(Expr::Call(_))) => {
                    let mut names = Vec::new();
                    pattern.names(&mut names);
                    // What nothing reads is there for its effect.
                    names.retain(|name| is_entry || !read.contains(name));
                    names.into_iter().for_each(|name| drop(self.top_level(scope, name)));
                }
                Stmt::Let(..) => {}
                stmt => self.stmt(stmt, scope, &mut Vec::new()),
            }
        }
        scope
    }

    fn lookup(&mut self, mut scope: usize, name: &'a str) -> Value {
        while let Some(parent) = self.heap.scopes[scope].parent {
            if let Some((_, value)) = self.heap.scopes[scope].names.iter().rev().find(|(known, _)| *known == name) {
                return value.clone();
            }
            scope = parent;
        }
        self.top_level(scope, name)
    }

    fn top_level(&mut self, scope: usize, name: &'a str) -> Value {
        let (project, file) = (self.project, self.heap.scopes[scope].file);
        if let Some((_, value)) = self.heap.scopes[scope].names.iter().rev().find(|(known, _)| *known == name) {
            return value.clone();
        }
        let value = match project.facts(file).binding(name) {
            Some(Binding::Import { specifier, imported }) => self.import_specifier(file, *specifier, imported),
            Some(&Binding::Local(decl)) => return self.declared(scope, Node { file, decl }, name),
            None => match name {
                "__dirname" => Value::text(&format!("{ROOT}/{}", parent(&file))),
                "__filename" => Value::text(&format!("{ROOT}/{file}")),
                "this" => Value::Unknown,
                _ => Value::External(name.into()),
            },
        };
        self.heap.scopes[scope].names.push((name, value.clone()));
        value
    }

    fn declared(&mut self, scope: usize, node: Node, name: &'a str) -> Value {
        self.touch(node);
        self.heap.scopes[scope].names.push((name, Value::Unknown));
        let items = self.script(node.file).map_or(&[][..], |script| &script.items);
        let declares = |stmt: &&Stmt| {
            let mut names = Vec::new();
            if let Stmt::Let(pattern, _) = stmt {
                pattern.names(&mut names);
            }
            names.contains(&name)
        };
        if let Some(stmt) = items.iter().map(|item| &item.stmt).find(declares) {
            // The value is kept, so it must not depend on who reads it first.
            let muted = std::mem::replace(&mut self.muted, u32::from(!(self.is_test_code)(node.file)));
            self.stmt(stmt, scope, &mut Vec::new());
            self.muted = muted;
        }
        self.top_level(scope, name)
    }

    fn import_specifier(&mut self, from: FileId, specifier: u32, name: &str) -> Value {
        let target = &self.project.targets(from)[specifier as usize];
        self.import_target(target, &self.project.facts(from).specifiers[specifier as usize].0, name)
    }

    fn import_target(&mut self, target: &Target, specifier: &str, name: &str) -> Value {
        match target {
            Target::Files(files) => Value::any(files.iter().map(|&file| self.import(file, name)).collect()),
            Target::Missing => Value::Unknown,
            Target::External(_) if name == DEFAULT && specifier == "@playwright/test" => Value::External("test".into()),
            Target::External(_) if name == DEFAULT || name == NAMESPACE => {
                Value::External(specifier.trim_start_matches("node:").into())
            }
            Target::External(_) if specifier.ends_with("path") => Value::External(format!("path.{name}").into()),
            Target::External(_) => Value::External(name.into()),
        }
    }

    fn import(&mut self, file: FileId, name: &str) -> Value {
        let project = self.project;
        self.load(file);
        if !project.is_source(file) {
            self.touch(Node::module(file));
            let json = if extension(&file) == "json" { project.text(file, self.library) } else { None };
            let value =
                json.and_then(|text| serde_json::from_str(&text).ok()).map_or(Value::Unknown, |json| self.json(&json));
            return if name == DEFAULT || name == NAMESPACE { value } else { self.get(&value, name) };
        }
        if name == NAMESPACE {
            return Value::Module(file);
        }
        let mut passed = Vec::new();
        let found = project.find_export(file, name, &mut passed);
        passed.into_iter().chain(found).for_each(|node| self.touch(node));
        let Some(node) = found else { return self.unlisted_export(file, name) };
        let scope = self.load(node.file);
        if let Some((specifier, imported)) = project.heading(node).stands_for.as_deref() {
            return self.guarded(Frame::Alias(node), |this| this.import_specifier(node.file, *specifier, imported));
        }
        let exports = self.script(node.file).map_or(&[][..], |script| &script.exports);
        exports
            .iter()
            .find(|(exported, _)| &**exported == name)
            .map_or(Value::Unknown, |(_, local)| self.top_level(scope, local))
    }

    /// A name that comes from CommonJS's one export, or from `export *` of a library.
    fn unlisted_export(&mut self, file: FileId, name: &str) -> Value {
        self.touch(Node::module(file));
        let stars: Vec<_> =
            self.project.outline(file).numbered().filter(|(_, decl)| matches!(decl.role, Role::Star(_))).collect();
        stars.iter().for_each(|&(decl, _)| self.touch(Node { file, decl }));
        match name {
            DEFAULT => Value::Module(file),
            _ if !stars.is_empty() => Value::External(name.into()),
            _ if self.project.outline(file).export(DEFAULT).is_some() => {
                let whole = self.import(file, DEFAULT);
                self.get(&whole, name)
            }
            _ => Value::Unknown,
        }
    }

    /// Runs `work` unless it is already running. Too deep a stack means that the code is not followed.
    fn guarded(&mut self, frame: Frame, work: impl FnOnce(&mut Self) -> Value) -> Value {
        if self.stack.len() >= MAX_CALL_DEPTH {
            self.give_up();
        }
        // Twice, because a wrapper such as `step(() => step(…))` nests without recursing.
        if self.stack.len() >= MAX_CALL_DEPTH || self.stack.iter().filter(|&&running| running == frame).count() > 1 {
            return Value::Unknown;
        }
        self.stack.push(frame);
        let value = work(self);
        self.stack.pop();
        value
    }

    /// False where the fuel does not last for so many steps.
    fn spend(&mut self, steps: usize) -> bool {
        let left = u32::try_from(steps).ok().and_then(|steps| self.fuel.checked_sub(steps));
        self.fuel = left.unwrap_or(0);
        if left.is_none() {
            self.give_up();
        }
        left.is_some()
    }

    fn give_up(&mut self) {
        if self.muted == 0 {
            self.trace.lost_at.get_or_insert(self.origin);
        }
    }
}
