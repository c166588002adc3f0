//! Symbols that form lines. They are never floor unless the user says so.

use super::symbols::{Symbol, SymbolGrid};
use super::walls::is_usual_floor;
use crate::formats::border::Border;
use crate::formats::marks;
use crate::{Direction, MarkedMaze, Room, Size};

/// The symbols that are walls beside `walls`: `-`, `|`, box characters, and what completes the outer wall.
/// `counts` is [`SymbolGrid::counts`].
pub(super) fn more_walls(
    grid: &SymbolGrid,
    size: Size,
    counts: &[(Symbol, usize)],
    walls: &[Symbol],
) -> Vec<Symbol> {
    let others = || counts.iter().map(|&(symbol, _)| symbol).filter(|symbol| !walls.contains(symbol));
    let is_stroke = |symbol: Symbol| {
        symbol == b'|' || grid.name(symbol).starts_with(|first| ('─'..='╿').contains(&first))
    };
    let has_strokes = others().any(is_stroke);
    let floor = others().find(|&symbol| !(is_stroke(symbol) || has_strokes && b"-+".contains(&symbol)));
    let is_line =
        |&symbol: &Symbol| is_stroke(symbol) || symbol == b'-' || has_strokes && b"+_".contains(&symbol);
    let candidates = || others().filter(|&symbol| Some(symbol) != floor);
    let mut lines: Vec<Symbol> = candidates().filter(is_line).collect();

    let (right, bottom) = (size.width() - 1, size.height() - 1);
    let rim =
        (0..=right).flat_map(|x| [(x, 0), (x, bottom)]).chain((1..bottom).flat_map(|y| [(0, y), (right, y)]));
    let mut on_rim = [0; 256];
    rim.for_each(|(x, y)| on_rim[usize::from(grid.at(Room::new(x, y)))] += 1);
    let is_outer = |&symbol: &Symbol| {
        on_rim[usize::from(symbol)] >= 4
            && !lines.contains(&symbol)
            && !marks::is_mark(symbol)
            && !is_usual_floor(&grid.name(symbol))
    };
    let outer: Vec<Symbol> = candidates().filter(is_outer).collect();
    let is_wall = |tile: Room| [walls, &lines, &outer].iter().any(|symbols| symbols.contains(&grid.at(tile)));
    if !outer.is_empty() && Border::measure(size.width(), size.height(), is_wall).is_wall() {
        lines.extend(outer);
    }
    lines
}

/// One of the `unknown` symbols that the route crosses where it stands in a straight line. Symbols that
/// lead from the start to the goal are a drawn path, and don't count.
pub(super) fn crossed_by_route(grid: &SymbolGrid, unknown: &[Symbol], marked: &MarkedMaze) -> Option<Symbol> {
    let route = (!unknown.is_empty()).then(|| marked.solve().ok())??;
    let beside = |tile: Room, side: Direction| marked.size().neighbour(tile, side);
    let touches = |end: Room| {
        Direction::ALL
            .into_iter()
            .filter_map(|side| beside(end, side))
            .any(|tile| unknown.contains(&grid.at(tile)))
    };
    if touches(route.start()) && touches(route.end()) {
        return None;
    }
    let is_in_line = |tile: Room| {
        let length = |side: Direction| {
            let line = std::iter::successors(beside(tile, side), |&next| beside(next, side));
            line.take(2).take_while(|&next| grid.at(next) == grid.at(tile)).count()
        };
        [Direction::Up, Direction::Left].into_iter().any(|side| length(side) + length(side.opposite()) >= 2)
    };
    route.rooms().find(|&tile| unknown.contains(&grid.at(tile)) && is_in_line(tile)).map(|tile| grid.at(tile))
}
