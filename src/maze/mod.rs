//! The `maze` command: generate, solve, convert, measure and print.

mod destination;
mod files;
mod flags;
mod generate;
mod input;
mod output;
mod progress;
mod sheet;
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
        Some(Task::Sheet(flags)) => sheet::run(flags),
    })
}
