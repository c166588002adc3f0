//! Random mazes in random styles. Each must be read rightly or be refused, and few may be refused.
//!
//! `MAZE_STYLES=5000 cargo test -p labyrinth-maze styles -- --nocapture` tries more, and prints the counts.

use std::ops::Range;

use image::imageops::{self, FilterType};
use image::{ImageFormat, Rgb, RgbImage};
use labyrinth_maze::formats::{Contents, Reader};
use labyrinth_maze::{MarkedMaze, Maze, MazeSpec, Rng, Room, Seed, Size};

use crate::canvas::{self, BLACK, Colour, WHITE, any, between};
use crate::{tile_maze, wall_tiles};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ends {
    Gaps,
    Marks,
    Corners,
}

/// A maze with a tile for each room, wall and post, and the two tiles that are its ends.
struct Plan {
    rooms: Maze,
    tiles: Vec<Vec<bool>>,
    kind: Ends,
    ends: [(usize, usize); 2],
}

impl Plan {
    fn new(rng: &mut Rng) -> Self {
        let (width, height) = (4 + rng.below(11), 4 + rng.below(9));
        let algorithm = any(rng, &["dfs", "prim", "wilson", "kruskal", "division", "sidewinder"]);
        let spec = MazeSpec::new(algorithm.parse().unwrap(), Size::new(width as u32, height as u32).unwrap());
        let rooms = spec.braided(any(rng, &[0.0, 0.0, 0.3])).maze(Seed::new(rng.bits()));
        let (mut tiles, kind) = (
            wall_tiles(&rooms),
            any(rng, &[Ends::Gaps, Ends::Gaps, Ends::Marks, Ends::Marks, Ends::Corners]),
        );
        let is_upright = rng.below(2) == 0;
        let mut odd = |range: Range<usize>| 2 * (range.start + rng.below(range.len())) + 1;
        let ends = match kind {
            Ends::Gaps if is_upright => [(odd(0..width), 0), (odd(0..width), 2 * height)],
            Ends::Gaps => [(0, odd(0..height)), (2 * width, odd(0..height))],
            Ends::Marks => {
                [(odd(0..width), odd(0..height / 2 - 1)), (odd(0..width), odd(height / 2..height))]
            }
            Ends::Corners => [(1, 1), (2 * width - 1, 2 * height - 1)],
        };
        ends.iter().for_each(|&(x, y)| tiles[y][x] = false);
        Self { rooms, tiles, kind, ends }
    }

    fn answer(&self, as_tiles: bool) -> MarkedMaze {
        let (maze, size) =
            (if as_tiles { tile_maze(&self.tiles) } else { self.rooms.clone() }, self.rooms.size());
        let [start, goal] = self.ends.map(|(x, y)| match (x as u32, y as u32) {
            (x, y) if as_tiles => Room::new(x, y),
            (x, y) => Room::new((x / 2).min(size.width() - 1), (y / 2).min(size.height() - 1)),
        });
        MarkedMaze::corner_to_corner(maze).with_start(start).unwrap().with_goals(vec![goal]).unwrap()
    }
}

/// A file, and what it holds.
struct Case {
    file: Vec<u8>,
    style: String,
    answer: MarkedMaze,
    /// Whether a point of a picture lies well inside a wall, or outside the maze.
    is_forbidden: Box<dyn Fn([f64; 2]) -> bool>,
}

fn picture(rng: &mut Rng) -> Case {
    const PALETTES: [[Colour; 2]; 8] = [
        [BLACK, WHITE],
        [BLACK, WHITE],
        [BLACK, WHITE],
        [[20, 30, 110], [240, 230, 200]],
        [[90, 90, 90], WHITE],
        [[120, 60, 20], [250, 245, 225]],
        [[0, 90, 40], [225, 225, 225]],
        [WHITE, [15, 15, 25]],
    ];
    let (plan, [wall_colour, floor]) = (Plan::new(rng), any(rng, &PALETTES));
    let (as_tiles, scale) = (rng.below(3) == 0, if rng.below(3) == 0 { between(rng, 0.7, 1.8) } else { 1.0 });
    let quality = (rng.below(5) < 2).then(|| 35 + rng.below(61) as u8);
    let is_exact = scale == 1.0 && quality.is_none();
    let room = (if !as_tiles {
        9 + rng.below(22)
    } else if is_exact {
        1 + rng.below(10)
    } else {
        6 + rng.below(9)
    }) as f64;
    let wall = if as_tiles { room } else { (1 + rng.below(room as usize * 2 / 5)) as f64 };
    let (is_smooth, has_title) = (!as_tiles && rng.below(4) == 0, room >= 6.0 && rng.below(5) == 0);
    let pitch = room + wall + if is_smooth { rng.fraction() } else { 0.0 };
    let [left, mut top, right, bottom] = match rng.below(3) {
        0 => [0.0; 4],
        1 => [1.0 + rng.below(25) as f64; 4],
        _ => [(); 4].map(|()| (rng.below(2) * rng.below(30)) as f64),
    };
    top += if has_title { 28.0 } else { 0.0 };

    let edge = move |tile: usize, margin: f64| margin + (tile / 2) as f64 * pitch + (tile % 2) as f64 * wall;
    let bounds =
        move |(x, y): (usize, usize)| [[edge(x, left), edge(y, top)], [edge(x + 1, left), edge(y + 1, top)]];
    let [_, far] = bounds((plan.tiles[0].len() - 1, plan.tiles.len() - 1));
    let mut image =
        RgbImage::from_pixel((far[0] + right).ceil() as u32, (far[1] + bottom).ceil() as u32, Rgb(floor));
    let mut colours = [[230, 20, 20], [30, 200, 60], [40, 90, 255], [255, 200, 0], [230, 0, 230]];
    rng.shuffle(&mut colours);
    let is_dot = room >= 9.0 && rng.below(2) == 0;
    for (&end, colour) in plan.ends.iter().zip(colours).filter(|_| plan.kind == Ends::Marks) {
        let [from, to] = bounds(end);
        match is_dot {
            true => canvas::line(
                &mut image,
                [[0, 1].map(|axis| from[axis].midpoint(to[axis])); 2],
                0.7 * room,
                colour,
            ),
            false => canvas::rectangle(&mut image, [from, to], colour),
        }
    }
    let all_tiles = (0..plan.tiles.len()).flat_map(|y| (0..plan.tiles[0].len()).map(move |x| (x, y)));
    let mut walls = Vec::new();
    for (x, y) in all_tiles.filter(|&(x, y)| plan.tiles[y][x]) {
        // Each piece reaches over the next, so that smoothing leaves no seams.
        for (x2, y2) in [(x, y), (x + 1, y), (x, y + 1)] {
            if plan.tiles.get(y2).and_then(|row| row.get(x2)) == Some(&true) {
                walls.push([bounds((x, y))[0], bounds((x2, y2))[1]]);
            }
        }
    }
    walls.iter().for_each(|&piece| canvas::rectangle(&mut image, piece, wall_colour));
    for letter in (0..rng.below(4) + 3).filter(|_| has_title) {
        let x = left + 4.0 + 10.0 * letter as f64;
        canvas::line(&mut image, [[x, 5.0], [x, 15.0]], 1.5, wall_colour);
        canvas::line(&mut image, [[x, 5.0], [x + 5.0, 5.0 + 10.0 * rng.fraction()]], 1.5, wall_colour);
    }

    // The nearest pixel would drop thin lines from a smaller picture.
    let filters = [FilterType::Triangle, FilterType::CatmullRom, FilterType::Lanczos3, FilterType::Nearest];
    let filter = any(rng, &filters[..if scale < 1.0 { 3 } else { 4 }]);
    let before = [image.width(), image.height()].map(f64::from);
    let after = before.map(|length| (length * scale).round());
    let image = imageops::resize(&image, after[0] as u32, after[1] as u32, filter);
    let format = any(rng, &[ImageFormat::Png, ImageFormat::Png, ImageFormat::Bmp, ImageFormat::WebP]);
    Case {
        file: quality
            .map_or_else(|| canvas::encoded(&image, format), |quality| canvas::jpeg(&image, quality)),
        style: format!(
            "{:?}, wall {wall}, pitch {pitch:.1}, {wall_colour:?}, scale {scale:.2}, JPEG {quality:?}, title {has_title}",
            plan.kind
        ),
        answer: plan.answer(as_tiles),
        is_forbidden: Box::new(move |point| {
            let point = [0, 1].map(|axis| point[axis] * before[axis] / after[axis]);
            let is_in =
                |[from, to]: [[f64; 2]; 2]| (0..2).all(|axis| (from[axis]..to[axis]).contains(&point[axis]));
            !is_in([[left - 1.0, top - 1.0], far.map(|at| at + 1.0)]) || walls.iter().copied().any(is_in)
        }),
    }
}

fn text(rng: &mut Rng) -> Case {
    let plan = Plan::new(rng);
    // A post, a wall across, a wall upright and the floor. Only the last two styles are rooms.
    let styles = [
        "###.",
        "### ",
        "XXX ",
        "xxx.",
        "%%% ",
        "███ ",
        "1110",
        "&&&.",
        "*-| ",
        "#-| ",
        "#-|.",
        "#=! ",
        "+-| ",
        "+-| ",
    ];
    let style = rng.below(styles.len());
    let [post, across, upright, floor] = styles[style].chars().collect::<Vec<_>>()[..] else {
        unreachable!()
    };
    let pairs = ["SE", "AB", "sg", "o*", "@$", "23", "MC", "S?", "RT", "><", "☺★", "QQ"];
    let usable: Vec<&str> = pairs.into_iter().filter(|pair| !pair.contains(post)).collect();
    let marks: Vec<char> = any(rng, &usable).chars().collect();
    let room_width = if post == '+' { 1 + rng.below(3) } else { 1 };

    let mut lines = Vec::new();
    for (y, row) in plan.tiles.iter().enumerate() {
        let piece = |(x, &is_wall): (usize, &bool)| {
            let symbol = match (plan.ends.iter().position(|&end| end == (x, y)), x % 2, y % 2) {
                (Some(end), ..) if plan.kind == Ends::Marks => return format!("{:^room_width$}", marks[end]),
                _ if !is_wall => floor,
                (_, 0, 0) => post,
                (_, _, 0) => across,
                _ => upright,
            };
            symbol.to_string().repeat(if x % 2 == 1 { room_width } else { 1 })
        };
        lines.push(row.iter().enumerate().map(piece).collect::<String>() + "\n");
    }
    let (width, height) = (plan.tiles[0].len(), plan.tiles.len());
    let answer = plan.answer(post != '+');
    let headers = [
        format!("{width} {height}\n"),
        format!("{width}x{height}\n"),
        format!("{height}\n{width}\n"),
        format!("2\n1 3 -7\n{} 5 -2\n", rng.below(20)),
        "Level 3: The Cellar\n".to_owned(),
        format!("S={} E={}\n", answer.start(), answer.goals()[0]),
        format!("B {}\n", rng.below(99)),
        "E\n".to_owned(),
        format!("[{width}, {height}]\n"),
        "; v1.2\n".to_owned(),
    ];
    let mut extra = |one_in: usize| {
        if rng.below(one_in) == 0 { headers[rng.below(headers.len())].clone() } else { String::new() }
    };
    let mut file = [extra(2), lines.concat(), extra(5)].concat();
    if rng.below(2) == 0 {
        file = file.lines().map(|line| line.trim_end().to_owned() + "\r\n").collect();
    }
    Case { style: format!("\n{file}"), file: file.into(), answer, is_forbidden: Box::new(|_| true) }
}

/// `Ok(None)` if the file is read rightly, `Ok` with the cause if it gets no steps, and `Err` if it is misread.
fn judge(case: &Case) -> Result<Option<String>, String> {
    let ends = |marked: &MarkedMaze| {
        [marked.start()].iter().chain(marked.goals()).copied().collect::<std::collections::HashSet<_>>()
    };
    match Reader::new().open_stream(&case.file[..], "file") {
        Ok(Contents::Mazes(mazes)) => match &mazes[..] {
            [one] if one.maze.maze() == case.answer.maze() && ends(&one.maze) == ends(&case.answer) => {
                Ok(None)
            }
            _ => Err(format!(
                "{} mazes; {}, {}, {:?}",
                mazes.len(),
                mazes[0].format,
                mazes[0].maze.size(),
                [&mazes[0].start_reason, &mazes[0].goal_reason]
            )),
        },
        Ok(Contents::FreeSpace(space)) => match space.solve(None, &[]) {
            Ok(route) if canvas::along(&route.stroke.points).into_iter().any(&case.is_forbidden) => {
                Err("the route crosses a wall".to_owned())
            }
            _ => Ok(Some(space.notes().join(" "))),
        },
        Err(error) => Ok(Some(error.to_string())),
    }
}

fn check(name: &str, usual_count: u64, invent: fn(&mut Rng) -> Case) {
    let count = std::env::var("MAZE_STYLES").map_or(usual_count, |count| count.parse().unwrap());
    let (mut wrong, mut refused) = (Vec::new(), Vec::new());
    for number in 0..count {
        let case = invent(&mut Seed::new(26).derive(name, number).rng());
        let (list, cause) = match judge(&case) {
            Ok(None) => continue,
            Ok(Some(cause)) => (&mut refused, cause),
            Err(reading) => (&mut wrong, reading),
        };
        let path = format!("{}/{name}-{number}", env!("CARGO_TARGET_TMPDIR"));
        std::fs::write(&path, &case.file).unwrap();
        list.push(format!("{name}-{number}: {cause}; {}, {}", case.answer.size(), case.style));
    }
    println!(
        "{name}: {count} files, {} misread, {} without steps\n{}",
        wrong.len(),
        refused.len(),
        refused.join("\n")
    );
    assert!(wrong.is_empty(), "misread, and saved in target/tmp:\n{}", wrong.join("\n"));
    assert!(50 * refused.len() as u64 <= count, "over 2% are not read");
}

#[test]
fn pictures_are_read_rightly_or_not_at_all() {
    check("picture", 700, picture);
}

#[test]
fn texts_are_read_rightly_or_not_at_all() {
    check("text", 3000, text);
}
