//! The first process in a sandbox. It gives up its rights, starts the program, and reports its end.
//!
//! It is the caller's own executable, started again, so that no second program has to be installed.
//! As process 1 it can't be killed from inside, and when it ends Linux kills all the others.

use std::fs::{self, File};
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd, RawFd};
use std::process::{self, Command};
use std::{env, thread};

use rustix::io::{FdFlags, retry_on_intr};
use rustix::process::{DumpableBehavior, Gid, PidfdFlags, Resource, Rlimit, Signal, Uid, WaitOptions};
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::control::{self, InitMessage, Request};
use super::scratch::{self, CappedBy};
use super::{NOBODY, seccomp, sockets};
use crate::Channel;
use crate::port::PRIVATE_PORT;

/// Tells the executable to act as the first process.
pub(super) const TRIGGER_VARIABLE: &str = "LABYRINTH_SANDBOX_INIT";
/// Linux refuses new processes a little past the limit, so that the watchdog can see it passed.
const SPARE_PROCESSES: u64 = 16;
const MAX_OPEN_FILES: u64 = 1024;

// SAFETY: the loader calls each function in this section before `main`. This one takes no arguments,
// does not unwind, and uses no part of the standard library that `main` has to set up.
#[allow(unsafe_code)]
#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = take_over_if_triggered;

extern "C" fn take_over_if_triggered() {
    if process::id() == 1 && env::var_os(TRIGGER_VARIABLE).is_some() {
        if let Err(error) = run() {
            eprintln!("{error}");
        }
        process::exit(0);
    }
}

fn run() -> io::Result<()> {
    let caller = io::stdin().as_fd().try_clone_to_owned()?;
    let Some((request, stdio)) = control::receive::<Request>(&caller)? else { return Ok(()) };
    let [stdin, stdout, stderr] = control::exactly(stdio)?;

    // When memory runs out, Linux then kills the program first. This is only a preference.
    let _ = fs::write("/proc/self/oom_score_adj", "1000");
    keep_files_from_program()?;
    if request.scratch == CappedBy::FirstProcess {
        scratch::cap(request.limits.disk)?;
    }
    give_up_rights()?;
    set_resource_limits(&request)?;
    seccomp::apply(request.network).map_err(io::Error::other)?;
    control::send(&caller, &InitMessage::Ready, &files_for_caller(&request)?)?;
    exit_when_closed(caller.try_clone()?)?;

    let spawned = Command::new(&request.program)
        .args(&request.args)
        .env_clear()
        .envs(&request.env)
        .stdin(stdin)
        .stdout(stdout)
        .stderr(stderr)
        .spawn();
    let outcome = spawned.as_ref().map(|_| ()).map_err(io::Error::raw_os_error);
    control::send(&caller, &InitMessage::Spawned(outcome), &[])?;
    control::send(&caller, &InitMessage::Exited(wait_for(spawned?.id())?), &[])?;
    // The caller measures what is left, and then kills this process.
    loop {
        thread::park();
    }
}

/// The caller may have inherited open files, and passed them on without knowing.
fn keep_files_from_program() -> io::Result<()> {
    for entry in fs::read_dir("/proc/self/fd")? {
        if let Ok(number @ 3..) = entry?.file_name().to_string_lossy().parse::<RawFd>() {
            // SAFETY: the file was just listed as open, and there is no other thread to close it.
            #[allow(unsafe_code)]
            let file = unsafe { BorrowedFd::borrow_raw(number) };
            rustix::io::fcntl_setfd(file, FdFlags::CLOEXEC)?;
        }
    }
    Ok(())
}

/// Must run before any thread is started, since it changes only the calling thread.
fn give_up_rights() -> io::Result<()> {
    // Even without capabilities, root owns the system's files and devices, and has no limit on processes.
    if rustix::process::geteuid().is_root() {
        let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
        rustix::thread::set_thread_groups(&[])?;
        rustix::thread::set_thread_res_gid(group, group, group)?;
        rustix::thread::set_thread_res_uid(user, user, user)?;
    }
    let none = CapabilitySet::empty();
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    // A change of user clears this.
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // The program runs as the same user, but must not read this process's memory or open files.
    Ok(rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?)
}

fn set_resource_limits(request: &Request) -> io::Result<()> {
    let lower = |resource, limit: u64| {
        let limit = Some(limit.min(rustix::process::getrlimit(resource).maximum.unwrap_or(u64::MAX)));
        rustix::process::setrlimit(resource, Rlimit { current: limit, maximum: limit })
    };
    lower(Resource::Nproc, u64::from(request.limits.processes) + SPARE_PROCESSES)?;
    lower(Resource::Nofile, MAX_OPEN_FILES)?;
    lower(Resource::Core, 0)?;
    if request.writable {
        lower(Resource::Fsize, request.limits.disk.saturating_add(1))?;
    }
    Ok(())
}

/// The files of [`InitMessage::Ready`].
fn files_for_caller(request: &Request) -> io::Result<Vec<OwnedFd>> {
    let mut files = vec![rustix::process::pidfd_open(rustix::process::getpid(), PidfdFlags::empty())?];
    for folder in ["/proc", "/tmp", "/dev/shm"] {
        files.push(File::open(folder)?.into());
    }
    match request.channel {
        _ if request.network => {}
        Channel::Client => files.push(TcpListener::bind((Ipv4Addr::LOCALHOST, PRIVATE_PORT))?.into()),
        Channel::Server => {
            let (ours, theirs) = control::socket_pair()?;
            thread::Builder::new().spawn(move || sockets::serve(&ours))?;
            files.push(theirs);
        }
        Channel::None | Channel::Stdio => {}
    }
    Ok(files)
}

/// The socket closes however the caller ends, even if that was before the death signal was set.
fn exit_when_closed(caller: OwnedFd) -> io::Result<()> {
    thread::Builder::new().spawn(move || {
        let _ = control::receive::<()>(caller);
        process::exit(0)
    })?;
    Ok(())
}

/// The program's wait status. Orphans that end before it are collected on the way.
fn wait_for(program: u32) -> io::Result<i32> {
    loop {
        if let Some((ended, status)) = retry_on_intr(|| rustix::process::wait(WaitOptions::empty()))?
            && ended.as_raw_pid() == program as i32
        {
            return Ok(status.as_raw());
        }
    }
}
