//! Drawing one page. Lengths are in points, and y runs upward from the bottom of the page.

use pdf_writer::Content;
use pdf_writer::types::{LineCapStyle, LineJoinStyle};

use super::document::{PICTURE_NAME, Page};
use super::text::{self, Font, TextBox};
use super::title::Title;
use super::{Jpeg, Paper, Puzzle, SheetError};
use crate::marked::Convention;
use crate::pictures::layout::runs;
use crate::pictures::palette::Colour;
use crate::{Direction, MarkedMaze, Maze, Room, Route, Size};

const MARGIN: f32 = 42.0;
/// From the top margin to the baseline of the title.
const TITLE_DROP: f32 = 20.0;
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
    paper: Paper,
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
        let (width, height) = paper.size();
        let with_columns = |columns: u32| {
            let slot_width = (width - 2.0 * MARGIN + GUTTER) / columns as f32 - GUTTER;
            let slot_height = (height - 2.0 * MARGIN - TITLE_HEIGHT) / per_page.div_ceil(columns) as f32;
            let maze_height = slot_height - HEADING_HEIGHT - CAPTION_HEIGHT;
            let cell =
                (slot_width / size.width() as f32).min(maze_height / size.height() as f32).min(MAX_CELL);
            Self { paper, size, columns, slot_width, slot_height, cell }
        };
        // With more than three columns, the command below a maze would be too small to read.
        let layouts = (1..=per_page.min(3)).rev().map(with_columns);
        let best = layouts.max_by(|one, other| one.cell.total_cmp(&other.cell));
        best.filter(|layout| layout.cell >= MIN_CELL).ok_or(SheetError::TooFine(size))
    }

    /// The content stream of a page. `label` follows the number of each puzzle.
    pub(super) fn draw(&self, title: &Title, puzzles: &[Puzzle], label: &str, is_solved: bool) -> Vec<u8> {
        let mut content = titled(self.paper, title);
        for (index, puzzle) in (0..).zip(puzzles) {
            let board = self.board(index);
            if !puzzle.command.is_empty() {
                self.draw_texts(&mut content, &board, puzzle, label);
            }
            // Other ends than the corners may lie anywhere, so they are marked in their rooms.
            let has_gaps =
                !puzzle.maze.maze().is_tile_grid() && Convention::CornerToCorner.matches(&puzzle.maze);
            if let Some(solution) = puzzle.solution.as_ref().filter(|_| is_solved) {
                board.draw_route(&mut content, solution, has_gaps);
            }
            board.draw_walls(&mut content, puzzle.maze.maze(), has_gaps);
            if has_gaps {
                board.draw_arrows(&mut content);
            } else {
                board.draw_marks(&mut content, &puzzle.maze);
            }
        }
        content.finish().into_vec()
    }

    fn draw_texts(&self, content: &mut Content, board: &Board, puzzle: &Puzzle, label: &str) {
        // The texts begin at the maze's left wall, unless the maze is too narrow for them.
        let width = board.width().max(self.slot_width.min(200.0));
        let x = board.left - (width - board.width()) / 2.0;
        let heading = format!("{}{label}", puzzle.number);
        text::draw(content, &heading, Font::Heading, 11.0, TextBox { x, y: board.top + 16.0, width });
        content.set_fill_gray(GREY);
        let caption = TextBox { x, y: board.y(self.size.height() as f32) - 20.0, width };
        text::draw(content, &puzzle.command, Font::Code, 8.0, caption);
        content.set_fill_gray(0.0);
    }

    /// The maze lies in the middle of its slot.
    fn board(&self, index: u32) -> Board {
        let (column, row) = ((index % self.columns) as f32, (index / self.columns) as f32);
        let spare_width = self.slot_width - self.cell * self.size.width() as f32;
        let spare_height =
            self.slot_height - HEADING_HEIGHT - CAPTION_HEIGHT - self.cell * self.size.height() as f32;
        Board {
            left: MARGIN + column * (self.slot_width + GUTTER) + spare_width / 2.0,
            top: self.paper.size().1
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

fn titled(paper: Paper, title: &Title) -> Content {
    let (mut content, (width, height)) = (Content::new(), paper.size());
    title.draw(
        &mut content,
        TextBox { x: MARGIN, y: height - MARGIN - TITLE_DROP, width: width - 2.0 * MARGIN },
    );
    content
}

/// A page on which a picture is as large as it can be.
pub(super) fn with_picture<'a>(paper: Paper, title: &Title, jpeg: &'a Jpeg) -> Page<'a> {
    let (mut content, (width, height)) = (titled(paper, title), paper.size());
    let [across, down] = jpeg.size.map(|pixels| pixels as f32);
    let scale = ((width - 2.0 * MARGIN) / across).min((height - 2.0 * MARGIN - TITLE_HEIGHT) / down);
    let (left, bottom) = ((width - scale * across) / 2.0, (height - TITLE_HEIGHT - scale * down) / 2.0);
    content.transform([scale * across, 0.0, 0.0, scale * down, left, bottom]).x_object(PICTURE_NAME);
    Page { content: content.finish().into_vec(), picture: Some(jpeg) }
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

    /// With gaps, the entrance is above the top-left room, and the exit below the bottom-right room.
    fn draw_walls(&self, content: &mut Content, maze: &Maze, has_gaps: bool) {
        let (width, height) = (self.size.width(), self.size.height());
        content.set_stroke_gray(0.0).set_line_cap(LineCapStyle::ProjectingSquareCap);
        content.set_line_width((self.cell / 10.0).clamp(0.6, 2.2));
        for y in 0..=height {
            let is_wall = |x: u32| match y {
                0 => x > 0 || !has_gaps,
                _ if y == height => x < width - 1 || !has_gaps,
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
        for y in 0..height {
            for (from, to) in runs(width, |x| maze.is_solid(Room::new(x, y))) {
                let length = (to - from) as f32 * self.cell;
                content
                    .rect(self.x(from as f32), self.y(y as f32 + 1.0), length, self.cell)
                    .fill_nonzero_and_stroke();
            }
        }
    }

    /// A disc at the start and a diamond at each goal, as in the pictures.
    fn draw_marks(&self, content: &mut Content, marked: &MarkedMaze) {
        let centre = |room: Room| (self.x(room.x as f32 + 0.5), self.y(room.y as f32 + 0.5));
        let ([red, green, blue], reach) = (shares(Colour::GOAL), 0.38 * self.cell);
        content.set_fill_rgb(red, green, blue);
        for (x, y) in marked.goals().iter().copied().map(centre) {
            content
                .move_to(x - reach, y)
                .line_to(x, y + reach)
                .line_to(x + reach, y)
                .line_to(x, y - reach)
                .close_path();
        }
        let ([red, green, blue], (x, y)) = (shares(Colour::START), centre(marked.start()));
        content.fill_nonzero().set_stroke_rgb(red, green, blue);
        // A line of no length with round ends is a disc.
        content
            .set_line_cap(LineCapStyle::RoundCap)
            .set_line_width(0.6 * self.cell)
            .move_to(x, y)
            .line_to(x, y)
            .stroke();
    }

    fn draw_route(&self, content: &mut Content, route: &Route, has_gaps: bool) {
        let [red, green, blue] = shares(Colour::ROUTE);
        content.set_stroke_rgb(red, green, blue).set_line_width((self.cell * 0.3).min(5.0));
        content.set_line_cap(LineCapStyle::ButtCap).set_line_join(LineJoinStyle::RoundJoin);
        let start = route.start();
        content
            .move_to(self.x(start.x as f32 + 0.5), self.y(if has_gaps { 0.0 } else { start.y as f32 + 0.5 }));
        for room in route.rooms() {
            content.line_to(self.x(room.x as f32 + 0.5), self.y(room.y as f32 + 0.5));
        }
        if has_gaps {
            content.line_to(self.x(self.size.width() as f32 - 0.5), self.y(self.size.height() as f32));
        }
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

/// Red, green and blue, each from 0 to 1.
fn shares(colour: Colour) -> [f32; 3] {
    colour.rgb().map(|channel| f32::from(channel) / 255.0)
}
