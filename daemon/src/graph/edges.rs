//! The uses between declarations, both ways.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::link::{FileLinks, Linker};
use crate::extract::facts::{DeclId, MODULE, Role};
use crate::project::{FileId, Node, Project};

pub struct Edges {
    links: Vec<FileLinks>,
    /// For each file, `(its declaration, a user)`, sorted.
    users: Vec<Vec<(DeclId, Node)>>,
}

impl Edges {
    pub fn new(project: &Project, linker: &Linker) -> Self {
        let links = project.ids().into_par_iter().map(|file| linker.link(project, file)).collect();
        let mut edges = Self { links, users: Vec::new() };
        edges.invert(project);
        edges
    }

    pub fn links(&self, file: FileId) -> &FileLinks {
        &self.links[file as usize]
    }

    pub fn replace(&mut self, project: &Project, changed: Vec<(FileId, FileLinks)>) {
        changed.into_iter().for_each(|(file, links)| self.links[file as usize] = links);
        self.invert(project);
    }

    /// `added` are the uses that `links` has and the file's present links have not.
    pub fn add(&mut self, file: FileId, links: FileLinks, added: &[(DeclId, Node)]) {
        self.links[file as usize] = links;
        for &(decl, target) in added {
            let (users, edge) = (&mut self.users[target.file as usize], (target.decl, Node { file, decl }));
            users.insert(users.partition_point(|known| *known < edge), edge);
        }
    }

    pub fn has_registrations(&self) -> bool {
        self.links.iter().any(|links| !links.registrations.is_empty())
    }

    /// `nodes` and all that they use.
    pub fn closure(&self, mut nodes: Vec<Node>) -> Vec<Node> {
        let (mut seen, mut next): (FxHashSet<_>, _) = (nodes.iter().copied().collect(), 0);
        while let Some(&node) = nodes.get(next) {
            nodes.extend(self.uses(node).filter(|&used| seen.insert(used)));
            next += 1;
        }
        nodes
    }

    fn invert(&mut self, project: &Project) {
        let mut users = vec![Vec::new(); self.links.len()];
        for (file, links) in (0..).zip(&self.links) {
            links
                .uses
                .iter()
                .for_each(|&(decl, target)| users[target.file as usize].push((target.decl, Node { file, decl })));
        }
        let has_outside_user = |users: &[Vec<(DeclId, Node)>], file: FileId| {
            users[file as usize].iter().any(|(_, user)| user.file != file)
        };
        let mut needed = Vec::new();
        for (file, links) in (0..).zip(&self.links) {
            // A class that a template, a route or another class uses is known by those, wherever it is also listed.
            let is_needed = |target: Node| {
                !has_outside_user(&users, target.file)
                    && project[target.file].facts.decls.iter().all(|decl| decl.entry().is_none())
            };
            needed.extend(
                links
                    .registrations
                    .iter()
                    .filter(|(_, target)| is_needed(*target))
                    .map(|&(decl, target)| (target, Node { file, decl })),
            );
        }
        needed.into_iter().for_each(|(target, user)| users[target.file as usize].push((target.decl, user)));
        users.par_iter_mut().for_each(|users| users.sort_unstable());
        self.users = users;
    }

    pub fn uses(&self, node: Node) -> impl Iterator<Item = Node> {
        of_decl(&self.links[node.file as usize].uses, node.decl)
    }

    pub fn users(&self, node: Node) -> impl Iterator<Item = Node> {
        of_decl(&self.users[node.file as usize], node.decl)
    }

    /// The users of a declaration. What a module does when loaded counts for all that it declares.
    pub fn dependants(&self, project: &Project, node: Node) -> impl Iterator<Item = Node> {
        let declared = project[node.file]
            .facts
            .numbered()
            .filter(move |(_, decl)| node.decl == MODULE && matches!(decl.role, Role::Provider | Role::Command));
        self.users(node).chain(declared.map(move |(decl, _)| Node { file: node.file, decl }))
    }

    pub fn is_taken_whole(&self, file: FileId) -> bool {
        self.users(Node::module(file)).any(|user| self.links(user.file).whole_modules.contains(&file))
    }

    pub fn is_used_from_outside(&self, file: FileId) -> bool {
        self.users[file as usize].iter().any(|(_, user)| user.file != file)
    }
}

fn of_decl(edges: &[(DeclId, Node)], decl: DeclId) -> impl Iterator<Item = Node> {
    edges[edges.partition_point(|&(own, _)| own < decl)..]
        .iter()
        .take_while(move |&&(own, _)| own == decl)
        .map(|&(_, other)| other)
}
