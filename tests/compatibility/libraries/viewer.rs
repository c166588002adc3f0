//! `labyrinth-viewer`.

use std::fmt::{Debug, Display};
use std::path::{Path, PathBuf};

use labyrinth_arena::tournament::{Results, TournamentError};
use labyrinth_daedalus::server::Daedalus;
use labyrinth_maze::{Course, Recipe, Seed, Size, Way};
use labyrinth_viewer::pages::{
    Cells, PublishError, RecordFile, RecordFileError, Sight, Studio, TooLarge, game, publish, record, studio,
    tournament,
};
use labyrinth_viewer::pictures::{Kind, PictureError, Style};

use super::*;

implements!(Cells: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq + serde::Serialize);
fn variants_of_cells(this: Cells) {
    match this {
        Cells::Small => {}
        Cells::Medium => {}
        Cells::Large => {}
        _ => {}
    }
}

implements!(PublishError: Send + Sync + Debug + std::error::Error + Display + From<TournamentError>);
fn variants_of_publish_error(this: PublishError) {
    match this {
        PublishError::Results(a) => drop(PublishError::Results(is::<TournamentError>(a))),
        PublishError::Occupied(a) => drop(PublishError::Occupied(is::<PathBuf>(a))),
        PublishError::Write(a, b) => drop(PublishError::Write(is::<PathBuf>(a), is::<std::io::Error>(b))),
        _ => {}
    }
}

implements!(RecordFile: Send + Sync + Debug);
fn record_file_open(path: &Path) -> Result<RecordFile, RecordFileError> {
    RecordFile::open(path)
}
fn record_file_warnings(this: &RecordFile) -> &[String] {
    this.warnings()
}

implements!(RecordFileError: Send + Sync + Debug + std::error::Error + Display);

implements!(Sight: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq);
fn variants_of_sight(this: Sight) {
    match this {
        Sight::Seen => {}
        Sight::Whole => {}
        _ => {}
    }
}

implements!(Studio: Send + Sync + Clone + Copy + Debug);
const _: u32 = Studio::MAX_SIDE;
fn studio_new(recipe: Recipe, seed: Seed) -> Result<Studio, TooLarge> {
    Studio::new(recipe, seed)
}
const fn studio_cells(this: Studio, cells: Cells) -> Studio {
    this.cells(cells)
}
const fn studio_solved(this: Studio, solved: bool) -> Studio {
    this.solved(solved)
}

implements!(TooLarge: Send + Sync + Debug + std::error::Error + Display);

fn call_pages_game(daedalus: &Daedalus, sight: Sight) -> axum::Router {
    game(daedalus, sight)
}

async fn call_pages_publish(
    results: &Results,
    title: &str,
    folder: &Path,
    progress: impl FnMut(),
) -> Result<(), PublishError> {
    publish(results, title, folder, progress).await
}

fn call_pages_record(file: RecordFile) -> axum::Router {
    record(file)
}

fn call_pages_studio(settings: Studio) -> axum::Router {
    studio(settings)
}

fn call_pages_tournament(results: Results, title: &str) -> axum::Router {
    tournament(results, title)
}

implements!(Kind: Send + Sync + Clone + Copy + Debug + PartialEq + Eq);
fn variants_of_kind(this: Kind) {
    match this {
        Kind::Svg => {}
        Kind::Png => {}
        Kind::Gif => {}
        _ => {}
    }
}

implements!(PictureError: Send + Sync + Debug + std::error::Error + Display + From<std::io::Error>);
fn variants_of_picture_error(this: PictureError) {
    match this {
        PictureError::Cell { pixels } => drop(PictureError::Cell { pixels: is::<u32>(pixels) }),
        PictureError::Rooms { kind, size } => {
            drop(PictureError::Rooms { kind: is::<Kind>(kind), size: is::<Size>(size) })
        }
        PictureError::Pixels { kind, width, height } => drop(PictureError::Pixels {
            kind: is::<Kind>(kind),
            width: is::<u32>(width),
            height: is::<u32>(height),
        }),
        PictureError::Io(a) => drop(PictureError::Io(is::<std::io::Error>(a))),
        _ => {}
    }
}

implements!(Style: Send + Sync + Clone + Copy + Debug + Default + PartialEq + Eq);
const _: std::ops::RangeInclusive<u32> = Style::CELLS;
const fn style_cell(this: Style, pixels: u32) -> Style {
    this.cell(pixels)
}
const fn style_heat(this: Style, heat: bool) -> Style {
    this.heat(heat)
}
fn style_check(this: Style, kind: Kind, size: Size) -> Result<(), PictureError> {
    this.check(kind, size)
}
fn style_svg(
    this: Style,
    course: &Course,
    way: Option<&Way>,
    out: impl std::io::Write,
) -> Result<(), PictureError> {
    this.svg(course, way, out)
}
fn style_png(
    this: Style,
    course: &Course,
    way: Option<&Way>,
    out: impl std::io::Write,
) -> Result<(), PictureError> {
    this.png(course, way, out)
}
fn style_gif(
    this: Style,
    recipe: &Recipe,
    seed: Seed,
    solved: bool,
    out: impl std::io::Write,
) -> Result<(), PictureError> {
    this.gif(recipe, seed, solved, out)
}
