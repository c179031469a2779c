//! What people call specs and the areas that they test.

use std::collections::BTreeMap;

use base::repo_path;

/// The areas of the product that `specs` test, largest first: their folders, or their names where they share one.
pub fn areas<'a>(specs: &[&'a str], suite_folder: &str) -> Vec<&'a str> {
    let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
    for spec in specs {
        let inside = repo_path::below(suite_folder, spec).unwrap_or(spec);
        let mut folders = repo_path::parent(inside).split('/');
        let folder = folders.find(|folder| !folder.is_empty() && !TEST_FOLDERS.contains(folder));
        *sizes.entry(folder.unwrap_or_else(|| spec_name(inside))).or_default() += 1;
    }
    let mut areas: Vec<_> = sizes.into_iter().collect();
    areas.sort_by_key(|&(_, size)| std::cmp::Reverse(size));
    areas.into_iter().map(|(area, _)| area).collect()
}

const TEST_FOLDERS: &[&str] =
    &["__tests__", "cypress", "e2e", "integration", "playwright", "spec", "specs", "src", "test", "tests"];

/// `checkout` for `e2e/checkout.spec.ts`.
pub fn spec_name(path: &str) -> &str {
    let name = repo_path::file_name(path);
    name.split('.').find(|part| !part.is_empty()).unwrap_or(name)
}

/// The deepest folder that holds every one of `paths`.
pub fn common_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let mut paths = paths.into_iter();
    let mut folder = paths.next().map_or("", repo_path::parent);
    for path in paths {
        while repo_path::below(folder, path).is_none() {
            folder = repo_path::parent(folder);
        }
    }
    folder
}
