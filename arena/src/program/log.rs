//! Draining a program's output, so that it never blocks, and keeping the end.

use std::collections::VecDeque;
use std::io::{self, PipeWriter, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

const KEPT_BYTES: usize = 16 * 1024;
/// Past this, reading slows down, so that an endless flood can't take a whole core.
const FULL_SPEED_BYTES: u64 = 256 << 20;

#[derive(Default)]
struct Drained {
    end: VecDeque<u8>,
    bytes: u64,
    closed: bool,
}

pub(super) struct Log(Arc<Mutex<Drained>>);

impl Log {
    /// A log, and the pipe that feeds it.
    pub(super) fn open() -> io::Result<(Self, PipeWriter)> {
        let (mut reader, writer) = io::pipe()?;
        let log = Self(Arc::default());
        let shared = Self(log.0.clone());
        thread::Builder::new().name("log".to_owned()).spawn(move || {
            let mut chunk = vec![0; 64 * 1024];
            loop {
                match reader.read(&mut chunk) {
                    Ok(read @ 1..) => shared.keep(&chunk[..read]),
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    _ => break,
                }
            }
            shared.lock().closed = true;
        })?;
        Ok((log, writer))
    }

    pub(super) fn bytes(&self) -> u64 {
        self.lock().bytes
    }

    pub(super) fn is_closed(&self) -> bool {
        self.lock().closed
    }

    pub(super) fn text(&self) -> String {
        String::from_utf8_lossy(self.lock().end.make_contiguous()).into_owned()
    }

    fn keep(&self, chunk: &[u8]) {
        let mut drained = self.lock();
        drained.bytes += chunk.len() as u64;
        drained.end.extend(chunk);
        let surplus = drained.end.len().saturating_sub(KEPT_BYTES);
        drained.end.drain(..surplus);
        let slow_down = drained.bytes > FULL_SPEED_BYTES;
        drop(drained);
        if slow_down {
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn lock(&self) -> MutexGuard<'_, Drained> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
