//! A changed lockfile, manifest or patch, traced by package: to the declarations that import each, and on from there.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::repo_path::{ancestors, below, extension, join, parent};
use e2e_impactd_proto::terms::{CauseKind, Side, Signal, Tier};
use facts::dependencies::{Ecosystem, Lock, Requirement, Usage};
use facts::packages::{STARTING_SCRIPTS, runs_script, words};
use facts::{FileId, Kind, Language, Mark, MarkKind, Name, Node, PackageId, Project, Target};
use model::Model;
use model::graph::Standing;

use super::file::{Traced, Tracing};
use super::{Lead, causes};
use crate::change::locks::{self, Chain, Difference};

/// The packages that one changed file installs differently.
struct Installing<'t, 'a> {
    tracing: &'t mut Tracing<'a>,
    model: &'t Model,
    file: FileId,
    language: &'static dyn Language,
    ecosystem: &'static dyn Ecosystem,
}

/// One dependency that differs, with who gets it.
struct Changed<'a> {
    name: &'a str,
    chain: Chain<'a>,
    /// The packages that ask for it, or did.
    askers: BTreeSet<PackageId>,
    importers: Vec<FileId>,
}

pub fn trace_lockfile(tracing: &mut Tracing, model: &Model, file: FileId, is_edit: bool) -> Traced {
    let (project, library) = (&model.project, tracing.sides.library);
    let old_blob = if is_edit { tracing.changed.old } else { None };
    let reader =
        ecosystems(project).find_map(|(language, ecosystem)| Some((language, ecosystem, ecosystem.lock(&file)?)));
    let everything = |tracing: &mut Tracing, why: &str| {
        tracing.global(
            model,
            Some(project.package_of(file)),
            &format!("it is a lockfile{why}: any dependency may have changed"),
        );
        Ok(())
    };
    let Some((language, ecosystem, recipe)) = reader else { return everything(tracing, " whose format is not read") };
    let Some(old_blob) = old_blob else { return everything(tracing, " with no old version to compare") };
    let [old, new] = [old_blob, project.blob(file)].map(|blob| recipe.of(library, &file, blob));
    if let Some(problem) = new.problem.as_ref().or(old.problem.as_ref()) {
        return everything(tracing, &format!(" that cannot be compared, as {problem}"));
    }
    if old.settings != new.settings {
        return everything(tracing, " whose settings changed");
    }
    let Some(difference) = locks::compare(&old, &new) else { return everything(tracing, " that was rearranged") };
    Installing { tracing, model, file, language, ecosystem }.locked(file, &difference)
}

/// The dependencies that a manifest asks for differently. Its other keys are not looked at.
pub fn trace_requirements(tracing: &mut Tracing, model: &Model, file: FileId, old: &str, new: &str) -> Traced {
    for (language, ecosystem) in ecosystems(&model.project) {
        let mut installing = Installing { tracing, model, file, language, ecosystem };
        let mut anywhere = BTreeSet::new();
        for requirement in ecosystem.changed_requirements(&file, old, new) {
            installing.tracing.impact.side = Side::Source;
            match requirement {
                Requirement::Direct(name) => installing.required(&name)?,
                Requirement::Anywhere(name) => drop(anywhere.insert(name)),
            }
        }
        if !anywhere.is_empty() && !installing.anywhere(&anywhere, Presence::Optional)? {
            let reason = "it overrides dependencies, and no lockfile says which packages need them";
            tracing.global(model, Some(model.project.package_of(file)), reason);
        }
    }
    Ok(())
}

/// False where the file patches no package that a lockfile lists.
pub fn trace_patch(tracing: &mut Tracing, model: &Model, file: FileId) -> Traced<bool> {
    for (language, ecosystem) in ecosystems(&model.project) {
        if let Some(name) = ecosystem.patched(&file) {
            return Installing { tracing, model, file, language, ecosystem }.anywhere(&[name].into(), Presence::Needed);
        }
    }
    Ok(false)
}

/// Whether a name that no lockfile lists may have been misread.
#[derive(PartialEq)]
enum Presence {
    Needed,
    Optional,
}

fn ecosystems(project: &Project) -> impl Iterator<Item = (&'static dyn Language, &'static dyn Ecosystem)> + use<> {
    project.languages.iter().filter_map(|language| Some((language, language.ecosystem()?)))
}

/// Each with whether it came after `node_modules/`, which is left out.
fn package_like_strings(model: &Model) -> Vec<(Node, Name, bool)> {
    let may_name_one = |mark: &&Mark| {
        matches!(mark.kind, MarkKind::String | MarkKind::Path | MarkKind::Folder) && mark.value.contains(['-', '/'])
    };
    let mut strings = Vec::new();
    for node in model.scope.under_test.keys().flat_map(|file| model.project.nodes(file)) {
        for mark in model.project.decl(node).marks.iter().filter(may_name_one) {
            let installed = mark.value.rsplit_once("node_modules/").map(|(_, path)| path);
            strings.push((node, installed.unwrap_or(&mark.value).into(), installed.is_some()));
        }
    }
    strings
}

impl Installing<'_, '_> {
    /// The nearest lockfile at or above a path.
    fn lockfile_for(&self, path: &str) -> Option<FileId> {
        let lockfiles = self.model.project.of_kind(Kind::LOCKFILE).iter().copied();
        let own = lockfiles.filter(|lockfile| self.ecosystem.lock(lockfile).is_some());
        ancestors(path).find_map(|folder| own.clone().find(|lockfile| parent(lockfile) == folder))
    }

    fn read(&self, lockfile: FileId) -> Option<Arc<Lock>> {
        let blob = self.model.project.blob(lockfile);
        let lock = self.ecosystem.lock(&lockfile)?.of(self.tracing.sides.library, &lockfile, blob);
        lock.problem.is_none().then_some(lock)
    }

    /// Every copy of these packages may differ. False where no lockfile says what that reaches.
    fn anywhere(&mut self, names: &BTreeSet<String>, presence: Presence) -> Traced<bool> {
        let Some(lockfile) = self.lockfile_for(&self.file) else { return Ok(false) };
        let Some(lock) = self.read(lockfile) else { return Ok(false) };
        match locks::suppose(&lock, |name| names.contains(name)) {
            Some(difference) if !difference.named.is_empty() || presence == Presence::Optional => {
                self.locked(lockfile, &difference).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn locked(&mut self, lockfile: FileId, difference: &Difference) -> Traced {
        let (project, root) = (&self.model.project, parent(&lockfile));
        let mut askers: BTreeMap<&str, BTreeSet<PackageId>> = BTreeMap::new();
        for ((folder, name), _) in difference.asked.iter().filter(|(_, chain)| chain.is_some()) {
            let manifest = join(root, &format!("./{folder}/manifest")).unwrap_or_default();
            askers.entry(name).or_default().insert(project.package_at(&manifest));
        }
        let mut all = Vec::new();
        for (&name, any_chain) in &difference.named {
            // Code gets the copy of the nearest package that asks for one, and else whichever was hoisted.
            let chain_for = |path: &str| {
                for package in project.packages_around(path) {
                    let (own, folder) = (package.path("manifest"), package.value().folder());
                    let Some(folder) = (if folder == root { Some("") } else { below(root, folder) }) else { break };
                    if let Some(chain) = difference.asked.get(&(folder, name)) {
                        return chain.as_ref();
                    }
                    if project.package(package).dependencies.contains(name)
                        && self.lockfile_for(&own).is_some_and(|nearest| parent(&nearest) != root)
                    {
                        return None;
                    }
                }
                below(root, path).map(|_| any_chain)
            };
            let mut askers = askers.remove(name).unwrap_or_default();
            if difference.asked.is_empty() {
                askers
                    .extend(project.dependants(name).filter(|package| chain_for(&package.path("manifest")).is_some()));
            }
            let importers: Vec<_> = self.importers(self.model, name).filter(|file| chain_for(file).is_some()).collect();
            let mut paths = askers.iter().map(|package| package.path("manifest"));
            let chain = paths.find_map(|path| chain_for(&path)).unwrap_or(any_chain).clone();
            if !askers.is_empty() || !importers.is_empty() {
                all.push(Changed { name, chain, askers, importers });
            }
        }
        // What runs everything says so first, and of that the package that changed itself.
        all.sort_by_key(|changed| (self.ecosystem.usage(changed.name) != Usage::Platform, changed.chain.len()));
        for changed in &all {
            self.follow(changed)?;
        }
        self.tracing.impact.harmless = Some("it changes no package that the app or its specs use".to_owned());
        Ok(())
    }

    /// The manifest's own package asks for another version, or has begun or ceased to ask.
    fn required(&mut self, name: &str) -> Traced {
        let (model, project) = (self.model, &self.model.project);
        let package = project.package_of(self.file);
        let gets_it = |file: &FileId| {
            let mut around = project.packages_around(file).into_iter();
            around.find(|&other| other == package || project.package(other).dependencies.contains(name))
                == Some(package)
        };
        let mut changed = Changed { name, chain: vec![name], askers: [package].into(), importers: Vec::new() };
        match project.package_named(name) {
            // Its files are traced themselves, and only losing it can break an import.
            Some(_) if project.package(package).dependencies.contains(name) => {}
            Some(sibling) => {
                let is_inside =
                    |target: &Target| target.files().iter().any(|&file| project.package_of(file) == sibling);
                let own = project.under(package.folder()).iter().copied().filter(gets_it);
                self.climb(&changed, &own.flat_map(|file| project.users_of(file, &is_inside)).collect::<Vec<_>>());
            }
            None => {
                changed.importers = self.importers(model, name).filter(gets_it).collect();
                self.follow(&changed)?;
            }
        }
        Ok(())
    }

    fn importers<'m>(&self, model: &'m Model, name: &'m str) -> impl Iterator<Item = FileId> + use<'m> {
        let language = self.language;
        model.project.importers(name).filter(move |file| language.claim(file).is_some())
    }

    fn follow(&mut self, changed: &Changed) -> Traced {
        let (model, project, usage) = (self.model, &self.model.project, self.ecosystem.usage(changed.name));
        let is_settled = self.tracing.impact.causes.iter().any(|cause| cause.kind == CauseKind::Global);
        if usage == Usage::Types || is_settled {
            return Ok(());
        }
        let askers: Vec<_> = changed.askers.iter().copied().filter(|&asker| !model.scope.is_sibling(asker)).collect();
        let programs = self.ecosystem.programs(changed.name);
        let is_imported = || self.importers(model, changed.name).any(|file| self.may_run(file));
        let is_only_a_program = || !is_imported() && programs.iter().any(|program| model.run.uses_program(program));
        let everywhere = match usage {
            Usage::Platform => Some("is a framework, a runner or a part of the build"),
            Usage::Library if self.any_config(|text| self.ecosystem.is_provided_by(text, changed.name)) => {
                Some("the build gives to code that does not import it")
            }
            Usage::Library if self.ecosystem.is_loaded_by_name(changed.name) && is_imported() => {
                Some("other packages may load by name")
            }
            Usage::Library if is_only_a_program() => Some("the suite's run starts"),
            _ if askers.iter().any(|&asker| is_started(model, asker, &programs)) => Some("the suite's run starts"),
            _ => None,
        };
        if let Some(what) = everywhere
            && !askers.is_empty()
        {
            for asker in askers {
                let first_edge = self.tracing.impact.edges.len();
                self.tracing.global(model, Some(asker), &format!("it changes {}, which {what}", changed.shown()));
                self.credit(changed, first_edge);
            }
            return Ok(());
        }
        let is_it = |target: &Target| target.dependency() == Some(changed.name);
        let mut running: Vec<_> = changed.importers.iter().copied().filter(|&file| self.may_run(file)).collect();
        running.retain(|&file| !(self.ecosystem.is_set_up_in_builds(changed.name) && project.is_build_config(file)));
        // An app asks for what the packages that it bundles import, and they then get its copy.
        if running.is_empty() && usage == Usage::Library && !askers.is_empty() {
            running.extend(self.importers(model, changed.name).filter(|&file| self.may_run(file)));
        }
        let starts: Vec<_> = running.into_iter().flat_map(|file| project.users_of(file, &is_it)).collect();
        self.climb(changed, &[&starts[..], &self.namers(changed.name)].concat());
        if starts.is_empty() && usage == Usage::Library && !askers.is_empty() && !self.is_explained(changed, &askers)? {
            let reason =
                format!("it changes {}, which no known code imports: it may be loaded by name", changed.shown());
            let cure = "import it where it is used, or remove it if nothing does";
            self.tracing.impact.causes.push(causes::unmapped(&self.tracing.changed.path, reason, cure));
        }
        Ok(())
    }

    /// The code that hands a package's name to a library to load, or reads its files. A config only lists packages.
    fn namers(&self, name: &str) -> Vec<Node> {
        let project = &self.model.project;
        let mentions = project.notes.recall("strings that may name packages", || package_like_strings(self.model));
        let names_it = |(_, path, is_installed): &&(Node, Name, bool)| {
            let Some(rest) = path.strip_prefix(name) else { return false };
            let is_telling = *is_installed || name.contains(['-', '/']) || !extension(rest).is_empty();
            (rest.is_empty() || rest.starts_with('/')) && is_telling
        };
        let mut namers: Vec<_> = mentions.iter().filter(names_it).map(|&(node, ..)| node).collect();
        namers.dedup();
        namers.retain(|Node { file, .. }| {
            self.model.graph.is_app_code(*file)
                && self.language.claim(file).is_some()
                && !project.is_build_config(*file)
        });
        namers
    }

    fn may_run(&self, file: FileId) -> bool {
        !matches!(self.model.graph.standing(file), Standing::Inert(_))
            && !self.model.scope.is_sibling(self.model.project.package_of(file))
            && !self.tracing.sides.config.inert.is_match(file.path())
    }

    /// Whether something says what a library is for, though no code that runs imports it from these packages.
    fn is_explained(&self, changed: &Changed, askers: &[PackageId]) -> Traced<bool> {
        let (project, name) = (&self.model.project, changed.name);
        let declares = |asker: &PackageId| project.package(*asker).dependencies.contains(name);
        // It went with the code that imported it, or has moved to the package that does.
        if !askers.iter().any(declares) {
            return Ok(self.importers(self.tracing.sides.old()?, name).next().is_some());
        }
        if self.is_named_by_a_config(name) {
            return Ok(false);
        }
        let is_for_development = |asker: &PackageId| project.package(*asker).development.contains(name);
        let programs = self.ecosystem.programs(name);
        let mut commands = askers.iter().flat_map(|&asker| project.package(asker).scripts.values());
        let is_a_side_tool = commands.any(|command| starts_any(command, &programs));
        let serves_a_sibling = !self.ecosystem.is_loaded_by_name(name)
            && changed.importers.iter().any(|&file| self.model.scope.is_sibling(project.package_of(file)));
        Ok(serves_a_sibling
            || askers.iter().copied().filter(declares).all(|asker| is_for_development(&asker))
                && (is_a_side_tool || self.importers(self.model, name).next().is_some()))
    }

    fn is_named_by_a_config(&self, name: &str) -> bool {
        let spellings = ['"', '\''].map(|quote| format!("{quote}{name}{quote}"));
        self.any_config(|text| spellings.iter().any(|spelling| text.contains(spelling)))
    }

    fn any_config(&self, says: impl Fn(&str) -> bool) -> bool {
        let project = &self.model.project;
        let configs = project.named_as_build_configs().filter(|&&config| project.is_build_config(config));
        let mut running = configs.filter(|&&config| self.may_run(config));
        running.any(|&config| project.text(config, self.tracing.sides.library).is_some_and(|text| says(&text)))
    }

    fn climb(&mut self, changed: &Changed, starts: &[Node]) {
        if starts.is_empty() {
            return;
        }
        let (first_edge, first_cause) = (self.tracing.impact.edges.len(), self.tracing.impact.causes.len());
        self.tracing.climb(self.model, self.file, starts, &[]);
        self.credit(changed, first_edge);
        for cause in &mut self.tracing.impact.causes[first_cause..] {
            let rest = cause.reason.strip_prefix("it ").unwrap_or(&cause.reason);
            cause.reason = format!("it changes {}, and so {rest}", changed.shown());
        }
    }

    /// The edges made since `first_edge` are this dependency's.
    fn credit(&mut self, changed: &Changed, first_edge: usize) {
        let value = changed.chain.join(" → ");
        for edge in &mut self.tracing.impact.edges[first_edge..] {
            if !matches!(edge.reason.signal, Signal::Doubt | Signal::Rule) {
                edge.tier = Tier::ShouldRun;
                edge.reason =
                    Arc::new(Lead { signal: Signal::Dependency, value: value.clone(), ..Lead::clone(&edge.reason) });
            }
        }
    }
}

impl Changed<'_> {
    fn shown(&self) -> String {
        match self.chain[..] {
            [first, ..] if first != self.name => format!("`{first}` under `{}`", self.name),
            _ => format!("`{}`", self.name),
        }
    }
}

fn starts_any(command: &str, programs: &[String]) -> bool {
    words(command).any(|word| programs.iter().any(|program| word.rsplit(".bin/").next() == Some(program)))
}

/// Whether a script that builds or starts the app, or that runs the suite, starts one of a package's programs.
fn is_started(model: &Model, asker: PackageId, programs: &[String]) -> bool {
    let project = &model.project;
    if model.run.is_known() && !programs.iter().any(|program| model.run.uses_program(program)) {
        return false;
    }
    let servers = || model.suites.setups.all().into_iter().flat_map(|(_, setup)| &setup.servers);
    let inside = project.packages.all().into_iter().filter(|(id, _)| {
        !model.scope.is_sibling(*id) && below(asker.folder(), &id.value().path("manifest")).is_some()
    });
    let mut commands = inside.flat_map(|(_, package)| {
        let is_run = |name: &str| {
            STARTING_SCRIPTS.contains(&name.split(':').next().unwrap_or(name))
                || name == "postinstall"
                || words(&package.scripts[name]).any(|word| matches!(word, "playwright" | "cypress"))
                || servers().any(|(command, _)| runs_script(command, name))
        };
        package.commands_from(is_run).into_values()
    });
    commands.any(|command| starts_any(command, programs)) || servers().any(|(command, _)| starts_any(command, programs))
}
