//! Draining a program's output, so that it never blocks, and keeping the end.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read};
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
    /// The value of `bytes` at the last `take_new`.
    taken: u64,
}

impl Tail {
    fn keep(&mut self, chunk: &[u8]) {
        self.bytes += chunk.len() as u64;
        self.end.extend(chunk);
        let surplus = self.end.len().saturating_sub(KEPT_BYTES);
        self.end.drain(..surplus);
    }

    /// What came after the first `skipped` bytes.
    fn since(&self, skipped: u64) -> Log {
        let bytes = self.bytes - skipped;
        let start = (self.end.len() as u64).saturating_sub(bytes) as usize;
        let end: Vec<u8> = self.end.range(start..).copied().collect();
        Log { text: String::from_utf8_lossy(&end).into_owned(), bytes }
    }
}

/// A log that a thread is still reading.
#[derive(Clone, Debug)]
pub(crate) struct LogReader {
    source: Arc<File>,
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
        #[cfg(unix)]
        rustix::io::ioctl_fionbio(&reader, true)?;
        let log = Self {
            source: Arc::new(reader),
            tail: Arc::default(),
            closed: Arc::default(),
            #[cfg(target_os = "linux")]
            thread_id: Arc::default(),
        };
        let shared = log.clone();
        thread::Builder::new().name("log".to_owned()).spawn(move || shared.drain())?;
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
        self.tail().since(0)
    }

    /// What was printed since the last call.
    pub(crate) fn take_new(&self) -> Log {
        let mut tail = self.tail();
        // On a busy machine the thread may be late, so what it has not read yet is read here.
        #[cfg(unix)]
        if let Ok(unread @ 1..) = rustix::io::ioctl_fionread(&self.source) {
            let mut chunk = vec![0; unread as usize];
            let read = (&*self.source).read(&mut chunk).unwrap_or(0);
            tail.keep(&chunk[..read]);
        }
        let (all, taken) = (tail.bytes, tail.taken);
        tail.taken = all;
        if all == taken { Log::default() } else { tail.since(taken) }
    }

    fn drain(&self) {
        #[cfg(target_os = "linux")]
        let _ = self.thread_id.set(rustix::thread::gettid().as_raw_pid().unsigned_abs());
        let mut chunk = vec![0; 64 * 1024];
        loop {
            match self.read(&mut chunk) {
                Ok(1..) => {}
                Err(error) if matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock) => {}
                _ => break,
            }
            if self.bytes() > FULL_SPEED_BYTES {
                thread::sleep(Duration::from_millis(1));
            }
        }
        let _ = self.closed.set(());
    }

    /// Waits for output, and keeps it. It is read under the lock, so `take_new` finds each byte in the pipe or
    /// in the tail.
    #[cfg(unix)]
    fn read(&self, chunk: &mut [u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, poll};

        poll(&mut [PollFd::new(&self.source, PollFlags::IN)], None)?;
        let mut tail = self.tail();
        (&*self.source).read(chunk).inspect(|&read| tail.keep(&chunk[..read]))
    }

    #[cfg(windows)]
    fn read(&self, chunk: &mut [u8]) -> io::Result<usize> {
        (&*self.source).read(chunk).inspect(|&read| self.tail().keep(&chunk[..read]))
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
    Err(ErrorKind::Unsupported.into())
}
