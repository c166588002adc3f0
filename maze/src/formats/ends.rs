//! Choosing the start and the goals: by marks, else by gaps in the border, else by a convention.

use std::borrow::Cow;

use super::marks::touch;
use super::{LoadedMaze, ParseError};
use crate::marked::Convention;
use crate::{MarkedMaze, Maze, Room, Route};

/// The rooms of a start or of the goals, and why they were chosen. There is at least one.
#[derive(Clone)]
pub(super) struct Chosen {
    pub(super) rooms: Vec<Room>,
    pub(super) reason: Cow<'static, str>,
}

impl Chosen {
    pub(super) fn new(rooms: Vec<Room>, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { rooms, reason: reason.into() }
    }
}

pub(super) const STATED: &str = "as the file says";
const AT_GAP: &str = "at a gap in the border";
pub(super) const SET_ENDS: &str = "give `maze` both --start and --goal, or --ends corners";

/// What the less certain of the two ends rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Basis {
    /// A mark, or the format itself.
    Shown,
    Gap,
    Convention,
}

/// What a file shows of its start and its goals.
#[derive(Default)]
pub(super) struct Ends {
    pub(super) start: Option<Chosen>,
    pub(super) goals: Option<Chosen>,
    /// A room at each gap in the border.
    pub(super) gaps: Vec<Room>,
    /// The name and a room of each mark that could be an end, but was not taken for one.
    pub(super) unexplained: Vec<(String, Room)>,
    /// The name and the rooms of each colour that looks like a drawn route.
    pub(super) paths: Vec<(String, Vec<Room>)>,
    pub(super) convention: Convention,
    pub(super) notes: Vec<String>,
}

impl Ends {
    /// Chooses the start and the goals of a maze that begins on `line`.
    pub(super) fn apply(
        mut self,
        maze: Maze,
        line: Option<usize>,
        format: impl Into<Cow<'static, str>>,
    ) -> Result<LoadedMaze, ParseError> {
        let is_shown = self.start.is_some() && self.goals.is_some();
        self.use_gaps();
        let basis = match (&self.start, &self.goals) {
            _ if is_shown => Basis::Shown,
            (Some(_), Some(_)) => Basis::Gap,
            _ => Basis::Convention,
        };
        let (start, goals, unclear_ends) = match (self.start.take(), self.goals.take()) {
            (Some(start), Some(goals)) => (start, goals, None),
            (start, goals) => {
                let known = start.as_ref().or(goals.as_ref()).map(|end| end.rooms[0]);
                let usual = usual_ends(&maze, self.convention, known);
                let cause = "every tile is a wall: name the walls with --wall";
                let (start, goals) =
                    complete(start, goals, usual.ok_or_else(|| ParseError::new(line, cause))?);
                let doubt = self.doubt(&start, &goals).map(|cause| ParseError::new(line, cause));
                (start, goals, doubt)
            }
        };
        // A mark that covers several rooms counts from the one that is nearest to a goal.
        let route =
            (start.rooms.len() > 1).then(|| Route::shortest(&maze, &start.rooms, &goals.rooms)).flatten();
        let first = route.map_or(start.rooms[0], |route| route.start());
        let maze = MarkedMaze::new(maze, first, goals.rooms).map_err(|error| ParseError::new(line, error))?;
        let plain = LoadedMaze::with_reasons(maze, line, "", [""; 2]);
        let (format, start_reason, goal_reason) = (format.into(), start.reason, goals.reason);
        Ok(LoadedMaze { format, start_reason, goal_reason, notes: self.notes, unclear_ends, basis, ..plain })
    }

    /// Why the ends of the convention can't be trusted, if the file holds marks that they don't explain.
    fn doubt(&self, start: &Chosen, goals: &Chosen) -> Option<String> {
        let reaches = |path: &[Room], end: &Chosen| {
            path.iter().any(|&room| end.rooms.iter().any(|&end| touch(room, end)))
        };
        let stray_paths =
            self.paths.iter().filter(|(_, path)| !reaches(path, start) || !reaches(path, goals));
        let stray =
            self.unexplained.iter().cloned().chain(stray_paths.map(|(name, path)| (name.clone(), path[0])));
        let listed: Vec<String> =
            stray.take(4).map(|(name, room)| format!("{room} is marked {name}")).collect();
        (!listed.is_empty())
            .then(|| format!("the ends are not clear, since {}: {SET_ENDS}", listed.join(", ")))
    }

    /// The first gap is the start, and the gap furthest from the start is the goal.
    fn use_gaps(&mut self) {
        self.gaps.sort_unstable_by_key(|gap| (gap.y, gap.x));
        self.gaps.dedup();
        if self.gaps.len() > 2 && (self.start.is_none() || self.goals.is_none()) {
            self.notes
                .push(format!("the border has {} gaps: choose with --start and --goal", self.gaps.len()));
        }
        if self.start.is_none() {
            self.start = match &self.goals {
                Some(goals) => self.gap_furthest_from(goals),
                None => self.gaps.first().map(|&gap| Chosen::new(vec![gap], AT_GAP)),
            };
        }
        if let (Some(start), None) = (&self.start, &self.goals) {
            self.goals = self.gap_furthest_from(start);
        }
    }

    fn gap_furthest_from(&self, end: &Chosen) -> Option<Chosen> {
        let others = self.gaps.iter().copied().filter(|gap| !end.rooms.contains(gap));
        let gap = others.max_by_key(|gap| gap.x.abs_diff(end.rooms[0].x) + gap.y.abs_diff(end.rooms[0].y))?;
        Some(Chosen::new(vec![gap], AT_GAP))
    }
}

/// Fills in the missing end. If the usual place is taken by the other end, the two swap.
fn complete(start: Option<Chosen>, goals: Option<Chosen>, usual: [Chosen; 2]) -> (Chosen, Chosen) {
    let [usual_start, usual_goals] = usual;
    match (start, goals) {
        (Some(start), None) if usual_goals.rooms == start.rooms => (start, usual_start),
        (None, Some(goals)) if goals.rooms == usual_start.rooms => (usual_goals, goals),
        (start, goals) => (start.unwrap_or(usual_start), goals.unwrap_or(usual_goals)),
    }
}

/// The ends by convention. In a tile grid they are connected to each other, and to the `known` end.
fn usual_ends(maze: &Maze, convention: Convention, known: Option<Room>) -> Option<[Chosen; 2]> {
    if maze.is_tile_grid() {
        let area = known.map(|room| maze.area_around(room)).or_else(|| maze.largest_area())?;
        let name = if known.is_some() { "its open area" } else { "the largest open area" };
        return Some([("top-left", area.first), ("bottom-right", area.last)].map(|(corner, tile)| {
            Chosen::new(vec![tile], format!("the {corner} tile of {name}, since nothing marks it"))
        }));
    }
    let ([start_reason, goal_reason], size) = (reasons(convention), maze.size());
    Some([
        Chosen::new(vec![convention.start(size)], start_reason),
        Chosen::new(convention.goals(size), goal_reason),
    ])
}

const fn reasons(convention: Convention) -> [&'static str; 2] {
    match convention {
        Convention::CornerToCorner => {
            ["the top-left room, since nothing marks it", "the bottom-right room, since nothing marks it"]
        }
        Convention::Micromouse => ["the bottom-left room, as in micromouse", "the centre, as in micromouse"],
    }
}

impl LoadedMaze {
    /// For a format that states the start and the goals.
    pub(super) fn stated(maze: MarkedMaze, line: Option<usize>, format: &'static str) -> Self {
        Self::with_reasons(maze, line, format, [STATED; 2])
    }

    /// For a format that holds only the walls of a micromouse maze.
    pub(super) fn micromouse(maze: MarkedMaze, format: &'static str) -> Self {
        Self::with_reasons(maze, None, format, reasons(Convention::Micromouse))
    }

    pub(super) fn with_reasons(
        maze: MarkedMaze,
        line: Option<usize>,
        format: &'static str,
        reasons: [&'static str; 2],
    ) -> Self {
        let [start_reason, goal_reason] = reasons.map(Cow::from);
        Self {
            maze,
            line,
            format: format.into(),
            start_reason,
            goal_reason,
            notes: Vec::new(),
            unclear_ends: None,
            basis: Basis::Shown,
            #[cfg(feature = "pictures")]
            picture: None,
        }
    }
}
