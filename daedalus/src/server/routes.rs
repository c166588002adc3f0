//! The whole table of routes.

use std::future::ready;

use axum::Router;
use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use labyrinth_protocol::{SessionCreated, SessionRequest};

use super::error::{ApiError, json};
use super::request::{Response, routes_under};
use super::{Daedalus, limits, openapi};

pub(super) const MAX_BODY_BYTES: usize = 4096;

pub(super) fn router(daedalus: Daedalus) -> Router {
    let (main, sessions) = (daedalus.clone(), daedalus.clone());
    Router::new()
        .route("/sessions", post(create_session))
        // Many clients follow no redirect for a POST.
        .route("/sessions/", post(create_session))
        .route("/healthz", get(async || json(StatusCode::OK, &serde_json::json!({ "status": "ok" }))))
        .route("/openapi.json", get(async || json(StatusCode::OK, &openapi::description())))
        .with_state(daedalus)
        .merge(routes_under("", move |http, request| ready(main.lock().play(request, http.headers()))))
        .merge(routes_under("/sessions/{id}", move |http, request| {
            let id = http.uri().path().split('/').nth(2).unwrap_or_default();
            ready(sessions.lock().play_in(id, request).map(|response| match response {
                Response::Done(score) => json(StatusCode::OK, &score),
                response => response.into_response(),
            }))
        }))
}

async fn create_session(
    State(daedalus): State<Daedalus>,
    headers: HeaderMap,
    body: Body,
) -> Result<impl IntoResponse, ApiError> {
    let body = read_body(body).await?;
    let request: SessionRequest = if body.trim_ascii().is_empty() {
        SessionRequest::default()
    } else {
        // Parse it as a map first: serde would also accept an array of the fields.
        serde_json::from_value(serde_json::from_slice::<serde_json::Map<_, _>>(&body)?.into())?
    };
    let id = daedalus.lock().open(request)?;
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let created = SessionCreated::new(&host.map(|host| format!("http://{host}")).unwrap_or_default(), id);
    Ok(([(header::LOCATION, created.url.clone())], json(StatusCode::CREATED, &created)))
}

async fn read_body(body: Body) -> Result<axum::body::Bytes, ApiError> {
    use axum::body::HttpBody;
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(ApiError::BodyTooLarge);
    }
    axum::body::to_bytes(body, MAX_BODY_BYTES).await.map_err(|error| {
        if limits::is_timeout(&error) { ApiError::RequestTooSlow } else { ApiError::BodyUnread }
    })
}
