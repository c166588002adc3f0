//! `arena doctor`.

use std::process::Command;

use anyhow::ensure;
use labyrinth_plumbing::one_line;
use labyrinth_sandbox::{Accounting, Channel, Launcher, Sandbox};

use crate::terminal::say;

/// For each language that entries often use, a command that prints its version.
const TOOLCHAINS: [[&str; 2]; 5] = [
    ["python3", "--version"],
    ["node", "--version"],
    ["go", "version"],
    ["cargo", "--version"],
    ["java", "--version"],
];

pub(super) fn run() -> anyhow::Result<()> {
    let git = git_version();
    match &git {
        Some(version) => report("ok", "git", version)?,
        None => report("FAILED", "git", "not installed. Install it to fetch entries from repositories")?,
    }
    let sandbox = labyrinth_sandbox::check();
    match &sandbox {
        Ok(()) => {
            report("ok", "sandbox", "bubblewrap ran a program in one")?;
            report_accounting()?;
            report_toolchains()?;
        }
        Err(unavailable) => {
            report("FAILED", "sandbox", &format!("{}. {}", unavailable.cause, unavailable.cure))?;
            let own_code = "`arena check` and `arena score` still run a folder that `arena new` made here, or that \
                you name to `arena trust`";
            report("note", "sandbox", own_code)?;
        }
    }
    ensure!(git.is_some() && sandbox.is_ok(), "this machine is not ready for entries from repositories");
    Ok(say!("This machine is ready for entries from repositories.")?)
}

fn report_accounting() -> anyhow::Result<()> {
    let cure = "See \"A cgroup\" in docs/reference/security.md";
    match labyrinth_sandbox::accounting() {
        Accounting::Cgroup => report("ok", "cgroup", "counts each sandbox's processor time and memory"),
        Accounting::CgroupWithoutMemory => {
            report("note", "cgroup", &format!("counts processor time, but has no memory controller. {cure}"))
        }
        Accounting::Samples => {
            report("note", "cgroup", &format!("none is delegated, so the limits are less exact. {cure}"))
        }
    }
}

fn git_version() -> Option<String> {
    let output =
        Command::new("git").arg("--version").output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// A missing toolchain is only a note, since no entry may need it.
fn report_toolchains() -> anyhow::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    for [program, argument] in TOOLCHAINS {
        match runtime.block_on(version_in_sandbox(program, argument)) {
            Ok(version) => report("ok", program, &version)?,
            Err(problem) => report("note", program, &problem.to_string())?,
        }
    }
    Ok(())
}

async fn version_in_sandbox(program: &str, argument: &str) -> anyhow::Result<String> {
    let mut sandbox = Sandbox::default();
    sandbox.toolchains.push(program.to_owned());
    let empty_folder = tempfile::tempdir()?;
    let mut command = labyrinth_sandbox::Command::new(program, empty_folder.path());
    command.args.push(argument.to_owned());
    let mut process = match Launcher::new(Some(&sandbox), Channel::None)?.start(&command).await {
        Err(labyrinth_sandbox::StartError::Program(_)) => {
            anyhow::bail!(sandbox.explain_missing(program).unwrap_or_else(|| "not installed".to_owned()))
        }
        started => started?,
    };
    let succeeded = process.wait().await.status.success();
    let log = process.stop().await.text;
    // Java first repeats the options that the sandbox gives it.
    let line = log.lines().find(|line| !line.starts_with("Picked up")).unwrap_or_default();
    ensure!(succeeded, "it fails in the sandbox: {line}");
    Ok(line.to_owned())
}

fn report(verdict: &str, subject: &str, detail: &str) -> anyhow::Result<()> {
    Ok(say!("{verdict:<6}  {subject:<7}  {}", one_line(detail))?)
}
