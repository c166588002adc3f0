//! Measures a sandbox from outside, and kills it when it passes a limit.
//!
//! The kernel's own limits apply to one process at a time, and a limit on address space stops Go, Node
//! and Java from starting. So the processes are measured together, many times a second.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::os::fd::OwnedFd;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::process::{Signal, pidfd_send_signal};
use tokio::sync::SetOnce;
use walkdir::WalkDir;

use super::bwrap::Bwrap;
use super::cgroup::Cgroup;
use super::control::{self, InitMessage};
use super::memory::MemoryGauge;
use crate::cpu_account::CpuAccount;
use crate::log::LogReader;
use crate::procfs::{self, ProcessInfo};
use crate::{Exit, Limit, Limits, Sandbox};

/// The time between two measures is random, so that a program can't hide between them.
const INTERVAL_MILLISECONDS: Range<u64> = 25..75;
/// Measuring a folder on disk is slow, so it is done less often.
const FOLDER_INTERVAL: Duration = Duration::from_millis(200);
/// Even an empty file costs this much.
const BYTES_PER_FILE: u64 = 1024;
const EMPTYING_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Debug)]
pub(crate) struct Watchdog {
    limits: Limits,
    control: OwnedFd,
    /// The pidfd of the first process.
    init: OwnedFd,
    /// The sandbox's own `/proc`, which lists only its processes.
    proc: OwnedFd,
    scratch_folders: [OwnedFd; 2],
    writable_folder: Option<PathBuf>,
    log: LogReader,
    cgroup: Option<Cgroup>,
    cpu_account: Mutex<CpuAccount>,
    memory_gauge: Mutex<MemoryGauge>,
    exit: SetOnce<Exit>,
}

impl Watchdog {
    pub(super) fn new(
        sandbox: &Sandbox,
        own_folder: PathBuf,
        cgroup: Option<Cgroup>,
        control: OwnedFd,
        [init, proc, tmp, shm]: [OwnedFd; 4],
        log: LogReader,
    ) -> Self {
        let own_network = (!sandbox.network).then(|| procfs::path_of(&proc).join("1/net"));
        Self {
            limits: sandbox.limits,
            control,
            init,
            proc,
            scratch_folders: [tmp, shm],
            writable_folder: sandbox.writable.then_some(own_folder),
            log,
            cgroup,
            cpu_account: Mutex::new(CpuAccount::new()),
            memory_gauge: Mutex::new(MemoryGauge::new(own_network)),
            exit: SetOnce::new(),
        }
    }

    /// Blocks until the program has ended or passed a limit, and the sandbox is empty.
    pub(super) fn watch(&self, bwrap: Bwrap) -> Exit {
        let exit = self.watch_program();
        self.kill();
        self.block_until_empty();
        let _ = self.exit.set(exit);
        bwrap.wait();
        exit
    }

    /// The result of [`watch`](Self::watch).
    pub(super) async fn exit(&self) -> Exit {
        *self.exit.wait().await
    }

    pub(super) fn kill(&self) {
        self.cpu_time();
        let _ = pidfd_send_signal(&self.init, Signal::KILL);
    }

    /// The first process of a namespace is the last to end.
    pub(super) fn block_until_empty(&self) {
        becomes_readable(&self.init, EMPTYING_TIMEOUT);
    }

    pub(crate) fn cpu_time(&self) -> Duration {
        match &self.cgroup {
            Some(cgroup) => cgroup.cpu_time(),
            None => {
                self.cpu_account.lock().unwrap_or_else(PoisonError::into_inner).add_sample(self.processes())
            }
        }
    }

    fn watch_program(&self) -> Exit {
        let killed = ExitStatus::from_raw(Signal::KILL.as_raw());
        let mut folder_measured = Instant::now();
        while !becomes_readable(
            &self.control,
            Duration::from_millis(rand::random_range(INTERVAL_MILLISECONDS)),
        ) {
            let measure_folder = folder_measured.elapsed() > FOLDER_INTERVAL;
            if let Some(limit) = self.exceeded_limit(measure_folder) {
                return Exit { status: killed, exceeded: Some(limit) };
            }
            if measure_folder {
                folder_measured = Instant::now();
            }
        }
        let status = match control::receive(&self.control) {
            Ok(Some((InitMessage::Exited(status), _))) => ExitStatus::from_raw(status),
            _ => killed,
        };
        // It may have ended because the kernel refused it a process or a write.
        let file_too_large = status.signal() == Some(Signal::XFSZ.as_raw());
        Exit { status, exceeded: self.exceeded_limit(true).or(file_too_large.then_some(Limit::Disk)) }
    }

    fn exceeded_limit(&self, measure_folder: bool) -> Option<Limit> {
        let mut processes = self.processes();
        processes.retain(|process| process.id != 1);
        let threads: u64 = processes.iter().map(|process| process.threads).sum();
        if threads > self.limits.processes.into() {
            Some(Limit::Processes)
        } else if self.exceeds_disk(&processes, measure_folder) {
            Some(Limit::Disk)
        } else if self.exceeds_memory(&processes) {
            Some(Limit::Memory)
        } else if self.cpu_time() > self.limits.cpu_time {
            Some(Limit::CpuTime)
        } else if self.log.bytes() > self.limits.output {
            Some(Limit::Output)
        } else {
            None
        }
    }

    fn processes(&self) -> Vec<ProcessInfo> {
        procfs::processes(&procfs::path_of(&self.proc))
    }

    fn exceeds_memory(&self, processes: &[ProcessInfo]) -> bool {
        if let Some(cgroup) = &self.cgroup
            && let Some(memory) = cgroup.memory()
        {
            // The scratch folders are in memory, and have a limit of their own.
            let files = self.scratch_folders.iter().map(file_system_bytes).sum();
            return memory.saturating_sub(files) > self.limits.memory || cgroup.has_run_out_of_memory();
        }
        self.memory_gauge
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .exceeds(processes, self.limits.memory)
    }

    fn exceeds_disk(&self, processes: &[ProcessInfo], measure_folder: bool) -> bool {
        let mut bytes: u64 = self.scratch_folders.iter().map(file_system_bytes).sum();
        if measure_folder && let Some(folder) = &self.writable_folder {
            bytes = bytes.saturating_add(folder_bytes(folder, processes));
        }
        bytes > self.limits.disk
    }
}

fn file_system_bytes(folder: &OwnedFd) -> u64 {
    rustix::fs::fstatvfs(folder).map_or(0, |usage| {
        (usage.f_blocks - usage.f_bfree) * usage.f_frsize + (usage.f_files - usage.f_ffree) * BYTES_PER_FILE
    })
}

/// The space that `folder` takes, with the files that were deleted from it but are still open.
fn folder_bytes(folder: &Path, processes: &[ProcessInfo]) -> u64 {
    let device = folder.metadata().map(|folder| folder.dev()).ok();
    let deleted = processes.iter().flat_map(ProcessInfo::deleted_files);
    let mut files: Vec<_> = deleted.filter(|file| Some(file.dev()) == device).collect();
    for entry in WalkDir::new(folder) {
        match entry.and_then(|entry| entry.metadata()).map_err(io::Error::from) {
            Ok(file) => files.push(file),
            // What the program has locked or nested too deeply to measure could be of any size.
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::PermissionDenied | io::ErrorKind::InvalidFilename
                ) =>
            {
                return u64::MAX;
            }
            Err(_) => {}
        }
    }
    // Hard links share their blocks.
    let blocks: HashMap<u64, u64> = files.iter().map(|file| (file.ino(), file.blocks())).collect();
    blocks.values().sum::<u64>() * 512 + files.len() as u64 * BYTES_PER_FILE
}

fn becomes_readable(file: &OwnedFd, timeout: Duration) -> bool {
    let timeout = Timespec::try_from(timeout).ok();
    let poll = || rustix::event::poll(&mut [PollFd::new(file, PollFlags::IN)], timeout.as_ref());
    rustix::io::retry_on_intr(poll).is_ok_and(|ready| ready > 0)
}
