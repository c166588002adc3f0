//! Starts the site, its scheduler and its own workers.

use std::net::SocketAddr;
use std::sync::Arc;

use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

use crate::error::LadderError;
use crate::queue::Queue;
use crate::scheduler::Scheduler;
use crate::settings::Settings;
use crate::site::{self, App, Metrics};
use crate::store::accounts::Link;
use crate::store::{Location, Store};
use crate::worker::{self, Workers};

/// A ladder that is ready to be served.
pub struct Ladder {
    app: App,
    scheduler: Scheduler,
    workers: Workers,
    organiser_token: Option<String>,
}

impl Ladder {
    /// Opens the ladder at `location`, or makes a new one. `workers` is how many tasks this process
    /// plays at once. With any, this machine must have the sandbox.
    pub async fn open(location: &Location, workers: usize) -> Result<Self, LadderError> {
        let database = location.database()?;
        location.create_folder()?;
        let settings = Arc::new(Settings::read_or_create(location.folder())?);
        if workers > 0 {
            worker::check_sandbox(&settings)?;
        }
        let store = Store::open(&database).await?;
        let queue = Queue::open(&database, &store).await?;
        store.save_settings(&settings).await?;
        store.add_builtins(&settings).await?;
        let organiser_token = match store.has_organiser().await? {
            true => None,
            false => Some(store.create_link(Link::CreateOrganiser).await?),
        };
        let (scheduler, live) = Scheduler::new(&store, &queue, &settings).await?;
        let workers = Workers::new(&store, &queue, location, workers)?;
        let app = App { store, queue, settings, live, metrics: Metrics::new() };
        Ok(Self { app, scheduler, workers, organiser_token })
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

    /// Serves until `stop` is cancelled. It outlasts a database that is away for a while.
    pub async fn serve(self, listener: TcpListener, stop: CancellationToken) {
        let site = site::serve(listener, site::router(self.app), stop.clone());
        tokio::join!(site, stop.run_until_cancelled(self.scheduler.run()), self.workers.run(stop.clone()));
    }
}

impl std::fmt::Debug for Ladder {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Ladder").finish_non_exhaustive()
    }
}
