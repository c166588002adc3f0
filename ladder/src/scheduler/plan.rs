//! What is left to do.

use labyrinth_rules::Role;

use rustc_hash::FxHashSet;

use crate::ids::{AccountId, BoardId};
use crate::life::{Entry, Submission};
use crate::queue::WorkOrder;
use crate::standings::{Roster, SAMPLE_SIZE, Scores};
use crate::store::results::ResultKey;

/// Only this many of an entry's pairings are listed at a time. The rest are only counted.
const PAIRINGS_AHEAD: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Work {
    pub task: WorkOrder,
    /// Whose share of the workers it takes. None for the built-ins.
    pub account: Option<AccountId>,
    /// Whether someone is waiting for it, to get a first rank.
    pub is_urgent: bool,
}

/// All work that is left, as the database shows it at one revision.
#[derive(Default)]
pub(super) struct Backlog {
    /// The tasks that can start now, each account's in the order in which they should.
    pub ready: Vec<Work>,
    /// The number of all tasks that are known to be left.
    pub size: usize,
}

impl Backlog {
    pub fn add(&mut self, task: WorkOrder, account: Option<AccountId>, is_urgent: bool) {
        self.ready.push(Work { task, account, is_urgent });
        self.size += 1;
    }

    /// An account's submissions are built one after another.
    pub fn add_submissions(&mut self, oldest_first: &[Submission]) {
        let mut accounts = FxHashSet::default();
        for submission in oldest_first {
            if accounts.insert(submission.account) {
                // One that only gets its turn back after a failure does not go before others.
                let is_urgent = submission.failed_successors == 0;
                self.add(
                    WorkOrder::Prepare { submission: submission.id },
                    Some(submission.account),
                    is_urgent,
                );
            } else {
                self.size += 1;
            }
        }
    }

    pub fn add_open_ladder(&mut self, board: BoardId, roster: &Roster, scores: &Scores) {
        for entry in Role::BOTH.into_iter().flat_map(|role| roster.contenders(role)) {
            self.add_games(board, roster, entry, |key| scores.contains(key), true);
            if !entry.has_practice {
                self.add(WorkOrder::Practise { entry: entry.id }, entry.account, !entry.is_builtin());
            }
        }
    }

    pub fn add_final(&mut self, board: BoardId, roster: &Roster, played: &FxHashSet<ResultKey>) {
        for entry in roster.all() {
            self.add_games(board, roster, entry, |key| played.contains(&key), false);
        }
    }

    fn add_games(
        &mut self,
        board: BoardId,
        roster: &Roster,
        entry: &Entry,
        is_played: impl Fn(ResultKey) -> bool,
        is_awaited: bool,
    ) {
        let audit = ResultKey::audit(board, entry.id);
        if entry.role == Role::Daedalus && !is_played(audit) {
            self.add(WorkOrder::Play(audit), entry.account, is_awaited);
        }
        let mut listed = 0;
        for (index, opponent) in roster.earlier_opponents(entry).enumerate() {
            let (icarus, daedalus) = entry.role.pair(entry.id, opponent.id);
            let key = ResultKey { board, icarus, daedalus };
            if is_played(key) {
                continue;
            }
            // A generator's mazes come from its audit, so a pairing waits for that.
            if listed < PAIRINGS_AHEAD && is_played(ResultKey::audit(board, daedalus)) {
                let is_sample = !entry.is_builtin() && opponent.is_builtin() && index < SAMPLE_SIZE;
                self.add(WorkOrder::Play(key), entry.account, is_awaited && is_sample);
                listed += 1;
            } else {
                self.size += 1;
            }
        }
    }
}
