//! Telling the kind of a file from its first bytes.

use labyrinth_plumbing::decode_text;

use super::{Contents, ParseError, Reader, maz, pdf, text};

/// This much of a file shows whether it can be a maze.
pub(super) const HEAD_BYTES: usize = 1 << 16;

/// Files that people may try, and what to do with them instead.
const UNREADABLE: [(&[u8], &str); 4] = [
    (b"II*\0", "this is a TIFF picture: save it as PNG"),
    (b"MM\0*", "this is a TIFF picture: save it as PNG"),
    (b"PK\x03\x04", "this is a spreadsheet or another ZIP file: save the sheet as CSV, or unpack the file"),
    (b"\x1f\x8b", "this is a gzip file: unpack it first"),
];

#[derive(PartialEq, Eq)]
pub(super) enum FileKind {
    Picture,
    Pdf,
    Maz,
    Text,
}

/// `bytes` is a whole file, or its first [`HEAD_BYTES`].
pub(super) fn kind_of(bytes: &[u8]) -> Result<FileKind, ParseError> {
    let cause = match bytes {
        [0x89, b'P', b'N', b'G', ..]
        | [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..]
        | [0xff, 0xd8, 0xff, ..]
        | [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, 0, ..]
        | [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => return Ok(FileKind::Picture),
        [b'%', b'P', b'D', b'F', b'-', ..] => return Ok(FileKind::Pdf),
        _ if bytes.len() < HEAD_BYTES && maz::recognises(bytes) => return Ok(FileKind::Maz),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => return Ok(FileKind::Text),
        [9..=127, 0, 9..=127, 0, ..] | [0, 9..=127, 0, 9..=127, ..] => {
            "this is UTF-16 text without a byte-order mark: save text as UTF-8"
        }
        // Other text has no byte below the tab. Unlike `any`, `min` is compiled to vector instructions.
        _ if bytes.iter().copied().min().is_none_or(|lowest| lowest >= b'\t') => return Ok(FileKind::Text),
        _ => match UNREADABLE.iter().find(|(signature, _)| bytes.starts_with(signature)) {
            Some((_, cause)) => cause,
            None => "this is neither text nor a PNG, JPEG, GIF, BMP, WebP or .maz file",
        },
    };
    Err(ParseError::of_file(cause))
}

pub(super) fn read(bytes: &[u8], options: &Reader) -> Result<Contents, ParseError> {
    match kind_of(bytes)? {
        #[cfg(feature = "pictures")]
        FileKind::Picture => super::picture::read(bytes, options),
        #[cfg(not(feature = "pictures"))]
        FileKind::Picture => {
            Err(ParseError::of_file("reading a picture needs the feature `pictures` of labyrinth-maze"))
        }
        FileKind::Pdf => pdf::read(bytes).map(Contents::Mazes),
        FileKind::Maz => Ok(Contents::Mazes(vec![maz::read(bytes)?])),
        FileKind::Text => {
            let text =
                if has_dos_blocks(bytes) { String::from_utf8_lossy(bytes) } else { decode_text(bytes) };
            #[cfg(feature = "pictures")]
            if super::svg::is_document(&text) {
                return super::svg::read_document(&text, options);
            }
            text::read(&text, options).map(Contents::Mazes)
        }
    }
}

/// Whether all that is not ASCII is the `█` of DOS. A detector of languages would take it for a letter.
fn has_dos_blocks(bytes: &[u8]) -> bool {
    let head = &bytes[..bytes.len().min(HEAD_BYTES)];
    head.windows(3).any(|three| three == [0xdb; 3]) && head.iter().all(|&byte| byte < 0x80 || byte == 0xdb)
}
