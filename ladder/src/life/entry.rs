//! One version of one bot.

use labyrinth_rules::Role;

use super::State;
use crate::ids::{AccountId, EntryId, SeasonId, SubmissionId};

/// What was decided about an account's bot in one role. It holds for all versions, also for those
/// that are not built yet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Decisions {
    /// By the organiser.
    pub is_disabled: bool,
    /// The owner has withdrawn this submission and all earlier ones.
    pub withdrawn_through: SubmissionId,
}

impl Decisions {
    pub fn has_withdrawn(self, submission: SubmissionId) -> bool {
        submission <= self.withdrawn_through
    }
}

/// A built-in, or one role of a submission that has passed its checks and its practice.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub id: EntryId,
    pub role: Role,
    pub name: String,
    /// None for a built-in, like the next three.
    pub submission: Option<SubmissionId>,
    pub account: Option<AccountId>,
    pub source: Option<String>,
    pub submitted_at: Option<i64>,
    /// The assignment that it is for. Such an entry is never on the open ladder.
    pub season: Option<SeasonId>,
    pub has_practice: bool,
    /// A newer version has entered the standings, and this one's results are deleted.
    pub is_replaced: bool,
    pub decisions: Decisions,
    pub is_account_disabled: bool,
    /// It is a built-in Daedalus whose games count for no Icarus. A roster or a final decides that.
    pub is_mark: bool,
}

/// What the standings say of an entry.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// It has opponents left to meet. It may have a provisional rank.
    Unsettled,
    /// It is not in the standings, and a newer version plays instead.
    Overtaken,
    Ranked,
    /// It has played, and the rules give it no rank.
    Unranked,
}

impl Entry {
    pub const fn is_builtin(&self) -> bool {
        self.submission.is_none()
    }

    /// Orders the versions of one bot. An old submission that is run again stays old.
    pub const fn version(&self) -> (Option<SubmissionId>, EntryId) {
        (self.submission, self.id)
    }

    /// Withdrawing a bot leaves what was handed in for an assignment alone.
    pub fn is_withdrawn(&self) -> bool {
        self.season.is_none()
            && self.submission.is_some_and(|submission| self.decisions.has_withdrawn(submission))
    }

    pub const fn is_disabled(&self) -> bool {
        self.decisions.is_disabled || self.is_account_disabled
    }

    /// Whether no decision keeps it from playing. This is the one rule for the ladder and for finals.
    pub fn may_play(&self) -> bool {
        !self.is_withdrawn() && !self.is_disabled()
    }

    /// Whether it counts, on the ladder or for its assignment.
    pub fn is_current(&self) -> bool {
        self.may_play() && !self.is_replaced
    }

    pub fn is_on_ladder(&self) -> bool {
        self.is_current() && self.season.is_none()
    }

    pub fn state(&self, place: Place) -> State {
        match place {
            _ if self.is_replaced => State::Replaced,
            _ if self.is_withdrawn() => State::Withdrawn,
            _ if self.is_disabled() => State::Disabled,
            _ if self.season.is_some() => State::HandedIn,
            Place::Overtaken => State::Replaced,
            Place::Unsettled => State::Playing,
            Place::Ranked => State::Ranked,
            Place::Unranked => State::Unranked,
        }
    }
}
