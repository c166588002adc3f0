//! Fetching, pinning and building the entries that come from repositories.

use std::collections::BTreeMap;
use std::path::PathBuf;

use labyrinth_rules::Role;

use futures_util::{StreamExt, TryStreamExt, stream};

use super::entry::Entry;
use super::participant::{EntryFacts, Kind, Participant};
use super::store::{StoreResult, Writer, fact};
use super::{Tournament, TournamentError, digest};
use crate::source::{BuildOptions, Cache, FetchOptions, Manifest, Repository, SourceError, Tree};
use crate::{FaultKind, FaultLog};

pub(super) struct Repositories<'a, P> {
    pub(super) tournament: &'a Tournament,
    pub(super) store: &'a Writer,
    /// Files that no entry may see.
    pub(super) secrets: &'a [PathBuf],
    /// Whether to fetch again what is pinned.
    pub(super) update: bool,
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
                    self.build(cache, &tree, side, entry.clone(), defaults).await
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

    /// Returns the program, and the log of its build.
    async fn build(
        &self,
        cache: &Cache,
        tree: &Tree,
        side: Role,
        entry: Entry,
        defaults: &Entry,
    ) -> Result<(Participant, String), SourceError> {
        let manifest = Manifest::read(&tree.dir)?;
        let role = if side == Role::Icarus { manifest.icarus } else { manifest.daedalus };
        // A manifest with a command is complete: the defaults are for another kind of repository.
        let needs_defaults = role.as_ref().is_none_or(|role| role.command.is_none());
        let mut entry = entry.with_program_keys(role.unwrap_or_default());
        if needs_defaults {
            entry = entry.with_program_keys(defaults.program_keys());
        }
        if entry.command.is_none() {
            return Err(SourceError::Manifest(format!(
                "it has no {} with a command in [{}]: add one, or give `command` in the entry or in [defaults]",
                Manifest::FILE_NAME,
                side.word()
            )));
        }
        let built = cache.build(tree, &self.build_options(&entry)).await?;
        let program =
            entry.program(side, &built.dir).map_err(|error| SourceError::Manifest(error.to_string()))?;
        let kind = Kind::Program(program, entry.sandbox(self.tournament.folder()));
        Ok((
            Participant {
                own_paths: vec![built.dir],
                ..Participant::of_kind(entry, tree.hash.clone(), kind)
            },
            built.log,
        ))
    }

    fn build_options(&self, entry: &Entry) -> BuildOptions {
        let defaults = BuildOptions::default();
        let sandbox =
            entry.sandbox(self.tournament.folder()).zip(defaults.sandbox).map(|(for_play, mut for_build)| {
                for_build.expose = for_play.expose;
                for_build.hide = self.secrets.to_vec();
                for_build.network = entry.build_network.unwrap_or(false);
                // A compiler needs more than most bots do, so the entry's limits can only raise the build's.
                for_build.limits.memory = for_build.limits.memory.max(for_play.limits.memory);
                for_build.limits.disk = for_build.limits.disk.max(for_play.limits.disk);
                for_build.limits.processes = for_build.limits.processes.max(for_play.limits.processes);
                for_build
            });
        BuildOptions {
            command: entry.build.clone(),
            env: entry.env.clone().unwrap_or_default(),
            timeout: entry.build_timeout.map_or(defaults.timeout, |seconds| seconds.duration()),
            sandbox,
        }
    }
}

/// The entry with `error` as its fault, and its build log. A failure of ours ends the run instead.
fn unavailable(entry: Entry, error: SourceError) -> StoreResult<(Participant, String)> {
    let message = error.to_string();
    let (fault, log) = match error {
        SourceError::Fetch(cause) => (FaultKind::CloneFailed.because(cause), String::new()),
        SourceError::Manifest(cause) => (FaultKind::BadManifest.because(cause), String::new()),
        SourceError::Build { log, timed_out: true, .. } => (FaultKind::BuildTimeLimit.because(message), log),
        SourceError::Build { log, .. } => (FaultKind::BuildFailed.because(message), log),
        SourceError::Unavailable(error) => return Err(TournamentError::NoSandbox(entry.name, error)),
        SourceError::System(error) => {
            return Err(TournamentError::Job(format!("{:?}", entry.name), error.into()));
        }
    };
    let contents = digest([&fault.to_string(), &log]);
    let kind = Kind::Unavailable(FaultLog::not_started(fault, log.clone()));
    Ok((Participant::of_kind(entry, contents, kind), log))
}
