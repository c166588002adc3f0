//! Solving a picture without a square grid, through the space between its walls.
//!
//! The outside is what a ball can reach from the edge of the picture if it is too large for the passages.
//! That is a morphological closing, which follows an outline of any shape.

use super::SEVERAL_MAZES;
use super::clearance::{STRAIGHT, cheapest_route, distances};
use super::colours::{Colours, Shade};
use super::mask::{FIRST_COLOUR, FLOOR, Mask, Rect, SIGN, WALL, Widths, is_wall};
use super::pixels::{Picture, Stroke, route_colour};
use super::shapes::Shapes;
use crate::Room;
use crate::formats::ParseError;

/// The picture is reduced until a passage is about this many cells wide.
const PASSAGE_CELLS: usize = 16;
/// With more spots of colour than this, they are no marks, and may be walls.
const MAX_MARKS: usize = 4;
const SET_ENDS: &str = "give both ends in pixels, with --start X,Y and --goal X,Y";

// What a cell is.
const BLOCKED: u8 = 0;
const OUTSIDE: u8 = 1;
/// Free space that is too small to be a part of the maze, such as a notch in the outer wall.
const POCKET: u8 = 2;
const INSIDE: u8 = 3;
/// Inside, and next to the outside.
const GAP: u8 = 4;

/// A picture of a maze that has no square grid, such as a round, hexagonal or scanned one.
pub struct FreeSpace {
    pub(super) picture: Picture,
    /// Why no grid fits, and what had to be guessed.
    pub(super) notes: Vec<String>,
    cells: Mask,
    /// For each cell, the distance to the nearest wall.
    clearances: Vec<u16>,
    /// An opening with less clearance is a crack in a wall.
    least_clearance: u16,
    /// In cells.
    passage: usize,
    layout: Layout,
    /// The cell at the middle of each gap in the outer wall.
    gaps: Vec<usize>,
    /// The cell of each mark, with the name of its colour.
    marks: Vec<(usize, &'static str)>,
    /// Something else in the picture looks like a maze too.
    has_rival: bool,
    pub(super) has_thin_walls: bool,
    route_colour: [u8; 3],
}

/// A way through a [`FreeSpace`]. It has no steps, since there are no rooms to count.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FreeRoute {
    /// The line to draw.
    pub stroke: Stroke,
    /// The start and the goal as pixels of the file, each with the reason why it is there.
    pub ends: [(Room, String); 2],
}

/// Where the cells lie in the picture.
#[derive(Clone, Copy)]
struct Layout {
    maze: Rect,
    /// The pixels from one cell to the next.
    cell: usize,
    /// The cells of floor that are added around the maze.
    padding: usize,
    width: usize,
}

impl Layout {
    /// `None` beyond the padding.
    fn cell_at(self, (x, y): (usize, usize)) -> Option<usize> {
        let along = |pixel: usize, first: usize, length: usize| {
            let cell = (pixel + self.padding * self.cell).checked_sub(first)? / self.cell;
            (1..length.div_ceil(self.cell) + 2 * self.padding - 1).contains(&cell).then_some(cell)
        };
        Some(
            along(y, self.maze.top, self.maze.height())? * self.width
                + along(x, self.maze.left, self.maze.width())?,
        )
    }

    fn centre(self, cell: usize) -> [f64; 2] {
        let along = |cell: usize, first: usize| {
            first as f64 + (cell as f64 - self.padding as f64 + 0.5) * self.cell as f64
        };
        [along(cell % self.width, self.maze.left), along(cell / self.width, self.maze.top)]
    }
}

impl FreeSpace {
    /// `None` if the picture has no passages.
    pub(super) fn new(picture: Picture, colours: &Colours, given: Option<Shade>) -> Option<Self> {
        let shade = given.unwrap_or_else(|| guess_shade(&colours.mask));
        let mut mask = if shade == Shade::Dark {
            colours.mask.strengthened()
        } else {
            colours.mask.inverted().strengthened()
        };
        let (maze, widths, has_rival) = find_maze(&mut mask)?;
        if widths.passage < if colours.is_sharp { 2 } else { 4 } {
            return None;
        }
        let cell = (widths.passage / PASSAGE_CELLS).max(1);
        let (passage, ball) = (widths.passage / cell, widths.sight.div_ceil(cell));
        let padding = 2 * ball + 3;
        let layout = Layout { maze, cell, padding, width: maze.width().div_ceil(cell) + 2 * padding };
        let marks = take_marks(&mut mask, colours, layout, widths);
        let walls = reduce(&mask, layout);
        drop(mask);

        let clearances = distances(&walls, |class| class != FLOOR);
        let least_clearance = STRAIGHT * (1 + passage as u16 / 8);
        let mut cells = outside(&walls, ball);
        for (cell, &clearance) in cells.pixels.iter_mut().zip(&clearances) {
            if clearance < least_clearance {
                *cell = BLOCKED;
            }
        }
        let is_large = |area: usize| area >= 4 * ball * ball;
        Shapes::find(&cells, |class| class == POCKET)
            .paint(&mut cells, |shape| is_large(shape.area).then_some(INSIDE));
        cells.pixels.contains(&INSIDE).then_some(())?;
        let gaps = find_gaps(&mut cells, &clearances);
        let notes = Vec::from_iter((given.is_none() && shade == Shade::Light).then(|| shade.note()));
        let route_colour = route_colour(&colours.used);
        Some(Self {
            picture,
            notes,
            cells,
            clearances,
            least_clearance,
            passage,
            layout,
            gaps,
            marks,
            has_rival,
            has_thin_walls: 2 * widths.wall < widths.passage,
            route_colour,
        })
    }

    /// The picture itself.
    pub const fn picture(&self) -> &Picture {
        &self.picture
    }

    /// The format, in words for people.
    pub fn format(&self) -> String {
        format!("{} picture without a square grid", self.picture.format)
    }

    /// Why no grid fits, and what had to be guessed, each with the flag of the `maze` command that settles it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// Finds a way that stays inside the maze, to the nearest of the `goals`. The ends are pixels of the file.
    /// An end that is not given is at a mark, or else at a gap in the outer wall.
    pub fn solve(&self, start: Option<Room>, goals: &[Room]) -> Result<FreeRoute, ParseError> {
        let given = |pixel: Room, flag: &str| Ok((self.cell_of(pixel, flag)?, format!("as {flag} says")));
        let start = start.map(|pixel| given(pixel, "--start")).transpose()?;
        let mut goals =
            goals.iter().map(|&pixel| given(pixel, "--goal")).collect::<Result<Vec<_>, ParseError>>()?;
        if self.has_rival && (start.is_none() || goals.is_empty()) {
            return Err(ParseError::of_file(format!("{SEVERAL_MAZES}, or {SET_ENDS}")));
        }
        let taken: Vec<usize> = start.iter().chain(&goals).map(|end| end.0).collect();
        let mut shown =
            self.shown_ends(usize::from(start.is_none()) + usize::from(goals.is_empty()), &taken)?;
        if goals.is_empty() {
            goals.extend(shown.pop());
        }
        let (start, start_reason) = start.or(shown.pop()).expect("each missing end was found");

        // Cells near a wall cost more, so the route keeps to the middle of a passage.
        let middle = u32::from(STRAIGHT) * self.passage as u32 / 2;
        let cost = |_, next: usize| {
            (self.cells.pixels[next] >= INSIDE)
                .then(|| 4 + 4 * middle.saturating_sub(self.clearances[next].into()) / middle)
        };
        let route = cheapest_route(&self.cells, start, |cell| goals.iter().any(|goal| goal.0 == cell), cost);
        let cause =
            "no way inside the maze was found, with every line, letter and shadow in it taken for a wall";
        let route = route
            .ok_or_else(|| ParseError::of_file(format!("{cause}: if the ends are wrong, {SET_ENDS}")))?;
        goals.retain(|goal| Some(&goal.0) == route.last());
        if taken.is_empty()
            && route.len() <= 2 * self.passage
            && self.gaps.contains(&start)
            && self.gaps.contains(&goals[0].0)
        {
            return Err(ParseError::of_file(format!(
                "the only two gaps seem to be one, with something in it: {SET_ENDS}"
            )));
        }
        let ends = [(start, start_reason), goals.remove(0)].map(|(cell, reason)| {
            let [x, y] = self.layout.centre(cell).map(|along| (along / self.picture.scale) as u32);
            (Room::new(x, y), reason)
        });
        Ok(FreeRoute { stroke: self.stroke(&route), ends })
    }

    /// Exactly as many ends as are `missing`, from the marks and the gaps that are not `taken` yet.
    fn shown_ends(&self, missing: usize, taken: &[usize]) -> Result<Vec<(usize, String)>, ParseError> {
        let is_near = |one: usize, other: usize| self.distance(one, other) <= 2 * self.passage;
        let marks = self
            .marks
            .iter()
            .filter_map(|&(cell, name)| Some((self.nearest_inside(cell)?, format!("marked {name}"))));
        let mut ends: Vec<_> = marks.filter(|end| !taken.iter().any(|&cell| is_near(cell, end.0))).collect();
        let mark_count = ends.len();
        if mark_count != missing {
            ends.truncate(if mark_count == 1 && self.gaps.len() < 2 { 1 } else { 0 });
            let is_free = |gap: usize| {
                !taken.iter().chain(ends.iter().map(|end| &end.0)).any(|&cell| is_near(cell, gap))
            };
            let gaps = self.gaps.iter().filter(|&&gap| is_free(gap));
            ends = gaps.map(|&gap| (gap, "at a gap in the border".to_owned())).chain(ends.clone()).collect();
        }
        if missing > 0 && ends.len() != missing {
            return Err(ParseError::of_file(format!(
                "the picture does not show where the ends are (gaps in its outer wall: {}, marks: {mark_count}): {SET_ENDS}",
                self.gaps.len()
            )));
        }
        ends.truncate(missing);
        Ok(ends)
    }

    fn cell_of(&self, pixel: Room, flag: &str) -> Result<usize, ParseError> {
        let refusal = |cause: &str| ParseError::of_file(format!("{flag}: pixel {pixel} {cause}"));
        let [x, y] = [pixel.x, pixel.y].map(|along| ((f64::from(along) + 0.5) * self.picture.scale) as usize);
        if x >= self.picture.width || y >= self.picture.height {
            return Err(refusal("is outside the picture"));
        }
        let cell = self.layout.cell_at((x, y)).ok_or_else(|| refusal("is too far from the maze"))?;
        self.nearest_inside(cell)
            .ok_or_else(|| refusal("is on a wall, shut in, or outside the maze: choose one in a passage"))
    }

    /// Moves away from the walls, and from the outside to a gap if one is near.
    fn nearest_inside(&self, cell: usize) -> Option<usize> {
        let cost = |from: usize, next: usize| {
            let needed = self.least_clearance.min(self.clearances[from] + 1);
            let is_near = self.distance(cell, next) <= self.layout.padding + self.passage;
            (is_near && self.clearances[from] > 0 && self.clearances[next] >= needed).then_some(1)
        };
        cheapest_route(&self.cells, cell, |cell| self.cells.pixels[cell] >= INSIDE, cost)?.pop()
    }

    fn distance(&self, one: usize, other: usize) -> usize {
        let width = self.cells.width;
        (one % width).abs_diff(other % width).max((one / width).abs_diff(other / width))
    }

    fn stroke(&self, route: &[usize]) -> Stroke {
        let is_bend = |index: usize| {
            index == 0 || index + 1 == route.len() || route[index - 1] + route[index + 1] != 2 * route[index]
        };
        let points =
            (0..route.len()).filter(|&index| is_bend(index)).map(|index| self.layout.centre(route[index]));
        let free_cells = 2 * usize::from(self.least_clearance / STRAIGHT) - 1;
        let width = (0.8 * (free_cells * self.layout.cell) as f64 - 1.0).max(1.0);
        Stroke { points: points.collect(), width, colour: self.route_colour }
    }
}

/// Walls are dark, unless light lines lie on a dark background.
fn guess_shade(dark: &Mask) -> Shade {
    let is_light = dark.border(dark.bounds()).wall_share > 0.9
        && dark.widths().is_some_and(|widths| 2 * widths.wall > 3 * widths.passage);
    if is_light { Shade::Light } else { Shade::Dark }
}

/// Also removes specks of dust, and turns small shapes into signs, which can't be a part of the outline.
/// The last result says whether there seems to be another maze.
fn find_maze(mask: &mut Mask) -> Option<(Rect, Widths, bool)> {
    let shapes = Shapes::find(mask, is_wall);
    let maze = shapes.maze_bounds(mask.widths()?, shapes.frame())?;
    let mut long_walls = mask.clone();
    shapes.paint(&mut long_walls, |shape| {
        (20 * shape.bounds.longer_side() < maze.longer_side()).then_some(FLOOR)
    });
    let widths = long_walls.cropped(maze).widths()?;
    shapes.paint(mask, |shape| match shape.bounds.longer_side() {
        side if 2 * side <= widths.wall && 8 * side <= widths.passage => Some(FLOOR),
        _ if shape.is_arrow_into(maze, widths) => Some(FLOOR),
        side if side <= widths.passage => Some(SIGN),
        _ => None,
    });
    Some((maze, widths, shapes.has_rival_of(maze)))
}

/// Turns a few spots of colour into floor, and returns them with a green one first. Other colours stay in
/// the way, since they may be walls.
fn take_marks(
    mask: &mut Mask,
    colours: &Colours,
    layout: Layout,
    widths: Widths,
) -> Vec<(usize, &'static str)> {
    let mut marks = Vec::new();
    for class in (FIRST_COLOUR..).take(colours.used.len() - 2) {
        let shapes = Shapes::find(mask, |each| each == class);
        let near = shapes.list.iter().filter(|shape| 40 * shape.area >= widths.passage.pow(2));
        let near: Vec<_> =
            near.filter_map(|shape| Some((layout.cell_at(shape.bounds.centre())?, shape.bounds))).collect();
        if near.len() <= MAX_MARKS && near.iter().all(|(_, bounds)| bounds.longer_side() <= 4 * widths.sight)
        {
            marks.extend(near.iter().map(|&(cell, _)| (cell, colours.name(class))));
            shapes.paint(mask, |shape| layout.cell_at(shape.bounds.centre()).map(|_| FLOOR));
        }
    }
    marks.sort_by_key(|&(cell, name)| (name != "green", cell));
    marks
}

/// A cell is floor only if all its pixels are.
fn reduce(mask: &Mask, layout: Layout) -> Mask {
    let Layout { maze, cell, padding, width } = layout;
    let height = maze.height().div_ceil(cell) + 2 * padding;
    let mut pixels = vec![FLOOR; width * height];
    for y in maze.top..maze.bottom {
        let cells = &mut pixels[((y - maze.top) / cell + padding) * width + padding..];
        for (cell, part) in cells.iter_mut().zip(mask.row(y)[maze.left..maze.right].chunks(cell)) {
            if part.iter().any(|&class| is_wall(class)) {
                *cell = WALL;
            } else if *cell == FLOOR && part.iter().any(|&class| class != FLOOR) {
                *cell = SIGN;
            }
        }
    }
    Mask { width, height, pixels }
}

/// [`OUTSIDE`] for each cell that a ball of this radius can cover when it rolls in from the edge, and
/// [`POCKET`] for all others.
fn outside(walls: &Mask, radius: usize) -> Mask {
    let radius = u16::try_from(radius).unwrap_or(u16::MAX).saturating_mul(STRAIGHT);
    let flags = |distances: Vec<u16>, class_of: &dyn Fn(u16) -> u8| Mask {
        pixels: distances.into_iter().map(class_of).collect(),
        ..*walls
    };
    let mut centres =
        flags(distances(walls, is_wall), &|distance| if distance > radius { POCKET } else { BLOCKED });
    Shapes::find(&centres, |class| class == POCKET)
        .paint(&mut centres, |shape| (shape.bounds.top == 0).then_some(OUTSIDE));
    // A little more than the radius leaves no thin strip along the outer wall.
    let reach = radius.saturating_add(2 * STRAIGHT);
    flags(distances(&centres, |class| class == OUTSIDE), &|distance| {
        if distance <= reach { OUTSIDE } else { POCKET }
    })
}

/// Gives the class [`GAP`] to the cells where the inside meets the outside. Returns the middle of each gap.
fn find_gaps(cells: &mut Mask, clearances: &[u16]) -> Vec<usize> {
    for cell in cells.width..cells.pixels.len() - cells.width {
        let neighbours = [cell - cells.width, cell - 1, cell + 1, cell + cells.width];
        if cells.pixels[cell] == INSIDE && neighbours.iter().any(|&next| cells.pixels[next] == OUTSIDE) {
            cells.pixels[cell] = GAP;
        }
    }
    let shapes = Shapes::find(cells, |class| class == GAP);
    // The first cell is outside, so it is no gap's middle.
    let mut middles = vec![0; shapes.list.len()];
    for (gap, x, y) in shapes.pixels() {
        let cell = y * cells.width + x;
        if middles[gap] == 0 || clearances[cell] > clearances[middles[gap]] {
            middles[gap] = cell;
        }
    }
    middles
}

impl std::fmt::Debug for FreeSpace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("FreeSpace").field("picture", &self.picture).finish_non_exhaustive()
    }
}
