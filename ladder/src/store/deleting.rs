//! Deletes an account, but for what is evidence of a grade.
//!
//! That is all that it handed in for an assignment, and what played a final that is finished. It passes
//! to an account of the same name that nobody can sign in to, which goes when its seasons have gone.

use labyrinth_rules::Role;

use super::accounts::DELETED;
use super::{Change, Store};
use crate::clock;
use crate::error::Result;
use crate::ids::AccountId;

macro_rules! with_evidence {
    ($statement:literal) => {
        concat!(
            "WITH evidence AS (
                SELECT id FROM submissions WHERE season IS NOT NULL
                UNION SELECT submission FROM entries e JOIN finalists f ON f.entry = e.id JOIN seasons s ON s.id = f.season
                    WHERE submission IS NOT NULL AND standings IS NOT NULL AND is_dropped = 0) ",
            $statement
        )
    };
}

impl Store {
    /// Deletes its sessions, submissions, code, logs and results too, apart from the evidence.
    pub async fn delete_account(&self, id: AccountId) -> Result<()> {
        let mut change = self.change().await?;
        // The old row really goes, so that it takes along whatever else refers to it.
        let heir = AccountId(change.next_id("accounts").await?);
        let insert =
            "INSERT INTO accounts SELECT $2, name, '', $3, 0, is_disabled, $4 FROM accounts WHERE id = $1";
        let insert = sqlx::query(insert).bind(id).bind(heir).bind(DELETED).bind(clock::now());
        if insert.execute(change.connection()).await?.rows_affected() == 0 {
            return Ok(());
        }
        for update in [
            with_evidence!(
                "UPDATE submissions SET account = $2 WHERE account = $1 AND id IN (SELECT id FROM evidence)"
            ),
            "UPDATE students SET account = $2 WHERE account = $1",
            "UPDATE bots SET account = $2 WHERE account = $1",
        ] {
            sqlx::query(update).bind(id).bind(heir).execute(change.connection()).await?;
        }
        sqlx::query("DELETE FROM accounts WHERE id = $1").bind(id).execute(change.connection()).await?;
        let reserve = sqlx::query("UPDATE accounts SET lowercase_name = LOWER(name) WHERE id = $1");
        reserve.bind(heir).execute(change.connection()).await?;
        change.take_off_the_ladder(heir).await?;
        self.commit_deletion(change).await
    }

    /// Commits a change that has deleted something, and deletes what was kept only for that.
    pub(super) async fn commit_deletion(&self, mut change: Change) -> Result<()> {
        for delete in [
            with_evidence!(
                "DELETE FROM submissions WHERE account IN (SELECT id FROM accounts WHERE password_hash = $1)
                    AND id NOT IN (SELECT id FROM evidence)"
            ),
            "DELETE FROM accounts WHERE password_hash = $1 AND id NOT IN (SELECT account FROM submissions)",
        ] {
            sqlx::query(delete).bind(DELETED).execute(change.connection()).await?;
        }
        let unused = "DELETE FROM sources
            WHERE hash NOT IN (SELECT source FROM submissions WHERE source IS NOT NULL)";
        sqlx::query(unused).execute(change.connection()).await?;
        change.commit().await?;
        self.erase_deleted().await;
        Ok(())
    }
}

impl Change {
    /// Withdraws the account's bots, and deletes what they did on the open ladder.
    async fn take_off_the_ladder(&mut self, account: AccountId) -> Result<()> {
        for role in Role::BOTH {
            let upsert =
                "INSERT INTO bots SELECT $1, $2, 0, COALESCE(MAX(id), 0) FROM submissions WHERE account = $1
                ON CONFLICT (account, role) DO UPDATE SET withdrawn_through = excluded.withdrawn_through";
            sqlx::query(upsert).bind(account).bind(role.word()).execute(self.connection()).await?;
        }
        let own = "WITH own AS (SELECT e.id FROM entries e JOIN submissions s ON s.id = submission
            WHERE account = $1 AND e.season IS NULL)";
        for delete in [
            "DELETE FROM ranks WHERE entry IN (SELECT id FROM own)",
            "DELETE FROM results WHERE (icarus IN (SELECT id FROM own) OR daedalus IN (SELECT id FROM own))
                AND board IN (SELECT id FROM boards WHERE is_final = 0)",
        ] {
            sqlx::query(sqlx::AssertSqlSafe(format!("{own} {delete}")))
                .bind(account)
                .execute(self.connection())
                .await?;
        }
        Ok(())
    }
}
