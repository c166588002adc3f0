//! The PDF of `maze sheet`, which holds its puzzles as an uncompressed `.mazes` attachment.

use super::lines::Lines;
use super::{LoadedMaze, ParseError, mazes};

/// The first line of the attachment.
pub(crate) const ATTACHMENT_HEADING: &[u8] = b"# Labyrinth sheet, version 1\n";

pub(super) fn read(bytes: &[u8]) -> Result<Vec<LoadedMaze>, ParseError> {
    let find = |bytes: &[u8], part: &[u8]| bytes.windows(part.len()).position(|window| window == part);
    let foreign =
        || ParseError::of_file("this PDF was not written by `maze sheet`: save its maze as a PNG picture");
    let attachment =
        &bytes[find(bytes, ATTACHMENT_HEADING).ok_or_else(foreign)? + ATTACHMENT_HEADING.len()..];
    let length = find(attachment, b"endstream").ok_or_else(|| ParseError::of_file("the PDF is cut short"))?;
    let text = String::from_utf8_lossy(&attachment[..length]);
    let puzzles = Lines::new(&text).filter(|line| !line.is_blank()).map(|line| {
        let maze = mazes::read_line(line.text)
            .map_err(|error| ParseError::of_file(format!("puzzle {}: {error}", line.number)))?;
        Ok(LoadedMaze::stated(maze, None, "PDF from `maze sheet`"))
    });
    Some(puzzles.collect::<Result<Vec<_>, _>>()?).filter(|puzzles| !puzzles.is_empty()).ok_or_else(|| {
        ParseError::of_file(
            "this sheet holds no puzzle that can be read back: use the file from which it was made",
        )
    })
}
