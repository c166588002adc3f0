//! Text files. They may hold several mazes in different formats, with titles between them.

use super::grid::{self, Candidate};
use super::lines::{Line, Lines};
use super::{
    LoadedMaze, ParseError, Reader, drawing, json, mazes, movingai, named_ends, num, pyamaze, tidy,
    underscores,
};

/// A text format that can be recognised by its first lines.
pub(super) struct TextReader {
    /// Whether a maze of this format begins at the next line.
    pub(super) begins: fn(&Lines) -> bool,
    /// Reads from there, and moves past what it has read.
    pub(super) read: fn(&mut Lines, &Reader) -> Result<Vec<LoadedMaze>, ParseError>,
}

/// The first reader that recognises a line gets it. Any other line is a row of a grid, or a title.
const READERS: &[TextReader] = &[
    json::READER,
    #[cfg(feature = "pictures")]
    super::svg::READER,
    drawing::READER,
    underscores::READER,
    mazes::READER,
    num::READER,
    movingai::READER,
    pyamaze::READER,
];

/// A file with more lines of words than this is a document, unless it holds an unmistakable maze.
const MAX_TITLES: usize = 5;
/// How many doubtful grids are kept. A file with more is a document too.
const MAX_DOUBTFUL: usize = 1000;

pub(super) fn read(text: &str, options: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    let (text, notes) = tidy::tidy(text)?;
    let mut lines = Lines::new(&text);
    let mut contents = Contents::default();
    let mut taken = Vec::new();
    while let Some(line) = lines.peek() {
        if line.raw.is_empty() {
            lines.next();
        } else if let Some(reader) = reader_at(&lines) {
            contents.has_numeric_format |= mazes::is_row(line) || num::is_row(line);
            contents.mazes.extend((reader.read)(&mut lines, options)?);
            taken.push(line.number..lines.next_number());
        } else if let Some(candidate) = grid::read(&mut lines, options) {
            // The lines of a tile grid may include a header.
            if candidate.is_certain
                && candidate.maze.as_ref().is_ok_and(|grid| !grid.maze.maze().is_tile_grid())
            {
                taken.push(line.number..lines.next_number());
            }
            contents.add_grid(candidate, line)?;
        } else {
            contents.add_title(line);
            lines.next();
        }
    }
    let mut mazes = contents.finish()?;
    named_ends::check(&text, &taken, &mut mazes);
    mazes[0].notes.extend(notes);
    Ok(mazes)
}

pub(super) fn reader_at(lines: &Lines) -> Option<&'static TextReader> {
    lines.peek().filter(|line| !line.is_blank())?;
    READERS.iter().find(|reader| (reader.begins)(lines))
}

/// What a text holds.
#[derive(Default)]
struct Contents<'a> {
    mazes: Vec<LoadedMaze>,
    has_grid: bool,
    has_numeric_format: bool,
    /// Lines that may be a small grid, but also a ruler, a comment or a header of numbers.
    doubtful: Vec<(Candidate, Line<'a>)>,
    titles: usize,
    first_unread: Option<Line<'a>>,
    first_unread_numbers: Option<Line<'a>>,
}

impl<'a> Contents<'a> {
    fn add_grid(&mut self, candidate: Candidate, line: Line<'a>) -> Result<(), ParseError> {
        if candidate.is_certain {
            self.mazes.push(candidate.maze?);
            self.has_grid = true;
        } else if self.doubtful.len() < MAX_DOUBTFUL {
            self.note_unread(line);
            self.doubtful.push((candidate, line));
        } else {
            self.add_title(line);
        }
        Ok(())
    }

    fn add_title(&mut self, line: Line<'a>) {
        if !line.is_blank() && !line.is_comment() {
            self.titles += 1;
            self.note_unread(line);
        }
    }

    fn note_unread(&mut self, line: Line<'a>) {
        self.first_unread.get_or_insert(line);
        if line.is_numeric() {
            self.first_unread_numbers.get_or_insert(line);
        }
    }

    fn finish(mut self) -> Result<Vec<LoadedMaze>, ParseError> {
        // Among rows of numbers, one that fits no format is a damaged maze. It must not be lost as a title.
        if let Some(row) = self.first_unread_numbers.filter(|_| self.has_numeric_format) {
            return Err(row.error(mazes::fault_of(row)));
        }
        if self.mazes.is_empty() {
            self.accept_doubtful()?;
        }
        if self.has_grid {
            let skipped = self.doubtful.iter().map(|(_, line)| line).find(|line| !line.is_comment());
            let note =
                skipped.map(|line| format!("line {} is not part of a maze, and was skipped", line.number));
            self.mazes[0].notes.extend(note);
        }
        Ok(self.mazes)
    }

    /// With nothing better in the file, the doubtful grids are its mazes.
    fn accept_doubtful(&mut self) -> Result<(), ParseError> {
        if self.titles <= MAX_TITLES {
            let height = |grid: &Candidate| {
                grid.maze
                    .as_ref()
                    .ok()
                    .filter(|_| grid.is_plausible)
                    .map(|loaded| loaded.maze.size().height())
            };
            // Beside a grid of several rows, a single line of numbers is a header.
            let has_rows = self.doubtful.iter().any(|(grid, _)| height(grid) > Some(1));
            let grids = self.doubtful.extract_if(.., |(grid, line)| {
                height(grid).is_some_and(|rows| rows > 1 || !has_rows || !line.is_numeric())
            });
            self.mazes.extend(grids.flat_map(|(grid, _)| grid.maze));
            if !self.mazes.is_empty() {
                self.has_grid = true;
                return Ok(());
            }
            let failed = self.doubtful.drain(..).filter(|(grid, _)| grid.is_plausible);
            if let Some(error) = failed.filter_map(|(grid, _)| grid.maze.err()).next_back() {
                return Err(error);
            }
        }
        Err(match self.first_unread {
            Some(line) => line.error(
                "expected a drawing such as +---+, a grid of tiles such as #S..# or 1,0,0,1, or another maze \
                 format, but this text holds none",
            ),
            None => ParseError::of_file("the file holds no maze"),
        })
    }
}
