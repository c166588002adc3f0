//! The SQLite file beside a tournament. It keeps jobs, their results and their games.

mod lock;
mod reader;
mod rows;
mod writer;

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use sqlx::sqlite::SqliteConnectOptions;

pub(super) use lock::{is_locked, lock};
pub(super) use reader::Reader;
pub(super) use rows::{JobRow, ResultRow, game_log, game_summary};
pub(super) use writer::Writer;

use super::TournamentError;

/// A released migration never changes: add another.
const MIGRATIONS: [(&str, &str); 2] = [
    ("tournament", include_str!("../../../migrations/0001_tournament.sql")),
    ("notes", include_str!("../../../migrations/0002_notes.sql")),
];

/// The names of the values in the table `facts`.
pub(super) mod fact {
    /// The seed of a tournament whose file gives none.
    pub(crate) const SECRET_SEED: &str = "secret_seed";
    /// A digest of the file as it was last run.
    pub(crate) const FILE_DIGEST: &str = "file_digest";
    /// Is new at each run. While it stays the same, results are only added.
    pub(crate) const RUN_ID: &str = "run_id";
    /// The setting `restarts` of the last run, as JSON.
    pub(crate) const RESTARTS: &str = "restarts";
    pub(crate) const FAIR_HIDING: &str = "fair_hiding";
    /// The settings that decide grades, as JSON.
    pub(crate) const COURSE: &str = "course";

    /// The commit to which a ref of a repository is pinned.
    pub(crate) fn pin(repo: &str, git_ref: Option<&str>) -> String {
        format!("pin {}", serde_json::json!([repo, git_ref]))
    }

    /// The versions of an entry's packages, as JSON.
    pub(crate) fn packages(side: &str, name: &str) -> String {
        format!("packages {side} {name}")
    }

    /// All versions of an entry that runs have taken, as JSON.
    pub(crate) fn versions(side: &str, name: &str) -> String {
        format!("versions {side} {name}")
    }

    /// A digest of a command's other files, as they were when its named code first had the digest `code`.
    pub(crate) fn first_files(side: &str, name: &str, code: &str) -> String {
        format!("first_files {code} {side} {name}")
    }

    /// The commit, the build log and the columns of an entry, as JSON.
    pub(crate) fn entry(side: &str, name: &str) -> String {
        format!("entry {side} {name}")
    }
}

pub(super) type StoreResult<T> = Result<T, TournamentError>;

/// Where the results of the tournament file at `path` are kept. A store stands for itself.
pub(super) fn store_path(path: &Path) -> PathBuf {
    let mut header = [0; 16];
    let is_store = path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut header)).is_ok()
        && header == *b"SQLite format 3\0";
    if is_store { path.to_owned() } else { path.with_extension("sqlite") }
}

/// `store` with `suffix` added to its name, as for `-wal`.
pub(super) fn side_file(store: &Path, suffix: &str) -> PathBuf {
    let mut name = store.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn connect_options(path: &Path) -> StoreResult<SqliteConnectOptions> {
    // SQLite would read a relative path that begins with `file:` as a URI.
    let absolute =
        std::path::absolute(path).map_err(|error| TournamentError::File(path.to_owned(), error))?;
    Ok(SqliteConnectOptions::new().filename(absolute).busy_timeout(std::time::Duration::from_secs(60)))
}

fn failure(path: &Path, error: impl Display) -> TournamentError {
    TournamentError::Store(path.to_owned(), error.to_string())
}
