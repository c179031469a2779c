//! What code can use without an import.

use base::repo_path::{extension, stem};
use base::tables::{ByName, Cell, Index, Table, Update, named};
use facts::tasks::Aside;
use facts::{Conventions, FileId, KEYED, Name, Node, PackageId, Project, Role, provided_name};

use crate::Suites;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Offers {
    /// Tags, directives and pipes, by [`provided_name`].
    pub provided: ByName<Node>,
    /// The entries of tables, by what follows [`KEYED`].
    pub keyed: ByName<Node>,
    /// By [`provided_name`].
    pub components: ByName<FileId>,
    /// The same, for names that have holes.
    pub listed: Index<PackageId, (Name, FileId)>,
    /// By package and name.
    pub ambient: ByName<Node>,
    /// By package and string.
    pub picked: ByName<FileId>,
    /// The files that each build config names without using them.
    pub asides: Index<FileId, (FileId, Aside)>,
    /// Each suite's folder with the folder of its fixtures, which are named without an extension.
    pub fixture_folders: Cell<Vec<(&'static str, String)>>,
}

impl Offers {
    pub fn update(
        &mut self,
        update: &mut Update,
        project: &Project,
        conventions: &Table<PackageId, Conventions>,
        suites: &Suites,
    ) {
        self.provided = update.invert("providers", &self.provided, &project.outlines, |file, outline| {
            // A test's stand-in for a pipe or a component is not offered to the app.
            let providers = outline
                .numbered()
                .filter(|(_, heading)| heading.is_provider() || matches!(heading.role, Role::Instance(_)))
                .filter(|_| !matches!(extension(stem(&file)), "spec" | "test"));
            providers.map(|(decl, provider)| named(&provider.name, Node { file, decl })).collect()
        });
        self.keyed = update.invert("keyed entries", &self.keyed, &project.outlines, |file, outline| {
            let keyed =
                outline.numbered().filter_map(|(decl, heading)| Some((heading.name.strip_prefix(KEYED)?, decl)));
            keyed.map(|(key, decl)| named(key, Node { file, decl })).collect()
        });
        self.components = update.invert("components", &self.components, conventions, |_, found| {
            found.components.iter().map(|(name, file)| named(provided_name(name), *file)).collect()
        });
        self.listed = update.invert("listed components", &self.listed, conventions, |package, found| {
            found.components.iter().map(|(name, file)| (package, (provided_name(name), *file))).collect()
        });
        self.ambient = update.invert("ambient names", &self.ambient, conventions, |package, found| {
            found.ambient.iter().map(|(name, node)| named((package, name), *node)).collect()
        });
        self.picked = update.invert("picked files", &self.picked, conventions, |package, found| {
            found.named.iter().map(|(name, file)| named((package, name), *file)).collect()
        });
        self.fixture_folders = update.compute("fixture folders", &self.fixture_folders, || {
            let setups = suites.setups.all().into_iter();
            setups
                .filter_map(|(suite, setup)| Some((suite.value().folder.as_str(), setup.fixture_folder.clone()?)))
                .collect()
        });
    }
}
