//! The roster of a course, and the links by which its students join.

use labyrinth_arena::course::Student;
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, FromRow, Row};

use super::accounts::{Account, DELETED};
use super::courses::Course;
use super::{Change, Outcome, Store};
use crate::error::Result;
use crate::ids::{AccountId, CourseId, StudentId};
use crate::life::{Enrolment, Refusal};
use crate::secret::sha256;

/// One row of a roster. Only staff may see `details`.
#[derive(Clone)]
pub(crate) struct Enrolled {
    pub id: StudentId,
    pub details: Student,
    /// None until the student has joined, like the name.
    pub account: Option<AccountId>,
    pub account_name: Option<String>,
    pub is_account_deleted: bool,
    /// The hash of the link that is not used yet.
    link: Option<String>,
}

/// The secret from which the sign-up links of one request follow. It is never stored.
#[derive(Clone, Copy)]
pub(crate) struct LinkBatch<'a>(pub &'a str);

impl LinkBatch<'_> {
    fn token(self, student: StudentId) -> String {
        sha256(format!("{}:{student}", self.0))[..32].to_owned()
    }

    /// The secret of the student's link, if that is of this batch and still works.
    pub fn token_of(self, student: &Enrolled) -> Option<String> {
        Some(self.token(student.id)).filter(|token| student.link == Some(sha256(token)))
    }
}

impl FromRow<'_, AnyRow> for Enrolled {
    fn from_row(row: &AnyRow) -> sqlx::Result<Self> {
        Ok(Self {
            id: row.try_get("id")?,
            details: super::json(row, "details")?,
            account: row.try_get("account")?,
            account_name: row.try_get("name")?,
            is_account_deleted: row.try_get::<Option<String>, _>("password_hash")?.as_deref()
                == Some(DELETED),
            link: row.try_get("link")?,
        })
    }
}

pub(super) async fn places_of(connection: &mut AnyConnection, account: AccountId) -> Result<Vec<Enrolment>> {
    let select = sqlx::query_as("SELECT course, id AS student FROM students WHERE account = $1");
    Ok(select.bind(account).fetch_all(connection).await?)
}

pub(super) async fn of_course(connection: &mut AnyConnection, course: CourseId) -> Result<Vec<Enrolled>> {
    let select = "SELECT s.id, details, link, account, name, password_hash
        FROM students s LEFT JOIN accounts a ON a.id = account WHERE course = $1 ORDER BY s.id";
    Ok(sqlx::query_as(select).bind(course).fetch_all(connection).await?)
}

impl Store {
    /// In the order in which they were imported.
    pub async fn students(&self, course: CourseId) -> Result<Vec<Enrolled>> {
        of_course(&mut *self.pool.acquire().await?, course).await
    }

    /// The account's place in each course in which it is a student.
    pub async fn enrolments(&self, account: AccountId) -> Result<Vec<Enrolment>> {
        places_of(&mut *self.pool.acquire().await?, account).await
    }

    /// Adds the students who are new, each with a link of `batch`, and updates the details of the
    /// others. Nobody is removed.
    pub async fn import_students(
        &self,
        course: CourseId,
        roster: Vec<Student>,
        batch: LinkBatch<'_>,
    ) -> Outcome {
        let mut change = self.change().await?;
        let mut known = of_course(change.connection(), course).await?;
        for student in roster {
            let statement = match find_again(&known, &student) {
                Err(refusal) => return Ok(Err(refusal)),
                Ok(Some(index)) => {
                    let Enrolled { id, details, .. } = known.remove(index);
                    let update = sqlx::query("UPDATE students SET details = $2 WHERE id = $1").bind(id);
                    update.bind(serde_json::to_string(&with_earlier_ids(student, details))?)
                }
                Ok(None) => {
                    let id = StudentId(change.next_id("students").await?);
                    let insert = sqlx::query(
                        "INSERT INTO students (id, course, details, link) VALUES ($1, $2, $3, $4)",
                    );
                    let insert = insert.bind(id).bind(course).bind(serde_json::to_string(&student)?);
                    insert.bind(sha256(batch.token(id)))
                }
            };
            statement.execute(change.connection()).await?;
        }
        change.commit().await.map(Ok)
    }

    /// Gives `student` a link of `batch` in place of any link or account. Without one, it does so for
    /// all who have not joined.
    pub async fn renew_links(
        &self,
        course: CourseId,
        student: Option<StudentId>,
        batch: LinkBatch<'_>,
    ) -> Result<()> {
        let mut change = self.change().await?;
        for enrolled in of_course(change.connection(), course).await? {
            if student.map_or(enrolled.account.is_none(), |id| id == enrolled.id) {
                let update = sqlx::query("UPDATE students SET link = $2, account = NULL WHERE id = $1");
                update
                    .bind(enrolled.id)
                    .bind(sha256(batch.token(enrolled.id)))
                    .execute(change.connection())
                    .await?;
            }
        }
        change.commit().await
    }

    /// The account and what it handed in stay.
    pub async fn remove_student(&self, course: CourseId, student: StudentId) -> Result<()> {
        let mut change = self.change().await?;
        let delete = sqlx::query("DELETE FROM students WHERE course = $1 AND id = $2");
        delete.bind(course).bind(student).execute(change.connection()).await?;
        self.commit_deletion(change).await
    }

    /// None if the link is unknown or used.
    pub async fn course_of_link(&self, token: &str) -> Result<Option<Course>> {
        let select = "SELECT * FROM courses WHERE id IN (SELECT course FROM students WHERE link = $1)";
        Ok(sqlx::query_as(select).bind(sha256(token)).fetch_optional(&self.pool).await?)
    }
}

impl Change {
    /// Makes `account` the student whose link this is, and uses the link up.
    pub async fn join_course(&mut self, course: CourseId, token: &str, account: &Account) -> Outcome {
        if places_of(self.connection(), account.id).await?.iter().any(|place| place.course == course) {
            return Ok(Err(Refusal::AlreadyJoined));
        }
        let select = sqlx::query("SELECT course FROM assistants WHERE course = $1 AND account = $2");
        let is_assistant =
            select.bind(course).bind(account.id).fetch_optional(self.connection()).await?.is_some();
        if account.is_organiser || is_assistant {
            return Ok(Err(Refusal::StudentAndStaff));
        }
        let update =
            sqlx::query("UPDATE students SET link = NULL, account = $3 WHERE course = $1 AND link = $2");
        let updated =
            update.bind(course).bind(sha256(token)).bind(account.id).execute(self.connection()).await?;
        Ok(if updated.rows_affected() == 1 { Ok(()) } else { Err(Refusal::Gone) })
    }
}

/// The index of `student` among `known`. The first kind of ID that both have decides, and without
/// one the name does. Moodle's ID only tells namesakes apart, since each assignment has other ones.
fn find_again(known: &[Enrolled], student: &Student) -> Result<Option<usize>, Refusal> {
    let mut namesakes = Vec::new();
    for (index, Enrolled { details, .. }) in known.iter().enumerate() {
        let ids = [
            (&details.canvas_id, &student.canvas_id),
            (&details.id, &student.id),
            (&details.email, &student.email),
        ];
        match ids.into_iter().find_map(|(old, new)| old.as_ref().zip(new.as_ref())) {
            Some((old, new)) if old.eq_ignore_ascii_case(new) => return Ok(Some(index)),
            None if details.name == student.name => namesakes.push(index),
            _ => {}
        }
    }
    if namesakes.len() <= 1 {
        return Ok(namesakes.pop());
    }
    namesakes
        .retain(|&index| student.moodle_id.is_some() && known[index].details.moodle_id == student.moodle_id);
    namesakes.pop().map(Some).ok_or(Refusal::Namesakes)
}

/// So that a roster from one platform does not take away what another's grade book needs.
fn with_earlier_ids(new: Student, old: Student) -> Student {
    Student {
        id: new.id.or(old.id),
        email: new.email.or(old.email),
        canvas_id: new.canvas_id.or(old.canvas_id),
        moodle_id: new.moodle_id.or(old.moodle_id),
        ..new
    }
}
