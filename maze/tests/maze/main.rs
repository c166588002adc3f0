//! Tests of the crate through its public interface.

mod algorithms;
mod canvas;
mod cluttered_pictures;
mod cluttered_texts;
mod drawings;
mod drawn_pictures;
mod formats;
mod free_space;
mod measures;
mod pictures;
mod samples;
mod styles;
mod tiles;

use labyrinth_maze::formats::{Format, LoadedMaze, Reader, parse};
use labyrinth_maze::{Direction, MarkedMaze, Maze, MazeSpec, Room, Seed, Size};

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

/// Mazes as generators make them, from corner to corner.
fn built_mazes() -> impl Iterator<Item = MarkedMaze> {
    let sizes = [(4, 4), (5, 4), (4, 9), (12, 7), (21, 15)];
    let specs = ["dfs", "prim", "wilson"].into_iter().flat_map(move |name| {
        sizes.map(|(width, height)| MazeSpec::new(name.parse().unwrap(), Size::new(width, height).unwrap()))
    });
    (0..).zip(specs).map(|(seed, spec)| MarkedMaze::corner_to_corner(spec.maze(Seed::new(seed))))
}

fn written(format: Format, marked: &MarkedMaze) -> Vec<u8> {
    let mut bytes = Vec::new();
    format.write(marked, None, &mut bytes).unwrap();
    bytes
}

/// Whether each tile is a wall, with a tile for each room, wall and post.
fn wall_tiles(maze: &Maze) -> Vec<Vec<bool>> {
    let size = maze.size();
    let mut tiles = vec![vec![true; 2 * size.width() as usize + 1]; 2 * size.height() as usize + 1];
    for room in size.rooms() {
        let (x, y) = (2 * room.x as usize + 1, 2 * room.y as usize + 1);
        tiles[y][x] = false;
        tiles[y][x + 1] = maze.walls(room).has(Direction::Right);
        tiles[y + 1][x] = maze.walls(room).has(Direction::Down);
    }
    tiles
}

fn tile_maze(tiles: &[Vec<bool>]) -> Maze {
    let size = Size::new(tiles[0].len() as u32, tiles.len() as u32).unwrap();
    Maze::from_tiles(size, |tile| tiles[tile.y as usize][tile.x as usize])
}

#[track_caller]
fn load(content: impl AsRef<[u8]>) -> LoadedMaze {
    let shown = String::from_utf8_lossy(content.as_ref());
    let mut loaded = Reader::new().parse(content.as_ref()).unwrap_or_else(|error| panic!("{error}\n{shown}"));
    assert_eq!(loaded.len(), 1, "{shown}");
    loaded.remove(0)
}

#[track_caller]
fn one(content: impl AsRef<[u8]>) -> MarkedMaze {
    load(content).maze
}

#[track_caller]
fn steps(content: impl AsRef<[u8]>) -> usize {
    one(content).solve().unwrap().steps()
}

#[track_caller]
fn assert_noted(content: impl AsRef<[u8]>, text: &str) {
    let notes = load(content).notes;
    assert!(notes.iter().any(|note| note.contains(text)), "expected {text:?} in {notes:?}");
}

#[track_caller]
fn assert_refused(content: impl AsRef<[u8]>, message: &str) {
    let shown = String::from_utf8_lossy(content.as_ref());
    let error = parse(content.as_ref()).err().unwrap_or_else(|| panic!("read:\n{shown}")).to_string();
    assert!(error.contains(message), "expected {message:?} in {error:?} for\n{shown}");
}
