//! A member's own page.

use askama::Template;
use axum::extract::Path;
use axum::response::Response;
use labyrinth_rules::Role;
use serde::Deserialize;

use super::notice::Notices;
use super::{Frame, render, sign_in};
use crate::life::{State, Submission};
use crate::secret;
use crate::settings::Audience;
use crate::site::accounts::checked_password_hash;
use crate::site::error::{SiteError, SiteResult};
use crate::site::once::Stamped;
use crate::site::status::with_states;
use crate::site::visitor::{AuthSession, Member, Posted};
use crate::site::{App, AppState};
use crate::store::accounts::Account;
use crate::store::tokens::ListedToken;

#[derive(Template)]
#[template(path = "account.html")]
struct AccountPage {
    frame: Frame,
    details: Details,
    new_token: Option<String>,
}

struct Details {
    account: Account,
    bots: Vec<Bot>,
    submissions: Vec<(Submission, State)>,
    stamp: String,
    tokens: Vec<ListedToken>,
}

/// The account's entry in one role.
struct Bot {
    role: Role,
    /// Of its newest version, or `Queued` if a first one is waiting.
    state: State,
    has_page: bool,
    is_disabled: bool,
    rank: Option<u64>,
}

impl Details {
    async fn read(app: &App, account: Account) -> SiteResult<Self> {
        let (published, decisions) = (app.live.published(), app.store.decisions(account.id).await?);
        let submissions = with_states(app, app.store.submissions_of(account.id).await?).await?;
        let mut bots = Vec::new();
        for role in Role::BOTH {
            let newest = app.store.versions(role, &account.name, 0, 1).await?.pop();
            let is_coming = submissions.iter().any(|(submission, _)| {
                submission.is_pending()
                    && submission.season.is_none()
                    && submission.only_role == Some(role)
                    && !decisions[role].has_withdrawn(submission.id)
            });
            let state = match &newest {
                Some(entry) if !(is_coming && entry.is_withdrawn()) => entry.state(published.place(entry)),
                _ if is_coming => State::Queued,
                _ => continue,
            };
            let rank = published.standings.row(role, &account.name).and_then(|row| row.rank);
            bots.push(Bot {
                role,
                state,
                has_page: newest.is_some(),
                is_disabled: decisions[role].is_disabled,
                rank,
            });
        }
        let tokens = app.store.tokens_of(account.id).await?;
        let stamp = app.once.stamp().clone();
        Ok(Self { account, bots, submissions, stamp, tokens })
    }
}

pub(super) async fn show(app: AppState, frame: Frame, Member(account): Member) -> SiteResult<Response> {
    render(AccountPage { frame, details: Details::read(&app, account).await?, new_token: None })
}

/// The page again, with the reason why one of its forms was refused.
async fn refuse(app: &App, frame: Frame, account: Account, error: SiteError) -> SiteResult<Response> {
    let details = Details::read(app, account).await?;
    frame.refuse(error, |frame| AccountPage { frame, details, new_token: None })
}

pub(super) async fn create_token(
    app: AppState,
    frame: Frame,
    Member(account): Member,
    Posted(form): Posted<Stamped>,
) -> SiteResult<Response> {
    let token =
        app.once.answer(&frame.visitor, &frame.path, form, app.store.create_token(account.id)).await?;
    render(AccountPage { frame, details: Details::read(&app, account).await?, new_token: Some(token) })
}

pub(super) async fn revoke_tokens(
    app: AppState,
    notices: Notices,
    Member(account): Member,
    _: Posted,
) -> SiteResult<Response> {
    app.store.revoke_tokens(account.id).await?;
    notices.done("/account", "All your tokens are revoked.").await
}

pub(super) async fn revoke_token(
    app: AppState,
    notices: Notices,
    Member(account): Member,
    Path(hash): Path<String>,
    _: Posted,
) -> SiteResult<Response> {
    app.store.revoke_token(account.id, &hash).await?;
    notices.done("/account", "The token is revoked.").await
}

pub(super) async fn withdraw(
    app: AppState,
    notices: Notices,
    Member(account): Member,
    Path(role): Path<Role>,
    _: Posted,
) -> SiteResult<Response> {
    app.store.withdraw(account.id, role).await?;
    app.live.catch_up().await;
    let text = format!(
        "Your {} is withdrawn. To enter again, submit a version, or go back to one on its page.",
        role.title()
    );
    notices.done("/account", text).await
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
    frame: Frame,
    notices: Notices,
    Member(account): Member,
    Posted(form): Posted<Passwords>,
) -> SiteResult<Response> {
    let checked = async {
        confirm(&account, form.password).await?;
        checked_password_hash(form.new_password).await
    };
    let hash = match checked.await {
        Ok(hash) => hash,
        Err(error) => return refuse(&app, frame, account, error).await,
    };
    let mut change = app.store.change().await?;
    let account = change.set_password(account.id, &hash).await?;
    change.commit().await?;
    sign_in::start_session(&auth, &account).await?;
    notices.done("/account", sign_in::NEW_PASSWORD).await
}

pub(super) async fn delete(
    app: AppState,
    auth: AuthSession,
    frame: Frame,
    notices: Notices,
    Member(account): Member,
    Posted(form): Posted<Passwords>,
) -> SiteResult<Response> {
    if account.is_organiser {
        return Err(SiteError::Forbidden(
            "The ladder needs its organiser, so this account can't be deleted.",
        ));
    }
    if let Err(error) = confirm(&account, form.password).await {
        return refuse(&app, frame, account, error).await;
    }
    app.store.delete_account(account.id).await?;
    sign_in::end_session(&auth).await?;
    app.live.catch_up().await;
    let page = if app.settings.standings == Audience::Members { "/sign-in" } else { "/" };
    notices.done(page, "Your account is deleted.").await
}
