//! Puts functions that are alike side by side, where a repeat costs Brotli the fewest bits.

use std::collections::HashMap;

/// Two functions are as alike as the runs of this many bytes that they share.
const RUN_BYTES: usize = 6;
/// A run that is in more functions than this says nothing about them.
const COMMON_RUN: usize = 1_000;
/// How much a function's pull weakens with each one that is placed after it.
const FADE: f32 = 0.95;

/// Gives each function's place. The next is always the one most like those just before it.
pub fn by_likeness(bodies: &[&[u8]]) -> Vec<usize> {
    let runs = Vec::from_iter(bodies.iter().map(|body| distinct_runs(body)));
    let mut holders: HashMap<&[u8], Vec<usize>> = HashMap::new();
    for (function, own) in runs.iter().enumerate() {
        for run in own {
            holders.entry(run).or_default().push(function);
        }
    }
    // A placed function's pull is minus infinity, which neither fading nor adding changes.
    let mut pulls = vec![0.0_f32; bodies.len()];
    let mut places = vec![0; bodies.len()];
    for place in 0..bodies.len() {
        let (mut next, mut strongest) = (0, f32::NEG_INFINITY);
        for (function, pull) in pulls.iter_mut().enumerate() {
            if *pull > strongest {
                (next, strongest) = (function, *pull);
            }
            *pull *= FADE;
        }
        (places[next], pulls[next]) = (place, f32::NEG_INFINITY);
        let shared = runs[next].iter().map(|run| &holders[run]);
        for others in shared.filter(|others| others.len() < COMMON_RUN) {
            let rarity = (others.len() as f32).sqrt().recip();
            for &other in others {
                pulls[other] += rarity / runs[other].len() as f32;
            }
        }
    }
    places
}

fn distinct_runs(body: &[u8]) -> Vec<&[u8]> {
    let mut runs = Vec::from_iter(body.windows(RUN_BYTES));
    runs.sort_unstable();
    runs.dedup();
    runs
}
