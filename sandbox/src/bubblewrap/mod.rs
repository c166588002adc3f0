//! The sandbox on Linux.
//!
//! Each sandbox has a thread of its own outside, which starts bubblewrap (`launch`) and then watches
//! the limits (`watchdog`). Bubblewrap makes the namespaces and the file system (`mounts`), and runs
//! our first process (`init`), which starts the program. The two sides talk over a socket (`control`).

mod bwrap;
mod cgroup;
mod control;
mod diagnosis;
mod environment;
mod init;
mod launch;
mod memory;
mod mounts;
mod scratch;
mod seccomp;
mod sockets;
mod toolchains;
mod watchdog;

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::Arc;
use std::thread;

use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::oneshot;

pub(crate) use cgroup::accounting;
use launch::{Endpoints, Launch};
pub(crate) use sockets::SocketSource;
pub(crate) use watchdog::Watchdog;

use crate::log::LogReader;
use crate::process::{ProcessTree, Started};
use crate::{Channel, Command, Exit, Limits, Meter, Sandbox, StartError, Unavailable};

/// The user and group `nobody`. The programs of a caller who is root run as this user.
const NOBODY: u32 = 65534;

fn caller_is_root() -> bool {
    rustix::process::geteuid().is_root()
}

/// A program in a sandbox. Dropping it kills everything in there.
#[derive(Debug)]
pub(crate) struct Confined(Arc<Watchdog>);

pub(crate) async fn start(
    sandbox: Sandbox,
    command: &Command,
    channel: Channel,
    log: LogReader,
    log_writer: File,
) -> Result<Started, StartError> {
    let launch = Launch { sandbox, command: command.clone(), channel, log: log.clone(), log_writer };
    let (sender, receiver) = oneshot::channel();
    // Linux kills bubblewrap when the thread that started it ends, so this thread lasts as long.
    thread::Builder::new().name("sandbox".to_owned()).spawn(move || match launch.run() {
        Ok((bwrap, watchdog, endpoints)) => {
            let watchdog = Arc::new(watchdog);
            let meter = Meter::confined(bwrap.id(), log, watchdog.clone());
            let _ = sender.send(Ok((Confined(watchdog.clone()), meter, endpoints)));
            watchdog.watch(bwrap);
        }
        Err(error) => drop(sender.send(Err(error))),
    })?;
    let (confined, meter, Endpoints { pipes, listener, socket_source }) =
        receiver.await.map_err(io::Error::other)??;
    Ok(Started {
        tree: ProcessTree::Confined(confined),
        meter: meter?,
        pipes: pipes.map(asynchronous_pipes).transpose()?,
        private_listener: listener.map(Into::into),
        private_sockets: socket_source.map(SocketSource::new).transpose()?,
    })
}

fn asynchronous_pipes((input, output): (OwnedFd, OwnedFd)) -> io::Result<(ChildStdin, ChildStdout)> {
    Ok((ChildStdin::from_std(input.into())?, ChildStdout::from_std(output.into())?))
}

pub(crate) fn check(sandbox: &Sandbox) -> Result<(), Unavailable> {
    let run_true = || {
        let (log, log_writer) = LogReader::open(Channel::None)?;
        let sandbox = Sandbox { limits: Limits::default(), writable: false, ..sandbox.clone() };
        let command = Command::new("true", "/usr");
        let (bwrap, watchdog, _) =
            Launch { sandbox, command, channel: Channel::None, log, log_writer }.run()?;
        Ok(watchdog.watch(bwrap))
    };
    let cause = match run_true() {
        Ok(exit) if exit.status.success() => return Ok(()),
        Ok(exit) => format!("the program `true` failed in it ({})", exit.status),
        Err(StartError::Unavailable(unavailable)) => return Err(unavailable),
        Err(error) => error.to_string(),
    };
    Err(Unavailable::new(cause, "Check that this machine has memory, processes and file handles to spare."))
}

pub(crate) fn explain_missing(sandbox: &Sandbox, name: &str) -> Option<String> {
    diagnosis::hint_for_name(name, &mounts::Mounts::new(sandbox, "/usr".as_ref()).ok()?)
}

impl Confined {
    pub(crate) async fn wait(&self) -> Exit {
        self.0.exit().await
    }

    pub(crate) async fn stop(&self) {
        self.0.kill();
        self.wait().await;
    }
}

impl Drop for Confined {
    fn drop(&mut self) {
        self.0.kill();
        self.0.block_until_empty();
    }
}
