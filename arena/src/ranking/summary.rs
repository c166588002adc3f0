//! What a ranking reads of a finished pairing.

use std::borrow::Cow;

use labyrinth_rules::Role;

use crate::FaultLog;
use crate::job::PairingResult;

/// The index of its Icarus, the index of its Daedalus, and its result.
pub(super) type Finished<'a, S> = (usize, usize, &'a S);

/// A whole result, or a compact one.
pub(super) trait Summary {
    fn games(&self, side: Role) -> u64;

    fn total(&self, side: Role) -> f64;

    fn fault_log(&self, side: Role) -> &FaultLog;

    /// A result that holds at least the costs and the faults of `side`.
    fn as_result(&self, side: Role) -> Cow<'_, PairingResult>;

    fn mean(&self, side: Role) -> Option<f64> {
        let games = self.games(side);
        (games > 0).then(|| self.total(side) / games as f64)
    }
}

impl Summary for PairingResult {
    fn games(&self, side: Role) -> u64 {
        self.costs(side).games()
    }

    fn total(&self, side: Role) -> f64 {
        self.costs(side).total()
    }

    fn fault_log(&self, side: Role) -> &FaultLog {
        match side {
            Role::Icarus => &self.icarus,
            Role::Daedalus => &self.daedalus,
        }
    }

    fn as_result(&self, _: Role) -> Cow<'_, PairingResult> {
        Cow::Borrowed(self)
    }
}
