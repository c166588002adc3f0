//! Pictures without a square grid.

use std::f64::consts::TAU;

use image::{ImageFormat, Rgb, RgbImage};
use labyrinth_maze::formats::{Contents, FreeRoute, FreeSpace, Reader};
use labyrinth_maze::{Rng, Room, Seed};

use crate::assert_refused;
use crate::canvas::{self, BLACK, Point, WHITE, any, between, distance, distance_to_line};

const SIDE: f64 = 420.0;
const MIDDLE: f64 = SIDE / 2.0;

/// Cells as polygons. Neighbours share their corners.
fn hexagons() -> Vec<Vec<Point>> {
    let centres = (0..7).flat_map(|row| {
        (0..8).map(move |column| (f64::from(column) + f64::from(row % 2) / 2.0, f64::from(row)))
    });
    let corners = |(x, y): (f64, f64)| {
        let corner = |index: u32| {
            polar([70.0 + x * 22.0 * 3_f64.sqrt(), 110.0 + y * 33.0], 22.0, (f64::from(index) + 0.5) / 6.0)
        };
        (0..6).map(corner).collect()
    };
    centres.map(corners).collect()
}

fn rings() -> Vec<Vec<Point>> {
    let arc = |ring: u32, from: u32, to: u32| {
        (from..=to).map(move |step| polar([MIDDLE; 2], 27.0 * f64::from(ring), f64::from(step) / 48.0))
    };
    let mut cells = vec![arc(1, 0, 47).collect()];
    for (ring, span) in [(1, 8), (2, 4), (3, 4), (4, 2), (5, 2)] {
        cells.extend((0..48).step_by(span as usize).map(|from| {
            arc(ring, from, from + span).chain(arc(ring + 1, from, from + span).rev()).collect()
        }));
    }
    cells
}

/// A square maze, as it lies askew on a scanner.
fn turned_squares(turn: f64) -> Vec<Vec<Point>> {
    let (sin, cos) = turn.sin_cos();
    let corner = |x: u32, y: u32| {
        let [x, y] = [x, y].map(|line| 28.0 * (f64::from(line) - 5.0));
        [MIDDLE + cos * x - sin * y, MIDDLE + sin * x + cos * y]
    };
    (0..100)
        .map(|cell| {
            [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(dx, dy)| corner(cell % 10 + dx, cell / 10 + dy)).to_vec()
        })
        .collect()
}

fn polar(centre: Point, radius: f64, turns: f64) -> Point {
    [centre[0] + radius * (TAU * turns).cos(), centre[1] + radius * (TAU * turns).sin()]
}

fn centre_of(corners: &[Point]) -> Point {
    [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f64>() / corners.len() as f64)
}

struct Drawing {
    cells: Vec<Vec<Point>>,
    walls: Vec<[Point; 2]>,
    /// The highest and the lowest cell.
    end_cells: [Point; 2],
    gaps: Vec<Point>,
}

impl Drawing {
    /// Opens sides in random order wherever they join two parts, and leaves `parts` of them.
    fn carve(cells: Vec<Vec<Point>>, has_gaps: bool, parts: usize, rng: &mut Rng) -> Self {
        let mut sides: Vec<([Point; 2], Vec<usize>)> = Vec::new();
        for (cell, corners) in cells.iter().enumerate() {
            for (index, &from) in corners.iter().enumerate() {
                let side = [from, corners[(index + 1) % corners.len()]];
                match sides.iter_mut().find(|(known, _)| distance(centre_of(known), centre_of(&side)) < 0.1) {
                    Some((_, owners)) => owners.push(cell),
                    None => sides.push((side, vec![cell])),
                }
            }
        }
        let outer = || sides.iter().filter(|(_, owners)| owners.len() == 1);
        let by_height = |one: &&([Point; 2], _), other: &&([Point; 2], _)| {
            centre_of(&one.0)[1].total_cmp(&centre_of(&other.0)[1])
        };
        let ends = [outer().min_by(by_height), outer().max_by(by_height)].map(|side| side.unwrap().clone());
        let mut pairs: Vec<Vec<usize>> =
            sides.iter().map(|(_, owners)| owners.clone()).filter(|owners| owners.len() == 2).collect();
        rng.shuffle(&mut pairs);
        let (mut part_of, mut opened): (Vec<usize>, Vec<Vec<usize>>) =
            ((0..cells.len()).collect(), Vec::new());
        for pair in pairs {
            let [one, other] = [part_of[pair[0]], part_of[pair[1]]];
            let joins_ends = ends.iter().all(|(_, owners)| [one, other].contains(&part_of[owners[0]]));
            if one != other && !(parts == 2 && joins_ends) {
                part_of.iter_mut().filter(|part| **part == one).for_each(|part| *part = other);
                opened.push(pair);
            }
        }
        let is_gap = |side: &[Point; 2]| has_gaps && ends.iter().any(|(end, _)| end == side);
        Self {
            walls: sides
                .iter()
                .filter(|(side, owners)| !opened.contains(owners) && !is_gap(side))
                .map(|side| side.0)
                .collect(),
            end_cells: ends.each_ref().map(|(_, owners)| centre_of(&cells[owners[0]])),
            gaps: ends.iter().filter(|_| has_gaps).map(|(side, _)| centre_of(side)).collect(),
            cells,
        }
    }

    fn image(&self, width: f64) -> RgbImage {
        let mut image = RgbImage::from_pixel(SIDE as u32, SIDE as u32, Rgb(WHITE));
        self.walls.iter().for_each(|&wall| canvas::line(&mut image, wall, width, BLACK));
        image
    }

    /// The route must join the ends, and neither touch a wall nor leave the maze.
    #[track_caller]
    fn assert_solved(&self, route: &FreeRoute, ends: &[Point], name: &str) {
        let points = canvas::along(&route.stroke.points);
        for (found, &end) in [points[0], points[points.len() - 1]].into_iter().zip(ends) {
            assert!(distance(found, end) < 16.0, "{name}: an end is at {found:?}, not at {end:?}");
        }
        for point in points {
            assert!(
                self.walls.iter().all(|&wall| distance_to_line(point, wall) > 1.5),
                "{name}: a wall at {point:?}"
            );
            let is_near_gap = self.gaps.iter().any(|&gap| distance(point, gap) < 12.0);
            assert!(
                is_near_gap || self.cells.iter().any(|cell| contains(cell, point)),
                "{name}: outside at {point:?}"
            );
        }
    }
}

fn contains(corners: &[Point], [x, y]: Point) -> bool {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let crosses = |(from, to): &(&Point, &Point)| {
        (from[1] > y) != (to[1] > y) && x < from[0] + (y - from[1]) / (to[1] - from[1]) * (to[0] - from[0])
    };
    sides.filter(crosses).count() % 2 == 1
}

/// Yellowed paper in a shadow, with grain.
fn photographed(mut image: RgbImage, rng: &mut Rng) -> Vec<u8> {
    for (x, y, Rgb(pixel)) in image.enumerate_pixels_mut() {
        let (light, grain) = (0.95 - 0.35 * f64::from(2 * x + y) / (3.0 * SIDE), between(rng, -8.0, 8.0));
        *pixel =
            [0, 1, 2].map(|c| ((30.0 + f64::from(pixel[c]) * [0.88, 0.86, 0.78][c]) * light + grain) as u8);
    }
    canvas::jpeg(&image, 70)
}

#[track_caller]
fn free_space(file: &[u8], name: &str) -> Box<FreeSpace> {
    match Reader::new().open_stream(file, name).unwrap() {
        Contents::FreeSpace(space) => space,
        Contents::Mazes(mazes) => panic!("{name} is read as {}", mazes[0].format),
    }
}

fn shapes(rng: &mut Rng) -> [(&'static str, Vec<Vec<Point>>); 3] {
    [("hexagonal", hexagons()), ("round", rings()), ("askew", turned_squares(between(rng, 0.05, 0.6)))]
}

fn pixel([x, y]: Point) -> Room {
    Room::new(x as u32, y as u32)
}

#[test]
fn any_shape_is_solved_from_gap_to_gap_or_refused_if_it_is_cut_in_two() {
    for seed in 0..12 {
        let rng = &mut Seed::new(seed).rng();
        for (shape, cells) in shapes(rng) {
            let (name, parts) = (format!("{shape} {seed}"), if seed % 4 == 3 { 2 } else { 1 });
            let drawing = Drawing::carve(cells, true, parts, rng);
            let mut image = drawing.image(any(rng, &[1.0, 2.0, 3.0, 5.0]));
            if seed % 2 == 1 {
                let corners = [[6.0, 6.0], [414.0, 6.0], [414.0, 414.0], [6.0, 414.0], [6.0, 6.0]];
                corners.array_windows().for_each(|&side| canvas::line(&mut image, side, 2.0, BLACK));
            }
            let file = if seed % 3 == 0 {
                canvas::encoded(&image, ImageFormat::Png)
            } else {
                photographed(image, rng)
            };
            match free_space(&file, &name).solve(None, &[]) {
                Ok(route) => drawing.assert_solved(&route, &drawing.gaps, &name),
                Err(error) => assert!(parts == 2 && error.to_string().contains("--start"), "{name}: {error}"),
            }
        }
    }
}

#[test]
fn marks_or_given_pixels_are_the_ends_of_a_closed_maze() {
    let rng = &mut Seed::new(1).rng();
    for (name, cells) in shapes(rng) {
        let drawing = Drawing::carve(cells, false, 1, rng);
        let (mut image, [top, bottom]) = (drawing.image(3.0), drawing.end_cells);
        let file = canvas::jpeg(&image, 80);
        let space = free_space(&file, name);
        assert!(space.solve(None, &[]).unwrap_err().to_string().contains("--start X,Y and --goal X,Y"));
        drawing.assert_solved(
            &space.solve(Some(pixel(top)), &[pixel(bottom)]).unwrap(),
            &[top, bottom],
            name,
        );
        for (start, cause) in [(drawing.walls[0][0], "on a wall"), ([SIDE, 0.0], "outside the picture")] {
            assert!(
                space.solve(Some(pixel(start)), &[pixel(bottom)]).unwrap_err().to_string().contains(cause),
                "{name}"
            );
        }
        assert_refused(&file, "only `maze solve` and the Studio");

        canvas::line(&mut image, [top; 2], 12.0, [220, 30, 30]);
        canvas::line(&mut image, [bottom; 2], 12.0, [20, 180, 60]);
        let route = free_space(&canvas::jpeg(&image, 80), name).solve(None, &[]).unwrap();
        drawing.assert_solved(&route, &[bottom, top], name);
        assert_eq!(route.ends.map(|(_, reason)| reason), ["marked green", "marked red"]);
    }
}

#[test]
fn ends_beside_the_gaps_never_give_a_way_around_the_outside() {
    let rng = &mut Seed::new(2).rng();
    for (name, cells) in shapes(rng) {
        for parts in [1, 2] {
            let drawing = Drawing::carve(cells.clone(), true, parts, rng);
            let space = free_space(&canvas::encoded(&drawing.image(2.0), ImageFormat::Png), name);
            let [top, bottom] = [(0, -12.0), (1, 12.0)]
                .map(|(gap, away)| pixel([drawing.gaps[gap][0], drawing.gaps[gap][1] + away]));
            match space.solve(Some(top), &[bottom]) {
                Ok(route) => drawing.assert_solved(&route, &drawing.gaps, name),
                Err(error) => assert!(parts == 2 && error.to_string().contains("--"), "{name}: {error}"),
            }
        }
    }
}

#[test]
fn a_shadow_with_a_sharp_edge_is_no_wall() {
    let rng = &mut Seed::new(4).rng();
    for (name, cells) in shapes(rng) {
        let drawing = Drawing::carve(cells, true, 1, rng);
        let mut image = drawing.image(3.0);
        for (.., Rgb(pixel)) in image.enumerate_pixels_mut().filter(|&(x, y, _)| x + y / 4 > 300) {
            *pixel = pixel.map(|channel| channel / 2);
        }
        let route = free_space(&photographed(image, rng), name).solve(None, &[]).unwrap();
        drawing.assert_solved(&route, &drawing.gaps, name);
    }
}

#[test]
fn a_crack_in_a_wall_is_no_door() {
    let rng = &mut Seed::new(3).rng();
    let drawing = Drawing::carve(turned_squares(0.3), true, 1, rng);
    let mut image = drawing.image(3.0);
    for wall in drawing.walls.iter().step_by(7) {
        canvas::line(&mut image, [centre_of(wall); 2], 4.0, WHITE);
    }
    let route = free_space(&canvas::encoded(&image, ImageFormat::Png), "cracked").solve(None, &[]).unwrap();
    drawing.assert_solved(&route, &drawing.gaps, "cracked");
}
