//! The leaderboard of one side.

use std::collections::HashMap;
use std::time::Duration;

use labyrinth_rules::Role;

use super::counting::Counting;
use super::pooled::Pooled;
use super::teams::{Adjustment, Expectations, Means};
use super::{Entrant, Finished, Standing, Summary};
use crate::job::PairingResult;
use crate::{FaultKind, FaultLog};

/// The finished pairings of one entry.
struct EntryResults<'a> {
    all: Vec<&'a PairingResult>,
    /// Those that are in its mean.
    counted: Vec<&'a PairingResult>,
}

/// The standings of `entrants`, best first.
pub(super) fn standings<S: Summary>(
    side: Role,
    [entrants, opponents]: [&[Entrant]; 2],
    pairings: &[Finished<'_, S>],
    counting: &Counting,
) -> Vec<Standing> {
    let mut played: Vec<Vec<(usize, &S)>> = vec![Vec::new(); entrants.len()];
    for &(icarus, daedalus, result) in pairings {
        let (own, opponent) = if side == Role::Icarus { (icarus, daedalus) } else { (daedalus, icarus) };
        played[own].push((opponent, result));
    }
    let is_counted =
        |opponent: usize, result: &S| counting.counts_for(side, opponent) && result.games(side) > 0;
    let means_of = |index: usize| -> Means {
        let counted = played[index].iter().filter(|&&(opponent, result)| is_counted(opponent, result));
        counted.filter_map(|&(opponent, result)| Some((opponent, result.mean(side)?))).collect()
    };
    let expectations = Expectations::new(entrants, opponents, means_of);

    let (mut standings, mut competitors, mut moves) = (Vec::new(), Vec::new(), Vec::new());
    for (index, entrant) in entrants.iter().enumerate() {
        // Compact results are expanded for one entry at a time.
        let whole: Vec<_> = played[index].iter().map(|(_, result)| result.as_result(side)).collect();
        let counted =
            played[index].iter().zip(&whole).filter(|&(&(opponent, result), _)| is_counted(opponent, result));
        let results = EntryResults {
            all: whole.iter().map(AsRef::as_ref).collect(),
            counted: counted.map(|(_, result)| result.as_ref()).collect(),
        };
        moves.push(moves_hashes(&results));
        let adjustment =
            expectations.as_ref().and_then(|expectations| expectations.adjustment(&means_of(index)));
        let (mut standing, pooled) =
            unranked_standing(side, entrant, &results, &adjustment.unwrap_or_default());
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
    if side == Role::Icarus {
        note_same_moves(&mut standings, moves);
    }

    let rank = |standing: &Standing| standing.rank.unwrap_or(u64::MAX);
    let score = |standing: &Standing| standing.mean.map_or(f64::MIN, |mean| super::pooled::merit(side, mean));
    standings.sort_by(|a, b| rank(a).cmp(&rank(b)).then(score(b).total_cmp(&score(a))));
    standings
}

fn unranked_standing(
    side: Role,
    entrant: &Entrant,
    results: &EntryResults<'_>,
    adjustment: &Adjustment,
) -> (Standing, Option<Pooled>) {
    let logs: Vec<&FaultLog> = results.all.iter().map(|result| result.fault_log(side)).collect();
    let never_started = logs.iter().any(|log| log.failed_to_start()) && !logs.iter().any(|log| log.started);
    let counted = if never_started { &[] } else { results.counted.as_slice() };
    let pooled = Pooled::of(side, counted, adjustment);
    let estimate = pooled.as_ref().map(Pooled::estimate);
    let standing = Standing {
        name: entrant.name.clone(),
        rank: None,
        mean: estimate.map(|estimate| estimate.mean()),
        ci95: estimate.and_then(|estimate| estimate.ci95()),
        games: counted.iter().map(|result| result.costs(side).games()).sum(),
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

fn time_per_move(side: Role, results: &[&PairingResult]) -> Option<Duration> {
    let time: Duration = results.iter().map(|result| result.fault_log(side).play_time).sum();
    let moves: u64 = results.iter().map(|result| result.moves).sum();
    (moves > 0 && !time.is_zero()).then(|| time.div_f64(moves as f64))
}

/// None if no move is known.
fn moves_hashes(results: &EntryResults<'_>) -> Option<Vec<u64>> {
    let has_moves = results.counted.iter().any(|result| result.moves > 0);
    has_moves.then(|| results.counted.iter().map(|result| result.moves_hash).collect())
}

/// Finds the bots whose moves are the same in every game that counts.
fn note_same_moves(standings: &mut [Standing], moves: Vec<Option<Vec<u64>>>) {
    let mut bots_by_moves: HashMap<Vec<u64>, Vec<usize>> = HashMap::new();
    for (index, hashes) in moves.into_iter().enumerate() {
        if let Some(hashes) = hashes {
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
