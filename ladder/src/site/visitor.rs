//! Who sends a request, and what they may do.

use axum::Form;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::header;
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::Response;
use axum_login::{AuthUser, AuthnBackend};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use tower_sessions::Session;

use super::accounts::Credentials;
use super::error::{SiteError, SiteResult};
use super::{App, AppState, SESSION_DAYS};
use crate::clock::{self, DAY};
use crate::error::{LadderError, Result};
use crate::ids::AccountId;
use crate::secret;
use crate::settings::{Audience, Settings};
use crate::store::Store;
use crate::store::accounts::Account;

/// A visit moves the end of a session at most this often, in seconds.
const RENEWAL_INTERVAL: i64 = 60 * 60;

pub(super) type AuthSession = axum_login::AuthSession<Store>;

impl AuthUser for Account {
    type Id = AccountId;

    fn id(&self) -> AccountId {
        self.id
    }

    /// A new password therefore ends every session.
    fn session_auth_hash(&self) -> &[u8] {
        self.password_hash.as_bytes()
    }
}

impl AuthnBackend for Store {
    type User = Account;
    type Credentials = Credentials;
    type Error = LadderError;

    async fn authenticate(&self, credentials: Credentials) -> Result<Option<Account>> {
        let account = self.account_named(credentials.name.trim()).await?;
        let Some(account) = account.filter(|account| !account.is_deleted()) else { return Ok(None) };
        Ok(secret::is_password(credentials.password, &account.password_hash).await?.then_some(account))
    }

    async fn get_user(&self, id: &AccountId) -> Result<Option<Account>> {
        Ok(self.account(*id).await?.filter(|account| !account.is_disabled))
    }
}

/// Anyone, signed in or not.
#[derive(Clone, Default)]
pub(super) struct Visitor {
    pub account: Option<Account>,
    /// Every form of a browser's session carries it. Another site can't know it.
    pub form_token: Option<String>,
}

pub(super) async fn identify(
    app: AppState,
    auth: AuthSession,
    session: Session,
    mut request: Request,
    next: Next,
) -> SiteResult<Response> {
    let authorization = request.headers().get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let bearer = authorization.and_then(|value| value.split_once(' '));
    let visitor = match bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
        Some((_, token)) => {
            let account = app.store.account_of_token(token.trim()).await?.ok_or(SiteError::UnknownToken)?;
            Visitor { account: Some(super::accounts::unless_disabled(account)?), form_token: None }
        }
        None => {
            let account = auth.user().await;
            if account.is_some() {
                renew(&app, &session).await?;
            }
            let form_token =
                account.as_ref().and(session.id()).map(|id| secret::sha256(format!("form {id}")));
            Visitor { account, form_token }
        }
    };
    request.extensions_mut().insert(visitor);
    Ok(next.run(request).await)
}

/// Tower-sessions moves the end of a session, and of its cookie, only when the session is changed.
async fn renew(app: &App, session: &Session) -> Result<()> {
    let Some(id) = session.id() else { return Ok(()) };
    let due = clock::now() + SESSION_DAYS * DAY - RENEWAL_INTERVAL;
    // While the database takes no writes, the organiser must still be able to read why.
    if app.store.session_expiry(&id).await?.is_some_and(|end| end < due) && app.health.stall().is_none() {
        session.set_expiry(session.expiry());
    }
    Ok(())
}

impl Visitor {
    pub fn is_organiser(&self) -> bool {
        self.account.as_ref().is_some_and(|account| account.is_organiser)
    }

    /// Whether the names and results of the ladder are for this visitor.
    pub fn may_see_results(&self, settings: &Settings) -> bool {
        settings.standings == Audience::Public || self.account.is_some()
    }

    /// Whether it is a program with a token, and not a browser.
    pub const fn has_sent_token(&self) -> bool {
        self.account.is_some() && self.form_token.is_none()
    }

    pub fn check_form_token(&self, sent: &str) -> SiteResult<()> {
        // Comparing hashes takes a time that tells nothing about the token.
        match &self.form_token {
            Some(token) if secret::sha256(token) != secret::sha256(sent) => {
                Err(SiteError::Forbidden("This form is out of date. Reload the page, and send it again."))
            }
            _ => Ok(()),
        }
    }
}

impl<S: Sync> FromRequestParts<S> for Visitor {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> SiteResult<Self> {
        Ok(parts.extensions.get().cloned().unwrap_or_default())
    }
}

/// A visitor who is signed in.
pub(super) struct Member(pub Account);

impl<S: Sync> FromRequestParts<S> for Member {
    type Rejection = SiteError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> SiteResult<Self> {
        Visitor::from_request_parts(parts, state).await?.account.map(Self).ok_or(SiteError::SignInNeeded)
    }
}

pub(super) async fn require_organiser(
    Member(account): Member,
    request: Request,
    next: Next,
) -> SiteResult<Response> {
    if !account.is_organiser {
        return Err(SiteError::Forbidden("Only the organiser can do this."));
    }
    Ok(next.run(request).await)
}

/// Guards everything that shows a name or a result.
pub(super) async fn require_audience(
    app: AppState,
    visitor: Visitor,
    request: Request,
    next: Next,
) -> SiteResult<Response> {
    if !visitor.may_see_results(&app.settings) {
        return Err(SiteError::SignInNeeded);
    }
    Ok(next.run(request).await)
}

/// The fields of a form whose token is right.
pub(super) struct Posted<T = NoFields>(pub T);

#[derive(Deserialize)]
pub(super) struct NoFields {}

impl<S: Send + Sync, T: DeserializeOwned> FromRequest<S> for Posted<T> {
    type Rejection = SiteError;

    async fn from_request(request: Request, state: &S) -> SiteResult<Self> {
        #[derive(Deserialize)]
        struct WithToken<T> {
            #[serde(default)]
            form_token: String,
            #[serde(flatten)]
            fields: T,
        }
        let visitor: Visitor = request.extensions().get().cloned().unwrap_or_default();
        let Form(form) = Form::<WithToken<T>>::from_request(request, state).await?;
        visitor.check_form_token(&form.form_token)?;
        Ok(Self(form.fields))
    }
}
