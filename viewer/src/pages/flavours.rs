//! The built-in flavours, as something to compare a game with.

use labyrinth_daedalus::Game;
use labyrinth_icarus::{Flavour, Icarus};
use labyrinth_maze::Seed;

/// How `flavour`, with no earlier games to learn from, plays the maze of `other`. It is the same every time.
pub(super) fn play(flavour: Flavour, other: &Game) -> Game {
    let mut game = Game::new(other.puzzle().clone(), other.state().max_steps());
    Icarus::new(flavour, Seed::new(0)).play(&mut game);
    game
}
