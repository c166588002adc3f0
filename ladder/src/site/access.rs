//! Who may see a course and its assignments. To everyone else they do not exist.

use super::App;
use super::error::{SiteError, SiteResult};
use super::visitor::Visitor;
use crate::ids::{CourseId, SeasonId, StudentId};
use crate::life::{Enrolment, Season};
use crate::store::accounts::Account;
use crate::store::courses::Course;

/// What a visitor is to a season.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// The organiser, or an assistant of its course.
    Staff,
    Student(StudentId),
    /// Anyone, for a season that is no assignment.
    Onlooker,
}

/// A visitor's places in all courses.
#[derive(Default)]
pub(super) struct Places {
    is_organiser: bool,
    /// Those in which the visitor is staff.
    pub courses: Vec<Course>,
    enrolments: Vec<Enrolment>,
}

impl Places {
    pub async fn of(app: &App, account: Option<&Account>) -> SiteResult<Self> {
        let Some(account) = account else { return Ok(Self::default()) };
        Ok(Self {
            is_organiser: account.is_organiser,
            courses: app.store.courses_of_staff(account).await?,
            enrolments: app.store.enrolments(account.id).await?,
        })
    }

    pub fn access(&self, season: &Season) -> Option<Access> {
        match season.course() {
            _ if self.is_organiser => Some(Access::Staff),
            None => Some(Access::Onlooker),
            Some(id) if self.courses.iter().any(|course| course.id == id) => Some(Access::Staff),
            Some(_) => Enrolment::student_in(&self.enrolments, season).map(Access::Student),
        }
    }
}

pub(super) async fn visible_season(
    app: &App,
    visitor: &Visitor,
    id: SeasonId,
) -> SiteResult<(Season, Access)> {
    let season = app.store.season(id).await?.ok_or(SiteError::NotFound)?;
    match Places::of(app, visitor.account.as_ref()).await?.access(&season) {
        Some(access) => Ok((season, access)),
        None if visitor.account.is_none() => Err(SiteError::SignInNeeded),
        None => Err(SiteError::NotFound),
    }
}

pub(super) async fn season_for_staff(app: &App, visitor: &Visitor, id: SeasonId) -> SiteResult<Season> {
    match visible_season(app, visitor, id).await? {
        (season, Access::Staff) => Ok(season),
        _ if visitor.account.is_none() => Err(SiteError::SignInNeeded),
        _ => Err(SiteError::Forbidden("This is for staff only. Your own result is on the season's page.")),
    }
}

pub(super) async fn course_for_staff(app: &App, visitor: &Visitor, id: CourseId) -> SiteResult<Course> {
    let account = visitor.account.as_ref().ok_or(SiteError::SignInNeeded)?;
    app.store
        .courses_of_staff(account)
        .await?
        .into_iter()
        .find(|course| course.id == id)
        .ok_or(SiteError::NotFound)
}

/// Whether the account may read all code and logs of a submission that is for `season`, or for the open ladder.
pub(super) async fn is_staff_for(app: &App, account: &Account, season: Option<SeasonId>) -> SiteResult<bool> {
    let Some(id) = season else { return Ok(account.is_organiser) };
    let Some(season) = app.store.season(id).await? else { return Ok(false) };
    Ok(Places::of(app, Some(account)).await?.access(&season) == Some(Access::Staff))
}
