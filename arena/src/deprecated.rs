//! Earlier names of public items. Programs that use them keep working.

use crate::FaultLog;

// A type alias would break `use Ground::*`.
#[deprecated = "renamed to `StoredMaze`"]
pub use crate::tournament::StoredMaze as Ground;

/// The earlier name of [`FaultLog`].
#[deprecated = "renamed to `FaultLog`"]
pub type Conduct = FaultLog;
