//! The hints that lead from the starter upward.
//!
//! Each figure is what a run shows for `tests/e2e/ladder/bots/hinted.py`, and a test holds them to that.

use crate::settings::Settings;

pub(super) struct Hint {
    pub title: &'static str,
    pub text: &'static str,
    /// The family on which it pays.
    pub family: &'static str,
    /// The mean steps there with the hints before it, and with this one too.
    pub before: u32,
    pub after: u32,
}

const HINTS: [Hint; 3] = [
    Hint {
        title: "Take the shortest way back",
        text: "In a dead end, the starter walks back the way he came. Where a maze has loops, there is often a \
               shorter way. Keep a map of the doors that you have seen, search it breadth first, and walk to the \
               nearest room that you have not entered.",
        family: "standard-1/rings",
        before: 68,
        after: 46,
    },
    Hint {
        title: "Learn where the treasure lies",
        text: "Your program keeps running from game to game, and some opponents have habits. After each win, count \
               where the treasure lay, measured from the start. Once four places have held most of the treasures, \
               prefer the new rooms that lead toward them.",
        family: "standard-1/habit-offsets",
        before: 33,
        after: 22,
    },
    Hint {
        title: "Infer the outer walls",
        text: "Other habits belong to the maze and not to the start, so you must know where you are. The widest \
               span that you have seen in any game is the maze's width. A line of walls that no door leads past is \
               likely an outer wall. Count the treasure's column and row from there, and head for the two that \
               have held most.",
        family: "standard-1/habit-lines",
        before: 43,
        after: 39,
    },
];

/// Those that pay on this ladder.
pub(super) fn for_ladder(settings: &Settings) -> Vec<&'static Hint> {
    HINTS.iter().filter(|hint| settings.mazes.iter().any(|maze| maze == hint.family)).collect()
}
