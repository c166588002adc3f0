//! Courses, and their staff.

use super::{Outcome, Store, seasons};
use super::{accounts::Account, stored_as_row};
use crate::error::Result;
use crate::ids::{AccountId, CourseId};
use crate::life::Refusal;

#[derive(Clone)]
pub(crate) struct Course {
    pub id: CourseId,
    pub name: String,
}

stored_as_row!(Course { id, name });

impl Store {
    /// If a course with this name is there, it returns that one.
    pub async fn create_course(&self, name: &str) -> Result<CourseId> {
        let mut change = self.change().await?;
        let select = sqlx::query_scalar("SELECT id FROM courses WHERE name = $1").bind(name);
        if let Some(same) = select.fetch_optional(change.connection()).await? {
            return Ok(same);
        }
        let id = CourseId(change.next_id("courses").await?);
        let insert = sqlx::query("INSERT INTO courses VALUES ($1, $2)").bind(id).bind(name);
        insert.execute(change.connection()).await?;
        change.commit().await?;
        Ok(id)
    }

    pub async fn course(&self, id: CourseId) -> Result<Option<Course>> {
        Ok(sqlx::query_as("SELECT * FROM courses WHERE id = $1").bind(id).fetch_optional(&self.pool).await?)
    }

    /// The courses in which the account is staff: all for the organiser.
    pub async fn courses_of_staff(&self, account: &Account) -> Result<Vec<Course>> {
        let select = "SELECT * FROM courses
            WHERE $2 = 1 OR id IN (SELECT course FROM assistants WHERE account = $1) ORDER BY id DESC";
        let select = sqlx::query_as(select).bind(account.id).bind(i64::from(account.is_organiser));
        Ok(select.fetch_all(&self.pool).await?)
    }

    pub async fn rename_course(&self, id: CourseId, name: &str) -> Result<()> {
        self.write(sqlx::query("UPDATE courses SET name = $2 WHERE id = $1").bind(id).bind(name)).await
    }

    /// Deletes its roster, and its assignments with all that was handed in.
    pub async fn delete_course(&self, id: CourseId) -> Result<()> {
        let mut change = self.change().await?;
        for season in seasons::all(change.connection()).await? {
            if season.course() == Some(id) {
                change.delete_season(&season).await?;
            }
        }
        sqlx::query("DELETE FROM courses WHERE id = $1").bind(id).execute(change.connection()).await?;
        self.commit_deletion(change).await
    }

    pub async fn assistants(&self, course: CourseId) -> Result<Vec<Account>> {
        let select = "SELECT accounts.* FROM accounts JOIN assistants ON account = id
            WHERE course = $1 ORDER BY lowercase_name";
        Ok(sqlx::query_as(select).bind(course).fetch_all(&self.pool).await?)
    }

    pub async fn add_assistant(&self, course: CourseId, account: AccountId) -> Outcome {
        let mut change = self.change().await?;
        let places = super::students::places_of(change.connection(), account).await?;
        if places.iter().any(|place| place.course == course) {
            return Ok(Err(Refusal::StudentAndStaff));
        }
        let insert = "INSERT INTO assistants SELECT c.id, a.id FROM courses c, accounts a
            WHERE c.id = $1 AND a.id = $2 ON CONFLICT DO NOTHING";
        sqlx::query(insert).bind(course).bind(account).execute(change.connection()).await?;
        change.commit().await.map(Ok)
    }

    pub async fn remove_assistant(&self, course: CourseId, account: AccountId) -> Result<()> {
        let delete = sqlx::query("DELETE FROM assistants WHERE course = $1 AND account = $2");
        self.write(delete.bind(course).bind(account)).await
    }
}
