//! Visits and clicks whose target is not known: what the next steps say of where they land.

use base::ids::IdSet;
use base::pattern::HOLE;
use facts::url::Url;
use facts::{Drive, ElementKind, Leap, LeapKind, Method, SoughtId, SoughtKind, UrlUse};

use super::{Exit, Onward, Walk};
use crate::graph::routes::{Route, RouteId, RouteKind};
use crate::reach::exits::ExitKind;
use crate::reach::owners::Firmness;
use crate::reach::{Arrival, Cause, Means, Owner, Why};

/// What fewer screens share may be their content.
const MIN_FRAMED_SCREENS: usize = 5;

/// A visit that no known route accounts for.
pub struct Stray<'a> {
    pub visit: &'a UrlUse,
    /// None where it is computed.
    pub url: Option<Url>,
    pub why: String,
}

impl<'a> Walk<'a> {
    pub(super) fn land_strays(&mut self) {
        for Stray { visit, url, why } in std::mem::take(&mut self.strays) {
            let is_this = |leap: &&Leap| leap.at == visit.at && leap.url() == Some(&visit.pattern);
            let leaps: Vec<_> = self.trace.leaps.iter().filter(is_this).collect();
            let landed = leaps.iter().filter(|leap| self.land(leap)).count();
            let has_landed = !leaps.is_empty() && landed == leaps.len();
            self.goes_by_data |= !has_landed || !leaps.iter().all(|leap| self.lands_by_a_rewrite(leap));
            // Middleware looks such a URL up, and serves a record's page for it.
            if !has_landed && (url.is_none() || self.rewrites.is_empty()) {
                self.go_blind(visit.at, why);
            }
        }
    }

    /// Any other landing may rest on a text that a record's data has too.
    fn lands_by_a_rewrite(&self, leap: &Leap) -> bool {
        let Some((routes, _)) = self.landing(leap) else { return false };
        self.rewrites.iter().flat_map(|exit| exit.fixed_destinations()).any(|route| routes.contains(route))
    }

    /// Whether the routes that a visit may reach are now known.
    fn land(&mut self, leap: &Leap) -> bool {
        let (reach, landing) = (self.reach, self.landing(leap));
        let published: Vec<_> = reach.published.items(()).iter().copied().filter(|route| self.is_ours(route)).collect();
        let is_mail_link = matches!(leap.kind, LeapKind::MailLink(_)) && !published.is_empty();
        if is_mail_link {
            for &route in &published {
                let arrival = Arrival::new(Means::MailLink, Cause::Route(None), leap.at);
                self.pass_by(route, arrival, Onward::Follow);
            }
        }
        let Some((routes, cause)) = landing else { return is_mail_link };
        let mut passed: Vec<_> = published.into_iter().chain(reach.forwarders.items(None).iter().copied()).collect();
        let mut pending = routes.clone();
        while let Some(route) = pending.pop() {
            for &earlier in reach.forwarders.items(Some(route)) {
                if !passed.contains(&earlier) {
                    passed.push(earlier);
                    pending.extend(reach.stages[earlier].shows_nothing.then_some(earlier));
                }
            }
        }
        passed.into_iter().for_each(|route| self.doubt(route, leap.at, Why::UnknownVisit));
        for &route in &routes {
            let means = if matches!(cause, Cause::Url(_)) { Means::Mention } else { Means::Evidence };
            let arrival = Arrival::new(means, cause.clone(), leap.at);
            if routes.len() == 1 { self.arrive(route, arrival) } else { self.doubt(route, leap.at, Why::UnknownVisit) }
        }
        true
    }

    /// The routes of the URL that is then expected, or the homes of the most telling thing that is then found.
    fn landing(&self, leap: &Leap) -> Option<(Vec<RouteId>, Cause)> {
        let routes = &self.model.graph.routes;
        let by_url = leap.expected.iter().filter_map(|pattern| {
            let (url, is_open) = (Url::parse(pattern).filter(Url::has_name)?, pattern.ends_with(HOLE));
            let mut found = routes.find(&url, Method::Get, &|route| self.is_ours(route));
            if is_open {
                found.routes.extend(routes.below(&url, |route| route.kind == RouteKind::Screen));
            }
            found.is_exact.then(|| (found.routes, Cause::Url(url.to_string().into())))
        });
        let by_markup = leap.found.iter().filter(|&&sought| !self.has_a_rival(sought)).filter_map(|&sought| {
            let whereabouts = self.whereabouts(sought);
            // Data may equal any string, but no test id.
            let enough = if sought.kind == SoughtKind::TestId { Firmness::String } else { Firmness::Whole };
            if whereabouts.firmest < enough || whereabouts.is_in_shell || sought.kind == SoughtKind::Class {
                return None;
            }
            // A not-found page stands in for any screen, but is shown only where it is the screen.
            let is_fallback = |home: &RouteId| {
                home.kind == RouteKind::Layout
                    && whereabouts.homes.iter().any(|other| other.is_not_found_page && other.file == home.file)
            };
            let homes = whereabouts.homes.iter().copied().filter(|home| !is_fallback(home));
            let screens: Vec<_> = homes.flat_map(|home| routes.family(home)).collect();
            (!screens.is_empty()).then_some((screens, Cause::Sought(sought)))
        });
        by_url.chain(by_markup).min_by_key(|(routes, _)| routes.len())
    }

    /// Whether something that may stand elsewhere in the app will do in its place.
    fn has_a_rival(&self, sought: SoughtId) -> bool {
        let drives = &self.trace.drives[self.trace.drives.partition_point(|drive| drive.sought < sought)..];
        let is_beside_it = |owner: &Owner| self.reach.owners(sought).iter().any(|own| own.node == owner.node);
        let is_only_there = |&other: &SoughtId| {
            let owners = self.reach.owners(other);
            !owners.is_empty() && owners.iter().all(is_beside_it)
        };
        let mut others = drives.iter().take_while(|drive| drive.sought == sought).flat_map(Drive::alternatives);
        others.any(|names| !names.iter().any(is_only_there))
    }

    /// Where the clicks on a class land, if the next steps say so for each of them.
    pub(super) fn landings_of(&self, class: SoughtId) -> Option<IdSet<Route>> {
        let mut clicks = self.trace.leaps.iter().filter(|leap| leap.kind == LeapKind::ClassClick(class)).peekable();
        clicks.peek()?;
        let landings = clicks.map(|click| Some(self.landing(click)?.0)).collect::<Option<Vec<_>>>()?;
        Some(landings.into_iter().flatten().collect())
    }

    /// A link's destinations, or none if it cannot end at any of `landing`.
    pub(super) fn on_the_way<'d>(&self, destinations: &'d [RouteId], landing: Option<&IdSet<Route>>) -> &'d [RouteId] {
        // A link that opens no screen may be a download, which leaves the page as it is.
        let opens_a_screen = destinations.iter().any(|route| route.kind == RouteKind::Screen);
        let Some(landing) = landing.filter(|_| opens_a_screen) else { return destinations };
        let (mut first, mut pending, mut seen) = (destinations.iter().copied(), Vec::new(), IdSet::default());
        while let Some(route) = first.next().or_else(|| pending.pop()) {
            let forwards_to = &self.reach.stages[route].forwards_to;
            if landing.contains(route) || forwards_to.contains(&None) {
                return destinations;
            }
            pending.extend(forwards_to.iter().flatten().filter(|&&next| seen.insert(next)));
        }
        &[]
    }

    pub(super) fn frames_most_screens(&self, node: facts::Node) -> bool {
        let showing = self.reach.hosts(node).filter(|route| route.kind == RouteKind::Screen).count();
        showing >= MIN_FRAMED_SCREENS && showing * 4 > self.model.graph.routes.screens().len() * 3
    }

    /// A control that is not named may set off any navigation of the screens' own, or go to a screen that they hand on,
    /// as to a command palette. The next steps may say which.
    pub(super) fn doubt_presses(&mut self) {
        let mut presses = self.trace.leaps.iter().filter(|leap| leap.kind == LeapKind::Press).peekable();
        if presses.peek().is_some() {
            let ways = [&self.navigations, &self.handed].map(|exits| self.outside_the_frame(exits)).concat();
            presses.for_each(|leap| self.doubt_exits(leap, ways.clone(), Why::PressesNameless));
        }
    }

    /// So may a hotkey, for which the frame and the shell listen too.
    pub(super) fn doubt_hotkeys(&mut self) {
        let mut hotkeys = self.trace.leaps.iter().filter(|leap| leap.kind == LeapKind::Hotkey).peekable();
        if hotkeys.peek().is_some() {
            let is_handed = |exit: &&Exit| {
                matches!(exit.kind, ExitKind::Mention | ExitKind::Echo)
                    && !exit.is_published
                    && exit.leads_to_a_screen()
            };
            let in_shell = self.shell.exits.iter().map(|exit| &**exit).filter(is_handed).map(|exit| (None, exit));
            let ways = Vec::from_iter(self.navigations.iter().chain(&self.handed).copied().chain(in_shell));
            hotkeys.for_each(|leap| self.doubt_exits(leap, ways.clone(), Why::PressesHotkey));
        }
    }

    /// The shell may send any visitor on, unless the next steps show that it did not.
    pub(super) fn doubt_redirects_of_the_shell(&mut self) {
        let exits: Vec<_> = self.reach.shell.value().redirects.iter().map(|exit| (None, &**exit)).collect();
        for leap in self.trace.leaps.iter().filter(|leap| leap.url().is_some() && !exits.is_empty()) {
            self.doubt_exits(leap, exits.clone(), Why::MayBeSentOn);
        }
    }

    /// A link whose name is computed may be any link in sight, unless the next steps say which.
    pub(super) fn doubt_computed_links(&mut self) {
        for leap in &self.trace.leaps {
            let LeapKind::Click { key, is_enclosed } = leap.kind else { continue };
            let labels_a_link =
                key.is_some_and(|key| self.reach.owners(key).iter().any(|owner| !owner.links.is_empty()));
            if labels_a_link {
                continue;
            }
            // The frame's links are taken where the frame owns what the link is looked for in.
            let links = if is_enclosed { self.outside_the_frame(&self.links) } else { self.links.clone() };
            self.doubt_exits(leap, links, Why::ClicksComputedLink);
        }
    }

    /// What no file names may be any link or button of the screens' own, unless the next steps say which.
    pub(super) fn doubt_wordless_clicks(&mut self) {
        for leap in &self.trace.leaps {
            let LeapKind::WordlessClick { names, kind } = &leap.kind else { continue };
            if names.iter().all(|&name| self.is_unowned(name)) {
                let mut exits = self.outside_the_frame(&[&self.navigations[..], &self.unlabelled_links].concat());
                exits.extend(match kind {
                    ElementKind::Field | ElementKind::Button => Vec::new(),
                    // A text around it that no file owns is data, and so no part of the frame.
                    ElementKind::Link if names.iter().any(|name| name.kind != SoughtKind::Text) => self.links.clone(),
                    ElementKind::Link | ElementKind::Any => self.outside_the_frame(&self.links),
                });
                self.doubt_exits(leap, exits, names.last().copied().map_or(Why::PressesNameless, Why::ClicksUnowned));
            }
        }
    }

    pub(super) fn outside_the_frame(&self, exits: &[(Option<RouteId>, &'a Exit)]) -> Vec<(Option<RouteId>, &'a Exit)> {
        exits.iter().copied().filter(|(from, exit)| from.is_some() && !self.frames_most_screens(exit.node)).collect()
    }

    /// Of where the exits lead, only what is on the way to the leap's landing, if that is known.
    fn doubt_exits(&mut self, leap: &'a Leap, exits: Vec<(Option<RouteId>, &'a Exit)>, why: Why) {
        if exits.is_empty() {
            return;
        }
        let landing = self.landing(leap).map(|(routes, _)| IdSet::from_iter(routes));
        for (from, exit) in exits {
            for &route in self.on_the_way(&exit.destinations(self.model, from), landing.as_ref()) {
                self.doubt(route, leap.at, why);
            }
        }
    }
}
