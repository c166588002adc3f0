//! The HTML pages and their forms.

mod account;
mod assignment;
mod bot;
mod course;
mod editor;
mod front;
mod hints;
mod notice;
mod organiser;
mod replay;
mod roster;
mod rules;
mod season;
mod sign_in;
mod standings;
mod submission;
mod terms;

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};

use super::error::{ErrorBody, SiteError, SiteResult};
use super::rate_limit::RateLimits;
use super::visitor::{self, Visitor};
use super::{App, AppState, Routes, badge, export, starters, submit, upload};
use crate::error::Context;
use crate::settings::Settings;
use notice::{Notice, Notices};

pub(super) fn routes(app: &Arc<App>, limits: &RateLimits) -> Routes {
    let results = Router::new()
        .route("/standings", get(standings::show))
        .route("/bots/{role}/{name}", get(bot::show))
        .route("/bots/{role}/{name}/badge.svg", get(badge::badge))
        .route("/bots/{role}/{name}/replays", get(replay::show))
        .route("/compare", get(bot::compare))
        .route("/seasons", get(season::list))
        .route("/seasons/{id}", get(season::show))
        .route("/seasons/{id}/grades.csv", get(export::grades))
        .route_layer(from_fn_with_state(app.clone(), visitor::require_audience));
    let organiser = Router::new()
        .route("/organiser", get(organiser::show))
        .route("/organiser/accounts/{name}/{action}", post(organiser::change_account))
        .route("/organiser/bots/{role}/{name}/{action}", post(organiser::change_bot))
        .route("/organiser/submissions/{id}/rerun", post(organiser::rerun))
        .route("/organiser/parked/retry", post(organiser::retry_parked))
        .route("/seasons", post(season::create))
        .route("/seasons/{id}/{form}", post(season::change))
        .route("/seasons/{id}/delete", post(season::delete))
        .route("/seasons/{id}/finalists/{entry}/{action}", post(season::change_finalist))
        .route("/seasons/{id}/tournament.tar.gz", get(export::tournament))
        .route_layer(from_fn(visitor::require_organiser));
    let submit = post(submission::create).layer(submit::body_limit(&app.settings));
    let submit = submit.layer(from_fn_with_state(app.clone(), upload::receive));
    Router::new()
        .route("/", get(front::show))
        .route("/front/games", get(front::games))
        .route("/rules", get(rules::show))
        .route("/api", get(rules::api))
        .route("/llms.txt", get(rules::plain))
        .route("/starters/{name}", get(starters::download))
        .route("/editor", get(editor::show))
        .route("/editor/session", get(editor::session))
        .route("/editor/runs/{id}/worst-game", get(editor::worst_game))
        .route(
            "/sign-up",
            post(sign_in::sign_up).route_layer(limits.sign_ups.clone()).get(sign_in::sign_up_form),
        )
        .route(
            "/sign-in",
            post(sign_in::sign_in).route_layer(limits.sign_ins.clone()).get(sign_in::sign_in_form),
        )
        .route("/links/{token}", get(sign_in::link_form).post(sign_in::follow_link))
        .route("/sign-out", post(sign_in::sign_out))
        .route("/submit", submit.route_layer(limits.submissions.clone()).get(submission::form))
        .route("/submissions/{id}", get(submission::show))
        .route("/submissions/{id}/code", get(submission::code))
        .route(
            "/submissions/{id}/go-back/{role}",
            post(submission::go_back).route_layer(limits.submissions.clone()),
        )
        .route("/account", get(account::show))
        .route("/account/tokens", post(account::create_token))
        .route("/account/tokens/revoke", post(account::revoke_tokens))
        .route("/account/tokens/{hash}/revoke", post(account::revoke_token))
        .route("/account/withdraw/{role}", post(account::withdraw))
        .route("/account/password", post(account::change_password).route_layer(limits.sign_ins.clone()))
        .route("/account/delete", post(account::delete).route_layer(limits.sign_ins.clone()))
        .merge(results)
        .merge(organiser)
        .merge(course::routes())
}

pub(super) fn assets() -> Routes {
    macro_rules! files {
        ($($name:literal),*) => { [$(($name, include_str!(concat!("../../../web/", $name)))),*] };
    }
    let mut routes = Router::new();
    for (name, content) in files![
        "code-field.js",
        "drafts.js",
        "editor.css",
        "editor.js",
        "front.js",
        "highlight.js",
        "ladder.css",
        "ladder.js",
        "run-report.js",
        "worst-game.js"
    ] {
        let kind =
            if name.ends_with(".css") { "text/css; charset=utf-8" } else { "text/javascript; charset=utf-8" };
        routes =
            routes.route(&format!("/assets/ladder/{name}"), get(([(header::CONTENT_TYPE, kind)], content)));
    }
    routes
}

/// What `frame.html` needs around every page.
pub(super) struct Frame {
    settings: Arc<Settings>,
    visitor: Visitor,
    path: String,
    /// The site's address, for commands and links that are copied elsewhere.
    site_url: String,
    /// What the last action did, or why it was refused.
    notice: Option<Notice>,
}

impl FromRequestParts<Arc<App>> for Frame {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> SiteResult<Self> {
        let notice = Notices::from_request_parts(parts, app).await?.take(parts.uri.path()).await?;
        Ok(Self { notice, ..Self::without_notice(parts, app).await? })
    }
}

impl Frame {
    async fn without_notice(parts: &mut Parts, app: &Arc<App>) -> SiteResult<Self> {
        let host = parts.headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let site_url = match &app.settings.public_url {
            Some(url) => url.origin().ascii_serialization(),
            None => format!("http://{}", host.unwrap_or("localhost")),
        };
        Ok(Self {
            settings: app.settings.clone(),
            visitor: Visitor::from_request_parts(parts, app).await?,
            path: parts.uri.path().to_owned(),
            site_url,
            notice: None,
        })
    }

    fn is_at(&self, path: &str) -> bool {
        self.path == path
    }

    fn form_token(&self) -> &str {
        self.visitor.form_token.as_deref().unwrap_or_default()
    }

    /// Shows a form again, with the reason why it was refused.
    fn refuse<T: Template>(mut self, error: SiteError, form: impl FnOnce(Self) -> T) -> SiteResult<Response> {
        if matches!(error, SiteError::Internal(_) | SiteError::ExpiredLink) {
            return Err(error);
        }
        self.notice = Some(Notice::refusal(&error));
        Ok((error.status(), render(form(self))?).into_response())
    }
}

fn render(page: impl Template) -> SiteResult<Response> {
    Ok(Html(page.render().context("can't write a page")?).into_response())
}

/// Makes every error of the API JSON, and every other one a page.
pub(super) async fn show_errors(app: AppState, request: Request, next: Next) -> SiteResult<Response> {
    #[derive(Template)]
    #[template(path = "error.html")]
    struct ErrorPage {
        frame: Frame,
        status: StatusCode,
        message: String,
    }

    let (mut parts, body) = request.into_parts();
    let frame = Frame::without_notice(&mut parts, &app).await?;
    let is_visit = parts.method.is_safe();
    let wanted_page = sign_in::wanted_page(&parts);
    let mut response = next.run(Request::from_parts(parts, body)).await;
    let (status, is_api) = (response.status(), frame.path.starts_with("/api/"));
    let message = match response.extensions_mut().remove::<ErrorBody>() {
        Some(body) => body.error,
        // These come from axum, with a parser's words or with none.
        None => match status {
            StatusCode::METHOD_NOT_ALLOWED if is_api => "This route takes another method. See /openapi.json.",
            StatusCode::BAD_REQUEST if is_api => "The address or its query is wrong. See /openapi.json.",
            StatusCode::BAD_REQUEST | StatusCode::METHOD_NOT_ALLOWED if is_visit => {
                "No page has this address. Check its spelling."
            }
            _ => return Ok(response),
        }
        .to_owned(),
    };
    let (mut parts, _) = response.into_parts();
    parts.headers.remove(header::CONTENT_TYPE);
    parts.headers.remove(header::CONTENT_LENGTH);
    let page = match status {
        _ if is_api => axum::Json(ErrorBody { error: message }).into_response(),
        StatusCode::UNAUTHORIZED => sign_in::ask_to_sign_in(frame, wanted_page)?,
        _ => render(ErrorPage { frame, status, message })?,
    };
    Ok((parts, page).into_response())
}

/// `135.8`, or a dash.
fn steps(mean: &Option<f64>) -> String {
    mean.map_or_else(|| "–".to_owned(), |mean| format!("{mean:.1}"))
}

fn rank(rank: &Option<u64>) -> String {
    rank.map_or_else(|| "–".to_owned(), |rank| rank.to_string())
}

/// The ID by which staff know a student best.
fn school_id(student: &labyrinth_arena::course::Student) -> Option<&str> {
    student.id.as_deref().or(student.email.as_deref()).or(student.identifier())
}

/// What goes into the grade book, or a dash.
fn points(grade: &labyrinth_arena::course::Grade) -> String {
    grade.final_points().map_or_else(|| "–".to_owned(), |points| format!("{points:.2}"))
}

fn time(seconds: &i64) -> String {
    crate::clock::format(*seconds)
}
