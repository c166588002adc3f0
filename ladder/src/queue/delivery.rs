//! The worker's side of the queue: taking a task, keeping it, and reporting how it went.

use std::convert::Infallible;
use std::time::Duration;

use sqlx::AssertSqlSafe;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::{HEARTBEAT, Progress, Queue, WAITS_FOR_DISK, WorkOrder};
use crate::error::{Context, LadderError, Result};
use crate::store::{Database, storable};

/// How often an idle worker looks for a task that another process has added.
const POLL_INTERVAL: Duration = Duration::from_millis(200);
const WORKER_LOST: &str = "the worker that took this job stopped before it was done";

/// Does one task. It gets the number of the attempt, from 1.
pub(crate) trait Handler: Clone + Send + Sync + 'static {
    fn handle(self, task: WorkOrder, attempt: usize) -> impl Future<Output = Result<()>> + Send;
}

impl Queue {
    /// Gives tasks to `handler`, one at a time, until `stop` or until the database fails.
    /// A name must not be used twice: a task that it still held would stay with it.
    pub async fn work(&self, name: &str, handler: impl Handler, stop: &CancellationToken) -> Result<()> {
        self.report_alive(name).await?;
        tokio::select! {
            ended = self.deliver(name, handler, stop) => ended,
            never = self.stay_alive(name) => match never {},
        }
    }

    async fn deliver(&self, name: &str, handler: impl Handler, stop: &CancellationToken) -> Result<()> {
        while !stop.is_cancelled() {
            let added = self.added.notified();
            let Some((task, attempt)) = self.take(name).await? else {
                stop.run_until_cancelled(tokio::time::timeout(POLL_INTERVAL, added)).await;
                continue;
            };
            // As a task of its own, it can panic or block without ending the heartbeat.
            let handled =
                tokio::spawn(handler.clone().handle(serde_json::from_str(&task)?, attempt as usize));
            let outcome = AbortOnDropHandle::new(handled).await.context("the job failed").flatten();
            self.finish(name, &task, outcome.err()).await?;
        }
        Ok(())
    }

    /// The most urgent task, as JSON, with the number of this attempt.
    async fn take(&self, name: &str) -> Result<Option<(String, i64)>> {
        // SQLite has one writer at a time, so it needs no lock on the row.
        let lock = match self.store.database() {
            Database::Sqlite(_) => "",
            Database::Postgres(_) => "FOR UPDATE SKIP LOCKED",
        };
        let update = format!(
            "UPDATE queue_tasks SET progress = 'running', worker = $1, attempts = attempts + 1
            WHERE task = (
                SELECT task FROM queue_tasks WHERE progress = 'waiting'
                ORDER BY priority DESC, added_at LIMIT 1 {lock}
            ) RETURNING task, attempts"
        );
        // `fetch_optional` could return before SQLite has committed.
        Ok(sqlx::query_as(AssertSqlSafe(update)).bind(name).fetch_all(&self.pool).await?.pop())
    }

    /// Changes nothing if the task has been taken back meanwhile.
    async fn finish(&self, name: &str, task: &str, error: Option<LadderError>) -> Result<()> {
        let (progress, error) = match error {
            None => (Progress::Done, String::new()),
            Some(error) if error.is_disk_full() => {
                (Progress::Parked, format!("{WAITS_FOR_DISK}: {}", error.with_causes()))
            }
            Some(error) => (Progress::Waiting, error.with_causes()),
        };
        let update = "UPDATE queue_tasks SET worker = NULL, last_error = NULLIF($4, ''),
                progress = CASE WHEN $3 = 'waiting' AND attempts >= max_attempts THEN 'parked' ELSE $3 END
            WHERE task = $1 AND worker = $2";
        let update = sqlx::query(update).bind(task).bind(name).bind(progress.word()).bind(storable(&error));
        update.execute(&self.pool).await?;
        Ok(())
    }

    /// A task goes on while the database is away, since its result may still be wanted.
    async fn stay_alive(&self, name: &str) -> Infallible {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            if let Err(error) = self.report_alive(name).await {
                tracing::warn!(error = error.with_causes(), "a worker can't report that it is alive");
            }
        }
    }

    /// Also takes back the tasks of the workers that are dead.
    async fn report_alive(&self, name: &str) -> Result<()> {
        let upsert = format!(
            "INSERT INTO queue_workers VALUES ($1, {}) ON CONFLICT (name) DO UPDATE SET last_seen = excluded.last_seen",
            self.now()
        );
        sqlx::query(AssertSqlSafe(upsert)).bind(name).execute(&self.pool).await?;
        let take_back = format!(
            "UPDATE queue_tasks SET worker = NULL, last_error = $1,
                progress = CASE WHEN attempts >= max_attempts THEN 'parked' ELSE 'waiting' END
            WHERE progress = 'running' AND worker NOT IN ({})",
            self.select_living_workers()
        );
        sqlx::query(AssertSqlSafe(take_back)).bind(WORKER_LOST).execute(&self.pool).await?;
        Ok(())
    }
}
