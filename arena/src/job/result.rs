//! The result of a job. Stores keep its JSON, so a new field needs a default.

use std::sync::Arc;

use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};

use crate::audit::{Audit, PlacementTest};
use crate::check::{Checklist, Status};
use crate::play::{PlayedGame, RUN_GAMES};
use crate::stats::{Groups, Runs, group_of};
use crate::{FaultKind, FaultLog, Method};

/// A pairing's costs are kept as this many sums. Game k is in the same one for every entry, so
/// that rankings can compare entries on the same mazes without reading a single game.
pub(crate) const GROUPS: u64 = 100;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// What a job found. Its JSON leaves out the programs' output: see [`FaultLog::log`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JobResult {
    /// Of a pairing.
    Pairing(Box<PairingResult>),
    /// Of an audit.
    Audit(Audit),
    /// The Daedalus failed before his audit had a finding, or before he had printed his mazes.
    AuditFailed(FaultLog),
    /// What a generator printed, for [`DaedalusSpec::Mazes`](crate::play::DaedalusSpec::Mazes).
    Mazes(Arc<str>),
    /// A family of a suite gets no audit, since its habit is part of the task.
    NotAudited,
    /// Of a check: each rule, and how the program behaved.
    Check(Vec<CheckResult>, FaultLog),
}

/// One rule of a check. The evidence can hold the program's own text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckResult {
    /// What the program should do.
    pub rule: String,
    /// Whether it did.
    pub status: Status,
    /// The exchanges that led to the first failure, and then its cause.
    pub evidence: Vec<String>,
}

/// A summary of a pairing's games, which is all that a ranking needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PairingResult {
    /// How the games were scored.
    pub method: Method,
    /// The games that are not void, and in which the treasure was not reached.
    pub unsolved: u64,
    /// What the games that are not void cost Icarus.
    pub(crate) for_icarus: Groups,
    /// What all games earned Daedalus.
    pub(crate) for_daedalus: Groups,
    /// The faults of Icarus.
    pub icarus: FaultLog,
    /// The faults of Daedalus.
    pub daedalus: FaultLog,
    /// The cost of a lost game, unless Icarus is known to win every game.
    #[serde(default)]
    pub(crate) loss_cost: Option<u32>,
    /// The number of moves made.
    #[serde(default)]
    pub moves: u64,
    /// A hash of all moves.
    #[serde(default)]
    pub(crate) moves_hash: u64,
    /// What each run cost, if each has a habit of its own.
    #[serde(default, skip_serializing_if = "Groups::is_empty")]
    pub(crate) habits: Groups,
    /// The audit of these very games, if Daedalus is a server.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) placement: Option<PlacementTest>,
    /// Whether the mazes come from a file, and have another size than the job asked for.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) has_other_size: bool,
}

impl JobResult {
    /// Whether it is a pairing in which a program was gone before its games were played.
    pub(crate) fn has_fatal_fault(&self) -> bool {
        let Self::Pairing(result) = self else { return false };
        Role::BOTH.into_iter().any(|role| result.log(role).fatal_fault().is_some())
    }

    /// Whether a command could not be run at all, which installing something may cure.
    pub fn is_worth_retrying(&self) -> bool {
        let is_curable = |log: &FaultLog| log.faults.iter().any(|fault| fault.kind == FaultKind::CannotStart);
        match self {
            Self::Pairing(result) => is_curable(&result.icarus) || is_curable(&result.daedalus),
            Self::AuditFailed(log) | Self::Check(_, log) => is_curable(log),
            Self::Audit(_) | Self::Mazes(_) | Self::NotAudited => false,
        }
    }
}

impl From<Checklist> for JobResult {
    fn from(list: Checklist) -> Self {
        let checks = list.checks.into_iter().map(|check| CheckResult {
            rule: check.rule.to_owned(),
            status: check.status,
            evidence: check.evidence,
        });
        Self::Check(checks.collect(), list.log)
    }
}

impl PairingResult {
    pub(crate) fn new(method: Method) -> Self {
        Self {
            method,
            unsolved: 0,
            for_icarus: Groups::default(),
            for_daedalus: Groups::default(),
            icarus: FaultLog::default(),
            daedalus: FaultLog::default(),
            loss_cost: None,
            moves: 0,
            moves_hash: 0,
            habits: Groups::default(),
            placement: None,
            has_other_size: false,
        }
    }

    /// Adds the next game. `listed` is the length of the list that the games come from, if any.
    pub(crate) fn add(&mut self, played: &PlayedGame, listed: Option<usize>, has_habit: bool) {
        let index = self.for_daedalus.games();
        let group = group_of(index, listed, GROUPS);
        if played.void.is_none() {
            self.for_icarus.add(group, played.cost - played.luck);
            self.unsolved += u64::from(!played.solved);
        }
        self.for_daedalus.add(group, played.credit - played.luck);
        if has_habit {
            self.habits.add(index / RUN_GAMES % GROUPS, played.cost - played.luck);
        }
        self.moves += played.moves().len() as u64;
        let end_of_game = 4;
        for code in played.moves().iter().map(|&direction| direction as u64).chain([end_of_game]) {
            self.moves_hash = (self.moves_hash ^ (code + 1)).wrapping_mul(FNV_PRIME);
        }
    }

    /// The faults and the output of one side.
    pub fn log(&self, role: Role) -> &FaultLog {
        role.pair(&self.icarus, &self.daedalus).0
    }

    /// Its runs, if each has a habit of its own.
    pub(crate) fn habit_runs(&self) -> Option<Runs> {
        let (whole, length) = (self.habits.deviations(), self.games().min(RUN_GAMES));
        (!self.habits.is_empty()).then(|| Runs {
            whole,
            length,
            matter: true,
            have_habits: true,
            ..Runs::default()
        })
    }

    /// The games that are not void.
    pub fn games(&self) -> u64 {
        self.for_icarus.games()
    }

    /// The games that Daedalus spoilt.
    pub fn void_games(&self) -> u64 {
        self.for_daedalus.games() - self.games()
    }
}
