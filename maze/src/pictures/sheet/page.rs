//! Drawing one page. Lengths are in points, and y runs upward from the bottom of the page.

use pdf_writer::Content;
use pdf_writer::types::{LineCapStyle, LineJoinStyle};

use super::text::{self, Font, TextBox};
use super::{Paper, Puzzle, SheetError};
use crate::pictures::layout::runs;
use crate::pictures::palette::Colour;
use crate::{Direction, Maze, Room, Route, Size};

const MARGIN: f32 = 42.0;
const TITLE_SIZE: f32 = 20.0;
const TITLE_HEIGHT: f32 = 36.0;
/// Above a maze, for its number and the arrow at its entrance.
const HEADING_HEIGHT: f32 = 30.0;
/// Below a maze, for the arrow at its exit and its command.
const CAPTION_HEIGHT: f32 = 30.0;
const GUTTER: f32 = 20.0;
/// 1.5 mm.
const MIN_CELL: f32 = 4.25;
const MAX_CELL: f32 = 56.0;
const GREY: f32 = 0.4;

/// Where the puzzles lie on a page.
pub(super) struct PageLayout {
    pub(super) width: f32,
    pub(super) height: f32,
    size: Size,
    columns: u32,
    /// The space for one puzzle, with its heading and its caption.
    slot_width: f32,
    slot_height: f32,
    /// The width of a room.
    cell: f32,
}

impl PageLayout {
    /// Chooses the number of columns that makes the rooms largest.
    pub(super) fn new(paper: Paper, size: Size, per_page: u32) -> Result<Self, SheetError> {
        let (width, height) = match paper {
            Paper::A4 => (595.28, 841.89),
            Paper::Letter => (612.0, 792.0),
        };
        let with_columns = |columns: u32| {
            let slot_width = (width - 2.0 * MARGIN + GUTTER) / columns as f32 - GUTTER;
            let slot_height = (height - 2.0 * MARGIN - TITLE_HEIGHT) / per_page.div_ceil(columns) as f32;
            let maze_height = slot_height - HEADING_HEIGHT - CAPTION_HEIGHT;
            let cell =
                (slot_width / size.width() as f32).min(maze_height / size.height() as f32).min(MAX_CELL);
            Self { width, height, size, columns, slot_width, slot_height, cell }
        };
        // With more than three columns, the command below a maze would be too small to read.
        let layouts = (1..=per_page.min(3)).rev().map(with_columns);
        let best = layouts.max_by(|one, other| one.cell.total_cmp(&other.cell));
        best.filter(|layout| layout.cell >= MIN_CELL).ok_or(SheetError::TooFine(size))
    }

    /// The content stream of a page. `label` follows the number of each puzzle.
    pub(super) fn draw(&self, title: &str, puzzles: &[Puzzle], label: &str, is_solved: bool) -> Vec<u8> {
        let mut content = Content::new();
        let place =
            TextBox { x: MARGIN, y: self.height - MARGIN - TITLE_SIZE, width: self.width - 2.0 * MARGIN };
        text::draw(&mut content, title, Font::Heading, TITLE_SIZE, place);
        for (index, puzzle) in (0..).zip(puzzles) {
            let board = self.board(index);
            // The texts begin at the maze's left wall, unless the maze is too narrow for them.
            let width = board.width().max(self.slot_width.min(200.0));
            let x = board.left - (width - board.width()) / 2.0;
            let heading = format!("{}{label}", puzzle.number);
            text::draw(
                &mut content,
                &heading,
                Font::Heading,
                11.0,
                TextBox { x, y: board.top + 16.0, width },
            );
            content.set_fill_gray(GREY);
            let caption = TextBox { x, y: board.y(self.size.height() as f32) - 20.0, width };
            text::draw(&mut content, &puzzle.command, Font::Code, 8.0, caption);
            content.set_fill_gray(0.0);
            if is_solved {
                board.draw_route(&mut content, &puzzle.solution);
            }
            board.draw_walls(&mut content, puzzle.maze.maze());
            board.draw_arrows(&mut content);
        }
        content.finish().into_vec()
    }

    /// The maze lies in the middle of its slot.
    fn board(&self, index: u32) -> Board {
        let (column, row) = ((index % self.columns) as f32, (index / self.columns) as f32);
        let spare_width = self.slot_width - self.cell * self.size.width() as f32;
        let spare_height =
            self.slot_height - HEADING_HEIGHT - CAPTION_HEIGHT - self.cell * self.size.height() as f32;
        Board {
            left: MARGIN + column * (self.slot_width + GUTTER) + spare_width / 2.0,
            top: self.height
                - MARGIN
                - TITLE_HEIGHT
                - row * self.slot_height
                - HEADING_HEIGHT
                - spare_height / 2.0,
            cell: self.cell,
            size: self.size,
        }
    }
}

/// Where one maze lies on the page.
struct Board {
    left: f32,
    top: f32,
    cell: f32,
    size: Size,
}

impl Board {
    fn width(&self) -> f32 {
        self.cell * self.size.width() as f32
    }

    /// Rounding to a hundredth of a point keeps the file small.
    fn x(&self, rooms: f32) -> f32 {
        ((self.left + rooms * self.cell) * 100.0).round() / 100.0
    }

    fn y(&self, rooms: f32) -> f32 {
        ((self.top - rooms * self.cell) * 100.0).round() / 100.0
    }

    /// The entrance is above the top-left room, and the exit below the bottom-right room.
    fn draw_walls(&self, content: &mut Content, maze: &Maze) {
        let (width, height) = (self.size.width(), self.size.height());
        content.set_stroke_gray(0.0).set_line_cap(LineCapStyle::ProjectingSquareCap);
        content.set_line_width((self.cell / 10.0).clamp(0.6, 2.2));
        for y in 0..=height {
            let is_wall = |x: u32| match y {
                0 => x > 0,
                _ if y == height => x < width - 1,
                _ => maze.walls(Room::new(x, y)).has(Direction::Up),
            };
            for (from, to) in runs(width, is_wall) {
                content
                    .move_to(self.x(from as f32), self.y(y as f32))
                    .line_to(self.x(to as f32), self.y(y as f32));
            }
        }
        for x in 0..=width {
            for (from, to) in runs(height, |y| x == width || maze.walls(Room::new(x, y)).has(Direction::Left))
            {
                content
                    .move_to(self.x(x as f32), self.y(from as f32))
                    .line_to(self.x(x as f32), self.y(to as f32));
            }
        }
        content.stroke();
    }

    fn draw_route(&self, content: &mut Content, route: &Route) {
        let [red, green, blue] = Colour::ROUTE.rgb().map(|channel| f32::from(channel) / 255.0);
        content.set_stroke_rgb(red, green, blue).set_line_width((self.cell * 0.3).min(5.0));
        content.set_line_cap(LineCapStyle::ButtCap).set_line_join(LineJoinStyle::RoundJoin);
        content.move_to(self.x(0.5), self.y(0.0));
        for room in route.rooms() {
            content.line_to(self.x(room.x as f32 + 0.5), self.y(room.y as f32 + 0.5));
        }
        content.line_to(self.x(self.size.width() as f32 - 0.5), self.y(self.size.height() as f32));
        content.stroke();
    }

    /// A triangle that points down into the entrance, and one that points down from the exit.
    fn draw_arrows(&self, content: &mut Content) {
        const SIDE: f32 = 7.0;
        const DISTANCE: f32 = 3.0;
        let entrance = (self.x(0.5), self.y(0.0) + DISTANCE + SIDE);
        let exit = (self.x(self.size.width() as f32 - 0.5), self.y(self.size.height() as f32) - DISTANCE);
        for (x, top) in [entrance, exit] {
            content
                .move_to(x - SIDE / 2.0, top)
                .line_to(x + SIDE / 2.0, top)
                .line_to(x, top - SIDE)
                .close_path();
        }
        content.fill_nonzero();
    }
}
