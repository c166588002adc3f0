//! One entry, as the file gives it and as a job stores it.

use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

use labyrinth_daedalus::GameSettings;
use labyrinth_maze::Size;
use labyrinth_maze::formats::read_puzzles;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Player, Program};

/// The longest name, in characters.
const MAX_NAME: usize = 100;

type Checked<T> = Result<T, Box<dyn Error>>;

/// Unset keys are left out when stored, so that adding a key keeps old fingerprints as they are.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    pub(super) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    builtin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    maze_file: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dir: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    env: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    learns: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    braid: Option<f64>,
}

pub(super) enum Host {
    Design(GameSettings),
    Program(Program),
}

impl Entry {
    pub(super) const fn is_outside(&self) -> bool {
        self.command.is_some()
    }

    /// The entry as an Icarus. Paths are counted from `folder`.
    pub(super) fn player(&self, folder: &Path) -> Checked<Player> {
        self.check_name()?;
        match (&self.builtin, self.program(folder)?) {
            _ if self.maze_file.is_some() || self.braid.is_some() => {
                Err("maze_file and braid are for a daedalus".into())
            }
            (Some(name), None) => Ok(Player::builtin(name.parse()?)),
            (None, Some(program)) => Ok(Player::outside(program, self.learns.unwrap_or(false))?),
            _ => Err("an icarus needs either builtin or command".into()),
        }
    }

    /// The entry as a Daedalus.
    pub(super) fn host(&self, folder: &Path, size: Size, max_steps: Option<u32>) -> Checked<Host> {
        self.check_name()?;
        let design = match (&self.builtin, self.program(folder)?, &self.maze_file) {
            _ if self.learns.is_some() => return Err("learns is for an icarus".into()),
            (Some(name), None, None) => GameSettings::new(name.parse()?, size.width(), size.height())?,
            (None, None, Some(file)) => GameSettings::listed(read_puzzles(&folder.join(file))?)?,
            (None, Some(_), None) if self.braid.is_some() => return Err("braid is for a builtin".into()),
            (None, Some(program), None) => return Ok(Host::Program(program)),
            _ => return Err("a daedalus needs exactly one of builtin, command and maze_file".into()),
        };
        Ok(Host::Design(design.braided(self.braid.unwrap_or(0.0))?.with_max_steps(max_steps)?))
    }

    fn program(&self, folder: &Path) -> Checked<Option<Program>> {
        match &self.command {
            Some(command) => {
                let dir = self.dir.as_ref().map_or_else(|| folder.to_owned(), |dir| folder.join(dir));
                Ok(Some(Program::new(command)?.in_dir(dir).with_env(self.env.clone().unwrap_or_default())))
            }
            None if self.dir.is_some() || self.env.is_some() || self.learns.is_some() => {
                Err("dir, env and learns go with a command".into())
            }
            None => Ok(None),
        }
    }

    fn check_name(&self) -> Checked<()> {
        match self.name.trim().chars().count() {
            1..=MAX_NAME => Ok(()),
            _ => Err(format!("a name has 1 to {MAX_NAME} characters").into()),
        }
    }
}

impl Host {
    /// A digest of the files on which its games depend.
    pub(super) fn contents(&self) -> String {
        match self {
            Self::Design(design) => digest(design.list().into_iter().flatten().map(ToString::to_string)),
            Self::Program(program) => code_digest(program),
        }
    }
}

pub(super) fn code_digest(program: &Program) -> String {
    digest(program.code_files().filter(|path| path.is_file()).filter_map(|path| std::fs::read(path).ok()))
}

pub(super) fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let hash = parts.into_iter().fold(Sha256::new(), Digest::chain_update).finalize();
    hash[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
