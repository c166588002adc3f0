//! `arena init`.

use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};
use clap::Args;

use super::flags::TOURNAMENT_FILE;
use super::output::one_line;
use crate::terminal::say;

#[derive(Debug, Args)]
pub(super) struct Flags {
    /// The file to write
    #[arg(default_value = TOURNAMENT_FILE)]
    file: PathBuf,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let name = one_line(&flags.file.display().to_string());
    let written =
        File::create_new(&flags.file).and_then(|mut file| file.write_all(include_bytes!("example.toml")));
    if written.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
        bail!("{name} already exists: name another file");
    }
    written.with_context(|| format!("can't write {name}"))?;
    Ok(say!("Wrote {name}. Add your entries to it, then: arena run {name}")?)
}
