//! Keeps a second site off a database. It would replace the workers' settings, and feed the same queue.
//!
//! The system or PostgreSQL releases the lock when the site ends, even after `kill -9`.

use std::fs::{File, TryLockError};
use std::time::Duration;

use sqlx::{Connection, Executor, PgConnection};

use super::{CONNECT_TIMEOUT, Database, Store};
use crate::error::{Context, LadderError, Result};
use crate::secret;

/// "labyrint" in ASCII. Any number would do that no other program locks.
const ADVISORY_KEY: i64 = 0x6c61_6279_7269_6e74;
/// With these, PostgreSQL notices within 25 s that the site's machine is gone.
const KEEP_ALIVE: &str =
    "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3";
/// A site that has just been killed can hold the lock a moment longer.
const ATTEMPTS: u32 = 20;
const PAUSE_BETWEEN_ATTEMPTS: Duration = Duration::from_millis(100);
const CHECK_INTERVAL: Duration = Duration::from_secs(1);

pub(crate) struct SiteLock {
    store: Store,
    held: Held,
    /// Tells this start of the site from any other.
    id: String,
}

enum Held {
    File { _file: File },
    Session(PgConnection),
}

impl SiteLock {
    /// Takes the lock, and then brings the tables up to date.
    pub async fn take_and_migrate(store: &Store) -> Result<Self> {
        for _ in 0..ATTEMPTS {
            if let Some(held) = try_lock(&store.database).await? {
                store.migrate(super::LATEST_VERSION).await?;
                let id = secret::token();
                store.set_fact("site", &id).await?;
                return Ok(Self { store: store.clone(), held, id });
            }
            tokio::time::sleep(PAUSE_BETWEEN_ATTEMPTS).await;
        }
        Err(LadderError::new(format!(
            "another site is already running on {}. Stop it first, or add workers to it with `arena worker`",
            store.database
        )))
    }

    /// Takes the lock again whenever PostgreSQL restarts. Returns only if another site was quicker.
    pub async fn keep(mut self) -> LadderError {
        loop {
            tokio::time::sleep(CHECK_INTERVAL).await;
            let Held::Session(session) = &mut self.held else { continue };
            if let Ok(Err(_)) = tokio::time::timeout(CONNECT_TIMEOUT, session.ping()).await
                && let Ok(Some(held)) = try_lock(&self.store.database).await
            {
                self.held = held;
            }
            if let Ok(Some(id)) = self.store.fact("site").await
                && id != self.id
            {
                let database = &self.store.database;
                return LadderError::new(format!(
                    "another site has started on {database}, so this one stops"
                ));
            }
        }
    }
}

/// None if another site holds it.
async fn try_lock(database: &Database) -> Result<Option<Held>> {
    match database {
        Database::Sqlite(file) => {
            let path = file.canonicalize().map_err(LadderError::at(file))?.with_extension("lock");
            let file = File::create(&path).map_err(LadderError::at(&path))?;
            match file.try_lock() {
                Ok(()) => Ok(Some(Held::File { _file: file })),
                Err(TryLockError::WouldBlock) => Ok(None),
                Err(TryLockError::Error(error)) => Err(LadderError::at(&path)(error)),
            }
        }
        Database::Postgres(url) => {
            let connected = tokio::time::timeout(CONNECT_TIMEOUT, PgConnection::connect(url.as_str())).await;
            let mut session = connected.context(format!("{database} does not answer"))??;
            session.execute(KEEP_ALIVE).await?;
            let lock = sqlx::query_scalar("SELECT pg_try_advisory_lock($1)").bind(ADVISORY_KEY);
            let is_ours: bool = lock.fetch_one(&mut session).await?;
            Ok(is_ours.then_some(Held::Session(session)))
        }
    }
}
