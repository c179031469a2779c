//! Which files are tooling by their name or place, and so matter only if something runs them.

use base::repo_path::{ancestors, file_name, parent};
use facts::nature::TOOLING_FOLDERS;
use facts::{FileId, Inert, Kind, Project};

/// Files that tools find by themselves, wherever they are.
const FOUND_BY_NAME: Kind = Kind::MANIFEST
    .union(Kind::LOCKFILE)
    .union(Kind::RESOLVER_CONFIG)
    .union(Kind::BUILD_CONFIG)
    .union(Kind::RUNNER_CONFIG)
    .union(Kind::CATALOGUE);

pub fn is_tooling(project: &Project, file: FileId) -> bool {
    let nature = project.nature(file);
    if nature.inert.is_some() {
        return nature.inert == Some(Inert::Tooling);
    }
    let is_named_so = |folder: &&str| TOOLING_FOLDERS.contains(&file_name(folder));
    let Some(folder) = ancestors(&file).filter(is_named_so).last() else { return false };
    let (own, around) = (project.package_of(file), project.package_at(folder));
    // A page, a stylesheet or a picture there is a part of a site that has a section of this name.
    if nature.is(FOUND_BY_NAME) || !is_script_like(project, file) {
        return false;
    }
    if own == around {
        return parent(folder) == own.folder();
    }
    let package = project.package(own);
    !package.is_app && !project.is_dependency(&package.name)
}

fn is_script_like(project: &Project, file: FileId) -> bool {
    let nature = project.nature(file);
    nature.is_script() || nature.is(Kind::BARE_NAME) || nature.is(Kind::UNTRACED_CODE)
}

/// Whether it is the config of a program that nothing more is known of. Its commands count once that program is run.
pub fn configures_a_tool(project: &Project, file: FileId) -> bool {
    let nature = project.nature(file);
    nature.is(Kind::TOOL_CONFIG)
        && !nature.is(Kind::RUNNER_CONFIG | Kind::BUILD_CONFIG | Kind::BUILD_CONFIG_AT_TOP)
        && nature.inert.is_none()
        && project.package_of(file).folder() == parent(&file)
}
