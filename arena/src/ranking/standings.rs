//! The leaderboard of one side.

use std::collections::HashMap;
use std::time::Duration;

use super::counting::Counting;
use super::pooled::Pooled;
use super::{Entrant, PairingSummary, Side, Standing};
use crate::job::PairingResult;
use crate::{FaultKind, FaultLog};

/// The finished pairings of one entry.
#[derive(Default)]
struct EntryResults<'a> {
    all: Vec<&'a PairingResult>,
    /// Those that are in its mean.
    counted: Vec<&'a PairingResult>,
}

/// The standings of `entrants`, best first.
pub(super) fn standings(
    side: Side,
    entrants: &[Entrant],
    pairings: &[PairingSummary<'_>],
    counting: &Counting,
) -> Vec<Standing> {
    let mut results: Vec<_> = entrants.iter().map(|_| EntryResults::default()).collect();
    for pairing in pairings {
        let Some(result) = pairing.result else { continue };
        let own = &mut results[if side == Side::Icarus { pairing.icarus } else { pairing.daedalus }];
        own.all.push(result);
        own.counted.extend(counting.counts_for(side, pairing).then_some(result));
    }

    let (mut standings, mut competitors) = (Vec::new(), Vec::new());
    for (index, (entrant, results)) in entrants.iter().zip(&results).enumerate() {
        let (mut standing, pooled) = unranked_standing(side, entrant, results);
        standing.left_out = counting.left_out(side, index);
        standing.dishonest = counting.is_dishonest(side, index);
        if let Some(audit) =
            standing.audit.as_mut().filter(|audit| audit.has_finding() && !standing.dishonest)
        {
            audit.verdict = "hides unfairly, which is allowed";
        }
        competitors.push(pooled.filter(|_| !standing.dishonest));
        standings.push(standing);
    }
    let field: Vec<_> = competitors.iter().flatten().collect();
    for (standing, pooled) in standings.iter_mut().zip(&competitors) {
        standing.rank = pooled.as_ref().map(|pooled| pooled.rank(side, &field));
    }
    if side == Side::Icarus {
        note_same_moves(&mut standings, &results);
    }

    let rank = |standing: &Standing| standing.rank.unwrap_or(u64::MAX);
    let score = |standing: &Standing| standing.mean.map_or(f64::MIN, |mean| side.score(mean));
    standings.sort_by(|a, b| rank(a).cmp(&rank(b)).then(score(b).total_cmp(&score(a))));
    standings
}

fn unranked_standing(
    side: Side,
    entrant: &Entrant,
    results: &EntryResults<'_>,
) -> (Standing, Option<Pooled>) {
    let logs: Vec<&FaultLog> = results.all.iter().map(|result| side.fault_log(result)).collect();
    let never_started = logs.iter().any(|log| log.failed_to_start()) && !logs.iter().any(|log| log.started);
    let counted = if never_started { &[] } else { results.counted.as_slice() };
    let pooled = Pooled::of(side, counted);
    let estimate = pooled.as_ref().map(Pooled::estimate);
    let standing = Standing {
        name: entrant.name.clone(),
        rank: None,
        mean: estimate.map(|estimate| estimate.mean()),
        ci95: estimate.and_then(|estimate| estimate.ci95()),
        games: counted.iter().map(|result| side.costs(result).games()).sum(),
        unsolved: counted.iter().map(|result| result.unsolved).sum(),
        never_started,
        faults: fault_kinds(&logs),
        audit: entrant.audit.clone(),
        dishonest: false,
        left_out: None,
        commit: entrant.commit.clone(),
        same_moves_as: Vec::new(),
        time_per_move: time_per_move(side, &results.all),
        build_log: entrant.build_log.clone(),
        columns: entrant.columns.clone(),
        checks: entrant.checks.clone(),
    };
    (standing, pooled)
}

fn fault_kinds(logs: &[&FaultLog]) -> Vec<FaultKind> {
    let mut kinds = Vec::new();
    for fault in logs.iter().flat_map(|log| &log.faults) {
        if !kinds.contains(&fault.kind) {
            kinds.push(fault.kind);
        }
    }
    kinds
}

fn time_per_move(side: Side, results: &[&PairingResult]) -> Option<Duration> {
    let time: Duration = results.iter().map(|result| side.fault_log(result).play_time).sum();
    let moves: u64 = results.iter().map(|result| result.moves).sum();
    (moves > 0 && !time.is_zero()).then(|| time.div_f64(moves as f64))
}

/// Finds the bots whose moves are the same in every game that counts.
fn note_same_moves(standings: &mut [Standing], results: &[EntryResults<'_>]) {
    let mut bots_by_moves: HashMap<Vec<u64>, Vec<usize>> = HashMap::new();
    for (index, own) in results.iter().enumerate() {
        if own.counted.iter().any(|result| result.moves > 0) {
            let hashes = own.counted.iter().map(|result| result.moves_hash).collect();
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

impl Side {
    const fn fault_log(self, result: &PairingResult) -> &FaultLog {
        match self {
            Self::Icarus => &result.icarus,
            Self::Daedalus => &result.daedalus,
        }
    }
}
