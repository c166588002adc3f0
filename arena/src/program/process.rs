//! One run of an outside program.

use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use tokio::process::Child;
use tokio::time::{sleep, timeout};

use super::log::Log;
use super::reaper::Reaper;
use super::{Program, Terms};
use crate::{Fault, FaultKind, FaultLog};

/// Output past this and `BYTES_PER_EXCHANGE` is a flood. The servers of 2015 log every request.
const FREE_BYTES: u64 = 1 << 20;
const BYTES_PER_EXCHANGE: u64 = 1024;

/// A running program. Dropping it kills it and all that it started.
pub(crate) struct Process {
    child: Child,
    reaper: Reaper,
    log: Log,
    exchanges: u64,
    /// Exchanges since its output was closed. Two show that it was not merely exiting.
    mute_exchanges: u64,
}

impl Process {
    pub(crate) fn start(program: &Program, terms: &Terms) -> Result<Self, Fault> {
        Self::spawn(program, terms).map_err(|error| {
            FaultKind::CannotStart.because(match program.dir.is_dir() {
                true => format!("{}: {error}", program.words[0]),
                false => format!("there is no folder {}", program.dir.display()),
            })
        })
    }

    fn spawn(program: &Program, terms: &Terms) -> io::Result<Self> {
        let (log, pipe) = Log::open()?;
        let reaper = Reaper::start()?;
        let mut command =
            Command::new(program.path().map_or(Ok(program.words[0].as_str().into()), std::path::absolute)?);
        command.args(program.arguments(terms)).current_dir(&program.dir);
        command.stdin(Stdio::null()).stdout(pipe.try_clone()?).stderr(pipe);
        // The organiser's own settings could show a bot the seed, or send it elsewhere.
        for (name, _) in
            std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"LABYRINTH_"))
        {
            command.env_remove(name);
        }
        if let Some((size, _)) = terms.mazes {
            command.env("WIDTH", size.width().to_string()).env("HEIGHT", size.height().to_string());
            command.env("LABYRINTH_MAX_STEPS", terms.max_steps.to_string());
        }
        reaper.adopt(command.envs(&program.env));
        let child = tokio::process::Command::from(command).kill_on_drop(true).spawn()?;
        Ok(Self { child, reaper, log, exchanges: 0, mute_exchanges: 0 })
    }

    /// Notes a request or an answer of its own.
    pub(crate) fn heard(&mut self) {
        self.exchanges += 1;
        self.mute_exchanges += u64::from(self.log.is_closed());
    }

    /// Ends when the program does.
    pub(crate) async fn exit(&mut self) -> ExitStatus {
        match self.child.wait().await {
            Ok(status) => status,
            Err(_) => std::future::pending().await,
        }
    }

    /// Its status, if it ends within `grace`.
    pub(crate) async fn exit_within(&mut self, grace: Duration) -> Option<ExitStatus> {
        timeout(grace, self.exit()).await.ok()
    }

    /// Kills it, and puts its log and the faults of its output in `conduct`.
    pub(crate) async fn stop(self, conduct: &mut FaultLog) {
        let Self { child, reaper, log, exchanges, mute_exchanges } = self;
        drop((reaper, child));
        for _ in 0..200 {
            if log.is_closed() {
                break;
            }
            sleep(Duration::from_millis(1)).await;
        }
        if log.bytes() > FREE_BYTES + BYTES_PER_EXCHANGE * exchanges {
            conduct.note(
                FaultKind::Flooded
                    .because(format_args!("printed {} MB, of which the end is kept", log.bytes() >> 20)),
                0,
            );
        }
        if mute_exchanges >= 2 {
            conduct.note(FaultKind::ClosedOutput.because("it played on, but its log ends there"), 0);
        }
        conduct.log = log.text();
    }
}
