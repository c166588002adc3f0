//! Submitting, and following a submission.

use askama::Template;
use axum::extract::{Path, Query, Request};
use axum::response::{IntoResponse, Redirect, Response};
use labyrinth_rules::Role;
use serde::Deserialize;

use super::notice::Notices;
use super::{Frame, render};
use crate::ids::{SeasonId, SubmissionId};
use crate::life::{State, Submission};
use crate::site::access::is_staff_for;
use crate::site::error::{SiteError, SiteResult};
use crate::site::hand_in::Choice;
use crate::site::status::SubmissionStatus;
use crate::site::submit::{NewSubmission, make_room, visible_submission};
use crate::site::visitor::{Member, Posted};
use crate::site::{App, AppState, export};
use crate::store::results::RankedLog;

#[derive(Template)]
#[template(path = "submit.html")]
struct Form {
    frame: Frame,
    new: NewSubmission,
    /// The account's roles that the organiser has disabled.
    disabled: Vec<Role>,
    choice: Choice,
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    season: Option<SeasonId>,
}

async fn disabled_roles(app: &App, frame: &Frame) -> SiteResult<Vec<Role>> {
    let account = frame.visitor.account.as_ref().ok_or(SiteError::SignInNeeded)?;
    let decisions = app.store.decisions(account.id).await?;
    Ok(Role::BOTH.into_iter().filter(|&role| decisions[role].is_disabled).collect())
}

pub(super) async fn form(app: AppState, frame: Frame, Query(wanted): Query<Wanted>) -> SiteResult<Response> {
    let disabled = disabled_roles(&app, &frame).await?;
    let choice = Choice::new(&app, frame.visitor.account.as_ref(), wanted.season).await?;
    render(Form { frame, new: NewSubmission::default(), disabled, choice })
}

pub(super) async fn create(app: AppState, frame: Frame, request: Request) -> SiteResult<Response> {
    let (new, error) = match NewSubmission::read(&app, request).await {
        Ok(mut new) => match new.store(&app, &frame.visitor).await {
            Ok(id) => return Ok(Redirect::to(&format!("/submissions/{id}")).into_response()),
            Err(error) => (new, error),
        },
        Err(error) => (NewSubmission::default(), error),
    };
    let disabled = disabled_roles(&app, &frame).await?;
    let choice = Choice::new(&app, frame.visitor.account.as_ref(), new.season).await?;
    frame.refuse(error, |frame| Form { frame, new, disabled, choice })
}

/// Enters an earlier version again. Only its owner can.
pub(super) async fn go_back(
    app: AppState,
    notices: Notices,
    Member(account): Member,
    Path((id, role)): Path<(SubmissionId, Role)>,
    _: Posted,
) -> SiteResult<Response> {
    // It brings no new code, but new logs and replays.
    make_room(&app, &account, 0).await?;
    let earlier = app.store.submission(id).await?.filter(|found| found.account == account.id);
    let outcome = app.store.go_back(&earlier.ok_or(SiteError::NotFound)?, role).await?;
    app.live.catch_up().await;
    match outcome {
        Ok(new) => {
            let text = format!("The {} of submission {id} is entered again.", role.title());
            notices.done(&format!("/submissions/{new}"), text).await
        }
        Err(refusal) => notices.refused(&format!("/submissions/{id}"), refusal).await,
    }
}

#[derive(Template)]
#[template(path = "submission.html")]
struct SubmissionPage {
    frame: Frame,
    submission: Submission,
    status: SubmissionStatus,
    /// Its entries that are off the ladder.
    gone: Vec<(Role, State)>,
    log: String,
    /// Only for staff, since a bot can print the secret mazes.
    ranked_logs: Vec<RankedLog>,
}

impl SubmissionPage {
    fn stages(&self) -> Vec<State> {
        let last = self.status.state.max(if self.submission.season.is_some() {
            State::HandedIn
        } else {
            State::Ranked
        });
        match last {
            State::Ranked | State::Unranked => {
                vec![State::Queued, State::Building, State::Checking, State::Playing, last]
            }
            State::HandedIn => vec![State::Queued, State::Building, State::Checking, last],
            _ => vec![last],
        }
    }

    fn is_owner(&self) -> bool {
        self.frame.visitor.account.as_ref().is_some_and(|account| account.id == self.submission.account)
    }

    const fn can_run_again(&self) -> bool {
        matches!(
            self.status.state,
            State::Playing
                | State::Ranked
                | State::Unranked
                | State::HandedIn
                | State::Superseded
                | State::Failed
        )
    }
}

pub(super) async fn show(
    app: AppState,
    frame: Frame,
    Member(account): Member,
    Path(id): Path<SubmissionId>,
) -> SiteResult<Response> {
    let submission = visible_submission(&app, &account, id).await?;
    let entries = app.store.entries_of_submissions(&[id]).await?;
    let status = SubmissionStatus::of(&app, &submission, &entries);
    let published = app.live.published();
    let states = submission
        .newest_entries(&entries)
        .into_iter()
        .map(|entry| (entry.role, entry.state(published.place(entry))));
    let gone = states.filter(|&(_, state)| state >= State::Disabled).collect();
    let log = app.store.submission_log(id).await?;
    let is_staff = is_staff_for(&app, &account, submission.season).await?;
    let ranked_logs = if is_staff { app.store.ranked_logs(id).await? } else { Vec::new() };
    render(SubmissionPage { frame, submission, status, gone, log, ranked_logs })
}

pub(super) async fn code(
    app: AppState,
    Member(account): Member,
    Path(id): Path<SubmissionId>,
) -> SiteResult<Response> {
    let submission = visible_submission(&app, &account, id).await?;
    let hash = submission.source.ok_or(SiteError::NotFound)?;
    let archive = app.store.source(&hash).await?.ok_or(SiteError::NotFound)?;
    let extension =
        labyrinth_arena::source::ArchiveFormat::of(&archive).ok_or(SiteError::NotFound)?.extension();
    let name = format!("{}-{id}.{extension}", submission.account_name);
    Ok(export::download(&name, "application/octet-stream", archive))
}
