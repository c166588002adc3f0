//! Outside programs: their commands, starting and ending them, and timing them.

mod clock;
pub(crate) mod placement;
mod running;
mod time_limits;
mod words;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use labyrinth_maze::{Seed, Size};
use labyrinth_sandbox::{Command, Sandbox};
use serde::{Deserialize, Serialize};

pub(crate) use clock::Clock;
pub(crate) use running::{Ending, RunningProgram};
pub use time_limits::{Pace, TimeLimits};
pub(crate) use words::split_command;

use crate::Transport;

const DAEDALUS_PLACEHOLDERS: [&str; 3] = ["{width}", "{height}", "{seed}"];
const SCRIPT_EXTENSIONS: [&str; 14] =
    ["py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "lua", "sh", "go", "jar", "java", "dll"];

/// Whether `path` has the ending of a file that an interpreter runs.
pub(crate) fn is_script_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| SCRIPT_EXTENSIONS.iter().any(|known| extension == *known))
}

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
    /// The transport is not for this side.
    #[error(
        "the transport {0} is for the other side: an icarus has http or stdio, and a daedalus http or generator"
    )]
    WrongTransport(Transport),
    /// It asks for a port, and its transport has none.
    #[error("the command has {{port}} or {{url}}, and the transport {0} has no port: remove it, or use http")]
    NoPort(Transport),
    /// The system failed, not the program.
    #[error("can't run a program: {0}")]
    System(String),
}

/// How to start a bot or a server. Its command is split into words, and started without a shell.
///
/// `{port}`, `{url}`, `{times}` and `{max_steps}` are filled in, and for a Daedalus `{width}`,
/// `{height}` and `{seed}`. Over HTTP, a command with none of them gets `--port P --times N`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Program {
    program: String,
    args: Vec<String>,
    dir: PathBuf,
    env: BTreeMap<String, String>,
    transport: Transport,
    sandbox: Option<Box<Sandbox>>,
}

/// What a program is told when it is started.
#[derive(Clone, Copy)]
pub(crate) struct LaunchValues {
    pub(crate) times: u64,
    pub(crate) max_steps: u32,
    /// The size and seed of the mazes. Only a Daedalus has them.
    pub(crate) mazes: Option<(Size, Seed)>,
}

impl Program {
    /// Splits `command` as a POSIX shell would, without expanding anything. On Windows, the backslashes of a path stay.
    pub fn new(command: &str) -> Result<Self, CommandError> {
        let words = split_command(command).ok_or_else(|| CommandError::Unbalanced(command.to_owned()))?;
        let (program, args) = words.split_first().ok_or(CommandError::Empty)?;
        Ok(Self {
            program: program.clone(),
            args: args.to_vec(),
            dir: PathBuf::from("."),
            env: BTreeMap::new(),
            transport: Transport::default(),
            sandbox: None,
        })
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

    /// Sets how the arena talks to it. The default is HTTP.
    #[must_use]
    pub fn with_transport(self, transport: Transport) -> Self {
        Self { transport, ..self }
    }

    /// Runs it in a sandbox. Without one, it has the caller's own rights.
    #[must_use]
    pub fn with_sandbox(self, sandbox: Option<Sandbox>) -> Self {
        Self { sandbox: sandbox.map(Box::new), ..self }
    }

    /// How the arena talks to it.
    pub const fn transport(&self) -> Transport {
        self.transport
    }

    /// Checks that it can play Icarus.
    pub fn check_as_icarus(&self) -> Result<(), CommandError> {
        self.check_transport(self.transport.is_for_icarus())?;
        let forbidden = DAEDALUS_PLACEHOLDERS.into_iter().find(|placeholder| self.mentions(placeholder));
        forbidden.map_or(Ok(()), |placeholder| Err(CommandError::ServerOnly(placeholder)))
    }

    /// Checks that it can play Daedalus.
    pub fn check_as_daedalus(&self) -> Result<(), CommandError> {
        self.check_transport(self.transport.is_for_daedalus())
    }

    fn check_transport(&self, suits_side: bool) -> Result<(), CommandError> {
        if !suits_side {
            return Err(CommandError::WrongTransport(self.transport));
        }
        if !self.transport.has_port() && (self.mentions("{port}") || self.mentions("{url}")) {
            return Err(CommandError::NoPort(self.transport));
        }
        Ok(())
    }

    pub(crate) fn mentions(&self, placeholder: &str) -> bool {
        self.args.iter().chain([&self.program]).any(|word| word.contains(placeholder))
    }

    /// The files that the command names as code: the program if it is a path, and scripts among its arguments.
    pub(crate) fn code_files(&self) -> impl Iterator<Item = PathBuf> + '_ {
        let program = Some(Path::new(&self.program)).filter(|path| path.components().count() > 1);
        let scripts = self.args.iter().map(Path::new).filter(|path| is_script_name(path));
        program.into_iter().chain(scripts).map(|path| self.dir.join(path))
    }

    /// The command of one launch.
    fn command(&self, port: u16, values: LaunchValues) -> Command {
        let mut command = Command::new(self.program.clone(), self.dir.clone());
        command.args = self.arguments(port, values);
        // The organiser's own settings could show a bot the seed, or send it elsewhere.
        let inherited = std::env::vars_os().map(|(name, _)| name);
        command.env_remove =
            inherited.filter(|name| name.as_encoded_bytes().starts_with(b"LABYRINTH_")).collect();
        if let Some((size, _)) = values.mazes {
            command.env.insert("WIDTH".to_owned(), size.width().to_string());
            command.env.insert("HEIGHT".to_owned(), size.height().to_string());
            command.env.insert("LABYRINTH_MAX_STEPS".to_owned(), values.max_steps.to_string());
        }
        if self.transport == Transport::Generator {
            command.env.insert("TIMES".to_owned(), values.times.to_string());
        }
        command.env.extend(self.env.clone());
        command
    }

    fn arguments(&self, port: u16, values: LaunchValues) -> Vec<String> {
        let mut placeholders = vec![
            ("{port}", port.to_string()),
            ("{url}", format!("http://127.0.0.1:{port}")),
            ("{times}", values.times.to_string()),
            ("{max_steps}", values.max_steps.to_string()),
        ];
        if let Some((size, seed)) = values.mazes {
            // 31 bits fit an integer of any language.
            let values =
                [size.width().to_string(), size.height().to_string(), (seed.value() >> 33).to_string()];
            placeholders.extend(DAEDALUS_PLACEHOLDERS.into_iter().zip(values));
        }
        let fill = |word: &String| {
            placeholders
                .iter()
                .fold(word.clone(), |word, (placeholder, value)| word.replace(placeholder, value))
        };
        let mut arguments: Vec<_> = self.args.iter().map(fill).collect();
        let has_placeholder = placeholders.iter().any(|(placeholder, _)| self.mentions(placeholder));
        if self.transport.has_port() && !has_placeholder {
            arguments.extend([
                "--port".to_owned(),
                port.to_string(),
                "--times".to_owned(),
                values.times.to_string(),
            ]);
        }
        arguments
    }
}
