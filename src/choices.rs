//! Values that the flags of several commands take, and their help.

use std::time::Duration;

use labyrinth_daedalus::MazeKind;
use labyrinth_icarus::Flavour;

pub(crate) fn mazes_help() -> String {
    let line =
        |kind: MazeKind| format!("{}{}", if kind.is_fair() { "" } else { "(unfair) " }, kind.summary());
    list("Mazes", MazeKind::all().map(|kind| (kind.name(), line(kind))))
}

pub(crate) fn flavours_help() -> String {
    list("Flavours", Flavour::all().map(|flavour| (flavour.name(), flavour.summary().to_owned())))
}

fn list(title: &str, entries: impl Iterator<Item = (&'static str, String)> + Clone) -> String {
    let width = entries.clone().map(|(name, _)| name.len()).max().unwrap_or(0);
    entries.fold(format!("{title}:"), |help, (name, summary)| format!("{help}\n  {name:width$}  {summary}"))
}

/// Reads a time limit, such as `10` or `0.5`.
pub(crate) fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e7).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("give a number of seconds from 0.001 to 10000000")
}

pub(crate) fn in_seconds(limit: Duration) -> String {
    limit.as_secs_f64().to_string()
}
