//! The uses between declarations, both ways.

use base::tables::{ByName, Index, Table, Update, named};
use facts::program::Unnamed;
use facts::{DeclId, FileId, INJECTED, MODULE, Node, PackageId, Project, Role};

use super::doubts::{self, Doubt};
use super::link::FileLinks;
use super::mentions::Mention;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Edges {
    pub(super) links: Table<FileId, FileLinks>,
    pub(super) neighbours: Table<FileId, Neighbours>,
    pub(super) package_imports: Index<(), (FileId, PackageId)>,
    /// The doubts that may mean any module of a package.
    wide_doubts: Index<PackageId, Doubt>,
    mentions: ByName<FileId>,
    /// For each file, the uses of its declarations.
    users: Index<FileId, Usage>,
    pub(super) style_loaders: Index<FileId, FileId>,
}

/// What a file needs, with no word of which declaration needs it.
#[derive(Debug, PartialEq)]
pub(super) struct Neighbours {
    /// The other files that it imports or uses.
    pub files: Vec<FileId>,
    /// The other packages that it imports from.
    pub packages: Vec<PackageId>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Usage {
    used: DeclId,
    user: Node,
    /// Whether the user only lists it for an injector.
    only_registers: bool,
    is_guess: bool,
}

impl Edges {
    pub(super) fn updated(
        &self,
        update: &mut Update,
        project: &Project,
        link: impl Fn(FileId) -> FileLinks + Sync,
    ) -> Self {
        let renumber = |_, links: &FileLinks| links.renumbered(project);
        let links =
            update.derive_or_amend("links", (&self.links, &project.natures), link, project.numbering(), renumber);
        let neighbours =
            update.derive("neighbours", &self.neighbours, &links, |file| Neighbours::of(project, file, &links[file]));
        let package_imports = update.invert("package imports", &self.package_imports, &neighbours, |file, needed| {
            needed.packages.iter().map(|&package| ((), (file, package))).collect()
        });
        let users = update.invert("users", &self.users, &links, |file, links| {
            let usage = |&(decl, target): &(DeclId, Node), only_registers| {
                let is_guess = doubts::guess_at(&links.doubts, decl, target).is_some();
                (target.file, Usage { used: target.decl, user: Node { file, decl }, only_registers, is_guess })
            };
            let uses = links.uses.iter().map(|edge| usage(edge, false));
            uses.chain(links.registrations.iter().map(|edge| usage(edge, true))).collect()
        });
        let style_loaders = update.invert("style loaders", &self.style_loaders, &links, |file, links| {
            links.global_styles.iter().map(|&sheet| (sheet, file)).collect()
        });
        let wide_doubts = update.invert("wide doubts", &self.wide_doubts, &links, |_, links| {
            links.doubts.iter().filter_map(|doubt| Some((doubt.meaning.package()?, doubt.clone()))).collect()
        });
        let mentions = update.invert("mentions", &self.mentions, &links, |file, links| {
            links.mentions.iter().map(|name| named(name, file)).collect()
        });
        Self { links, neighbours, package_imports, wide_doubts, mentions, users, style_loaders }
    }

    /// Each of a file's declarations with what it uses, sorted.
    pub fn of_file(&self, file: FileId) -> &[(DeclId, Node)] {
        &self.links[file].uses
    }

    pub fn uses(&self, node: Node) -> impl Iterator<Item = Node> {
        self.links[node.file].used_by(node.decl)
    }

    pub fn users(&self, project: &Project, node: Node) -> impl Iterator<Item = Node> {
        let own = self.usages(node);
        let counts_registered =
            move || self.is_only_registered(project, node.file) || self.is_only_listed(project, node);
        own.filter(move |usage| !usage.only_registers || counts_registered()).map(|usage| usage.user)
    }

    /// Whether only its name makes a declaration one that another uses.
    pub fn is_guessed(&self, user: Node, used: Node) -> bool {
        self.links[user.file].guessed.binary_search(&(user.decl, used)).is_ok()
    }

    /// The doubts that make some of a declaration's users so.
    pub fn guesses_at(&self, node: Node) -> impl Iterator<Item = &Doubt> {
        let guessing = self.usages(node).filter(|usage| usage.is_guess).map(|usage| usage.user);
        guessing.filter_map(move |user| doubts::guess_at(&self.links[user.file].doubts, user.decl, node))
    }

    /// The doubts that may mean any module of a package.
    pub fn doubts_about(&self, package: PackageId) -> &[Doubt] {
        self.wide_doubts.items(package)
    }

    /// The files in which some path or glob has this word, in that sense.
    pub fn mentioning(&self, sense: Mention, word: &str) -> Vec<FileId> {
        self.mentions.named(&*sense.of(word)).collect()
    }

    fn usages(&self, node: Node) -> impl Iterator<Item = &Usage> {
        let usages = self.users.items(node.file);
        let own = usages[usages.partition_point(|usage| usage.used < node.decl)..].iter();
        own.take_while(move |usage| usage.used == node.decl)
    }

    /// The users of a declaration. What a module does when loaded counts for all that it declares.
    pub fn dependants(&self, project: &Project, node: Node) -> impl Iterator<Item = Node> {
        let declared = (node.decl == MODULE).then(|| project.outline(node.file).numbered()).into_iter().flatten();
        let declared = declared.filter(|(_, heading)| heading.is_provider() || heading.role == Role::Command);
        let factory = match project.heading(node).role {
            Role::Instance(decl) if self.users(project, node).next().is_none() => Some(Node { decl, ..node }),
            _ => None,
        };
        self.users(project, node).chain(factory).chain(declared.map(move |(decl, _)| Node { decl, ..node }))
    }

    /// What a declaration counts as if nothing names it.
    pub fn unnamed(&self, node: Node) -> impl Iterator<Item = Unnamed> {
        self.links[node.file].unnamed.iter().filter(move |(decl, _)| *decl == node.decl).map(|&(_, unnamed)| unnamed)
    }

    pub fn is_used_from_outside(&self, project: &Project, file: FileId) -> bool {
        let mut outside = self.users.items(file).iter().filter(|usage| usage.user.file != file);
        outside.any(|usage| !usage.only_registers || self.is_only_registered(project, file))
    }

    /// Once for each use.
    pub fn using_files(&self, file: FileId) -> impl Iterator<Item = FileId> {
        self.users.items(file).iter().map(|usage| usage.user.file)
    }

    /// The declarations that use any of a file's.
    pub(super) fn callers_into(&self, file: FileId) -> impl Iterator<Item = Node> {
        self.users.items(file).iter().filter(|usage| !usage.only_registers).map(|usage| usage.user)
    }

    /// [`Self::uses`], turned around.
    pub(super) fn callers(&self, node: Node) -> impl Iterator<Item = Node> {
        self.usages(node).filter(|usage| !usage.only_registers).map(|usage| usage.user)
    }

    /// Whether a list of providers is all that names a declaration, whatever others take from its file.
    fn is_only_listed(&self, project: &Project, node: Node) -> bool {
        let owner_of = |decl: DeclId| match project.heading(Node { decl, ..node }).role {
            Role::Member(owner) => owner,
            _ => decl,
        };
        let is_its_part = |decl: DeclId| owner_of(decl) == owner_of(node.decl);
        let is_its_own = |user: Node| user.file == node.file && is_its_part(user.decl);
        // A global property offers all of a module, and code picks from that by name.
        let offers = |user: Node| project.outline(user.file).numbered().any(|(_, it)| it.name.starts_with(INJECTED));
        let mut usages = self.users.items(node.file).iter().filter(|usage| is_its_part(usage.used));
        node.decl != MODULE
            && !project.profile(node.file).has_entries
            && usages.all(|usage| if usage.only_registers { !offers(usage.user) } else { is_its_own(usage.user) })
    }

    /// A class that a template, a route or another class uses is known by those, wherever it is also listed.
    fn is_only_registered(&self, project: &Project, file: FileId) -> bool {
        self.users.items(file).iter().all(|usage| usage.only_registers || usage.user.file == file)
            && !project.profile(file).has_entries
    }
}

impl Neighbours {
    fn of(project: &Project, file: FileId, links: &FileLinks) -> Self {
        let used = links.uses.iter().chain(&links.registrations).map(|(_, target)| target.file);
        let mut files: Vec<_> = project.imported_files(file).chain(used).filter(|&other| other != file).collect();
        files.sort_unstable();
        files.dedup();
        files.shrink_to_fit();
        let own = project.package_of(file);
        let mut packages: Vec<_> =
            project.imported_files(file).map(|other| project.package_of(other)).filter(|&other| other != own).collect();
        packages.sort_unstable();
        packages.dedup();
        Self { files, packages }
    }
}
