//! The settings of a tournament that decide grades, and no result.

use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};

use super::entry::Entry;
use crate::course::{LatePenalty, Moment, Scale, days_late};

pub(super) const ZONE_ADVICE: &str = "a deadline needs its time zone, as in 2026-05-01T23:59:00+02:00";

/// The store keeps them as JSON, since a report reads only the store.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct CourseSettings {
    pub(super) assignment: Option<String>,
    /// If the file has one, its baselines play.
    pub(super) scale: Option<Scale>,
    pub(super) deadline: Option<Moment>,
    pub(super) late_penalty: Option<LatePenalty>,
}

impl CourseSettings {
    /// The built-in entries that the scale needs on `side`. `outside` says which sides have an outside program.
    pub(super) fn baselines(&self, side: Role, [has_bot, has_builder]: [bool; 2]) -> Vec<Entry> {
        let is_graded =
            has_builder && side == Role::Daedalus || side == Role::Icarus && (has_bot || !has_builder);
        let Some(scale) = self.scale.as_ref().filter(|_| is_graded) else { return Vec::new() };
        let entry = |(name, _)| Entry {
            name: format!("baseline {name}"),
            builtin: Some(Scale::builtin(side, name).to_owned()),
            counts: (side == Role::Daedalus).then_some(false),
            is_baseline: true,
            ..Entry::default()
        };
        scale.baselines(side).into_iter().map(entry).collect()
    }

    pub(super) fn deadline_of(&self, entry: &Entry) -> Option<Moment> {
        entry.deadline.or(self.deadline)
    }

    /// The time after which a commit of `entry` does not count. With a penalty, late commits count.
    pub(super) fn cutoff(&self, entry: &Entry) -> Option<Moment> {
        self.deadline_of(entry).filter(|_| self.late_penalty.is_none())
    }

    /// By how many days `entry` is late, if its commit is from `committed`.
    pub(super) fn days_late(&self, entry: &Entry, committed: Option<Moment>) -> u32 {
        let has_times = entry.handed_in.is_some() && self.deadline_of(entry).is_some();
        // Both keys count from the deadline of the class.
        if let Some(days) = entry.days_late.or(entry.marked_late.filter(|_| !has_times)) {
            return match (entry.deadline, self.deadline) {
                (None, _) => days,
                (Some(own), Some(common)) => days.saturating_sub(days_late(own.unix(), common.unix())),
                (Some(_), None) => 0,
            };
        }
        let Some(deadline) = self.deadline_of(entry) else { return 0 };
        let times = entry.handed_in.into_iter().chain(committed);
        times.map(|time| days_late(time.or_in_zone_of(deadline).unix(), deadline.unix())).max().unwrap_or(0)
    }
}
