//! What Daedalus says to a move.

use labyrinth_maze::Walls;
use labyrinth_protocol::Reply;

/// The result of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Icarus is in a room with these walls.
    Room(Walls),
    /// Icarus has found the treasure, in this many steps.
    Victory(u32),
    /// Icarus has not moved.
    Refused(Refusal),
}

/// Why a move was not made. None costs a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// No game has begun.
    NotAwake,
    /// The request named no direction.
    UnknownDirection,
    /// A wall is in the way.
    Wall,
    /// The treasure has been found.
    AlreadyWon,
    /// The first move past the step limit.
    OutOfSteps,
    /// The first move past the limit on refused moves.
    TooManyRefusals,
    /// Every later move. Its reply has `victory` set too, since some bots of 2015 stop for nothing else.
    GameOver,
}

impl From<Answer> for Reply {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Room(walls) => Self::room(walls),
            Answer::Victory(steps) => Self::victory(steps),
            Answer::Refused(refusal) => refusal.into(),
        }
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        let mut reply = Self::error(match refusal {
            Refusal::AlreadyWon => return Self::already_won(),
            Refusal::NotAwake => "No game has begun: call /awake first",
            Refusal::UnknownDirection => {
                "Unknown direction: /move takes up, right, down or left, and /walk their first letters"
            }
            Refusal::Wall => return Self::wall(),
            Refusal::OutOfSteps => "Out of steps: call /awake for a new game",
            Refusal::TooManyRefusals => "Too many refused moves: call /awake for a new game",
            Refusal::GameOver => "This game is over: call /awake for a new one",
        });
        reply.victory = refusal == Refusal::GameOver;
        reply
    }
}
