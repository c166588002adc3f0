//! Reading a store without writing to it, also while a run goes on.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sqlx::SqlitePool;
use sqlx::sqlite::SqlitePoolOptions;
use tokio::sync::Mutex;

use super::{MIGRATIONS, StoreResult, connect_options, failure, side_file};
use crate::tournament::TournamentError;

/// SQLite's code for a file that is no database.
const NOT_A_DATABASE: &str = "26";

#[derive(Debug)]
pub(crate) struct Reader {
    path: PathBuf,
    connection: Mutex<Option<(FileState, SqlitePool)>>,
}

/// What decides how a store is opened. When it changes, the store is opened again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum FileState {
    /// Part of the data is in the write-ahead log, which SQLite shares safely with a writer.
    WithLog { created: Option<SystemTime> },
    /// All is in the one file. It is opened as immutable, since SQLite would otherwise create files beside it.
    AtRest { length: u64, modified: Option<SystemTime> },
}

impl Reader {
    pub(crate) fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), connection: Mutex::new(None) }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Checks that the file is a store of ours that this release can read.
    pub(crate) async fn check(&self) -> StoreResult<()> {
        let not_a_store = |cause: &str| TournamentError::NotAStore(self.path.clone(), cause.to_owned());
        match self.read(layout).await? {
            Layout::Empty => Err(TournamentError::NotRun(self.path.clone())),
            Layout::NoDatabase => Err(not_a_store("it is not a database")),
            Layout::Foreign => Err(not_a_store("it is another program's database")),
            Layout::Version(version) if version > MIGRATIONS.len() as i64 => {
                Err(TournamentError::Newer(self.path.clone()))
            }
            Layout::Version(_) => Ok(()),
        }
    }

    /// Runs `query`, and runs it again if a writer began or ended meanwhile.
    pub(crate) async fn read<T, Query>(&self, query: impl Fn(SqlitePool) -> Query) -> StoreResult<T>
    where
        Query: Future<Output = sqlx::Result<T>>,
    {
        let mut connection = self.connection.lock().await;
        loop {
            let state = self.file_state()?;
            if let Some((_, outdated)) = connection.take_if(|(opened_at, _)| *opened_at != state) {
                outdated.close().await;
            }
            let pool = match &*connection {
                Some((_, pool)) => pool.clone(),
                None => connection.insert((state, self.connect(state)?)).1.clone(),
            };
            let result = query(pool).await;
            if self.file_state()? == state {
                return result.map_err(|error| failure(&self.path, error));
            }
        }
    }

    pub(crate) async fn close(&self) {
        if let Some((_, pool)) = self.connection.lock().await.take() {
            pool.close().await;
        }
    }

    fn file_state(&self) -> StoreResult<FileState> {
        let has_log = side_file(&self.path, "-wal").metadata().is_ok_and(|log| log.len() > 0);
        let metadata = self.path.metadata().map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => TournamentError::NotRun(self.path.clone()),
            _ => TournamentError::File(self.path.clone(), error),
        })?;
        Ok(match has_log {
            true => FileState::WithLog { created: metadata.created().ok() },
            false => FileState::AtRest { length: metadata.len(), modified: metadata.modified().ok() },
        })
    }

    fn connect(&self, state: FileState) -> StoreResult<SqlitePool> {
        let options =
            connect_options(&self.path)?.read_only(true).immutable(matches!(state, FileState::AtRest { .. }));
        Ok(SqlitePoolOptions::new().max_connections(1).test_before_acquire(false).connect_lazy_with(options))
    }
}

enum Layout {
    /// A run has created the file, and no table yet.
    Empty,
    NoDatabase,
    Foreign,
    Version(i64),
}

async fn layout(pool: SqlitePool) -> sqlx::Result<Layout> {
    const MIGRATIONS_TABLE: &str = "_sqlx_migrations";
    let select = sqlx::query_scalar("SELECT name FROM sqlite_master WHERE type = 'table'");
    let tables: Vec<String> = match select.fetch_all(&pool).await {
        Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some(NOT_A_DATABASE) => {
            return Ok(Layout::NoDatabase);
        }
        tables => tables?,
    };
    if tables.iter().all(|table| table == MIGRATIONS_TABLE) {
        return Ok(Layout::Empty);
    }
    if !tables.iter().any(|table| table == MIGRATIONS_TABLE) {
        return Ok(Layout::Foreign);
    }
    let select = sqlx::query_scalar("SELECT description FROM _sqlx_migrations ORDER BY version");
    let applied: Vec<String> = select.fetch_all(&pool).await?;
    Ok(match applied.first() {
        Some(first) if first == MIGRATIONS[0].0 => Layout::Version(applied.len() as i64),
        _ => Layout::Foreign,
    })
}
