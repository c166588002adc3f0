//! Places by mean, and the range of places that luck allows.

use labyrinth_rules::Role;

use crate::stats::{ROUNDING, Sample};

pub(super) struct Place {
    /// One more than the number of better means.
    pub(super) rank: u64,
    /// The best and the worst place, if only the significant differences are trusted.
    pub(super) range: [u64; 2],
}

/// Turns a mean into a number of which more is better.
pub(super) const fn merit(role: Role, mean: f64) -> f64 {
    match role {
        Role::Icarus => -mean,
        Role::Daedalus => mean,
    }
}

/// The place of each of `samples`, in their order.
pub(super) fn places(role: Role, samples: &[&Sample]) -> Vec<Place> {
    let count = samples.len();
    // Allowing for every pair makes all ranges hold at once, 95% of the time.
    let pairs = count * count.saturating_sub(1) / 2;
    let mut places: Vec<_> = samples.iter().map(|_| Place { rank: 1, range: [1, count as u64] }).collect();
    for (better, better_sample) in samples.iter().enumerate() {
        for (worse, worse_sample) in samples.iter().enumerate() {
            if merit(role, better_sample.mean() - worse_sample.mean()) < ROUNDING {
                continue;
            }
            places[worse].rank += 1;
            if better_sample.minus(worse_sample).is_significant_among(pairs) {
                places[worse].range[0] += 1;
                places[better].range[1] -= 1;
            }
        }
    }
    places
}
