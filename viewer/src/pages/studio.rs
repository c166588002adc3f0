//! The routes of the Studio. Mazes are built, solved and exported here; the page only draws them.

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_maze::formats::Format;
use labyrinth_maze::{Algorithm, Direction, Event, MarkedMaze, MazeSpec, Seed, Size, find_by_name};
use serde::{Deserialize, Serialize};

use super::error::{PageError, PageQuery};
use super::{blocking, recording};
use crate::pictures::Style;

/// `aldousbroder` can walk for any length of time. With more events than this, only those of walls are sent.
const MAX_EVENTS: usize = 4_000_000;

/// What the Studio shows when it opens.
#[derive(Clone, Copy, Debug)]
pub struct Studio {
    spec: MazeSpec,
    seed: Seed,
    cells: Cells,
    solved: bool,
}

/// How large the Studio draws a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    pub fn new(spec: MazeSpec, seed: Seed) -> Result<Self, TooLarge> {
        let size = spec.size();
        if size.width().max(size.height()) > Self::MAX_SIDE {
            return Err(TooLarge(size));
        }
        Ok(Self { spec, seed, cells: Cells::default(), solved: false })
    }

    /// Sets how large a room is drawn.
    #[must_use]
    pub const fn cells(self, cells: Cells) -> Self {
        Self { cells, ..self }
    }

    /// Sets whether the shortest route is drawn.
    #[must_use]
    pub const fn solved(self, solved: bool) -> Self {
        Self { solved, ..self }
    }

    fn marked_maze(&self) -> MarkedMaze {
        MarkedMaze::corner_to_corner(self.spec.maze(self.seed))
    }
}

/// The fields of the form, which together define a maze.
#[derive(Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct MazeChoice {
    algorithm: String,
    width: u32,
    height: u32,
    braid: f64,
    /// As text, since JavaScript's numbers can't hold every seed.
    seed: String,
}

/// What the page starts with.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct StudioSettings {
    /// The name and summary of each.
    algorithms: Vec<(&'static str, &'static str)>,
    choice: MazeChoice,
    cells: Cells,
    solved: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct StudioMaze {
    width: u32,
    height: u32,
    walls: String,
    solution: String,
    dead_ends: usize,
}

#[derive(Deserialize)]
struct DownloadQuery {
    format: String,
    solve: Option<String>,
}

#[derive(Clone, Copy)]
enum FileType {
    Svg,
    Png,
    Gif,
    Data(Format),
}

/// Each extension, with its file type and media_type type.
const FILE_TYPES: [(&str, (FileType, &str)); 6] = [
    ("svg", (FileType::Svg, "image/svg+xml")),
    ("png", (FileType::Png, "image/png")),
    ("gif", (FileType::Gif, "image/gif")),
    ("txt", (FileType::Data(Format::Text), "text/plain; charset=utf-8")),
    ("json", (FileType::Data(Format::Json), "application/json")),
    ("mazes", (FileType::Data(Format::Mazes), "text/plain; charset=utf-8")),
];

impl MazeChoice {
    fn to_studio(&self) -> Result<Studio, PageError> {
        let size = Size::new(self.width, self.height).map_err(PageError::bad_request)?;
        let seed = self.seed.trim().parse().map_err(|_| {
            PageError::bad_request(format!("A seed is a whole number from 0 to {}", u64::MAX))
        })?;
        if !(0.0..=1.0).contains(&self.braid) {
            return Err(PageError::bad_request("Braid is the share of dead ends to open, from 0 to 1"));
        }
        let spec =
            MazeSpec::new(self.algorithm.parse().map_err(PageError::bad_request)?, size).braided(self.braid);
        Studio::new(spec, Seed::new(seed)).map_err(PageError::bad_request)
    }
}

pub(super) fn routes(studio: Studio) -> Router {
    Router::new()
        .route("/api/studio", get(settings))
        .route("/api/maze", get(maze))
        .route("/api/events", get(events))
        .route("/api/download", get(download))
        .with_state(studio)
}

async fn settings(State(Studio { spec, seed, cells, solved }): State<Studio>) -> Json<StudioSettings> {
    let choice = MazeChoice {
        algorithm: spec.algorithm().to_string(),
        width: spec.size().width(),
        height: spec.size().height(),
        braid: spec.braid(),
        seed: seed.to_string(),
    };
    let algorithms = Algorithm::all().map(|each| (each.name(), each.summary())).collect();
    Json(StudioSettings { algorithms, choice, cells, solved })
}

async fn maze(PageQuery(choice): PageQuery<MazeChoice>) -> Result<Json<StudioMaze>, PageError> {
    blocking::run(move || {
        let marked = choice.to_studio()?.marked_maze();
        let (maze, route) = (marked.maze(), marked.solve().map_err(PageError::internal)?);
        Ok(Json(StudioMaze {
            width: choice.width,
            height: choice.height,
            walls: recording::maze_digits(maze),
            solution: Direction::to_letters(route.moves()),
            dead_ends: maze.size().rooms().filter(|&room| maze.walls(room).doors().len() == 1).count(),
        }))
    })
    .await
}

/// Each event is a little-endian 32-bit word: the room's index times 16, plus a code that `carving.js` reads.
async fn events(PageQuery(choice): PageQuery<MazeChoice>) -> Result<Vec<u8>, PageError> {
    blocking::run(move || {
        let Studio { spec, seed, .. } = choice.to_studio()?;
        let mut count = 0;
        spec.watch(seed, |_| count += 1);
        let mut bytes = Vec::new();
        spec.watch(seed, |event| {
            let (room, code) = match event {
                Event::Opened(room, side) => (room, side as usize),
                Event::Closed(room, side) => (room, 4 + side as usize),
                Event::Marked(room) if count <= MAX_EVENTS => (room, 8),
                Event::Unmarked(room) if count <= MAX_EVENTS => (room, 9),
                Event::Cleared => (spec.size().room(0), 10),
                _ => return,
            };
            bytes.extend(((spec.size().index(room) * 16 + code) as u32).to_le_bytes());
        });
        Ok(bytes)
    })
    .await
}

async fn download(
    PageQuery(choice): PageQuery<MazeChoice>,
    PageQuery(query): PageQuery<DownloadQuery>,
) -> Result<impl IntoResponse, PageError> {
    blocking::run(move || {
        let studio = choice.to_studio()?;
        let Studio { spec, seed, .. } = studio;
        let file_types =
            FILE_TYPES.into_iter().map(|(extension, file_type)| (extension, (extension, file_type)));
        let (extension, (file_type, media_type)) =
            find_by_name("format", &query.format, file_types).map_err(PageError::bad_request)?;
        let marked = studio.marked_maze();
        let route = marked.solve().ok().filter(|_| query.solve.is_some());
        let (style, mut file) = (Style::default(), Vec::new());
        match file_type {
            FileType::Svg => style.svg(&marked, route.as_ref(), &mut file).map_err(PageError::bad_request),
            FileType::Png => style.png(&marked, route.as_ref(), &mut file).map_err(PageError::bad_request),
            FileType::Gif => {
                style.gif(&spec, seed, route.is_some(), &mut file).map_err(PageError::bad_request)
            }
            // A game for Daedalus, as `maze --format mazes` writes it.
            FileType::Data(format @ Format::Mazes) => {
                format.write(&spec.puzzle(seed).into(), None, &mut file).map_err(PageError::bad_request)
            }
            FileType::Data(format) => {
                format.write(&marked, route.as_ref(), &mut file).map_err(PageError::bad_request)
            }
        }?;
        let name = format!("attachment; filename={}-{}-{seed}.{extension}", spec.algorithm(), spec.size());
        Ok(([(header::CONTENT_TYPE, media_type.to_owned()), (header::CONTENT_DISPOSITION, name)], file))
    })
    .await
}
