//! Pictures, decoded again and compared with their mazes.

use std::io::Cursor;

use labyrinth_maze::formats::parse;
use labyrinth_maze::pictures::Style;
use labyrinth_maze::pictures::sheet::{Difficulty, Paper, Sheet};
use labyrinth_maze::{Algorithm, Direction, MarkedMaze, Maze, MazeSpec, Room, Seed, Size};

const CELL: u32 = 20;

struct Image {
    width: usize,
    pixels: Vec<[u8; 3]>,
}

impl Image {
    fn from_png(bytes: &[u8]) -> Self {
        let mut decoder = png::Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut buffer = vec![0; reader.output_buffer_size().unwrap()];
        let width = reader.next_frame(&mut buffer).unwrap().width as usize;
        Self { width, pixels: buffer.as_chunks().0.to_vec() }
    }

    /// The pixel `(dx, dy)` half rooms away from the room's centre.
    fn at(&self, room: Room, (dx, dy): (i32, i32)) -> [u8; 3] {
        let place = |line: u32, halves: i32| ((line + 1) * CELL).wrapping_add_signed(halves * 10) as usize;
        self.pixels[place(room.y, dy) * self.width + place(room.x, dx)]
    }
}

fn spec(name: &str) -> MazeSpec {
    MazeSpec::new(name.parse().unwrap(), Size::new(7, 5).unwrap())
}

fn marked_maze(name: &str) -> MarkedMaze {
    MarkedMaze::corner_to_corner(spec(name).maze(Seed::new(1)))
}

fn png(style: Style, marked: &MarkedMaze, solved: bool) -> Image {
    let mut bytes = Vec::new();
    style.png(marked, marked.solve().ok().filter(|_| solved).as_ref(), &mut bytes).unwrap();
    Image::from_png(&bytes)
}

#[test]
fn a_png_shows_each_wall_and_the_way() {
    let marked = marked_maze("wilson");
    let image = png(Style::default().cell(CELL), &marked, true);
    let route: Vec<_> = marked.solve().unwrap().rooms().collect();
    for room in marked.size().rooms() {
        for side in Direction::ALL {
            let dark = image.at(room, side.offset()).iter().all(|&channel| channel < 60);
            assert_eq!(dark, marked.maze().walls(room).has(side), "{room} {side}");
        }
        assert_eq!(image.at(room, (0, 0)) != [255; 3], route.contains(&room), "{room}");
    }
}

#[test]
fn heat_darkens_with_distance() {
    let image = png(Style::default().cell(CELL).heat(true), &marked_maze("void"), false);
    let green = |x, y| image.at(Room::new(x, y), (0, 0))[1];
    assert!((1..6).all(|x| green(x, 0) > green(x + 1, 0) && green(x, 1) == green(x + 1, 0)));
}

#[test]
fn every_cell_size_can_be_drawn() {
    let marked = marked_maze("prim");
    for cell in (2..40).chain([500]) {
        let image = png(Style::default().cell(cell).heat(true), &marked, true);
        assert_eq!(image.width / cell as usize, 8, "{cell}");
    }
}

#[test]
fn an_svg_has_a_block_for_each_straight_wall() {
    let mut bytes = Vec::new();
    Style::default().cell(CELL).svg(&marked_maze("void"), None, &mut bytes).unwrap();
    let svg = String::from_utf8(bytes).unwrap();
    assert!(svg.contains(r#"viewBox="0 0 162 122""#), "{svg}");
    assert!(
        svg.contains(r#"d="M10 10h142v2h-142zM10 110h142v2h-142zM10 10h2v102h-2zM150 10h2v102h-2z""#),
        "{svg}"
    );
}

#[test]
fn a_gif_plays_up_to_the_finished_picture() {
    let style = Style::default().cell(CELL).heat(true);
    for name in Algorithm::all().map(Algorithm::name) {
        let (mut bytes, finished) = (Vec::new(), png(style, &marked_maze(name), true));
        style.gif(&spec(name), Seed::new(1), true, &mut bytes).unwrap();
        let mut decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
        let palette: Vec<[u8; 3]> = decoder.global_palette().unwrap().as_chunks().0.to_vec();
        let (mut screen, mut frames) = (vec![[0; 3]; finished.pixels.len()], 0);
        while let Some(frame) = decoder.read_next_frame().unwrap() {
            frames += 1;
            for (y, row) in (usize::from(frame.top)..).zip(frame.buffer.chunks(frame.width.into())) {
                let drawn = (usize::from(frame.left)..)
                    .zip(row)
                    .filter(|&(_, &colour)| Some(colour) != frame.transparent);
                drawn.for_each(|(x, &colour)| screen[y * finished.width + x] = palette[usize::from(colour)]);
            }
        }
        assert!(screen == finished.pixels, "{name}");
        assert!((15..=242).contains(&frames) || name == "void", "{name}: {frames} frames");
    }
}

#[test]
fn every_picture_reads_back() {
    let tiles = parse(b"..#E.\n#.##.\n#S...\n").unwrap().remove(0);
    let games = ["void", "prim", "circle"].map(|name| MarkedMaze::from(spec(name).puzzle(Seed::new(2))));
    let mouse = MarkedMaze::micromouse(
        MazeSpec::new("dfs".parse().unwrap(), Size::new(6, 4).unwrap()).maze(Seed::new(1)),
    );
    for marked in games.into_iter().chain([tiles, mouse]) {
        for cell in (2..14).chain([20, 33]) {
            let route = marked.solve().ok().filter(|_| cell % 3 > 0);
            let style = Style::default().cell(cell).heat(cell % 4 < 2);
            let (mut png, mut svg) = (Vec::new(), Vec::new());
            style.png(&marked, route.as_ref(), &mut png).unwrap();
            style.svg(&marked, route.as_ref(), &mut svg).unwrap();
            assert_eq!(parse(&png).unwrap(), std::slice::from_ref(&marked), "PNG with cells of {cell}");
            assert_eq!(parse(&svg).unwrap(), std::slice::from_ref(&marked), "SVG with cells of {cell}");
        }
    }
    let mut gif = Vec::new();
    Style::default().gif(&spec("wilson"), Seed::new(1), true, &mut gif).unwrap();
    assert_eq!(parse(&gif).unwrap(), [marked_maze("wilson")]);
}

/// The straight lines that each page of a sheet strokes.
fn lines_by_page(pdf: &[u8]) -> Vec<Vec<[f32; 4]>> {
    let text = String::from_utf8_lossy(pdf);
    let pages = text.split("endstream").filter(|part| part.contains("\nBT\n"));
    let lines = |page: &str| {
        let (mut lines, mut path, mut pen) = (Vec::new(), Vec::new(), [0.0; 2]);
        for operation in page.lines() {
            match operation.split(' ').collect::<Vec<_>>()[..] {
                [x, y, "m"] => pen = [x, y].map(|number| number.parse().unwrap()),
                [x, y, "l"] => {
                    let [x, y] = [x, y].map(|number| number.parse().unwrap());
                    path.push([pen[0], pen[1], x, y]);
                    pen = [x, y];
                }
                ["S"] => lines.append(&mut path),
                ["f"] => path.clear(),
                _ => {}
            }
        }
        lines
    };
    pages.map(lines).collect()
}

#[test]
fn a_sheet_draws_the_walls_with_an_entrance_and_an_exit_and_then_the_solution() {
    let marked = marked_maze("wilson");
    let [puzzle, solution] = &lines_by_page(&Sheet::new(spec("wilson"), Seed::new(1)).to_pdf().unwrap())[..]
    else {
        panic!("not two pages")
    };
    let extreme =
        |index: usize, pick: fn(f32, f32) -> f32| puzzle.iter().map(|line| line[index]).reduce(pick).unwrap();
    let (left, top) = (extreme(0, f32::min), extreme(1, f32::max));
    let cell = (extreme(2, f32::max) - left) / 7.0;
    let is_drawn = |lines: &[[f32; 4]], room: Room, (dx, dy): (i32, i32)| {
        let x = left + cell * (room.x as f32 + 0.5 + dx as f32 / 2.0);
        let y = top - cell * (room.y as f32 + 0.5 + dy as f32 / 2.0);
        let is_between =
            |value: f32, one: f32, other: f32| (one.min(other) - 0.1..one.max(other) + 0.1).contains(&value);
        lines.iter().any(|line| is_between(x, line[0], line[2]) && is_between(y, line[1], line[3]))
    };
    let route: Vec<_> = marked.solve().unwrap().rooms().collect();
    for room in marked.size().rooms() {
        for side in Direction::ALL {
            let is_gap = [(marked.start(), Direction::Up), (marked.goals()[0], Direction::Down)]
                .contains(&(room, side));
            assert_eq!(
                is_drawn(puzzle, room, side.offset()),
                marked.maze().walls(room).has(side) && !is_gap,
                "{room} {side}"
            );
        }
        assert_eq!(
            [puzzle, solution].map(|page| is_drawn(page, room, (0, 0))),
            [false, route.contains(&room)],
            "{room}"
        );
    }
}

#[test]
fn every_layout_stays_inside_the_margins_of_its_paper() {
    for (paper, width, height) in [(Paper::A4, 595.28, 841.89), (Paper::Letter, 612.0, 792.0)] {
        for (per_page, (across, down)) in
            (1..=12).flat_map(|per_page| [(1, 1), (20, 20), (30, 4), (3, 25)].map(|size| (per_page, size)))
        {
            let spec = MazeSpec::new("prim".parse().unwrap(), Size::new(across, down).unwrap());
            let pdf =
                Sheet::new(spec, Seed::new(1)).count(13).per_page(per_page).paper(paper).to_pdf().unwrap();
            assert!(String::from_utf8_lossy(&pdf).contains(&format!("/MediaBox [0 0 {width} {height}]")));
            let pages = lines_by_page(&pdf);
            assert_eq!(pages.len(), 2 * 13_usize.div_ceil(per_page as usize));
            for &[_, _, x, y] in pages.iter().flatten() {
                assert!(
                    (40.0..width - 40.0).contains(&x) && (40.0..height - 70.0).contains(&y),
                    "{per_page}: {x} {y}"
                );
            }
        }
    }
}

/// Side passages of at least three rooms along the solution of a maze without loops.
fn wrong_turns(marked: &MarkedMaze) -> usize {
    let route: Vec<_> = marked.solve().unwrap().rooms().collect();
    let mut cut: Maze = marked.maze().clone();
    let doors = route.iter().flat_map(|&room| Direction::ALL.map(|side| (room, side)));
    let entrances: Vec<_> = doors
        .clone()
        .filter_map(|(room, side)| cut.step(room, side))
        .filter(|next| !route.contains(next))
        .collect();
    doors.for_each(|(room, side)| cut.close(room, side));
    entrances.into_iter().filter(|&room| cut.distances(room).furthest().1 >= 2).count()
}

#[test]
fn a_harder_sheet_has_more_wrong_turns_in_every_puzzle() {
    let spec = MazeSpec::new("wilson".parse().unwrap(), Size::new(20, 20).unwrap());
    let [easy, medium, hard] = [Difficulty::Easy, Difficulty::Medium, Difficulty::Hard].map(|difficulty| {
        let pdf = Sheet::new(spec, Seed::new(1)).count(20).difficulty(difficulty).to_pdf().unwrap();
        parse(&pdf).unwrap().iter().map(wrong_turns).collect::<Vec<_>>()
    });
    assert!(
        easy.iter().max() < medium.iter().min() && medium.iter().max() < hard.iter().min(),
        "{easy:?} {medium:?} {hard:?}"
    );
}

#[test]
fn a_sheet_of_one_maze_has_its_walls_and_its_ends() {
    let game = MarkedMaze::from(spec("prim").puzzle(Seed::new(2)));
    let pdf = Sheet::of_maze(game.clone()).count(12).to_pdf().unwrap();
    assert_eq!((lines_by_page(&pdf).len(), parse(&pdf).unwrap()), (2, vec![game]));
    let closed = parse(b"#####\n#S#E#\n#####\n").unwrap().remove(0);
    assert_eq!(lines_by_page(&Sheet::of_maze(closed).to_pdf().unwrap()).len(), 1);
}

/// Needs a font with Greek, Cyrillic and Arabic, such as DejaVu Sans.
#[test]
fn a_title_in_another_script_is_drawn_as_outlines_or_its_missing_letter_is_named() {
    let sheet = |title: &str| Sheet::new(spec("prim"), Seed::new(1)).title(title).to_pdf();
    let curves = |title: &str| String::from_utf8_lossy(&sheet(title).unwrap()).matches(" c\n").count();
    assert_eq!(curves("Für Zoë"), 0);
    for title in ["Λαβύρινθος", "Лабиринт <1> & 2", "متاهة"] {
        assert!(curves(title) > 20, "{title}");
    }
    // Unicode will never give this number to a letter.
    assert!(sheet("Λ \u{fdd0}").unwrap_err().to_string().contains(r"'\u{fdd0}', which no font"));
}
