//! A tournament's report as one table for a spreadsheet.

use labyrinth_arena::course::csv_text;
use labyrinth_arena::ranking::{PairingReport, Report, Standing};

use super::{fault_labels, pairing_faults, verdict};
use crate::arena::output::{csv_number, print_csv};

/// The first column says which of the three tables a row belongs to.
const HEADINGS: [&str; 13] = [
    "table",
    "icarus",
    "daedalus",
    "rank",
    "mean",
    "ci95",
    "games",
    "unsolved",
    "void",
    "method",
    "faults",
    "audit",
    "rank_range",
];

pub(super) fn print(report: &Report) -> anyhow::Result<()> {
    let bots = report.icarus.iter().map(|bot| standing_row("icarus", [&bot.name, ""], bot));
    let builders =
        report.daedalus.iter().map(|builder| standing_row("daedalus", ["", &builder.name], builder));
    print_csv(&HEADINGS, bots.chain(builders).chain(report.pairings.iter().map(pairing_row)))
}

fn standing_row(table: &str, [icarus, daedalus]: [&str; 2], standing: &Standing) -> Vec<String> {
    vec![
        table.to_owned(),
        csv_text(icarus),
        csv_text(daedalus),
        standing.rank.map(|rank| rank.to_string()).unwrap_or_default(),
        csv_number(standing.mean),
        csv_number(standing.ci95),
        standing.games.to_string(),
        standing.unsolved.to_string(),
        String::new(),
        String::new(),
        fault_labels(standing.faults.iter().copied()),
        verdict(standing),
        standing.rank_range_in_words(),
    ]
}

fn pairing_row(pairing: &PairingReport) -> Vec<String> {
    vec![
        "pairing".to_owned(),
        csv_text(&pairing.icarus),
        csv_text(&pairing.daedalus),
        String::new(),
        csv_number(pairing.mean),
        csv_number(pairing.ci95),
        pairing.games.to_string(),
        pairing.unsolved.to_string(),
        pairing.void.to_string(),
        pairing.method.map(|method| method.to_string()).unwrap_or_default(),
        pairing_faults(pairing),
        String::new(),
        String::new(),
    ]
}
