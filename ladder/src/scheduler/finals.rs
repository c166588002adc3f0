//! Takes each season from its deadline to its final standings.

use labyrinth_rules::Role;

use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Backlog;
use crate::clock;
use crate::error::Result;
use crate::ids::{EntryId, SeasonId};
use crate::queue::WorkOrder;
use crate::settings::Settings;
use crate::standings::Roster;
use crate::store::Store;
use crate::store::entries::Status;
use crate::store::results::ResultKey;
use crate::store::seasons::{Season, SeasonState};
use crate::store::submissions::{Submission, SubmissionState};

#[derive(Default)]
pub(super) struct Finals {
    /// The next deadline that has not passed.
    next_deadline: Option<i64>,
    playing: FxHashMap<SeasonId, Played>,
}

#[derive(Default)]
struct Played {
    keys: FxHashSet<ResultKey>,
    last_result: i64,
}

impl Finals {
    pub fn has_deadline_passed(&self) -> bool {
        self.next_deadline.is_some_and(|deadline| deadline < clock::now())
    }

    /// Begins the finals that are due, and adds the work of those that are being played.
    pub async fn advance(
        &mut self,
        store: &Store,
        settings: &Settings,
        submissions: &[Submission],
        backlog: &mut Backlog,
    ) -> Result<()> {
        let (seasons, now) = (store.seasons().await?, clock::now());
        for season in &seasons {
            // What was submitted in time plays, however long it waits in the queue.
            let is_waited_for = |submission: &Submission| {
                submission.created_at <= season.deadline && submission.state < SubmissionState::Playing
            };
            match season.state {
                SeasonState::Open if season.deadline < now && !submissions.iter().any(is_waited_for) => {
                    store.begin_final(season, &choose_finalists(store, settings, season).await?).await?;
                }
                SeasonState::Open => {}
                SeasonState::Playing => self.add_work(store, season, backlog).await?,
                SeasonState::Finished => drop(self.playing.remove(&season.id)),
            }
        }
        self.next_deadline =
            seasons.iter().map(|season| season.deadline).filter(|&deadline| deadline >= now).min();
        Ok(())
    }

    async fn add_work(&mut self, store: &Store, season: &Season, backlog: &mut Backlog) -> Result<()> {
        let played = self.playing.entry(season.id).or_default();
        store
            .read_results_after(season.board, &mut played.last_result, |stored| {
                played.keys.insert(stored.key);
                Ok(())
            })
            .await?;
        let size_before = backlog.size;
        backlog.add_final(season.board, &Roster::in_order(store.finalists(season.id).await?), &played.keys);
        if backlog.size == size_before {
            backlog.add(WorkOrder::Conclude { season: season.id }, None, true);
        }
        Ok(())
    }
}

/// The built-ins, and each bot's last version that was submitted in time and passed its checks.
async fn choose_finalists(store: &Store, settings: &Settings, season: &Season) -> Result<Vec<EntryId>> {
    let mut entries = store.entries_submitted_by(season.deadline).await?;
    entries.extend(store.builtin_entries().await?);
    let roster = Roster::new(entries, settings);
    let newest = Role::BOTH.into_iter().flat_map(|role| roster.contenders(role));
    Ok(newest
        .filter(|entry| matches!(entry.status, Status::Active | Status::Replaced))
        .map(|entry| entry.id)
        .collect())
}
