//! From the summaries of results to standings. It is a pure function, which knows no store and no bot.
//!
//! `counting` says which pairings count, `teams` limits what one opponent can change, `standings` averages
//! each entry's pairings, and `places` compares the entries.

mod compact;
mod counting;
mod moves;
mod places;
mod report;
mod standings;
mod teams;
#[cfg(test)]
mod tests;

use std::fmt;

use labyrinth_rules::{ByRole, Role};
use serde::{Deserialize, Serialize};

pub use compact::CompactResult;
pub use report::{Adjustment, AuditReport, PairingReport, Report, Standing};
pub use teams::REFERENCE_ENTRIES;

use crate::job::{CheckResult, GROUPS, JobResult, PairingResult};
use standings::{Field, standings};

/// The built-in mazes that every Daedalus is measured against.
pub const MARKS: [&str; 3] = ["prim", "hardest", "adaptive"];

/// One entry, with the results that are not those of pairings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Entrant {
    /// Its name.
    pub name: String,
    /// Whether it is an outside program, and not a built-in or a file that the organiser chose.
    pub is_outside: bool,
    /// Whether it is a family of a suite, which has a size of its own, or a bot that is a baseline. It has no rank.
    pub is_family: bool,
    /// Whether it is a Daedalus who is only there to be beaten. His games count for no Icarus.
    pub is_mark: bool,
    /// Who entered it, unless the organiser did. Leave out the pairings within a team. If any entry has a
    /// team, a missing pairing counts as expected, and one against a team's entry as near to that.
    pub team: Option<String>,
    /// The commit that was played.
    pub commit: Option<String>,
    /// The end of what its build printed.
    pub build_log: String,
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

/// The number by which a store knows a pairing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PairingId(pub i64);

impl fmt::Display for PairingId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One pairing, finished or not.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PairingSummary<'a> {
    /// What the caller knows it by.
    pub id: PairingId,
    /// The index of its Icarus.
    pub icarus: usize,
    /// The index of its Daedalus.
    pub daedalus: usize,
    /// None until it is finished.
    pub result: Option<&'a PairingResult>,
}

impl<'a> PairingSummary<'a> {
    /// The pairing of the entrants with these indexes.
    pub const fn new(
        id: PairingId,
        icarus: usize,
        daedalus: usize,
        result: Option<&'a PairingResult>,
    ) -> Self {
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
    let finished: Vec<_> = pairings.iter().filter_map(|pairing| Some((pairing, pairing.result?))).collect();
    let compact: Vec<_> =
        finished.iter().map(|(_, result)| CompactResult::with_groups(result, GROUPS as usize)).collect();
    let indexed: Vec<_> = finished
        .iter()
        .zip(&compact)
        .map(|((pairing, _), result)| (pairing.icarus, pairing.daedalus, result))
        .collect();
    let mut lists = leaderboards(ByRole { icarus, daedalus }, &indexed, rules);

    let counts: Vec<_> = lists.daedalus.iter().map(|standing| standing.left_out.is_none()).collect();
    let mut all = ByRole::from_fn(|role| vec![Vec::new(); lists[role].len()]);
    let mut counted = vec![Vec::new(); icarus.len()];
    for &(pairing, result) in &finished {
        all.icarus[pairing.icarus].push(result);
        all.daedalus[pairing.daedalus].push(result);
        if counts[pairing.daedalus] {
            counted[pairing.icarus].push(result);
        }
    }
    for role in Role::BOTH {
        for (standing, results) in lists[role].iter_mut().zip(&all[role]) {
            standing.time_per_move = moves::time_per_move(role, results);
        }
    }
    moves::note_same_moves(&mut lists.icarus, &counted);

    let describe = |pairing: &PairingSummary<'_>| {
        let names = (icarus[pairing.icarus].name.as_str(), daedalus[pairing.daedalus].name.as_str());
        PairingReport::new(pairing, names, counts[pairing.daedalus])
    };
    Report {
        pairings: pairings.iter().map(describe).collect(),
        complete: finished.len() == pairings.len(),
        ..report(lists)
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
    report(leaderboards(ByRole { icarus, daedalus }, pairings, rules))
}

/// A finished pairing, as one of its two entries sees it.
#[derive(Clone, Copy)]
struct Met<'a> {
    opponent: usize,
    result: &'a CompactResult,
}

/// The standings of both sides, in the order of the entrants.
fn leaderboards(
    entrants: ByRole<&[Entrant]>,
    pairings: &[(usize, usize, &CompactResult)],
    rules: RankingRules,
) -> ByRole<Vec<Standing>> {
    let mut met = ByRole::from_fn(|role| vec![Vec::new(); entrants[role].len()]);
    for &(icarus, daedalus, result) in pairings {
        met.icarus[icarus].push(Met { opponent: daedalus, result });
        met.daedalus[daedalus].push(Met { opponent: icarus, result });
    }
    let admissions = counting::admit(&entrants, &met, rules);
    let field = |role: Role| Field { entrants: entrants[role], admissions: &admissions[role] };
    ByRole::from_fn(|role| standings(role, field(role), field(role.other()), &met[role]))
}

fn report(mut lists: ByRole<Vec<Standing>>) -> Report {
    for role in Role::BOTH {
        standings::sort(role, &mut lists[role]);
    }
    Report {
        icarus: lists.icarus,
        daedalus: lists.daedalus,
        pairings: Vec::new(),
        complete: true,
        outdated: false,
        pending_audits: Vec::new(),
        seed: None,
    }
}
