//! What the Studio makes of one uploaded file: a maze, a picture with a route on it, or both.

use std::sync::Arc;

use labyrinth_maze::formats::{Contents, FreeSpace, GridPicture, LoadedMaze, Picture, Reader, Stroke};
use labyrinth_maze::{MarkedMaze, Room};
use serde::{Deserialize, Serialize};

use super::{Studio, StudioMaze};
use crate::pages::error::PageError;

/// The largest maze of the Studio has this many tiles a side.
const MAX_SIDE: u32 = 2 * Studio::MAX_SIDE + 1;
const CLICK_ADVICE: &str = "Click the start and then the goal in the picture";

/// Which file to read, and how.
#[derive(Deserialize)]
pub(super) struct FileChoice {
    pub(super) file: u64,
    /// Counted from 1.
    pick: Option<usize>,
    wall: Option<String>,
    /// The pixels of a picture that were clicked, as `x,y,x,y`.
    ends: Option<String>,
}

/// A file as the page shows it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(in crate::pages) struct OpenedFile {
    name: String,
    /// How many mazes the file holds.
    count: usize,
    /// Absent for a picture that has no grid, too many rooms, or unclear ends.
    maze: Option<StudioMaze>,
    picture: Option<StudioPicture>,
    /// Lines about the format, the start, the goal and any doubts.
    report: Vec<String>,
    /// The flags of the `maze` command that set the ends that were clicked.
    end_flags: String,
}

/// A picture from another program, with the route to draw on it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct StudioPicture {
    size: [usize; 2],
    /// How many of its pixels stand for one pixel of the file.
    scale: f64,
    /// Empty if there is no route.
    route: Vec<[f64; 2]>,
    route_width: f64,
    route_colour: [u8; 3],
    /// Absent without a grid or without a route.
    steps: Option<usize>,
}

enum Background {
    Grid(Arc<GridPicture>),
    Free(Box<FreeSpace>),
}

pub(super) struct Opened {
    /// Absent for a picture that has no grid or unclear ends.
    pub(super) maze: Option<MarkedMaze>,
    pub(super) stroke: Option<Stroke>,
    background: Option<Background>,
    /// The ends that were clicked, as the flags of `maze` take them.
    given_ends: Option<[Room; 2]>,
    count: usize,
    report: Vec<String>,
}

impl Opened {
    pub(super) fn read(bytes: &[u8], name: &str, choice: &FileChoice) -> Result<Self, PageError> {
        let reader = choice.wall.iter().fold(Reader::new().keep_unclear_ends(), Reader::wall);
        let clicks = choice.ends.as_deref().map(parse_clicks).transpose()?;
        match reader.open_stream(bytes, name).map_err(PageError::bad_request)? {
            Contents::FreeSpace(space) => Ok(Self::of_free_space(space, clicks)),
            Contents::Mazes(mazes) => {
                let count = mazes.len();
                let picked =
                    choice.pick.unwrap_or(1).checked_sub(1).and_then(|index| mazes.into_iter().nth(index));
                let loaded = picked
                    .ok_or_else(|| PageError::bad_request(format!("Choose a maze from 1 to {count}")))?;
                Ok(Self { count, ..Self::of_maze(loaded, name, clicks)? })
            }
        }
    }

    fn of_maze(mut loaded: LoadedMaze, name: &str, clicks: Option<[Room; 2]>) -> Result<Self, PageError> {
        let size = loaded.maze.size();
        if loaded.picture.is_none() {
            if let Some(doubt) = loaded.unclear_ends {
                return Err(PageError::bad_request(format!("{name}: {doubt}")));
            }
            if size.width().max(size.height()) > MAX_SIDE {
                return Err(PageError::bad_request(format!(
                    "The Studio opens mazes of up to {MAX_SIDE}x{MAX_SIDE}, and this is {size}: use `maze solve`"
                )));
            }
        }
        let given_ends = clicks
            .zip(loaded.picture.as_ref())
            .map(|(clicks, picture)| clicks.map(|pixel| picture.room_at(pixel)));
        if let Some([start, goal]) = given_ends {
            let moved = loaded.maze.with_start(start).and_then(|maze| maze.with_goals(vec![goal]));
            loaded.maze = moved
                .map_err(|error| PageError::bad_request(format!("Click on a passage, since {error}")))?;
            (loaded.start_reason, loaded.goal_reason, loaded.unclear_ends) =
                ("clicked".into(), "clicked".into(), None);
        }

        let mut report = vec![format!("Format: {}", loaded.format)];
        let maze = Some(loaded.maze).filter(|_| loaded.unclear_ends.is_none());
        match &maze {
            Some(maze) => report.extend([
                format!("Start: {}, {}", maze.start(), loaded.start_reason),
                format!("Goal: {}", loaded.goal_reason),
            ]),
            None => report.push(format!("The marks don't show where the ends are. {CLICK_ADVICE}")),
        }
        report.extend(loaded.notes.iter().map(|note| format!("Note: {note}")));
        let stroke =
            loaded.picture.as_ref().and_then(|picture| Some(picture.stroke(&maze.as_ref()?.solve().ok()?)));
        Ok(Self {
            maze,
            stroke,
            background: loaded.picture.map(Background::Grid),
            given_ends,
            count: 1,
            report,
        })
    }

    fn of_free_space(space: Box<FreeSpace>, clicks: Option<[Room; 2]>) -> Self {
        let mut report = vec![format!("Format: {}, so the route has no steps", space.format())];
        let route = space.solve(clicks.map(|[start, _]| start), clicks.map(|[_, goal]| goal).as_slice());
        match &route {
            Ok(route) => {
                for (end, (pixel, reason)) in ["Start", "Goal"].into_iter().zip(&route.ends) {
                    report.push(format!(
                        "{end}: pixel {pixel}, {}",
                        if clicks.is_some() { "clicked" } else { reason }
                    ));
                }
            }
            Err(error) => report.extend([format!("No route: {error}"), CLICK_ADVICE.to_owned()]),
        }
        report.extend(space.notes().iter().map(|note| format!("Note: {note}")));
        let (stroke, background) = (route.ok().map(|route| route.stroke), Some(Background::Free(space)));
        Self { maze: None, stroke, background, given_ends: clicks, count: 1, report }
    }

    pub(super) fn picture(&self) -> Option<&Picture> {
        Some(match self.background.as_ref()? {
            Background::Grid(grid) => grid.picture(),
            Background::Free(space) => space.picture(),
        })
    }

    pub(super) fn for_page(self, name: String) -> OpenedFile {
        let picture = self.picture().map(|picture| StudioPicture {
            size: picture.size(),
            scale: picture.scale(),
            route: self.stroke.as_ref().map(|stroke| stroke.points.clone()).unwrap_or_default(),
            route_width: self.stroke.as_ref().map_or(0.0, |stroke| stroke.width),
            route_colour: self.stroke.as_ref().map_or([0; 3], |stroke| stroke.colour),
            steps: self.maze.as_ref().and_then(|maze| Some(maze.solve().ok()?.steps())),
        });
        let fits = |maze: &&MarkedMaze| maze.size().width().max(maze.size().height()) <= MAX_SIDE;
        let flags = |[start, goal]: [Room; 2]| {
            format!(" --start {},{} --goal {},{}", start.x, start.y, goal.x, goal.y)
        };
        OpenedFile {
            name,
            count: self.count,
            maze: self.maze.as_ref().filter(fits).map(StudioMaze::new),
            picture,
            report: self.report,
            end_flags: self.given_ends.map(flags).unwrap_or_default(),
        }
    }
}

fn parse_clicks(text: &str) -> Result<[Room; 2], PageError> {
    match text.split(',').map(str::parse).collect::<Result<Vec<u32>, _>>().as_deref() {
        Ok(&[x, y, goal_x, goal_y]) => Ok([Room::new(x, y), Room::new(goal_x, goal_y)]),
        _ => Err(PageError::bad_request(
            "The ends are four whole numbers: x and y of the start and of the goal",
        )),
    }
}
