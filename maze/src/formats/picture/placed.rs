//! A grid that was found in a picture: its ends, and where its rooms lie.

use std::ops::Range;
use std::sync::Arc;

use super::colours::{Colours, Shade, length};
use super::lattice::{Bands, mean_width};
use super::mask::{FIRST_COLOUR, SIGN, quantile};
use super::pixels::{Picture, Rgb, Stroke, route_colour};
use super::proof::{Grid, centre};
use super::write::{GOAL_CLASS, START_CLASS};
use crate::formats::ends::{Basis, Chosen, Ends, SET_ENDS};
use crate::formats::marks::{Marks, touch};
use crate::formats::{LoadedMaze, ParseError};
use crate::{Direction, MarkedMaze, Room, Route};

const PALE_MARK: &str = "in a pale colour";

/// The picture from which a maze was read, with the place of each room in it.
#[derive(Debug)]
pub struct GridPicture {
    picture: Picture,
    /// The columns and the rows.
    bands: [Bands; 2],
    /// A line must not hide these where it is as wide as a room.
    marked_ends: Vec<Room>,
    route_colour: Rgb,
}

impl GridPicture {
    /// The picture itself.
    pub const fn picture(&self) -> &Picture {
        &self.picture
    }

    /// The room or tile that lies nearest to this pixel of the file.
    pub fn room_at(&self, pixel: Room) -> Room {
        let nearest = |bands: &Bands, along: u32| {
            let along = ((f64::from(along) + 0.5) * self.picture.scale) as usize;
            let distance =
                |band: &Range<usize>| band.start.saturating_sub(along) + (along + 1).saturating_sub(band.end);
            (0..).zip(bands).min_by_key(|(_, band)| distance(band)).map_or(0, |(index, _)| index)
        };
        Room::new(nearest(&self.bands[0], pixel.x), nearest(&self.bands[1], pixel.y))
    }

    /// A line through the middle of the rooms of a route.
    pub fn stroke(&self, route: &Route) -> Stroke {
        let room = mean_width(&self.bands[0]).min(mean_width(&self.bands[1]));
        let is_drawn = |each: &Room| room >= 3.0 || !self.marked_ends.contains(each);
        let point = |each: Room| {
            let bands = [self.bands[0].get(each.x as usize)?, self.bands[1].get(each.y as usize)?];
            Some(bands.map(|band| centre(band) as f64 + 0.5))
        };
        let points = route.rooms().filter(is_drawn).map_while(point).collect();
        Stroke { points, width: (room / 4.0).max(1.0), colour: self.route_colour }
    }
}

pub(super) fn load(
    grid: Grid,
    shade: Shade,
    colours: &Colours,
    picture: Picture,
    is_size_given: bool,
) -> Result<LoadedMaze, ParseError> {
    let mut ends = find_ends(&grid, colours, Vec::new());
    if grid.gaps.len() < 2 && (ends.start.is_none() || ends.goals.is_none()) && picture.channels > 1 {
        let (walls, floors): (Vec<_>, _) =
            tinted_rooms(&grid, colours, &picture).into_iter().partition(|&room| grid.maze.is_solid(room));
        ends = find_ends(&grid, colours, floors);
        ends.unexplained.extend(walls.into_iter().map(|tile| (PALE_MARK.to_owned(), tile)));
    }
    if !grid.maze.is_tile_grid() {
        let note = "the lines are read as walls between rooms: to count tiles, add --tile-size PIXELS";
        ends.notes.push(note.to_owned());
    } else if !is_size_given && mean_width(&grid.bands[0]) > 1.0 {
        ends.notes.push("the size of a tile was measured: to set it, add --tile-size PIXELS".to_owned());
    }
    let has_outer_wall = grid.has_outer_wall;
    let mut loaded = place(grid, ends, shade, picture, route_colour(&colours.used))?;
    if !has_outer_wall && loaded.basis == Basis::Convention && is_scattered(&loaded.maze) {
        let cause = "this may be no maze, since it has no outer wall, no marks and many separate areas";
        loaded.unclear_ends.get_or_insert(ParseError::of_file(format!("{cause}: if it is one, {SET_ENDS}")));
    }
    Ok(loaded)
}

/// Whether a large part of the floor can't be reached from the start.
fn is_scattered(marked: &MarkedMaze) -> bool {
    10 * marked.maze().area_around(marked.start()).rooms < 8 * marked.maze().room_count()
}

fn find_ends(grid: &Grid, colours: &Colours, tinted: Vec<Room>) -> Ends {
    let mut marks = Marks::of_picture();
    let name = |class: u8| match class {
        FIRST_COLOUR.. => colours.name(class),
        SIGN => "with a sign",
        _ => PALE_MARK,
    };
    let classes = (0..).zip(&grid.marked).filter(|(_, rooms)| !rooms.is_empty());
    classes.for_each(|(class, rooms)| marks.add_all(name(class), rooms.iter().copied()));
    if !tinted.is_empty() {
        marks.add_all(PALE_MARK, tinted);
    }
    marks.into_ends(grid.maze.size(), grid.gaps.clone())
}

/// The rooms whose middle is tinted far more than most. A mark may be so pale, or so small and blurred, that
/// none of its pixels has a clear colour.
fn tinted_rooms(grid: &Grid, colours: &Colours, picture: &Picture) -> Vec<Room> {
    const LEAST_TINT: usize = 12;
    const MAX_ROOMS: usize = 250_000;
    let size = grid.maze.size();
    if size.area() > MAX_ROOMS {
        return Vec::new();
    }
    let mut is_skipped = vec![false; size.area()];
    for &room in grid.marked.iter().flatten() {
        let neighbours = Direction::ALL.into_iter().filter_map(|side| size.neighbour(room, side));
        neighbours.chain([room]).for_each(|room| is_skipped[size.index(room)] = true);
    }
    let tint_of = |room: Room| {
        let middle = |band: &Range<usize>| band.start + band.len() / 4..band.end - band.len() / 4;
        let (columns, rows) =
            (middle(&grid.bands[0][room.x as usize]), middle(&grid.bands[1][room.y as usize]));
        let pixels = || rows.clone().flat_map(|y| columns.clone().map(move |x| picture.at(x, y)));
        let mean = |channel: usize| {
            pixels().map(|pixel| usize::from(pixel[channel])).sum::<usize>()
                / (columns.len() * rows.len()).max(1)
        };
        (room, length(colours.tint([0, 1, 2].map(|channel| mean(channel) as u8))) as usize)
    };
    let tints: Vec<(Room, usize)> =
        size.rooms().filter(|&room| !is_skipped[size.index(room)]).map(tint_of).collect();
    let usual = quantile(&mut tints.iter().map(|&(_, tint)| tint).collect::<Vec<_>>(), 0.75).unwrap_or(0);
    let tinted: Vec<_> = tints.into_iter().filter(|&(_, tint)| tint > LEAST_TINT + 3 * usual).collect();
    // A blurred mark tints its neighbours too, but less.
    let is_outshone = |room: Room, tint: usize| {
        tinted.iter().take(100).any(|&(other, more)| more > tint && touch(room, other))
    };
    tinted.iter().filter(|&&(room, tint)| !is_outshone(room, tint)).map(|&(room, _)| room).collect()
}

pub(super) fn load_own_tiles(mut grid: Grid, picture: Picture) -> Result<LoadedMaze, ParseError> {
    let mut chosen = |class: u8, reason: &'static str| {
        let rooms = std::mem::take(&mut grid.marked[usize::from(class)]);
        (!rooms.is_empty()).then(|| Chosen::new(rooms, reason))
    };
    let (start, goals) = (chosen(START_CLASS, "marked green"), chosen(GOAL_CLASS, "marked red"));
    let ends = Ends { start, goals, gaps: std::mem::take(&mut grid.gaps), ..Ends::default() };
    place(grid, ends, Shade::Dark, picture, route_colour(&[]))
}

fn place(
    grid: Grid,
    ends: Ends,
    shade: Shade,
    picture: Picture,
    route_colour: Rgb,
) -> Result<LoadedMaze, ParseError> {
    let (kind, walls) = (picture.format, shade.name());
    let format = match (mean_width(&grid.bands[0]) / picture.scale).round() as usize {
        _ if !grid.maze.is_tile_grid() => format!("{kind} picture of rooms with {walls} walls"),
        1 => format!("tile grid ({kind}) with 1 pixel a tile and {walls} walls"),
        pixels => format!("tile grid ({kind}) with {pixels} pixels a tile and {walls} walls"),
    };
    let marked_ends =
        ends.start.iter().chain(&ends.goals).flat_map(|end| &end.rooms).copied().take(100).collect();
    let picture = Some(Arc::new(GridPicture { picture, bands: grid.bands, marked_ends, route_colour }));
    Ok(LoadedMaze { picture, ..ends.apply(grid.maze, None, format)? })
}
