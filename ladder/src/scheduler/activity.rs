//! What the workers are doing, so that no page promises work that nobody does.

use rustc_hash::FxHashSet;

use super::plan::Work;
use crate::queue::{Progress, QueuedOrder, WorkOrder};

/// Whether the work that is left goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Pace {
    Working,
    #[default]
    NoWorker,
    /// All of it has failed too often on our side, and waits for the organiser.
    Parked,
}

/// The queue at the scheduler's last look.
#[derive(Default)]
pub(crate) struct Activity {
    pub has_workers: bool,
    pub parked: Vec<QueuedOrder>,
    /// The orders that can start, or have started.
    open: Vec<WorkOrder>,
}

impl Activity {
    pub(super) fn new(ready: &[Work], queued: &[QueuedOrder], workers: usize) -> Self {
        let parked: Vec<_> =
            queued.iter().filter(|order| order.progress == Progress::Parked).cloned().collect();
        let stuck: FxHashSet<_> = parked.iter().map(|order| order.task).collect();
        let open = ready.iter().map(|work| work.task).filter(|order| !stuck.contains(order)).collect();
        Self { has_workers: workers > 0, parked, open }
    }

    /// The pace of the orders for which `is_meant` holds.
    pub fn pace(&self, is_meant: impl Fn(WorkOrder) -> bool) -> Pace {
        if !self.has_workers {
            Pace::NoWorker
        } else if self.parked.iter().any(|order| is_meant(order.task))
            && !self.open.iter().any(|&order| is_meant(order))
        {
            Pace::Parked
        } else {
            Pace::Working
        }
    }
}
