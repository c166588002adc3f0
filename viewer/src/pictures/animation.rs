//! The construction of a maze, frame by frame.

use std::io::{self, Write};

use labyrinth_maze::{Direction, Event, MarkedMaze, Maze, MazeSpec, Seed, Walls};

use super::bitmap::Bitmap;
use super::film::Film;
use super::palette::Colour;
use super::scene::Layout;

const MOST_FRAMES: u64 = 240;
// In hundredths of a second.
const FRAME_DELAY: u16 = 5;
const FINAL_DELAY: u16 = 300;

/// How far a construction has come.
#[derive(Default)]
struct Tally {
    events: u64,
    walls: u64,
}

impl Tally {
    fn count(&mut self, event: Event) {
        self.events += 1;
        self.walls += u64::from(!matches!(event, Event::Marked(_) | Event::Unmarked(_)));
    }

    /// The frames due by now. Walls set half of the pace, so that a long idle walk can't fill the film.
    fn frames_due(&self, whole: &Self) -> u64 {
        let frames = whole.events.min(2 * whole.walls).min(MOST_FRAMES);
        (frames * self.events / whole.events.max(1) + frames * self.walls / whole.walls.max(1)) / 2
    }
}

/// A maze under construction.
struct Stage {
    maze: Maze,
    marked: Vec<bool>,
}

impl Stage {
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
            _ => {}
        }
    }

    fn draw(&self, layout: &Layout) -> Bitmap {
        let mut bitmap = Bitmap::new(layout);
        for (room, &marked) in layout.size().rooms().zip(&self.marked) {
            if marked || self.maze.walls(room) == Walls::ALL {
                layout.floor(&mut bitmap, room, if marked { Colour::MARK } else { Colour::ROCK });
            }
        }
        layout.walls(&mut bitmap, &self.maze);
        bitmap
    }
}

pub(super) fn write(
    layout: &Layout,
    recipe: &MazeSpec,
    seed: Seed,
    solved: bool,
    heat: bool,
    out: impl Write,
) -> io::Result<()> {
    // Building twice costs less than keeping the millions of events of a random walk.
    let mut whole = Tally::default();
    let course = MarkedMaze::corner_to_corner(recipe.watch(seed, |event| whole.count(event)));

    let mut film = Film::new(layout, out)?;
    let mut stage = Stage { maze: Maze::walled(recipe.size()), marked: vec![false; recipe.size().area()] };
    let (mut tally, mut frames, mut outcome) = (Tally::default(), None, Ok(()));
    recipe.watch(seed, |event| {
        stage.apply(event);
        tally.count(event);
        let due = Some(tally.frames_due(&whole));
        if due > frames && outcome.is_ok() {
            frames = due;
            outcome = film.show(stage.draw(layout), FRAME_DELAY);
        }
    });
    outcome?;

    let mut last = Bitmap::new(layout);
    let way = solved.then(|| course.solve()).transpose().map_err(io::Error::other)?;
    layout.course(&mut last, &course, way.as_ref(), heat);
    film.show(last, FINAL_DELAY)?;
    film.finish()
}
