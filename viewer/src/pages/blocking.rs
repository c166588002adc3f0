//! Runs slow work on another thread, so that it does not delay the answers to moves.

use tokio::sync::Semaphore;

use super::error::PageError;

/// Only one job runs at a time, so that all browsers together use at most one core.
static PERMITS: Semaphore = Semaphore::const_new(1);

pub(super) async fn run<T: Send + 'static>(
    job: impl FnOnce() -> Result<T, PageError> + Send + 'static,
) -> Result<T, PageError> {
    let permit = PERMITS.acquire().await.map_err(PageError::internal)?;
    let job = move || {
        // The job holds the permit, since it goes on even if its request is dropped.
        let _permit = permit;
        job()
    };
    tokio::task::spawn_blocking(job).await.map_err(PageError::internal)?
}
