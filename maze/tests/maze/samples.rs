//! One small file of each kind that people have.

use std::path::{Path, PathBuf};

use labyrinth_maze::formats::{Format, Reader, parse, read_puzzles};
use labyrinth_maze::{Maze, Seed};

use crate::{assert_refused, one, written};

/// The file, a part of its format's name, a part of the reason for its start, and the steps.
const SAMPLES: [(&str, &str, &str, usize); 22] = [
    ("tiles-se.txt", "# for walls", "marked S", 22),
    ("tiles-ab-open.txt", "# for walls", "marked A", 12),
    ("tiles-gaps.txt", "# for walls", "gap", 24),
    ("grid01.csv", "(CSV) with 1 for walls", "marked S", 22),
    ("movingai.map", "Moving AI", "top-left tile", 22),
    ("pixels.png", "1 pixel a tile", "gap", 24),
    ("rooms-3-wide.txt", "wall drawing", "top-left room", 11),
    ("rooms-gaps.txt", "wall drawing", "gap", 11),
    ("rooms-labels.txt", "wall drawing", "top-left room", 11),
    ("box-2-wide.txt", "wall drawing", "top-left room", 11),
    ("box-compact.txt", "wall drawing", "top-left room", 11),
    ("hex-rows.txt", "hex digits", "as the file says", 11),
    ("pyamaze.csv", "pyamaze", "bottom-right", 11),
    ("mms-plus-posts.map", "micromouse", "bottom-left", 2),
    ("lines.jpg", "JPEG picture of rooms", "gap", 7),
    ("lines-margin.png", "PNG picture of rooms", "gap", 7),
    ("lines.svg", "SVG picture of rooms", "gap", 7),
    ("lines-red-blue.png", "PNG picture of rooms", "marked red", 7),
    ("pixels.bmp", "(BMP) with 1 pixel a tile", "gap", 12),
    ("star-posts.txt", "* and | and - for walls", "marked S", 18),
    ("numbers-above.txt", "x for walls", "marked S", 9),
    ("other-marks.txt", "# for walls", "marked O", 12),
];

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/maze/samples").join(name)
}

fn texts() -> impl Iterator<Item = String> {
    let is_picture = |name: &str| name.starts_with("lines") || name.starts_with("pixels");
    SAMPLES
        .iter()
        .filter(move |(name, ..)| !is_picture(name))
        .map(|(name, ..)| std::fs::read_to_string(path(name)).unwrap())
}

#[test]
fn each_kind_is_solved_explained_and_played() {
    for (name, format, start_reason, steps) in SAMPLES {
        let [loaded] = &Reader::new().read_file(&path(name)).unwrap()[..] else { panic!("{name}") };
        assert_eq!(loaded.maze.solve().unwrap().steps(), steps, "{name}");
        assert!(loaded.format.contains(format) && loaded.start_reason.contains(start_reason), "{loaded:?}");
        assert_eq!(read_puzzles(&path(name)).unwrap(), [loaded.maze.clone().into_puzzle().unwrap()]);
    }
}

#[test]
fn each_kind_converts_to_every_format_that_holds_its_ends() {
    for (name, _, _, steps) in SAMPLES {
        let marked = Reader::new().read_file(&path(name)).unwrap().remove(0).maze;
        for format in [Format::Text, Format::Unicode, Format::Mazes, Format::Json] {
            assert_eq!(one(written(format, &marked)).solve().unwrap().steps(), steps, "{name} {format:?}");
        }
        if marked.maze().is_tile_grid() {
            for format in [Format::Tiles, Format::Csv, Format::Pixels, Format::Json] {
                // JSON can't tell a shut-in floor tile from a wall, and the outer wall of this one has some.
                if (name, format) == ("star-posts.txt", Format::Json) {
                    continue;
                }
                assert_eq!(one(written(format, &marked)), marked, "{name} {format:?}");
            }
        }
    }
}

#[test]
fn each_kind_is_the_same_as_people_save_it() {
    for clean in texts() {
        for variant in [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{clean}"),
            format!("\n\n{clean}\n\n"),
            clean.trim_end_matches('\n').to_owned(),
            clean.lines().map(|line| format!("{}\n", line.trim_end())).collect(),
            clean.to_lowercase(),
            format!("Week 3: the labyrinth\n=====================\n{clean}\nGood luck!\n"),
            format!("#\n# exported on 1 May\n{clean}"),
            format!("```\n{clean}```\n"),
        ] {
            assert_eq!(one(&variant), one(&clean), "{variant}");
        }
    }
}

#[test]
fn pyamaze_columns_are_found_by_name() {
    let saved = one("  cell  ,E,W,N,S\n\"(1, 1)\",1,0,0,0\n\"(1, 2)\",0,1,0,0\n");
    assert_eq!(one("S;N;cell;W;E;note\n0;0;(1, 2);1.0;0;far end\n;;;;;\n0;0;(1, 1);0;1.0;\n"), saved);
    assert_refused("cell,E,W,N\n\"(1, 1)\",0,0,0\n", "the header has no column S");
}

#[test]
fn any_two_kinds_share_a_file() {
    for (first, second) in texts().flat_map(|first| texts().map(move |second| (first.clone(), second))) {
        let both = format!("{first}\nThe next one\n{second}");
        assert_eq!(parse(both.as_bytes()).unwrap(), [one(&first), one(&second)], "{both}");
    }
}

#[test]
fn damage_to_any_kind_never_panics_or_gives_an_invalid_maze() {
    let rng = &mut Seed::new(1).rng();
    let others =
        ["[[1,0],\n[0,\"S\"]]", " ___\n|_  |\n|___|\n", "{\"maze\":[\"S#\",\".E\"]}"].map(String::from);
    for file in texts().chain(others) {
        for _ in 0..3000 {
            let mut text: Vec<char> = file.chars().collect();
            for _ in 0..=rng.below(4) {
                let (index, stray) = (rng.below(text.len()), text[rng.below(text.len())]);
                match rng.below(4) {
                    0 => text[index] = stray,
                    1 => text[index] = rng.pick("#+-|_ \n,[]\"SEo.1é█┼".chars()).unwrap(),
                    2 => text.insert(index, stray),
                    _ => drop(text.remove(index)),
                }
            }
            let text = String::from_iter(text);
            let mazes =
                std::panic::catch_unwind(|| parse(text.as_bytes())).unwrap_or_else(|_| panic!("{text}"));
            for marked in mazes.unwrap_or_default() {
                let (maze, size) = (marked.maze(), marked.size());
                assert!(Maze::from_walls(size, size.rooms().map(|room| maze.walls(room))).is_ok(), "{text}");
                assert!(!maze.is_solid(marked.start()) && !maze.is_solid(marked.goals()[0]), "{text}");
            }
        }
    }
}

#[test]
fn a_damaged_file_of_a_named_format_gets_its_line_and_cause() {
    let damaged =
        |name: &str, old: &str, new: &str| std::fs::read_to_string(path(name)).unwrap().replacen(old, new, 1);
    assert_refused(damaged("movingai.map", "height 7", "height 8"), "says 8 rows, but 7 follow");
    assert_refused(damaged("movingai.map", "@...@...@", "@...@..@"), "line 6: the row has 8 tiles");
    assert_refused(damaged("movingai.map", "@...@", "@.?.@"), "line 6: tile 3 is none of");
    assert_refused(damaged("movingai.map", "width 9", "width 99999"), "too large");
    assert_refused(damaged("pyamaze.csv", "(2, 1)", "(1, 1)"), "line 3: cell (1, 1) is given twice");
    assert_refused(damaged("pyamaze.csv", "\"(2, 1)\",1,0,0,1", ""), "no line gives cell (2, 1)");
    assert_refused(damaged("pyamaze.csv", "1,0,0,0", "1,0,0,1"), "line 2: cells (1, 1) and (2, 1) disagree");
    assert_refused(damaged("pyamaze.csv", "1,0,0,0", "1,0,2,0"), "line 2: expected a cell");
    assert_refused(damaged("hex-rows.txt", "96AA", "92AA"), "disagree");
    assert_refused(damaged("hex-rows.txt", "3,2", "4,2"), "line 6: room (4, 2) is outside");
}

#[test]
fn a_file_that_is_no_maze_is_told_what_it_is() {
    assert_refused(b"\xff\xd8\xff\xe0\0\x10JFIF\0", "damaged or cut short");
    assert_refused(b"PK\x03\x04\x14\0 and so on", "save the sheet as CSV");
    assert_refused(b"\x7fELF\x02\x01\x01 and so on", "neither text nor");
    assert_refused("%PDF-1.7\n", "not written by `maze sheet`");
    assert_refused("<svg><circle r=\"1\"/></svg>", "shows no maze");
    assert_refused("{\"name\": \"Ada\", \"scores\": [1, 2]}", "neither a `version` nor an array of rows");
    assert_refused("name,age\nAda,36\nAlan,41\n", "this text holds none");
    assert_refused("12,70,33\n45,18,96\n27,54,81\n", "which tiles of this grid are walls");
    assert_refused(include_str!("samples.rs"), "this text holds none");
    assert_refused(include_str!("../../Cargo.toml"), "this text holds none");
}
