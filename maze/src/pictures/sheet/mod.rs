//! Puzzles to print, as a PDF: pages of mazes, then pages of their solutions.
//!
//! ```
//! use labyrinth_maze::{MazeSpec, Seed, Size};
//! use labyrinth_maze::pictures::sheet::{Difficulty, Sheet};
//!
//! let spec = MazeSpec::new("wilson".parse()?, Size::new(12, 12)?);
//! let pdf = Sheet::new(spec, Seed::new(7)).count(4).per_page(2).difficulty(Difficulty::Hard).to_pdf()?;
//! assert!(pdf.starts_with(b"%PDF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod difficulty;
mod document;
mod page;
mod text;
mod title;

use std::str::FromStr;

use crate::formats::{Picture, Stroke};
use crate::{MarkedMaze, MazeSpec, Route, Seed, Size, UnknownName, find_by_name};
pub use difficulty::Difficulty;
use document::Page;
use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;
use page::PageLayout;
use title::Title;

/// The seeds that a sheet chooses are below this, so that they are easy to type.
const SEED_LIMIT: u64 = 1_000_000_000;
/// About one maze in five is of the wanted difficulty, so this limit is never reached in practice.
const MAX_TRIES: u64 = 1000;

/// The size of a page.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Paper {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

impl Paper {
    /// Its width and its height in points.
    const fn size(self) -> (f32, f32) {
        match self {
            Self::A4 => (595.28, 841.89),
            Self::Letter => (612.0, 792.0),
        }
    }
}

impl FromStr for Paper {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        find_by_name("paper", name, [("a4", Self::A4), ("letter", Self::Letter)])
    }
}

/// Why no sheet was made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SheetError {
    /// The number of puzzles is 0 or past the limit.
    #[error("a sheet holds 1 to {max} puzzles, not {0}", max = Sheet::MAX_COUNT)]
    Count(u64),
    /// The number of puzzles on a page is 0 or past the limit.
    #[error("a page holds 1 to {max} puzzles, not {0}", max = Sheet::MAX_PER_PAGE)]
    PerPage(u32),
    /// The rooms would be too small to draw a line through.
    #[error("in mazes of {0} a room would be under 1.5 mm wide: choose a smaller maze, or fewer on a page")]
    TooFine(Size),
    /// The title has too many characters.
    #[error("a title can have at most {max} characters, and this has {0}", max = Sheet::MAX_TITLE)]
    LongTitle(usize),
    /// No font on this machine has an outline for a character of the title.
    #[error(
        "the title holds {0:?}, which no font on this machine can show: install a font for it, or leave it out"
    )]
    Character(char),
}

/// The settings of a sheet. The same settings give the same bytes, unless the title needs a font of the machine.
#[derive(Clone, Debug)]
pub struct Sheet {
    subject: Subject,
    count: u64,
    per_page: u32,
    paper: Paper,
    title: String,
    difficulty: Option<Difficulty>,
}

#[derive(Clone, Debug)]
enum Subject {
    NewMazes(MazeSpec, Seed),
    Maze(MarkedMaze),
    /// The puzzle, and then its solution if it has one.
    Pictures(Vec<Jpeg>),
}

#[derive(Clone, Debug)]
struct Jpeg {
    size: [usize; 2],
    bytes: Vec<u8>,
}

struct Puzzle {
    /// Counted from 1.
    number: u64,
    maze: MarkedMaze,
    solution: Option<Route>,
    /// The `maze` command that builds it again, if there is one.
    command: String,
}

impl Sheet {
    const MAX_COUNT: u64 = 1000;
    const MAX_PER_PAGE: u32 = 12;
    const MAX_TITLE: usize = 80;

    /// One puzzle on A4, which is the maze of `seed`.
    pub fn new(spec: MazeSpec, seed: Seed) -> Self {
        Self::of(Subject::NewMazes(spec, seed))
    }

    /// This one maze on A4, with its own start and goals. A count and a difficulty don't apply to it.
    pub fn of_maze(marked: MarkedMaze) -> Self {
        Self::of(Subject::Maze(marked))
    }

    /// This picture on A4, and again with the `solution` on it. A count and a difficulty don't apply to it.
    pub fn of_picture(picture: &Picture, solution: Option<&Stroke>) -> Self {
        let encode = |stroke: Option<&Stroke>| {
            let (size, mut bytes) = (picture.size(), Vec::new());
            JpegEncoder::new_with_quality(&mut bytes, 92)
                .encode(
                    picture.painted(stroke).as_flattened(),
                    size[0] as u32,
                    size[1] as u32,
                    ExtendedColorType::Rgb8,
                )
                .expect("a picture is never too large for a JPEG, and memory takes any write");
            Jpeg { size, bytes }
        };
        Self::of(Subject::Pictures(std::iter::once(None).chain(solution.map(Some)).map(encode).collect()))
    }

    fn of(subject: Subject) -> Self {
        Self { subject, count: 1, per_page: 1, paper: Paper::A4, title: "Mazes".to_owned(), difficulty: None }
    }

    /// Sets the number of puzzles.
    #[must_use]
    pub fn count(self, count: u64) -> Self {
        Self { count, ..self }
    }

    /// Sets the number of puzzles on a page.
    #[must_use]
    pub fn per_page(self, per_page: u32) -> Self {
        Self { per_page, ..self }
    }

    /// Sets the size of the pages.
    #[must_use]
    pub fn paper(self, paper: Paper) -> Self {
        Self { paper, ..self }
    }

    /// Sets the title at the top of each page.
    #[must_use]
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Takes only mazes of this difficulty.
    #[must_use]
    pub fn difficulty(self, difficulty: Difficulty) -> Self {
        Self { difficulty: Some(difficulty), ..self }
    }

    /// Builds the puzzles and draws the pages.
    pub fn to_pdf(&self) -> Result<Vec<u8>, SheetError> {
        if !(1..=Self::MAX_COUNT).contains(&self.count) {
            return Err(SheetError::Count(self.count));
        }
        if !(1..=Self::MAX_PER_PAGE).contains(&self.per_page) {
            return Err(SheetError::PerPage(self.per_page));
        }
        let title_length = self.title.chars().count();
        if title_length > Self::MAX_TITLE {
            return Err(SheetError::LongTitle(title_length));
        }
        let solutions_title = match self.title.trim() {
            "" => "Solutions".to_owned(),
            title => format!("{title}: solutions"),
        };
        let titles = [Title::new(&self.title)?, Title::new(&solutions_title)?];
        let (layout, puzzles) = match &self.subject {
            Subject::NewMazes(spec, seed) => {
                (PageLayout::new(self.paper, spec.size(), self.per_page)?, self.puzzles(spec, *seed))
            }
            Subject::Maze(maze) => {
                let puzzle = Puzzle {
                    number: 1,
                    maze: maze.clone(),
                    solution: maze.solve().ok(),
                    command: String::new(),
                };
                (PageLayout::new(self.paper, maze.size(), 1)?, vec![puzzle])
            }
            Subject::Pictures(pictures) => {
                let pages = pictures
                    .iter()
                    .zip(&titles)
                    .map(|(jpeg, title)| page::with_picture(self.paper, title, jpeg));
                return Ok(document::write(self, pages, &[]));
            }
        };
        let label = self.difficulty.map_or(String::new(), |difficulty| format!(" · {}", difficulty.name()));
        let mut pages = Vec::new();
        for (title, is_solved) in titles.iter().zip([false, true]) {
            for on_page in puzzles
                .chunks(self.per_page as usize)
                .filter(|chunk| !is_solved || chunk[0].solution.is_some())
            {
                pages.push(Page { content: layout.draw(title, on_page, &label, is_solved), picture: None });
            }
        }
        Ok(document::write(self, pages.into_iter(), &puzzles))
    }

    fn puzzles(&self, spec: &MazeSpec, seed: Seed) -> Vec<Puzzle> {
        let wanted = self.difficulty.map(|difficulty| difficulty.wrong_turns(spec));
        let fits = |puzzle: &Puzzle| match (&wanted, &puzzle.solution) {
            (Some(range), Some(solution)) => range.contains(&difficulty::wrong_turns(&puzzle.maze, solution)),
            _ => true,
        };
        let choose = |number: u64| {
            let mut tries = (0..MAX_TRIES).map(|attempt| puzzle(spec, seed, number, attempt));
            tries.find(fits).unwrap_or_else(|| puzzle(spec, seed, number, 0))
        };
        (1..=self.count).map(choose).collect()
    }
}

fn puzzle(spec: &MazeSpec, sheet_seed: Seed, number: u64, attempt: u64) -> Puzzle {
    // The sheet's own seed is tried first, so the seed of a puzzle gives a sheet that begins with it.
    let seed = match (number, attempt) {
        (1, 0) => sheet_seed,
        _ => Seed::new(sheet_seed.derive("puzzle", number * MAX_TRIES + attempt).value() % SEED_LIMIT),
    };
    let (maze, solution) = build(spec, seed);
    let braid = if spec.braid() > 0.0 { format!(" --braid {}", spec.braid()) } else { String::new() };
    let command = format!("maze {} -a {}{braid} --seed {seed}", spec.size(), spec.algorithm());
    Puzzle { number, maze, solution: Some(solution), command }
}

fn build(spec: &MazeSpec, seed: Seed) -> (MarkedMaze, Route) {
    let maze = MarkedMaze::corner_to_corner(spec.maze(seed));
    let solution = maze.solve().expect("every algorithm connects all rooms");
    (maze, solution)
}
