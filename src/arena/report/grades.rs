//! A tournament's report as a grade book: one row for each entry.

use labyrinth_arena::course::csv_text;
use labyrinth_arena::ranking::{Report, Standing};

use super::{fault_labels, verdict};
use crate::arena::output::{csv_number, print_csv};

const HEADINGS: [&str; 11] =
    ["name", "role", "rank", "mean", "ci95", "games", "unsolved", "faults", "audit", "commit", "ms_per_move"];
/// It follows the roster's columns, which scripts may read by position.
const LAST_HEADING: &str = "rank_range";

pub(super) fn print(report: &Report) -> anyhow::Result<()> {
    let entries = in_file_order(report);
    let mut own_headings: Vec<&str> = Vec::new();
    for (heading, _) in entries.iter().flat_map(|(_, standing)| &standing.columns) {
        if !own_headings.contains(&heading.as_str()) {
            own_headings.push(heading);
        }
    }
    let distinct = |&heading: &&str| match HEADINGS
        .iter()
        .chain([&LAST_HEADING])
        .any(|ours| heading.eq_ignore_ascii_case(ours))
    {
        true => format!("roster_{heading}"),
        false => csv_text(heading),
    };
    let extra_headings: Vec<_> = own_headings.iter().map(distinct).collect();
    let headings: Vec<_> =
        HEADINGS.into_iter().chain(extra_headings.iter().map(String::as_str)).chain([LAST_HEADING]).collect();
    print_csv(&headings, entries.iter().map(|(role, standing)| row(role, standing, &own_headings)))
}

/// The entries with their roles, in the order of the roster and not of their ranks.
fn in_file_order(report: &Report) -> Vec<(&'static str, &Standing)> {
    let mut bots: Vec<_> = report.icarus.iter().collect();
    bots.sort_by_cached_key(|bot| report.pairings.iter().position(|pairing| pairing.icarus == bot.name));
    let mut builders: Vec<_> = report.daedalus.iter().collect();
    builders.sort_by_cached_key(|builder| {
        report.pairings.iter().position(|pairing| pairing.daedalus == builder.name)
    });
    let bots = bots.into_iter().map(|bot| ("icarus", bot));
    bots.chain(builders.into_iter().map(|builder| ("daedalus", builder))).collect()
}

fn row(role: &str, standing: &Standing, own_headings: &[&str]) -> Vec<String> {
    let mut row = vec![
        csv_text(&standing.name),
        role.to_owned(),
        standing.rank.map(|rank| rank.to_string()).unwrap_or_default(),
        csv_number(standing.mean),
        csv_number(standing.ci95),
        standing.games.to_string(),
        standing.unsolved.to_string(),
        fault_labels(standing.faults.iter().copied()),
        verdict(standing),
        standing.commit.clone().unwrap_or_default(),
        csv_number(standing.time_per_move.map(|time| time.as_secs_f64() * 1e3)),
    ];
    for heading in own_headings {
        let column = standing.columns.iter().find(|(own, _)| own == heading);
        row.push(column.map(|(_, value)| csv_text(value)).unwrap_or_default());
    }
    row.push(standing.rank_range_in_words());
    row
}
