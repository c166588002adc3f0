//! Signing up and in, for the forms and the API alike.

use std::ops::RangeInclusive;

use axum_login::AuthnBackend;
use labyrinth_daedalus::MazeKind;
use labyrinth_icarus::Flavour;
use serde::Deserialize;

use super::App;
use super::error::{SiteError, SiteResult};
use crate::ids::CourseId;
use crate::life::Refusal;
use crate::secret::{self, sha256};
use crate::store::accounts::{Account, Link};

const NAME_LENGTH: RangeInclusive<usize> = 1..=32;
const PASSWORD_LENGTH: RangeInclusive<usize> = 8..=256;

#[derive(Clone, Default, Deserialize, utoipa::ToSchema)]
pub(crate) struct Credentials {
    /// Up to 32 letters, digits, `-` and `_`. Your entries have this name.
    pub name: String,
    /// 8 to 256 characters.
    pub password: String,
    /// To sign up on a ladder that asks for an invitation code.
    #[serde(default)]
    pub invitation_code: String,
}

pub(super) async fn sign_up(app: &App, credentials: Credentials) -> SiteResult<Account> {
    let code = app.settings.invitation_code.trim();
    if !code.is_empty() && sha256(code) != sha256(credentials.invitation_code.trim()) {
        return Err(SiteError::Forbidden(
            "The invitation code is missing or wrong. Ask the organiser for it.",
        ));
    }
    let name = checked_name(&credentials.name)?;
    let hash = checked_password_hash(credentials.password).await?;
    let mut change = app.store.change().await?;
    let account = change.create_account(name, &hash, false).await?.ok_or(SiteError::NameTaken)?;
    change.commit().await?;
    Ok(account)
}

pub(super) async fn sign_in(app: &App, credentials: Credentials) -> SiteResult<Account> {
    unless_disabled(app.store.authenticate(credentials).await?.ok_or(SiteError::WrongPassword)?)
}

/// Makes the organiser's account, or sets a new password. The link is used up only if that succeeds.
pub(super) async fn follow_link(app: &App, token: &str, credentials: Credentials) -> SiteResult<Account> {
    let link = app.store.link(token).await?.ok_or(SiteError::ExpiredLink)?;
    let hash = checked_password_hash(credentials.password).await?;
    let mut change = app.store.change().await?;
    if !change.use_link(token).await? {
        return Err(SiteError::ExpiredLink);
    }
    let account = match link {
        Link::CreateOrganiser => {
            let name = checked_name(&credentials.name)?;
            change.create_account(name, &hash, true).await?.ok_or(SiteError::NameTaken)?
        }
        Link::ResetPassword { account } => unless_disabled(change.set_password(account, &hash).await?)?,
    };
    change.commit().await?;
    Ok(account)
}

/// Uses a student's sign-up link, which needs no invitation code. Without `account`, it makes one.
pub(super) async fn join(
    app: &App,
    course: CourseId,
    token: &str,
    account: Option<Account>,
    credentials: Credentials,
) -> SiteResult<Account> {
    let (mut change, account) = match account {
        Some(account) => (app.store.change().await?, account),
        None => {
            let (name, hash) =
                (checked_name(&credentials.name)?, checked_password_hash(credentials.password).await?);
            let mut change = app.store.change().await?;
            let account = change.create_account(name, &hash, false).await?.ok_or(SiteError::NameTaken)?;
            (change, account)
        }
    };
    match change.join_course(course, token, &account).await? {
        Ok(()) => change.commit().await?,
        Err(Refusal::Gone) => return Err(SiteError::ExpiredLink),
        Err(refusal) => return Err(SiteError::invalid(refusal)),
    }
    Ok(account)
}

pub(super) fn unless_disabled(account: Account) -> SiteResult<Account> {
    if account.is_disabled {
        return Err(SiteError::Forbidden("The organiser has disabled this account."));
    }
    Ok(account)
}

/// A name goes into addresses, file names and spreadsheets, and must not look like another.
fn checked_name(name: &str) -> SiteResult<&str> {
    let name = name.trim();
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || "-_".contains(character));
    if !is_plain || !NAME_LENGTH.contains(&name.len()) {
        return Err(SiteError::Invalid(format!(
            "A name has up to {} letters from A to Z, digits, - and _. It begins with a letter or a digit.",
            NAME_LENGTH.end()
        )));
    }
    let mut builtins = Flavour::all().map(Flavour::name).chain(MazeKind::all().map(MazeKind::name));
    if builtins.any(|builtin| builtin.eq_ignore_ascii_case(name)) {
        return Err(SiteError::NameTaken);
    }
    Ok(name)
}

pub(super) async fn checked_password_hash(password: String) -> SiteResult<String> {
    if !PASSWORD_LENGTH.contains(&password.chars().count()) {
        let (least, most) = PASSWORD_LENGTH.into_inner();
        return Err(SiteError::Invalid(format!("A password has {least} to {most} characters.")));
    }
    Ok(secret::hash_password(password).await?)
}
