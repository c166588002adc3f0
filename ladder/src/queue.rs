//! The queue of tasks. Apalis delivers them, retries them, and takes them back from dead workers.
//!
//! A task can be delivered twice, so each one stores its result in a way that a repeat can't change.

use std::time::Duration;

use apalis::prelude::*;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use sqlx::postgres::PgPoolOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, FromRow, PgPool, SqlitePool};
use tokio_util::sync::CancellationToken;

use crate::error::{LadderError, Result};
use crate::ids::{EntryId, SeasonId, SubmissionId};
use crate::store::results::ResultKey;
use crate::store::{CONNECT_TIMEOUT, Database, Store};

/// The name of the queue. It holds the version of the tasks' format.
const NAME: &str = "ladder-1";
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const HEARTBEAT: Duration = Duration::from_secs(2);
/// After this many, a worker counts as dead and its task goes to another.
const MISSED_HEARTBEATS: usize = 5;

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

impl Progress {
    pub const fn word(self) -> &'static str {
        match self {
            Self::Waiting => "waiting",
            Self::Running => "running",
            Self::Done => "done",
            Self::Parked => "parked",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct QueuedOrder {
    pub task: WorkOrder,
    pub progress: Progress,
    pub priority: usize,
    pub worker: Option<String>,
    pub last_error: Option<String>,
}

#[derive(FromRow)]
struct TaskRow {
    task: String,
    status: String,
    attempts_left: i64,
    priority: i64,
    worker: Option<String>,
    last_error: Option<String>,
}

/// Does one task. It gets the number of the attempt, from 1.
pub(crate) trait Handler: Clone + Send + Sync + 'static {
    fn handle(&self, task: WorkOrder, attempt: usize) -> impl Future<Output = Result<()>> + Send;
}

#[derive(Clone)]
pub(crate) struct Queue {
    backend: QueuePool,
    /// Apalis can't look a task up by its key or remove it, so we do that in its table.
    store: Store,
}

#[derive(Clone)]
enum QueuePool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

impl Queue {
    pub async fn open(database: &Database, store: &Store) -> Result<Self> {
        let backend = match database {
            Database::Sqlite(file) => {
                // A power cut may lose the queue's last changes, which the scheduler then makes again.
                let options =
                    SqliteConnectOptions::new().filename(file).synchronous(SqliteSynchronous::Normal);
                let options = options.busy_timeout(Duration::from_secs(30));
                let pool = SqlitePoolOptions::new().max_connections(2).connect_with(options).await?;
                // `SqliteStorage::setup` would turn off syncing, and so put the whole file at risk.
                SqliteStorage::migrations().run(&pool).await.map_err(LadderError::database)?;
                QueuePool::Sqlite(pool)
            }
            Database::Postgres(url) => {
                let options = PgPoolOptions::new().max_connections(4).acquire_timeout(CONNECT_TIMEOUT);
                let pool = options.connect(url.as_str()).await?;
                PostgresStorage::setup(&pool).await.map_err(LadderError::database)?;
                QueuePool::Postgres(pool)
            }
        };
        Ok(Self { backend, store: store.clone() })
    }

    /// Adds tasks, each with its priority. The highest is delivered first.
    pub async fn push(&self, tasks: &[(WorkOrder, usize)], attempts: usize) -> Result<()> {
        let mut rows = Vec::new();
        for (task, priority) in tasks {
            let json = serde_json::to_string(task)?;
            let row = TaskBuilder::new(json.clone().into_bytes()).idempotency_key(json);
            // The earliest time, so that a wrong clock on this machine delays nothing.
            rows.push(row.priority(*priority).max_attempts(attempts).run_at_timestamp(0).build());
        }
        match &self.backend {
            QueuePool::Sqlite(pool) => {
                let mut transaction = pool.begin().await?;
                let pushed = apalis_sqlite::queries::push_tasks(&mut *transaction, NAME, &rows).await;
                pushed.map_err(LadderError::database)?;
                Ok(transaction.commit().await?)
            }
            QueuePool::Postgres(pool) => {
                let mut connection = pool.acquire().await?;
                let pushed = apalis_postgres::queries::push_tasks(&mut *connection, NAME, rows).await;
                pushed.map_err(LadderError::database)
            }
        }
    }

    /// The most urgent first.
    pub async fn tasks(&self) -> Result<Vec<QueuedOrder>> {
        let select = format!(
            "SELECT idempotency_key AS task, status, CAST(max_attempts - attempts AS BIGINT) AS attempts_left,
                CAST(priority AS BIGINT) AS priority, lock_by AS worker, last_result ->> 'Err' AS last_error
            FROM {}jobs WHERE job_type = $1 ORDER BY priority DESC",
            self.schema()
        );
        let rows: Vec<TaskRow> =
            sqlx::query_as(AssertSqlSafe(select)).bind(NAME).fetch_all(&self.store.pool).await?;
        rows.into_iter().map(QueuedOrder::try_from).collect()
    }

    /// Removes those of `tasks` that no worker holds.
    pub async fn remove(&self, tasks: &[WorkOrder]) -> Result<()> {
        let delete = format!(
            "DELETE FROM {}jobs WHERE job_type = $1 AND idempotency_key = $2 AND status NOT IN ('Queued', 'Running')",
            self.schema()
        );
        let mut transaction = self.store.pool.begin().await?;
        for task in tasks {
            let delete = sqlx::query(AssertSqlSafe(delete.as_str())).bind(NAME);
            delete.bind(serde_json::to_string(task)?).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// The names of the workers that are alive.
    pub async fn workers(&self) -> Result<Vec<String>> {
        let seconds_ago = match self.backend {
            QueuePool::Sqlite(_) => "unixepoch() - last_seen",
            QueuePool::Postgres(_) => "EXTRACT(EPOCH FROM now() - last_seen)",
        };
        let select = format!(
            "SELECT id FROM {}workers WHERE worker_type = $1 AND {seconds_ago} < {} ORDER BY id",
            self.schema(),
            HEARTBEAT.as_secs() * MISSED_HEARTBEATS as u64
        );
        Ok(sqlx::query_scalar(AssertSqlSafe(select)).bind(NAME).fetch_all(&self.store.pool).await?)
    }

    /// Gives tasks to `handler`, one at a time, until `stop` or until the database fails.
    /// A name must not be used twice: the tasks that it held would stay with it.
    pub async fn work(&self, name: &str, handler: impl Handler, stop: CancellationToken) -> Result<()> {
        let handle = move |task: WorkOrder, attempt: Attempt| {
            let handler = handler.clone();
            async move { handler.handle(task, attempt.current()).await.map_err(BoxDynError::from) }
        };
        let stopped = async move {
            stop.cancelled().await;
            Ok::<(), WorkerError>(())
        };
        // The two backends have the same methods, but no trait for them.
        macro_rules! run {
            ($storage:expr, $config:expr) => {{
                let config = $config.queue(NAME).batch_size(1);
                let config = config.heartbeat_interval(HEARTBEAT).missed_heartbeats(MISSED_HEARTBEATS);
                let backend = $storage.with_config(config).poll_with_interval(POLL_INTERVAL);
                let worker = WorkerBuilder::new(name).backend(backend).concurrency(1).catch_panic();
                worker.build(handle).run_until(stopped).boxed().await
            }};
        }
        let ended = match &self.backend {
            QueuePool::Sqlite(pool) => {
                run!(SqliteStorage::<WorkOrder>::new(pool), apalis_sqlite::Config::default())
            }
            QueuePool::Postgres(pool) => {
                run!(PostgresStorage::<WorkOrder>::new(pool), apalis_postgres::Config::default())
            }
        };
        ended.map_err(LadderError::database)
    }

    pub async fn close(&self) {
        match &self.backend {
            QueuePool::Sqlite(pool) => pool.close().await,
            QueuePool::Postgres(pool) => pool.close().await,
        }
    }

    const fn schema(&self) -> &'static str {
        match self.backend {
            QueuePool::Sqlite(_) => "",
            QueuePool::Postgres(_) => "apalis.",
        }
    }
}

impl TryFrom<TaskRow> for QueuedOrder {
    type Error = LadderError;

    fn try_from(row: TaskRow) -> Result<Self> {
        let progress = match row.status.as_str() {
            "Queued" | "Running" => Progress::Running,
            "Done" => Progress::Done,
            "Killed" => Progress::Parked,
            "Failed" if row.attempts_left <= 0 => Progress::Parked,
            _ => Progress::Waiting,
        };
        Ok(Self {
            task: serde_json::from_str(&row.task)?,
            progress,
            worker: row.worker.filter(|_| progress == Progress::Running),
            last_error: row.last_error,
            priority: row.priority as usize,
        })
    }
}
