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

use std::str::FromStr;

use crate::{MarkedMaze, MazeSpec, Route, Seed, Size, UnknownName, find_by_name};
pub use difficulty::Difficulty;
use page::PageLayout;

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
    /// The standard fonts of PDF lack a character of the title.
    #[error(
        "the title holds {0:?}, which the font lacks: use Western European letters, digits and punctuation"
    )]
    Character(char),
}

/// The settings of a sheet. The same settings always give the same bytes.
#[derive(Clone, Debug)]
pub struct Sheet {
    spec: MazeSpec,
    seed: Seed,
    count: u64,
    per_page: u32,
    paper: Paper,
    title: String,
    difficulty: Option<Difficulty>,
}

struct Puzzle {
    /// Counted from 1.
    number: u64,
    maze: MarkedMaze,
    solution: Route,
    /// The `maze` command that builds it again.
    command: String,
}

impl Sheet {
    const MAX_COUNT: u64 = 1000;
    const MAX_PER_PAGE: u32 = 12;
    const MAX_TITLE: usize = 80;

    /// One puzzle on A4, which is the maze of `seed`.
    pub fn new(spec: MazeSpec, seed: Seed) -> Self {
        Self {
            spec,
            seed,
            count: 1,
            per_page: 1,
            paper: Paper::A4,
            title: "Mazes".to_owned(),
            difficulty: None,
        }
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
        if let Some(character) = self.title.chars().find(|&character| text::encode(character).is_none()) {
            return Err(SheetError::Character(character));
        }
        let layout = PageLayout::new(self.paper, self.spec.size(), self.per_page)?;
        Ok(document::write(self, &layout, &self.puzzles()))
    }

    fn puzzles(&self) -> Vec<Puzzle> {
        let wanted = self.difficulty.map(|difficulty| difficulty.wrong_turns(&self.spec));
        let fits = |puzzle: &Puzzle| {
            wanted
                .as_ref()
                .is_none_or(|range| range.contains(&difficulty::wrong_turns(&puzzle.maze, &puzzle.solution)))
        };
        let choose = |number: u64| {
            let mut tries = (0..MAX_TRIES).map(|attempt| self.puzzle(number, attempt));
            tries.find(fits).unwrap_or_else(|| self.puzzle(number, 0))
        };
        (1..=self.count).map(choose).collect()
    }

    fn puzzle(&self, number: u64, attempt: u64) -> Puzzle {
        // The sheet's own seed is tried first, so the seed of a puzzle gives a sheet that begins with it.
        let seed = match (number, attempt) {
            (1, 0) => self.seed,
            _ => Seed::new(self.seed.derive("puzzle", number * MAX_TRIES + attempt).value() % SEED_LIMIT),
        };
        let (maze, solution) = build(&self.spec, seed);
        let braid =
            if self.spec.braid() > 0.0 { format!(" --braid {}", self.spec.braid()) } else { String::new() };
        let command = format!("maze {} -a {}{braid} --seed {seed}", self.spec.size(), self.spec.algorithm());
        Puzzle { number, maze, solution, command }
    }
}

fn build(spec: &MazeSpec, seed: Seed) -> (MarkedMaze, Route) {
    let maze = MarkedMaze::corner_to_corner(spec.maze(seed));
    let solution = maze.solve().expect("every algorithm connects all rooms");
    (maze, solution)
}
