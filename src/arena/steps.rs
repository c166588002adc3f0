//! Where the steps went, in the same words for a score and for a record.

use std::io;

use labyrinth_plumbing::one_line;
use labyrinth_rules::StepBreakdown;

use super::output::{self};
use crate::terminal::say;

/// The numbers of a row, in the order of the columns in the table and in CSV.
pub(super) const fn parts(steps: StepBreakdown) -> [f64; 6] {
    let StepBreakdown { new_rooms, walking_back, detours, ruled_out_rooms, lost_games, bumps, .. } = steps;
    [new_rooms, walking_back, detours, ruled_out_rooms, lost_games, bumps]
}

/// A row for each player, with his mean game.
pub(super) fn print_table<'a>(players: impl IntoIterator<Item = (&'a str, StepBreakdown)>) -> io::Result<()> {
    let rows = players.into_iter().map(|(name, steps)| {
        [name.to_owned()].into_iter().chain(parts(steps).map(|part| format!("{part:.2}"))).collect()
    });
    let headings = [
        "Where the steps went",
        ">New rooms",
        ">Walking back",
        ">Detours",
        ">Rooms that can't hold it",
        ">Lost games",
        ">Bumps",
    ];
    output::print_table(&headings, rows)
}

/// Names the worst `game` of `player`, and the `command` that shows it.
pub(super) fn print_worst_game(
    player: &str,
    game: &str,
    steps: StepBreakdown,
    command: &str,
) -> io::Result<()> {
    let mut text = format!("The worst game of {player} is {game}, with {:.0} steps", steps.total());
    if steps.detours > 0.0 {
        text += &format!(", {:.0} of them in detours", steps.detours);
    }
    if steps.lost_games > 0.0 {
        text += &format!(", {:.0} of them for not finishing", steps.lost_games);
    }
    say!("{}. To watch it:\n  {}", one_line(&text), one_line(command))
}
