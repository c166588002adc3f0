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

use super::ends::{Basis, SET_ENDS};
use super::{Contents, ParseError, Reader};
use colours::{Colours, Shade};
use decode::Rendered;
use grid::Search;
use proof::Misfit;

const SEVERAL_MAZES: &str = "the picture seems to hold more than one maze: crop it to one";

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
    const LINK: &str = "the SVG links to another picture, which is not loaded";
    let Rendered { picture, has_link, lacks_text } = decode::render_svg(text)?;
    let mut contents = match read_foreign(picture, options, Vec::from_iter(has_link.then(|| LINK.to_owned())))
    {
        Err(error) if has_link => {
            return Err(ParseError::of_file(format!("{LINK}: open that one. Without it, {error}")));
        }
        outcome => outcome?,
    };
    if let Contents::Mazes(mazes) = &mut contents
        && lacks_text
        && mazes[0].basis == Basis::Convention
    {
        let cause =
            format!("the ends are not clear, since no font here can draw the text of the SVG: {SET_ENDS}");
        mazes[0].unclear_ends = Some(ParseError::of_file(cause));
    }
    Ok(contents)
}

fn read_foreign(picture: Picture, options: &Reader, mut notes: Vec<String>) -> Result<Contents, ParseError> {
    let given_shade = options.wall.as_deref().map(Shade::parse).transpose()?;
    let colours = Colours::measure(lighting::evened(&picture).as_ref().unwrap_or(&picture))?;
    let tile_size =
        options.tile_size.map(|size| (f64::from(size.get()) * picture.scale).round().max(1.0) as usize);
    let mut search = Search { colours: &colours, tile_size, misfit: None };
    if let Some((grid, shade)) = search.read(given_shade) {
        if search.finds_another(&grid, shade) {
            return Err(ParseError::of_file(SEVERAL_MAZES));
        }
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
    if search.misfit.is_some_and(Misfit::is_final) {
        return Err(ParseError::of_file(cause));
    }
    if tile_size.is_some() {
        return Err(ParseError::of_file(format!(
            "tiles of that size don't fit: {cause}. Change --tile-size, or leave it out"
        )));
    }
    notes.push(format!("no grid fits: {cause}. If it has tiles, add --tile-size PIXELS"));
    let space = FreeSpace::new(picture, &colours, given_shade);
    match space.map(|space| if given_shade.is_none() { without_shadows(space) } else { space }) {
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

/// If a photograph shows no way, a shadow or the table may have been taken for walls. A second reading
/// without them counts if it shows one, and has no walls so thick that they may be lost too.
fn without_shadows(space: FreeSpace) -> FreeSpace {
    if !lighting::is_uneven(&space.picture) || space.solve(None, &[]).is_ok() {
        return space;
    }
    let colours = Colours::measure(&lighting::only_lines(&space.picture)).ok();
    let second =
        colours.and_then(|colours| FreeSpace::new(space.picture.clone(), &colours, Some(Shade::Dark)));
    second.filter(|second| second.has_thin_walls && second.solve(None, &[]).is_ok()).unwrap_or(space)
}
