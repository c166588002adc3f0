//! Fetching, pinning and building the entries that come from repositories.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use futures_util::{StreamExt, TryStreamExt, stream};
use labyrinth_rules::Role;

use super::entry::Entry;
use super::participant::{Kind, Participant};
use super::store::{StoreResult, Writer, fact};
use super::versions::{History, Pin, version_id};
use super::{RunOptions, Tournament, TournamentError, digest};
use crate::course::Moment;
use crate::source::{
    Cache, FetchOptions, Manifest, NO_BRANCH, NO_EARLY_COMMIT, Pins, PrepareOptions, Repository, SourceError,
    Tree, is_repository,
};
use crate::{Fault, FaultKind, FaultLog};

const EMPTY: &str = "what was handed in is empty";

/// What has become of one entry with a `repo` at the start of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Preparation {
    /// The name of the entry.
    pub name: String,
    /// The [version](super::Version::id) that was taken, if there is one.
    pub version: Option<String>,
    /// If that version is new in this run: the one that it replaces, and the cause.
    pub replaces: Option<(String, &'static str)>,
    /// Why the entry can't play.
    pub fault: Option<Fault>,
}

pub(super) struct Repositories<'a, P> {
    pub(super) tournament: &'a Tournament,
    pub(super) store: &'a Writer,
    /// Files that no entry may see.
    pub(super) secrets: &'a [PathBuf],
    /// Says what is fetched again, although it is pinned.
    pub(super) options: &'a RunOptions,
    /// Entries that ask for the same packages in one run get the same versions.
    pub(super) started: SystemTime,
    /// Is called for each entry when it is ready, or has failed.
    pub(super) progress: P,
}

type Group<'a> = Vec<(Role, &'a mut Participant)>;

impl<P: Fn(&Preparation)> Repositories<'_, P> {
    /// Turns each of `participants` that is a repository into a program, or into the fault that prevents it.
    pub(super) async fn prepare(
        &self,
        participants: impl Iterator<Item = (Role, &mut Participant)>,
    ) -> StoreResult<()> {
        // Entries with the same repository and ref must get the same commit.
        let mut groups: BTreeMap<String, Group<'_>> = BTreeMap::new();
        for (side, participant) in participants {
            let entry = &participant.identity.entry;
            if entry.repo.is_some() {
                let pin = Pin::new(entry, &self.tournament.course, self.started);
                groups.entry(pin.shared).or_default().push((side, participant));
            }
        }
        if groups.is_empty() {
            return Ok(());
        }
        let folder = self.tournament.cache_folder();
        let cache = &Cache::open(&folder).map_err(|error| TournamentError::File(folder, error))?;
        let prepared = stream::iter(groups.into_values()).map(|group| self.prepare_group(cache, group));
        prepared.buffer_unordered(self.tournament.jobs()).try_collect().await
    }

    async fn prepare_group(&self, cache: &Cache, group: Group<'_>) -> StoreResult<()> {
        let mut newest = None;
        for (side, participant) in group {
            let Kind::Repository(defaults) = &participant.kind else { continue };
            let (entry, mut facts) = (participant.identity.entry.clone(), participant.facts.clone());
            let mut history = History::read(self.store, side, &entry.name).await?;
            let mut report =
                Preparation { name: entry.name.clone(), version: None, replaces: None, fault: None };
            let prepared =
                match self.take_version(cache, &entry, &mut newest, &mut history, &mut report).await? {
                    Ok(tree) => {
                        (facts.commit, facts.is_fetched) = (tree.commit.clone(), true);
                        facts.days_late =
                            self.tournament.course.days_late(&entry, tree.committed.map(Moment::from_unix));
                        let name = fact::packages(side.word(), &entry.name);
                        let stored = self.store.fact(&name).await?.filter(|_| !self.is_updated(&entry));
                        let mut pins =
                            stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
                        let built = self.build(cache, tree, (side, entry.clone()), defaults, &mut pins).await;
                        self.store.set_fact(&name, &serde_json::json!(pins).to_string()).await?;
                        match built {
                            Ok(built) => Ok(built),
                            Err(error) => Err(fault_of(&entry, error)?),
                        }
                    }
                    Err(fault) => Err((fault, String::new())),
                };
            (*participant, facts.build_log) = prepared.unwrap_or_else(|(fault, log)| {
                report.fault = Some(fault.clone());
                (unavailable(entry, fault, &log), log)
            });
            facts.versions = history.versions;
            participant.facts = facts;
            (self.progress)(&report);
        }
        Ok(())
    }

    fn is_updated(&self, entry: &Entry) -> bool {
        self.options.update || self.options.fetch.contains(&entry.name)
    }

    /// Fetches the version of `entry` that this run plays, pins it, and notes it in `history` and `report`.
    /// `newest` is the commit that this run has fetched for another entry of its group.
    async fn take_version(
        &self,
        cache: &Cache,
        entry: &Entry,
        newest: &mut Option<String>,
        history: &mut History,
        report: &mut Preparation,
    ) -> StoreResult<Result<Tree, Fault>> {
        let pin = Pin::new(entry, &self.tournament.course, self.started);
        let pinned = pin.commit(self.store).await?;
        let kept = pinned.clone().filter(|_| !self.is_updated(entry));
        let tree = match self.fetch(cache, entry, kept.as_deref().or(newest.as_deref())).await? {
            Ok(tree) => tree,
            fault => return Ok(fault),
        };
        if kept.is_none() {
            newest.clone_from(&tree.commit);
        }
        // Earlier releases kept the pin, and no history.
        if let Some(earlier) =
            pinned.filter(|commit| history.versions.is_empty() && tree.commit.as_ref() != Some(commit))
        {
            history.add(self.store, (earlier, None), "").await?;
        }
        let cause = match tree.commit {
            Some(_) if self.is_updated(entry) => "it was fetched again",
            _ => pin.cause_of_change(&tree),
        };
        let previous = history.add(self.store, (version_id(&tree), tree.committed), cause).await?;
        if let Some(commit) = &tree.commit {
            pin.set(self.store, commit, self.options.update).await?;
        }
        (report.version, report.replaces) =
            (Some(version_id(&tree)), previous.map(|previous| (previous, cause)));
        Ok(Ok(tree))
    }

    async fn fetch(
        &self,
        cache: &Cache,
        entry: &Entry,
        commit: Option<&str>,
    ) -> StoreResult<Result<Tree, Fault>> {
        let location = entry.repo.as_deref().unwrap_or_default().trim();
        if location.is_empty() {
            return Ok(Err(FaultKind::Missing.because("nothing was handed in")));
        }
        let mut repository = Repository::new(location).relative_to(self.tournament.folder());
        repository.reference = commit.map(str::to_owned).or_else(|| entry.git_ref.clone());
        repository.subdir = entry.subdir.clone();
        repository.until =
            self.tournament.course.cutoff(entry).filter(|_| commit.is_none()).map(Moment::unix);
        let options = FetchOptions { exclude: self.tournament.own_files(), ..FetchOptions::default() };
        Ok(match cache.fetch(&repository, &options).await {
            Ok(tree) if tree.is_empty() => Err(FaultKind::Missing.because(EMPTY)),
            Ok(tree) => Ok(tree),
            Err(SourceError::Fetch(cause)) => Err(fault_of_fetch(&repository, location, &cause)),
            Err(other) => Err(fault_of(entry, other)?.0),
        })
    }

    /// Returns the program, and the log of its build. `pins` are its earlier packages, and then its new ones.
    async fn build(
        &self,
        cache: &Cache,
        tree: Tree,
        (side, entry): (Role, Entry),
        defaults: &Entry,
        pins: &mut Pins,
    ) -> Result<(Participant, String), SourceError> {
        let hand_in = cache.find_bot(tree, entry.command.as_deref().or(defaults.command.as_deref())).await?;
        let own_keys = hand_in.manifest.role(side).cloned().unwrap_or_default();
        // A manifest with a command is complete: the defaults are for another kind of repository.
        let needs_defaults = own_keys.command.is_none();
        let mut entry = entry.with_program_keys(own_keys);
        if needs_defaults {
            entry = entry.with_program_keys(defaults.program_keys());
        }
        if entry.command.is_none() {
            return Err(SourceError::Manifest(format!(
                "it has no {} with a command in [{side}]: add one, or give `command` in the entry or in [defaults]",
                Manifest::FILE_NAME,
            )));
        }
        let options = self.options(&entry);
        *pins = cache.resolve_packages(&hand_in, pins, &options).await?;
        let prepared = cache.prepare(&hand_in, (side, &entry.program_keys()), pins, &options).await?;
        let mut contents = hand_in.tree.hash;
        if !pins.is_empty() {
            contents = digest([contents, serde_json::json!(pins).to_string()]);
        }
        Ok((Participant::of_kind(entry, contents, Kind::Program(prepared.program)), prepared.log))
    }

    fn options(&self, entry: &Entry) -> PrepareOptions {
        let mut sandbox = entry.sandbox(self.tournament.folder());
        if let Some(sandbox) = &mut sandbox {
            sandbox.hide = self.secrets.to_vec();
        }
        let defaults = PrepareOptions::default();
        PrepareOptions {
            sandbox,
            build_network: entry.build_network.unwrap_or(defaults.build_network),
            build_timeout: entry.build_timeout.map_or(defaults.build_timeout, |seconds| seconds.duration()),
            env: entry.env.clone().unwrap_or_default(),
            packages: entry.packages.clone().unwrap_or_default(),
            versions_since: self.started,
        }
    }
}

/// A report may be published, so the fault names the repository only as the file does: as `location`.
fn fault_of_fetch(repository: &Repository, location: &str, cause: &str) -> Fault {
    let path = std::path::absolute(&repository.location).unwrap_or_default();
    let cause = cause.replace(&*path.to_string_lossy(), location);
    if [NO_BRANCH, NO_EARLY_COMMIT].contains(&cause.as_str()) {
        return FaultKind::Missing.because(cause);
    }
    if !repository.is_path() || is_repository(&path) {
        return FaultKind::CloneFailed.because(cause);
    }
    match path.metadata() {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            FaultKind::Missing.because(format_args!("there is no file or folder {location}"))
        }
        Ok(file) if file.is_file() && file.len() == 0 => FaultKind::Missing.because(EMPTY),
        _ => FaultKind::Unreadable.because(cause),
    }
}

/// The fault that `error` is for `entry`, and its build log. A failure of ours ends the run instead.
fn fault_of(entry: &Entry, error: SourceError) -> StoreResult<(Fault, String)> {
    let text = error.to_string();
    Ok(match error {
        SourceError::Fetch(cause) => (FaultKind::CloneFailed.because(cause), String::new()),
        SourceError::Manifest(cause) => (FaultKind::BadManifest.because(cause), String::new()),
        SourceError::Packages(cause) => (FaultKind::BuildFailed.because(cause), String::new()),
        SourceError::Build { log, timed_out: true, .. } => (FaultKind::BuildTimeLimit.because(text), log),
        SourceError::Build { log, .. } => (FaultKind::BuildFailed.because(text), log),
        SourceError::Index(_) => {
            return Err(TournamentError::Job(
                format!("{:?}", entry.name),
                std::io::Error::other(text).into(),
            ));
        }
        SourceError::Unavailable(error) => return Err(TournamentError::NoSandbox(entry.name.clone(), error)),
        SourceError::System(error) => {
            return Err(TournamentError::Job(format!("{:?}", entry.name), error.into()));
        }
    })
}

fn unavailable(entry: Entry, fault: Fault, log: &str) -> Participant {
    let contents = digest([&fault.to_string(), log]);
    Participant::of_kind(entry, contents, Kind::Unavailable(FaultLog::not_started(fault, log.to_owned())))
}
