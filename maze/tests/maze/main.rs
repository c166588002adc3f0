//! Tests of the crate through its public interface.

mod algorithms;
mod formats;
mod measures;

use labyrinth_maze::{Direction, MarkedMaze, Maze, Room, Seed, Size};

/// Walls at random, so with loops and closed-off rooms, and a start and up to three goals anywhere.
fn random_maze(size: Size, seed: u64) -> MarkedMaze {
    let rng = &mut Seed::new(seed).rng();
    let (mut maze, openness) = (Maze::walled(size), 0.3 + 0.6 * rng.fraction());
    for room in size.rooms() {
        for side in [Direction::Right, Direction::Down] {
            if rng.fraction() < openness {
                maze.open(room, side);
            }
        }
    }
    let mut rooms: Vec<Room> = (0..2 + seed % 3).map(|_| size.room(rng.below(size.area()))).collect();
    MarkedMaze::corner_to_corner(maze).with_start(rooms.remove(0)).unwrap().with_goals(rooms).unwrap()
}

fn random_mazes() -> impl Iterator<Item = MarkedMaze> {
    (0..400).map(|seed| random_maze(Size::new(1 + seed % 9, 1 + seed / 9 % 7).unwrap(), seed.into()))
}
