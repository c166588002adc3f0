//! The luck of the hiding place, in steps.
//!
//! The order K of a [deferred game](labyrinth_rules::DeferredGame) is a control variate: a game counts as
//! `cost − b × (K − mean of K)`. Any slope b that does not depend on K leaves the mean unbiased.
//!
//! Here b comes from two fixed flavours in the same maze, and not from the bot's own games. So it is the
//! same for every bot, and no bot can gain by playing so as to change it.

use std::sync::LazyLock;

use labyrinth_maze::Seed;
use labyrinth_rules::Game;

use crate::{Flavour, Icarus};

/// A backtracker and a bot that goes to the nearest new room. Most bots lie near one of them.
static REFERENCES: LazyLock<[Flavour; 2]> = LazyLock::new(|| {
    ["classicsamedirection", "samedirection"].map(|name| name.parse().expect("a built-in flavour"))
});

/// The steps that `extra_rooms` more rooms before the treasure usually cost in the maze of `game`.
/// Subtract them from the cost of a [deferred game](labyrinth_rules::DeferredGame) to take out its luck.
pub fn luck_in_steps(game: &Game, extra_rooms: f64) -> f64 {
    if extra_rooms == 0.0 {
        return 0.0;
    }
    let slopes = REFERENCES.map(|flavour| steps_per_room(flavour, game));
    extra_rooms * slopes.iter().sum::<f64>() / slopes.len() as f64
}

/// The least-squares slope of the cost of reaching a new room on the number of that room.
fn steps_per_room(flavour: Flavour, game: &Game) -> f64 {
    let (size, max_steps) = (game.puzzle().maze().size(), game.state().max_steps());
    let mut walk = Game::new(game.puzzle().clone(), max_steps);
    let mut is_entered = vec![false; size.area()];
    is_entered[size.index(walk.position())] = true;
    let mut costs = Vec::with_capacity(size.area());

    let mut icarus = Icarus::new(flavour, Seed::new(0));
    icarus.awake(walk.state().walls());
    icarus.search(|direction| {
        let step = walk.state().steps() + 1;
        walk.step_with(Some(direction), |room| {
            if !std::mem::replace(&mut is_entered[size.index(room)], true) {
                costs.push(step);
            }
            false
        })
    });
    costs.resize(size.area() - 1, max_steps);

    let middle = (costs.len() - 1) as f64 / 2.0;
    let (mut covariance, mut variance) = (0.0, 0.0);
    for (number, &cost) in costs.iter().enumerate() {
        let offset = number as f64 - middle;
        covariance += offset * f64::from(cost);
        variance += offset * offset;
    }
    if variance > 0.0 { covariance / variance } else { 0.0 }
}
