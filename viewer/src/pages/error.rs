//! Why a page gets no data. The answer has the form of Daedalus's own errors.

use axum::Json;
use axum::extract::{FromRequestParts, Query};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use labyrinth_protocol::Reply;
use serde::de::DeserializeOwned;

#[derive(Debug)]
pub(super) struct PageError(StatusCode, String);

impl PageError {
    pub(super) fn bad(cause: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub(super) fn missing(cause: impl ToString) -> Self {
        Self(StatusCode::NOT_FOUND, cause.to_string())
    }

    pub(super) fn failed(cause: impl ToString) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
    }
}

impl IntoResponse for PageError {
    fn into_response(self) -> Response {
        (self.0, Json(Reply::error(self.1))).into_response()
    }
}

/// A request's query, refused with a [`PageError`] if it does not parse.
pub(super) struct Asked<T>(pub(super) T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Asked<T> {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, PageError> {
        Query::try_from_uri(&parts.uri).map(|Query(asked)| Self(asked)).map_err(PageError::bad)
    }
}
