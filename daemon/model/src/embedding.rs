//! How one app takes in another without an import: by federation, in a frame, behind a proxy, or by its folder.

use std::collections::{BTreeMap, BTreeSet};

use base::library::Library;
use base::pattern::{HOLE, fits, has_hole};
use base::repo_path::{file_name, join, parent};
use facts::symbols::without_symbols;
use facts::{FileId, Kind, Mark, MarkKind, Name, PackageId, Project, Target, provided_name};

const PORT_DIGITS: std::ops::RangeInclusive<usize> = 4..=5;

/// What other code may know an app by.
#[derive(Debug, PartialEq)]
pub struct Handles {
    names: BTreeSet<Name>,
    ports: BTreeSet<String>,
}

impl Handles {
    pub fn of(project: &Project, library: &dyn Library, app: PackageId) -> Self {
        let package = project.package(app);
        let names = [&package.name, file_name(&package.name), file_name(app.folder())];
        let configs = project.named_as_build_configs();
        let own = configs
            .filter(|&&config| parent(&config) == app.folder() && !project.nature(config).is(Kind::RESOLVER_CONFIG));
        let texts = own.filter_map(|&config| project.text(config, library)).chain(package.scripts.values().cloned());
        Self {
            names: names.into_iter().filter(|name| !name.is_empty()).map(provided_name).collect(),
            ports: texts.flat_map(|text| listening_ports(&text)).collect(),
        }
    }

    /// Whether a URL has a port on which the app listens.
    pub fn serves(&self, url: &str) -> bool {
        let authority = url.split_once("//").and_then(|(_, rest)| rest.split('/').next());
        authority.and_then(|host| host.rsplit_once(':')).is_some_and(|(_, port)| self.ports.contains(port))
    }
}

/// The numbers in `--port 3001`, `-p 3001`, `PORT=3001` and `port: 3001`.
fn listening_ports(text: &str) -> Vec<String> {
    let words: Vec<_> =
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty()).collect();
    let is_port =
        |number: &str| PORT_DIGITS.contains(&number.len()) && number.bytes().all(|digit| digit.is_ascii_digit());
    let pairs = words
        .array_windows()
        .filter(|[key, number]| (*key == "p" || key.eq_ignore_ascii_case("port")) && is_port(number));
    pairs.map(|[_, number]| (*number).to_owned()).collect()
}

/// The other apps that a file takes in. A link only leads to one, and does not count.
pub fn embedded(project: &Project, apps: &BTreeMap<PackageId, Handles>, file: FileId) -> BTreeSet<PackageId> {
    let (facts, own) = (project.facts(file), project.package_of(file));
    let is_undeclared = |target: &Target| match target {
        Target::Missing => true,
        _ => target.dependency().is_some_and(|name| !project.is_dependency(name)),
    };
    let loose = facts.specifiers.iter().zip(project.targets(file)).filter(|(_, target)| is_undeclared(target));
    let remotes: Vec<_> =
        loose.filter_map(|((specifier, _), _)| Some(provided_name(specifier.split_once('/')?.0))).collect();
    let needs_a_click = |mark: &&Mark| matches!(mark.kind, MarkKind::Link | MarkKind::Navigation);
    let marks = facts.decls.iter().flat_map(|decl| &decl.marks).filter(|mark| !needs_a_click(mark));
    let addresses: Vec<_> =
        marks.filter(|mark| !mark.kind.is_text() && mark.value.contains('/')).map(|mark| &*mark.value).collect();
    // Code that builds or starts another app says where that lies.
    let handles_files = project.is_build_config(file) || project.profile(file).traits.starts_programs;
    let folders = facts.decls.iter().flat_map(|decl| &decl.marks).filter(|mark| match mark.kind {
        MarkKind::Folder => true,
        MarkKind::Path | MarkKind::String => handles_files && mark.value.contains('/'),
        _ => false,
    });
    let folders: Vec<_> = (folders.map(|mark| without_symbols(&mark.value)))
        .flat_map(|path| [parent(&file), own.folder()].map(|from| join(from, path.trim_start_matches("\0/"))))
        .flatten()
        .filter(|folder| !folder.is_empty() && !folder.starts_with(HOLE) && (folder.contains('/') || !has_hole(folder)))
        .collect();
    let takes_in = |app: PackageId, handles: &Handles| {
        let is_meant =
            |address: &&str| handles.serves(address) && !apps.get(&own).is_some_and(|itself| itself.serves(address));
        remotes.iter().any(|name| handles.names.contains(name))
            || addresses.iter().any(is_meant)
            || folders.iter().any(|folder| fits(folder, app.folder()))
    };
    apps.iter().filter(|&(&app, handles)| app != own && takes_in(app, handles)).map(|(app, _)| *app).collect()
}
