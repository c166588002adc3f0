//! Who plays Icarus.

use labyrinth_icarus::Flavour;

use crate::{CommandError, Program};

/// A strategy that plays in process, or an outside bot.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Player {
    /// Plays in process: a built-in flavour, or [one of your own](Flavour::custom).
    Builtin(Flavour),
    /// A program that the arena starts.
    #[non_exhaustive]
    Outside {
        /// How to start it.
        program: Program,
        /// Whether it learns from where treasures were, so that a score needs several runs of it.
        learns: bool,
    },
}

impl Player {
    /// A flavour.
    pub const fn builtin(flavour: Flavour) -> Self {
        Self::Builtin(flavour)
    }

    /// An outside bot. Its command can't ask for what only a server may know.
    pub fn outside(program: Program, learns: bool) -> Result<Self, CommandError> {
        program.check_as_icarus()?;
        Ok(Self::Outside { program, learns })
    }

    /// Whether he is a program that the arena starts.
    pub const fn is_outside(&self) -> bool {
        matches!(self, Self::Outside { .. })
    }

    /// Whether earlier games change how he plays.
    pub const fn learns(&self) -> bool {
        match self {
            Self::Builtin(flavour) => flavour.learns(),
            Self::Outside { learns, .. } => *learns,
        }
    }

    /// Whether he is known to search `rooms` rooms within `max_steps`. Anyone else may lose a game at any time.
    pub(crate) fn always_wins(&self, rooms: usize, max_steps: u32) -> bool {
        // A depth-first search needs two steps a room. The third is a margin for the other flavours.
        matches!(self, Self::Builtin(flavour) if flavour.is_builtin()) && max_steps as usize >= 3 * rooms
    }
}
