//! A maze with a start and goals.

use crate::puzzle::check_room;
use crate::{Maze, Puzzle, PuzzleError, Room, Route, Size};

/// A maze as files and pictures hold it: with a start and at least one goal, which may be out of reach.
///
/// ```
/// use labyrinth_maze::{MarkedMaze, MazeSpec, Seed, Size};
///
/// let hall = MazeSpec::new("void".parse()?, Size::new(4, 3)?).maze(Seed::new(7));
/// assert_eq!(MarkedMaze::corner_to_corner(hall).solve()?.steps(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MarkedMaze {
    maze: Maze,
    start: Room,
    /// Row by row from the top, each once.
    goals: Vec<Room>,
}

/// Walls separate every goal from the start.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the goal at {} can't be reached from the start at {start}", list_rooms(goals))]
pub struct Unsolvable {
    start: Room,
    goals: Vec<Room>,
}

fn list_rooms(rooms: &[Room]) -> String {
    const SHOWN: usize = 4;
    let mut names: Vec<_> = rooms.iter().take(SHOWN).map(Room::to_string).collect();
    if rooms.len() > SHOWN {
        names.push(format!("{} more", rooms.len() - SHOWN));
    }
    names.join(" or ")
}

/// Where the start and the goals are when a file doesn't say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Convention {
    #[default]
    CornerToCorner,
    Micromouse,
}

impl Convention {
    pub(crate) fn start(self, size: Size) -> Room {
        match self {
            Self::CornerToCorner => Room::new(0, 0),
            Self::Micromouse => Room::new(0, size.height() - 1),
        }
    }

    pub(crate) fn goals(self, size: Size) -> Vec<Room> {
        let middle = |length: u32| (length - 1) / 2..=length / 2;
        match self {
            Self::CornerToCorner => vec![Room::new(size.width() - 1, size.height() - 1)],
            Self::Micromouse => middle(size.height())
                .flat_map(|y| middle(size.width()).map(move |x| Room::new(x, y)))
                .collect(),
        }
    }

    pub(crate) fn mark(self, maze: Maze) -> MarkedMaze {
        MarkedMaze { start: self.start(maze.size()), goals: self.goals(maze.size()), maze }
    }

    pub(crate) fn matches(self, marked: &MarkedMaze) -> bool {
        marked.start == self.start(marked.size()) && marked.goals == self.goals(marked.size())
    }
}

impl MarkedMaze {
    /// `goals` must not be empty.
    pub(crate) fn new(maze: Maze, start: Room, goals: Vec<Room>) -> Result<Self, PuzzleError> {
        Self { maze, start, goals: Vec::new() }.with_start(start)?.with_goals(goals)
    }

    /// From the top-left room to the bottom-right one. In a tile grid, these are the first and the last
    /// tile of the largest open area.
    pub fn corner_to_corner(maze: Maze) -> Self {
        match maze.is_tile_grid().then(|| maze.largest_area()).flatten() {
            Some(area) => Self { maze, start: area.first, goals: vec![area.last] },
            None => Convention::CornerToCorner.mark(maze),
        }
    }

    /// From the bottom-left room to the one, two or four rooms at the centre.
    pub fn micromouse(maze: Maze) -> Self {
        Convention::Micromouse.mark(maze)
    }

    /// Moves the start.
    pub fn with_start(self, start: Room) -> Result<Self, PuzzleError> {
        check_room(&self.maze, start)?;
        Ok(Self { start, ..self })
    }

    /// Replaces the goals. An empty list leaves them as they are.
    pub fn with_goals(self, mut goals: Vec<Room>) -> Result<Self, PuzzleError> {
        goals.iter().try_for_each(|&goal| check_room(&self.maze, goal))?;
        goals.sort_unstable_by_key(|goal| (goal.y, goal.x));
        goals.dedup();
        Ok(if goals.is_empty() { self } else { Self { goals, ..self } })
    }

    /// The walls.
    pub const fn maze(&self) -> &Maze {
        &self.maze
    }

    /// The maze's width and height.
    pub const fn size(&self) -> Size {
        self.maze.size()
    }

    /// Where the route begins.
    pub const fn start(&self) -> Room {
        self.start
    }

    /// Where it may end, row by row from the top.
    pub fn goals(&self) -> &[Room] {
        &self.goals
    }

    /// The shortest route to the nearest goal.
    pub fn solve(&self) -> Result<Route, Unsolvable> {
        let route = self.maze.shortest_route(self.start, &self.goals);
        route.ok_or_else(|| Unsolvable { start: self.start, goals: self.goals.clone() })
    }

    /// The game whose treasure is the nearest goal that can be reached.
    pub fn into_puzzle(self) -> Result<Puzzle, Unsolvable> {
        let treasure = self.solve()?.end();
        Ok(Puzzle::connected(self.maze, self.start, treasure))
    }
}

/// The treasure is the one goal.
impl From<Puzzle> for MarkedMaze {
    fn from(puzzle: Puzzle) -> Self {
        Self { start: puzzle.start(), goals: vec![puzzle.treasure()], maze: puzzle.into_maze() }
    }
}
