//! An animation of a maze being built.

use std::io::{self, Write};

use super::bitmap::Bitmap;
use super::gif_writer::GifWriter;
use super::layout::Layout;
use super::palette::Colour;
use crate::{Direction, Event, MarkedMaze, Maze, MazeSpec, Seed, Walls};

const MAX_FRAMES: u64 = 240;
// In hundredths of a second.
const FRAME_DELAY: u16 = 5;
const FINAL_DELAY: u16 = 300;

/// How much of the building is done.
#[derive(Default)]
struct Counts {
    events: u64,
    walls: u64,
}

impl Counts {
    fn count(&mut self, event: Event) {
        self.events += 1;
        self.walls += u64::from(!matches!(event, Event::Marked(_) | Event::Unmarked(_)));
    }

    /// How many frames should have been written by now. Half of the pace comes from changed walls, so that
    /// a long random walk that changes nothing can't take most of the frames.
    fn frames_due(&self, total: &Self) -> u64 {
        let frames = total.events.min(2 * total.walls).min(MAX_FRAMES);
        (frames * self.events / total.events.max(1) + frames * self.walls / total.walls.max(1)) / 2
    }
}

/// The maze as it is after the events so far.
struct PartialMaze {
    maze: Maze,
    marked: Vec<bool>,
}

impl PartialMaze {
    fn apply(&mut self, event: Event) {
        let size = self.maze.size();
        match event {
            Event::Cleared => size.rooms().for_each(|room| {
                self.maze.open(room, Direction::Right);
                self.maze.open(room, Direction::Down);
            }),
            Event::Opened(room, side) => self.maze.open(room, side),
            Event::Closed(room, side) => self.maze.close(room, side),
            Event::Marked(room) => self.marked[size.index(room)] = true,
            Event::Unmarked(room) => self.marked[size.index(room)] = false,
        }
    }

    fn draw(&self, layout: &Layout) -> Bitmap {
        let mut bitmap = Bitmap::new(layout);
        for (room, &marked) in layout.size().rooms().zip(&self.marked) {
            if marked || self.maze.walls(room) == Walls::ALL {
                layout.floor(&mut bitmap, room, if marked { Colour::MARK } else { Colour::UNREACHED });
            }
        }
        layout.walls(&mut bitmap, &self.maze);
        bitmap
    }
}

pub(super) fn write(
    layout: &Layout,
    spec: &MazeSpec,
    seed: Seed,
    solved: bool,
    heat: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    // Building twice costs less than keeping the millions of events of a random walk.
    let mut total = Counts::default();
    let marked = MarkedMaze::corner_to_corner(spec.watch(seed, |event| total.count(event)));

    let mut gif = GifWriter::new(layout, out)?;
    let mut partial =
        PartialMaze { maze: Maze::walled(spec.size()), marked: vec![false; spec.size().area()] };
    let (mut counts, mut frames, mut outcome) = (Counts::default(), None, Ok(()));
    spec.watch(seed, |event| {
        partial.apply(event);
        counts.count(event);
        let due = Some(counts.frames_due(&total));
        if due > frames && outcome.is_ok() {
            frames = due;
            outcome = gif.show(partial.draw(layout), FRAME_DELAY);
        }
    });
    outcome?;

    let mut last = Bitmap::new(layout);
    let route = solved.then(|| marked.solve()).transpose().map_err(io::Error::other)?;
    layout.draw(&mut last, &marked, route.as_ref(), heat);
    gif.show(last, FINAL_DELAY)?;
    gif.finish()
}
