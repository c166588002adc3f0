//! Drawing test pictures, with nothing of the crate's own drawing.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::{ImageFormat, Rgb, RgbImage};
use labyrinth_maze::Rng;

pub type Point = [f64; 2];
pub type Colour = [u8; 3];

pub const BLACK: Colour = [0; 3];
pub const WHITE: Colour = [255; 3];

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.fraction()
}

pub fn any<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.below(choices.len())]
}

/// Blends `colour` into each pixel of a box by the share that `cover` gives for the pixel's centre.
pub fn paint(image: &mut RgbImage, [from, to]: [Point; 2], colour: Colour, cover: impl Fn(Point) -> f64) {
    for y in (from[1] - 1.0) as u32..image.height().min(to[1] as u32 + 2) {
        for x in (from[0] - 1.0) as u32..image.width().min(to[0] as u32 + 2) {
            let (share, Rgb(old)) =
                (cover([x, y].map(|at| f64::from(at) + 0.5)).clamp(0.0, 1.0), image[(x, y)]);
            let blend = |c: usize| f64::from(old[c]) * (1.0 - share) + f64::from(colour[c]) * share;
            image[(x, y)] = Rgb([0, 1, 2].map(|c| blend(c).round() as u8));
        }
    }
}

pub fn rectangle(image: &mut RgbImage, [from, to]: [Point; 2], colour: Colour) {
    let overlap = |at: f64, axis: usize| (to[axis].min(at + 0.5) - from[axis].max(at - 0.5)).max(0.0);
    paint(image, [from, to], colour, |[x, y]| overlap(x, 0) * overlap(y, 1));
}

/// A line with round ends. With both ends at one point, it is a disc.
pub fn line(image: &mut RgbImage, ends: [Point; 2], width: f64, colour: Colour) {
    let corner =
        |pick: fn(f64, f64) -> f64, reach: f64| [0, 1].map(|axis| pick(ends[0][axis], ends[1][axis]) + reach);
    let bounds = [corner(f64::min, -width), corner(f64::max, width)];
    paint(image, bounds, colour, |point| width / 2.0 + 0.5 - distance_to_line(point, ends));
}

pub fn distance(one: Point, other: Point) -> f64 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

pub fn distance_to_line(point: Point, [from, to]: [Point; 2]) -> f64 {
    let along = (point[0] - from[0]) * (to[0] - from[0]) + (point[1] - from[1]) * (to[1] - from[1]);
    let part = (along / distance(from, to).powi(2).max(1e-9)).clamp(0.0, 1.0);
    distance(point, [0, 1].map(|axis| from[axis] + part * (to[axis] - from[axis])))
}

/// Points half a pixel apart along a line with bends.
pub fn along(bends: &[Point]) -> Vec<Point> {
    let mut points = Vec::new();
    for &[from, to] in bends.array_windows() {
        let steps = (2.0 * distance(from, to)).ceil().max(1.0);
        let point =
            |step: u32| [0, 1].map(|axis| from[axis] + f64::from(step) / steps * (to[axis] - from[axis]));
        points.extend((0..=steps as u32).map(point));
    }
    points
}

pub fn encoded(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

pub fn jpeg(image: &RgbImage, quality: u8) -> Vec<u8> {
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, quality).encode_image(image).unwrap();
    file
}
