//! The games of one player on one kind of maze.

use std::convert::Infallible;
use std::io;
use std::ops::Range;

use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_icarus::Icarus;
use labyrinth_maze::Seed;
use rayon::prelude::*;

use super::{RUN_GAMES, Row};
use crate::pairing::{self, Rules, Table};
use crate::program::Load;
use crate::stats::{Groups, group_of};
use crate::trial::{self, Course, Played};
use crate::{Estimate, FaultLog, MAX_GAMES, Method, Player, TimeLimits};

/// Independent games are shared among threads in batches of this many.
const BATCH_GAMES: u64 = 50;
/// More groups than this would not narrow an interval.
const GROUPS: u64 = 10_000;

pub(super) struct Sample<'a> {
    player: &'a Player,
    design: &'a GameSettings,
    method: Method,
    seed: Seed,
    limits: TimeLimits,
    load: &'a Load,
    played: Batch,
}

#[derive(Default)]
struct Batch {
    costs: Vec<f64>,
    unsolved: u64,
    best_total: f64,
    conduct: FaultLog,
}

impl<'a> Sample<'a> {
    pub(super) fn new(
        player: &'a Player,
        design: &'a GameSettings,
        seed: Seed,
        limits: TimeLimits,
        load: &'a Load,
    ) -> Self {
        Self {
            player,
            design,
            method: Method::choose(player, design),
            seed,
            limits,
            load,
            played: Batch::default(),
        }
    }

    pub(super) fn games(&self) -> u64 {
        self.played.costs.len() as u64
    }

    pub(super) const fn is_cheap(&self) -> bool {
        matches!(self.player, Player::Builtin(flavour) if !flavour.learns())
    }

    /// The games to begin with, and the most to play.
    pub(super) fn default_range(&self, bot_cap: u64) -> (u64, u64) {
        let (first, cap) = match self.player {
            Player::Outside { .. } if self.has_runs() => (2 * RUN_GAMES, 2 * RUN_GAMES),
            Player::Outside { .. } => (2 * BATCH_GAMES, bot_cap.clamp(2 * BATCH_GAMES, MAX_GAMES)),
            _ if self.has_runs() => (4 * RUN_GAMES, 5_000),
            _ => (4 * BATCH_GAMES, 500_000),
        };
        match self.design.list() {
            // A repeated game is no new evidence, but a short list needs a few rounds to even out the player's dice.
            Some(list) => (first.next_multiple_of(list.len() as u64).min(cap), 0),
            None => (first, cap),
        }
    }

    /// How many games the spread so far says that `precision` needs.
    pub(super) fn games_for(&self, precision: f64) -> u64 {
        let failed = self.played.conduct.faults.iter().any(|fault| fault.kind.is_fatal());
        match self.estimate().ci95() {
            Some(ci95) if ci95 > precision && !failed => {
                // A little more than the forecast, so that one more round is usually the last.
                let growth = (ci95 / precision * (ci95 / precision) * 1.1).min(if self.has_runs() {
                    1.5
                } else {
                    1e6
                });
                ((self.games() as f64 * growth) as u64).next_multiple_of(2 * self.batch_games())
            }
            _ => self.games(),
        }
    }

    pub(super) fn play_up_to(&mut self, games: u64, progress: &(impl Fn() + Sync)) -> io::Result<()> {
        let length = match self.player {
            // Starting a program can cost more than many games.
            Player::Outside { .. } if !self.has_runs() => {
                (games - self.games()).div_ceil(2).clamp(BATCH_GAMES, RUN_GAMES)
            }
            _ => self.batch_games(),
        };
        let starts: Vec<_> = (self.games()..games).step_by(length as usize).collect();
        let batches =
            starts.into_par_iter().map(|first| self.play(first..games.min(first + length), progress));
        for batch in batches.collect::<io::Result<Vec<_>>>()? {
            self.played.append(batch);
        }
        Ok(())
    }

    pub(super) fn difference(&self, other: &Self) -> Estimate {
        let differences = self.played.costs.iter().zip(&other.played.costs).map(|(own, other)| own - other);
        self.estimate_of(differences, self.has_runs() || other.has_runs())
    }

    pub(super) fn into_row(self) -> Row {
        let games = self.games();
        Row {
            method: self.method,
            games,
            runs: self.has_runs().then(|| games.div_ceil(RUN_GAMES)),
            unsolved: self.played.unsolved,
            estimate: self.estimate(),
            best_possible: self.has_bound().then(|| self.played.best_total / games as f64),
            conduct: self.played.conduct,
        }
    }

    fn play(&self, games: Range<u64>, progress: &impl Fn()) -> io::Result<Batch> {
        let mut dealer = GameSource::new(self.design.clone(), self.seed).skipping(games.start);
        let (seed, count) = (self.seed.derive("player", games.start), games.end - games.start);
        let (mut batch, has_bound) = (Batch::default(), self.has_bound());
        let mut keep = |played| {
            batch.add(&played, has_bound);
            progress();
        };
        let _running = self.load.join();
        batch.conduct = if let Player::Builtin(flavour) = self.player {
            let mut icarus = Icarus::new(*flavour, seed);
            games.for_each(|_| keep(trial::play(&mut icarus, &mut dealer, self.method)));
            FaultLog::builtin()
        } else {
            let rules = Rules { games: count, limits: self.limits, restarts: 0, load: self.load };
            let mut table = Table::local(dealer, self.method);
            let keep = async |played| {
                keep(played);
                Ok::<_, Infallible>(())
            };
            let Ok(conduct) = pairing::block_on(pairing::play(self.player, seed, &mut table, rules, keep))?;
            conduct
        };
        Ok(batch)
    }

    /// Whether games depend on earlier ones, so that only whole runs are independent.
    fn has_runs(&self) -> bool {
        self.player.learns() || self.design.adapts()
    }

    fn batch_games(&self) -> u64 {
        if self.has_runs() { RUN_GAMES } else { BATCH_GAMES }
    }

    /// A step limit that cuts a depth-first walk short would let other walks score less.
    fn has_bound(&self) -> bool {
        self.design.is_fair()
            && self.design.maze_spec().is_some_and(|recipe| {
                recipe.is_loop_free()
                    && self.design.max_steps(recipe.size()) as usize >= 2 * recipe.size().area()
            })
    }

    fn estimate(&self) -> Estimate {
        self.estimate_of(self.played.costs.iter().copied(), self.has_runs())
    }

    fn estimate_of(&self, costs: impl ExactSizeIterator<Item = f64> + Clone, has_runs: bool) -> Estimate {
        let (games, listed) = (costs.len(), self.design.list().map(<[_]>::len));
        let across = |group_of: &dyn Fn(u64) -> u64| {
            Groups::of(costs.clone(), group_of).estimate().expect("a sample has a game")
        };
        let across_games = across(&|game| group_of(game, listed, GROUPS));
        if !has_runs || games as u64 <= RUN_GAMES {
            return across_games;
        }
        let across_runs = across(&|game| game / RUN_GAMES);
        // Runs over the same listed games agree more than runs over new games would.
        if listed.is_some_and(|listed| games > listed) {
            across_runs.or_wider(across_games)
        } else {
            across_runs
        }
    }
}

impl Batch {
    fn add(&mut self, played: &Played, has_bound: bool) {
        self.costs.push(played.cost);
        self.unsolved += u64::from(!played.solved);
        if let (true, Course::Dealt(game)) = (has_bound, &played.course) {
            self.best_total += game.puzzle().maze().distances(game.puzzle().start()).depth_first_score();
        }
    }

    fn append(&mut self, later: Self) {
        // The log that explains the first fault is the one worth keeping.
        if self.conduct.faults.is_empty() {
            self.conduct.log = later.conduct.log;
        }
        self.conduct.started |= later.conduct.started;
        for fault in later.conduct.faults {
            let game = fault.game.map_or(0, |game| game + self.costs.len() as u64);
            self.conduct.note(fault, game);
        }
        self.costs.extend(later.costs);
        self.unsolved += later.unsolved;
        self.best_total += later.best_total;
    }
}
