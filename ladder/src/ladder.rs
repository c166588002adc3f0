//! Starts the site, its scheduler and its own workers.

use std::net::SocketAddr;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::error::{LadderError, Result};
use crate::health::Health;
use crate::queue::Queue;
use crate::runs::BuiltinScores;
use crate::scheduler::Scheduler;
use crate::settings::{self, Settings};
use crate::site::{self, App, Metrics, OnceForms, Uploads};
use crate::store::accounts::Link;
use crate::store::{Location, SiteLock, Store};
use crate::upkeep;
use crate::worker::{self, Workers};

/// A ladder that is ready to be served.
pub struct Ladder {
    app: App,
    lock: SiteLock,
    scheduler: Scheduler,
    workers: Workers,
    organiser_token: Option<String>,
}

impl Ladder {
    /// Opens the ladder at `location`, or makes a new one. `workers` is how many tasks this process
    /// plays at once. With any, this machine must have the sandbox. It is an error if another site
    /// is running on the same database.
    pub async fn open(location: &Location, workers: usize) -> Result<Self, LadderError> {
        let database = location.database()?;
        location.create_folder()?;
        // A mistake in the settings must not leave the tables migrated, and so closed to the earlier release.
        if let Some(file) = settings::read_file(location.folder())? {
            Settings::from_file(&file, location.folder())?;
        }
        let store = Store::connect(&database).await?;
        let lock = SiteLock::take_and_migrate(&store).await?;
        let file = read_or_create_settings(location, &store).await?;
        let settings = Arc::new(Settings::from_file(&file, location.folder())?);
        if workers > 0 {
            worker::check_sandbox(&settings)?;
        }
        let queue = Queue::open(&store).await?;
        store.save_settings(&settings, &file).await?;
        store.adopt_old_sessions().await?;
        if let Err(error) = store.erase_old_leftovers().await {
            tracing::warn!(
                error = error.with_causes(),
                "deleted text stays in the database until the next start"
            );
        }
        store.add_builtins(&settings).await?;
        let organiser_token = match store.has_organiser().await? {
            true => None,
            false => Some(store.create_link(Link::CreateOrganiser).await?),
        };
        let (scheduler, live) = Scheduler::new(&store, &queue, &settings).await?;
        let workers = Workers::new(&store, &queue, location, workers)?;
        workers.announce_languages(&settings).await?;
        let (health, uploads) = (Health::new(&store), Uploads::new(location.folder().into(), &settings));
        let app = App {
            store,
            queue,
            settings,
            live,
            health,
            uploads,
            metrics: Metrics::default(),
            once: OnceForms::new(),
            builtin_scores: BuiltinScores::default(),
        };
        Ok(Self { app, lock, scheduler, workers, organiser_token })
    }

    /// The one-time link that makes the organiser's account, for a site that listens on `address`.
    /// There is none once that account exists.
    pub fn organiser_link(&self, address: SocketAddr) -> Option<String> {
        let site = match &self.app.settings.public_url {
            Some(url) => url.origin().ascii_serialization(),
            None if address.ip().is_unspecified() => format!("http://localhost:{}", address.port()),
            None => format!("http://{address}"),
        };
        Some(format!("{site}/links/{}", self.organiser_token.as_ref()?))
    }

    /// Serves until `stop` is cancelled. It outlasts a database that is away for a while, and fails only
    /// if another site has taken the database over meanwhile.
    pub fn serve(
        self,
        listener: TcpListener,
        stop: CancellationToken,
    ) -> BoxFuture<'static, Result<(), LadderError>> {
        Box::pin(async move {
            let stop = stop.child_token();
            let (probe, upkeep) = (
                self.app.health.clone().probe(),
                upkeep::run(self.app.store.clone(), self.app.queue.clone()),
            );
            let builtins = self.app.builtin_scores.clone().play(self.app.settings.clone());
            let background = async { tokio::join!(self.scheduler.run(), probe, upkeep, builtins) };
            let keep_lock = async {
                let lost = stop.run_until_cancelled(self.lock.keep()).await;
                stop.cancel();
                lost
            };
            let site = site::serve(listener, site::router(self.app), stop.clone());
            let (lost, ..) = tokio::join!(
                keep_lock,
                site,
                stop.run_until_cancelled(background),
                self.workers.run(stop.clone())
            );
            lost.map_or(Ok(()), Err)
        })
    }
}

/// A ladder that moves to a new folder keeps its settings. The defaults would open a class to everyone.
async fn read_or_create_settings(location: &Location, store: &Store) -> Result<String> {
    if let Some(file) = settings::read_file(location.folder())? {
        return Ok(file);
    }
    let file = store.recover_settings_file().await?.unwrap_or_else(|| settings::TEMPLATE.to_owned());
    settings::write_file(location.folder(), &file)?;
    Ok(file)
}

impl std::fmt::Debug for Ladder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ladder").finish_non_exhaustive()
    }
}
