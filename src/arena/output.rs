//! Tables, CSV and JSON, in which a user's text stays text.

use std::io;
use std::time::Duration;

use comfy_table::{CellAlignment, Table, presets};
use labyrinth_arena::Fault;
use labyrinth_plumbing::one_line;
use serde::Serialize;

use crate::terminal::say;

/// Enough for the cause of a crash, which most languages print above the stack.
const LOG_LINES: usize = 30;
const LOG_WIDTH: usize = 200;

/// Prints the columns that are not empty. A heading that starts with `>` is that of a column of numbers.
pub(super) fn print_table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> io::Result<()> {
    let rows: Vec<_> = rows.into_iter().collect();
    let shown: Vec<_> =
        (0..headings.len()).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(shown.iter().map(|&column| headings[column].trim_start_matches('>')));
    table.add_rows(rows.iter().map(|row| shown.iter().map(|&column| one_line(&row[column]))));
    for (column, &index) in table.column_iter_mut().zip(&shown) {
        column.set_padding((0, 2));
        if headings[index].starts_with('>') {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    say!("{}", table.trim_fmt())
}

pub(super) fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    Ok(say!("{}", serde_json::to_string(value)?)?)
}

pub(super) fn print_csv(
    headings: &[&str],
    rows: impl IntoIterator<Item = Vec<String>>,
) -> anyhow::Result<()> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(headings)?;
    rows.into_iter().try_for_each(|row| writer.write_record(row))?;
    Ok(io::Write::write_all(&mut io::stdout(), &writer.into_inner()?)?)
}

pub(super) fn csv_number(number: Option<f64>) -> String {
    number.map(|number| format!("{number:.4}")).unwrap_or_default()
}

/// A time with a fitting unit, such as `45 µs` or `1.2 ms`.
pub(super) fn short_time(time: Duration) -> String {
    let has_one_digit =
        [1e3, 1e6, 1e9].iter().any(|unit| (1.0..10.0).contains(&(time.as_nanos() as f64 / unit)));
    let text = format!("{time:.*?}", usize::from(has_one_digit));
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(0));
    format!("{number} {unit}")
}

/// A program's faults under `title`, and the end of its log.
pub(super) fn describe_faults(title: &str, faults: &[Fault], log: &str) -> String {
    let faults = faults.iter().map(|fault| one_line(&format!("{title}: {fault}")));
    faults.chain(quote_log(log)).collect::<Vec<_>>().join("\n")
}

pub(super) fn quote_log(log: &str) -> impl Iterator<Item = String> {
    let end = log.lines().skip(log.lines().count().saturating_sub(LOG_LINES));
    end.map(|line| {
        format!("  | {}", one_line(&line.replace('\t', "    ").chars().take(LOG_WIDTH).collect::<String>()))
    })
}
