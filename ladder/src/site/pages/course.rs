//! A course's page, which is for its staff, and what the organiser does there.

use askama::Template;
use axum::Router;
use axum::extract::Path;
use axum::middleware::from_fn;
use axum::response::Response;
use axum::routing::{get, post};
use labyrinth_rules::Role;
use serde::Deserialize;

use super::notice::Notices;
use super::season::{SeasonForm, checked_name};
use super::terms::{TermsForm, games_of_file};
use super::{Frame, assignment, render, roster};
use crate::clock;
use crate::error::blocking;
use crate::ids::CourseId;
use crate::life::Season;
use crate::site::access::course_for_staff;
use crate::site::error::{SiteError, SiteResult};
use crate::site::file_form::{self, FileForm};
use crate::site::visitor::{self, Posted};
use crate::site::{App, AppState, Routes};
use crate::store::accounts::Account;
use crate::store::assignments::NewAssignment;
use crate::store::courses::Course;
use crate::store::students::Enrolled;

pub(super) fn routes() -> Routes {
    Router::new()
        .route("/courses", post(create))
        .route("/courses/{id}/rename", post(rename))
        .route("/courses/{id}/delete", post(delete))
        .route("/courses/{id}/assistants", post(add_assistant))
        .route("/courses/{id}/assistants/{name}/remove", post(remove_assistant))
        .route("/courses/{id}/assignments", post(open_assignment).layer(file_form::body_limit()))
        .route("/courses/{id}/roster", post(roster::import).layer(file_form::body_limit()))
        .route("/courses/{id}/links", post(roster::renew_links))
        .route("/courses/{id}/links.csv", post(roster::download_links))
        .route("/courses/{id}/students/{student}/link", post(roster::renew_link))
        .route("/courses/{id}/students/{student}/remove", post(roster::remove_student))
        .route("/seasons/{id}/marking", post(assignment::set_marking))
        .route_layer(from_fn(visitor::require_organiser))
        // These check for themselves who is asking.
        .route("/courses/{id}", get(show))
        .route("/seasons/{id}/students/{student}", get(assignment::show_student))
        .route("/seasons/{id}/students/{student}/extension", post(assignment::extend))
        .route("/seasons/{id}/students/{student}/extension/end", post(assignment::end_extension))
        .route("/join/{token}", get(roster::join_form).post(roster::join))
}

#[derive(Template)]
#[template(path = "course.html")]
struct CoursePage {
    frame: Frame,
    details: Details,
    typed: Typed,
}

struct Details {
    course: Course,
    assignments: Vec<Season>,
    students: Vec<Enrolled>,
    assistants: Vec<Account>,
    stamp: String,
    now: i64,
}

/// What was typed into the forms of the page.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Typed {
    #[serde(flatten)]
    season: SeasonForm,
    #[serde(flatten)]
    terms: TermsForm,
    assistant: String,
}

impl Details {
    async fn read(app: &App, course: Course) -> SiteResult<Self> {
        let mut assignments = app.store.seasons().await?;
        assignments.retain(|season| season.course() == Some(course.id));
        let stamp = app.once.stamp().clone();
        Ok(Self {
            assignments,
            students: app.store.students(course.id).await?,
            assistants: app.store.assistants(course.id).await?,
            stamp,
            now: clock::now(),
            course,
        })
    }
}

async fn show(app: AppState, frame: Frame, Path(id): Path<CourseId>) -> SiteResult<Response> {
    let course = course_for_staff(&app, &frame.visitor, id).await?;
    render(CoursePage { frame, details: Details::read(&app, course).await?, typed: Typed::default() })
}

/// The page again, with the reason why one of its forms was refused.
pub(super) async fn refuse(
    app: &App,
    frame: Frame,
    course: Course,
    typed: Typed,
    error: SiteError,
) -> SiteResult<Response> {
    let details = Details::read(app, course).await?;
    frame.refuse(error, |frame| CoursePage { frame, details, typed })
}

#[derive(Deserialize)]
struct Named {
    course: String,
}

async fn create(app: AppState, notices: Notices, Posted(form): Posted<Named>) -> SiteResult<Response> {
    let id = app.store.create_course(checked_name(&form.course)?).await?;
    notices.done(&format!("/courses/{id}"), "The course is open. Import its roster next.").await
}

async fn rename(
    app: AppState,
    notices: Notices,
    Path(id): Path<CourseId>,
    Posted(form): Posted<Named>,
) -> SiteResult<Response> {
    app.store.rename_course(id, checked_name(&form.course)?).await?;
    notices.done(&format!("/courses/{id}"), "The course is renamed.").await
}

async fn delete(
    app: AppState,
    notices: Notices,
    Path(id): Path<CourseId>,
    _: Posted,
) -> SiteResult<Response> {
    app.store.delete_course(id).await?;
    app.live.catch_up().await;
    notices.done("/seasons", "The course is deleted.").await
}

async fn add_assistant(
    app: AppState,
    frame: Frame,
    notices: Notices,
    Path(id): Path<CourseId>,
    Posted(typed): Posted<Typed>,
) -> SiteResult<Response> {
    let course = course_for_staff(&app, &frame.visitor, id).await?;
    let error =
        match app.store.account_named(typed.assistant.trim()).await?.filter(|found| !found.is_deleted()) {
            None => SiteError::invalid("No account has that name. Ask the assistant to sign up first."),
            Some(account) => match app.store.add_assistant(id, account.id).await? {
                Ok(()) => {
                    return notices
                        .done(&format!("/courses/{id}"), format!("{} is an assistant now.", account.name))
                        .await;
                }
                Err(refusal) => SiteError::invalid(refusal),
            },
        };
    refuse(&app, frame, course, typed, error).await
}

async fn remove_assistant(
    app: AppState,
    notices: Notices,
    Path((id, name)): Path<(CourseId, String)>,
    _: Posted,
) -> SiteResult<Response> {
    let account = app.store.account_named(&name).await?.ok_or(SiteError::NotFound)?;
    app.store.remove_assistant(id, account.id).await?;
    notices.done(&format!("/courses/{id}"), format!("{} is no longer an assistant.", account.name)).await
}

async fn open_assignment(
    app: AppState,
    frame: Frame,
    notices: Notices,
    Path(id): Path<CourseId>,
    FileForm(typed, file): FileForm<Typed>,
) -> SiteResult<Response> {
    let (course, rules) = (course_for_staff(&app, &frame.visitor, id).await?, app.settings.rules);
    let checked = async {
        Ok(NewAssignment {
            course: id,
            name: typed.season.name()?.to_owned(),
            deadline: typed.season.deadline()?,
            terms: typed.terms.terms(&app.settings, file.is_some())?,
            maze_file: blocking(move || file.map(|file| games_of_file(&file, rules)).transpose()).await??,
        })
    };
    let season = match checked.await {
        Ok(new) => app.store.create_assignment(&new, rules).await?,
        Err(error) => return refuse(&app, frame, course, typed, error).await,
    };
    app.live.catch_up().await;
    notices.done(&format!("/seasons/{season}"), "The assignment is open.").await
}
