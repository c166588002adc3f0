//! Who plays Daedalus: his description, and what it becomes when he is ready to play.

use std::fmt::Display;
use std::io;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use labyrinth_daedalus::{Family, GameSettings};
use labyrinth_maze::{Maze, Puzzle, Seed, Size};
use serde::{Deserialize, Serialize};

use super::{Method, Player};
use crate::transport::generate_mazes;
use crate::{FaultLog, Program, TimeLimits, Transport};

/// Describes a Daedalus, for a score, a tournament or a ladder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DaedalusSpec {
    /// A built-in kind of maze.
    Builtin {
        /// Its name.
        maze: String,
        /// The share of dead ends that are opened.
        braid: f64,
    },
    /// Lines of a `.mazes` file, played as they are.
    Games(Arc<str>),
    /// Lines of a `.mazes` file with connected mazes. The arena places Icarus and the treasure.
    Mazes(Arc<str>),
    /// An outside server or generator.
    Program(Program),
    /// One that can't be started, for instance because its build failed.
    Unavailable(FaultLog),
}

/// What a Daedalus is asked for.
#[derive(Clone, Copy, Debug)]
pub struct MazeOrder {
    /// The size of the mazes. A family of a suite and a file keep their own.
    pub size: Size,
    /// The step limit. The default depends on the size.
    pub max_steps: Option<u32>,
    /// How many mazes a generator must print.
    pub count: u64,
    /// Decides a generator's mazes, and where Icarus wakes in them.
    pub seed: Seed,
    /// For a generator.
    pub limits: TimeLimits,
}

/// Why a Daedalus is not ready to play.
#[derive(Debug, thiserror::Error)]
pub enum PrepareError {
    /// He failed before the first game.
    #[error("the Daedalus failed")]
    Failed(FaultLog),
    /// The description is wrong.
    #[error("{0}")]
    Invalid(String),
    /// The machine failed.
    #[error(transparent)]
    System(#[from] io::Error),
}

/// A Daedalus who is ready to play.
#[derive(Clone, Debug)]
pub struct Daedalus {
    /// For a server, only the size and the step limit count.
    pub(crate) settings: GameSettings,
    pub(crate) server: Option<Program>,
    /// That of a generator, if the mazes come from one.
    pub(crate) log: FaultLog,
    /// Whether the arena has placed start and treasure in a list of mazes.
    is_placed_by_arena: bool,
}

fn invalid(cause: impl Display) -> PrepareError {
    PrepareError::Invalid(cause.to_string())
}

impl DaedalusSpec {
    /// The family of a suite that he is, if any.
    pub fn family(&self) -> Option<Family> {
        let Self::Builtin { maze, .. } = self else { return None };
        maze.parse().ok()
    }

    /// Checks the description, and runs a generator.
    pub fn prepare(&self, order: MazeOrder) -> BoxFuture<'_, Result<Daedalus, PrepareError>> {
        Box::pin(async move {
            let of_kind =
                |kind| GameSettings::new(kind, order.size.width(), order.size.height()).map_err(invalid);
            let mut daedalus: Daedalus = match self {
                Self::Unavailable(log) => return Err(PrepareError::Failed(log.clone())),
                Self::Builtin { maze, braid } => {
                    of_kind(maze.parse().map_err(invalid)?)?.braided(*braid).map_err(invalid)?.into()
                }
                Self::Games(lines) => GameSettings::listed(parse_puzzles(lines)?).map_err(invalid)?.into(),
                Self::Mazes(lines) => {
                    let mazes = parse_puzzles(lines)?.iter().map(|puzzle| puzzle.maze().clone()).collect();
                    place_fairly(mazes, order.seed)?
                }
                Self::Program(program) => {
                    program.check_as_daedalus().map_err(invalid)?;
                    let settings =
                        of_kind(Default::default())?.with_max_steps(order.max_steps).map_err(invalid)?;
                    if program.transport() == Transport::Generator {
                        generate(program, order, settings.max_steps(order.size)).await?
                    } else {
                        Daedalus { server: Some(program.clone()), ..settings.into() }
                    }
                }
            };
            daedalus.settings = daedalus.settings.with_max_steps(order.max_steps).map_err(invalid)?;
            Ok(daedalus)
        })
    }
}

async fn generate(program: &Program, order: MazeOrder, max_steps: u32) -> Result<Daedalus, PrepareError> {
    let told = (order.size, order.seed.derive("generator", 0));
    let (mazes, log) = generate_mazes(program, order.count, told, max_steps, order.limits).await?;
    if mazes.is_empty() {
        return Err(PrepareError::Failed(log));
    }
    Ok(Daedalus { log, ..place_fairly(mazes, order.seed)? })
}

/// Puts Icarus and the treasure in two different rooms of each maze, all equally likely.
fn place_fairly(mazes: Vec<Maze>, seed: Seed) -> Result<Daedalus, PrepareError> {
    let mut puzzles = Vec::new();
    for (index, maze) in (0..).zip(mazes) {
        let (size, mut rng) = (maze.size(), seed.derive("placement", index).rng());
        let treasure = rng.below(size.area());
        let start = (treasure + 1 + rng.below((size.area() - 1).max(1))) % size.area();
        if maze.distances(size.room(start)).reached().count() < size.area() {
            return Err(invalid(format_args!("maze {} is not connected", index + 1)));
        }
        puzzles.push(Puzzle::new(maze, size.room(start), size.room(treasure)).map_err(invalid)?);
    }
    Ok(Daedalus { is_placed_by_arena: true, ..GameSettings::listed(puzzles).map_err(invalid)?.into() })
}

fn parse_puzzles(lines: &str) -> Result<Vec<Puzzle>, PrepareError> {
    lines.lines().map(str::parse).collect::<Result<_, _>>().map_err(invalid)
}

impl From<GameSettings> for Daedalus {
    fn from(settings: GameSettings) -> Self {
        Self { settings, server: None, log: FaultLog::builtin(), is_placed_by_arena: false }
    }
}

impl Daedalus {
    /// His games. For a server, only their size and step limit.
    pub const fn settings(&self) -> &GameSettings {
        &self.settings
    }

    /// His list of games as lines of a `.mazes` file, if he has one.
    pub(crate) fn lines(&self) -> Vec<String> {
        self.settings.list().into_iter().flatten().map(ToString::to_string).collect()
    }

    /// The most exact method that is valid for this player here.
    pub fn method(&self, player: &Player) -> Method {
        match player {
            Player::Builtin(flavour) if self.is_fair() && flavour.learns() => Method::CloneWalk,
            Player::Builtin(_) if self.is_fair() => Method::Walk,
            _ => Method::Games,
        }
    }

    /// Whether the treasure is known to be equally likely in every room but the start.
    pub(crate) fn is_fair(&self) -> bool {
        self.server.is_none() && (self.is_placed_by_arena || self.settings.is_fair())
    }

    /// Whether it is known in which rooms the treasure is equally likely. A server or a file does not tell.
    pub(super) fn has_known_hiding_places(&self) -> bool {
        self.server.is_none() && (self.is_placed_by_arena || self.settings.list().is_none())
    }

    /// Whether each run has a habit of its own.
    pub(crate) fn has_habit(&self) -> bool {
        self.settings.family().is_some_and(Family::has_habit)
    }

    /// The length of the list that the games come from, if any.
    pub(crate) fn listed_games(&self) -> Option<usize> {
        self.settings.list().map(<[_]>::len)
    }

    /// What a lost game costs `player`, who has lost `unsolved` games, unless he is known to win every game.
    pub(crate) fn loss_cost(&self, player: &Player, unsolved: u64) -> Option<u32> {
        let size = self.settings.largest_size();
        let max_steps = self.settings.max_steps(size);
        (unsolved > 0 || !player.always_wins(size.area(), max_steps)).then_some(max_steps)
    }
}
