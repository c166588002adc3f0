//! Text in the standard fonts of PDF, which every viewer and printer has.

use pdf_writer::{Content, Name, Str};

#[derive(Clone, Copy)]
pub(super) enum Font {
    Heading,
    Code,
}

impl Font {
    pub(super) const ALL: [Self; 2] = [Self::Heading, Self::Code];

    pub(super) const fn name(self) -> Name<'static> {
        match self {
            Self::Heading => Name(b"Helvetica-Bold"),
            Self::Code => Name(b"Courier"),
        }
    }

    /// An upper bound on the width of a character, as a share of the font size.
    fn width(self, character: char) -> f32 {
        match (self, character) {
            (Self::Code, _) => 0.6,
            (Self::Heading, ' ' | 'i' | 'j' | 'l' | 'f' | 't' | '.' | ',' | ':') => 0.34,
            (Self::Heading, 'm' | 'w' | 'M' | 'W' | '@' | '%') => 1.0,
            (Self::Heading, 'a'..='z' | '0'..='9') => 0.62,
            (Self::Heading, '!'..='~') => 0.78,
            (Self::Heading, _) => 1.0,
        }
    }
}

/// The characters that WinAnsiEncoding has at the codes from 0x80. A NUL stands for an unused code.
const FROM_0X80: &str = "€\0‚ƒ„…†‡ˆ‰Š‹Œ\0Ž\0\0‘’“”•–—˜™š›œ\0žŸ";

/// The code of a character in WinAnsiEncoding, which otherwise agrees with Latin-1.
pub(super) fn encode(character: char) -> Option<u8> {
    if character.is_control() {
        return None;
    }
    let special = (0x80..=0x9f).zip(FROM_0X80.chars()).find(|&(_, known)| known == character);
    special.map(|(code, _)| code).or_else(|| u8::try_from(character).ok())
}

/// A place for one line of text. `y` is its baseline.
pub(super) struct TextBox {
    pub(super) x: f32,
    pub(super) y: f32,
    pub(super) width: f32,
}

/// Draws `text` in `size` points, or smaller if it would not fit.
pub(super) fn draw(content: &mut Content, text: &str, font: Font, size: f32, place: TextBox) {
    let width: f32 = text.chars().map(|character| font.width(character)).sum();
    let bytes: Vec<u8> = text.chars().filter_map(encode).collect();
    content.begin_text();
    content.set_font(font.name(), size.min(place.width / width));
    content.next_line(place.x, place.y);
    content.show(Str(&bytes));
    content.end_text();
}
