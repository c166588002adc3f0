//! What the site tidies up now and then.

use std::time::Duration;

use crate::error::Result;
use crate::queue::Queue;
use crate::store::Store;

const INTERVAL: Duration = Duration::from_secs(5);

pub(crate) async fn run(store: Store, queue: Queue) {
    loop {
        if let Err(error) = tidy(&store, &queue).await {
            tracing::warn!(error = error.with_causes(), "the site will tidy up later");
        }
        tokio::time::sleep(INTERVAL).await;
    }
}

async fn tidy(store: &Store, queue: &Queue) -> Result<()> {
    queue.release_jobs_that_wait_for_disk().await?;
    queue.forget_dead_workers().await?;
    store.give_up_old_runs().await?;
    store.finish_erasing().await
}
