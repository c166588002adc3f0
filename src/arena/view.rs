//! `arena view` and `arena report --html`: records and tournaments in a browser.

use std::path::{Path, PathBuf};

use clap::Args;
use labyrinth_arena::tournament::Results;
use labyrinth_viewer::pages::{self, RecordFile};

use super::flags::TOURNAMENT_FILE;
use crate::terminal::{self, note, say};
use crate::{browser, system};

/// Of a tournament's file and of its store. Any other file is taken for a record.
const TOURNAMENT_EXTENSIONS: [&str; 2] = ["toml", "sqlite"];

#[derive(Debug, Args)]
pub(super) struct Flags {
    /// A tournament (.toml), or a file that `daedalus --record` wrote
    #[arg(default_value = TOURNAMENT_FILE)]
    file: PathBuf,
    /// The port of the pages; 0 picks a free one
    #[arg(short, long, default_value_t = 0)]
    port: u16,
}

pub(super) fn run(Flags { file, port }: &Flags) -> anyhow::Result<()> {
    let extension = file.extension().unwrap_or_default();
    if TOURNAMENT_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
        return system::block_on(async {
            let results = Results::open(file).await?;
            let shown = browser::show(pages::tournament(results.clone(), &title(file)), *port).await;
            results.close().await;
            shown
        });
    }
    let record = RecordFile::open(file)?;
    for warning in record.warnings() {
        note(format_args!("warning: {}: {warning}", file.display()));
    }
    system::block_on(browser::show(pages::record(record), *port))
}

pub(super) async fn publish(file: &Path, folder: &Path) -> anyhow::Result<()> {
    let results = Results::open(file).await?;
    let games = results.report().await?.pairings.iter().map(|pairing| pairing.games + pairing.void).sum();
    let bar = terminal::progress(games, "games");
    let published = pages::publish(&results, &title(file), folder, || bar.inc(1)).await;
    bar.finish_and_clear();
    results.close().await;
    published?;
    Ok(say!("Wrote {}", folder.join("index.html").display())?)
}

fn title(file: &Path) -> String {
    file.file_stem().unwrap_or_default().display().to_string()
}
