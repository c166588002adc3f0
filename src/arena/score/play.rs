//! Playing a score with progress, until it is done or interrupted.

use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use labyrinth_arena::score::{Journal, MeanSoFar, ScoreProgress, ScoreRequest, ScoreSheet};
use labyrinth_plumbing::one_line;
use tokio::sync::oneshot;

use super::resume;
use crate::system;
use crate::terminal::{self, counted, note};

const BAR_INTERVAL: Duration = Duration::from_millis(200);
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// Plays on `jobs` threads. Returns the scores, and whether Ctrl-C cut them short.
pub(super) fn play(
    request: &ScoreRequest,
    jobs: Option<u64>,
    journal: Option<Journal>,
) -> anyhow::Result<(ScoreSheet<'_>, bool)> {
    // 0 stands for the default.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0) as usize).build()?;
    let mut progress = ScoreProgress::default();
    progress.journal = journal;
    let played = std::thread::scope(|scope| {
        system::block_on(async {
            let interruption = system::interruption()?;
            let (finished, mut sheet) = oneshot::channel();
            scope.spawn(|| drop(finished.send(pool.install(|| request.play(&progress)))));
            tokio::select! {
                sheet = &mut sheet => return Ok((sheet??, false)),
                () = interruption => progress.stop.stop(),
                () = show_progress(&progress, request) => {}
            }
            Ok((sheet.await??, true))
        })
    });
    if let Some(journal) = progress.journal {
        resume::close(journal, matches!(played, Ok((_, false))));
    }
    played
}

/// A bar on a terminal, and elsewhere a line now and then. It never ends.
async fn show_progress(progress: &ScoreProgress, request: &ScoreRequest) {
    let columns = request.columns.len() as u64;
    let (bar, began, is_terminal) =
        (terminal::progress(columns, "mazes"), Instant::now(), io::stderr().is_terminal());
    loop {
        tokio::time::sleep(if is_terminal { BAR_INTERVAL } else { LINE_INTERVAL }).await;
        let games = counted(progress.games.load(Ordering::Relaxed), "game");
        let (finished, scores) = (progress.columns.load(Ordering::Relaxed), scores_so_far(progress, request));
        bar.set_position(finished);
        bar.set_message(format!("({games}{scores})"));
        if !is_terminal {
            note(format_args!(
                "Played {games} in {} s; {finished} of {columns} mazes are done{scores}",
                began.elapsed().as_secs()
            ));
        }
    }
}

/// Those of the bots, or else of all players.
fn scores_so_far(progress: &ScoreProgress, request: &ScoreRequest) -> String {
    let has_bot = request.players.iter().any(|named| named.player.is_outside());
    let mut text = String::new();
    for (index, named) in request.players.iter().enumerate() {
        if named.player.is_outside() == has_bot
            && let Some(MeanSoFar { mean, columns }) = progress.mean_so_far(index)
        {
            text += &format!("; {} has {mean:.1} steps so far", one_line(&named.name));
            if columns < request.columns.len() {
                text += &format!(", on {}", counted(columns as u64, "maze"));
            }
        }
    }
    text
}
