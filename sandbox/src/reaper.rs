//! Ends an unconfined program and all that it started, even if the caller itself is killed.

#[cfg(not(unix))]
pub(crate) use direct_child_only::Reaper;
#[cfg(unix)]
pub(crate) use unix::Reaper;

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

        pub(crate) fn adopt(&self, command: &mut Command) {
            command.process_group(self.shell.id() as i32).env("ARENA_PROCESS_MARK", &self.mark);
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

#[cfg(not(unix))]
mod direct_child_only {
    #[derive(Debug)]
    pub(crate) struct Reaper;

    impl Reaper {
        pub(crate) fn start() -> std::io::Result<Self> {
            Ok(Self)
        }

        pub(crate) fn adopt(&self, _: &mut std::process::Command) {}
    }
}
