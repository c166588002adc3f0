//! The mazes that players are scored on.

use std::io;

use labyrinth_daedalus::GameSettings;
use labyrinth_maze::Seed;

use crate::play::largest_size;
use crate::transport::{generate_mazes, place_fairly};
use crate::{CommandError, FaultLog, Method, Player, Program, TimeLimits};

/// The mazes that players are scored on: those of [`GameSettings`], of a generator or of a server.
#[derive(Clone, Debug)]
pub struct MazeSet {
    pub(super) settings: GameSettings,
    pub(super) is_fair: bool,
    pub(super) server: Option<Program>,
}

impl From<GameSettings> for MazeSet {
    fn from(settings: GameSettings) -> Self {
        Self { is_fair: settings.is_fair(), settings, server: None }
    }
}

impl MazeSet {
    /// A list of connected mazes in which start and treasure were drawn uniformly, so that walks can score it.
    pub const fn fairly_placed(settings: GameSettings) -> Self {
        Self { settings, is_fair: true, server: None }
    }

    /// The games of an outside server, which gets the size and the step limit of `settings`.
    /// A game that it spoils counts as 0 steps.
    pub fn of_server(program: Program, settings: GameSettings) -> Result<Self, CommandError> {
        program.check_as_daedalus()?;
        Ok(Self { settings, is_fair: false, server: Some(program) })
    }

    /// Runs a generator for `count` mazes with the size and the step limit of `settings`, and places
    /// start and treasure in them. If it fails, the inner error has its faults and its output.
    pub async fn generate(
        program: &Program,
        settings: &GameSettings,
        count: u64,
        seed: Seed,
        limits: TimeLimits,
    ) -> io::Result<Result<Self, FaultLog>> {
        program.check_as_daedalus().map_err(io::Error::other)?;
        let size = largest_size(settings);
        let (told, max_steps) = ((size, seed.derive("generator", 0)), settings.max_steps(size));
        let (mazes, log) = generate_mazes(program, count.max(1), told, max_steps, limits).await?;
        if mazes.is_empty() {
            return Ok(Err(log));
        }
        let puzzles = place_fairly(mazes, seed).map_err(io::Error::other)?;
        let listed = GameSettings::listed(puzzles).and_then(|listed| listed.with_max_steps(Some(max_steps)));
        Ok(Ok(Self::fairly_placed(listed.map_err(io::Error::other)?)))
    }

    /// Its games. For a server, only their size and step limit.
    pub const fn settings(&self) -> &GameSettings {
        &self.settings
    }

    /// The most exact method that is valid for this player here.
    pub const fn method(&self, player: &Player) -> Method {
        if self.is_fair { Method::for_fair_mazes(player) } else { Method::Games }
    }

    /// Whether each run has a habit of its own.
    pub(super) fn has_habit(&self) -> bool {
        self.settings.family().is_some_and(|family| family.has_habit())
    }
}
