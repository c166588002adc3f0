//! Building a tree once, in a folder of its own.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bytesize::GIB;
use labyrinth_sandbox::{Channel, Exit, Launcher, Sandbox, StartError};
use serde::{Deserialize, Serialize};

use super::platform::{link_or_copy, set_mode};
use super::{Cache, SourceError, Tree, on_blocking_thread, programs, repair, tree};

const LOCK_RETRY_INTERVAL: Duration = Duration::from_millis(20);
/// The shell's exit code for a program that it can't find.
const NOT_FOUND: i32 = 127;
/// What curl, git, pip, cargo, npm, Go and Java print when there is no network, in lower case.
const NETWORK_ERRORS: [&str; 13] = [
    "could not resolve",
    "couldn't resolve",
    "name resolution",
    "name or service not known",
    "network is unreachable",
    "connection refused",
    "failed to connect",
    "dial tcp",
    "eai_again",
    "enotfound",
    "econnrefused",
    "enetunreach",
    "unknownhost",
];

/// How to build a tree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BuildOptions {
    /// A shell command. Without one, the files are only copied.
    pub command: Option<String>,
    /// Variables to set.
    pub env: BTreeMap<String, String>,
    /// Symbolic links to make in its folder first, each by its name.
    pub links: BTreeMap<String, PathBuf>,
    /// Five minutes by default.
    pub timeout: Duration,
    /// Its folder is always writable. By default it allows 2 GiB of memory, 1 GiB of disk and 1,024
    /// processes. Without one, the build runs with the caller's own rights.
    pub sandbox: Option<Sandbox>,
}

impl Default for BuildOptions {
    fn default() -> Self {
        let mut sandbox = Sandbox::default();
        sandbox.limits.memory = 2 * GIB;
        sandbox.limits.disk = GIB;
        sandbox.limits.processes = 1024;
        Self {
            command: None,
            env: BTreeMap::new(),
            links: BTreeMap::new(),
            timeout: Duration::from_secs(300),
            sandbox: Some(sandbox),
        }
    }
}

/// A tree that is ready to run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Built {
    /// The folder to run it in. The build may have left links there that lead anywhere.
    pub dir: PathBuf,
    /// The tree's warnings, and the end of what the build printed.
    pub log: String,
    /// Where that log is kept.
    pub log_file: PathBuf,
    /// Whether it had been built before.
    pub reused: bool,
}

impl Cache {
    /// Builds a repaired copy of `tree`, unless the same files have been built with the same options. If another
    /// task or process is at it, this waits for them. A build that failed is tried again.
    pub async fn build(&self, tree: &Tree, options: &BuildOptions) -> Result<Built, SourceError> {
        let mut key = options.clone();
        // What is hidden changes with the other entries, and must not cause a new build.
        key.sandbox.iter_mut().for_each(|sandbox| sandbox.hide.clear());
        let folder = self.build_folder(&(&tree.hash, key))?;
        fs::create_dir_all(&folder)?;
        let lock = lock(&folder.join("lock")).await?;

        // It is built where it will run, since a build may record its own path.
        let (dir, log_file, done) = (folder.join("files"), folder.join("log"), folder.join("done"));
        if done.exists() {
            return Ok(Built { dir, log: fs::read_to_string(&log_file)?, log_file, reused: true });
        }
        let (from, to, links) = (tree.dir.clone(), dir.clone(), options.links.clone());
        // The lock moves along, since the copying goes on even if this task is cancelled.
        let lock = on_blocking_thread(move || {
            remove_leftovers(&to)?;
            fs::create_dir(&to)?;
            tree::duplicate(&from, &to)?;
            repair::repair_files(&to)?;
            for (name, target) in links {
                link_or_copy(&target, &to.join(name))?;
            }
            Ok(lock)
        })
        .await?;

        let mut log: String = tree.warnings.iter().map(|warning| format!("warning: {warning}\n")).collect();
        let failure = match &options.command {
            Some(command) => run(command, &dir, options, &mut log).await?,
            None => None,
        };
        fs::write(&log_file, &log)?;
        if let Some(Failure { reason, host_advice, timed_out }) = failure {
            on_blocking_thread(move || Ok(remove_leftovers(&dir).map(|()| drop(lock))?)).await?;
            return Err(SourceError::Build { reason, host_advice, log, timed_out });
        }
        // A folder that can't be entered would look like a broken sandbox.
        set_mode(&dir, true)?;
        File::create(done)?;
        Ok(Built { dir, log, log_file, reused: false })
    }
}

/// The system releases this lock when the file is closed, even after `kill -9`.
pub(super) async fn lock(path: &Path) -> io::Result<File> {
    let file = File::create(path)?;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(LOCK_RETRY_INTERVAL).await,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}

/// Removes the files of a build that did not succeed.
fn remove_leftovers(dir: &Path) -> io::Result<()> {
    if !dir.exists() || fs::remove_dir_all(dir).is_ok() {
        return Ok(());
    }
    // It has left folders that are read-only, as Go does. `chmod` copes with any depth, and skips links.
    std::process::Command::new("chmod").args(["-R", "u+rwX"]).arg(dir).output()?;
    fs::remove_dir_all(dir)
}

struct Failure {
    reason: String,
    host_advice: Option<String>,
    timed_out: bool,
}

/// Runs the build and adds its output to `log`. Returns why it failed, if it did.
async fn run(
    script: &str,
    dir: &Path,
    options: &BuildOptions,
    log: &mut String,
) -> Result<Option<Failure>, SourceError> {
    let mut command = programs::shell_command(script, dir);
    command.env.extend(options.env.clone());
    let mut sandbox = options.sandbox.clone();
    sandbox.iter_mut().for_each(|sandbox| sandbox.writable = true);

    let started = async { Launcher::new(sandbox.as_ref(), Channel::None)?.start(&command).await };
    let mut process = match started.await {
        Ok(process) => process,
        Err(StartError::Unavailable(unavailable)) => return Err(unavailable.into()),
        Err(StartError::System(error)) => return Err(error.into()),
        Err(error) => {
            return Ok(Some(Failure {
                reason: format!("the build could not start: {error}"),
                host_advice: None,
                timed_out: false,
            }));
        }
    };
    let exit = tokio::time::timeout(options.timeout, process.wait()).await.ok();
    log.push_str(&process.stop().await.text);

    let reason = match (exit, &sandbox) {
        (None, _) => {
            let reason = format!("the build took more than {:?}", options.timeout);
            let host_advice = Some("The limit is `build_timeout`".to_owned());
            return Ok(Some(Failure { reason, host_advice, timed_out: true }));
        }
        (Some(Exit { exceeded: Some(limit), .. }), Some(sandbox)) => {
            format!("the build {}", sandbox.limits.describe(limit))
        }
        (Some(exit), _) if exit.status.success() => return Ok(None),
        (Some(exit), _) => format!("the build failed ({})", exit.status),
    };
    let code = exit.and_then(|exit| exit.status.code());
    Ok(Some(match sandbox.and_then(|sandbox| sandbox_hint(&sandbox, code, log)) {
        Some((hint, advice)) => {
            Failure { reason: format!("{reason}. {hint}"), host_advice: Some(advice), timed_out: false }
        }
        None => Failure { reason, host_advice: None, timed_out: false },
    }))
}

/// If the log shows that the sandbox is why the build failed: a hint for the author, and one for the host.
fn sandbox_hint(sandbox: &Sandbox, exit_code: Option<i32>, log: &str) -> Option<(String, String)> {
    if exit_code == Some(NOT_FOUND) {
        // For example `sh: 1: cargo: not found`.
        let name = log.lines().rfind(|line| line.ends_with("not found"))?.rsplit(": ").nth(1)?;
        let advice =
            sandbox.explain_missing(name).unwrap_or_else(|| "Install it, or correct `build`".to_owned());
        return Some((format!("It needs the program `{name}`"), advice));
    }
    let log = log.to_lowercase();
    let needs_network = !sandbox.network && NETWORK_ERRORS.iter().any(|error| log.contains(error));
    let hint = "It seems to need the network, which builds do not have. Name its packages in \
        requirements.txt, package.json or Cargo.toml, or hand in their code too";
    needs_network.then(|| (hint.to_owned(), "The organiser can set `build_network = true`".to_owned()))
}
