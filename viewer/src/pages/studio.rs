//! The mazes of the Studio: built, solved and written here, and only drawn by the page.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_maze::formats::Format;
use labyrinth_maze::{Algorithm, Direction, Event, MarkedMaze, MazeSpec, Seed, Size, find_by_name};
use serde::{Deserialize, Serialize};

use super::error::{Asked, PageError};
use super::{tape, work};
use crate::pictures::Style;

/// The walk of `aldousbroder` has no bound. Past this many events, only its walls are sent.
const MAX_EVENTS: usize = 4_000_000;

/// What the Studio shows when it opens.
#[derive(Clone, Copy, Debug)]
pub struct Studio {
    recipe: MazeSpec,
    seed: Seed,
    cells: Cells,
    solved: bool,
}

/// How large the Studio draws a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cells {
    /// Small enough for the whole maze to fit.
    #[default]
    Small,
    /// Larger, even if the maze must scroll.
    Medium,
    /// Larger still.
    Large,
}

/// A maze that is too large for the Studio.
#[derive(Debug, thiserror::Error)]
#[error("the Studio shows mazes of up to {max}x{max}, not {0}: choose a smaller one", max = Studio::MAX_SIDE)]
pub struct TooLarge(Size);

impl Studio {
    /// The longest side of a maze in the Studio.
    pub const MAX_SIDE: u32 = 200;

    /// Opens on this maze, unsolved, in small cells.
    pub fn new(recipe: MazeSpec, seed: Seed) -> Result<Self, TooLarge> {
        let size = recipe.size();
        if size.width().max(size.height()) > Self::MAX_SIDE {
            return Err(TooLarge(size));
        }
        Ok(Self { recipe, seed, cells: Cells::default(), solved: false })
    }

    /// Sets how large a room is drawn.
    #[must_use]
    pub const fn cells(self, cells: Cells) -> Self {
        Self { cells, ..self }
    }

    /// Sets whether the shortest way is drawn.
    #[must_use]
    pub const fn solved(self, solved: bool) -> Self {
        Self { solved, ..self }
    }

    fn course(&self) -> MarkedMaze {
        MarkedMaze::corner_to_corner(self.recipe.maze(self.seed))
    }
}

#[derive(Serialize, Deserialize)]
struct Choice {
    algorithm: String,
    width: u32,
    height: u32,
    braid: f64,
    /// As text, since JavaScript's numbers can't hold every seed.
    seed: String,
}

#[derive(Serialize)]
struct Opening {
    algorithms: Vec<(&'static str, &'static str)>,
    choice: Choice,
    cells: Cells,
    solved: bool,
}

#[derive(Serialize)]
struct Built {
    width: u32,
    height: u32,
    walls: String,
    solution: String,
    dead_ends: usize,
}

#[derive(Deserialize)]
struct Download {
    format: String,
    solve: Option<String>,
}

#[derive(Clone, Copy)]
enum Form {
    Svg,
    Png,
    Gif,
    Data(Format),
}

/// By extension.
const FORMS: [(&str, (Form, &str)); 6] = [
    ("svg", (Form::Svg, "image/svg+xml")),
    ("png", (Form::Png, "image/png")),
    ("gif", (Form::Gif, "image/gif")),
    ("txt", (Form::Data(Format::Text), "text/plain; charset=utf-8")),
    ("json", (Form::Data(Format::Json), "application/json")),
    ("mazes", (Form::Data(Format::Mazes), "text/plain; charset=utf-8")),
];

impl Choice {
    fn check(&self) -> Result<Studio, PageError> {
        let size = Size::new(self.width, self.height).map_err(PageError::bad)?;
        let seed = self
            .seed
            .trim()
            .parse()
            .map_err(|_| PageError::bad(format!("A seed is a whole number from 0 to {}", u64::MAX)))?;
        if !(0.0..=1.0).contains(&self.braid) {
            return Err(PageError::bad("Braid is the share of dead ends to open, from 0 to 1"));
        }
        let recipe = MazeSpec::new(self.algorithm.parse().map_err(PageError::bad)?, size).braided(self.braid);
        Studio::new(recipe, Seed::new(seed)).map_err(PageError::bad)
    }
}

pub(super) fn routes(studio: Studio) -> Router {
    Router::new()
        .route("/api/studio", get(opening))
        .route("/api/maze", get(built))
        .route("/api/events", get(events))
        .route("/api/download", get(download))
        .with_state(studio)
}

async fn opening(State(Studio { recipe, seed, cells, solved }): State<Studio>) -> Json<Opening> {
    let choice = Choice {
        algorithm: recipe.algorithm().to_string(),
        width: recipe.size().width(),
        height: recipe.size().height(),
        braid: recipe.braid(),
        seed: seed.to_string(),
    };
    let algorithms = Algorithm::all().map(|each| (each.name(), each.summary())).collect();
    Json(Opening { algorithms, choice, cells, solved })
}

async fn built(Asked(choice): Asked<Choice>) -> Result<Json<Built>, PageError> {
    work::aside(move || {
        let course = choice.check()?.course();
        let (maze, way) = (course.maze(), course.solve().map_err(PageError::failed)?);
        Ok(Json(Built {
            width: choice.width,
            height: choice.height,
            walls: tape::all_digits(maze),
            solution: Direction::to_letters(way.moves()),
            dead_ends: maze.size().rooms().filter(|&room| maze.walls(room).doors().len() == 1).count(),
        }))
    })
    .await
}

/// Each event is a little-endian 32-bit word: the room's index times 16, plus a code that `carving.js` reads.
async fn events(Asked(choice): Asked<Choice>) -> Result<Vec<u8>, PageError> {
    work::aside(move || {
        let Studio { recipe, seed, .. } = choice.check()?;
        let mut count = 0;
        recipe.watch(seed, |_| count += 1);
        let mut bytes = Vec::new();
        recipe.watch(seed, |event| {
            let (room, code) = match event {
                Event::Opened(room, side) => (room, side as usize),
                Event::Closed(room, side) => (room, 4 + side as usize),
                Event::Marked(room) if count <= MAX_EVENTS => (room, 8),
                Event::Unmarked(room) if count <= MAX_EVENTS => (room, 9),
                Event::Cleared => (recipe.size().room(0), 10),
                _ => return,
            };
            bytes.extend(((recipe.size().index(room) * 16 + code) as u32).to_le_bytes());
        });
        Ok(bytes)
    })
    .await
}

async fn download(
    Asked(choice): Asked<Choice>,
    Asked(wanted): Asked<Download>,
) -> Result<impl IntoResponse, PageError> {
    work::aside(move || {
        let studio = choice.check()?;
        let Studio { recipe, seed, .. } = studio;
        let forms = FORMS.into_iter().map(|(extension, form)| (extension, (extension, form)));
        let (extension, (form, media)) =
            find_by_name("format", &wanted.format, forms).map_err(PageError::bad)?;
        let course = studio.course();
        let way = course.solve().ok().filter(|_| wanted.solve.is_some());
        let (style, mut file) = (Style::default(), Vec::new());
        match form {
            Form::Svg => style.svg(&course, way.as_ref(), &mut file).map_err(PageError::bad),
            Form::Png => style.png(&course, way.as_ref(), &mut file).map_err(PageError::bad),
            Form::Gif => style.gif(&recipe, seed, way.is_some(), &mut file).map_err(PageError::bad),
            // A game for Daedalus, as `maze --format mazes` writes it.
            Form::Data(format @ Format::Mazes) => {
                format.write(&recipe.puzzle(seed).into(), None, &mut file).map_err(PageError::bad)
            }
            Form::Data(format) => format.write(&course, way.as_ref(), &mut file).map_err(PageError::bad),
        }?;
        let name =
            format!("attachment; filename={}-{}-{seed}.{extension}", recipe.algorithm(), recipe.size());
        Ok(([(header::CONTENT_TYPE, media.to_owned()), (header::CONTENT_DISPOSITION, name)], file))
    })
    .await
}
