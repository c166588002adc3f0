//! Where a family hides the treasure. A released suite depends on every random choice made here.

use labyrinth_maze::{Maze, MazeSpec, Puzzle, Rng, Room, Seed, Size};

/// How many different mazes come back.
const RETURNING_MAZES: usize = 40;
/// How many rooms, or offsets, a habit draws. Each also counts turned by 180 degrees.
const FAVOURITES: usize = 2;
/// A treasure nearer to the start than this is found at once, also by a bot that learns nothing.
const MIN_OFFSET: u32 = 4;

/// A kind of habit. Its details are drawn from the seed of a run.
///
/// Each is symmetric about a centre. So a bot that merely prefers one direction gains little
/// from a lucky draw, and scores vary little between seeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Hiding {
    /// Any room but the start.
    Fair,
    /// One column or row, and its mirror image.
    Lines,
    /// A few rooms.
    Rooms,
    /// A few offsets from the start.
    Offsets,
    /// A few mazes come back, each with the treasure in its own room.
    Returning,
}

/// One game, and how it was built.
pub(crate) struct BuiltGame {
    pub(crate) puzzle: Puzzle,
    /// The seed of its walls.
    pub(crate) seed: Seed,
    /// The rooms that were equally likely to get the treasure. `None` stands for all but the start.
    pub(crate) hiding_places: Option<Vec<Room>>,
}

impl Hiding {
    pub(super) fn build(self, spec: MazeSpec, run_seed: Seed, game_seed: Seed) -> BuiltGame {
        if self == Self::Fair {
            return BuiltGame { puzzle: spec.puzzle(game_seed), seed: game_seed, hiding_places: None };
        }
        let (size, mut rng) = (spec.size(), game_seed.derive("hiding", 0).rng());
        let (seed, habit_seed) = if self == Self::Returning {
            let index = rng.below(RETURNING_MAZES) as u64;
            (run_seed.derive("returning", index), run_seed.derive("habit", index))
        } else {
            (game_seed, run_seed.derive("habit", 0))
        };
        loop {
            let start = random_room(size, &mut rng);
            let is_favourite = self.favourites(size, start, &mut habit_seed.rng());
            let places: Vec<_> = size.rooms().filter(|&room| room != start && is_favourite(room)).collect();
            if let Some(&treasure) = rng.pick(places.iter()) {
                let puzzle = connected_puzzle(spec.maze(seed), start, treasure);
                return BuiltGame { puzzle, seed, hiding_places: Some(places) };
            }
        }
    }

    /// Draws the habit from `rng`, and returns whether it would hide the treasure in a room.
    fn favourites(self, size: Size, start: Room, rng: &mut Rng) -> Box<dyn Fn(Room) -> bool> {
        let turned = move |room: Room| Room::new(size.width() - 1 - room.x, size.height() - 1 - room.y);
        match self {
            Self::Fair => Box::new(|_| true),
            Self::Lines => {
                let (room, is_column) = (random_room(size, rng), rng.below(2) == 0);
                let line = move |room: Room| if is_column { room.x } else { room.y };
                Box::new(move |other| line(other) == line(room) || line(other) == line(turned(room)))
            }
            Self::Rooms => {
                let rooms = [(); FAVOURITES].map(|()| random_room(size, rng));
                Box::new(move |room| rooms.contains(&room) || rooms.contains(&turned(room)))
            }
            Self::Offsets => {
                let offsets = [(); FAVOURITES].map(|()| random_offset(size, rng));
                Box::new(move |room| {
                    offsets.contains(&offset(start, room)) || offsets.contains(&offset(room, start))
                })
            }
            Self::Returning => {
                let treasure = random_room(size, rng);
                Box::new(move |room| room == treasure)
            }
        }
    }
}

fn random_room(size: Size, rng: &mut Rng) -> Room {
    size.room(rng.below(size.area()))
}

fn offset(from: Room, to: Room) -> (i32, i32) {
    (to.x as i32 - from.x as i32, to.y as i32 - from.y as i32)
}

/// The offset between two rooms that are not near each other.
fn random_offset(size: Size, rng: &mut Rng) -> (i32, i32) {
    loop {
        let (across, down) = offset(random_room(size, rng), random_room(size, rng));
        if across.unsigned_abs() + down.unsigned_abs() >= MIN_OFFSET {
            return (across, down);
        }
    }
}

fn connected_puzzle(maze: Maze, start: Room, treasure: Room) -> Puzzle {
    Puzzle::new(maze, start, treasure).expect("a built maze is connected")
}
