//! How a program fares with the scheduler of Linux: its time on the cores, and which cores it may use.

use std::collections::HashMap;
use std::fs::File;
use std::io;
use std::marker::PhantomData;
use std::os::fd::OwnedFd;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use rustix::thread::{CpuSet, Pid, gettid, sched_getaffinity, sched_getcpu, sched_setaffinity};

use crate::Usage;
use crate::confined::Watchdog;
use crate::cpu_account::CpuAccount;
use crate::log::LogReader;
use crate::procfs::{self, ProcessInfo};

/// Measures a program and all that it started. It can outlive its [`Process`](crate::Process), and then keeps
/// the last values.
#[derive(Clone, Debug)]
pub struct Meter(Arc<Measured>);

#[derive(Debug)]
struct Measured {
    /// The first process's folder in `/proc`. Unlike its id, this never comes to mean another process.
    root: OwnedFd,
    log: LogReader,
    cpu_time: CpuSource,
    queue_time: Mutex<QueueAccount>,
}

#[derive(Debug)]
enum CpuSource {
    Sandbox(Arc<Watchdog>),
    Descendants(Mutex<CpuAccount>),
}

#[derive(Debug, Default)]
struct QueueAccount {
    by_thread: HashMap<u32, Duration>,
    of_program: Duration,
    of_caller: Duration,
}

impl Meter {
    /// For the child with this `id`, which nobody has waited for yet.
    pub(crate) fn unconfined(id: u32, log: LogReader) -> io::Result<Self> {
        Self::new(id, log, CpuSource::Descendants(Mutex::new(CpuAccount::new())))
    }

    /// For the sandbox of the bubblewrap with this `id`, which nobody has waited for yet.
    pub(crate) fn confined(id: u32, log: LogReader, watchdog: Arc<Watchdog>) -> io::Result<Self> {
        Self::new(id, log, CpuSource::Sandbox(watchdog))
    }

    fn new(id: u32, log: LogReader, cpu_time: CpuSource) -> io::Result<Self> {
        let root = File::open(format!("/proc/{id}"))?.into();
        Ok(Self(Arc::new(Measured { root, log, cpu_time, queue_time: Mutex::default() })))
    }

    /// What the program has used so far. It is known on Linux only. A call takes about 0.1 ms.
    pub fn usage(&self) -> Option<Usage> {
        let mut queue = self.0.queue_time.lock().unwrap_or_else(PoisonError::into_inner);
        let processes = self.processes();
        // A program that prints much has to wait for the thread that reads its log.
        let threads: Vec<_> =
            processes.iter().flat_map(ProcessInfo::thread_ids).chain(self.0.log.thread_id()).collect();
        // This comes first, so that a wait which ends meanwhile is in the sample.
        let is_runnable = threads.iter().copied().any(procfs::is_runnable);
        queue.add_sample(&threads);
        let processor_time = match &self.0.cpu_time {
            CpuSource::Sandbox(watchdog) => watchdog.cpu_time(),
            CpuSource::Descendants(account) => {
                account.lock().unwrap_or_else(PoisonError::into_inner).add_sample(processes)
            }
        };
        Some(Usage {
            processor_time,
            queue_time: queue.of_program,
            callers_queue_time: queue.of_caller,
            is_runnable,
        })
    }

    fn processes(&self) -> Vec<ProcessInfo> {
        procfs::process_tree(&procfs::path_of(&self.0.root))
    }
}

impl QueueAccount {
    fn add_sample(&mut self, threads: &[u32]) {
        let caller = gettid().as_raw_pid().unsigned_abs();
        let mut by_thread = HashMap::new();
        for &thread in threads.iter().chain([&caller]) {
            let Some(now) = procfs::queue_time(thread) else { continue };
            let before = self.by_thread.get(&thread).copied();
            if thread == caller {
                self.of_caller += now.saturating_sub(before.unwrap_or(now));
            } else {
                self.of_program += now.saturating_sub(before.unwrap_or_default());
            }
            by_thread.insert(thread, now);
        }
        self.by_thread = by_thread;
    }
}

/// Keeps the calling thread on one core with the programs that it talks to. They take turns, so they lose nothing
/// by this, and waking another core can cost more than a whole exchange. It does nothing except on Linux.
///
/// Threads and processes inherit their cores, so [`release`](Self::release) it before you start any.
#[derive(Debug, Default)]
pub struct SharedCore {
    pinned: Option<Pinned>,
    /// It belongs to one thread.
    _not_send: PhantomData<*const ()>,
}

#[derive(Debug)]
struct Pinned {
    core: usize,
    cores_before: CpuSet,
}

impl SharedCore {
    /// Brings this thread and `programs` onto one core. Call it many times a second: each call moves them away from
    /// a busy core if another is idle.
    pub fn gather(&mut self, programs: &[Meter]) {
        let cores_before = match &self.pinned {
            Some(pinned) => pinned.cores_before,
            None => match sched_getaffinity(None) {
                Ok(cores) if cores.count() > 1 => cores,
                _ => return,
            },
        };
        // Linux knows the load of the whole machine. It wakes a thread on its last core if that is idle, and
        // otherwise on any idle one. So we sleep for a moment, and take the core on which we wake.
        set_cores(&cores_before, &[]);
        std::thread::sleep(Duration::from_micros(1));
        let core = sched_getcpu();
        if core >= CpuSet::MAX_CPU {
            return self.release(programs);
        }
        let mut only_this = CpuSet::new();
        only_this.set(core);
        let has_moved = self.pinned.as_ref().is_none_or(|pinned| pinned.core != core);
        set_cores(&only_this, if has_moved { programs } else { &[] });
        self.pinned = Some(Pinned { core, cores_before });
    }

    /// Gives this thread and `programs` their cores back.
    pub fn release(&mut self, programs: &[Meter]) {
        if let Some(pinned) = self.pinned.take() {
            set_cores(&pinned.cores_before, programs);
        }
    }
}

/// For the calling thread, and all threads of `programs`. A failure only costs speed.
fn set_cores(cores: &CpuSet, programs: &[Meter]) {
    let _ = sched_setaffinity(None, cores);
    for process in programs.iter().flat_map(Meter::processes) {
        for thread in process.thread_ids() {
            let _ = sched_setaffinity(Pid::from_raw(thread.cast_signed()), cores);
        }
    }
}
