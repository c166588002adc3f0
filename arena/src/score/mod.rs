//! How good players are, and which of them differ.
//!
//! A [`Scorer`] plays one kind of maze. A [`ScoreRequest`] plays several, and gives a [`ScoreSheet`].

mod bound;
mod column;
mod costs;
mod journal;
mod look;
mod progress;
mod request;
mod row;
mod saved;
mod schedule;
mod series;
mod sheet;
mod steps;
mod totals;
mod verdict;

use std::io;

use labyrinth_daedalus::GameSettings;
use labyrinth_maze::{Seed, Size};
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use crate::play::Daedalus;
use crate::{Estimate, MAX_GAMES, Player, TimeLimits};
pub use column::Column;
pub use costs::Costs;
pub use journal::{Journal, ScoreIdentity};
use look::Look;
pub use progress::{MeanSoFar, ScoreProgress};
pub use request::{Baseline, NamedPlayer, ScoreRequest};
pub use row::{GameLocation, Row};
pub use saved::{SavedScore, SavedScoreError};
use series::{Series, Tracking};
pub use sheet::{BestBuiltin, Cell, ScoreSheet, Table, TableLine};
pub use steps::StepSummary;
pub use verdict::{Gap, Verdict};

/// The most games that an outside bot plays on one kind of maze for the sake of precision.
const BOT_CAP: u64 = 1_000;

/// Plays until each interval is narrow enough. All players meet the same mazes, and the number of
/// threads does not change the result.
#[derive(Clone, Copy, Debug)]
pub struct Scorer {
    seed: Seed,
    games: Option<u64>,
    /// As many games as an earlier score played that was given no number, in launches of the same length.
    planned_games: Option<u64>,
    analysed_games: u64,
    recorded_games: u64,
    precision: Option<f64>,
    bot_cap: u64,
    real_games: bool,
    limits: TimeLimits,
    /// Where play stops before the schedule ends.
    look: Option<Look>,
}

/// Ends a score early, from another thread. Clones share the signal.
#[derive(Clone, Debug, Default)]
pub struct StopSignal(CancellationToken);

impl StopSignal {
    /// Ends the outside programs at once, and the flavours after their current games.
    pub fn stop(&self) {
        self.0.cancel();
    }

    /// Whether [`stop`](Self::stop) was called.
    pub fn is_stopped(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// The scores of several players on the same mazes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scores {
    /// A row for each player, in their order.
    pub rows: Vec<Row>,
}

impl Scores {
    /// How many more steps player `a` takes than player `b`, game by game over those that both played.
    pub fn difference(&self, a: usize, b: usize) -> Estimate {
        Costs::difference(&[&self.rows[a].costs], &[&self.rows[b].costs]).expect("each has played game 1")
    }
}

impl Scorer {
    /// The half-width of the interval at which play stops on mazes of up to 150 rooms, unless told otherwise.
    pub const DEFAULT_PRECISION: f64 = 0.3;

    /// A scorer with the [default precision](Self::default_precision).
    pub fn new(seed: Seed) -> Self {
        Self {
            seed,
            games: None,
            planned_games: None,
            analysed_games: 0,
            recorded_games: 0,
            precision: None,
            bot_cap: BOT_CAP,
            real_games: false,
            limits: TimeLimits::default(),
            look: None,
        }
    }

    /// [`DEFAULT_PRECISION`](Self::DEFAULT_PRECISION), and in proportion on larger mazes.
    pub fn default_precision(settings: &GameSettings) -> f64 {
        let scale = settings.largest_size().area() as f64 / Size::CONTEST.area() as f64;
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

    /// Lets flavours play as outside bots do: real games, with the luck of the hiding place taken out.
    #[must_use]
    pub const fn with_real_games(self, real_games: bool) -> Self {
        Self { real_games, ..self }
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
        let rows =
            self.score_until(players, &settings.clone().into(), &StopSignal::default(), None, &progress)?;
        Ok(Scores { rows: rows.into_iter().flatten().collect() })
    }

    /// Like [`score`](Self::score), on any mazes. After `stop` it returns the games so far, and no row
    /// for a player who has none. It uses the threads of the current rayon pool, one for each launch.
    fn score_until(
        &self,
        players: &[Player],
        daedalus: &Daedalus,
        stop: &StopSignal,
        tracking: Option<Tracking<'_>>,
        progress: &(dyn Fn() + Sync),
    ) -> io::Result<Vec<Option<Row>>> {
        let all_series = players.par_iter().enumerate().with_max_len(1).map(|(index, player)| {
            let tracking = tracking.map(|tracking| Tracking { player: index, ..tracking });
            Series::new(self, player, daedalus, stop, tracking).collect(progress)
        });
        let mut all_series = all_series.collect::<io::Result<Vec<_>>>()?;
        // Where games are cheap, all play as many as any needed, so that their means compare directly.
        let most_games =
            all_series.iter().filter(|series| series.is_cheap()).map(Series::games).max().unwrap_or(0);
        let cheap = all_series.par_iter_mut().filter(|series| series.is_cheap());
        cheap.try_for_each(|series| series.play_up_to(most_games, progress))?;
        Ok(all_series.into_iter().map(Series::into_row).collect())
    }

    /// Plays one game again, after the earlier games of its run. The row has that game alone, analysed and
    /// recorded, and the faults and the output up to its end.
    pub fn replay(&self, player: &Player, daedalus: &Daedalus, location: &GameLocation) -> io::Result<Row> {
        let (scorer, stop) =
            (Self { analysed_games: MAX_GAMES, recorded_games: MAX_GAMES, ..*self }, StopSignal::default());
        let row = Series::new(&scorer, player, daedalus, &stop, None).replay(location)?.into_row();
        // The time is that of the whole run, and the moves are those of one game.
        Ok(Row { time_per_move: None, ..row.expect("a game that is not played is lost") })
    }
}
