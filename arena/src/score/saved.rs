//! A score that is kept in a file, as a baseline for later ones.

use std::io::{self, Write};
use std::path::Path;

use labyrinth_daedalus::Suite;
use labyrinth_maze::Seed;
use labyrinth_plumbing::{Replacement, read_text, replace_file};
use serde::{Deserialize, Serialize};

use super::column::Description;
use super::{Column, Costs, ScoreSheet};
use crate::Method;

const FORMAT: &str = "labyrinth-score";
const VERSION: u32 = 1;

/// The seed, the mazes and the cost of each game of a score.
/// Every later release must read it, so a new field needs a default.
#[derive(Debug, Serialize, Deserialize)]
pub struct SavedScore {
    format: String,
    version: u32,
    /// The seed that it was played with.
    pub seed: u64,
    /// The number of games that was asked for, if any.
    pub games: Option<u64>,
    suite: Option<String>,
    /// The names of its players.
    pub players: Vec<String>,
    mazes: Vec<SavedColumn>,
}

#[derive(Debug, Serialize, Deserialize)]
struct SavedColumn {
    #[serde(flatten)]
    description: Description,
    /// One for each player.
    rows: Vec<SavedRow>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct SavedRow {
    pub(super) method: Method,
    pub(super) costs: Costs,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

/// Why a saved score can't be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SavedScoreError {
    /// The file can't be read or written.
    #[error(transparent)]
    File(#[from] io::Error),
    /// The file holds something else.
    #[error("it is no saved score, or is cut off: `arena score --save FILE` writes one")]
    OtherFormat,
    /// A later release wrote it.
    #[error("it has version {0}, and this release reads version {VERSION}: upgrade Labyrinth")]
    Newer(u32),
    /// It has the right format, and content that can't be used.
    #[error("the saved score is damaged, or is of a later release: {0}")]
    Damaged(String),
    /// Saving would replace another file.
    #[error("it already exists, and is no saved score: name another file")]
    Occupied,
}

fn damaged(cause: impl ToString) -> SavedScoreError {
    SavedScoreError::Damaged(cause.to_string())
}

impl SavedScore {
    /// Keeps a score in which every player has a row in every column.
    pub fn new(sheet: &ScoreSheet<'_>) -> Self {
        let (request, mut mazes) = (sheet.request, Vec::new());
        for (column, scores) in request.columns.iter().zip(&sheet.columns) {
            let rows = scores
                .rows
                .iter()
                .flatten()
                .map(|row| SavedRow { method: row.method, costs: row.costs.clone() });
            mazes.push(SavedColumn { description: column.description.clone(), rows: rows.collect() });
        }
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            seed: request.seed.value(),
            games: request.games,
            suite: request.suite.map(|suite| suite.to_string()),
            players: request.players.iter().map(|player| player.name.clone()).collect(),
            mazes,
        }
    }

    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Self, SavedScoreError> {
        let text = read_text(path)?;
        let header = serde_json::from_str::<Header>(&text).ok().filter(|header| header.format == FORMAT);
        let version = header.ok_or(SavedScoreError::OtherFormat)?.version;
        if version > VERSION {
            return Err(SavedScoreError::Newer(version));
        }
        let saved: Self = serde_json::from_str(&text).map_err(damaged)?;
        let is_whole = |column: &SavedColumn| {
            column.rows.len() == saved.players.len() && column.rows.iter().all(|row| row.costs.games() > 0)
        };
        if saved.players.is_empty() || saved.mazes.is_empty() || !saved.mazes.iter().all(is_whole) {
            return Err(damaged("it lacks the games of a player"));
        }
        Ok(saved)
    }

    /// Checks, before any game is played, that a score can be written to `path` and would replace no other file.
    pub fn check_path(path: &Path) -> Result<(), SavedScoreError> {
        let is_free = path.metadata().ok().is_none_or(|metadata| metadata.is_file() && metadata.len() == 0);
        let is_saved_score = path.is_file() && Self::read(path).is_ok();
        if !is_free && !is_saved_score {
            return Err(SavedScoreError::Occupied);
        }
        Replacement::new(path)?;
        Ok(())
    }

    /// Writes it to `path`. What is there stays until the new one is written whole.
    pub fn write(&self, path: &Path) -> io::Result<()> {
        replace_file(path, |file| writeln!(file, "{}", serde_json::to_string(self)?))
    }

    /// The mazes that it was played on, and their suite.
    pub async fn columns(&self) -> Result<(Vec<Column>, Option<Suite>), SavedScoreError> {
        let mut columns = Vec::new();
        for saved in &self.mazes {
            columns.push(
                Column::restore(saved.description.clone(), Seed::new(self.seed)).await.map_err(damaged)?,
            );
        }
        Ok((columns, self.suite.as_deref().map(str::parse).transpose().map_err(damaged)?))
    }

    /// Whether it has played the very games of `column`.
    pub fn has_games_of(&self, column: &Column) -> bool {
        self.row(column, 0).is_some()
    }

    pub(super) fn row(&self, column: &Column, player: usize) -> Option<&SavedRow> {
        let saved =
            self.mazes.iter().find(|saved| saved.description.has_same_games_as(&column.description))?;
        saved.rows.get(player)
    }
}
