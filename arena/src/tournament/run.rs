//! Playing the jobs that the store still lacks.

use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::thread;

use tokio_util::sync::CancellationToken;

use super::file::folder_of;
use super::games::GameWriter;
use super::store::{Store, Stored, store_path};
use super::{Tournament, TournamentError};
use crate::pairing::block_on;
use crate::program::Load;

/// A step of a [`Run`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Progress {
    /// This many more of [`Run::games`] are behind it.
    Games(u64),
    /// A pairing is finished and stored.
    Pairing,
}

/// The sole right to play a tournament, held until it is dropped.
#[derive(Debug)]
pub struct Run {
    folder: PathBuf,
    store: PathBuf,
    waiting_jobs: usize,
    pairings: u64,
    kept: u64,
    set_aside: u64,
    games: u64,
    _lock: File,
}

impl Run {
    /// Locks the store, and works out what is left to play. The entries named in `again` lose their results.
    pub fn prepare(tournament: &Tournament, again: &[String]) -> Result<Self, TournamentError> {
        let store = store_path(tournament.path());
        let lock_path = store.with_extension("sqlite.lock");
        let lock =
            File::create(&lock_path).map_err(|error| TournamentError::File(lock_path.clone(), error))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => TournamentError::Busy(store.clone()),
            TryLockError::Error(error) => TournamentError::File(lock_path, error),
        })?;
        let folder = folder_of(tournament.path()).to_owned();
        let mut run = Self {
            folder,
            store,
            waiting_jobs: 0,
            pairings: 0,
            kept: 0,
            set_aside: 0,
            games: 0,
            _lock: lock,
        };
        block_on(run.enlist(tournament, again)).map_err(TournamentError::Worker)??;
        Ok(run)
    }

    async fn enlist(&mut self, tournament: &Tournament, again: &[String]) -> Stored<()> {
        let store = Store::open(&self.store).await?;
        let jobs = tournament.plan(store.secret_seed().await?);
        if let Some(unknown) =
            again.iter().find(|name| !jobs.iter().any(|job| job.names().any(|known| known == *name)))
        {
            return Err(TournamentError::UnknownEntry(unknown.clone()));
        }
        store.enlist(&jobs, tournament.digest()).await?;
        for listed in store.listed().await? {
            let is_pairing = u64::from(listed.job.icarus.is_some());
            let is_named = listed.job.names().any(|name| again.iter().any(|wanted| wanted == name));
            match listed.result {
                Some(result) if !is_named && !result.is_worth_retrying() => {
                    self.kept += is_pairing;
                    continue;
                }
                Some(_) => store.requeue(listed.id).await?,
                None => {}
            }
            self.waiting_jobs += 1;
            self.pairings += is_pairing;
            self.games += listed.job.games;
        }
        self.set_aside = store.set_aside().await?;
        store.pool.close().await;
        Ok(())
    }

    /// The pairings that are left to play.
    pub const fn pairings(&self) -> u64 {
        self.pairings
    }

    /// The pairings whose results are already stored.
    pub const fn kept(&self) -> u64 {
        self.kept
    }

    /// The stored pairings that don't count, since they were played with other entries or settings.
    pub const fn set_aside(&self) -> u64 {
        self.set_aside
    }

    /// The games that are left to play, those of audits included.
    pub const fn games(&self) -> u64 {
        self.games
    }

    /// Plays `jobs` pairings at once, each on a thread of its own, until all are stored or `stop`
    /// is cancelled. A pairing that is cut short starts again whole in the next run.
    pub fn play(
        &self,
        jobs: usize,
        stop: &CancellationToken,
        progress: impl Fn(Progress) + Sync,
    ) -> Result<(), TournamentError> {
        let (load, stop) = (Load::new(), stop.child_token());
        let worker = || {
            let worked = block_on(async {
                let store = Store::connect(&self.store);
                let worked = stop.run_until_cancelled(self.work(&store, &load, &progress)).await;
                store.pool.close().await;
                worked.unwrap_or(Ok(()))
            });
            worked.map_err(TournamentError::Worker).flatten().inspect_err(|_| stop.cancel())
        };
        thread::scope(|scope| {
            let workers: Vec<_> =
                (0..jobs.max(1).min(self.waiting_jobs)).map(|_| scope.spawn(worker)).collect();
            workers
                .into_iter()
                .try_for_each(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    }

    async fn work(&self, store: &Store, load: &Load, progress: &impl Fn(Progress)) -> Stored<()> {
        let _running = load.join();
        while let Some((id, job)) = store.claim().await? {
            let mut writer = GameWriter::new(store, id);
            let keep = async |played| {
                progress(Progress::Games(1));
                writer.add(played).await
            };
            let result = job.play(&self.folder, load, keep).await?;
            writer.flush().await?;
            store.finish(id, &result).await?;
            progress(if job.icarus.is_some() { Progress::Pairing } else { Progress::Games(job.games) });
        }
        Ok(())
    }
}
