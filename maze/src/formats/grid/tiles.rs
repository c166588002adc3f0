//! Reading a grid of symbols as tiles, each a wall or a floor.

use super::symbols::{MAX_TILE_WIDTH, Symbol, SymbolGrid};
use super::{Candidate, line_symbols, walls};
use crate::formats::border::Border;
use crate::formats::ends::{Chosen, Ends};
use crate::formats::marks::{self, Marks};
use crate::formats::{Reader, shifted};
use crate::{Maze, Room, Size};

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
    if let Some(line) = shifted_line(&grid, &maze) {
        return Candidate::failed(shifted::error(line), rows, true);
    }
    let floors: Vec<_> = counts.into_iter().filter(|&(symbol, _)| !is_wall[usize::from(symbol)]).collect();
    let border = Border::of_tiles(&maze);
    let has_outer_wall = border.is_wall();
    let mut ends = find_marks(&grid, size, &floors).into_ends(size, border.into_gaps());

    // Any line of text has a few characters that occur once, so only the usual letters show a maze.
    let is_usual =
        |end: &Option<Chosen>| end.as_ref().is_some_and(|end| marks::is_mark(grid.at(end.rooms[0])));
    let is_marked = is_usual(&ends.start) && is_usual(&ends.goals);
    let has_walls_and_floor = !wall_names.is_empty() && !floors.is_empty();
    let has_space_floor =
        grid.layout == SymbolGrid::TEXT && floors.first().is_some_and(|&(symbol, _)| symbol == b' ');
    let is_large = rows >= 3 && grid.width >= 3 || rows >= 2 && grid.layout != SymbolGrid::TEXT;
    let is_certain = is_large && (is_marked || has_walls_and_floor && (has_outer_wall || !has_space_floor));
    let is_plausible = is_marked || rows > 1;

    let unknown = if options.wall.is_none() { unknown_floors(&grid, &floors, &ends) } else { Vec::new() };
    if !unknown.is_empty() {
        let names: Vec<_> = unknown.iter().take(MAX_LISTED).map(|&symbol| grid.name(symbol)).collect();
        notes.push(format!(
            "also read as floor: {}. If any is a wall, list all walls with --wall",
            names.join(" ")
        ));
    }
    ends.notes.extend(notes);
    // Digits are the costs of floors, and a letter such as X is a drawn path.
    let is_suspect =
        |&symbol: &Symbol| symbol != floors[0].0 && !symbol.is_ascii_digit() && !marks::is_mark(symbol);
    let suspects: Vec<Symbol> = unknown.into_iter().filter(is_suspect).collect();
    let maze = ends.apply(maze, Some(grid.first_line), format).and_then(|loaded| {
        let Some(symbol) = line_symbols::crossed_by_route(&grid, &suspects, &loaded.maze) else {
            return Ok(loaded);
        };
        let name = grid.name(symbol);
        Err(grid.error(format!(
            "the route would cross a line of {name}, which may be a wall: list all walls with --wall"
        )))
    });
    Candidate { maze, is_certain, is_plausible }
}

/// The line of a short row that fits better at the right wall than at the left one.
fn shifted_line(grid: &SymbolGrid, maze: &Maze) -> Option<usize> {
    let size = maze.size();
    let fits_better = |y: u32| {
        let is_wall = |x: u32| maze.is_solid(Room::new(x, y));
        let shift = (0..size.width()).rev().take_while(|&x| !is_wall(x)).count() as u32;
        let moved = || {
            Maze::from_tiles(size, |tile| {
                if tile.y == y { tile.x.checked_sub(shift).is_some_and(is_wall) } else { maze.is_solid(tile) }
            })
        };
        is_wall(0) && shifted::is_better_moved(maze, grid.keeps_spaces, moved)
    };
    grid.short_rows
        .iter()
        .take(shifted::MAX_ROWS)
        .find(|&&(y, _)| fits_better(y as u32))
        .map(|&(_, line)| line)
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
fn find_marks(grid: &SymbolGrid, size: Size, floors: &[(Symbol, usize)]) -> Marks {
    // In a tiny grid a mark may be as frequent as the floor.
    let most = floors.first().map_or(0, |&(_, count)| count);
    let is_floor = |&&(symbol, count): &&(Symbol, usize)| {
        count == most && (count > 4 || b" .0".contains(&symbol) || count > 1 && !marks::is_mark(symbol))
    };
    let floor = floors.iter().find(is_floor).map(|&(symbol, _)| symbol);
    let mut is_mark = [false; 256];
    for &(symbol, count) in floors.iter().filter(|&&(symbol, _)| symbol != b' ' && Some(symbol) != floor) {
        is_mark[usize::from(symbol)] = count <= marks::MAX_SPOT_ROOMS || marks::is_mark(symbol);
    }
    let mut tiles: Vec<Vec<Room>> = vec![Vec::new(); 256];
    for (index, &symbol) in grid.cells.iter().enumerate() {
        if is_mark[usize::from(symbol)] {
            tiles[usize::from(symbol)].push(size.room(index));
        }
    }
    let mut marks = Marks::default();
    for (symbol, tiles) in (0..=Symbol::MAX).zip(tiles).filter(|(_, tiles)| !tiles.is_empty()) {
        marks.add_all(&grid.name(symbol), tiles);
    }
    marks
}

/// The symbols that are read as floor without being a usual floor or a mark that was used.
fn unknown_floors(grid: &SymbolGrid, floors: &[(Symbol, usize)], ends: &Ends) -> Vec<Symbol> {
    let marks: Vec<Symbol> = ends.start.iter().chain(&ends.goals).map(|end| grid.at(end.rooms[0])).collect();
    let is_known = |symbol: Symbol| {
        marks.contains(&symbol) || symbol == b'1' || walls::is_usual_floor(&grid.name(symbol))
    };
    floors.iter().map(|&(symbol, _)| symbol).filter(|&symbol| !is_known(symbol)).collect()
}
