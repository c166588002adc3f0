//! The queue of tasks: two tables in the ladder's database.
//!
//! A task that fails is tried again, and a dead worker's task goes to another. So a task can be delivered
//! twice, and each one stores its result in a way that a repeat can't change.

mod delivery;

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use sqlx::{AnyPool, AssertSqlSafe};
use tokio::sync::Notify;

pub(crate) use delivery::Handler;

use crate::error::Result;
use crate::ids::{EntryId, RunId, SeasonId, SubmissionId};
use crate::store::results::ResultKey;
use crate::store::{Database, Store, stored_as_word};

pub(crate) const TABLES: [&str; 2] = ["queue_tasks", "queue_workers"];
const MAX_CONNECTIONS: u32 = 4;
const HEARTBEAT: Duration = Duration::from_secs(2);
/// A worker that has been silent this long counts as dead.
const DEAD_WORKER_SECONDS: u64 = 5 * HEARTBEAT.as_secs();
/// A dead worker's row is removed after this long.
const FORGET_WORKER_SECONDS: u64 = 60 * 60;
/// The start of the error of a job that is parked only until there is space.
const WAITS_FOR_DISK: &str = "Waiting for disk space";

/// One piece of work for one worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WorkOrder {
    /// Fetch, build and check.
    Prepare { submission: SubmissionId },
    /// Play a ranked pairing or an audit.
    Play(ResultKey),
    /// Play the games whose replays and logs are shown.
    Practise { entry: EntryId },
    /// Build and play a practice run.
    Run { run: RunId },
    /// Rank a final whose games are all played.
    Conclude { season: SeasonId },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Progress {
    Waiting,
    Running,
    Done,
    /// It has failed too often, and waits for the organiser.
    Parked,
}

stored_as_word!(Progress { Waiting = "waiting", Running = "running", Done = "done", Parked = "parked" });

#[derive(Clone, Debug)]
pub(crate) struct QueuedOrder {
    pub task: WorkOrder,
    pub progress: Progress,
    pub priority: usize,
    pub worker: Option<String>,
    pub last_error: Option<String>,
}

impl QueuedOrder {
    /// Shows it as waiting if its worker is not among those that are alive. The queue itself takes it
    /// back only when another worker comes.
    pub fn release_unless_held_by(&mut self, workers: &[String]) {
        if self.worker.take_if(|worker| !workers.contains(worker)).is_some() {
            self.progress = Progress::Waiting;
        }
    }
}

#[derive(Clone)]
pub(crate) struct Queue {
    store: Store,
    /// For writes. While they wait for a lock, they take no connection from the site.
    pool: AnyPool,
    /// Wakes the idle workers of this process.
    added: Arc<Notify>,
}

impl Queue {
    pub async fn open(store: &Store) -> Result<Self> {
        let mut setup = store.database().connection_setup();
        if let Database::Sqlite(_) = store.database() {
            // A power cut may lose the queue's last changes, which the scheduler then makes again.
            setup += "; PRAGMA synchronous = NORMAL";
        }
        let pool = store.database().connect(MAX_CONNECTIONS, setup).await?;
        Ok(Self { store: store.clone(), pool, added: Arc::default() })
    }

    /// Adds tasks, each with its priority. The highest is delivered first. A task that is there stays as it is.
    pub async fn push(&self, tasks: &[(WorkOrder, usize)], attempts: usize) -> Result<()> {
        let insert = format!(
            "INSERT INTO queue_tasks (task, priority, max_attempts, added_at) VALUES ($1, $2, $3, {})
            ON CONFLICT (task) DO NOTHING",
            self.now()
        );
        let mut transaction = self.pool.begin().await?;
        for (task, priority) in tasks {
            let insert = sqlx::query(AssertSqlSafe(insert.as_str())).bind(serde_json::to_string(task)?);
            insert.bind(*priority as i64).bind(attempts as i64).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        self.added.notify_waiters();
        Ok(())
    }

    /// The most urgent first.
    pub async fn tasks(&self) -> Result<Vec<QueuedOrder>> {
        let select = "SELECT task, progress, priority, worker, last_error FROM queue_tasks
            ORDER BY priority DESC, added_at";
        let rows: Vec<(String, String, i64, _, _)> =
            sqlx::query_as(select).fetch_all(&self.store.pool).await?;
        let mut tasks = Vec::new();
        for (task, progress, priority, worker, last_error) in rows {
            let (task, progress) = (serde_json::from_str(&task)?, progress.try_into()?);
            tasks.push(QueuedOrder { task, progress, priority: priority as usize, worker, last_error });
        }
        Ok(tasks)
    }

    /// Removes those of `tasks` that no worker holds.
    pub async fn remove(&self, tasks: &[WorkOrder]) -> Result<()> {
        let mut transaction = self.pool.begin().await?;
        for task in tasks {
            let delete = sqlx::query("DELETE FROM queue_tasks WHERE task = $1 AND progress != 'running'");
            delete.bind(serde_json::to_string(task)?).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// The names of the workers that are alive.
    pub async fn workers(&self) -> Result<Vec<String>> {
        let select = format!("{} ORDER BY name", self.select_living_workers());
        Ok(sqlx::query_scalar(AssertSqlSafe(select)).fetch_all(&self.store.pool).await?)
    }

    /// Each start of a worker adds a row.
    pub async fn forget_dead_workers(&self) -> Result<()> {
        let delete =
            format!("DELETE FROM queue_workers WHERE {} - last_seen > {FORGET_WORKER_SECONDS}", self.now());
        sqlx::query(AssertSqlSafe(delete)).execute(&self.pool).await?;
        Ok(())
    }

    /// Takes the jobs that found a disk full out of the queue. The scheduler then adds them again.
    pub async fn release_jobs_that_wait_for_disk(&self) -> Result<()> {
        let mut waiting = Vec::new();
        for queued in self.tasks().await? {
            if queued.last_error.is_some_and(|error| error.starts_with(WAITS_FOR_DISK)) {
                waiting.push(queued.task);
            }
        }
        self.remove(&waiting).await
    }

    pub async fn close(&self) {
        self.pool.close().await;
    }

    fn select_living_workers(&self) -> String {
        format!("SELECT name FROM queue_workers WHERE {} - last_seen < {DEAD_WORKER_SECONDS}", self.now())
    }

    /// The database's clock in seconds, since those of the workers' machines may differ.
    fn now(&self) -> &'static str {
        match self.store.database() {
            Database::Sqlite(_) => "unixepoch()",
            Database::Postgres(_) => "CAST(EXTRACT(EPOCH FROM now()) AS BIGINT)",
        }
    }
}
