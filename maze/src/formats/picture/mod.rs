//! Mazes in PNG and GIF pictures: grids of tiles, and rooms with thin walls.

mod bands;
mod colours;
mod decode;
mod frame;
mod own;
mod write;

pub(super) use write::write_pixels;

use super::border::{self, Border};
use super::ends::Ends;
use super::{LoadedMaze, ParseError, Reader};
use crate::Direction::{Down, Left, Right, Up};
use crate::{Maze, Room, Size};
use bands::{Edges, RoomAxis};
use colours::{Colours, Shade};
use decode::Image;
use frame::Frame;

pub(super) fn read(bytes: &[u8], options: &Reader) -> Result<LoadedMaze, ParseError> {
    let image = decode::decode(bytes)?;
    let has_options = options.wall.is_some() || options.tile_size.is_some();
    if let Some(loaded) = (!has_options).then(|| own::read(&image)).flatten() {
        return Ok(loaded);
    }
    let colours = Colours::measure(&image)?;
    let given_shade = options.wall.as_deref().map(Shade::parse).transpose()?;
    let frame = if image.is_own_tiles {
        Frame::whole(&image, &colours, given_shade.unwrap_or(Shade::Dark))
    } else {
        Frame::find(&image, &colours, given_shade)
    };
    let mut loaded = match options.tile_size {
        Some(size) => read_tiles(&frame, &colours, bands::even_tiles(&frame, size.get() as usize))?,
        None if image.is_own_tiles => read_tiles(&frame, &colours, bands::even_tiles(&frame, 1))?,
        None => read_measured(&frame, &colours)?,
    };
    let is_clear = image.is_own_tiles || frame.shade == Shade::Dark && frame.border().is_wall();
    if given_shade.is_none() && !is_clear {
        let (wall, floor) = (frame.shade.name(), frame.shade.opposite().name());
        loaded.notes.push(format!("{wall} pixels are read as walls: for the opposite, add --wall {floor}"));
    }
    Ok(loaded)
}

fn read_measured(frame: &Frame, colours: &Colours) -> Result<LoadedMaze, ParseError> {
    let edges = Edges::measure(frame, colours.is_blurred);
    if let Some([columns, rows]) = edges.rooms(frame.wall_thickness()).filter(|_| frame.border().is_wall()) {
        let (maze, gaps) = walls_between_rooms(frame, &columns, &rows)?;
        let colour =
            |room: Room| frame.colour(columns.centres[room.x as usize], rows.centres[room.y as usize]);
        let mut ends = Ends { gaps, ..colours.find_marks(maze.size(), colour) };
        ends.notes.push(
            "the thin lines are read as walls between rooms: to count tiles, add --tile-size PIXELS"
                .to_owned(),
        );
        return ends.apply(maze, None, format!("{} picture of rooms with thin walls", frame.image.format));
    }
    let centres = edges.tiles();
    let is_scaled = centres[0].len() < frame.width;
    let mut loaded = read_tiles(frame, colours, centres)?;
    if is_scaled {
        loaded.notes.push("the size of a tile was measured: to set it, add --tile-size PIXELS".to_owned());
    }
    Ok(loaded)
}

/// `columns` and `rows` hold the pixel at the centre of each tile.
fn read_tiles(
    frame: &Frame,
    colours: &Colours,
    [columns, rows]: [Vec<usize>; 2],
) -> Result<LoadedMaze, ParseError> {
    let size = Size::new(columns.len() as u32, rows.len() as u32).map_err(ParseError::of_file)?;
    let maze = Maze::from_tiles(size, |tile| frame.is_wall(columns[tile.x as usize], rows[tile.y as usize]));
    let colour = |tile: Room| frame.colour(columns[tile.x as usize], rows[tile.y as usize]);
    let ends = Ends { gaps: Border::of_tiles(&maze).into_gaps(), ..colours.find_marks(size, colour) };
    let pixels = match (frame.width as f64 / columns.len() as f64).round() as usize {
        1 => "1 pixel".to_owned(),
        more => format!("{more} pixels"),
    };
    let format =
        format!("tile grid ({}) with {pixels} a tile and {} walls", frame.image.format, frame.shade.name());
    ends.apply(maze, None, format)
}

/// The maze, and the rooms behind the gaps in its outer wall.
fn walls_between_rooms(
    frame: &Frame,
    columns: &RoomAxis,
    rows: &RoomAxis,
) -> Result<(Maze, Vec<Room>), ParseError> {
    let size =
        Size::new(columns.centres.len() as u32, rows.centres.len() as u32).map_err(ParseError::of_file)?;
    let walls = |room: Room| {
        let (x, y) = (room.x as usize, room.y as usize);
        let sides = [
            (Up, columns.centres[x], rows.lines[y]),
            (Right, columns.lines[x + 1], rows.centres[y]),
            (Down, columns.centres[x], rows.lines[y + 1]),
            (Left, columns.lines[x], rows.centres[y]),
        ];
        sides.into_iter().map(|(side, x, y)| u8::from(frame.is_wall(x, y)) * side.bit()).sum()
    };
    let mut cells: Vec<u8> = size.rooms().map(walls).collect();
    let gaps = border::close_gaps(size, &mut cells);
    Ok((Maze::from_cells(size, cells), gaps))
}

/// The number of pixels of each colour in the palette.
fn count_colours(image: &Image) -> Vec<usize> {
    let mut counts = vec![0; 256];
    image.pixels.iter().for_each(|&colour| counts[usize::from(colour)] += 1);
    counts.truncate(image.palette.len());
    counts
}
