//! Generating, solving and reading mazes, for `_mazes.py`.

use std::num::NonZeroU32;
use std::path::PathBuf;

use labyrinth_daedalus::GameSettingsError;
use labyrinth_maze::formats::{LoadedMaze, Reader};
use labyrinth_maze::{Algorithm, MarkedMaze, Maze, MazeSpec, Room, Seed, Size};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::arrays::{wall_flags, walls_from_flags};
use crate::value_error;

/// The x and y of a room.
pub(crate) type Position = (u32, u32);
/// The fields of a Python `Maze`: its walls, its start and its goals.
pub(crate) type MazeParts<'py> = (Bound<'py, PyArray3<i8>>, Position, Vec<Position>);
/// The fields of a Python `Route`: its actions and its rooms.
type RouteParts<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray2<i64>>);

/// A Python `Maze`, which has checked that its walls have four sides and that it has a goal.
#[derive(FromPyObject)]
pub(crate) struct MazeArgument<'py> {
    walls: PyReadonlyArray3<'py, i8>,
    start: Position,
    goals: Vec<Position>,
}

impl MazeArgument<'_> {
    pub(crate) fn to_marked(&self) -> PyResult<MarkedMaze> {
        let (height, width, _) = self.walls.as_array().dim();
        let side = |length| u32::try_from(length).unwrap_or(u32::MAX);
        let size = Size::new(side(width), side(height)).map_err(value_error)?;
        let rooms = self.walls.as_slice()?.as_chunks().0.iter();
        let walls = rooms.map(|sides| walls_from_flags(sides.map(|wall| wall != 0)));
        let maze = Maze::from_walls(size, walls).map_err(value_error)?;
        let room = |&(x, y): &Position| Room::new(x, y);
        let marked = MarkedMaze::corner_to_corner(maze).with_start(room(&self.start));
        marked
            .and_then(|marked| marked.with_goals(self.goals.iter().map(room).collect()))
            .map_err(value_error)
    }
}

pub(crate) fn maze_parts<'py>(py: Python<'py>, marked: &MarkedMaze) -> PyResult<MazeParts<'py>> {
    let size = marked.size();
    let mut walls = Vec::with_capacity(4 * size.area());
    size.rooms().for_each(|room| walls.extend(wall_flags(marked.maze().walls(room))));
    let walls = walls.into_pyarray(py).reshape([size.height() as usize, size.width() as usize, 4])?;
    let position = |room: &Room| (room.x, room.y);
    Ok((walls, position(&marked.start()), marked.goals().iter().map(position).collect()))
}

#[pyfunction]
pub(crate) fn generate<'py>(
    py: Python<'py>,
    algorithm: &str,
    width: u32,
    height: u32,
    braid: f64,
    seed: Option<u64>,
) -> PyResult<MazeParts<'py>> {
    let algorithm: Algorithm = algorithm.parse().map_err(value_error)?;
    let size = Size::new(width, height).map_err(value_error)?;
    if size.area() > algorithm.most_rooms() {
        return Err(value_error(format_args!(
            "{algorithm} builds at most {} rooms: choose a smaller maze or another algorithm",
            algorithm.most_rooms()
        )));
    }
    if !(0.0..=1.0).contains(&braid) {
        return Err(value_error(GameSettingsError::Braid(braid)));
    }
    let (spec, seed) =
        (MazeSpec::new(algorithm, size).braided(braid), seed.map_or_else(Seed::secret, Seed::new));
    maze_parts(py, &py.detach(|| MarkedMaze::corner_to_corner(spec.maze(seed))))
}

#[pyfunction]
pub(crate) fn solve<'py>(py: Python<'py>, maze: MazeArgument<'py>) -> PyResult<RouteParts<'py>> {
    let marked = maze.to_marked()?;
    let route = py.detach(|| marked.solve()).map_err(value_error)?;
    let actions = PyArray1::from_iter(py, route.moves().iter().map(|&direction| direction as i64));
    let rooms = PyArray1::from_iter(py, route.rooms().flat_map(|room| [room.x, room.y].map(i64::from)));
    Ok((actions, rooms.reshape([route.steps() + 1, 2])?))
}

/// Each maze of the file, with the notes on what had to be guessed.
#[pyfunction]
pub(crate) fn read_mazes<'py>(
    py: Python<'py>,
    path: PathBuf,
    wall: Option<String>,
    tile_size: Option<NonZeroU32>,
) -> PyResult<Vec<(MazeParts<'py>, Vec<String>)>> {
    let mut reader = Reader::new();
    if let Some(wall) = wall {
        reader = reader.wall(wall);
    }
    if let Some(size) = tile_size {
        reader = reader.tile_size(size);
    }
    let loaded = py.detach(|| reader.read_file(&path)).map_err(value_error)?;
    loaded.into_iter().map(|LoadedMaze { maze, notes, .. }| Ok((maze_parts(py, &maze)?, notes))).collect()
}
