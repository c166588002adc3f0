//! The errors of the pages' routes. They have the same JSON form as Daedalus's own errors.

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
    pub(super) fn bad_request(cause: impl ToString) -> Self {
        Self(StatusCode::BAD_REQUEST, cause.to_string())
    }

    pub(super) fn not_found(cause: impl ToString) -> Self {
        Self(StatusCode::NOT_FOUND, cause.to_string())
    }

    /// For stored data that is wrong, so that asking again can't help.
    pub(super) fn damaged(cause: impl ToString) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, cause.to_string())
    }

    pub(super) fn internal(cause: impl ToString) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
    }
}

impl IntoResponse for PageError {
    fn into_response(self) -> Response {
        (self.0, Json(Reply::error(self.1))).into_response()
    }
}

/// Like axum's `Query`, but a query that does not parse is refused with a [`PageError`].
pub(super) struct PageQuery<T>(pub(super) T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for PageQuery<T> {
    type Rejection = PageError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, PageError> {
        Query::try_from_uri(&parts.uri).map(|Query(query)| Self(query)).map_err(PageError::bad_request)
    }
}
