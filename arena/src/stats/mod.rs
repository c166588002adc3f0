//! Means, their intervals, and differences between them.
//!
//! Costs are added up in `Groups`. A `Spread` keeps how each group deviates from the mean. A `Sample` is a mean
//! with its spread, and `Sample::minus` is the one paired comparison. Both give an `Estimate`.

mod estimate;
mod groups;
mod sample;
mod spread;
#[cfg(test)]
mod tests;

pub use estimate::Estimate;
pub(crate) use estimate::ROUNDING;
pub(crate) use groups::{Deviations, Groups, group_of};
pub(crate) use sample::{Losses, Sample};
pub(crate) use spread::{Runs, Spread};
