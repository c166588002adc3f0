//! Laying a grid over a picture, and taking it only if every wall and every floor agrees with the pixels.

use std::ops::Range;

use super::lattice::{Bands, between};
use super::mask::{CLASSES, FAINT, FIRST_COLOUR, FLOOR, Mask, SIGN, WALL, WEAK_WALL, is_wall, runs};
use crate::Direction::{Down, Left, Right, Up};
use crate::formats::border::{self, Border};
use crate::{Direction, Maze, Room, Size};

/// A maze that agrees with a picture.
pub(super) struct Grid {
    pub(super) maze: Maze,
    /// The columns and the rows.
    pub(super) bands: [Bands; 2],
    pub(super) has_outer_wall: bool,
    /// A room at each gap in the outer wall.
    pub(super) gaps: Vec<Room>,
    /// For each class that is neither wall nor floor, the rooms that hold it. [`FAINT`] stands for grey.
    pub(super) marked: [Vec<Room>; CLASSES],
}

/// What disagrees with a grid, and at which pixel.
#[derive(Clone, Copy)]
pub(super) struct Misfit {
    pub(super) cause: &'static str,
    pub(super) pixel: (usize, usize),
}

const HIDDEN_SIDE: &str =
    "a mark hides a wall or a door: make it smaller, or remove it and add --start and --goal";
const HALVED_ROOMS: &str = "lines such as a drawn route run through the middle of the rooms, and look like walls: \
                            remove them, or draw them in another colour";

impl Misfit {
    /// Whether a route through the free space would be just as doubtful.
    pub(super) fn is_final(self) -> bool {
        [HIDDEN_SIDE, HALVED_ROOMS].contains(&self.cause)
    }

    fn new(cause: &'static str, columns: &Range<usize>, rows: &Range<usize>) -> Self {
        Self { cause, pixel: (centre(columns), centre(rows)) }
    }
}

pub(super) const fn centre(band: &Range<usize>) -> usize {
    band.start.midpoint(band.end)
}

/// The band without the pixels at its ends, where an edge may lie a little off.
fn core(band: &Range<usize>) -> Range<usize> {
    let slack = if band.len() < 3 { 0 } else { 1 + band.len() / 8 };
    band.start + slack..band.end - slack
}

fn size_of(bands: &[Bands; 2]) -> Result<Size, Misfit> {
    let size = Size::new(bands[0].len() as u32, bands[1].len() as u32);
    size.map_err(|_| Misfit { cause: "a grid can have 1 to 10000 tiles each way", pixel: (0, 0) })
}

const fn walls_in(counts: &[usize; CLASSES]) -> usize {
    counts[WALL as usize] + counts[WEAK_WALL as usize]
}

/// Adds the room to the list of each class that it holds. Returns whether it holds a colour.
fn note_marks(counts: &[usize; CLASSES], room: Room, marked: &mut [Vec<Room>; CLASSES]) -> bool {
    let (area, mut has_colour) = (counts.iter().sum::<usize>(), false);
    for class in usize::from(FIRST_COLOUR)..CLASSES {
        if 40 * counts[class] > area {
            marked[class].push(room);
            has_colour = true;
        }
    }
    if !has_colour && area >= 9 && 3 * counts[usize::from(FAINT)] > 2 * area {
        marked[usize::from(FAINT)].push(room);
        has_colour = true;
    }
    if !has_colour && 40 * counts[usize::from(SIGN)] > area {
        marked[usize::from(SIGN)].push(room);
    }
    has_colour
}

/// Reads tiles of one pixel, with which any picture agrees.
pub(super) fn pixels(mask: &Mask, bands: [Bands; 2]) -> Result<Grid, Misfit> {
    let size = size_of(&bands)?;
    let maze = Maze::from_tiles(size, |tile| is_wall(mask.at(tile.x as usize, tile.y as usize)));
    let mut marked: [Vec<Room>; CLASSES] = Default::default();
    for (y, row) in (0..).zip(mask.rows()).filter(|(_, row)| row.iter().copied().max() > Some(WALL)) {
        for (x, &class) in (0..).zip(row).filter(|&(_, &class)| class > WALL) {
            marked[usize::from(class)].push(Room::new(x, y));
        }
    }
    Ok(tile_grid(maze, bands, marked))
}

/// Each tile must be wall or floor throughout, and no wall may lie between two floor tiles.
pub(super) fn tiles(mask: &Mask, bands: [Bands; 2]) -> Result<Grid, Misfit> {
    let (size, [columns, rows]) = (size_of(&bands)?, &bands);
    let (mut solid, mut grey, mut marked) = (Vec::with_capacity(size.area()), Vec::new(), Default::default());
    for tile in size.rooms() {
        let (across, down) = (core(&columns[tile.x as usize]), core(&rows[tile.y as usize]));
        let (counts, area) = (mask.count(&across, &down), across.len() * down.len());
        let walls = walls_in(&counts);
        solid.push(10 * walls >= 9 * area);
        if area >= 16 && 10 * counts[usize::from(WEAK_WALL)] >= 9 * area {
            grey.push(tile);
        }
        // Compression darkens some pixels of a dark mark.
        if 10 * walls < 9 * area
            && walls > if note_marks(&counts, tile, &mut marked) { area / 3 } else { area / 50 }
        {
            return Err(Misfit::new("a tile is part wall and part floor", &across, &down));
        }
    }
    // One or two tiles of a paler shade than all other walls are marks.
    if grey.len() <= 2 {
        grey.iter().for_each(|&tile| solid[size.index(tile)] = false);
        marked[usize::from(WEAK_WALL)] = grey;
    }
    let maze = Maze::from_tiles(size, |tile| solid[size.index(tile)]);

    let is_marked = |tile: Room| marked.iter().any(|rooms| rooms.len() < 100 && rooms.contains(&tile));
    let (mut doors, mut blocked, mut misfit) = (0, 0, None);
    for (tile, side) in size.rooms().flat_map(|tile| [(tile, Right), (tile, Down)]) {
        let Some(next) = maze.step(tile, side) else { continue };
        let across = centre(&columns[tile.x as usize])..centre(&columns[next.x as usize]) + 1;
        let down = centre(&rows[tile.y as usize])..centre(&rows[next.y as usize]) + 1;
        doors += 1;
        if down.clone().any(|y| mask.row(y)[across.clone()].iter().any(|&class| is_wall(class))) {
            blocked += 1;
            if misfit.is_none() && !is_marked(tile) && !is_marked(next) {
                misfit = Some(Misfit::new("a thin wall lies between two floor tiles", &across, &down));
            }
        }
    }
    // Lines between all tiles only show the grid.
    let has_grid_lines = blocked == doors && maze.room_count() < size.area();
    match misfit {
        Some(misfit) if !has_grid_lines => Err(misfit),
        _ => Ok(tile_grid(maze, bands, marked)),
    }
}

fn tile_grid(maze: Maze, bands: [Bands; 2], marked: [Vec<Room>; CLASSES]) -> Grid {
    let border = Border::of_tiles(&maze);
    Grid { maze, bands, has_outer_wall: border.is_wall(), gaps: border.into_gaps(), marked }
}

/// Each room must be free of walls, and each of its sides either a whole wall or a whole door.
/// `turned` is `mask` transposed.
pub(super) fn rooms(mask: &Mask, turned: &Mask, bands: [Bands; 2]) -> Result<Grid, Misfit> {
    let (size, [columns, rows]) = (size_of(&bands)?, &bands);
    let (mut coloured, mut marked) = (Vec::with_capacity(size.area()), Default::default());
    for room in size.rooms() {
        let (across, down) = (core(&columns[room.x as usize]), core(&rows[room.y as usize]));
        let counts = mask.count(&across, &down);
        let has_colour = note_marks(&counts, room, &mut marked);
        coloured.push(has_colour);
        if walls_in(&counts) > if has_colour { across.len() * down.len() / 4 } else { 0 } {
            return Err(Misfit::new("a wall lies inside a room", &across, &down));
        }
    }

    let lines = [between(&(0..mask.width), columns), between(&(0..mask.height), rows)];
    let mut cells = vec![0; size.area()];
    let (mut doors, mut faint_doors, mut faint_misfit) = (0, 0, None);
    let mut faint_gaps = Vec::new();
    for (room, side) in size.rooms().flat_map(|room| [Up, Right, Down, Left].map(|side| (room, side))) {
        let (x, y, next) = (room.x as usize, room.y as usize, size.neighbour(room, side));
        let (view, along, line, misfit) = match side {
            Up | Left if next.is_some() => continue,
            Up | Down => {
                let line = &lines[1][y + usize::from(side == Down)];
                (turned, &columns[x], line, Misfit::new("", &columns[x], line))
            }
            Left | Right => {
                let line = &lines[0][x + usize::from(side == Right)];
                (mask, &rows[y], line, Misfit::new("", line, &rows[y]))
            }
        };
        let cover = Cover::measure(view, along, line);
        let has_colour = [Some(room), next].into_iter().flatten().any(|room| coloured[size.index(room)]);
        let is_wall = match next {
            // A gap may be narrower than its room, and may hold an arrow.
            None => {
                let is_under_mark =
                    has_colour && (cover.wall > 0.1 || has_wall_at_both_ends(view, along, line));
                if cover.faint > 0.8 {
                    faint_gaps.push((room, side));
                }
                cover.wall + cover.faint + if is_under_mark { cover.colour } else { 0.0 } > 0.8
            }
            Some(_) => {
                let is_covered = has_colour
                    && cover.colour > 0.0
                    && cover.wall + cover.faint + cover.sign + cover.colour > 0.9;
                let verdict = match is_covered {
                    true if has_wall_at_both_ends(view, along, line) => Ok(true),
                    true if cover.wall < 0.25 && is_hidden_by_mark(view, along, line) => Err(HIDDEN_SIDE),
                    _ => cover.is_wall(has_colour),
                };
                verdict.map_err(|cause| Misfit { cause, ..misfit })?
            }
        };
        if is_wall {
            cells[size.index(room)] |= side.bit();
            next.into_iter().for_each(|next| cells[size.index(next)] |= side.opposite().bit());
        } else if next.is_some() && !has_colour {
            doors += 1;
            if cover.faint > 0.5 {
                faint_doors += 1;
                faint_misfit.get_or_insert(Misfit { cause: "a faint line may be a wall", ..misfit });
            }
        }
    }
    // Walls are at most half of the sides, so faint lines across more of the doors only show the grid.
    if let Some(misfit) = faint_misfit.filter(|_| 10 * faint_doors < 6 * doors) {
        return Err(misfit);
    }
    // Then they cross the gaps too.
    for (room, side) in faint_gaps.into_iter().filter(|_| faint_misfit.is_some()) {
        cells[size.index(room)] &= !side.bit();
    }
    let gaps = border::close_gaps(size, &mut cells);
    if gaps.len() > (columns.len() + rows.len()).min(4 + (columns.len() + rows.len()) / 4) {
        return Err(Misfit::new("the outer wall is mostly open", &columns[0], &rows[0]));
    }
    let maze = Maze::from_cells(size, cells);
    if let Some(room) = halved_room(&maze) {
        return Err(Misfit::new(HALVED_ROOMS, &columns[room.x as usize], &rows[room.y as usize]));
    }
    Ok(Grid { maze, bands, has_outer_wall: true, gaps, marked })
}

/// Lines through the middle of some rooms double the grid. Every second line of it then holds a maze of its
/// own, with walls two rooms long. If the maze is like that, this is a room beside one of the other lines.
fn halved_room(maze: &Maze) -> Option<Room> {
    const MIN_ROOMS: u32 = 6;
    let size = maze.size();
    let has = |x: u32, y: u32, side: Direction| maze.walls(Room::new(x, y)).has(side);
    let is_even = |length: u32| length >= MIN_ROOMS && length.is_multiple_of(2);
    let corners = || size.rooms().filter(|room| room.x % 2 == 0 && room.y % 2 == 0);
    let has_long_walls =
        |Room { x, y }: Room| has(x, y, Up) == has(x + 1, y, Up) && has(x, y, Left) == has(x, y + 1, Left);
    let is_divided = |&Room { x, y }: &Room| {
        has(x, y, Right) || has(x, y, Down) || has(x + 1, y + 1, Left) || has(x + 1, y + 1, Up)
    };
    let is_doubled = is_even(size.width())
        && is_even(size.height())
        && corners().all(has_long_walls)
        && !corners().all(|room| is_divided(&room));
    is_doubled.then(|| corners().find(is_divided)).flatten()
}

/// Whether a wall shows at both ends of the side that runs down along `rows`, in the columns of `line`.
fn has_wall_at_both_ends(mask: &Mask, rows: &Range<usize>, line: &Range<usize>) -> bool {
    // The edge of a post may lie a little off.
    let slack = 1 + rows.len() / 32;
    // A piece of a wall that a mark has cut off is as small as a sign.
    let shows_wall = |y: usize| mask.row(y)[line.clone()].iter().any(|&class| class == WALL || class == SIGN);
    rows.len() >= 12 && shows_wall(rows.start + slack) && shows_wall(rows.end - 1 - slack)
}

/// Whether a mark reaches out of its room and covers all of this side.
fn is_hidden_by_mark(mask: &Mask, rows: &Range<usize>, line: &Range<usize>) -> bool {
    let shows_floor = rows.clone().any(|y| mask.at(centre(line), y) == FLOOR);
    let coloured_sides = |away: usize| {
        let columns = [line.start.saturating_sub(away), (line.end + away - 1).min(mask.width - 1)];
        columns.into_iter().filter(|&x| mask.at(x, centre(rows)) >= FIRST_COLOUR).count()
    };
    // A filled room ends at its door, and a drawn route goes on to the middle of the next room.
    let reaches_over =
        rows.len() >= 12 && coloured_sides(2 + rows.len() / 16) == 2 && coloured_sides(rows.len() / 2) == 1;
    reaches_over && !shows_floor
}

/// Whether the faint pixels on a line belong to an area far wider than a wall, such as a watermark.
fn is_in_stain(row: &[u8], line: &Range<usize>) -> bool {
    let least = line.len() + line.len().max(4);
    let near = &row[line.start.saturating_sub(least)..row.len().min(line.end + least)];
    runs(near, |class| class == FAINT).any(|run| run.len() >= least)
}

/// What lies along one side of a room, as shares of its length.
#[derive(Default)]
struct Cover {
    wall: f64,
    faint: f64,
    sign: f64,
    colour: f64,
}

impl Cover {
    /// For the side that runs down along `rows`, in the columns of `line`.
    fn measure(mask: &Mask, rows: &Range<usize>, line: &Range<usize>) -> Self {
        let slack = usize::from(rows.len() >= 6);
        let columns = line.start.saturating_sub(slack)..mask.width.min(line.end + slack);
        let (mut cover, rows) = (Self::default(), core(rows));
        for y in rows.clone() {
            let classes = mask.row(y)[columns.clone()].iter().fold(0_u32, |set, &class| set | 1 << class);
            let share = match classes {
                _ if classes & (1 << WALL | 1 << WEAK_WALL) != 0 => &mut cover.wall,
                _ if classes >> FIRST_COLOUR != 0 => &mut cover.colour,
                _ if classes & 1 << SIGN != 0 => &mut cover.sign,
                _ if classes & 1 << FAINT != 0 && !is_in_stain(mask.row(y), line) => &mut cover.faint,
                _ => continue,
            };
            *share += 1.0 / rows.len() as f64;
        }
        cover
    }

    /// `has_colour` says whether a room beside it holds a colour, which may hide a part of a wall.
    fn is_wall(&self, has_colour: bool) -> Result<bool, &'static str> {
        let is_whole = self.wall + self.faint + self.colour > 0.9;
        match self.wall {
            0.5.. if is_whole => Ok(true),
            0.25.. if is_whole && has_colour => Ok(true),
            _ if self.colour > 0.8 && !has_colour => Err("a coloured line may be a wall"),
            _ if self.sign > 0.2 => Err("a broken line may be a wall"),
            ..0.1 => Ok(false),
            _ => Err("a wall closes only a part of a door"),
        }
    }
}
