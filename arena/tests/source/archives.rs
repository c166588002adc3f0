//! Archives that are damaged, too large, or try to write outside their folder.

use std::io::{Cursor, Write};

use labyrinth_arena::source::Pins;
use tar::EntryType;
use zip::write::SimpleFileOptions;

use super::*;

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(contents).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Each member has a kind, a name, and its contents or the target of its link.
fn tar_of(members: &[(EntryType, &str, &[u8])]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for &(kind, name, mut contents) in members {
        // Names are written raw, since the library refuses to write a bad one.
        let mut header = tar::Header::new_gnu();
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        if matches!(kind, EntryType::Symlink | EntryType::Link) {
            header.set_link_name_literal(std::mem::take(&mut contents)).unwrap();
        }
        header.set_entry_type(kind);
        header.set_mode(0o644);
        header.set_size(contents.len() as u64);
        header.set_cksum();
        tar.append(&header, contents).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

fn both_formats(files: &[(&str, &[u8])]) -> [Vec<u8>; 2] {
    let members: Vec<_> =
        files.iter().map(|&(name, contents)| (EntryType::Regular, name, contents)).collect();
    [zip_of(files), tar_of(&members)]
}

async fn unpack(workspace: &Workspace, archive: Vec<u8>) -> Result<Tree, SourceError> {
    let options = options_with(|options| (options.max_bytes, options.max_files) = (1 << 20, 100));
    workspace.cache.unpack(archive, &options).await
}

#[tokio::test]
async fn a_wrapping_folder_and_what_is_left_out_make_no_difference() {
    let workspace = Workspace::new("mkdir lib; printf code > bot.py; touch lib/a.py");
    let plain = workspace.fetch(None, None).await.unwrap();
    let large = vec![0; 2 << 20];
    let wrapped = both_formats(&[
        ("x/bot.py", b"code"),
        ("./x/lib/a.py", b""),
        ("x/.git/config", b""),
        ("x/node_modules/large", &large),
        ("x/my-env/lib/large", &large),
        ("x/my-env/pyvenv.cfg", b""),
        ("__MACOSX/x/a", b""),
        ("._x", b""),
    ]);
    let from_windows = zip_of(&[("x\\bot.py", b"code"), ("x\\lib\\a.py", b"")]);
    for archive in wrapped.into_iter().chain([from_windows, plain.pack(&Pins::default(), 1000).unwrap()]) {
        assert_eq!(unpack(&workspace, archive).await.unwrap(), plain);
    }
}

#[tokio::test]
async fn nothing_outside_the_folder_is_written_or_read() {
    let workspace = Workspace::new("echo private > file");
    let outside = workspace.entry.to_str().unwrap();
    for name in ["../escaped", "a/../../escaped", &format!("{outside}/escaped")] {
        for archive in both_formats(&[(name, b"text")]) {
            assert_entry_fault(unpack(&workspace, archive).await, "outside its folder");
        }
    }
    let link = (EntryType::Symlink, "out", outside.as_bytes());
    for through_link in [(EntryType::Regular, "out/new", &b"text"[..]), (EntryType::Symlink, "out/new", b"a")]
    {
        assert_entry_fault(unpack(&workspace, tar_of(&[link, through_link])).await, "out can't be written");
    }
    let members = [link, (EntryType::Link, "copy", b"out/file"), (EntryType::Fifo, "pipe", b"")];
    let tree = unpack(&workspace, tar_of(&members)).await.unwrap();
    assert_eq!((listing(&tree.dir), listing(&workspace.entry)), (String::new(), "file".to_owned()));
}

#[tokio::test]
async fn an_archive_that_is_too_large_or_damaged_is_the_entrys_fault() {
    let workspace = Workspace::new("");
    let (zeros, names) = (vec![0; 2 << 20], (0..101).map(|number| number.to_string()).collect::<Vec<_>>());
    let empty_files: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &[][..])).collect();
    for (archives, cause) in [
        (both_formats(&[("a", &zeros)]).to_vec(), "larger than 1.0 MiB"),
        (both_formats(&empty_files).to_vec(), "more than 100 files"),
        (vec![tar_of(&[(EntryType::GNULongName, "a", &zeros)])], "name is too long"),
        (both_formats(&[("a", b"text")]).map(|whole| whole[..40].to_vec()).to_vec(), "can't be read"),
        (both_formats(&[("a", b""), ("a/b", b"")]).to_vec(), "can't be written"),
    ] {
        for archive in archives {
            assert_entry_fault(unpack(&workspace, archive).await, cause);
        }
    }
}
