//! `arena report`: the leaderboards and pairings of a tournament.

use std::path::{Path, PathBuf};

use clap::Args;
use labyrinth_arena::tournament::{PairingReport, Report, Results, Standing};
use labyrinth_arena::{Fault, FaultKind};

use super::flags::{FormatFlags, TOURNAMENT_FILE};
use super::output::{self, csv_number, csv_text, describe_faults, one_line, print_table};
use crate::system;
use crate::terminal::{note, say, with_interval};

#[derive(Debug, Args)]
pub(super) struct Flags {
    /// The tournament
    #[arg(default_value = TOURNAMENT_FILE)]
    file: PathBuf,
    #[command(flatten)]
    format: FormatFlags,
    /// Write a static site into this folder, with every game's replay and every log
    #[arg(long, value_name = "DIR", conflicts_with_all = ["json", "csv"])]
    html: Option<PathBuf>,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    match &flags.html {
        Some(folder) => system::block_on(super::view::publish(&flags.file, folder)),
        None => system::block_on(print(&flags.file, &flags.format)),
    }
}

pub(super) async fn print(file: &Path, format: &FormatFlags) -> anyhow::Result<()> {
    let results = Results::open(file).await?;
    let report = results.report().await?;
    if report.outdated {
        note(format_args!("note: {} has changed, and these are the results of its last run", file.display()));
    }
    if !report.complete {
        let finished = report.pairings.iter().filter(|pairing| pairing.method.is_some()).count();
        note(format_args!(
            "note: the run is not complete ({finished} of {} pairings), so the rankings may change",
            report.pairings.len()
        ));
    }
    let printed = match format {
        FormatFlags { json: true, .. } => output::print_json(&report),
        FormatFlags { csv: true, .. } => print_csv(&report),
        _ => print_text(&report, &results).await,
    };
    results.close().await;
    printed
}

async fn print_text(report: &Report, results: &Results) -> anyhow::Result<()> {
    let headings = |side| [">Rank", side, ">Mean steps", ">Games", ">Unsolved", "Faults", "Audit"];
    print_table(&headings("Icarus"), report.icarus.iter().map(standing_row))?;
    say!()?;
    print_table(&headings("Daedalus"), report.daedalus.iter().map(standing_row))?;
    say!()?;
    print_table(
        &["Icarus", "Daedalus", "Method", ">Mean steps", ">Solved", ">Void", "Faults"],
        report.pairings.iter().map(pairing_row),
    )?;

    for standing in &report.daedalus {
        if let Some(finding) =
            standing.audit.as_ref().and_then(|audit| audit.details.as_ref()?.findings.first())
        {
            say!("\nAudit of {}: {}", one_line(&standing.name), one_line(finding))?;
        }
    }
    // Each fault of an entry is told once, from the first pairing that shows it.
    let mut told = Vec::new();
    for pairing in &report.pairings {
        let PairingReport { icarus, daedalus, .. } = pairing;
        for (is_bot, name, opponent, faults) in [
            (true, icarus, daedalus, &pairing.icarus_faults),
            (false, daedalus, icarus, &pairing.daedalus_faults),
        ] {
            if faults.iter().any(|fault| !told.contains(&(is_bot, name, fault.kind))) {
                told.extend(faults.iter().map(|fault| (is_bot, name, fault.kind)));
                let log = results
                    .logs(pairing.id)
                    .await?
                    .map(|logs| if is_bot { logs.icarus } else { logs.daedalus });
                say!(
                    "\n{}",
                    describe_faults(
                        &format!("{name} (against {opponent})"),
                        faults,
                        &log.unwrap_or_default()
                    )
                )?;
            }
        }
    }
    let seed = report.seed.map(|seed| format!(" Seed: {seed}")).unwrap_or_default();
    Ok(say!("\nIntervals are 95%. Entries that can't be told apart share a rank.{seed}")?)
}

fn standing_row(standing: &Standing) -> Vec<String> {
    vec![
        standing.rank.map_or("-".to_owned(), |rank| rank.to_string()),
        standing.name.clone(),
        if standing.never_started {
            "never started".to_owned()
        } else {
            with_interval(standing.mean, standing.ci95, 2)
        },
        standing.games.to_string(),
        standing.unsolved.to_string(),
        labels(standing.faults.iter().copied()),
        verdict(standing),
    ]
}

fn pairing_row(pairing: &PairingReport) -> Vec<String> {
    vec![
        pairing.icarus.clone(),
        pairing.daedalus.clone(),
        pairing.method.map_or("not played".to_owned(), |method| method.to_string()),
        with_interval(pairing.mean, pairing.ci95, 2),
        format!("{}/{}", pairing.solved, pairing.games),
        if pairing.void > 0 { pairing.void.to_string() } else { String::new() },
        pairing_faults(pairing),
    ]
}

/// One table for a spreadsheet: the first column says which of the three a row belongs to.
fn print_csv(report: &Report) -> anyhow::Result<()> {
    let standing = |table: &str, standing: &Standing| {
        let name = csv_text(&standing.name);
        let (icarus, daedalus) =
            if table == "icarus" { (name, String::new()) } else { (String::new(), name) };
        let rank = standing.rank.map(|rank| rank.to_string()).unwrap_or_default();
        let figures = [
            csv_number(standing.mean),
            csv_number(standing.ci95),
            standing.games.to_string(),
            standing.unsolved.to_string(),
        ];
        let notes =
            [String::new(), String::new(), labels(standing.faults.iter().copied()), verdict(standing)];
        [[table.to_owned(), icarus, daedalus, rank], figures, notes].concat()
    };
    let pairing = |pairing: &PairingReport| {
        let names =
            ["pairing".to_owned(), csv_text(&pairing.icarus), csv_text(&pairing.daedalus), String::new()];
        let figures = [
            csv_number(pairing.mean),
            csv_number(pairing.ci95),
            pairing.games.to_string(),
            pairing.unsolved.to_string(),
        ];
        let method = pairing.method.map(|method| method.to_string()).unwrap_or_default();
        [names, figures, [pairing.void.to_string(), method, pairing_faults(pairing), String::new()]].concat()
    };
    let rows = report.icarus.iter().map(|each| standing("icarus", each));
    let rows = rows
        .chain(report.daedalus.iter().map(|each| standing("daedalus", each)))
        .chain(report.pairings.iter().map(pairing));
    output::print_csv(
        &[
            "table", "icarus", "daedalus", "rank", "mean", "ci95", "games", "unsolved", "void", "method",
            "faults", "audit",
        ],
        rows,
    )
}

fn verdict(standing: &Standing) -> String {
    standing.audit.as_ref().map_or("", |audit| audit.verdict).to_owned()
}

fn labels(kinds: impl Iterator<Item = FaultKind>) -> String {
    kinds.map(FaultKind::label).collect::<Vec<_>>().join(", ")
}

fn pairing_faults(pairing: &PairingReport) -> String {
    let side = |side: &str, faults: &[Fault]| {
        (!faults.is_empty()).then(|| format!("{side}: {}", labels(faults.iter().map(|fault| fault.kind))))
    };
    [side("Icarus", &pairing.icarus_faults), side("Daedalus", &pairing.daedalus_faults)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("; ")
}
