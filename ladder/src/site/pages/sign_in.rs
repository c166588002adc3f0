//! The forms that end with a visitor signed in.

use askama::Template;
use axum::extract::{Path, Query};
use axum::http::request::Parts;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;

use super::notice::{Notice, Notices};
use super::{Frame, render};
use crate::error::Context;
use crate::site::accounts::{self, Credentials};
use crate::site::error::{SiteError, SiteResult};
use crate::site::visitor::{AuthSession, Posted};
use crate::site::{App, AppState};
use crate::store::accounts::{Account, Link};

pub(super) const NEW_PASSWORD: &str =
    "Your password is changed. Your tokens are revoked, and you are signed out elsewhere.";

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    SignUp,
    SignIn,
    CreateOrganiser,
    ResetPassword,
}

impl Purpose {
    const fn title(self) -> &'static str {
        match self {
            Self::SignUp => "Sign up",
            Self::SignIn => "Sign in",
            Self::CreateOrganiser => "Make the organiser's account",
            Self::ResetPassword => "Set a new password",
        }
    }

    const fn next_page(self) -> &'static str {
        match self {
            Self::SignUp => "/submit",
            Self::SignIn | Self::ResetPassword => "/account",
            Self::CreateOrganiser => "/organiser",
        }
    }
}

#[derive(Template)]
#[template(path = "sign_in.html")]
struct Form {
    frame: Frame,
    purpose: Purpose,
    name: String,
    invitation_code: String,
    /// The page that was asked for, or nothing.
    next: String,
}

impl Form {
    fn new(frame: Frame, purpose: Purpose, next: String) -> Self {
        Self { frame, purpose, name: String::new(), invitation_code: String::new(), next }
    }

    fn filled_in(self, credentials: &Credentials) -> Self {
        Self { name: credentials.name.clone(), invitation_code: credentials.invitation_code.clone(), ..self }
    }
}

#[derive(Deserialize)]
pub(super) struct Destination {
    #[serde(default)]
    next: String,
}

#[derive(Deserialize)]
pub(super) struct SignInFields {
    #[serde(default)]
    next: String,
    #[serde(flatten)]
    credentials: Credentials,
}

pub(super) async fn sign_up_form(frame: Frame, Query(to): Query<Destination>) -> SiteResult<Response> {
    render(Form::new(frame, Purpose::SignUp, to.next))
}

pub(super) async fn sign_in_form(frame: Frame, Query(to): Query<Destination>) -> SiteResult<Response> {
    render(Form::new(frame, Purpose::SignIn, to.next))
}

/// Stands in for the page `next`, which only members can see.
pub(super) fn ask_to_sign_in(frame: Frame, next: String) -> SiteResult<Response> {
    let frame = Frame { notice: Some(Notice::refusal("Sign in to see this page.")), ..frame };
    render(Form::new(frame, Purpose::SignIn, next))
}

/// The page that a request asks for. For a form, it is the page that the form is on.
pub(super) fn wanted_page(request: &Parts) -> String {
    let address = match request.method.is_safe() {
        true => Some(request.uri.clone()),
        false => request.headers.get(header::REFERER).and_then(|page| Uri::try_from(page.as_bytes()).ok()),
    };
    address.as_ref().and_then(Uri::path_and_query).map(ToString::to_string).unwrap_or_default()
}

/// Whether a browser takes it as a path on this site. It would read `//host` and `/\host` as another site.
fn is_own_page(address: &str) -> bool {
    address.starts_with('/')
        && !address.starts_with("//")
        && address.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}

pub(super) async fn link_form(
    app: AppState,
    frame: Frame,
    Path(token): Path<String>,
) -> SiteResult<Response> {
    render(form_of_link(&app, frame, &token).await?)
}

async fn form_of_link(app: &App, frame: Frame, token: &str) -> SiteResult<Form> {
    Ok(match app.store.link(token).await?.ok_or(SiteError::ExpiredLink)? {
        Link::CreateOrganiser => Form::new(frame, Purpose::CreateOrganiser, String::new()),
        Link::ResetPassword { account } => {
            let name = app.store.account(account).await?.ok_or(SiteError::ExpiredLink)?.name;
            Form { name, ..Form::new(frame, Purpose::ResetPassword, String::new()) }
        }
    })
}

pub(super) async fn sign_up(
    app: AppState,
    auth: AuthSession,
    frame: Frame,
    notices: Notices,
    Posted(SignInFields { next, credentials }): Posted<SignInFields>,
) -> SiteResult<Response> {
    let form = Form::new(frame, Purpose::SignUp, next).filled_in(&credentials);
    finish(&auth, &notices, form, accounts::sign_up(&app, credentials).await).await
}

pub(super) async fn sign_in(
    app: AppState,
    auth: AuthSession,
    frame: Frame,
    notices: Notices,
    Posted(SignInFields { next, credentials }): Posted<SignInFields>,
) -> SiteResult<Response> {
    let form = Form::new(frame, Purpose::SignIn, next).filled_in(&credentials);
    finish(&auth, &notices, form, accounts::sign_in(&app, credentials).await).await
}

pub(super) async fn follow_link(
    app: AppState,
    auth: AuthSession,
    frame: Frame,
    notices: Notices,
    Path(token): Path<String>,
    Posted(credentials): Posted<Credentials>,
) -> SiteResult<Response> {
    let form = form_of_link(&app, frame, &token).await?.filled_in(&credentials);
    finish(&auth, &notices, form, accounts::follow_link(&app, &token, credentials).await).await
}

async fn finish(
    auth: &AuthSession,
    notices: &Notices,
    form: Form,
    outcome: SiteResult<Account>,
) -> SiteResult<Response> {
    let account = match outcome {
        Ok(account) => account,
        Err(error) => {
            let Form { frame, purpose, name, invitation_code, next } = form;
            return frame.refuse(error, |frame| Form { frame, purpose, name, invitation_code, next });
        }
    };
    start_session(auth, &account).await?;
    let page = if is_own_page(&form.next) { &form.next } else { form.purpose.next_page() };
    match form.purpose {
        Purpose::ResetPassword => notices.done(page, NEW_PASSWORD).await,
        _ => Ok(Redirect::to(page).into_response()),
    }
}

/// Ends any earlier session first, so that the new one has a new id.
pub(super) async fn start_session(auth: &AuthSession, account: &Account) -> SiteResult<()> {
    end_session(auth).await?;
    Ok(auth.login(account).await.context("can't change the session")?)
}

pub(super) async fn end_session(auth: &AuthSession) -> SiteResult<()> {
    auth.logout().await.context("can't change the session")?;
    Ok(())
}

pub(super) async fn sign_out(auth: AuthSession, _: Posted) -> SiteResult<Redirect> {
    end_session(&auth).await?;
    Ok(Redirect::to("/"))
}
