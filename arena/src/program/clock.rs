//! Time limits that do not tighten when the machine is busy with other pairings.

use std::num::NonZero;
use std::pin::pin;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::task::coop::unconstrained;
use tokio::time::{Interval, MissedTickBehavior, interval};

use crate::{Fault, FaultKind};

const TICK: Duration = Duration::from_millis(25);

static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, NonZero::get));
static ACTIVE_PAIRINGS: AtomicUsize = AtomicUsize::new(0);

/// How long an outside program may take, when its pairing has a core to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TimeLimits {
    /// From its launch to its first request or answer.
    pub start: Duration,
    /// For each later request or answer.
    pub each_move: Duration,
    /// For all of its moves in one game.
    pub each_game: Duration,
    /// For all that it does in one pairing: starting, thinking and waiting.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<Duration>,
}

impl Default for TimeLimits {
    fn default() -> Self {
        Self {
            start: Duration::from_secs(10),
            each_move: Duration::from_secs(10),
            each_game: Duration::from_secs(300),
            budget: None,
        }
    }
}

/// Counts as one of the pairings that share this process's cores, until it is dropped.
pub(crate) struct ActivePairing(());

impl ActivePairing {
    pub(crate) fn new() -> Self {
        ACTIVE_PAIRINGS.fetch_add(1, Ordering::Relaxed);
        Self(())
    }
}

impl Drop for ActivePairing {
    fn drop(&mut self) {
        ACTIVE_PAIRINGS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// The time that one program has used in one pairing.
pub(crate) struct Clock {
    limits: TimeLimits,
    ticks: Interval,
    is_starting: bool,
    on_move: Duration,
    on_game: Duration,
    on_pairing: Duration,
    play_time: Duration,
}

impl Clock {
    pub(crate) fn new(limits: TimeLimits) -> Self {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let zero = Duration::ZERO;
        Self {
            limits,
            ticks,
            is_starting: true,
            on_move: zero,
            on_game: zero,
            on_pairing: zero,
            play_time: zero,
        }
    }

    /// The program was just launched, so the limit for starting applies.
    pub(crate) const fn launched(&mut self) {
        self.is_starting = true;
        (self.on_move, self.on_game) = (Duration::ZERO, Duration::ZERO);
    }

    /// The program has made contact, so the limits for moves and games apply.
    pub(crate) const fn contacted(&mut self) {
        if std::mem::replace(&mut self.is_starting, false) {
            self.next_game();
        }
    }

    pub(crate) const fn is_starting(&self) -> bool {
        self.is_starting
    }

    pub(crate) const fn next_move(&mut self) {
        self.on_move = Duration::ZERO;
    }

    pub(crate) const fn next_game(&mut self) {
        (self.on_move, self.on_game) = (Duration::ZERO, Duration::ZERO);
    }

    /// Takes the latest move off the budget, since the other side was to blame for it.
    pub(crate) const fn refund_move(&mut self) {
        self.on_pairing = self.on_pairing.saturating_sub(self.on_move);
    }

    /// The time used so far, without that for starting.
    pub(crate) const fn play_time(&self) -> Duration {
        self.play_time
    }

    /// Waits for `action` of the program, and charges it the time. Fails when a limit is passed.
    pub(crate) async fn time<T>(&mut self, action: impl Future<Output = T>) -> Result<T, Fault> {
        let mut action = pin!(action);
        let mut since = Instant::now();
        loop {
            self.check_limits()?;
            let result = tokio::select! {
                biased;
                result = &mut action => Some(result),
                // A busy action can use up the task's turn, and the tick must come all the same.
                _ = unconstrained(self.ticks.tick()) => None,
            };
            let now = Instant::now();
            self.charge(now - since);
            since = now;
            if let Some(result) = result {
                return Ok(result);
            }
        }
    }

    fn charge(&mut self, elapsed: Duration) {
        // A longer gap between two ticks means that the arena itself was not running.
        let mut used = elapsed.min(2 * TICK);
        let pairings = ACTIVE_PAIRINGS.load(Ordering::Relaxed);
        if pairings > *CORES {
            used = used.mul_f64(*CORES as f64 / pairings as f64);
        }
        self.on_move += used;
        self.on_game += used;
        self.on_pairing += used;
        if !self.is_starting {
            self.play_time += used;
        }
    }

    fn check_limits(&self) -> Result<(), Fault> {
        let TimeLimits { start, each_move, each_game, budget } = self.limits;
        if let Some(budget) = budget.filter(|&budget| self.on_pairing > budget) {
            return Err(
                FaultKind::TimeBudget.because(format_args!("took more than {budget:?} in this pairing"))
            );
        }
        if self.is_starting {
            if self.on_move > start {
                return Err(FaultKind::SlowStart.because(format_args!("made no contact within {start:?}")));
            }
        } else if self.on_move > each_move {
            return Err(FaultKind::Hung.because(format_args!("did not go on within {each_move:?}")));
        } else if self.on_game > each_game {
            return Err(FaultKind::TooSlow.because(format_args!("took more than {each_game:?} for one game")));
        }
        Ok(())
    }
}
