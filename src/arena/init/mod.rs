//! `arena init`.

mod class;
mod roster;

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::Args;
use labyrinth_plumbing::one_line;

use super::flags::TOURNAMENT_FILE;
use crate::terminal::{counted, note, say};
use class::Roles;

#[derive(Debug, Args)]
pub(super) struct Flags {
    /// The file to write
    #[arg(default_value = TOURNAMENT_FILE)]
    file: PathBuf,
    /// Make an entry of each row of this CSV of names and repositories
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The side that the roster's entries play, unless it has a column `role`
    #[arg(long, value_enum, ignore_case = true, default_value = "icarus", requires = "roster")]
    role: Roles,
    /// The heading of the roster's names [default: the likeliest]
    #[arg(long, value_name = "HEADING", requires = "roster")]
    name_column: Option<String>,
    /// The heading of its repositories [default: the likeliest]
    #[arg(long, value_name = "HEADING", requires = "roster")]
    repo_column: Option<String>,
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let name = one_line(&flags.file.display().to_string());
    let (text, next_step) = match &flags.roster {
        Some(path) => (from_roster(path, flags).with_context(|| path.display().to_string())?, "Check it"),
        None => (include_str!("example.toml").to_owned(), "Add your entries to it"),
    };
    let written = write_new(&flags.file, &text);
    if written.as_ref().is_err_and(|error| error.kind() == ErrorKind::AlreadyExists) {
        bail!("{name} already exists: name another file");
    }
    written.with_context(|| format!("can't write {name}"))?;
    Ok(say!("Wrote {name}. {next_step}, then: arena run {name}")?)
}

fn from_roster(path: &Path, flags: &Flags) -> anyhow::Result<String> {
    let roster = roster::read(path, flags.name_column.as_deref(), flags.repo_column.as_deref())?;
    let text = class::tournament(&roster.rows, flags.role, path, &flags.file)?;
    note(format_args!("Read {}, {}", counted(roster.rows.len() as u64, "row"), roster.columns_used));
    for row in roster.rows.iter().filter(|row| row.repo.is_empty()) {
        note(format_args!(
            "warning: line {}: {:?} has no repository, and will not be ranked",
            row.line, row.name
        ));
    }
    Ok(text)
}

/// Writes a file that does not exist yet, and leaves none if that fails.
fn write_new(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(text.as_bytes())
        .and_then(|()| file.sync_all())
        .inspect_err(|_| drop(std::fs::remove_file(path)))
}
