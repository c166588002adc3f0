//! An entry, together with what it stands for: a built-in, a file's games or a program.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use labyrinth_daedalus::GameSettings;
use labyrinth_maze::formats::read_puzzles;
use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use super::own_files::Claim;
use super::plan::{Identity, Settings};
use super::{Version, builtin_digest, digest};
use crate::course::{Moment, Student};
use crate::job::IcarusSpec;
use crate::play::DaedalusSpec;
use crate::{CommandError, FaultLog, Program};

#[derive(Clone, Debug)]
pub(super) struct Participant {
    pub(super) identity: Identity,
    pub(super) kind: Kind,
    /// The files and folders that hold its code or its mazes.
    pub(super) own_paths: Vec<PathBuf>,
    pub(super) facts: EntryFacts,
    /// Each code file with its length and its time of change, from before it was read.
    pub(super) stamps: Vec<(PathBuf, Option<(u64, SystemTime)>)>,
}

/// What a report shows of an entry, although it does not decide any result.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct EntryFacts {
    pub(super) commit: Option<String>,
    pub(super) build_log: String,
    pub(super) columns: Vec<(String, String)>,
    /// Its index among the entries of its side in the file.
    pub(super) place: usize,
    pub(super) students: Vec<Student>,
    pub(super) is_baseline: bool,
    pub(super) handed_in: Option<Moment>,
    pub(super) deadline: Option<Moment>,
    pub(super) days_late: u32,
    /// All that runs have taken, the oldest first.
    pub(super) versions: Vec<Version>,
    /// Whether this run has the last of them.
    pub(super) is_fetched: bool,
}

impl EntryFacts {
    /// Those that the file gives.
    fn of(entry: &Entry) -> Self {
        Self {
            columns: entry.ordered_columns(),
            students: entry.students.clone(),
            is_baseline: entry.is_baseline,
            handed_in: entry.handed_in,
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Flavour(String),
    LocalDaedalus(DaedalusSpec),
    Program(Program),
    /// A command that has no sandbox yet, since what that must hide depends on the other entries.
    Command(Claim),
    /// A repository that is not fetched yet, and the defaults for one without a manifest.
    Repository(Box<Entry>),
    /// A repository that could not be fetched or built.
    Unavailable(FaultLog),
}

impl Participant {
    /// Checks `entry`, and reads the files that it names. Paths are counted from `folder`.
    pub(super) fn new(
        side: Role,
        entry: Entry,
        defaults: &Entry,
        folder: &Path,
        settings: &Settings,
    ) -> Result<Self, Box<dyn Error>> {
        entry.check(side)?;
        if let Some(repo) = &entry.repo {
            let local_folder = Some(folder.join(repo)).filter(|path| path.exists());
            let entry = Entry {
                git_ref: entry.git_ref.or_else(|| defaults.git_ref.clone()),
                subdir: entry.subdir.or_else(|| defaults.subdir.clone()),
                ..entry
            };
            let kind = Kind::Repository(Box::new(defaults.clone()));
            let participant = Self::of_kind(entry.with_default_settings(defaults), String::new(), kind);
            return Ok(Self { own_paths: Vec::from_iter(local_folder), ..participant });
        }
        if entry.is_outside() {
            let entry = entry.with_default_settings(defaults).with_program_keys(defaults.program_keys());
            return Ok(Self::of_command(side, Entry { build: None, ..entry }, folder)?);
        }
        let name = entry.builtin.clone().unwrap_or_default();
        if side == Role::Icarus {
            return Ok(Self::of_kind(entry, builtin_digest::of_flavour(name.parse()?), Kind::Flavour(name)));
        }
        let braid = entry.braid.unwrap_or(0.0);
        let Some(file) = entry.maze_file.as_ref().map(|file| folder.join(file)) else {
            GameSettings::new(name.parse()?, settings.size.width(), settings.size.height())?
                .braided(braid)?;
            let contents = builtin_digest::of_maze(name.parse()?);
            return Ok(Self::of_kind(
                entry,
                contents,
                Kind::LocalDaedalus(DaedalusSpec::Builtin { maze: name, braid }),
            ));
        };
        let games = GameSettings::listed(read_puzzles(&file)?)?.braided(braid)?;
        let lines: Vec<_> = games.list().into_iter().flatten().map(ToString::to_string).collect();
        let kind = Kind::LocalDaedalus(DaedalusSpec::Games(lines.join("\n").into()));
        Ok(Self { own_paths: vec![file], ..Self::of_kind(entry, digest(&lines), kind) })
    }

    pub(super) fn of_kind(entry: Entry, contents: String, kind: Kind) -> Self {
        let facts = EntryFacts::of(&entry);
        Self {
            identity: Identity { entry, contents },
            kind,
            own_paths: Vec::new(),
            facts,
            stamps: Vec::new(),
        }
    }

    /// A command that runs where it is. For now it is known by the code that it names.
    fn of_command(side: Role, entry: Entry, folder: &Path) -> Result<Self, CommandError> {
        let dir = entry.dir.as_ref().map_or_else(|| folder.to_owned(), |dir| folder.join(dir));
        let command = entry.command.as_deref().unwrap_or_default();
        let (program, claim) = (entry.program(side, command, &dir)?, Claim::new(command, &dir, folder));
        let files: Vec<_> = program.code_files().filter(|path| path.is_file()).collect();
        let stamps = files.iter().map(|path| (path.clone(), stamp(path))).collect();
        let contents = digest(files.iter().filter_map(|path| std::fs::read(path).ok()));
        Ok(Self { own_paths: claim.paths(), stamps, ..Self::of_kind(entry, contents, Kind::Command(claim)) })
    }

    pub(super) fn name(&self) -> &str {
        &self.identity.entry.name
    }

    /// A code file that was written to since it was read. A result would then be stored for other code.
    pub(super) fn changed_file(&self) -> Option<&Path> {
        self.stamps.iter().find(|(path, before)| stamp(path) != *before).map(|(path, _)| path.as_path())
    }

    pub(super) fn program(&self) -> Option<Program> {
        let Kind::Program(program) = &self.kind else { return None };
        Some(program.clone())
    }

    pub(super) fn icarus_spec(&self) -> IcarusSpec {
        match (&self.kind, self.program()) {
            (_, Some(program)) => IcarusSpec::Program(program),
            (Kind::Flavour(name), _) => IcarusSpec::Builtin(name.clone()),
            (Kind::Unavailable(log), _) => IcarusSpec::Unavailable(log.clone()),
            _ => unreachable!("an Icarus has no mazes, and is fetched before he plays"),
        }
    }

    pub(super) fn daedalus_spec(&self) -> DaedalusSpec {
        match (&self.kind, self.program()) {
            (_, Some(program)) => DaedalusSpec::Program(program),
            (Kind::LocalDaedalus(spec), _) => spec.clone(),
            (Kind::Unavailable(log), _) => DaedalusSpec::Unavailable(log.clone()),
            _ => unreachable!("a Daedalus is no flavour, and is fetched before he plays"),
        }
    }
}

/// The absolute path without links, also of a file that does not exist yet.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (absolute.canonicalize(), absolute.parent().zip(absolute.file_name())) {
        (Ok(real), _) => real,
        (Err(_), Some((folder, name))) => real_path(folder).join(name),
        (Err(_), None) => absolute,
    }
}

pub(crate) fn stamp(path: &Path) -> Option<(u64, SystemTime)> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
