//! The two leaderboards and the table of pairings.

use std::sync::Arc;
use std::time::Duration;

use labyrinth_rules::Role;
use serde::Serialize;

use super::{PairingId, PairingSummary};
use crate::audit::{Audit, PlacementTest};
use crate::job::{CheckResult, JobResult, PairingResult};
use crate::stats::{Losses, Sample, Spread};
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
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Its name.
    pub name: String,
    /// Its place by mean. Only equal means share one. None if it has no game that counts, or is `unranked`.
    pub rank: Option<u64>,
    /// The best and the worst place that luck allows.
    pub rank_range: Option<[u64; 2]>,
    /// The plain average over the opponents that count.
    pub mean: Option<f64>,
    /// The half-width of the mean's 95% interval.
    pub ci95: Option<f64>,
    /// The average over the built-in opponents and files alone, once it has met them all.
    /// It does not depend on who else takes part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house_mean: Option<f64>,
    /// The half-width of its 95% interval.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub house_ci95: Option<f64>,
    /// The average over the outside programs among its opponents.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entrants_mean: Option<f64>,
    /// The opponents that count as something else than what was played.
    #[serde(skip)]
    pub adjustments: Vec<Adjustment>,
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
    /// Whether it is a family of a suite, or a bot that is a baseline of the scale of points.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub house: bool,
    /// Why it can have no rank, whatever its mean.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unranked: Option<&'static str>,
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
    /// The rules of the protocol, for an outside program.
    #[serde(skip)]
    pub checks: Vec<CheckResult>,
}

/// A pairing that was capped or not played. See `Entrant::team`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Adjustment {
    /// The name of the opponent.
    pub opponent: Arc<str>,
    /// The mean of the pairing, if it was played.
    pub played: Option<f64>,
    /// What it counts as. None while the usual cost of this opponent is not known.
    pub counted: Option<f64>,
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
    pub id: PairingId,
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

impl Standing {
    /// Such as "2 to 4", or nothing without a rank. A spreadsheet would take "2-4" for a date.
    pub fn rank_range_in_words(&self) -> String {
        self.rank_range.map(|[best, worst]| format!("{best} to {worst}")).unwrap_or_default()
    }
}

impl AuditReport {
    pub(super) const FAILED: &str = "could not be audited";

    const fn plain(verdict: &'static str) -> Self {
        Self { verdict, details: None, faults: Vec::new(), log: String::new() }
    }

    /// The report of a server's `separate` audit, together with the `tests` of the games that count.
    pub(super) fn with_ranked_games(separate: Option<Self>, tests: &[&PlacementTest]) -> Option<Self> {
        let Some(ranked) = PlacementTest::combine(tests) else { return separate };
        let has_finding = !ranked.findings.is_empty();
        let separate = separate.unwrap_or(Self::plain(Self::FAILED));
        if separate.has_finding() || (separate.details.is_some() && !has_finding) {
            return Some(separate);
        }
        let verdict = if has_finding { ranked.verdict() } else { "no bias found" };
        Some(Self { verdict, details: Some(ranked), ..separate })
    }

    pub(super) fn of(result: &JobResult) -> Option<Self> {
        Some(match result {
            JobResult::Audit(audit) => Self { details: Some(audit.clone()), ..Self::plain(audit.verdict()) },
            JobResult::AuditFailed(log) => {
                Self { faults: log.faults.clone(), log: log.log.clone(), ..Self::plain(Self::FAILED) }
            }
            JobResult::Mazes(_) => Self::plain("not needed: the arena hides the treasure"),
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
        if let Some(mean) = result.for_icarus.mean() {
            let losses = Losses { games: self.games, unsolved: self.unsolved, cost: result.loss_cost };
            let spread = Spread {
                games: result.for_icarus.deviations(),
                runs: result.habit_runs().unwrap_or_default(),
            };
            let sample = Sample::average(&[(mean, losses)], [(0, spread)].into());
            (self.mean, self.ci95) = (Some(mean), sample.and_then(|sample| sample.ci95()));
        }
    }
}
