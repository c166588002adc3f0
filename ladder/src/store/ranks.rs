//! Each entry's rank over time.

use labyrinth_rules::Role;

use super::entries::VERSIONS_PER_PAGE;
use super::{Store, stored_as_row};
use crate::error::Result;
use crate::ids::EntryId;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RankPoint {
    pub entry: EntryId,
    pub recorded_at: i64,
    pub rank: i64,
    pub mean: f64,
    pub house_mean: Option<f64>,
}

stored_as_row!(RankPoint { entry, recorded_at, rank, mean, house_mean });

impl Store {
    pub async fn record_ranks(&self, points: &[RankPoint]) -> Result<()> {
        let mut change = self.change().await?;
        for point in points {
            let upsert = "INSERT INTO ranks SELECT id, $2, $3, $4, $5 FROM entries WHERE id = $1
                ON CONFLICT (entry, recorded_at) DO UPDATE SET rank = $3, mean = $4, house_mean = excluded.house_mean";
            let upsert = sqlx::query(upsert).bind(point.entry).bind(point.recorded_at);
            let upsert = upsert.bind(point.rank).bind(point.mean).bind(point.house_mean);
            upsert.execute(change.connection()).await?;
        }
        change.commit().await
    }

    /// The last points of a bot's newest versions, the newest first.
    pub async fn rank_history(&self, role: Role, name: &str) -> Result<Vec<RankPoint>> {
        let select = "SELECT * FROM ranks WHERE entry IN (
                SELECT id FROM entries WHERE name = $1 AND role = $2 AND season IS NULL
                ORDER BY submission DESC, id DESC LIMIT $3)
            ORDER BY recorded_at DESC, entry DESC LIMIT 2000";
        let select = sqlx::query_as(select).bind(name).bind(role.word()).bind(VERSIONS_PER_PAGE as i64);
        Ok(select.fetch_all(&self.pool).await?)
    }

    /// The last point of one version.
    pub async fn last_rank(&self, entry: EntryId) -> Result<Option<RankPoint>> {
        let select = sqlx::query_as("SELECT * FROM ranks WHERE entry = $1 ORDER BY recorded_at DESC LIMIT 1");
        Ok(select.bind(entry).fetch_optional(&self.pool).await?)
    }
}
