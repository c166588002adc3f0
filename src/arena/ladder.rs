//! `arena serve`, `arena worker`, `arena backup` and `arena reset-password`: running a public ladder.

use std::path::PathBuf;

use anyhow::Context;
use clap::{Args, value_parser};
use labyrinth_ladder::{Ladder, Location, Workers, password_reset_link};
use tokio_util::sync::CancellationToken;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::system;
use crate::terminal::{note, say};

const DATABASE_VARIABLE: &str = "LABYRINTH_DATABASE";
const MAX_WORKERS: i64 = 256;

#[derive(Debug, Args)]
struct LocationFlags {
    /// The folder for the settings, the SQLite database and the builds
    #[arg(long, value_name = "DIR", default_value = "ladder-data")]
    data: PathBuf,
    /// PostgreSQL instead of SQLite, as postgres://USER:PASSWORD@HOST/NAME. Also LABYRINTH_DATABASE
    #[arg(long, value_name = "URL")]
    database: Option<String>,
}

impl LocationFlags {
    fn location(&self) -> Location {
        let from_variable = std::env::var(DATABASE_VARIABLE).ok().filter(|url| !url.is_empty());
        match self.database.clone().or(from_variable) {
            Some(url) => Location::new(&self.data).with_database(url),
            None => Location::new(&self.data),
        }
    }
}

#[derive(Debug, Args)]
pub(super) struct ServeFlags {
    #[command(flatten)]
    location: LocationFlags,
    /// The port of the site; 0 picks a free one
    #[arg(short, long, default_value_t = 8080)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, default_value = "127.0.0.1")]
    host: String,
    /// How many jobs this process plays at once; 0 runs the site alone
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(0..=MAX_WORKERS))]
    workers: u16,
}

pub(super) fn serve(flags: &ServeFlags) -> anyhow::Result<()> {
    run_until_interrupted(async |stop| {
        let listener = system::bind(&flags.host, flags.port)?;
        let (address, location) = (listener.local_addr()?, flags.location.location());
        let Some(ladder) = stop.run_until_cancelled(Ladder::open(&location, flags.workers.into())).await
        else {
            return Ok(());
        };
        let ladder = ladder?;
        say!("The ladder is at http://{address}")?;
        say!("Its settings are in {}", flags.location.data.join("ladder.toml").display())?;
        if let Some(link) = ladder.organiser_link(address) {
            say!("Make the organiser's account with this one-time link: {link}")?;
        }
        say!("Ctrl-C stops it")?;
        Ok(ladder.serve(listener, stop).await?)
    })
}

#[derive(Debug, Args)]
pub(super) struct WorkerFlags {
    #[command(flatten)]
    location: LocationFlags,
    /// How many jobs this process plays at once; give each a core
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=MAX_WORKERS))]
    workers: u16,
}

pub(super) fn work(flags: &WorkerFlags) -> anyhow::Result<()> {
    run_until_interrupted(async |stop| {
        let workers = Workers::join(&flags.location.location(), flags.workers.into()).await?;
        say!("The worker has joined the ladder")?;
        workers.run(stop).await;
        Ok(())
    })
}

#[derive(Debug, Args)]
pub(super) struct BackupFlags {
    /// A new folder for the backup. `arena serve --data FOLDER` can run on it as it is
    folder: PathBuf,
    #[command(flatten)]
    location: LocationFlags,
    /// Copy the other way: from FOLDER into an empty data folder or database
    #[arg(long)]
    restore: bool,
}

pub(super) fn backup(BackupFlags { folder, location, restore }: &BackupFlags) -> anyhow::Result<()> {
    if *restore {
        let restored = async { Ok(labyrinth_ladder::restore(folder, &location.location()).await?) };
        if let Some(notice) = system::block_on(restored)? {
            note(format_args!("warning: {notice}"));
        }
        Ok(say!("Restored {}", folder.display())?)
    } else {
        system::block_on(async { Ok(labyrinth_ladder::backup(&location.location(), folder).await?) })?;
        Ok(say!("Wrote {}", folder.display())?)
    }
}

#[derive(Debug, Args)]
pub(super) struct ResetPasswordFlags {
    /// The account's name
    account: String,
    #[command(flatten)]
    location: LocationFlags,
}

pub(super) fn reset_password(flags: &ResetPasswordFlags) -> anyhow::Result<()> {
    let location = flags.location.location();
    let link = system::block_on(async { Ok(password_reset_link(&location, &flags.account).await?) })?;
    Ok(say!("Open this on the ladder's site within a day, and set a new password: {link}")?)
}

/// Unlike a game, a site gains from every core.
fn run_until_interrupted(
    task: impl AsyncFnOnce(CancellationToken) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    // The libraries warn of ordinary things, such as a session that has ended.
    let shown = Targets::new().with_default(Level::ERROR).with_target("labyrinth", Level::WARN);
    tracing_subscriber::fmt().with_writer(std::io::stderr).finish().with(shown).init();
    system::allow_many_connections();
    let runtime = tokio::runtime::Runtime::new().context("can't start")?;
    let ended = runtime.block_on(async {
        let (stop, interruption) = (CancellationToken::new(), system::interruption()?);
        let on_signal = stop.clone();
        tokio::spawn(async move {
            interruption.await;
            on_signal.cancel();
        });
        task(stop).await
    });
    runtime.shutdown_background();
    ended
}
