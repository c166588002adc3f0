//! Ends an unconfined program and all that it started, even if the caller itself is killed.

#[cfg(unix)]
pub(crate) use unix::Reaper;
#[cfg(windows)]
pub(crate) use windows::Reaper;

#[cfg(unix)]
mod unix {
    use std::io;
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command, Stdio};
    use std::time::{Duration, Instant};

    use rustix::process::{Pid, Signal, kill_process_group};

    /// Waits for the end of its input, which comes however the caller ends. It then kills what has
    /// left the process group but still carries the mark (where `/proc` shows that), and the group.
    const SCRIPT: &str = r#"trap '' HUP INT TERM; read -r _
for file in $(grep -las "$0" /proc/[0-9]*/environ); do id=${file#/proc/}; kill -9 "${id%/*}"; done
kill -9 0"#;

    /// The leader of a process group, which it kills when dropped.
    #[derive(Debug)]
    pub(crate) struct Reaper {
        shell: Child,
        mark: String,
    }

    impl Reaper {
        pub(crate) fn start() -> io::Result<Self> {
            let mark = format!("{:032x}", rand::random::<u128>());
            let mut shell = Command::new("/bin/sh");
            shell.args(["-c", SCRIPT, &mark]).process_group(0);
            shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            Ok(Self { shell: shell.spawn()?, mark })
        }

        pub(crate) fn spawn(
            &self,
            command: &mut tokio::process::Command,
        ) -> io::Result<tokio::process::Child> {
            command.process_group(self.shell.id() as i32).env("ARENA_PROCESS_MARK", &self.mark).spawn()
        }
    }

    impl Drop for Reaper {
        fn drop(&mut self) {
            drop(self.shell.stdin.take());
            let deadline = Instant::now() + Duration::from_millis(250);
            while matches!(self.shell.try_wait(), Ok(None)) && Instant::now() < deadline {
                std::thread::sleep(Duration::from_millis(1));
            }
            // The program may have stopped or killed the shell.
            let _ = kill_process_group(Pid::from_child(&self.shell), Signal::KILL);
            let _ = self.shell.wait();
        }
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod windows {
    use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
    use std::{io, ptr};

    use tokio::process::{Child, Command};
    use windows_sys::Win32::System::JobObjects::{
        AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    };
    use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

    /// A job, whose processes Windows kills when this handle is closed.
    #[derive(Debug)]
    pub(crate) struct Reaper(OwnedHandle);

    impl Reaper {
        pub(crate) fn start() -> io::Result<Self> {
            // SAFETY: both arguments may be null. The result is null, or a new handle that nothing else owns.
            let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
            limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
            let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
            // SAFETY: the handle is open, and `limits` has the type and the size that are given.
            match unsafe {
                SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size)
            } {
                0 => Err(io::Error::last_os_error()),
                _ => Ok(Self(job)),
            }
        }

        pub(crate) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
            // In a group of its own, it does not get the Ctrl-C that is meant for the caller.
            let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
            if let Some(process) = child.raw_handle() {
                // This fails for a program that has already ended, which is no error.
                // SAFETY: both handles are open.
                unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) };
            }
            Ok(child)
        }
    }
}
