//! Writing a drawing of 2H+1 lines and 4W+1 columns.

use std::io::{self, Write};

use super::micromouse::follows_contest_rules;
use crate::Direction::{Down, Left, Right, Up};
use crate::marked::Convention;
use crate::{MarkedMaze, Room, Route, Size};

/// The box character for each set of walls that meet at a post.
const BOX_POSTS: [char; 16] =
    [' ', '╵', '╶', '└', '╷', '│', '┌', '├', '╴', '┘', '─', '┴', '┐', '┤', '┬', '┼'];

pub(crate) fn write_text(marked: &MarkedMaze, route: Option<&Route>, out: &mut dyn Write) -> io::Result<()> {
    // The posts tell a reader where the start and the goal are, which saves marking them.
    let micromouse = !Convention::CornerToCorner.matches(marked) && Convention::Micromouse.matches(marked);
    let (post, convention) =
        if micromouse { (b'o', Convention::Micromouse) } else { (b'+', Convention::CornerToCorner) };
    // A reader would take this one for a micromouse maze, unless its ends are marked.
    let is_misleading = !micromouse && follows_contest_rules(marked.maze());
    let (size, marks) =
        (marked.size(), Marks::new(marked, route, convention.matches(marked) && !is_misleading));
    let width = size.width() as usize;
    let mut wall_line = [&[post, b'-', b'-', b'-'].repeat(width)[..], &[post, b'\n']].concat();
    let mut room_line = [&b"|   ".repeat(width)[..], b"|\n"].concat();
    // Looking the pieces up avoids a branch that the processor could not predict.
    let (lefts, bottoms) = ([*b"    ", *b"|   "], [[post, b' ', b' ', b' '], [post, b'-', b'-', b'-']]);
    out.write_all(&wall_line)?;
    for y in 0..size.height() {
        let pieces = room_line.as_chunks_mut::<4>().0.iter_mut().zip(wall_line.as_chunks_mut::<4>().0);
        for ((room, below), walls) in pieces.zip(marked.maze().row(y)) {
            *room = lefts[usize::from(walls.has(Left))];
            *below = bottoms[usize::from(walls.has(Down))];
        }
        marks.put(y, &mut room_line);
        out.write_all(&room_line)?;
        out.write_all(&wall_line)?;
    }
    Ok(())
}

pub(crate) fn write_unicode(
    marked: &MarkedMaze,
    route: Option<&Route>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (size, marks) =
        (marked.size(), Marks::new(marked, route, Convention::CornerToCorner.matches(marked)));
    let has = |x: u32, y: u32, side| {
        size.contains(Room::new(x, y)) && marked.maze().walls(Room::new(x, y)).has(side)
    };
    let vertical = |x: u32, y: u32| has(x, y, Left) || has(x.wrapping_sub(1), y, Right);
    let horizontal = |x: u32, y: u32| has(x, y, Up) || has(x, y.wrapping_sub(1), Down);
    let (mut line, mut rooms) = (String::new(), Vec::new());
    for y in 0..=size.height() {
        for x in 0..=size.width() {
            let arms = [
                vertical(x, y.wrapping_sub(1)),
                horizontal(x, y),
                vertical(x, y),
                horizontal(x.wrapping_sub(1), y),
            ];
            line.push(BOX_POSTS[arms.iter().rev().fold(0, |set, &arm| 2 * set + usize::from(arm))]);
            line.push_str(if x == size.width() { "\n" } else { ["   ", "───"][usize::from(arms[1])] });
        }
        if y < size.height() {
            rooms.clear();
            rooms.extend((0..size.width()).flat_map(|x| if vertical(x, y) { *b"|   " } else { *b"    " }));
            rooms.extend(b"|\n");
            marks.put(y, &mut rooms);
            line.extend(rooms.iter().map(|&byte| if byte == b'|' { '│' } else { char::from(byte) }));
        }
        out.write_all(line.as_bytes())?;
        line.clear();
    }
    Ok(())
}

/// The letters inside the rooms.
struct Marks<'a> {
    size: Size,
    /// A bit for each room on the route, or nothing without a route.
    route: Vec<u8>,
    /// The start and the goals, unless the posts already imply them.
    ends: Option<(Room, &'a [Room])>,
}

impl<'a> Marks<'a> {
    fn new(marked: &'a MarkedMaze, route: Option<&Route>, are_ends_implied: bool) -> Self {
        let size = marked.size();
        let mut bits = vec![0; route.map_or(0, |_| size.area().div_ceil(8))];
        for room in route.into_iter().flat_map(Route::rooms).filter(|&room| size.contains(room)) {
            bits[size.index(room) / 8] |= 1 << (size.index(room) % 8);
        }
        Self { size, route: bits, ends: (!are_ends_implied).then(|| (marked.start(), marked.goals())) }
    }

    fn put(&self, y: u32, line: &mut [u8]) {
        let centre = |x: u32| 4 * x as usize + 2;
        if !self.route.is_empty() {
            for (x, index) in (0..self.size.width()).zip(self.size.index(Room::new(0, y))..) {
                line[centre(x)] = if self.route[index / 8] >> (index % 8) & 1 == 1 { b'X' } else { b' ' };
            }
        }
        if let Some((start, goals)) = self.ends {
            let from_here = &goals[goals.partition_point(|goal| goal.y < y)..];
            from_here.iter().take_while(|goal| goal.y == y).for_each(|goal| line[centre(goal.x)] = b'G');
            if start.y == y {
                line[centre(start.x) - usize::from(goals.contains(&start))] = b'S';
            }
        }
    }
}
