//! Fetching, pinning and building the entries that come from repositories.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use futures_util::{StreamExt, TryStreamExt, stream};
use labyrinth_rules::Role;

use super::entry::Entry;
use super::participant::{EntryFacts, Kind, Participant};
use super::store::{StoreResult, Writer, fact};
use super::{Tournament, TournamentError, digest};
use crate::source::{Cache, FetchOptions, Manifest, Pins, PrepareOptions, Repository, SourceError, Tree};
use crate::{FaultKind, FaultLog};

pub(super) struct Repositories<'a, P> {
    pub(super) tournament: &'a Tournament,
    pub(super) store: &'a Writer,
    /// Files that no entry may see.
    pub(super) secrets: &'a [PathBuf],
    /// Whether to fetch again what is pinned.
    pub(super) update: bool,
    /// Entries that ask for the same packages in one run get the same versions.
    pub(super) started: SystemTime,
    /// Is called with each entry's name when it is ready.
    pub(super) progress: P,
}

type Group<'a> = Vec<(Role, &'a mut Participant)>;

impl<P: Fn(&str)> Repositories<'_, P> {
    /// Turns each of `participants` that is a repository into a program, or into the fault that prevents it.
    pub(super) async fn prepare(
        &self,
        participants: impl Iterator<Item = (Role, &mut Participant)>,
    ) -> StoreResult<()> {
        // Entries with the same repository and ref must get the same commit.
        let mut groups: BTreeMap<String, Group<'_>> = BTreeMap::new();
        for (side, participant) in participants {
            let entry = &participant.identity.entry;
            if let Some(repo) = &entry.repo {
                groups
                    .entry(fact::pin(repo, entry.git_ref.as_deref()))
                    .or_default()
                    .push((side, participant));
            }
        }
        if groups.is_empty() {
            return Ok(());
        }
        let folder = self.tournament.cache_folder();
        let cache = &Cache::open(&folder).map_err(|error| TournamentError::File(folder, error))?;
        let prepared = stream::iter(groups).map(|(pin, group)| self.prepare_group(cache, pin, group));
        prepared.buffer_unordered(self.tournament.jobs()).try_collect().await
    }

    async fn prepare_group(&self, cache: &Cache, pin: String, group: Group<'_>) -> StoreResult<()> {
        let mut commit = if self.update { None } else { self.store.fact(&pin).await? };
        for (side, participant) in group {
            let Kind::Repository(defaults) = &participant.kind else { continue };
            let entry = participant.identity.entry.clone();
            let mut facts = EntryFacts { columns: entry.ordered_columns(), ..EntryFacts::default() };
            let prepared = match self.fetch(cache, &entry, commit.as_deref()).await {
                Ok(tree) => {
                    if let (None, Some(fetched)) = (&commit, &tree.commit) {
                        self.store.set_fact(&pin, commit.insert(fetched.clone())).await?;
                    }
                    facts.commit = tree.commit.clone();
                    let name = fact::packages(side.word(), &entry.name);
                    let stored = self.store.fact(&name).await?.filter(|_| !self.update);
                    let mut pins =
                        stored.and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
                    let built = self.build(cache, tree, (side, entry.clone()), defaults, &mut pins).await;
                    self.store.set_fact(&name, &serde_json::json!(pins).to_string()).await?;
                    built
                }
                Err(error) => Err(error),
            };
            (*participant, facts.build_log) = prepared.or_else(|error| unavailable(entry, error))?;
            participant.facts = facts;
            (self.progress)(participant.name());
        }
        Ok(())
    }

    async fn fetch(&self, cache: &Cache, entry: &Entry, commit: Option<&str>) -> Result<Tree, SourceError> {
        let location = entry.repo.as_deref().unwrap_or_default().trim();
        if location.is_empty() {
            return Err(SourceError::Fetch("no repository was handed in".to_owned()));
        }
        let mut repository = Repository::new(location).relative_to(self.tournament.folder());
        repository.reference = commit.map(str::to_owned).or_else(|| entry.git_ref.clone());
        repository.subdir = entry.subdir.clone();
        let options = FetchOptions { exclude: self.tournament.own_files(), ..FetchOptions::default() };
        cache.fetch(&repository, &options).await.map_err(|error| match error {
            // A report may be published, so it names the repository only as the file does.
            SourceError::Fetch(cause) => {
                let absolute = std::path::absolute(&repository.location).unwrap_or_default();
                SourceError::Fetch(cause.replace(&*absolute.to_string_lossy(), location))
            }
            other => other,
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

/// The entry with `error` as its fault, and its build log. A failure of ours ends the run instead.
fn unavailable(entry: Entry, error: SourceError) -> StoreResult<(Participant, String)> {
    let text = error.to_string();
    let (fault, log) = match error {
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
        SourceError::Unavailable(error) => return Err(TournamentError::NoSandbox(entry.name, error)),
        SourceError::System(error) => {
            return Err(TournamentError::Job(format!("{:?}", entry.name), error.into()));
        }
    };
    let contents = digest([&fault.to_string(), &log]);
    let kind = Kind::Unavailable(FaultLog::not_started(fault, log.clone()));
    Ok((Participant::of_kind(entry, contents, kind), log))
}
