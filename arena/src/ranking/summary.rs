//! What a ranking reads of a finished pairing.

use std::borrow::Cow;

use super::Side;
use crate::FaultLog;
use crate::job::PairingResult;

/// The index of its Icarus, the index of its Daedalus, and its result.
pub(super) type Finished<'a, S> = (usize, usize, &'a S);

/// A whole result, or a compact one.
pub(super) trait Summary {
    fn games(&self, side: Side) -> u64;

    fn total(&self, side: Side) -> f64;

    fn fault_log(&self, side: Side) -> &FaultLog;

    /// A result that holds at least the costs and the faults of `side`.
    fn as_result(&self, side: Side) -> Cow<'_, PairingResult>;

    fn mean(&self, side: Side) -> Option<f64> {
        let games = self.games(side);
        (games > 0).then(|| self.total(side) / games as f64)
    }
}

impl Summary for PairingResult {
    fn games(&self, side: Side) -> u64 {
        side.costs(self).games()
    }

    fn total(&self, side: Side) -> f64 {
        side.costs(self).total()
    }

    fn fault_log(&self, side: Side) -> &FaultLog {
        match side {
            Side::Icarus => &self.icarus,
            Side::Daedalus => &self.daedalus,
        }
    }

    fn as_result(&self, _: Side) -> Cow<'_, PairingResult> {
        Cow::Borrowed(self)
    }
}
