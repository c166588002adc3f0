//! `arena new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use clap::{Args, ValueEnum};
use labyrinth_plumbing::one_line;
use labyrinth_rules::Role;
use labyrinth_starters::{Language, Starter};

use super::folder::path_as_typed;
use super::trust;
use crate::terminal::{note, say};

#[derive(Debug, Args)]
pub(super) struct Flags {
    /// The folder to write it to. It is made if it is missing
    dir: PathBuf,
    /// The language of the bot
    #[arg(long, short, value_enum, ignore_case = true, default_value = "python")]
    language: LanguageFlag,
    /// The side that it plays: icarus or daedalus
    #[arg(long, default_value = "icarus")]
    role: Role,
    /// The kind of Daedalus [default: generator]
    #[arg(long, value_enum, ignore_case = true)]
    kind: Option<DaedalusKind>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum DaedalusKind {
    /// It prints mazes, and the arena hides the treasure
    Generator,
    /// It plays the whole game over HTTP
    Server,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum LanguageFlag {
    Python,
    #[value(alias = "js")]
    Javascript,
    Go,
    Rust,
    Java,
    #[value(alias = "c++")]
    Cpp,
}

impl From<LanguageFlag> for Language {
    fn from(flag: LanguageFlag) -> Self {
        match flag {
            LanguageFlag::Python => Self::Python,
            LanguageFlag::Javascript => Self::Javascript,
            LanguageFlag::Go => Self::Go,
            LanguageFlag::Rust => Self::Rust,
            LanguageFlag::Java => Self::Java,
            LanguageFlag::Cpp => Self::Cpp,
        }
    }
}

pub(super) fn run(flags: &Flags) -> anyhow::Result<()> {
    let (noun, starter, score_flags) = match (flags.role, flags.kind, flags.language.into()) {
        (Role::Icarus, None, language) => ("bot", Starter::Icarus(language), " --suite quick"),
        (Role::Icarus, Some(_), _) => bail!("--kind is for a Daedalus: add --role daedalus"),
        (Role::Daedalus, Some(DaedalusKind::Server), Language::Python) => ("Daedalus", Starter::Server, ""),
        (Role::Daedalus, _, Language::Python) => ("Daedalus", Starter::Generator, ""),
        (Role::Daedalus, ..) => bail!("the starters for a Daedalus are in Python only: leave out --language"),
    };
    let files: Vec<_> =
        starter.files().into_iter().map(|(name, text)| (flags.dir.join(name), text)).collect();

    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        bail!("{} already exists, so nothing was written: name another folder", shown(path));
    }
    let holds_other_files = !is_missing_or_empty(&flags.dir);
    let mut created = Vec::new();
    for (path, text) in &files {
        let written = create(path).and_then(|mut file| {
            created.push(path);
            file.write_all(text.as_bytes())
        });
        if written.is_err() {
            // Half a starter would block the next try.
            for path in &created {
                let _ = fs::remove_file(path);
            }
        }
        written.with_context(|| format!("can't write {}", shown(path)))?;
    }
    let dir = path_as_typed(&flags.dir);
    if labyrinth_sandbox::check().is_err() {
        if holds_other_files {
            note(format_args!(
                "note: there is no sandbox here, and the folder holds other files too. If you trust them, run \
                 `arena trust {dir}`"
            ));
        } else if let Err(error) = trust::add(&flags.dir) {
            note(format_args!("note: can't trust {dir}, so give --no-sandbox to run it: {error}"));
        }
    }
    Ok(say!(
        "Wrote a {noun} to {}. Try it: arena check {dir}, then arena score {dir}{score_flags}",
        shown(&files[0].0)
    )?)
}

fn is_missing_or_empty(folder: &Path) -> bool {
    match fs::read_dir(folder) {
        Ok(mut entries) => entries.next().is_none(),
        Err(error) => error.kind() == io::ErrorKind::NotFound,
    }
}

fn create(path: &Path) -> io::Result<File> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    File::create_new(path)
}

fn shown(path: &Path) -> String {
    one_line(&path.display().to_string())
}
