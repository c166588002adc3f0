//! The results of `arena score`, for people.

use std::io;
use std::time::Duration;

use labyrinth_arena::course::{HouseScore, STANDARD_SUITE, Scale, standard_score};
use labyrinth_arena::play::RUN_GAMES;
use labyrinth_arena::score::{Baseline, BestBuiltin, NamedPlayer, ScoreRequest, Scorer, Verdict};
use labyrinth_plumbing::one_line;
use labyrinth_rules::Role;

use super::report::{MazeLine, ScoreReport};
use crate::arena::output::{print_table, short_time};
use crate::arena::steps;
use crate::terminal::{counted, say, with_interval};

pub(super) fn print(report: &ScoreReport<'_>, request: &ScoreRequest) -> io::Result<()> {
    if report.results.is_empty() {
        return Ok(());
    }
    let against = if report.baseline.is_some() { "Against the baseline" } else { "Against the best" };
    let has_family = request.columns.iter().any(|column| column.daedalus().settings().family().is_some());
    let headings = [
        if request.suite.is_some() { "Family" } else { "Maze" },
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
    print_table(&headings, report.results.iter().map(|result| cells(result, report)))?;

    let has_one_headline = report.suite.is_some() && report.differences.is_empty();
    if !report.overall.is_empty() && !has_one_headline {
        say!()?;
        let rows = report.overall.iter().map(|each| {
            vec![
                each.icarus.clone(),
                with_interval(Some(each.mean), each.ci95, 2),
                in_words(each.verdict, report),
            ]
        });
        print_table(&["Over all mazes", ">Mean steps", against], rows)?;
    }
    print_steps(report, request)?;
    print_notes(report, request)?;
    print_headlines(report, request)
}

fn cells(result: &MazeLine<'_>, report: &ScoreReport<'_>) -> Vec<String> {
    let line = &result.line;
    let family = report.suite.and_then(|suite| result.maze.strip_prefix(suite)?.strip_prefix('/'));
    let runs = result.runs.map(|runs| format!(", {}", counted(runs, "run"))).unwrap_or_default();
    let describe = |best: BestBuiltin| format!("{:5.1} {}", best.mean, best.icarus);
    vec![
        family.unwrap_or(result.maze).to_owned(),
        line.icarus.clone(),
        format!("{}{runs}", result.method),
        result.games.to_string(),
        result.unsolved.to_string(),
        with_interval(Some(line.mean), line.ci95, 2),
        line.best_builtin.map(describe).unwrap_or_default(),
        line.best_possible.map(|best| format!("{best:.2}")).unwrap_or_default(),
        result
            .seconds_per_move
            .map(|seconds| short_time(Duration::from_secs_f64(seconds)))
            .unwrap_or_default(),
        in_words(line.verdict, report),
    ]
}

fn in_words(verdict: Verdict, report: &ScoreReport<'_>) -> String {
    match verdict {
        Verdict::Alone => String::new(),
        Verdict::Baseline => "baseline".to_owned(),
        Verdict::Best => "best".to_owned(),
        Verdict::Gap(gap) if gap.significant => {
            let direction = match report.baseline {
                Some(_) if gap.mean < 0.0 => " better",
                Some(_) => " worse",
                None => "",
            };
            format!("{:+.2} ± {:.2}{direction}", gap.mean, gap.ci95.unwrap_or_default())
        }
        Verdict::Gap(gap) if gap.mean.abs() >= 0.005 => {
            format!("no difference found ({})", with_interval(Some(gap.mean), gap.ci95, 2))
        }
        Verdict::Gap(_) => "no difference found".to_owned(),
    }
}

fn print_steps(report: &ScoreReport<'_>, request: &ScoreRequest) -> io::Result<()> {
    if report.steps.is_empty() {
        return Ok(());
    }
    say!()?;
    steps::print_table(report.steps.iter().map(|each| (each.icarus, each.steps)))?;
    // Beside a bot, a flavour's worst game is of no interest.
    let bots: Vec<_> = request.players.iter().filter(|player| player.player.is_outside()).collect();
    let is_shown = |name| bots.is_empty() || bots.iter().any(|bot: &&NamedPlayer| bot.name == name);
    say!()?;
    for each in report.steps.iter().filter(|each| is_shown(each.icarus)) {
        let worst = &each.worst_game;
        let game = format!("game {} on {}", worst.game, worst.maze);
        steps::print_worst_game(each.icarus, &game, worst.steps, &worst.replay)?;
    }
    Ok(())
}

fn print_notes(report: &ScoreReport<'_>, request: &ScoreRequest) -> io::Result<()> {
    let pairing = if report.differences.is_empty() { "" } else { " Differences are paired, game by game." };
    say!("\nIntervals are 95%.{pairing} Seed: {}", report.seed)?;
    if report.stopped_early {
        return say!(
            "Play stopped early, since the verdict is clear. The differences allow for that. --games sets the number."
        );
    }
    if report.results.iter().any(|result| result.line.is_mostly_allowance) {
        say!(
            "Some are wide mainly to allow for 3 lost games that were not seen: more --games narrow them fast."
        )?;
    }
    if request.columns.iter().any(|column| column.is_outside()) {
        say!("For a Daedalus, more steps are better.")?;
    }
    if request.columns.iter().any(|column| column.is_server()) {
        say!(
            "A server hides the treasure itself, so that luck remains. As a --generator, the same mazes are scored without it."
        )?;
    }
    let has_own_number = request.columns.iter().all(|column| column.daedalus().settings().family().is_some())
        || matches!(request.baseline, Some(Baseline::Saved(..)));
    if report.interrupted || (has_own_number && request.games.is_none() && request.precision.is_none()) {
        return Ok(());
    }
    if report.results.iter().any(|line| line.runs.is_some_and(|runs| runs < 4)) {
        say!(
            "With fewer than 4 runs, an interval may miss the luck of what was learnt: --games {} gives 4.",
            4 * RUN_GAMES
        )?;
    }
    let defaults =
        request.columns.iter().map(|column| Scorer::default_precision(column.daedalus().settings()));
    let precision = request.precision.unwrap_or_else(|| defaults.fold(0.0, f64::max));
    if request.games.is_none() && report.results.iter().any(|result| result.line.ci95 > Some(precision)) {
        say!(
            "Rows wider than ± {precision:.2} stopped at the cap on games, or at the end of a file: --games sets the number."
        )?;
    }
    Ok(())
}

/// The one number of each player in a suite. It comes last, where the eye lands.
fn print_headlines(report: &ScoreReport<'_>, request: &ScoreRequest) -> io::Result<()> {
    let (Some(suite), Some(first)) = (report.suite, report.overall.first()) else { return Ok(()) };
    if let (Some(best), Some(bound)) = (first.best_builtin, first.best_possible) {
        say!(
            "The best built-in is {}, with about {:.1}. No bot can beat {bound:.1}.",
            best.icarus,
            best.mean
        )?;
    }
    if suite == STANDARD_SUITE {
        print_points(report, request)?;
    }
    say!()?;
    let part = match request.games {
        _ if !report.shortened => String::new(),
        Some(games) if !report.interrupted => {
            format!(", shortened to {} of each family", counted(games, "game"))
        }
        _ => ", shortened".to_owned(),
    };
    for each in
        report.overall.iter().filter(|each| request.players.iter().any(|player| player.name == each.icarus))
    {
        say!(
            "{} scores {} on {suite}{part}",
            one_line(&each.icarus),
            with_interval(Some(each.mean), each.ci95, 2)
        )?;
    }
    Ok(())
}

/// What each player would earn in a course that has the default scale.
fn print_points(report: &ScoreReport<'_>, request: &ScoreRequest) -> io::Result<()> {
    let scale = Scale::default();
    for each in report.overall.iter().filter(|each| request.players.iter().any(|own| own.name == each.icarus))
    {
        if let Ok(points) =
            scale.points(Role::Icarus, HouseScore { mean: each.mean, ci95: each.ci95 }, standard_score)
        {
            let points = with_interval(Some(points.value), points.ci95, 1);
            say!(
                "On a course's default scale, {} earns {points} of {} points.",
                one_line(&each.icarus),
                scale.out_of
            )?;
        }
    }
    Ok(())
}
