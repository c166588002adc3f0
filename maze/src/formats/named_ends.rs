//! Lines outside a maze that name its ends, such as `start 5 3`.
//!
//! They don't say whether the row or the column comes first, or whether they count from 0 or from 1. So they
//! are not followed, but ends that disagree with them are not trusted.

use std::ops::Range;

use super::ends::{Basis, SET_ENDS};
use super::lines::{Line, Lines};
use super::{LoadedMaze, ParseError, marks};
use crate::Room;

const MAX_LINE_BYTES: usize = 120;

/// Gives unclear ends to each maze whose ends are a guess that a line of the text contradicts. A line belongs
/// to the next maze, or to the last if none follows. The lines in `taken`, which is in order, are parts of mazes.
pub(super) fn check(text: &str, taken: &[Range<usize>], mazes: &mut [LoadedMaze]) {
    let is_taken = |number: usize| {
        taken.get(taken.partition_point(|part| part.end <= number)).is_some_and(|part| part.contains(&number))
    };
    let mut lines = Lines::new(text).peekable();
    let Some(last) = mazes.iter().rposition(|loaded| loaded.basis != Basis::Shown) else { return };
    let count = mazes.len();
    for (index, loaded) in mazes[..=last].iter_mut().enumerate() {
        let Some(first) = loaded.line else { continue };
        let rows = first..first + loaded.maze.size().height() as usize;
        let mut bare_places = 0;
        while let Some(line) = lines.next_if(|line| line.number < rows.end || index + 1 == count) {
            if rows.contains(&line.number)
                || is_taken(line.number)
                || loaded.basis == Basis::Shown
                || loaded.unclear_ends.is_some()
            {
                continue;
            }
            let Some((pairs, has_name)) = pairs_in(line) else { continue };
            let others = pairs.into_iter().filter(|&pair| is_other_place(pair, loaded)).count();
            bare_places += if loaded.basis == Basis::Convention { others } else { 0 };
            if has_name && others > 0 || bare_places >= 2 {
                loaded.unclear_ends = Some(unread(line.number));
            }
        }
    }
}

pub(super) fn unread(line: usize) -> ParseError {
    ParseError::new(
        line,
        format!("the ends are not clear, since the file seems to name them here: {SET_ENDS}"),
    )
}

/// The pairs of numbers in a line that has a word for an end, or no word. Also returns which of the two it is.
fn pairs_in(line: Line) -> Option<(Vec<[u32; 2]>, bool)> {
    let is_text =
        |character: char| character.is_alphanumeric() || " \t,;:=()[]{}<>-_/\"'.".contains(character);
    let text = Some(line.text.trim_start_matches('#'))
        .filter(|text| text.len() <= MAX_LINE_BYTES && text.chars().all(is_text))?;
    let parts =
        |wanted: fn(char) -> bool| text.split(move |each| !wanted(each)).filter(|part| !part.is_empty());
    let numbers: Vec<u32> =
        parts(char::is_numeric).map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let is_name = |word: &str| {
        ["S", "E", "G"].contains(&word)
            || word.len() > 3 && marks::letter_for_word(word).is_some()
            || word.eq_ignore_ascii_case("end")
    };
    let has_name = parts(char::is_alphabetic).any(is_name);
    let (pairs, rest) = numbers.as_chunks();
    (rest.is_empty() && (has_name || parts(char::is_alphabetic).next().is_none()))
        .then(|| (pairs.to_vec(), has_name))
}

/// Whether the numbers can be a place in the maze, and are neither its size nor one of its ends.
fn is_other_place([one, other]: [u32; 2], loaded: &LoadedMaze) -> bool {
    let (marked, size) = (&loaded.maze, loaded.maze.size());
    let (width, height) = (size.width(), size.height());
    let orders = [[one, other], [other, one]];
    let is_size = orders.contains(&[width, height]) || orders.contains(&[width / 2, height / 2]);
    let is_end = |end: &Room| orders.contains(&[end.x, end.y]) || orders.contains(&[end.x + 1, end.y + 1]);
    orders.iter().any(|&[x, y]| x <= width && y <= height)
        && !is_size
        && ![marked.start()].iter().chain(marked.goals().iter().take(4)).any(is_end)
}
