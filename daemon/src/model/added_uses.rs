//! The commonest edit to a graph: a file starts to use something that changes no spec's reach.

use rustc_hash::FxHashSet;

use super::Analysis;
use crate::extract::facts::MarkKind;
use crate::graph::{FileLinks, Standing};
use crate::project::{FileId, Node, Project};

impl Analysis {
    /// Takes in a file's new links, if they only add uses and those lead to nothing that reach is made from.
    /// Otherwise gives them back.
    pub(super) fn absorb(&mut self, project: &Project, file: FileId, links: FileLinks) -> Result<(), FileLinks> {
        let (graph, old) = (&self.graph, self.graph.edges.links(file));
        let added: Vec<_> = links.uses.iter().filter(|edge| old.uses.binary_search(edge).is_err()).copied().collect();
        let only_adds = old.uses.len() + added.len() == links.uses.len() && old.global_styles == links.global_styles;
        let is_plain =
            graph.standing(file) == Standing::App && !graph.routes.is_route_file(file) && is_plain(project, file);
        if !only_adds || !is_plain || graph.edges.has_registrations() || !links.registrations.is_empty() {
            return Err(links);
        }
        let targets = project.imported_files(file).chain(added.iter().map(|(_, target)| target.file));
        let Some(adopted) = self.orphans_below(project, file, targets.collect()) else { return Err(links) };
        if graph
            .edges
            .closure(added.iter().map(|&(_, target)| target).collect())
            .into_iter()
            .any(|node| self.bears_on_reach(project, node))
        {
            return Err(links);
        }
        self.graph.add_uses(file, links, &added, &adopted);
        self.reach.forget_indirect_visitors();
        Ok(())
    }

    /// The files that nothing known used until now. None if a file of any other standing would change sides.
    fn orphans_below(&self, project: &Project, user: FileId, mut pending: Vec<FileId>) -> Option<Vec<FileId>> {
        let (graph, mut orphans) = (&self.graph, FxHashSet::default());
        while let Some(file) = pending.pop() {
            match graph.standing(file) {
                _ if project[file].package != project[user].package => return None,
                Standing::App => {}
                Standing::Orphan if is_plain(project, file) && !project[file].facts.is_entry_point => {
                    if orphans.insert(file) {
                        pending.extend(
                            project
                                .imported_files(file)
                                .chain(graph.edges.links(file).uses.iter().map(|(_, target)| target.file)),
                        );
                    }
                }
                _ => return None,
            }
        }
        Some(orphans.into_iter().collect())
    }

    fn bears_on_reach(&self, project: &Project, node: Node) -> bool {
        let mut owned = self.reach.index.owned.get(&node.file).into_iter().flatten();
        owned.any(|owned| owned.decl == node.decl)
            || project.decl(node).marks.iter().any(|mark| mark.kind.leads_away())
            || !is_plain(project, node.file)
    }
}

/// Whether a file declares no route, and nothing else about the whole app.
fn is_plain(project: &Project, file: FileId) -> bool {
    let facts = &project[file].facts;
    let requests_another_app = || {
        project.packages.iter().count() > 1
            && facts.decls.iter().flat_map(|decl| &decl.marks).any(|mark| matches!(mark.kind, MarkKind::Request(_)))
    };
    facts.decls.iter().all(|decl| decl.entry().is_none())
        && facts.app_wide_marks().next().is_none()
        && !requests_another_app()
}
