//! The queue of tasks. Apalis delivers them, retries them, and takes them back from dead workers.
//!
//! A task can be delivered twice, so each one stores its result in a way that a repeat can't change.
//!
//! We use apalis's API to add and to deliver tasks, and its tables for the rest. The API can't remove a
//! task or a worker. It lists tasks one status at a time and without their errors, so a task that moves
//! meanwhile is missed. It lists only 100 workers, and not by the database's clock.

use std::time::Duration;

use apalis::prelude::*;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use futures_util::FutureExt;
use serde::{Deserialize, Serialize};
use sqlx::pool::PoolOptions;
use sqlx::postgres::PgPoolOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{AssertSqlSafe, Executor, FromRow, PgPool, SqlitePool};
use tokio_util::sync::CancellationToken;

use crate::error::{Context, LadderError, Result};
use crate::ids::{EntryId, RunId, SeasonId, SubmissionId};
use crate::store::results::ResultKey;
use crate::store::{CONNECT_TIMEOUT, Database, Store};

/// The name of the queue. It holds the version of the tasks' format.
const NAME: &str = "ladder-1";
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const HEARTBEAT: Duration = Duration::from_secs(2);
/// After this many, a worker counts as dead and its task goes to another.
const MISSED_HEARTBEATS: usize = 5;
/// A dead worker's row is removed after this long.
const FORGET_WORKER_SECONDS: u64 = 60 * 60;
/// The start of the error of a job that is parked only until there is space.
const WAITS_FOR_DISK: &str = "Waiting for disk space";
/// As `server_version_num` gives it.
const FIRST_POSTGRES: i64 = 130_000;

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

impl QueuedOrder {
    /// Shows it as waiting if its worker is not among those that are alive. The queue itself takes it
    /// back only when another worker comes.
    pub fn release_unless_held_by(&mut self, workers: &[String]) {
        if self.worker.take_if(|worker| !workers.contains(worker)).is_some() {
            self.progress = Progress::Waiting;
        }
    }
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
    store: Store,
}

#[derive(Clone)]
enum QueuePool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

/// Refuses a PostgreSQL that apalis can't use, before anything is written to it.
pub(crate) async fn check_database(store: &Store) -> Result<()> {
    let database @ Database::Postgres(_) = store.database() else { return Ok(()) };
    let select = sqlx::query_scalar("SELECT CAST(current_setting('server_version_num') AS BIGINT)");
    let version: i64 = select.fetch_one(&store.pool).await?;
    if version < FIRST_POSTGRES {
        let (found, needed) = (version / 10_000, FIRST_POSTGRES / 10_000);
        return Err(LadderError::new(format!(
            "{database} runs on PostgreSQL {found}: use {needed} or later"
        )));
    }
    Ok(())
}

impl Queue {
    pub async fn open(store: &Store) -> Result<Self> {
        let setup = store.database().connection_setup();
        let backend = match store.database() {
            Database::Sqlite(file) => {
                // A power cut may lose the queue's last changes, which the scheduler then makes again.
                let options =
                    SqliteConnectOptions::new().filename(file).synchronous(SqliteSynchronous::Normal);
                let pool = with_setup(SqlitePoolOptions::new(), setup).max_connections(2);
                let pool = pool.connect_with(options).await?;
                // `SqliteStorage::setup` would turn off syncing, and so put the whole file at risk.
                SqliteStorage::migrations().run(&pool).await.map_err(LadderError::database)?;
                QueuePool::Sqlite(pool)
            }
            Database::Postgres(url) => {
                let options = PgPoolOptions::new().max_connections(4).acquire_timeout(CONNECT_TIMEOUT);
                let pool = with_setup(options, setup).connect(url.as_str()).await?;
                PostgresStorage::setup(&pool).await.context(
                    "can't set up the queue, which needs the extensions pgcrypto and hstore. Install \
                    PostgreSQL's contrib package, and make the ladder's user the owner of the database",
                )?;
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
        let select = format!(
            "SELECT id FROM {}workers WHERE worker_type = $1 AND {} < {} ORDER BY id",
            self.schema(),
            self.seconds_since_heartbeat(),
            HEARTBEAT.as_secs() * MISSED_HEARTBEATS as u64
        );
        Ok(sqlx::query_scalar(AssertSqlSafe(select)).bind(NAME).fetch_all(&self.store.pool).await?)
    }

    /// Each start of a worker adds a row. One that a task still names stays.
    pub async fn forget_dead_workers(&self) -> Result<()> {
        let (schema, seconds) = (self.schema(), self.seconds_since_heartbeat());
        let delete = format!(
            "DELETE FROM {schema}workers WHERE worker_type = $1 AND {seconds} > {FORGET_WORKER_SECONDS}
                AND id NOT IN (SELECT lock_by FROM {schema}jobs WHERE lock_by IS NOT NULL)"
        );
        sqlx::query(AssertSqlSafe(delete)).bind(NAME).execute(&self.store.pool).await?;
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

    /// Gives tasks to `handler`, one at a time, until `stop` or until the database fails.
    /// A name must not be used twice: the tasks that it held would stay with it.
    pub async fn work(&self, name: &str, handler: impl Handler, stop: CancellationToken) -> Result<()> {
        let handle = move |task: WorkOrder, attempt: Attempt| {
            let handler = handler.clone();
            async move { handler.handle(task, attempt.current()).await.map_err(|error| queue_error(&error)) }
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

    const fn seconds_since_heartbeat(&self) -> &'static str {
        match self.backend {
            QueuePool::Sqlite(_) => "unixepoch() - last_seen",
            QueuePool::Postgres(_) => "EXTRACT(EPOCH FROM now() - last_seen)",
        }
    }

    const fn schema(&self) -> &'static str {
        match self.backend {
            QueuePool::Sqlite(_) => "",
            QueuePool::Postgres(_) => "apalis.",
        }
    }
}

/// Makes each new connection of a pool run the statements in `setup`.
fn with_setup<D: sqlx::Database>(options: PoolOptions<D>, setup: String) -> PoolOptions<D>
where
    for<'c> &'c mut D::Connection: Executor<'c>,
{
    options.after_connect(move |connection, _| {
        let setup = AssertSqlSafe(setup.clone());
        Box::pin(async move { connection.execute(setup).await.map(drop) })
    })
}

/// What the queue keeps of a failure, and shows to the organiser.
fn queue_error(error: &LadderError) -> BoxDynError {
    let text = error.with_causes();
    if error.is_disk_full() {
        AbortError::new(format!("{WAITS_FOR_DISK}: {text}")).into()
    } else {
        text.into()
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
            last_error: row.last_error.map(|error| error.trim_start_matches("AbortError: ").to_owned()),
            priority: row.priority as usize,
        })
    }
}
