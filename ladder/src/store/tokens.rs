//! Tokens for the API.

use super::{Store, storable};
use super::{accounts::Account, stored_as_row};
use crate::clock;
use crate::error::Result;
use crate::ids::AccountId;
use crate::secret::{self, sha256};

/// So many of a token's last characters are kept. The other 112 bits stay secret.
const ENDING_LENGTH: usize = 4;

/// What is known of a token. Those of the first release have no ending and no time.
pub(crate) struct ListedToken {
    pub hash: String,
    pub ending: Option<String>,
    pub created_at: Option<i64>,
}

stored_as_row!(ListedToken { hash, ending, created_at });

impl Store {
    pub async fn create_token(&self, account: AccountId) -> Result<String> {
        let token = secret::token();
        let insert = sqlx::query("INSERT INTO tokens VALUES ($1, $2, $3, $4)").bind(sha256(&token));
        self.write(insert.bind(account).bind(&token[token.len() - ENDING_LENGTH..]).bind(clock::now()))
            .await?;
        Ok(token)
    }

    /// The newest first.
    pub async fn tokens_of(&self, account: AccountId) -> Result<Vec<ListedToken>> {
        let select = "SELECT hash, ending, created_at FROM tokens WHERE account = $1
            ORDER BY COALESCE(created_at, 0) DESC, hash";
        Ok(sqlx::query_as(select).bind(account).fetch_all(&self.pool).await?)
    }

    pub async fn revoke_token(&self, account: AccountId, hash: &str) -> Result<()> {
        let delete = sqlx::query("DELETE FROM tokens WHERE account = $1 AND hash = $2");
        self.write(delete.bind(account).bind(storable(hash))).await
    }

    pub async fn revoke_tokens(&self, account: AccountId) -> Result<()> {
        self.write(sqlx::query("DELETE FROM tokens WHERE account = $1").bind(account)).await
    }

    pub async fn account_of_token(&self, token: &str) -> Result<Option<Account>> {
        let select = "SELECT accounts.* FROM accounts JOIN tokens ON account = id WHERE hash = $1";
        Ok(sqlx::query_as(select).bind(sha256(token)).fetch_optional(&self.pool).await?)
    }
}
