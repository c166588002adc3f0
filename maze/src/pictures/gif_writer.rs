//! Bitmaps as the frames of a GIF.

use std::io::{self, Write};

use super::bitmap::Bitmap;
use super::layout::Layout;
use super::palette::Colour;

/// An animation that repeats for ever. Each frame stores only what changed.
pub(crate) struct GifWriter<W: Write> {
    encoder: gif::Encoder<W>,
    shown: Option<Bitmap>,
}

impl<W: Write> GifWriter<W> {
    /// The layout's sides must fit in 16 bits.
    pub(crate) fn new(layout: &Layout, out: W) -> io::Result<Self> {
        let (width, height) = (layout.width() as u16, layout.height() as u16);
        let mut encoder = gif::Encoder::new(out, width, height, &Colour::table()).map_err(to_io_error)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(to_io_error)?;
        Ok(Self { encoder, shown: None })
    }

    /// Shows `bitmap` for `delay` hundredths of a second.
    pub(crate) fn show(&mut self, bitmap: Bitmap, delay: u16) -> io::Result<()> {
        let mut frame = match &self.shown {
            Some(shown) => changes(shown, &bitmap),
            None => {
                let pixels: Vec<u8> = bitmap.rows().flatten().copied().collect();
                let height = bitmap.rows().len();
                gif::Frame::from_indexed_pixels((pixels.len() / height) as u16, height as u16, pixels, None)
            }
        };
        frame.delay = delay;
        frame.dispose = gif::DisposalMethod::Keep;
        self.shown = Some(bitmap);
        self.encoder.write_frame(&frame).map_err(to_io_error)
    }

    pub(crate) fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map_err(to_io_error)?.flush()
    }
}

/// The smallest frame that turns `old` into `new`.
fn changes(old: &Bitmap, new: &Bitmap) -> gif::Frame<'static> {
    let rows = || old.rows().zip(new.rows());
    let spans = rows().enumerate().filter(|(_, (old, new))| old != new).filter_map(|(y, (old, new))| {
        let pairs = || old.iter().zip(new);
        Some((pairs().position(|(old, new)| old != new)?, y, pairs().rposition(|(old, new)| old != new)?, y))
    });
    let (left, top, right, bottom) =
        spans.reduce(|all, row| (all.0.min(row.0), all.1, all.2.max(row.2), row.3)).unwrap_or_default();
    let mut pixels = Vec::new();
    for (old, new) in rows().take(bottom + 1).skip(top) {
        let pairs = old[left..=right].iter().zip(&new[left..=right]);
        pixels.extend(pairs.map(|(old, &new)| if *old == new { Colour::UNCHANGED.0 } else { new }));
    }
    let (width, height) = ((right - left + 1) as u16, (bottom - top + 1) as u16);
    let frame = gif::Frame::from_indexed_pixels(width, height, pixels, Some(Colour::UNCHANGED.0));
    gif::Frame { left: left as u16, top: top as u16, ..frame }
}

fn to_io_error(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        other => io::Error::other(other),
    }
}
