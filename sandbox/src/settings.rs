//! What a confined program may see and use.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::{ByteSize, GIB, MIB};
use serde::{Deserialize, Serialize};

use crate::{Unavailable, confined};

/// What a confined program may see and use.
///
/// By default it sees the system's programs and its own folder, which is `/bot`, and can change
/// neither. It has a private `/tmp`, no network, and none of the caller's environment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Sandbox {
    /// Past any of these, it is killed.
    pub limits: Limits,
    /// More folders or files that it may read, under the paths that they have outside.
    pub expose: Vec<PathBuf>,
    /// Programs that it may run wherever they are installed, as names in the caller's `PATH` or as absolute
    /// paths. It sees their programs and libraries, but not the settings beside them. Never take these
    /// from a stranger.
    pub toolchains: Vec<String>,
    /// Files or folders to leave out of any read-only folder that it sees. They need not exist yet.
    pub hide: Vec<PathBuf>,
    /// The only files and folders of its own read-only folder that it sees, as paths from there. By default, all.
    pub show_only: Option<Vec<PathBuf>>,
    /// Whether it shares this machine's network, loopback included.
    pub network: bool,
    /// Whether it may change its own folder, which then counts toward [`Limits::disk`]. If the caller
    /// is root, the folder is given to the user `nobody`.
    pub writable: bool,
}

impl Sandbox {
    /// Checks that this sandbox can be made here, by running a program in it. Blocks for some milliseconds.
    pub fn check(&self) -> Result<(), Unavailable> {
        confined::check(self)
    }

    /// If the caller's `PATH` has a program of this name that this sandbox lacks: where it is, and what
    /// to expose.
    pub fn explain_missing(&self, name: &str) -> Option<String> {
        confined::explain_missing(self, name)
    }
}

/// How much a program may use, together with all that it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes of memory in use. Address space that is only reserved is free.
    pub memory: u64,
    /// Processes and threads at one time.
    pub processes: u32,
    /// Bytes of files in the folders that it can write to.
    pub disk: u64,
    /// Processor time, summed over all cores.
    pub cpu_time: Duration,
    /// Bytes written to its log.
    pub output: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            memory: GIB,
            processes: 256,
            disk: 256 * MIB,
            cpu_time: Duration::from_secs(600),
            output: 256 * MIB,
        }
    }
}

impl Limits {
    /// Says what a program did that passed `limit`, and names the setting.
    pub fn describe(&self, limit: Limit) -> String {
        let what = match limit {
            Limit::Memory => format!("used more than {} of memory", ByteSize(self.memory)),
            Limit::Processes => format!("ran more than {} processes and threads", self.processes),
            Limit::Disk => format!("wrote more than {} of files", ByteSize(self.disk)),
            Limit::CpuTime => format!("used more than {:?} of CPU time", self.cpu_time),
            Limit::Output => format!("printed more than {}", ByteSize(self.output)),
        };
        format!("{what} (the limit `{limit}`)")
    }
}

/// One of the [`Limits`]. It displays as the name of its field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Limit {
    /// [`Limits::memory`]
    Memory,
    /// [`Limits::processes`]
    Processes,
    /// [`Limits::disk`]
    Disk,
    /// [`Limits::cpu_time`]
    CpuTime,
    /// [`Limits::output`]
    Output,
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Memory => "memory",
            Self::Processes => "processes",
            Self::Disk => "disk",
            Self::CpuTime => "cpu_time",
            Self::Output => "output",
        })
    }
}

/// How the processor time and the memory of a sandbox are measured.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accounting {
    /// Each sandbox has a cgroup, which counts both exactly.
    Cgroup,
    /// Each sandbox has a cgroup, which counts the processor time. Memory is read from `/proc`.
    CgroupWithoutMemory,
    /// No cgroup is delegated to the caller, so both are read from `/proc`, many times a second.
    Samples,
}
