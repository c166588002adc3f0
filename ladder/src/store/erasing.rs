//! Removes deleted text from SQLite's files.
//!
//! `secure_delete` overwrites it in the pages, but older copies of those pages stay in the journal.
//! PostgreSQL reuses the space in its own time, and offers nothing more.

use std::sync::atomic::Ordering;

use sqlx::{Connection, Executor};

use super::{Database, Store};
use crate::error::Result;

impl Store {
    /// Empties the journal. If a reader still needs it, [`Self::finish_erasing`] tries again.
    pub(super) async fn erase_deleted(&self) {
        self.must_erase.store(true, Ordering::SeqCst);
        if let Err(error) = self.finish_erasing().await {
            tracing::warn!(error = error.with_causes(), "deleted text will be erased later");
        }
    }

    pub async fn finish_erasing(&self) -> Result<()> {
        if !matches!(*self.database, Database::Sqlite(_)) || !self.must_erase.load(Ordering::SeqCst) {
            return Ok(());
        }
        let _turn = self.turn_to_write().await?;
        // Nobody can write while this waits for readers, such as a backup. So it does not wait long.
        let mut connection = self.pool.acquire().await?.detach();
        connection.execute("PRAGMA busy_timeout = 500").await?;
        let checkpoint = sqlx::query_scalar("PRAGMA wal_checkpoint(TRUNCATE)");
        let is_busy: i64 = checkpoint.fetch_one(&mut connection).await?;
        self.must_erase.store(is_busy != 0, Ordering::SeqCst);
        Ok(connection.close().await?)
    }

    /// The first release left deleted text in the file's free space. This rewrites such a file, once.
    pub async fn erase_old_leftovers(&self) -> Result<()> {
        if matches!(*self.database, Database::Sqlite(_)) && self.fact("is_erased").await?.is_none() {
            self.pool.execute("VACUUM").await?;
            self.set_fact("is_erased", "1").await?;
        }
        // The last site may have been killed right after it deleted something.
        self.erase_deleted().await;
        Ok(())
    }
}
