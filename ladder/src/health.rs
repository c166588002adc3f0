//! Notices that the database takes no writes, which a read does not show.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::store::{Database, FROZEN_TRANSACTION_SECONDS, Store};

const PROBE_INTERVAL: Duration = Duration::from_secs(1);
/// No ordinary write takes this long.
const STALLED_AFTER: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub(crate) struct Health {
    store: Store,
    /// When the oldest probe began that has not succeeded.
    waiting_since: Arc<Mutex<Option<Instant>>>,
}

impl Health {
    pub fn new(store: &Store) -> Self {
        Self { store: store.clone(), waiting_since: Arc::default() }
    }

    /// Begins a change again and again, and drops it.
    pub async fn probe(self) {
        loop {
            self.waiting_since().get_or_insert_with(Instant::now);
            if self.store.change().await.is_ok() {
                *self.waiting_since() = None;
            }
            tokio::time::sleep(PROBE_INTERVAL).await;
        }
    }

    /// While nothing can be stored: why, and what to do. Anyone may read it, so it names no path.
    pub fn stall(&self) -> Option<String> {
        let waited =
            self.waiting_since().map(|since| since.elapsed()).filter(|&time| time > STALLED_AFTER)?;
        let cause = match self.store.database() {
            Database::Sqlite(file) => {
                let holder = match process_with_write_lock(file) {
                    Some(id) => format!("Process {id} holds"),
                    None => "Another process may hold".to_owned(),
                };
                format!(
                    "{holder} the write lock of the SQLite database. If it is a frozen worker, kill it: no work is lost."
                )
            }
            Database::Postgres(_) => format!(
                "Another session may hold a lock. PostgreSQL ends that of a frozen worker after \
                {FROZEN_TRANSACTION_SECONDS} s. If this lasts longer, look at pg_stat_activity."
            ),
        };
        Some(format!("The database has taken no write for {} s. {cause}", waited.as_secs()))
    }

    fn waiting_since(&self) -> MutexGuard<'_, Option<Instant>> {
        self.waiting_since.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A writer locks byte 120 of the `-shm` file. We must not open that file to ask, since closing it
/// would release this process's own locks.
#[cfg(target_os = "linux")]
fn process_with_write_lock(database: &Path) -> Option<u32> {
    use std::os::unix::fs::MetadataExt;

    let inode = database.canonicalize().ok()?.with_extension("sqlite-shm").metadata().ok()?.ino();
    // For example `1: POSIX ADVISORY WRITE 4242 fe:00:5309520 120 120`.
    for line in std::fs::read_to_string("/proc/locks").ok()?.lines() {
        if let [_, "POSIX", _, "WRITE", process, file, "120", _] =
            line.split_whitespace().collect::<Vec<_>>()[..]
            && file.ends_with(&format!(":{inode}"))
        {
            return process.parse().ok();
        }
    }
    None
}

#[cfg(not(target_os = "linux"))]
fn process_with_write_lock(_: &Path) -> Option<u32> {
    None
}
