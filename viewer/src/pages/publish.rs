//! A tournament as a static site.

use std::collections::BTreeMap;
use std::path::Path;

use labyrinth_arena::tournament::{Report, Results};
use serde::Serialize;

use super::output::{self, Output, PublishError};
use super::page::Page;
use super::pairing_game::{self, PairingGame};
use super::replay::GameDetail;
use super::standings::Standings;
use super::static_data::{self, GameIndex};
use super::tournament::{PairingLogs, catalogue};

/// A chunk of games is closed once it has about this many bytes.
const CHUNK_BYTES: usize = 100_000;

/// Writes the Leaderboard and every game's Replay into `folder`. The site opens from any static host, and
/// from the folder itself. `progress` is called after each game.
///
/// The files of an earlier such site are replaced, and all other files stay. If writing fails, or the
/// future is dropped, the folder stays as it was.
pub async fn publish(
    results: &Results,
    title: &str,
    folder: &Path,
    mut progress: impl FnMut(),
) -> Result<(), PublishError> {
    let report = results.report().await?;
    let mut output = Output::new(folder, is_site_file)?;
    for page in Page::TOURNAMENT {
        output.write(&page.file(&Page::TOURNAMENT), &page.static_html(&Page::TOURNAMENT))?;
    }
    write_data(&mut output, static_data::STANDINGS, &Standings::new(title, &report))?;
    write_data(&mut output, static_data::CATALOGUE, &catalogue(title, &report))?;
    for daedalus in &report.daedalus {
        write_pairings(results, &report, &daedalus.name, &mut output, &mut progress).await?;
    }

    let mut subfolders = output::list(folder, "data");
    subfolders.push("assets".to_owned());
    output.finish(&subfolders)
}

fn is_site_file(name: &str, head: &str) -> bool {
    match name {
        "index.html" => head.contains("<title>Leaderboard · Labyrinth</title>"),
        "replay.html" => head.contains("<title>Replay · Labyrinth</title>"),
        // Sites of earlier releases have these four files.
        "assets/leaderboard.js" | "assets/replay.js" => {
            head.starts_with("\"use strict\";\nconst modules = {};")
        }
        "assets/style.css" => head.starts_with("/* Meaning rests on blue against orange"),
        "assets/icon.svg" => head.contains(r##"<rect width="32" height="32" rx="7" fill="#263450"/>"##),
        _ => {
            let data_name = name.strip_prefix("data/").and_then(|file| file.strip_suffix(".js"));
            data_name.is_some_and(static_data::is_name) && head.starts_with(static_data::FILE_PREFIX)
        }
    }
}

/// All pairings of one Daedalus are written together, since a game lists the others in the same maze.
async fn write_pairings(
    results: &Results,
    report: &Report,
    daedalus: &str,
    output: &mut Output,
    progress: &mut impl FnMut(),
) -> Result<(), PublishError> {
    let finished =
        report.pairings.iter().filter(|pairing| pairing.daedalus == daedalus && pairing.method.is_some());
    let mut writers: BTreeMap<_, _> = finished.map(|pairing| (pairing.id, GamesWriter::default())).collect();
    for number in 1.. {
        let games = pairing_game::with_number(results, report, daedalus, number).await?;
        if games.is_empty() {
            break;
        }
        for game in &games {
            writers.entry(game.pairing).or_default().add(game, &games, output)?;
            progress();
        }
    }
    for (pairing, mut writer) in writers {
        writer.write_chunk(pairing, output)?;
        write_data(output, &static_data::index_name(pairing), &writer.index)?;
        let logs = results.logs(pairing).await?.map(PairingLogs::from);
        write_data(output, &static_data::logs_name(pairing), &logs)?;
    }
    Ok(())
}

/// Collects the games of one pairing, and writes them in chunks.
#[derive(Default)]
struct GamesWriter {
    index: GameIndex,
    /// The games that are not written yet, by number.
    chunk: BTreeMap<u64, GameDetail>,
    chunk_bytes: usize,
}

impl GamesWriter {
    fn add(
        &mut self,
        game: &PairingGame,
        others: &[PairingGame],
        output: &mut Output,
    ) -> Result<(), PublishError> {
        let detail = game.detail(others);
        self.chunk_bytes += detail.recording.approximate_bytes();
        self.chunk.insert(game.number(), detail);
        self.index.rows.push(game.row());
        if self.chunk_bytes >= CHUNK_BYTES {
            self.write_chunk(game.pairing, output)?;
        }
        Ok(())
    }

    fn write_chunk(&mut self, pairing: i64, output: &mut Output) -> Result<(), PublishError> {
        let Some(&first_game) = self.chunk.keys().next() else { return Ok(()) };
        self.index.chunk_starts.push(first_game);
        self.chunk_bytes = 0;
        write_data(output, &static_data::chunk_name(pairing, first_game), &std::mem::take(&mut self.chunk))
    }
}

fn write_data(output: &mut Output, name: &str, data: &impl Serialize) -> Result<(), PublishError> {
    output.write(&format!("data/{name}.js"), &static_data::file_content(data))
}
