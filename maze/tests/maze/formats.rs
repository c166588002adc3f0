use labyrinth_maze::formats::{Format, Reader, WriteError, Writer, parse};
use labyrinth_maze::{Direction, MarkedMaze, Maze, Puzzle, Room, Seed, Size};

use crate::{assert_refused, one, random_maze, random_mazes, written};

const DRAWING: &str = "\
+---+---+---+
|       |   |
+---+   +   +
|           |
+---+---+---+
";
const GAME: &str = "3 2 0 0 2 1 d3bd46\n";
const NUM: &str = "0 0 1 0 1 1\n0 1 1 0 1 1\n1 0 0 0 1 0\n1 1 1 1 0 0\n2 0 0 1 1 0\n2 1 1 1 0 1\n";

#[test]
fn one_maze_in_each_format() {
    let marked = one(DRAWING);
    assert_eq!((one(GAME), one(NUM).maze()), (marked.clone(), marked.maze()));
    let unicode = "┌───────┬───┐\n│       │   │\n├───╴   ╵   │\n│           │\n└───────────┘\n";
    let json = r#"{"width":3,"height":2,"start":[0,0],"goals":[[2,1]],"walls":[[13,3,11],[13,4,6]]}"#;
    let json = format!("{{\"version\":1,\"mazes\":[\n{json}\n]}}\n");
    for (format, text) in [
        (Format::Text, DRAWING),
        (Format::Mazes, GAME),
        (Format::Num, NUM),
        (Format::Unicode, unicode),
        (Format::Json, &json),
    ] {
        assert_eq!(String::from_utf8(written(format, &marked)).unwrap(), text);
    }
}

#[test]
fn maz_runs_column_by_column_from_the_bottom_left() {
    let mut maze = Maze::walled(Size::new(16, 16).unwrap());
    maze.open(Room::new(0, 15), Direction::Up);
    maze.open(Room::new(0, 14), Direction::Right);
    let mut bytes = [15; 256];
    (bytes[0], bytes[1], bytes[17]) = (14, 9, 7);
    let marked = one(bytes);
    assert_eq!((marked.maze(), marked.start()), (&maze, Room::new(0, 15)));
    assert_eq!(marked.goals(), [Room::new(7, 7), Room::new(8, 7), Room::new(7, 8), Room::new(8, 8)]);
    assert_eq!(written(Format::Maz, &marked), bytes);
    assert!(written(Format::Text, &marked).starts_with(b"o---o"));

    assert_refused(&bytes[..200], "256 bytes, and this has 200");
    bytes[17] = 15;
    assert_refused(bytes, "byte 1: rooms (0, 1) and (1, 1) disagree");
    bytes[40] = 99;
    assert_refused(bytes, "byte 40");
}

#[test]
fn what_is_written_reads_back() {
    let contest = (0..30).map(|seed| random_maze(Size::new(16, 16).unwrap(), seed));
    for marked in random_mazes().chain(contest) {
        let mouse = MarkedMaze::micromouse(marked.maze().clone());
        for marked in [&marked, &mouse, &MarkedMaze::corner_to_corner(marked.maze().clone())] {
            for format in [Format::Text, Format::Unicode, Format::Json] {
                let mut solved = Vec::new();
                format.write(marked, marked.solve().ok().as_ref(), &mut solved).unwrap();
                assert_eq!((&one(written(format, marked)), &one(solved)), (marked, marked), "{format:?}");
            }
        }
        for format in
            [Format::Num, Format::Maz].into_iter().filter(|each| each.check(marked.size(), 1, false).is_ok())
        {
            assert_eq!(one(written(format, &marked)), mouse);
        }
        match marked.clone().into_puzzle() {
            Ok(puzzle) => {
                assert_eq!(puzzle.to_string().parse::<Puzzle>().as_ref(), Ok(&puzzle));
                assert_eq!(one(written(Format::Mazes, &marked)), puzzle.into());
            }
            Err(_) => assert!(matches!(
                Format::Mazes.write(&marked, None, Vec::new()),
                Err(WriteError::Unsolvable(_))
            )),
        }
    }
}

#[test]
fn several_mazes_share_a_file() {
    let mazes: Vec<_> =
        random_mazes().filter_map(|each| each.into_puzzle().ok()).map(MarkedMaze::from).collect();
    for format in [Format::Text, Format::Unicode, Format::Mazes, Format::Json] {
        let mut bytes = Vec::new();
        let mut writer = Writer::new(format, &mut bytes);
        mazes.iter().for_each(|marked| writer.write(marked, None).unwrap());
        writer.finish().unwrap();
        assert_eq!(parse(&bytes).unwrap(), mazes, "{format:?}");
    }
}

#[test]
fn mazes_of_different_formats_share_a_file() {
    let json = String::from_utf8(written(Format::Json, &one(GAME))).unwrap();
    let parts = [DRAWING, GAME, NUM, &json];
    for (first, second) in parts.iter().flat_map(|first| parts.map(|second| (first, second))) {
        for between in ["", "\n", "Round 2\n"] {
            let joined = parse(format!("{first}{between}{second}").as_bytes());
            if (*first, second) == (NUM, NUM) && between != "Round 2\n" {
                assert!(joined.unwrap_err().to_string().contains("already given"));
            } else {
                assert_eq!(joined.unwrap(), [one(first), one(second)], "{first}{between}{second}");
            }
        }
    }
    assert_eq!(parse(format!("{}{DRAWING}", GAME.repeat(300)).as_bytes()).unwrap().len(), 301);
    assert_refused(format!("{DRAWING}3 2 0 0 2 1 d3bd4\n"), "line 6: a maze of 3x2 has 6 rooms");
    let maz = written(Format::Maz, &random_maze(Size::new(16, 16).unwrap(), 1));
    assert_refused([DRAWING.repeat(9).as_bytes(), &maz].concat(), "neither text nor");
}

#[test]
fn text_opens_in_utf_16_and_in_old_code_pages() {
    let unicode = String::from_utf8(written(Format::Unicode, &one(GAME))).unwrap();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text: &str| text.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>();
        for text in [DRAWING, GAME, &unicode] {
            assert_eq!(one(utf16(&format!("\u{feff}{text}"))), one(GAME));
        }
        assert_refused(utf16(DRAWING), "without a byte-order mark: save text as UTF-8");
    }
    assert_eq!(one([b"Irrgarten f\xfcr Anf\xe4nger\n", DRAWING.as_bytes()].concat()), one(GAME));
    let tiles = written(Format::Tiles, &one(GAME));
    assert_eq!(
        one(tiles.iter().map(|&tile| if tile == b'#' { 0xdb } else { tile }).collect::<Vec<_>>()),
        one(&tiles)
    );
}

#[test]
fn endless_bytes_are_refused_by_their_beginning() {
    let mut zeros = std::io::Read::take(std::io::repeat(0), 1 << 24);
    let error = Reader::new().open_stream(&mut zeros, "device").unwrap_err();
    assert!(error.to_string().contains("neither text nor"), "{error}");
    assert!(zeros.limit() > 1 << 23, "{} bytes are left", zeros.limit());
}

#[test]
fn ragged_lines_are_refused_before_they_are_filled_up() {
    for (top, row) in [("+-", "|\n+\n"), ("┌─", "│\n├\n"), ("##", "# #\n")] {
        assert_refused(format!("{}\n{}", top.repeat(4000), row.repeat(4000)), "differ too much in length");
    }
    assert_refused(
        format!(" ___\n{}|\n{}", "|_".repeat(4000), "|\n".repeat(4000)),
        "differ too much in length",
    );
}

#[test]
fn posts_and_letters_place_the_start_and_the_goals() {
    let ends = |text: String| {
        let marked = one(text);
        (marked.start(), marked.goals().to_vec())
    };
    let room = Room::new;
    assert_eq!(ends(DRAWING.to_owned()), (room(0, 0), vec![room(2, 1)]));
    assert_eq!(ends(DRAWING.replace('+', "o")), (room(0, 1), vec![room(1, 0), room(1, 1)]));
    let marked = DRAWING.replace("|           |", "| G   s   G |");
    assert_eq!(ends(marked), (room(1, 1), vec![room(0, 1), room(2, 1)]));
}

#[test]
fn files_as_people_save_them_give_the_same_maze() {
    for clean in [DRAWING, &DRAWING.replace('+', "o"), GAME, NUM] {
        let variants = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            format!("\u{feff}{clean}"),
            format!("\n\n{clean}\n \n\n"),
            clean.replace('\n', "  \n\n"),
            clean.trim_end().to_owned(),
            clean.to_uppercase(),
            format!("2015 finals, round 2\n{clean}"),
            format!("# from 1 2 3 4\n{clean}# the end\n"),
            clean.lines().map(|line| format!("  {line}\n")).collect(),
        ];
        for variant in variants {
            assert_eq!(one(&variant), one(clean), "{variant:?}");
        }
    }
    assert_eq!(one(NUM.lines().rev().collect::<Vec<_>>().join("\n").replace(' ', "\t")), one(NUM));
    assert_eq!(one(format!("{DRAWING}Shortest way: 3 steps\n")), one(DRAWING));
}

#[test]
fn a_broken_file_gets_its_line_and_cause() {
    let drawing = |old, new| DRAWING.replacen(old, new, 1);
    let lines = |count| DRAWING.split_inclusive('\n').take(count).collect::<String>();
    let cases = [
        (String::new(), "holds no maze"),
        ("\r\n\r\n".to_owned(), "holds no maze"),
        ("hello\n".to_owned(), "line 1: expected a drawing"),
        ("+\0-\0-\0-\0".to_owned(), "save text as UTF-8"),
        (drawing("|           |", "|         |"), "line 4: the line is 11 characters wide"),
        (drawing("+---+   +", "+- -+   +"), "line 3: expected a whole wall or a whole gap in column 3"),
        (drawing("|           |", "| S   S     |"), "line 4: a second S"),
        (drawing("+---+   +   +\n", ""), "line 3: expected a line of walls"),
        (drawing("+---+---+---+\n", ""), "line 1: a line of rooms needs a line of walls"),
        (lines(1), "line 1: the drawing has a top wall, but no line of rooms"),
        (lines(3), "line 3: the outer wall is open at the bottom"),
        (lines(4), "line 4: the drawing ends without its bottom wall"),
        (format!("{GAME}3 2 0 0 2 1 d3bd4\n"), "line 2: a maze of 3x2 has 6 rooms, but the walls of 5"),
        (format!("3 2 0 0 2 d3bd46\n{GAME}"), "line 1: expected 7 fields"),
        (format!("3 2 0\n{GAME}"), "line 1: expected 7 fields"),
        (format!("d3bd46\n{GAME}"), "line 1: expected 7 fields"),
        (format!("{GAME}\n3 2 0 0 2 1 d3bd4z\n"), "line 3: the walls hold 'z'"),
        ("3 2 0 0 2 1 d1bd46".to_owned(), "line 1: rooms (1, 0) and (2, 0) disagree"),
        ("3 2 0 0 3 1 d3bd46".to_owned(), "line 1: room (3, 1) is outside"),
        ("3 2 0 -1 2 1 d3bd46".to_owned(), "line 1: expected a whole number"),
        ("99999 99999 0 0 1 1 f".to_owned(), "line 1: a maze of 99999x99999 is too large"),
        (NUM.replace("1 0 0 0 1 0\n", ""), "no line gives room (1, 0)"),
        (format!("{NUM}1 0 0 0 1 0\n"), "line 7: room (1, 0) was already given on line 3"),
        (NUM.replace("1 0 0 0 1 0", "1 0 0 2 1 0"), "line 3: the east wall"),
        (NUM.replace("1 0 0 0 1 0", "1 0 0 0 0 0"), "line 3: the outer wall is open south of room (1, 0)"),
        ("9999 9999 1 1 1 1".to_owned(), "no line gives room (0, 0)"),
        ("4294967295 0 1 1 1 1".to_owned(), "line 1: room (4294967295, 0) is too far out"),
        (r#"{"version":2}"#.to_owned(), "version 2"),
        (r#"{"version":1,"mazes":[{"#.to_owned(), "line 1 column"),
    ];
    for (content, message) in cases {
        assert_refused(content, message);
    }
}

#[test]
fn damage_never_panics_or_gives_invalid_walls() {
    let (marked, rng) = (
        MarkedMaze::micromouse(random_maze(Size::new(16, 16).unwrap(), 1).maze().clone()),
        &mut Seed::new(1).rng(),
    );
    let files = [DRAWING.into(), GAME.into(), NUM.into(), written(Format::Maz, &marked)];
    for file in
        files.into_iter().chain([Format::Unicode, Format::Json].map(|format| written(format, &one(GAME))))
    {
        for _ in 0..5000 {
            let mut bytes = file.clone();
            for _ in 0..=rng.below(3) {
                let (place, stray) = (rng.below(bytes.len()), bytes[rng.below(bytes.len())]);
                match rng.below(4) {
                    0 => bytes[place] = stray,
                    1 => bytes[place] = rng.bits() as u8,
                    2 => bytes.insert(place, stray),
                    _ => drop(bytes.remove(place)),
                }
            }
            for marked in parse(&bytes).unwrap_or_default() {
                let walls = marked.size().rooms().map(|room| marked.maze().walls(room));
                assert!(
                    Maze::from_walls(marked.size(), walls).is_ok(),
                    "{}",
                    String::from_utf8_lossy(&bytes)
                );
            }
        }
    }
}
