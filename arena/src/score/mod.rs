//! How good players are on one kind of maze, and which of them differ.

mod bound;
mod costs;
mod maze_set;
mod run;
mod sample;
mod schedule;
mod steps;
mod totals;

use std::io;
use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use labyrinth_daedalus::{Family, GameSettings};
use labyrinth_maze::{Seed, Size};
use labyrinth_rules::Record;
use rayon::prelude::*;
use tokio_util::sync::CancellationToken;

use crate::play::largest_size;
use crate::{Estimate, FaultLog, MAX_GAMES, Method, Player, TimeLimits};
pub use costs::Costs;
pub use maze_set::MazeSet;
use sample::Sample;
pub use steps::StepSummary;

/// The length of one run, as in the 2015 contest. A learner starts afresh after this many games.
pub const RUN_GAMES: u64 = 500;

/// Plays until each interval is narrow enough. All players meet the same mazes, and the number of
/// threads does not change the result.
#[derive(Clone, Copy, Debug)]
pub struct Scorer {
    seed: Seed,
    games: Option<u64>,
    planned_games: Option<u64>,
    analysed_games: u64,
    recorded_games: u64,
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
    /// The least that anyone can score in the same games, where that is known. For a family of a suite it
    /// is a bound, which may be far below what can be reached.
    pub best_possible: Option<f64>,
    /// The faults and the output of an outside bot.
    pub bot_log: FaultLog,
    /// For each of those faults, the number of a game whose [replay](Scorer::replay) shows it.
    pub fault_games: Vec<u64>,
    /// The faults and the output of an outside server.
    pub server_log: FaultLog,
    /// For each of those faults, the number of a game whose replay shows it.
    pub server_fault_games: Vec<u64>,
    /// How long an outside bot took for a move.
    pub time_per_move: Option<Duration>,
    /// The cost of each game.
    pub costs: Costs,
    /// Where the steps went, [if asked for](Scorer::with_analysed_games).
    pub steps: StepSummary,
    /// The games, [if asked for](Scorer::with_recorded_games), with no name for the player.
    pub records: Vec<Record>,
    played_runs: Vec<Range<u64>>,
}

impl Row {
    /// What is needed to play the game with this number again, if it is one of this row's.
    pub fn locate(&self, game: u64) -> Option<GameLocation> {
        let run = self.played_runs.iter().find(|run| (run.start + 1..=run.end).contains(&game))?;
        GameLocation::new(game, run.start + 1..=run.end, self.method)
    }
}

/// One game of a score. A player remembers the earlier games of his run, so a replay needs those too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameLocation {
    game: u64,
    run: RangeInclusive<u64>,
    method: Method,
}

impl GameLocation {
    /// There is none unless `run` holds `game`, and lies within 1 to [`MAX_GAMES`].
    pub fn new(game: u64, run: RangeInclusive<u64>, method: Method) -> Option<Self> {
        (run.contains(&game) && *run.start() >= 1 && *run.end() <= MAX_GAMES).then_some(Self {
            game,
            run,
            method,
        })
    }

    /// The game's number, from 1.
    pub const fn game(&self) -> u64 {
        self.game
    }

    /// The numbers of the games that the player was started for.
    pub fn run(&self) -> RangeInclusive<u64> {
        self.run.clone()
    }

    /// How they were played.
    pub const fn method(&self) -> Method {
        self.method
    }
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
            planned_games: None,
            analysed_games: 0,
            recorded_games: 0,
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

    /// The games that a family of a suite gets, unless told otherwise: one run, or four that each have
    /// a habit of their own.
    pub const fn games_of_family(family: Family) -> u64 {
        if family.has_habit() { 4 * RUN_GAMES } else { RUN_GAMES }
    }

    /// Plays as many games as an earlier score did that was given no number, in launches of the same length.
    #[must_use]
    pub fn with_planned_games(self, games: u64) -> Self {
        Self { planned_games: Some(games.clamp(1, MAX_GAMES)), ..self }
    }

    /// Works out [where the steps went](Row::steps) in each player's games, up to this many.
    #[must_use]
    pub const fn with_analysed_games(self, analysed_games: u64) -> Self {
        Self { analysed_games, ..self }
    }

    /// [Keeps](Row::records) each player's games, up to this many. Those of a server can't be kept.
    #[must_use]
    pub const fn with_recorded_games(self, recorded_games: u64) -> Self {
        Self { recorded_games, ..self }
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
        let rows = self.score_until(players, &settings.clone().into(), &StopSignal::default(), progress)?;
        let rows: Vec<_> = rows.into_iter().flatten().collect();
        let difference = |a: &Row, b: &Row| a.costs.difference(&b.costs).expect("each has played game 1");
        let differences = rows.iter().map(|a| rows.iter().map(|b| difference(a, b)).collect()).collect();
        Ok(Scores { rows, differences })
    }

    /// Like [`score`](Self::score), on any mazes. After `stop` it returns the games so far, and no row
    /// for a player who has none. It uses the threads of the current rayon pool, one for each launch.
    pub fn score_until(
        &self,
        players: &[Player],
        mazes: &MazeSet,
        stop: &StopSignal,
        progress: impl Fn() + Sync,
    ) -> io::Result<Vec<Option<Row>>> {
        let samples = players.par_iter().with_max_len(1);
        let samples = samples.map(|player| Sample::new(self, player, mazes, stop).collect(&progress));
        let mut samples = samples.collect::<io::Result<Vec<_>>>()?;
        // Where games are cheap, all play as many as any needed, so that their means compare directly.
        let most_games =
            samples.iter().filter(|sample| sample.is_cheap()).map(Sample::games).max().unwrap_or(0);
        let cheap = samples.par_iter_mut().filter(|sample| sample.is_cheap());
        cheap.try_for_each(|sample| sample.play_up_to(most_games, &progress))?;
        Ok(samples.into_iter().map(Sample::into_row).collect())
    }

    /// Plays one game again, after the earlier games of its run. The row has that game alone, analysed and
    /// recorded, and the faults and the output up to its end.
    pub fn replay(&self, player: &Player, mazes: &MazeSet, location: &GameLocation) -> io::Result<Row> {
        let (scorer, stop) =
            (self.with_analysed_games(MAX_GAMES).with_recorded_games(MAX_GAMES), StopSignal::default());
        let row = Sample::new(&scorer, player, mazes, &stop).replay(location)?.into_row();
        // The time is that of the whole run, and the moves are those of one game.
        Ok(Row { time_per_move: None, ..row.expect("a game that is not played is lost") })
    }
}
