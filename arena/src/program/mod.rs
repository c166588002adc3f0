//! Outside programs: their commands, and running them.

mod log;
mod port;
mod process;
mod reaper;
mod stopwatch;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub(crate) use port::Port;
pub(crate) use process::Process;
pub use stopwatch::TimeLimits;
pub(crate) use stopwatch::{Load, Phase, Stopwatch};

use labyrinth_maze::{Seed, Size};

const FOR_ALL: [&str; 4] = ["{port}", "{url}", "{times}", "{max_steps}"];
const FOR_SERVERS: [&str; 3] = ["{width}", "{height}", "{seed}"];
const SCRIPT_ENDINGS: [&str; 14] =
    ["py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "lua", "sh", "go", "jar", "java", "dll"];

/// Why a command can't be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CommandError {
    /// It has no word.
    #[error("the command is empty")]
    Empty,
    /// It can't be split into words.
    #[error("the command {0:?} has a quote that is not closed, or ends in a backslash")]
    Unbalanced(String),
    /// A bot asks for what only a server may know.
    #[error("{0} is for servers only: a bot is not told about the maze")]
    ServerOnly(&'static str),
}

/// The command of a bot or a server. It is split into words, and started without a shell.
///
/// `{port}`, `{url}`, `{times}` and `{max_steps}` are filled in, and for a server `{width}`,
/// `{height}` and `{seed}`. A command with none of them gets `--port P --times N`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    words: Vec<String>,
    dir: PathBuf,
    env: BTreeMap<String, String>,
}

/// What a program is told when it is started.
pub(crate) struct Terms {
    pub(crate) port: u16,
    pub(crate) times: u64,
    pub(crate) max_steps: u32,
    /// For a server only.
    pub(crate) mazes: Option<(Size, Seed)>,
}

impl Program {
    /// Splits `command` as a POSIX shell would, without expanding anything.
    pub fn new(command: &str) -> Result<Self, CommandError> {
        let words = shlex::split(command).ok_or_else(|| CommandError::Unbalanced(command.to_owned()))?;
        if words.is_empty() {
            return Err(CommandError::Empty);
        }
        Ok(Self { words, dir: PathBuf::from("."), env: BTreeMap::new() })
    }

    /// Runs it in `dir`, from which a relative path to it is also counted.
    #[must_use]
    pub fn in_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { dir: dir.into(), ..self }
    }

    /// Adds variables to its environment.
    #[must_use]
    pub fn with_env(mut self, variables: impl IntoIterator<Item = (String, String)>) -> Self {
        self.env.extend(variables);
        self
    }

    pub(crate) fn check_as_bot(&self) -> Result<(), CommandError> {
        FOR_SERVERS
            .into_iter()
            .find(|placeholder| self.mentions(placeholder))
            .map_or(Ok(()), |placeholder| Err(CommandError::ServerOnly(placeholder)))
    }

    pub(crate) fn mentions(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// The files that the command itself names as code: the program, and scripts among its arguments.
    pub(crate) fn code_files(&self) -> impl Iterator<Item = PathBuf> + '_ {
        let arguments = self.words[1..].iter().map(|word| self.dir.join(word));
        let scripts = arguments.filter(|path| {
            path.extension().is_some_and(|ending| SCRIPT_ENDINGS.iter().any(|known| ending == *known))
        });
        self.path().into_iter().chain(scripts)
    }

    /// The program's path, if the command gives one and not a name to look up.
    fn path(&self) -> Option<PathBuf> {
        let program = Path::new(&self.words[0]);
        (program.components().count() > 1).then(|| self.dir.join(program))
    }

    fn arguments(&self, terms: &Terms) -> Vec<String> {
        let Terms { port, times, max_steps, mazes } = terms;
        let values =
            [port.to_string(), format!("http://127.0.0.1:{port}"), times.to_string(), max_steps.to_string()];
        // 31 bits fit an integer of any language.
        let secrets = mazes.iter().flat_map(|(size, seed)| {
            [size.width().to_string(), size.height().to_string(), (seed.value() >> 33).to_string()]
        });
        let filled: Vec<_> =
            FOR_ALL.into_iter().chain(FOR_SERVERS).zip(values.into_iter().chain(secrets)).collect();
        let mut arguments: Vec<_> = self.words[1..]
            .iter()
            .map(|word| {
                filled
                    .iter()
                    .fold(word.clone(), |word, (placeholder, value)| word.replace(placeholder, value))
            })
            .collect();
        if !filled.iter().any(|(placeholder, _)| self.mentions(placeholder)) {
            arguments.extend([
                "--port".to_owned(),
                port.to_string(),
                "--times".to_owned(),
                times.to_string(),
            ]);
        }
        arguments
    }
}
