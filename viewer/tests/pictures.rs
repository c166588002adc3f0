//! Pictures, decoded again and compared with their mazes.

use std::io::Cursor;

use labyrinth_maze::{Algorithm, Direction, MarkedMaze, MazeSpec, Room, Seed, Size};
use labyrinth_viewer::pictures::Style;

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
