//! How good players are on one kind of maze, and which of them differ.

mod sample;
mod schedule;

use std::io;

use labyrinth_daedalus::GameSettings;
use labyrinth_maze::{Seed, Size};
use rayon::prelude::*;

use crate::pairing::largest_size;
use crate::{Estimate, FaultLog, MAX_GAMES, Method, Player, TimeLimits};
use sample::Sample;

/// The length of one run, as in the 2015 contest. A learner starts afresh after this many games.
pub const RUN_GAMES: u64 = 500;

/// Plays until each interval is narrow enough. All players meet the same mazes, and the number of
/// threads does not change the result.
#[derive(Clone, Copy, Debug)]
pub struct Scorer {
    seed: Seed,
    games: Option<u64>,
    precision: Option<f64>,
    bot_cap: u64,
    limits: TimeLimits,
}

/// One player's score.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Row {
    /// How the games were scored.
    pub method: Method,
    /// How many were played.
    pub games: u64,
    /// How many independent runs they make, where games depend on each other.
    pub runs: Option<u64>,
    /// The games in which the real hiding place was not reached.
    pub unsolved: u64,
    /// The mean cost of a game.
    pub estimate: Estimate,
    /// The least that anyone can score in the same games, where that is known.
    pub best_possible: Option<f64>,
    /// The faults and the output of an outside bot.
    pub conduct: FaultLog,
}

/// The scores of several players on the same mazes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scores {
    /// A row for each player, in their order.
    pub rows: Vec<Row>,
    differences: Vec<Vec<Estimate>>,
}

impl Scores {
    /// How many more steps player `a` takes than player `b`, game by game over those that both played.
    pub fn difference(&self, a: usize, b: usize) -> Estimate {
        self.differences[a][b]
    }
}

impl Scorer {
    /// The half-width of the interval at which play stops on mazes of up to 150 rooms, unless told otherwise.
    pub const DEFAULT_PRECISION: f64 = 0.3;

    /// The most games that an outside bot plays for the sake of precision, unless told otherwise.
    pub const DEFAULT_BOT_CAP: u64 = 1_000;

    /// A scorer with the [default precision](Self::default_precision).
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            games: None,
            precision: None,
            bot_cap: Self::DEFAULT_BOT_CAP,
            limits: TimeLimits::default(),
        }
    }

    /// [`DEFAULT_PRECISION`](Self::DEFAULT_PRECISION), and in proportion on larger mazes.
    pub fn default_precision(settings: &GameSettings) -> f64 {
        let scale = largest_size(settings).area() as f64 / Size::CONTEST.area() as f64;
        Self::DEFAULT_PRECISION * scale.max(1.0)
    }

    /// Plays exactly this many games, from 1 to [`MAX_GAMES`], whatever the precision.
    #[must_use]
    pub fn with_games(self, games: Option<u64>) -> Self {
        Self { games: games.map(|games| games.clamp(1, MAX_GAMES)), ..self }
    }

    /// Stops when the 95% interval reaches this half-width, or at a cap: 500,000 games, 5,000 where
    /// games depend on each other, and 1,000 for an outside bot. A list of games is played once.
    #[must_use]
    pub const fn with_precision(self, precision: f64) -> Self {
        Self { precision: Some(precision), ..self }
    }

    /// Sets the cap of an outside bot, whose games are slow. It still plays one whole run, and four
    /// where games depend on each other.
    #[must_use]
    pub const fn with_bot_cap(self, bot_cap: u64) -> Self {
        Self { bot_cap, ..self }
    }

    /// Sets the time limits of outside bots.
    #[must_use]
    pub const fn with_limits(self, limits: TimeLimits) -> Self {
        Self { limits, ..self }
    }

    /// Scores every player on all cores. `progress` is called after each game.
    ///
    /// # Errors
    ///
    /// Only if the system fails, for instance with no free port. What a bot does wrong is in its row.
    pub fn score(
        &self,
        players: &[Player],
        settings: &GameSettings,
        progress: impl Fn() + Sync,
    ) -> io::Result<Scores> {
        let samples = players.par_iter().map(|player| Sample::collect(self, player, settings, &progress));
        let mut samples = samples.collect::<io::Result<Vec<_>>>()?;
        // Where games are cheap, all play as many as any needed, so that their means compare directly.
        let most_games =
            samples.iter().filter(|sample| sample.is_cheap()).map(Sample::games).max().unwrap_or(0);
        let cheap = samples.par_iter_mut().filter(|sample| sample.is_cheap());
        cheap.try_for_each(|sample| sample.play_up_to(most_games, &progress))?;

        let differences = samples.iter().map(|a| samples.iter().map(|b| a.difference(b)).collect()).collect();
        Ok(Scores { rows: samples.into_iter().map(Sample::into_row).collect(), differences })
    }
}
