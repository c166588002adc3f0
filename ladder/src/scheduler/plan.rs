//! What is left to do.

use labyrinth_rules::Role;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ids::{AccountId, BoardId};
use crate::life::{Entry, Submission};
use crate::queue::WorkOrder;
use crate::settings::STRONGEST_FLAVOUR;
use crate::standings::{Roster, Scores};
use crate::store::results::ResultKey;

/// Only this many of an entry's pairings are listed at a time. The rest are only counted.
const PAIRINGS_AHEAD: usize = 64;

#[derive(Clone, Copy, Debug)]
pub(super) struct Work {
    pub task: WorkOrder,
    /// Whose share of the workers it takes. None for the built-ins.
    pub account: Option<AccountId>,
    /// Whether someone is waiting for it, to get a rank.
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
        for entry in Role::BOTH.into_iter().flat_map(|role| roster.players(role)) {
            self.add_games(board, roster, entry, |key| scores.contains(key), !entry.is_mark);
            if !entry.has_practice {
                self.add(WorkOrder::Practise { entry: entry.id }, entry.account, !entry.is_builtin());
            }
        }
        self.put_off_slow_builtins(roster);
    }

    /// A new ladder can rank an entrant once any flavour has met each maze. So the slowest flavour
    /// plays after the others, and the marks, which no rank waits for, come last.
    fn put_off_slow_builtins(&mut self, roster: &Roster) {
        let mut turns = FxHashMap::default();
        for entry in roster.all().filter(|entry| entry.is_builtin()) {
            let is_slow = entry.role == Role::Icarus && entry.name == STRONGEST_FLAVOUR;
            turns.insert(entry.id, if entry.is_mark { 2 } else { u8::from(is_slow) });
        }
        self.ready.sort_by_key(|work| match work.task {
            WorkOrder::Play(key) if !work.is_urgent => {
                turns.get(&key.icarus).max(turns.get(&key.daedalus)).copied().unwrap_or(0)
            }
            _ => 0,
        });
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
        for opponent in roster.earlier_opponents(entry) {
            let (icarus, daedalus) = entry.role.pair(entry.id, opponent.id);
            let key = ResultKey { board, icarus, daedalus };
            if is_played(key) {
                continue;
            }
            // A generator's mazes come from its audit, so a pairing waits for that.
            if listed < PAIRINGS_AHEAD && is_played(ResultKey::audit(board, daedalus)) {
                let is_house = !entry.is_builtin() && opponent.is_builtin() && !opponent.is_mark;
                self.add(WorkOrder::Play(key), entry.account, is_awaited && is_house);
                listed += 1;
            } else {
                self.size += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use labyrinth_arena::job::{IcarusSpec, Job, JobResult};
    use labyrinth_arena::play::DaedalusSpec;

    use super::*;
    use crate::ids::{EntryId, SubmissionId};
    use crate::life::Decisions;
    use crate::settings::Settings;

    const BOARD: BoardId = BoardId(1);

    fn entry(id: i64, role: Role, name: &str, is_builtin: bool) -> Entry {
        Entry {
            id: EntryId(id),
            role,
            name: name.to_owned(),
            submission: (!is_builtin).then_some(SubmissionId(id)),
            account: (!is_builtin).then_some(AccountId(name.len() as i64)),
            source: None,
            submitted_at: None,
            season: None,
            has_practice: true,
            is_replaced: false,
            decisions: Decisions::default(),
            is_account_disabled: false,
            is_mark: false,
        }
    }

    /// The pairings that are left on a default ladder, on which the Icarus 101 has met the mazes `met`.
    async fn left(entrants: &[Entry], met: usize) -> (Roster, Scores, Vec<(String, String, bool)>) {
        let (settings, mut entries, mut scores) = (Settings::default(), Vec::new(), Scores::default());
        for role in Role::BOTH {
            for name in settings.builtins(role) {
                entries.push(entry(entries.len() as i64 + 1, role, name, true));
            }
        }
        entries.extend_from_slice(entrants);
        let maze = DaedalusSpec::Builtin { maze: "prim".to_owned(), braid: 0.0 };
        let mut job = Job::new(
            labyrinth_arena::job::Task::Pairing(IcarusSpec::Builtin("samedirection".to_owned()), maze),
            1,
        );
        job.games = 2;
        let result = job.play().await.unwrap();
        for (index, daedalus) in entries.iter().filter(|entry| entry.role == Role::Daedalus).enumerate() {
            scores.insert(ResultKey::audit(BOARD, daedalus.id), JobResult::NotAudited);
            if index < met {
                scores.insert(
                    ResultKey { board: BOARD, icarus: EntryId(101), daedalus: daedalus.id },
                    result.clone(),
                );
            }
        }
        let name = |id: EntryId| {
            let entry = entries.iter().find(|entry| entry.id == id).unwrap();
            if entry.is_builtin() { entry.name.clone() } else { id.to_string() }
        };
        let roster = Roster::new(entries.clone(), &settings).with_scores(&scores);
        let mut backlog = Backlog::default();
        backlog.add_open_ladder(BOARD, &roster, &scores);
        let mut pairings = Vec::new();
        for work in backlog.ready {
            let WorkOrder::Play(key) = work.task else { panic!("{work:?}") };
            pairings.push((name(key.icarus), name(key.daedalus), work.is_urgent));
        }
        (roster, scores, pairings)
    }

    #[tokio::test]
    async fn a_version_in_the_standings_plays_on_until_it_is_replaced() {
        let entrants = [
            entry(101, Role::Icarus, "ada", false),
            entry(102, Role::Icarus, "ada", false),
            entry(103, Role::Daedalus, "bobby", false),
        ];
        let (roster, scores, pairings) = left(&entrants, 4).await;
        assert!(roster.is_provisional(&entrants[0], &scores));
        let opponents_of = |id| pairings.iter().filter(|(icarus, ..)| icarus == id).count();
        assert_eq!([opponents_of("101"), opponents_of("102")], [6 + 3 + 1, 10 + 3 + 1]);
    }

    #[tokio::test]
    async fn no_rank_waits_for_a_mark_or_for_the_slowest_flavour() {
        let ada = [entry(101, Role::Icarus, "ada", false)];
        let (roster, scores, pairings) = left(&ada, 10).await;
        assert!(!roster.is_provisional(&ada[0], &scores));
        assert!(pairings.iter().all(|(.., is_urgent)| !is_urgent));
        let turn = |(icarus, daedalus, _): &(String, String, bool)| {
            (!daedalus.starts_with("standard"), daedalus.starts_with("standard") && icarus == "adaptive")
        };
        assert!(pairings.is_sorted_by_key(turn), "{pairings:?}");

        let (.., pairings) = left(&ada, 0).await;
        assert_eq!(pairings.iter().filter(|(.., is_urgent)| *is_urgent).count(), 10);
    }
}
