//! The characters of a drawing, one byte each.

use crate::Direction::{self, Down, Left, Right, Up};

/// An ASCII character in upper case, or [`BOX`] plus the sides that a box character's strokes reach.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Glyph(pub(super) u8);

const BOX: u8 = 0x80;
const ACROSS: u8 = BOX | Left.bit() | Right.bit();
const UPRIGHT: u8 = BOX | Up.bit() | Down.bit();

impl Glyph {
    pub(super) const SPACE: Self = Self(b' ');

    pub(super) fn new(character: char) -> Self {
        let [up, right, down, left] = [Up.bit(), Right.bit(), Down.bit(), Left.bit()];
        let strokes = match character {
            '\0'..='\x7f' => return Self(character.to_ascii_uppercase() as u8),
            '\u{a0}' => return Self::SPACE,
            '─' | '━' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' | '═' | '╼' | '╾' => {
                left | right
            }
            '│' | '┃' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '║' | '╽' | '╿' => {
                up | down
            }
            '┌'..='┏' | '╒'..='╔' | '╭' => right | down,
            '┐'..='┓' | '╕'..='╗' | '╮' => left | down,
            '└'..='┗' | '╘'..='╚' | '╰' => right | up,
            '┘'..='┛' | '╛'..='╝' | '╯' => left | up,
            '├'..='┣' | '╞'..='╠' => up | down | right,
            '┤'..='┫' | '╡'..='╣' => up | down | left,
            '┬'..='┳' | '╤'..='╦' => left | right | down,
            '┴'..='┻' | '╧'..='╩' => left | right | up,
            '┼'..='╋' | '╪'..='╬' => left | right | up | down,
            '╴' | '╸' => left,
            '╵' | '╹' => up,
            '╶' | '╺' => right,
            '╷' | '╻' => down,
            _ => return Self(b'?'),
        };
        Self(BOX | strokes)
    }

    pub(super) fn is_box(self) -> bool {
        self.0 & BOX != 0
    }

    /// Whether it is a box character with a stroke toward `side`.
    pub(super) fn reaches(self, side: Direction) -> bool {
        self.is_box() && self.0 & side.bit() != 0
    }

    pub(super) fn is_horizontal(self) -> bool {
        (self.0 == b'-') | (self.0 == b'=') | (self.0 == ACROSS)
    }

    pub(super) fn is_vertical(self) -> bool {
        (self.0 == b'|') | (self.0 == UPRIGHT)
    }

    /// Whether it is a corner, a junction or the end of a wall, drawn as a box character.
    pub(super) fn is_box_post(self) -> bool {
        self.is_box() && self.0 != ACROSS && self.0 != UPRIGHT
    }

    /// Whether it can be a post. Inside a room, `o` and `.` are a drawn path instead.
    pub(super) fn is_post(self) -> bool {
        matches!(self.0, b'+' | b'O' | b'.' | b':') || self.is_box_post()
    }
}

/// Replaces the content of `glyphs` with those of `text`.
pub(super) fn convert(text: &str, glyphs: &mut Vec<Glyph>) {
    glyphs.clear();
    if text.is_ascii() {
        glyphs.extend(text.bytes().map(|byte| Glyph(byte.to_ascii_uppercase())));
    } else {
        glyphs.extend(text.chars().map(Glyph::new));
    }
}

pub(super) fn glyphs(text: &str) -> impl DoubleEndedIterator<Item = Glyph> + Clone {
    text.chars().map(Glyph::new)
}
