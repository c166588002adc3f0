//! One run: consecutive games of a player who begins afresh. Every score and every job is played here.

use std::io;
use std::ops::Range;
use std::time::Duration;

use labyrinth_daedalus::{Family, GameSource};
use labyrinth_icarus::Icarus;
use labyrinth_maze::Seed;
use labyrinth_rules::ByRole;

use super::{
    Daedalus, Method, NoteKeeping, Opponent, PlayedGame, Player, Referee, Relay, Scoring, ServerSource,
};
use crate::{FaultLog, TimeLimits};

/// The length of one run, as in the 2015 contest. A learner starts afresh after this many games.
pub const RUN_GAMES: u64 = 500;

/// The pauses before a run is tried again, after a failure of the system.
pub(crate) const RETRY_DELAYS: [Duration; 2] = [Duration::from_millis(200), Duration::from_secs(2)];

/// The games that a family of a suite gets, unless told otherwise: one run, or four that each have a habit
/// of their own.
pub const fn games_of_family(family: Family) -> u64 {
    if family.has_habit() { 4 * RUN_GAMES } else { RUN_GAMES }
}

/// Splits `games` into runs of `length` games. The last may be shorter.
pub(crate) fn split_into_runs(games: Range<u64>, length: u64) -> Vec<Range<u64>> {
    let starts = games.clone().step_by(length.max(1) as usize);
    starts.map(|start| start..games.end.min(start + length)).collect()
}

/// What both sides of a run must keep to.
#[derive(Clone, Copy)]
pub(crate) struct RunRules {
    pub(crate) games: u64,
    pub(crate) limits: TimeLimits,
    /// How often a program that is gone is started again. See `Restarts` for the default.
    pub(crate) restarts: Option<u32>,
}

pub(crate) struct Run<'a> {
    pub(crate) player: &'a Player,
    pub(crate) daedalus: &'a Daedalus,
    /// The indexes of the games that the programs are asked for.
    pub(crate) games: Range<u64>,
    /// The index at which play stops. Only a replay stops before the end of `games`.
    pub(crate) stop_at: u64,
    /// Decides the choices of a flavour and of a server.
    pub(crate) seed: Seed,
    /// Decides the mazes, the habit and the treasures that the arena deals.
    pub(crate) maze_seed: Seed,
    /// Whether a flavour is measured as an outside bot is.
    pub(crate) real_games: bool,
    pub(crate) limits: TimeLimits,
    pub(crate) restarts: Option<u32>,
    pub(crate) notes: NoteKeeping,
}

impl Run<'_> {
    /// The maze seed for the run that begins with game `first`, where each run has a habit of its own.
    pub(crate) fn habit_seed(seed: Seed, first: u64) -> Seed {
        seed.derive("run", first / RUN_GAMES)
    }

    pub(crate) fn method(&self) -> Method {
        if self.real_games { Method::Games } else { self.daedalus.method(self.player) }
    }

    /// Whether an outside program plays. If none does, [`play`](Self::play) needs no runtime.
    pub(crate) const fn has_program(&self) -> bool {
        self.player.is_outside() || self.daedalus.server.is_some()
    }

    /// Plays every game, whatever either side does, and gives each to `on_game` in order.
    /// Returns the faults of both sides. An error is a failure of ours.
    pub(crate) async fn play(&self, mut on_game: impl FnMut(PlayedGame)) -> io::Result<ByRole<FaultLog>> {
        let asked = RunRules {
            games: self.games.end - self.games.start,
            limits: self.limits,
            restarts: self.restarts,
        };
        let played = RunRules { games: self.stop_at - self.games.start, ..asked };
        let mut opponent = self.opponent(asked).await;
        let icarus = match self.player {
            Player::Builtin(flavour) => {
                let mut icarus = Icarus::new(*flavour, self.seed.derive("player", self.games.start));
                for _ in 0..played.games {
                    on_game(opponent.play(&mut icarus).await);
                    // Games in process never wait, and must still notice when they are cancelled.
                    tokio::task::yield_now().await;
                }
                FaultLog::builtin()
            }
            Player::Outside { program, .. } => {
                let referee = Referee::new(&mut opponent, played, &mut on_game);
                referee.announcing(asked.games).keeping_notes(self.notes).run(program).await?
            }
        };
        let daedalus = opponent.close().await?.unwrap_or_else(|| self.daedalus.log.clone());
        Ok(ByRole { icarus, daedalus })
    }

    async fn opponent(&self, rules: RunRules) -> Opponent {
        let settings = &self.daedalus.settings;
        let Some(program) = &self.daedalus.server else {
            let source = GameSource::new(settings.clone(), self.maze_seed).skipping(self.games.start);
            return Opponent::local(source, self.scoring());
        };
        let size = settings.largest_size();
        let seed = self.seed.derive("server", self.games.start);
        let server = ServerSource::Program(Box::new(program.clone()), size, seed);
        Relay::open(server, size, settings.max_steps(size), rules).await.into()
    }

    fn scoring(&self) -> Scoring {
        let plays_as_bot = self.real_games || self.player.is_outside();
        match self.method() {
            Method::Walk => Scoring::Walk,
            Method::CloneWalk => Scoring::CloneWalk,
            Method::Games if plays_as_bot && self.daedalus.has_known_hiding_places() => {
                Scoring::WithoutLuck(self.maze_seed)
            }
            Method::Games => Scoring::Plain,
        }
    }
}
