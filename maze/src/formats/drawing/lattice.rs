//! Measuring how many characters and lines a room of a drawing takes.

use super::block::Block;
use super::glyph::{self, Glyph};
use crate::formats::gcd;

/// The distance from one post to the next.
#[derive(Clone, Copy)]
pub(super) struct Pitch {
    pub(super) columns: usize,
    /// 1 if the drawing has no lines of rooms, only lines of posts.
    pub(super) lines: usize,
}

/// What `maze` writes, and most other programs too.
const USUAL: Pitch = Pitch { columns: 4, lines: 2 };

pub(super) fn measure(block: &Block) -> Pitch {
    from_regular_posts(block).unwrap_or_else(|| from_walls(block))
}

/// The glyphs of one line, from the left outer wall to the right one.
pub(super) fn load(block: &Block, index: usize, glyphs: &mut Vec<Glyph>) {
    glyph::convert(block.lines[index].text, glyphs);
    glyphs.resize(block.right + 1, Glyph::SPACE);
    glyphs.drain(..block.left);
}

fn spacing(positions: impl Iterator<Item = usize>) -> usize {
    // Nearly all positions fit the spacing so far, and one division shows that.
    positions.fold(
        0,
        |spacing, position| if position.is_multiple_of(spacing) { spacing } else { gcd(spacing, position) },
    )
}

fn columns_where(glyphs: &[Glyph], test: impl Fn(Glyph) -> bool) -> impl Iterator<Item = usize> {
    glyphs.iter().enumerate().filter(move |&(_, &glyph)| test(glyph)).map(|(column, _)| column)
}

/// For a drawing that has every post. What its rooms hold does not matter.
fn from_regular_posts(block: &Block) -> Option<Pitch> {
    if block.corner.is_box() {
        return None;
    }
    let post_lines: Vec<usize> =
        (0..block.lines.len()).filter(|&index| block.has_posts(block.lines[index])).collect();
    let mut glyphs = Vec::new();
    load(block, 0, &mut glyphs);
    let pitch =
        Pitch { columns: spacing(columns_where(&glyphs, Glyph::is_post)), lines: *post_lines.get(1)? };
    let is_regular = pitch.columns > 1
        && pitch.columns < block.right - block.left
        && (0..).zip(&post_lines).all(|(row, &index)| index == row * pitch.lines)
        && post_lines.iter().all(|&index| {
            load(block, index, &mut glyphs);
            glyphs.iter().step_by(pitch.columns).all(|glyph| glyph.is_post())
        });
    is_regular.then_some(pitch)
}

/// For a drawing with posts only where walls meet or end.
fn from_walls(block: &Block) -> Pitch {
    let is_box = block.corner.is_box();
    let is_post = |glyph: Glyph| if is_box { glyph.is_box_post() } else { glyph == block.corner };
    let is_stroke = |glyph: Glyph| !is_box || glyph.is_box();
    let (width, height) = (block.right - block.left, block.lines.len() - 1);
    let (mut columns, mut wall_lines, mut glyphs) = (width, Vec::new(), Vec::new());
    for index in 0..=height {
        load(block, index, &mut glyphs);
        let posts = columns_where(&glyphs, |glyph| is_post(glyph) || glyph.is_vertical() && is_stroke(glyph));
        columns = gcd(columns, spacing(posts));
        if glyphs.iter().any(|&glyph| is_post(glyph) || glyph.is_horizontal() && is_stroke(glyph)) {
            wall_lines.push(index);
        }
    }
    let lines = spacing(wall_lines.iter().copied()).max(1);
    if !is_box && (columns < 2 || lines < 2) {
        // The drawing is damaged. Reading it by its top wall finds the fault.
        load(block, 0, &mut glyphs);
        return Pitch { columns: spacing(columns_where(&glyphs, Glyph::is_post)).max(2), lines: USUAL.lines };
    }

    // In a drawing with few walls, the spacing that was found can be a multiple of the real one.
    let is_dense =
        (lines <= USUAL.lines || columns > USUAL.columns) && has_many_walls(block, Pitch { columns, lines });
    let lines = match lines {
        _ if is_dense => lines,
        even if even.is_multiple_of(USUAL.lines) => USUAL.lines,
        _ if is_box && lines == height => 1,
        odd => odd,
    };
    let mut fits = |pitch: usize| {
        columns.is_multiple_of(pitch)
            && wall_lines.iter().all(|&index| {
                load(block, index, &mut glyphs);
                has_whole_walls(&glyphs, pitch)
            })
    };
    if !is_dense && lines == USUAL.lines && fits(USUAL.columns) {
        return USUAL;
    }
    let widest = if is_dense || columns < width || width <= 5 { columns } else { 3 };
    Pitch { columns: (1..=widest.max(1)).rev().find(|&pitch| fits(pitch)).unwrap_or(1), lines }
}

/// Whether it has at least 3x3 rooms of this pitch, and walls at three quarters of their inner posts.
fn has_many_walls(block: &Block, pitch: Pitch) -> bool {
    let (across, down) =
        ((block.right - block.left) / pitch.columns.max(1), (block.lines.len() - 1) / pitch.lines);
    if across < 3 || down < 3 {
        return false;
    }
    let (mut glyphs, mut drawn) = (Vec::new(), 0);
    for y in 1..down {
        load(block, y * pitch.lines, &mut glyphs);
        drawn += (1..across).filter(|x| glyphs[x * pitch.columns] != Glyph::SPACE).count();
    }
    4 * drawn >= 3 * (across - 1) * (down - 1)
}

/// Whether each stretch between two posts is all wall or all open.
fn has_whole_walls(glyphs: &[Glyph], pitch: usize) -> bool {
    glyphs
        .chunks_exact(pitch)
        .all(|room| room[1..].iter().all(|glyph| glyph.is_horizontal() == room[1].is_horizontal()))
}
