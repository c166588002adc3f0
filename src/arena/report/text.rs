//! A tournament's report for a terminal.

use std::collections::HashSet;
use std::io;

use labyrinth_arena::ranking::{PairingReport, Report, Standing};
use labyrinth_arena::tournament::Results;
use labyrinth_plumbing::one_line;

use super::{fault_labels, pairing_faults, verdict};
use crate::arena::output::{describe_faults, print_table, short_time};
use crate::terminal::{say, with_interval};

const SHORT_COMMIT_CHARS: usize = 10;

pub(super) async fn print(report: &Report, results: &Results) -> anyhow::Result<()> {
    for (side, standings) in [("Icarus", &report.icarus), ("Daedalus", &report.daedalus)] {
        let headings = [
            ">Rank",
            ">Range",
            side,
            ">Mean steps",
            ">House score",
            ">Games",
            ">Unsolved",
            ">Time a move",
            "Commit",
            "Faults",
            "Audit",
        ];
        print_table(&headings, standings.iter().map(standing_row))?;
        say!()?;
    }
    let headings = ["Icarus", "Daedalus", "Method", ">Mean steps", ">Solved", ">Void", "Faults"];
    print_table(&headings, report.pairings.iter().map(pairing_row))?;

    print_notes(report)?;
    report.daedalus.iter().try_for_each(print_audit)?;
    print_faults(report, results).await?;
    let seed = report.seed.map(|seed| format!(" Seed: {seed}")).unwrap_or_default();
    Ok(say!(
        "\nIntervals are 95%. A rank is the place by mean, and its range gives the places that luck allows.{seed}"
    )?)
}

fn standing_row(standing: &Standing) -> Vec<String> {
    let has_house_score = standing.house_mean.is_some() && standing.entrants_mean.is_some();
    let mean = with_interval(standing.mean, standing.ci95, 2);
    vec![
        standing.rank.map_or(if standing.house { "house" } else { "-" }.to_owned(), |rank| rank.to_string()),
        match standing.rank_range {
            Some([best, worst]) if best < worst => format!("{best}–{worst}"),
            range => range.map(|[best, _]| best.to_string()).unwrap_or_default(),
        },
        standing.name.clone(),
        if standing.never_started { "never started".to_owned() } else { mean },
        if has_house_score {
            with_interval(standing.house_mean, standing.house_ci95, 2)
        } else {
            String::new()
        },
        standing.games.to_string(),
        standing.unsolved.to_string(),
        standing.time_per_move.map(short_time).unwrap_or_default(),
        standing.commit.iter().flat_map(|commit| commit.chars()).take(SHORT_COMMIT_CHARS).collect(),
        fault_labels(standing.faults.iter().copied()),
        verdict(standing),
    ]
}

fn pairing_row(pairing: &PairingReport) -> Vec<String> {
    let method = match pairing.method {
        None => "not played yet".to_owned(),
        Some(_) if pairing.not_played.is_some() => "not played".to_owned(),
        Some(method) if pairing.counted => method.to_string(),
        Some(method) => format!("{method}, not counted"),
    };
    vec![
        pairing.icarus.clone(),
        pairing.daedalus.clone(),
        method,
        with_interval(pairing.mean, pairing.ci95, 2),
        if pairing.games > 0 { format!("{}/{}", pairing.solved, pairing.games) } else { "-".to_owned() },
        if pairing.void > 0 { pairing.void.to_string() } else { String::new() },
        pairing_faults(pairing),
    ]
}

/// Who is left out of the other side's ranks, and who plays like another.
fn print_notes(report: &Report) -> io::Result<()> {
    let mut notes = Vec::new();
    for (standings, other_side) in [(&report.daedalus, "Icarus"), (&report.icarus, "Daedalus")] {
        for Standing { name, left_out, .. } in standings {
            notes.extend(
                left_out.map(|reason| format!("The games of {name} count for no {other_side}: {reason}.")),
            );
        }
    }
    for builder in report.daedalus.iter().filter(|builder| !builder.house && builder.left_out.is_none()) {
        notes.extend(builder.unranked.map(|reason| format!("{} has no rank: {reason}.", builder.name)));
    }
    let mut named = HashSet::new();
    for bot in report.icarus.iter().filter(|bot| !bot.same_moves_as.is_empty()) {
        if !named.contains(&bot.name) {
            named.extend(&bot.same_moves_as);
            notes.push(format!(
                "{} made exactly the same moves as {}. The same simple method is enough for that.",
                bot.name,
                bot.same_moves_as.join(", ")
            ));
        }
    }
    if !notes.is_empty() {
        say!()?;
    }
    notes.iter().try_for_each(|note| say!("{}", one_line(note)))
}

fn print_audit(standing: &Standing) -> io::Result<()> {
    let Some(audit) = &standing.audit else { return Ok(()) };
    let title = format!("Audit of {}", one_line(&standing.name));
    if let Some((first, rest)) = audit.details.as_ref().and_then(|details| details.findings.split_first()) {
        say!("\n{title}: {}", one_line(first))?;
        rest.iter().try_for_each(|finding| say!("  {}", one_line(finding)))?;
    }
    // A fault that his pairings have too is shown with them.
    if audit.faults.iter().any(|fault| !standing.faults.contains(&fault.kind)) {
        say!("\n{}", describe_faults(&title, &audit.faults, &audit.log))?;
    }
    Ok(())
}

/// Each kind of fault of an entry, once, from the first pairing that has it.
async fn print_faults(report: &Report, results: &Results) -> anyhow::Result<()> {
    let mut shown = Vec::new();
    for pairing in &report.pairings {
        let PairingReport { icarus, daedalus, .. } = pairing;
        let sides = [
            (true, icarus, daedalus, &pairing.icarus_faults),
            (false, daedalus, icarus, &pairing.daedalus_faults),
        ];
        for (is_icarus, name, opponent, faults) in sides {
            if faults.iter().all(|fault| shown.contains(&(is_icarus, name, fault.kind))) {
                continue;
            }
            shown.extend(faults.iter().map(|fault| (is_icarus, name, fault.kind)));
            let logs = results.logs(pairing.id).await?;
            let log =
                logs.map(|logs| if is_icarus { logs.icarus } else { logs.daedalus }).unwrap_or_default();
            say!("\n{}", describe_faults(&format!("{name} (against {opponent})"), faults, &log))?;
        }
    }
    Ok(())
}
