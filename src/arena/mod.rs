//! The `arena` command.

mod audit;
mod check;
mod doctor;
mod flags;
mod folder;
mod init;
mod ladder;
mod new;
mod output;
mod report;
mod run;
mod score;
mod steps;
mod submit;
mod trust;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::terminal::exit_code;

/// Scores bots exactly, checks bots and servers, and runs fair tournaments
#[derive(Debug, Parser)]
#[command(name = "arena", version)]
pub(crate) struct Arena {
    #[command(subcommand)]
    task: ArenaCommand,
}

#[derive(Debug, Subcommand)]
enum ArenaCommand {
    /// Score bots and flavours on the same mazes, or score a Daedalus
    Score(Box<score::Flags>),
    /// Test whether a bot or a server follows the protocol
    Check(check::Flags),
    /// Test from outside whether a Daedalus is honest
    Audit(audit::Flags),
    /// Write an example tournament that runs as it is
    Init(init::Flags),
    /// Play every Icarus of a tournament against every Daedalus
    Run(run::Flags),
    /// Print the results of a tournament again, or where the steps of a record went
    Report(report::Flags),
    /// Show a tournament or a record in a browser
    View(view::Flags),
    /// Write a starter bot or Daedalus, ready to become a repository
    New(new::Flags),
    /// Let a folder run with your own rights where there is no sandbox, as on macOS and Windows
    Trust(trust::Flags),
    /// Check that this machine can fetch, build and sandbox entries
    Doctor,
    /// Run a public ladder: its site, and a worker
    Serve(ladder::ServeFlags),
    /// Play a ladder's games on this machine
    Worker(ladder::WorkerFlags),
    /// Send a bot to a ladder, and follow it to its rank
    Submit(submit::Flags),
    /// Copy a ladder, also while it runs, or restore such a copy
    Backup(ladder::BackupFlags),
    /// Make a link that sets a new password for an account of a ladder, such as the organiser's
    ResetPassword(ladder::ResetPasswordFlags),
}

pub fn main() -> ExitCode {
    match crate::completions::parse::<Arena>().task {
        ArenaCommand::Score(flags) => exit_code(score::run(&flags)),
        ArenaCommand::Check(flags) => exit_code(check::run(&flags)),
        ArenaCommand::Audit(flags) => audit::run(&flags),
        ArenaCommand::Init(flags) => exit_code(init::run(&flags)),
        ArenaCommand::Run(flags) => exit_code(run::run(&flags)),
        ArenaCommand::Report(flags) => exit_code(report::run(&flags)),
        ArenaCommand::New(flags) => exit_code(new::run(&flags)),
        ArenaCommand::Trust(flags) => exit_code(trust::run(&flags)),
        ArenaCommand::Doctor => exit_code(doctor::run()),
        ArenaCommand::View(flags) => exit_code(view::run(&flags)),
        ArenaCommand::Serve(flags) => exit_code(ladder::serve(&flags)),
        ArenaCommand::Worker(flags) => exit_code(ladder::work(&flags)),
        ArenaCommand::Submit(flags) => exit_code(submit::run(&flags)),
        ArenaCommand::Backup(flags) => exit_code(ladder::backup(&flags)),
        ArenaCommand::ResetPassword(flags) => exit_code(ladder::reset_password(&flags)),
    }
}
