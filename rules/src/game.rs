//! One game in a known maze.

use labyrinth_maze::{Direction, Puzzle, Room};

use crate::{Answer, GameState, Origin, Outcome};

/// Icarus in a maze. A refused move leaves him where he was.
#[derive(Clone, Debug)]
pub struct Game {
    puzzle: Puzzle,
    position: Room,
    state: GameState,
    origin: Option<Origin>,
}

impl Game {
    /// Wakes Icarus at the puzzle's start.
    pub fn new(puzzle: Puzzle, max_steps: u32) -> Self {
        let position = puzzle.start();
        let mut state = GameState::new(puzzle.maze().walls(position), max_steps);
        if position == puzzle.treasure() {
            state.end(Outcome::Victory);
        }
        Self { puzzle, position, state, origin: None }
    }

    /// Notes how the maze was built, for the record and the analysis.
    #[must_use]
    pub fn with_origin(self, origin: Option<Origin>) -> Self {
        Self { origin, ..self }
    }

    /// How the maze was built, if that is known.
    pub const fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// Tries a move. `None` stands for a request that names no direction.
    #[inline]
    pub fn step(&mut self, direction: impl Into<Option<Direction>>) -> Answer {
        let treasure = self.puzzle.treasure();
        self.step_with(direction.into(), |room| room == treasure)
    }

    /// Like [`step`](Self::step), but `is_treasure` says whether the room entered wins the game.
    #[inline]
    pub fn step_with(
        &mut self,
        direction: Option<Direction>,
        is_treasure: impl FnOnce(Room) -> bool,
    ) -> Answer {
        let direction = match self.state.allow(direction) {
            Ok(direction) => direction,
            Err(refusal) => return Answer::Refused(refusal),
        };
        let maze = self.puzzle.maze();
        self.position = maze.size().neighbour(self.position, direction).expect("a maze is enclosed");
        self.state.count(direction, (!is_treasure(self.position)).then(|| maze.walls(self.position)))
    }

    /// Ends the game as abandoned, unless it has ended.
    pub fn abandon(&mut self) {
        self.end(Outcome::Abandoned);
    }

    pub(crate) fn end(&mut self, outcome: Outcome) {
        self.state.end(outcome);
    }

    pub(crate) fn move_treasure(&mut self, room: Room) {
        let moved = Puzzle::new(self.puzzle.maze().clone(), self.puzzle.start(), room);
        self.puzzle = moved.expect("a hiding place is in reach");
    }

    /// The maze, the start and the treasure.
    pub const fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// Where Icarus is.
    pub const fn position(&self) -> Room {
        self.position
    }

    /// The moves, the limit and the outcome.
    #[inline]
    pub const fn state(&self) -> &GameState {
        &self.state
    }

    /// The rooms that Icarus has been in, one for each step, after the start itself.
    pub fn path(&self) -> impl Iterator<Item = Room> + '_ {
        let mut moves = self.state.moves().iter();
        std::iter::successors(Some(self.puzzle.start()), move |&room| {
            self.puzzle.maze().step(room, *moves.next()?)
        })
    }
}
