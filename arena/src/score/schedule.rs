//! How many games a player gets on one kind of maze, and how they are split into runs.

use std::ops::Range;

use super::{BOT_CAP, Look, Scorer};
use crate::play::{Daedalus, RUN_GAMES, games_of_family, split_into_runs};
use crate::{MAX_GAMES, Player};

/// Independent games in process are shared among threads in batches of this many.
const BATCH_GAMES: u64 = 50;
/// Above this many rooms, a game takes so long that the default numbers of games shrink in proportion.
const LARGE_MAZE_ROOMS: u64 = 600;
const MIN_GAMES: u64 = 20;

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    kind: RunKind,
    /// The games to begin with.
    pub(super) first: u64,
    /// The most games to play for the sake of precision.
    cap: u64,
    precision: f64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RunKind {
    /// No game depends on an earlier one.
    Independent,
    /// One side learns or has a habit, and starts afresh after [`RUN_GAMES`].
    Learning,
    /// An outside bot, which may change at any game. No launch is shorter than a real run.
    Launches,
    /// The same, for a run whose length the user chose.
    OneLaunch,
}

impl Schedule {
    pub(super) fn new(scorer: &Scorer, player: &Player, daedalus: &Daedalus) -> Self {
        let settings = &daedalus.settings;
        let is_outside = player.is_outside() || daedalus.server.is_some();
        let kind = match (player.learns() || settings.adapts() || daedalus.has_habit(), is_outside) {
            (true, _) => RunKind::Learning,
            (false, true) if scorer.games.is_some() => RunKind::OneLaunch,
            (false, true) => RunKind::Launches,
            (false, false) => RunKind::Independent,
        };
        let bot_cap = scorer.bot_cap.clamp(RUN_GAMES, MAX_GAMES);
        let (first, cap) = match kind {
            RunKind::Independent => (4 * BATCH_GAMES, 500_000),
            RunKind::Learning if is_outside => (4 * RUN_GAMES, 4 * RUN_GAMES),
            RunKind::Learning => (4 * RUN_GAMES, 10 * RUN_GAMES),
            _ if scorer.precision.is_some() && bot_cap >= 2 * RUN_GAMES => (RUN_GAMES, bot_cap),
            // A bot seldom reaches the default precision, and its launches can run side by side.
            _ => (bot_cap.min(BOT_CAP), bot_cap),
        };
        let rooms = (settings.largest_size().area() as u64).max(LARGE_MAZE_ROOMS);
        let for_size = |games: u64| (games * LARGE_MAZE_ROOMS / rooms).max(MIN_GAMES);
        let of_family = settings.family().filter(|_| scorer.precision.is_none()).map(games_of_family);
        // A score of a built-in flavour can have more games than a program could play.
        let affordable = |games: u64| if is_outside { games.min(cap.max(4 * RUN_GAMES)) } else { games };
        let planned = scorer.planned_games.filter(|_| settings.list().is_none()).map(affordable);
        let (first, cap) = match (scorer.games.or(planned).or(of_family), settings.list()) {
            (Some(games), _) => (games, games),
            // A repeated game is no new evidence, but a short list needs a few rounds to even out random choices.
            (None, Some(list)) => (for_size(first).next_multiple_of(list.len() as u64), 0),
            (None, None) => (for_size(first), for_size(cap)),
        };
        let precision = scorer.precision.unwrap_or_else(|| Scorer::default_precision(settings));
        Self { kind, first, cap, precision }
    }

    pub(super) fn is_learning(&self) -> bool {
        self.kind == RunKind::Learning
    }

    /// How many games to reach next, after `games` gave an interval of `ci95`.
    pub(super) fn next_total(&self, games: u64, ci95: f64) -> u64 {
        if ci95 <= self.precision {
            return games;
        }
        // A little more than the forecast, so that one more round is usually the last.
        let growth = 1.1 * (ci95 / self.precision) * (ci95 / self.precision);
        let (max_growth, step) = match self.kind {
            RunKind::Independent => (10.0, 2 * BATCH_GAMES),
            RunKind::Learning => (1.5, 2 * RUN_GAMES),
            RunKind::Launches | RunKind::OneLaunch => (10.0, RUN_GAMES),
        };
        let total = ((games as f64 * growth.min(max_growth)) as u64).next_multiple_of(step).min(self.cap);
        let is_short_launch = self.kind == RunKind::Launches && total < games + RUN_GAMES;
        if is_short_launch { games } else { total }
    }

    /// Whether it may have more games than `look` plays.
    pub(super) fn goes_beyond(&self, look: Look) -> bool {
        self.first.max(self.cap) > look.games()
    }

    /// The runs that `look` needs. They are the first of the whole schedule, so that none is played in vain.
    pub(super) fn runs_of_look(&self, look: Look) -> Vec<Range<u64>> {
        let games = match self.kind {
            RunKind::Independent => look.games().min(self.first.max(self.cap)),
            _ => self.first,
        };
        self.runs(0..games).into_iter().filter(|run| run.start < look.games()).collect()
    }

    /// Splits `games` into runs, each of which a new player begins.
    pub(super) fn runs(&self, games: Range<u64>) -> Vec<Range<u64>> {
        let count = games.end.saturating_sub(games.start);
        let length = match self.kind {
            RunKind::Independent => BATCH_GAMES,
            RunKind::Learning => RUN_GAMES,
            RunKind::Launches => count.div_ceil((count / RUN_GAMES).max(1)),
            RunKind::OneLaunch => count,
        };
        split_into_runs(games, length)
    }
}
