//! Receives an upload into a file, so that a slow sender takes no memory and holds up nobody.

use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;
use futures_util::StreamExt;
use tokio::fs::File;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio::sync::Semaphore;

use super::AppState;
use super::error::{SiteError, SiteResult};
use super::submit::max_body_bytes;
use super::visitor::Member;
use crate::error::{Context, LadderError};
use crate::ids::AccountId;
use crate::settings::Settings;

/// These count the uploads that have begun and are not yet answered.
const MAX_UPLOADS: usize = 64;
const MAX_UPLOADS_OF_ACCOUNT: usize = 4;
const MAX_SILENCE: Duration = Duration::from_secs(20);

pub(crate) struct Uploads {
    /// Not the system's temporary folder, which may be in memory.
    folder: PathBuf,
    /// Who sends each upload.
    senders: Mutex<Vec<AccountId>>,
    /// One permit for each byte of whole uploads that may be in memory.
    memory: Semaphore,
}

/// One upload's place in [`Uploads::senders`].
struct Place<'a> {
    uploads: &'a Uploads,
    account: AccountId,
}

impl Uploads {
    pub fn new(folder: PathBuf, settings: &Settings) -> Self {
        Self { folder, senders: Mutex::default(), memory: Semaphore::new(max_body_bytes(settings)) }
    }

    fn admit(&self, account: AccountId) -> SiteResult<Place<'_>> {
        let (mut senders, seconds) = (self.senders(), MAX_SILENCE.as_secs());
        if senders.iter().filter(|&&sender| sender == account).count() >= MAX_UPLOADS_OF_ACCOUNT {
            return Err(SiteError::TooMany { what: "uploads from your account at once", seconds });
        }
        if senders.len() >= MAX_UPLOADS {
            return Err(SiteError::TooMany { what: "uploads at once", seconds });
        }
        senders.push(account);
        Ok(Place { uploads: self, account })
    }

    fn senders(&self) -> MutexGuard<'_, Vec<AccountId>> {
        self.senders.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        let mut senders = self.uploads.senders();
        if let Some(index) = senders.iter().position(|&sender| sender == self.account) {
            senders.swap_remove(index);
        }
    }
}

/// Passes a request on once its whole body is here.
pub(super) async fn receive(
    app: AppState,
    Member(account): Member,
    request: Request,
    next: Next,
) -> SiteResult<Response> {
    let (uploads, limit) = (&app.uploads, max_body_bytes(&app.settings));
    if request.body().size_hint().lower() > limit as u64 {
        // The handler refuses it unread.
        return Ok(next.run(request).await);
    }
    let _place = uploads.admit(account.id)?;
    let on_disk = |error: io::Error| LadderError::at(&uploads.folder)(error);
    let mut file = File::from_std(tempfile::tempfile_in(&uploads.folder).map_err(on_disk)?);

    let (head, body) = request.into_parts();
    let (mut chunks, mut length) = (body.into_data_stream(), 0);
    while let Some(chunk) =
        tokio::time::timeout(MAX_SILENCE, chunks.next()).await.or(Err(SiteError::Timeout))?
    {
        let chunk = chunk.map_err(|_| SiteError::invalid("The upload was cut off. Send it again."))?;
        length += chunk.len();
        if length > limit {
            return Err(SiteError::ArchiveTooLarge(app.settings.limits.archive_mb.get()));
        }
        file.write_all(&chunk).await.map_err(on_disk)?;
    }
    // The last write reports its failure only here.
    file.flush().await.map_err(on_disk)?;

    let _memory = uploads.memory.acquire_many(length as u32).await.context("can't take an upload")?;
    let mut whole = vec![0; length];
    file.rewind().await.map_err(on_disk)?;
    file.read_exact(&mut whole).await.map_err(on_disk)?;
    Ok(next.run(Request::from_parts(head, Body::from(whole))).await)
}
