//! The routes of the Studio. Mazes are built, solved and exported here; the page only draws them.

mod download;
mod files;
mod opened;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use labyrinth_maze::{Algorithm, Direction, Event, MarkedMaze, MazeSpec, Room, Seed, Size};
use serde::{Deserialize, Serialize};

use super::error::{PageError, PageQuery};
use super::{blocking, recording};

#[cfg(test)]
pub(super) use opened::OpenedFile;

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
    const MAX_SIDE: u32 = 200;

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
    start: (u32, u32),
    goals: Vec<(u32, u32)>,
    /// `None` if no goal can be reached.
    solution: Option<String>,
    /// Without the wall tiles of a tile grid.
    rooms: usize,
    dead_ends: usize,
}

impl StudioMaze {
    fn new(marked: &MarkedMaze) -> Self {
        let maze = marked.maze();
        let pair = |room: Room| (room.x, room.y);
        Self {
            width: maze.size().width(),
            height: maze.size().height(),
            walls: recording::maze_digits(maze),
            start: pair(marked.start()),
            goals: marked.goals().iter().copied().map(pair).collect(),
            solution: marked.solve().ok().map(|route| Direction::to_letters(route.moves())),
            rooms: maze.room_count(),
            dead_ends: maze.size().rooms().filter(|&room| maze.walls(room).doors().len() == 1).count(),
        }
    }
}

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
        .route("/api/download", get(download::generated))
        .route("/api/sheet", get(download::sheet))
        .with_state(studio)
        .merge(files::routes())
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
    blocking::run(move || Ok(Json(StudioMaze::new(&choice.to_studio()?.marked_maze())))).await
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
