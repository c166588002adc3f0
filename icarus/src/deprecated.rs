//! Earlier names of public items. Programs that use them keep working.

use crate::{Map, Offset, PlanError, RoomId};

/// The earlier name of [`Offset`].
#[deprecated = "renamed to `Offset`"]
pub type Spot = Offset;

impl PlanError {
    /// The earlier name of [`BadRoute`](Self::BadRoute).
    #[deprecated = "renamed to `BadRoute`"]
    #[expect(non_upper_case_globals, reason = "it stands for a variant")]
    pub const BadWay: Self = Self::BadRoute;
}

impl Map {
    /// The earlier name of [`offset`](Self::offset).
    #[deprecated = "renamed to `offset`"]
    pub fn spot(&self, room: RoomId) -> Offset {
        self.offset(room)
    }
}

#[cfg(feature = "client")]
impl crate::Client {
    /// The earlier name of [`with_connect_timeout`](Self::with_connect_timeout).
    #[deprecated = "renamed to `with_connect_timeout`"]
    #[must_use]
    pub fn with_patience(self, timeout: std::time::Duration) -> Self {
        self.with_connect_timeout(timeout)
    }

    /// The earlier name of [`with_step_delay`](Self::with_step_delay).
    #[deprecated = "renamed to `with_step_delay`"]
    #[must_use]
    pub fn with_pace(self, delay: Option<std::time::Duration>) -> Self {
        self.with_step_delay(delay)
    }
}
