//! `maze --gui`: the Studio.

use clap::Args;
use labyrinth_maze::Seed;
use labyrinth_viewer::pages::{self, Cells, Studio};

use super::flags::GenerateFlags;
use super::generate::Batch;
use crate::{browser, system};

/// The page shows the seed, so one that nobody chose is kept short.
const SEEDS: u64 = 1_000_000;

#[derive(Debug, Args)]
pub(super) struct StudioFlags {
    /// Open the maze in a browser: watch it being carved, solve it or trace it
    #[arg(short, long, visible_alias = "ui", conflicts_with_all = ["count", "output", "format", "cell", "heat"])]
    pub gui: bool,
    /// Draw medium cells
    #[arg(short, long, requires = "gui", conflicts_with = "large")]
    medium: bool,
    /// Draw large cells
    #[arg(short, long, requires = "gui")]
    large: bool,
    /// The port of the page [default: a free one]
    #[arg(short, long, requires = "gui")]
    port: Option<u16>,
}

pub(super) fn run(flags: &GenerateFlags) -> anyhow::Result<()> {
    let batch = Batch::new(&flags.spec, flags.size)?;
    let seed = Seed::new(flags.spec.seed.unwrap_or(batch.seed.value() % SEEDS));
    let cells = match flags.studio {
        StudioFlags { large: true, .. } => Cells::Large,
        StudioFlags { medium: true, .. } => Cells::Medium,
        _ => Cells::Small,
    };
    let studio = Studio::new(batch.spec, seed)?.cells(cells).solved(flags.solve);
    system::block_on(browser::show(pages::studio(studio), flags.studio.port.unwrap_or(0)))
}
