//! The title of a page, in any script.
//!
//! What the standard fonts of PDF lack is drawn as outlines from the fonts of this machine. So the file needs
//! no font of its own.

use pdf_writer::Content;
use resvg::tiny_skia::{Path, PathSegment, Point};
use resvg::usvg::{self, Group, Node};

use super::SheetError;
use super::text::{self, Font, TextBox};
use crate::pictures::fonts::installed_fonts;

const SIZE: f32 = 20.0;

pub(super) enum Title {
    Standard(String),
    /// In points from the start of the baseline, with y downward.
    Outlines(Vec<Path>),
}

impl Title {
    pub(super) fn new(title: &str) -> Result<Self, SheetError> {
        let Some(unusual) = title.chars().find(|&character| text::encode(character).is_none()) else {
            return Ok(Self::Standard(title.to_owned()));
        };
        if let Some(control) = title.chars().find(|character| character.is_control()) {
            return Err(SheetError::Character(control));
        }
        let fonts = usvg::FontdbResolver::new(installed_fonts);
        match outlines(title, &fonts) {
            Some(paths) => Ok(Self::Outlines(paths)),
            None => {
                let lacks = |character: &char| outlines(&format!("x{character}"), &fonts).is_none();
                let mut candidates = title.chars().filter(|&character| text::encode(character).is_none());
                Err(SheetError::Character(candidates.find(lacks).unwrap_or(unusual)))
            }
        }
    }

    /// Draws it smaller if it would not fit.
    pub(super) fn draw(&self, content: &mut Content, place: TextBox) {
        let paths = match self {
            Self::Standard(title) => return text::draw(content, title, Font::Heading, SIZE, place),
            Self::Outlines(paths) => paths,
        };
        let scale =
            (place.width / paths.iter().map(|path| path.bounds().right()).fold(1.0, f32::max)).min(1.0);
        content.save_state().transform([scale, 0.0, 0.0, -scale, place.x, place.y]);
        for path in paths {
            let mut pen = Point::zero();
            for segment in path.segments() {
                pen = trace(content, segment, pen);
            }
            content.fill_nonzero();
        }
        content.restore_state();
    }
}

/// `None` if no font has an outline for one of the characters.
fn outlines(title: &str, fonts: &usvg::FontdbResolver) -> Option<Vec<Path>> {
    let escaped: String = title.chars().map(|character| format!("&#{};", u32::from(character))).collect();
    let svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg"><text font-family="sans-serif" font-weight="bold" font-size="{SIZE}">{escaped}</text></svg>"#
    );
    let resolvers = usvg::Resolvers { font: fonts, ..usvg::Resolvers::default() };
    let tree = usvg::Tree::from_str(&svg, &usvg::Options::default(), &resolvers).ok()?;
    let mut paths = Vec::new();
    collect_paths(tree.root(), &mut paths)?;
    (!paths.is_empty()).then_some(paths)
}

fn collect_paths(group: &Group, paths: &mut Vec<Path>) -> Option<()> {
    for node in group.children() {
        match node {
            Node::Path(path) => paths.push(path.data().clone()),
            // A font draws glyph 0 for a character that it lacks.
            Node::Text(text)
                if text
                    .layouted()
                    .iter()
                    .flat_map(|span| &span.positioned_glyphs)
                    .all(|glyph| glyph.id.0 != 0) =>
            {
                collect_paths(text.flattened(), paths)?;
            }
            // A coloured emoji is a group or a picture, not an outline.
            _ => return None,
        }
    }
    Some(())
}

/// Adds a segment that begins at `pen`, and returns where it ends.
fn trace(content: &mut Content, segment: PathSegment, pen: Point) -> Point {
    // PDF has only cubic curves. Their handles lie two thirds of the way to the handle of a quadratic one.
    let toward =
        |from: Point, to: Point| Point::from_xy((from.x + 2.0 * to.x) / 3.0, (from.y + 2.0 * to.y) / 3.0);
    match segment {
        PathSegment::MoveTo(end) => {
            content.move_to(end.x, end.y);
            end
        }
        PathSegment::LineTo(end) => {
            content.line_to(end.x, end.y);
            end
        }
        PathSegment::QuadTo(handle, end) => {
            trace(content, PathSegment::CubicTo(toward(pen, handle), toward(end, handle), end), pen)
        }
        PathSegment::CubicTo(first, second, end) => {
            content.cubic_to(first.x, first.y, second.x, second.y, end.x, end.y);
            end
        }
        PathSegment::Close => {
            content.close_path();
            pen
        }
    }
}
