//! Deciding which symbols of a tile grid are walls.

use super::line_symbols;
use super::symbols::{Symbol, SymbolGrid};
use crate::formats::border::Border;
use crate::formats::{ParseError, marks};
use crate::{Maze, Room, Size};

/// These are walls wherever they occur. The last is what the `█` of code page 437 becomes in UTF-8.
const ALWAYS_WALLS: &str = "#█▓■▇▉⬛🧱\u{fffd}";
/// These are walls only without the above, and only the most frequent of them.
const MAYBE_WALLS: &str = "%@Xx1Ww*+▒";
const FLOORS: &str = " .0_-·░□⬜Oo";

pub(super) fn is_usual_wall(character: char) -> bool {
    ALWAYS_WALLS.contains(character) || MAYBE_WALLS.contains(character)
}

pub(crate) fn is_usual_floor(name: &str) -> bool {
    is_one_of(name, FLOORS)
}

fn is_one_of(name: &str, characters: &str) -> bool {
    name.chars().count() == 1 && characters.contains(name)
}

/// The wall symbols of a grid.
pub(super) struct WallSymbols {
    pub(super) symbols: Vec<Symbol>,
    /// Set if the grid could be read the other way round.
    pub(super) note: Option<String>,
}

/// `counts` is [`SymbolGrid::counts`], and `given` is the user's choice.
pub(super) fn choose(
    grid: &SymbolGrid,
    counts: &[(Symbol, usize)],
    given: Option<&str>,
) -> Result<WallSymbols, ParseError> {
    let usual = choose_usual(grid, counts, given);
    let (None, Ok(size)) = (given, grid.size()) else { return usual };
    let known = usual.as_ref().map_or(&[][..], |walls| &walls.symbols);
    let lines = line_symbols::more_walls(grid, size, counts, known);
    if lines.is_empty() {
        return usual;
    }
    let note = "symbols that form lines are read as walls: if they are not, list all walls with --wall";
    Ok(WallSymbols { symbols: [known, &lines].concat(), note: Some(note.to_owned()) })
}

fn choose_usual(
    grid: &SymbolGrid,
    counts: &[(Symbol, usize)],
    given: Option<&str>,
) -> Result<WallSymbols, ParseError> {
    let matching = |test: &dyn Fn(&str) -> bool| -> Vec<Symbol> {
        counts.iter().map(|&(symbol, _)| symbol).filter(|&symbol| test(&grid.name(symbol))).collect()
    };
    let certain = |symbols: Vec<Symbol>| Ok(WallSymbols { symbols, note: None });
    if let Some(given) = given {
        let whole = matching(&|name| given.split(',').any(|part| part == name));
        let symbols = if whole.is_empty() { matching(&|name| is_one_of(name, given)) } else { whole };
        if symbols.is_empty() {
            return Err(grid.error(format!("--wall names {given:?}, but the grid has no such tile")));
        }
        return certain(symbols);
    }

    let always = matching(&|name| is_one_of(name, ALWAYS_WALLS));
    if !always.is_empty() {
        return certain(always);
    }
    let is_mark = |name: &str| name.len() == 1 && marks::is_mark(name.as_bytes()[0]);
    let mut unknown = matching(&|name| !is_usual_floor(name) && !is_mark(name));
    // A single X is a goal. A few * or @ are marks too, if another symbol is there to be the wall.
    let count_of =
        |symbol: Symbol| counts.iter().find(|&&(each, _)| each == symbol).map_or(0, |&(_, count)| count);
    let most = unknown.first().map_or(0, |&symbol| count_of(symbol));
    let is_rare = |symbol: Symbol| count_of(symbol) <= 9 && 4 * count_of(symbol) < most;
    let is_goal = |symbol: Symbol| marks::is_mark(symbol) && count_of(symbol) == 1 || is_rare(symbol);
    let maybe = matching(&|name| is_one_of(name, MAYBE_WALLS)).into_iter().find(|&symbol| !is_goal(symbol));
    unknown.retain(|&symbol| !is_rare(symbol));
    let has_zero = counts.iter().any(|&(symbol, _)| symbol == b'0');
    let size = grid.size()?;
    let encloses = |wall: Symbol| border_of(grid, size, wall).is_wall();
    let guessed = |wall: Symbol| {
        let note =
            format!("{} is read as a wall: name the walls with --wall if that is wrong", grid.name(wall));
        Ok(WallSymbols { symbols: vec![wall], note: Some(note) })
    };
    match (maybe, unknown.as_slice()) {
        (Some(b'1'), _) if has_zero => {
            let (wall, floor) = if is_zero_the_wall(grid, size) { ('0', '1') } else { ('1', '0') };
            let note = format!(
                "{wall} is read as a wall and {floor} as floor: for the opposite, add --wall {floor}"
            );
            Ok(WallSymbols { symbols: vec![wall as Symbol], note: Some(note) })
        }
        (Some(wall), _) => certain(vec![wall]),
        (None, []) => {
            match counts.iter().find(|&&(symbol, _)| symbol.is_ascii_alphabetic() && encloses(symbol)) {
                Some(&(wall, _)) if counts.len() > 1 => guessed(wall),
                _ => certain(Vec::new()),
            }
        }
        (None, &[wall]) if !encloses(b'0') => guessed(wall),
        (None, _) => match counts.iter().find(|&&(symbol, _)| encloses(symbol)) {
            Some(&(wall, _)) => guessed(wall),
            None => {
                Err(grid.error("it is not clear which tiles of this grid are walls: name them with --wall"))
            }
        },
    }
}

fn border_of(grid: &SymbolGrid, size: Size, wall: Symbol) -> Border {
    Border::measure(size.width(), size.height(), |tile| grid.at(tile) == wall)
}

/// In a grid of 0 and 1, the wall is 1 unless the passages are clearly made of 1.
fn is_zero_the_wall(grid: &SymbolGrid, size: Size) -> bool {
    let ones = border_of(grid, size, b'1');
    if ones.is_wall() && ones.gaps.len() <= 2 {
        return false;
    }
    let passages = || Maze::from_tiles(size, |tile| grid.at(tile) == b'0');
    let zeros = border_of(grid, size, b'0');
    let (width, height) = (size.width() as usize, size.height() as usize);
    let open_tiles =
        ((1.0 - zeros.wall_share) * (2 * (width + height)).saturating_sub(4) as f64).round() as usize;
    if zeros.is_wall() && [0, 2].contains(&open_tiles) && zeros.gaps.len() == open_tiles {
        // An open field also has 0 all around, but its obstacles are separate, or they are few or thick.
        let maze = passages();
        let is_connected = maze.largest_area().is_some_and(|area| area.rooms == maze.room_count());
        let is_open = |x: u32, y: u32| grid.at(Room::new(x, y)) != b'0';
        let fills_corners = is_open(1, 1) && is_open(size.width() - 2, size.height() - 2);
        let is_hall = maze.room_count() == (width - 2) * (height - 2);
        return is_connected
            && fills_corners
            && !is_hall
            && 2 * maze.room_count() >= (width - 2) * (height - 2);
    }
    // Puzzles without marks run from corner to corner, so the corners are floor.
    let last = size.room(size.area() - 1);
    let has_marks = grid.cells.iter().any(u8::is_ascii_alphabetic);
    !has_marks
        && grid.at(Room::new(0, 0)) == b'1'
        && grid.at(last) == b'1'
        && passages().shortest_route(Room::new(0, 0), &[last]).is_some()
}
