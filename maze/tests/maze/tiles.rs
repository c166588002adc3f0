//! Tile grids in text.

use std::num::NonZeroU32;

use labyrinth_maze::formats::{Format, Reader, parse};
use labyrinth_maze::{MarkedMaze, Maze, Puzzle, PuzzleError, Room, Seed, Size, Statistics};

use crate::{assert_noted, assert_refused, built_mazes, load, one, steps, tile_maze, wall_tiles, written};

/// A field for each tile. `marks` replace the first and the last floor tile.
fn fields<'a>(tiles: &[Vec<bool>], wall: &'a str, floor: &'a str, marks: [&'a str; 2]) -> Vec<Vec<&'a str>> {
    let mut fields: Vec<Vec<_>> = tiles
        .iter()
        .map(|row| row.iter().map(|&is_wall| if is_wall { wall } else { floor }).collect())
        .collect();
    let floors: Vec<_> = fields.iter_mut().flatten().filter(|field| **field == floor).collect();
    let last = floors.len() - 1;
    floors.into_iter().step_by(last).zip(marks).for_each(|(field, mark)| *field = mark);
    fields
}

fn lines(fields: &[Vec<&str>], before: &str, separator: &str, after: &str) -> String {
    fields.iter().map(|row| format!("{before}{}{after}\n", row.join(separator))).collect()
}

#[test]
fn any_usual_symbols_with_or_without_a_border() {
    let symbols = [
        ["#", "."],
        ["#", " "],
        ["%", " "],
        ["█", " "],
        ["X", "."],
        ["X", " "],
        ["1", "0"],
        ["⬛", "⬜"],
        ["*", "_"],
    ];
    let marks = [["S", "E"], ["A", "B"], ["P", "G"], ["s", "f"]];
    for (index, marked) in built_mazes().enumerate() {
        let bordered = wall_tiles(marked.maze());
        let open: Vec<_> =
            bordered[1..bordered.len() - 1].iter().map(|row| row[1..row.len() - 1].to_vec()).collect();
        let even: Vec<_> = bordered[1..].iter().map(|row| row[1..].to_vec()).collect();
        for tiles in [bordered, open, even] {
            for [wall, floor] in symbols {
                let text = lines(&fields(&tiles, wall, floor, marks[index % marks.len()]), "", "", "");
                assert_eq!(one(&text).maze(), &tile_maze(&tiles), "{text}");
                assert_eq!(steps(&text), 2 * marked.solve().unwrap().steps(), "{text}");
            }
        }
    }
}

#[test]
fn csv_arrays_and_wide_tiles_give_the_same_maze() {
    for marked in built_mazes() {
        let tiles = wall_tiles(marked.maze());
        let plain = |wall, floor| fields(&tiles, wall, floor, [floor; 2]);
        let (numbers, strings) = (plain("1", "0"), plain("'#'", "' '"));
        let numbering: Vec<_> = (0..tiles[0].len()).map(|column| column.to_string()).collect();
        let numbered: String =
            (0..).zip(&numbers).map(|(y, row)| format!("{y},{}\n", row.join(","))).collect();
        let json = format!("[{}]", lines(&numbers, "[", ",", "],").trim_end_matches([',', '\n']));
        for text in [
            lines(&numbers, "", ",", ""),
            lines(&numbers, "", ";", ";;"),
            lines(&numbers, "", "\t", ""),
            lines(&numbers, "\"", "\",\"", "\""),
            lines(&numbers, "[", ", ", "]"),
            lines(&plain("1.0e+00", "0.0e+00"), "", " ", ""),
            lines(&plain("X", ""), "", ",", ""),
            lines(&plain("0", "1"), "", ",", ""),
            format!("{} {}\n{}", tiles.len(), tiles[0].len(), lines(&numbers, "", " ", "")),
            format!(",{}\n{numbered}", numbering.join(",")),
            format!("{{\"name\": \"one\", \"grid\": {json}}}"),
            json.replace('1', "true").replace('0', "false").replace(',', ",\n  "),
            json,
            format!("[{}]", lines(&plain("#", " "), "\"", "", "\",")),
            format!("maze = [\n{}]", lines(&strings, "    [", ", ", "],")),
            format!("int maze[][99] = {{\n{}}};", lines(&numbers, "{", ",", "},")),
            lines(&plain("██", "  "), "", "", ""),
            lines(&plain("#", " "), "", " ", ""),
            lines(&plain("#", " "), "    ", "", ""),
            lines(&plain("#", "."), "", "", "\n"),
        ] {
            assert_eq!(one(&text), MarkedMaze::corner_to_corner(tile_maze(&tiles)), "{text}");
        }
    }
}

#[test]
fn ends_come_from_marks_then_gaps_then_corners() {
    let ends = |text: &str| {
        let marked = one(text.replace('/', "\n"));
        [marked.start()].iter().chain(marked.goals()).map(Room::to_string).collect::<String>()
    };
    assert_eq!(ends("#.###/#E.S#/###.#"), "(3, 1)(1, 1)");
    assert_eq!(ends("#.###/#...#/###.#"), "(1, 0)(3, 2)");
    assert_eq!(ends("#####/    #/# # #/#/#####"), "(0, 1)(4, 3)");
    assert_eq!(ends("#####/#.S../#####"), "(2, 1)(4, 1)");
    assert_eq!(ends("#####/#...#/#####"), "(1, 1)(3, 1)");
    assert_eq!(ends("#####/#..S#/#####"), "(3, 1)(1, 1)");
    assert_eq!(ends("######/#GS.G#/######"), "(2, 1)(1, 1)(4, 1)");
    assert_eq!(ends("######/#X.A.#/######"), "(3, 1)(1, 1)");
    assert_eq!(ends("#######/#SXX..#/#######"), "(1, 1)(5, 1)");
    assert_eq!(ends("%%%%%%/% . P%/%%%%%%"), "(4, 1)(2, 1)");
    assert_eq!(ends("S.E"), "(0, 0)(2, 0)");
}

#[test]
fn walls_and_closed_pockets_are_never_a_start_or_a_goal() {
    let marked = one("#######\n#.#...#\n###...#\n#...###\n#...#.#\n#######\n");
    assert_eq!((marked.start(), marked.goals()), (Room::new(3, 1), &[Room::new(3, 4)][..]));
    let wall = Room::new(2, 1);
    assert_eq!(marked.clone().with_start(wall), Err(PuzzleError::Solid(wall)));
    assert_eq!(marked.clone().with_goals(vec![wall]), Err(PuzzleError::Solid(wall)));
    assert_eq!(Puzzle::new(marked.maze().clone(), wall, wall), Err(PuzzleError::Solid(wall)));
    assert_eq!(Statistics::measure(&marked, 1, Seed::new(0)).unreachable, 2);
}

#[test]
fn a_guess_is_noted_with_the_flag_that_settles_it() {
    let with = |reader: Reader, text: &str| reader.parse(text.as_bytes()).unwrap().remove(0);
    let either = "S,1,1\n0,0,1\n1,0,E\n";
    assert_noted(either, "1 is read as a wall and 0 as floor: for the opposite, add --wall 0");
    let opposite = with(Reader::new().wall("0"), either);
    assert!(opposite.notes.is_empty() && opposite.maze.maze().is_solid(Room::new(0, 1)));
    assert!(one(either).maze().is_solid(Room::new(1, 0)));
    assert_noted("1 0 0\n1 1 0\n0 1 1\n", "0 is read as a wall");

    let water = "#####\n#S~E#\n#...#\n#####\n";
    assert_noted(water, "also read as floor: ~");
    assert_eq!((steps(water), with(Reader::new().wall("#~"), water).maze.solve().unwrap().steps()), (2, 4));
    assert!(
        Reader::new().wall("%").parse(water.as_bytes()).unwrap_err().to_string().contains("no such tile")
    );

    let wide = "########\n##S E ##\n########\n";
    assert_noted(wide, "--tile-size 1");
    assert_eq!(
        (steps(wide), with(Reader::new().tile_size(NonZeroU32::MIN), wide).maze.solve().unwrap().steps()),
        (1, 2)
    );
    assert_noted("S,error,0\n0,1,0\n0,0,E\n", "also read as floor: error");
    assert_noted("S # \n  E \n", "the spaces at the end of every row");
    assert_noted("3 5\n#####\n#S.E#\n#####\n", "line 1 is not part of a maze");
    assert!(load("#####\n#S.E#\n#####\n").notes.is_empty());
}

#[test]
fn a_broken_grid_gets_its_line_and_cause() {
    assert_refused("#####\n#S.#\n#..E#\n#####\n", "line 2: the row has 4 tiles, but the first row has 5");
    assert_refused("#####\n#S  #\n#   E#\n#####\n", "line 3: the row has 6 tiles");
    assert_refused("0,1,0\n0,1,0,0,1\n0,1,0,0,1\n", "line 2: the row has 5 tiles");
    assert_refused("[[0,1,0],\n[0,1,0],\n[0,1]]", "line 3: the row has 2 tiles");
    assert_refused("[[0,1,0],\n[0,1,0],\n[0,1", "not closed");
    assert_refused("###\n###\n", "every tile is a wall");
    assert_refused("#.#\n".repeat(10_001), "at most 10000");
    assert_refused(format!("{}\n", "#.".repeat(5001)).repeat(3), "at most 10000");
}

#[test]
fn rooms_are_written_as_tiles_with_twice_the_steps() {
    let corridor = one("3 1 2 0 0 0 d57");
    assert_eq!(written(Format::Tiles, &corridor), b"#######\n#E...S#\n#######\n");
    assert_eq!(written(Format::Csv, &corridor), b"1,1,1,1,1,1,1\n1,E,0,0,0,S,1\n1,1,1,1,1,1,1\n");
    assert_eq!(written(Format::Csv, &one("2 1 0 0 1 0 d7")), b"1,1,1,1,1\n1,0,0,0,1\n1,1,1,1,1\n");
    let mut solved = Vec::new();
    Format::Tiles.write(&corridor, Some(&corridor.solve().unwrap()), &mut solved).unwrap();
    assert_eq!(solved, b"#######\n#EoooS#\n#######\n");

    let mut all = Vec::new();
    for marked in built_mazes() {
        let expected = 2 * marked.solve().unwrap().steps();
        // The picture has an entrance and an exit in its border.
        let found =
            [Format::Tiles, Format::Csv, Format::Pixels].map(|format| steps(written(format, &marked)));
        assert_eq!(found, [expected, expected, expected + 2]);
        all.extend(
            [Format::Tiles, Format::Tiles, Format::Text].map(|format| written(format, &marked)).concat(),
        );
    }
    assert_eq!(parse(&all).unwrap().len(), 3 * built_mazes().count());
}

#[test]
fn any_tile_grid_that_is_written_reads_back() {
    for seed in 0..600 {
        let rng = &mut Seed::new(seed).rng();
        let size = Size::new(3 + rng.below(9) as u32, 3 + rng.below(7) as u32).unwrap();
        let (start, goal) = (size.room(rng.below(size.area())), size.room(rng.below(size.area())));
        let density = 0.6 * rng.fraction();
        let walls: Vec<bool> =
            size.rooms().map(|tile| tile != start && tile != goal && rng.fraction() < density).collect();
        let maze = Maze::from_tiles(size, |tile| walls[size.index(tile)]);
        let marked =
            MarkedMaze::corner_to_corner(maze).with_start(start).unwrap().with_goals(vec![goal]).unwrap();
        for format in [Format::Tiles, Format::Csv, Format::Pixels]
            .into_iter()
            .filter(|format| format.keeps_start_and_goal(&marked))
        {
            let mut file = Vec::new();
            let route = marked.solve().ok().filter(|_| format != Format::Csv && seed % 2 == 0);
            format.write(&marked, route.as_ref(), &mut file).unwrap();
            assert_eq!(one(&file), marked, "{}", String::from_utf8_lossy(&file));
        }
    }
}

#[test]
fn wall_bits_are_read_in_any_order() {
    for marked in built_mazes() {
        let size = marked.size();
        let rows = |digit: &dyn Fn(u8) -> String| -> String {
            let row = |y| {
                (0..size.width())
                    .map(|x| digit(marked.maze().walls(Room::new(x, y)).bits()))
                    .collect::<String>()
            };
            (0..size.height()).map(|y| row(y) + "\n").collect()
        };
        assert_eq!(one(rows(&|bits| format!("{bits:x}"))), marked);
        assert_eq!(one(rows(&|bits| format!("{} ", bits.reverse_bits() >> 4))), marked);
        assert_eq!(one(rows(&|bits| format!("{:X}", 15 - bits))), marked);
        let stated = one(rows(&|bits| format!("{bits:X}")) + "\n1,2\n3,0\nEENN\n");
        assert_eq!((stated.start(), stated.goals()), (Room::new(1, 2), &[Room::new(3, 0)][..]));
    }
}

#[test]
fn any_two_marks_are_the_ends_and_corners_are_not_taken_beside_others() {
    let steps = |text: &str| steps(text.replace('/', "\n"));
    assert_eq!(steps("########/#.@@...#/#.@@..$#/#.....$#/########"), 3);
    assert_eq!(steps("########/#SS....#/#SS..EE#/#....EE#/########"), 3);
    assert_eq!(steps("#######/#..S.?#/#.....#/#######"), 2);
    assert_eq!(steps("#######/#.?...#/#....../#######"), 5);
    for text in [
        "#######/#..?..#/#.....#/#######",
        "#######/#.?.!.#/#..$..#/#######",
        "#######/#S.?.!#/#.....#/#######",
    ] {
        let text = text.replace('/', "\n");
        assert_refused(&text, "is marked ?");
        assert!(Reader::new().keep_unclear_ends().parse(text.as_bytes()).unwrap()[0].unclear_ends.is_some());
    }
}

#[test]
fn a_line_of_an_unknown_symbol_is_crossed_only_when_the_user_says_so() {
    let text = "#######\n#S....#\n#.....#\n#====.#\n#.....#\n#E....#\n#######\n";
    assert_refused(text, "would cross a line of =");
    let with_walls = |walls: &str| {
        Reader::new().wall(walls).parse(text.as_bytes()).unwrap()[0].maze.solve().unwrap().steps()
    };
    assert_eq!([with_walls("#"), with_walls("#="), steps(text.replace('=', "-"))], [4, 12, 12]);
    assert_eq!(steps("#######\n#S***E#\n#.....#\n#######\n"), 4);
}

#[test]
fn a_line_that_does_not_fit_is_never_a_row() {
    let grid = "#######\n#S  # #\n### # #\n#      \n#######\n";
    for header in ["E\n", "B 12\n", "1 2 3 4\n", "(1,1) -> E\n"] {
        assert_eq!(
            [one(format!("{header}{grid}")), one(format!("{grid}{header}"))],
            [one(grid), one(grid)],
            "{header}"
        );
    }
    assert_refused(grid.replace("### # #\n", "### # #\nB -12\n"), "line 4: this line does not fit");
    assert_eq!(steps("#######\n#S# # #\n# # # #\n\n### # #\n#E  # #\n#######\n"), 8);
}
