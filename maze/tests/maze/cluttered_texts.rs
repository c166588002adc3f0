//! Texts with more in them than a maze, or with damage from an editor or a terminal.

use labyrinth_maze::formats::{Format, parse};
use labyrinth_maze::{MarkedMaze, Room};

use crate::{assert_noted, assert_refused, built_mazes, one, steps, tile_maze, wall_tiles, written};

fn rows_of(tiles: &[Vec<bool>]) -> Vec<String> {
    tiles.iter().map(|row| row.iter().map(|&is_wall| if is_wall { '#' } else { ' ' }).collect()).collect()
}

/// With S and E in two rooms that are no corners.
fn marked_rows(marked: &MarkedMaze) -> Vec<String> {
    let mut rows = rows_of(&wall_tiles(marked.maze()));
    rows[3].replace_range(3..4, "S");
    rows[5].replace_range(7..8, "E");
    rows
}

fn changed(rows: &[String], change: impl Fn(usize, &str) -> String) -> String {
    rows.iter().enumerate().map(|(y, row)| change(y, row) + "\n").collect()
}

fn drawing(marked: &MarkedMaze) -> String {
    String::from_utf8(written(Format::Text, marked)).unwrap()
}

#[test]
fn signs_beside_two_gaps_name_the_ends_and_the_margin_is_no_way() {
    for marked in built_mazes() {
        for is_left in [true, false] {
            let mut tiles = wall_tiles(marked.maze());
            let (x, low) = (if is_left { 0 } else { tiles[0].len() - 1 }, tiles.len() - 2);
            (tiles[1][x], tiles[low][x]) = (false, false);
            let [goal, start] = [1, low].map(|y| Room::new(x as u32, y as u32));
            let expected = MarkedMaze::corner_to_corner(tile_maze(&tiles));
            let expected = expected.with_start(start).unwrap().with_goals(vec![goal]).unwrap();
            let arrows = if is_left { ["->", "<-"] } else { ["<-", "->"] };
            for [way_in, way_out] in [["S", "E"], ["A ", "B "], arrows, ["in", "out"], ["Start:", "Finish:"]]
            {
                let text = changed(&rows_of(&tiles), |y, row| {
                    let sign = [(low, way_in), (1, way_out)].into_iter().find(|sign| sign.0 == y);
                    let sign = sign.map_or("", |sign| sign.1);
                    if is_left { format!("{sign:>8}{row}") } else { format!("{row}{sign}") }
                });
                assert_eq!(one(&text), expected, "{text}");
            }
        }
    }
}

#[test]
fn notes_beside_the_rows_are_no_tiles() {
    for rows in built_mazes().map(|marked| marked_rows(&marked)) {
        for note in ["  <- start here", "   S = start", "  # is a wall", " (7)"] {
            for noted in [0, 1, 3, 4] {
                let text = changed(&rows, |y, row| format!("{row}{}", if y == noted { note } else { "" }));
                assert_eq!(one(&text), one(rows.join("\n")), "{text}");
                assert_noted(&text, "beside the outer wall");
            }
        }
    }
}

#[test]
fn letters_above_the_gaps_open_no_way_along_the_top() {
    for marked in built_mazes() {
        let mut tiles = wall_tiles(marked.maze());
        (tiles[0][1], tiles[0][7]) = (false, false);
        let clean = rows_of(&tiles).join("\n");
        assert_eq!(one(format!(" S     E\n{}", clean.replace('#', "1"))), one(&clean), "{clean}");
    }
}

#[test]
fn numbers_of_lines_are_no_tiles() {
    let numberings: [fn(usize) -> String; 4] = [
        |y| format!("{y}: "),
        |y| format!("{:<3}", y + 1),
        |y| format!("{:6}\t", y + 1),
        |y| format!("{y:2} "),
    ];
    for number in numberings {
        for rows in built_mazes().map(|marked| marked_rows(&marked)) {
            let text = changed(&rows, |y, row| number(y) + row);
            assert_eq!(one(&text), one(rows.join("\n")), "{text}");
        }
        let borderless = ["S..", "##.", "E.."].map(String::from);
        assert_eq!(steps(changed(&borderless, |y, row| number(y) + row)), 6);
    }
}

#[test]
fn tabs_in_a_drawing_stand_for_spaces() {
    for marked in built_mazes().filter(|marked| marked.size().width() > 5) {
        for (clean, stop) in
            [(marked_rows(&marked).join("\n"), 8), (drawing(&marked), 8), (drawing(&marked), 4)]
        {
            let with_tab = |part: &[u8]| {
                let part = str::from_utf8(part).unwrap();
                let has_tab = part.len() == stop && part.ends_with("  ");
                if has_tab { part.trim_end().to_owned() + "\t" } else { part.to_owned() }
            };
            let rows: Vec<String> =
                clean.lines().map(|row| row.as_bytes().chunks(stop).map(with_tab).collect()).collect();
            assert_eq!(one(rows.join("\n")), one(&clean), "{}", rows.join("\n"));
        }
    }
    assert_refused("S.\t.\n.##.\n..#E\n", "line 1: the row has a tab");
}

#[test]
fn colour_codes_are_dropped_unless_they_paint_tiles() {
    for marked in built_mazes() {
        let clean = marked_rows(&marked).join("\n");
        assert_eq!(one(clean.replace('#', "\x1b[38;5;42m#\x1b[0m")), one(&clean));
        assert_eq!(one(drawing(&marked).replace('|', "\x1b[1;34m|\x1b[m")), marked);
        assert_refused(clean.replace('#', "\x1b[47m \x1b[0m"), "colour codes paint blank tiles");
    }
}

#[test]
fn a_title_in_a_box_is_no_maze() {
    for clean in built_mazes().flat_map(|marked| [marked_rows(&marked).join("\n"), drawing(&marked)]) {
        for banner in [
            "################\n# Assignment 2 #\n################\n\n",
            "*************\n*           *\n* Big Mazes *\n*************\n\n",
            "+-----------+\n| Level one |\n+-----------+\n\n",
        ] {
            assert_eq!(one(format!("{banner}{clean}")), one(&clean), "{banner}");
        }
    }
}

#[test]
fn a_line_with_the_size_is_neither_a_row_nor_a_maze() {
    for (header, grid) in [("5 2\n", "..#..\n.....\n"), ("3 4 1\n", "0 1 0\n0 1 0\n0 1 0\n0 0 0\n")] {
        assert_eq!(one(format!("{header}{grid}")), one(grid), "{header}");
    }
}

#[test]
fn corners_are_not_taken_when_the_file_names_other_ends() {
    for marked in built_mazes() {
        let tiles = wall_tiles(marked.maze());
        let (grid, width, height) = (rows_of(&tiles).join("\n"), tiles[0].len(), tiles.len());
        for lines in ["start 5 3\ngoal 7 5", "Start = (5, 3), exit = (7, 5)", "5 3\n7 5", "# source: 3,3"] {
            assert_refused(format!("{width} {height}\n{lines}\n{grid}"), "--start and --goal");
            assert_refused(format!("{grid}\n\n{lines}"), "--start and --goal");
        }
        let corners = format!("{height} {width}\nstart 1 1\nend {} {}\n{grid}", height - 2, width - 2);
        assert_eq!(one(corners), one(&grid));
    }
    assert_refused(r#"{"maze": [[0,0,0],[1,1,0],[0,0,0]], "end": [2,0]}"#, "--start and --goal");
}

#[test]
fn a_row_that_lost_its_leading_spaces_is_refused() {
    let mut refused = [0, 0];
    for marked in built_mazes().filter(|marked| marked.size().width() > 5) {
        let texts = [rows_of(&wall_tiles(marked.maze())).join("\n"), drawing(&marked)];
        for (text, count) in texts.iter().zip(&mut refused) {
            let rows: Vec<String> = text.lines().map(String::from).collect();
            // The exit is in the right wall, and its row keeps its spaces.
            let damaged = changed(&rows, |y, row| match y {
                3 => row[1..].trim_start().to_owned(),
                7 => format!("{} ", &row[..row.len() - 1]),
                _ => row.to_owned(),
            });
            let error = parse(damaged.as_bytes()).expect_err(&damaged).to_string();
            *count += usize::from(error.contains("line 4: ") && error.contains("lost the spaces"));
        }
    }
    assert_eq!(refused, [6, 6]);
}

#[test]
fn a_maze_that_a_line_cuts_in_two_is_refused() {
    for mut rows in built_mazes().map(|marked| marked_rows(&marked)).filter(|rows| rows[0].len() > 20) {
        rows.insert(6, "-- next page --".to_owned());
        assert_refused(rows.join("\n"), "line 7: this line does not fit");
    }
    assert_refused("S\n###### #\n\n #######\n       E\n", "line 3: this blank line");
}

#[test]
fn other_strokes_and_rulers_leave_a_drawing_as_it_is() {
    for marked in built_mazes() {
        let clean = drawing(&marked);
        let ruler = "-".repeat(clean.find('\n').unwrap());
        assert_eq!(one(clean.replace('-', "=")), marked);
        assert_eq!(one(format!("{ruler}\n{clean}{ruler}\n")), marked);
    }
}

#[test]
fn wide_symbols_and_comments_in_an_array_leave_a_grid_as_it_is() {
    for rows in built_mazes().map(|marked| marked_rows(&marked)) {
        let clean = rows.join("\n");
        let wide = clean.replace(' ', "  ").replace('#', "🧱").replace('S', "🐭").replace('E', "🧀");
        assert_eq!(one(wide), one(&clean));
        for sign in ["#", "//"] {
            let array = changed(&rows, |y, row| format!("    \"{row}\",  {sign} row {y}"));
            assert_eq!(one(format!("maze = [\n{array}]")), one(&clean));
        }
    }
}
