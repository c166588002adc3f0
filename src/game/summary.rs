//! The lines with which a run ends.

use std::io;

use labyrinth_maze::Seed;
use labyrinth_protocol::{Score, Tally};
use serde::Serialize;

use crate::terminal::{counted, say, with_interval};

pub(super) fn print(tally: Tally, seed: Seed) -> io::Result<()> {
    let score = tally.score();
    say!("Seed: {seed}")?;
    say!("Labyrinth solved {} times with an avg of {} steps", score.solved, tally.mean_when_solved())?;
    let counts = format!("{}, {} solved", counted(score.games, "game"), score.solved);
    if score.games == 0 {
        return say!("{counts}");
    }
    let interval = if score.ci95.is_some() { "95% interval; " } else { "" };
    say!(
        "{counts}, mean {} steps ({interval}an unsolved game costs the step limit)",
        with_interval(score.mean, score.ci95, 1)
    )
}

pub(super) fn print_json(tally: Tally, seed: Seed) -> io::Result<()> {
    #[derive(Serialize)]
    struct Summary {
        #[serde(flatten)]
        score: Score,
        seed: u64,
    }
    say!("{}", serde_json::to_string(&Summary { score: tally.score(), seed: seed.value() })?)
}
