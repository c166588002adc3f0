//! Who plays Icarus.

use labyrinth_icarus::Flavour;

use crate::{CommandError, Program};

/// A built-in flavour or an outside bot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Player {
    /// Plays in process.
    Builtin(Flavour),
    /// Plays over HTTP.
    #[non_exhaustive]
    Outside {
        /// How to start it.
        program: Program,
        /// Whether it learns from where treasures were, so that a walk would mislead it.
        learns: bool,
    },
}

impl Player {
    /// A built-in flavour.
    pub const fn builtin(flavour: Flavour) -> Self {
        Self::Builtin(flavour)
    }

    /// An outside bot. Its command can't ask for what only a server may know.
    pub fn outside(program: Program, learns: bool) -> Result<Self, CommandError> {
        program.check_as_bot()?;
        Ok(Self::Outside { program, learns })
    }

    /// Whether earlier games change how he plays.
    pub const fn learns(&self) -> bool {
        match self {
            Self::Builtin(flavour) => flavour.learns(),
            Self::Outside { learns, .. } => *learns,
        }
    }
}
