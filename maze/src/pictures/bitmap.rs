//! Shapes as pixels, and pixels as PNG.

use std::io::{self, Write};

use super::layout::{Layout, Rect, Shape, Surface};
use super::palette::Colour;

/// A [`Colour`] for each pixel, row by row from the top.
#[derive(Clone)]
pub(crate) struct Bitmap {
    width: usize,
    pixels: Vec<u8>,
}

impl Surface for Bitmap {
    fn fill(&mut self, shape: Shape, rect: Rect, colour: Colour) {
        for row in 0..rect.height {
            // In half pixels, from the middle of this row to the middle of the shape.
            let off_centre = (2 * row + 1).abs_diff(rect.height);
            let inset = match shape {
                Shape::Block => 0,
                Shape::Disc => (rect.width - (rect.width.pow(2) - off_centre.pow(2)).isqrt()) / 2,
                Shape::Diamond => off_centre / 2,
            };
            let first = (rect.y + row) as usize * self.width + (rect.x + inset) as usize;
            self.pixels[first..][..(rect.width - 2 * inset) as usize].fill(colour.0);
        }
    }
}

impl Bitmap {
    /// A picture of the background colour.
    pub(crate) fn new(layout: &Layout) -> Self {
        let width = layout.width() as usize;
        Self { width, pixels: vec![Colour::BACKGROUND.0; width * layout.height() as usize] }
    }

    pub(crate) fn rows(&self) -> std::slice::ChunksExact<'_, u8> {
        self.pixels.chunks_exact(self.width)
    }

    pub(super) fn write_png(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.width as u32, self.rows().len() as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(Colour::table());
        encoder.set_filter(png::Filter::Up);
        finish_png(encoder, &self.pixels)
    }
}

/// Writes the header and the pixels. An error of the output stays itself, so a closed pipe can be told.
pub(crate) fn finish_png(encoder: png::Encoder<&mut dyn Write>, data: &[u8]) -> io::Result<()> {
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(data)?;
        writer.finish()
    });
    written.map_err(|error| match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    })
}
