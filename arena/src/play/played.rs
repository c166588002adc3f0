//! A game that is over.

use std::collections::HashSet;

use labyrinth_maze::{Direction, Puzzle, Walls};
use labyrinth_rules::{Game, GameState, Note};

use crate::FaultKind;

#[derive(Debug)]
pub(crate) struct PlayedGame {
    /// What it costs Icarus.
    pub(crate) cost: f64,
    /// What it earns Daedalus. It is less than `cost` only when he is at fault.
    pub(crate) credit: f64,
    /// The steps of `cost` and `credit` that the hiding place is to blame for. A mean leaves them out.
    pub(crate) luck: f64,
    /// Whether Icarus reached the real hiding place, also in a walk.
    pub(crate) solved: bool,
    /// The fault with which Daedalus spoilt the game.
    pub(crate) void: Option<FaultKind>,
    /// False if it was lost without play. Its maze is still known if the arena built it.
    pub(crate) has_begun: bool,
    pub(crate) history: History,
    /// What a stdio bot printed to standard error, if the run keeps that.
    pub(crate) notes: Vec<Note>,
}

/// What is known of how a game went.
#[derive(Debug)]
pub(crate) enum History {
    /// The arena built the maze.
    Local(Game),
    /// An outside server did. The walls are those of the start, and after each move but a winning one.
    Relayed(GameState, Vec<Walls>),
    NeverBegan,
}

impl PlayedGame {
    /// A game that Daedalus did not begin because of `void`, or else that Icarus did not ask for.
    pub(crate) fn never_began(max_steps: u32, void: Option<FaultKind>) -> Self {
        let cost = f64::from(max_steps);
        let credit = if void.is_some() { 0.0 } else { cost };
        Self {
            cost,
            credit,
            luck: 0.0,
            solved: false,
            void,
            has_begun: false,
            history: History::NeverBegan,
            notes: Vec::new(),
        }
    }

    pub(crate) const fn state(&self) -> Option<&GameState> {
        match &self.history {
            History::Local(game) => Some(game.state()),
            History::Relayed(state, _) => Some(state),
            History::NeverBegan => None,
        }
    }

    pub(crate) fn moves(&self) -> &[Direction] {
        self.state().map_or(&[], GameState::moves)
    }
}

/// Moves the treasure to a room where a real game would have had the same `moves`.
pub(crate) fn with_treasure_of_walk(puzzle: Puzzle, moves: &[Direction]) -> Puzzle {
    let mut walk = Game::new(puzzle.clone(), u32::MAX);
    for &direction in moves {
        walk.step_with(Some(direction), |_| false);
    }
    let entered: HashSet<_> = walk.path().collect();
    let mut candidates = [puzzle.treasure()].into_iter().chain(puzzle.maze().size().rooms());
    let treasure = candidates.find(|room| !entered.contains(room)).unwrap_or(walk.position());
    Puzzle::new(puzzle.maze().clone(), puzzle.start(), treasure).unwrap_or(puzzle)
}
