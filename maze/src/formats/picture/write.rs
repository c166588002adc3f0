//! The PNG with one pixel a tile that `maze` writes, and reading it back.

use std::io::Write;

use super::lattice::bands_of_size;
use super::mask::{FIRST_COLOUR, FLOOR, Mask, SIGN, WALL};
use super::pixels::{Picture, Rgb};
use super::proof::{self, Grid};
use crate::formats::WriteError;
use crate::formats::grid::{Tile, TileView};
use crate::marked::Convention;
use crate::{MarkedMaze, Route};

/// The text chunk that tells a reader that each pixel is a tile.
const TILES_KEYWORD: &str = "Labyrinth tiles";

/// For each [`Tile`]. All but the wall are light, so that a program that knows two colours sees floor.
const COLOURS: [Rgb; 5] = [[0; 3], [255; 3], [110, 170, 255], [60, 220, 90], [255, 110, 110]];

pub(super) const START_CLASS: u8 = FIRST_COLOUR;
pub(super) const GOAL_CLASS: u8 = FIRST_COLOUR + 1;

/// Holds the size, so that the chunk no longer counts once the picture is scaled.
fn tiles_text(width: usize, height: usize) -> String {
    format!("{width}x{height}")
}

/// The tiles of a PNG that has our text chunk and only our colours.
pub(super) fn own_tiles(bytes: &[u8], picture: &Picture) -> Option<Grid> {
    let (width, height) = (picture.width, picture.height);
    let chunk = format!("{TILES_KEYWORD}\0{}", tiles_text(width, height));
    bytes[..bytes.len().min(200)].windows(chunk.len()).find(|window| *window == chunk.as_bytes())?;
    let classes = [WALL, FLOOR, FLOOR, START_CLASS, GOAL_CLASS];
    let pixels = picture
        .map(|colour| COLOURS.iter().position(|&own| own == colour).map_or(SIGN, |index| classes[index]));
    let bands = [width, height].map(|length| bands_of_size(length, 1));
    (!pixels.contains(&SIGN)).then(|| proof::pixels(&Mask { width, height, pixels }, bands).ok())?
}

pub(crate) fn write_pixels(
    marked: &MarkedMaze,
    route: Option<&Route>,
    out: &mut dyn Write,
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
    Ok(encode(&view.tiles, width, out)?)
}

fn encode(tiles: &[Tile], width: usize, out: &mut dyn Write) -> std::io::Result<()> {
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
    crate::pictures::finish_png(encoder, &data)
}
