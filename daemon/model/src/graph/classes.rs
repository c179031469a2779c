//! Which of a subclass's methods the classes above it may call.

use facts::{Binding, FileId, Node, Project, Role};

/// Past this many parents and re-exports, as in a loop, any method may be called.
const MAX_STEPS: usize = 16;

/// True unless every class above is the repository's own, keeps its instance to itself, and has no word of the method.
pub fn may_be_called_from_above(project: &Project, method: Node) -> bool {
    let heading = project.heading(method);
    let (Role::Member(owner), Some((_, name))) = (&heading.role, heading.name.rsplit_once('.')) else { return true };
    let own = Node { decl: *owner, ..method };
    let mut class = own;
    for _ in 0..MAX_STEPS {
        let heading = project.heading(class);
        let above = match (&heading.stands_for, &heading.class) {
            (Some(alias), _) => exported(project, class.file, alias.0, &alias.1),
            (None, Some(plain)) => {
                let mut methods = project.outline(class.file).members(class.decl);
                let has_a_word_of_it = plain.expects.iter().any(|expected| &**expected == name)
                    || methods.any(|(_, method)| method.name.rsplit('.').next() == Some(name));
                match &plain.parent {
                    _ if class != own && has_a_word_of_it => return true,
                    None => return false,
                    Some(Binding::Local(decl)) => Some(Node { decl: *decl, ..class }),
                    Some(Binding::Import { specifier, imported }) => {
                        exported(project, class.file, *specifier, imported)
                    }
                }
            }
            (None, None) => None,
        };
        let Some(above) = above else { return true };
        class = above;
    }
    true
}

fn exported(project: &Project, from: FileId, specifier: u32, name: &str) -> Option<Node> {
    let &[file] = project.targets(from)[specifier as usize].files() else { return None };
    project.find_export(file, name, &mut Vec::new()).filter(|_| !project.outline(file).is_partial)
}
