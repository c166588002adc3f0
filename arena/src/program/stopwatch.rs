//! Time limits that don't tighten when the machine is busy with other pairings.

use std::num::NonZero;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::time::{Interval, MissedTickBehavior, interval};

use crate::{Fault, FaultKind};

const TICK: Duration = Duration::from_millis(25);

/// How long an outside program may take, with a core to its pairing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimeLimits {
    /// From its launch to its first request or answer.
    pub start: Duration,
    /// For each later request or answer.
    pub each_move: Duration,
    /// For all of its moves in one game.
    pub each_game: Duration,
}

impl Default for TimeLimits {
    fn default() -> Self {
        Self {
            start: Duration::from_secs(10),
            each_move: Duration::from_secs(10),
            each_game: Duration::from_secs(300),
        }
    }
}

/// How many pairings are running. Each holds a result of [`join`](Self::join).
#[derive(Debug)]
pub(crate) struct Load {
    pairings: Arc<()>,
    cores: usize,
}

impl Load {
    pub(crate) fn new() -> Self {
        Self { pairings: Arc::default(), cores: std::thread::available_parallelism().map_or(1, NonZero::get) }
    }

    /// Counts as a running pairing until the result is dropped.
    pub(crate) fn join(&self) -> Arc<()> {
        self.pairings.clone()
    }

    /// The share of a core that one pairing can count on.
    fn share(&self) -> f64 {
        let running = Arc::strong_count(&self.pairings) - 1;
        (self.cores as f64 / running as f64).min(1.0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    Starting,
    Playing,
}

/// The time that one program has used.
pub(crate) struct Stopwatch<'a> {
    limits: TimeLimits,
    load: &'a Load,
    ticks: Interval,
    on_move: Duration,
    on_game: Duration,
}

impl<'a> Stopwatch<'a> {
    pub(crate) fn new(limits: TimeLimits, load: &'a Load) -> Self {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Self { limits, load, ticks, on_move: Duration::ZERO, on_game: Duration::ZERO }
    }

    pub(crate) const fn next_move(&mut self) {
        self.on_move = Duration::ZERO;
    }

    pub(crate) const fn next_game(&mut self) {
        (self.on_move, self.on_game) = (Duration::ZERO, Duration::ZERO);
    }

    /// Waits for the program to do something, on its own time.
    pub(crate) async fn time<T>(
        &mut self,
        phase: Phase,
        action: impl Future<Output = T>,
    ) -> Result<T, Fault> {
        let (mut action, mut since) = (pin!(action), Instant::now());
        loop {
            self.check(phase)?;
            let done = tokio::select! {
                biased;
                result = &mut action => Some(result),
                _ = self.ticks.tick() => None,
            };
            let now = Instant::now();
            // A longer gap between two ticks means that the arena itself was not running.
            let used = (now - std::mem::replace(&mut since, now)).min(2 * TICK).mul_f64(self.load.share());
            self.on_move += used;
            self.on_game += used;
            if let Some(result) = done {
                if phase == Phase::Starting {
                    self.next_game();
                }
                return Ok(result);
            }
        }
    }

    fn check(&self, phase: Phase) -> Result<(), Fault> {
        let TimeLimits { start, each_move, each_game } = self.limits;
        match phase {
            Phase::Starting if self.on_move > start => {
                Err(FaultKind::SlowStart.because(format_args!("made no contact within {start:?}")))
            }
            Phase::Playing if self.on_move > each_move => {
                Err(FaultKind::Hung.because(format_args!("did not go on within {each_move:?}")))
            }
            Phase::Playing if self.on_game > each_game => {
                Err(FaultKind::TooSlow.because(format_args!("took more than {each_game:?} for one game")))
            }
            _ => Ok(()),
        }
    }
}
