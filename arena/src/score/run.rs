//! One run: consecutive games of a player who begins afresh.

use std::io;
use std::ops::Range;
use std::time::{Duration, Instant};

use labyrinth_daedalus::GameSource;
use labyrinth_icarus::Icarus;

use super::totals::Totals;
use super::{MazeSet, RUN_GAMES, Scorer, StopSignal};
use crate::play::{
    self, Opponent, PairingRules, PlayedGame, Referee, Relay, ServerSource, WalkCheck, largest_size,
    play_in_process,
};
use crate::program::ActivePairing;
use crate::{FaultLog, Method, Player, runtime};

pub(super) struct Run<'a> {
    pub(super) scorer: &'a Scorer,
    pub(super) player: &'a Player,
    pub(super) mazes: &'a MazeSet,
    pub(super) stop: &'a StopSignal,
    pub(super) method: Method,
    /// The indexes of the games that the player is asked for.
    pub(super) games: Range<u64>,
    /// Those that count. The run ends after them.
    pub(super) counted: Range<u64>,
}

impl Run<'_> {
    /// Plays until its games are over, or it is stopped.
    pub(super) fn play(&self, progress: &(impl Fn() + Sync)) -> io::Result<Totals> {
        let mut totals = Totals::new(self.games.clone(), self.counted.start);
        if self.stop.is_stopped() {
            return Ok(totals);
        }
        let (mut index, began, mut until_last_game) = (self.games.start, Instant::now(), Duration::ZERO);
        let mut on_game = |played: &PlayedGame| {
            if self.counted.contains(&index) {
                totals.add(played, self.scorer, self.mazes, self.method);
            }
            (index, until_last_game) = (index + 1, began.elapsed());
            progress();
        };
        let _active = ActivePairing::new();
        let logs = match (self.player, &self.mazes.server) {
            (Player::Builtin(flavour), None) => {
                let mut icarus = Icarus::new(*flavour, self.scorer.seed.derive("player", self.games.start));
                let mut source = self.source();
                for _ in (0..self.rules().games).take_while(|_| !self.stop.is_stopped()) {
                    on_game(&play_in_process(&mut icarus, &mut source, self.method));
                }
                Some((FaultLog::builtin(), FaultLog::builtin()))
            }
            _ => runtime::block_on(|| self.stop.0.run_until_cancelled(self.launch(on_game)))?.transpose()?,
        };
        // A launch that was stopped has no log, but its speed is still worth knowing.
        let stopped =
            || (FaultLog { play_time: until_last_game, ..FaultLog::default() }, FaultLog::default());
        (totals.icarus.log, totals.daedalus.log) = logs.unwrap_or_else(stopped);
        Ok(totals)
    }

    fn source(&self) -> GameSource {
        let seed = self.scorer.seed;
        let seed =
            if self.mazes.has_habit() { seed.derive("run", self.games.start / RUN_GAMES) } else { seed };
        GameSource::new(self.mazes.settings.clone(), seed).skipping(self.games.start)
    }

    const fn rules(&self) -> PairingRules {
        PairingRules { games: self.counted.end - self.games.start, limits: self.scorer.limits, restarts: 0 }
    }

    async fn opponent(&self) -> Opponent {
        let Some(program) = &self.mazes.server else { return Opponent::local(self.source(), self.method) };
        let (size, seed) =
            (largest_size(&self.mazes.settings), self.scorer.seed.derive("server", self.games.start));
        let server = ServerSource::Program(Box::new(program.clone()), size, seed);
        let rules = PairingRules { games: self.games.end - self.games.start, ..self.rules() };
        Relay::open(server, size, self.mazes.settings.max_steps(size), rules).await.into()
    }

    /// Plays with an outside program on either side, and returns the logs of Icarus and of Daedalus.
    /// The walks of a bot's first launch are checked against real games.
    async fn launch(&self, mut on_game: impl FnMut(&PlayedGame)) -> io::Result<(FaultLog, FaultLog)> {
        let (mut opponent, rules) = (self.opponent().await, self.rules());
        let is_checked = self.method == Method::Walk && self.counted.start == 0 && self.counted == self.games;
        let mut check = is_checked.then(WalkCheck::default);
        let mut observer = |played: PlayedGame| {
            check.iter_mut().for_each(|check| check.add_walk(&played));
            on_game(&played);
        };
        let Player::Outside { program, .. } = self.player else {
            let seed = self.scorer.seed.derive("player", self.games.start);
            let log = play::play(self.player, seed, &mut opponent, rules, observer).await?;
            return Ok((log, opponent.close().await?));
        };
        let referee = Referee::new(&mut opponent, rules, &mut observer);
        let mut log = referee.announcing(self.games.end - self.games.start).run(program).await?;
        // A bot that failed has lost the rest of its games, and gets no second try.
        if let Some(check) = check.filter(|_| log.fatal_fault().is_none())
            && let Some(mismatch) = check.run(program, self.source(), rules).await?
        {
            log.add(mismatch, 0);
        }
        Ok((log, opponent.close().await?))
    }
}
