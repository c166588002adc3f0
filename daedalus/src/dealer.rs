//! The games of one player, one after another.

use labyrinth_maze::Seed;

use crate::adaptive::Adaptive;
use crate::design::Source;
use crate::{Design, Game};

/// Deals the games of a [`Design`]. Game k depends on the seed and on k alone, unless the design
/// [adapts](Design::adapts).
#[derive(Clone, Debug)]
pub struct Dealer {
    design: Design,
    seed: Seed,
    dealt: u64,
    adaptive: Option<Adaptive>,
}

impl Dealer {
    /// A dealer who has dealt no game.
    pub const fn new(design: Design, seed: Seed) -> Self {
        Self { design, seed, dealt: 0, adaptive: None }
    }

    /// Passes over `games` games without building them.
    #[must_use]
    pub const fn skipping(mut self, games: u64) -> Self {
        self.dealt += games;
        self
    }

    /// The next game.
    pub fn deal(&mut self) -> Game {
        let seed = self.seed.derive("game", self.dealt);
        let puzzle = match self.design.source() {
            Source::Built(recipe) => recipe.puzzle(seed),
            &Source::Adaptive(size) => {
                let adaptive = self.adaptive.get_or_insert_with(|| Adaptive::new(size));
                adaptive.choose(self.design.max_steps(size)).puzzle(seed)
            }
            Source::Listed(puzzles) => puzzles[(self.dealt % puzzles.len() as u64) as usize].clone(),
        };
        self.dealt += 1;
        let max_steps = self.design.max_steps(puzzle.maze().size());
        Game::new(puzzle, max_steps)
    }

    /// Shows the dealer how the game that he last dealt has ended.
    pub fn observe(&mut self, game: &Game) {
        if let Some(adaptive) = &mut self.adaptive {
            adaptive.observe(game);
        }
    }

    /// What he deals.
    pub const fn design(&self) -> &Design {
        &self.design
    }

    /// The number of the game last dealt, counted from 1.
    pub const fn dealt(&self) -> u64 {
        self.dealt
    }
}
