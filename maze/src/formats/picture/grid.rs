//! Choosing among the readings of a picture as a square grid.

use super::colours::{Colours, Shade};
use super::lattice::{self, Bands, Edges, bands_of_size, mean_width};
use super::mask::{FAINT, FLOOR, Mask, Rect, SIGN, Widths, is_wall};
use super::proof::{self, Grid, Misfit};
use super::shapes::Shapes;
use crate::formats::border::{self, Border};
use crate::{Direction, Room};

/// In narrower passages there is no space for a letter.
const MIN_PASSAGE_FOR_SIGNS: usize = 8;
/// With more gaps than this, a light outer wall is the margin, with lines across it.
const MAX_LIGHT_GAPS: usize = 8;

/// Tries readings, and remembers why the first one failed.
pub(super) struct Search<'a> {
    pub(super) colours: &'a Colours,
    /// The user's choice, in pixels.
    pub(super) tile_size: Option<usize>,
    pub(super) misfit: Option<Misfit>,
}

/// The walls of one shade.
struct Walls<'a> {
    mask: &'a Mask,
    shapes: Option<Shapes>,
    /// Faint pixels count as walls, which makes all walls look thicker than they are.
    is_strengthened: bool,
}

impl Search<'_> {
    /// Walls are dark, unless `given` or the outer wall shows that they are light.
    pub(super) fn read(&mut self, given: Option<Shade>) -> Option<(Grid, Shade)> {
        if let Some(shade) = given {
            return Some((self.read_shade(shade)?, shade));
        }
        let dark = self.read_shade(Shade::Dark);
        let is_certain = |grid: &Grid| {
            is_enclosed(grid)
                && (grid.maze.is_tile_grid() || has_thin_walls(grid))
                && self.ring_breaks(grid, Shade::Dark).is_none()
                && (grid.gaps.len() <= 2 || is_connected(grid))
        };
        if dark.as_ref().is_some_and(is_certain) {
            return Some((dark?, Shade::Dark));
        }
        let light = self.read_shade(Shade::Light).filter(|grid| {
            let is_maze = match grid.gaps.len() {
                0..=2 if has_thin_walls(grid) => true,
                1 => false,
                gaps => gaps <= MAX_LIGHT_GAPS && is_connected(grid),
            };
            is_enclosed(grid)
                && is_maze
                && self.ring_breaks(grid, Shade::Light).is_none_or(|breaks| breaks > 2)
        });
        if let (Some(light), Some(thick)) = (&light, &dark)
            && is_negative_of(light, thick)
        {
            return Some((dark?, Shade::Dark));
        }
        let is_wrong_shade = |grid: &Grid| {
            let Some(breaks) = self.ring_breaks(grid, Shade::Dark) else {
                // Thin light passages may be the walls of a maze that could not be read.
                let is_maze = grid.gaps.len() == 2 && is_connected(grid) && self.fills_most(grid);
                return !grid.maze.is_tile_grid() && !has_thin_walls(grid) && !is_maze;
            };
            let is_wide = grid.bands[0][0].len() as f64 > 1.5 * mean_width(&grid.bands[0]);
            let is_thick =
                is_wide || (0..grid.maze.size().width()).all(|x| grid.maze.is_solid(Room::new(x, 1)));
            !grid.maze.is_tile_grid() || breaks <= 2 && is_thick
        };
        light
            .map(|grid| (grid, Shade::Light))
            .or(dark.filter(|grid| !is_wrong_shade(grid)).map(|grid| (grid, Shade::Dark)))
    }

    /// Whether the picture holds a second maze beside the one that was `found`.
    pub(super) fn finds_another(&mut self, found: &Grid, shade: Shade) -> bool {
        let [across, down] = found.bands.each_ref().map(|bands| {
            let reach = bands[bands.len() - 1].end - bands[0].start;
            let outer_wall = reach / bands.len();
            bands[0].start.saturating_sub(outer_wall)..bands[bands.len() - 1].end + outer_wall
        });
        let whole = &self.colours.mask;
        if !found.has_outer_wall || 8 * across.len() * down.len() > 7 * whole.pixels.len() {
            return false;
        }
        let mut rest = if shade == Shade::Light { whole.inverted() } else { whole.clone() };
        for row in rest.pixels.chunks_exact_mut(whole.width).take(down.end).skip(down.start) {
            row[across.start..across.end.min(whole.width)].fill(FLOOR);
        }
        // A maze has rooms with three walls, unlike a table or a box for a name.
        let is_maze = |grid: Grid| {
            let size = grid.maze.size();
            let dead_ends = size.rooms().filter(|&room| grid.maze.walls(room).bits().count_ones() == 3);
            grid.has_outer_wall
                && size.width().min(size.height()) >= 4
                && is_connected(&grid)
                && dead_ends.count() >= 2
        };
        self.read_mask(&rest, false).is_some_and(is_maze)
    }

    fn fills_most(&self, grid: &Grid) -> bool {
        let [width, height] = grid.bands.each_ref().map(|bands| bands[bands.len() - 1].end - bands[0].start);
        2 * width * height > self.colours.mask.pixels.len()
    }

    /// With the wrong shade, a margin looks like a closed outer wall, and the real outer wall like a passage
    /// all around. If the grid looks like that, this is the number of places where that passage is blocked.
    fn ring_breaks(&self, grid: &Grid, shade: Shade) -> Option<usize> {
        let (maze, size) = (&grid.maze, grid.maze.size());
        let dark_share = self.colours.mask.border(self.colours.mask.bounds()).wall_share;
        let reaches_edge = if shade == Shade::Dark { dark_share > 0.95 } else { dark_share < 0.05 };
        if !reaches_edge || !grid.has_outer_wall || !grid.gaps.is_empty() || has_thin_walls(grid) {
            return None;
        }
        if maze.is_tile_grid() {
            let depth = (0..size.width().min(size.height()) / 2)
                .find(|&depth| (0..size.width()).any(|x| !maze.is_solid(Room::new(x, depth))))?;
            let is_open = |tile: Room| !maze.is_solid(Room::new(tile.x + depth, tile.y + depth));
            let ring = Border::measure(size.width() - 2 * depth, size.height() - 2 * depth, is_open);
            return ring.is_wall().then_some(ring.gaps.len());
        }
        Some(walls_across_ring(grid)).filter(|&breaks| breaks <= 4)
    }

    fn read_shade(&mut self, shade: Shade) -> Option<Grid> {
        let inverted = (shade == Shade::Light).then(|| self.colours.mask.inverted());
        let mask = inverted.as_ref().unwrap_or(&self.colours.mask);
        self.read_mask(mask, false).or_else(|| {
            let has_faint_pixels = mask.pixels.contains(&FAINT) && self.tile_size.is_none();
            has_faint_pixels.then(|| self.read_mask(&mask.strengthened(), true))?
        })
    }

    /// Tries the maze inside a frame, the maze without its margin, and the whole picture.
    fn read_mask(&mut self, mask: &Mask, is_strengthened: bool) -> Option<Grid> {
        let (widths, whole) = (mask.widths()?, mask.bounds());
        // Finding the shapes of millions of tiny tiles would take longer than all the rest.
        let is_plain = widths.passage <= 2 && mask.border(whole).is_wall();
        let walls = Walls { mask, shapes: (!is_plain).then(|| Shapes::find(mask, is_wall)), is_strengthened };
        let bounds = |left_out| walls.shapes.as_ref().and_then(|shapes| shapes.maze_bounds(widths, left_out));
        let frame = walls.shapes.as_ref().and_then(Shapes::frame);
        let framed =
            frame.and_then(|_| self.read_part(&walls, bounds(frame)?)).filter(|grid| grid.has_outer_wall);
        if framed.as_ref().is_some_and(|grid| grid.gaps.len() == 2) {
            return framed;
        }
        let part = bounds(None).unwrap_or(whole);
        let grid = self.read_part(&walls, part).filter(|grid| grid.has_outer_wall || part == whole);
        if grid.is_some() || framed.is_some() || part == whole {
            return grid.or(framed);
        }
        // Without an outer wall, a route must not lead through a margin, unless the picture asks for that.
        let has_margin = mask.border(whole).wall_share == 0.0;
        self.read_part(&walls, whole).filter(|grid| {
            let is_marked = grid.marked.iter().flatten().count() >= 2;
            self.tile_size.is_some() || !mask.border(part).is_wall() && (!has_margin || is_marked)
        })
    }

    fn read_part(&mut self, walls: &Walls, part: Rect) -> Option<Grid> {
        let cropped = (part != walls.mask.bounds()).then(|| walls.mask.cropped(part));
        let plain = cropped.as_ref().unwrap_or(walls.mask);
        let widths = plain.widths()?;
        let with_signs = |below: usize| {
            let mut mask = walls.mask.clone();
            if let Some(shapes) = walls.shapes.as_ref().filter(|_| below >= MIN_PASSAGE_FOR_SIGNS) {
                shapes.paint(&mut mask, |shape| match 10 * shape.bounds.longer_side() {
                    _ if shape.is_arrow_into(part, widths) => Some(FLOOR),
                    side => (side < 9 * below).then_some(SIGN),
                });
            }
            mask.cropped(part)
        };
        let outcome = if let Some(size) = self.tile_size {
            Some(prove_tiles(
                &with_signs(size),
                [plain.width, plain.height].map(|length| bands_of_size(length, size)),
            ))
        } else if widths.wall == 1 && widths.passage == 1 {
            self.read_tiles(plain, widths, true).filter(|_| !walls.is_strengthened)
        } else {
            let for_tiles = || with_signs(widths.passage.min(widths.wall));
            self.read_rooms_or_tiles(&with_signs(widths.passage), for_tiles, widths, walls.is_strengthened)
        };
        match outcome? {
            Ok(mut grid) => {
                for (bands, offset) in grid.bands.iter_mut().zip([part.left, part.top]) {
                    bands.iter_mut().for_each(|band| *band = band.start + offset..band.end + offset);
                }
                Some(grid)
            }
            Err(Misfit { cause, pixel: (x, y) }) => {
                self.misfit.get_or_insert(Misfit { cause, pixel: (x + part.left, y + part.top) });
                None
            }
        }
    }

    /// Walls as wide as the passages are tiles. Any others lie between rooms.
    fn read_rooms_or_tiles(
        &self,
        mask: &Mask,
        for_tiles: impl Fn() -> Mask,
        widths: Widths,
        is_strengthened: bool,
    ) -> Option<Result<Grid, Misfit>> {
        let turned = mask.transposed();
        let Some(rooms) = lattice::rooms(mask, &turned, widths) else {
            return self.read_tiles(&for_tiles(), widths, true).filter(|_| !is_strengthened);
        };
        let (room, wall) = room_and_wall(&rooms);
        if is_strengthened {
            return (room > 1.5 * wall).then(|| proof::rooms(mask, &turned, rooms));
        }
        if (room - wall).abs() > (0.2 * room).max(1.0) || room.max(wall) >= 1.9 * room.min(wall) {
            let as_rooms = proof::rooms(mask, &turned, rooms);
            let as_tiles = || self.read_tiles(&for_tiles(), widths, false)?.ok();
            return Some(as_rooms.or_else(|misfit| as_tiles().ok_or(misfit)));
        }
        let mask = for_tiles();
        let even = self.read_tiles(&mask, widths, false).filter(Result::is_ok);
        even.or_else(|| {
            let with_lines = |rooms: &Bands, length: usize| {
                let mut bands = [lattice::between(&(0..length), rooms), rooms.clone()].concat();
                bands.sort_by_key(|band| band.start);
                bands
            };
            Some(proof::tiles(&mask, [with_lines(&rooms[0], mask.width), with_lines(&rooms[1], mask.height)]))
        })
    }

    /// Any picture is a grid of very small tiles. So passages must be one tile wide, unless the picture is
    /// tiny or the tiles are plain to see and `may_be_open`.
    fn read_tiles(&self, mask: &Mask, widths: Widths, may_be_open: bool) -> Option<Result<Grid, Misfit>> {
        let (edges, is_tiny) = (Edges::measure(mask), mask.width.max(mask.height) <= 32);
        let of_size = |size: usize| [mask.width, mask.height].map(|length| bands_of_size(length, size));
        let bands = match edges.whole_tile_size() {
            1 if widths.passage >= 3 && (widths.wall >= 3 || widths.passage >= 8) => {
                edges.scaled_tiles(widths)
            }
            1 => None,
            size => Some(of_size(size)),
        };
        let bands = bands.or_else(|| {
            // In a maze of tiles no two columns are alike, unless scaling repeats them.
            let bands = edges.bands();
            let is_scaled = |bands: &Bands| {
                let lengths = bands.iter().map(std::ops::Range::len);
                let (shortest, longest) = (lengths.clone().min().unwrap_or(0), lengths.max().unwrap_or(0));
                bands.len() >= 7 && longest <= shortest + 1 && mean_width(bands) >= 1.2
            };
            let is_scaled =
                bands.iter().all(is_scaled) && (mean_width(&bands[0]) - mean_width(&bands[1])).abs() < 0.3;
            self.colours.is_sharp.then(|| if is_scaled { bands } else { of_size(1) })
        })?;
        let tile = mean_width(&bands[0]).min(mean_width(&bands[1]));
        let is_shown = widths.passage as f64 <= 1.5 * tile + 0.4 || is_tiny || may_be_open && tile >= 3.0;
        is_shown.then(|| prove_tiles(mask, bands))
    }
}

fn prove_tiles(mask: &Mask, bands: [Bands; 2]) -> Result<Grid, Misfit> {
    if [bands[0].len(), bands[1].len()] == [mask.width, mask.height] {
        proof::pixels(mask, bands)
    } else {
        proof::tiles(mask, bands)
    }
}

/// The mean width of a room, and of a wall between two.
fn room_and_wall(rooms: &[Bands; 2]) -> (f64, f64) {
    let walls: Bands =
        rooms.iter().flat_map(|rooms| rooms.array_windows()).map(|[one, next]| one.end..next.start).collect();
    (mean_width(&rooms.concat()), mean_width(&walls))
}

fn has_thin_walls(grid: &Grid) -> bool {
    let (room, wall) = room_and_wall(&grid.bands);
    !grid.maze.is_tile_grid() && wall < room
}

/// The passages between thick dark walls look like thin light walls. But those leave the `light` maze in
/// pieces, or with a passage all around, which is the outer wall of the `dark` one.
fn is_negative_of(light: &Grid, dark: &Grid) -> bool {
    let has_ring = || !light.maze.is_tile_grid() && walls_across_ring(light) <= dark.gaps.len().min(2);
    light.gaps.is_empty()
        && is_enclosed(dark)
        && is_connected(dark)
        && (has_ring() || dark.gaps.len() == 2 && !is_connected(light))
}

/// The number of walls between the outermost rooms.
fn walls_across_ring(grid: &Grid) -> usize {
    let size = grid.maze.size();
    let is_blocked = |&(room, side): &(Room, Direction)| {
        let along =
            if matches!(side, Direction::Up | Direction::Down) { Direction::Right } else { Direction::Down };
        size.neighbour(room, along).is_some() && grid.maze.walls(room).has(along)
    };
    border::outer_walls(size).filter(is_blocked).count()
}

/// With the wrong shade, margins on two sides look like an outer wall with very wide gaps.
fn is_enclosed(grid: &Grid) -> bool {
    let size = grid.maze.size();
    let open_tiles = border::outer_walls(size).filter(|&(tile, _)| !grid.maze.is_solid(tile));
    grid.has_outer_wall && (!grid.maze.is_tile_grid() || open_tiles.count() <= 4 * grid.gaps.len())
}

/// Whether nearly all rooms can be reached from each other.
fn is_connected(grid: &Grid) -> bool {
    grid.maze.largest_area().is_some_and(|area| 20 * area.rooms >= 19 * grid.maze.room_count())
}
