//! One Daedalus of a score, whom every player meets.

use labyrinth_maze::Size;
use serde::{Deserialize, Serialize};

use crate::play::{Daedalus, DaedalusSpec, MazeOrder, PrepareError};
use labyrinth_maze::Seed;

/// One Daedalus of a score, with all that is needed to play his games again.
#[derive(Clone, Debug)]
pub struct Column {
    pub(super) description: Description,
    pub(super) daedalus: Daedalus,
}

/// Saved scores hold its JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Description {
    name: String,
    source: Source,
    max_steps: Option<u32>,
    words: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Source {
    Builtin {
        maze: String,
        width: u32,
        height: u32,
        braid: f64,
    },
    /// The lines of a `.mazes` file.
    File(Vec<String>),
    /// The same, with start and treasure placed by the arena.
    Generated(Vec<String>),
    Server,
}

impl Column {
    /// Makes the Daedalus of `spec` ready. `words` are the words of a command that choose him.
    pub async fn new(
        name: String,
        words: Vec<String>,
        spec: &DaedalusSpec,
        order: MazeOrder,
    ) -> Result<Self, PrepareError> {
        let daedalus = spec.prepare(order).await?;
        let (width, height) = (order.size.width(), order.size.height());
        let source = match spec {
            DaedalusSpec::Builtin { maze, braid } => {
                Source::Builtin { maze: maze.clone(), width, height, braid: *braid }
            }
            DaedalusSpec::Games(_) => Source::File(daedalus.lines()),
            _ if daedalus.server.is_some() => Source::Server,
            _ => Source::Generated(daedalus.lines()),
        };
        Ok(Self { description: Description { name, source, max_steps: order.max_steps, words }, daedalus })
    }

    /// The column of a score that was played with `seed`.
    pub(super) async fn restore(description: Description, seed: Seed) -> Result<Self, PrepareError> {
        let Description { name, source, max_steps, words } = description;
        let mut order =
            MazeOrder { size: Size::CONTEST, max_steps, count: 0, seed, limits: Default::default() };
        let spec = match source {
            Source::Builtin { maze, width, height, braid } => {
                order.size =
                    Size::new(width, height).map_err(|error| PrepareError::Invalid(error.to_string()))?;
                DaedalusSpec::Builtin { maze, braid }
            }
            Source::File(lines) => DaedalusSpec::Games(lines.join("\n").into()),
            Source::Generated(lines) => DaedalusSpec::Mazes(lines.join("\n").into()),
            Source::Server => {
                return Err(PrepareError::Invalid("the games of a server can't be played again".into()));
            }
        };
        Self::new(name, words, &spec, order).await
    }

    /// What tables call it.
    pub fn name(&self) -> &str {
        &self.description.name
    }

    /// The words of a command that choose these mazes.
    pub fn words(&self) -> &[String] {
        &self.description.words
    }

    /// Who deals its games.
    pub const fn daedalus(&self) -> &Daedalus {
        &self.daedalus
    }

    /// Whether it is a server, whose mazes are not known.
    pub const fn is_server(&self) -> bool {
        matches!(self.description.source, Source::Server)
    }

    /// Whether it is a program, whose author wants many steps.
    pub const fn is_outside(&self) -> bool {
        matches!(self.description.source, Source::Generated(_) | Source::Server)
    }

    pub(super) const fn is_builtin(&self) -> bool {
        matches!(self.description.source, Source::Builtin { .. })
    }

    /// By its kind, so that it gets the same games whatever is scored beside it.
    pub(super) fn own_seed(&self, seed: Seed) -> Seed {
        match &self.description.source {
            Source::Builtin { maze, .. } => seed.derive(maze, 0),
            Source::File(_) | Source::Generated(_) => seed.derive("file", 0),
            Source::Server => seed.derive("server", 0),
        }
    }
}

impl Description {
    pub(super) fn has_same_games_as(&self, other: &Self) -> bool {
        self.source == other.source && self.max_steps == other.max_steps
    }
}
