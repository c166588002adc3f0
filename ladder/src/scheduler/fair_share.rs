//! Which tasks go into the queue, and with what priority.
//!
//! Practice runs go first, and then the work that gives a submission its rank against the built-ins. Apart from
//! that, the account that has lately had the least of the workers' time goes first. However many runs there
//! are, the other work keeps a share.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Work;
use crate::ids::AccountId;
use crate::queue::{Progress, QueuedOrder, WorkOrder};

/// Time that an account has had is forgotten at this rate.
const MEMORY_SECONDS: f64 = 3600.0;
/// An account that has had this much time for urgent work no longer goes first with it.
const URGENT_ALLOWANCE_SECONDS: f64 = 600.0;
/// Enough to keep a worker busy from one tick to the next.
const TASKS_PER_WORKER: usize = 32;
/// How many accounts have work in the queue that is not urgent.
const ACCOUNTS_PER_WORKER: usize = 8;

/// A priority is a number of tenths of a second, subtracted from one of these.
const ORDINARY: usize = 1_000_000;
const URGENT: usize = 2_000_000;
const RUN: usize = 3_000_000;
/// For the one task that goes before the runs, when they have had more than their share.
const OVERDUE: usize = 4_000_000;
/// While there are runs, other work gets this many seconds for each of theirs.
const SHARE_BESIDE_RUNS: f64 = 0.2;
/// Runs wait for no other task until it is owed this many seconds.
const MAX_OWED_SECONDS: f64 = 2.0;
/// How much lower the priority of an account's next task is.
const TASK_STEP: usize = 5;
/// A waiting task is queued again once its priority is wrong by this much.
const TOLERANCE: usize = 200;

#[derive(Clone, Copy, Default)]
struct Usage {
    seconds: f64,
    urgent_seconds: f64,
}

#[derive(Default)]
pub(super) struct FairShare {
    usage: FxHashMap<Option<AccountId>, Usage>,
    /// The seconds that other work is behind its share, since the last moment without a run.
    owed_by_runs: f64,
}

const fn is_run(task: WorkOrder) -> bool {
    matches!(task, WorkOrder::Run { .. })
}

impl FairShare {
    /// Returns the tasks to remove from the queue, and those to add then. `elapsed` is the time since the last call.
    pub fn choose(
        &mut self,
        work: &[Work],
        queued: &[QueuedOrder],
        workers: usize,
        elapsed: Duration,
    ) -> (Vec<WorkOrder>, Vec<(WorkOrder, usize)>) {
        let with_progress = |progress| -> FxHashSet<WorkOrder> {
            queued.iter().filter(|task| task.progress == progress).map(|task| task.task).collect()
        };
        let (running, parked) = (with_progress(Progress::Running), with_progress(Progress::Parked));
        self.charge(work.iter().filter(|work| running.contains(&work.task)), elapsed);
        let open = work.iter().filter(|work| !running.contains(&work.task) && !parked.contains(&work.task));
        let mut chosen = self.prioritise(open, workers.max(1));
        if self.are_runs_ahead(work, &running, elapsed) {
            let others = chosen.iter_mut().filter(|(task, _)| !is_run(**task));
            if let Some((_, priority)) = others.max_by_key(|(_, priority)| **priority) {
                *priority = OVERDUE;
            }
        }
        // Urgent work leads to more of it, such as a build to its games. A worker that took a long
        // ordinary task in the moment between the two would keep a newcomer waiting.
        let busy = work.iter().filter(|work| running.contains(&work.task) && self.goes_first(work)).count();
        if busy + chosen.values().filter(|&&priority| priority > ORDINARY).count() >= workers.max(1) {
            chosen.retain(|_, priority| *priority > ORDINARY);
        }

        let wanted: FxHashSet<WorkOrder> = work.iter().map(|work| work.task).collect();
        let mut remove = Vec::new();
        for task in queued.iter().filter(|task| task.progress != Progress::Running) {
            let has_right_priority =
                chosen.get(&task.task).is_some_and(|priority| priority.abs_diff(task.priority) <= TOLERANCE);
            // A task that has failed stays, so that its attempts go on being counted.
            let stays = has_right_priority || task.last_error.is_some();
            if stays && task.progress != Progress::Done && wanted.contains(&task.task) {
                chosen.remove(&task.task);
            } else {
                remove.push(task.task);
            }
        }
        (remove, chosen.into_iter().collect())
    }

    /// Whether runs have had more than their share, and keep every other task from starting.
    fn are_runs_ahead(&mut self, work: &[Work], running: &FxHashSet<WorkOrder>, elapsed: Duration) -> bool {
        let runs = running.iter().filter(|&&task| is_run(task)).count();
        let others = running.len() - runs;
        self.owed_by_runs += elapsed.as_secs_f64() * (runs as f64 * SHARE_BESIDE_RUNS - others as f64);
        if work.iter().all(|work| is_run(work.task)) || !work.iter().any(|work| is_run(work.task)) {
            self.owed_by_runs = 0.0;
        }
        others == 0 && self.owed_by_runs > MAX_OWED_SECONDS
    }

    fn goes_first(&self, work: &Work) -> bool {
        let usage = self.usage.get(&work.account).copied().unwrap_or_default();
        work.is_urgent && usage.urgent_seconds < URGENT_ALLOWANCE_SECONDS
    }

    fn charge<'a>(&mut self, running: impl Iterator<Item = &'a Work>, elapsed: Duration) {
        let seconds = elapsed.as_secs_f64();
        let kept = (-seconds / MEMORY_SECONDS).exp();
        for usage in self.usage.values_mut() {
            *usage = Usage { seconds: usage.seconds * kept, urgent_seconds: usage.urgent_seconds * kept };
        }
        for work in running {
            let usage = self.usage.entry(work.account).or_default();
            usage.seconds += seconds;
            if work.is_urgent {
                usage.urgent_seconds += seconds;
            }
        }
    }

    fn prioritise<'a>(
        &self,
        open: impl Iterator<Item = &'a Work>,
        workers: usize,
    ) -> FxHashMap<WorkOrder, usize> {
        let usage = |account| self.usage.get(&account).copied().unwrap_or_default();
        let priority = |top: usize, seconds: f64, place: usize| {
            top - ((seconds * 10.0) as usize + place * TASK_STEP).min(ORDINARY - 1)
        };
        let mut chosen = FxHashMap::default();
        let mut urgent_count: FxHashMap<_, usize> = FxHashMap::default();
        let mut ordinary: FxHashMap<_, Vec<WorkOrder>> = FxHashMap::default();
        for work in open {
            let urgent_seconds = usage(work.account).urgent_seconds;
            if self.goes_first(work) {
                let place = urgent_count.entry(work.account).or_default();
                let top = if is_run(work.task) { RUN } else { URGENT };
                chosen.insert(work.task, priority(top, urgent_seconds, *place));
                *place += 1;
            } else {
                ordinary.entry(work.account).or_default().push(work.task);
            }
        }
        // Whole steps, so that the choice does not change at every tick.
        let turn = |account| ((usage(account).seconds * 10.0) as usize / TOLERANCE, account);
        let mut accounts: Vec<_> = ordinary.into_iter().collect();
        accounts.sort_by_key(|&(account, _)| turn(account));
        accounts.truncate(ACCOUNTS_PER_WORKER * workers);
        let share = TASKS_PER_WORKER * workers / accounts.len().max(1);
        for (account, tasks) in accounts {
            let first = tasks.into_iter().take(share).enumerate();
            chosen
                .extend(first.map(|(place, task)| (task, priority(ORDINARY, usage(account).seconds, place))));
        }
        chosen
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ids::{EntryId, RunId};

    /// One worker, and a queue that delivers by priority. A task's id tells its account and its length.
    #[derive(Default)]
    struct Simulation {
        shares: FairShare,
        work: Vec<Work>,
        queue: Vec<QueuedOrder>,
        lengths: Vec<u64>,
    }

    impl Simulation {
        fn add(&mut self, account: i64, tasks: usize, seconds: u64, is_urgent: bool) {
            for _ in 0..tasks {
                let task = WorkOrder::Practise { entry: EntryId(self.lengths.len() as i64) };
                self.work.push(Work { task, account: Some(AccountId(account)), is_urgent });
                self.lengths.push(seconds);
            }
        }

        fn add_run(&mut self, account: i64, seconds: u64) {
            let task = WorkOrder::Run { run: RunId(self.lengths.len() as i64) };
            self.work.insert(0, Work { task, account: Some(AccountId(account)), is_urgent: true });
            self.lengths.push(seconds);
        }

        fn tick(&mut self, seconds: u64) {
            let (remove, add) = self.shares.choose(&self.work, &self.queue, 1, Duration::from_secs(seconds));
            self.queue.retain(|queued| !remove.contains(&queued.task));
            for (task, priority) in add {
                assert!(self.queue.iter().all(|queued| queued.task != task));
                let progress = Progress::Waiting;
                self.queue.push(QueuedOrder { task, priority, progress, worker: None, last_error: None });
            }
        }

        /// Plays one task, and returns its account and its length.
        fn step(&mut self) -> (i64, u64) {
            self.tick(0);
            let next = self.queue.iter_mut().max_by_key(|queued| queued.priority).unwrap();
            next.progress = Progress::Running;
            let task = next.task;
            let (WorkOrder::Practise { entry: EntryId(entry) } | WorkOrder::Run { run: RunId(entry) }) = task
            else {
                unreachable!()
            };
            self.tick(self.lengths[entry as usize]);
            self.queue.retain(|queued| queued.task != task);
            let done = self.work.remove(self.work.iter().position(|work| work.task == task).unwrap());
            (done.account.unwrap().0, self.lengths[entry as usize])
        }

        /// The share of the next hour that `account` gets.
        fn share_of(&mut self, account: i64) -> f64 {
            let (mut own, mut all) = (0, 0);
            while all < 3600 {
                let (played, seconds) = self.step();
                own += if played == account { seconds } else { 0 };
                all += seconds;
            }
            own as f64 / all as f64
        }
    }

    #[test]
    fn a_new_submission_goes_before_any_backlog() {
        let mut ladder = Simulation::default();
        (1..=20).for_each(|account| ladder.add(account, 50, 1, false));
        ladder.step();
        ladder.add(99, 3, 30, true);
        assert_eq!([(); 3].map(|()| ladder.step().0), [99; 3]);
    }

    #[test]
    fn a_worker_that_ends_urgent_work_finds_no_ordinary_task_before_the_next_tick() {
        let mut ladder = Simulation::default();
        ladder.add(1, 50, 60, false);
        ladder.add(2, 1, 1, true);
        assert_eq!(ladder.step().0, 2);
        assert!(ladder.queue.is_empty());
        assert_eq!(ladder.step().0, 1);
    }

    #[test]
    fn a_run_goes_before_a_new_submission() {
        let mut ladder = Simulation::default();
        ladder.add_run(1, 5);
        ladder.step();
        ladder.add(2, 3, 1, true);
        ladder.add_run(1, 1);
        assert_eq!(ladder.step().0, 1);
    }

    #[test]
    fn ranked_play_keeps_a_share_however_many_runs_wait() {
        let mut ladder = Simulation::default();
        ladder.add(1, 800, 5, false);
        (100..500).for_each(|account| ladder.add_run(account, 10));
        assert!((0.12..0.22).contains(&ladder.share_of(1)));
    }

    #[test]
    fn a_slow_bot_gets_no_more_time_than_a_quick_one() {
        let mut ladder = Simulation::default();
        ladder.add(1, 100, 60, false);
        ladder.add(2, 800, 5, false);
        assert!((0.45..0.55).contains(&ladder.share_of(1)));
    }

    #[test]
    fn an_account_that_keeps_submitting_does_not_starve_another() {
        let mut ladder = Simulation::default();
        ladder.add(1, 40, 100, true);
        ladder.add(2, 800, 5, false);
        assert!(ladder.share_of(2) > 0.4);
    }
}
