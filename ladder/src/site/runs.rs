//! The routes of practice runs, for the editor and for programs alike.

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Path, Query, Request};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use labyrinth_arena::source::only_role;
use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::api::Archive;
use super::error::{ErrorBody, SiteError, SiteResult};
use super::submit::NewSubmission;
use super::visitor::{Member, Visitor};
use super::{App, AppState};
use crate::error::blocking;
use crate::ids::RunId;
use crate::runs::{BuiltinScore, Report};
use crate::store::accounts::Account;
use crate::store::runs::StoredRun;

#[derive(Deserialize)]
pub(super) struct Choice {
    role: Option<Role>,
}

#[derive(Serialize, ToSchema)]
struct NewRun {
    id: RunId,
}

/// `failed` means that it has an `error`. It may still have figures.
#[derive(Clone, Copy, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum RunState {
    Queued,
    Running,
    Done,
    Failed,
}

#[derive(Serialize, ToSchema)]
pub(super) struct RunStatus {
    id: RunId,
    role: Role,
    state: RunState,
    /// Whether nothing is left to wait for. Until then the figures are empty.
    is_over: bool,
    /// What it waits for, if that is not plain.
    note: Option<&'static str>,
    #[serde(flatten)]
    report: Report,
    /// The built-ins of the same role in the same games, the best first.
    builtins: Vec<BuiltinScore>,
}

/// Start a practice run
///
/// With a token. Takes `{files}`, which maps each path to its text, or an archive as for a submission. Returns `{id}`.
/// A run plays a few games against each house opponent, always the same ones, and changes no rank.
/// For code with both roles, `?role=daedalus` chooses that one.
#[utoipa::path(post, path = "/api/v1/runs", operation_id = "create_run", security(("token" = [])),
    params(("role" = Option<Role>, Query)),
    request_body(content(
        (NewSubmission = "application/json"), (Archive = "application/zip"), (Archive = "application/gzip"),
    )),
    responses(
        (status = 201, description = "It is queued", body = NewRun),
        (status = 400, description = "The files or the archive are refused", body = ErrorBody),
        (status = 401, description = "The token is missing or unknown", body = ErrorBody),
        (status = 413, description = "The code is too large", body = ErrorBody),
        (status = 429, description = "Too many runs, in an hour or at once: see Retry-After", body = ErrorBody),
    ),
)]
pub(super) async fn create(
    app: AppState,
    visitor: Visitor,
    Member(account): Member,
    choice: Result<Query<Choice>, QueryRejection>,
    request: Request,
) -> SiteResult<impl IntoResponse> {
    let chosen = choice.map_err(|_| SiteError::invalid("The role must be icarus or daedalus."))?.role;
    let archive = NewSubmission::read(&app, request).await?.into_archive(&visitor)?;
    let (role, archive) = blocking(move || (chosen.or_else(|| only_role(&archive)), archive)).await?;
    let id = app.store.create_run(account.id, role.unwrap_or(Role::Icarus), archive).await?;
    let id = id.ok_or(SiteError::TooMany { what: "runs from your account at once", seconds: 2 })?;
    app.live.wake();
    Ok((StatusCode::CREATED, Json(NewRun { id })))
}

/// Read a practice run
///
/// With its owner's token. Ask until `is_over` is true. It then has the `mean` steps, the `change` since the last run
/// with a `verdict`, the same for each of the `opponents`, the `builtins` in the same games, where the `steps` went, the
/// `worst_game`, any `error` with its `file` and `line`, `warnings` and the `log`. An account's last 20 runs are kept.
#[utoipa::path(get, path = "/api/v1/runs/{id}", operation_id = "run", params(("id" = i64, Path)), security(("token" = [])), responses(
    (status = 200, description = "Its state and its figures", body = RunStatus),
    (status = 404, description = "It does not exist, or is not yours", body = ErrorBody),
))]
pub(super) async fn show(
    app: AppState,
    Member(account): Member,
    Path(id): Path<RunId>,
) -> SiteResult<Json<RunStatus>> {
    let StoredRun { role, has_begun, report, .. } = own_run(&app, &account, id).await?;
    let (is_over, has_workers) = (report.is_some(), app.live.activity().has_workers);
    let state = match &report {
        Some(Report { error: Some(_), .. }) => RunState::Failed,
        Some(_) => RunState::Done,
        None if has_begun && has_workers => RunState::Running,
        None => RunState::Queued,
    };
    let note = (!is_over && !has_workers)
        .then_some("No worker is running. It goes on when the organiser starts one.");
    let report = report.unwrap_or_default();
    let builtins = if report.mean.is_some() { app.builtin_scores.of(role).await } else { Vec::new() };
    Ok(Json(RunStatus { id, role, state, is_over, note, report, builtins }))
}

pub(super) async fn own_run(app: &App, account: &Account, id: RunId) -> SiteResult<StoredRun> {
    app.store.run(id).await?.filter(|run| run.account == account.id).ok_or(SiteError::NotFound)
}
