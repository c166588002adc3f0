//! How the arena talks to outside programs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How the arena talks to an outside program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Transport {
    /// The protocol of 2015, for either side.
    #[default]
    Http,
    /// An Icarus reads a line of JSON, and prints a line of moves.
    Stdio,
    /// A Daedalus prints mazes and exits. The arena places Icarus and the treasure.
    Generator,
}

impl fmt::Display for Transport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Http => "http",
            Self::Stdio => "stdio",
            Self::Generator => "generator",
        })
    }
}
