//! Submitting, and following a submission.

use askama::Template;
use axum::extract::{Path, Request};
use axum::response::{IntoResponse, Redirect, Response};

use super::{Frame, render};
use crate::ids::SubmissionId;
use crate::site::api::SubmissionStatus;
use crate::site::error::{SiteError, SiteResult};
use crate::site::submit::{NewSubmission, visible_submission};
use crate::site::visitor::Member;
use crate::site::{AppState, export};
use crate::source::archive::Format;
use crate::store::results::RankedLog;
use crate::store::submissions::{Submission, SubmissionState};

#[derive(Template)]
#[template(path = "submit.html")]
struct Form {
    frame: Frame,
    new: NewSubmission,
}

pub(super) async fn form(frame: Frame, _: Member) -> SiteResult<Response> {
    render(Form { frame, new: NewSubmission::default() })
}

pub(super) async fn create(app: AppState, frame: Frame, request: Request) -> SiteResult<Response> {
    let mut new = NewSubmission::read(&app, request).await?;
    match new.store(&app, &frame.visitor).await {
        Ok(id) => Ok(Redirect::to(&format!("/submissions/{id}")).into_response()),
        Err(error) => frame.refuse(error, |frame| Form { frame, new }),
    }
}

#[derive(Template)]
#[template(path = "submission.html")]
struct SubmissionPage {
    frame: Frame,
    submission: Submission,
    status: SubmissionStatus,
    log: String,
    /// Only for the organiser, since a bot can print the secret mazes.
    ranked_logs: Vec<RankedLog>,
}

impl SubmissionPage {
    fn stages(&self) -> Vec<SubmissionState> {
        match self.submission.state {
            SubmissionState::Failed => vec![SubmissionState::Failed],
            _ => vec![
                SubmissionState::Queued,
                SubmissionState::Building,
                SubmissionState::Checking,
                SubmissionState::Playing,
                SubmissionState::Ranked,
            ],
        }
    }
}

pub(super) async fn show(
    app: AppState,
    frame: Frame,
    Member(account): Member,
    Path(id): Path<SubmissionId>,
) -> SiteResult<Response> {
    let submission = visible_submission(&app, &account, id).await?;
    let status = SubmissionStatus::of(&app, &submission).await?;
    let log = app.store.submission_log(id).await?;
    let ranked_logs = if account.is_organiser { app.store.ranked_logs(id).await? } else { Vec::new() };
    render(SubmissionPage { frame, submission, status, log, ranked_logs })
}

pub(super) async fn code(
    app: AppState,
    Member(account): Member,
    Path(id): Path<SubmissionId>,
) -> SiteResult<Response> {
    let submission = visible_submission(&app, &account, id).await?;
    let hash = submission.source.ok_or(SiteError::NotFound)?;
    let archive = app.store.source(&hash).await?.ok_or(SiteError::NotFound)?;
    let extension = Format::of(&archive).map_err(SiteError::Invalid)?.extension();
    let name = format!("{}-{id}.{extension}", submission.account_name);
    Ok(export::download(&name, "application/octet-stream", archive))
}
