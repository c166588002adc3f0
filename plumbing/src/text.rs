//! Turning bytes into text, and text into what is safe to show.

use std::borrow::Cow;
use std::path::Path;
use std::{fs, io};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow on text that is not ASCII, so it gets only this much of it.
const SAMPLE_BYTES: usize = 1 << 16;

/// Decodes text as people save it: UTF-8, UTF-16 with a byte-order mark, or a code page such as Windows-1252.
///
/// ```
/// assert_eq!(labyrinth_plumbing::decode_text(b"\xff\xfeh\0i\0"), "hi");
/// ```
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    detector.guess(None, Utf8Detection::Allow).decode(bytes).0
}

/// Reads a whole file, and [decodes](decode_text) it.
pub fn read_text(path: impl AsRef<Path>) -> io::Result<String> {
    Ok(decode_text(&fs::read(path)?).into_owned())
}

/// Escapes control characters other than line ends, so that text can't send commands to a terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let changes_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if (character.is_control() && character != '\n') || changes_direction {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Like [`printable`], and escapes line ends too.
pub fn one_line(text: &str) -> String {
    printable(text).replace('\n', "\\n")
}
