//! What an assignment stores beside its season.

use labyrinth_rules::Role;
use sqlx::{AnyConnection, FromRow, Row};

use super::{Change, Store, entries, flag};
use crate::error::Result;
use crate::ids::{CourseId, SeasonId};
use crate::life::{Assignment, Extension, Finalist, Season, Terms};
use crate::settings::Rules;

/// Gives each of `seasons` its assignment, if it is one.
pub(super) async fn add_to(connection: &mut AnyConnection, seasons: &mut [Season]) -> Result<()> {
    let select = sqlx::query("SELECT season, course, terms, is_outdated FROM assignments");
    for row in select.fetch_all(&mut *connection).await? {
        let id: SeasonId = row.try_get("season")?;
        let Some(season) = seasons.iter_mut().find(|season| season.id == id) else { continue };
        season.assignment = Some(Assignment {
            course: row.try_get("course")?,
            terms: super::json(&row, "terms")?,
            extensions: Vec::new(),
            is_outdated: flag(&row, "is_outdated")?,
        });
    }
    for row in sqlx::query("SELECT * FROM extensions ORDER BY student").fetch_all(connection).await? {
        let id: SeasonId = row.try_get("season")?;
        let season = seasons.iter_mut().find(|season| season.id == id);
        if let Some(assignment) = season.and_then(|season| season.assignment.as_mut()) {
            assignment.extensions.push(Extension::from_row(&row)?);
        }
    }
    Ok(())
}

pub(crate) struct NewAssignment {
    pub course: CourseId,
    pub name: String,
    pub deadline: i64,
    pub terms: Terms,
    /// The lines of a `.mazes` file, if the terms name [`crate::life::MAZE_FILE`].
    pub maze_file: Option<String>,
}

impl Store {
    /// If the course has one with this name and deadline that is not cancelled, it returns that one.
    pub async fn create_assignment(&self, new: &NewAssignment, rules: Rules) -> Result<SeasonId> {
        let mut change = self.change().await?;
        let id = change.create_season(&new.name, new.deadline, Some(new.course), rules).await?;
        let insert = "INSERT INTO assignments (season, course, terms, maze_file) VALUES ($1, $2, $3, $4)
            ON CONFLICT DO NOTHING";
        let insert = sqlx::query(insert).bind(id).bind(new.course).bind(serde_json::to_string(&new.terms)?);
        insert.bind(&new.maze_file).execute(change.connection()).await?;
        change.commit().await?;
        Ok(id)
    }

    pub async fn maze_file(&self, season: SeasonId) -> Result<Option<String>> {
        let select = sqlx::query_scalar("SELECT maze_file FROM assignments WHERE season = $1");
        Ok(select.bind(season).fetch_optional(&self.pool).await?.flatten())
    }
}

impl Change {
    /// Applies [`Season::choose_again`]. An assignment has built-ins of its own, which are made here.
    pub(super) async fn choose_again(
        &mut self,
        season: &mut Season,
        finalists: &mut Vec<Finalist>,
    ) -> Result<()> {
        let Some(terms) = season.terms().filter(|_| season.has_begun) else { return Ok(()) };
        let known = entries::of_assignment(self.connection(), season.id).await?;
        for role in Role::BOTH {
            for name in terms.builtins(role) {
                if !known.iter().any(|entry| entry.is_builtin() && entry.role == role && entry.name == name) {
                    self.create_entry(role, name, None, Some(season.id)).await?;
                }
            }
        }
        season.choose_again(finalists, entries::of_assignment(self.connection(), season.id).await?);
        Ok(())
    }

    pub(super) async fn save_assignment(&mut self, season: SeasonId, assignment: &Assignment) -> Result<()> {
        let update = sqlx::query("UPDATE assignments SET terms = $2, is_outdated = $3 WHERE season = $1");
        let update = update.bind(season).bind(serde_json::to_string(&assignment.terms)?);
        update.bind(i64::from(assignment.is_outdated)).execute(self.connection()).await?;
        sqlx::query("DELETE FROM extensions WHERE season = $1")
            .bind(season)
            .execute(self.connection())
            .await?;
        for extension in &assignment.extensions {
            sqlx::query("INSERT INTO extensions SELECT $1, id, $3, $4, $5 FROM students WHERE id = $2 AND course = $6")
                .bind(season)
                .bind(extension.student)
                .bind(extension.deadline)
                .bind(&extension.given_by)
                .bind(extension.given_at)
                .bind(assignment.course)
                .execute(self.connection())
                .await?;
        }
        Ok(())
    }
}
