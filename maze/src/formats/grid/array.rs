//! An array of rows, as JSON, Python, NumPy or C write it. A row is an array of tiles, or a string.

use super::Candidate;
use super::symbols::SymbolGrid;
use crate::formats::ParseError;
use crate::formats::lines::{Line, Lines};

const OPENING: [char; 2] = ['[', '{'];
const CLOSING: [char; 2] = [']', '}'];
const QUOTES: [char; 2] = ['"', '\''];

/// Where an array of rows begins, if it does within the first `limit` bytes.
pub(super) fn find_start(text: &str, limit: usize) -> Option<usize> {
    let line = text.get(..limit)?;
    // One memchr for each bracket is much faster than one search for both.
    let brackets = OPENING.into_iter().filter_map(|bracket| {
        line.match_indices(bracket).map(|(start, _)| start).find(|&start| {
            let inside = text[start + 1..].trim_start();
            // `['#', '.']` is one row, not an array of rows.
            let is_row_of_tiles = inside.chars().nth(2).is_some_and(|third| QUOTES.contains(&third));
            inside.starts_with(OPENING) || inside.starts_with(QUOTES) && !is_row_of_tiles
        })
    });
    brackets.min()
}

/// Reads the array with which `text` begins. Also returns how many bytes were read.
pub(super) fn read(text: &str, first_line: usize) -> (Result<SymbolGrid, Box<Candidate>>, usize) {
    let mut grid = SymbolGrid::new("array", first_line);
    let mut rest = &text[1..];
    let outcome = read_rows(&mut rest, &mut grid);
    let length = text.len() - rest.len();
    let grid = match outcome {
        Ok(()) => Ok(grid),
        Err(cause) => {
            let error = ParseError::new(first_line + text[..length].matches('\n').count(), cause);
            let rows = if grid.width == 0 { 0 } else { grid.height() + 1 };
            // A list of words, as in a settings file, is no damaged maze.
            let rows = if Lines::new(&text[..length]).peek().is_some_and(Line::has_word) { 0 } else { rows };
            Err(Box::new(Candidate::failed(error, rows, rows > 2)))
        }
    };
    (grid, length)
}

fn read_rows(rest: &mut &str, grid: &mut SymbolGrid) -> Result<(), String> {
    loop {
        skip_comments(rest);
        match next_token(rest)? {
            Token::Close => return Ok(()),
            Token::Quoted(row) => grid.push_characters(row)?,
            Token::Bare(_) => return Err("expected a row of the array".to_owned()),
            Token::Open => loop {
                match next_token(rest)? {
                    Token::Close => break,
                    Token::Quoted(tile) | Token::Bare(tile) => grid.push_field(tile)?,
                    Token::Open => return Err("the array has more than two dimensions".to_owned()),
                }
            },
        }
        grid.end_row()?;
    }
}

/// Moves past the comments of Python and C between two rows.
fn skip_comments(rest: &mut &str) {
    loop {
        let text = rest.trim_start_matches(is_separator);
        if !text.starts_with('#') && !text.starts_with("//") {
            return;
        }
        *rest = text.trim_start_matches(|character| character != '\n' && character != '\r');
    }
}

fn is_separator(character: char) -> bool {
    character == ',' || character.is_whitespace()
}

enum Token<'a> {
    Open,
    Close,
    Quoted(&'a str),
    Bare(&'a str),
}

fn next_token<'a>(rest: &mut &'a str) -> Result<Token<'a>, String> {
    let text = rest.trim_start_matches(is_separator);
    let (token, length) = match text.chars().next().ok_or("the array is not closed")? {
        first if OPENING.contains(&first) => (Token::Open, 1),
        first if CLOSING.contains(&first) => (Token::Close, 1),
        first if QUOTES.contains(&first) => {
            let length = text[1..].find([first, '\n']).filter(|&end| text[1 + end..].starts_with(first));
            let length = length.ok_or("a string in the array is not closed")?;
            (Token::Quoted(&text[1..=length]), length + 2)
        }
        _ => {
            let length =
                text.find(|next| is_separator(next) || CLOSING.contains(&next)).unwrap_or(text.len());
            (Token::Bare(&text[..length]), length)
        }
    };
    *rest = &text[length..];
    Ok(token)
}
