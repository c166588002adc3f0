//! Why a bot that has pages is not in the standings.

use labyrinth_rules::Role;

use super::App;
use super::error::{SiteError, SiteResult};
use crate::life::Entry;

#[derive(Clone, Copy)]
pub(super) enum Absence {
    Disabled,
    Withdrawn,
    NotRanked,
}

impl Absence {
    /// Of a bot that is not in the standings. It is an error if there is no such bot.
    pub async fn of(app: &App, role: Role, name: &str) -> SiteResult<Self> {
        Ok(Self::of_version(&newest_version(app, role, name).await?))
    }

    pub fn of_version(newest: &Entry) -> Self {
        if newest.is_disabled() {
            Self::Disabled
        } else if newest.is_withdrawn() {
            Self::Withdrawn
        } else {
            Self::NotRanked
        }
    }

    /// For a badge.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Disabled => "disabled",
            Self::Withdrawn => "withdrawn",
            Self::NotRanked => "not ranked",
        }
    }

    pub const fn sentence(self) -> &'static str {
        match self {
            Self::Disabled => {
                "The organiser has disabled this entry. No version of it plays until the organiser enables it."
            }
            Self::Withdrawn => "Its owner has withdrawn this bot.",
            Self::NotRanked => "No version of this bot is in the standings now.",
        }
    }
}

/// The bots of a disabled account have no pages.
pub(super) async fn newest_version(app: &App, role: Role, name: &str) -> SiteResult<Entry> {
    let newest = app.store.versions(role, name, 0, 1).await?.pop();
    newest.filter(|entry| !entry.is_account_disabled).ok_or(SiteError::NotFound)
}
