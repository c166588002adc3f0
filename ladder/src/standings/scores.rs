//! The results of the open ladder, in memory.

use std::sync::Arc;

use labyrinth_arena::FaultKind;
use labyrinth_arena::job::JobResult;
use labyrinth_arena::ranking::CompactResult;
use labyrinth_rules::Role;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::ids::EntryId;
use crate::life::Entry;
use crate::store::results::ResultKey;

/// A clone is cheap, and shares the results. Only the rows that change later are copied.
#[derive(Clone, Default)]
pub(crate) struct Scores {
    /// By Icarus, and then by Daedalus.
    pairings: FxHashMap<EntryId, Arc<FxHashMap<EntryId, Arc<CompactResult>>>>,
    audits: FxHashMap<EntryId, Arc<JobResult>>,
}

/// All that is shown of a ranked pairing.
pub(crate) struct Meeting {
    pub mean: Option<f64>,
    pub unsolved: u64,
    pub faults: Vec<FaultKind>,
}

impl Scores {
    pub fn insert(&mut self, key: ResultKey, result: JobResult) {
        match result {
            JobResult::Pairing(result) => {
                let row = Arc::make_mut(self.pairings.entry(key.icarus).or_default());
                row.insert(key.daedalus, Arc::new(CompactResult::new(&result)));
            }
            // Only workers need a generator's mazes.
            JobResult::Mazes(_) => {
                drop(self.audits.insert(key.daedalus, Arc::new(JobResult::Mazes("".into()))))
            }
            audit => drop(self.audits.insert(key.daedalus, Arc::new(audit))),
        }
    }

    pub fn keep_only(&mut self, entries: &FxHashSet<EntryId>) {
        self.audits.retain(|daedalus, _| entries.contains(daedalus));
        self.pairings.retain(|icarus, _| entries.contains(icarus));
        for row in self.pairings.values_mut() {
            if !row.keys().all(|daedalus| entries.contains(daedalus)) {
                Arc::make_mut(row).retain(|daedalus, _| entries.contains(daedalus));
            }
        }
    }

    pub fn pairing(&self, icarus: EntryId, daedalus: EntryId) -> Option<&CompactResult> {
        self.pairings.get(&icarus)?.get(&daedalus).map(Arc::as_ref)
    }

    pub fn audit(&self, daedalus: EntryId) -> Option<&JobResult> {
        self.audits.get(&daedalus).map(Arc::as_ref)
    }

    pub fn contains(&self, key: ResultKey) -> bool {
        if key.is_audit() {
            self.audit(key.daedalus).is_some()
        } else {
            self.pairing(key.icarus, key.daedalus).is_some()
        }
    }

    pub fn have_met(&self, entry: &Entry, opponent: &Entry) -> bool {
        let (icarus, daedalus) = entry.role.pair(entry.id, opponent.id);
        self.pairing(icarus, daedalus).is_some()
    }

    /// A pairing as the entry of `role` sees it.
    pub fn meeting(&self, role: Role, entry: EntryId, opponent: EntryId) -> Option<Meeting> {
        let (icarus, daedalus) = role.pair(entry, opponent);
        let result = self.pairing(icarus, daedalus)?;
        Some(Meeting {
            mean: result.mean(role),
            unsolved: result.unsolved(),
            faults: result.faults(role).to_vec(),
        })
    }
}
