//! Reading a grid of symbols as tiles, each a wall or a floor.

use super::symbols::{MAX_TILE_WIDTH, Symbol, SymbolGrid};
use super::{Candidate, walls};
use crate::formats::border::Border;
use crate::formats::ends::{Chosen, Ends};
use crate::formats::letters::Letters;
use crate::formats::{LoadedMaze, ParseError, Reader};
use crate::{Maze, Size};

/// How many unknown symbols a note lists.
const MAX_LISTED: usize = 8;

pub(super) fn read(mut grid: SymbolGrid, options: &Reader) -> Candidate {
    let rows = grid.height();
    let counts = grid.counts();
    let chosen = match walls::choose(&grid, &counts, options.wall.as_deref()) {
        Ok(chosen) => chosen,
        Err(error) => return Candidate::failed(error, rows, false),
    };
    let mut is_wall = [false; 256];
    chosen.symbols.iter().for_each(|&symbol| is_wall[usize::from(symbol)] = true);
    if options.wall.is_none() && !has_few_symbols(&grid, &counts, &is_wall) {
        let cause = "this grid has too many kinds of tile to tell the walls: name them with --wall";
        return Candidate::failed(grid.error(cause), rows, false);
    }

    let mut notes = Vec::from_iter(chosen.note);
    let tile_width = match options.tile_size {
        _ if grid.layout != SymbolGrid::TEXT => 1,
        Some(width) => width.get() as usize,
        None => guess_tile_width(&grid, &is_wall).unwrap_or(1),
    };
    if tile_width > 1 {
        grid.merge_columns(tile_width);
        if options.tile_size.is_none() {
            notes.push(format!(
                "{tile_width} characters are read as one tile: to count each, add --tile-size 1"
            ));
        }
    }
    if grid.layout == SymbolGrid::TEXT && grid.cells.chunks(grid.width).all(|row| row.ends_with(b" ")) {
        notes.push(
            "the spaces at the end of every row are read as floor: remove them if they are not".to_owned(),
        );
    }
    let wall_names: Vec<_> = chosen.symbols.iter().map(|&symbol| grid.name(symbol)).collect();
    let format = match wall_names.as_slice() {
        [] => format!("tile grid ({}) without walls", grid.layout),
        names => format!("tile grid ({}) with {} for walls", grid.layout, names.join(" and ")),
    };

    let size = match grid.size() {
        Ok(size) => size,
        Err(error) => return Candidate::failed(error, rows, true),
    };
    let maze = Maze::from_tiles(size, |tile| is_wall[usize::from(grid.at(tile))]);
    let floors: Vec<_> = counts.into_iter().filter(|&(symbol, _)| !is_wall[usize::from(symbol)]).collect();
    let border = Border::of_tiles(&maze);
    let mut ends = find_marks(&grid, size, &floors);

    let is_marked = ends.start.is_some() && ends.goals.is_some();
    let has_walls_and_floor = !wall_names.is_empty() && !floors.is_empty();
    let has_space_floor =
        grid.layout == SymbolGrid::TEXT && floors.first().is_some_and(|&(symbol, _)| symbol == b' ');
    let is_large = rows >= 3 && grid.width >= 3 || rows >= 2 && grid.layout != SymbolGrid::TEXT;
    let is_certain = is_large && (is_marked || has_walls_and_floor && (border.is_wall() || !has_space_floor));
    let is_plausible = is_marked || rows > 1;

    if options.wall.is_none() {
        notes.extend(unknown_floors(&grid, &floors, &ends));
    }
    ends.gaps = border.into_gaps();
    ends.notes.extend(notes);
    let maze: Result<LoadedMaze, ParseError> = ends.apply(maze, Some(grid.first_line), format);
    Candidate { maze, is_certain, is_plausible }
}

/// Whether the walls and the usual floors make up most of the grid, unlike in a table of numbers.
fn has_few_symbols(grid: &SymbolGrid, counts: &[(Symbol, usize)], is_wall: &[bool; 256]) -> bool {
    let is_usual = |symbol: Symbol| is_wall[usize::from(symbol)] || walls::is_usual_floor(&grid.name(symbol));
    let mut others = counts.iter().filter(|&&(symbol, _)| !is_usual(symbol) && !symbol.is_ascii_alphabetic());
    // The most frequent other symbol may be the floor.
    others.next();
    3 * others.map(|&(_, count)| count).sum::<usize>() <= grid.cells.len()
}

/// Text often draws a tile two characters wide, so that it looks square.
fn guess_tile_width(grid: &SymbolGrid, is_wall: &[bool; 256]) -> Option<usize> {
    let wall = |symbol: &Symbol| is_wall[usize::from(*symbol)];
    let is_uniform = |tile: &[Symbol]| tile.iter().all(|symbol| wall(symbol) == wall(&tile[0]));
    let border = Border::measure(grid.width as u32, grid.height() as u32, |tile| wall(&grid.at(tile)));
    // An outer wall that is one row thick shows that the grid is not simply drawn at a larger scale.
    let has_thin_top = grid.cells.chunks(grid.width).nth(1).is_some_and(|row| !row.iter().all(wall));
    let widths = (2..=MAX_TILE_WIDTH).filter(|_| border.is_wall() && has_thin_top);
    widths.rev().find(|&width| grid.width.is_multiple_of(width) && grid.cells.chunks(width).all(is_uniform))
}

/// `floors` holds the symbols that are not walls, with their counts, the most frequent first.
fn find_marks(grid: &SymbolGrid, size: Size, floors: &[(Symbol, usize)]) -> Ends {
    let mut is_letter = [false; 256];
    for (rank, &(symbol, count)) in floors.iter().enumerate() {
        let is_main_floor = rank == 0 && count > 4;
        is_letter[usize::from(symbol)] = symbol.is_ascii_alphabetic() && !is_main_floor;
    }
    let mut letters = Letters::default();
    for (index, &symbol) in grid.cells.iter().enumerate() {
        if is_letter[usize::from(symbol)] {
            letters.add(symbol, size.room(index));
        }
    }
    let has_pacman = letters.rooms(b'P').len() == 1;
    let mut ends = letters.into_ends();
    if has_pacman && floors.contains(&(b'.', 1)) && floors[0].0 == b' ' {
        let food = grid.cells.iter().position(|&symbol| symbol == b'.');
        ends.goals = food.map(|index| Chosen::new(vec![size.room(index)], "the only dot, as in Pac-Man"));
    }
    ends
}

/// A note on the symbols that were read as floor without being a usual floor or a mark that was used.
fn unknown_floors(grid: &SymbolGrid, floors: &[(Symbol, usize)], ends: &Ends) -> Option<String> {
    let start = ends.start.iter().map(|start| start.place);
    let goals = ends.goals.iter().flat_map(|goals| goals.place.iter().copied());
    let marks: Vec<Symbol> = start.chain(goals).map(|tile| grid.at(tile)).collect();
    let names =
        floors.iter().filter(|(symbol, _)| !marks.contains(symbol)).map(|&(symbol, _)| grid.name(symbol));
    let is_floor = |name: &String| walls::is_usual_floor(name) || name == "1";
    let unknown: Vec<_> = names.filter(|name| !is_floor(name)).take(MAX_LISTED).collect();
    (!unknown.is_empty()).then(|| {
        format!("also read as floor: {}. If any is a wall, list all walls with --wall", unknown.join(" "))
    })
}
