//! From a file to its mazes: telling the format, and what every reader shares.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::{drawing, json, maz, mazes, num};
use crate::{MarkedMaze, Puzzle};

/// The largest file that is read: 1 GiB.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// Why some bytes gave no mazes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct ParseError {
    line: Option<usize>,
    cause: String,
}

impl ParseError {
    /// The line at fault, counted from 1.
    pub const fn line(&self) -> Option<usize> {
        self.line
    }

    pub(super) fn new(line: impl Into<Option<usize>>, cause: impl Display) -> Self {
        Self { line: line.into(), cause: cause.to_string() }
    }
}

impl Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.cause),
            None => f.write_str(&self.cause),
        }
    }
}

/// Why a file gave no mazes.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct ReadError {
    path: PathBuf,
    cause: String,
}

impl ReadError {
    fn new(path: &Path, cause: impl Display) -> Self {
        Self { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// A maze, and the line on which it begins.
pub(super) type Found = (Option<usize>, MarkedMaze);

/// Reads the games of a maze file, in order. There is at least one. The treasure of each is the nearest
/// goal that can be reached.
pub fn read_puzzles(path: &Path) -> Result<Vec<Puzzle>, ReadError> {
    let game = |(line, course): Found| course.into_puzzle().map_err(|error| ParseError::new(line, error));
    let puzzles = find(&load(path)?).and_then(|found| found.into_iter().map(game).collect());
    puzzles.map_err(|error| ReadError::new(path, error))
}

/// Reads the mazes of a file, in order. There is at least one.
pub fn read_mazes(path: &Path) -> Result<Vec<MarkedMaze>, ReadError> {
    parse(&load(path)?).map_err(|error| ReadError::new(path, error))
}

/// Reads the mazes of a stream, which errors call `name`.
pub fn read_from(stream: impl Read, name: &str) -> Result<Vec<MarkedMaze>, ReadError> {
    let name = Path::new(name);
    parse(&drain(stream, name)?).map_err(|error| ReadError::new(name, error))
}

/// The mazes in a file's content, in order. There is at least one.
pub fn parse(bytes: &[u8]) -> Result<Vec<MarkedMaze>, ParseError> {
    Ok(find(bytes)?.into_iter().map(|(_, course)| course).collect())
}

fn load(path: &Path) -> Result<Vec<u8>, ReadError> {
    let file = File::open(path).map_err(|error| ReadError::new(path, error))?;
    check_length(file.metadata().map_err(|error| ReadError::new(path, error))?.len(), path)?;
    drain(file, path)
}

fn drain(stream: impl Read, name: &Path) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    stream.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(|error| ReadError::new(name, error))?;
    check_length(bytes.len() as u64, name)?;
    Ok(bytes)
}

fn check_length(bytes: u64, name: &Path) -> Result<(), ReadError> {
    if bytes > MAX_FILE_BYTES {
        Err(ReadError::new(name, "a maze file can be at most 1 GiB"))
    } else {
        Ok(())
    }
}

fn find(bytes: &[u8]) -> Result<Vec<Found>, ParseError> {
    if maz::recognises(bytes) {
        return Ok(vec![(None, maz::read(bytes)?)]);
    }
    let text = String::from_utf8_lossy(bytes);
    if text.contains('\0') {
        return Err(ParseError::new(None, "this is neither UTF-8 text nor a .maz file: save text as UTF-8"));
    }
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().starts_with('{') {
        return json::read(text);
    }
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    // Files joined by `cat` have a byte-order mark in the middle.
    let lines = (1..)
        .zip(text.split(line_end))
        .map(|(number, line)| Line { number, text: line.trim_start_matches('\u{feff}').trim_end() });
    let lines = lines.filter(|line| !line.text.is_empty() && !line.text.trim_start().starts_with('#'));
    if lines.clone().take(LINES_SAMPLED).any(|line| drawing::is_wall_line(line.text)) {
        return drawing::read(lines);
    }
    let rows = lines.clone().skip_while(|line| is_title(line.text));
    let having = |fields: usize| {
        rows.clone().take(LINES_SAMPLED).filter(|line| line.text.split_whitespace().count() == fields).count()
    };
    match (having(mazes::FIELDS), having(num::FIELDS)) {
        (0, 0) => Err(match rows.chain(lines).next() {
            Some(line) => line.error(
                "expected a drawing that begins +---+ or o---o, a .mazes line (width height start_x start_y \
                 treasure_x treasure_y walls) or a .num line (x y north east south west)",
            ),
            None => ParseError::new(None, "the file holds no maze"),
        }),
        (games, rooms) if games >= rooms => mazes::read(rows),
        _ => Ok(vec![(None, num::read(rows)?)]),
    }
}

/// How many lines are looked at to tell the format.
const LINES_SAMPLED: usize = 100;

/// A damaged first row must not pass for a title, or it would be lost in silence.
fn is_title(line: &str) -> bool {
    let fields = || line.split([' ', '\t', ',', ';']).filter(|field| !field.is_empty());
    let numbers = fields().filter(|field| field.parse::<u32>().is_ok()).take(4).count();
    let only_digits = fields().all(|field| field.bytes().all(|byte| byte.is_ascii_hexdigit()));
    numbers < 4 && !only_digits
}

/// A line that is neither blank nor a comment, without the blanks at its end.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

impl Line<'_> {
    pub(super) fn error(self, cause: impl Display) -> ParseError {
        ParseError::new(self.number, cause)
    }
}

/// The `N` fields of a row, whose `names` the error lists.
pub(super) fn fields<'a, const N: usize>(row: &'a str, names: &str) -> Result<[&'a str; N], String> {
    let fields: Vec<_> = row.split_whitespace().take(N + 1).collect();
    fields
        .try_into()
        .map_err(|_| format!("expected {N} fields ({names}), found {}", row.split_whitespace().count()))
}

pub(super) fn whole_number(field: &str) -> Result<u32, String> {
    field.parse().map_err(|_| {
        let shown: String = field.chars().take(20).collect();
        format!("expected a whole number from 0 to {}, found {shown:?}", crate::Size::MAX_SIDE)
    })
}
