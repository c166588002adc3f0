//! An author's question: who plays on what, and how many games that gets.

use std::io;
use std::sync::atomic::Ordering;

use labyrinth_daedalus::Suite;
use labyrinth_icarus::Flavour;
use labyrinth_maze::Seed;
use rayon::prelude::*;

use super::schedule::Schedule;
use super::sheet::ColumnScores;
use super::{Column, Look, Row, SavedScore, ScoreProgress, ScoreSheet, Scorer, StopSignal, Tracking};
use crate::play::games_of_family;
use crate::source::name_for;
use crate::{Player, TimeLimits};

/// An outside bot shares this many games among the built-in mazes, but plays at least one run on each.
const BOT_GAMES_IN_ALL: u64 = 3_000;
/// In each row. More would slow the flavours down, and change no figure that is shown.
const ANALYSED_GAMES: u64 = 2_000;
/// In each row. They are held in memory until the end, so that their order does not depend on the threads.
const RECORDED_GAMES: u64 = 20_000;
/// A flavour that learns can be slower than a bot. Where he is only shown beside it, he plays one game in this many.
const LEARNER_SHARE: u64 = 4;

/// Several players on several kinds of maze.
#[derive(Debug)]
pub struct ScoreRequest {
    /// Decides every game.
    pub seed: Seed,
    /// See [`Scorer::with_games`].
    pub games: Option<u64>,
    /// See [`Scorer::with_precision`].
    pub precision: Option<f64>,
    /// See [`Scorer::with_real_games`].
    pub real_games: bool,
    /// For outside programs.
    pub limits: TimeLimits,
    /// Whether the rows keep their games.
    pub keeps_records: bool,
    /// Whether play goes on although the verdicts against the baseline are clear, as for a score that is saved.
    pub needs_all_games: bool,
    /// The suite that the columns make up. Each row is then shown beside the best flavour.
    pub suite: Option<Suite>,
    /// Who is scored.
    pub players: Vec<NamedPlayer>,
    /// What they play on.
    pub columns: Vec<Column>,
    /// Whom they are compared with, in place of the best.
    pub baseline: Option<Baseline>,
}

/// One player of a score.
#[derive(Debug)]
pub struct NamedPlayer {
    /// What tables call him.
    pub name: String,
    /// Who he is.
    pub player: Player,
    /// The words of a command that choose him.
    pub words: Vec<String>,
}

/// The player whom all others are compared with.
#[derive(Debug)]
pub enum Baseline {
    /// The player with this index.
    Player(usize),
    /// The player with this index in a saved score.
    Saved(SavedScore, usize),
}

impl ScoreRequest {
    /// Plays all columns side by side, on the threads of the current rayon pool. An error is a failure of the system.
    pub fn play(&self, progress: &ScoreProgress) -> io::Result<ScoreSheet<'_>> {
        let mut digests = Vec::new();
        for column in &self.columns {
            digests.push(name_for(&(&column.description, self.seed.value()))?);
        }
        let play = |look: Option<Look>, is_last: bool| {
            let columns = self.columns.par_iter().enumerate().with_max_len(1).map(|(index, column)| {
                let digest = &digests[index];
                let tracking = Tracking { progress, player: 0, column: index, digest, is_look: !is_last };
                self.play_column(column, look.and_then(|look| self.look_in(column, look)), tracking)
            });
            let columns = columns.collect::<io::Result<_>>()?;
            io::Result::Ok(ScoreSheet { request: self, columns, stopped_early: look.is_some() })
        };
        for look in Look::ALL.into_iter().filter(|&look| self.saves_games(look)) {
            let sheet = play(Some(look), false)?;
            if progress.stop.is_stopped() {
                return Ok(ScoreSheet { stopped_early: false, ..sheet });
            }
            if sheet.has_clear_verdicts() {
                return play(Some(look), true);
            }
        }
        play(None, true)
    }

    /// Whether a stop at `look` is allowed, and would spare the slowest kind of player some games.
    fn saves_games(&self, look: Look) -> bool {
        let is_open_ended = self.games.is_none() && self.precision.is_none() && !self.needs_all_games;
        if self.baseline.is_none() || !is_open_ended {
            return false;
        }
        let has_bot = self.players.iter().any(|named| named.player.is_outside());
        let mut slowest = self.players.iter().filter(|named| named.player.is_outside() == has_bot);
        slowest.any(|named| {
            self.columns.iter().any(|column| {
                let schedule = Schedule::new(&self.scorer(column), &named.player, &column.daedalus);
                self.look_in(column, look).is_some_and(|look| schedule.goes_beyond(look))
            })
        })
    }

    /// How far `look` plays in one column. There is none where the first games can't stand for all.
    fn look_in(&self, column: &Column, look: Look) -> Option<Look> {
        let saved_has_runs = match &self.baseline {
            Some(Baseline::Saved(saved, player)) => {
                saved.row(column, *player).is_some_and(|row| row.costs.has_runs)
            }
            _ => false,
        };
        let settings = &column.daedalus.settings;
        let learns =
            saved_has_runs || settings.adapts() || self.players.iter().any(|named| named.player.learns());
        if column.daedalus.has_habit() {
            // The interval of one run allows for the luck of its habit.
            Some(Look::FirstRun)
        } else if learns || settings.list().is_some() {
            None
        } else {
            Some(look)
        }
    }

    /// The scorer for one of its columns.
    pub fn scorer(&self, column: &Column) -> Scorer {
        let builtin_mazes = self.columns.iter().filter(|column| column.is_builtin()).count() as u64;
        let bot_cap = if column.is_outside() { 0 } else { BOT_GAMES_IN_ALL / builtin_mazes.max(1) };
        let mut scorer =
            Scorer::new(column.own_seed(self.seed)).with_games(self.games).with_limits(self.limits);
        scorer.bot_cap = bot_cap.min(scorer.bot_cap);
        (scorer.precision, scorer.real_games) = (self.precision, self.real_games);
        if let (None, Some(Baseline::Saved(saved, player))) = (self.precision, &self.baseline) {
            scorer.planned_games = saved.row(column, *player).map(|row| row.costs.games());
        }
        scorer
    }

    fn play_column(
        &self,
        column: &Column,
        look: Option<Look>,
        tracking: Tracking<'_>,
    ) -> io::Result<ColumnScores> {
        let progress = tracking.progress;
        let players: Vec<_> = self.players.iter().map(|named| named.player.clone()).collect();
        let recorded_games = if self.keeps_records { RECORDED_GAMES } else { 0 };
        let scorer = Scorer { analysed_games: ANALYSED_GAMES, recorded_games, look, ..self.scorer(column) };
        let count_game = || _ = progress.games.fetch_add(1, Ordering::Relaxed);
        let rows =
            scorer.score_until(&players, &column.daedalus, &progress.stop, Some(tracking), &count_game);
        let rows = rows.inspect_err(|_| progress.stop.stop())?;
        if rows.iter().flatten().any(|row| row.bot_log.failed_to_start() || row.server_log.failed_to_start())
        {
            progress.stop.stop();
        }
        if tracking.is_look {
            return Ok(ColumnScores { rows, builtin_rows: Vec::new() });
        }
        let flavours: Vec<_> = Flavour::all().filter(|_| self.suite.is_some()).collect();
        let builtin_rows = flavours.into_par_iter().map(|flavour| {
            match players.iter().position(|player| *player == Player::builtin(flavour)) {
                Some(index) => Ok(rows[index].clone()),
                None => self.play_for_comparison(column, flavour, &progress.stop),
            }
        });
        let builtin_rows = builtin_rows.collect::<io::Result<_>>()?;
        progress.columns.fetch_add(1, Ordering::Relaxed);
        Ok(ColumnScores { rows, builtin_rows })
    }

    fn play_for_comparison(
        &self,
        column: &Column,
        flavour: Flavour,
        stop: &StopSignal,
    ) -> io::Result<Option<Row>> {
        let mut scorer = self.scorer(column);
        if let Some(family) = column.daedalus.settings.family().filter(|_| flavour.learns()) {
            let most = games_of_family(family) / LEARNER_SHARE;
            scorer = scorer.with_games(Some(self.games.map_or(most, |games| games.min(most))));
        }
        let mut rows =
            scorer.score_until(&[Player::builtin(flavour)], &column.daedalus, stop, None, &|| {})?;
        Ok(rows.pop().flatten())
    }
}
