//! Accounts, with their one-time links.

use super::{Change, Store, stored_as_row};
use crate::clock::{self, DAY};
use crate::error::Result;
use crate::ids::AccountId;
use crate::secret::{self, sha256};

/// In place of the hash of a password: the account is deleted, and only holds what was graded.
pub(super) const DELETED: &str = "deleted";

#[derive(Clone)]
pub(crate) struct Account {
    pub id: AccountId,
    pub name: String,
    pub password_hash: String,
    pub is_organiser: bool,
    pub is_disabled: bool,
}

stored_as_row!(Account { id, name, password_hash } flags { is_organiser, is_disabled });

impl Account {
    pub fn is_deleted(&self) -> bool {
        self.password_hash == DELETED
    }
}

impl std::fmt::Debug for Account {
    /// Leaves out the password's hash.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Account").field("name", &self.name).finish_non_exhaustive()
    }
}

/// What a one-time link does.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Link {
    CreateOrganiser,
    ResetPassword { account: AccountId },
}

impl Link {
    fn account(self) -> Option<AccountId> {
        match self {
            Self::CreateOrganiser => None,
            Self::ResetPassword { account } => Some(account),
        }
    }
}

impl Store {
    pub async fn account(&self, id: AccountId) -> Result<Option<Account>> {
        Ok(sqlx::query_as("SELECT * FROM accounts WHERE id = $1").bind(id).fetch_optional(&self.pool).await?)
    }

    pub async fn account_named(&self, name: &str) -> Result<Option<Account>> {
        let select = sqlx::query_as("SELECT * FROM accounts WHERE lowercase_name = $1");
        Ok(select.bind(super::storable(name).to_ascii_lowercase()).fetch_optional(&self.pool).await?)
    }

    pub async fn accounts(&self) -> Result<Vec<Account>> {
        Ok(sqlx::query_as("SELECT * FROM accounts ORDER BY lowercase_name").fetch_all(&self.pool).await?)
    }

    pub async fn has_organiser(&self) -> Result<bool> {
        let select = sqlx::query("SELECT id FROM accounts WHERE is_organiser = 1");
        Ok(select.fetch_optional(&self.pool).await?.is_some())
    }

    pub async fn set_account_disabled(&self, id: AccountId, is_disabled: bool) -> Result<()> {
        let mut change = self.change().await?;
        let update = sqlx::query("UPDATE accounts SET is_disabled = $2 WHERE id = $1 AND is_organiser = 0");
        update.bind(id).bind(i64::from(is_disabled)).execute(change.connection()).await?;
        change.commit().await
    }

    /// Returns the link's secret. It works for a day, and replaces any earlier link with the same purpose.
    pub async fn create_link(&self, link: Link) -> Result<String> {
        let token = secret::token();
        let mut change = self.change().await?;
        let delete = sqlx::query("DELETE FROM links WHERE COALESCE(account, 0) = $1");
        delete.bind(link.account().unwrap_or_default()).execute(change.connection()).await?;
        let insert = sqlx::query("INSERT INTO links VALUES ($1, $2, $3)").bind(sha256(&token));
        insert.bind(link.account()).bind(clock::now() + DAY).execute(change.connection()).await?;
        change.commit().await?;
        Ok(token)
    }

    pub async fn link(&self, token: &str) -> Result<Option<Link>> {
        let select = sqlx::query_scalar("SELECT account FROM links WHERE hash = $1 AND expires_at > $2");
        let found: Option<Option<AccountId>> =
            select.bind(sha256(token)).bind(clock::now()).fetch_optional(&self.pool).await?;
        Ok(found.map(|account| match account {
            Some(account) => Link::ResetPassword { account },
            None => Link::CreateOrganiser,
        }))
    }
}

impl Change {
    /// None if the name is taken, by an account or by the standings of a season.
    pub async fn create_account(
        &mut self,
        name: &str,
        password_hash: &str,
        is_organiser: bool,
    ) -> Result<Option<Account>> {
        // Earlier releases left nothing else of a finalist who deleted the account.
        let select = "SELECT id FROM seasons WHERE LOWER(standings) LIKE $1 ESCAPE '!' LIMIT 1";
        let pattern = format!(r#"%"name":"{}"%"#, name.to_ascii_lowercase().replace('_', "!_"));
        if sqlx::query(select).bind(pattern).fetch_optional(self.connection()).await?.is_some() {
            return Ok(None);
        }
        let id = self.next_id("accounts").await?;
        let insert =
            "INSERT INTO accounts VALUES ($1, $2, $3, $4, $5, 0, $6) ON CONFLICT DO NOTHING RETURNING *";
        let insert = sqlx::query_as(insert).bind(id).bind(name).bind(name.to_ascii_lowercase());
        let insert = insert.bind(password_hash).bind(i64::from(is_organiser)).bind(clock::now());
        Ok(insert.fetch_optional(self.connection()).await?)
    }

    /// This ends the account's sessions, and revokes its tokens and its link.
    pub async fn set_password(&mut self, account: AccountId, password_hash: &str) -> Result<Account> {
        for delete in [
            "DELETE FROM sessions WHERE account = $1",
            "DELETE FROM tokens WHERE account = $1",
            "DELETE FROM links WHERE account = $1",
        ] {
            sqlx::query(delete).bind(account).execute(self.connection()).await?;
        }
        let update = sqlx::query_as("UPDATE accounts SET password_hash = $2 WHERE id = $1 RETURNING *");
        Ok(update.bind(account).bind(password_hash).fetch_one(self.connection()).await?)
    }

    /// Returns whether the link was still unused.
    pub async fn use_link(&mut self, token: &str) -> Result<bool> {
        let delete = sqlx::query("DELETE FROM links WHERE hash = $1").bind(sha256(token));
        Ok(delete.execute(self.connection()).await?.rows_affected() == 1)
    }
}
