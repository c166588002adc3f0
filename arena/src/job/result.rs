//! The result of a job. Stores keep its JSON, so a new field needs a default.

use std::sync::Arc;

use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};

use crate::audit::Audit;
use crate::check::{Checklist, Status};
use crate::play::PlayedGame;
use crate::stats::{Groups, group_of};
use crate::{FaultKind, FaultLog, Method};

/// A pairing's costs are kept as this many sums. Game k is in the same one for every entry, so
/// that rankings can compare entries on the same mazes without reading a single game.
const GROUPS: u64 = 100;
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
    /// The Daedalus failed before his audit had a finding.
    AuditFailed(FaultLog),
    /// What a generator printed, for [`DaedalusSpec::Mazes`](super::DaedalusSpec::Mazes).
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
}

impl JobResult {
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
        }
    }

    /// Adds the game with this index. `listed` is the length of the list that the games come from, if any.
    pub(super) fn add(&mut self, index: u64, played: &PlayedGame, listed: Option<usize>) {
        let group = group_of(index, listed, GROUPS);
        if played.void.is_none() {
            self.for_icarus.add(group, played.cost);
            self.unsolved += u64::from(!played.solved);
        }
        self.for_daedalus.add(group, played.credit);
        self.moves += played.moves().len() as u64;
        let end_of_game = 4;
        for code in played.moves().iter().map(|&direction| direction as u64).chain([end_of_game]) {
            self.moves_hash = (self.moves_hash ^ (code + 1)).wrapping_mul(FNV_PRIME);
        }
    }

    pub(crate) fn costs(&self, side: Role) -> &Groups {
        side.pair(&self.for_icarus, &self.for_daedalus).0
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
