//! Why a program did not start, and whose fault that is.

use std::io;

/// Why a program did not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The command's own fault: its program or folder is missing, or can't be run.
    #[error("{0}")]
    Program(String),
    /// The sandbox can't be made. Trying again will not help.
    #[error(transparent)]
    Unavailable(#[from] Unavailable),
    /// This machine is short of something, such as ports or file handles. The program is not at fault.
    #[error("this machine could not start a program: {0}")]
    System(#[from] io::Error),
}

impl StartError {
    /// Sorts an error from starting `program` into the program's fault or the machine's.
    pub(crate) fn from_spawn(program: &str, error: io::Error) -> Self {
        match is_shortage(&error) {
            true => Self::System(error),
            false => Self::Program(format!("{program}: {error}")),
        }
    }
}

/// Why a sandbox can't be made, and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("can't make a sandbox: {cause}. {cure}")]
#[non_exhaustive]
pub struct Unavailable {
    /// What is wrong, as a phrase.
    pub cause: String,
    /// What to do, in whole sentences.
    pub cure: String,
}

impl Unavailable {
    pub(crate) fn new(cause: impl Into<String>, cure: impl Into<String>) -> Self {
        Self { cause: cause.into(), cure: cure.into() }
    }
}

#[cfg(unix)]
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    use rustix::io::Errno;
    let shortages =
        [Errno::AGAIN, Errno::NOMEM, Errno::MFILE, Errno::NFILE, Errno::NOSPC, Errno::IO, Errno::TXTBSY];
    Errno::from_io_error(error).is_some_and(|errno| shortages.contains(&errno))
}

#[cfg(not(unix))]
pub(crate) fn is_shortage(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::OutOfMemory | io::ErrorKind::StorageFull)
}
