//! Each entry's rank over time.

use labyrinth_rules::Role;
use sqlx::FromRow;

use super::Store;
use crate::error::Result;
use crate::ids::EntryId;

#[derive(Clone, Copy, Debug, FromRow)]
pub(crate) struct RankPoint {
    pub entry: EntryId,
    pub recorded_at: i64,
    pub rank: i64,
    pub mean: f64,
}

impl Store {
    pub async fn record_ranks(&self, points: &[RankPoint]) -> Result<()> {
        let mut change = self.change().await?;
        for point in points {
            let upsert = "INSERT INTO ranks SELECT id, $2, $3, $4 FROM entries WHERE id = $1
                ON CONFLICT (entry, recorded_at) DO UPDATE SET rank = $3, mean = $4";
            let upsert = sqlx::query(upsert).bind(point.entry).bind(point.recorded_at);
            upsert.bind(point.rank).bind(point.mean).execute(change.connection()).await?;
        }
        change.commit().await
    }

    /// The last points of all versions of a bot, the newest first.
    pub async fn rank_history(&self, role: Role, name: &str) -> Result<Vec<RankPoint>> {
        let select = "SELECT ranks.* FROM ranks JOIN entries ON id = entry WHERE name = $1 AND role = $2
            ORDER BY recorded_at DESC, entry DESC LIMIT 2000";
        Ok(sqlx::query_as(select).bind(name).bind(role.word()).fetch_all(&self.pool).await?)
    }
}
