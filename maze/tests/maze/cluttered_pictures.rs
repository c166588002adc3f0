//! Pictures with more in them than a maze.

use image::{ImageFormat, Rgb, RgbImage, imageops};
use labyrinth_maze::formats::{Contents, Reader, parse};
use labyrinth_maze::{Direction, MarkedMaze, Room, Seed};

use crate::canvas::{self, BLACK, Point, WHITE};
use crate::{assert_refused, built_mazes, one, wall_tiles};

const PITCH: f64 = 32.0;
const MARGIN: f64 = 60.0;

fn mazes() -> impl Iterator<Item = MarkedMaze> {
    built_mazes().filter(|marked| marked.size().width() == 12)
}

/// The middle of a room, wall or post, counted as in [`wall_tiles`].
fn place(x: usize, y: usize) -> Point {
    [x, y].map(|tile| MARGIN + tile as f64 * PITCH / 2.0)
}

fn middle(room: Room) -> Point {
    place(2 * room.x as usize + 1, 2 * room.y as usize + 1)
}

fn paper() -> RgbImage {
    RgbImage::from_pixel(504, 344, Rgb(WHITE))
}

/// The gaps lie above room (3, 0) and below room (8, 6).
fn with_walls(mut image: RgbImage, marked: &MarkedMaze, width: f64, has_gaps: bool) -> RgbImage {
    let mut tiles = wall_tiles(marked.maze());
    (tiles[0][7], tiles[14][17]) = (!has_gaps, !has_gaps);
    for (x, y) in (0..15).flat_map(|y| (0..25).map(move |x| (x, y))) {
        if tiles[y][x] && x % 2 != y % 2 {
            let from = place(x - x % 2, y - y % 2).map(|along| along - width / 2.0);
            let to = place(x + x % 2, y + y % 2).map(|along| along + width / 2.0);
            canvas::rectangle(&mut image, [from, to], BLACK);
        }
    }
    image
}

fn between_rooms(marked: &MarkedMaze, start: Room, goal: Room) -> MarkedMaze {
    marked.clone().with_start(start).unwrap().with_goals(vec![goal]).unwrap()
}

fn gap_to_gap(marked: &MarkedMaze) -> MarkedMaze {
    between_rooms(marked, Room::new(3, 0), Room::new(8, 6))
}

fn png(image: &RgbImage) -> Vec<u8> {
    canvas::encoded(image, ImageFormat::Png)
}

#[track_caller]
fn read(image: &RgbImage) -> MarkedMaze {
    parse(&png(image)).unwrap().remove(0)
}

#[test]
fn the_lines_of_graph_paper_are_no_walls() {
    for marked in mazes() {
        for (colour, offset) in [([170, 200, 235], 28.0), ([160, 220, 170], 9.0), ([190; 3], 28.0)] {
            let mut image = paper();
            for at in (0..16).map(|line| offset + PITCH * f64::from(line)) {
                canvas::rectangle(&mut image, [[at, 0.0], [at + 1.0, 504.0]], colour);
                canvas::rectangle(&mut image, [[0.0, at], [504.0, at + 1.0]], colour);
            }
            assert_eq!(read(&with_walls(image, &marked, 2.0, true)), gap_to_gap(&marked), "{colour:?}");
        }
    }
}

#[test]
fn a_watermark_is_no_wall() {
    for marked in mazes() {
        let mut image = paper();
        for x in [4, 9, 14, 20] {
            canvas::line(&mut image, [place(x, 4), place(x, 10)], 12.0, [195; 3]);
            canvas::line(&mut image, [place(x, 4), place(x + 3, 9)], 12.0, [195; 3]);
        }
        assert_eq!(read(&with_walls(image, &marked, 2.0, true)), gap_to_gap(&marked));
    }
}

#[test]
fn a_mark_on_top_of_a_wall_does_not_open_it() {
    for marked in mazes() {
        let ends = [Room::new(2, 2), Room::new(9, 4)];
        for diameter in [34.0, 36.0, 38.0, 40.0, 44.0, 48.0] {
            let mut image = with_walls(paper(), &marked, 2.0, false);
            canvas::line(&mut image, [middle(ends[0]); 2], diameter, [0, 140, 0]);
            canvas::line(&mut image, [middle(ends[1]); 2], diameter, [255, 0, 0]);
            match Reader::new().open_stream(&png(&image)[..], "dots") {
                Ok(Contents::Mazes(read)) => {
                    assert_eq!(read[0].maze, between_rooms(&marked, ends[0], ends[1]), "{diameter}");
                }
                Ok(Contents::FreeSpace(space)) => panic!("{diameter}: {:?}", space.notes()),
                Err(error) => {
                    assert!(diameter > 40.0 && error.to_string().contains("a mark hides"), "{error}")
                }
            }
        }
    }
}

fn arrow(image: &mut RgbImage, tip: Point) {
    for (dx, dy) in [(0.0, -42.0), (-8.0, -12.0), (8.0, -12.0)] {
        canvas::line(image, [tip, [tip[0] + dx, tip[1] + dy]], 4.0, BLACK);
    }
}

#[test]
fn arrows_through_the_gaps_are_no_walls() {
    for marked in mazes() {
        for depth in [10.0, 18.0, 24.0] {
            let mut image = with_walls(paper(), &marked, 2.0, true);
            let (top, bottom) = (place(7, 0), place(17, 14));
            arrow(&mut image, [top[0], top[1] + depth]);
            arrow(&mut image, [bottom[0], bottom[1] + 42.0 - depth]);
            assert_eq!(read(&image), gap_to_gap(&marked), "{depth}");

            // A slanted wall in a corner leaves no grid.
            canvas::line(&mut image, [place(0, 13), place(1, 14)], 2.0, BLACK);
            let Ok(Contents::FreeSpace(space)) = Reader::new().open_stream(&png(&image)[..], "arrows") else {
                panic!("{depth}: a grid was found")
            };
            for ((end, _), gap) in space.solve(None, &[]).unwrap().ends.into_iter().zip([top, bottom]) {
                assert!(canvas::distance([end.x, end.y].map(f64::from), gap) < 20.0, "{depth}: {end}");
            }
        }
    }
}

#[test]
fn a_route_in_pencil_does_not_double_the_grid() {
    for marked in mazes() {
        let mut image = with_walls(paper(), &marked, 2.0, true);
        let route: Vec<Point> = gap_to_gap(&marked).solve().unwrap().rooms().map(middle).collect();
        for &step in route[..route.len() - 2].array_windows() {
            canvas::line(&mut image, step, 2.0, [90; 3]);
        }
        assert_refused(png(&image), "such as a drawn route");
    }
}

#[test]
fn walls_thicker_than_the_passages_are_not_taken_for_floor() {
    for marked in mazes() {
        for width in [22.0, 24.0, 26.0] {
            assert_eq!(read(&with_walls(paper(), &marked, width, true)), gap_to_gap(&marked), "{width}");
            assert_eq!(read(&with_walls(paper(), &marked, width, false)), marked, "{width}");
        }
    }
}

#[test]
fn one_of_two_mazes_is_not_solved_alone() {
    for (marked, is_slanted) in mazes().zip([false, true, false]) {
        let (mut single, mut both) =
            (with_walls(paper(), &marked, 2.0, true), RgbImage::from_pixel(1200, 344, Rgb(WHITE)));
        if is_slanted {
            canvas::line(&mut single, [place(0, 13), place(1, 14)], 2.0, BLACK);
        }
        [0, 696].into_iter().for_each(|x| imageops::replace(&mut both, &single, x, 0));
        let error = match Reader::new().open_stream(&png(&both)[..], "two") {
            Ok(Contents::FreeSpace(space)) => space.solve(None, &[]).unwrap_err().to_string(),
            other => other.unwrap_err().to_string(),
        };
        assert!(error.contains("more than one maze"), "{error}");
    }
}

#[test]
fn random_squares_are_no_maze() {
    for seed in 0..10 {
        let rng = &mut Seed::new(seed).rng();
        let squares: Vec<_> = (0..625).map(|_| canvas::any(rng, &[BLACK, WHITE])).collect();
        let image = RgbImage::from_fn(150, 150, |x, y| Rgb(squares[(y / 6 * 25 + x / 6) as usize]));
        let error = parse(&png(&image)).unwrap_err().to_string();
        assert!(error.contains("may be no maze"), "{error}");
    }
}

/// Needs any font with Latin letters.
#[test]
fn letters_in_an_svg_are_marks() {
    for marked in mazes() {
        let mut shapes = String::from(r#"<path d="M60 284V60H444" fill="none"/>"#);
        for (room, side) in
            marked.size().rooms().flat_map(|room| [(room, Direction::Right), (room, Direction::Down)])
        {
            let [x, y] = middle(room).map(|along| along + PITCH / 2.0);
            if marked.maze().walls(room).has(side) {
                let axis = if side == Direction::Right { 'v' } else { 'h' };
                shapes += &format!(r#"<path d="M{x} {y}{axis}-{PITCH}"/>"#);
            }
        }
        let ends = [Room::new(2, 2), Room::new(9, 4)];
        for ([x, y], letter) in ends.map(middle).into_iter().zip(['S', 'E']) {
            shapes += &format!(
                r#"<text x="{}" y="{}" font-size="18" stroke="none">{letter}</text>"#,
                x - 6.0,
                y + 6.0
            );
        }
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 504 344" stroke="black" stroke-width="2">{shapes}</svg>"#
        );
        assert_eq!(one(svg), between_rooms(&marked, ends[0], ends[1]));
    }
}

#[test]
fn an_svg_that_only_links_to_its_maze_says_so() {
    let svg = r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><image href="a.png" width="9" height="9"/></svg>"#;
    assert_refused(svg, "links to another picture");
}
