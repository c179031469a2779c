//! Clicks on what a link shows without having it whole in its own markup.

use facts::{Drive, Filling, Node, SoughtKind};
use rustc_hash::FxHashMap;

use super::Walk;
use crate::reach::exits::destinations;
use crate::reach::owners::Firmness;
use crate::reach::{Owner, Why, sources};

impl<'a> Walk<'a> {
    pub(super) fn doubt_links_around(&mut self, drives: impl Iterator<Item = &'a Drive>) {
        let mut filled: FxHashMap<Node, Vec<_>> = FxHashMap::default();
        for &(from, link) in self.links.iter().chain(&self.unlabelled_links).filter(|(_, link)| link.filling.is_some())
        {
            filled.entry(link.node).or_default().push((from, link));
        }
        // A class around what is clicked belongs to a card or a button that is used everywhere.
        let is_telling = |drive: &&Drive| drive.may_be_link || drive.sought.kind != SoughtKind::Class;
        for drive in drives.filter(|drive| drive.is_clicked).filter(is_telling) {
            let owners = self.clicked(drive);
            if owners.is_empty() {
                self.longer_strings(drive).into_iter().for_each(|owner| self.doubt_links_of(drive, owner));
            }
            let plain = owners.into_iter().filter(|owner| owner.links.is_empty() && !filled.is_empty());
            for (holder, least) in Vec::from_iter(plain.flat_map(|owner| self.holders_around(drive, owner))) {
                let links = filled.get(&holder).into_iter().flatten().filter(|(_, link)| link.filling >= Some(least));
                self.doubt_taken(drive, links.copied());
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
        let above = halves.flat_map(|half| edges.users(project, half)).chain(drive.may_be_link.then_some(owner.node));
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
