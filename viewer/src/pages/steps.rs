//! The analysis of a game's steps, in the form that Replay shows.

use labyrinth_rules::Analysis;
use serde::Serialize;

/// Where the steps of one game went.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct GameSteps {
    new_rooms: u32,
    /// Those of the new rooms in which this Daedalus never hides the treasure.
    ruled_out_rooms: u32,
    walking_back: u32,
    bumps: u32,
    detours: Vec<StepRange>,
}

/// A part of a game, and the steps lost in it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct StepRange {
    from: u32,
    to: u32,
    cost: u32,
}

impl From<Analysis> for GameSteps {
    fn from(analysis: Analysis) -> Self {
        let (steps, detours) = (analysis.steps(), analysis.legs().iter().filter(|leg| leg.detour > 0));
        Self {
            new_rooms: (steps.new_rooms + steps.ruled_out_rooms) as u32,
            ruled_out_rooms: steps.ruled_out_rooms as u32,
            walking_back: steps.walking_back as u32,
            bumps: steps.bumps as u32,
            detours: detours.map(|leg| StepRange { from: leg.from, to: leg.to, cost: leg.detour }).collect(),
        }
    }
}
