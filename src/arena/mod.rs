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
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::terminal::exit_code;

/// Scores bots exactly, checks bots and servers, and runs fair tournaments
#[derive(Debug, Parser)]
#[command(name = "arena", version)]
pub(crate) struct Arena {
    #[command(subcommand)]
    task: Task,
}

#[derive(Debug, Subcommand)]
enum Task {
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
        Task::Score(flags) => exit_code(score::run(&flags)),
        Task::Check(flags) => exit_code(check::run(&flags)),
        Task::Audit(flags) => audit::run(&flags),
        Task::Init(flags) => exit_code(init::run(&flags)),
        Task::Run(flags) => exit_code(run::run(&flags)),
        Task::Report(flags) => exit_code(report::run(&flags)),
        Task::New(flags) => exit_code(new::run(&flags)),
        Task::Doctor => exit_code(doctor::run()),
        Task::View(flags) => exit_code(view::run(&flags)),
        Task::Serve(flags) => exit_code(ladder::serve(&flags)),
        Task::Worker(flags) => exit_code(ladder::work(&flags)),
        Task::Submit(flags) => exit_code(submit::run(&flags)),
        Task::Backup(flags) => exit_code(ladder::backup(&flags)),
        Task::ResetPassword(flags) => exit_code(ladder::reset_password(&flags)),
    }
}
