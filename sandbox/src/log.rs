//! Draining a program's output, so that it never blocks, and keeping the end.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
#[cfg(unix)]
use std::os::fd::OwnedFd as Handle;
#[cfg(windows)]
use std::os::windows::io::OwnedHandle as Handle;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use tokio::sync::SetOnce;

use crate::Channel;

const KEPT_BYTES: usize = 16 * 1024;
/// Past this, reading slows down, so that an endless flood can't take a whole core.
const FULL_SPEED_BYTES: u64 = 256 << 20;
/// A process that could not be killed may hold the log open for ever.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(250);

/// What a program printed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Log {
    /// The last 16 KB.
    pub text: String,
    /// The size of all of it.
    pub bytes: u64,
}

#[derive(Debug, Default)]
struct Tail {
    end: VecDeque<u8>,
    bytes: u64,
}

/// A log that a thread is still reading.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogReader {
    tail: Arc<Mutex<Tail>>,
    closed: Arc<SetOnce<()>>,
    #[cfg(target_os = "linux")]
    thread_id: Arc<SetOnce<u32>>,
}

impl LogReader {
    /// A log, and the file that feeds it.
    pub(crate) fn open(channel: Channel) -> io::Result<(Self, File)> {
        // C, Ruby and Perl flush each line to a terminal. What they hold back from a pipe is lost
        // when they are killed. That is the only difference, so a pipe will do where no terminal is free.
        let (reader, writer) = match channel {
            Channel::Client | Channel::Server => open_terminal().or_else(|_| open_pipe())?,
            Channel::None | Channel::Stdio => open_pipe()?,
        };
        let log = Self::default();
        let shared = log.clone();
        thread::Builder::new().name("log".to_owned()).spawn(move || shared.drain(reader))?;
        Ok((log, writer))
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.tail().bytes
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.closed.initialized()
    }

    /// The thread that reads the log, while it does.
    #[cfg(target_os = "linux")]
    pub(crate) fn thread_id(&self) -> Option<u32> {
        self.thread_id.get().copied().filter(|_| !self.is_closed())
    }

    /// The log of a program that has ended.
    pub(crate) async fn finish(self) -> Log {
        let _ = tokio::time::timeout(CLOSE_TIMEOUT, self.closed.wait()).await;
        let mut tail = self.tail();
        Log { text: String::from_utf8_lossy(tail.end.make_contiguous()).into_owned(), bytes: tail.bytes }
    }

    fn drain(&self, mut reader: File) {
        #[cfg(target_os = "linux")]
        let _ = self.thread_id.set(rustix::thread::gettid().as_raw_pid().unsigned_abs());
        let mut chunk = vec![0; 64 * 1024];
        loop {
            match reader.read(&mut chunk) {
                Ok(read @ 1..) => self.keep(&chunk[..read]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                _ => break,
            }
            if self.bytes() > FULL_SPEED_BYTES {
                thread::sleep(Duration::from_millis(1));
            }
        }
        let _ = self.closed.set(());
    }

    fn keep(&self, chunk: &[u8]) {
        let mut tail = self.tail();
        tail.bytes += chunk.len() as u64;
        tail.end.extend(chunk);
        let surplus = tail.end.len().saturating_sub(KEPT_BYTES);
        tail.end.drain(..surplus);
    }

    fn tail(&self) -> MutexGuard<'_, Tail> {
        self.tail.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn open_pipe() -> io::Result<(File, File)> {
    let (reader, writer) = io::pipe()?;
    Ok((Handle::from(reader).into(), Handle::from(writer).into()))
}

/// A pseudo-terminal that passes bytes unchanged: its reading end, and its writing end.
#[cfg(target_os = "linux")]
fn open_terminal() -> io::Result<(File, File)> {
    use rustix::pty::{self, OpenptFlags};
    use rustix::termios::{self, OptionalActions, Winsize};

    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let reader = pty::openpt(flags)?;
    pty::unlockpt(&reader)?;
    let writer = pty::ioctl_tiocgptpeer(&reader, flags)?;
    let mut modes = termios::tcgetattr(&writer)?;
    modes.make_raw();
    termios::tcsetattr(&writer, OptionalActions::Now, &modes)?;
    termios::tcsetwinsize(&writer, Winsize { ws_row: 24, ws_col: 80, ws_xpixel: 0, ws_ypixel: 0 })?;
    Ok((reader.into(), writer.into()))
}

#[cfg(not(target_os = "linux"))]
fn open_terminal() -> io::Result<(File, File)> {
    Err(io::ErrorKind::Unsupported.into())
}
