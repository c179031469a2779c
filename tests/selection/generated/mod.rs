//! On generated apps whose true edges are known, no needed spec is ever left out.

mod shop;

use self::shop::{Router, Shop};
use super::fixture::Change::{Edit, File};
use super::fixture::{files, name};
use super::memory::Revision;
use super::wander::wander;
use crate::support::column;

const APPS: u64 = 3;
const CHANGES: usize = 10;
const RANDOM_STEPS: usize = 15;

fn check(router: Router) {
    let (mut selective, mut needed_in_all) = (0, 0);
    for seed in (0..APPS).map(|number| number * 10 + router as u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let shop = Shop::generate(router, &mut random);
        let start = Revision::new(files(&[shop.runner, &shop.fixture]));
        wander(&start, seed, RANDOM_STEPS);
        for unit in random.choose_multiple(&shop.units, CHANGES) {
            let edited = format!("{}0", unit.token);
            let (change, needed) = if random.bool() {
                (File(&unit.file), shop.specs_needing(|other| other.file == unit.file))
            } else {
                (Edit(&unit.file, &unit.token, &edited), shop.specs_needing(|other| other.token == unit.token))
            };
            let answer = match change {
                File(path) => start.answer_for(path),
                _ => start.updated(change.applied_to(&start.files)).answer_since(&start),
            };
            if answer["run_all"] == true {
                continue;
            }
            // The Safety Net would hide a miss, so only the impacted specs count.
            let impacted: Vec<_> = column(&answer["impacted"], "spec").into_iter().map(name).collect();
            let missed: Vec<_> = needed.iter().filter(|spec| !impacted.contains(spec)).collect();
            assert!(missed.is_empty(), "seed {seed}: {change:?} misses {missed:?} in\n{}", shop.fixture);
            selective += usize::from(impacted.len() < shop::SPECS);
            needed_in_all += needed.len();
        }
    }
    let changes = APPS as usize * CHANGES;
    assert!(selective * 2 >= changes, "only {selective} of {changes} changes skipped a spec");
    assert!(needed_in_all >= selective, "the apps have too few edges to prove anything");
}

#[test]
fn next_app() {
    check(Router::NextApp);
}

#[test]
fn next_pages() {
    check(Router::NextPages);
}

#[test]
fn remix() {
    check(Router::Remix);
}

#[test]
fn jsx_routes() {
    check(Router::Jsx);
}

#[test]
fn lazy_route_objects() {
    check(Router::Objects);
}
