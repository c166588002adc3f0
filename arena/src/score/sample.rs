//! The games of one player on one kind of maze.

use std::io;
use std::ops::Range;

use rayon::prelude::*;

use super::run::Run;
use super::schedule::Schedule;
use super::totals::Totals;
use super::{Costs, GameLocation, MazeSet, RUN_GAMES, Row, Scorer, StopSignal};
use crate::play::largest_size;
use crate::{FaultKind, Method, Player};

pub(super) struct Sample<'a> {
    scorer: &'a Scorer,
    player: &'a Player,
    mazes: &'a MazeSet,
    stop: &'a StopSignal,
    method: Method,
    schedule: Schedule,
    totals: Totals,
}

impl<'a> Sample<'a> {
    /// One without games.
    pub(super) fn new(
        scorer: &'a Scorer,
        player: &'a Player,
        mazes: &'a MazeSet,
        stop: &'a StopSignal,
    ) -> Self {
        let (method, schedule) = (mazes.method(player), Schedule::new(scorer, player, mazes));
        Self { scorer, player, mazes, stop, method, schedule, totals: Totals::default() }
    }

    /// Plays until the interval is narrow enough, or the schedule ends.
    pub(super) fn collect(mut self, progress: &(impl Fn() + Sync)) -> io::Result<Self> {
        self.play_up_to(self.schedule.first, progress)?;
        let faults = &self.totals.icarus.log.faults;
        if let Some(mismatch) = faults.iter().find(|fault| fault.kind == FaultKind::WalkMismatch).cloned() {
            (self.method, self.totals) = (Method::Games, Totals::default());
            self.play_up_to(self.schedule.first, progress)?;
            self.totals.icarus.log.add(mismatch, 0);
            self.totals.icarus.games.push(1);
        }
        while !self.has_failed()
            && !self.stop.is_stopped()
            && let Some(ci95) = self.costs().estimate().and_then(|estimate| estimate.ci95())
            && let total = self.schedule.next_total(self.games(), ci95)
            && total > self.games()
        {
            self.play_up_to(total, progress)?;
        }
        Ok(self)
    }

    /// Plays the run of one game up to that game, and counts it alone.
    pub(super) fn replay(mut self, location: &GameLocation) -> io::Result<Self> {
        self.method = location.method;
        let games = location.run.start() - 1..*location.run.end();
        self.totals
            .append(Run { counted: location.game - 1..location.game, ..self.run(games) }.play(&|| {})?);
        Ok(self)
    }

    pub(super) fn games(&self) -> u64 {
        self.totals.costs.len() as u64
    }

    pub(super) const fn is_cheap(&self) -> bool {
        matches!(self.player, Player::Builtin(flavour) if !flavour.learns()) && self.mazes.server.is_none()
    }

    pub(super) fn play_up_to(&mut self, games: u64, progress: &(impl Fn() + Sync)) -> io::Result<()> {
        let runs = self.schedule.runs(self.games()..games);
        // A run of an outside program mostly waits, so each must be free to go to another thread.
        let runs = runs.into_par_iter().with_max_len(1).map(|games| self.run(games).play(progress));
        for run in runs.collect::<io::Result<Vec<_>>>()? {
            self.totals.append(run);
        }
        Ok(())
    }

    /// There is none if it was stopped before its first game.
    pub(super) fn into_row(self) -> Option<Row> {
        let (costs, totals) = (self.costs(), self.totals);
        let (games, (best_possible, games_with_best)) = (costs.games(), totals.best_possible);
        let is_timed = matches!(self.player, Player::Outside { .. }) && totals.moves > 0;
        Some(Row {
            method: self.method,
            games,
            runs: self.schedule.is_learning().then(|| games.div_ceil(RUN_GAMES)),
            unsolved: totals.unsolved,
            estimate: costs.estimate()?,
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

    const fn run(&self, games: Range<u64>) -> Run<'a> {
        let Self { scorer, player, mazes, stop, method, .. } = *self;
        Run { scorer, player, mazes, stop, method, counted: games.start..games.end, games }
    }

    fn has_failed(&self) -> bool {
        [&self.totals.icarus, &self.totals.daedalus].iter().any(|side| side.log.fatal_fault().is_some())
    }

    fn costs(&self) -> Costs {
        let size = largest_size(&self.mazes.settings);
        let max_steps = self.mazes.settings.max_steps(size);
        let may_lose = self.totals.unsolved > 0 || !self.player.always_wins(size.area(), max_steps);
        Costs {
            games: self.totals.costs.clone(),
            unsolved: self.totals.unsolved,
            // After a fatal fault the rest of the launch is lost, so its games depend on each other too.
            has_runs: self.schedule.is_learning() || self.has_failed(),
            listed: self.mazes.settings.list().map(<[_]>::len),
            loss_cost: may_lose.then_some(max_steps),
        }
    }
}
