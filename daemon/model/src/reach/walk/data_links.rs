//! Clicks whose target is not written on what is clicked: it comes from data, from a property or from a library.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::pattern::{has_hole, letter_count};
use facts::{Drive, Node, PackageId, SoughtId, SoughtKind};
use rustc_hash::FxHashSet;

use super::evidence::Whereabouts;
use super::{Onward, Walk};
use crate::Model;
use crate::graph::routes::{RouteId, RouteKind};
use crate::reach::exits::{Exit, ExitKind};
use crate::reach::owners::Firmness;
use crate::reach::{Arrival, Cause, Means, Owner, Why, sources};

impl Walk<'_> {
    /// What no file owns is data, such as a row that links to its record, or a library's markup.
    pub(super) fn is_unowned(&self, sought: SoughtId) -> bool {
        let enough = if sought.kind == SoughtKind::Text { Firmness::String } else { Firmness::Part };
        self.reach.owners(sought).iter().all(|owner| owner.firmness < enough)
    }

    /// Beside what no file owns, a link's name that is only a string in code, as a mocked server's data is.
    pub(super) fn may_be_data(&self, drive: &Drive) -> bool {
        let is_plain = |owner: &Owner| owner.firmness <= Firmness::String && owner.links.is_empty();
        self.is_unowned(drive.sought) || drive.is_link && self.reach.owners(drive.sought).iter().all(is_plain)
    }

    /// Data that has a name leads to a record, and a nameless click may hit any link without a label. A library's
    /// markup may lead wherever the screen tells the library to go.
    pub(super) fn click_unowned(&mut self, drive: &Drive) {
        for route in std::mem::take(&mut self.handed_names) {
            self.arrive(route, self.by_data(drive, route));
        }
        if !drive.may_be_link {
            return;
        }
        let is_nameless = letter_count(&drive.sought.pattern) == 0;
        for route in self.unlabelled.extract_if(.., |route| is_nameless || route.has_parameter()).collect::<Vec<_>>() {
            self.pass_by(route, self.by_data(drive, route), Onward::Follow);
        }
        let mut targets = std::mem::take(&mut self.handed_paths);
        targets.extend(drive.has_role.then(|| std::mem::take(&mut self.named_by_data)).into_iter().flatten());
        targets.extend(self.take_unlinked_records());
        // Data that names a link may give it any path, whatever other code links to. A bare number is a day or a page.
        if drive.sought.core().parse::<u8>().is_err() {
            targets.extend(records_in(self.model, std::mem::take(&mut self.with_links_from_data)));
        }
        targets.into_iter().for_each(|route| self.doubt(route, drive.at, why_unowned(drive)));
    }

    /// A link whose target comes from a property or from data may lead to whatever the screen hands on.
    pub(super) fn click_computed_link(&mut self, drive: &Drive, holder: Node) {
        self.goes_by_data = true;
        let handed = [std::mem::take(&mut self.handed_names), std::mem::take(&mut self.handed_paths)];
        handed.into_iter().flatten().for_each(|route| self.pass_by(route, self.by_data(drive, route), Onward::Follow));
        self.doubt_targets(drive, holder);
    }

    /// Wording that is written apart from its link, as in a property's default.
    pub(super) fn click_label(&mut self, drive: &Drive) {
        if !drive.may_be_link || self.is_unowned(drive.sought) {
            return;
        }
        self.doubt_wrapped_links(drive);
        if drive.sought.kind != SoughtKind::Text {
            return;
        }
        for owner in self.clicked(drive) {
            if owner.firmness == Firmness::String {
                self.doubt_links_without_wording(drive, owner.node);
            }
            let mut exits = self.exits_of(owner.node);
            if owner.firmness == Firmness::String && exits.any(|exit| exit.is_named_by_data && exit.is_computed()) {
                self.click_computed_link(drive, owner.node);
            } else if drive.is_link {
                self.doubt_targets(drive, owner.node);
            }
        }
    }

    /// A string that is no markup may be shown by a link of its own declaration, or of one that reads it.
    fn doubt_links_without_wording(&mut self, drive: &Drive, owner: Node) {
        let (project, edges) = (&self.model.project, &self.model.graph.edges);
        let readers = (!project.heading(owner).has_markup).then(|| edges.users(project, owner));
        let readers = FxHashSet::from_iter(readers.into_iter().flatten());
        let in_sight = self.unlabelled_links.iter().chain(&self.navigations).take_while(|_| !readers.is_empty());
        let exits = in_sight.map(|&(_, exit)| exit).filter(|exit| readers.contains(&exit.node));
        let exits = exits.chain(self.exits_of(owner));
        let may_show_it = |exit: &&Exit| match exit.kind {
            ExitKind::UnlabelledLink => !exit.is_labelled,
            ExitKind::Navigation => exit.is_by_name() && exit.node != owner,
            _ => false,
        };
        self.doubt_taken(drive, Vec::from_iter(exits.filter(may_show_it).map(|exit| (None, exit))));
    }

    /// A child such as `<LoginLink>` has its target inside, and shows whatever it is given.
    fn doubt_wrapped_links(&mut self, drive: &Drive) {
        let edges = &self.model.graph.edges;
        let children = self.clicked(drive).into_iter().flat_map(|owner| edges.uses(owner.node));
        let is_a_wrapper = |exit: &&Exit| {
            exit.kind == ExitKind::UnlabelledLink
                && !exit.is_labelled
                && (!exit.is_named_by_data || drive.is_link)
                && !has_hole(&exit.target)
        };
        let wrapped = children.flat_map(|child| self.exits_of(child)).filter(is_a_wrapper);
        self.doubt_taken(drive, Vec::from_iter(wrapped.map(|exit| (None, exit))));
    }

    /// A click on a library's markup may open a tab: a screen below the one that is open, to which that one's code
    /// leads. An earlier such click may have opened it.
    pub(super) fn doubt_tabs(&mut self, blind_clicks: &[&Drive]) {
        let Some(last) = blind_clicks.last() else { return };
        let is_second = |route: RouteId| blind_clicks.len() > 1 && route.has_parameter();
        let is_open = |&(&route, arrival): &(&RouteId, &Arrival)| {
            self.sure.contains(route) || arrival.means == Means::DataLink && is_second(route)
        };
        let mut open = Vec::from_iter(self.arrivals.iter().filter(is_open).map(|(&route, _)| route));
        let clicked = self
            .doubts
            .iter()
            .filter(|(_, doubt)| matches!(doubt.why, Why::ClicksComputedLink | Why::ClicksUnowned(_)));
        open.extend(clicked.map(|(&route, _)| route).filter(|&route| is_second(route)));
        let stages = &self.reach.stages;
        for screen in open {
            let exits = stages[screen].lineage.iter().flat_map(|&part| &stages[part].exits);
            let unnamed =
                exits.filter(|exit| matches!(exit.kind, ExitKind::Mention | ExitKind::Navigation) && !exit.is_labelled);
            for &tab in unnamed.flat_map(|exit| exit.fixed_destinations()).filter(|tab| tab.is_a_tab_of(&screen)) {
                self.doubt(tab, last.at, why_unowned(last));
            }
        }
    }

    /// A click on a text may open the tab whose path spells it, below a screen where the spec may be.
    pub(super) fn doubt_named_tabs(&mut self, searches: &[(&Drive, Whereabouts)]) {
        let mut named = Vec::new();
        for (drive, _) in searches.iter().filter(|(drive, _)| drive.is_clicked && drive.sought.kind == SoughtKind::Text)
        {
            let owners = self.clicked(drive);
            if owners.is_empty() || owners.iter().any(|owner| owner.links.is_empty()) {
                let label = drive.sought.core().to_lowercase();
                let tabs = self.model.graph.routes.screens_ending_in(&Vec::from_iter(label.split_whitespace()));
                named.extend(tabs.into_iter().map(|tab| (tab, drive)));
            }
        }
        // One tab may hold the next.
        let mut known = None;
        while known.replace(self.doubts.len()) != Some(self.doubts.len()) {
            for &(tab, drive) in &named {
                if self.arrivals.keys().chain(self.doubts.keys()).any(|screen| tab.is_a_tab_of(screen)) {
                    self.doubt(tab, drive.at, Why::MayNavigate(drive.sought));
                }
            }
        }
    }

    /// Data may also be clicked on a screen to which the spec is only perhaps redirected, such as a section's first tab.
    pub(super) fn doubt_records_behind_redirects(&mut self, blind_clicks: &[&Drive]) {
        let Some(click) = blind_clicks.iter().find(|drive| drive.may_be_link) else { return };
        let is_passed = |&(&route, arrival): &(&RouteId, &Arrival)| {
            arrival.means == Means::Redirect && !self.sure.contains(route) && !route.segments.is_empty()
        };
        let stages = &self.reach.stages;
        for screen in Vec::from_iter(self.arrivals.iter().filter(is_passed).map(|(&route, _)| route)) {
            let links = stages[screen].exits.iter().filter(|exit| exit.kind == ExitKind::UnlabelledLink);
            let is_its_record =
                |record: &&RouteId| record.has_parameter() && record.segments.starts_with(&screen.segments);
            for &record in links.flat_map(|exit| exit.fixed_destinations()).filter(is_its_record) {
                self.doubt(record, click.at, why_unowned(click));
            }
        }
    }

    /// Of a link that is not told its target in so many words: the paths in the code around it, and on a screen itself
    /// the pages of records.
    fn doubt_targets(&mut self, drive: &Drive, holder: Node) {
        if !self.doubted_holders.insert((holder, drive.may_be_link, self.sure_count)) {
            return;
        }
        let (model, stages) = (self.model, &self.reach.stages);
        let is_in_frame = self.is_in_shell(holder) || self.frames_most_screens(holder);
        let sources = sources::of_link(model, holder, is_in_frame);
        let in_sight = self.arrivals.keys().filter(|&&route| self.sure.contains(route));
        let parts = in_sight
            .flat_map(|&route| stages[route].lineage.iter().filter(move |&&part| !is_in_frame || part != route));
        let exits = parts.flat_map(|&part| &stages[part].exits).chain(self.shell.exits.iter().filter(|_| is_in_frame));
        let is_given = |exit: &&Arc<Exit>| {
            matches!(exit.kind, ExitKind::Link | ExitKind::UnlabelledLink | ExitKind::Mention)
                && sources.contains(&exit.node)
        };
        let mut targets = Vec::new();
        for exit in exits.filter(is_given) {
            // A path with holes fits endpoints by chance.
            let is_meant = |route: &&RouteId| route.kind == RouteKind::Screen || !has_hole(&exit.target);
            targets.extend(exit.fixed_destinations().iter().filter(is_meant));
        }
        if !is_in_frame && drive.may_be_link {
            targets.extend(
                self.unlabelled.iter().filter(|route| route.kind == RouteKind::Screen && route.has_parameter()),
            );
            targets.extend(self.take_unlinked_records());
        }
        targets.into_iter().for_each(|route| self.doubt(route, drive.at, Why::ClicksLinkToData(drive.sought)));
    }

    fn by_data(&self, drive: &Drive, route: RouteId) -> Arrival {
        let arrival = Arrival::new(Means::DataLink, Cause::Sought(drive.sought), drive.at);
        arrival.guessed_if(!self.firmly_near.contains(route), Why::Guessed)
    }

    /// Where no code leads to a record's page, its whole path comes from data, as from a CMS.
    fn take_unlinked_records(&mut self) -> Vec<RouteId> {
        let records = records_in(self.model, std::mem::take(&mut self.with_computed_links));
        records.filter(|&record| self.reach.linkers.items(record).is_empty()).collect()
    }
}

fn records_in(model: &Model, apps: BTreeSet<PackageId>) -> impl Iterator<Item = RouteId> {
    apps.into_iter().flat_map(|app| {
        let screens = model.graph.routes.screens().iter().copied();
        screens.filter(move |screen| screen.package == app && screen.shows_one_record())
    })
}

fn why_unowned(drive: &Drive) -> Why {
    if letter_count(&drive.sought.pattern) == 0 { Why::ClicksComputedLink } else { Why::ClicksUnowned(drive.sought) }
}
