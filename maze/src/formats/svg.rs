//! The SVG pictures that `maze` writes. Each wall is a rectangle, and the colour says what a path shows.

use super::lines::Lines;
use super::text::TextReader;
use super::{LoadedMaze, ParseError, Reader};
use crate::Direction::{Down, Left, Right, Up};
use crate::pictures::palette::Colour;
use crate::{MarkedMaze, Maze, Room, Size};

pub(super) const READER: TextReader = TextReader { begins, read };

fn begins(lines: &Lines) -> bool {
    lines.peek().is_some_and(|line| line.text.trim_start().starts_with("<svg"))
}

fn read(lines: &mut Lines, _: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let line = lines.peek().map(|line| line.number);
    let foreign = || ParseError::new(line, "this SVG is not as `maze` writes it: save it as a PNG picture");
    let (svg, _) = lines.rest().split_once("</svg>").ok_or_else(foreign)?;
    lines.skip_bytes(svg.len() + "</svg>".len());
    let maze = read_picture(svg).ok_or_else(foreign)?;
    Ok(vec![LoadedMaze::with_reasons(
        maze,
        line,
        "SVG picture from `maze`",
        ["at the disc", "at the diamond"],
    )])
}

fn read_picture(svg: &str) -> Option<MarkedMaze> {
    let (width, height) = between(svg, "<title>A maze of ", " rooms")?.split_once('x')?;
    let size = Size::new(width.parse().ok()?, height.parse().ok()?).ok()?;
    let blocks: Vec<[u32; 4]> = outlines(svg, Colour::WALL).map(numbers).collect::<Option<_>>()?;
    // The top wall comes first, and shows the layout.
    let &[margin, _, length, thickness] = blocks.first()?;
    let cell = Some(length.checked_sub(thickness)? / size.width()).filter(|&cell| cell > thickness)?;
    let line_at = |pixel: u32| Some(pixel.checked_sub(margin)? / cell);
    let rooms_along = |pixels: u32| Some(pixels.checked_sub(thickness)? / cell);

    let mut maze = Maze::walled(size);
    for room in size.rooms() {
        maze.open(room, Right);
        maze.open(room, Down);
    }
    let mut solid = vec![false; size.area()];
    // No room is covered more than three times: by its top wall, its left wall and a solid block.
    let mut budget = 3 * size.area();
    for [x, y, width, height] in blocks {
        let (left, top, across, down) = (line_at(x)?, line_at(y)?, rooms_along(width)?, rooms_along(height)?);
        let columns = left..left.saturating_add(across.max(1)).min(size.width());
        let rows = top..top.saturating_add(down.max(1)).min(size.height());
        budget = budget.checked_sub(columns.len() * rows.len())?;
        for room in rows.flat_map(|y| columns.clone().map(move |x| Room::new(x, y))) {
            match (across, down) {
                (_, 0) => maze.close(room, Up),
                (0, _) => maze.close(room, Left),
                _ => solid[size.index(room)] = true,
            }
        }
    }
    if solid.contains(&true) {
        maze = Maze::from_tiles(size, |tile| solid[size.index(tile)]);
    }

    let room_of =
        |outline: &str| numbers(outline).and_then(|[x, y]| Some(Room::new(line_at(x)?, line_at(y)?)));
    // The route has the colour of the start too, and comes before it.
    let start = room_of(outlines(svg, Colour::START).last()?)?;
    let goals: Vec<Room> = outlines(svg, Colour::GOAL).map(room_of).collect::<Option<_>>()?;
    MarkedMaze::new(maze, start, Some(goals).filter(|goals| !goals.is_empty())?).ok()
}

fn between<'a>(text: &'a str, before: &str, after: &str) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(after)?.0)
}

/// The shapes of one colour, each without its leading `M`.
fn outlines(svg: &str, colour: Colour) -> impl Iterator<Item = &str> {
    let fill = colour.hex();
    let paths = svg.split("<path ").filter(move |path| between(path, "fill=\"", "\"") == Some(&fill));
    paths.filter_map(|path| between(path, " d=\"", "\"")).flat_map(|shapes| shapes.split('M').skip(1))
}

/// The first numbers of an outline, rounded down.
fn numbers<const N: usize>(outline: &str) -> Option<[u32; N]> {
    let fields = outline.split([' ', 'h', 'v', 'a', 'l']).take(N);
    let numbers: Vec<u32> =
        fields.map(|field| Some(field.parse::<f64>().ok()? as u32)).collect::<Option<_>>()?;
    numbers.try_into().ok()
}
