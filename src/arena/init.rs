//! `arena init`.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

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
    let written = write_new(&flags.file, include_str!("example.toml"));
    if written.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
        bail!("{name} already exists: name another file");
    }
    written.with_context(|| format!("can't write {name}"))?;
    Ok(say!("Wrote {name}. Add your entries to it, then: arena run {name}")?)
}

/// Writes a file that does not exist yet, and leaves none if that fails.
fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(text.as_bytes())
        .and_then(|()| file.sync_all())
        .inspect_err(|_| drop(std::fs::remove_file(path)))
}
