//! Numbers before the rows of a maze, as in a listing.

use super::Edits;
use crate::formats::lines::{Line, Lines};

const MIN_ROWS: usize = 3;

/// Removes numbers that count the lines upward from 0 or 1.
pub(super) fn remove(text: &str) -> Edits {
    let (mut edits, mut lines) = (Edits::new(), Lines::new(text).peekable());
    while let Some(line) = lines.next() {
        let Some((first @ 0..=1, length)) = prefix(line) else { continue };
        // Before other numbers, only a colon shows that the first is no tile.
        let (before, row) = line.head().split_at(length.min(line.head().len()));
        if !before.contains(':') && (row.is_empty() || row.contains(|tile: char| tile.is_ascii_digit())) {
            continue;
        }
        let mut rows = vec![(line, length)];
        while let Some(&next) = lines.peek()
            && let Some((_, length)) = prefix(next).filter(|&(number, _)| number == first + rows.len())
        {
            rows.push((next, length));
            lines.next();
        }
        if rows.len() < MIN_ROWS {
            continue;
        }
        // Short numbers may be followed by more spaces, so that the rows begin in one column.
        let longest = rows.iter().map(|&(_, length)| length).max().unwrap_or(0);
        let is_padded = rows
            .iter()
            .all(|(row, length)| row.raw.bytes().take(longest).skip(*length).all(|byte| byte == b' '));
        for (row, length) in rows {
            let rest = row.raw.get(if is_padded { longest } else { length }..);
            edits.push((row.number, rest.unwrap_or_default().to_owned()));
        }
    }
    edits
}

/// The number with which a line begins, and the bytes that it takes with its punctuation and one blank.
fn prefix(line: Line) -> Option<(usize, usize)> {
    const MAX_DIGITS: usize = 5;
    let text = line.raw.trim_start_matches(' ');
    let digits = text.bytes().take(MAX_DIGITS).take_while(u8::is_ascii_digit).count();
    let (number, rest) = (text[..digits].parse().ok()?, &text[digits..]);
    let row = rest.strip_prefix([':', '.', ')', '|']).unwrap_or(rest).strip_prefix([' ', '\t'])?;
    Some((number, line.raw.len() - row.len()))
}
