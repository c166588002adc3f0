//! A course's roster: its import, the sign-up links, and joining by one.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use labyrinth_arena::course::{Roster, RosterColumns, Student, csv_text};
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::course::{self, Typed};
use super::notice::Notices;
use super::{Frame, render, sign_in};
use crate::error::{Context, blocking};
use crate::ids::{CourseId, StudentId};
use crate::secret::{self, sha256};
use crate::site::access::course_for_staff;
use crate::site::accounts::{self, Credentials};
use crate::site::error::{SiteError, SiteResult};
use crate::site::file_form::FileForm;
use crate::site::once::Stamped;
use crate::site::visitor::{AuthSession, Posted};
use crate::site::{App, AppState, export};
use crate::store::courses::Course;
use crate::store::students::LinkBatch;

const MAX_STUDENTS: usize = 2000;
/// Without it, Excel reads a name that is not in ASCII wrongly.
const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Template)]
#[template(path = "links.html")]
struct LinksPage {
    frame: Frame,
    course: Course,
    batch: String,
    links: Vec<(Student, String)>,
}

/// Each student whose link is of `batch`, with that link.
async fn links(
    app: &App,
    frame: &Frame,
    course: CourseId,
    batch: &str,
) -> SiteResult<Vec<(Student, String)>> {
    let mut links = Vec::new();
    for student in app.store.students(course).await? {
        if let Some(token) = LinkBatch(batch).token_of(&student) {
            links.push((student.details, format!("{}/join/{token}", frame.site_url)));
        }
    }
    Ok(links)
}

async fn show_links(app: &App, frame: Frame, course: Course, batch: String) -> SiteResult<Response> {
    let links = links(app, &frame, course.id, &batch).await?;
    render(LinksPage { frame, course, batch, links })
}

fn read_students(file: &[u8]) -> SiteResult<Vec<Student>> {
    let roster = Roster::read(file, &RosterColumns::default())
        .map_err(|error| SiteError::Invalid(format!("The roster can't be read: {error}")))?;
    if roster.rows.len() > MAX_STUDENTS {
        return Err(SiteError::Invalid(format!(
            "A roster can have {MAX_STUDENTS} students. Split the course."
        )));
    }
    let mut lines = FxHashMap::default();
    for row in &roster.rows {
        if let Some(earlier) = row.student.identifier().and_then(|id| lines.insert(id, row.line)) {
            let line = row.line;
            return Err(SiteError::Invalid(format!(
                "Lines {earlier} and {line} have the same ID. Leave one out."
            )));
        }
    }
    Ok(roster.rows.into_iter().map(|row| row.student).collect())
}

pub(super) async fn import(
    app: AppState,
    frame: Frame,
    Path(id): Path<CourseId>,
    FileForm(form, file): FileForm<Stamped>,
) -> SiteResult<Response> {
    let (course, file) = (course_for_staff(&app, &frame.visitor, id).await?, file.unwrap_or_default());
    // Another file is another request, even from the same form.
    let request = format!("{} {}", frame.path, sha256(&file));
    let import = async {
        let (students, batch) = (blocking(move || read_students(&file)).await??, secret::token());
        app.store.import_students(id, students, LinkBatch(&batch)).await?.map_err(SiteError::invalid)?;
        SiteResult::Ok(batch)
    };
    match app.once.answer(&frame.visitor, &request, form, import).await {
        Ok(batch) => show_links(&app, frame, course, batch).await,
        Err(error) => course::refuse(&app, frame, course, Typed::default(), error).await,
    }
}

pub(super) async fn renew_links(
    app: AppState,
    frame: Frame,
    Path(id): Path<CourseId>,
    Posted(form): Posted<Stamped>,
) -> SiteResult<Response> {
    renew(&app, frame, id, None, form).await
}

pub(super) async fn renew_link(
    app: AppState,
    frame: Frame,
    Path((id, student)): Path<(CourseId, StudentId)>,
    Posted(form): Posted<Stamped>,
) -> SiteResult<Response> {
    renew(&app, frame, id, Some(student), form).await
}

async fn renew(
    app: &App,
    frame: Frame,
    id: CourseId,
    student: Option<StudentId>,
    form: Stamped,
) -> SiteResult<Response> {
    let (course, batch) = (course_for_staff(app, &frame.visitor, id).await?, secret::token());
    let make = async { app.store.renew_links(id, student, LinkBatch(&batch)).await.map(|()| batch.clone()) };
    let batch = app.once.answer(&frame.visitor, &frame.path, form, make).await?;
    show_links(app, frame, course, batch).await
}

#[derive(Deserialize)]
pub(super) struct Batch {
    batch: String,
}

pub(super) async fn download_links(
    app: AppState,
    frame: Frame,
    Path(id): Path<CourseId>,
    Posted(Batch { batch }): Posted<Batch>,
) -> SiteResult<Response> {
    let failed = "can't write the links";
    let mut csv = csv::Writer::from_writer(Vec::from(BYTE_ORDER_MARK));
    csv.write_record(["name", "id", "email", "link"]).context(failed)?;
    for (student, link) in links(&app, &frame, id, &batch).await? {
        let cells =
            [Some(student.name.as_str()), super::school_id(&student), student.email.as_deref(), Some(&link)];
        csv.write_record(cells.map(|cell| csv_text(cell.unwrap_or_default()))).context(failed)?;
    }
    Ok(export::download(&format!("course-{id}-links.csv"), export::CSV, csv.into_inner().context(failed)?))
}

pub(super) async fn remove_student(
    app: AppState,
    notices: Notices,
    Path((id, student)): Path<(CourseId, StudentId)>,
    _: Posted,
) -> SiteResult<Response> {
    app.store.remove_student(id, student).await?;
    notices.done(&format!("/courses/{id}"), "The student is removed from the course.").await
}

/// It does not name the student, since a link can reach the wrong person.
#[derive(Template)]
#[template(path = "join.html")]
struct JoinPage {
    frame: Frame,
    course: Course,
    name: String,
}

pub(super) async fn join_form(
    app: AppState,
    frame: Frame,
    Path(token): Path<String>,
) -> SiteResult<Response> {
    let course = app.store.course_of_link(&token).await?.ok_or(SiteError::ExpiredLink)?;
    render(JoinPage { frame, course, name: String::new() })
}

/// A visitor who is signed in sends neither.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct JoinForm {
    name: String,
    password: String,
}

pub(super) async fn join(
    app: AppState,
    auth: AuthSession,
    frame: Frame,
    notices: Notices,
    Path(token): Path<String>,
    Posted(JoinForm { name, password }): Posted<JoinForm>,
) -> SiteResult<Response> {
    let course = app.store.course_of_link(&token).await?.ok_or(SiteError::ExpiredLink)?;
    let credentials = Credentials { name: name.clone(), password, ..Credentials::default() };
    match accounts::join(&app, course.id, &token, frame.visitor.account.clone(), credentials).await {
        Ok(account) if frame.visitor.account.is_none() => sign_in::start_session(&auth, &account).await?,
        Ok(_) => {}
        Err(error) => return frame.refuse(error, |frame| JoinPage { frame, course, name }),
    }
    notices.done("/seasons", format!("You have joined “{}”. Its assignments appear here.", course.name)).await
}
