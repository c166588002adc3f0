//! Making a sandbox and starting a program in it.

use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{fchown, lchown};
use std::path::{self, Path};
use std::time::Duration;

use rustix::net::sockopt::{Timeout, set_socket_timeout};
use walkdir::WalkDir;

use super::bwrap::Bwrap;
use super::cgroup::Cgroup;
use super::control::{self, InitMessage, Request};
use super::mounts::{Mounts, OWN_FOLDER};
use super::watchdog::Watchdog;
use super::{NOBODY, caller_is_root, diagnosis, environment};
use crate::log::LogReader;
use crate::{Channel, Command, Sandbox, StartError};

const SETUP_TIMEOUT: Duration = Duration::from_secs(60);

pub(super) struct Launch {
    pub(super) sandbox: Sandbox,
    pub(super) command: Command,
    pub(super) channel: Channel,
    pub(super) log: LogReader,
    pub(super) log_writer: File,
}

/// The caller's ends of the channel.
#[derive(Default)]
pub(super) struct Endpoints {
    pub(super) pipes: Option<(OwnedFd, OwnedFd)>,
    pub(super) listener: Option<OwnedFd>,
    pub(super) socket_source: Option<OwnedFd>,
}

impl Launch {
    /// Blocks until the program has started.
    pub(super) fn run(self) -> Result<(Bwrap, Watchdog, Endpoints), StartError> {
        diagnosis::check_kernel()?;
        let folder = self.command.dir.canonicalize()?;
        let mounts = Mounts::new(&self.sandbox, &folder)?;
        let request = self.request(&mounts, &folder)?;
        let Self { sandbox, command, channel, log, log_writer } = self;
        if sandbox.writable && caller_is_root() {
            give_to_nobody(&folder)?;
        }

        let mut endpoints = Endpoints::default();
        let (control, control_inside) = control::socket_pair()?;
        set_socket_timeout(&control, Timeout::Recv, Some(SETUP_TIMEOUT)).map_err(io::Error::from)?;
        let stdio = standard_files(channel, log_writer.into(), &mut endpoints)?;
        control::send(&control, &request, &stdio).map_err(|error| match error.kind() {
            io::ErrorKind::ArgumentListTooLong => StartError::from_spawn(&command.program, error),
            _ => error.into(),
        })?;
        drop(stdio);

        let cgroup = Cgroup::create(&sandbox.limits)?;
        let bwrap = Bwrap::spawn(&mounts, sandbox.network, cgroup.as_ref(), control_inside)?;
        let Some((InitMessage::Ready, mut files)) = control::receive(&control)? else {
            return Err(bwrap.explain_failure("it ended without a word"));
        };
        match channel {
            Channel::Client if !sandbox.network => endpoints.listener = files.pop(),
            Channel::Server if !sandbox.network => endpoints.socket_source = files.pop(),
            _ => {}
        }
        match control::receive(&control)? {
            Some((InitMessage::Spawned(Ok(())), _)) => {}
            Some((InitMessage::Spawned(Err(errno)), _)) => {
                let error = errno.map_or(io::ErrorKind::InvalidInput.into(), io::Error::from_raw_os_error);
                return Err(diagnosis::program_not_started(&command, &mounts, error));
            }
            _ => return Err(bwrap.explain_failure("it ended before the program started")),
        }
        let watchdog = Watchdog::new(&sandbox, folder, cgroup, control, control::exactly(files)?, log);
        Ok((bwrap, watchdog, endpoints))
    }

    fn request(&self, mounts: &Mounts, real_folder: &Path) -> io::Result<Request> {
        let given_folder = path::absolute(&self.command.dir)?;
        let move_inside = |word: &String| {
            let path = Path::new(word);
            match path.strip_prefix(&given_folder).or_else(|_| path.strip_prefix(real_folder)) {
                Ok(rest) => Path::new(OWN_FOLDER).join(rest).to_string_lossy().into_owned(),
                Err(_) => word.clone(),
            }
        };
        Ok(Request {
            program: move_inside(&self.command.program),
            args: self.command.args.iter().map(move_inside).collect(),
            env: environment::variables(&self.sandbox, mounts, &self.command, self.channel),
            channel: self.channel,
            limits: self.sandbox.limits,
            network: self.sandbox.network,
            writable: self.sandbox.writable,
            scratch: mounts.scratch,
        })
    }
}

/// The program's standard input, output and error.
fn standard_files(
    channel: Channel,
    log: OwnedFd,
    endpoints: &mut Endpoints,
) -> Result<[OwnedFd; 3], StartError> {
    let (stdin, to_program) = io::pipe()?;
    let stdout = if channel == Channel::Stdio {
        let (from_program, stdout) = io::pipe()?;
        endpoints.pipes = Some((to_program.into(), from_program.into()));
        stdout.into()
    } else {
        log.try_clone()?
    };
    let files = [stdin.into(), stdout, log];
    if caller_is_root() {
        // Only their owner can open them again, as `/dev/stderr` for example.
        for file in &files {
            fchown(file, Some(NOBODY), Some(NOBODY)).map_err(diagnosis::no_user_nobody)?;
        }
    }
    Ok(files)
}

fn give_to_nobody(folder: &Path) -> io::Result<()> {
    WalkDir::new(folder).into_iter().try_for_each(|entry| lchown(entry?.path(), Some(NOBODY), Some(NOBODY)))
}
