//! `arena check`.

use std::path::PathBuf;

use anyhow::bail;
use clap::{ArgGroup, Args};
use labyrinth_arena::check::{Checklist, Status, check_bot, check_server};
use labyrinth_arena::{Program, Transport};
use labyrinth_maze::Seed;
use labyrinth_plumbing::one_line;
use labyrinth_rules::Role;

use super::flags::TimeFlags;
use super::folder::{EntryFolder, FolderFlags};
use super::output::{print_json, quote_log};
use crate::system;
use crate::terminal::{counted, say};

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("program").required(true))]
pub(super) struct Flags {
    /// A folder, a repository, an archive or a source file. It is built and run in the sandbox, as in a tournament
    #[arg(group = "program")]
    dir: Option<PathBuf>,
    /// The command of a bot
    #[arg(long, value_name = "COMMAND", group = "program")]
    bot: Option<String>,
    /// The bot reads standard input and prints its moves, in place of HTTP
    #[arg(long, conflicts_with_all = ["dir", "server", "generator"])]
    stdio: bool,
    /// The command of a server
    #[arg(long, value_name = "COMMAND", group = "program")]
    server: Option<String>,
    /// The command of a Daedalus who prints mazes
    #[arg(long, value_name = "COMMAND", group = "program")]
    generator: Option<String>,
    /// Chooses the mazes of the check
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    time: TimeFlags,
    #[command(flatten)]
    folder: FolderFlags,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let lists = system::block_on(check(flags))?;
    let checks: Vec<_> = lists.iter().flat_map(|(_, list)| &list.checks).collect();
    let failed = checks.iter().filter(|check| check.status == Status::Failed).count();
    let printed = if flags.json {
        print_json(&serde_json::json!({ "passed": failed == 0, "checks": checks }))
    } else {
        lists.iter().try_for_each(|(side, list)| {
            if lists.len() > 1 {
                say!("As {side}:")?;
            }
            print(list)
        })
    };
    if failed > 0 {
        bail!("{} broken", counted(failed as u64, "rule"));
    }
    printed
}

/// The result for each side that the program plays.
async fn check(flags: &Flags) -> anyhow::Result<Vec<(&'static str, Checklist)>> {
    let command = |command: &Option<String>, transport| {
        command
            .as_deref()
            .map(|command| Program::new(command).map(|program| program.with_transport(transport)))
            .transpose()
    };
    let mut icarus = command(&flags.bot, if flags.stdio { Transport::Stdio } else { Transport::Http })?;
    let mut daedalus =
        command(&flags.server, Transport::Http)?.or(command(&flags.generator, Transport::Generator)?);
    let folder;
    if let Some(path) = &flags.dir {
        folder = EntryFolder::open(path).await?;
        for (program, role) in [(&mut icarus, Role::Icarus), (&mut daedalus, Role::Daedalus)] {
            if folder.manifest().role(role).is_some() {
                *program = Some(folder.build(role, &flags.folder).await?);
            }
        }
    }

    let (seed, limits) = (Seed::new(flags.seed), flags.time.limits());
    let mut lists = Vec::new();
    if let Some(program) = icarus {
        lists.push(("Icarus", check_bot(&program, seed, limits).await?));
    }
    if let Some(program) = daedalus {
        program.check_as_daedalus()?;
        lists.push(("Daedalus", check_server(&program, seed, limits).await));
    }
    Ok(lists)
}

fn print(list: &Checklist) -> anyhow::Result<()> {
    for check in &list.checks {
        let status = match check.status {
            Status::Passed => "ok",
            Status::Warning => "warning",
            Status::Failed => "FAILED",
            _ => "not tried",
        };
        say!("{status:10} {}", check.rule)?;
        check.evidence.iter().try_for_each(|line| say!("{:13}{}", "", one_line(line)))?;
    }
    TimeFlags::advice(&list.log.faults).try_for_each(|advice| say!("\n{advice}"))?;
    if !list.passed() && !list.log.log.is_empty() {
        say!("\nThe end of its log:")?;
        quote_log(&list.log.log).try_for_each(|line| say!("{line}"))?;
    }
    Ok(())
}
