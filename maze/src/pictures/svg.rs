//! Shapes as SVG.

use std::collections::BTreeMap;
use std::io::{self, Write};

use super::layout::{Layout, Rect, Shape, Surface};
use super::palette::Colour;

/// The outlines of all shapes, gathered into one path for each colour and kind.
#[derive(Default)]
pub(super) struct Svg(BTreeMap<(Colour, Shape), String>);

impl Surface for Svg {
    fn fill(&mut self, shape: Shape, Rect { x, y, width, height }: Rect, colour: Colour) {
        let (radius, middle) = (f64::from(width) / 2.0, f64::from(y) + f64::from(height) / 2.0);
        let outline = match shape {
            Shape::Block => format!("M{x} {y}h{width}v{height}h-{width}z"),
            Shape::Disc => {
                format!("M{x} {middle}a{radius} {radius} 0 0 0 {width} 0a{radius} {radius} 0 0 0 -{width} 0z")
            }
            Shape::Diamond => {
                format!("M{x} {middle}l{radius} -{radius} {radius} {radius} -{radius} {radius}z")
            }
        };
        self.0.entry((colour, shape)).or_default().push_str(&outline);
    }
}

impl Svg {
    pub(super) fn write(&self, layout: &Layout, out: &mut dyn Write) -> io::Result<()> {
        let (width, height) = (layout.width(), layout.height());
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" role="img">"#
        )?;
        writeln!(out, "<title>A maze of {} rooms</title>", layout.size())?;
        writeln!(out, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, Colour::BACKGROUND.hex())?;
        for (&(colour, shape), outlines) in &self.0 {
            // Smoothed edges would show as seams between the floors of neighbouring rooms.
            let edges = if shape == Shape::Block && colour < Colour::ROUTE {
                r#" shape-rendering="crispEdges""#
            } else {
                ""
            };
            for path in paths(outlines) {
                writeln!(out, r#"<path fill="{}"{edges} d="{path}"/>"#, colour.hex())?;
            }
        }
        writeln!(out, "</svg>")?;
        out.flush()
    }
}

/// Cuts between outlines, since common XML parsers refuse an attribute of many megabytes.
fn paths(mut outlines: &str) -> impl Iterator<Item = &str> {
    const LONGEST: usize = 100_000;
    std::iter::from_fn(move || {
        let cut =
            outlines.get(LONGEST..).and_then(|rest| rest.find('M')).map_or(outlines.len(), |at| LONGEST + at);
        let path;
        (path, outlines) = outlines.split_at(cut);
        Some(path).filter(|path| !path.is_empty())
    })
}
