//! When a program that is gone is started again.

use crate::{FaultKind, FaultLog};

/// By default, a run gets one restart for this many games.
const GAMES_PER_RESTART: u64 = 10;
const MIN_RESTARTS: u64 = 20;
/// A program that runs into a time limit wastes far more time than one that crashes.
const RESTARTS_PER_TIMEOUT: u64 = 10;
/// After this many launches in a row without a good game, a program is hopeless.
const HOPELESS_CRASHES: u32 = 3;
const HOPELESS_TIMEOUTS: u32 = 2;

/// The restarts that one program has left in one run.
pub(super) struct Restarts {
    left: u64,
    /// Whether the organiser has chosen the number. It then holds however the program fails.
    is_chosen: bool,
    useless_launches: u32,
}

impl Restarts {
    pub(super) fn new(chosen: Option<u32>, games: u64) -> Self {
        let left = chosen.map_or((games / GAMES_PER_RESTART).max(MIN_RESTARTS), u64::from);
        Self { left, is_chosen: chosen.is_some(), useless_launches: 0 }
    }

    /// Whether a program with this `log` can be started again at all.
    pub(super) fn is_possible(log: &FaultLog) -> bool {
        log.started && !log.faults.iter().any(|fault| fault.kind == FaultKind::TimeBudget)
    }

    /// Uses a restart, if there is one, after a launch that ended with `fault`.
    pub(super) fn take(&mut self, fault: Option<FaultKind>, had_good_game: bool) -> bool {
        self.useless_launches = if had_good_game { 0 } else { self.useless_launches + 1 };
        let (price, hopeless) = match fault {
            _ if self.is_chosen => (1, u32::MAX),
            Some(FaultKind::SlowStart | FaultKind::Hung | FaultKind::TooSlow | FaultKind::CpuTimeLimit) => {
                (RESTARTS_PER_TIMEOUT, HOPELESS_TIMEOUTS)
            }
            _ => (1, HOPELESS_CRASHES),
        };
        if price > self.left || self.useless_launches >= hopeless {
            return false;
        }
        self.left -= price;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_restarted_until_it_is_hopeless_or_has_failed_too_often() {
        let count = |chosen, games, fault, had_good_game| {
            let mut restarts = Restarts::new(chosen, games);
            (0..).take_while(|_| restarts.take(Some(fault), had_good_game)).count()
        };
        for (fault, in_a_run, in_few_games, if_hopeless) in
            [(FaultKind::Crashed, 50, 20, 2), (FaultKind::Hung, 5, 2, 1)]
        {
            assert_eq!(count(None, 500, fault, true), in_a_run);
            assert_eq!(count(None, 30, fault, true), in_few_games);
            assert_eq!(count(None, 500, fault, false), if_hopeless);
            assert_eq!([0, 7].map(|chosen| count(Some(chosen), 500, fault, false)), [0, 7]);
        }
    }
}
