//! Text in the encodings that people save, and files that are replaced whole.

use std::fs;
use std::io::{self, Write};

use labyrinth_plumbing::{decode_text, replace_file};

#[test]
fn every_usual_encoding_gives_the_same_text() {
    for padding in [0, 200_000] {
        let text = format!("{}name;repo\nJosé Müller;café\n", "#".repeat(padding));
        let marked = format!("\u{feff}{text}");
        let utf16 = |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect();
        let windows_1252 = text.chars().map(|letter| letter as u8).collect();
        let utf8 = [text.clone().into_bytes(), marked.clone().into_bytes()];
        for bytes in utf8.into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), windows_1252])
        {
            assert_eq!(decode_text(&bytes), text);
        }
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_draft() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("score");
    replace_file(&path, |file| file.write_all(b"old")).unwrap();
    let failed = replace_file(&path, |file| file.write_all(b"ne").and(Err(io::Error::other("disk full"))));
    assert_eq!(failed.unwrap_err().to_string(), "disk full");
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
