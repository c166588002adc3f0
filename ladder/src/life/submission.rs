//! One submission: how far the workers have brought it, and the state that is shown.

use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};

use super::{Entry, Place};
use crate::ids::{AccountId, SeasonId, SubmissionId};

/// How far the workers have brought a submission. Once it is accepted, its entries tell the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Stage {
    #[default]
    Queued,
    Building,
    Checking,
    Accepted,
    Failed,
    /// A newer submission took its place in the queue.
    Superseded,
}

/// The state of a submission or an entry. From `ranked` on, nothing is left to wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, utoipa::ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = SubmissionState)]
pub(crate) enum State {
    Queued,
    Building,
    Checking,
    Playing,
    Ranked,
    Unranked,
    /// It has passed its checks, and is the version that its assignment grades.
    HandedIn,
    Disabled,
    Withdrawn,
    Replaced,
    Superseded,
    Failed,
}

impl State {
    pub const fn word(self) -> &'static str {
        match self {
            Self::Queued => "queued",
            Self::Building => "building",
            Self::Checking => "checking",
            Self::Playing => "playing",
            Self::Ranked => "ranked",
            Self::Unranked => "unranked",
            Self::HandedIn => "handed in",
            Self::Disabled => "disabled",
            Self::Withdrawn => "withdrawn",
            Self::Replaced => "replaced",
            Self::Superseded => "superseded",
            Self::Failed => "failed",
        }
    }

    pub fn is_over(self) -> bool {
        self >= Self::Ranked
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Submission {
    pub id: SubmissionId,
    pub account: AccountId,
    pub account_name: String,
    pub is_account_disabled: bool,
    pub created_at: i64,
    pub repo: Option<String>,
    pub git_ref: Option<String>,
    pub git_commit: Option<String>,
    /// The hash of its archive. A repository has none until it is fetched.
    pub source: Option<String>,
    /// The role that it is for, if it is known before the build to be for only one.
    pub only_role: Option<Role>,
    /// The earlier submission that its owner went back to.
    pub copy_of: Option<SubmissionId>,
    /// The assignment that it is handed in for. Without one, it is for the open ladder.
    pub season: Option<SeasonId>,
    pub stage: Stage,
    /// What went wrong, and what to do.
    pub failure: Option<String>,
    pub superseded_by: Option<SubmissionId>,
    /// How many newer submissions took its place and then failed, one after another.
    pub failed_successors: i64,
}

impl Submission {
    /// Whether it still has to be built and checked.
    pub const fn is_pending(&self) -> bool {
        matches!(self.stage, Stage::Queued | Stage::Building | Stage::Checking)
    }

    /// Whether it enters this role, if its code has it. Going back changes only one bot, and an assignment
    /// takes only the roles that it asks for.
    pub fn is_for(&self, role: Role) -> bool {
        (self.copy_of.is_none() && self.season.is_none()) || self.only_role.is_none_or(|only| only == role)
    }

    /// Its newest entry in each role, among `entries`. It has older ones if it was run again.
    pub fn newest_entries<'a>(&self, entries: &'a [Entry]) -> Vec<&'a Entry> {
        let mut newest = Vec::new();
        for role in Role::BOTH {
            let own = entries.iter().filter(|entry| entry.submission == Some(self.id) && entry.role == role);
            newest.extend(own.max_by_key(|entry| entry.id));
        }
        newest
    }

    /// With two entries, it has the state of the one that is more alive. If it fails when it is run
    /// again, the entries that it had go on, and so does their state.
    pub fn state(&self, entries: &[Entry], place: impl Fn(&Entry) -> Place, has_workers: bool) -> State {
        let of_entries =
            self.newest_entries(entries).into_iter().map(|entry| entry.state(place(entry))).min();
        match self.stage {
            _ if self.is_pending() && self.is_account_disabled => State::Disabled,
            Stage::Building if has_workers => State::Building,
            Stage::Checking if has_workers => State::Checking,
            Stage::Queued | Stage::Building | Stage::Checking => State::Queued,
            Stage::Superseded => of_entries.unwrap_or(State::Superseded),
            Stage::Accepted | Stage::Failed => of_entries.unwrap_or(State::Failed),
        }
    }

    /// Whether `older` is known to be for no bot that this one is not for. Someone may keep an Icarus
    /// in one archive or repository, and a Daedalus in another.
    pub(super) fn covers(&self, older: &Self) -> bool {
        match (self.only_role, &self.repo) {
            (Some(role), _) => older.only_role == Some(role),
            (None, Some(_)) => older.repo == self.repo,
            (None, None) => true,
        }
    }
}
