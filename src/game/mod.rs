//! The commands `daedalus`, `icarus` and `labyrinth`, which runs either or both.

mod flags;
mod play;
mod serve;
mod settings;
mod summary;

use std::io;
use std::process::ExitCode;

use anyhow::Context;
use labyrinth_maze::Seed;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

pub use flags::Mode;

use crate::{system, terminal};
use flags::Flags;

pub fn main(program: Mode) -> ExitCode {
    terminal::exit_code(run(program))
}

fn run(program: Mode) -> anyhow::Result<()> {
    let (side, flags) = settings::read(program)?;
    trace_to_stderr(flags.verbose)?;
    let seed = flags.seed.map_or_else(Seed::secret, Seed::new);
    system::block_on(async {
        match side {
            Mode::Daedalus => serve::run(&flags, seed).await,
            Mode::Icarus => run_icarus(&flags, seed).await,
            Mode::Both => run_both(&flags, seed).await,
        }
    })
}

async fn run_icarus(flags: &Flags, seed: Seed) -> anyhow::Result<()> {
    let chooses_mazes = flags.maze.is_some() || flags.width.or(flags.height).is_some();
    if chooses_mazes && flags.player.session && !flags.player.practice {
        terminal::note("note: Daedalus chooses the mazes and their size; --practice asks him for yours");
    }
    play::run(flags, seed, &flags.server_url()).await
}

async fn run_both(flags: &Flags, seed: Seed) -> anyhow::Result<()> {
    let server = serve::start(flags, seed)?;
    server.print_address(flags.player.json)?;
    let played = play::run(flags, seed, &server.local_url()).await;
    if played.is_err() || !flags.keeps_running() {
        server.daedalus.stop();
    } else if flags.server.gui {
        terminal::note("The pages are still being served: Ctrl-C stops.");
    }
    // If the server failed, that also caused any error of Icarus, so report it first.
    server.ended().await?;
    played
}

fn trace_to_stderr(verbose: bool) -> anyhow::Result<()> {
    let filter = match std::env::var("RUST_LOG") {
        _ if verbose => Targets::new().with_target("labyrinth", Level::DEBUG),
        Ok(filter) if !filter.is_empty() => {
            filter.parse().context("RUST_LOG should be a level, such as debug")?
        }
        _ => Targets::new().with_default(Level::WARN),
    };
    tracing_subscriber::registry()
        .with(tracing_subscriber::fmt::layer().with_writer(io::stderr))
        .with(filter)
        .init();
    Ok(())
}
