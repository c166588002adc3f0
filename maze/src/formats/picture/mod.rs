//! Mazes in pictures.
//!
//! `colours` sorts the pixels into walls, floor and marks. `grid` then tries readings as rooms and as tiles,
//! and `proof` lays each over the picture. If none holds, `free_space` solves the picture without a grid.

mod clearance;
mod colours;
mod decode;
mod free_space;
mod grid;
mod lattice;
mod lighting;
mod mask;
mod own;
mod pixels;
mod placed;
mod proof;
mod shapes;
mod write;

pub use free_space::{FreeRoute, FreeSpace};
pub use pixels::{Picture, Stroke};
pub use placed::GridPicture;
pub(super) use write::write_pixels;

use super::{Contents, ParseError, Reader};
use colours::{Colours, Shade};
use grid::Search;
use proof::Misfit;

pub(super) fn read(bytes: &[u8], options: &Reader) -> Result<Contents, ParseError> {
    let picture = decode::decode(bytes)?;
    if options.wall.is_none() && options.tile_size.is_none() {
        if let Some(loaded) = own::read(&picture) {
            return Ok(Contents::Mazes(vec![loaded]));
        }
        if let Some(grid) = write::own_tiles(bytes, &picture) {
            return Ok(Contents::Mazes(vec![placed::load_own_tiles(grid, picture)?]));
        }
    }
    read_foreign(picture, options, Vec::new())
}

pub(super) fn read_svg(text: &str, options: &Reader) -> Result<Contents, ParseError> {
    let (picture, has_link) = decode::render_svg(text)?;
    let note = has_link.then(|| "the SVG links to another picture, which is not loaded".to_owned());
    read_foreign(picture, options, Vec::from_iter(note))
}

fn read_foreign(picture: Picture, options: &Reader, mut notes: Vec<String>) -> Result<Contents, ParseError> {
    let given_shade = options.wall.as_deref().map(Shade::parse).transpose()?;
    let colours = Colours::measure(lighting::evened(&picture).as_ref().unwrap_or(&picture))?;
    let tile_size =
        options.tile_size.map(|size| (f64::from(size.get()) * picture.scale).round().max(1.0) as usize);
    let mut search = Search { colours: &colours, tile_size, misfit: None };
    if let Some((grid, shade)) = search.read(given_shade) {
        if given_shade.is_none() && (shade == Shade::Light || !grid.has_outer_wall) {
            notes.push(shade.note());
        }
        let mut loaded = placed::load(grid, shade, &colours, picture, tile_size.is_some())?;
        loaded.notes.extend(notes);
        return Ok(Contents::Mazes(vec![loaded]));
    }

    let cause = match search.misfit {
        Some(Misfit { cause, pixel: (x, y) }) => {
            let [x, y] = [x, y].map(|along| (along as f64 / picture.scale) as usize);
            format!("near pixel ({x}, {y}), {cause}")
        }
        None => "the walls don't lie on evenly spaced lines".to_owned(),
    };
    if tile_size.is_some() {
        return Err(ParseError::of_file(format!(
            "tiles of that size don't fit: {cause}. Change --tile-size, or leave it out"
        )));
    }
    notes.push(format!("no grid fits: {cause}. If it has tiles, add --tile-size PIXELS"));
    match FreeSpace::new(picture, &colours, given_shade) {
        Some(mut space) => {
            space.notes.extend(notes);
            Ok(Contents::FreeSpace(Box::new(space)))
        }
        None => Err(ParseError::of_file(format!(
            "the picture shows no maze that can be read: it has no clear passages, and {}, or name the walls with --wall dark or --wall light",
            notes.join(", and ")
        ))),
    }
}
