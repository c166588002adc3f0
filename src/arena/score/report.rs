//! The results of `arena score`, laid out as its JSON and CSV have them.

use labyrinth_arena::course::csv_text;
use labyrinth_arena::score::{BestBuiltin, Gap, ScoreSheet, Table, TableLine, Verdict};
use labyrinth_arena::{Fault, Method};
use labyrinth_rules::StepBreakdown;
use serde::Serialize;

use super::replay::ReplayCommands;
use crate::arena::output::{self, csv_number};

#[derive(Serialize)]
pub(super) struct ScoreReport<'a> {
    /// Each player on each maze.
    pub(super) results: Vec<MazeLine<'a>>,
    /// The plain average over the mazes, if there are several.
    pub(super) overall: Vec<Line>,
    /// Every pair of players on every maze, and over all mazes where `maze` is null.
    pub(super) differences: Vec<Difference<'a>>,
    pub(super) seed: u64,
    pub(super) suite: Option<&'static str>,
    pub(super) shortened: bool,
    pub(super) baseline: Option<String>,
    pub(super) interrupted: bool,
    pub(super) stopped_early: bool,
    /// For each player that has a game.
    pub(super) steps: Vec<PlayerSteps<'a>>,
}

/// One player's mean, on one maze or over all.
#[derive(Serialize)]
pub(super) struct Line {
    pub(super) icarus: String,
    pub(super) mean: f64,
    pub(super) ci95: Option<f64>,
    pub(super) best_possible: Option<f64>,
    pub(super) best_builtin: Option<BestBuiltin>,
    against_baseline: Option<Gap>,
    #[serde(skip)]
    pub(super) is_mostly_allowance: bool,
    #[serde(skip)]
    pub(super) verdict: Verdict,
}

/// One player on one maze. A saved baseline has only the fields up to `unsolved`.
#[derive(Serialize)]
pub(super) struct MazeLine<'a> {
    #[serde(flatten)]
    pub(super) line: Line,
    pub(super) maze: &'a str,
    pub(super) method: Method,
    pub(super) games: u64,
    pub(super) unsolved: u64,
    pub(super) runs: Option<u64>,
    faults: &'a [Fault],
    /// For each fault, the command that shows it again.
    fault_replays: Vec<String>,
    server_faults: &'a [Fault],
    pub(super) seconds_per_move: Option<f64>,
    steps: Option<StepBreakdown>,
}

#[derive(Serialize)]
pub(super) struct Difference<'a> {
    icarus: String,
    minus: String,
    maze: Option<&'a str>,
    #[serde(flatten)]
    gap: Gap,
}

/// Where one player's steps went, in the plain average over the mazes.
#[derive(Serialize)]
pub(super) struct PlayerSteps<'a> {
    pub(super) icarus: &'a str,
    #[serde(flatten)]
    pub(super) steps: StepBreakdown,
    pub(super) worst_game: WorstGame<'a>,
}

#[derive(Serialize)]
pub(super) struct WorstGame<'a> {
    pub(super) maze: &'a str,
    pub(super) game: u64,
    pub(super) steps: StepBreakdown,
    /// The command that plays it again, and shows it if its maze is known.
    pub(super) replay: String,
}

impl<'a> ScoreReport<'a> {
    pub(super) fn new(sheet: &'a ScoreSheet<'_>, replays: ReplayCommands<'_>, interrupted: bool) -> Self {
        let (request, names) = (sheet.request, sheet.contestants());
        let (mut results, mut overall, mut differences) = (Vec::new(), Vec::new(), Vec::new());
        for (index, column) in request.columns.iter().enumerate() {
            let table = sheet.table(index..index + 1);
            for line in &table.lines {
                results.extend(MazeLine::new(
                    Line::new(line, &table, &names),
                    sheet,
                    line.contestant,
                    index,
                    replays,
                ));
            }
            differences.extend(Difference::all(&table, &names, Some(column.name())));
        }
        if request.columns.len() > 1 {
            let table = sheet.table(0..request.columns.len());
            overall.extend(table.lines.iter().map(|line| Line::new(line, &table, &names)));
            differences.extend(Difference::all(&table, &names, None));
        }
        Self {
            results,
            overall,
            differences,
            seed: request.seed.value(),
            suite: request.suite.map(|suite| suite.name()),
            shortened: sheet.is_shortened(),
            baseline: sheet.baseline().map(|index| names[index].clone()),
            interrupted,
            stopped_early: sheet.stopped_early,
            steps: (0..request.players.len())
                .filter_map(|player| PlayerSteps::new(sheet, player, replays))
                .collect(),
        }
    }

    /// The columns for a suite and for a baseline are there only when they apply.
    pub(super) fn print_csv(&self) -> anyhow::Result<()> {
        let mut headings =
            vec!["icarus", "maze", "method", "games", "mean", "ci95", "unsolved", "best_possible"];
        if self.suite.is_some() {
            headings.extend(["best_builtin", "best_builtin_mean"]);
        }
        if self.baseline.is_some() {
            headings.extend(["against_baseline", "against_baseline_ci95"]);
        }
        output::print_csv(&headings, self.results.iter().map(|result| self.csv_row(result)))
    }

    fn csv_row(&self, result: &MazeLine<'_>) -> Vec<String> {
        let line = &result.line;
        let mut row = vec![
            csv_text(&line.icarus),
            csv_text(result.maze),
            result.method.to_string(),
            result.games.to_string(),
            csv_number(Some(line.mean)),
            csv_number(line.ci95),
            result.unsolved.to_string(),
            csv_number(line.best_possible),
        ];
        if self.suite.is_some() {
            row.push(line.best_builtin.map_or("", |best| best.icarus).to_owned());
            row.push(csv_number(line.best_builtin.map(|best| best.mean)));
        }
        if self.baseline.is_some() {
            row.push(csv_number(line.against_baseline.map(|gap| gap.mean)));
            row.push(csv_number(line.against_baseline.and_then(|gap| gap.ci95)));
        }
        row
    }
}

impl Line {
    fn new(line: &TableLine, table: &Table, names: &[String]) -> Self {
        Self {
            icarus: names[line.contestant].clone(),
            mean: line.estimate.mean(),
            ci95: line.estimate.ci95(),
            best_possible: line.best_possible,
            best_builtin: table.best_builtin,
            against_baseline: line.against_baseline,
            is_mostly_allowance: line.estimate.is_mostly_allowance_for_losses(),
            verdict: line.verdict,
        }
    }
}

impl<'a> MazeLine<'a> {
    fn new(
        line: Line,
        sheet: &'a ScoreSheet<'_>,
        contestant: usize,
        column: usize,
        replays: ReplayCommands<'_>,
    ) -> Option<Self> {
        let (method, costs) = sheet.costs(contestant, column)?;
        let cell = sheet.cell(contestant, column);
        let row = cell.map(|cell| cell.row);
        Some(Self {
            line,
            maze: sheet.request.columns[column].name(),
            method,
            games: costs.games(),
            unsolved: costs.unsolved(),
            runs: row.and_then(|row| row.runs),
            faults: row.map_or(&[], |row| &row.bot_log.faults),
            fault_replays: cell.map(|cell| replays.of_games(cell, &cell.row.fault_games)).unwrap_or_default(),
            server_faults: row.map_or(&[], |row| &row.server_log.faults),
            seconds_per_move: row.and_then(|row| row.time_per_move).map(|time| time.as_secs_f64()),
            steps: row.and_then(|row| row.steps.mean()),
        })
    }
}

impl<'a> Difference<'a> {
    fn all(table: &Table, names: &[String], maze: Option<&'a str>) -> Vec<Self> {
        let mut differences = Vec::new();
        for &(first, second, gap) in &table.differences {
            differences.push(Self { icarus: names[first].clone(), minus: names[second].clone(), maze, gap });
        }
        differences
    }
}

impl<'a> PlayerSteps<'a> {
    fn new(sheet: &'a ScoreSheet<'_>, player: usize, replays: ReplayCommands<'_>) -> Option<Self> {
        let (steps, worst) = sheet.steps(player)?;
        let (game, worst_steps) = worst.row.steps.worst()?;
        let mut replay = replays.of_games(worst, &[game]).pop()?;
        if !worst.column.is_server() {
            replay += " --watch";
        }
        let worst_game = WorstGame { maze: worst.column.name(), game, steps: worst_steps, replay };
        Some(Self { icarus: &worst.player.name, steps, worst_game })
    }
}
