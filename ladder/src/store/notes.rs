//! What the organiser can do about a submission that failed.

use super::{Store, storable, stored_as_row};
use crate::error::Result;
use crate::ids::SubmissionId;

pub(crate) struct OrganiserNote {
    pub submission: SubmissionId,
    pub note: String,
}

stored_as_row!(OrganiserNote { submission, note });

impl Store {
    /// Replaces the submission's note, or removes it.
    pub async fn set_organiser_note(&self, submission: SubmissionId, note: Option<&str>) -> Result<()> {
        let Some(note) = note else {
            return self
                .write(sqlx::query("DELETE FROM organiser_notes WHERE submission = $1").bind(submission))
                .await;
        };
        let upsert = "INSERT INTO organiser_notes SELECT id, $2 FROM submissions WHERE id = $1
            ON CONFLICT (submission) DO UPDATE SET note = $2";
        self.write(sqlx::query(upsert).bind(submission).bind(storable(note))).await
    }

    /// The newest submission for each of the last few notes that differ.
    pub async fn organiser_notes(&self) -> Result<Vec<OrganiserNote>> {
        let select = "SELECT MAX(submission) AS submission, note FROM organiser_notes
            GROUP BY note ORDER BY 1 DESC LIMIT 10";
        Ok(sqlx::query_as(select).fetch_all(&self.pool).await?)
    }
}
