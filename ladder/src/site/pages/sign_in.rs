//! The forms that end with a visitor signed in.

use askama::Template;
use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};

use super::{Frame, render};
use crate::error::LadderError;
use crate::site::accounts::{self, Credentials};
use crate::site::error::{SiteError, SiteResult};
use crate::site::visitor::{AuthSession, Posted};
use crate::site::{App, AppState};
use crate::store::accounts::{Account, Link};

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
}

pub(super) async fn sign_up_form(frame: Frame) -> SiteResult<Response> {
    render(Form { frame, purpose: Purpose::SignUp, name: String::new() })
}

pub(super) async fn sign_in_form(frame: Frame) -> SiteResult<Response> {
    render(Form { frame, purpose: Purpose::SignIn, name: String::new() })
}

/// Stands in for a page that only members can see.
pub(super) fn ask_to_sign_in(frame: Frame) -> SiteResult<Response> {
    let frame = Frame { notice: Some("Sign in to see this page.".to_owned()), ..frame };
    render(Form { frame, purpose: Purpose::SignIn, name: String::new() })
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
        Link::CreateOrganiser => Form { frame, purpose: Purpose::CreateOrganiser, name: String::new() },
        Link::ResetPassword { account } => {
            let name = app.store.account(account).await?.ok_or(SiteError::ExpiredLink)?.name;
            Form { frame, purpose: Purpose::ResetPassword, name }
        }
    })
}

pub(super) async fn sign_up(
    app: AppState,
    auth: AuthSession,
    frame: Frame,
    Posted(credentials): Posted<Credentials>,
) -> SiteResult<Response> {
    let form = Form { frame, purpose: Purpose::SignUp, name: credentials.name.clone() };
    finish(&auth, form, accounts::sign_up(&app, credentials).await).await
}

pub(super) async fn sign_in(
    app: AppState,
    auth: AuthSession,
    frame: Frame,
    Posted(credentials): Posted<Credentials>,
) -> SiteResult<Response> {
    let form = Form { frame, purpose: Purpose::SignIn, name: credentials.name.clone() };
    finish(&auth, form, accounts::sign_in(&app, credentials).await).await
}

pub(super) async fn follow_link(
    app: AppState,
    auth: AuthSession,
    frame: Frame,
    Path(token): Path<String>,
    Posted(credentials): Posted<Credentials>,
) -> SiteResult<Response> {
    let form = Form { name: credentials.name.clone(), ..form_of_link(&app, frame, &token).await? };
    finish(&auth, form, accounts::follow_link(&app, &token, credentials).await).await
}

async fn finish(auth: &AuthSession, form: Form, outcome: SiteResult<Account>) -> SiteResult<Response> {
    let Form { frame, purpose, name } = form;
    match outcome {
        Ok(account) => {
            start_session(auth, &account).await?;
            Ok(Redirect::to(purpose.next_page()).into_response())
        }
        Err(error) => frame.refuse(error, |frame| Form { frame, purpose, name }),
    }
}

/// Ends any earlier session first, so that the new one has a new id.
pub(super) async fn start_session(auth: &AuthSession, account: &Account) -> SiteResult<()> {
    end_session(auth).await?;
    Ok(auth.login(account).await.map_err(LadderError::new)?)
}

pub(super) async fn end_session(auth: &AuthSession) -> SiteResult<()> {
    auth.logout().await.map_err(LadderError::new)?;
    Ok(())
}

pub(super) async fn sign_out(auth: AuthSession, _: Posted) -> SiteResult<Redirect> {
    end_session(&auth).await?;
    Ok(Redirect::to("/"))
}
