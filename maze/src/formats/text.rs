//! Text files. They may hold several mazes in different formats, with titles between them.

use super::lines::{Line, Lines};
use super::read::Found;
use super::{ParseError, drawing, json, mazes, num};

/// A text format.
pub(super) struct TextReader {
    /// Whether a maze of this format begins at the next line, which is not blank.
    pub(super) begins: fn(&Lines) -> bool,
    /// Reads from there, and moves past what it has read.
    pub(super) read: fn(&mut Lines) -> Result<Vec<Found>, ParseError>,
}

/// The first reader that recognises a line gets it.
const READERS: [TextReader; 4] = [json::READER, drawing::READER, mazes::READER, num::READER];

pub(super) fn read(text: &str) -> Result<Vec<Found>, ParseError> {
    let mut lines = Lines::new(text);
    let mut found = Vec::new();
    let (mut first_skipped, mut skipped_row, mut has_rows) = (None, None, false);
    while let Some(line) = lines.peek() {
        if line.is_blank() || line.is_comment() {
            lines.next();
        } else if let Some(reader) = READERS.iter().find(|reader| (reader.begins)(&lines)) {
            has_rows |= mazes::is_row(line) || num::is_row(line);
            found.extend((reader.read)(&mut lines)?);
        } else {
            first_skipped.get_or_insert(line);
            skipped_row = skipped_row.or(line.is_numeric().then_some(line));
            lines.next();
        }
    }
    // Among rows of numbers, one that fits no format is a damaged maze. It must not be lost as a title.
    if let Some(row) = skipped_row.filter(|_| has_rows || found.is_empty()) {
        return Err(damaged_row(row));
    }
    match first_skipped {
        _ if !found.is_empty() => Ok(found),
        Some(line) => Err(line.error(
            "expected a drawing that begins +---+ or o---o, a .mazes line (width height start_x start_y \
             treasure_x treasure_y walls) or a .num line (x y north east south west)",
        )),
        None => Err(ParseError::new(None, "the file holds no maze")),
    }
}

fn damaged_row(row: Line) -> ParseError {
    match mazes::read_line(row.text) {
        Err(cause) => row.error(cause),
        Ok(_) => row.error("expected a .mazes line"),
    }
}
