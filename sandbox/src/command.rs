//! What to start, and how to talk to it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// A program with its arguments. It is started without a shell.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command {
    /// A name to look up in `PATH`, or a path. A relative path is counted from `dir`.
    pub program: String,
    /// Its arguments. In a sandbox, an absolute path into `dir` is changed to lead to the same file.
    pub args: Vec<String>,
    /// Its own folder, in which it runs.
    pub dir: PathBuf,
    /// Variables to set.
    pub env: BTreeMap<String, String>,
    /// Variables of the caller that it must not inherit. In a sandbox it inherits none.
    pub env_remove: Vec<OsString>,
}

impl Command {
    /// A command without arguments.
    pub fn new(program: impl Into<String>, dir: impl Into<PathBuf>) -> Self {
        Self {
            program: program.into(),
            args: Vec::new(),
            dir: dir.into(),
            env: BTreeMap::new(),
            env_remove: Vec::new(),
        }
    }

    /// Whether `program` is a path, and not a name to look up.
    pub(crate) fn program_is_path(&self) -> bool {
        Path::new(&self.program).components().count() > 1
    }
}

/// How the caller talks to a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Channel {
    /// Not at all. All that it prints is its log.
    None,
    /// Through its standard input and output. Its standard error is its log.
    Stdio,
    /// It connects to the caller's port.
    Client,
    /// It listens on a port.
    Server,
}

impl Channel {
    /// Variables that keep the log complete and free of colours.
    pub(crate) const fn log_variables(self) -> &'static [(&'static str, &'static str)] {
        match self {
            // Here a missing flush is a bug in the program, which its author must be able to see.
            Self::Stdio => &[],
            _ => &[("PYTHONUNBUFFERED", "1"), ("TERM", "dumb"), ("NO_COLOR", "1")],
        }
    }
}
