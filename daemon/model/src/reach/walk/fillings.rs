//! Clicks on what a link or a button shows without having it whole in its own markup.

use facts::{Drive, Filling, Node, SoughtKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Walk;
use crate::graph::routes::RouteId;
use crate::reach::exits::{Exit, destinations};
use crate::reach::owners::Firmness;
use crate::reach::triggers::Distance;
use crate::reach::{Owner, Why, sources};

/// A component with more users is a part of many things, and only those count.
const MAX_PARENTS: usize = 6;

/// The links and forms in sight that have a filling, by their declarations.
type Filled<'a> = FxHashMap<Node, Vec<(Option<RouteId>, &'a Exit)>>;

/// A declaration whose links and buttons may show what is clicked.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Holder {
    node: Node,
    /// What they must be filled with for that.
    least: Filling,
    place: Place,
}

/// As seen from where the thing that is clicked is written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Above,
    Same,
    /// It is handed what it shows. A handler that it is handed too is then its parent's.
    Below,
}

impl<'a> Walk<'a> {
    pub(super) fn doubt_filled(&mut self, drives: impl Iterator<Item = &'a Drive>, blind_clicks: &[&Drive]) {
        let mut filled = Filled::default();
        let exits = self.links.iter().chain(&self.unlabelled_links);
        exits
            .filter(|(_, exit)| exit.filling.is_some())
            .for_each(|way| filled.entry(way.1.node).or_default().push(*way));
        let has_ways = !filled.is_empty() || !self.navigations.is_empty();
        // A class or a text around what is clicked only tells one card or row from another.
        let is_telling = |drive: &&Drive| {
            drive.may_be_link || drive.has_role || !matches!(drive.sought.kind, SoughtKind::Class | SoughtKind::Text)
        };
        for drive in drives.filter(|drive| drive.is_clicked).filter(is_telling) {
            let owners = self.clicked(drive);
            if owners.is_empty() {
                self.doubt_longer_strings(drive, &filled);
            }
            let plain = owners.into_iter().filter(|owner| owner.links.is_empty() && has_ways);
            let holders = FxHashSet::from_iter(
                plain.flat_map(|owner| self.holders_around(owner, drive.sought.kind == SoughtKind::Text)),
            );
            self.doubt_holders(drive, holders, &filled);
        }
        let words = || blind_clicks.iter().filter(|drive| is_a_word(drive));
        if let Some(click) = words().find(|drive| drive.may_be_link) {
            self.doubt_links_named_by(click);
        }
        if let Some(click) = words().find(|drive| drive.may_be_link || drive.has_role) {
            self.doubt_buttons_named_by(click);
        }
    }

    /// A text that no file has may be the wording of any of the screens' own links that has none or not all in the code.
    fn doubt_links_named_by(&mut self, click: &Drive) {
        let links = self.unlabelled_links.iter().chain(&self.links).copied();
        let open = Vec::from_iter(links.filter(|(_, link)| !link.is_labelled || link.filling.is_some()));
        self.doubt_taken(click, self.outside_the_frame(&open));
    }

    /// Or of their buttons that show data. A layout's would lead from any such click to all that its menus do.
    fn doubt_buttons_named_by(&mut self, click: &Drive) {
        let is_the_screens = |&(from, exit): &(Option<RouteId>, &Exit)| {
            from.is_some_and(|screen| self.reach.stages[screen].exits.binary_search_by(|own| (**own).cmp(exit)).is_ok())
        };
        let own = |exits: &[_]| Vec::from_iter(self.outside_the_frame(exits).into_iter().filter(is_the_screens));
        let shows_data = |button: Node, navigation: Node| match self.model.project.heading(button).button_fillings {
            // What a slot is handed is its parent's, and so is any handler but its own.
            Some((Filling::Slot, _)) => self.own_handlers(button).any(|handler| handler == navigation),
            fillings => fillings.is_some(),
        };
        let is_set_off = |node: &Node| {
            self.reach.triggers[node.file].iter().any(|it| it.navigation == *node && shows_data(it.owner, *node))
        };
        let mut handlers = FxHashSet::from_iter(own(&self.navigations).into_iter().map(|(_, exit)| exit.node));
        handlers.retain(is_set_off);
        let mut links = self.unlabelled_links.iter().chain(&self.links).copied().collect::<Vec<_>>();
        links.retain(|(_, link)| link.is_on_a_button);
        self.doubt_taken(click, own(&links));
        self.doubt_navigations_in(&handlers, click.at, Why::MayNavigate(click.sought));
    }

    /// What is clicked may be shown by its own component, by one that uses it, or by one that it is given to.
    fn holders_around(&self, owner: &Owner, is_a_text: bool) -> Vec<Holder> {
        let parents = |node| Vec::from_iter(sources::parents(self.model, node).iter().copied());
        let is_a_value = owner.firmness == Firmness::String || is_a_text && !owner.inner.is_empty();
        let mut above = parents(owner.node);
        let mut holders =
            Vec::from_iter(self.below(owner.node, if is_a_value { Filling::Data } else { Filling::Slot }));
        if above.len() <= MAX_PARENTS {
            let around = above.iter().copied().chain(holders.iter().filter(|_| is_a_value).map(|child| child.node));
            holders.extend(Vec::from_iter(around.flat_map(|node| self.below(node, Filling::Slot))));
            above.extend(Vec::from_iter(above.iter().copied().flat_map(parents)));
        }
        let least = |is_a_value| if is_a_value { Filling::Data } else { Filling::Markup };
        // A component hands its strings down, and only its markup up.
        let upwards = least(is_a_value && !self.model.project.heading(owner.node).has_markup);
        holders.extend(above.into_iter().map(|node| Holder { node, least: upwards, place: Place::Above }));
        holders.push(Holder { node: owner.node, least: least(is_a_value), place: Place::Same });
        holders
    }

    fn below(&self, parent: Node, least: Filling) -> impl Iterator<Item = Holder> + use<'a> {
        let children = Vec::from_iter(sources::children(self.model, parent).iter().copied());
        children.into_iter().map(move |node| Holder { node, least, place: Place::Below })
    }

    fn doubt_holders(&mut self, drive: &Drive, holders: FxHashSet<Holder>, filled: &Filled) {
        let mut handlers = FxHashSet::default();
        for Holder { node, least, place } in holders {
            // A link may hold a button as another component's markup.
            let may_be_hit = |link: &Exit| {
                drive.may_be_link || link.is_on_a_button || place != Place::Same && link.filling > Some(Filling::Data)
            };
            let links = filled.get(&node).into_iter().flatten().copied();
            self.doubt_taken(drive, links.filter(|(_, link)| link.filling >= Some(least) && may_be_hit(link)));
            if self.model.project.heading(node).button_fillings.is_none_or(|(_, most)| most < least) {
                continue;
            }
            match place {
                Place::Below => handlers.extend(self.own_handlers(node)),
                _ => handlers
                    .extend([Distance::Near, Distance::Behind].into_iter().flat_map(|it| self.triggered_at(node, it))),
            }
        }
        self.doubt_navigations_in(&handlers, drive.at, Why::MayNavigate(drive.sought));
    }

    /// A runner finds an element by a part of its text, which may be a string in code.
    fn doubt_longer_strings(&mut self, drive: &Drive, filled: &Filled) {
        let owners = if drive.sought.kind == SoughtKind::Text { self.reach.owners(drive.sought) } else { &[] };
        let is_meant = |owner: &&Owner| owner.firmness == Firmness::PartOfString && self.is_in_sight(owner.node);
        let (why, mut handlers) = (Why::MayNavigate(drive.sought), FxHashSet::default());
        for owner in Vec::from_iter(owners.iter().filter(is_meant)) {
            if owner.links.is_empty() && self.model.project.heading(owner.node).has_markup {
                handlers.extend(self.triggered_at(owner.node, Distance::Near));
                self.doubt_holders(drive, self.below(owner.node, Filling::Slot).collect(), filled);
            }
            for (from, target) in
                self.places_of(owner.node).into_iter().flat_map(|from| owner.links.iter().map(move |to| (from, to)))
            {
                destinations(self.model, target, from).iter().for_each(|&route| self.doubt(route, drive.at, why));
            }
        }
        self.doubt_navigations_in(&handlers, drive.at, why);
    }
}

/// A bare number is a day or a page.
fn is_a_word(drive: &Drive) -> bool {
    drive.sought.kind == SoughtKind::Text && drive.sought.core().parse::<u8>().is_err()
}
