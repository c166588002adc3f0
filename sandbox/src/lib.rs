//! Starts a program, keeps its log, and ends all that it started. On Linux, it can also confine the
//! program in a [`Sandbox`], which needs bubblewrap.
//!
//! ```no_run
//! use labyrinth_sandbox::{Channel, Command, Launcher, Sandbox};
//!
//! # async fn example() -> Result<(), labyrinth_sandbox::StartError> {
//! let mut command = Command::new("python3", "entries/ada");
//! command.args.push("bot.py".to_owned());
//! let launcher = Launcher::new(Some(&Sandbox::default()), Channel::None)?;
//! let mut process = launcher.start(&command).await?;
//! let exit = process.wait().await;
//! println!("{}: {}", exit.status, process.stop().await.text);
//! # Ok(())
//! # }
//! ```
//!
//! The first process in a sandbox is the calling program itself, started again. This library takes
//! it over before `main`. So it must be linked into the executable, not into a shared library.

#[cfg_attr(target_os = "linux", path = "bubblewrap/mod.rs")]
#[cfg_attr(not(target_os = "linux"), path = "unsupported.rs")]
mod confined;
#[cfg_attr(not(target_os = "linux"), path = "no_scheduling.rs")]
mod scheduling;

mod command;
mod connector;
#[cfg(target_os = "linux")]
mod cpu_account;
mod error;
mod launcher;
mod log;
mod port;
mod process;
#[cfg(target_os = "linux")]
mod procfs;
mod reaper;
mod settings;
mod unconfined;

pub use command::{Channel, Command};
pub use connector::Connector;
pub use error::{StartError, Unavailable};
pub use launcher::Launcher;
pub use log::Log;
pub use process::{Exit, Process, Usage};
pub use scheduling::{Meter, SharedCore};
pub use settings::{Accounting, Limit, Limits, Sandbox};

/// Checks that this machine can make a sandbox, by running a program in one. Blocks for some milliseconds.
pub fn check() -> Result<(), Unavailable> {
    Sandbox::default().check()
}

/// How sandboxes are measured for this caller. If its cgroup is delegated, the first call of this or the first
/// sandbox moves the caller into a new cgroup below that one.
pub fn accounting() -> Accounting {
    confined::accounting()
}
