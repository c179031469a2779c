//! Clicks on what a link shows without having it whole in its own markup.

use facts::{Drive, Filling, Node, SoughtKind};
use rustc_hash::FxHashMap;

use super::Walk;
use crate::reach::exits::{Exit, destinations};
use crate::reach::owners::Firmness;
use crate::reach::{Owner, Why, sources};

/// A component with more users is a part of many things, and only those count.
const MAX_PARENTS: usize = 4;

impl<'a> Walk<'a> {
    /// A text that no file has may be the wording of any of the screens' own links that has none or not all in the code.
    pub(super) fn doubt_links_named_by(&mut self, blind_clicks: &[&Drive]) {
        if let Some(click) = blind_clicks.iter().find(|drive| drive.may_be_link && is_a_word(drive)) {
            let links = self.unlabelled_links.iter().chain(&self.links).copied();
            let open = Vec::from_iter(links.filter(|(_, link)| !link.is_labelled || link.filling.is_some()));
            self.doubt_taken(click, self.outside_the_frame(&open));
        }
    }

    /// Or of any of their buttons that has not all.
    pub(super) fn doubt_buttons_named_by(&mut self, blind_clicks: &[&Drive]) {
        if let Some(click) = blind_clicks.iter().find(|drive| (drive.may_be_link || drive.has_role) && is_a_word(drive))
        {
            let exits = self.unlabelled_links.iter().chain(&self.links).chain(&self.navigations).copied();
            let open = Vec::from_iter(exits.filter(|(_, exit)| exit.is_on_a_button && exit.filling.is_some()));
            self.doubt_taken(click, self.outside_the_frame(&open));
        }
    }

    pub(super) fn doubt_links_around(&mut self, drives: impl Iterator<Item = &'a Drive>) {
        let mut filled: FxHashMap<Node, Vec<(_, &Exit)>> = FxHashMap::default();
        for &(from, link) in self.links.iter().chain(&self.unlabelled_links).filter(|(_, link)| link.filling.is_some())
        {
            filled.entry(link.node).or_default().push((from, link));
        }
        // A class around what is clicked belongs to a card or a button that is used everywhere.
        let is_telling = |drive: &&Drive| drive.may_be_link || drive.sought.kind != SoughtKind::Class;
        for drive in drives.filter(|drive| drive.is_clicked).filter(is_telling) {
            let owners = self.clicked(drive);
            if owners.is_empty() {
                let mut strings = self.longer_strings(drive);
                strings.iter().for_each(|owner| self.doubt_links_of(drive, owner));
                strings.retain(|owner| owner.links.is_empty() && self.model.project.heading(owner.node).has_markup);
                self.doubt_own_navigations(&strings, drive.at, Why::MayNavigate(drive.sought));
            }
            for owner in owners.into_iter().filter(|owner| owner.links.is_empty() && !filled.is_empty()) {
                // A button in a component's own markup is seldom in one of its links.
                let may_hold_it = |link: &Exit| {
                    link.node != owner.node
                        || link.is_on_a_button
                        || drive.may_be_link
                        || owner.firmness == Firmness::String
                };
                for (holder, least) in self.holders_around(drive, owner) {
                    let links = filled.get(&holder).into_iter().flatten().copied();
                    self.doubt_taken(drive, links.filter(|(_, link)| link.filling >= Some(least) && may_hold_it(link)));
                }
            }
        }
    }

    /// What is clicked may lie in a link of its own component, of one that shows it, or of one that it is given to.
    /// Each comes with what such a link must be filled with.
    fn holders_around(&self, drive: &Drive, owner: &Owner) -> Vec<(Node, Filling)> {
        let (project, edges) = (&self.model.project, &self.model.graph.edges);
        let may_be_a_value = owner.firmness == Firmness::String && drive.may_be_link;
        let least = if may_be_a_value { Filling::Data } else { Filling::Markup };
        let halves = sources::other_half(self.model, owner.node).chain([owner.node]);
        let mut above = Vec::from_iter(halves.flat_map(|half| edges.users(project, half)));
        if above.len() <= MAX_PARENTS {
            above.extend(Vec::from_iter(above.iter().flat_map(|&parent| edges.users(project, parent))));
        }
        let above = above.into_iter().chain([owner.node]);
        let below = edges.uses(owner.node).flat_map(|child| sources::other_half(self.model, child).chain([child]));
        above.map(|holder| (holder, least)).chain(below.map(|holder| (holder, Filling::Slot))).collect()
    }

    /// The strings in sight that hold a text as a part. A runner finds an element by a part of its text.
    fn longer_strings(&self, drive: &Drive) -> Vec<&'a Owner> {
        let owners = if drive.sought.kind == SoughtKind::Text { self.reach.owners(drive.sought) } else { &[] };
        owners.iter().filter(|owner| owner.firmness == Firmness::PartOfString && self.is_in_sight(owner.node)).collect()
    }

    fn doubt_links_of(&mut self, drive: &Drive, owner: &Owner) {
        for from in self.places_of(owner.node) {
            for target in &owner.links {
                for &route in destinations(self.model, target, from).iter() {
                    self.doubt(route, drive.at, Why::MayNavigate(drive.sought));
                }
            }
        }
    }
}

/// A bare number is a day or a page.
fn is_a_word(drive: &Drive) -> bool {
    drive.sought.kind == SoughtKind::Text && drive.sought.core().parse::<u8>().is_err()
}
