//! Browser sessions, for tower-sessions.

use async_trait::async_trait;
use time::OffsetDateTime;
use tower_sessions::SessionStore;
use tower_sessions::session::{Id, Record};
use tower_sessions::session_store::{Error, Result};

use super::Store;
use crate::clock;
use crate::secret::sha256;

#[async_trait]
impl SessionStore for Store {
    async fn create(&self, record: &mut Record) -> Result<()> {
        let expired = sqlx::query("DELETE FROM sessions WHERE expires_at <= $1").bind(clock::now());
        expired.execute(&self.pool).await.map_err(failure)?;
        // The record can still have the id of a session that has just ended. A new one has 128 random bits.
        record.id = Id::default();
        self.save(record).await
    }

    async fn save(&self, record: &Record) -> Result<()> {
        let upsert = "INSERT INTO sessions VALUES ($1, $2, $3)
            ON CONFLICT (hash) DO UPDATE SET data = $2, expires_at = $3";
        let data = serde_json::to_string(&record.data).map_err(failure)?;
        let upsert = sqlx::query(upsert).bind(hash(&record.id)).bind(data);
        upsert.bind(record.expiry_date.unix_timestamp()).execute(&self.pool).await.map_err(failure)?;
        Ok(())
    }

    async fn load(&self, id: &Id) -> Result<Option<Record>> {
        let select =
            sqlx::query_as("SELECT data, expires_at FROM sessions WHERE hash = $1 AND expires_at > $2");
        let row: Option<(String, i64)> =
            select.bind(hash(id)).bind(clock::now()).fetch_optional(&self.pool).await.map_err(failure)?;
        let Some((data, expires_at)) = row else { return Ok(None) };
        Ok(Some(Record {
            id: *id,
            data: serde_json::from_str(&data).map_err(failure)?,
            expiry_date: OffsetDateTime::from_unix_timestamp(expires_at).map_err(failure)?,
        }))
    }

    async fn delete(&self, id: &Id) -> Result<()> {
        let delete = sqlx::query("DELETE FROM sessions WHERE hash = $1").bind(hash(id));
        delete.execute(&self.pool).await.map_err(failure)?;
        Ok(())
    }
}

fn hash(id: &Id) -> String {
    sha256(id.to_string())
}

fn failure(cause: impl ToString) -> Error {
    Error::Backend(cause.to_string())
}
