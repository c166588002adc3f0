//! A decoded picture, and a line drawn on it.

use std::fmt;
use std::io::{self, Write};

use image::DynamicImage;

use crate::pictures::palette::Colour;

pub(super) type Rgb = [u8; 3];

/// The pixels of a picture file, upright and without transparency.
#[derive(Clone)]
pub struct Picture {
    pub(super) format: &'static str,
    pub(super) width: usize,
    pub(super) height: usize,
    /// 1 for grey, or 3 for red, green and blue.
    pub(super) channels: usize,
    /// Row by row from the top.
    pub(super) samples: Vec<u8>,
    pub(super) scale: f64,
}

/// A route as it is drawn on a [`Picture`], in that picture's pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct Stroke {
    /// The x and y of each bend. The centre of the top-left pixel is `[0.5, 0.5]`.
    pub points: Vec<[f64; 2]>,
    /// The width of the line.
    pub width: f64,
    /// Red, green and blue.
    pub colour: [u8; 3],
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} picture of {}x{}", self.format, self.width, self.height)
    }
}

impl Picture {
    pub(super) fn new(format: &'static str, image: DynamicImage, scale: f64) -> Self {
        let (width, height, colour) = (image.width() as usize, image.height() as usize, image.color());
        let (channels, samples) = match (colour.has_alpha(), colour.has_color()) {
            (true, _) => (3, without_alpha(image.into_rgba8().into_raw())),
            (false, true) => (3, image.into_rgb8().into_raw()),
            (false, false) => (1, image.into_luma8().into_raw()),
        };
        Self { format, width, height, channels, samples, scale }
    }

    /// Its width and its height in pixels.
    pub const fn size(&self) -> [usize; 2] {
        [self.width, self.height]
    }

    /// How many of its pixels stand for one pixel of the file. That is 1, except for an SVG.
    pub const fn scale(&self) -> f64 {
        self.scale
    }

    /// Writes it as a PNG, with the `stroke` drawn on it if one is given.
    pub fn write_png(&self, stroke: Option<&Stroke>, mut out: impl Write) -> io::Result<()> {
        let mut encoder =
            png::Encoder::new(&mut out as &mut dyn Write, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::Fast);
        crate::pictures::finish_png(encoder, self.painted(stroke).as_flattened())
    }

    /// All pixels, with the `stroke` drawn on them if one is given.
    pub(crate) fn painted(&self, stroke: Option<&Stroke>) -> Vec<Rgb> {
        let mut pixels = Vec::with_capacity(self.width * self.height);
        (0..self.height).for_each(|y| self.extend_with_row(y, &mut pixels));
        let Some(stroke) = stroke else { return pixels };
        for (index, &[x, y]) in stroke.points.iter().enumerate() {
            let [from_x, from_y] = stroke.points[index.saturating_sub(1)];
            let steps = (x - from_x).abs().max((y - from_y).abs()).ceil().max(1.0);
            for step in 1..=steps as u32 {
                let part = f64::from(step) / steps;
                self.paint_dot(
                    &mut pixels,
                    [from_x + part * (x - from_x), from_y + part * (y - from_y)],
                    stroke,
                );
            }
        }
        pixels
    }

    fn paint_dot(&self, pixels: &mut [Rgb], [x, y]: [f64; 2], stroke: &Stroke) {
        let (x, y, radius) = (x as usize, y as usize, ((stroke.width - 1.0) / 2.0).round() as usize);
        for row in y.saturating_sub(radius)..self.height.min(y + radius + 1) {
            let reach = (radius * (radius + 1) - row.abs_diff(y).pow(2)).isqrt();
            let columns = x.saturating_sub(reach).min(self.width)..self.width.min(x + reach + 1);
            pixels[row * self.width..][columns].fill(stroke.colour);
        }
    }

    #[inline]
    pub(super) fn at(&self, x: usize, y: usize) -> Rgb {
        let first = (y * self.width + x) * self.channels;
        match self.channels {
            1 => [self.samples[first]; 3],
            _ => [self.samples[first], self.samples[first + 1], self.samples[first + 2]],
        }
    }

    pub(super) fn extend_with_row(&self, y: usize, pixels: &mut Vec<Rgb>) {
        let row = &self.samples[y * self.width * self.channels..][..self.width * self.channels];
        match self.channels {
            1 => pixels.extend(row.iter().map(|&grey| [grey; 3])),
            _ => pixels.extend_from_slice(row.as_chunks().0),
        }
    }

    /// A byte for each pixel, row by row from the top.
    pub(super) fn map(&self, convert: impl Fn(Rgb) -> u8) -> Vec<u8> {
        match self.channels {
            1 => {
                let table: [u8; 256] = std::array::from_fn(|grey| convert([grey as u8; 3]));
                self.samples.iter().map(|&grey| table[usize::from(grey)]).collect()
            }
            _ => self.samples.as_chunks().0.iter().map(|&colour| convert(colour)).collect(),
        }
    }
}

/// Lays the picture on white, or on black if nothing in it would show on white.
fn without_alpha(mut samples: Vec<u8>) -> Vec<u8> {
    let shows_on_white = |&[red, green, blue, alpha]: &[u8; 4]| alpha > 32 && red.max(green).max(blue) < 230;
    let has_white = |&[red, green, blue, alpha]: &[u8; 4]| alpha > 32 && red.min(green).min(blue) >= 230;
    let pixels = samples.as_chunks().0;
    let is_light = !pixels.iter().any(shows_on_white) && pixels.iter().any(has_white);
    let (backdrop, count) = (if is_light { 0 } else { 255 }, pixels.len());
    for index in 0..count {
        let alpha = u16::from(samples[4 * index + 3]);
        for channel in 0..3 {
            let blend = u16::from(samples[4 * index + channel]) * alpha + backdrop * (255 - alpha);
            samples[3 * index + channel] = (blend / 255) as u8;
        }
    }
    samples.truncate(3 * count);
    samples
}

pub(super) fn distance(one: Rgb, other: Rgb) -> f64 {
    let squares = [0, 1, 2].map(|channel| u32::from(one[channel].abs_diff(other[channel])).pow(2));
    f64::from(squares.iter().sum::<u32>()).sqrt()
}

pub(super) fn brightness([red, green, blue]: Rgb) -> u32 {
    (3 * u32::from(red) + 6 * u32::from(green) + u32::from(blue)) / 10
}

/// The usual colour of a route, unless the picture has one like it.
pub(super) fn route_colour(used: &[Rgb]) -> Rgb {
    const DISTINCT: f64 = 120.0;
    let choices = [Colour::ROUTE.rgb(), [230, 0, 200], [255, 150, 0], [0, 200, 200]];
    let is_free = |choice: &Rgb| used.iter().all(|&colour| distance(colour, *choice) > DISTINCT);
    choices.into_iter().find(is_free).unwrap_or(choices[1])
}
