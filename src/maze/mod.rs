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
use flags::{Flags, MazeCommand};

pub fn main() -> ExitCode {
    let flags = crate::completions::parse::<Flags>();
    terminal::exit_code(match &flags.command {
        None if flags.generate.studio.gui => studio::run(&flags.generate),
        None => generate::run(&flags.generate),
        Some(MazeCommand::Solve(flags)) => files::run(flags, true),
        Some(MazeCommand::Convert(flags)) => files::run(flags, false),
        Some(MazeCommand::Stats(flags)) => stats::run(flags),
        Some(MazeCommand::Sheet(flags)) => sheet::run(flags),
    })
}
