//! Splits specs among jobs, so that the longest job is as short as it can be.

use super::Timings;

/// The search ends once the longest shard is this close to a bound that no split can beat.
const NEAR_ENOUGH: f64 = 1.01;
/// How many of a shard's longest specs may be exchanged. Shorter ones hardly matter, and their pairs are many.
const EXCHANGEABLE: usize = 12;
/// Each exchange shortens the longest shard, so this only bounds the time taken.
const MAX_EXCHANGES: usize = 2_000;

/// Places in a list of durations.
type Shard = Vec<usize>;

/// `count` shards, each sorted and none empty. There must be at least as many specs.
pub fn split(specs: &[String], count: usize, timings: Option<&Timings>) -> Vec<Vec<String>> {
    // With equal durations, specs are dealt in turn, which parts those of one folder: they tend to be alike in length.
    let seconds: Vec<f64> = specs.iter().map(|spec| timings.map_or(1.0, |timings| timings.of(spec))).collect();
    let named = |mut shard: Shard| {
        shard.sort_unstable();
        shard.into_iter().map(|place| specs[place].clone()).collect()
    };
    balance(&seconds, count).into_iter().map(named).collect()
}

/// Deals the longest first, which can be a third off the best, and then exchanges specs between shards.
fn balance(seconds: &[f64], count: usize) -> Vec<Shard> {
    let mut longest_first: Shard = (0..seconds.len()).collect();
    longest_first.sort_by(|&a, &b| seconds[b].total_cmp(&seconds[a]));
    let (mut shards, mut loads) = (vec![Shard::new(); count], vec![0.0_f64; count]);
    for place in longest_first {
        let lighter =
            |&a: &usize, &b: &usize| loads[a].total_cmp(&loads[b]).then(shards[a].len().cmp(&shards[b].len()));
        let Some(lightest) = (0..count).min_by(lighter) else { break };
        shards[lightest].push(place);
        loads[lightest] += seconds[place];
    }
    let bound = seconds.iter().copied().fold(seconds.iter().sum::<f64>() / count as f64, f64::max);
    for _ in 0..MAX_EXCHANGES {
        shards.sort_by(|a, b| load(b, seconds).total_cmp(&load(a, seconds)));
        let Some((longest, others)) = shards.split_first_mut() else { break };
        let is_done = load(longest, seconds) <= bound * NEAR_ENOUGH;
        if is_done || !others.iter_mut().rev().any(|other| exchange(longest, other, seconds)) {
            break;
        }
    }
    shards
}

/// Swaps up to two specs of each shard, if that brings their lengths closer.
fn exchange(long: &mut Shard, short: &mut Shard, seconds: &[f64]) -> bool {
    let gap = load(long, seconds) - load(short, seconds);
    let (ours, theirs) = (handfuls(long), handfuls(short));
    // Less than a millisecond is rounding, on which two shards could swap for ever.
    let (mut best, mut best_gap) = (None, gap - 1e-3);
    for given in &ours {
        for taken in &theirs {
            let new_gap = (gap - 2.0 * (load(given, seconds) - load(taken, seconds))).abs();
            if new_gap < best_gap {
                (best, best_gap) = (Some((given, taken)), new_gap);
            }
        }
    }
    let Some((given, taken)) = best else { return false };
    for (shard, leaving, coming) in [(long, given, taken), (short, taken, given)] {
        shard.retain(|place| !leaving.contains(place));
        shard.extend(coming);
        shard.sort_by(|&a, &b| seconds[b].total_cmp(&seconds[a]));
    }
    true
}

/// Each way to take none, one or two of a shard's longest specs.
fn handfuls(shard: &[usize]) -> Vec<Shard> {
    let longest = &shard[..shard.len().min(EXCHANGEABLE)];
    let mut handfuls = vec![Shard::new()];
    for (index, &first) in longest.iter().enumerate() {
        handfuls.push(vec![first]);
        handfuls.extend(longest[index + 1..].iter().map(|&second| vec![first, second]));
    }
    handfuls
}

fn load(shard: &[usize], seconds: &[f64]) -> f64 {
    shard.iter().map(|&place| seconds[place]).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_within_a_tenth(seconds: &[f64], count: usize, best: f64) {
        let shards = balance(seconds, count);
        let mut places = shards.concat();
        places.sort_unstable();
        assert_eq!(places, Vec::from_iter(0..seconds.len()));
        assert!(shards.len() == count && shards.iter().all(|shard| !shard.is_empty()), "{shards:?}");
        let longest = shards.iter().map(|shard| load(shard, seconds)).fold(0.0, f64::max);
        assert!(longest <= best * 1.1, "{longest} against {best}, for {count} shards of {seconds:?}");
    }

    /// The shortest longest shard, by trying every split that could beat `best`.
    fn best_of_all(seconds: &[f64], loads: &mut [f64], mut best: f64) -> f64 {
        let Some((first, rest)) = seconds.split_first() else { return loads.iter().copied().fold(0.0, f64::max) };
        for shard in 0..loads.len() {
            if loads[shard] + first < best && !loads[..shard].contains(&loads[shard]) {
                loads[shard] += first;
                best = best.min(best_of_all(rest, loads, best));
                loads[shard] -= first;
            }
        }
        best
    }

    #[test]
    fn small_suites_are_within_a_tenth_of_the_best_split() {
        for seed in 0..1_000 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (count, least) = (random.usize(1..=5), random.u32(0..60));
            let seconds: Vec<f64> = (0..random.usize(count..=11)).map(|_| random.u32(least..100).into()).collect();
            assert_within_a_tenth(&seconds, count, best_of_all(&seconds, &mut vec![0.0; count], f64::MAX));
        }
    }

    #[test]
    fn large_suites_are_within_a_tenth_of_a_perfect_split() {
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (count, most) = (random.usize(2..=32), random.usize(2..=8));
            let mut seconds = Vec::new();
            for _ in 0..count {
                let mut cuts: Vec<u32> = (0..random.usize(1..most)).map(|_| random.u32(0..=600)).collect();
                cuts.extend([0, 600]);
                cuts.sort_unstable();
                seconds.extend(cuts.array_windows().map(|[start, end]| f64::from(end - start)));
            }
            assert_within_a_tenth(&seconds, count, 600.0);
        }
    }

    #[test]
    fn the_worst_case_for_dealing_the_longest_first_is_mended() {
        for count in 2..=32_u32 {
            let seconds: Vec<f64> =
                (count..2 * count).flat_map(|size| [size; 2]).chain([count]).map(f64::from).collect();
            assert_within_a_tenth(&seconds, count as usize, f64::from(3 * count));
        }
    }
}
