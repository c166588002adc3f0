//! Finding the maze in a picture: without the margin, and with its walls dark or light.

use super::colours::{Colours, Shade};
use super::decode::Image;
use crate::formats::border::Border;

/// A rectangle of a picture. Coordinates count from its top-left pixel.
pub(super) struct Frame<'a> {
    pub(super) image: &'a Image,
    left: usize,
    top: usize,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) shade: Shade,
    /// For each colour of the palette.
    wall_colours: [bool; 256],
}

impl<'a> Frame<'a> {
    pub(super) fn whole(image: &'a Image, colours: &Colours, shade: Shade) -> Self {
        Self::with_wall_colours(image, shade, colours.having(shade))
    }

    pub(super) fn with_wall_colours(image: &'a Image, shade: Shade, wall_colours: [bool; 256]) -> Self {
        Self { image, left: 0, top: 0, width: image.width, height: image.height, shade, wall_colours }
    }

    /// Walls are dark, unless `given` or the outer wall shows that they are light.
    pub(super) fn find(image: &'a Image, colours: &Colours, given: Option<Shade>) -> Self {
        let whole = |shade: Shade| Self::whole(image, colours, shade);
        let shade = given.unwrap_or_else(|| guess_shade(&whole(Shade::Dark), &whole(Shade::Light), colours));
        let frame = whole(shade);
        // A margin has no wall at the edge of the picture.
        if frame.border().wall_share > 0.0 {
            return frame;
        }
        frame.without_margin().filter(|inner| inner.border().is_wall()).unwrap_or(frame)
    }

    /// The part between the outermost long walls. Titles beside a maze have few pixels in a row.
    fn without_margin(&self) -> Option<Self> {
        let (mut columns, mut rows) = (vec![0; self.width], vec![0; self.height]);
        for (y, total) in rows.iter_mut().enumerate() {
            for (count, is_wall) in columns.iter_mut().zip(self.row(y)) {
                *count += u32::from(is_wall);
                *total += u32::from(is_wall);
            }
        }
        let extent = |counts: &[u32]| {
            let most = counts.iter().copied().max().filter(|&most| most > 0)?;
            let is_long = |&count: &u32| 2 * count >= most;
            let first = counts.iter().position(is_long)?;
            Some((first, counts.iter().rposition(is_long)? + 1 - first))
        };
        let ((left, width), (top, height)) = (extent(&columns)?, extent(&rows)?);
        Some(Self { left: self.left + left, top: self.top + top, width, height, ..*self })
    }

    /// Its distance from each edge of the picture.
    fn margins(&self) -> [usize; 4] {
        [
            self.left,
            self.top,
            self.image.width - self.left - self.width,
            self.image.height - self.top - self.height,
        ]
    }

    /// The thickness of the outer wall, as most rows show it on the left.
    pub(super) fn wall_thickness(&self) -> usize {
        let mut lengths: Vec<usize> =
            (0..self.height).map(|y| self.row(y).take_while(|&is_wall| is_wall).count()).collect();
        lengths.retain(|&length| length > 0);
        lengths.sort_unstable();
        lengths.get(lengths.len() / 4).copied().unwrap_or(0)
    }

    pub(super) fn border(&self) -> Border {
        Border::measure(self.width as u32, self.height as u32, |pixel| {
            self.is_wall(pixel.x as usize, pixel.y as usize)
        })
    }

    #[inline]
    pub(super) fn colour(&self, x: usize, y: usize) -> u8 {
        self.image.pixels[(self.top + y) * self.image.width + self.left + x]
    }

    #[inline]
    pub(super) fn is_wall(&self, x: usize, y: usize) -> bool {
        self.wall_colours[usize::from(self.colour(x, y))]
    }

    /// Whether each pixel of a row is a wall.
    pub(super) fn row(&self, y: usize) -> impl Iterator<Item = bool> {
        let pixels = &self.image.pixels[(self.top + y) * self.image.width + self.left..][..self.width];
        pixels.iter().map(|&colour| self.wall_colours[usize::from(colour)])
    }
}

fn guess_shade(dark: &Frame, light: &Frame, colours: &Colours) -> Shade {
    let light_edge = light.border();
    let is_light = if dark.border().is_wall() {
        // Thin light walls on a dark background.
        let is_maze = |inner: Frame| {
            let (border, is_large) =
                (inner.border(), 3 * inner.width * inner.height > dark.width * dark.height);
            is_large && border.is_wall() && border.gaps.len() <= 6
        };
        colours.light_share < 0.25 && light.without_margin().is_some_and(is_maze)
    } else if light_edge.is_wall() && light_edge.gaps.is_empty() {
        // The light edge is a margin or an outer wall. Inside an outer wall lie passages, with many gaps.
        dark.without_margin().is_some_and(|inner| {
            let border = inner.border();
            inner.margins() == [inner.left; 4] && border.gaps.len() > 4 && border.wall_share > 0.55
        })
    } else {
        // A margin has no gaps, so this is an outer wall with an entrance and an exit.
        light_edge.is_wall() && light_edge.gaps.len() == 2 && colours.light_share < 0.7
    };
    if is_light { Shade::Light } else { Shade::Dark }
}
