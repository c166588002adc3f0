//! `arena run`.

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::bail;
use clap::{Args, value_parser};
use labyrinth_arena::tournament::{Progress, Run, RunOptions, Tournament};
use labyrinth_plumbing::one_line;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::flags::{FormatFlags, TOURNAMENT_FILE};
use super::report;
use crate::system;
use crate::terminal::{self, counted, note};

/// How long workers get to kill their programs after Ctrl-C. Any that are left die with this process.
const TIME_TO_STOP: Duration = Duration::from_millis(700);

#[derive(Debug, Args)]
pub(super) struct Flags {
    /// The tournament
    #[arg(default_value = TOURNAMENT_FILE)]
    file: PathBuf,
    /// How many pairings to play at once [default: the file's, or one for each core]
    #[arg(short, long, value_name = "N", value_parser = value_parser!(u64).range(1..=Tournament::MAX_JOBS as u64))]
    jobs: Option<u64>,
    /// Forget this entry's results, and play its pairings again
    #[arg(long, value_name = "NAME")]
    again: Vec<String>,
    /// Fetch every repository again, and play those that have changed
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    format: FormatFlags,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let tournament = Tournament::load(&flags.file)?;
    let mut options = RunOptions::default();
    (options.again, options.update) = (flags.again.clone(), flags.update);
    let run =
        Run::prepare_with(&tournament, &options, |name| note(format_args!("Prepared {}", one_line(name))))?;
    let jobs = flags.jobs.map_or(tournament.jobs(), |jobs| jobs as usize);
    system::block_on(async {
        let interruption = system::interruption()?;
        announce(&run);
        let (stop, (finished, mut played)) = (CancellationToken::new(), oneshot::channel());
        let stopped = stop.clone();
        std::thread::spawn(move || finished.send(play(&run, jobs, &stopped)));
        tokio::select! {
            played = &mut played => played??,
            () = interruption => {
                stop.cancel();
                let _ = tokio::time::timeout(TIME_TO_STOP, played).await;
                bail!("interrupted: the same command goes on from the pairings that were finished");
            }
        }
        report::print(&flags.file, (&flags.format).into()).await
    })
}

fn announce(run: &Run) {
    let kept = if run.kept() > 0 { format!("; {} already played", run.kept()) } else { String::new() };
    note(format_args!("Playing {}{kept}", counted(run.pairings(), "pairing")));
    if run.set_aside() > 0 {
        note(format_args!(
            "The store also keeps {} of other settings or entries, left out here",
            counted(run.set_aside(), "pairing")
        ));
    }
}

fn play(run: &Run, jobs: usize, stop: &CancellationToken) -> anyhow::Result<()> {
    let (bar, pairings) = (terminal::progress(run.games(), "games"), AtomicU64::new(0));
    Ok(run.play(jobs, stop, |progress| match progress {
        Progress::Games(games) => bar.inc(games),
        Progress::Pairing => bar.set_message(format!(
            "({} of {} pairings)",
            pairings.fetch_add(1, Ordering::Relaxed) + 1,
            run.pairings()
        )),
        _ => {}
    })?)
}
