//! The rules that do not need the maze: what may be tried, what counts, and when a game ends.

use labyrinth_maze::{Direction, Walls};
use labyrinth_protocol::Tally;
use serde::{Deserialize, Serialize};

use crate::{Answer, Refusal};

/// Leaves room for a bot that tries sides at random, which averages up to three refusals a step.
const REFUSALS_PER_STEP: u32 = 4;
const MIN_REFUSALS: u32 = 100;
/// Keeps a game with a very high step limit from filling memory.
const MAX_KEPT_REFUSALS: usize = 10_000;

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The treasure was found.
    Victory,
    /// The limit on steps, or on refused moves, was reached.
    OutOfSteps,
    /// Icarus left the game.
    Abandoned,
}

/// A move that was refused before the game had ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefusedMove {
    /// The number of steps before it.
    pub after_steps: u32,
    /// The side of the wall. `None` stands for a request that named no direction.
    pub direction: Option<Direction>,
}

/// The moves, the limits and the outcome of one game. [`Game`](crate::Game) adds the maze. To judge
/// a game on another server, call [`allow`](Self::allow) before a move and [`count`](Self::count) after.
#[derive(Clone, Debug)]
pub struct GameState {
    walls: Walls,
    max_steps: u32,
    moves: Vec<Direction>,
    refused_moves: Vec<RefusedMove>,
    /// Also counts those after the end of the game.
    refusals: u32,
    outcome: Option<Outcome>,
    loss_reported: bool,
}

impl GameState {
    /// A game that begins between these walls.
    pub const fn new(walls: Walls, max_steps: u32) -> Self {
        let outcome = if max_steps == 0 { Some(Outcome::OutOfSteps) } else { None };
        Self {
            walls,
            max_steps,
            moves: Vec::new(),
            refused_moves: Vec::new(),
            refusals: 0,
            outcome,
            loss_reported: false,
        }
    }

    /// Decides whether a move may be made. `None` stands for a request that names no direction.
    #[inline]
    pub fn allow(&mut self, direction: Option<Direction>) -> Result<Direction, Refusal> {
        match (self.outcome, direction) {
            (None, Some(direction)) if !self.walls.has(direction) => Ok(direction),
            _ => Err(self.refuse(direction)),
        }
    }

    /// Counts an allowed move. `seen` is the new room's walls, or `None` if it holds the treasure.
    #[inline]
    pub fn count(&mut self, direction: Direction, seen: Option<Walls>) -> Answer {
        self.moves.push(direction);
        let Some(walls) = seen else {
            self.end(Outcome::Victory);
            return Answer::Victory(self.steps());
        };
        self.walls = walls;
        if self.steps() >= self.max_steps {
            self.end(Outcome::OutOfSteps);
        }
        Answer::Room(walls)
    }

    /// Ends the game, unless it has ended.
    pub fn end(&mut self, outcome: Outcome) {
        self.outcome.get_or_insert(outcome);
    }

    /// What Icarus sees without moving. The treasure's room is never shown.
    pub fn look(&self) -> Answer {
        match self.outcome {
            Some(Outcome::Victory) if !self.moves.is_empty() => Answer::Refused(Refusal::AlreadyWon),
            _ => Answer::Room(self.walls),
        }
    }

    /// The walls that Icarus was last shown.
    pub const fn walls(&self) -> Walls {
        self.walls
    }

    /// The moves made. Refused ones are not among them.
    pub fn moves(&self) -> &[Direction] {
        &self.moves
    }

    /// The moves that were refused, in order, up to 10,000.
    pub fn refused_moves(&self) -> &[RefusedMove] {
        &self.refused_moves
    }

    /// The number of moves made.
    #[inline]
    pub const fn steps(&self) -> u32 {
        self.moves.len() as u32
    }

    /// The step limit.
    pub const fn max_steps(&self) -> u32 {
        self.max_steps
    }

    /// How the game ended, if it has.
    #[inline]
    pub const fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The steps taken if the game is won, and otherwise the step limit.
    pub fn cost(&self) -> u32 {
        if self.outcome == Some(Outcome::Victory) { self.steps() } else { self.max_steps }
    }

    /// This game alone, as totals to add to others.
    pub fn tally(&self) -> Tally {
        if self.outcome == Some(Outcome::Victory) {
            Tally::won(self.steps())
        } else {
            Tally::lost(self.max_steps)
        }
    }

    fn refuse(&mut self, direction: Option<Direction>) -> Refusal {
        if self.outcome.is_none() && self.refused_moves.len() < MAX_KEPT_REFUSALS {
            self.refused_moves.push(RefusedMove { after_steps: self.steps(), direction });
        }
        self.refusals = self.refusals.saturating_add(1);
        let tolerated = self.refusals <= self.max_steps.saturating_mul(REFUSALS_PER_STEP).max(MIN_REFUSALS);
        let loss = match self.outcome {
            None | Some(Outcome::Victory) if tolerated && direction.is_none() => {
                return Refusal::UnknownDirection;
            }
            None if tolerated => return Refusal::Wall,
            Some(Outcome::Victory) if tolerated => return Refusal::AlreadyWon,
            None => Refusal::TooManyRefusals,
            Some(Outcome::OutOfSteps) => Refusal::OutOfSteps,
            Some(_) => Refusal::GameOver,
        };
        self.end(Outcome::OutOfSteps);
        if std::mem::replace(&mut self.loss_reported, true) { Refusal::GameOver } else { loss }
    }
}
