//! The JSON API under `/api/v1`, and its OpenAPI description.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{FromRequest, Path, Request};
use axum::http::{StatusCode, header};
use axum::middleware::from_fn_with_state;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router};

use serde::{Deserialize, Serialize};
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::{OpenApi, ToSchema};

use super::access::{Access, visible_season};
use super::accounts::{self, Credentials};
use super::error::{ErrorBody, SiteError, SiteResult};
use super::hand_in::{self, OpenAssignment};
use super::rate_limit::RateLimits;
use super::status::SubmissionStatus;
use super::submit::{self, NewSubmission, visible_submission};
use super::visitor::{self, Member, Visitor};
use super::{App, AppState, Routes, runs, upload};
use crate::ids::{SeasonId, SubmissionId};
use crate::standings::Row;

const JSON: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "application/json")];

pub(super) fn routes(app: &Arc<App>, limits: &RateLimits) -> Routes {
    let submit = post(create_submission).layer(submit::body_limit(&app.settings));
    let submit = submit.layer(from_fn_with_state(app.clone(), upload::receive));
    let run = post(runs::create).layer(submit::body_limit(&app.settings));
    let run = run.layer(from_fn_with_state(app.clone(), upload::receive));
    let routes = Router::new()
        .route("/standings", get(standings))
        .route("/seasons/{id}/standings", get(final_standings))
        .route_layer(from_fn_with_state(app.clone(), visitor::require_audience))
        .route("/accounts", post(create_account).route_layer(limits.sign_ups.clone()))
        .route("/tokens", post(create_token).route_layer(limits.sign_ins.clone()))
        .route("/runs", run.route_layer(limits.runs.clone()))
        .route("/runs/{id}", get(runs::show))
        .route("/submissions", submit.route_layer(limits.submissions.clone()))
        .route("/assignments", get(assignments))
        .route("/submissions/{id}", get(submission))
        .route("/submissions/{id}/log", get(submission_log))
        .route("/openapi.json", get(Json(description())));
    Router::new().nest("/api/v1", routes).route("/openapi.json", get(Json(description())))
}

pub(super) fn description() -> utoipa::openapi::OpenApi {
    #[derive(OpenApi)]
    #[openapi(
        info(
            title = "Labyrinth ladder",
            version = "1",
            description = "Try a bot in practice runs, submit it, and read the standings."
        ),
        paths(
            create_account,
            create_token,
            runs::create,
            runs::show,
            create_submission,
            submission,
            submission_log,
            assignments,
            standings,
            final_standings
        )
    )]
    struct Api;

    let mut api = Api::openapi();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    api.components.get_or_insert_default().add_security_scheme("token", bearer);
    api
}

/// Reads JSON whatever the content type is, so that a plain `curl -d` works.
impl<S: Send + Sync> FromRequest<S> for Credentials {
    type Rejection = SiteError;

    async fn from_request(request: Request, state: &S) -> SiteResult<Self> {
        serde_json::from_slice(&Bytes::from_request(request, state).await?).map_err(|error| {
            SiteError::Invalid(format!(r#"Send JSON like {{"name": "ada", "password": "…"}} ({error})."#))
        })
    }
}

#[derive(Serialize, ToSchema)]
struct NewAccount {
    name: String,
}

/// Sign up
///
/// Takes `{name, password}`, and `invitation_code` on a ladder that asks for one.
#[utoipa::path(post, path = "/api/v1/accounts", request_body = Credentials, responses(
    (status = 201, description = "The account exists now", body = NewAccount),
    (status = 400, description = "The name or the password is not allowed", body = ErrorBody),
    (status = 403, description = "The invitation code is missing or wrong", body = ErrorBody),
    (status = 409, description = "The name is taken", body = ErrorBody),
    (status = 429, description = "Too many sign-ups: see Retry-After", body = ErrorBody),
))]
async fn create_account(app: AppState, credentials: Credentials) -> SiteResult<impl IntoResponse> {
    let account = accounts::sign_up(&app, credentials).await?;
    Ok((StatusCode::CREATED, Json(NewAccount { name: account.name })))
}

#[derive(Serialize, ToSchema)]
struct NewToken {
    token: String,
}

/// Get a token
///
/// Takes `{name, password}` and returns `{token}`. Send it as `Authorization: Bearer TOKEN`.
#[utoipa::path(post, path = "/api/v1/tokens", request_body = Credentials, responses(
    (status = 201, description = "It is shown only this once", body = NewToken),
    (status = 401, description = "The name or the password is wrong", body = ErrorBody),
    (status = 403, description = "The account is disabled", body = ErrorBody),
    (status = 429, description = "Too many sign-ins: see Retry-After", body = ErrorBody),
))]
async fn create_token(app: AppState, credentials: Credentials) -> SiteResult<impl IntoResponse> {
    let account = accounts::sign_in(&app, credentials).await?;
    Ok((StatusCode::CREATED, Json(NewToken { token: app.store.create_token(account.id).await? })))
}

#[derive(Serialize, Deserialize, ToSchema)]
pub(crate) struct Submitted {
    pub id: SubmissionId,
    /// If it entered the open ladder while the account has an assignment to hand in: which one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes a body")]
pub(super) struct Archive(Vec<u8>);

/// Submit a bot
///
/// With a token. Takes `{repo, ref}`, or `{files}` as for a run, or a zip or tar.gz archive as the body or as a form's file.
/// Returns `{id}`.
/// With `?season=ID` it is handed in for that assignment, and does not enter the open ladder.
#[utoipa::path(post, path = "/api/v1/submissions", security(("token" = [])),
    params(("season" = Option<i64>, Query, description = "The assignment to hand it in for")),
    request_body(content(
        (NewSubmission = "application/json"), (Archive = "application/zip"), (Archive = "application/gzip"),
    )),
    responses(
        (status = 201, description = "It is queued", body = Submitted),
        (status = 400, description = "The repository, ref or archive is refused", body = ErrorBody),
        (status = 401, description = "The token is missing or unknown", body = ErrorBody),
        (status = 403, description = "The assignment takes no work from this account", body = ErrorBody),
        (status = 413, description = "The archive is too large", body = ErrorBody),
        (status = 429, description = "Too many submissions, or uploads at once: see Retry-After", body = ErrorBody),
    ),
)]
async fn create_submission(
    app: AppState,
    visitor: Visitor,
    Member(account): Member,
    request: Request,
) -> SiteResult<impl IntoResponse> {
    let mut new = NewSubmission::read(&app, request).await?;
    let note = if new.season.is_none() { hand_in::reminder(&app, &account).await? } else { None };
    Ok((StatusCode::CREATED, Json(Submitted { id: new.store(&app, &visitor).await?, note })))
}

/// List your assignments
///
/// With a token. The assignments of your courses that take work from you now.
#[utoipa::path(get, path = "/api/v1/assignments", security(("token" = [])), responses(
    (status = 200, description = "The nearest deadline first", body = Vec<OpenAssignment>),
    (status = 401, description = "The token is missing or unknown", body = ErrorBody),
))]
async fn assignments(app: AppState, Member(account): Member) -> SiteResult<Json<Vec<OpenAssignment>>> {
    Ok(Json(hand_in::open_assignments(&app, &account).await?))
}

/// Follow a submission
///
/// With its owner's token. `state` goes through queued, building, checking and playing. `is_over` is true once it
/// is ranked, unranked, handed_in, disabled, withdrawn, replaced, superseded or failed.
/// A provisional rank appears in `ranks` while it is playing.
#[utoipa::path(get, path = "/api/v1/submissions/{id}", params(("id" = i64, Path)), security(("token" = [])), responses(
    (status = 200, description = "Its state", body = SubmissionStatus),
    (status = 404, description = "It does not exist, or is not yours", body = ErrorBody),
))]
async fn submission(
    app: AppState,
    Member(account): Member,
    Path(id): Path<SubmissionId>,
) -> SiteResult<Json<SubmissionStatus>> {
    let submission = visible_submission(&app, &account, id).await?;
    let entries = app.store.entries_of_submissions(&[id]).await?;
    Ok(Json(SubmissionStatus::of(&app, &submission, &entries)))
}

/// Read a submission's log
///
/// With its owner's token. The log of its build, its checks and its practice games.
#[utoipa::path(get, path = "/api/v1/submissions/{id}/log", params(("id" = i64, Path)), security(("token" = [])), responses(
    (status = 200, description = "Plain text", body = String, content_type = "text/plain"),
    (status = 404, description = "It does not exist, or is not yours", body = ErrorBody),
))]
async fn submission_log(
    app: AppState,
    Member(account): Member,
    Path(id): Path<SubmissionId>,
) -> SiteResult<String> {
    visible_submission(&app, &account, id).await?;
    Ok(app.store.submission_log(id).await?)
}

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
struct Standings {
    icarus: Vec<Row>,
    daedalus: Vec<Row>,
    /// Whether every entry has met all its opponents, and no submission is waiting.
    complete: bool,
}

/// Read the standings
///
/// The `icarus` and `daedalus` lists of `arena report --json`. Each entry also has `provisional` and `builtin`.
#[utoipa::path(get, path = "/api/v1/standings", responses(
    (status = 200, description = "Both lists, best first", body = Standings),
    (status = 401, description = "This ladder shows them to members only", body = ErrorBody),
))]
async fn standings(app: AppState) -> impl IntoResponse {
    (JSON, app.live.published().json.clone())
}

/// Read a season's final standings
///
/// The same lists, once the final is over. Those of an assignment are for its staff.
#[utoipa::path(get, path = "/api/v1/seasons/{id}/standings", params(("id" = i64, Path)), responses(
    (status = 200, description = "Both lists, best first", body = Standings),
    (status = 404, description = "There is no such season, or its final is not over", body = ErrorBody),
))]
async fn final_standings(
    app: AppState,
    visitor: Visitor,
    Path(id): Path<SeasonId>,
) -> SiteResult<impl IntoResponse> {
    if let (_, Access::Student(_)) = visible_season(&app, &visitor, id).await? {
        return Err(SiteError::NotFound);
    }
    Ok((JSON, app.store.final_standings(id).await?.ok_or(SiteError::NotFound)?))
}
