//! What an action says on the page that it leads to. The session carries it there, so a reload does
//! not repeat the action.

use axum::extract::FromRequestParts;

use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use serde::{Deserialize, Serialize};
use tower_sessions::Session;

use crate::error::Context;
use crate::life::Refusal;
use crate::site::error::{SiteError, SiteResult};
use crate::site::visitor::Visitor;

const SESSION_KEY: &str = "notice";

#[derive(Serialize, Deserialize)]
pub(super) struct Notice {
    pub text: String,
    pub is_refusal: bool,
}

impl Notice {
    pub fn refusal(cause: impl ToString) -> Self {
        Self { text: cause.to_string(), is_refusal: true }
    }
}

/// It has no session for a program that sends a token.
pub(super) struct Notices(Option<Session>);

impl<S: Sync> FromRequestParts<S> for Notices {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> SiteResult<Self> {
        let is_program = parts.extensions.get::<Visitor>().is_some_and(Visitor::has_sent_token);
        Ok(Self(parts.extensions.get::<Session>().filter(|_| !is_program).cloned()))
    }
}

impl Notices {
    /// Leads to the page at `path`, which says once what was done.
    pub async fn done(&self, path: &str, text: impl Into<String>) -> SiteResult<Response> {
        self.lead_to(path, Notice { text: text.into(), is_refusal: false }).await
    }

    /// Leads to the page at `path`, which says once why nothing was done.
    pub async fn refused(&self, path: &str, refusal: Refusal) -> SiteResult<Response> {
        self.lead_to(path, Notice::refusal(refusal)).await
    }

    async fn lead_to(&self, path: &str, notice: Notice) -> SiteResult<Response> {
        if let Some(session) = &self.0 {
            session.insert(SESSION_KEY, (path, notice)).await.context("the session failed")?;
        }
        Ok(Redirect::to(path).into_response())
    }

    /// Only the page that it is for takes a notice, since other tabs keep fetching theirs.
    pub async fn take(&self, path: &str) -> SiteResult<Option<Notice>> {
        let Some(session) = &self.0 else { return Ok(None) };
        match session.get::<(String, Notice)>(SESSION_KEY).await.context("the session failed")? {
            Some((page, notice)) if page == path => {
                session.remove_value(SESSION_KEY).await.context("the session failed")?;
                Ok(Some(notice))
            }
            _ => Ok(None),
        }
    }
}
