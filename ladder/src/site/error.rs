//! Every way in which a request can fail, with its status.

use axum::Json;
use axum::extract::Request;
use axum::extract::multipart::{MultipartError, MultipartRejection};
use axum::extract::rejection::{BytesRejection, FormRejection};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};

use super::visitor::Visitor;
use crate::error::LadderError;
use crate::life::Refusal;

pub(super) type SiteResult<T> = Result<T, SiteError>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum SiteError {
    #[error("{0}")]
    Invalid(String),
    #[error("Sign in first. The API takes a token as `Authorization: Bearer TOKEN`.")]
    SignInNeeded,
    #[error("The name or the password is wrong.")]
    WrongPassword,
    #[error("The token is unknown or revoked. Make a new one on your account's page.")]
    UnknownToken,
    #[error("{0}")]
    Forbidden(&'static str),
    #[error("{0}")]
    Refused(Refusal),
    #[error("There is nothing here, or it is not yours to see.")]
    NotFound,
    #[error("This ladder has no such starter. Its rules list those that its workers can run.")]
    NoSuchStarter,
    #[error("This link was used or has expired. Ask the organiser for a new one.")]
    ExpiredLink,
    #[error("That name is taken. Choose another.")]
    NameTaken,
    #[error("The request is too large.")]
    TooLarge,
    #[error("An archive can be at most {0} MB. Leave some files out.")]
    ArchiveTooLarge(u32),
    #[error(
        "An account can keep {0} MB, and your bots and waiting submissions leave too little of that. Wait for those submissions, or send less."
    )]
    AccountFull(u64),
    #[error("The request took too long.")]
    Timeout,
    #[error("Too many {what}. Try again in {seconds} s.")]
    TooMany { what: &'static str, seconds: u64 },
    #[error("{}", words_for_visitor(.0))]
    Internal(#[from] LadderError),
}

fn words_for_visitor(error: &LadderError) -> &'static str {
    if error.is_disk_full() {
        "The ladder's disk is full, so nothing was stored. Tell the organiser, and try again later."
    } else {
        "Something failed on our side. Try again in a moment."
    }
}

/// Why a request failed on our side. It can name paths and settings.
#[derive(Clone)]
struct InternalCause(String);

/// Tells the organiser what other visitors are not told.
pub(super) async fn explain_to_organiser(visitor: Visitor, request: Request, next: Next) -> Response {
    let response = next.run(request).await;
    match response.extensions().get() {
        Some(InternalCause(cause)) if visitor.is_organiser() => {
            error_response(response.status(), format!("Something failed on our side: {cause}."))
        }
        _ => response,
    }
}

/// JSON. For a page, `show_errors` finds the extension and makes HTML of it.
fn error_response(status: StatusCode, error: String) -> Response {
    let body = ErrorBody { error };
    let mut response = (status, Json(&body)).into_response();
    response.extensions_mut().insert(body);
    response
}

/// The body of every error.
#[derive(Clone, Serialize, Deserialize, utoipa::ToSchema)]
pub(crate) struct ErrorBody {
    /// The cause and the way out.
    pub error: String,
}

impl SiteError {
    pub fn invalid(cause: impl ToString) -> Self {
        Self::Invalid(cause.to_string())
    }

    pub const fn status(&self) -> StatusCode {
        match self {
            Self::Invalid(_) => StatusCode::BAD_REQUEST,
            Self::SignInNeeded | Self::WrongPassword | Self::UnknownToken => StatusCode::UNAUTHORIZED,
            Self::Forbidden(_) | Self::Refused(_) => StatusCode::FORBIDDEN,
            Self::NotFound | Self::NoSuchStarter | Self::ExpiredLink => StatusCode::NOT_FOUND,
            Self::NameTaken => StatusCode::CONFLICT,
            Self::TooLarge | Self::ArchiveTooLarge(_) | Self::AccountFull(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::Timeout => StatusCode::REQUEST_TIMEOUT,
            Self::TooMany { .. } => StatusCode::TOO_MANY_REQUESTS,
            Self::Internal(_) => StatusCode::SERVICE_UNAVAILABLE,
        }
    }
}

impl IntoResponse for SiteError {
    fn into_response(self) -> Response {
        let mut response = error_response(self.status(), self.to_string());
        match self {
            Self::TooMany { seconds, .. } => ([(header::RETRY_AFTER, seconds)], response).into_response(),
            Self::SignInNeeded | Self::UnknownToken => {
                ([(header::WWW_AUTHENTICATE, "Bearer")], response).into_response()
            }
            Self::Internal(error) => {
                let cause = error.with_causes();
                tracing::error!(error = cause, "a request failed");
                response.extensions_mut().insert(InternalCause(cause));
                response
            }
            _ => response,
        }
    }
}

macro_rules! from_rejections {
    ($($rejection:ty),*) => {$(
        impl From<$rejection> for SiteError {
            fn from(rejection: $rejection) -> Self {
                match rejection.status() {
                    StatusCode::PAYLOAD_TOO_LARGE => Self::TooLarge,
                    _ => Self::Invalid(rejection.body_text()),
                }
            }
        }
    )*};
}

from_rejections!(BytesRejection, FormRejection, MultipartError, MultipartRejection);
