//! The results of `arena score`, as data for a table, JSON or CSV.

use std::time::Duration;

use labyrinth_arena::score::{Costs, Row};
use labyrinth_arena::{Estimate, Fault, Method};
use labyrinth_icarus::Flavour;
use labyrinth_rules::StepBreakdown;
use serde::Serialize;

use super::play::ColumnScores;
use super::players::Baseline;
use super::{Plan, replay, rows};
use crate::arena::output::{self, csv_number, csv_text};
use crate::terminal::with_interval;

#[derive(Serialize)]
pub(super) struct Report<'a> {
    pub(super) results: Vec<Line<'a>>,
    /// The plain average over the mazes, if there are several.
    pub(super) overall: Vec<Overall>,
    /// Every pair of players on every maze, and over all mazes where `maze` is null.
    pub(super) differences: Vec<Difference<'a>>,
    pub(super) seed: u64,
    pub(super) suite: Option<&'static str>,
    pub(super) baseline: Option<String>,
    pub(super) interrupted: bool,
    /// For each player that has a game.
    pub(super) steps: Vec<PlayerSteps<'a>>,
}

#[derive(Serialize)]
pub(super) struct Line<'a> {
    pub(super) icarus: String,
    pub(super) maze: &'a str,
    pub(super) method: Method,
    pub(super) games: u64,
    pub(super) mean: f64,
    pub(super) ci95: Option<f64>,
    pub(super) unsolved: u64,
    pub(super) runs: Option<u64>,
    pub(super) best_possible: Option<f64>,
    faults: &'a [Fault],
    /// For each fault, the command that shows it again.
    fault_replays: Vec<String>,
    server_faults: &'a [Fault],
    pub(super) best_builtin: Option<BestBuiltin>,
    against_baseline: Option<Gap>,
    pub(super) seconds_per_move: Option<f64>,
    steps: Option<StepBreakdown>,
    #[serde(skip)]
    pub(super) is_mostly_allowance: bool,
    #[serde(skip)]
    pub(super) verdict: String,
}

#[derive(Serialize)]
pub(super) struct Overall {
    pub(super) icarus: String,
    pub(super) mean: f64,
    pub(super) ci95: Option<f64>,
    pub(super) best_possible: Option<f64>,
    pub(super) best_builtin: Option<BestBuiltin>,
    against_baseline: Option<Gap>,
    #[serde(skip)]
    pub(super) verdict: String,
}

/// It has no interval, since a flavour that learns may have met only one habit.
#[derive(Clone, Copy, Serialize)]
pub(super) struct BestBuiltin {
    pub(super) icarus: &'static str,
    pub(super) mean: f64,
}

#[derive(Clone, Copy, Serialize)]
struct Gap {
    mean: f64,
    ci95: Option<f64>,
    significant: bool,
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

/// One player in one column. A saved baseline has no row.
#[derive(Clone, Copy)]
struct Cell<'a> {
    method: Method,
    costs: &'a Costs,
    row: Option<&'a Row>,
}

/// The players, and after them a saved baseline.
struct Contestants {
    names: Vec<String>,
    baseline: Option<usize>,
}

impl<'a> Report<'a> {
    pub(super) fn new(plan: &'a Plan<'_>, scores: &'a [ColumnScores], interrupted: bool) -> Self {
        let contestants = Contestants::new(plan);
        let mut report = Self {
            results: Vec::new(),
            overall: Vec::new(),
            differences: Vec::new(),
            seed: plan.seed.value(),
            suite: plan.suite.map(|suite| suite.name()),
            baseline: contestants.baseline.map(|index| contestants.names[index].clone()),
            interrupted,
            steps: (0..plan.players.len()).filter_map(|player| player_steps(plan, scores, player)).collect(),
        };
        let cells: Vec<_> = (0..scores.len()).map(|column| cells(plan, scores, column)).collect();
        for (column, cells) in cells.iter().enumerate() {
            report.add_column(plan, (column, &scores[column]), &contestants, cells);
        }
        if scores.len() > 1 {
            report.add_overall(scores, &contestants, &cells);
        }
        report
    }

    fn add_column(
        &mut self,
        plan: &'a Plan<'_>,
        (column, scores): (usize, &ColumnScores),
        contestants: &Contestants,
        cells: &[Option<Cell<'a>>],
    ) {
        let column = &plan.columns[column];
        let maze = column.description.name.as_str();
        let verdicts =
            self.compare(contestants, Some(maze), |a, b| cells[a]?.costs.difference(cells[b]?.costs));
        let best_builtin = best_builtin(std::slice::from_ref(scores));
        for (player, (verdict, against_baseline)) in verdicts.into_iter().enumerate() {
            let Some(Cell { method, costs, row }) = cells[player] else { continue };
            let Some(estimate) = costs.estimate() else { continue };
            let replays =
                |row: &Row| replay::commands(plan, &plan.players[player], column, row, &row.fault_games);
            self.results.push(Line {
                icarus: contestants.names[player].clone(),
                maze,
                method,
                games: costs.games(),
                mean: estimate.mean(),
                ci95: estimate.ci95(),
                unsolved: costs.unsolved(),
                runs: row.and_then(|row| row.runs),
                best_possible: row.and_then(|row| row.best_possible),
                faults: row.map_or(&[], |row| &row.bot_log.faults),
                fault_replays: row.map(replays).unwrap_or_default(),
                server_faults: row.map_or(&[], |row| &row.server_log.faults),
                best_builtin,
                against_baseline,
                seconds_per_move: row.and_then(|row| row.time_per_move).as_ref().map(Duration::as_secs_f64),
                steps: row.and_then(|row| row.steps.mean()),
                is_mostly_allowance: costs.is_mostly_allowance_for_losses(),
                verdict,
            });
        }
    }

    /// Only for those who have played on every maze.
    fn add_overall(
        &mut self,
        scores: &[ColumnScores],
        contestants: &Contestants,
        cells: &[Vec<Option<Cell<'_>>>],
    ) {
        let verdicts = self.compare(contestants, None, |a, b| {
            average(cells.iter().map(|cells| cells[a]?.costs.difference(cells[b]?.costs)))
        });
        let best_builtin = best_builtin(scores);
        for (player, (verdict, against_baseline)) in verdicts.into_iter().enumerate() {
            let Some(estimate) = average(cells.iter().map(|cells| cells[player]?.costs.estimate())) else {
                continue;
            };
            let bounds: Option<f64> = cells.iter().map(|cells| cells[player]?.row?.best_possible).sum();
            self.overall.push(Overall {
                icarus: contestants.names[player].clone(),
                mean: estimate.mean(),
                ci95: estimate.ci95(),
                best_possible: bounds.map(|sum| sum / cells.len() as f64),
                best_builtin,
                against_baseline,
                verdict,
            });
        }
    }

    /// Notes the difference of every pair. Returns, for each contestant, how he compares with the baseline
    /// or else with the best, in words, and his difference from the baseline.
    fn compare(
        &mut self,
        Contestants { names, baseline }: &Contestants,
        maze: Option<&'a str>,
        difference: impl Fn(usize, usize) -> Option<Estimate>,
    ) -> Vec<(String, Option<Gap>)> {
        let (all, pairs) = (0..names.len(), names.len() * (names.len() - 1) / 2);
        let gap = |a, b| {
            difference(a, b).map(|gap| Gap {
                mean: gap.mean(),
                ci95: gap.ci95_among(pairs),
                significant: gap.is_significant_among(pairs),
            })
        };
        for (a, b) in all.clone().flat_map(|a| (a + 1..names.len()).map(move |b| (a, b))) {
            let (icarus, minus) = (names[a].clone(), names[b].clone());
            self.differences.extend(gap(a, b).map(|gap| Difference { icarus, minus, maze, gap }));
        }
        let is_better = |a, b| difference(a, b).is_some_and(|gap| gap.mean() < -1e-9);
        let played = all.clone().filter(|&player| difference(player, player).is_some());
        let best = || played.reduce(|best, player| if is_better(player, best) { player } else { best });
        let reference = baseline.or_else(best).unwrap_or(0);
        let gaps: Vec<_> = all.map(|player| gap(player, reference)).collect();
        let beats_any = gaps.iter().flatten().any(|gap| gap.significant);
        let has_rivals = gaps.iter().flatten().count() > 1;
        let verdict = |player, gap: Gap| match (player == reference, baseline) {
            _ if !has_rivals => String::new(),
            (true, Some(_)) => "baseline".to_owned(),
            (true, None) if beats_any => "best".to_owned(),
            _ if gap.significant => {
                let words = baseline.map_or("", |_| if gap.mean < 0.0 { " better" } else { " worse" });
                format!("{:+.2} ± {:.2}{words}", gap.mean, gap.ci95.unwrap_or_default())
            }
            _ if gap.mean.abs() >= 0.005 => {
                format!("no difference found ({})", with_interval(Some(gap.mean), gap.ci95, 2))
            }
            _ => "no difference found".to_owned(),
        };
        let compared = |(player, gap): (usize, Option<Gap>)| {
            (gap.map(|gap| verdict(player, gap)).unwrap_or_default(), gap.filter(|_| baseline.is_some()))
        };
        gaps.into_iter().enumerate().map(compared).collect()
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
        let rows = self.results.iter().map(|line| {
            let mut row = vec![
                csv_text(&line.icarus),
                csv_text(line.maze),
                line.method.to_string(),
                line.games.to_string(),
                csv_number(Some(line.mean)),
                csv_number(line.ci95),
                line.unsolved.to_string(),
                csv_number(line.best_possible),
            ];
            if self.suite.is_some() {
                let best = line.best_builtin;
                row.extend([
                    best.map_or("", |best| best.icarus).to_owned(),
                    csv_number(best.map(|best| best.mean)),
                ]);
            }
            if self.baseline.is_some() {
                let gap = line.against_baseline;
                row.extend([csv_number(gap.map(|gap| gap.mean)), csv_number(gap.and_then(|gap| gap.ci95))]);
            }
            row
        });
        output::print_csv(&headings, rows)
    }
}

impl Contestants {
    fn new(plan: &Plan<'_>) -> Self {
        let mut names: Vec<_> = plan.players.iter().map(|player| player.name.clone()).collect();
        let baseline = plan.baseline.as_ref().map(|baseline| match baseline {
            Baseline::Player(index) => *index,
            Baseline::Saved(saved, index) => {
                names.push(format!("{} (saved)", saved.players[*index]));
                plan.players.len()
            }
        });
        Self { names, baseline }
    }
}

/// One for each contestant.
fn cells<'a>(plan: &'a Plan<'_>, scores: &'a [ColumnScores], column: usize) -> Vec<Option<Cell<'a>>> {
    let of_row = |row: &'a Row| Cell { method: row.method, costs: &row.costs, row: Some(row) };
    let mut cells: Vec<_> = scores[column].rows.iter().map(|row| row.as_ref().map(of_row)).collect();
    if let Some(Baseline::Saved(saved, player)) = &plan.baseline {
        let row = saved.rows(&plan.columns[column]).map(|rows| &rows[*player]);
        cells.push(row.map(|row| Cell { method: row.method, costs: &row.costs, row: None }));
    }
    cells
}

/// There is none unless every part is known.
fn average(parts: impl Iterator<Item = Option<Estimate>>) -> Option<Estimate> {
    Estimate::average(&parts.collect::<Option<Vec<_>>>()?)
}

/// The flavour with the lowest average over these columns, if all flavours have played them.
fn best_builtin(scores: &[ColumnScores]) -> Option<BestBuiltin> {
    let flavours = Flavour::all().enumerate().map(|(index, flavour)| {
        let estimate =
            average(scores.iter().map(|scores| Some(scores.builtin_rows.get(index)?.as_ref()?.estimate)))?;
        Some(BestBuiltin { icarus: flavour.name(), mean: estimate.mean() })
    });
    flavours.collect::<Option<Vec<_>>>()?.into_iter().min_by(|a, b| a.mean.total_cmp(&b.mean))
}

fn player_steps<'a>(
    plan: &'a Plan<'_>,
    scores: &'a [ColumnScores],
    player: usize,
) -> Option<PlayerSteps<'a>> {
    let player = &plan.players[player];
    let own = rows(plan, scores).filter(|&(each, ..)| std::ptr::eq(each, player));
    let means: Vec<_> = own.clone().filter_map(|(.., row)| row.steps.mean()).collect();
    let mut steps = StepBreakdown::default();
    means.iter().for_each(|mean| steps += mean.scaled(1.0 / means.len() as f64));

    let (_, column, row) = own
        .reduce(|worst, each| if each.2.steps.has_worse_game_than(&worst.2.steps) { each } else { worst })?;
    let (game, worst_steps) = row.steps.worst()?;
    let command = replay::commands(plan, player, column, row, &[game]).pop()?;
    let replay = if column.is_server() { command } else { command + " --watch" };
    let worst_game = WorstGame { maze: &column.description.name, game, steps: worst_steps, replay };
    Some(PlayerSteps { icarus: &player.name, steps, worst_game })
}
