//! Every refusal that is not a rule of the game, and its status.

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use labyrinth_maze::UnknownName;
use labyrinth_protocol::{MAX_WALK, Reply};
use serde::Serialize;

use super::limits::{MAX_REQUEST_BYTES, REQUEST_TIMEOUT};
use super::player::MAX_NAME_CHARS;
use super::routes::MAX_BODY_BYTES;
use super::sessions::MAX_SESSIONS;
use crate::GameSettingsError;

pub(super) const JSON: &str = "application/json; charset=utf-8";

#[derive(Debug, thiserror::Error)]
pub(super) enum ApiError {
    #[error("No such route: /openapi.json lists them")]
    UnknownRoute,
    #[error("This route does not take that method: /openapi.json lists them")]
    WrongMethod,
    #[error("No such session: it has ended or expired. POST /sessions starts one")]
    UnknownSession,
    #[error("The limit of {MAX_SESSIONS} sessions is reached: try again when one has ended")]
    TooManySessions,
    #[error("A walk can have at most {MAX_WALK} moves: send it in parts")]
    WalkTooLong,
    #[error("A body can have at most {MAX_BODY_BYTES} bytes")]
    BodyTooLarge,
    #[error("A body must arrive whole, and can have at most {MAX_BODY_BYTES} bytes")]
    BodyUnread,
    #[error("A request can have at most {MAX_REQUEST_BYTES} bytes, and a walk {MAX_WALK} moves")]
    RequestTooLarge,
    #[error("A request must arrive within {} seconds", REQUEST_TIMEOUT.as_secs())]
    RequestTooSlow,
    #[error("A name can have at most {MAX_NAME_CHARS} characters")]
    NameTooLong,
    #[error("The body must be a JSON object with any of name, maze, width, height, seed and max_steps: {0}")]
    BadBody(#[from] serde_json::Error),
    #[error(transparent)]
    UnknownMaze(#[from] UnknownName),
    #[error(transparent)]
    BadSettings(#[from] GameSettingsError),
    #[error("Requests from pages of other sites are refused. To follow a link, paste it in the address bar")]
    ForeignPage,
    #[error("This server listens on loopback: call it 127.0.0.1 or localhost, or start it with --host")]
    ForeignHost,
    #[error("The record can't be written, so the server is stopping")]
    RecordFailed,
}

impl ApiError {
    pub(super) const fn status(&self) -> StatusCode {
        match self {
            Self::UnknownRoute | Self::UnknownSession => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::TooManySessions => StatusCode::TOO_MANY_REQUESTS,
            Self::WalkTooLong => StatusCode::URI_TOO_LONG,
            Self::BodyTooLarge | Self::RequestTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            Self::RequestTooSlow => StatusCode::REQUEST_TIMEOUT,
            Self::BodyUnread
            | Self::NameTooLong
            | Self::BadBody(_)
            | Self::UnknownMaze(_)
            | Self::BadSettings(_) => StatusCode::BAD_REQUEST,
            Self::ForeignPage | Self::ForeignHost => StatusCode::FORBIDDEN,
            Self::RecordFailed => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }

    pub(super) fn body(&self) -> Vec<u8> {
        to_json(&Reply::error(self.to_string()))
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        tracing::debug!(reason = ?self.to_string(), "refused");
        with_json(self.status(), self.body())
    }
}

/// Unlike `axum::Json`, gives the exact content type of 2015.
pub(super) fn json(status: StatusCode, body: &impl Serialize) -> Response {
    with_json(status, to_json(body))
}

fn to_json(body: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(body).expect("wire types have only string keys")
}

fn with_json(status: StatusCode, body: Vec<u8>) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    response.headers_mut().insert(header::CONTENT_TYPE, header::HeaderValue::from_static(JSON));
    response
}
