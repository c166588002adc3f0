//! Games of the built-in flavours, to compare another game with.

use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::Seed;
use labyrinth_rules::Game;

/// Lets `flavour` play the maze of `other`, with no earlier games to learn from. The result never varies.
pub(super) fn play(flavour: Flavour, other: &Game) -> Game {
    let mut game = Game::new(other.puzzle().clone(), other.state().max_steps());
    Icarus::new(flavour, Seed::new(0)).play(&mut game);
    game
}
