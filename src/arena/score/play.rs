//! Playing a score with progress, until it is done or interrupted.

use std::io::{self, IsTerminal};
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use labyrinth_arena::score::{ScoreProgress, ScoreRequest, ScoreSheet};
use tokio::sync::oneshot;

use crate::system;
use crate::terminal::{self, counted, note};

const BAR_INTERVAL: Duration = Duration::from_millis(200);
const LINE_INTERVAL: Duration = Duration::from_secs(10);

/// Plays on `jobs` threads. Returns the scores, and whether Ctrl-C cut them short.
pub(super) fn play(request: &ScoreRequest, jobs: Option<u64>) -> anyhow::Result<(ScoreSheet<'_>, bool)> {
    // 0 stands for the default.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0) as usize).build()?;
    let progress = ScoreProgress::default();
    std::thread::scope(|scope| {
        system::block_on(async {
            let interruption = system::interruption()?;
            let (finished, mut sheet) = oneshot::channel();
            scope.spawn(|| drop(finished.send(pool.install(|| request.play(&progress)))));
            tokio::select! {
                sheet = &mut sheet => return Ok((sheet??, false)),
                () = interruption => progress.stop.stop(),
                () = show_progress(&progress, request.columns.len() as u64) => {}
            }
            Ok((sheet.await??, true))
        })
    })
}

/// A bar on a terminal, and elsewhere a line now and then. It never ends.
async fn show_progress(progress: &ScoreProgress, columns: u64) {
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
