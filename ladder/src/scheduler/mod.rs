//! Keeps the queue filled and the standings current. It runs in the site.
//!
//! What is left to do always follows from the database. So a task that gets lost is made again.

mod activity;
mod fair_share;
mod finals;
mod plan;
mod publisher;

use std::sync::Arc;
use std::time::{Duration, Instant};

use rustc_hash::FxHashSet;
use tokio::sync::{Notify, watch};

pub(crate) use activity::{Activity, Pace};
#[cfg(test)]
pub(crate) use finals::choose_finalists;
pub(crate) use finals::is_final_played;
pub(crate) use publisher::Published;

use crate::error::Result;
use crate::ids::{BoardId, EntryId};
use crate::queue::{Queue, WorkOrder};
use crate::settings::Settings;
use crate::standings::{Roster, Scores};
use crate::store::Store;
use fair_share::FairShare;
use finals::Finals;
use plan::{Backlog, Work};
use publisher::{Publisher, Snapshot};

const TICK: Duration = Duration::from_millis(200);
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);
/// How long a request waits for the standings to show its change.
const CATCH_UP_TIMEOUT: Duration = Duration::from_secs(2);

/// The site's view of the scheduler.
pub(crate) struct LiveBoard {
    store: Store,
    published: watch::Receiver<Arc<Published>>,
    activity: watch::Receiver<Arc<Activity>>,
    wake: Arc<Notify>,
}

impl LiveBoard {
    pub fn published(&self) -> Arc<Published> {
        self.published.borrow().clone()
    }

    pub fn activity(&self) -> Arc<Activity> {
        self.activity.borrow().clone()
    }

    /// Has the scheduler look for new work now, and not at its next tick.
    pub fn wake(&self) {
        self.wake.notify_one();
    }

    /// Waits a moment for the standings to reflect every change so far.
    pub async fn catch_up(&self) {
        let Ok(revision) = self.store.revision().await else { return };
        self.wake();
        let mut published = self.published.clone();
        let caught_up = published.wait_for(|published| published.revision >= revision);
        drop(tokio::time::timeout(CATCH_UP_TIMEOUT, caught_up).await);
    }
}

pub(crate) struct Scheduler {
    feeder: Feeder,
    publisher: Publisher,
}

impl Scheduler {
    /// Reads all results and ranks them, so that the site starts with whole standings.
    pub async fn new(store: &Store, queue: &Queue, settings: &Arc<Settings>) -> Result<(Self, LiveBoard)> {
        let wake = Arc::new(Notify::new());
        let mut feeder = Feeder {
            store: store.clone(),
            queue: queue.clone(),
            settings: settings.clone(),
            wake: wake.clone(),
            board: store.open_board(settings.rules).await?,
            scores: Scores::default(),
            last_result: 0,
            active: FxHashSet::default(),
            highest_entry: EntryId(0),
            finals: Finals::default(),
            backlog: Backlog::default(),
            snapshots: watch::Sender::default(),
            activity: watch::Sender::default(),
        };
        feeder.reload(store.revision().await?).await?;
        let (publisher, published) = Publisher::new(store, feeder.snapshots.subscribe()).await?;
        let live = LiveBoard { store: store.clone(), published, activity: feeder.activity.subscribe(), wake };
        Ok((Self { feeder, publisher }, live))
    }

    pub async fn run(self) {
        tokio::join!(self.feeder.run(), self.publisher.run());
    }
}

/// Follows the database, and feeds the queue.
struct Feeder {
    store: Store,
    queue: Queue,
    settings: Arc<Settings>,
    wake: Arc<Notify>,
    board: BoardId,
    scores: Scores,
    /// The revision of the last result in `scores`.
    last_result: i64,
    /// The entries whose results are in `scores`.
    active: FxHashSet<EntryId>,
    highest_entry: EntryId,
    finals: Finals,
    backlog: Backlog,
    snapshots: watch::Sender<Arc<Snapshot>>,
    activity: watch::Sender<Arc<Activity>>,
}

impl Feeder {
    async fn run(mut self) {
        let mut shares = FairShare::default();
        let mut last_tick = Instant::now();
        loop {
            let elapsed = std::mem::replace(&mut last_tick, Instant::now()).elapsed();
            if let Err(error) = self.tick(&mut shares, elapsed).await {
                tracing::warn!(error = error.with_causes(), "the scheduler will try again");
                // No worker gets anything to do meanwhile.
                self.activity.send_replace(Arc::default());
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
            drop(tokio::time::timeout(TICK, self.wake.notified()).await);
        }
    }

    async fn tick(&mut self, shares: &mut FairShare, elapsed: Duration) -> Result<()> {
        // The queue is read first, so that the result of every task that is done there is seen below.
        let queued = self.queue.tasks().await?;
        let revision = self.store.revision().await?;
        if revision != self.snapshots.borrow().revision || self.finals.has_deadline_passed() {
            self.reload(revision).await?;
        }
        let workers = self.queue.workers().await?.len();
        self.activity.send_replace(Arc::new(Activity::new(&self.backlog.ready, &queued, workers)));
        let runs = self.store.open_runs().await?.into_iter();
        let runs = runs.map(|(run, account)| Work {
            task: WorkOrder::Run { run },
            account: Some(account),
            is_urgent: true,
        });
        let work: Vec<_> = runs.chain(self.backlog.ready.iter().copied()).collect();
        let (remove, add) = shares.choose(&work, &queued, workers, elapsed);
        if !remove.is_empty() {
            self.queue.remove(&remove).await?;
        }
        if !add.is_empty() {
            self.queue.push(&add, self.settings.limits.attempts.get() as usize).await?;
        }
        Ok(())
    }

    async fn reload(&mut self, revision: i64) -> Result<()> {
        // In this order, each result's entries are known, and so are those of each submission that is no longer pending.
        self.read_new_results().await?;
        let pending = self.store.pending_submissions().await?;
        let roster = Roster::new(self.store.active_entries().await?, &self.settings);

        let active: FxHashSet<EntryId> = roster.all().map(|entry| entry.id).collect();
        let is_back = |id: &EntryId| *id <= self.highest_entry && !self.active.contains(id);
        if active.iter().any(is_back) {
            // An entry was enabled again, and its results were dropped from memory.
            (self.scores, self.last_result, self.highest_entry) = (Scores::default(), 0, EntryId(0));
            return Box::pin(self.reload(revision)).await;
        }
        self.scores.keep_only(&active);
        self.highest_entry = active.iter().copied().fold(self.highest_entry, EntryId::max);
        self.active = active;
        let roster = roster.with_scores(&self.scores);

        let mut backlog = Backlog::default();
        backlog.add_submissions(&pending);
        backlog.add_open_ladder(self.board, &roster, &self.scores);
        let is_complete = backlog.size == 0;
        self.finals.advance(&self.store, &self.settings, &pending, &mut backlog).await?;
        self.backlog = backlog;
        self.snapshots.send_replace(Arc::new(Snapshot {
            revision,
            roster,
            scores: self.scores.clone(),
            pending_submissions: pending.len(),
            backlog: self.backlog.size,
            is_complete,
        }));
        Ok(())
    }

    async fn read_new_results(&mut self) -> Result<()> {
        self.store
            .read_results_after(self.board, &mut self.last_result, |stored| {
                self.scores.insert(stored.key, serde_json::from_str(&stored.result)?);
                Ok(())
            })
            .await
    }
}
