//! How a submission's code arrives: from a repository, or as an archive.

mod address;
pub(crate) mod archive;
mod redirects;
mod roles;

pub(crate) use address::{AllowedPrefix, Repository, RepositoryPolicy};
pub(crate) use redirects::{Located, locate};
pub(crate) use roles::only_role;
