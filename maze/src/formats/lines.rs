//! The lines of a text file, and the fields of a line.

use std::fmt::Display;

use super::ParseError;
use crate::Size;

const HEAD_BYTES: usize = 200;

/// One line, without a byte-order mark.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Counted from 1.
    pub(super) number: usize,
    /// Without the blanks at its end.
    pub(super) text: &'a str,
    /// With those blanks, but without the line end.
    pub(super) raw: &'a str,
}

impl<'a> Line<'a> {
    /// The beginning of the line, which is enough to tell what kind of line it is.
    pub(super) fn head(self) -> &'a str {
        &self.text[..self.text.floor_char_boundary(HEAD_BYTES)]
    }

    /// Whether it holds a word of a human language, and not only letters that stand for tiles.
    pub(super) fn has_word(self) -> bool {
        let is_hex =
            self.head().chars().all(|character| character.is_ascii_hexdigit() || ",; \t".contains(character));
        !is_hex && self.head().split(|character: char| !character.is_alphabetic()).any(is_word)
    }

    pub(super) fn error(self, cause: impl Display) -> ParseError {
        ParseError::new(self.number, cause)
    }

    pub(super) fn is_blank(self) -> bool {
        self.text.is_empty()
    }

    pub(super) fn is_comment(self) -> bool {
        self.text.trim_start().starts_with('#')
    }

    /// Whether it looks like a row of data, even a damaged one, and not like a title.
    pub(super) fn is_numeric(self) -> bool {
        let fields = || self.head().split([' ', '\t', ',', ';']).filter(|field| !field.is_empty());
        let numbers = fields().filter(|field| field.parse::<u32>().is_ok()).take(4).count();
        let only_digits = fields().all(|field| field.bytes().all(|byte| byte.is_ascii_hexdigit()));
        !self.is_comment() && (numbers == 4 || only_digits)
    }
}

fn is_word(letters: &str) -> bool {
    let mut distinct: Vec<char> = letters.chars().flat_map(char::to_uppercase).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let is_tile = |letter: &char| "ABCDEFGHOPSTWX".contains(*letter);
    let lower_case =
        letters.chars().filter(|&letter| letter.is_lowercase() && !"xowc".contains(letter)).count();
    let is_boolean = letters.eq_ignore_ascii_case("true") || letters.eq_ignore_ascii_case("false");
    let is_foreign = !letters.is_ascii() && distinct.len() >= 2;
    let is_repetitive = letters.chars().count() > 3 * distinct.len();
    is_foreign
        || !is_repetitive
            && distinct.len() >= 3
            && !is_boolean
            && (lower_case >= 2 || !distinct.iter().all(is_tile))
}

/// Refuses lines that differ so much in length that filling them up to a rectangle would take far longer
/// than reading them.
#[derive(Clone, Copy, Default)]
pub(super) struct Raggedness {
    widest: usize,
    lines: usize,
    bytes: usize,
}

impl Raggedness {
    pub(super) fn add(&mut self, line: Line) -> Result<(), ParseError> {
        *self = Self {
            widest: self.widest.max(line.raw.len()),
            lines: self.lines + 1,
            bytes: self.bytes + line.raw.len() + 1,
        };
        if self.widest * self.lines <= 16 * self.bytes + 2048 {
            return Ok(());
        }
        Err(line
            .error("the lines up to here differ too much in length to be one maze: make them equally long"))
    }
}

/// A position in a text. A clone looks ahead without moving the original.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    rest: &'a str,
    next_number: usize,
    line_end: char,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self { rest: text, next_number: 1, line_end: if text.contains('\n') { '\n' } else { '\r' } }
    }

    pub(super) fn peek(&self) -> Option<Line<'a>> {
        self.clone().next()
    }

    /// The number of the next line.
    pub(super) const fn next_number(&self) -> usize {
        self.next_number
    }

    /// Takes the next line that is neither blank nor a comment, if `wanted` accepts it.
    pub(super) fn next_row_if(&mut self, wanted: impl FnOnce(Line<'a>) -> bool) -> Option<Line<'a>> {
        let mut ahead = self.clone();
        let row = ahead.find(|line| !line.is_blank() && !line.is_comment()).filter(|&line| wanted(line))?;
        *self = ahead;
        Some(row)
    }

    /// The text from here to the end.
    pub(super) fn rest(&self) -> &'a str {
        // Files joined by `cat` have byte-order marks in the middle too.
        self.rest.trim_start_matches('\u{feff}')
    }

    /// Moves past the first `length` bytes of [`rest`](Self::rest).
    pub(super) fn skip_bytes(&mut self, length: usize) {
        let (skipped, rest) = self.rest().split_at(length);
        self.next_number += skipped.matches(self.line_end).count();
        self.rest = rest;
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        let text = Some(self.rest()).filter(|text| !text.is_empty())?;
        let (line, rest) = text.split_once(self.line_end).unwrap_or((text, ""));
        let number = self.next_number;
        self.rest = rest;
        self.next_number += 1;
        Some(Line { number, text: line.trim_end(), raw: line.trim_end_matches('\r') })
    }
}

/// The `N` fields of a row. The error lists their `names`.
pub(super) fn fields<'a, const N: usize>(row: &'a str, names: &str) -> Result<[&'a str; N], String> {
    exact_fields(row)
        .ok_or_else(|| format!("expected {N} fields ({names}), found {}", row.split_whitespace().count()))
}

/// The fields of a row, if it has exactly `N`.
pub(super) fn exact_fields<const N: usize>(row: &str) -> Option<[&str; N]> {
    row.split_whitespace().take(N + 1).collect::<Vec<_>>().try_into().ok()
}

pub(super) fn whole_number(field: &str) -> Result<u32, String> {
    field.parse().map_err(|_| {
        let shown: String = field.chars().take(20).collect();
        format!("expected a whole number from 0 to {}, found {shown:?}", Size::MAX_SIDE)
    })
}
