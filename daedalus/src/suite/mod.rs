//! Named sets of mazes on which skill shows. A released version never changes: add a new one.

mod hiding;

use std::fmt;
use std::str::FromStr;

use labyrinth_maze::{MazeSpec, Seed, Size, UnknownName, find_by_name};

pub(crate) use hiding::BuiltGame;
use hiding::Hiding;

/// Later versions of a suite come first.
const SUITES: &[Suite] = &[
    Suite { name: "standard-1", short_name: "standard", families: STANDARD_1 },
    Suite { name: "quick-1", short_name: "quick", families: QUICK_1 },
    Suite { name: "agents-1", short_name: "agents", families: AGENTS_1 },
];

const STANDARD_1: &[Family] = &[
    Family::new("standard-1/few-loops", "kruskal", (15, 10), 0.25, Hiding::Fair),
    Family::new("standard-1/many-loops", "prim", (12, 9), 1.0, Hiding::Fair),
    Family::new("standard-1/rings", "circle", (11, 8), 0.0, Hiding::Fair),
    Family::new("standard-1/hall", "void", (10, 7), 0.0, Hiding::Fair),
    Family::new("standard-1/small", "division", (6, 6), 0.5, Hiding::Fair),
    Family::new("standard-1/large", "backtrack", (18, 12), 0.75, Hiding::Fair),
    Family::new("standard-1/habit-lines", "kruskal", (9, 7), 0.5, Hiding::Lines),
    Family::new("standard-1/habit-rooms", "backtrack", (8, 6), 0.0, Hiding::Rooms),
    Family::new("standard-1/habit-offsets", "wilson", (8, 7), 0.5, Hiding::Offsets),
    Family::new("standard-1/returning", "wilson", (8, 6), 0.25, Hiding::Returning),
];

const QUICK_1: &[Family] = &[
    Family::new("quick-1/loops", "kruskal", (8, 6), 0.75, Hiding::Fair),
    Family::new("quick-1/hall", "void", (7, 5), 0.0, Hiding::Fair),
    Family::new("quick-1/habit-offsets", "prim", (6, 5), 0.0, Hiding::Offsets),
];

/// For players whose every move is costly, such as language models. Small mazes with loops tell the most for a move.
const AGENTS_1: &[Family] = &[
    Family::new("agents-1/small", "kruskal", (4, 4), 0.5, Hiding::Fair).with_short_games(),
    Family::new("agents-1/rooms", "division", (5, 4), 1.0, Hiding::Fair).with_short_games(),
    Family::new("agents-1/loops", "prim", (6, 5), 1.0, Hiding::Fair).with_short_games(),
    Family::new("agents-1/rings", "circle", (7, 5), 0.0, Hiding::Fair).with_short_games(),
    Family::new("agents-1/habit", "kruskal", (5, 4), 1.0, Hiding::Offsets).with_short_games(),
];

/// One version of a set of maze families. Parse `standard` for the latest, or `standard-1` for that one.
///
/// ```
/// use labyrinth_daedalus::{GameSource, Suite};
/// use labyrinth_maze::Seed;
///
/// for family in "quick".parse::<Suite>()?.families() {
///     let game = GameSource::new(family.into(), Seed::new(7)).next_game();
///     assert_eq!(game.puzzle().maze().size(), family.size());
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Suite {
    name: &'static str,
    short_name: &'static str,
    families: &'static [Family],
}

/// One Daedalus of a [`Suite`]: an algorithm, a size and a way to hide the treasure.
/// Parse a name such as `standard/hall` or `standard-1/hall` to get one.
#[derive(Clone, Copy, Debug)]
pub struct Family {
    name: &'static str,
    algorithm: &'static str,
    size: Size,
    braid: f64,
    hiding: Hiding,
    max_steps: u32,
}

impl Suite {
    /// Every version of every suite.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        SUITES.iter().copied()
    }

    /// Its name with its version, such as `standard-1`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Its families.
    pub fn families(self) -> impl Iterator<Item = Family> + Clone {
        self.families.iter().copied()
    }
}

impl Family {
    const fn new(
        name: &'static str,
        algorithm: &'static str,
        (width, height): (u32, u32),
        braid: f64,
        hiding: Hiding,
    ) -> Self {
        let Ok(size) = Size::new(width, height) else { panic!("a family has a valid size") };
        Self { name, algorithm, size, braid, hiding, max_steps: width * height * 10 / 3 }
    }

    /// Two steps a room are just enough for a depth-first search.
    const fn with_short_games(self) -> Self {
        Self { max_steps: 2 * self.size.area() as u32, ..self }
    }

    /// Its name with that of its suite, such as `standard-1/hall`.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// Its name within its suite, such as `hall`.
    pub fn short_name(self) -> &'static str {
        self.name.split_once('/').map_or(self.name, |(_, short_name)| short_name)
    }

    /// One line on where it hides the treasure.
    pub const fn summary(self) -> &'static str {
        match self.hiding {
            Hiding::Fair => "Hides the treasure in any room",
            Hiding::Lines => "Hides the treasure in the same few columns or rows",
            Hiding::Rooms => "Hides the treasure in the same few rooms",
            Hiding::Offsets => "Hides the treasure at the same few offsets from the start",
            Hiding::Returning => "Uses the same mazes again, each with the treasure in its own room",
        }
    }

    /// The size of its mazes.
    pub const fn size(self) -> Size {
        self.size
    }

    /// Its step limit: as many steps for each room as the 500 of the 2015 contest, but only two in `agents`.
    pub const fn max_steps(self) -> u32 {
        self.max_steps
    }

    /// Whether it hides the treasure by a habit, which is drawn from the seed. If not, placement is fair.
    pub const fn has_habit(self) -> bool {
        !matches!(self.hiding, Hiding::Fair)
    }

    /// How its walls are built.
    pub fn maze_spec(self) -> MazeSpec {
        MazeSpec::new(self.algorithm.parse().expect("a built-in algorithm"), self.size).braided(self.braid)
    }

    pub(crate) fn build(self, run_seed: Seed, game_seed: Seed) -> BuiltGame {
        self.hiding.build(self.maze_spec(), run_seed, game_seed)
    }
}

impl FromStr for Suite {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let short_names = Self::all().map(|suite| (suite.short_name, suite));
        find_by_name("suite", name, short_names.chain(Self::all().map(|suite| (suite.name, suite))))
    }
}

impl FromStr for Family {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let (suite, short_name) = name.split_once('/').unwrap_or((name, ""));
        let families = suite.parse::<Suite>()?.families();
        find_by_name("family", short_name, families.map(|family| (family.short_name(), family)))
    }
}

impl PartialEq for Family {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Family {}

impl fmt::Display for Suite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Display for Family {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
