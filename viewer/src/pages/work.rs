//! Work that is too slow for the thread that answers moves.

use tokio::sync::Semaphore;

use super::error::PageError;

/// One job at a time, so that no number of browsers takes more than a core.
static TURN: Semaphore = Semaphore::const_new(1);

pub(super) async fn aside<T: Send + 'static>(
    job: impl FnOnce() -> Result<T, PageError> + Send + 'static,
) -> Result<T, PageError> {
    let turn = TURN.acquire().await.map_err(PageError::failed)?;
    let job = move || {
        let _turn = turn;
        job()
    };
    tokio::task::spawn_blocking(job).await.map_err(PageError::failed)?
}
