//! A member's own page.

use askama::Template;
use axum::extract::Path;
use axum::response::{Redirect, Response};
use labyrinth_rules::Role;
use serde::Deserialize;

use super::{Frame, render, sign_in};
use crate::secret;
use crate::site::accounts::checked_password_hash;
use crate::site::error::{SiteError, SiteResult};
use crate::site::visitor::{AuthSession, Member, Posted};
use crate::site::{App, AppState};
use crate::store::accounts::Account;
use crate::store::entries::Status;
use crate::store::submissions::Submission;
use crate::store::tokens::ListedToken;

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage {
    frame: Frame,
    account: Account,
    /// The roles in which it has an entry, with the rank if it is in the standings.
    bots: Vec<(Role, Option<u64>)>,
    submissions: Vec<Submission>,
    new_token: Option<String>,
    tokens: Vec<ListedToken>,
}

async fn page(app: &App, frame: Frame, account: Account, new_token: Option<String>) -> SiteResult<Response> {
    let mut bots = Vec::new();
    for role in Role::BOTH {
        if app.store.versions(role, &account.name).await?.iter().any(|entry| entry.status == Status::Active) {
            bots.push((
                role,
                app.live.published().standings.row(role, &account.name).and_then(|row| row.rank),
            ));
        }
    }
    let submissions = app.store.submissions_of(account.id).await?;
    let tokens = app.store.tokens_of(account.id).await?;
    render(AccountPage { tokens, frame, account, bots, submissions, new_token })
}

pub(super) async fn show(app: AppState, frame: Frame, Member(account): Member) -> SiteResult<Response> {
    page(&app, frame, account, None).await
}

pub(super) async fn create_token(
    app: AppState,
    frame: Frame,
    Member(account): Member,
    _: Posted,
) -> SiteResult<Response> {
    let token = app.store.create_token(account.id).await?;
    page(&app, frame, account, Some(token)).await
}

pub(super) async fn revoke_tokens(app: AppState, Member(account): Member, _: Posted) -> SiteResult<Redirect> {
    app.store.revoke_tokens(account.id).await?;
    Ok(Redirect::to("/account"))
}

pub(super) async fn revoke_token(
    app: AppState,
    Member(account): Member,
    Path(hash): Path<String>,
    _: Posted,
) -> SiteResult<Redirect> {
    app.store.revoke_token(account.id, &hash).await?;
    Ok(Redirect::to("/account"))
}

pub(super) async fn withdraw(
    app: AppState,
    Member(account): Member,
    Path(role): Path<Role>,
    _: Posted,
) -> SiteResult<Redirect> {
    app.store
        .set_bot_status(role, &account.name, &[Status::Active, Status::Replaced], Status::Withdrawn)
        .await?;
    app.live.catch_up().await;
    Ok(Redirect::to("/account"))
}

#[derive(Deserialize)]
pub(super) struct Passwords {
    password: String,
    #[serde(default)]
    new_password: String,
}

async fn confirm(account: &Account, password: String) -> SiteResult<()> {
    if !secret::is_password(password, &account.password_hash).await? {
        return Err(SiteError::Forbidden("That is not your current password. Nothing was changed."));
    }
    Ok(())
}

pub(super) async fn change_password(
    app: AppState,
    auth: AuthSession,
    Member(account): Member,
    Posted(form): Posted<Passwords>,
) -> SiteResult<Redirect> {
    confirm(&account, form.password).await?;
    let hash = checked_password_hash(form.new_password).await?;
    let mut change = app.store.change().await?;
    let account = change.set_password(account.id, &hash).await?;
    change.commit().await?;
    sign_in::start_session(&auth, &account).await?;
    Ok(Redirect::to("/account"))
}

pub(super) async fn delete(
    app: AppState,
    auth: AuthSession,
    Member(account): Member,
    Posted(form): Posted<Passwords>,
) -> SiteResult<Redirect> {
    if account.is_organiser {
        return Err(SiteError::Forbidden(
            "The ladder needs its organiser, so this account can't be deleted.",
        ));
    }
    confirm(&account, form.password).await?;
    app.store.delete_account(account.id).await?;
    sign_in::end_session(&auth).await?;
    app.live.catch_up().await;
    Ok(Redirect::to("/"))
}
