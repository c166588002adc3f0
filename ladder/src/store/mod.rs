//! The database. One set of statements serves SQLite and PostgreSQL.

pub(crate) mod accounts;
pub(crate) mod assignments;
pub(crate) mod boards;
pub(crate) mod careers;
pub(crate) mod courses;
mod deleting;
pub(crate) mod entries;
mod erasing;
mod facts;
pub(crate) mod languages;
mod location;
pub(crate) mod notes;
mod quota;
pub(crate) mod ranks;
pub(crate) mod results;
mod rows;
pub(crate) mod runs;
mod schema;
pub(crate) mod seasons;
mod sessions;
mod site_lock;
pub(crate) mod students;
mod submissions;
pub(crate) mod tokens;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use sqlx::any::AnyArguments;
use sqlx::query::Query;
use sqlx::{Any, AnyConnection, AnyPool, Transaction};
use tokio::sync::{Mutex, OwnedMutexGuard};

pub(crate) use location::Database;
pub use location::Location;
use rows::{Flag, json};
pub(crate) use rows::{flag, stored_as_integer, stored_as_row, stored_as_word};
use schema::LATEST_VERSION;
pub(crate) use schema::tables;
pub(crate) use site_lock::SiteLock;

use crate::error::{LadderError, Result};
use crate::life::Refusal;

const MAX_CONNECTIONS: u32 = 8;
pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a write waits for the one before it.
const WRITE_TIMEOUT: Duration = Duration::from_secs(30);
/// PostgreSQL ends a transaction whose client is silent this long, which frees its locks.
pub(crate) const FROZEN_TRANSACTION_SECONDS: u64 = 10;

/// What a transition gave, or why the model refused it. The outer error is the database's.
pub(crate) type Outcome<T = ()> = Result<Result<T, Refusal>>;

#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub pool: AnyPool,
    database: Arc<Database>,
    /// Writes wait here in order. Waiting in the database, they would take every connection from the readers.
    turn: Arc<Mutex<()>>,
    /// Whether deleted text may still be in SQLite's journal.
    must_erase: Arc<AtomicBool>,
}

/// A transaction that changes what the scheduler reads.
pub(crate) struct Change {
    transaction: Transaction<'static, Any>,
    pub revision: i64,
    _turn: OwnedMutexGuard<()>,
}

impl Store {
    /// Connects without changing the tables.
    pub async fn connect(database: &Database) -> Result<Self> {
        let pool = database.connect(MAX_CONNECTIONS, database.connection_setup()).await?;
        Ok(Self {
            pool,
            database: Arc::new(database.clone()),
            turn: Arc::default(),
            must_erase: Arc::default(),
        })
    }

    pub fn database(&self) -> &Database {
        &self.database
    }

    async fn turn_to_write(&self) -> Result<OwnedMutexGuard<()>> {
        let turn = tokio::time::timeout(WRITE_TIMEOUT, self.turn.clone().lock_owned()).await;
        turn.map_err(|_| LadderError::new("the database is locked"))
    }

    /// For a write that the scheduler need not see.
    async fn write(&self, statement: Query<'_, Any, AnyArguments>) -> Result<()> {
        let _turn = self.turn_to_write().await?;
        statement.execute(&self.pool).await?;
        Ok(())
    }

    /// Begins by raising the revision. That locks its row, so changes run one after another, and
    /// a reader that has seen one revision has seen all earlier ones.
    pub async fn change(&self) -> Result<Change> {
        let turn = self.turn_to_write().await?;
        let mut change = Change { transaction: self.pool.begin().await?, revision: 0, _turn: turn };
        change.revision = change.next_id("revision").await?;
        Ok(change)
    }

    pub async fn revision(&self) -> Result<i64> {
        let select = sqlx::query_scalar("SELECT value FROM counters WHERE name = 'revision'");
        Ok(select.fetch_optional(&self.pool).await?.unwrap_or(0))
    }
}

impl Change {
    pub fn connection(&mut self) -> &mut AnyConnection {
        &mut self.transaction
    }

    /// An id that has never been used in `table`, not even by a deleted row.
    async fn next_id(&mut self, table: &str) -> Result<i64> {
        let upsert = "INSERT INTO counters VALUES ($1, 1)
            ON CONFLICT (name) DO UPDATE SET value = counters.value + 1 RETURNING value";
        Ok(sqlx::query_scalar(upsert).bind(table).fetch_one(self.connection()).await?)
    }

    pub async fn commit(self) -> Result<()> {
        Ok(self.transaction.commit().await?)
    }
}

/// PostgreSQL refuses the NUL character, which a bot can print.
pub(crate) fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
