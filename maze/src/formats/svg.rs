//! The SVG pictures that `maze` writes. Each wall is a rectangle, and the colour says what a path shows.

use super::lines::Lines;
use super::text::TextReader;
use super::{Contents, LoadedMaze, ParseError, Reader, picture, text};
use crate::Direction::{Down, Left, Right, Up};
use crate::pictures::Style;
use crate::pictures::palette::Colour;
use crate::{MarkedMaze, Maze, Room, Size};

pub(super) const READER: TextReader = TextReader { begins, read };

const TITLE: &str = "<title>A maze of ";

/// Whether the text is an SVG from any program.
pub(super) fn is_document(text: &str) -> bool {
    let start = text.trim_start();
    start.starts_with("<svg")
        || ["<?xml", "<!"].iter().any(|opening| start.starts_with(opening)) && text.contains("<svg")
}

/// Reads the shapes of our own SVG. Any other is drawn, and read as a picture.
pub(super) fn read_document(text: &str, options: &Reader) -> Result<Contents, ParseError> {
    let may_be_own =
        text.starts_with("<svg") && text.lines().nth(1).is_some_and(|line| line.starts_with(TITLE));
    match may_be_own.then(|| text::read(text, options)) {
        Some(Ok(mazes)) => Ok(Contents::Mazes(mazes)),
        _ => picture::read_svg(text.trim_start(), options),
    }
}

fn begins(lines: &Lines) -> bool {
    lines.peek().is_some_and(|line| line.text.trim_start().starts_with("<svg"))
}

fn read(lines: &mut Lines, _: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let line = lines.peek().map(|line| line.number);
    let foreign = || ParseError::new(line, "this SVG is not as `maze` writes it: give it a file of its own");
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
    let (width, height) = between(svg, TITLE, " rooms")?.split_once('x')?;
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
    let marked = MarkedMaze::new(maze, start, Some(goals).filter(|goals| !goals.is_empty())?).ok()?;
    is_unchanged(svg, &marked, cell).then_some(marked)
}

/// Whether the maze, drawn again, has the same walls, and the SVG holds nothing but our own paths.
fn is_unchanged(svg: &str, marked: &MarkedMaze, cell: u32) -> bool {
    let mut redrawn = Vec::new();
    let is_drawn = Style::default().cell(cell).svg(marked, None, &mut redrawn).is_ok();
    let redrawn = String::from_utf8_lossy(&redrawn);
    let fills: Vec<String> = (0..=Colour::UNCHANGED.0).map(|index| Colour(index).hex()).collect();
    let is_own = |line: &str| {
        let is_path =
            line.starts_with("<path ") && line.matches('<').count() == 1 && !line.contains("transform");
        is_path && between(line, "fill=\"", "\"").is_some_and(|fill| fills.iter().any(|known| known == fill))
    };
    is_drawn
        && svg.lines().skip(3).all(is_own)
        && outlines(svg, Colour::WALL).eq(outlines(&redrawn, Colour::WALL))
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
