//! All that a ranking needs of a pairing, in little memory.

use labyrinth_rules::{ByRole, Role};

use crate::FaultKind;
use crate::audit::PlacementTest;
use crate::job::PairingResult;
use crate::stats::{Deviations, Groups, Losses, Runs};

/// Half as many as a whole result has. The interval is then 1% wider.
const GROUPS: usize = 50;

/// What [`rank_compact`](super::rank_compact) needs of a pairing.
#[derive(Clone, Debug)]
pub struct CompactResult {
    for_icarus: Costs,
    /// None if they are those of Icarus, as they nearly always are.
    for_daedalus: Option<Box<Costs>>,
    /// None if nobody has a fault.
    faults: Option<Box<ByRole<Faults>>>,
    /// None unless each run has a habit of its own.
    pub(super) runs: Option<Box<Runs>>,
    pub(super) placement: Option<Box<PlacementTest>>,
    pub(super) has_other_size: bool,
    has_started: ByRole<bool>,
    unsolved: u64,
    loss_cost: Option<u32>,
}

#[derive(Clone, Debug)]
struct Costs {
    games: u64,
    mean: Option<f64>,
    deviations: Deviations,
}

type Faults = Vec<FaultKind>;

impl CompactResult {
    /// Keeps what a ranking needs of `result`.
    pub fn new(result: &PairingResult) -> Self {
        Self::with_groups(result, GROUPS)
    }

    pub(super) fn with_groups(result: &PairingResult, groups: usize) -> Self {
        let costs = |whole: &Groups| Costs {
            games: whole.games(),
            mean: whole.mean(),
            deviations: whole.folded(groups).deviations(),
        };
        let faults: ByRole<Faults> =
            ByRole::from_fn(|role| result.log(role).faults.iter().map(|fault| fault.kind).collect());
        Self {
            for_icarus: costs(&result.for_icarus),
            for_daedalus: (result.for_daedalus != result.for_icarus)
                .then(|| Box::new(costs(&result.for_daedalus))),
            faults: (faults != ByRole::default()).then(|| Box::new(faults)),
            runs: result.habit_runs().map(Box::new),
            placement: result.placement.clone().map(Box::new),
            has_other_size: result.has_other_size,
            has_started: ByRole::from_fn(|role| result.log(role).started),
            unsolved: result.unsolved,
            loss_cost: result.loss_cost,
        }
    }

    /// What a game cost Icarus, or earned Daedalus, on average. For Icarus, void games are left out.
    pub fn mean(&self, role: Role) -> Option<f64> {
        self.costs(role).mean
    }

    /// The kinds of the faults of one side.
    pub fn faults(&self, role: Role) -> &[FaultKind] {
        self.faults.as_ref().map_or(&[], |faults| &faults[role])
    }

    /// The games that are not void, and in which the treasure was not reached.
    pub const fn unsolved(&self) -> u64 {
        self.unsolved
    }

    pub(super) fn games(&self, role: Role) -> u64 {
        self.costs(role).games
    }

    pub(super) fn deviations(&self, role: Role) -> &Deviations {
        &self.costs(role).deviations
    }

    pub(super) fn losses(&self, role: Role) -> Losses {
        Losses { games: self.games(role), unsolved: self.unsolved, cost: self.loss_cost }
    }

    pub(super) fn has_started(&self, role: Role) -> bool {
        self.has_started[role]
    }

    /// Whether that side was tried, and made no contact.
    pub(super) fn failed_to_start(&self, role: Role) -> bool {
        !self.has_started(role) && !self.faults(role).is_empty()
    }

    fn costs(&self, role: Role) -> &Costs {
        match (role, &self.for_daedalus) {
            (Role::Daedalus, Some(costs)) => costs,
            _ => &self.for_icarus,
        }
    }
}
