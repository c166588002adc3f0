//! Practice runs. They do not raise the revision, since that would have everyone ranked again.

use labyrinth_rules::Role;

use super::{Change, Flag, Store, entries};
use crate::clock;
use crate::error::Result;
use crate::ids::{AccountId, RunId};
use crate::runs::{Report, RunCosts};

/// How many of an account's runs are kept.
const KEPT_RUNS: i64 = 20;
/// How many of an account's runs may wait or play at once.
const MAX_OPEN_RUNS: i64 = 2;
/// After this many seconds, nobody is waiting for a run any more.
const MAX_WAIT: i64 = 15 * 60;

pub(crate) struct StoredRun {
    pub account: AccountId,
    pub role: Role,
    pub has_begun: bool,
    /// None until it is over.
    pub report: Option<Report>,
}

impl Store {
    /// Returns None, and stores nothing, if the account has too many runs that are not over.
    pub async fn create_run(
        &self,
        account: AccountId,
        role: Role,
        archive: Vec<u8>,
    ) -> Result<Option<RunId>> {
        let turn = self.turn_to_write().await?;
        let mut change = Change { transaction: self.pool.begin().await?, revision: 0, _turn: turn };
        let id = RunId(change.next_id("runs").await?);
        let count = sqlx::query_scalar("SELECT COUNT(*) FROM runs WHERE account = $1 AND report IS NULL");
        let open: i64 = count.bind(account).fetch_one(change.connection()).await?;
        if open >= MAX_OPEN_RUNS {
            return Ok(None);
        }
        let insert = "INSERT INTO runs (id, account, role, created_at, archive) VALUES ($1, $2, $3, $4, $5)";
        let insert = sqlx::query(insert).bind(id).bind(account).bind(role.word()).bind(clock::now());
        insert.bind(archive).execute(change.connection()).await?;
        // The last run with costs stays, however many have failed since: the next one is compared with it.
        let delete = "DELETE FROM runs WHERE account = $1
            AND id NOT IN (SELECT id FROM runs WHERE account = $1 ORDER BY id DESC LIMIT $2)
            AND id NOT IN (SELECT MAX(id) FROM runs WHERE account = $1 AND costs IS NOT NULL GROUP BY role)";
        sqlx::query(delete).bind(account).bind(KEPT_RUNS).execute(change.connection()).await?;
        change.commit().await?;
        Ok(Some(id))
    }

    pub async fn run(&self, id: RunId) -> Result<Option<StoredRun>> {
        let select = sqlx::query_as("SELECT account, role, has_begun, report FROM runs WHERE id = $1");
        let row: Option<(AccountId, String, Flag, Option<String>)> =
            select.bind(id).fetch_optional(&self.pool).await?;
        let Some((account, role, has_begun, report)) = row else { return Ok(None) };
        let report = report.as_deref().map(serde_json::from_str).transpose()?;
        Ok(Some(StoredRun { account, role: entries::role(&role)?, has_begun: has_begun.into(), report }))
    }

    /// Those that are not over, the oldest first.
    pub async fn open_runs(&self) -> Result<Vec<(RunId, AccountId)>> {
        let select = sqlx::query_as("SELECT id, account FROM runs WHERE report IS NULL ORDER BY id");
        Ok(select.fetch_all(&self.pool).await?)
    }

    /// Notes that a worker has taken the run, and returns its code. There is none if the run is over.
    pub async fn begin_run(&self, id: RunId) -> Result<Option<Vec<u8>>> {
        self.write(sqlx::query("UPDATE runs SET has_begun = 1 WHERE id = $1").bind(id)).await?;
        let select = sqlx::query_scalar("SELECT archive FROM runs WHERE id = $1 AND report IS NULL");
        Ok(select.bind(id).fetch_optional(&self.pool).await?)
    }

    /// A repeat changes nothing.
    pub async fn finish_run(&self, id: RunId, report: &Report, costs: Option<&RunCosts>) -> Result<()> {
        let update =
            "UPDATE runs SET report = $2, costs = $3, archive = NULL WHERE id = $1 AND report IS NULL";
        let update = sqlx::query(update).bind(id).bind(serde_json::to_string(report)?);
        self.write(update.bind(costs.map(serde_json::to_string).transpose()?)).await
    }

    /// The last run of the same account and role before `id` that has met every opponent.
    pub async fn run_before(&self, id: RunId) -> Result<Option<(RunId, RunCosts)>> {
        let select = "SELECT earlier.id, earlier.costs FROM runs earlier
            JOIN runs later ON later.account = earlier.account AND later.role = earlier.role
            WHERE later.id = $1 AND earlier.id < $1 AND earlier.costs IS NOT NULL ORDER BY earlier.id DESC LIMIT 1";
        let row: Option<(RunId, String)> = sqlx::query_as(select).bind(id).fetch_optional(&self.pool).await?;
        let Some((earlier, costs)) = row else { return Ok(None) };
        Ok(Some((earlier, serde_json::from_str(&costs)?)))
    }

    /// Ends the runs that no worker has finished in time, so that their accounts can begin new ones.
    pub async fn give_up_old_runs(&self) -> Result<()> {
        let select = sqlx::query_scalar("SELECT id FROM runs WHERE report IS NULL AND created_at < $1");
        let old: Vec<RunId> = select.bind(clock::now() - MAX_WAIT).fetch_all(&self.pool).await?;
        for id in old {
            let message = "No worker has played it. This is not your code's fault: run it again later.";
            self.finish_run(id, &Report::failed(message.to_owned(), "", &[]), None).await?;
        }
        Ok(())
    }
}
