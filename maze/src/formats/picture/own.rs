//! The pictures that `maze` draws. Their colours and proportions are known, so they are read exactly.

use super::pixels::Picture;
use crate::Direction::{Down, Right};
use crate::formats::LoadedMaze;
use crate::pictures::bitmap::Bitmap;
use crate::pictures::layout::Layout;
use crate::pictures::palette::Colour;
use crate::{MarkedMaze, Maze, Room, Size};

/// Returns `None` if the picture is from another program, or was changed.
pub(super) fn read(picture: &Picture) -> Option<LoadedMaze> {
    let diagonal = 0..picture.width.min(picture.height);
    // The margin is half a cell, rounded down.
    let margin = diagonal.into_iter().find(|&at| picture.at(at, at) == Colour::WALL.rgb())? as u32;
    let maze = [2 * margin + 1, 2 * margin].into_iter().find_map(|cell| read_cells(picture, cell))?;
    Some(LoadedMaze::with_reasons(maze, None, "picture from `maze`", ["at the disc", "at the diamond"]))
}

fn read_cells(picture: &Picture, cell: u32) -> Option<MarkedMaze> {
    let (margin, thickness) = Layout::margin_and_wall(cell);
    let rooms = |pixels: usize| {
        let inside = (pixels as u32).checked_sub(2 * margin + thickness)?;
        (cell > 1 && inside.is_multiple_of(cell)).then(|| inside / cell)
    };
    let size = Size::new(rooms(picture.width)?, rooms(picture.height)?).ok()?;
    let line_after = |room: u32| (margin + (room + 1) * cell) as usize;
    let centre = |room: u32| line_after(room) - (cell - thickness).div_ceil(2) as usize;
    let colour = |room: Room| picture.at(centre(room.x), centre(room.y));
    // The route has the colour of the start too.
    let [wall, start, goal] = [Colour::WALL, Colour::START, Colour::GOAL].map(Colour::rgb);

    let mut maze = Maze::walled(size);
    for room in size.rooms() {
        for (side, x, y) in
            [(Right, line_after(room.x), centre(room.y)), (Down, centre(room.x), line_after(room.y))]
        {
            if picture.at(x, y) != wall {
                maze.open(room, side);
            }
        }
    }
    if size.rooms().any(|room| colour(room) == wall) {
        maze = Maze::from_tiles(size, |tile| colour(tile) == wall);
    }
    let layout = Layout::new(size, cell);
    let mut redrawn = Bitmap::new(&layout);
    layout.walls(&mut redrawn, &maze);
    let drawn = picture.map(|colour| if colour == wall { Colour::WALL.0 } else { Colour::BACKGROUND.0 });
    if !redrawn.rows().eq(drawn.chunks(picture.width)) {
        return None;
    }

    // The start is the end of the route: it has the fewest neighbours that are on the route.
    let neighbours_on_route = |&room: &Room| {
        let neighbours = maze.walls(room).doors().iter().filter_map(|door| size.neighbour(room, door));
        neighbours.filter(|&next| [start, goal].contains(&colour(next))).count()
    };
    let start = size.rooms().filter(|&room| colour(room) == start).min_by_key(neighbours_on_route)?;
    let mut goals: Vec<Room> = size.rooms().filter(|&room| colour(room) == goal).collect();
    if goals.is_empty() {
        // The disc of the start hides a diamond below it.
        goals.push(start);
    }
    MarkedMaze::new(maze, start, goals).ok()
}
