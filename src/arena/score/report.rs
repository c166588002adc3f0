//! The results of `arena score`, as a table, JSON or CSV.

use std::io;

use labyrinth_arena::score::{RUN_GAMES, Scores};
use labyrinth_arena::{Estimate, Fault, Method};
use labyrinth_maze::Seed;
use serde::Serialize;

use crate::arena::output::{self, csv_number, csv_text, print_table};
use crate::terminal::{counted, say, with_interval};

#[derive(Serialize)]
pub(super) struct Report<'a> {
    results: Vec<Line<'a>>,
    /// The plain average over the mazes, if there are several.
    overall: Vec<Overall<'a>>,
    /// Every pair of players on every maze, and over all mazes where `maze` is null.
    differences: Vec<Difference<'a>>,
    seed: u64,
}

#[derive(Serialize)]
struct Line<'a> {
    icarus: &'a str,
    maze: &'a str,
    method: Method,
    games: u64,
    mean: f64,
    ci95: Option<f64>,
    unsolved: u64,
    runs: Option<u64>,
    best_possible: Option<f64>,
    faults: &'a [Fault],
    #[serde(skip)]
    against_best: String,
}

#[derive(Serialize)]
struct Overall<'a> {
    icarus: &'a str,
    mean: f64,
    ci95: Option<f64>,
    #[serde(skip)]
    against_best: String,
}

#[derive(Serialize)]
struct Difference<'a> {
    icarus: &'a str,
    minus: &'a str,
    maze: Option<&'a str>,
    mean: f64,
    ci95: Option<f64>,
    significant: bool,
}

impl<'a> Report<'a> {
    pub(super) fn new(names: &'a [String], columns: &'a [(String, Scores)], seed: Seed) -> Self {
        let mut report =
            Self { results: Vec::new(), overall: Vec::new(), differences: Vec::new(), seed: seed.value() };
        for (maze, scores) in columns {
            let verdicts = report.compare(names, Some(maze), |a, b| scores.difference(a, b));
            for ((icarus, row), against_best) in names.iter().zip(&scores.rows).zip(verdicts) {
                let (mean, ci95, faults) = (row.estimate.mean(), row.estimate.ci95(), &row.conduct.faults);
                let (method, games, unsolved, runs, best_possible) =
                    (row.method, row.games, row.unsolved, row.runs, row.best_possible);
                report.results.push(Line {
                    icarus,
                    maze,
                    method,
                    games,
                    mean,
                    ci95,
                    unsolved,
                    runs,
                    best_possible,
                    faults,
                    against_best,
                });
            }
        }
        if columns.len() > 1 {
            let average = |part: &dyn Fn(&Scores) -> Estimate| {
                Estimate::average(&columns.iter().map(|(_, scores)| part(scores)).collect::<Vec<_>>())
                    .expect("there are columns")
            };
            let verdicts = report.compare(names, None, |a, b| average(&|scores| scores.difference(a, b)));
            for ((player, icarus), against_best) in names.iter().enumerate().zip(verdicts) {
                let estimate = average(&|scores| scores.rows[player].estimate);
                report.overall.push(Overall {
                    icarus,
                    mean: estimate.mean(),
                    ci95: estimate.ci95(),
                    against_best,
                });
            }
        }
        report
    }

    /// Notes the difference of every pair, and returns how each player compares with the best.
    fn compare(
        &mut self,
        names: &'a [String],
        maze: Option<&'a str>,
        difference: impl Fn(usize, usize) -> Estimate,
    ) -> Vec<String> {
        let pairs = names.len() * (names.len() - 1) / 2;
        for (a, b) in (0..names.len()).flat_map(|a| (a + 1..names.len()).map(move |b| (a, b))) {
            let gap = difference(a, b);
            let (ci95, significant) = (gap.ci95_among(pairs), gap.is_significant_among(pairs));
            self.differences.push(Difference {
                icarus: &names[a],
                minus: &names[b],
                maze,
                mean: gap.mean(),
                ci95,
                significant,
            });
        }
        let best = (1..names.len())
            .fold(0, |best, player| if difference(player, best).mean() < -1e-9 { player } else { best });
        let beats_any = (0..names.len()).any(|player| difference(player, best).is_significant_among(pairs));
        let verdict = |player| match difference(player, best) {
            _ if pairs == 0 => String::new(),
            _ if player == best && beats_any => "best".to_owned(),
            gap if gap.is_significant_among(pairs) => {
                format!("{:+.2} ± {:.2}", gap.mean(), gap.ci95_among(pairs).unwrap_or_default())
            }
            gap if player != best && gap.mean().abs() >= 0.005 => {
                format!("no difference found ({})", with_interval(Some(gap.mean()), gap.ci95_among(pairs), 2))
            }
            _ => "no difference found".to_owned(),
        };
        (0..names.len()).map(verdict).collect()
    }

    /// Prints the tables. `precision` is what was aimed at, unless the number of games was given.
    pub(super) fn print(&self, precision: Option<f64>) -> io::Result<()> {
        let has_rivals = !self.differences.is_empty();
        let headings = [
            "Maze",
            "Icarus",
            "Method",
            ">Games",
            ">Unsolved",
            ">Mean steps",
            ">Best possible",
            "Against the best",
        ];
        let rows = self.results.iter().map(|line| {
            let method = line.runs.map_or_else(
                || line.method.to_string(),
                |runs| format!("{}, {}", line.method, counted(runs, "run")),
            );
            let best_possible = line.best_possible.map(|best| format!("{best:.2}")).unwrap_or_default();
            let mean = with_interval(Some(line.mean), line.ci95, 2);
            vec![
                line.maze.into(),
                line.icarus.into(),
                method,
                line.games.to_string(),
                line.unsolved.to_string(),
                mean,
                best_possible,
                line.against_best.clone(),
            ]
        });
        print_table(&headings, rows)?;

        if !self.overall.is_empty() {
            say!()?;
            let rows = self.overall.iter().map(|each| {
                vec![
                    each.icarus.into(),
                    with_interval(Some(each.mean), each.ci95, 2),
                    each.against_best.clone(),
                ]
            });
            print_table(&["Over all mazes", ">Mean steps", "Against the best"], rows)?;
        }
        say!(
            "\nIntervals are 95%.{} Seed: {}",
            if has_rivals { " Differences are paired, game by game." } else { "" },
            self.seed
        )?;
        if self.results.iter().any(|line| line.runs.is_some_and(|runs| runs < 4)) {
            say!(
                "With fewer than 4 runs, an interval may miss the luck of what was learnt: --games {} gives 4.",
                4 * RUN_GAMES
            )?;
        }
        if let Some(precision) =
            precision.filter(|&precision| self.results.iter().any(|line| line.ci95 > Some(precision)))
        {
            say!(
                "Rows wider than ± {precision:.2} stopped at the cap on games, or at the end of a file: --games sets the number."
            )?;
        }
        Ok(())
    }

    pub(super) fn print_csv(&self) -> anyhow::Result<()> {
        let rows = self.results.iter().map(|line| {
            let (mean, ci95, best) =
                (csv_number(Some(line.mean)), csv_number(line.ci95), csv_number(line.best_possible));
            vec![
                csv_text(line.icarus),
                csv_text(line.maze),
                line.method.to_string(),
                line.games.to_string(),
                mean,
                ci95,
                line.unsolved.to_string(),
                best,
            ]
        });
        output::print_csv(
            &["icarus", "maze", "method", "games", "mean", "ci95", "unsolved", "best_possible"],
            rows,
        )
    }
}
