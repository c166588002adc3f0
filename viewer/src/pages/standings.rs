//! A tournament's report, as the Leaderboard gets it.

use labyrinth_arena::Method;
use labyrinth_arena::ranking::{PairingReport, Report, Standing};
use labyrinth_rules::Role;
use serde::Serialize;

use super::entry::Entry;

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Standings {
    title: String,
    complete: bool,
    /// Whether a run is going on. Always false on a published site.
    pub(super) running: bool,
    outdated: bool,
    icarus: Vec<Entry>,
    daedalus: Vec<Entry>,
    pairings: Vec<Pairing>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Pairing {
    id: i64,
    icarus: String,
    daedalus: String,
    /// How it was scored, in a whole sentence. Absent until it is finished.
    method: Option<&'static str>,
    mean: Option<f64>,
    ci95: Option<f64>,
    games: u64,
    solved: u64,
    /// Further games, which Daedalus spoilt.
    void: u64,
    faults: Vec<PairingFault>,
    /// Whether it counts toward the rank of its bot.
    counted: bool,
    /// Why it was not played, if one side never started.
    not_played: Option<String>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct PairingFault {
    #[cfg_attr(test, ts(type = r#""icarus" | "daedalus""#))]
    side: Role,
    label: &'static str,
    text: String,
}

impl Standings {
    pub(super) fn empty(title: &str) -> Self {
        Self { title: title.to_owned(), ..Self::default() }
    }

    pub(super) fn new(title: &str, report: &Report) -> Self {
        let entries = |side, standings: &[Standing]| {
            standings.iter().map(|standing| Entry::new(side, standing, report)).collect()
        };
        Self {
            title: title.to_owned(),
            complete: report.complete,
            running: false,
            outdated: report.outdated,
            icarus: entries(Role::Icarus, &report.icarus),
            daedalus: entries(Role::Daedalus, &report.daedalus),
            pairings: report.pairings.iter().map(Pairing::from).collect(),
        }
    }
}

impl From<&PairingReport> for Pairing {
    fn from(pairing: &PairingReport) -> Self {
        let mut faults = Vec::new();
        for side in [Role::Icarus, Role::Daedalus] {
            for fault in pairing.faults(side) {
                faults.push(PairingFault { side, label: fault.kind.label(), text: fault.to_string() });
            }
        }
        let method = pairing.method.map(|method| match method {
            Method::Games => "Scored by real games.",
            _ => "Scored by walks through all rooms, each of which gives the mean over every hiding place.",
        });
        Self {
            id: pairing.id.0,
            icarus: pairing.icarus.clone(),
            daedalus: pairing.daedalus.clone(),
            method,
            mean: pairing.mean,
            ci95: pairing.ci95,
            games: pairing.games,
            solved: pairing.solved,
            void: pairing.void,
            faults,
            counted: pairing.counted,
            not_played: pairing.not_played.clone(),
        }
    }
}
