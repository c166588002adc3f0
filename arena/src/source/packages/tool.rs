//! Running pip, npm or cargo within the limits on size and time.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use bytesize::ByteSize;
use labyrinth_sandbox::{Channel, Command, Launcher, StartError};
use tempfile::TempDir;

use super::shelf::{self, Shelf};
use super::{Ecosystem, pip};
use crate::source::{Cache, PrepareOptions, SourceError};

const SIZE_CHECK_INTERVAL: Duration = Duration::from_millis(250);
const QUOTED_LINES: usize = 6;

/// An empty folder for one task of a tool, and the shelf that its packages go to.
pub(super) struct Workshop {
    pub(super) shelf: Shelf,
    pub(super) max_bytes: u64,
    folder: TempDir,
    timeout: Duration,
}

/// What a tool printed, as an error if it failed.
pub(super) type Outcome = Result<String, String>;

impl Workshop {
    pub(super) async fn open(
        cache: &Cache,
        ecosystem: Ecosystem,
        options: &PrepareOptions,
    ) -> Result<Self, SourceError> {
        let name = match ecosystem {
            // A wheel may fit only one version of Python.
            Ecosystem::Pip => format!("pip-{}", pip::Python::of_this_machine().await?.kind),
            other => other.name().to_owned(),
        };
        let shelf = Shelf::open(cache.packages.join(name))?;
        Ok(Self {
            folder: shelf.draft()?,
            shelf,
            max_bytes: options.max_package_bytes(),
            timeout: options.build_timeout,
        })
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// [`path`](Self::path) as a word of a command.
    pub(super) fn word(&self, name: &str) -> String {
        self.path(name).to_string_lossy().into_owned()
    }

    pub(super) async fn run(&self, mut command: Command) -> Result<Outcome, SourceError> {
        command.env.insert("TMPDIR".to_owned(), self.word(""));
        let is_too_large = || shelf::size(self.folder.path()) > self.max_bytes;
        let watch_size = async {
            while !is_too_large() {
                tokio::time::sleep(SIZE_CHECK_INTERVAL).await;
            }
        };
        tokio::select! {
            outcome = run(&command) => if !is_too_large() {
                return outcome;
            },
            () = watch_size => {}
            () = tokio::time::sleep(self.timeout) => {
                return Err(SourceError::Index(format!("{} took more than {:?}", command.program, self.timeout)));
            }
        }
        Err(too_large(self.max_bytes))
    }
}

/// It runs at the top of the file system. Settings in any other folder could be an entry's.
pub(super) fn command<W: ToString>(program: &str, words: impl IntoIterator<Item = W>) -> Command {
    let mut command = Command::new(program, "/");
    command.args = words.into_iter().map(|word| word.to_string()).collect();
    command
}

pub(super) async fn run(command: &Command) -> Result<Outcome, SourceError> {
    let started = async { Launcher::new(None, Channel::None)?.start(command).await };
    let mut process = started.await.map_err(|error| match error {
        StartError::Program(_) => missing(&command.program),
        StartError::System(error) => error.into(),
        other => io::Error::other(other).into(),
    })?;
    let succeeded = process.wait().await.status.success();
    let log = process.stop().await.text;
    Ok(if succeeded { Ok(log) } else { Err(log) })
}

/// Like a missing compiler, this stops only the entries that need it.
pub(super) fn missing(tool: &str) -> SourceError {
    SourceError::Packages(format!(
        "its packages need {tool}, which this machine lacks: ask the organiser to install it"
    ))
}

pub(super) fn too_large(max_bytes: u64) -> SourceError {
    SourceError::Packages(format!(
        "its packages are larger than {}: ask for fewer or smaller ones",
        ByteSize(max_bytes)
    ))
}

/// The entry is to blame only if `log` has one of the `refusals` of an index that works. Its author then
/// reads those lines and no others, which could show the index's address or our paths.
pub(super) fn failure(log: &str, refusals: &[&str], cure: &str) -> SourceError {
    let is_refusal = |line: &&str| refusals.iter().any(|refusal| line.contains(refusal));
    let lines: Vec<_> = log.lines().filter(is_refusal).take(QUOTED_LINES).collect();
    if lines.is_empty() {
        return index_failure(log);
    }
    let words = lines
        .iter()
        .flat_map(|line| line.split_whitespace())
        .filter(|word| !word.contains("://") && !word.starts_with("`/"));
    let quoted: String = words.collect::<Vec<_>>().join(" ").chars().take(600).collect();
    SourceError::Packages(format!("its packages can't be fetched ({quoted}). {cure}"))
}

pub(super) fn index_failure(log: &str) -> SourceError {
    let lines: Vec<_> = log.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    SourceError::Index(lines[lines.len().saturating_sub(QUOTED_LINES)..].join(" "))
}
