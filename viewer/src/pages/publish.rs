//! A tournament as a static site.

use std::collections::BTreeMap;
use std::path::Path;

use labyrinth_arena::ranking::{PairingId, Report};
use labyrinth_arena::tournament::Results;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::output::{self, Output, PublishError};
use super::page::Page;
use super::pairing_game::{self, PairingGame};
use super::replay::GameDetail;
use super::standings::Standings;
use super::static_data::{self, EmbeddedData, GameIndex};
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
    let standings = Standings::new(title, &report);
    let mut site = Site { output: Output::new(folder, is_site_file)?, version: version(&standings) };
    let mut embedded = EmbeddedData::default();
    embedded.insert(static_data::VERSION, &site.version);
    for page in Page::TOURNAMENT {
        site.output.write(&page.file(&Page::TOURNAMENT), &page.static_html(&Page::TOURNAMENT, &embedded))?;
    }
    site.write_data(static_data::STANDINGS, &standings)?;
    site.write_data(static_data::CATALOGUE, &catalogue(title, &report))?;
    for daedalus in &report.daedalus {
        write_pairings(results, &report, &daedalus.name, &mut site, &mut progress).await?;
    }

    let mut subfolders = output::list(folder, "data");
    subfolders.push("assets".to_owned());
    site.output.finish(&subfolders)
}

struct Site {
    output: Output,
    /// It is in every page and data file, so that a page notices a file of another version in a cache.
    version: String,
}

impl Site {
    fn write_data(&mut self, name: &str, data: &impl Serialize) -> Result<(), PublishError> {
        self.output.write(&format!("data/{name}.js"), &static_data::file_content(data, &self.version))
    }
}

/// The standings hold the number, the names and the result of every pairing, so they stand for all data.
fn version(standings: &Standings) -> String {
    let content = serde_json::json!([env!("CARGO_PKG_VERSION"), standings]).to_string();
    hex::encode(&Sha256::digest(content)[..8])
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
    site: &mut Site,
    progress: &mut impl FnMut(),
) -> Result<(), PublishError> {
    let finished =
        report.pairings.iter().filter(|pairing| pairing.daedalus == daedalus && pairing.method.is_some());
    let mut writers: BTreeMap<_, _> =
        finished.map(|pairing| (pairing.id.0, GamesWriter::default())).collect();
    for number in 1.. {
        let games = pairing_game::with_number(results, report, daedalus, number).await?;
        if games.is_empty() {
            break;
        }
        for game in &games {
            writers.entry(game.pairing).or_default().add(game, &games, site)?;
            progress();
        }
    }
    for (pairing, mut writer) in writers {
        writer.write_chunk(pairing, site)?;
        site.write_data(&static_data::index_name(pairing), &writer.index)?;
        let logs = results.logs(PairingId(pairing)).await?.map(PairingLogs::from);
        site.write_data(&static_data::logs_name(pairing), &logs)?;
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
        site: &mut Site,
    ) -> Result<(), PublishError> {
        let detail = game.detail(others);
        self.chunk_bytes += detail.recording.approximate_bytes();
        self.chunk.insert(game.number(), detail);
        self.index.rows.push(game.row());
        if self.chunk_bytes >= CHUNK_BYTES {
            self.write_chunk(game.pairing, site)?;
        }
        Ok(())
    }

    fn write_chunk(&mut self, pairing: i64, site: &mut Site) -> Result<(), PublishError> {
        let Some(&first_game) = self.chunk.keys().next() else { return Ok(()) };
        self.index.chunk_starts.push(first_game);
        self.chunk_bytes = 0;
        site.write_data(&static_data::chunk_name(pairing, first_game), &std::mem::take(&mut self.chunk))
    }
}
