//! Workers: they take tasks from the queue, play them in the sandbox, and store the results.

mod builds;
mod disk;
mod failure;
mod languages;
mod play;
pub(crate) mod practice;
mod prepare;
mod run;
mod shelves;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use crate::error::{Context, LadderError, Result};
use crate::queue::{Handler, Queue, WorkOrder};
use crate::secret;
use crate::settings::Settings;
use crate::store::{Location, Store};
use builds::Builds;
pub(crate) use builds::fetch_options;

const PAUSE_BEFORE_RECONNECTING: Duration = Duration::from_secs(1);
/// Times the number of the attempt. It gives a busy machine time to recover.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(500);
const CLEANING_INTERVAL: Duration = Duration::from_secs(5);

/// Workers of one ladder, in this process.
pub struct Workers {
    store: Store,
    queue: Queue,
    builds: Arc<Builds>,
    count: usize,
}

pub(crate) fn check_sandbox(settings: &Settings) -> Result<()> {
    let checked = builds::sandbox(&settings.sandbox).check();
    checked.context("a worker needs the sandbox")
}

impl Workers {
    /// Connects to a ladder that its site has set up. They will play `count` tasks at once.
    /// The folder of `location` keeps their builds, and need not be shared with any other machine.
    pub async fn join(location: &Location, count: usize) -> Result<Self, LadderError> {
        let database = location.existing_database()?;
        let store = Store::connect(&database).await?;
        store.check_version().await?;
        let settings = store.settings().await.context("start `arena serve` on the database first")?;
        check_sandbox(&settings)?;
        location.create_folder()?;
        let workers = Self::new(&store, &Queue::open(&store).await?, location, count)?;
        workers.announce_languages(&settings).await?;
        Ok(workers)
    }

    pub(crate) fn new(store: &Store, queue: &Queue, location: &Location, count: usize) -> Result<Self> {
        let builds = Arc::new(Builds::new(store, location.folder())?);
        Ok(Self { store: store.clone(), queue: queue.clone(), builds, count })
    }

    /// Tells the site which languages it may offer.
    pub(crate) async fn announce_languages(&self, settings: &Settings) -> Result<()> {
        if self.count == 0 {
            return Ok(());
        }
        let versions = languages::find(&builds::sandbox(&settings.sandbox)).await;
        self.store.save_languages(&process_name(), &versions, &self.queue.workers().await?).await
    }

    /// Works until `stop` is cancelled. A task that is cut off goes back into the queue.
    pub fn run(self, stop: CancellationToken) -> BoxFuture<'static, ()> {
        Box::pin(async move {
            let worker = Worker { store: self.store, builds: self.builds.clone(), stop: stop.clone() };
            let mut running = JoinSet::new();
            for _ in 0..self.count {
                running.spawn(worker.clone().work(self.queue.clone()));
            }
            let clean = async {
                loop {
                    tokio::time::sleep(CLEANING_INTERVAL).await;
                    if let Err(error) = self.builds.remove_unused().await {
                        tracing::warn!(error = error.with_causes(), "can't remove old builds");
                    }
                }
            };
            stop.run_until_cancelled(clean).await;
            running.join_all().await;
            self.queue.close().await;
        })
    }
}

impl std::fmt::Debug for Workers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Workers").field("count", &self.count).finish_non_exhaustive()
    }
}

/// The name of each worker in this process begins with it.
fn process_name() -> String {
    format!("{}-{}-", gethostname::gethostname().display(), std::process::id())
}

#[derive(Clone)]
struct Worker {
    store: Store,
    builds: Arc<Builds>,
    stop: CancellationToken,
}

impl Worker {
    async fn work(self, queue: Queue) {
        while !self.stop.is_cancelled() {
            let name = format!("{}{:.6}", process_name(), secret::token());
            if let Err(error) = queue.work(&name, self.clone(), &self.stop).await {
                tracing::warn!(error = error.with_causes(), "a worker will connect again");
                self.stop.run_until_cancelled(tokio::time::sleep(PAUSE_BEFORE_RECONNECTING)).await;
            }
        }
    }

    async fn perform(&self, task: WorkOrder, attempt: usize) -> Result<()> {
        let settings = self.store.settings().await?;
        match task {
            WorkOrder::Prepare { submission } => self.prepare(&settings, submission).await,
            WorkOrder::Play(key) => self.play(&settings, key).await,
            WorkOrder::Practise { entry } => self.practise(&settings, entry).await,
            WorkOrder::Run { run } => self.run(&settings, run, attempt).await,
            WorkOrder::Conclude { season } => self.conclude(season).await,
        }
    }
}

impl Handler for Worker {
    async fn handle(self, task: WorkOrder, attempt: usize) -> Result<()> {
        let perform = async {
            let worker = Self { builds: Arc::new(self.builds.for_one_job()), ..self.clone() };
            let outcome = worker.perform(task, attempt).await;
            if let Err(error) = &outcome {
                tracing::warn!(?task, attempt, error = ?error.with_causes(), "a job failed");
                // A job that waits for space is parked at once, and other jobs go on meanwhile.
                if !error.is_disk_full() {
                    tokio::time::sleep(PAUSE_AFTER_FAILURE * attempt as u32).await;
                }
            }
            outcome
        };
        let outcome = self.stop.run_until_cancelled(perform).await;
        outcome.unwrap_or_else(|| Err(LadderError::new("its worker was stopped")))
    }
}
