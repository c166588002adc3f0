//! The games of one player on one kind of maze, run after run.

use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

use labyrinth_rules::ByRole;
use rayon::prelude::*;

use super::progress::{RunKey, lock};
use super::schedule::Schedule;
use super::totals::Totals;
use super::{Costs, GameLocation, Look, Row, ScoreProgress, Scorer, StopSignal};
use crate::play::{Daedalus, NoteKeeping, PlayedGame, RETRY_DELAYS, RUN_GAMES, Run};
use crate::{FaultLog, Player, runtime};

/// Where a series reports its games, and finds the runs that are already played.
#[derive(Clone, Copy)]
pub(super) struct Tracking<'a> {
    pub(super) progress: &'a ScoreProgress,
    pub(super) player: usize,
    pub(super) column: usize,
    /// Of the column's mazes and seed.
    pub(super) digest: &'a str,
    /// Whether this is a look, after which the same runs may be needed again.
    pub(super) is_look: bool,
}

pub(super) struct Series<'a> {
    scorer: &'a Scorer,
    player: &'a Player,
    daedalus: &'a Daedalus,
    stop: &'a StopSignal,
    tracking: Option<Tracking<'a>>,
    schedule: Schedule,
    totals: Totals,
}

impl<'a> Series<'a> {
    /// A series that has no game yet.
    pub(super) fn new(
        scorer: &'a Scorer,
        player: &'a Player,
        daedalus: &'a Daedalus,
        stop: &'a StopSignal,
        tracking: Option<Tracking<'a>>,
    ) -> Self {
        let schedule = Schedule::new(scorer, player, daedalus);
        Self { scorer, player, daedalus, stop, tracking, schedule, totals: Totals::default() }
    }

    /// Plays until the interval is narrow enough, or the schedule ends.
    pub(super) fn collect(mut self, progress: &(dyn Fn() + Sync)) -> io::Result<Self> {
        if let Some(look) = self.scorer.look {
            self.play_runs(self.schedule.runs_of_look(look), progress)?;
            return Ok(self);
        }
        self.play_up_to(self.schedule.first, progress)?;
        while !self.totals.has_unplayed_games
            && !self.stop.is_stopped()
            && let Some(ci95) = Costs::average(&[&self.costs()]).and_then(|estimate| estimate.ci95())
            && let total = self.schedule.next_total(self.games(), ci95)
            && total > self.games()
        {
            self.play_up_to(total, progress)?;
        }
        Ok(self)
    }

    /// Plays the run of one game up to that game, and counts it alone.
    pub(super) fn replay(mut self, location: &GameLocation) -> io::Result<Self> {
        let notes = NoteKeeping::MarkedInLog { first_game: *location.run().start() };
        let run = Run {
            stop_at: location.game(),
            notes,
            ..self.run(location.run().start() - 1..*location.run().end())
        };
        self.totals.append(self.play(&run, location.game() - 1, &|| {})?);
        Ok(self)
    }

    pub(super) fn games(&self) -> u64 {
        self.totals.costs.len() as u64
    }

    pub(super) const fn is_cheap(&self) -> bool {
        matches!(self.player, Player::Builtin(flavour) if !flavour.learns()) && self.daedalus.server.is_none()
    }

    pub(super) fn play_up_to(&mut self, games: u64, progress: &(dyn Fn() + Sync)) -> io::Result<()> {
        self.play_runs(self.schedule.runs(self.games()..games), progress)
    }

    fn play_runs(&mut self, runs: Vec<Range<u64>>, progress: &(dyn Fn() + Sync)) -> io::Result<()> {
        // A run of an outside program mostly waits, so each must be free to go to another thread.
        let runs = runs.into_par_iter().with_max_len(1);
        let runs = runs.map(|games| self.recall_or_play(&self.run(games), progress));
        for run in runs.collect::<io::Result<Vec<_>>>()? {
            self.totals.append(run);
        }
        Ok(())
    }

    /// There is none if it was stopped before its first game.
    pub(super) fn into_row(self) -> Option<Row> {
        let (method, costs, totals) = (self.run(0..0).method(), self.costs(), self.totals);
        let (games, (best_possible, games_with_best)) = (costs.games(), totals.best_possible);
        let is_timed = self.player.is_outside() && totals.moves > 0;
        Some(Row {
            method,
            games,
            runs: self.schedule.is_learning().then(|| games.div_ceil(RUN_GAMES)),
            unsolved: totals.unsolved,
            estimate: Costs::average(&[&costs])?,
            best_possible: (games_with_best == games).then(|| best_possible / games as f64),
            time_per_move: is_timed.then(|| totals.icarus.log.play_time.div_f64(totals.moves as f64)),
            bot_log: totals.icarus.log,
            fault_games: totals.icarus.games,
            server_log: totals.daedalus.log,
            server_fault_games: totals.daedalus.games,
            costs,
            steps: totals.steps,
            records: totals.records,
            played_runs: totals.runs,
        })
    }

    fn run(&self, games: Range<u64>) -> Run<'a> {
        let Scorer { seed, real_games, limits, .. } = *self.scorer;
        let maze_seed = if self.daedalus.has_habit() { Run::habit_seed(seed, games.start) } else { seed };
        let stop_at = match self.scorer.look {
            Some(look @ Look::FirstGames) => games.end.min(look.games()),
            _ => games.end,
        };
        let (player, daedalus) = (self.player, self.daedalus);
        let notes =
            if games.start < self.scorer.recorded_games { NoteKeeping::InGames } else { NoteKeeping::Off };
        Run { player, daedalus, games, stop_at, seed, maze_seed, real_games, limits, restarts: None, notes }
    }

    fn recall_or_play(&self, run: &Run<'_>, progress: &(dyn Fn() + Sync)) -> io::Result<Totals> {
        let Some(tracking) = self.tracking.filter(|_| !self.is_cheap()) else {
            return self.play_with_retries(run, progress);
        };
        let key = tracking.key(run);
        if let Some(totals) = tracking.progress.recall(&key) {
            return Ok(totals);
        }
        let totals = self.play_with_retries(run, progress)?;
        let has_started = !totals.icarus.log.failed_to_start() && !totals.daedalus.log.failed_to_start();
        if has_started && totals.costs.len() as u64 == run.stop_at - run.games.start {
            if let Some(journal) = tracking.progress.journal.as_ref().filter(|_| run.has_program()) {
                // A full disk must not cost the score. The journal says how many runs it has.
                let _ = journal.add(key.clone(), &totals);
            }
            if tracking.is_look {
                tracking.progress.keep_for_next_look(key, &totals);
            }
        }
        Ok(totals)
    }

    /// A failure of the machine is not the player's, so the run is played again.
    fn play_with_retries(&self, run: &Run<'_>, progress: &(dyn Fn() + Sync)) -> io::Result<Totals> {
        for delay in RETRY_DELAYS {
            match self.play(run, run.games.start, progress) {
                Ok(totals) => return Ok(totals),
                Err(_) => std::thread::sleep(delay),
            }
        }
        self.play(run, run.games.start, progress)
    }

    /// Plays `run` until it is over or stopped, and keeps its games from the index `first_kept` on.
    fn play(&self, run: &Run<'_>, first_kept: u64, progress: &(dyn Fn() + Sync)) -> io::Result<Totals> {
        let mut totals = Totals::new(run.games.clone(), first_kept);
        if self.stop.is_stopped() {
            return Ok(totals);
        }
        let (mut index, began, mut until_last_game) = (run.games.start, Instant::now(), Duration::ZERO);
        let sum = self.tracking.map(|tracking| tracking.progress.begin(&tracking.key(run)));
        let on_game = |played: PlayedGame| {
            if let Some(sum) = &sum {
                lock(sum).add(played.credit - played.luck);
            }
            if index >= first_kept {
                totals.add(&played, self.scorer, self.daedalus, run.method());
            }
            (index, until_last_game) = (index + 1, began.elapsed());
            progress();
        };
        let logs = if run.has_program() {
            runtime::block_on(|| self.stop.0.run_until_cancelled(run.play(on_game)))?
        } else {
            runtime::poll_until(run.play(on_game), || self.stop.is_stopped())
        };
        // A launch that was stopped has no log, but its speed is still worth knowing.
        let stopped = FaultLog { play_time: until_last_game, ..FaultLog::default() };
        let logs = logs.transpose()?.unwrap_or(ByRole { icarus: stopped, daedalus: FaultLog::default() });
        (totals.icarus.log, totals.daedalus.log) = (logs.icarus, logs.daedalus);
        Ok(totals)
    }

    fn costs(&self) -> Costs {
        Costs {
            games: self.totals.costs.clone(),
            unsolved: self.totals.unsolved,
            // A program that is not started again loses the rest of its run, so those games depend on each other.
            has_runs: self.schedule.is_learning() || self.totals.has_unplayed_games,
            has_habit: self.daedalus.has_habit(),
            listed: self.daedalus.listed_games(),
            loss_cost: self.daedalus.loss_cost(self.player, self.totals.unsolved),
        }
    }
}

impl Tracking<'_> {
    fn key(&self, run: &Run<'_>) -> RunKey {
        let (player, column, digest) = (self.player, self.column, self.digest.to_owned());
        RunKey { player, column, digest, games: (run.games.start, run.games.end), stop_at: run.stop_at }
    }
}
