//! Writing tiles as a PNG with one pixel a tile.

use std::io::{self, Write};

use super::decode::Rgb;
use crate::formats::WriteError;
use crate::formats::grid::{Tile, TileView};
use crate::marked::Convention;
use crate::{MarkedMaze, Route};

/// The text chunk that tells a reader that each pixel is a tile.
pub(super) const TILES_KEYWORD: &str = "Labyrinth tiles";

pub(super) const GOAL_COLOUR: Rgb = [255, 110, 110];
/// For each [`Tile`]. All but the wall are light, so that a program that knows two colours sees floor.
const COLOURS: [Rgb; 5] = [[0; 3], [255; 3], [110, 170, 255], [60, 220, 90], GOAL_COLOUR];

/// Holds the size, so that the chunk no longer counts once the picture is scaled.
pub(super) fn tiles_text(width: usize, height: usize) -> String {
    format!("{width}x{height}")
}

pub(crate) fn write_pixels(
    marked: &MarkedMaze,
    route: Option<&Route>,
    out: impl Write,
) -> Result<(), WriteError> {
    let mut view = TileView::new(marked, route)?;
    let (width, count) = (view.width(), view.tiles.len());
    if !marked.maze().is_tile_grid() && Convention::CornerToCorner.matches(marked) {
        // Programs that solve such pictures look for a gap in the top row and one in the bottom row.
        let gap = if route.is_some() { Tile::Route } else { Tile::Floor };
        view.tiles[1] = gap;
        view.tiles[count - 2] = gap;
    } else if !view.are_ends_implied() {
        view.mark_ends();
    }
    encode(&view.tiles, width, out).map_err(|error| match error {
        png::EncodingError::IoError(error) => WriteError::Io(error),
        other => WriteError::Io(io::Error::other(other)),
    })
}

fn encode(tiles: &[Tile], width: usize, out: impl Write) -> Result<(), png::EncodingError> {
    let height = tiles.len() / width;
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.add_text_chunk(TILES_KEYWORD.to_owned(), tiles_text(width, height))?;
    let data: Vec<u8> = if tiles.iter().all(|&tile| tile == Tile::Wall || tile == Tile::Floor) {
        encoder.set_color(png::ColorType::Grayscale);
        encoder.set_depth(png::BitDepth::One);
        let pack =
            |eight: &[Tile]| (0..).zip(eight).fold(0, |byte, (bit, &tile)| byte | (tile as u8) << (7 - bit));
        tiles.chunks(width).flat_map(|row| row.chunks(8).map(pack)).collect()
    } else {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(COLOURS.as_flattened());
        tiles.iter().map(|&tile| tile as u8).collect()
    };
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&data)?;
    writer.finish()
}
