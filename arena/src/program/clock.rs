//! Holds one program to its [`TimeLimits`], in such a way that a busy machine costs it nothing.
//!
//! A move only adds to the time that the arena has waited. Ten times a second, the clock also asks the system how much
//! processor time the program has used, and how long it has had to wait for a core.

use std::io;
use std::pin::pin;
use std::time::{Duration, Instant};

use labyrinth_sandbox::{Meter, Usage};
use tokio::task::coop::unconstrained;
use tokio::time::{Interval, MissedTickBehavior, interval};

use super::time_limits::{Pace, TimeLimits};
use crate::fault::Failure;
use crate::{Fault, FaultKind, FaultLog};

const TICK: Duration = Duration::from_millis(25);
const MEASURE_INTERVAL: Duration = Duration::from_millis(100);
/// However little of a core the program gets, the arena waits only this many times as long as a timeout.
const PATIENCE: u32 = 10;

/// The time that one program has used in one pairing.
pub(crate) struct Clock {
    limits: TimeLimits,
    ticks: Interval,
    /// Of the current launch, with what it showed last.
    meter: Option<(Meter, Usage)>,
    now: Reading,
    move_began: Reading,
    game_began: Reading,
    /// When the current launch made contact.
    play_began: Option<Reading>,
    /// The play of the earlier launches.
    earlier_play: Reading,
    /// Time that is not on the budgets.
    refunded: Duration,
    moves: u64,
    /// Values of `now.waited`.
    next_check: Duration,
    next_measure: Duration,
}

/// The kinds of time, from some moment on.
#[derive(Clone, Copy, Default)]
struct Reading {
    /// How long the arena waited for the program.
    waited: Duration,
    processor: Duration,
    /// How long the program waited for a free core.
    queued: Duration,
    /// How long the arena did. Over many moves, it then sees many answers late.
    arena_queued: Duration,
}

impl Reading {
    fn since(self, earlier: Self) -> Self {
        Self {
            waited: self.waited - earlier.waited,
            processor: self.processor - earlier.processor,
            queued: self.queued - earlier.queued,
            arena_queued: self.arena_queued - earlier.arena_queued,
        }
    }

    fn plus(self, other: Self) -> Self {
        Self {
            waited: self.waited + other.waited,
            processor: self.processor + other.processor,
            queued: self.queued + other.queued,
            arena_queued: self.arena_queued + other.arena_queued,
        }
    }

    /// How long the arena would have waited on an idle machine. Threads of the program can keep each other off the
    /// cores, so this is at least the time in which it ran.
    fn own_time(self) -> Duration {
        self.waited.saturating_sub(self.queued + self.arena_queued).max(self.running_time())
    }

    fn running_time(self) -> Duration {
        self.processor.min(self.waited)
    }
}

impl Clock {
    pub(crate) fn new(limits: TimeLimits) -> Self {
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let zero = Reading::default();
        Self {
            limits,
            ticks,
            meter: None,
            now: zero,
            move_began: zero,
            game_began: zero,
            play_began: None,
            earlier_play: zero,
            refunded: Duration::ZERO,
            moves: 0,
            next_check: Duration::ZERO,
            next_measure: MEASURE_INTERVAL,
        }
    }

    pub(super) const fn limits(&self) -> TimeLimits {
        self.limits
    }

    /// The program was just launched, so the timeout for starting applies. One that runs elsewhere has no `meter`.
    pub(crate) fn launched(&mut self, meter: Option<Meter>) {
        self.earlier_play = self.play();
        self.play_began = None;
        self.meter = meter.map(|meter| (meter, Usage::default()));
        // The meter counts from its first use.
        self.measure();
        self.next_game();
    }

    /// The program has made contact, so the timeouts for moves and games apply.
    pub(crate) fn contacted(&mut self) {
        if self.is_starting() {
            self.measure();
            self.play_began = Some(self.now);
            self.next_game();
        }
    }

    pub(crate) const fn is_starting(&self) -> bool {
        self.play_began.is_none()
    }

    pub(crate) const fn next_move(&mut self) {
        self.move_began = self.now;
    }

    pub(crate) const fn next_game(&mut self) {
        (self.move_began, self.game_began) = (self.now, self.now);
    }

    /// Adds the budget for this many moves.
    pub(crate) const fn earn(&mut self, moves: u64) {
        self.moves += moves;
    }

    /// Takes the latest move off the budgets, since the other side was to blame for it.
    pub(crate) fn refund_move(&mut self) {
        self.refunded += self.now.waited - self.move_began.waited;
    }

    /// Puts the program's time so far into `log`, without that for starting.
    pub(crate) fn report(&self, log: &mut FaultLog) {
        let play = self.play();
        log.play_time = play.waited;
        log.pace = Pace { moves: self.moves, processor_time: play.processor, clock_time: play.own_time() };
    }

    /// Brings the processor time up to date. Call it before the program is stopped.
    pub(crate) fn measure(&mut self) {
        self.next_measure = self.now.waited + MEASURE_INTERVAL;
        if let Some((meter, last)) = &mut self.meter
            && let Some(usage) = meter.usage()
        {
            self.now.processor += usage.processor_time.saturating_sub(last.processor_time);
            self.now.queued += usage.queue_time.saturating_sub(last.queue_time);
            self.now.arena_queued += usage.callers_queue_time.saturating_sub(last.callers_queue_time);
            *last = usage;
        }
    }

    /// Waits for `action` of the program, and charges it the time. Fails when the program passes a limit, or when the
    /// machine is too busy to tell.
    pub(crate) async fn time<T>(&mut self, action: impl Future<Output = T>) -> Result<T, Failure> {
        let mut action = pin!(action);
        loop {
            if self.now.waited >= self.next_check {
                self.check_limits()?;
            }
            let since = Instant::now();
            let result = tokio::select! {
                biased;
                result = &mut action => Some(result),
                // A busy action can use up the task's turn, and the tick must come all the same.
                _ = unconstrained(self.ticks.tick()) => None,
            };
            // A longer gap between two ticks means that the arena itself was not running.
            self.now.waited += since.elapsed().min(2 * TICK);
            if let Some(result) = result {
                return Ok(result);
            }
        }
    }

    fn play(&self) -> Reading {
        self.earlier_play.plus(self.now.since(self.play_began.unwrap_or(self.now)))
    }

    fn check_limits(&mut self) -> Result<(), Failure> {
        self.next_check = self.now.waited + TICK / 2;
        // A verdict needs a fresh measure.
        if self.now.waited >= self.next_measure || self.passed_limit().is_some() {
            self.measure();
        }
        if let Some(fault) = self.passed_limit() {
            return Err(fault.into());
        }
        match self.passed_timeout(|time| time.waited / PATIENCE) {
            None => Ok(()),
            Some(_) if is_machine_overloaded() => {
                Err(io::Error::other("this machine is too busy to time a program: stop other work on it")
                    .into())
            }
            // There is a core to be had, so the program has kept away from it.
            Some(fault) => Err(fault.into()),
        }
    }

    fn passed_limit(&self) -> Option<Fault> {
        // A program that waits for a core just now may have done so for long.
        let is_runnable = self.meter.as_ref().is_some_and(|(_, usage)| usage.is_runnable);
        let counted = if is_runnable { Reading::running_time } else { Reading::own_time };
        self.passed_budget().or_else(|| self.passed_timeout(counted))
    }

    fn passed_budget(&self) -> Option<Fault> {
        let processor_time = self.now.processor.saturating_sub(self.refunded);
        let clock_time = self.now.own_time().saturating_sub(self.refunded);
        let budget = self.limits.budget.into_iter().chain(self.limits.earned_budget(self.moves)).min()?;
        let factor = TimeLimits::CLOCK_TIMES_BUDGET;
        let longest = budget.saturating_mul(factor);
        let mut detail = if processor_time > budget {
            format!("used more than {budget:.1?} of processor time")
        } else if clock_time > longest {
            format!("took more than {longest:.1?} on the clock, which is {factor} times its budget,")
        } else {
            return None;
        };
        detail += &match self.limits.budget_per_move {
            Some(per_move) if Some(budget) != self.limits.budget => {
                format!(
                    " for {} moves. The budget is {per_move:?} a move, and {:?} more",
                    self.moves, self.limits.start
                )
            }
            _ => " in this pairing".to_owned(),
        };
        Some(FaultKind::TimeBudget.because(detail))
    }

    fn passed_timeout(&self, counted: fn(Reading) -> Duration) -> Option<Fault> {
        let TimeLimits { start, each_move, each_game, .. } = self.limits;
        // An answer that is there is taken before any check, so a late arena can't make one move too long.
        let on_move = counted(Reading { arena_queued: Duration::ZERO, ..self.now.since(self.move_began) });
        if self.is_starting() {
            (on_move > start)
                .then(|| FaultKind::SlowStart.because(format_args!("made no contact within {start:?}")))
        } else if on_move > each_move {
            Some(FaultKind::Hung.because(format_args!("did not go on within {each_move:?}")))
        } else if counted(self.now.since(self.game_began)) > each_game {
            Some(FaultKind::TooSlow.because(format_args!("took more than {each_game:?} for one game")))
        } else {
            None
        }
    }
}

/// Whether a thread that wants a core gets less than a quarter of one. It finds out by trying, since a program could
/// fake its own wait, and so have a bad run played again.
fn is_machine_overloaded() -> bool {
    const TRIAL: Duration = Duration::from_millis(500);
    const INTERRUPTION: Duration = Duration::from_micros(500);
    let start = Instant::now();
    let (mut last, mut running) = (Duration::ZERO, Duration::ZERO);
    while last < TRIAL {
        let now = start.elapsed();
        if now - last < INTERRUPTION {
            running += now - last;
        }
        last = now;
    }
    running < last / 4
}
