//! Puts a file's edges in order, and keeps one for each spec, signal and value.

use std::sync::Arc;

use super::Edge;

/// Sorted by spec, signal and value. Of equal edges, the first with the highest tier stays. A guess counts only for a
/// spec that has no other edge.
pub fn settled(mut edges: Vec<Edge>, guesses: Vec<Edge>) -> Vec<Edge> {
    let specs = edges.iter().chain(&guesses).map(|edge| edge.spec.index() + 1).max().unwrap_or(0);
    let mut is_traced = vec![false; specs];
    edges.iter().for_each(|edge| is_traced[edge.spec.index()] = true);
    edges.extend(guesses.into_iter().filter(|guess| !is_traced[guess.spec.index()]));

    // Many edges in a row share a lead, so only the runs need be compared.
    let mut runs: Vec<_> = edges.chunk_by(|a, b| Arc::ptr_eq(&a.reason, &b.reason)).collect();
    runs.sort_by_key(|run| identity(run));
    let mut by_spec: Vec<Vec<(usize, &Edge)>> = vec![Vec::new(); specs];
    for (rank, alike) in runs.chunk_by(|a, b| identity(a) == identity(b)).enumerate() {
        for edge in alike.iter().copied().flatten() {
            let own = &mut by_spec[edge.spec.index()];
            match own.last_mut().filter(|(last, _)| *last == rank) {
                Some((_, kept)) if edge.tier > kept.tier => *kept = edge,
                Some(_) => {}
                None => own.push((rank, edge)),
            }
        }
    }
    by_spec.into_iter().flatten().map(|(_, edge)| edge.clone()).collect()
}

fn identity(run: &[Edge]) -> impl Ord {
    (run[0].reason.signal, &run[0].reason.value)
}
