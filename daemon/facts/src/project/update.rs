//! The phases from a snapshot's files to their resolved imports.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use base::library::Library;
use base::repo_path::{extension, file_name, join, parent, stem};
use base::snapshot::BlobId;
use base::tables::{Bucket, Notes, Update, named};

use super::names::Names;
use super::packages::{self, Places};
use super::{Node, Project, Resolvers, Source, Unaliased};
use crate::{Alias, FileId, Kind, Languages, Outline, Profile, Target, Use};

impl Project {
    pub fn empty(languages: Languages) -> Self {
        Self { languages, ..Self::default() }
    }

    /// Whether it has never been updated.
    pub fn is_blank(&self) -> bool {
        self.packages.is_empty()
    }

    /// The project after `edits`, which are sorted: each a file with its new content, or with none.
    pub fn updated(&self, update: &mut Update, edits: &[(FileId, Option<BlobId>)], library: &dyn Library) -> Self {
        let mut new = Self { notes: Notes::default(), ..self.clone() };
        new.update_files(update, edits, library);
        new.update_packages(update, library);
        new.update_imports(update, library);
        new
    }

    fn update_files(&mut self, update: &mut Update, edits: &[(FileId, Option<BlobId>)], library: &dyn Library) {
        let languages = self.languages;
        let comes_or_goes = |(file, blob): &&(FileId, Option<BlobId>)| self.natures.contains(*file) != blob.is_some();
        let listed: Vec<_> = edits.iter().filter(comes_or_goes).map(|(file, blob)| (*file, blob.is_some())).collect();
        let those =
            |are_added: bool| Vec::from_iter(listed.iter().filter(|edit| edit.1 == are_added).map(|edit| edit.0));
        self.listing = update.relist(&self.listing, &those(true), &those(false));
        self.natures =
            update.set("natures", &self.natures, &listed, |file, is_added| is_added.then(|| languages.nature(&file)));
        self.by_kind = update.invert("files by kind", &self.by_kind, &self.natures, |file, nature| {
            nature.kinds.iter().map(|kind| (kind, file)).collect()
        });
        self.by_stem = update.invert("files by stem", &self.by_stem, &self.natures, |file, _| stems(file));
        self.assets_by_extension = update.invert("assets", &self.assets_by_extension, &self.natures, |file, nature| {
            Vec::from_iter(nature.is_asset().then(|| named(extension(&file), file)))
        });

        self.sources = update.set("facts", &self.sources, edits, |file, blob| {
            blob.map(|blob| Source { blob, facts: languages.facts(&file, blob, library), syntax: OnceLock::new() })
        });
        self.outlines = update.project("outlines", &self.outlines, &self.sources, |source| Outline::of(&source.facts));
        self.published = update.invert("published", &self.published, &self.outlines, |file, outline| {
            let published = outline.interface.iter().flat_map(|interface| &interface.published);
            published.map(|(key, decl)| named(&**key, Node { file, decl: *decl })).collect()
        });
        self.names = Names::updated(update, &self.outlines);
        self.profiles = update.project("profiles", &self.profiles, &self.sources, |source| Profile::of(&source.facts));
        self.notable = update.invert("notable files", &self.notable, &self.profiles, |file, profile| {
            Vec::from_iter(profile.is_notable().then_some(((), file)))
        });
    }

    fn update_packages(&mut self, update: &mut Update, library: &dyn Library) {
        self.packages = update.scatter("packages", &self.packages, || packages::read(self, library));
        self.places = update.compute("package places", &self.places, || Places::of(self));
        self.dependants = update.invert("dependants", &self.dependants, &self.packages, |id, package| {
            package.dependencies.iter().map(|name| named(name, id)).collect()
        });
        self.homes = update.derive("homes", &self.homes, &self.natures, |file| self.package_at(&file));
    }

    fn update_imports(&mut self, update: &mut Update, library: &dyn Library) {
        self.folder_links = update.compute("folder links", &self.folder_links, || self.read_folder_links(library));
        self.resolvers = update.compute("resolvers", &self.resolvers, || self.read_resolvers(library));
        self.build_configs = update.scatter("build configs", &self.build_configs, || {
            let named_so = self.named_as_build_configs();
            named_so
                .filter(|&&file| self.is_source(file) && self.is_build_config(file))
                .map(|&file| (file, ()))
                .collect()
        });
        self.aliases_by_config = update.derive("aliases", &self.aliases_by_config, &self.build_configs, |config| {
            self.read_aliases(library, config)
        });
        self.aliases = update.invert("all aliases", &self.aliases, &self.aliases_by_config, |_, aliases| {
            aliases.iter().map(|alias| ((), alias.clone())).collect()
        });
        self.targets = update.derive("targets", &self.targets, &self.natures, |file| self.resolve_all(file));
        self.type_users = update.invert("type users", &self.type_users, &self.sources, |file, source| {
            let uses = source.facts.decls.iter().flat_map(|decl| &decl.uses);
            let compiled = uses.filter_map(|used| if let Use::Type(name) = used { Some(name) } else { None });
            let names: BTreeSet<_> = source.facts.types.iter().flat_map(|own| &own.bases).chain(compiled).collect();
            names.into_iter().map(|name| named(name, file)).collect()
        });
        self.senders = update.invert("senders", &self.senders, &self.sources, |file, source| {
            let sent = source.facts.events.iter().filter(|event| event.is_sent);
            sent.map(|event| named(&event.name, Node { file, decl: event.decl })).collect()
        });
        self.importers = update.invert("importers", &self.importers, &self.targets, |file, targets| {
            let names: BTreeSet<_> = targets.iter().filter_map(Target::dependency).collect();
            names.into_iter().map(|name| named(name, file)).collect()
        });
        self.imported_by = update.invert("imported by", &self.imported_by, &self.targets, |file, targets| {
            targets.iter().flat_map(|target| target.files()).map(|&imported| (imported, file)).collect()
        });
    }

    /// Git keeps a link as the path of its target.
    fn read_folder_links(&self, library: &dyn Library) -> Vec<(FileId, String)> {
        let link = |&file: &FileId| {
            let target = join(parent(&file), &self.text(file, library)?)?;
            (target != parent(&file) && self.is_folder(&target)).then_some((file, target))
        };
        self.of_kind(Kind::BARE_NAME).iter().filter_map(link).collect()
    }

    fn read_resolvers(&self, library: &dyn Library) -> Resolvers {
        let files = self.of_kind(Kind::RESOLVER_CONFIG).iter();
        let read = |&file: &FileId| {
            let text = self.text(file, library)?;
            Some((
                file,
                self.languages.iter().find_map(|language| language.resolving_part(&file, &text)).unwrap_or(text),
            ))
        };
        let configs: Vec<_> = files.filter_map(read).collect();
        Resolvers { by_language: self.languages.iter().map(|language| language.resolver(&configs)).collect(), configs }
    }

    fn read_aliases(&self, library: &dyn Library, config: FileId) -> Vec<Alias> {
        let before_aliases = Self { unaliased: Some(Unaliased::default()), notes: Notes::default(), ..self.clone() };
        self.languages.iter().flat_map(|language| language.aliases(&before_aliases, library, config)).collect()
    }
}

fn stems(file: FileId) -> Vec<(Bucket, (u64, FileId))> {
    let folder = (stem(&file) == "index").then(|| file_name(parent(&file))).filter(|folder| *folder != "index");
    [stem(&file)].into_iter().chain(folder).map(|stem| named(stem, file)).collect()
}
