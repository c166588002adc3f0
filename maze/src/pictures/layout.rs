//! What a picture shows, as shapes on whole pixels.

use super::palette::Colour;
use crate::{Direction, MarkedMaze, Maze, Room, Route, Size};

/// A rectangle, from its top-left pixel.
#[derive(Clone, Copy)]
pub(crate) struct Rect {
    pub(crate) x: u32,
    pub(crate) y: u32,
    pub(crate) width: u32,
    pub(crate) height: u32,
}

/// What fills a rectangle.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shape {
    Block,
    Disc,
    Diamond,
}

pub(crate) trait Surface {
    fn fill(&mut self, shape: Shape, rect: Rect, colour: Colour);
}

/// Where the rooms lie in a picture.
pub(crate) struct Layout {
    size: Size,
    cell: u32,
    wall: u32,
    margin: u32,
}

impl Layout {
    pub(crate) fn new(size: Size, cell: u32) -> Self {
        let (margin, wall) = Self::margin_and_wall(cell);
        Self { size, cell, wall, margin }
    }

    /// The width of the margin and of a wall, for rooms that lie `cell` pixels apart.
    pub(crate) fn margin_and_wall(cell: u32) -> (u32, u32) {
        (cell / 2, ((cell + 4) / 10).max(1))
    }

    pub(crate) const fn size(&self) -> Size {
        self.size
    }

    pub(crate) const fn width(&self) -> u32 {
        self.post(self.size.width()) + self.wall + self.margin
    }

    pub(crate) const fn height(&self) -> u32 {
        self.post(self.size.height()) + self.wall + self.margin
    }

    pub(crate) fn draw(
        &self,
        surface: &mut impl Surface,
        marked: &MarkedMaze,
        route: Option<&Route>,
        heat: bool,
    ) {
        if heat {
            let distances = marked.maze().distances(marked.start());
            let most = distances.furthest().1;
            for room in self.size.rooms() {
                self.floor(
                    surface,
                    room,
                    distances.to(room).map_or(Colour::UNREACHED, |steps| Colour::heat(steps, most)),
                );
            }
        }
        if let Some(route) = route {
            self.route(surface, route);
        }
        self.walls(surface, marked.maze());
        for &goal in marked.goals() {
            self.marker(surface, goal, Shape::Diamond, 80, Colour::GOAL);
        }
        self.marker(surface, marked.start(), Shape::Disc, 62, Colour::START);
    }

    /// Fills a room up to the middle of its walls.
    pub(crate) fn floor(&self, surface: &mut impl Surface, room: Room, colour: Colour) {
        let (x, y) = (self.post(room.x) + self.wall / 2, self.post(room.y) + self.wall / 2);
        surface.fill(Shape::Block, Rect { x, y, width: self.cell, height: self.cell }, colour);
    }

    /// Draws each straight wall as one block, and then the wall tiles.
    pub(crate) fn walls(&self, surface: &mut impl Surface, maze: &Maze) {
        let (width, height) = (self.size.width(), self.size.height());
        let length = |from: u32, to: u32| (to - from) * self.cell + self.wall;
        for y in 0..=height {
            for (from, to) in runs(width, |x| y == height || maze.walls(Room::new(x, y)).has(Direction::Up)) {
                let rect =
                    Rect { x: self.post(from), y: self.post(y), width: length(from, to), height: self.wall };
                surface.fill(Shape::Block, rect, Colour::WALL);
            }
        }
        for x in 0..=width {
            for (from, to) in runs(height, |y| x == width || maze.walls(Room::new(x, y)).has(Direction::Left))
            {
                let rect =
                    Rect { x: self.post(x), y: self.post(from), width: self.wall, height: length(from, to) };
                surface.fill(Shape::Block, rect, Colour::WALL);
            }
        }
        self.wall_tiles(surface, maze);
    }

    fn wall_tiles(&self, surface: &mut impl Surface, maze: &Maze) {
        for y in 0..self.size.height() {
            for (from, to) in runs(self.size.width(), |x| maze.is_solid(Room::new(x, y))) {
                let (width, height) = ((to - from) * self.cell + self.wall, self.cell + self.wall);
                surface.fill(
                    Shape::Block,
                    Rect { x: self.post(from), y: self.post(y), width, height },
                    Colour::WALL,
                );
            }
        }
    }

    fn route(&self, surface: &mut impl Surface, route: &Route) {
        let (mut rooms, mut from) = (route.rooms().skip(1), route.start());
        for straight in route.moves().chunk_by(|one, next| one == next) {
            let Some(to) = rooms.nth(straight.len() - 1).filter(|&to| self.size.contains(to)) else { return };
            let mut rect = self.centred(Room::new(from.x.min(to.x), from.y.min(to.y)), 24);
            rect.width += from.x.abs_diff(to.x) * self.cell;
            rect.height += from.y.abs_diff(to.y) * self.cell;
            surface.fill(Shape::Block, rect, Colour::ROUTE);
            from = to;
        }
    }

    fn marker(&self, surface: &mut impl Surface, room: Room, shape: Shape, percent: u32, colour: Colour) {
        if self.cell < 10 {
            surface.fill(Shape::Block, self.centred(room, 100), colour);
        } else {
            surface.fill(shape, self.centred(room, percent + 16), Colour::OUTLINE);
            surface.fill(shape, self.centred(room, percent), colour);
        }
    }

    /// A square in the middle of a room, about this share of its inner width.
    fn centred(&self, room: Room, percent: u32) -> Rect {
        let inner = self.cell - self.wall;
        let inset = ((inner * (100 - percent) + 100) / 200).min((inner - 1) / 2);
        let (corner, side) = (self.wall + inset, inner - 2 * inset);
        Rect { x: self.post(room.x) + corner, y: self.post(room.y) + corner, width: side, height: side }
    }

    /// The first pixel of the wall before this row or column.
    const fn post(&self, line: u32) -> u32 {
        self.margin + line * self.cell
    }
}

/// The start and the end of each stretch of `0..length` in which `holds` is true.
pub(super) fn runs(length: u32, holds: impl Fn(u32) -> bool) -> impl Iterator<Item = (u32, u32)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = (end..length).find(|&index| holds(index))?;
        end = (start..length).find(|&index| !holds(index)).unwrap_or(length);
        Some((start, end))
    })
}
