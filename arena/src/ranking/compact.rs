//! A pairing's result in a sixth of the memory, for rankings of very many.

use std::borrow::Cow;
use std::sync::LazyLock;

use labyrinth_rules::Role;

use super::Summary;
use crate::job::PairingResult;
use crate::stats::Groups;
use crate::{FaultKind, FaultLog, Method};

const MAX_GROUPS: usize = 50;

static NO_FAULTS: LazyLock<FaultLog> = LazyLock::new(FaultLog::builtin);

/// What [`rank_compact`](super::rank_compact) needs of a pairing. Its costs are right to seven digits.
#[derive(Clone, Debug)]
pub struct CompactResult {
    for_icarus: CompactGroups,
    /// None if they are those of Icarus, as they nearly always are.
    for_daedalus: Option<Box<CompactGroups>>,
    /// Of Icarus and of Daedalus, without their texts.
    faults: Option<Box<[FaultLog; 2]>>,
    unsolved: u64,
    loss_cost: Option<u32>,
}

/// The games are taken to be spread evenly over the groups. That is untrue only if some are void,
/// and such a pairing is in no interval of Icarus.
#[derive(Clone, Debug)]
struct CompactGroups {
    games: u64,
    totals: Box<[f32]>,
}

impl CompactGroups {
    fn new(groups: &Groups) -> Self {
        let mut totals = vec![0.0; groups.totals().len().min(MAX_GROUPS)];
        for (group, total) in groups.totals().enumerate() {
            totals[group % MAX_GROUPS] += total;
        }
        Self { games: groups.games(), totals: totals.into_iter().map(|total: f64| total as f32).collect() }
    }

    fn expand(&self) -> Groups {
        Groups::even(self.games, self.totals.iter().map(|&total| total.into()))
    }
}

impl CompactResult {
    /// Keeps what a ranking needs of `result`.
    pub fn new(result: &PairingResult) -> Self {
        let without_texts = |log: &FaultLog| FaultLog {
            started: log.started,
            faults: log.faults.iter().map(|fault| fault.kind.because("")).collect(),
            ..FaultLog::default()
        };
        let logs = [&result.icarus, &result.daedalus];
        let has_faults = logs.iter().any(|log| !log.faults.is_empty());
        let costs_differ = result.for_daedalus != result.for_icarus;
        Self {
            for_icarus: CompactGroups::new(&result.for_icarus),
            for_daedalus: costs_differ.then(|| Box::new(CompactGroups::new(&result.for_daedalus))),
            faults: has_faults.then(|| Box::new(logs.map(without_texts))),
            unsolved: result.unsolved,
            loss_cost: result.loss_cost,
        }
    }

    /// The mean cost of the games that are not void.
    pub fn icarus_mean(&self) -> Option<f64> {
        self.mean(Role::Icarus)
    }

    /// What a game earned Daedalus on average.
    pub fn daedalus_mean(&self) -> Option<f64> {
        self.mean(Role::Daedalus)
    }

    /// The kinds of the faults of Icarus.
    pub fn icarus_faults(&self) -> Vec<FaultKind> {
        self.fault_log(Role::Icarus).faults.iter().map(|fault| fault.kind).collect()
    }

    /// The kinds of the faults of Daedalus.
    pub fn daedalus_faults(&self) -> Vec<FaultKind> {
        self.fault_log(Role::Daedalus).faults.iter().map(|fault| fault.kind).collect()
    }

    /// The games that are not void, and in which the treasure was not reached.
    pub const fn unsolved(&self) -> u64 {
        self.unsolved
    }

    fn costs(&self, side: Role) -> &CompactGroups {
        self.for_daedalus.as_deref().filter(|_| side == Role::Daedalus).unwrap_or(&self.for_icarus)
    }
}

impl Summary for CompactResult {
    fn games(&self, side: Role) -> u64 {
        self.costs(side).games
    }

    fn total(&self, side: Role) -> f64 {
        self.costs(side).totals.iter().map(|&total| f64::from(total)).sum()
    }

    fn fault_log(&self, side: Role) -> &FaultLog {
        self.faults.as_ref().map_or(&NO_FAULTS, |logs| &logs[side as usize])
    }

    fn as_result(&self, side: Role) -> Cow<'_, PairingResult> {
        let mut result = PairingResult::new(Method::Games);
        (result.unsolved, result.loss_cost) = (self.unsolved, self.loss_cost);
        let (costs, log) = match side {
            Role::Icarus => (&mut result.for_icarus, &mut result.icarus),
            Role::Daedalus => (&mut result.for_daedalus, &mut result.daedalus),
        };
        (*costs, *log) = (self.costs(side).expand(), self.fault_log(side).clone());
        Cow::Owned(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::job::{DaedalusSpec, IcarusSpec, Job, JobResult, Task};
    use crate::ranking::{Entrant, PairingSummary, RankingRules, rank, rank_compact};

    #[tokio::test]
    async fn compact_results_give_the_same_standings() {
        let (bots, mazes) = (["samedirection", "classicrandom", "random"], ["prim", "void"]);
        let mut results = Vec::new();
        for (i, bot) in bots.iter().enumerate() {
            for (d, maze) in mazes.iter().enumerate() {
                let daedalus = DaedalusSpec::Builtin { maze: maze.to_string(), braid: 0.0 };
                let mut job = Job::new(Task::Pairing(IcarusSpec::Builtin(bot.to_string()), daedalus), 7);
                (job.games, job.max_steps) = (40, Some(200));
                let JobResult::Pairing(result) = job.play().await.unwrap() else { panic!() };
                results.push((i, d, CompactResult::new(&result), result));
            }
        }
        let (bots, mazes) =
            (bots.map(|name| Entrant::new(name, false)), mazes.map(|name| Entrant::new(name, false)));
        let whole: Vec<_> =
            results.iter().map(|(i, d, _, result)| PairingSummary::new(0, *i, *d, Some(result))).collect();
        let compact: Vec<_> = results.iter().map(|(i, d, result, _)| (*i, *d, result)).collect();
        let whole = rank(&bots, &mazes, &whole, RankingRules::default());
        let compact = rank_compact(&bots, &mazes, &compact, RankingRules::default());
        assert!(whole.icarus.iter().any(|standing| standing.rank > Some(1) && standing.unsolved > 0));
        for (a, b) in
            whole.icarus.iter().zip(&compact.icarus).chain(whole.daedalus.iter().zip(&compact.daedalus))
        {
            assert_eq!((&a.name, a.rank, a.games, a.unsolved), (&b.name, b.rank, b.games, b.unsolved));
            for (a, b) in [(a.mean, b.mean), (a.ci95, b.ci95)] {
                assert!((a.unwrap() - b.unwrap()).abs() < 1e-4, "{a:?} {b:?}");
            }
        }
    }
}
