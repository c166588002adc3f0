//! Decoding PNG and GIF to one byte a pixel.

use std::io::Cursor;

use super::write::{TILES_KEYWORD, tiles_text};
use crate::formats::ParseError;

/// These are also the limits of the pictures that `maze` writes.
const MAX_PIXELS: u64 = 128_000_000;
const MAX_SIDE: u32 = 65_535;
/// For all frames of a GIF together.
const MAX_ANIMATION_PIXELS: usize = 1_000_000_000;

pub(super) type Rgb = [u8; 3];

pub(super) struct Image {
    pub(super) format: &'static str,
    pub(super) width: usize,
    pub(super) height: usize,
    /// An index into `palette` for each pixel, row by row from the top.
    pub(super) pixels: Vec<u8>,
    pub(super) palette: Vec<Rgb>,
    /// Whether `maze` wrote it with one pixel a tile.
    pub(super) is_own_tiles: bool,
}

pub(super) fn decode(bytes: &[u8]) -> Result<Image, ParseError> {
    if bytes.starts_with(b"GIF") { decode_gif(bytes) } else { decode_png(bytes) }
}

fn check_size(width: u32, height: u32) -> Result<(usize, usize), ParseError> {
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 || pixels > MAX_PIXELS || width.max(height) > MAX_SIDE {
        return Err(ParseError::of_file(format!(
            "a picture can have 1 to {MAX_PIXELS} pixels and at most {MAX_SIDE} a side, and this is {width}x{height}"
        )));
    }
    Ok((width as usize, height as usize))
}

fn damaged(error: impl std::fmt::Display) -> ParseError {
    ParseError::of_file(format!("the picture is damaged or cut short: {error}"))
}

fn decode_png(bytes: &[u8]) -> Result<Image, ParseError> {
    let mut input = Cursor::new(bytes);
    let mut decoder = png::Decoder::new(&mut input);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_iccp_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let (width, height) = check_size(header.width, header.height)?;
    let mut reader = decoder.read_info().map_err(damaged)?;
    let texts = &reader.info().uncompressed_latin1_text;
    let is_own_tiles =
        texts.iter().any(|text| text.keyword == TILES_KEYWORD && text.text == tiles_text(width, height));
    let samples = reader.output_color_type().0.samples();

    let (mut palette, mut pixels) = (Palette::new(), vec![0; width * height]);
    let (mut line, mut y) = (Vec::new(), 0);
    while let Some(row) = reader.next_interlaced_row().map_err(damaged)? {
        line.clear();
        let data = row.data();
        match samples {
            1 => line.extend(data.iter().map(|&grey| palette.index([grey; 3]))),
            2 => line.extend(
                data.as_chunks().0.iter().map(|&[grey, alpha]| palette.index(on_white([grey; 3], alpha))),
            ),
            3 => line.extend(data.as_chunks().0.iter().map(|&colour| palette.index(colour))),
            _ => line.extend(
                data.as_chunks().0.iter().map(|&[r, g, b, alpha]| palette.index(on_white([r, g, b], alpha))),
            ),
        }
        if let png::InterlaceInfo::Adam7(pass) = row.interlace() {
            png::expand_interlaced_row(&mut pixels, width, &line, pass, 8);
        } else if let Some(target) = pixels.chunks_exact_mut(width).nth(y).filter(|_| line.len() == width) {
            target.copy_from_slice(&line);
            y += 1;
        }
    }
    reader.finish().map_err(damaged)?;
    if !bytes[input.position() as usize..].trim_ascii().is_empty() {
        return Err(ParseError::of_file(
            "more data follows the picture: give each picture a file of its own",
        ));
    }
    Ok(Image { format: "PNG", width, height, pixels, palette: palette.colours, is_own_tiles })
}

/// The picture that an animation ends on.
fn decode_gif(bytes: &[u8]) -> Result<Image, ParseError> {
    let mut options = gif::DecodeOptions::new();
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(bytes).map_err(damaged)?;
    let (width, height) = check_size(decoder.width().into(), decoder.height().into())?;
    let global_colours = decoder.global_palette().unwrap_or_default().to_vec();
    let mut palette = Palette::new();
    let mut pixels = vec![palette.index([255; 3]); width * height];
    let mut decoded = 0;
    while let Some(frame) = decoder.read_next_frame().map_err(damaged)? {
        decoded += frame.buffer.len();
        if decoded > MAX_ANIMATION_PIXELS {
            return Err(ParseError::of_file("the animation is too long: save its last frame as PNG"));
        }
        let colours: &[Rgb] = frame.palette.as_deref().unwrap_or(&global_colours).as_chunks().0;
        let rows = pixels.chunks_exact_mut(width).skip(frame.top.into());
        for (target, row) in rows.zip(frame.buffer.chunks(usize::from(frame.width).max(1))) {
            for (pixel, &colour) in target.iter_mut().skip(frame.left.into()).zip(row) {
                if let Some(&colour) =
                    colours.get(usize::from(colour)).filter(|_| Some(colour) != frame.transparent)
                {
                    *pixel = palette.index(colour);
                }
            }
        }
    }
    Ok(Image { format: "GIF", width, height, pixels, palette: palette.colours, is_own_tiles: false })
}

fn on_white(colour: Rgb, alpha: u8) -> Rgb {
    colour.map(|channel| 255 - (u16::from(255 - channel) * u16::from(alpha) / 255) as u8)
}

pub(super) fn distance(one: Rgb, other: Rgb) -> f64 {
    one.into_iter().zip(other).map(|(one, other)| f64::from(one.abs_diff(other)).powi(2)).sum::<f64>().sqrt()
}

/// Up to 256 colours. Colours that agree in the high four bits of each channel share an entry.
struct Palette {
    colours: Vec<Rgb>,
    indices: Box<[Option<u8>; 1 << 12]>,
}

impl Palette {
    fn new() -> Self {
        Self { colours: Vec::new(), indices: Box::new([None; 1 << 12]) }
    }

    #[inline]
    fn index(&mut self, colour: Rgb) -> u8 {
        let [red, green, blue] = colour.map(|channel| usize::from(channel >> 4));
        let key = red << 8 | green << 4 | blue;
        match self.indices[key] {
            Some(index) => index,
            None => self.add(key, colour),
        }
    }

    /// Once the palette is full, a new colour gets the nearest entry.
    #[cold]
    fn add(&mut self, key: usize, colour: Rgb) -> u8 {
        if self.colours.len() < 256 {
            self.colours.push(colour);
        }
        let entries = (0..=u8::MAX).zip(&self.colours);
        let nearest =
            entries.min_by_key(|&(_, &entry)| distance(entry, colour) as u32).map_or(0, |(index, _)| index);
        *self.indices[key].insert(nearest)
    }
}
