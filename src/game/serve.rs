//! Running Daedalus.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};

use labyrinth_daedalus::GameSettings;
use labyrinth_daedalus::server::{Daedalus, Settings};
use labyrinth_maze::formats::read_puzzles;
use labyrinth_maze::{Seed, Size};
use labyrinth_rules::{RecordError, Recorder};
use labyrinth_viewer::pages::{self, Visibility};
use tokio::task::JoinHandle;

use super::flags::Flags;
use super::summary;
use crate::terminal::{note, say};
use crate::{browser, system};

pub(super) struct Server {
    pub(super) daedalus: Daedalus,
    address: SocketAddr,
    serving: JoinHandle<Result<(), RecordError>>,
}

pub(super) async fn run(flags: &Flags, seed: Seed) -> anyhow::Result<()> {
    let server = start(flags, seed)?;
    server.print_address(false)?;
    let daedalus = server.daedalus.clone();
    let ended = server.ended().await;
    let printed = summary::print(daedalus.totals(), seed);
    ended?;
    Ok(printed?)
}

/// Starts serving in the background, until `/done` or a signal.
pub(super) fn start(flags: &Flags, seed: Seed) -> anyhow::Result<Server> {
    let mut settings = Settings::new(game_settings(flags)?, seed);
    let listener = system::bind(&flags.server.host, flags.port)?;
    settings.recorder = flags.server.record.as_deref().map(Recorder::open).transpose()?;
    settings.keep_running = flags.keeps_running();
    settings.idle_timeout = flags.server.idle_timeout;

    let daedalus = Daedalus::new(settings);
    let (interruption, interrupted) = (system::interruption()?, daedalus.clone());
    tokio::spawn(async move {
        interruption.await;
        interrupted.stop();
    });
    let (address, served) = (listener.local_addr()?, daedalus.clone());
    let pages =
        pages::game(&daedalus, if flags.server.reveal { Visibility::Whole } else { Visibility::Seen });
    let serving = tokio::spawn(async move { served.serve(listener, pages).await });
    let server = Server { daedalus, address, serving };
    if flags.server.gui {
        browser::open(server.local_url());
    }
    Ok(server)
}

fn game_settings(flags: &Flags) -> anyhow::Result<GameSettings> {
    let settings = match &flags.server.maze_file {
        Some(path) => GameSettings::listed(read_puzzles(path)?)?,
        None => GameSettings::new(
            flags.maze.unwrap_or_default(),
            flags.width.unwrap_or(Size::CONTEST.width()),
            flags.height.unwrap_or(Size::CONTEST.height()),
        )?,
    };
    Ok(settings.braided(flags.server.braid)?.with_max_steps(flags.max_steps)?)
}

impl Server {
    /// Prints the address. `to_stderr` keeps standard output free for JSON.
    pub(super) fn print_address(&self, to_stderr: bool) -> io::Result<()> {
        let line = format!("Daedalus is listening on http://{}", self.address);
        if to_stderr {
            note(line);
            return Ok(());
        }
        say!("{line}")
    }

    /// Where this machine reaches the server.
    pub(super) fn local_url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        format!("http://{address}")
    }

    pub(super) async fn ended(self) -> anyhow::Result<()> {
        Ok(self.serving.await??)
    }
}
