//! `arena check`.

use anyhow::bail;
use clap::{ArgGroup, Args};
use labyrinth_arena::Program;
use labyrinth_arena::check::{Checklist, Status, check_bot, check_server};
use labyrinth_maze::Seed;

use super::flags::TimeFlags;
use super::output::{one_line, print_json, quote_log};
use crate::system;
use crate::terminal::{counted, say};

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("program").required(true))]
pub(super) struct Flags {
    /// The command of a bot
    #[arg(long, value_name = "COMMAND", group = "program")]
    bot: Option<String>,
    /// The command of a server
    #[arg(long, value_name = "COMMAND", group = "program")]
    server: Option<String>,
    /// Chooses the mazes of the check
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    time: TimeFlags,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let program = Program::new(flags.bot.as_deref().or(flags.server.as_deref()).unwrap_or_default())?;
    let (seed, limits) = (Seed::new(flags.seed), flags.time.limits());
    let list = system::block_on(async {
        Ok(if flags.bot.is_some() {
            check_bot(&program, seed, limits).await?
        } else {
            check_server(&program, seed, limits).await
        })
    })?;
    let printed = if flags.json {
        print_json(&serde_json::json!({ "passed": list.passed(), "checks": list.checks }))
    } else {
        print(&list)
    };
    if !list.passed() {
        let failed = list.checks.iter().filter(|check| check.status == Status::Failed).count();
        bail!("{} broken", counted(failed as u64, "rule"));
    }
    printed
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
    if !list.passed() && !list.conduct.log.is_empty() {
        say!("\nThe end of its log:")?;
        quote_log(&list.conduct.log).try_for_each(|line| say!("{line}"))?;
    }
    Ok(())
}
