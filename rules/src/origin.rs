//! How the maze of a game came to be.

use labyrinth_maze::{Room, Seed};

/// How the maze of a game was built. Icarus is never told.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Origin {
    /// The kind of maze, as `--maze` names it.
    pub kind: String,
    /// The share of dead ends that were opened.
    pub braid: f64,
    /// The seed of this one maze. The seed of the run can't be worked out from it.
    pub seed: Seed,
    /// The rooms that were equally likely to get the treasure, unless that is all but the start or is not known.
    pub hiding_places: Option<Vec<Room>>,
}

impl Origin {
    /// A maze of this kind and seed, without braiding.
    pub fn new(kind: &str, seed: Seed) -> Self {
        Self { kind: kind.to_owned(), braid: 0.0, seed, hiding_places: None }
    }
}
