//! `arena run`.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::bail;
use clap::{Args, value_parser};
use labyrinth_arena::tournament::{Preparation, Progress, Run, RunOptions, Tournament};
use labyrinth_plumbing::one_line;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::flags::{FormatFlags, TOURNAMENT_FILE};
use super::report;
use crate::system;
use crate::terminal::{self, counted, note};

/// How long workers get to kill their programs after Ctrl-C. Any that are left die with this process.
const TIME_TO_STOP: Duration = Duration::from_millis(700);
/// Without a terminal, progress is a line after this long, or after this many pairings.
const TIME_BETWEEN_LINES: Duration = Duration::from_secs(10);
const PAIRINGS_BETWEEN_LINES: u64 = 100;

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
    /// Fetch this entry again, and play it if it has changed. No other entry moves
    #[arg(long, value_name = "NAME", conflicts_with = "update")]
    fetch: Vec<String>,
    /// Fetch every repository again, or only those of --again, and play those that have changed
    #[arg(long)]
    update: bool,
    #[command(flatten)]
    format: FormatFlags,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let tournament = Tournament::load(&flags.file)?;
    let mut options = RunOptions::default();
    (options.again, options.fetch) = (flags.again.clone(), flags.fetch.clone());
    options.update = flags.update && flags.again.is_empty();
    if flags.update {
        options.fetch.clone_from(&flags.again);
    }
    let run = Run::prepare_with(&tournament, &options, report_preparation)?;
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

fn report_preparation(Preparation { name, version, replaces, fault, .. }: &Preparation) {
    let (name, version) = (one_line(name), version.as_deref().unwrap_or_default());
    if let Some((previous, cause)) = replaces {
        note(format_args!("{name} moves from {previous} to {version}, because {cause}"));
    }
    match fault {
        None => note(format_args!("Prepared {name} at {version}")),
        Some(fault) => note(format_args!("{name} can't play: {}", one_line(&fault.to_string()))),
    }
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
    let (bar, state) = (terminal::progress(run.games(), "games"), Mutex::new((0, Instant::now())));
    Ok(run.play(jobs, stop, |progress| {
        let (pairings, last_line) = &mut *state.lock().unwrap_or_else(PoisonError::into_inner);
        let mut is_due = last_line.elapsed() > TIME_BETWEEN_LINES;
        match progress {
            Progress::Games(games) => bar.inc(games),
            Progress::Pairing => {
                *pairings += 1;
                bar.set_message(format!("({pairings} of {} pairings)", run.pairings()));
                is_due |= *pairings % PAIRINGS_BETWEEN_LINES == 0;
            }
            _ => {}
        }
        if bar.is_hidden() && is_due {
            note(format_args!(
                "Played {pairings} of {} pairings, and {} games",
                run.pairings(),
                bar.position()
            ));
            *last_line = Instant::now();
        }
    })?)
}
