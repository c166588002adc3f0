//! The database. One set of statements serves SQLite and PostgreSQL.

pub(crate) mod accounts;
pub(crate) mod boards;
pub(crate) mod entries;
mod location;
pub(crate) mod ranks;
pub(crate) mod results;
pub(crate) mod seasons;
mod sessions;
pub(crate) mod submissions;

use std::time::Duration;

use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{Any, AnyConnection, AnyPool, Executor, SqlSafeStr, Transaction};

pub(crate) use location::Database;
pub use location::Location;

use crate::error::{LadderError, Result};
use crate::settings::Settings;

/// A released migration never changes.
const MIGRATIONS: [&str; 1] = [include_str!("../../migrations/0001_ladder.sql")];
const MAX_CONNECTIONS: u32 = 8;
pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

/// Gives an enum `word()`, and the conversion that reads it from a row.
macro_rules! stored_as_word {
    ($name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        impl $name {
            pub const fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }
        }

        impl TryFrom<String> for $name {
            type Error = $crate::error::LadderError;

            fn try_from(word: String) -> Result<Self, Self::Error> {
                match word.as_str() {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(Self::Error::new(format!("{word:?} is no {}", stringify!($name)))),
                }
            }
        }
    };
}
pub(crate) use stored_as_word;

/// A 0 or 1 in a row. The two databases have no boolean in common.
#[derive(sqlx::Type)]
#[sqlx(transparent)]
pub(crate) struct Flag(i64);

impl From<Flag> for bool {
    fn from(flag: Flag) -> Self {
        flag.0 != 0
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Store {
    pub pool: AnyPool,
}

/// A transaction that changes what the scheduler reads.
pub(crate) struct Change {
    transaction: Transaction<'static, Any>,
    pub revision: i64,
}

impl Store {
    /// Connects, and creates or migrates the tables.
    pub async fn open(database: &Database) -> Result<Self> {
        let store = Self::connect(database).await?;
        if matches!(database, Database::Sqlite(_)) {
            store.pool.execute("PRAGMA journal_mode = WAL").await?;
        }
        let migrations = (1..).zip(MIGRATIONS).map(|(version, sql)| {
            Migration::new(version, "ladder".into(), MigrationType::Simple, sql.into_sql_str(), false)
        });
        let mut migrator = Migrator::with_migrations(migrations.collect());
        // On SQLite, the queue has taken the usual name.
        migrator.dangerous_set_table_name("ladder_migrations");
        migrator.run(&store.pool).await.map_err(LadderError::database)?;
        Ok(store)
    }

    /// Connects without changing the tables.
    pub async fn connect(database: &Database) -> Result<Self> {
        sqlx::any::install_default_drivers();
        let is_sqlite = matches!(database, Database::Sqlite(_));
        let options = AnyPoolOptions::new().max_connections(MAX_CONNECTIONS).acquire_timeout(CONNECT_TIMEOUT);
        let options = options.after_connect(move |connection, _| {
            Box::pin(async move {
                if is_sqlite {
                    connection.execute("PRAGMA busy_timeout = 30000").await?;
                }
                Ok(())
            })
        });
        match options.connect(&database.url()).await {
            Ok(pool) => Ok(Self { pool }),
            Err(sqlx::Error::PoolTimedOut) => Err(LadderError::new(format!("{database} does not answer"))),
            Err(error) => Err(LadderError::new(format!("can't open {database}: {error}"))),
        }
    }

    /// Begins by raising the revision. That locks its row, so changes run one after another, and
    /// a reader that has seen one revision has seen all earlier ones.
    pub async fn change(&self) -> Result<Change> {
        let mut change = Change { transaction: self.pool.begin().await?, revision: 0 };
        change.revision = change.next_id("revision").await?;
        Ok(change)
    }

    pub async fn revision(&self) -> Result<i64> {
        let select = sqlx::query_scalar("SELECT value FROM counters WHERE name = 'revision'");
        Ok(select.fetch_optional(&self.pool).await?.unwrap_or(0))
    }

    /// Passes the settings on to the workers.
    pub async fn save_settings(&self, settings: &Settings) -> Result<()> {
        let upsert = "INSERT INTO facts VALUES ('settings', $1) ON CONFLICT (name) DO UPDATE SET value = $1";
        sqlx::query(upsert).bind(serde_json::to_string(settings)?).execute(&self.pool).await?;
        Ok(())
    }

    pub async fn settings(&self) -> Result<Settings> {
        let select = sqlx::query_scalar("SELECT value FROM facts WHERE name = 'settings'");
        let json: String = select.fetch_one(&self.pool).await?;
        Ok(serde_json::from_str(&json)?)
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
fn storable(text: &str) -> String {
    text.replace('\0', "\u{fffd}")
}
