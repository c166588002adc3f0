//! From the summaries of results to standings. It is a pure function, which knows no store and no bot.
//!
//! `counting` says which pairings count, `teams` limits what one opponent can change, and `pooled`
//! compares entries on them.

mod compact;
mod counting;
mod pooled;
mod report;
mod standings;
mod summary;
mod teams;

use labyrinth_rules::Role;

pub use compact::CompactResult;
pub use report::{AuditReport, PairingReport, Report, Standing};
pub use teams::REFERENCE_ENTRIES;

use crate::job::{CheckResult, JobResult, PairingResult};
use counting::Counting;
use standings::standings;
use summary::{Finished, Summary};

/// One entry, with the results that are not those of pairings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Entrant {
    /// Its name.
    pub name: String,
    /// Whether it is an outside program, and not a built-in or a file that the organiser chose.
    pub is_outside: bool,
    /// Who entered it, unless the organiser did. Leave out the pairings within a team. If any entry has a
    /// team, a missing pairing counts as expected, and one against a team's entry as near to that.
    pub team: Option<String>,
    /// The commit that was played.
    pub commit: Option<String>,
    /// The end of what its build printed.
    pub build_log: String,
    /// The organiser's own headings and values, such as those of a roster.
    pub columns: Vec<(String, String)>,
    /// For a Daedalus, once he is audited.
    pub audit: Option<AuditReport>,
    /// For an outside program, once it is checked.
    pub checks: Vec<CheckResult>,
}

impl Entrant {
    /// An entry that has not been audited or checked.
    pub fn new(name: impl Into<String>, is_outside: bool) -> Self {
        Self { name: name.into(), is_outside, ..Self::default() }
    }

    /// Takes the result of its audit or its check.
    pub fn add_result(&mut self, result: &JobResult) {
        match result {
            JobResult::Check(checks, _) => self.checks = checks.clone(),
            other => self.audit = AuditReport::of(other).or(self.audit.take()),
        }
    }
}

/// One pairing, finished or not.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PairingSummary<'a> {
    /// What the caller knows it by.
    pub id: i64,
    /// The index of its Icarus.
    pub icarus: usize,
    /// The index of its Daedalus.
    pub daedalus: usize,
    /// None until it is finished.
    pub result: Option<&'a PairingResult>,
}

impl<'a> PairingSummary<'a> {
    /// The pairing of the entrants with these indexes.
    pub const fn new(id: i64, icarus: usize, daedalus: usize, result: Option<&'a PairingResult>) -> Self {
        Self { id, icarus, daedalus, result }
    }
}

/// The choices that an organiser has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankingRules {
    /// Whether unfair placement of the treasure or the start makes a Daedalus dishonest.
    pub fair_hiding: bool,
}

impl Default for RankingRules {
    fn default() -> Self {
        Self { fair_hiding: true }
    }
}

/// Ranks both sides. The report is `complete` if every pairing has a result.
///
/// # Panics
///
/// If a pairing has an index that is not in its list.
pub fn rank(
    icarus: &[Entrant],
    daedalus: &[Entrant],
    pairings: &[PairingSummary<'_>],
    rules: RankingRules,
) -> Report {
    let finished: Vec<_> = pairings
        .iter()
        .filter_map(|pairing| Some((pairing.icarus, pairing.daedalus, pairing.result?)))
        .collect();
    let counting = Counting::new(icarus.len(), daedalus, &finished, rules);
    let pairing_report = |pairing: &PairingSummary<'_>| {
        let names = (icarus[pairing.icarus].name.as_str(), daedalus[pairing.daedalus].name.as_str());
        PairingReport::new(pairing, names, counting.counts_for(Role::Icarus, pairing.daedalus))
    };
    Report {
        pairings: pairings.iter().map(pairing_report).collect(),
        complete: finished.len() == pairings.len(),
        ..leaderboards(icarus, daedalus, &finished, &counting)
    }
}

/// Like [`rank`], for more pairings than fit in memory whole. Each is given as the index of its Icarus,
/// the index of its Daedalus, and its result. The report has only the two leaderboards.
///
/// # Panics
///
/// If a pairing has an index that is not in its list.
pub fn rank_compact(
    icarus: &[Entrant],
    daedalus: &[Entrant],
    pairings: &[(usize, usize, &CompactResult)],
    rules: RankingRules,
) -> Report {
    leaderboards(icarus, daedalus, pairings, &Counting::new(icarus.len(), daedalus, pairings, rules))
}

fn leaderboards<S: Summary>(
    icarus: &[Entrant],
    daedalus: &[Entrant],
    pairings: &[Finished<'_, S>],
    counting: &Counting,
) -> Report {
    Report {
        icarus: standings(Role::Icarus, [icarus, daedalus], pairings, counting),
        daedalus: standings(Role::Daedalus, [daedalus, icarus], pairings, counting),
        pairings: Vec::new(),
        complete: true,
        outdated: false,
        pending_audits: Vec::new(),
        seed: None,
    }
}
