//! Running the bubblewrap program.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, PipeReader, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};

use rustix::io::FdFlags;
use rustix::process::{Pid, Signal};
use serde::Deserialize;

use super::cgroup::Cgroup;
use super::mounts::{Mounts, OWN_FOLDER};
use super::scratch::CappedBy;
use super::{NOBODY, caller_is_root, diagnosis, environment, init};
use crate::StartError;

/// A running bubblewrap. Dropping it kills it.
pub(super) struct Bwrap(Child);

impl Bwrap {
    /// Starts a sandbox whose first process listens to `control`.
    pub(super) fn spawn(
        mounts: &Mounts,
        network: bool,
        cgroup: Option<&Cgroup>,
        control: OwnedFd,
    ) -> Result<Self, StartError> {
        let program = environment::find_outside("bwrap").ok_or_else(diagnosis::bwrap_missing)?;
        let mut arguments = Arguments::default();
        arguments.add([
            "--unshare-all",
            "--unshare-user",
            "--die-with-parent",
            "--new-session",
            "--as-pid-1",
        ]);
        arguments.add(["--hostname", "sandbox", "--cap-drop", "ALL"]);
        if network {
            arguments.add(["--share-net"]);
        }
        arguments.add(&mounts.arguments);
        for (path, text) in generated_files(network) {
            let number = arguments.pass(pipe_with(&text)?);
            arguments.add(["--file", &number, path]);
        }
        arguments.add(["--remount-ro", "/", "--chdir", OWN_FOLDER]);
        let must_mount = mounts.scratch == CappedBy::FirstProcess;
        if must_mount {
            arguments.add(["--cap-add", "CAP_SYS_ADMIN"]);
        }
        if caller_is_root() {
            arguments.add(["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID"]);
        }
        let user_mapping =
            (caller_is_root() || must_mount).then(|| UserMapping::request(&mut arguments)).transpose()?;
        let executable = arguments.pass(File::open("/proc/self/exe")?);
        arguments.add(["--", &format!("/proc/self/fd/{executable}")]);

        let mut command = arguments.into_command(Command::new(program));
        if let Some(cgroup) = cgroup {
            start_in(cgroup, &mut command)?;
        }
        command.env_clear().env(init::TRIGGER_VARIABLE, "1");
        // In a group of its own, it does not get the Ctrl-C that is meant for the caller.
        command.stdin(control).stdout(Stdio::null()).stderr(Stdio::piped()).process_group(0);
        let bwrap = Self(command.spawn().map_err(diagnosis::bwrap_not_started)?);
        drop(command);
        match user_mapping.map_or(Ok(()), UserMapping::write) {
            Ok(()) => Ok(bwrap),
            Err(error) => Err(bwrap.explain_failure(&error.to_string())),
        }
    }

    pub(super) fn id(&self) -> u32 {
        self.0.id()
    }

    /// Why the sandbox did not come up: what bubblewrap printed, or else `symptom`.
    pub(super) fn explain_failure(mut self, symptom: &str) -> StartError {
        self.kill();
        let mut printed = String::new();
        if let Some(mut stderr) = self.0.stderr.take() {
            let _ = stderr.read_to_string(&mut printed);
        }
        diagnosis::bwrap_failed(if printed.is_empty() { symptom } else { printed.trim() })
    }

    fn kill(&self) {
        let _ = rustix::process::kill_process_group(Pid::from_child(&self.0), Signal::KILL);
    }

    /// Waits for bubblewrap, which ends after the first process.
    pub(super) fn wait(mut self) {
        let _ = self.0.wait();
    }
}

impl Drop for Bwrap {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            self.kill();
            let _ = self.0.wait();
        }
    }
}

fn start_in(cgroup: &Cgroup, command: &mut Command) -> io::Result<()> {
    let mut entrance = cgroup.entrance()?;
    // SAFETY: between fork and exec, this only calls write. It does not allocate or take a lock.
    #[allow(unsafe_code)]
    unsafe {
        command.pre_exec(move || entrance.write_all(b"0"));
    }
    Ok(())
}

/// Arguments, and the open files that they name by number.
#[derive(Default)]
struct Arguments {
    words: Vec<OsString>,
    files: Vec<OwnedFd>,
}

impl Arguments {
    fn add(&mut self, words: impl IntoIterator<Item = impl Into<OsString>>) {
        self.words.extend(words.into_iter().map(Into::into));
    }

    /// Lets bubblewrap inherit `file`, and returns its number.
    fn pass(&mut self, file: impl Into<OwnedFd>) -> String {
        let file = file.into();
        let number = file.as_raw_fd().to_string();
        self.files.push(file);
        number
    }

    fn into_command(self, mut command: Command) -> Command {
        let Self { words, files } = self;
        let inherit_files =
            move || Ok(files.iter().try_for_each(|file| rustix::io::fcntl_setfd(file, FdFlags::empty()))?);
        // SAFETY: between fork and exec, this only calls fcntl. It does not allocate or take a lock.
        #[allow(unsafe_code)]
        unsafe {
            command.args(words).pre_exec(inherit_files);
        }
        command
    }
}

/// Bubblewrap maps only the caller's own user into a sandbox. For root we map all users ourselves, so
/// that the first process can become `nobody`.
///
/// Left to itself, bubblewrap also puts an ordinary user into a second user namespace, from which the mounts can't be
/// changed. It does not if we map that user.
struct UserMapping {
    info: PipeReader,
    resume: io::PipeWriter,
}

impl UserMapping {
    fn request(arguments: &mut Arguments) -> io::Result<Self> {
        let ((info, info_writer), (resume_reader, resume)) = (io::pipe()?, io::pipe()?);
        let (info_writer, resume_reader) = (arguments.pass(info_writer), arguments.pass(resume_reader));
        arguments.add(["--info-fd", &info_writer, "--userns-block-fd", &resume_reader]);
        Ok(Self { info, resume })
    }

    fn write(mut self) -> io::Result<()> {
        #[derive(Deserialize)]
        #[serde(rename_all = "kebab-case")]
        struct Info {
            child_pid: u32,
        }
        let mut json = serde_json::Deserializer::from_reader(io::BufReader::new(&self.info));
        let Info { child_pid } = Info::deserialize(&mut json)?;
        if !caller_is_root() {
            // Linux lets an ordinary user map a group only after this.
            fs::write(format!("/proc/{child_pid}/setgroups"), "deny")?;
        }
        let (user, group) = (rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
        for (file, own) in [("uid_map", user), ("gid_map", group)] {
            let map = if caller_is_root() { map_of_all(file)? } else { format!("{own} {own} 1\n") };
            fs::write(format!("/proc/{child_pid}/{file}"), map)?;
        }
        self.resume.write_all(b"\n")
    }
}

/// Maps each number in our own `uid_map` or `gid_map` to itself.
fn map_of_all(file: &str) -> io::Result<String> {
    let mut map = String::new();
    for range in fs::read_to_string(format!("/proc/self/{file}"))?.lines() {
        if let [first, _, count] = range.split_whitespace().collect::<Vec<_>>()[..] {
            map += &format!("{first} {first} {count}\n");
        }
    }
    Ok(map)
}

/// Files in `/etc` that tell nothing about this machine.
fn generated_files(network: bool) -> Vec<(&'static str, String)> {
    let (user, group) = match caller_is_root() {
        true => (NOBODY, NOBODY),
        false => (rustix::process::getuid().as_raw(), rustix::process::getgid().as_raw()),
    };
    let mut files = vec![
        ("/etc/passwd", format!("bot:x:{user}:{group}::/tmp:/bin/sh\n")),
        ("/etc/group", format!("bot:x:{group}:\n")),
        ("/etc/nsswitch.conf", "hosts: files dns\n".to_owned()),
    ];
    if !network {
        files.push(("/etc/hosts", "127.0.0.1 localhost sandbox\n".to_owned()));
    }
    files
}

fn pipe_with(text: &str) -> io::Result<PipeReader> {
    let (reader, mut writer) = io::pipe()?;
    writer.write_all(text.as_bytes())?;
    Ok(reader)
}
