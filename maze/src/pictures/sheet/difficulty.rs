//! How hard a maze is to solve on paper.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{MarkedMaze, Maze, MazeSpec, Room, Route, Seed, Size, UnknownName, find_by_name};

/// A shorter side passage is seen to be a dead end at a glance.
const MIN_DEPTH: usize = 3;
/// How many mazes are measured to learn what is usual for an algorithm and a size.
const REFERENCE_MAZES: usize = 100;

/// How many wrong turns lie along the solution, compared with other mazes of the same algorithm and size.
///
/// A wrong turn is a passage that leaves the solution and is at least three rooms deep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Difficulty {
    /// The fifth of the mazes with the fewest wrong turns.
    Easy,
    /// The middle fifth.
    Medium,
    /// The fifth with the most.
    Hard,
}

impl Difficulty {
    /// `easy`, `medium` or `hard`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }

    /// A size that suits it: 10, 20 or 30 rooms each way.
    pub fn usual_size(self) -> Size {
        let side = match self {
            Self::Easy => 10,
            Self::Medium => 20,
            Self::Hard => 30,
        };
        Size::new(side, side).expect("the size is within the limits")
    }

    /// The numbers of wrong turns that mazes of this difficulty have.
    pub(super) fn wrong_turns(self, spec: &MazeSpec) -> RangeInclusive<usize> {
        let measure = |seed: u64| {
            let (maze, solution) = super::build(spec, Seed::new(seed));
            wrong_turns(&maze, &solution)
        };
        let mut counts: Vec<usize> = (0..REFERENCE_MAZES as u64).map(measure).collect();
        counts.sort_unstable();
        let fifth = REFERENCE_MAZES / 5;
        match self {
            Self::Easy => 0..=counts[fifth - 1],
            Self::Medium => counts[2 * fifth]..=counts[3 * fifth - 1],
            Self::Hard => counts[4 * fifth]..=usize::MAX,
        }
    }
}

impl FromStr for Difficulty {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        find_by_name(
            "difficulty",
            name,
            [Self::Easy, Self::Medium, Self::Hard].map(|each| (each.name(), each)),
        )
    }
}

pub(super) fn wrong_turns(marked: &MarkedMaze, solution: &Route) -> usize {
    let maze = marked.maze();
    let on_route: HashSet<Room> = solution.rooms().collect();
    let turns = solution.rooms().flat_map(|room| neighbours(maze, room).map(move |next| (room, next)));
    turns.filter(|&(from, next)| leads_on(maze, &on_route, from, next, MIN_DEPTH)).count()
}

/// Whether one can go from `from` into `room` and on through `depth` rooms in all, away from the route.
fn leads_on(maze: &Maze, on_route: &HashSet<Room>, from: Room, room: Room, depth: usize) -> bool {
    !on_route.contains(&room)
        && (depth == 1
            || neighbours(maze, room)
                .any(|next| next != from && leads_on(maze, on_route, room, next, depth - 1)))
}

fn neighbours(maze: &Maze, room: Room) -> impl Iterator<Item = Room> {
    maze.walls(room).doors().iter().filter_map(move |door| maze.step(room, door))
}
