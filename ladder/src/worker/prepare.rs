//! From a new submission to its entries: fetch, build, check and practise.

use labyrinth_arena::FaultKind;
use labyrinth_arena::check::Status;
use labyrinth_arena::job::{JobResult, Task};
use labyrinth_arena::source::{self, Cache, Pins};
use labyrinth_rules::Role;

use super::builds::{Bot, Build, fetch_options};
use super::failure::{Failure, Refusal};
use super::{Worker, disk, play};
use crate::error::{Context, LadderError, Result, blocking};
use crate::ids::SubmissionId;
use crate::life::{Stage, Submission};
use crate::settings::{self, Settings};
use crate::source::{Located, Repository, RepositoryPolicy, locate};
use crate::store::entries::Practice;

/// The checks' mazes are no secret.
const CHECK_SEED: u64 = 1;

impl Worker {
    pub(super) async fn prepare(&self, settings: &Settings, id: SubmissionId) -> Result<()> {
        let Some(submission) = self.store.submission(id).await? else { return Ok(()) };
        let mut log = String::new();
        if self.store.note_progress(&submission, Stage::Building, &log).await?.is_err() {
            return Ok(());
        }
        // Either end is refused if another attempt has reached one first.
        _ = match self.build_and_check(settings, &submission, &mut log).await {
            Ok(roles) => {
                self.store.set_organiser_note(id, None).await?;
                self.store.accept_submission(&submission, &roles, &log).await?
            }
            Err(Failure::Refused(Refusal { cause, build_log, organiser_note })) => {
                self.store.set_organiser_note(id, organiser_note.as_deref()).await?;
                let cause = self.builds.without_paths(&cause);
                log += &format!("{}\n== Failed\n{cause}\n", build_log.unwrap_or_default());
                self.store.fail_submission(&submission, &cause, &log).await?
            }
            Err(Failure::Ours(error)) => return Err(error),
        };
        Ok(())
    }

    async fn build_and_check(
        &self,
        settings: &Settings,
        submission: &Submission,
        log: &mut String,
    ) -> Result<Vec<(Role, Practice)>, Failure> {
        let hash = match &submission.source {
            Some(hash) => hash.clone(),
            None => self.fetch(settings, submission, log).await?,
        };
        let hash = self.pin_packages(settings, submission, hash).await?;
        let build = self.builds.get(&hash, settings).await?;
        *log += &build.log;
        check_size(&build, settings)?;
        _ = self.store.note_progress(submission, Stage::Checking, log).await?;
        let mut roles = Vec::new();
        for role in Role::BOTH.into_iter().filter(|&role| submission.is_for(role)) {
            if let Some(bot) = &build.bots[role] {
                check(settings, role, bot, log).await?;
                roles.push((role, self.first_practice(settings, role, bot, log).await?));
            }
        }
        if roles.is_empty() {
            return Err(Failure::refused(crate::life::Refusal::OtherRole.to_string()));
        }
        Ok(roles)
    }

    /// Stores the repository's files, and returns their hash.
    async fn fetch(
        &self,
        settings: &Settings,
        submission: &Submission,
        log: &mut String,
    ) -> Result<String, Failure> {
        let (repo, policy) =
            (submission.repo.clone().unwrap_or_default(), RepositoryPolicy::new(&settings.allow_repos));
        let Located { repository, addresses } =
            blocking(move || locate(&repo, &policy)).await?.map_err(Failure::refused)?;
        let mut options = fetch_options(settings);
        let (location, protocol) = match &repository {
            Repository::Folder(path) => (path.display().to_string(), "file"),
            Repository::Remote(url) => (url.to_string(), url.scheme()),
        };
        options.protocols = vec![protocol.to_owned()];
        if let Repository::Remote(url) = &repository
            && let Some(name) = url.domain()
        {
            options.git_config.push(("http.curloptResolve".to_owned(), pinned(name, &addresses)));
        }
        let mut wanted = source::Repository::new(submission.repo.as_deref().unwrap_or_default());
        wanted.location = location;
        wanted.reference.clone_from(&submission.git_ref);

        let folder = self.builds.temporary_folder().await?;
        let cache = Cache::open(folder.path()).context("the worker failed")?;
        let fetch = async { Ok(cache.fetch(&wanted, &options).await?) };
        let tree = disk::within_free_space(folder.path(), fetch).await?;
        tree.warnings.iter().for_each(|warning| *log += &format!("warning: {warning}\n"));
        let (files, limit) = (tree.clone(), settings::bytes(settings.limits.archive_mb));
        let archive = blocking(move || files.pack(&Pins::default(), limit)).await??;
        self.store.pin_source(submission.id, tree.commit.as_deref(), archive).await?;
        self.stored_source(submission).await
    }

    /// Stores the versions of its packages with its code, so that every later build gets the same.
    /// Returns the hash of the code with them.
    async fn pin_packages(
        &self,
        settings: &Settings,
        submission: &Submission,
        hash: String,
    ) -> Result<String, Failure> {
        let folder = self.builds.temporary_folder().await?;
        let cache = self.builds.cache(folder.path(), settings).await?;
        let unpack = self.builds.unpack(&hash, &cache, settings);
        let tree = disk::within_free_space(folder.path(), unpack).await?;
        let hand_in = cache.find_bot(tree.clone(), None).await?;
        let options = self.builds.prepare_options(&settings.sandbox);
        let pins = cache.resolve_packages(&hand_in, &Pins::default(), &options).await?;
        if pins == hand_in.pins {
            return Ok(hash);
        }
        let limit = settings::bytes(settings.limits.unpacked_mb);
        let archive = blocking(move || tree.pack(&pins, limit)).await??;
        self.store.replace_source(submission.id, &hash, archive).await?;
        self.stored_source(submission).await
    }

    /// Another attempt may have stored its source first.
    async fn stored_source(&self, submission: &Submission) -> Result<String, Failure> {
        let pinned = self.store.submission(submission.id).await?.and_then(|stored| stored.source);
        Ok(pinned.ok_or_else(|| LadderError::new("the submission was deleted"))?)
    }
}

/// Curl's `HOST:PORT:ADDRESS,ADDRESS`, which makes git connect to the addresses that were checked.
fn pinned(host: &str, addresses: &[std::net::SocketAddr]) -> String {
    let list: Vec<_> = addresses
        .iter()
        .map(
            |address| {
                if address.is_ipv6() { format!("[{}]", address.ip()) } else { address.ip().to_string() }
            },
        )
        .collect();
    format!("{host}:{}:{}", addresses.first().map_or(0, |address| address.port()), list.join(","))
}

/// Only a new submission is held to this, so a lower limit stops no entry that is playing.
fn check_size(build: &Build, settings: &Settings) -> Result<(), Failure> {
    let (limit, found) = (settings.limits.build_mb, build.bytes >> 20);
    if build.bytes <= settings::bytes(limit) {
        return Ok(());
    }
    Err(Failure::refused_with_note(
        format!(
            "Its build leaves {found} MB of files, and at most {limit} MB may stay. Let the build remove what the bot does not need."
        ),
        format!("Its build leaves {found} MB. To allow that, raise `build_mb` in ladder.toml."),
    ))
}

async fn check(settings: &Settings, role: Role, bot: &Bot, log: &mut String) -> Result<(), Failure> {
    let task = match role {
        Role::Icarus => Task::CheckIcarus(bot.program.clone()),
        Role::Daedalus => Task::CheckDaedalus(bot.program.clone()),
    };
    let result =
        play::job(task, settings.rules, CHECK_SEED).play().await.context("a check could not be run")?;
    let JobResult::Check(checks, faults) = result else {
        return Err(LadderError::new("a check had no result").into());
    };
    // The evidence of this fault would show the owner our paths.
    if let Some(refusal) = &bot.if_not_started
        && faults.faults.iter().any(|fault| fault.kind == FaultKind::CannotStart)
    {
        return Err(Failure::Refused(refusal.clone()));
    }
    *log += &format!("== Check of the {}\n", role.title());
    for check in &checks {
        let status = match check.status {
            Status::Passed => "passed",
            Status::Warning => "warning",
            Status::Failed => "FAILED",
            _ => "not tried",
        };
        *log += &format!("{status}: {}\n", check.rule);
        check.evidence.iter().for_each(|line| *log += &format!("    {line}\n"));
    }
    *log += &play::describe(role, &faults);
    let Some(failed) = checks.iter().find(|check| check.status == Status::Failed) else { return Ok(()) };
    Err(Failure::refused(format!(
        "The {} failed the check \"{}\": {}\nRun `arena check` on its folder to try it on your own machine.",
        role.title(),
        failed.rule,
        failed.evidence.last().map_or("", String::as_str),
    )))
}
