//! What it costs to hand in late.

use serde::{Deserialize, Serialize};

use super::CourseError;

const SECONDS_A_DAY: u64 = 24 * 60 * 60;

/// The number of days that have begun between a deadline and a hand-in, both in seconds since 1970.
///
/// ```
/// use labyrinth_arena::course::days_late;
///
/// assert_eq!([-5, 0, 1, 86_400, 86_401].map(|time| days_late(time, 0)), [0, 0, 1, 1, 2]);
/// ```
pub fn days_late(handed_in: i64, deadline: i64) -> u32 {
    let seconds = u64::try_from(handed_in.saturating_sub(deadline)).unwrap_or(0);
    u32::try_from(seconds.div_ceil(SECONDS_A_DAY)).unwrap_or(u32::MAX)
}

/// The percentage of full marks that each late day costs, from 0 to 100.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct LatePenalty(f64);

impl LatePenalty {
    /// The percentage of full marks that one day costs.
    pub const fn percent(self) -> f64 {
        self.0
    }

    /// The points that `days` late days cost, where full marks are `out_of`.
    pub fn deduction(self, days: u32, out_of: f64) -> f64 {
        (self.0 * f64::from(days)).min(100.0) * out_of / 100.0
    }
}

impl TryFrom<f64> for LatePenalty {
    type Error = CourseError;

    fn try_from(percent: f64) -> Result<Self, CourseError> {
        if !(0.0..=100.0).contains(&percent) {
            return Err(CourseError::new("a late penalty is from 0 to 100 percent of full marks a day"));
        }
        Ok(Self(percent))
    }
}
