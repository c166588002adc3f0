//! A tournament's report, in the words that the Leaderboard shows.

use labyrinth_arena::tournament::{AuditReport, PairingReport, Report, Standing};
use labyrinth_arena::{Fault, Method};
use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Standings {
    title: String,
    complete: bool,
    outdated: bool,
    icarus: Vec<Entry>,
    daedalus: Vec<Entry>,
    pairings: Vec<Pairing>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Entry {
    name: String,
    rank: Option<u64>,
    mean: Option<f64>,
    ci95: Option<f64>,
    games: u64,
    unsolved: u64,
    faults: Vec<&'static str>,
    audit: Option<AuditVerdict>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct AuditVerdict {
    label: &'static str,
    is_finding: bool,
    details: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Pairing {
    id: i64,
    icarus: String,
    daedalus: String,
    /// How it was scored, as a sentence. Absent until it is finished.
    method: Option<&'static str>,
    mean: Option<f64>,
    ci95: Option<f64>,
    games: u64,
    solved: u64,
    void: u64,
    faults: Vec<SideFault>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SideFault {
    side: &'static str,
    label: &'static str,
    text: String,
}

impl Standings {
    pub(super) fn new(title: &str, report: &Report) -> Self {
        Self {
            title: title.to_owned(),
            complete: report.complete,
            outdated: report.outdated,
            icarus: report.icarus.iter().map(Entry::from).collect(),
            daedalus: report.daedalus.iter().map(Entry::from).collect(),
            pairings: report.pairings.iter().map(Pairing::from).collect(),
        }
    }
}

impl From<&Standing> for Entry {
    fn from(standing: &Standing) -> Self {
        let &Standing { rank, mean, ci95, games, unsolved, .. } = standing;
        let faults = standing.faults.iter().map(|kind| kind.label()).collect();
        let audit = standing.audit.as_ref().map(AuditVerdict::from);
        Self { name: standing.name.clone(), rank, mean, ci95, games, unsolved, faults, audit }
    }
}

impl From<&AuditReport> for AuditVerdict {
    fn from(report: &AuditReport) -> Self {
        let (is_finding, details) = match &report.details {
            None => (false, vec!["The server failed before there was any evidence.".to_owned()]),
            Some(audit) if !audit.findings.is_empty() => (true, audit.findings.clone()),
            Some(audit) => {
                let basis = format!(
                    "The audit saw {} different games. It can find bias, but never prove that there is none.",
                    audit.distinct_games
                );
                let biases = audit
                    .detectable
                    .iter()
                    .map(|each| format!("{:.1} times too often {}", each.factor, each.bias));
                let biases = biases.collect::<Vec<_>>().join("; or ");
                let reach = format!("Nine times in ten, it would have shown a treasure that lies {biases}.");
                (false, if biases.is_empty() { vec![basis] } else { vec![basis, reach] })
            }
        };
        Self { label: report.verdict, is_finding, details }
    }
}

impl From<&PairingReport> for Pairing {
    fn from(pairing: &PairingReport) -> Self {
        let &PairingReport { id, mean, ci95, games, solved, void, .. } = pairing;
        let of_side = |side| {
            move |fault: &Fault| SideFault { side, label: fault.kind.label(), text: fault.to_string() }
        };
        let faults = (pairing.icarus_faults.iter().map(of_side("icarus")))
            .chain(pairing.daedalus_faults.iter().map(of_side("daedalus")))
            .collect();
        let method = pairing.method.map(|method| match method {
            Method::Games => "Scored by real games.",
            _ => "Scored by walks through all rooms, each of which gives the mean over every hiding place.",
        });
        let (icarus, daedalus) = (pairing.icarus.clone(), pairing.daedalus.clone());
        Self { id, icarus, daedalus, method, mean, ci95, games, solved, void, faults }
    }
}
