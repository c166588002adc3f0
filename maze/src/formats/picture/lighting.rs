//! Removing the shadows of a photograph or a scan, by flat-field correction: each pixel is divided by the
//! brightness of the paper around it.

use super::mask::quantile;
use super::pixels::{Picture, Rgb, brightness};

/// The paper is measured in this many blocks each way, at this many points each way in a block.
const BLOCKS: usize = 16;
const POINTS: usize = 23;
const PAPER: u8 = 250;

type Levels = [[f32; BLOCKS]; BLOCKS];

/// The picture in even light and without the table under it, or `None` if its light is even already.
pub(super) fn evened(picture: &Picture) -> Option<Picture> {
    let levels = paper_levels(picture);
    let brightest = levels.as_flattened().iter().copied().fold(1.0, f32::max);
    if picture.width.min(picture.height) < 8 * BLOCKS || !fades_gradually(&levels, brightest) {
        return None;
    }
    // A block may lie wholly on a wall or a mark, so it takes the brightest level near it.
    let near = |index: usize| index.saturating_sub(1)..BLOCKS.min(index + 2);
    let gain = |x: usize, y: usize| {
        let paper = near(y).flat_map(|y| &levels[y][near(x)]).copied().fold(0.0, f32::max);
        f32::from(PAPER) / paper.max(0.4 * brightest)
    };
    let gains: Levels = std::array::from_fn(|y| std::array::from_fn(|x| gain(x, y)));

    let mut evened = picture.clone();
    let columns: Vec<_> = (0..picture.width).map(|x| between_blocks(x, picture.width)).collect();
    for (y, row) in evened.samples.chunks_exact_mut(picture.width * picture.channels).enumerate() {
        let (above, part) = between_blocks(y, picture.height);
        let length = |pixels: &mut dyn Iterator<Item = usize>| {
            blank_length(pixels.map(|x| picture.at(x, y)), picture.width)
        };
        let blank = [length(&mut (0..picture.width)), length(&mut (0..picture.width).rev())];
        let gains: [f32; BLOCKS] = std::array::from_fn(|x| blend(gains[above][x], gains[above + 1][x], part));
        for (pixel, &(left, part)) in row.chunks_exact_mut(picture.channels).zip(&columns) {
            let gain = blend(gains[left], gains[left + 1], part);
            pixel.iter_mut().for_each(|sample| *sample = (f32::from(*sample) * gain) as u8);
        }
        row[..blank[0] * picture.channels].fill(PAPER);
        row[(picture.width - blank[1]) * picture.channels..].fill(PAPER);
    }
    Some(evened)
}

/// Whether the background has many levels of brightness, as in a photograph and not in a drawing.
pub(super) fn is_uneven(picture: &Picture) -> bool {
    let levels = paper_levels(picture);
    let used = levels.as_flattened().iter().fold(0_u64, |used, &level| used | 1 << (level as u32 / 4));
    used.count_ones() >= 12
}

/// Only the lines and spots of a photograph, on white. Unlike [`evened`], it also removes a shadow with a sharp
/// edge, and with it any wall that is thicker than a thirtieth of the picture or so.
///
/// The paper at a pixel is the morphological closing there: the brightest value nearby, and then the darkest.
pub(super) fn only_lines(picture: &Picture) -> Picture {
    const DARKEST_PAPER: usize = 70;
    let doublings = (picture.width.max(picture.height) / 16).max(2).ilog2();
    let strides = [picture.channels, picture.channels * picture.width];
    let shifts = || strides.into_iter().flat_map(|stride| (0..doublings).map(move |step| stride << step));
    let mut paper = picture.samples.clone();
    for _ in 0..2 {
        for shift in shifts() {
            let mut parts = paper.chunks_mut(shift).peekable();
            while let (Some(part), Some(next)) = (parts.next(), parts.peek()) {
                part.iter_mut().zip(next.iter()).for_each(|(here, &there)| *here = there.max(*here));
            }
        }
        // The same steps then take the darkest value, in the other direction.
        paper.reverse();
        paper.iter_mut().for_each(|sample| *sample = !*sample);
    }
    // Grain makes the brightest value brighter than the paper.
    let shortfalls = paper.iter().zip(&picture.samples).map(|(paper, sample)| paper.saturating_sub(*sample));
    let grain = quantile(&mut shortfalls.step_by(101).map(usize::from).collect::<Vec<_>>(), 0.6).unwrap_or(0);
    for (level, &sample) in paper.iter_mut().zip(&picture.samples) {
        let ink = usize::from(level.saturating_sub(sample)).saturating_sub(grain);
        let full = usize::from(*level).saturating_sub(grain).max(DARKEST_PAPER);
        *level = PAPER - (usize::from(PAPER) * ink / full) as u8;
    }
    Picture { samples: paper, ..*picture }
}

/// How many pixels from the end of a row show only the table and blank paper. They end at the first that is
/// suddenly darker.
fn blank_length(row: impl Iterator<Item = Rgb>, width: usize) -> usize {
    let mut levels = row.map(|pixel| brightness(pixel) as f32).peekable();
    let first = levels.peek().copied().unwrap_or(0.0);
    let (mut smoothed, mut paper, fading) = (first, first, 1.0 - 1.5 / width as f32);
    let thickest_wall = width / if first < 45.0 { 10 } else { 30 };
    for (length, level) in levels.enumerate() {
        // A dark strip at the very edge may be the outer wall.
        if length < thickest_wall && smoothed > first + 50.0 {
            return 0;
        }
        if level < paper - (0.25 * paper).max(40.0) {
            return length.saturating_sub(2);
        }
        smoothed = blend(smoothed, level, 0.125);
        paper = smoothed.max(paper * fading);
    }
    width
}

/// The upper quartile of the brightness in each block.
fn paper_levels(picture: &Picture) -> Levels {
    let place =
        |block: usize, point: usize, length: usize| (block * POINTS + point) * length / (BLOCKS * POINTS);
    let level = |column: usize, row: usize| {
        let mut samples: [u32; POINTS * POINTS] = std::array::from_fn(|index| {
            let (x, y) =
                (place(column, index % POINTS, picture.width), place(row, index / POINTS, picture.height));
            brightness(picture.at(x, y))
        });
        *samples.select_nth_unstable(POINTS * POINTS * 3 / 4).1 as f32
    };
    std::array::from_fn(|row| std::array::from_fn(|column| level(column, row)))
}

/// Whether the paper passes through many levels in small steps. A drawing has few levels, far apart.
fn fades_gradually(levels: &Levels, brightest: f32) -> bool {
    let is_paper = |level: f32| level > 0.5 * brightest;
    let mut paper: Vec<f32> =
        levels.as_flattened().iter().copied().filter(|&level| is_paper(level)).collect();
    paper.sort_by(f32::total_cmp);
    let middle = &paper[paper.len() / 4..paper.len() - paper.len() / 4];
    let spread: f32 = middle.array_windows().map(|[one, next]| next - one).filter(|&step| step <= 4.0).sum();
    // Blocks that differ only in how much wall they hold are no more like their neighbours than like others.
    let neighbours = levels
        .iter()
        .flat_map(|row| row.array_windows())
        .filter(|[one, next]| is_paper(*one) && is_paper(*next));
    let total: f32 = neighbours.clone().map(|[one, next]| (one - next).abs().min(spread)).sum();
    let is_mostly_paper = brightest > 100.0 && 3 * paper.len() > BLOCKS * BLOCKS;
    is_mostly_paper && spread >= 9.0 && 3.0 * total < spread * neighbours.count() as f32
}

/// The block whose centre lies before this pixel, and how far the pixel is toward the next centre.
fn between_blocks(pixel: usize, length: usize) -> (usize, f32) {
    let position = ((pixel * BLOCKS) as f32 / length as f32 - 0.5).clamp(0.0, BLOCKS as f32 - 1.001);
    (position as usize, position.fract())
}

fn blend(from: f32, to: f32, part: f32) -> f32 {
    from + part * (to - from)
}
