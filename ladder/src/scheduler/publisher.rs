//! Ranks the newest snapshot, publishes it, and stores what follows from the new standings.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use axum::body::Bytes;
use labyrinth_rules::Role;
use rustc_hash::{FxHashMap, FxHashSet};
use tokio::sync::watch;

use super::PAUSE_AFTER_FAILURE;
use crate::clock;
use crate::error::{Result, blocking};
use crate::ids::EntryId;
use crate::life::{Entry, Place};
use crate::standings::{Roster, Row, Scores, Standings};
use crate::store::Store;
use crate::store::ranks::RankPoint;

/// On a busy ladder, an entry's history gets at most one point in this time.
const HISTORY_SECONDS: i64 = 600;

/// The ladder at one revision.
#[derive(Default)]
pub(super) struct Snapshot {
    pub revision: i64,
    pub roster: Roster,
    pub scores: Scores,
    pub pending_submissions: usize,
    pub backlog: usize,
    pub is_complete: bool,
}

/// What requests are answered from.
pub(crate) struct Published {
    pub revision: i64,
    pub standings: Standings,
    pub json: Bytes,
    /// The tables of the home page. Its first reader renders them.
    pub html: OnceLock<String>,
    pub scores: Scores,
    pub backlog: usize,
    pub unfinished_submissions: usize,
    /// The versions on the ladder that are not the newest of their bot.
    older_versions: FxHashSet<EntryId>,
}

impl Published {
    /// None if this version is not in the standings.
    pub fn row(&self, entry: &Entry) -> Option<&Row> {
        self.standings.rows[entry.role].iter().find(|row| row.entry == entry.id)
    }

    pub fn place(&self, entry: &Entry) -> Place {
        match self.row(entry) {
            None if self.older_versions.contains(&entry.id) => Place::Overtaken,
            None => Place::Unsettled,
            Some(row) if row.provisional => Place::Unsettled,
            Some(row) if row.rank.is_some() => Place::Ranked,
            Some(_) => Place::Unranked,
        }
    }
}

pub(super) struct Publisher {
    store: Store,
    snapshots: watch::Receiver<Arc<Snapshot>>,
    published: watch::Sender<Arc<Published>>,
    /// Each entry's last point in its history, and whether its rank was provisional then.
    recorded: FxHashMap<EntryId, (RankPoint, bool)>,
}

impl Publisher {
    pub async fn new(
        store: &Store,
        snapshots: watch::Receiver<Arc<Snapshot>>,
    ) -> Result<(Self, watch::Receiver<Arc<Published>>)> {
        let first = snapshots.borrow().clone();
        let (published, receiver) = watch::channel(rank(first).await?);
        Ok((Self { store: store.clone(), snapshots, published, recorded: FxHashMap::default() }, receiver))
    }

    pub async fn run(mut self) {
        loop {
            let start = Instant::now();
            if let Err(error) = self.publish().await {
                tracing::warn!(error = error.with_causes(), "the standings will be updated later");
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                continue;
            }
            // On a large ladder, this keeps the ranking to a third of one core.
            tokio::time::sleep(2 * start.elapsed()).await;
            if self.snapshots.changed().await.is_err() {
                return;
            }
        }
    }

    async fn publish(&mut self) -> Result<()> {
        let snapshot = self.snapshots.borrow_and_update().clone();
        let published = rank(snapshot.clone()).await?;
        self.published.send_replace(published.clone());
        self.record_history(&published.standings).await?;
        for entry in snapshot.roster.outdated() {
            self.store.replace_entry(entry).await?;
        }
        Ok(())
    }

    async fn record_history(&mut self, standings: &Standings) -> Result<()> {
        let (now, mut due) = (clock::now(), Vec::new());
        for row in Role::BOTH.into_iter().flat_map(|role| &standings.rows[role]) {
            let (Some(rank), Some(mean)) = (row.rank, row.mean) else { continue };
            let point = RankPoint {
                entry: row.entry,
                recorded_at: now,
                rank: rank as i64,
                mean,
                house_mean: row.house_mean,
            };
            let is_due = self.recorded.get(&row.entry).is_none_or(|(last, was_provisional)| {
                let may_record = standings.complete || now - last.recorded_at >= HISTORY_SECONDS;
                let has_house_score_now = last.house_mean.is_none() && point.house_mean.is_some();
                (*was_provisional && !row.provisional)
                    || has_house_score_now
                    || (last.rank != point.rank && may_record)
            });
            due.extend(is_due.then_some((point, row.provisional)));
        }
        if !due.is_empty() {
            self.store.record_ranks(&due.iter().map(|&(point, _)| point).collect::<Vec<_>>()).await?;
            self.recorded.extend(due.into_iter().map(|recorded| (recorded.0.entry, recorded)));
        }
        Ok(())
    }
}

async fn rank(snapshot: Arc<Snapshot>) -> Result<Arc<Published>> {
    blocking(move || {
        let mut standings = Standings::live(&snapshot.roster, &snapshot.scores)?;
        standings.complete = snapshot.is_complete;
        let mut older_versions: FxHashSet<_> = snapshot.roster.all().map(|entry| entry.id).collect();
        let newest = || Role::BOTH.into_iter().flat_map(|role| snapshot.roster.contenders(role));
        for entry in newest() {
            older_versions.remove(&entry.id);
        }
        let mut published = Published {
            revision: snapshot.revision,
            json: serde_json::to_vec(&standings)?.into(),
            html: OnceLock::new(),
            standings,
            scores: snapshot.scores.clone(),
            backlog: snapshot.backlog,
            unfinished_submissions: snapshot.pending_submissions,
            older_versions,
        };
        let unsettled = newest().filter(|entry| published.place(entry) == Place::Unsettled);
        let playing: FxHashSet<_> = unsettled.filter_map(|entry| entry.submission).collect();
        published.unfinished_submissions += playing.len();
        Ok(Arc::new(published))
    })
    .await?
}
