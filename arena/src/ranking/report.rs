//! The two leaderboards and the table of pairings.

use std::time::Duration;

use labyrinth_rules::Role;
use serde::Serialize;

use super::PairingSummary;
use crate::audit::Audit;
use crate::job::{CheckResult, JobResult, PairingResult};
use crate::{Fault, FaultKind, Method};

/// The results of a tournament as it was last run. Names and details are users' text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The bots, best first: fewer steps are better.
    pub icarus: Vec<Standing>,
    /// The maze builders, best first: more steps are better.
    pub daedalus: Vec<Standing>,
    /// Every pairing, in the order of the file.
    pub pairings: Vec<PairingReport>,
    /// Whether every pairing and audit is finished. Until then, entries may have met different opponents.
    pub complete: bool,
    /// Whether the tournament file has changed since it was last run.
    pub outdated: bool,
    /// The name of each Daedalus whose audit is not finished.
    #[serde(skip)]
    pub pending_audits: Vec<String>,
    /// The seed, once the tournament is complete. It gives away the mazes of entries that are added later.
    #[serde(skip)]
    pub seed: Option<u64>,
}

/// One entry on a leaderboard.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// One more than the number of entries significantly better. None if it never started, is
    /// dishonest, or has no game that counts.
    pub rank: Option<u64>,
    /// The mean cost of its games.
    pub mean: Option<f64>,
    /// The half-width of the mean's 95% interval.
    pub ci95: Option<f64>,
    /// The games in the mean.
    pub games: u64,
    /// Those in which the treasure was not reached, apart from void ones.
    pub unsolved: u64,
    /// Whether it was tried, and never made contact.
    pub never_started: bool,
    /// The kinds of its faults in any pairing.
    pub faults: Vec<FaultKind>,
    /// For a Daedalus, once it is audited.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub audit: Option<AuditReport>,
    /// Whether the audit has cost him his rank.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub dishonest: bool,
    /// Why its games count for no entry of the other side.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<&'static str>,
    /// The commit that was played, for an entry from a repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    /// The other bots that made exactly the same moves in every game that counts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub same_moves_as: Vec<String>,
    /// The mean time that an outside program took for a move. It is not in the JSON, which a seed repeats exactly.
    #[serde(skip)]
    pub time_per_move: Option<Duration>,
    /// The end of what its build printed.
    #[serde(skip)]
    pub build_log: String,
    /// The organiser's own headings and values. They may be private, and are only for the grades.
    #[serde(skip)]
    pub columns: Vec<(String, String)>,
    /// The rules of the protocol, for an outside program.
    #[serde(skip)]
    pub checks: Vec<CheckResult>,
}

/// The audit of a Daedalus.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct AuditReport {
    /// A few words for a table.
    pub verdict: &'static str,
    /// The evidence. None if the server failed before there was any, or if no audit is needed.
    #[serde(flatten)]
    pub details: Option<Audit>,
    /// How the server failed, if it could not be audited.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub faults: Vec<Fault>,
    /// The end of what it then printed.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub log: String,
}

/// One Icarus against one Daedalus.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PairingReport {
    /// What [`Results`](crate::tournament::Results) knows it by.
    pub id: i64,
    /// The name of its Icarus.
    pub icarus: String,
    /// The name of its Daedalus.
    pub daedalus: String,
    /// How its games were scored. None until it is finished.
    pub method: Option<Method>,
    /// The games that were played, and are not void.
    pub games: u64,
    /// Those in which he reached the treasure.
    pub solved: u64,
    /// The rest.
    pub unsolved: u64,
    /// Further games, which Daedalus spoilt. Each scores 0 for him.
    pub void: u64,
    /// The mean cost for Icarus.
    pub mean: Option<f64>,
    /// The half-width of its 95% interval.
    pub ci95: Option<f64>,
    /// What Icarus did wrong.
    pub icarus_faults: Vec<Fault>,
    /// What Daedalus did wrong.
    pub daedalus_faults: Vec<Fault>,
    /// Whether its Daedalus counts for the ranks of the bots.
    pub counted: bool,
    /// Why it was not played, if one side never started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_played: Option<String>,
}

impl AuditReport {
    pub(super) fn of(result: &JobResult) -> Option<Self> {
        let plain = |verdict| Self { verdict, details: None, faults: Vec::new(), log: String::new() };
        Some(match result {
            JobResult::Audit(audit) => Self { details: Some(audit.clone()), ..plain(audit.verdict()) },
            JobResult::AuditFailed(log) => {
                Self { faults: log.faults.clone(), log: log.log.clone(), ..plain("could not be audited") }
            }
            JobResult::Mazes(_) => plain("not needed: the arena hides the treasure"),
            JobResult::Pairing(_) | JobResult::Check(..) | JobResult::NotAudited => return None,
        })
    }

    /// Whether it found unfair placement or a false maze.
    pub fn has_finding(&self) -> bool {
        self.details.as_ref().is_some_and(|audit| !audit.findings.is_empty())
    }
}

impl PairingReport {
    /// The name of the entry that plays `role`.
    pub fn name(&self, role: Role) -> &str {
        role.pair(&self.icarus, &self.daedalus).0
    }

    /// The faults of the entry that plays `role`.
    pub fn faults(&self, role: Role) -> &[Fault] {
        role.pair(&self.icarus_faults, &self.daedalus_faults).0
    }

    pub(super) fn new(pairing: &PairingSummary<'_>, (icarus, daedalus): (&str, &str), counted: bool) -> Self {
        let mut report = Self {
            id: pairing.id,
            icarus: icarus.to_owned(),
            daedalus: daedalus.to_owned(),
            method: None,
            games: 0,
            solved: 0,
            unsolved: 0,
            void: 0,
            mean: None,
            ci95: None,
            icarus_faults: Vec::new(),
            daedalus_faults: Vec::new(),
            counted,
            not_played: None,
        };
        if let Some(result) = pairing.result {
            report.add_result(result);
        }
        report
    }

    fn add_result(&mut self, result: &PairingResult) {
        self.method = Some(result.method);
        self.icarus_faults = result.icarus.faults.clone();
        self.daedalus_faults = result.daedalus.faults.clone();
        for (side, log) in [("Daedalus", &result.daedalus), ("Icarus", &result.icarus)] {
            if log.failed_to_start() {
                self.not_played = Some(format!("{side} never started: {}", log.faults[0]));
            }
        }
        if result.icarus.failed_to_start() {
            return;
        }
        self.games = result.games();
        self.unsolved = result.unsolved;
        self.solved = self.games - self.unsolved;
        self.void = result.void_games();
        if let Some(mut estimate) = result.for_icarus.estimate() {
            if let Some(loss_cost) = result.loss_cost {
                estimate = estimate.allowing_rare_games(loss_cost, self.games);
            }
            (self.mean, self.ci95) = (Some(estimate.mean()), estimate.ci95());
        }
    }
}
