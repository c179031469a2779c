//! Where the two sides meet: the routes that each spec reaches, and the files that own what it looks for.

mod addresses;
mod contents;
mod exits;
mod guessed_targets;
pub mod owners;
pub mod requests;
mod sources;
mod triggers;
mod walk;

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use base::ids::IdSet;
use base::library::Library;
use base::tables::{Cell, Index, Table, Update};
use facts::{At, DeclId, FileId, Kind, Messages, Name, Node, SoughtId, spell};

use self::addresses::Address;
use self::contents::{Batch, Contents, Shell, Stage};
use self::exits::Exit;
use self::owners::{Firmness, Matcher, Owned};
use self::requests::Requests;
use self::triggers::Trigger;
use crate::graph::closure::Closures;
use crate::graph::routes::RouteId;
use crate::{FootprintId, Model};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Reach {
    /// For each sought thing, the footprints that look for it, and where each first does.
    seekers: Index<SoughtId, (FootprintId, At)>,
    touched: Index<FileId, (DeclId, FootprintId, At)>,
    /// The footprints whose code could not be followed.
    lost: Index<(), FootprintId>,
    default_catalogues: Table<FileId, ()>,
    messages: Table<FileId, Arc<Messages>>,
    matcher: Cell<Matcher>,
    owned: Table<FileId, Vec<Owned>>,
    owners: Index<SoughtId, Owner>,
    exits: Table<FileId, Vec<Arc<Exit>>>,
    /// By the file that navigates.
    triggers: Table<FileId, Vec<Trigger>>,
    /// The same, by the owner's file, and sorted by owner.
    triggered: Index<FileId, Trigger>,
    roots: Table<RouteId, Vec<Node>>,
    contents: Table<RouteId, Contents>,
    stages: Table<RouteId, Stage>,
    /// For each owner, by its file, the routes that it is part of.
    hosts: Index<FileId, (DeclId, RouteId)>,
    /// For each sought thing, the routes that show it.
    homes: Index<SoughtId, (RouteId, Firmness)>,
    shell_files: Cell<Vec<FileId>>,
    shell: Cell<Shell>,
    /// The routes that the app links to from outside itself.
    published: Index<(), RouteId>,
    /// The files that lead to each page of a record.
    linkers: Index<RouteId, FileId>,
    /// For each route, those that may forward to it. Under none, those that may forward to anywhere.
    forwarders: Index<Option<RouteId>, RouteId>,
    pub requests: Requests,
    addresses: Table<FootprintId, Vec<Address>>,
    pub walks: Table<FootprintId, Walked>,
    visitors: Index<RouteId, Visit>,
    doubters: Index<RouteId, (FootprintId, Doubt)>,
    blind: Index<(), FootprintId>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Owner {
    pub node: Node,
    pub firmness: Firmness,
    pub links: Vec<String>,
    pub inner: Box<[Name]>,
}

#[derive(Debug, PartialEq)]
pub struct Walked {
    pub arrivals: BTreeMap<RouteId, Arrival>,
    /// The other routes that it may reach, for all that is known.
    pub doubts: BTreeMap<RouteId, Doubt>,
    /// What it looks for that the shell or a screen that it reaches owns.
    pub settled: BTreeSet<SoughtId>,
    pub blindness: Vec<Blindness>,
}

/// How test code comes to be on a route.
#[derive(Debug, Clone, PartialEq)]
pub struct Arrival {
    pub means: Means,
    pub cause: Cause,
    pub at: At,
    /// Why it is only a guess. The walk goes on from it, and ends by making it a doubt.
    guess: Option<Why>,
    /// Whether what shows it to be here may as well be on a screen that is further off.
    has_rivals: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    Url(Arc<str>),
    /// The thing clicked or found.
    Sought(SoughtId),
    /// The route that redirects; none for the shell or a guard.
    Route(Option<RouteId>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Visit {
    pub footprint: FootprintId,
    pub means: Means,
    pub at: At,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Means {
    Visit,
    Request,
    Mention,
    Link,
    /// It finds something that the screen owns.
    Evidence,
    /// It clicks something that no file owns, on a screen with links made from data.
    DataLink,
    /// It opens a link from a mail, and the app writes such a link.
    MailLink,
    Redirect,
}

/// Why test code may reach a route to which no way was found.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub at: At,
    pub why: Why,
    /// Whether the walk took it to be there, by a guess, and went on from there.
    pub is_assumed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Why {
    /// No screen that it is known to reach has this.
    Finds(SoughtId),
    ClicksUnowned(SoughtId),
    ClicksComputedLink,
    /// The link that it names gets its target from elsewhere.
    ClicksLinkToData(SoughtId),
    ClicksInAView,
    PressesNameless,
    PressesHotkey,
    MayBeSentOn,
    MayBeForwarded,
    MayBeForwardedBelow,
    /// The navigation lies deep in the code behind this.
    MayNavigate(SoughtId),
    /// The navigation is in the code around this field.
    FillsIn(SoughtId),
    /// It may pass through here on the way to where its next steps show it to be.
    UnknownVisit,
    /// A target on the way is only guessed.
    Guessed,
}

/// Why test code may reach more than was found.
#[derive(Debug, Clone, PartialEq)]
pub struct Blindness {
    pub at: At,
    pub what: String,
    /// Whether only what a server answers is in doubt.
    pub is_request: bool,
}

impl Arrival {
    fn new(means: Means, cause: Cause, at: At) -> Self {
        Self { means, cause, at, guess: None, has_rivals: false }
    }

    fn guessed_if(self, is_a_guess: bool, why: Why) -> Self {
        Self { guess: is_a_guess.then_some(why), ..self }
    }

    /// The lowest is the best.
    fn rank(&self) -> impl Ord {
        (self.guess.is_some(), self.means)
    }
}

impl Reach {
    pub fn matcher(&self) -> &Matcher {
        self.matcher.value()
    }

    pub fn seekers(&self, sought: SoughtId) -> &[(FootprintId, At)] {
        self.seekers.items(sought)
    }

    pub fn owners(&self, sought: SoughtId) -> &[Owner] {
        self.owners.items(sought)
    }

    /// What a file under test owns.
    pub fn owned(&self, file: FileId) -> Option<&[Owned]> {
        self.owned.get(file).map(Vec::as_slice)
    }

    /// The footprints that run a declaration, each with the place that leads to it.
    pub fn touching(&self, node: Node) -> impl Iterator<Item = (FootprintId, At)> {
        let in_file = self.touched.items(node.file);
        let own = in_file[in_file.partition_point(|(decl, ..)| *decl < node.decl)..].iter();
        own.take_while(move |(decl, ..)| *decl == node.decl).map(|&(_, footprint, at)| (footprint, at))
    }

    pub fn visitors(&self, route: RouteId) -> &[Visit] {
        self.visitors.items(route)
    }

    pub fn doubters(&self, route: RouteId) -> &[(FootprintId, Doubt)] {
        self.doubters.items(route)
    }

    /// Tells whether an owner is in the shell, or on a screen that is reached by more than the search for `sought`.
    pub fn shown_to(&self, footprint: FootprintId, sought: SoughtId) -> impl Fn(Node) -> bool {
        let Walked { arrivals, doubts, .. } = &self.walks[footprint];
        let arrived = arrivals
            .iter()
            .filter(move |(_, arrival)| (arrival.means, &arrival.cause) != (Means::Evidence, &Cause::Sought(sought)));
        let doubted = doubts.iter().filter(move |(_, doubt)| doubt.why != Why::Finds(sought));
        let routes = arrived.map(|(route, _)| route).chain(doubted.map(|(route, _)| route));
        let parts = LazyCell::new(|| IdSet::from_iter(routes.flat_map(|&route| &self.stages[route].lineage).copied()));
        move |owner| {
            self.shell.value().contents.owners.binary_search(&owner).is_ok()
                || self.hosts(owner).any(|host| parts.contains(host))
        }
    }

    pub fn has_visitors(&self) -> bool {
        !self.visitors.is_empty()
    }

    /// The footprints whose code could not be followed.
    pub fn lost(&self) -> &[FootprintId] {
        self.lost.items(())
    }

    /// The footprints that may reach more than was found.
    pub fn blind(&self) -> &[FootprintId] {
        self.blind.items(())
    }

    /// Of `model`, only what comes before its reach is up to date.
    pub(crate) fn with_owners(&self, update: &mut Update, model: &Model, library: &dyn Library) -> Self {
        let mut new = self.clone();
        new.index_traces(update, model);
        new.find_owners(update, model, library);
        new.exits =
            update.derive("exits", &new.exits, &model.scope.under_test, |file| exits::exits_in(model, library, file));
        new
    }

    /// Brings the other tables up to date, after [`Self::with_owners`].
    pub(crate) fn with_walks(self, update: &mut Update, model: &Model) -> Self {
        let mut new = self;
        new.gather_contents(update, model);
        new.addresses = update
            .derive("addresses", &new.addresses, &model.suites.traces, |footprint| addresses::of(model, footprint));
        new.walks =
            update.derive("walks", &new.walks, &model.suites.traces, |footprint| walk::run(model, &new, footprint));
        new.visitors = update.invert("visitors", &new.visitors, &new.walks, |footprint, walked| {
            let visit = |Arrival { means, at, .. }: &Arrival| Visit { footprint, means: *means, at: *at };
            walked.arrivals.iter().map(|(&route, arrival)| (route, visit(arrival))).collect()
        });
        new.doubters = update.invert("doubters", &new.doubters, &new.walks, |footprint, walked| {
            walked.doubts.iter().map(|(&route, &doubt)| (route, (footprint, doubt))).collect()
        });
        new.requests = new.requests.updated(update, model);
        new.blind = update.invert("blind footprints", &new.blind, &new.walks, |footprint, walked| {
            Vec::from_iter((!walked.blindness.is_empty()).then_some(((), footprint)))
        });
        new
    }

    fn index_traces(&mut self, update: &mut Update, model: &Model) {
        let traces = &model.suites.traces;
        self.seekers = update.invert("seekers", &self.seekers, traces, |footprint, trace| {
            let firsts = trace.drives.chunk_by(|a, b| a.sought == b.sought).map(|drives| &drives[0]);
            firsts.map(|drive| (drive.sought, (footprint, drive.at))).collect()
        });
        self.touched = update.invert("touched", &self.touched, traces, |footprint, trace| {
            trace.touched.iter().map(|(node, &at)| (node.file, (node.decl, footprint, at))).collect()
        });
        self.lost = update.invert("lost footprints", &self.lost, traces, |footprint, trace| {
            trace.lost_at.iter().map(|_| ((), footprint)).collect()
        });
    }

    fn find_owners(&mut self, update: &mut Update, model: &Model, library: &dyn Library) {
        let Model { project, graph, scope, .. } = model;
        self.default_catalogues = update.scatter("default catalogues", &self.default_catalogues, || {
            let is_seen = |file: &FileId| {
                !scope.is_sibling(project.package_of(*file)) && graph.is_default_catalogue(project, file)
            };
            project.of_kind(Kind::CATALOGUE).iter().copied().filter(is_seen).map(|file| (file, ())).collect()
        });
        self.messages = update.derive("messages", &self.messages, &self.default_catalogues, |file| {
            Arc::new(
                project
                    .text(file, library)
                    .and_then(|text| project.languages.messages(&file, &text))
                    .unwrap_or_default(),
            )
        });
        let earlier = self.matcher.clone();
        self.matcher = update.compute("matcher", &self.matcher, || {
            let catalogues = self.messages.all().into_iter().map(|(file, messages)| (file, messages.clone()));
            Matcher::new(self.seekers.keys().collect(), catalogues.collect())
        });
        let owned_by =
            |matcher: &Matcher, file: FileId| matcher.owned(project.facts(file), &|value| spell(project, file, value));
        // What a file owns is a union over what is sought, so an edit to a spec need only look for what it adds.
        let added = earlier.get(()).and_then(|earlier| self.matcher().added_since(earlier));
        let amend = |file: FileId, old: &Vec<Owned>| {
            let Some(added) = &added else { return owned_by(self.matcher(), file) };
            let mut owned = owned_by(added, file);
            owned.extend(old.iter().filter(|owned| self.matcher().seeks(owned.sought)).cloned());
            owned.sort_unstable();
            owned
        };
        self.owned = update.derive_or_amend(
            "owned",
            (&self.owned, &scope.under_test),
            |file| owned_by(self.matcher(), file),
            self.matcher.id(),
            amend,
        );
        self.owners = update.invert("owners", &self.owners, &self.owned, |file, owned| {
            let owner = |Owned { decl, firmness, links, inner, .. }: Owned| Owner {
                node: Node { file, decl },
                firmness,
                links,
                inner,
            };
            owned.iter().map(|owned| (owned.sought, owner(owned.clone()))).collect()
        });
    }

    fn gather_contents(&mut self, update: &mut Update, model: &Model) {
        let routes = &model.graph.routes.entries;
        self.triggers =
            update.derive("triggers", &self.triggers, &self.exits, |file| triggers::triggers_of(model, self, file));
        self.triggered = update.invert("triggered", &self.triggered, &self.triggers, |_, triggers| {
            triggers.iter().map(|trigger| (trigger.owner.file, *trigger)).collect()
        });
        self.roots = update.derive("route roots", &self.roots, routes, |route| Contents::roots(model, route));
        self.contents = update.derive_in_batches(
            "contents",
            (&self.contents, routes),
            Closures::MAX,
            |routes| Batch::below(model, self, &Vec::from_iter(routes.iter().map(|&route| self.roots[route].clone()))),
            |batch, at, route| {
                self.roots.depend_on(route);
                batch.contents(model, self, at)
            },
        );
        self.stages =
            update.derive("stages", &self.stages, routes, |route| Stage::of(model, &self.contents[route], route));
        self.hosts = update.invert("hosts", &self.hosts, &self.contents, |route, contents| {
            contents.owners.iter().map(|owner| (owner.file, (owner.decl, route))).collect()
        });
        self.homes = update.invert("homes of soughts", &self.homes, &self.contents, |route, contents| {
            contents.shown.iter().map(|&(sought, firmness)| (sought, (route, firmness))).collect()
        });
        self.shell_files = update.compute("shell files", &self.shell_files, || contents::shell_files(model));
        self.shell = update.compute("shell", &self.shell, || Shell::of_files(model, self, self.shell_files.value()));
        self.published = update.invert("published routes", &self.published, &self.exits, |_, exits| {
            let published = exits.iter().filter(|exit| exit.is_published).flat_map(|exit| exit.fixed_destinations());
            published.map(|&route| ((), route)).collect()
        });
        self.linkers = update.invert("linkers", &self.linkers, &self.exits, |file, exits| {
            let written = exits.iter().filter(|exit| !exit.is_published && !exit.is_a_guess);
            let links = written.flat_map(|exit| exit.fixed_destinations());
            links.filter(|route| route.shows_one_record() && route.file != file).map(|&route| (route, file)).collect()
        });
        self.forwarders = update.invert("forwarders", &self.forwarders, &self.stages, |route, stage| {
            stage.forwards_to.iter().map(|&target| (target, route)).collect()
        });
    }

    /// The routes that an owner is part of.
    fn hosts(&self, owner: Node) -> impl Iterator<Item = RouteId> {
        let in_file = self.hosts.items(owner.file);
        let own = in_file[in_file.partition_point(|(decl, _)| *decl < owner.decl)..].iter();
        own.take_while(move |(decl, _)| *decl == owner.decl).map(|&(_, route)| route)
    }
}

impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Url(url) => f.write_str(url),
            Self::Sought(sought) => f.write_str(&sought.core()),
            Self::Route(Some(route)) => f.write_str(&route.shown()),
            Self::Route(None) => f.write_str("the shell or a guard"),
        }
    }
}

impl std::fmt::Display for Why {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Finds(sought) => {
                write!(f, "looks for \"{}\", which no screen that it is known to reach has", sought.shown())
            }
            Self::ClicksUnowned(sought) => {
                write!(f, "clicks \"{}\", which no file owns and which may be a link", sought.shown())
            }
            Self::ClicksLinkToData(sought) => {
                write!(f, "clicks \"{}\", a link whose target is computed", sought.shown())
            }
            Self::ClicksComputedLink => f.write_str("clicks a link whose name is computed at run time"),
            Self::ClicksInAView => f.write_str("clicks on a page whose template is not traced, and may link here"),
            Self::PressesHotkey => f.write_str("presses a key, on which code may navigate"),
            Self::PressesNameless => {
                f.write_str("uses a control that it does not name, behind which code may navigate")
            }
            Self::MayBeForwarded => f.write_str("may be redirected to a page that only leads on"),
            Self::MayBeForwardedBelow => f.write_str("opens a section that redirects to a computed target"),
            Self::MayBeSentOn => f.write_str("visits a page, and nothing shows that the shell does not redirect it"),
            Self::MayNavigate(sought) => write!(f, "clicks \"{}\", behind which code may navigate", sought.shown()),
            Self::FillsIn(sought) => write!(f, "fills in \"{}\", on which code may navigate", sought.shown()),
            Self::UnknownVisit => f.write_str("visits a URL that is not known, and may be sent on from there"),
            Self::Guessed => f.write_str("may get here by a link or a redirect whose target is only guessed"),
        }
    }
}
