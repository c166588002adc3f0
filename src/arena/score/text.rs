//! The results of `arena score`, for people.

use std::io;
use std::time::Duration;

use labyrinth_arena::score::{RUN_GAMES, Scorer};

use super::Plan;
use super::players::{Baseline, NamedPlayer};
use super::report::{BestBuiltin, Line, Report};
use crate::arena::output::{one_line, print_table, short_time};
use crate::arena::steps;
use crate::terminal::{counted, say, with_interval};

pub(super) fn print(report: &Report<'_>, plan: &Plan<'_>) -> io::Result<()> {
    if report.results.is_empty() {
        return Ok(());
    }
    let against = if report.baseline.is_some() { "Against the baseline" } else { "Against the best" };
    let has_family = plan.columns.iter().any(|column| column.mazes.settings().family().is_some());
    let headings = [
        if plan.suite.is_some() { "Family" } else { "Maze" },
        "Icarus",
        "Method",
        ">Games",
        ">Unsolved",
        ">Mean steps",
        "Best built-in",
        if has_family { ">Bound" } else { ">Best possible" },
        ">Time a move",
        against,
    ];
    print_table(&headings, report.results.iter().map(|line| cells(line, report.suite)))?;

    let has_one_headline = report.suite.is_some() && report.differences.is_empty();
    if !report.overall.is_empty() && !has_one_headline {
        say!()?;
        let rows = report.overall.iter().map(|each| {
            vec![each.icarus.clone(), with_interval(Some(each.mean), each.ci95, 2), each.verdict.clone()]
        });
        print_table(&["Over all mazes", ">Mean steps", against], rows)?;
    }
    print_steps(report, plan)?;
    print_notes(report, plan)?;
    print_headlines(report, plan)
}

fn cells(line: &Line<'_>, suite: Option<&str>) -> Vec<String> {
    let family = suite.and_then(|suite| line.maze.strip_prefix(suite)?.strip_prefix('/'));
    let runs = line.runs.map(|runs| format!(", {}", counted(runs, "run"))).unwrap_or_default();
    let describe = |best: BestBuiltin| format!("{:5.1} {}", best.mean, best.icarus);
    vec![
        family.unwrap_or(line.maze).to_owned(),
        line.icarus.clone(),
        format!("{}{runs}", line.method),
        line.games.to_string(),
        line.unsolved.to_string(),
        with_interval(Some(line.mean), line.ci95, 2),
        line.best_builtin.map(describe).unwrap_or_default(),
        line.best_possible.map(|best| format!("{best:.2}")).unwrap_or_default(),
        line.seconds_per_move.map(|seconds| short_time(Duration::from_secs_f64(seconds))).unwrap_or_default(),
        line.verdict.clone(),
    ]
}

fn print_steps(report: &Report<'_>, plan: &Plan<'_>) -> io::Result<()> {
    if report.steps.is_empty() {
        return Ok(());
    }
    say!()?;
    steps::print_table(report.steps.iter().map(|each| (each.icarus, each.steps)))?;
    // Beside a bot, a flavour's worst game is of no interest.
    let bots: Vec<_> = plan.players.iter().filter(|player| player.is_outside()).collect();
    let is_shown = |name| bots.is_empty() || bots.iter().any(|bot: &&NamedPlayer| bot.name == name);
    say!()?;
    for each in report.steps.iter().filter(|each| is_shown(each.icarus)) {
        let worst = &each.worst_game;
        let game = format!("game {} on {}", worst.game, worst.maze);
        steps::print_worst_game(each.icarus, &game, worst.steps, &worst.replay)?;
    }
    Ok(())
}

fn print_notes(report: &Report<'_>, plan: &Plan<'_>) -> io::Result<()> {
    let pairing = if report.differences.is_empty() { "" } else { " Differences are paired, game by game." };
    say!("\nIntervals are 95%.{pairing} Seed: {}", report.seed)?;
    if report.results.iter().any(|line| line.is_mostly_allowance) {
        say!(
            "Some are wide mainly to allow for 3 lost games that were not seen: more --games narrow them fast."
        )?;
    }
    if plan.columns.iter().any(|column| column.is_outside()) {
        say!("For a Daedalus, more steps are better.")?;
    }
    if plan.columns.iter().any(|column| column.is_server()) {
        say!(
            "A server's games end at the treasure, so luck remains. As a --generator, the same mazes are scored without it."
        )?;
    }
    let has_own_number = plan.columns.iter().all(|column| column.mazes.settings().family().is_some())
        || matches!(plan.baseline, Some(Baseline::Saved(..)));
    if report.interrupted || (has_own_number && plan.games.is_none() && plan.flags.precision.is_none()) {
        return Ok(());
    }
    if report.results.iter().any(|line| line.runs.is_some_and(|runs| runs < 4)) {
        say!(
            "With fewer than 4 runs, an interval may miss the luck of what was learnt: --games {} gives 4.",
            4 * RUN_GAMES
        )?;
    }
    let defaults = plan.columns.iter().map(|column| Scorer::default_precision(column.mazes.settings()));
    let precision = plan.flags.precision.unwrap_or_else(|| defaults.fold(0.0, f64::max));
    if plan.games.is_none() && report.results.iter().any(|line| line.ci95 > Some(precision)) {
        say!(
            "Rows wider than ± {precision:.2} stopped at the cap on games, or at the end of a file: --games sets the number."
        )?;
    }
    Ok(())
}

/// The one number of each player in a suite. It comes last, where the eye lands.
fn print_headlines(report: &Report<'_>, plan: &Plan<'_>) -> io::Result<()> {
    let (Some(suite), Some(first)) = (report.suite, report.overall.first()) else { return Ok(()) };
    if let (Some(best), Some(bound)) = (first.best_builtin, first.best_possible) {
        say!(
            "The best built-in is {}, with about {:.1}. No bot can beat {bound:.1}.",
            best.icarus,
            best.mean
        )?;
    }
    say!()?;
    for each in
        report.overall.iter().filter(|each| plan.players.iter().any(|player| player.name == each.icarus))
    {
        say!(
            "{} scores {} on {suite}",
            one_line(&each.icarus),
            with_interval(Some(each.mean), each.ci95, 2)
        )?;
    }
    Ok(())
}
