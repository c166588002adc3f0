//! What the moves of whole results show: how fast an entry is, and who plays alike.

use std::collections::HashMap;
use std::time::Duration;

use labyrinth_rules::Role;

use super::Standing;
use crate::job::PairingResult;

pub(super) fn time_per_move(role: Role, results: &[&PairingResult]) -> Option<Duration> {
    let time: Duration = results.iter().map(|result| result.log(role).play_time).sum();
    let moves: u64 = results.iter().map(|result| result.moves).sum();
    (moves > 0 && !time.is_zero()).then(|| time.div_f64(moves as f64))
}

/// Finds the bots whose moves are the same in all of their `results`.
pub(super) fn note_same_moves(standings: &mut [Standing], results: &[Vec<&PairingResult>]) {
    let mut bots_by_moves: HashMap<Vec<u64>, Vec<usize>> = HashMap::new();
    for (index, results) in results.iter().enumerate() {
        if results.iter().any(|result| result.moves > 0) {
            let hashes = results.iter().map(|result| result.moves_hash).collect();
            bots_by_moves.entry(hashes).or_default().push(index);
        }
    }
    for group in bots_by_moves.values() {
        for &index in group {
            let others = group.iter().filter(|&&other| other != index);
            standings[index].same_moves_as = others.map(|&other| standings[other].name.clone()).collect();
        }
    }
}
