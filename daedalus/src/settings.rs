//! Which games a Daedalus offers.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use labyrinth_maze::{Algorithm, MazeSpec, Puzzle, Size, UnknownName, find_by_name};
use labyrinth_protocol::DEFAULT_MAX_STEPS;

use crate::Family;

/// What `--maze` can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MazeKind {
    /// One algorithm for every game.
    Fixed(Algorithm),
    /// The fair algorithms that each opponent does worst on.
    Adaptive,
    /// A family of a suite. It has a size of its own.
    Family(Family),
}

impl MazeKind {
    /// Every kind but the families, in the order that help shows them.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Algorithm::all().map(Self::Fixed).chain([Self::Adaptive])
    }

    /// The name that users type.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Fixed(algorithm) => algorithm.name(),
            Self::Adaptive => "adaptive",
            Self::Family(family) => family.name(),
        }
    }

    /// A one-line description.
    pub const fn summary(self) -> &'static str {
        match self {
            Self::Fixed(algorithm) => algorithm.summary(),
            Self::Adaptive => {
                "Shifts toward what the player does worst on: its mazes depend on earlier games"
            }
            Self::Family(family) => family.summary(),
        }
    }

    /// Whether start and treasure are drawn uniformly, after the walls are built.
    pub fn is_fair(self) -> bool {
        match self {
            Self::Fixed(algorithm) => algorithm.is_fair(),
            Self::Adaptive => true,
            Self::Family(family) => !family.has_habit(),
        }
    }
}

impl Default for MazeKind {
    fn default() -> Self {
        Self::Fixed(Algorithm::default())
    }
}

impl FromStr for MazeKind {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        if name.contains('/') {
            return name.parse().map(Self::Family);
        }
        find_by_name("maze", name, Self::all().map(|kind| (kind.name(), kind)))
    }
}

impl fmt::Display for MazeKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Why [`GameSettings`] can't be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GameSettingsError {
    /// There is no room for both Icarus and the treasure.
    #[error("a maze of {0}x{1} is too small: a game needs at least two rooms")]
    TooSmall(u32, u32),
    /// A side is past [`GameSettings::MAX_SIDE`].
    #[error("a maze of {0}x{1} is too large: in a game, width and height can be at most {max}", max = GameSettings::MAX_SIDE)]
    TooLarge(u32, u32),
    /// The step limit is 0 or past [`GameSettings::MAX_STEP_LIMIT`].
    #[error("a step limit of {0} is out of range: choose one from 1 to {max}", max = GameSettings::MAX_STEP_LIMIT)]
    StepLimit(u32),
    /// The braid is outside 0 to 1.
    #[error("a braid of {0} is out of range: it is the share of dead ends to open, from 0 to 1")]
    Braid(f64),
    /// A list of games is empty.
    #[error("there is no game to serve")]
    NoGames,
    /// Braid or a size was asked of mazes that are not built from one algorithm.
    #[error(
        "braid and size can't change mazes from a file or a suite, nor braid the adaptive ones: name an algorithm, such as prim"
    )]
    NotAdjustable,
}

#[derive(Clone, Debug)]
pub(crate) enum Mazes {
    Built(MazeSpec),
    Adaptive(Size),
    Family(Family),
    Listed(Arc<[Puzzle]>),
}

/// The mazes and the step limit of a run. A [`GameSource`](crate::GameSource) turns it into games.
#[derive(Clone, Debug)]
pub struct GameSettings {
    mazes: Mazes,
    max_steps: Option<u32>,
}

impl GameSettings {
    /// The longest side of a maze that is played.
    pub const MAX_SIDE: u32 = 200;
    /// The highest step limit.
    pub const MAX_STEP_LIMIT: u32 = 10_000_000;

    /// Mazes of one kind and size. A [`Family`] keeps its own size.
    pub fn new(kind: MazeKind, width: u32, height: u32) -> Result<Self, GameSettingsError> {
        let size = Self::playable_size(width, height)?;
        let mazes = match kind {
            MazeKind::Fixed(algorithm) => Mazes::Built(MazeSpec::new(algorithm, size)),
            MazeKind::Adaptive => Mazes::Adaptive(size),
            MazeKind::Family(family) => Mazes::Family(family),
        };
        Ok(Self { mazes, max_steps: None })
    }

    /// These games in order, and then again from the top.
    pub fn listed(puzzles: Vec<Puzzle>) -> Result<Self, GameSettingsError> {
        if puzzles.is_empty() {
            return Err(GameSettingsError::NoGames);
        }
        for size in puzzles.iter().map(|puzzle| puzzle.maze().size()) {
            Self::playable_size(size.width(), size.height())?;
        }
        Ok(Self { mazes: Mazes::Listed(puzzles.into()), max_steps: None })
    }

    /// Opens this share of each maze's dead ends into loops.
    pub fn braided(self, share: f64) -> Result<Self, GameSettingsError> {
        match self.mazes {
            _ if !(0.0..=1.0).contains(&share) => Err(GameSettingsError::Braid(share)),
            Mazes::Built(spec) => Ok(Self { mazes: Mazes::Built(spec.braided(share)), ..self }),
            _ if share == 0.0 => Ok(self),
            _ => Err(GameSettingsError::NotAdjustable),
        }
    }

    /// Sets the step limit. `None` stands for [`default_max_steps`](Self::default_max_steps), or for a
    /// [family's own](Family::max_steps).
    pub fn with_max_steps(self, max_steps: Option<u32>) -> Result<Self, GameSettingsError> {
        match max_steps {
            Some(limit) if !(1..=Self::MAX_STEP_LIMIT).contains(&limit) => {
                Err(GameSettingsError::StepLimit(limit))
            }
            _ => Ok(Self { max_steps, ..self }),
        }
    }

    /// Checks that a game can be played at this size.
    pub fn playable_size(width: u32, height: u32) -> Result<Size, GameSettingsError> {
        if width.max(height) > Self::MAX_SIDE {
            return Err(GameSettingsError::TooLarge(width, height));
        }
        Size::new(width, height)
            .ok()
            .filter(|size| size.area() >= 2)
            .ok_or(GameSettingsError::TooSmall(width, height))
    }

    /// 500 steps, and in proportion on mazes larger than the contest's 150 rooms.
    pub fn default_max_steps(size: Size) -> u32 {
        let scaled = size.area() as u64 * u64::from(DEFAULT_MAX_STEPS) / Size::CONTEST.area() as u64;
        DEFAULT_MAX_STEPS.max(scaled as u32)
    }

    /// The step limit of a game of this size.
    pub fn max_steps(&self, size: Size) -> u32 {
        let of_family = self.family().map(Family::max_steps);
        self.max_steps.or(of_family).unwrap_or_else(|| Self::default_max_steps(size))
    }

    /// How the mazes are built, unless they come from a list or a suite, or adapt.
    pub fn maze_spec(&self) -> Option<MazeSpec> {
        match self.mazes {
            Mazes::Built(spec) => Some(spec),
            _ => None,
        }
    }

    /// The games, if they come from a list.
    pub fn list(&self) -> Option<&[Puzzle]> {
        match &self.mazes {
            Mazes::Listed(puzzles) => Some(puzzles),
            _ => None,
        }
    }

    /// The kind and size of the mazes, unless they come from a list.
    pub fn kind(&self) -> Option<(MazeKind, Size)> {
        match self.mazes {
            Mazes::Built(spec) => Some((MazeKind::Fixed(spec.algorithm()), spec.size())),
            Mazes::Adaptive(size) => Some((MazeKind::Adaptive, size)),
            Mazes::Family(family) => Some((MazeKind::Family(family), family.size())),
            Mazes::Listed(_) => None,
        }
    }

    /// The size of the largest maze, which also has the highest step limit.
    pub fn largest_size(&self) -> Size {
        let listed = self.list().into_iter().flatten().map(|puzzle| puzzle.maze().size());
        listed
            .chain(self.kind().map(|(_, size)| size))
            .max_by_key(|size| size.area())
            .unwrap_or(Size::CONTEST)
    }

    /// The family, if the mazes are those of a suite.
    pub const fn family(&self) -> Option<Family> {
        match self.mazes {
            Mazes::Family(family) => Some(family),
            _ => None,
        }
    }

    /// Whether placement is known to be fair. For a list it is not known.
    pub fn is_fair(&self) -> bool {
        self.kind().is_some_and(|(kind, _)| kind.is_fair())
    }

    /// Whether the mazes depend on how earlier games went.
    pub const fn adapts(&self) -> bool {
        matches!(self.mazes, Mazes::Adaptive(_))
    }

    /// These settings with the changes that a practice session asks for.
    #[cfg(feature = "server")]
    pub(crate) fn adjusted(
        &self,
        kind: Option<MazeKind>,
        width: Option<u32>,
        height: Option<u32>,
        max_steps: Option<u32>,
    ) -> Result<Self, GameSettingsError> {
        let size = self.kind().map_or(Size::CONTEST, |(_, size)| size);
        let sized = |kind| Self::new(kind, width.unwrap_or(size.width()), height.unwrap_or(size.height()));
        let settings = match (kind, self.kind()) {
            (Some(kind), _) => sized(kind)?,
            (None, Some((kind, _))) => {
                sized(kind)?.braided(self.maze_spec().map_or(0.0, |spec| spec.braid()))?
            }
            (None, None) if width.or(height).is_some() => return Err(GameSettingsError::NotAdjustable),
            (None, None) => self.clone(),
        };
        if settings.family().is_some() && width.or(height).is_some() {
            return Err(GameSettingsError::NotAdjustable);
        }
        settings.with_max_steps(max_steps.or(self.max_steps))
    }

    pub(crate) const fn mazes(&self) -> &Mazes {
        &self.mazes
    }
}

impl From<Family> for GameSettings {
    fn from(family: Family) -> Self {
        Self { mazes: Mazes::Family(family), max_steps: None }
    }
}

/// The 2015 contest: Prim mazes of 15×10 and 500 steps.
impl Default for GameSettings {
    fn default() -> Self {
        Self { mazes: Mazes::Built(MazeSpec::new(Algorithm::default(), Size::CONTEST)), max_steps: None }
    }
}
