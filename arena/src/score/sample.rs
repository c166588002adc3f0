//! The games of one player on one kind of maze.

use std::io;
use std::ops::Range;

use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_icarus::Icarus;
use rayon::prelude::*;

use super::schedule::Schedule;
use super::{RUN_GAMES, Row, Scorer};
use crate::pairing::{
    History, Opponent, PairingRules, PlayedGame, Referee, WalkCheck, largest_size, play_in_process,
};
use crate::program::ActivePairing;
use crate::stats::{Groups, estimate_across_runs, group_of};
use crate::{Estimate, FaultKind, FaultLog, Method, Player, Program, runtime};

/// More groups than this would not narrow an interval.
const GROUPS: u64 = 10_000;

pub(super) struct Sample<'a> {
    scorer: &'a Scorer,
    player: &'a Player,
    settings: &'a GameSettings,
    method: Method,
    schedule: Schedule,
    totals: Totals,
}

/// Consecutive games.
#[derive(Default)]
struct Totals {
    costs: Vec<f64>,
    unsolved: u64,
    /// The sum of the least that anyone can score in each game.
    best_possible: f64,
    log: FaultLog,
}

impl<'a> Sample<'a> {
    /// Plays until the interval is narrow enough, or the schedule ends.
    pub(super) fn collect(
        scorer: &'a Scorer,
        player: &'a Player,
        settings: &'a GameSettings,
        progress: &(impl Fn() + Sync),
    ) -> io::Result<Self> {
        let (method, schedule) = (Method::choose(player, settings), Schedule::new(scorer, player, settings));
        let mut sample = Self { scorer, player, settings, method, schedule, totals: Totals::default() };
        sample.play_up_to(schedule.first, progress)?;
        if let Some(mismatch) =
            sample.totals.log.faults.iter().find(|fault| fault.kind == FaultKind::WalkMismatch).cloned()
        {
            (sample.method, sample.totals) = (Method::Games, Totals::default());
            sample.play_up_to(schedule.first, progress)?;
            sample.totals.log.add(mismatch, 0);
        }
        while sample.totals.log.fatal_fault().is_none()
            && let Some(ci95) = sample.estimate(sample.games()).ci95()
            && let total = schedule.next_total(sample.games(), ci95)
            && total > sample.games()
        {
            sample.play_up_to(total, progress)?;
        }
        Ok(sample)
    }

    pub(super) fn games(&self) -> u64 {
        self.totals.costs.len() as u64
    }

    pub(super) const fn is_cheap(&self) -> bool {
        matches!(self.player, Player::Builtin(flavour) if !flavour.learns())
    }

    pub(super) fn play_up_to(&mut self, games: u64, progress: &(impl Fn() + Sync)) -> io::Result<()> {
        let runs =
            self.schedule.runs(self.games()..games).into_par_iter().map(|run| self.play_run(run, progress));
        for run in runs.collect::<io::Result<Vec<_>>>()? {
            self.totals.append(run);
        }
        Ok(())
    }

    /// How many more steps this player takes than `other`, over the games that both played.
    pub(super) fn difference(&self, other: &Self) -> Estimate {
        let gaps = self.totals.costs.iter().zip(&other.totals.costs).map(|(own, other)| own - other);
        let games = gaps.len() as u64;
        let (own, others) = (self.estimate(games), other.estimate(games));
        let difference = self.spread_of(gaps, self.has_runs() || other.has_runs()).agreeing_with(own, others);
        let wins_and_loses = |sample: &Self| (1..sample.games()).contains(&sample.totals.unsolved);
        if wins_and_loses(self) || wins_and_loses(other) {
            difference.allowing_rare_games_of(own, others)
        } else {
            difference
        }
    }

    pub(super) fn into_row(self) -> Row {
        let games = self.games();
        Row {
            method: self.method,
            games,
            runs: self.schedule.is_learning().then(|| games.div_ceil(RUN_GAMES)),
            unsolved: self.totals.unsolved,
            estimate: self.estimate(games),
            best_possible: self.has_known_best().then(|| self.totals.best_possible / games as f64),
            conduct: self.totals.log,
        }
    }

    fn play_run(&self, games: Range<u64>, progress: &(impl Fn() + Sync)) -> io::Result<Totals> {
        let mut source = GameSource::new(self.settings.clone(), self.scorer.seed).skipping(games.start);
        let (mut totals, has_known_best) = (Totals::default(), self.has_known_best());
        let mut on_game = |played: &PlayedGame| {
            totals.add(played, has_known_best);
            progress();
        };
        let _active = ActivePairing::new();
        totals.log = match self.player {
            Player::Builtin(flavour) => {
                let mut icarus = Icarus::new(*flavour, self.scorer.seed.derive("player", games.start));
                games.for_each(|_| on_game(&play_in_process(&mut icarus, &mut source, self.method)));
                FaultLog::builtin()
            }
            Player::Outside { program, .. } => {
                runtime::block_on(|| self.launch(program, source, games, on_game))??
            }
        };
        Ok(totals)
    }

    /// One launch of an outside bot. The walks of the first are checked against real games.
    async fn launch(
        &self,
        program: &Program,
        source: GameSource,
        games: Range<u64>,
        mut on_game: impl FnMut(&PlayedGame),
    ) -> io::Result<FaultLog> {
        let rules = PairingRules { games: games.end - games.start, limits: self.scorer.limits, restarts: 0 };
        let mut check = (self.method == Method::Walk && games.start == 0).then(WalkCheck::default);
        let mut observer = |played: PlayedGame| {
            check.iter_mut().for_each(|check| check.add_walk(&played));
            on_game(&played);
        };
        let mut opponent = Opponent::local(source.clone(), self.method);
        let mut log = Referee::new(&mut opponent, rules, &mut observer).run(program).await?;
        if let Some(check) = check.filter(|_| log.started)
            && let Some(mismatch) = check.run(program, source, rules).await?
        {
            log.add(mismatch, 0);
        }
        Ok(log)
    }

    /// Whether games depend on earlier ones. After a fatal fault they do: the rest of the launch is lost.
    fn has_runs(&self) -> bool {
        self.schedule.is_learning() || self.totals.log.fatal_fault().is_some()
    }

    /// A step limit that cuts a depth-first walk short would let other walks score less.
    fn has_known_best(&self) -> bool {
        self.settings.is_fair()
            && self.settings.maze_spec().is_some_and(|spec| {
                spec.is_loop_free() && self.settings.max_steps(spec.size()) as usize >= 2 * spec.size().area()
            })
    }

    /// The mean of the first `games` games.
    fn estimate(&self, games: u64) -> Estimate {
        let estimate = self.spread_of(self.totals.costs[..games as usize].iter().copied(), self.has_runs());
        let size = largest_size(self.settings);
        let max_steps = self.settings.max_steps(size);
        let may_lose = self.totals.unsolved > 0 || !self.player.always_wins(size.area(), max_steps);
        if may_lose { estimate.allowing_rare_games(max_steps, games) } else { estimate }
    }

    /// The mean of `costs`, with the interval that their own spread gives.
    fn spread_of(&self, costs: impl ExactSizeIterator<Item = f64> + Clone, has_runs: bool) -> Estimate {
        let (games, listed) = (costs.len(), self.settings.list().map(<[_]>::len));
        let across_games = Groups::of(costs.clone(), |game| group_of(game, listed, GROUPS)).estimate();
        let across_games = across_games.expect("a sample has a game");
        match has_runs.then(|| estimate_across_runs(costs, RUN_GAMES)).flatten() {
            // Runs over the same listed games agree more than runs over new games would.
            Some(across_runs) if listed.is_some_and(|listed| games > listed) => {
                across_runs.or_wider(across_games)
            }
            Some(across_runs) => across_runs,
            None => across_games,
        }
    }
}

impl Totals {
    fn add(&mut self, played: &PlayedGame, has_known_best: bool) {
        self.costs.push(played.cost);
        self.unsolved += u64::from(!played.solved);
        if let (true, History::Local(game)) = (has_known_best, &played.history) {
            self.best_possible += game.puzzle().maze().distances(game.puzzle().start()).depth_first_score();
        }
    }

    fn append(&mut self, later: Self) {
        // The output that explains the first fault is the one worth keeping.
        if self.log.faults.is_empty() {
            self.log.log = later.log.log;
        }
        self.log.started |= later.log.started;
        self.log.play_time += later.log.play_time;
        for fault in later.log.faults {
            let game = fault.game.map_or(0, |game| game + self.costs.len() as u64);
            self.log.add(fault, game);
        }
        self.costs.extend(later.costs);
        self.unsolved += later.unsolved;
        self.best_possible += later.best_possible;
    }
}
