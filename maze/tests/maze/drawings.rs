//! Drawings with walls between the rooms, as other programs make them.

use labyrinth_maze::formats::{Format, Reader, parse};
use labyrinth_maze::{Direction, MarkedMaze, MazeSpec, Room, Seed, Size};

use crate::{assert_noted, built_mazes, load, one, wall_tiles, written};

/// `posts` has a character for each set of walls that meet: top 1, right 2, bottom 4, left 8.
struct Style {
    posts: &'static str,
    walls: [char; 2],
    room_width: usize,
    room_height: usize,
}

const PLUS: &str = "++++++++++++++++";
const BOX: &str = " ╵╶└╷│┌├╴┘─┴┐┤┬┼";

fn styles() -> Vec<Style> {
    let style = |posts, walls, room_width, room_height| Style { posts, walls, room_width, room_height };
    let mut styles = vec![
        style(" ++++|++++-+++++", ['-', '|'], 3, 1),
        style(PLUS, ['-', '|'], 5, 2),
        style(" │─└││┌├─┘─┴┐┤┬┼", ['─', '│'], 1, 1),
        style(" ║═╚║║╔╠═╝═╩╗╣╦╬", ['═', '║'], 3, 1),
        style(BOX, ['─', '│'], 5, 2),
    ];
    styles.extend(
        (1..=8).flat_map(|width| [style(PLUS, ['-', '|'], width, 1), style(BOX, ['─', '│'], width, 1)]),
    );
    styles.extend([0, 1, 3].map(|width| style(BOX, ['─', '│'], width, 0)));
    styles
}

fn draw(tiles: &[Vec<bool>], style: &Style, label: impl Fn(usize) -> String) -> String {
    let is_wall = |x: usize, y: usize| tiles.get(y).and_then(|row| row.get(x)) == Some(&true);
    let mut text = String::new();
    for (y, row) in tiles.iter().enumerate() {
        let piece = |(x, &wall): (usize, &bool)| match (x % 2, y % 2) {
            (0, 0) => {
                let arms = [
                    is_wall(x, y.wrapping_sub(1)),
                    is_wall(x + 1, y),
                    is_wall(x, y + 1),
                    is_wall(x.wrapping_sub(1), y),
                ];
                style
                    .posts
                    .chars()
                    .nth(arms.iter().rev().fold(0, |set, &arm| 2 * set + usize::from(arm)))
                    .unwrap()
                    .to_string()
            }
            (_, 0) => (if wall { style.walls[0] } else { ' ' }).to_string().repeat(style.room_width),
            (0, _) => (if wall { style.walls[1] } else { ' ' }).to_string(),
            _ => format!("{:^1$.1$}", label(y / 2 * (row.len() / 2) + x / 2), style.room_width),
        };
        let line: String = row.iter().enumerate().map(piece).collect();
        text += &format!("{}\n", line.trim_end()).repeat(if y % 2 == 0 { 1 } else { style.room_height });
    }
    text
}

#[test]
fn any_room_size_in_plain_or_box_characters() {
    for (marked, style) in
        built_mazes().flat_map(|marked| styles().into_iter().map(move |style| (marked.clone(), style)))
    {
        let text = draw(&wall_tiles(marked.maze()), &style, |_| String::new());
        assert_eq!(one(&text), marked, "{text}");
    }
}

#[test]
fn the_rooms_behind_two_gaps_are_the_ends() {
    for marked in built_mazes() {
        let (right, bottom) = (marked.size().width() - 1, marked.size().height() - 1);
        let (last_column, last_row) = (2 * right as usize + 2, 2 * bottom as usize + 2);
        for (gaps, start, goal) in [
            ([(3, 0), (1, last_row)], Room::new(1, 0), Room::new(0, bottom)),
            ([(0, 1), (last_column, last_row - 1)], Room::new(0, 0), Room::new(right, bottom)),
            ([(0, 3), (last_column, 3)], Room::new(0, 1), Room::new(right, 1)),
        ] {
            let mut tiles = wall_tiles(marked.maze());
            gaps.into_iter().for_each(|(x, y)| tiles[y][x] = false);
            // A row with no wall at all can look like the space between two drawings. It has its own test.
            if tiles.iter().any(|row| !row.contains(&true)) {
                continue;
            }
            let expected = marked.clone().with_start(start).unwrap().with_goals(vec![goal]).unwrap();
            for style in styles() {
                let text = draw(&tiles, &style, |_| String::new());
                assert_eq!(one(&text), expected, "{text}");
            }
        }
    }
}

#[test]
fn a_row_without_any_wall_is_a_blank_line() {
    let plain = "+-+-+-+-+\n| | | | |\n+ + + + +\n\n+ +-+ + +\n|   | | |\n+-+-+-+-+\n";
    let boxed = "┌─┬─┬─┬─┐\n│ │ │ │ │\n╵ ╵ ╵ ╵ ╵\n\n╷ ╶─┐ ╷ ╷\n│   │ │ │\n└───┴─┴─┘\n";
    for text in [plain, boxed] {
        assert_eq!(one(text), one("4 3 0 1 3 1 bbbb8402c7ee"), "{text}");
    }
}

#[test]
fn labels_and_drawn_paths_are_not_walls_or_marks() {
    let labels: [&dyn Fn(usize) -> String; 4] = [
        &|room| room.to_string(),
        &|room| char::from(b'A' + (room % 26) as u8).to_string(),
        &|room| format!("B{}", room % 10),
        &|room| ["*", "o", "X", "→", "", ".", "v", "é"][room % 8].to_owned(),
    ];
    for marked in built_mazes() {
        for (posts, walls) in [(PLUS, ['-', '|']), (BOX, ['─', '│'])] {
            for label in labels {
                let text = draw(
                    &wall_tiles(marked.maze()),
                    &Style { posts, walls, room_width: 3, room_height: 1 },
                    label,
                );
                assert_eq!(one(&text), marked, "{text}");
            }
        }
    }
    let through_doors = "\
+ | +---+---+
| +---+ |   |
+---+ | +   +
|     +-------
+---+---+---+
";
    assert_eq!(one(through_doors), one("3 2 0 0 2 1 d3bd46"));
}

#[test]
fn marks_stand_in_rooms_or_in_gaps() {
    let expected = one("3 2 2 0 0 1 d3bd46");
    for text in [
        "+--+--+--+\n|     |A |\n+--+  +  +\n|B       |\n+--+--+--+\n",
        "+--+--+S +\n|     |  |\n+--+  +  +\nE        |\n+--+--+--+\n",
        ".--.--.--.\n|     | P|\n:--:  :  :\n|X       |\n:--:--:--.\n",
        " _____\n|_  |S|\n _____|\n",
    ] {
        assert_eq!(one(text), expected, "{text}");
    }
}

#[test]
fn underscores_are_the_walls_below_the_rooms() {
    for marked in built_mazes() {
        let tiles = wall_tiles(marked.maze());
        let mut text = format!(" {}\n", "_".repeat(tiles[0].len() - 2));
        for [rooms, below] in tiles[1..].as_chunks().0 {
            let piece = |x: usize| {
                if x.is_multiple_of(2) && rooms[x] {
                    '|'
                } else if below[x] {
                    '_'
                } else {
                    ' '
                }
            };
            text.extend((0..rooms.len()).map(piece).chain(['\n']));
        }
        assert_eq!(one(&text), marked, "{text}");
    }
}

#[test]
fn drawings_with_gaps_follow_one_another() {
    let open = "+  +--+--+\n|     |  |\n+--+  +  +\n|        |\n+--+--+  +\n";
    for between in ["", "\n", "Second\n", "\n2\n"] {
        assert_eq!(parse(format!("{open}{between}{open}").as_bytes()).unwrap(), [one(open), one(open)]);
    }
}

#[test]
fn a_micromouse_maze_with_plus_posts_is_recognised_or_hinted_at() {
    let size = Size::new(16, 16).unwrap();
    let mut maze = MazeSpec::new("dfs".parse().unwrap(), size).maze(Seed::new(1));
    let ordinary = written(Format::Text, &MarkedMaze::corner_to_corner(maze.clone()));
    assert_eq!(one(&ordinary).start(), Room::new(0, 0));
    assert_noted(&ordinary, "add --ends micromouse");
    let from_mms = Reader::new().open_stream(&ordinary[..], "final.MAP").unwrap().into_mazes().unwrap();
    assert_eq!(from_mms[0].maze, MarkedMaze::micromouse(maze.clone()));

    let centre = MarkedMaze::micromouse(maze.clone()).goals().to_vec();
    for (room, side) in centre.iter().flat_map(|&room| Direction::ALL.map(|side| (room, side))) {
        let is_inside = centre.contains(&size.neighbour(room, side).unwrap());
        if is_inside || (room, side) == (centre[0], Direction::Up) {
            maze.open(room, side)
        } else {
            maze.close(room, side)
        }
    }
    maze.open(Room::new(0, 15), Direction::Up);
    maze.close(Room::new(0, 15), Direction::Right);
    let contest = MarkedMaze::micromouse(maze.clone());
    let text = String::from_utf8(written(Format::Text, &contest)).unwrap().replace('o', "+");
    assert_eq!(load(&text).maze, contest);
    assert_noted(&text, "add --ends corners");
    let corners = MarkedMaze::corner_to_corner(maze);
    assert_eq!(one(written(Format::Text, &corners)), corners);
}
