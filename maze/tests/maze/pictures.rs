//! Pictures from other programs.

use std::num::NonZeroU32;

use image::{ImageFormat, Rgb, RgbImage, imageops};
use labyrinth_maze::formats::{Contents, Reader};
use labyrinth_maze::pictures::Style;
use labyrinth_maze::{MarkedMaze, Room, Seed};

use crate::canvas;
use crate::{assert_noted, assert_refused, built_mazes, load, one, tile_maze, wall_tiles};

type Rgba = [u8; 4];
const BLACK: Rgba = [0, 0, 0, 255];
const WHITE: Rgba = [255; 4];

fn png(width: usize, height: usize, colour: impl Fn(usize, usize) -> Rgba) -> Vec<u8> {
    let pixels: Vec<u8> =
        (0..width * height).flat_map(|index| colour(index % width, index / width)).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width as u32, height as u32);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

/// The tiles with an entrance at the top-left and an exit at the bottom-right.
fn with_gaps(marked: &MarkedMaze) -> Vec<Vec<bool>> {
    let mut tiles = wall_tiles(marked.maze());
    let (width, height) = (tiles[0].len(), tiles.len());
    (tiles[0][1], tiles[height - 1][width - 2]) = (false, false);
    tiles
}

/// `tile_at` gives the column or row of tiles for each pixel, or `None` for the margin.
fn picture(
    tiles: &[Vec<bool>],
    [wall, floor]: [Rgba; 2],
    tile_at: impl Fn(usize) -> Option<usize>,
    margin: usize,
) -> Vec<u8> {
    let length = |count: usize| (0..).position(|pixel| tile_at(pixel) >= Some(count)).unwrap() + margin;
    let is_wall = |x, y| Some(*tiles.get(tile_at(y)?)?.get(tile_at(x)?)?);
    png(
        length(tiles[0].len()),
        length(tiles.len()),
        |x, y| if is_wall(x, y) == Some(true) { wall } else { floor },
    )
}

#[test]
fn tiles_of_any_size_and_colour() {
    let colours = [[BLACK, WHITE], [[20, 30, 110, 255], [240, 230, 200, 255]], [BLACK, [0; 4]]];
    for (index, marked) in built_mazes().enumerate() {
        let tiles = with_gaps(&marked);
        let expected = MarkedMaze::corner_to_corner(tile_maze(&tiles));
        for (size, margin) in [(1.0, 0), (2.0, 0), (9.0, 0), (1.0, 3), (5.0, 7), (6.4, 0)] {
            let tile_at = |pixel: usize| Some((pixel.checked_sub(margin)? as f64 / size) as usize);
            let file = picture(&tiles, colours[index % 3], tile_at, margin);
            assert_eq!(one(file), expected, "maze {index}, {size} pixels, margin {margin}");
        }
        let negative = picture(&tiles, [WHITE, BLACK], |pixel| Some(pixel / 3), 0);
        assert_eq!(one(&negative), expected, "maze {index}");
        assert_noted(&negative, "add --wall dark");
    }
}

#[test]
fn thin_lines_are_walls_between_rooms() {
    for (index, marked) in built_mazes().enumerate() {
        for (wall, pitch, margin) in [(2, 16, 0), (1, 3, 0), (3, 20, 11)] {
            let tile_at = |pixel: usize| {
                pixel.checked_sub(margin).map(|pixel| pixel / pitch * 2 + usize::from(pixel % pitch >= wall))
            };
            let file = picture(&with_gaps(&marked), [BLACK, WHITE], tile_at, margin);
            assert_eq!(one(&file), marked, "maze {index}, {pitch} pixels");
            assert_noted(&file, "--tile-size");
        }
    }
}

#[test]
fn a_green_and_a_red_tile_are_the_ends_and_a_red_line_is_floor() {
    let draw = |rows: [&[u8; 5]; 3]| {
        png(20, 12, |x, y| match rows[y / 4][x / 4] {
            b'#' => BLACK,
            b'g' => [0, 170, 0, 255],
            b'r' => [255, 0, 0, 255],
            _ => WHITE,
        })
    };
    let marked = load(draw([b"#####", b"#r.g#", b"#####"]).as_slice());
    assert_eq!((marked.maze.start(), marked.maze.goals()), (Room::new(3, 1), &[Room::new(1, 1)][..]));
    assert_eq!(one(draw([b"#r###", b"#rr.#", b"###.#"])).solve().unwrap().steps(), 4);
}

#[test]
fn flags_settle_the_shade_and_the_size_of_a_tile() {
    let file = png(8, 4, |x, y| if y < 2 && (2..4).contains(&x) { BLACK } else { WHITE });
    let read =
        |reader: Reader| reader.parse(&file).map(|mut loaded| loaded.remove(0).maze.maze().room_count());
    assert_noted(&file, "add --wall light");
    assert_eq!(read(Reader::new()), Ok(7));
    assert_eq!(read(Reader::new().wall("light")), Ok(1));
    assert_eq!(read(Reader::new().tile_size(NonZeroU32::MIN)), Ok(28));
    assert!(read(Reader::new().wall("#")).unwrap_err().to_string().contains("dark or light"));
}

#[test]
fn a_picture_that_is_no_maze_or_too_large_is_refused() {
    assert_refused(png(9, 9, |_, _| WHITE), "shows no maze");
    assert_refused(png(64, 64, |x, y| [4 * x as u8, 4 * y as u8, 128, 255]), "shows no maze");
    let small = png(9, 9, |x, y| if x % 2 + y % 2 == 0 { BLACK } else { WHITE });
    assert_refused(&small[..small.len() - 30], "damaged or cut short");

    // Only a header: decoding would fail in another way.
    for (width, height) in [(20_000, 20_000), (70_000, 1)] {
        let mut header = Vec::new();
        let mut writer = png::Encoder::new(&mut header, width, height).write_header().unwrap();
        writer.write_chunk(png::chunk::IDAT, &[0]).unwrap();
        drop(writer);
        assert_refused(header, &format!("at most 65535 a side, and this is {width}x{height}"));
    }
    assert_refused(b"GIF89a\xff\xff\xff\xff\0\0\0,\0\0\0\0\x01\0\x01\0\0", "this is 65535x65535");
}

#[test]
fn any_picture_gives_a_maze_or_an_error() {
    let colours =
        [BLACK, WHITE, WHITE, [26, 30, 42, 255], [24, 94, 208, 255], [128, 128, 128, 255], [255, 0, 0, 255]];
    let mut mazes = 0;
    for seed in 0..3000 {
        let rng = &mut Seed::new(seed).rng();
        let (width, height, scale, used) =
            (1 + rng.below(9), 1 + rng.below(9), 1 + rng.below(3), 2 + rng.below(6));
        let tiles: Vec<Rgba> = (0..width * height).map(|_| colours[rng.below(used)]).collect();
        let file = png(width * scale, height * scale, |x, y| tiles[y / scale * width + x / scale]);
        for loaded in Reader::new().keep_unclear_ends().parse(&file).unwrap_or_default() {
            assert!(!loaded.maze.maze().is_solid(loaded.maze.start()), "{seed}");
            mazes += 1;
        }
    }
    assert!(mazes > 1000, "{mazes}");
}

/// Rooms 20 pixels apart, with walls of 2 pixels and a margin of 10.
fn lines(tiles: &[Vec<bool>]) -> RgbImage {
    let tile_at =
        |pixel: usize| pixel.checked_sub(10).map(|pixel| pixel / 20 * 2 + usize::from(pixel % 20 >= 2));
    image::load_from_memory(&picture(tiles, [BLACK, WHITE], tile_at, 10)).unwrap().into_rgb8()
}

fn middle_of(room: Room) -> [f64; 2] {
    [room.x, room.y].map(|along| 21.0 + 20.0 * f64::from(along))
}

fn a_maze() -> MarkedMaze {
    built_mazes().nth(3).unwrap()
}

#[test]
fn files_as_programs_and_cameras_save_them_give_the_same_maze() {
    let (marked, image) = (a_maze(), lines(&with_gaps(&a_maze())));
    for format in [ImageFormat::Png, ImageFormat::Gif, ImageFormat::Bmp, ImageFormat::WebP, ImageFormat::Jpeg]
    {
        let file = canvas::encoded(&image, format);
        assert_eq!(one([&file[..], b"<!-- served in 3 ms -->"].concat()), marked, "{format:?}");
        assert_refused(&file[..file.len() * 2 / 3], "damaged or cut short");
    }
    let white_on_nothing = png(image.width() as usize, image.height() as usize, |x, y| {
        [255, 255, 255, 255 - image[(x as u32, y as u32)][0]]
    });
    assert_eq!(one(white_on_nothing), marked);

    // Exif orientation 6 asks for a quarter turn to the right.
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let sideways = canvas::jpeg(&imageops::rotate270(&image), 90);
    assert_eq!(one([&sideways[..2], exif, &sideways[2..]].concat()), marked);
}

#[test]
fn an_svg_is_drawn_without_the_files_that_it_names() {
    let black = format!("{}/black.png", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&black, png(1, 1, |_, _| BLACK)).unwrap();
    let plain = include_str!("samples/lines.svg");
    let linking = plain.replace("</g>", &format!(r#"</g><image href="{black}" width="84" height="84"/>"#));
    assert_eq!(one(format!("<?xml version=\"1.0\"?>\n<!-- 1 2 3 4 -->\n{linking}")), one(plain));
    assert_noted(&linking, "which is not loaded");
}

#[test]
fn a_wall_that_was_added_to_our_own_picture_is_seen() {
    let (marked, mut file) = (a_maze(), Vec::new());
    Style::default().cell(20).svg(&marked, None, &mut file).unwrap();
    let [from, to] = [3, 4].map(|step| middle_of(marked.solve().unwrap().rooms().nth(step).unwrap()));
    let ([x, y], [dx, dy]) =
        ([0, 1].map(|axis| from[axis].midpoint(to[axis])), [1, 0].map(|axis| (from[axis] - to[axis]) / 2.0));
    let wall = format!(
        r##"<path stroke="#1a1e2a" stroke-width="2" d="M{} {}L{} {}"/></svg>"##,
        x - dx,
        y - dy,
        x + dx,
        y + dy
    );
    assert!(one(String::from_utf8(file).unwrap().replace("</svg>", &wall)).solve().is_err());
}

#[test]
fn a_grid_that_does_not_explain_every_wall_is_not_taken() {
    let marked = a_maze();
    let [x, y] = middle_of(marked.solve().unwrap().rooms().nth(5).unwrap());
    let mut image = lines(&with_gaps(&marked));
    canvas::line(&mut image, [[x - 10.0, y - 10.0], [x + 10.0, y + 10.0]], 2.0, canvas::BLACK);
    let file = canvas::encoded(&image, ImageFormat::Png);
    assert!(matches!(Reader::new().open_stream(&file[..], "a.png"), Ok(Contents::FreeSpace(_))));
    assert_refused(&file, &format!("near pixel ({x}, {y}), a wall lies inside a room"));
    let forced = Reader::new().tile_size(NonZeroU32::new(20).unwrap()).parse(&file);
    assert!(forced.unwrap_err().to_string().contains("tiles of that size don't fit"));
}

#[test]
fn two_spots_of_any_colour_are_the_ends_and_other_numbers_are_refused() {
    let (marked, rooms) = (a_maze(), [Room::new(7, 1), Room::new(2, 4), Room::new(10, 5)]);
    let with_spots = |colours: &[[u8; 3]]| {
        let mut image = lines(&wall_tiles(marked.maze()));
        rooms
            .iter()
            .zip(colours)
            .for_each(|(&room, &colour)| canvas::line(&mut image, [middle_of(room); 2], 11.0, colour));
        canvas::jpeg(&image, 75)
    };
    let (red, pink, blue) = ([220, 0, 0], [255, 200, 205], [0, 60, 255]);
    for colours in [[red, blue], [pink, red], [blue, blue], [canvas::BLACK; 2]] {
        let read = one(with_spots(&colours));
        assert_eq!(
            (read.maze(), read.start(), read.goals()),
            (marked.maze(), rooms[0], &rooms[1..2]),
            "{colours:?}"
        );
    }
    assert_refused(with_spots(&[blue]), "(7, 1) is marked blue: give `maze` both --start and --goal");
    assert_refused(with_spots(&[blue; 3]), "the ends are not clear");
}

#[test]
fn a_route_is_drawn_on_the_floor_of_the_picture_itself() {
    let image = lines(&with_gaps(&a_maze()));
    let loaded = load(canvas::encoded(&image, ImageFormat::Bmp));
    let (placed, route, mut file) = (loaded.picture.unwrap(), loaded.maze.solve().unwrap(), Vec::new());
    placed.picture().write_png(Some(&placed.stroke(&route)), &mut file).unwrap();
    let solved = image::load_from_memory(&file).unwrap().into_rgb8();
    assert!(
        image
            .pixels()
            .zip(solved.pixels())
            .all(|(before, after)| before == after || *before == Rgb(canvas::WHITE))
    );
    for room in loaded.maze.size().rooms() {
        let [x, y] = middle_of(room).map(|along| along as u32);
        assert_eq!(solved[(x, y)] != image[(x, y)], route.rooms().any(|on_route| on_route == room), "{room}");
        assert_eq!(placed.room_at(Room::new(x + 8, y - 8)), room);
    }
    assert_eq!(one(file), loaded.maze);
}
