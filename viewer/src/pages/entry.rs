//! One entry of a tournament, in the words that the Leaderboard and the feedback pages show.

use std::time::Duration;

use labyrinth_arena::audit::Audit;
use labyrinth_arena::ranking::{AuditReport, PairingReport, Report, Standing};
use labyrinth_rules::Role;
use serde::Serialize;

/// One row of a ranking.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) rank: Option<u64>,
    /// The best and the worst place that luck allows.
    pub(super) rank_range: Option<[u64; 2]>,
    /// Whether it is a family of a suite, which has no rank.
    pub(super) house: bool,
    pub(super) mean: Option<f64>,
    pub(super) ci95: Option<f64>,
    pub(super) games: u64,
    pub(super) unsolved: u64,
    /// The label of each kind of fault.
    pub(super) faults: Vec<&'static str>,
    pub(super) audit: Option<AuditVerdict>,
    /// Why it has no rank, in whole sentences.
    pub(super) why_unranked: Option<String>,
    /// Why its games count for no entry of the other side, in words that can follow "because".
    pub(super) why_not_counted: Option<&'static str>,
    /// The commit that was played, for an entry from a repository.
    pub(super) commit: Option<String>,
    /// Such as "0.12 ms", for an outside program.
    pub(super) time_per_move: Option<String>,
    /// The other bots that made exactly the same moves.
    pub(super) same_moves_as: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct AuditVerdict {
    pub(super) label: &'static str,
    /// Whether it cost the entry its rank.
    pub(super) is_finding: bool,
    /// One paragraph each.
    pub(super) details: Vec<String>,
    /// The last part of what the server printed, if it failed during the audit.
    pub(super) log: String,
}

impl Entry {
    pub(super) fn new(side: Role, standing: &Standing, report: &Report) -> Self {
        let audit = standing.audit.as_ref().map(|audit| AuditVerdict::new(audit, standing.dishonest));
        let awaits_audit = side == Role::Daedalus && report.pending_audits.contains(&standing.name);
        Self {
            name: standing.name.clone(),
            rank: standing.rank,
            rank_range: standing.rank_range,
            house: standing.house,
            mean: standing.mean,
            ci95: standing.ci95,
            games: standing.games,
            unsolved: standing.unsolved,
            faults: standing.faults.iter().map(|kind| kind.label()).collect(),
            audit: audit.or_else(|| awaits_audit.then(AuditVerdict::pending)),
            why_unranked: standing.rank.is_none().then(|| why_unranked(side, standing, &report.pairings)),
            why_not_counted: standing.left_out,
            commit: standing.commit.clone(),
            time_per_move: standing.time_per_move.map(format_time),
            same_moves_as: standing.same_moves_as.clone(),
        }
    }
}

fn why_unranked(side: Role, standing: &Standing, pairings: &[PairingReport]) -> String {
    if standing.dishonest {
        let audit = standing.audit.as_ref().and_then(|report| report.details.as_ref());
        let strongest_finding = audit.and_then(|audit| audit.findings.first());
        return format!(
            "The audit found this Daedalus dishonest. {}",
            strongest_finding.map_or("", String::as_str)
        );
    }
    let mut own = pairings.iter().filter(|pairing| pairing.name(side) == standing.name);
    if standing.never_started
        && let Some(fault) = own.clone().find_map(|pairing| pairing.faults(side).first())
    {
        return format!("It never started: {}", fault.detail);
    }
    if let Some(reason) = standing.unranked {
        return format!("It has no rank, because {reason}.");
    }
    if own.any(|pairing| pairing.method.is_none()) {
        return "It has not finished a game that counts yet.".to_owned();
    }
    "None of its opponents counts, so it has no games to be ranked on.".to_owned()
}

/// In milliseconds for every entry, so that times are easy to compare.
fn format_time(time: Duration) -> String {
    match time.as_secs_f64() * 1000.0 {
        milliseconds @ ..1.0 => format!("{milliseconds:.3} ms"),
        milliseconds => format!("{milliseconds:.1} ms"),
    }
}

impl AuditVerdict {
    fn pending() -> Self {
        let details = vec!["The audit is not finished. Its verdict may change the rankings.".to_owned()];
        Self { label: "audit pending", is_finding: false, details, log: String::new() }
    }

    fn new(report: &AuditReport, is_dishonest: bool) -> Self {
        let details = match &report.details {
            Some(audit) if audit.findings.is_empty() => what_was_tested(audit),
            Some(audit) => audit.findings.clone(),
            None => report
                .faults
                .iter()
                .map(|fault| format!("The server failed during its audit: {fault}"))
                .collect(),
        };
        Self { label: report.verdict, is_finding: is_dishonest, details, log: report.log.clone() }
    }
}

/// Says how much an audit without findings proves.
fn what_was_tested(audit: &Audit) -> Vec<String> {
    let mut paragraphs = vec![format!(
        "The audit saw {} different games. It can find bias, but never prove that there is none.",
        audit.distinct_games
    )];
    let biases: Vec<_> = audit
        .detectable
        .iter()
        .map(|each| format!("{:.1} times too often {}", each.factor, each.bias))
        .collect();
    if !biases.is_empty() {
        paragraphs.push(format!(
            "Nine times in ten, it would have shown a treasure that lies {}.",
            biases.join("; or ")
        ));
    }
    paragraphs
}
