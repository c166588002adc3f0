//! Means, their intervals, and differences between them.

mod estimate;
mod groups;
mod runs;
#[cfg(test)]
mod tests;

pub use estimate::Estimate;
pub(crate) use estimate::pooled_freedom;
pub(crate) use groups::{Groups, group_of};
pub(crate) use runs::estimate_across_runs;
