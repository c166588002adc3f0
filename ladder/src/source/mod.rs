//! Which repositories a ladder fetches from.

mod address;
mod redirects;

pub(crate) use address::{AllowedPrefix, Repository, RepositoryPolicy};
pub(crate) use redirects::{Located, locate};
