//! Playing all columns side by side, with progress, until they are done or interrupted.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use labyrinth_arena::Player;
use labyrinth_arena::score::{Row, Scorer, StopSignal};
use labyrinth_icarus::Flavour;
use rayon::prelude::*;
use tokio::sync::oneshot;

use super::Plan;
use super::columns::Column;
use super::players::Baseline;
use crate::system;
use crate::terminal::{self, counted, note};

/// An outside bot shares this many games among the built-in mazes, but plays at least one run on each.
const BOT_GAMES_IN_ALL: u64 = 3_000;
/// In each row. More would slow the flavours down, and change no figure that is shown.
const ANALYSED_GAMES: u64 = 2_000;
/// In each row. They are held in memory until the end, so that their order does not depend on the threads.
const RECORDED_GAMES: u64 = 20_000;
/// A flavour that learns can be slower than a bot. Where he is only shown beside it, he plays one game in this many.
const LEARNER_SHARE: u64 = 4;
const BAR_INTERVAL: Duration = Duration::from_millis(200);
const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub(super) struct ColumnScores {
    /// One for each player. There is none if he was interrupted before his first game.
    pub(super) rows: Vec<Option<Row>>,
    /// In a suite, one for each flavour.
    pub(super) builtin_rows: Vec<Option<Row>>,
}

#[derive(Default)]
struct Progress {
    games: AtomicU64,
    columns: AtomicU64,
    stop: StopSignal,
}

/// Returns the scores of each column, and whether Ctrl-C cut them short.
pub(super) fn play(plan: &Plan<'_>) -> anyhow::Result<(Vec<ColumnScores>, bool)> {
    // 0 stands for the default.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(plan.flags.jobs.unwrap_or(0) as usize).build()?;
    let progress = Progress::default();
    let play_all = || {
        let columns = plan.columns.par_iter().with_max_len(1);
        columns.map(|column| play_column(plan, column, &progress)).collect::<io::Result<Vec<_>>>()
    };
    std::thread::scope(|scope| {
        system::block_on(async {
            let interruption = system::interruption()?;
            let (finished, mut scores) = oneshot::channel();
            scope.spawn(|| drop(finished.send(pool.install(play_all))));
            tokio::select! {
                scores = &mut scores => return Ok((scores??, false)),
                () = interruption => progress.stop.stop(),
                () = show_progress(&progress, plan.columns.len() as u64) => {}
            }
            Ok((scores.await??, true))
        })
    })
}

pub(super) fn scorer(plan: &Plan<'_>, column: &Column) -> Scorer {
    let builtin_mazes = plan.columns.iter().filter(|column| column.is_builtin()).count() as u64;
    let bot_cap = if column.is_outside() { 0 } else { BOT_GAMES_IN_ALL / builtin_mazes.max(1) };
    let scorer = Scorer::new(column.own_seed(plan.seed))
        .with_games(plan.games)
        .with_bot_cap(bot_cap.min(Scorer::DEFAULT_BOT_CAP))
        .with_limits(plan.flags.time.limits());
    match (plan.flags.precision, &plan.baseline) {
        (Some(precision), _) => scorer.with_precision(precision),
        (None, Some(Baseline::Saved(saved, player))) => {
            saved.rows(column).map_or(scorer, |rows| scorer.with_planned_games(rows[*player].costs.games()))
        }
        (None, _) => scorer,
    }
}

fn play_column(plan: &Plan<'_>, column: &Column, progress: &Progress) -> io::Result<ColumnScores> {
    let players: Vec<_> = plan.players.iter().map(|named| named.player.clone()).collect();
    let recorded_games = if plan.flags.record.is_some() { RECORDED_GAMES } else { 0 };
    let scorer = scorer(plan, column).with_analysed_games(ANALYSED_GAMES).with_recorded_games(recorded_games);
    let count_game = || _ = progress.games.fetch_add(1, Ordering::Relaxed);
    let rows = scorer.score_until(&players, &column.mazes, &progress.stop, count_game);
    let rows = rows.inspect_err(|_| progress.stop.stop())?;
    if rows.iter().flatten().any(|row| row.bot_log.failed_to_start() || row.server_log.failed_to_start()) {
        progress.stop.stop();
    }
    let flavours: Vec<_> = Flavour::all().filter(|_| plan.suite.is_some()).collect();
    let builtin_rows = flavours.into_par_iter().map(|flavour| {
        match players.iter().position(|player| *player == Player::builtin(flavour)) {
            Some(index) => Ok(rows[index].clone()),
            None => play_for_comparison(plan, column, flavour, &progress.stop),
        }
    });
    let builtin_rows = builtin_rows.collect::<io::Result<_>>()?;
    progress.columns.fetch_add(1, Ordering::Relaxed);
    Ok(ColumnScores { rows, builtin_rows })
}

fn play_for_comparison(
    plan: &Plan<'_>,
    column: &Column,
    flavour: Flavour,
    stop: &StopSignal,
) -> io::Result<Option<Row>> {
    let mut scorer = scorer(plan, column);
    if let Some(family) = column.mazes.settings().family().filter(|_| flavour.learns()) {
        let most = Scorer::games_of_family(family) / LEARNER_SHARE;
        scorer = scorer.with_games(Some(plan.games.map_or(most, |games| games.min(most))));
    }
    let mut rows = scorer.score_until(&[Player::builtin(flavour)], &column.mazes, stop, || {})?;
    Ok(rows.pop().flatten())
}

/// A bar on a terminal, and elsewhere a line now and then. It never ends.
async fn show_progress(progress: &Progress, columns: u64) {
    let (bar, began, is_terminal) =
        (terminal::progress(columns, "mazes"), Instant::now(), io::stderr().is_terminal());
    loop {
        tokio::time::sleep(if is_terminal { BAR_INTERVAL } else { LINE_INTERVAL }).await;
        let games = counted(progress.games.load(Ordering::Relaxed), "game");
        let finished = progress.columns.load(Ordering::Relaxed);
        bar.set_position(finished);
        bar.set_message(format!("({games})"));
        if !is_terminal {
            note(format_args!(
                "Played {games} in {} s; {finished} of {columns} mazes are done",
                began.elapsed().as_secs()
            ));
        }
    }
}
