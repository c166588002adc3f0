//! The built-in flavours, as something to compare a game with.

use labyrinth_daedalus::{Answer, Game};
use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::Seed;

/// How `flavour`, with no earlier games to learn from, plays the maze of `other`. It is the same every time.
pub(super) fn play(flavour: Flavour, other: &Game) -> Game {
    let mut game = Game::new(other.puzzle().clone(), other.umpire().max_steps());
    let mut icarus = Icarus::new(flavour, Seed::new(0));
    icarus.awake(game.umpire().walls());
    while let Ok(way) = icarus.plan()
        && let Some(Answer::Room(walls)) = way.iter().map(|&direction| game.step(direction)).last()
        && icarus.arrive(walls).is_ok()
    {}
    game.abandon();
    game
}
