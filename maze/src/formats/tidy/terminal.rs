//! Colour codes and tabs, which a terminal shows in another way than the file holds them.

use std::borrow::Cow;

use super::Edits;
use crate::formats::lines::{Line, Lines};
use crate::formats::{ParseError, drawing, grid};

const ESCAPE: &str = "\x1b[";
const TAB_STOPS: [usize; 3] = [8, 4, 2];

/// Drops ANSI escape sequences. A blank on a coloured background may be a wall, so that is an error.
pub(super) fn without_colour_codes(text: &str) -> Result<Cow<'_, str>, ParseError> {
    if !text.contains('\x1b') {
        return Ok(text.into());
    }
    let mut parts = text.split(ESCAPE);
    let (mut plain, mut has_background) = (parts.next().unwrap_or_default().to_owned(), false);
    for part in parts {
        let command = part.trim_start_matches(|character| ('0'..='?').contains(&character));
        if command.starts_with('m') {
            has_background = background_after(&part[..part.len() - command.len()], has_background);
        }
        let shown = command.strip_prefix(|last| ('@'..='~').contains(&last)).unwrap_or(command);
        if has_background && shown.contains(' ') && !shown.contains(char::is_alphabetic) {
            let cause =
                "colour codes paint blank tiles here: save the maze with a symbol such as # for walls";
            return Err(ParseError::new(plain.matches('\n').count() + 1, cause));
        }
        plain += shown;
    }
    Ok(plain.into())
}

/// Whether the background is coloured after these codes, such as `1;44`.
fn background_after(codes: &str, mut has_background: bool) -> bool {
    let number = |code: &str| code.split(':').next().and_then(|first| first.parse().ok()).unwrap_or(0_u32);
    let mut codes = codes.split(';');
    while let Some(code) = codes.next() {
        match number(code) {
            0 | 27 | 49 => has_background = false,
            7 | 40..=48 | 100..=107 => has_background = true,
            _ => {}
        }
        // The colour follows, as 5 and an index, or as 2 and three channels.
        if code == "38" || code == "48" {
            let count = if codes.next() == Some("5") { 1 } else { 3 };
            codes.nth(count - 1);
        }
    }
    has_background
}

/// Turns tabs into spaces below a top wall, if that makes most of their lines as wide as the wall.
pub(super) fn expand_tabs(text: &str) -> Edits {
    let (mut edits, mut lines) = (Edits::new(), Lines::new(if text.contains('\t') { text } else { "" }));
    let is_top = |line: &Line| {
        drawing::is_wall_line(Line { text: &line.head().replace('\t', " "), ..*line })
            || !line.text.trim_start().contains(['\t', ',', ';']) && grid::is_outer_wall(*line)
    };
    while let Some(top) = lines.find(is_top) {
        let below = lines.by_ref().take_while(|line| !line.is_blank());
        let rows: Vec<Line> = [top].into_iter().chain(below).filter(|row| row.text.contains('\t')).collect();
        let fitting = |stop: usize| {
            let width = |row: &Line| expanded(row.text, stop).chars().count();
            let wanted = width(&top);
            rows.iter().filter(|row| width(row) == wanted).count()
        };
        // Of equally good stops, `max_by_key` takes the last.
        let best = TAB_STOPS.into_iter().rev().map(|stop| (stop, fitting(stop))).max_by_key(|fit| fit.1);
        if let Some((stop, _)) = best.filter(|&(_, count)| 2 * count > rows.len()) {
            edits.extend(rows.iter().map(|row| (row.number, expanded(row.raw, stop))));
        }
    }
    edits
}

fn expanded(row: &str, stop: usize) -> String {
    let (mut wide, mut column) = (String::with_capacity(row.len()), 0);
    for character in row.chars() {
        let (shown, count) = if character == '\t' { (' ', stop - column % stop) } else { (character, 1) };
        wide.extend(std::iter::repeat_n(shown, count));
        column += count;
    }
    wide
}
