//! Which version of a hand-in is played, and which were played before it.

use std::time::SystemTime;

use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};

use super::course::CourseSettings;
use super::entry::Entry;
use super::store::{StoreResult, Writer, fact};
use crate::course::Moment;
use crate::source::Tree;

const DIGEST_CHARS: usize = 12;

/// One version of an entry's files that a run has taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Version {
    /// Its commit, or else the start of the digest by which the cache knows its files.
    pub id: String,
    /// When its commit was made.
    pub committed: Option<Moment>,
    /// When a run took it.
    pub taken: Moment,
    /// Why it took the place of the version before it.
    pub cause: String,
}

/// Where the store keeps the commit of one entry.
pub(super) struct Pin {
    /// For all entries with this repository, ref and deadline. So a new name for an entry moves nothing.
    pub(super) shared: String,
    /// For this entry alone. It wins, so that one entry can move without the others.
    own: String,
    /// Whether its deadline is still to come. Until then each run takes the newest commit.
    is_open: bool,
}

impl Pin {
    pub(super) fn new(entry: &Entry, course: &CourseSettings, now: SystemTime) -> Self {
        let mut shared = fact::pin(entry.repo.as_deref().unwrap_or_default(), entry.git_ref.as_deref());
        let deadline = course.deadline_of(entry).map(Moment::unix);
        if let Some(deadline) = deadline {
            shared +=
                &format!(" {} {deadline}", if course.cutoff(entry).is_some() { "until" } else { "due" });
        }
        let is_open = deadline.is_some_and(|deadline| Moment::from(now).unix() <= deadline);
        Self { own: format!("{shared} of {}", entry.name), shared, is_open }
    }

    pub(super) async fn commit(&self, store: &Writer) -> StoreResult<Option<String>> {
        match store.fact(&self.own).await? {
            Some(commit) => Ok(Some(commit)),
            None => store.fact(&self.shared).await,
        }
    }

    /// Pins the entry to `commit`. Entries that come later get it too if it `is_for_all`, or if it is the first.
    pub(super) async fn set(&self, store: &Writer, commit: &str, is_for_all: bool) -> StoreResult<()> {
        if self.is_open {
            return Ok(());
        }
        if is_for_all || store.fact(&self.shared).await?.is_none() {
            store.set_fact(&self.shared, commit).await?;
        }
        store.set_fact(&self.own, commit).await
    }

    /// Why the entry has another version than before, where nobody asked for one.
    pub(super) fn cause_of_change(&self, tree: &Tree) -> &'static str {
        match &tree.commit {
            None => "its files changed",
            Some(_) if self.is_open => "its deadline has not passed",
            Some(_) => "its deadline has passed, or its settings changed",
        }
    }
}

/// All versions that runs have taken of one entry, the oldest first.
pub(super) struct History {
    name: String,
    pub(super) versions: Vec<Version>,
}

impl History {
    pub(super) async fn read(store: &Writer, side: Role, entry: &str) -> StoreResult<Self> {
        let name = fact::versions(side.word(), entry);
        let versions = store.fact(&name).await?.and_then(|json| serde_json::from_str(&json).ok());
        Ok(Self { name, versions: versions.unwrap_or_default() })
    }

    /// Adds the version `id`, unless that is the last one already. Returns the version that it replaces.
    pub(super) async fn add(
        &mut self,
        store: &Writer,
        (id, committed): (String, Option<i64>),
        cause: &str,
    ) -> StoreResult<Option<String>> {
        let previous = self.versions.last().map(|last| last.id.clone());
        if previous.as_ref() == Some(&id) {
            return Ok(None);
        }
        self.versions.push(Version {
            id,
            committed: committed.map(Moment::from_unix),
            taken: SystemTime::now().into(),
            cause: if previous.is_some() { cause } else { "it is the first" }.to_owned(),
        });
        store.set_fact(&self.name, &serde_json::json!(self.versions).to_string()).await?;
        Ok(previous)
    }
}

/// The [`Version::id`] of `tree`.
pub(super) fn version_id(tree: &Tree) -> String {
    tree.commit.clone().unwrap_or_else(|| tree.hash.chars().take(DIGEST_CHARS).collect())
}
