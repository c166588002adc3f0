//! Browser sessions, for tower-sessions. Each row names its account, so that it ends with it.

use std::collections::HashMap;

use async_trait::async_trait;
use serde::Deserialize;
use serde_json::Value;
use time::OffsetDateTime;
use tower_sessions::session::{Id, Record};
use tower_sessions::{SessionStore, session_store};

use super::Store;
use crate::clock;
use crate::error::{Context, LadderError, Result};
use crate::ids::AccountId;
use crate::secret::sha256;

/// What axum-login keeps in a session.
#[derive(Deserialize)]
struct SignIn {
    user_id: AccountId,
    /// The hash of the password at that time.
    auth_hash: Vec<u8>,
}

impl SignIn {
    fn of(data: &HashMap<String, Value>) -> Option<Self> {
        Self::deserialize(data.get("axum-login.data")?).ok()
    }
}

impl Store {
    pub async fn session_expiry(&self, id: &Id) -> Result<Option<i64>> {
        let select = sqlx::query_scalar("SELECT expires_at FROM sessions WHERE hash = $1");
        Ok(select.bind(hash(id)).fetch_optional(&self.pool).await?)
    }

    /// Gives sessions of the first release their account. Deletes those whose password or account is gone.
    pub async fn adopt_old_sessions(&self) -> Result<()> {
        let select = sqlx::query_as("SELECT hash, data FROM sessions WHERE account IS NULL");
        let sessions: Vec<(String, String)> = select.fetch_all(&self.pool).await?;
        let mut change = self.change().await?;
        for (hash, data) in sessions {
            let Some(sign_in) = SignIn::of(&serde_json::from_str(&data)?) else { continue };
            let account = self.account(sign_in.user_id).await?;
            let statement =
                if account.is_some_and(|account| account.password_hash.as_bytes() == sign_in.auth_hash) {
                    sqlx::query("UPDATE sessions SET account = $2 WHERE hash = $1")
                        .bind(hash)
                        .bind(sign_in.user_id)
                } else {
                    sqlx::query("DELETE FROM sessions WHERE hash = $1").bind(hash)
                };
            statement.execute(change.connection()).await?;
        }
        change.commit().await
    }

    /// `statement` gets the record's hash, data, expiry and account.
    async fn write_session(&self, statement: &'static str, record: &Record) -> Result<()> {
        let statement =
            sqlx::query(statement).bind(hash(&record.id)).bind(serde_json::to_string(&record.data)?);
        let account = SignIn::of(&record.data).map(|sign_in| sign_in.user_id);
        self.write(statement.bind(record.expiry_date.unix_timestamp()).bind(account)).await
    }

    async fn read_session(&self, id: &Id) -> Result<Option<Record>> {
        let select =
            sqlx::query_as("SELECT data, expires_at FROM sessions WHERE hash = $1 AND expires_at > $2");
        let row: Option<(String, i64)> =
            select.bind(hash(id)).bind(clock::now()).fetch_optional(&self.pool).await?;
        let Some((data, expires_at)) = row else { return Ok(None) };
        let expiry_date = OffsetDateTime::from_unix_timestamp(expires_at).context("a session is damaged")?;
        Ok(Some(Record { id: *id, data: serde_json::from_str(&data)?, expiry_date }))
    }
}

#[async_trait]
impl SessionStore for Store {
    async fn create(&self, record: &mut Record) -> session_store::Result<()> {
        self.write(sqlx::query("DELETE FROM sessions WHERE expires_at <= $1").bind(clock::now())).await?;
        // The record can still have the id of a session that has just ended. A new one has 128 random bits.
        record.id = Id::default();
        Ok(self.write_session("INSERT INTO sessions VALUES ($1, $2, $3, $4)", record).await?)
    }

    /// A session that has ended while the request was answered stays ended.
    async fn save(&self, record: &Record) -> session_store::Result<()> {
        let update = "UPDATE sessions SET data = $2, expires_at = $3, account = $4 WHERE hash = $1";
        Ok(self.write_session(update, record).await?)
    }

    async fn load(&self, id: &Id) -> session_store::Result<Option<Record>> {
        Ok(self.read_session(id).await?)
    }

    async fn delete(&self, id: &Id) -> session_store::Result<()> {
        Ok(self.write(sqlx::query("DELETE FROM sessions WHERE hash = $1").bind(hash(id))).await?)
    }
}

fn hash(id: &Id) -> String {
    sha256(id.to_string())
}

impl From<LadderError> for session_store::Error {
    fn from(error: LadderError) -> Self {
        Self::Backend(error.with_causes())
    }
}
