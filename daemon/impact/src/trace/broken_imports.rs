//! Imports that a change leaves without a target. Such a module fails to load, whatever its users take from it.

use base::repo_path::without_extension;
use e2e_impactd_proto::terms::Side;
use facts::{Binding, Facts, FileId, Node, Project, Role, Target, Use};

use super::file::Tracing;

impl Tracing<'_> {
    pub(super) fn break_modules(&mut self, file: FileId, mut modules: Vec<Node>) {
        let model = self.sides.new;
        modules.retain(|module| model.graph.is_app_code(module.file));
        if !modules.is_empty() && self.impact.overruled_at.is_empty() && self.impact.side == Side::Source {
            self.climb(model, model.project.id(&file).unwrap_or(modules[0].file), &modules, &[]);
        }
    }
}

/// The modules that still import a file which is gone.
pub fn of_a_lost_file(old: &Project, new: &Project, file: FileId) -> Vec<Node> {
    // Declarations of types may have taken its place.
    let types = format!("{}.d.ts", without_extension(&file));
    if new.id(&types).is_some() && old.id(&types).is_none() {
        return Vec::new();
    }
    let still_asks = |importer: &FileId| {
        let mut imports = old.facts(*importer).specifiers.iter().zip(old.targets(*importer));
        imports.any(|((written, _), target)| {
            target.files() == [file]
                && new.facts(*importer).imports(|specifier| specifier == &**written)
                && new.resolve(*importer, written) == Target::Missing
        })
    };
    let importers = old.imported_by(file).iter().filter_map(|importer| new.id(importer));
    importers.filter(|&importer| new.nature(importer).is_script()).filter(still_asks).map(Node::module).collect()
}

/// The modules that still import a name which the file exported in its `old` version, and no longer does.
pub fn of_lost_exports(project: &Project, file: FileId, old: &Facts) -> Vec<Node> {
    let new = project.facts(file);
    let is_lost = |name: &str| {
        old.export(name).is_some()
            && project.find_export(file, name, &mut Vec::new()).is_none()
            && new.types.iter().all(|own| &*own.name != name)
    };
    // A new `export *` may bring the name from a library.
    let stars = |facts: &Facts| facts.decls.iter().filter(|decl| matches!(decl.role, Role::Star(_))).count();
    let has_an_outside_star = || stars(new) > project.stars(file).count();
    if new.is_partial()
        || stars(new) > stars(old) && has_an_outside_star()
        || !old.exports.iter().any(|(name, _)| is_lost(name))
    {
        return Vec::new();
    }
    let still_asks = |importer: &FileId| {
        let (facts, targets) = (project.facts(*importer), project.targets(*importer));
        let asks = |specifier: u32, name: &str| targets[specifier as usize].files() == [file] && is_lost(name);
        facts.decls.iter().flat_map(|decl| &decl.uses).any(|used| {
            match (used, used.root().and_then(|it| facts.binding(it))) {
                (Use::Import(specifier, imported), _) | (_, Some(Binding::Import { specifier, imported })) => {
                    asks(*specifier, imported)
                }
                _ => false,
            }
        })
    };
    project.imported_by(file).iter().copied().filter(still_asks).map(Node::module).collect()
}
