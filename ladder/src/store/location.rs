//! Where a ladder keeps its data.

use std::fmt;
use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use sqlx::any::AnyPoolOptions;
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{AnyPool, AssertSqlSafe, ConnectOptions, Executor};
use url::Url;

use super::{CONNECT_TIMEOUT, FROZEN_TRANSACTION_SECONDS, WRITE_TIMEOUT};
use crate::error::{Context, LadderError, Result};

/// A ladder's data folder, and its database if that is not the SQLite file in the folder.
#[derive(Clone)]
pub struct Location {
    folder: PathBuf,
    database_url: Option<String>,
}

#[derive(Clone)]
pub(crate) enum Database {
    Sqlite(PathBuf),
    Postgres(Url),
}

impl Location {
    /// The folder holds `ladder.toml`, `ladder.sqlite` and a worker's builds.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), database_url: None }
    }

    /// Uses the PostgreSQL database at `url` instead of `ladder.sqlite`.
    #[must_use]
    pub fn with_database(self, url: impl Into<String>) -> Self {
        Self { database_url: Some(url.into()), ..self }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Only its owner can read a new folder, since it holds the seeds and everyone's code.
    pub(crate) fn create_folder(&self) -> Result<()> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder).map_err(LadderError::at(&self.folder))
    }

    pub(crate) fn database(&self) -> Result<Database> {
        let Some(url) = &self.database_url else {
            let file = std::path::absolute(self.folder.join("ladder.sqlite"));
            return Ok(Database::Sqlite(file.map_err(LadderError::at(&self.folder))?));
        };
        match Url::parse(url) {
            Ok(url) if matches!(url.scheme(), "postgres" | "postgresql") => Ok(Database::Postgres(url)),
            _ => Err(LadderError::new(
                "the database must be given as postgres://USER:PASSWORD@HOST/NAME. Without one, SQLite in the data folder is used",
            )),
        }
    }

    /// Like [`Self::database`], but a missing SQLite file is an error.
    pub(crate) fn existing_database(&self) -> Result<Database> {
        match self.database()? {
            Database::Sqlite(file) if !file.exists() => Err(LadderError::new(format!(
                "there is no ladder in {}: give the data folder of `arena serve`, or its database",
                self.folder.display()
            ))),
            database => Ok(database),
        }
    }
}

impl fmt::Debug for Location {
    /// Leaves out the URL, which can hold a password.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Location").field("folder", &self.folder).finish_non_exhaustive()
    }
}

impl Database {
    /// Opens a pool, in which each new connection runs the statements in `setup`.
    pub async fn connect(&self, max_connections: u32, setup: String) -> Result<AnyPool> {
        sqlx::any::install_default_drivers();
        let options = AnyPoolOptions::new().max_connections(max_connections).acquire_timeout(CONNECT_TIMEOUT);
        let options = options.after_connect(move |connection, _| {
            let setup = AssertSqlSafe(setup.clone());
            Box::pin(async move { connection.execute(setup).await.map(drop) })
        });
        match options.connect(&self.url()).await {
            Err(sqlx::Error::PoolTimedOut) => Err(LadderError::new(format!("{self} does not answer"))),
            connected => connected.context(format!("can't open {self}")),
        }
    }

    /// The statements that each new connection runs.
    pub fn connection_setup(&self) -> String {
        match self {
            Self::Sqlite(_) => {
                format!("PRAGMA busy_timeout = {}; PRAGMA secure_delete = ON", WRITE_TIMEOUT.as_millis())
            }
            Self::Postgres(_) => {
                format!("SET idle_in_transaction_session_timeout = '{FROZEN_TRANSACTION_SECONDS}s'")
            }
        }
    }

    pub fn url(&self) -> String {
        match self {
            Self::Sqlite(file) => {
                SqliteConnectOptions::new().filename(file).create_if_missing(true).to_url_lossy().into()
            }
            Self::Postgres(url) => url.to_string(),
        }
    }
}

impl fmt::Debug for Database {
    /// Leaves out the password.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(file) => file.display().fmt(f),
            Self::Postgres(url) => {
                let (host, port) = (url.host_str().unwrap_or("localhost"), url.port().unwrap_or(5432));
                write!(f, "the database {host}:{port}{}", url.path())
            }
        }
    }
}
