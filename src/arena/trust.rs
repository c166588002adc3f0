//! `arena trust`: the folders that may run with the user's own rights where no sandbox can be made.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use labyrinth_arena::source::TrustedFolders;
use labyrinth_plumbing::one_line;

use crate::terminal::say;

#[derive(Debug, Args)]
#[command(after_help = "Where a sandbox can be made, a trusted folder still runs in it.")]
pub(super) struct Flags {
    /// The folder of a bot or a Daedalus. All code that it holds now or gets later is trusted
    dir: PathBuf,
    /// Stop trusting it
    #[arg(long)]
    remove: bool,
}

pub(super) fn run(Flags { dir, remove }: &Flags) -> anyhow::Result<()> {
    let name = one_line(&dir.display().to_string());
    if *remove {
        trusted_folders()?.remove(dir).with_context(|| format!("can't stop trusting {name}"))?;
        return Ok(say!("{name} is not trusted now")?);
    }
    add(dir).with_context(|| format!("can't trust {name}"))?;
    Ok(say!(
        "{name} is trusted: where there is no sandbox, `arena check` and `arena score` run it with your own rights"
    )?)
}

pub(super) fn add(folder: &Path) -> anyhow::Result<()> {
    Ok(trusted_folders()?.add(folder)?)
}

pub(super) fn is_trusted(folder: &Path) -> bool {
    trusted_folders().is_ok_and(|trusted| trusted.contains(folder))
}

fn trusted_folders() -> anyhow::Result<TrustedFolders> {
    let choices =
        [env::var_os("XDG_CONFIG_HOME").map(PathBuf::from), env::home_dir().map(|home| home.join(".config"))];
    // A relative path could lead into a stranger's folder.
    let settings = choices.into_iter().flatten().find(|folder| folder.is_absolute());
    let settings =
        settings.context("you have no home folder for the list: set XDG_CONFIG_HOME to a full path")?;
    Ok(TrustedFolders::new(settings.join("labyrinth/trusted")))
}
