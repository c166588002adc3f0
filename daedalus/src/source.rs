//! The games of one player, one after another.

use labyrinth_maze::{MazeSpec, Puzzle, Room, Seed};
use labyrinth_rules::{Game, Origin};

use crate::GameSettings;
use crate::adaptive::Adaptive;
use crate::settings::Mazes;
use crate::suite::BuiltGame;

/// Builds the games that [`GameSettings`] describe. Game k depends only on the seed and on k, unless
/// the mazes [adapt](GameSettings::adapts) to the player.
#[derive(Clone, Debug)]
pub struct GameSource {
    settings: GameSettings,
    seed: Seed,
    games: u64,
    adaptive: Option<Adaptive>,
}

impl GameSource {
    /// A source whose next game is the first.
    pub const fn new(settings: GameSettings, seed: Seed) -> Self {
        Self { settings, seed, games: 0, adaptive: None }
    }

    /// Skips `games` games without building them.
    #[must_use]
    pub const fn skipping(mut self, games: u64) -> Self {
        self.games += games;
        self
    }

    /// Builds the next game.
    pub fn next_game(&mut self) -> Game {
        let seed = self.seed.derive("game", self.games);
        let mut origin = self.settings.kind().map(|(kind, _)| Origin::new(kind.name(), seed));
        let puzzle = match self.settings.mazes() {
            Mazes::Built(spec) => {
                let puzzle = spec.puzzle(seed);
                if let Some(origin) = &mut origin {
                    (origin.braid, origin.hiding_places) =
                        (spec.braid(), unfair_hiding_places(spec, &puzzle));
                }
                puzzle
            }
            Mazes::Family(family) => {
                let BuiltGame { puzzle, seed, hiding_places } = family.build(self.seed, seed);
                if let Some(origin) = &mut origin {
                    (origin.seed, origin.hiding_places) = (seed, hiding_places);
                }
                puzzle
            }
            &Mazes::Adaptive(size) => {
                let adaptive = self.adaptive.get_or_insert_with(|| Adaptive::new(size));
                adaptive.next_puzzle(self.settings.max_steps(size), seed)
            }
            Mazes::Listed(puzzles) => puzzles[(self.games % puzzles.len() as u64) as usize].clone(),
        };
        self.games += 1;
        let max_steps = self.settings.max_steps(puzzle.maze().size());
        Game::new(puzzle, max_steps).with_origin(origin)
    }

    /// Reports how the latest game ended, so that adaptive mazes can learn from it.
    pub fn observe(&mut self, game: &Game) {
        if let Some(adaptive) = &mut self.adaptive {
            adaptive.observe(game);
        }
    }

    /// The settings of its games.
    pub const fn settings(&self) -> &GameSettings {
        &self.settings
    }

    /// The number of the latest game, counted from 1.
    pub const fn game_number(&self) -> u64 {
        self.games
    }
}

/// An algorithm that is not fair hides the treasure in a dead end, if the maze has one.
fn unfair_hiding_places(spec: &MazeSpec, puzzle: &Puzzle) -> Option<Vec<Room>> {
    let is_dead_end = |room| puzzle.maze().walls(room).doors().len() == 1;
    let places = spec.size().rooms().filter(|&room| room != puzzle.start() && is_dead_end(room));
    (!spec.algorithm().is_fair() && is_dead_end(puzzle.treasure())).then(|| places.collect())
}
