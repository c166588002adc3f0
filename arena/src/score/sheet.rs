//! The answer to a [`ScoreRequest`]: every row, and the tables that follow from them.

use std::ops::Range;

use labyrinth_icarus::Flavour;
use labyrinth_rules::StepBreakdown;
use serde::Serialize;

use super::verdict::{Comparison, Gap, Verdict};
use super::{Baseline, Column, Costs, NamedPlayer, Row, ScoreRequest};
use crate::play::games_of_family;
use crate::{Estimate, Method};

/// The rows of every player in every column.
#[derive(Debug)]
pub struct ScoreSheet<'a> {
    /// What was asked.
    pub request: &'a ScoreRequest,
    pub(super) columns: Vec<ColumnScores>,
    /// Whether play stopped once the verdicts against the baseline were clear. The gaps' intervals allow for that.
    pub stopped_early: bool,
}

#[derive(Debug)]
pub(super) struct ColumnScores {
    /// One for each player. There is none if he was interrupted before his first game.
    pub(super) rows: Vec<Option<Row>>,
    /// In a suite, one for each flavour.
    pub(super) builtin_rows: Vec<Option<Row>>,
}

/// One row, with whose it is and where.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    /// Who played.
    pub player: &'a NamedPlayer,
    /// On what.
    pub column: &'a Column,
    /// How it went.
    pub row: &'a Row,
}

/// The contestants' plain averages over some columns. The contestants are the players, and then a saved baseline.
#[derive(Debug)]
pub struct Table {
    /// One for each contestant who has played in each of those columns.
    pub lines: Vec<TableLine>,
    /// For every pair of contestants, how many more steps the first takes.
    pub differences: Vec<(usize, usize, Gap)>,
    /// In a suite, the best flavour.
    pub best_builtin: Option<BestBuiltin>,
}

/// One contestant in a [`Table`].
#[derive(Debug)]
pub struct TableLine {
    /// His index.
    pub contestant: usize,
    /// His mean.
    pub estimate: Estimate,
    /// See [`Row::best_possible`].
    pub best_possible: Option<f64>,
    /// How he compares with the baseline, or else with the best.
    pub verdict: Verdict,
    /// How many more steps he takes than the baseline.
    pub against_baseline: Option<Gap>,
}

/// The flavour with the lowest mean. It has no interval, since a flavour that learns may have met only one habit.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct BestBuiltin {
    /// His name.
    pub icarus: &'static str,
    /// His mean.
    pub mean: f64,
}

impl ScoreSheet<'_> {
    /// Every row that has a game, column by column.
    pub fn cells(&self) -> Vec<Cell<'_>> {
        let mut cells = Vec::new();
        for (column, scores) in self.request.columns.iter().zip(&self.columns) {
            for (player, row) in self.request.players.iter().zip(&scores.rows) {
                cells.extend(row.as_ref().map(|row| Cell { player, column, row }));
            }
        }
        cells
    }

    /// The row of a contestant in a column. A saved baseline has none.
    pub fn cell(&self, contestant: usize, column: usize) -> Option<Cell<'_>> {
        let row = self.columns[column].rows.get(contestant)?.as_ref()?;
        Some(Cell { player: &self.request.players[contestant], column: &self.request.columns[column], row })
    }

    /// How a contestant was scored in a column, and what his games cost.
    pub fn costs(&self, contestant: usize, column: usize) -> Option<(Method, &Costs)> {
        match &self.request.baseline {
            Some(Baseline::Saved(saved, player)) if contestant == self.request.players.len() => {
                saved.row(&self.request.columns[column], *player).map(|row| (row.method, &row.costs))
            }
            _ => self.cell(contestant, column).map(|cell| (cell.row.method, &cell.row.costs)),
        }
    }

    /// The names of the contestants.
    pub fn contestants(&self) -> Vec<String> {
        let mut names: Vec<_> = self.request.players.iter().map(|player| player.name.clone()).collect();
        if let Some(Baseline::Saved(saved, player)) = &self.request.baseline {
            names.push(format!("{} (saved)", saved.players[*player]));
        }
        names
    }

    /// The index of the contestant who is the baseline.
    pub fn baseline(&self) -> Option<usize> {
        match self.request.baseline.as_ref()? {
            Baseline::Player(index) => Some(*index),
            Baseline::Saved(..) => Some(self.request.players.len()),
        }
    }

    /// Whether a family of the suite got fewer games than the suite gives it.
    pub fn is_shortened(&self) -> bool {
        let is_short = |cell: &Cell<'_>| {
            cell.column
                .daedalus
                .settings
                .family()
                .is_some_and(|family| cell.row.games < games_of_family(family))
        };
        self.request.suite.is_some() && self.cells().iter().any(is_short)
    }

    /// Whether every contestant differs from the baseline, over all columns.
    pub(super) fn has_clear_verdicts(&self) -> bool {
        let lines = self.table(0..self.columns.len()).lines;
        let is_clear = |line: &TableLine| match line.verdict {
            Verdict::Gap(gap) => gap.significant,
            verdict => matches!(verdict, Verdict::Baseline),
        };
        lines.len() == self.contestants().len() && lines.iter().all(is_clear)
    }

    /// Compares the contestants in the columns with these indexes.
    pub fn table(&self, columns: Range<usize>) -> Table {
        let mut costs: Vec<Option<Vec<&Costs>>> = Vec::new();
        for contestant in 0..self.contestants().len() {
            costs.push(columns.clone().map(|column| Some(self.costs(contestant, column)?.1)).collect());
        }
        let comparison = Comparison::new(&costs, self.baseline(), self.stopped_early);
        let mut lines = Vec::new();
        for (contestant, costs) in costs.iter().enumerate() {
            let Some(estimate) = costs.as_deref().and_then(Costs::average) else { continue };
            let bounds: Option<f64> =
                columns.clone().map(|column| self.cell(contestant, column)?.row.best_possible).sum();
            lines.push(TableLine {
                contestant,
                estimate,
                best_possible: bounds.map(|sum| sum / columns.len() as f64),
                verdict: comparison.verdict(contestant),
                against_baseline: self.baseline().and_then(|baseline| comparison.gap(contestant, baseline)),
            });
        }
        Table { lines, differences: comparison.pairs(), best_builtin: best_builtin(&self.columns[columns]) }
    }

    /// Where a player's steps went, in the plain average over the columns, and the row with his worst game.
    pub fn steps(&self, player: usize) -> Option<(StepBreakdown, Cell<'_>)> {
        let cells: Vec<_> = (0..self.columns.len()).filter_map(|column| self.cell(player, column)).collect();
        let means: Vec<_> = cells.iter().filter_map(|cell| cell.row.steps.mean()).collect();
        let mut steps = StepBreakdown::default();
        for mean in &means {
            steps += mean.scaled(1.0 / means.len() as f64);
        }
        let mut worst = *cells.first()?;
        for cell in cells {
            if cell.row.steps.has_worse_game_than(&worst.row.steps) {
                worst = cell;
            }
        }
        Some((steps, worst))
    }
}

/// There is none unless every flavour has played in every column.
fn best_builtin(columns: &[ColumnScores]) -> Option<BestBuiltin> {
    let mut best: Option<BestBuiltin> = None;
    for (index, flavour) in Flavour::all().enumerate() {
        let mut sum = 0.0;
        for scores in columns {
            sum += scores.builtin_rows.get(index)?.as_ref()?.estimate.mean();
        }
        let mean = sum / columns.len() as f64;
        if best.is_none_or(|best| mean < best.mean) {
            best = Some(BestBuiltin { icarus: flavour.name(), mean });
        }
    }
    best
}
