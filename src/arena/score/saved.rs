//! The file of `--save` and `--baseline`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use labyrinth_arena::Method;
use labyrinth_arena::score::Costs;
use labyrinth_daedalus::Suite;
use labyrinth_plumbing::{Replacement, read_text, replace_file};
use serde::{Deserialize, Serialize};

use super::Plan;
use super::columns::{Column, Description};
use super::play::ColumnScores;
use crate::arena::output::one_line;

const FORMAT: &str = "labyrinth-score";
const VERSION: u32 = 1;

/// Every later release must read it, so a new field needs a default.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedScore {
    format: String,
    version: u32,
    pub(super) seed: u64,
    /// What `--games` said.
    pub(super) games: Option<u64>,
    suite: Option<String>,
    pub(super) players: Vec<String>,
    mazes: Vec<SavedColumn>,
}

#[derive(Serialize, Deserialize)]
struct SavedColumn {
    #[serde(flatten)]
    description: Description,
    /// One for each player.
    rows: Vec<SavedRow>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedRow {
    pub(super) method: Method,
    pub(super) costs: Costs,
}

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

impl SavedScore {
    /// Of a score in which every player has a row in every column.
    pub(super) fn new(plan: &Plan<'_>, scores: &[ColumnScores]) -> Self {
        let mazes = plan.columns.iter().zip(scores).map(|(column, scores)| {
            let rows = scores
                .rows
                .iter()
                .flatten()
                .map(|row| SavedRow { method: row.method, costs: row.costs.clone() });
            SavedColumn { description: column.description.clone(), rows: rows.collect() }
        });
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            seed: plan.seed.value(),
            games: plan.games,
            suite: plan.suite.map(|suite| suite.to_string()),
            players: plan.players.iter().map(|player| player.name.clone()).collect(),
            mazes: mazes.collect(),
        }
    }

    pub(super) fn read(path: &Path) -> anyhow::Result<Self> {
        let text = &read_text(path)?;
        match serde_json::from_str::<Header>(text) {
            Ok(header) if header.format == FORMAT && header.version > VERSION => {
                bail!(
                    "it has version {}, and this release reads version {VERSION}: upgrade Labyrinth",
                    header.version
                )
            }
            Ok(header) if header.format == FORMAT => {}
            _ => bail!("it is no saved score, or is cut off: `arena score --save FILE` writes one"),
        }
        let saved: Self = serde_json::from_str(text).context("the saved score is damaged")?;
        let is_whole = |column: &SavedColumn| {
            column.rows.len() == saved.players.len() && column.rows.iter().all(|row| row.costs.games() > 0)
        };
        if saved.players.is_empty() || saved.mazes.is_empty() || !saved.mazes.iter().all(is_whole) {
            bail!("the saved score is damaged: it lacks the games of a player");
        }
        Ok(saved)
    }

    /// The mazes that it was played on, and their suite.
    pub(super) fn columns(&self) -> anyhow::Result<(Vec<Column>, Option<Suite>)> {
        let columns = self.mazes.iter().map(|saved| Column::from_description(saved.description.clone()));
        Ok((columns.collect::<anyhow::Result<_>>()?, self.suite.as_deref().map(str::parse).transpose()?))
    }

    /// Each player's row in the same games as those of `column`, if it has them.
    pub(super) fn rows(&self, column: &Column) -> Option<&[SavedRow]> {
        let wanted = &column.description;
        let is_same =
            |saved: &Description| saved.source == wanted.source && saved.max_steps == wanted.max_steps;
        self.mazes.iter().find(|saved| is_same(&saved.description)).map(|saved| saved.rows.as_slice())
    }
}

/// Where a score will be saved. What is there stays until the new one is written whole.
pub(super) struct SaveFile {
    path: PathBuf,
}

impl SaveFile {
    /// Checks the path before any game is played.
    pub(super) fn create(path: &Path) -> anyhow::Result<Self> {
        let file = Self { path: path.to_owned() };
        let is_free = path.metadata().ok().is_none_or(|metadata| metadata.is_file() && metadata.len() == 0);
        let is_saved_score = path.is_file() && SavedScore::read(path).is_ok();
        if !is_free && !is_saved_score {
            bail!("{} already exists, and is no saved score: name another file", file.name());
        }
        Replacement::new(path).with_context(|| format!("can't write {}", file.name()))?;
        Ok(file)
    }

    pub(super) fn write(&self, score: &SavedScore) -> anyhow::Result<()> {
        replace_file(&self.path, |file| writeln!(file, "{}", serde_json::to_string(score)?))
            .with_context(|| format!("can't write {}", self.name()))
    }

    fn name(&self) -> String {
        one_line(&self.path.display().to_string())
    }
}
