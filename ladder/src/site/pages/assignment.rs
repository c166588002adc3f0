//! What a season's page shows of an assignment, and each student's page in it.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use labyrinth_arena::course::Status;
use labyrinth_rules::Role;

use super::notice::Notices;
use super::season::{self, SeasonForm};
use super::terms::MarkingForm;
use super::{Frame, render};
use crate::clock;
use crate::grades::{Grades, StudentGrades};
use crate::ids::{SeasonId, StudentId};
use crate::life::{Extension, Season, State, Submission, Terms};
use crate::site::access::{Access, season_for_staff};
use crate::site::error::{SiteError, SiteResult};
use crate::site::status::with_states;
use crate::site::visitor::{Member, Posted};
use crate::site::{App, AppState};
use crate::store::courses::Course;
use crate::store::seasons::SeasonAction;

/// An assignment as one reader may see it.
pub(super) struct AssignmentView {
    pub course: Course,
    pub terms: Terms,
    /// Everyone's for staff, and otherwise one student's.
    pub grades: Grades,
    /// If it is about one student: what that student has handed in.
    pub hand_ins: Vec<(Submission, State)>,
    pub now: i64,
}

impl AssignmentView {
    /// None for a season that is no assignment.
    pub async fn read(app: &App, season: &Season, access: Access) -> SiteResult<Option<Self>> {
        let Some(assignment) = &season.assignment else { return Ok(None) };
        let course = app.store.course(assignment.course).await?.ok_or(SiteError::NotFound)?;
        let mut students = app.store.students(course.id).await?;
        students.retain(|student| access == Access::Staff || access == Access::Student(student.id));
        let grades = Grades::read(&app.store, season, assignment, students).await?;
        let hand_ins = match (access, grades.students.first()) {
            (Access::Student(_), Some(own)) => with_states(app, own.hand_ins.clone()).await?,
            _ => Vec::new(),
        };
        Ok(Some(Self { course, terms: assignment.terms.clone(), grades, hand_ins, now: clock::now() }))
    }

    pub fn out_of(&self) -> f64 {
        self.terms.marking.scale.out_of
    }
}

#[derive(Template)]
#[template(path = "student.html")]
struct StudentPage<'a> {
    frame: Frame,
    season: &'a Season,
    view: &'a AssignmentView,
    own: &'a StudentGrades,
    typed: SeasonForm,
}

pub(super) async fn show_student(
    app: AppState,
    frame: Frame,
    Path((id, student)): Path<(SeasonId, StudentId)>,
) -> SiteResult<Response> {
    let season = season_for_staff(&app, &frame.visitor, id).await?;
    let view = view_of(&app, &season, student).await?;
    let own = &view.grades.students[0];
    render(StudentPage { frame, season: &season, view: &view, own, typed: SeasonForm::default() })
}

/// Its grades have exactly that student.
async fn view_of(app: &App, season: &Season, student: StudentId) -> SiteResult<AssignmentView> {
    let view = AssignmentView::read(app, season, Access::Student(student)).await?;
    view.filter(|view| !view.grades.students.is_empty()).ok_or(SiteError::NotFound)
}

pub(super) async fn extend(
    app: AppState,
    frame: Frame,
    notices: Notices,
    Member(account): Member,
    Path((id, student)): Path<(SeasonId, StudentId)>,
    Posted(typed): Posted<SeasonForm>,
) -> SiteResult<Response> {
    let season = season_for_staff(&app, &frame.visitor, id).await?;
    let view = view_of(&app, &season, student).await?;
    let given = async {
        let deadline = typed.any_deadline()?;
        let action = SeasonAction::Extend(Extension {
            student,
            deadline,
            given_by: account.name,
            given_at: clock::now(),
        });
        app.store.change_season(id, action.clone()).await?.map_err(SiteError::invalid)?;
        Ok(action)
    };
    match given.await {
        Ok(action) => season::tell(&notices, id, &action, Ok(())).await,
        Err(error) => {
            let own = &view.grades.students[0];
            frame.refuse(error, |frame| StudentPage { frame, season: &season, view: &view, own, typed })
        }
    }
}

pub(super) async fn end_extension(
    app: AppState,
    frame: Frame,
    notices: Notices,
    Path((id, student)): Path<(SeasonId, StudentId)>,
    _: Posted,
) -> SiteResult<Response> {
    season_for_staff(&app, &frame.visitor, id).await?;
    season::act(&app, &notices, id, &SeasonAction::EndExtension(student)).await
}

pub(super) async fn set_marking(
    app: AppState,
    frame: Frame,
    notices: Notices,
    Path(id): Path<SeasonId>,
    Posted(typed): Posted<MarkingForm>,
) -> SiteResult<Response> {
    let board = season_for_staff(&app, &frame.visitor, id).await?.board;
    match typed.marking(app.store.board(board).await?.rules) {
        Ok(marking) => season::act(&app, &notices, id, &SeasonAction::SetMarking(marking)).await,
        Err(error) => season::refuse(&app, frame, id, SeasonForm::default(), Some(typed), error).await,
    }
}
