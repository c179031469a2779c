//! References that could not be resolved, each with all that it could mean.

use base::pattern::{fits, letter_count, shown};
use facts::{DeclId, FileId, Line, Name, Node, PackageId, Project, Role};

use super::offers::Offers;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub holder: Node,
    pub line: Line,
    /// With the place as its subject: "imports a module whose name is computed".
    pub why: Name,
    pub meaning: Meaning,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Meaning {
    /// Any of these, which are linked as uses too. Sorted.
    OneOf(Vec<Node>),
    /// Some module of a package that is certainly loaded.
    PartOf(PackageId),
    /// Any module of the package, or none.
    Anything(PackageId),
    /// A request to an endpoint, or none.
    Request,
}

impl Meaning {
    pub fn package(&self) -> Option<PackageId> {
        match *self {
            Self::OneOf(_) | Self::Request => None,
            Self::PartOf(package) | Self::Anything(package) => Some(package),
        }
    }
}

/// A doubt about the use that is being linked.
pub struct Unsure {
    pub line: Option<Line>,
    pub why: String,
    /// None where it means what was linked.
    pub wider: Option<Meaning>,
}

impl Unsure {
    pub fn new(why: String) -> Self {
        Self { line: None, why, wider: None }
    }

    pub fn held_by(self, project: &Project, holder: Node, linked: &[Node]) -> Doubt {
        let listed = || {
            let mut nodes = linked.to_vec();
            nodes.sort_unstable();
            Meaning::OneOf(nodes)
        };
        let line = self.line.unwrap_or_else(|| project.decl(holder).line);
        Doubt { holder, line, why: self.why.into(), meaning: self.wider.unwrap_or_else(listed) }
    }
}

/// The providers and the component files that a name with holes may pick.
pub fn named_components(project: &Project, offers: &Offers, from: FileId, pattern: &str) -> (Vec<Node>, Vec<FileId>) {
    let package = project.package_of(from);
    let providers = offers.provided.all().into_iter().flat_map(|(_, bucket)| bucket).map(|&(_, provider)| provider);
    let is_picked = |provider: &Node| {
        let heading = project.heading(*provider);
        heading.role == Role::Provider
            && heading.name.starts_with(char::is_alphanumeric)
            && fits(pattern, &heading.name)
    };
    // With nothing known of the name, it is one that is registered for the whole app.
    let is_meant = |(name, file): &&(Name, FileId)| {
        if letter_count(pattern) == 0 { file.contains("global") } else { fits(pattern, name) }
    };
    let files = offers.listed.items(package).iter().filter(is_meant).map(|&(_, file)| file);
    (providers.filter(is_picked).collect(), files.collect())
}

pub fn computed(what: &str, pattern: &str) -> String {
    match letter_count(pattern) {
        0 => format!("{what} whose name is computed"),
        _ => format!("{what} named `{}`", shown(pattern)),
    }
}

/// Whether one of a declaration's doubts is all that makes it use another.
pub fn guess_at(doubts: &[Doubt], decl: DeclId, used: Node) -> Option<&Doubt> {
    let own = doubts[doubts.partition_point(|doubt| doubt.holder.decl < decl)..].iter();
    own.take_while(|doubt| doubt.holder.decl == decl)
        .find(|doubt| matches!(&doubt.meaning, Meaning::OneOf(nodes) if nodes.binary_search(&used).is_ok()))
}
