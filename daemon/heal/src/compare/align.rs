//! Pairs the parts of an old list with those of a new one, in order.

use super::step::{Role, Step};
use crate::syntax::hash_of;

/// Longer stretches of differing parts are not paired, so all of them count as removed and added.
const MAX_COMPARISONS: usize = 4_000_000;

pub enum Pairing<'a> {
    Both(&'a Step, &'a Step),
    /// What was removed and what was added between two pairs.
    Gap(&'a [Step], &'a [Step]),
}

/// The pairing with the most likeness in all. Pairing equal parts first would not do: where `nth(4)`, `nth(5)`
/// became `nth(5)`, `nth(6)`, it would see a step dropped and a step added.
pub fn align<'a>(old: &'a [Step], new: &'a [Step]) -> Vec<Pairing<'a>> {
    let same = |(old, new): &(&Step, &Step)| old.hash == new.hash;
    let front = old.iter().zip(new).take_while(same).count();
    let (old, new) = (&old[front..], &new[front..]);
    let back = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
    let (old, new) = (&old[..old.len() - back], &new[..new.len() - back]);
    if old.len() * new.len() > MAX_COMPARISONS {
        return vec![Pairing::Gap(old, new)];
    }

    let (old_traits, new_traits): (Vec<_>, Vec<_>) =
        (old.iter().map(traits).collect(), new.iter().map(traits).collect());
    let likeness = |i: usize, j: usize| likeness(&old_traits[i], &new_traits[j]);
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for i in (0..old.len()).rev() {
        for j in (0..new.len()).rev() {
            best[i][j] = (best[i + 1][j + 1] + likeness(i, j)).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }

    let mut pairings = Vec::new();
    let (mut i, mut j, mut gap) = (0, 0, (0, 0));
    while i < old.len() && j < new.len() {
        if likeness(i, j) > 0 && best[i][j] == best[i + 1][j + 1] + likeness(i, j) {
            pairings.push(Pairing::Gap(&old[gap.0..i], &new[gap.1..j]));
            pairings.push(Pairing::Both(&old[i], &new[j]));
            (i, j, gap) = (i + 1, j + 1, (i + 1, j + 1));
        } else if best[i][j] == best[i + 1][j] {
            i += 1;
        } else {
            j += 1;
        }
    }
    pairings.push(Pairing::Gap(&old[gap.0..], &new[gap.1..]));
    pairings
}

struct Traits {
    hash: u64,
    shape: u64,
    /// Parts of different families are never paired.
    family: u64,
    /// A test's title, or the element that a step is about.
    subject: Option<u64>,
}

fn traits(step: &Step) -> Traits {
    let family = match step.role {
        Role::Section => hash_of("section"),
        Role::Check { .. } => hash_of("check"),
        Role::Wait { sleep } => hash_of((sleep, calls(step))),
        _ if step.asserts() => hash_of((&step.label, "asserts")),
        _ => hash_of((&step.label, calls(step))),
    };
    let subject = match step.role {
        Role::Section => step.children.first().map(|title| title.hash),
        _ => step.element().map(|element| element.hash),
    };
    Traits { hash: step.hash, shape: step.shape, family, subject }
}

/// What a statement calls, apart from its locators, waits and arguments.
fn calls(step: &Step) -> Vec<&str> {
    let chain = step.parts().find(|part| matches!(part.role, Role::Chain)).filter(|_| !step.label.ends_with("()"));
    let links = chain.into_iter().flat_map(|chain| &chain.children);
    links.filter(|link| link.label.ends_with("()") && !link.only_waits()).map(|link| link.label.as_str()).collect()
}

fn likeness(old: &Traits, new: &Traits) -> u32 {
    let same_subject = u32::from(old.subject.is_some() && old.subject == new.subject);
    match () {
        () if old.hash == new.hash => 8,
        () if old.shape == new.shape => 6 + same_subject,
        () if old.family == new.family => 2 + 3 * same_subject,
        () => 0,
    }
}
