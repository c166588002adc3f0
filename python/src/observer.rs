//! Turns what Icarus is told into observations. It never sees the maze, so a policy gets the same
//! observations in training and in the arena.

use labyrinth_icarus::{Contradiction, Map};
use labyrinth_maze::{Direction, Walls, find_by_name};
use pyo3::PyResult;

use crate::arrays::wall_flags;
use crate::map_view::MapView;
use crate::{sentence, value_error};

/// The form of an observation.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Walls,
    /// The rooms up to `radius` columns and rows away from Icarus.
    Map {
        radius: u32,
    },
    Text,
}

impl Mode {
    /// `default_radius` is used if a map is asked for without a `radius`.
    pub(crate) fn new(name: &str, radius: Option<u32>, default_radius: Option<u32>) -> PyResult<Self> {
        let modes = [("walls", Self::Walls), ("map", Self::Map { radius: 0 }), ("text", Self::Text)];
        match (find_by_name("observation", name, modes).map_err(value_error)?, radius) {
            (Self::Map { .. }, _) => {
                radius.or(default_radius).map(|radius| Self::Map { radius }).ok_or_else(|| {
                    value_error(
                        "a bot is not told the maze's size, so a map needs the radius that was used in \
                     training: pass radius=env.unwrapped.radius, or that number",
                    )
                })
            }
            (_, Some(_)) => Err(value_error("only a map has a radius: add observation=\"map\"")),
            (mode, None) => Ok(mode),
        }
    }

    /// The shape of one observation, unless it is text.
    pub(crate) fn shape(self) -> Option<Vec<usize>> {
        match self {
            Self::Walls => Some(vec![Direction::ALL.len()]),
            Self::Map { radius } => Some(MapView::shape(radius as usize).to_vec()),
            Self::Text => None,
        }
    }
}

/// The latest thing that happened to Icarus.
#[derive(Clone, Copy)]
pub(crate) enum Event {
    Woke,
    Moved(Direction),
    Bumped(Direction),
    NamedNoMove,
    Won(Direction),
}

/// What the mode needs of earlier rooms.
#[derive(Clone)]
enum Memory {
    Nothing,
    View(MapView),
    Map(Box<Map>),
}

/// What Icarus knows in one game.
#[derive(Clone)]
pub(crate) struct Observer {
    walls: Walls,
    steps: u32,
    event: Event,
    memory: Memory,
}

impl Observer {
    pub(crate) fn new(mode: Mode, walls: Walls) -> Self {
        let memory = match mode {
            Mode::Walls => Memory::Nothing,
            Mode::Map { radius } => Memory::View(MapView::new(radius as usize, walls)),
            Mode::Text => Memory::Map(Box::new(Map::new(walls))),
        };
        Self { walls, steps: 0, event: Event::Woke, memory }
    }

    /// Notes a step into a room with these walls.
    pub(crate) fn step(
        &mut self,
        direction: Direction,
        walls: Walls,
        won: bool,
    ) -> Result<(), Contradiction> {
        match &mut self.memory {
            Memory::Nothing => {}
            Memory::View(view) => view.step(direction, walls),
            Memory::Map(map) => map.step(direction, walls)?,
        }
        self.walls = walls;
        self.steps += 1;
        self.event = if won { Event::Won(direction) } else { Event::Moved(direction) };
        Ok(())
    }

    pub(crate) const fn bump(&mut self, direction: Direction) {
        self.event = Event::Bumped(direction);
    }

    pub(crate) const fn name_no_move(&mut self) {
        self.event = Event::NamedNoMove;
    }

    pub(crate) const fn walls(&self) -> Walls {
        self.walls
    }

    pub(crate) const fn steps(&self) -> u32 {
        self.steps
    }

    /// 1 for each door.
    pub(crate) fn action_mask(&self) -> [i8; 4] {
        wall_flags(self.walls).map(|wall| 1 - wall)
    }

    /// The observation, if the mode is text.
    pub(crate) fn sentence(&self) -> Option<String> {
        let Memory::Map(map) = &self.memory else { return None };
        Some(sentence::describe(self.event, map))
    }

    /// Writes the observation into an array of the mode's [shape](Mode::shape).
    pub(crate) fn write(&self, array: &mut [i8]) {
        match &self.memory {
            Memory::View(view) => view.write(array),
            _ => array.copy_from_slice(&wall_flags(self.walls)),
        }
    }
}
