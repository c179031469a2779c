//! Follows routers through variables, fields, calls and mounts, and gives every handler its whole path.

use std::rc::Rc;

use base::library::Library;
use base::pattern::{HOLE_STR, letter_count};
use base::repo_path::extension;
use facts::program::{Part, Piece, Reference, Root, Served, ServedRole, Text, Wire};
use facts::{FileId, Kind, Messages, Name, Node, Project};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::text;

/// A router that is mounted in more ways than this lies below an unknown prefix.
const MAX_MOUNTINGS: usize = 32;
/// One segment or more.
const UNKNOWN_PREFIX: &str = "/:prefix/*";

/// Where a router is kept: a file, and a name that means something in that file.
pub type Place = (FileId, String);

/// What a language knows of its own names.
pub trait Names {
    fn places(&self, file: FileId, reference: &Reference) -> Vec<Place>;
    /// The strings that a constant can be.
    fn texts(&self, file: FileId, reference: &Reference) -> Vec<String>;
}

#[derive(Default)]
struct Router<'a> {
    /// The router that this is another name for.
    same_as: Option<usize>,
    /// What makes it, wraps it or hangs it below another, each with the router that it is done to.
    wires: Vec<(FileId, &'a Wire, usize)>,
}

/// One way from the root to a router.
#[derive(Clone, Default)]
struct Mounting {
    prefix: Text,
    /// Places in [`Composer::served`].
    groups: Vec<usize>,
    namespaces: Vec<Name>,
    /// Whether it starts at a router of which it is not known where it is served.
    is_lost: bool,
}

struct Composer<'a> {
    names: &'a dyn Names,
    by_place: FxHashMap<Place, usize>,
    routers: Vec<Router<'a>>,
    mountings: FxHashMap<usize, Rc<Vec<Mounting>>>,
    groups: FxHashMap<Node, usize>,
    served: Vec<Served>,
    /// The places there of the routes whose router was lost.
    lost: Vec<usize>,
}

/// Of `files`, those with this extension count.
pub fn compose(
    project: &Project,
    library: &dyn Library,
    files: &[FileId],
    own: &str,
    names: &dyn Names,
) -> Vec<Served> {
    let interfaces = files.iter().filter(|file| extension(file) == own);
    let interfaces = interfaces.filter_map(|&file| Some((file, project.outline(file).interface.as_deref()?)));
    let wires: Vec<_> = interfaces.flat_map(|(file, own)| own.wires.iter().map(move |wire| (file, wire))).collect();
    let (by_place, routers, mountings, groups, served, lost) = Default::default();
    let mut composer = Composer { names, by_place, routers, mountings, groups, served, lost };
    wires.iter().for_each(|&(file, wire)| composer.merge(file, wire));
    wires.iter().for_each(|&(file, wire)| composer.connect(file, wire));
    composer.lift_wrappers();
    let is_translated = |piece: &Piece| matches!(piece, Piece::Translated(_));
    let has_translations = wires.iter().any(|(_, wire)| wire.path.iter().any(is_translated));
    let catalogues = if has_translations { catalogues(project, library) } else { Vec::new() };
    for router in 0..composer.routers.len() {
        composer.mountings_of(router);
    }
    wires.iter().for_each(|&(file, wire)| composer.serve(file, wire, &catalogues));
    composer.widen();
    composer.served
}

impl<'a> Composer<'a> {
    fn routers(&mut self, file: FileId, reference: &Reference) -> Vec<usize> {
        let mut places = match &reference.root {
            Root::Local(_) => Vec::new(),
            _ => self.names.places(file, reference),
        };
        if places.is_empty() {
            places.push((file, format!("{reference:?}")));
        }
        let mut found = Vec::new();
        for place in places {
            let mut router = *self.by_place.entry(place).or_insert(self.routers.len());
            if router == self.routers.len() {
                self.routers.push(Router::default());
            }
            while let Some(same) = self.routers[router].same_as {
                router = same;
            }
            found.push(router);
        }
        found
    }

    fn merge(&mut self, file: FileId, wire: &Wire) {
        let Part::Same(other) = &wire.part else { return };
        let all = [self.routers(file, &wire.router), self.routers(file, other)].concat();
        all.iter().filter(|&&router| router != all[0]).for_each(|&router| self.routers[router].same_as = Some(all[0]));
    }

    fn connect(&mut self, file: FileId, wire: &'a Wire) {
        for router in self.routers(file, &wire.router) {
            let concerned = match &wire.part {
                Part::Child(child) | Part::MovedChild(child) | Part::Passed(child) => self.routers(file, child),
                Part::Made | Part::Prefix | Part::Wrapper => vec![router],
                Part::Handler(_) | Part::Page | Part::Same(_) => Vec::new(),
            };
            concerned.into_iter().for_each(|other| self.routers[other].wires.push((file, wire, router)));
        }
    }

    /// Middleware that a function adds to its parameter wraps the routers that it was given.
    fn lift_wrappers(&mut self) {
        let mut pending: Vec<_> = (0..self.routers.len()).collect();
        while let Some(router) = pending.pop() {
            let wires = self.routers[router].wires.clone();
            for &(.., given) in wires.iter().filter(|(_, wire, _)| matches!(wire.part, Part::Passed(_))) {
                for &(file, wrapper, _) in wires.iter().filter(|(_, wire, _)| wire.part == Part::Wrapper) {
                    if self.routers[given].wires.iter().all(|(_, known, _)| !std::ptr::eq(*known, wrapper)) {
                        self.routers[given].wires.push((file, wrapper, given));
                        pending.push(given);
                    }
                }
            }
        }
    }

    /// A route whose router was lost may lie in any group, and a group with no known routes may hold any.
    fn widen(&mut self) {
        let is_group = |served: &Served| served.role == ServedRole::Group;
        let groups: Vec<_> = (0..self.served.len()).filter(|&place| is_group(&self.served[place])).collect();
        let handlers: FxHashSet<_> =
            self.served.iter().filter(|served| !is_group(served)).map(|served| served.entry).collect();
        let holding: FxHashSet<_> = self.served.iter().flat_map(|served| &served.parents).copied().collect();
        for &place in &groups {
            if !holding.contains(&place) && !handlers.contains(&self.served[place].entry) {
                self.served[place].role = ServedRole::Guard;
            }
        }
        for &place in &self.lost {
            self.served[place].parents.clone_from(&groups);
        }
    }

    fn mountings_of(&mut self, router: usize) -> Rc<Vec<Mounting>> {
        if let Some(known) = self.mountings.get(&router) {
            return known.clone();
        }
        self.mountings.insert(router, Rc::default());
        let wires = self.routers[router].wires.clone();
        let has = |part: Part| wires.iter().any(|(_, wire, _)| wire.part == part);
        let own = wires.iter().filter(|(_, wire, _)| matches!(wire.part, Part::Made | Part::Prefix));
        let own_prefix = own.clone().find(|(_, wire, _)| !wire.path.is_empty());
        let mut found = Vec::new();
        for &(file, wire, parent) in &wires {
            if !matches!(wire.part, Part::Child(_) | Part::MovedChild(_) | Part::Passed(_)) {
                continue;
            }
            for outer in self.mountings_of(parent).iter() {
                let mut inner = self.below(outer, file, wire);
                if let (Some(&(file, own, _)), false) = (own_prefix, matches!(wire.part, Part::MovedChild(_))) {
                    inner = inner.iter().flat_map(|mounting| self.below(mounting, file, own)).collect();
                }
                inner.iter_mut().for_each(|mounting| self.enclose(mounting, file, wire, ServedRole::Group));
                found.append(&mut inner);
            }
        }
        let is_outermost = found.is_empty();
        if is_outermost {
            let is_lost = !has(Part::Made);
            let start = |prefix: &&str| Mounting { prefix: text::literal(prefix), is_lost, ..Mounting::default() };
            found.extend(if is_lost { &["", UNKNOWN_PREFIX][..] } else { &[""] }.iter().map(start));
            if let Some(&(file, own, _)) = own_prefix {
                found = found.iter().flat_map(|mounting| self.below(mounting, file, own)).collect();
            }
        }
        for &(file, wire, _) in &wires {
            let role = match wire.part {
                Part::Wrapper if is_outermost => ServedRole::Guard,
                Part::Made | Part::Prefix | Part::Wrapper => ServedRole::Group,
                _ => continue,
            };
            found.iter_mut().for_each(|mounting| self.enclose(mounting, file, wire, role));
        }
        let found = Rc::new(condensed(found));
        self.mountings.insert(router, found.clone());
        found
    }

    fn below(&self, outer: &Mounting, file: FileId, wire: &Wire) -> Vec<Mounting> {
        let paths = match &wire.path[..] {
            path if path.iter().any(|piece| matches!(piece, Piece::Translated(_))) => vec![path.to_vec()],
            path => {
                let spelled = text::spellings(path, |constant| self.names.texts(file, constant));
                spelled.iter().map(|path| text::literal(path)).collect()
            }
        };
        let mut prefixes = Vec::new();
        for path in paths {
            let (head, tail) = (text::pattern(&outer.prefix), text::pattern(&path));
            let lacks_a_slash = !(head.is_empty() || tail.is_empty() || head.ends_with('/') || tail.starts_with('/'));
            // Some routers put a slash between the two, and others do not. An unknown prefix would swallow the path.
            if !(lacks_a_slash && head == UNKNOWN_PREFIX) {
                prefixes.push([outer.prefix.clone(), path.clone()].concat());
            }
            if lacks_a_slash {
                prefixes.push(text::path_of(vec![outer.prefix.clone(), path]));
            }
        }
        prefixes.into_iter().map(|prefix| Mounting { prefix, ..outer.clone() }).collect()
    }

    fn enclose(&mut self, mounting: &mut Mounting, file: FileId, wire: &Wire, role: ServedRole) {
        if !matches!(wire.part, Part::Handler(_) | Part::Page) {
            mounting.namespaces.extend(wire.names.iter().cloned());
        }
        let Some(entry) = wire.entry.map(|decl| Node { file, decl }) else { return };
        let group = *self.groups.entry(entry).or_insert(self.served.len());
        if group == self.served.len() {
            let path = canonical(&text::pattern(&mounting.prefix));
            self.served.push(Served { entry, role, path, names: Vec::new(), parents: Vec::new() });
        } else if role == ServedRole::Guard {
            self.served[group].role = role;
        }
        mounting.groups.push(group);
    }

    fn serve(&mut self, file: FileId, wire: &Wire, catalogues: &[Messages]) {
        let (role, entry) = match (&wire.part, wire.entry) {
            (Part::Handler(method), Some(decl)) => (ServedRole::Handler(*method), Node { file, decl }),
            (Part::Page, Some(decl)) => (ServedRole::Page, Node { file, decl }),
            _ => return,
        };
        let mut mountings = Vec::new();
        for router in self.routers(file, &wire.router) {
            mountings.extend(self.mountings_of(router).iter().flat_map(|outer| self.below(outer, file, wire)));
        }
        let mountings = condensed(mountings);
        let placed = mountings.iter().filter(|mounting| !mounting.is_lost);
        let placed = Vec::from_iter(placed.map(|mounting| canonical(&text::pattern(&mounting.prefix))));
        // A base path that may be left out is no wildcard of the route's own.
        let is_below_a_base = |path: &str| {
            path.strip_prefix("/*").is_some_and(|own| !is_catch_all(own) && placed.iter().any(|plain| plain == own))
        };
        for mut mounting in mountings {
            let mut paths: Vec<_> = catalogues.iter().map(|messages| translated(&mounting.prefix, messages)).collect();
            let pattern = text::pattern(&mounting.prefix);
            paths.push(canonical(&pattern));
            // In `"/api" + path`, the rest may be any path.
            if pattern.strip_suffix(HOLE_STR).is_some_and(|fixed| fixed.ends_with(char::is_alphanumeric)) {
                self.enclose(&mut mounting, file, wire, ServedRole::Guard);
            }
            paths.sort();
            paths.dedup();
            for path in paths {
                // It may answer anything. As a route, it would hide the URLs that nothing known serves.
                if is_catch_all(&path) && !is_below_a_base(&path) {
                    self.enclose(&mut mounting, file, wire, ServedRole::Guard);
                    continue;
                }
                let qualified = |name| mounting.namespaces.iter().map(move |space| format!("{space}:{name}").into());
                let names = wire.names.iter().flat_map(qualified).chain(wire.names.iter().cloned()).collect();
                self.lost.extend(mounting.is_lost.then_some(self.served.len()));
                self.served.push(Served { entry, role, path, names, parents: mounting.groups.clone() });
            }
        }
    }
}

/// One for each prefix, and not too many.
fn condensed(mut mountings: Vec<Mounting>) -> Vec<Mounting> {
    mountings.sort_by_cached_key(|mounting| text::pattern(&mounting.prefix));
    let prefixes = mountings.chunk_by(|a, b| text::pattern(&a.prefix) == text::pattern(&b.prefix));
    if prefixes.count() > MAX_MOUNTINGS {
        mountings.iter_mut().for_each(|mounting| mounting.prefix = text::literal(UNKNOWN_PREFIX));
    }
    mountings.dedup_by(|next, kept| {
        let is_same = text::pattern(&next.prefix) == text::pattern(&kept.prefix);
        if is_same {
            kept.groups.append(&mut next.groups);
            kept.namespaces.append(&mut next.namespaces);
            kept.is_lost |= next.is_lost;
        }
        is_same
    });
    for mounting in &mut mountings {
        mounting.groups.sort_unstable();
        mounting.groups.dedup();
        mounting.namespaces.sort_unstable();
        mounting.namespaces.dedup();
    }
    mountings
}

fn catalogues(project: &Project, library: &dyn Library) -> Vec<Messages> {
    let files = project.of_kind(Kind::CATALOGUE).iter().filter(|file| extension(file) == "po");
    files.filter_map(|&file| project.languages.messages(&file, &project.text(file, library)?)).collect()
}

fn translated(path: &[Piece], messages: &Messages) -> String {
    let translate = |piece: &Piece| match piece {
        Piece::Translated(key) => match messages.get(&**key) {
            Some(message) if !message.is_empty() => Piece::Literal(message.as_str().into()),
            _ => piece.clone(),
        },
        _ => piece.clone(),
    };
    canonical(&text::pattern(&path.iter().map(translate).collect::<Text>()))
}

fn is_catch_all(path: &str) -> bool {
    path.contains('*') && path.split('/').all(|segment| segment.starts_with(':') || letter_count(segment) == 0)
}

/// With `:name` for a parameter and `*` for the rest, in place of `<int:id>`, `{id:[0-9]+}`, `{path...}` and the like.
fn canonical(path: &str) -> String {
    let mut depth = 0;
    let is_separator = |letter: char| {
        depth += i32::from("{<".contains(letter)) - i32::from("}>".contains(letter));
        letter == '/' && depth <= 0
    };
    let segment = |part: &str| {
        let takes_the_rest = ["<path:", ":path}", "...}", ":.*}", ":.+}"].iter().any(|sign| part.contains(sign));
        let name = match part.split_once(['<', '{']) {
            _ if takes_the_rest || part.starts_with(['*', '+']) || part == HOLE_STR => return "/*".to_owned(),
            None => return format!("/{part}"),
            Some((_, inside)) if part.contains('<') && !part.starts_with('{') => {
                inside.rsplit(':').next().unwrap_or("")
            }
            Some((_, inside)) => inside,
        };
        format!("/:{}", name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or(""))
    };
    path.split(is_separator).filter(|part| !matches!(*part, "" | "{$}")).map(segment).collect()
}
