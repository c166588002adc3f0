//! The pictures that `maze` draws. Their colours and proportions are known, so they are read exactly.

use super::bands::{Edges, RoomAxis};
use super::colours::Shade;
use super::decode::Image;
use super::frame::Frame;
use super::walls_between_rooms;
use crate::formats::LoadedMaze;
use crate::pictures::layout::Layout;
use crate::pictures::palette::Colour;
use crate::{MarkedMaze, Maze, Room};

/// Returns `None` if the picture is from another program, or was scaled.
pub(super) fn read(image: &Image) -> Option<LoadedMaze> {
    // The route has the colour of the start too.
    let [wall, start, goal] = [Colour::WALL, Colour::START, Colour::GOAL].map(Colour::rgb);
    if !image.palette.contains(&wall) {
        return None;
    }
    let wall_colours = std::array::from_fn(|index| image.palette.get(index) == Some(&wall));
    let frame = Frame::with_wall_colours(image, Shade::Dark, wall_colours);
    let edges = Edges::measure(&frame, false);
    // The margin is half a cell, rounded down.
    let margin = edges.bands[0][0].len();
    // Every edge fits cells of 2 pixels, so 3 must be tried before it.
    let cells = if margin == 1 { [3, 2] } else { [2 * margin, 2 * margin + 1] };
    let [columns, rows] = cells.into_iter().find_map(|cell| room_axes(&edges, cell))?;
    let (mut maze, _) = walls_between_rooms(&frame, &columns, &rows).ok()?;

    let size = maze.size();
    let colour = |room: Room| {
        image.palette
            [usize::from(frame.colour(columns.centres[room.x as usize], rows.centres[room.y as usize]))]
    };
    if size.rooms().any(|room| colour(room) == wall) {
        maze = Maze::from_tiles(size, |tile| colour(tile) == wall);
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
    let maze = MarkedMaze::new(maze, start, goals).ok()?;
    Some(LoadedMaze::with_reasons(maze, None, "picture from `maze`", ["at the disc", "at the diamond"]))
}

/// The columns and the rows of rooms, if every edge fits cells of this many pixels.
fn room_axes(edges: &Edges, cell: usize) -> Option<[RoomAxis; 2]> {
    let (margin, wall) = Layout::margin_and_wall(cell as u32);
    let (margin, wall) = (margin as usize, wall as usize);
    let [columns, rows] = edges.bands.each_ref().map(|bands| {
        let length = bands.last()?.end.checked_sub(2 * margin + wall)?;
        let fits =
            |edge: usize| edge.checked_sub(margin).is_some_and(|edge| [0, wall].contains(&(edge % cell)));
        if !length.is_multiple_of(cell) || !bands[1..].iter().all(|band| fits(band.start)) {
            return None;
        }
        let lines: Vec<usize> = (0..=length / cell).map(|line| margin + line * cell).collect();
        let centres = lines[1..].iter().map(|next_line| next_line - (cell - wall).div_ceil(2)).collect();
        Some(RoomAxis { lines, centres })
    });
    Some([columns?, rows?])
}
