//! One game on an outside server, whose answers must describe a real maze.

use labyrinth_icarus::Map;
use labyrinth_maze::{Direction, Size, Walls};
use labyrinth_protocol::Reply;
use labyrinth_rules::{Answer, GameState, Outcome, Refusal};

use super::played::{History, PlayedGame};
use crate::extent::Extent;
use crate::{Fault, FaultKind};

pub(super) struct RelayedGame {
    pub(super) state: GameState,
    /// The size that the maze must fit in.
    bounds: Size,
    map: Map,
    extent: Extent,
    seen: Vec<Walls>,
}

impl RelayedGame {
    /// Call [`check_new_room`](Self::check_new_room) next, for the start.
    pub(super) fn new(walls: Walls, max_steps: u32, bounds: Size) -> Self {
        let state = GameState::new(walls, max_steps);
        Self { state, bounds, map: Map::new(walls), extent: Extent::default(), seen: vec![walls] }
    }

    /// Counts a move that the server has made, if its reply agrees with all earlier ones.
    pub(super) fn accept(&mut self, direction: Direction, reply: &Reply) -> Result<Answer, Fault> {
        if reply.is_already_won() {
            self.state.end(Outcome::Victory);
            return Ok(Answer::Refused(Refusal::AlreadyWon));
        }
        let is_new_room = self.map.unexplored(self.map.here()).contains(direction);
        if reply.victory {
            if !is_new_room {
                let offset = self.map.offset(self.map.here()).toward(direction);
                let detail =
                    format!("the treasure appeared at {offset} from the start, which had been empty");
                return Err(FaultKind::Contradiction.because(detail));
            }
            return Ok(self.state.count(direction, None));
        }
        let walls = reply.survey.into();
        self.map.step(direction, walls).map_err(|error| FaultKind::Contradiction.because(error))?;
        self.seen.push(walls);
        let answer = self.state.count(direction, Some(walls));
        if is_new_room {
            self.check_new_room()?;
        }
        Ok(answer)
    }

    /// Checks that the maze still fits, and that a room is left for the treasure.
    pub(super) fn check_new_room(&mut self) -> Result<(), Fault> {
        let (map, bounds) = (&self.map, self.bounds);
        self.extent.include_doors(map.offset(map.here()), map.walls(map.here()));
        let (width, height) = self.extent.sides();
        if width > bounds.width() || height > bounds.height() {
            let detail = format!(
                "its rooms and doors span {width}x{height}, which no enclosed maze of {bounds} allows"
            );
            return Err(FaultKind::OutOfBounds.because(detail));
        }
        if map.rooms().rev().all(|room| map.unexplored(room).is_empty()) {
            let detail = format!("all {} rooms that can be reached were empty", map.rooms().len());
            return Err(FaultKind::OutOfRooms.because(detail));
        }
        Ok(())
    }

    /// Whether a depth-first search would have won by now. A server that fails after that has not spoilt
    /// the game. Otherwise a bot could make its bad games void, by pacing until the server gives up.
    pub(super) const fn is_overlong(&self) -> bool {
        self.state.steps() as usize >= 2 * (self.bounds.area() - 1)
    }

    /// Scores the game. `fault` is what Daedalus did wrong in it.
    pub(super) fn finish(mut self, fault: Option<FaultKind>) -> PlayedGame {
        self.state.end(Outcome::Abandoned);
        let steps = self.state.steps();
        let cost = f64::from(self.state.cost());
        let (credit, void) = match fault {
            None => (cost, None),
            Some(kind) if self.is_overlong() && !kind.is_false_maze() => (f64::from(steps), None),
            Some(kind) => (0.0, Some(kind)),
        };
        let solved = self.state.outcome() == Some(Outcome::Victory);
        let history = History::Relayed(self.state, self.seen);
        PlayedGame { cost, credit, luck: 0.0, solved, void, has_begun: true, history, notes: Vec::new() }
    }
}
