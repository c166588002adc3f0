//! Telling the kind of a file from its first bytes.

use super::{LoadedMaze, ParseError, Reader, maz, pdf, text};

/// Files that people may try, and what to do with them instead.
const UNREADABLE: [(&[u8], &str); 7] = [
    (b"\xff\xd8\xff", "this is a JPEG picture: save it as PNG"),
    (b"BM", "this is a BMP picture: save it as PNG"),
    (b"II*\0", "this is a TIFF picture: save it as PNG"),
    (b"MM\0*", "this is a TIFF picture: save it as PNG"),
    (b"RIFF", "this is a WebP picture or another media file: save a picture as PNG"),
    (b"PK\x03\x04", "this is a spreadsheet or another ZIP file: save the sheet as CSV, or unpack the file"),
    (b"\x1f\x8b", "this is a gzip file: unpack it first"),
];

pub(super) fn read(bytes: &[u8], options: &Reader) -> Result<Vec<LoadedMaze>, ParseError> {
    if [&b"\x89PNG"[..], b"GIF87a", b"GIF89a"].iter().any(|signature| bytes.starts_with(signature)) {
        #[cfg(feature = "pictures")]
        return Ok(vec![super::picture::read(bytes, options)?]);
        #[cfg(not(feature = "pictures"))]
        return Err(ParseError::of_file("reading a picture needs the feature `pictures` of labyrinth-maze"));
    }
    if bytes.starts_with(b"%PDF-") {
        return pdf::read(bytes);
    }
    if maz::recognises(bytes) {
        return Ok(vec![maz::read(bytes)?]);
    }
    if is_utf16(bytes) {
        return Err(ParseError::of_file(
            "this is UTF-16 text, as Windows PowerShell writes with >: save text as UTF-8, in an editor or \
             with `Set-Content -Encoding utf8`",
        ));
    }
    // Text has no byte below the tab. Unlike `any`, `min` is compiled to vector instructions.
    if bytes.iter().copied().min().is_some_and(|lowest| lowest < b'\t') {
        let known = UNREADABLE.iter().find(|(signature, _)| bytes.starts_with(signature));
        let unknown = "this is neither UTF-8 text nor a PNG, GIF or .maz file";
        return Err(ParseError::of_file(known.map_or(unknown, |(_, message)| message)));
    }
    text::read(&String::from_utf8_lossy(bytes), options)
}

/// Whether it begins with the byte-order mark of UTF-16, or with two ASCII characters in that encoding.
fn is_utf16(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [9..=127, 0, 9..=127, 0, ..] | [0, 9..=127, 0, 9..=127, ..]
    )
}
