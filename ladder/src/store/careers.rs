//! Applies the transitions of an account's submissions and bots. Each reads its [`Career`], changes
//! it and writes it back within one [`Change`], so no two can cross.

use labyrinth_rules::{ByRole, Role};
use sqlx::{Any, Executor};

use super::entries::Practice;
use super::{Change, Flag, Outcome, Store, entries, seasons, storable, students, submissions};
use crate::clock;
use crate::error::{Result, blocking};
use crate::ids::{AccountId, SeasonId, SubmissionId};
use crate::life::{Career, Decisions, Refusal, Stage, Submission};
use labyrinth_arena::source::only_role;

pub(crate) enum Origin {
    Repository { repo: String, git_ref: Option<String> },
    Archive(Vec<u8>),
}

/// Who sends a submission.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sender {
    /// It may send the same form twice, for one submission.
    Browser,
    Program,
}

/// A career that is being changed.
struct OpenCareer {
    change: Change,
    account: AccountId,
    stored: Career,
    career: Career,
}

impl Store {
    /// It is for the open ladder, unless it is handed in for the assignment `season`.
    pub async fn create_submission(
        &self,
        account: AccountId,
        season: Option<SeasonId>,
        origin: Origin,
        sender: Sender,
    ) -> Outcome<SubmissionId> {
        let mut new = Submission { account, season, ..Submission::default() };
        let mut archive = None;
        match origin {
            Origin::Repository { repo, git_ref } => (new.repo, new.git_ref) = (Some(repo), git_ref),
            Origin::Archive(bytes) => {
                (new.only_role, archive) = blocking(move || (only_role(&bytes), Some(bytes))).await?;
            }
        }
        let mut open = self.open_career(account, None).await?;
        if let Some(archive) = archive {
            new.source = Some(open.change.add_source(archive).await?);
        }
        // The time is read within the change, so that no final can begin between it and the commit.
        (new.id, new.created_at) = (SubmissionId(open.change.next_id("submissions").await?), clock::now());
        let outcome = open.career.admit(new).map(|new| match sender {
            Sender::Browser => open.career.submit_once(new),
            Sender::Program => open.career.submit(new),
        });
        open.save_unless_refused(outcome).await
    }

    /// Returns the submission that enters `earlier` again.
    pub async fn go_back(&self, earlier: &Submission, role: Role) -> Outcome<SubmissionId> {
        let mut open = self.open_career(earlier.account, Some(earlier.id)).await?;
        let id = SubmissionId(open.change.next_id("submissions").await?);
        let outcome = open.career.go_back(earlier.id, role, id, clock::now());
        let outcome = open.needing_code(earlier, outcome).await?;
        open.save_unless_refused(outcome).await
    }

    pub async fn withdraw(&self, account: AccountId, role: Role) -> Result<()> {
        let mut open = self.open_career(account, None).await?;
        open.career.withdraw(role);
        open.save().await
    }

    pub async fn set_bot_disabled(&self, account: AccountId, role: Role, is_disabled: bool) -> Result<()> {
        let mut open = self.open_career(account, None).await?;
        open.career.set_disabled(role, is_disabled);
        open.save().await
    }

    pub async fn run_again(&self, submission: &Submission) -> Outcome {
        let mut open = self.open_career(submission.account, Some(submission.id)).await?;
        let outcome = open.career.run_again(submission.id);
        let outcome = open.needing_code(submission, outcome).await?;
        open.save_unless_refused(outcome).await
    }

    pub async fn note_progress(&self, submission: &Submission, stage: Stage, log: &str) -> Outcome {
        let mut open = self.open_career(submission.account, Some(submission.id)).await?;
        let outcome = open.career.advance(submission.id, stage);
        open.change.save_log(submission.id, log).await?;
        open.save_unless_refused(outcome).await
    }

    pub async fn fail_submission(&self, submission: &Submission, cause: &str, log: &str) -> Outcome {
        let mut open = self.open_career(submission.account, Some(submission.id)).await?;
        let outcome = open.career.fail(submission.id, &storable(cause));
        open.change.save_log(submission.id, log).await?;
        open.save_unless_refused(outcome).await
    }

    /// Makes an entry for each role that has practised.
    pub async fn accept_submission(
        &self,
        submission: &Submission,
        roles: &[(Role, Practice)],
        log: &str,
    ) -> Outcome {
        let mut open = self.open_career(submission.account, Some(submission.id)).await?;
        if let Err(refusal) = open.career.advance(submission.id, Stage::Accepted) {
            return Ok(Err(refusal));
        }
        for (role, practice) in roles {
            let entry = open
                .change
                .create_entry(*role, &submission.account_name, Some(submission.id), submission.season)
                .await?;
            open.change.save_practice(entry, practice).await?;
        }
        if let Some(season) = submission.season {
            open.change.replace_hand_ins(season, &submission.account_name).await?;
            open.change.update_finalists(season).await?;
        }
        open.change.save_log(submission.id, log).await?;
        open.save().await.map(Ok)
    }

    pub async fn decisions(&self, account: AccountId) -> Result<ByRole<Decisions>> {
        decisions(&self.pool, account).await
    }

    async fn open_career(&self, account: AccountId, about: Option<SubmissionId>) -> Result<OpenCareer> {
        let mut change = self.change().await?;
        let career = Career {
            decisions: decisions(change.connection(), account).await?,
            submissions: submissions::of_career(change.connection(), account, about).await?,
            entries: entries::of_submissions(change.connection(), about.as_slice()).await?,
            seasons: seasons::all(change.connection()).await?,
            enrolments: students::places_of(change.connection(), account).await?,
        };
        Ok(OpenCareer { change, account, stored: career.clone(), career })
    }
}

impl OpenCareer {
    /// Refuses what would build `submission` again if its code was deleted.
    async fn needing_code<T>(&mut self, submission: &Submission, outcome: Result<T, Refusal>) -> Outcome<T> {
        let select = sqlx::query("SELECT hash FROM sources WHERE hash = $1").bind(&submission.source);
        let is_kept = select.fetch_optional(self.change.connection()).await?.is_some();
        let is_not_fetched = submission.repo.is_some() && submission.git_commit.is_none();
        Ok(if is_kept || is_not_fetched { outcome } else { Err(Refusal::CodeIsGone) })
    }

    async fn save_unless_refused<T>(self, outcome: Result<T, Refusal>) -> Outcome<T> {
        if outcome.is_ok() {
            self.save().await?;
        }
        Ok(outcome)
    }

    /// Writes what has changed. If that is nothing, the change is rolled back, with any id that it took.
    async fn save(mut self) -> Result<()> {
        let (career, stored) = (&self.career, &self.stored);
        if career.submissions == stored.submissions && career.decisions == stored.decisions {
            return Ok(());
        }
        for (index, submission) in career.submissions.iter().enumerate() {
            if stored.submissions.get(index) != Some(submission) {
                self.change.save_submission(submission).await?;
            }
        }
        for role in Role::BOTH {
            let decisions = career.decisions[role];
            if decisions != stored.decisions[role] {
                let upsert = "INSERT INTO bots VALUES ($1, $2, $3, $4)
                    ON CONFLICT (account, role) DO UPDATE SET is_disabled = $3, withdrawn_through = $4";
                let upsert = sqlx::query(upsert).bind(self.account).bind(role.word());
                let upsert = upsert.bind(i64::from(decisions.is_disabled)).bind(decisions.withdrawn_through);
                upsert.execute(self.change.connection()).await?;
            }
        }
        self.change.commit().await
    }
}

async fn decisions(from: impl Executor<'_, Database = Any>, account: AccountId) -> Result<ByRole<Decisions>> {
    let select = sqlx::query_as("SELECT role, is_disabled, withdrawn_through FROM bots WHERE account = $1");
    let rows: Vec<(String, Flag, SubmissionId)> = select.bind(account).fetch_all(from).await?;
    let mut decisions = ByRole::<Decisions>::default();
    for (role, is_disabled, withdrawn_through) in rows {
        decisions[entries::role(&role)?] = Decisions { is_disabled: is_disabled.into(), withdrawn_through };
    }
    Ok(decisions)
}
