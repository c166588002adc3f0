//! Takes each season from its deadline to its final standings.

use labyrinth_rules::Role;
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::Backlog;
use crate::clock;
use crate::error::Result;
use crate::ids::{BoardId, SeasonId};
use crate::life::{Entry, Season, SeasonState, Submission};
use crate::queue::WorkOrder;
use crate::settings::Settings;
use crate::standings::Roster;
use crate::store::Store;
use crate::store::results::ResultKey;

#[derive(Default)]
pub(super) struct Finals {
    /// The next deadline of an open season.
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
        pending: &[Submission],
        backlog: &mut Backlog,
    ) -> Result<()> {
        let (seasons, now) = (store.seasons().await?, clock::now());
        let in_state = |state| seasons.iter().filter(move |season| season.state(now) == state);
        for season in seasons.iter().filter(|season| season.can_begin(pending, now)) {
            // It is refused if something changed meanwhile, and each change brings us here again.
            _ = store.begin_final(season.id, |candidates| choose_finalists(candidates, settings)).await?;
        }
        for season in in_state(SeasonState::Playing) {
            self.add_work(store, season, backlog).await?;
        }
        self.playing.retain(|id, _| in_state(SeasonState::Playing).any(|season| season.id == *id));
        self.next_deadline = in_state(SeasonState::Open).map(|season| season.deadline).min();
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
        backlog.add_final(season.board, &Roster::in_order(store.players(season).await?), &played.keys);
        if backlog.size == size_before {
            backlog.add(WorkOrder::Conclude { season: season.id }, None, true);
        }
        Ok(())
    }
}

/// The built-ins of the settings, and each bot's newest version among the candidates.
pub(crate) fn choose_finalists(candidates: Vec<Entry>, settings: &Settings) -> Vec<Entry> {
    let roster = Roster::new(candidates, settings);
    Role::BOTH.into_iter().flat_map(|role| roster.contenders(role)).cloned().collect()
}

/// Whether `played` holds every audit and pairing of a final between the entries of `roster`.
pub(crate) fn is_final_played(board: BoardId, roster: &Roster, played: &FxHashSet<ResultKey>) -> bool {
    let mut left = Backlog::default();
    left.add_final(board, roster, played);
    left.size == 0
}
