//! The `maze` command: generate, solve, convert and measure.

mod destination;
mod files;
mod flags;
mod generate;
mod output;
mod progress;
mod stats;
mod studio;

use std::process::ExitCode;

use crate::terminal;
use flags::{Flags, Task};

pub fn main() -> ExitCode {
    let flags = crate::completions::parse::<Flags>();
    terminal::exit_code(match &flags.task {
        None if flags.generate.studio.gui => studio::run(&flags.generate),
        None => generate::run(&flags.generate),
        Some(Task::Solve(flags)) => files::run(flags, true),
        Some(Task::Convert(flags)) => files::run(flags, false),
        Some(Task::Stats(flags)) => stats::run(flags),
    })
}
