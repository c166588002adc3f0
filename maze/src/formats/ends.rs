//! Choosing the start and the goals: by marks, else by gaps in the border, else by a convention.

use std::borrow::Cow;

use super::{LoadedMaze, ParseError};
use crate::marked::Convention;
use crate::{MarkedMaze, Maze, Room};

/// A start or a list of goals, and why it was chosen.
pub(super) struct Chosen<T> {
    pub(super) place: T,
    pub(super) reason: Cow<'static, str>,
}

impl<T> Chosen<T> {
    pub(super) fn new(place: T, reason: impl Into<Cow<'static, str>>) -> Self {
        Self { place, reason: reason.into() }
    }
}

pub(super) const STATED: &str = "as the file says";

/// What a file shows of its start and its goals.
#[derive(Default)]
pub(super) struct Ends {
    pub(super) start: Option<Chosen<Room>>,
    pub(super) goals: Option<Chosen<Vec<Room>>>,
    /// A room at each gap in the border.
    pub(super) gaps: Vec<Room>,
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
        self.use_gaps();
        let (start, goals) = match (self.start, self.goals) {
            (Some(start), Some(goals)) => (start, goals),
            (start, goals) => {
                let known =
                    start.as_ref().map(|start| start.place).or(goals.as_ref().map(|goals| goals.place[0]));
                let (usual_start, usual_goals) =
                    usual_ends(&maze, self.convention, known).ok_or_else(|| {
                        ParseError::new(line, "every tile is a wall: name the walls with --wall")
                    })?;
                complete(start, goals, usual_start, usual_goals)
            }
        };
        let maze =
            MarkedMaze::new(maze, start.place, goals.place).map_err(|error| ParseError::new(line, error))?;
        Ok(LoadedMaze {
            maze,
            line,
            format: format.into(),
            start_reason: start.reason,
            goal_reason: goals.reason,
            notes: self.notes,
        })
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
            let entrance = match &self.goals {
                Some(goals) => self.gap_furthest_from(goals.place[0]),
                None => self.gaps.first().copied(),
            };
            self.start = entrance.map(|gap| Chosen::new(gap, "at a gap in the border"));
        }
        if let (Some(start), None) = (&self.start, &self.goals) {
            let exit = self.gap_furthest_from(start.place);
            self.goals = exit.map(|gap| Chosen::new(vec![gap], "at a gap in the border"));
        }
    }

    fn gap_furthest_from(&self, room: Room) -> Option<Room> {
        let others = self.gaps.iter().copied().filter(|&gap| gap != room);
        others.max_by_key(|gap| gap.x.abs_diff(room.x) + gap.y.abs_diff(room.y))
    }
}

/// Fills in the missing end. If the usual place is taken by the other end, the two swap.
fn complete(
    start: Option<Chosen<Room>>,
    goals: Option<Chosen<Vec<Room>>>,
    usual_start: Chosen<Room>,
    usual_goals: Chosen<Vec<Room>>,
) -> (Chosen<Room>, Chosen<Vec<Room>>) {
    match (start, goals) {
        (Some(start), None) if usual_goals.place == [start.place] => {
            (start, Chosen::new(vec![usual_start.place], usual_start.reason))
        }
        (None, Some(goals)) if goals.place == [usual_start.place] => {
            (Chosen::new(usual_goals.place[0], usual_goals.reason), goals)
        }
        (start, goals) => (start.unwrap_or(usual_start), goals.unwrap_or(usual_goals)),
    }
}

/// The ends by convention. In a tile grid they are connected to each other, and to the `known` end.
fn usual_ends(
    maze: &Maze,
    convention: Convention,
    known: Option<Room>,
) -> Option<(Chosen<Room>, Chosen<Vec<Room>>)> {
    if maze.is_tile_grid() {
        let area = known.map(|room| maze.area_around(room)).or_else(|| maze.largest_area())?;
        let name = if known.is_some() { "its open area" } else { "the largest open area" };
        return Some((
            Chosen::new(area.first, format!("the top-left tile of {name}, since nothing marks it")),
            Chosen::new(vec![area.last], format!("the bottom-right tile of {name}, since nothing marks it")),
        ));
    }
    let [start_reason, goal_reason] = reasons(convention);
    let size = maze.size();
    Some((
        Chosen::new(convention.start(size), start_reason),
        Chosen::new(convention.goals(size), goal_reason),
    ))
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
        Self { maze, line, format: format.into(), start_reason, goal_reason, notes: Vec::new() }
    }
}
