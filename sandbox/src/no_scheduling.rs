//! Stands in for `scheduling.rs` on systems other than Linux.

use std::io;

use crate::Usage;
use crate::log::LogReader;

/// Measures a program and all that it started, on Linux only.
#[derive(Clone, Debug)]
pub struct Meter(());

impl Meter {
    pub(crate) fn unconfined(_: u32, _: LogReader) -> io::Result<Self> {
        Ok(Self(()))
    }

    /// What the program has used so far, which is not known on this system.
    pub fn usage(&self) -> Option<Usage> {
        None
    }
}

/// Keeps the calling thread on one core with the programs that it talks to, on Linux only.
#[derive(Debug, Default)]
pub struct SharedCore(());

impl SharedCore {
    /// Does nothing on this system.
    pub fn gather(&mut self, _: &[Meter]) {}

    /// Does nothing on this system.
    pub fn release(&mut self, _: &[Meter]) {}
}
