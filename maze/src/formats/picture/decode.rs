//! From the bytes of a picture file to its pixels.

use std::fmt::Display;
use std::io::Cursor;
use std::sync::atomic::{AtomicBool, Ordering};

use image::codecs::gif::GifDecoder;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg;

use super::pixels::Picture;
use crate::formats::ParseError;
use crate::pictures::fonts::installed_fonts;

/// These are also the limits of the pictures that `maze` writes.
const MAX_PIXELS: u64 = 128_000_000;
const MAX_SIDE: u32 = 65_535;
/// For all frames of a GIF together.
const MAX_ANIMATION_PIXELS: usize = 1_000_000_000;
/// An SVG is drawn with a longer side in this range, so that thin lines get whole pixels.
const SVG_SIDES: [f32; 2] = [1000.0, 8000.0];

/// Decodes a PNG, GIF, JPEG, BMP or WebP file, and turns it as its camera asks.
pub(super) fn decode(bytes: &[u8]) -> Result<Picture, ParseError> {
    let format = image::guess_format(bytes).map_err(damaged)?;
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels == 0 || pixels > MAX_PIXELS || width.max(height) > MAX_SIDE {
        return Err(ParseError::of_file(format!(
            "a picture can have 1 to {MAX_PIXELS} pixels and at most {MAX_SIDE} a side, and this is {width}x{height}"
        )));
    }
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = match format {
        ImageFormat::Gif => last_frame(bytes)?,
        // The decoder would fill the missing part with grey, and hide the walls there.
        ImageFormat::Jpeg if !has_jpeg_end(bytes) => return Err(damaged("its end is missing")),
        _ => DynamicImage::from_decoder(decoder).map_err(damaged)?,
    };
    image.apply_orientation(orientation);
    let name = match format {
        ImageFormat::Png => "PNG",
        ImageFormat::Gif => "GIF",
        ImageFormat::Jpeg => "JPEG",
        ImageFormat::Bmp => "BMP",
        _ => "WebP",
    };
    Ok(Picture::new(name, image, 1.0))
}

/// A drawn SVG, and what is missing in it.
pub(super) struct Rendered {
    pub(super) picture: Picture,
    /// It names another file or an address, which is never loaded.
    pub(super) has_link: bool,
    /// It has text, and no font could draw any.
    pub(super) lacks_text: bool,
}

pub(super) fn render_svg(text: &str) -> Result<Rendered, ParseError> {
    let has_link = AtomicBool::new(false);
    let fonts = usvg::FontdbResolver::new(installed_fonts);
    let mut resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
    resolvers.image_href.resolve_string = Box::new(|_, _, _| {
        has_link.store(true, Ordering::Relaxed);
        None
    });
    let tree = usvg::Tree::from_str(text, &usvg::Options::default(), &resolvers).map_err(damaged)?;
    let (size, [least, most]) = (tree.size(), SVG_SIDES);
    let side = size.width().max(size.height());
    // A whole factor keeps edges sharp that lie on whole pixels.
    let scale = if side > most { most / side } else { (least / side).ceil() };
    let [width, height] = [size.width(), size.height()].map(|length| (length * scale).ceil() as u32);
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| damaged("it has no size"))?;
    resvg::render(&tree, Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    let image = RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).expect("the sizes agree");
    Ok(Rendered {
        picture: Picture::new("SVG", image.into(), scale.into()),
        has_link: has_link.load(Ordering::Relaxed),
        lacks_text: text.contains("</text>") && !tree.has_text_nodes(),
    })
}

fn damaged(cause: impl Display) -> ParseError {
    ParseError::of_file(format!("the picture is damaged or cut short: {cause}"))
}

fn last_frame(bytes: &[u8]) -> Result<DynamicImage, ParseError> {
    let (mut last, mut pixels) = (None, 0);
    for frame in GifDecoder::new(Cursor::new(bytes)).map_err(damaged)?.into_frames() {
        let frame = frame.map_err(damaged)?.into_buffer();
        pixels += frame.len() / 4;
        if pixels > MAX_ANIMATION_PIXELS {
            return Err(ParseError::of_file("the animation is too long: save its last frame as PNG"));
        }
        last = Some(frame.into());
    }
    last.ok_or_else(|| damaged("it has no frame"))
}

/// Whether the end marker follows the first scan. The segments before it may hold a whole thumbnail.
fn has_jpeg_end(bytes: &[u8]) -> bool {
    let mut rest = &bytes[2..];
    // 0xda begins the scan.
    while let &[0xff, 0xc0..=0xd9 | 0xdb..=0xfe, high, low, ..] = rest {
        rest = rest.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    rest.array_windows().rev().any(|pair| *pair == [0xff, 0xd9])
}
