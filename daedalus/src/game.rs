//! One game in a known maze.

use labyrinth_maze::{Direction, Puzzle, Room};

use crate::{Answer, Outcome, Umpire};

/// Icarus in a maze. A refused move leaves him where he was.
#[derive(Clone, Debug)]
pub struct Game {
    puzzle: Puzzle,
    position: Room,
    umpire: Umpire,
}

impl Game {
    /// Wakes Icarus at the puzzle's start.
    pub fn new(puzzle: Puzzle, max_steps: u32) -> Self {
        let position = puzzle.start();
        let mut umpire = Umpire::new(puzzle.maze().walls(position), max_steps);
        if position == puzzle.treasure() {
            umpire.end(Outcome::Victory);
        }
        Self { puzzle, position, umpire }
    }

    /// Tries a move. `None` stands for a request that names no direction.
    #[inline]
    pub fn step(&mut self, direction: impl Into<Option<Direction>>) -> Answer {
        let treasure = self.puzzle.treasure();
        self.step_seeking(direction.into(), |room| room == treasure)
    }

    /// Like [`step`](Self::step), but `is_treasure` says whether the room entered wins the game.
    #[inline]
    pub fn step_seeking(
        &mut self,
        direction: Option<Direction>,
        is_treasure: impl FnOnce(Room) -> bool,
    ) -> Answer {
        let direction = match self.umpire.allow(direction) {
            Ok(direction) => direction,
            Err(refusal) => return Answer::Refused(refusal),
        };
        let maze = self.puzzle.maze();
        self.position = maze.size().neighbour(self.position, direction).expect("a maze is enclosed");
        self.umpire.count(direction, (!is_treasure(self.position)).then(|| maze.walls(self.position)))
    }

    /// Ends the game as abandoned, unless it has ended.
    pub fn abandon(&mut self) {
        self.end(Outcome::Abandoned);
    }

    pub(crate) fn end(&mut self, outcome: Outcome) {
        self.umpire.end(outcome);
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
    pub const fn umpire(&self) -> &Umpire {
        &self.umpire
    }

    /// The rooms that Icarus has been in, one for each step, after the start itself.
    pub fn trail(&self) -> impl Iterator<Item = Room> + '_ {
        let mut moves = self.umpire.moves().iter();
        std::iter::successors(Some(self.puzzle.start()), move |&room| {
            self.puzzle.maze().step(room, *moves.next()?)
        })
    }
}
