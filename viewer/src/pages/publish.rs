//! A tournament as a static site. `published.js` reads the files that are written here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use labyrinth_arena::tournament::{Report, Results, TournamentError};
use serde::Serialize;

use super::assets::{self, Page};
use super::library::{Row, Shown};
use super::standings::Standings;
use super::tournament::{Round, catalogue};

/// A file of games is closed once it holds this many moves and rooms.
const FILE_WEIGHT: usize = 100_000;
const DATA: &str = "data";
/// Where the data grows, so that an earlier site stays whole until the new one is.
const STAGING: &str = "data.partial";
/// Tells a site of ours from other people's files.
const MARK: &str = "data/standings.js";

/// Why no site was written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PublishError {
    /// The results can't be read.
    #[error(transparent)]
    Results(#[from] TournamentError),
    /// A file that is not of an earlier site would be replaced.
    #[error("{path} exists, and is no part of an earlier site: choose another folder", path = .0.display())]
    Occupied(PathBuf),
    /// A file can't be written.
    #[error("can't write {path}: {1}", path = .0.display())]
    Write(PathBuf, io::Error),
}

/// The list of one pairing's games, and those that are not written yet.
#[derive(Default, Serialize)]
struct Index {
    rows: Vec<Row>,
    firsts: Vec<u64>,
    #[serde(skip)]
    waiting: BTreeMap<u64, Shown>,
    #[serde(skip)]
    weight: usize,
}

/// Writes the Leaderboard and every game's Replay into `folder`, in place of any earlier such site.
/// It opens from any static host, and from the folder itself. `progress` is called after each game.
pub async fn publish(
    results: &Results,
    title: &str,
    folder: &Path,
    mut progress: impl FnMut(),
) -> Result<(), PublishError> {
    let report = results.report().await?;
    let files = assets::standalone(&Page::TOURNAMENT);
    let names = files.iter().map(|(name, _)| name.as_str()).chain([DATA]);
    if !folder.join(MARK).exists()
        && let Some(taken) = names.map(|name| folder.join(name)).find(|path| path.exists())
    {
        return Err(PublishError::Occupied(taken));
    }

    let (staging, data) = (folder.join(STAGING), folder.join(DATA));
    remove(&staging)?;
    write_data(&staging, "standings", &Standings::new(title, &report))?;
    write_data(&staging, "runs", &catalogue(title, &report))?;
    for daedalus in &report.daedalus {
        write_pairings(results, &report, &daedalus.name, &staging, &mut progress).await?;
    }
    remove(&data)?;
    fs::rename(&staging, &data).map_err(|error| PublishError::Write(data, error))?;
    files.iter().try_for_each(|(name, content)| write(&folder.join(name), content))
}

/// All pairings of one Daedalus are written together, since a game lists the others in its maze.
async fn write_pairings(
    results: &Results,
    report: &Report,
    daedalus: &str,
    folder: &Path,
    progress: &mut impl FnMut(),
) -> Result<(), PublishError> {
    let pairings =
        report.pairings.iter().filter(|pairing| pairing.daedalus == daedalus && pairing.method.is_some());
    let mut indexes: Vec<_> = pairings.map(|pairing| (pairing.id, Index::default())).collect();
    for number in 1.. {
        let round = Round::read(results, report, daedalus, number).await?;
        if round.is_empty() {
            break;
        }
        for (run, index) in &mut indexes {
            let Some((row, shown)) = round.row(*run).zip(round.shown(*run)) else { continue };
            index.weight += shown.tape.weight();
            index.rows.push(row);
            index.waiting.insert(number, shown);
            if index.weight >= FILE_WEIGHT {
                index.write_waiting(folder, *run)?;
            }
            progress();
        }
    }
    for (run, mut index) in indexes {
        index.write_waiting(folder, run)?;
        write_data(folder, &format!("{run}/index"), &index)?;
        write_data(folder, &format!("{run}/logs"), &results.logs(run).await?)?;
    }
    Ok(())
}

impl Index {
    fn write_waiting(&mut self, folder: &Path, run: i64) -> Result<(), PublishError> {
        let Some(&first) = self.waiting.keys().next() else { return Ok(()) };
        self.firsts.push(first);
        self.weight = 0;
        write_data(folder, &format!("{run}/{first}"), &std::mem::take(&mut self.waiting))
    }
}

fn write_data(folder: &Path, name: &str, data: &impl Serialize) -> Result<(), PublishError> {
    let json = serde_json::to_string(data).expect("every key is a string or a number");
    write(&folder.join(format!("{name}.js")), &format!("document.currentScript.data = {json};\n"))
}

fn write(path: &Path, content: &str) -> Result<(), PublishError> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, content))
        .map_err(|error| PublishError::Write(path.to_owned(), error))
}

fn remove(folder: &Path) -> Result<(), PublishError> {
    if !folder.exists() {
        return Ok(());
    }
    fs::remove_dir_all(folder).map_err(|error| PublishError::Write(folder.to_owned(), error))
}
