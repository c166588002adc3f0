//! Running a program with the caller's own rights.

use std::fs::File;
use std::path;
use std::process::Stdio;

use tokio::process::Child;

use crate::log::LogReader;
use crate::process::{ProcessTree, Started};
use crate::reaper::Reaper;
use crate::{Channel, Command, Exit, Meter, StartError};

#[derive(Debug)]
pub(crate) struct Unconfined {
    _reaper: Reaper,
    child: Child,
}

pub(crate) fn start(
    command: &Command,
    channel: Channel,
    log: LogReader,
    log_writer: File,
) -> Result<Started, StartError> {
    let mut spawner = std::process::Command::new(match command.program_is_path() {
        true => path::absolute(command.dir.join(&command.program))?,
        false => command.program.as_str().into(),
    });
    spawner.args(&command.args).current_dir(&command.dir);
    for name in &command.env_remove {
        spawner.env_remove(name);
    }
    spawner.env_remove("PYTHONUNBUFFERED");
    if cfg!(windows) {
        // Python would use the system's code page for pipes and files, and fail on most letters.
        spawner.env("PYTHONUTF8", "1");
    }
    spawner.envs(channel.log_variables().iter().copied()).envs(&command.env);
    match channel {
        Channel::Stdio => spawner.stdin(Stdio::piped()).stdout(Stdio::piped()),
        _ => spawner.stdin(Stdio::null()).stdout(log_writer.try_clone()?),
    };
    spawner.stderr(log_writer);

    let reaper = Reaper::start()?;
    let spawned = reaper.spawn(tokio::process::Command::from(spawner).kill_on_drop(true));
    let mut child = spawned.map_err(|error| StartError::from_spawn(&command.program, error))?;
    Ok(Started {
        meter: Meter::unconfined(child.id().expect("nobody has waited for it"), log)?,
        pipes: child.stdin.take().zip(child.stdout.take()),
        tree: ProcessTree::Unconfined(Box::new(Unconfined { _reaper: reaper, child })),
        private_listener: None,
        private_sockets: None,
    })
}

impl Unconfined {
    pub(crate) async fn wait(&mut self) -> Exit {
        match self.child.wait().await {
            Ok(status) => Exit { status, exceeded: None },
            Err(_) => std::future::pending().await,
        }
    }
}
