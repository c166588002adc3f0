//! Each worker builds what it plays, from the sources in the database, and keeps the builds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use labyrinth_arena::Program;
use labyrinth_arena::source::{BuildOptions, Cache, FetchOptions, Manifest, RoleSettings, SourceError, Tree};
use labyrinth_rules::{ByRole, Role};
use labyrinth_sandbox::Sandbox;
use rustc_hash::FxHashMap;
use tempfile::TempDir;

use crate::error::{LadderError, Result, blocking};
use crate::settings::{self, SandboxSettings, Settings};
use crate::source::archive::{self, ArchiveError};
use crate::store::Store;

/// A folder that is not in use is kept this long, since another process may just have made it.
const KEEP_UNUSED: Duration = Duration::from_secs(60 * 60);

/// One role of a submission, ready to be started.
#[derive(Clone)]
pub(super) struct Bot {
    pub program: Program,
}

pub(super) struct Build {
    pub bots: ByRole<Option<Bot>>,
    pub log: String,
    settings: SandboxSettings,
}

pub(super) enum Failure {
    /// The submission is at fault. Both texts are for its owner.
    Refused {
        cause: String,
        log: String,
    },
    Ours(LadderError),
}

impl Failure {
    pub fn refused(cause: impl ToString) -> Self {
        Self::Refused { cause: cause.to_string(), log: String::new() }
    }
}

impl From<LadderError> for Failure {
    fn from(error: LadderError) -> Self {
        Self::Ours(error)
    }
}

impl From<ArchiveError> for Failure {
    fn from(error: ArchiveError) -> Self {
        match error {
            ArchiveError::Refused(cause) => Self::refused(cause),
            ArchiveError::Disk(error) => {
                Self::Ours(LadderError::new(format!("the worker's disk failed: {error}")))
            }
        }
    }
}

impl From<SourceError> for Failure {
    fn from(error: SourceError) -> Self {
        match error {
            SourceError::Build { reason, log, .. } => Self::Refused {
                cause: format!(
                    "It can't be built: {reason}. Read the log, and try `arena check` on its folder."
                ),
                log,
            },
            SourceError::Fetch(cause) => Self::refused(format!("The code can't be fetched: {cause}.")),
            error if error.is_entry_fault() => Self::refused(error),
            error => Self::Ours(LadderError::new(error)),
        }
    }
}

pub(super) fn sandbox(settings: &SandboxSettings) -> Sandbox {
    let mut sandbox = Sandbox::default();
    sandbox.limits.memory = settings::bytes(settings.memory_mb);
    sandbox.limits.processes = settings.processes.get();
    sandbox.limits.disk = settings::bytes(settings.disk_mb);
    sandbox.expose.clone_from(&settings.expose);
    sandbox
}

pub(super) fn fetch_options(settings: &Settings) -> FetchOptions {
    let mut options = FetchOptions::default();
    options.max_bytes = settings::bytes(settings.limits.unpacked_mb);
    options.timeout = Duration::from_secs(settings.limits.fetch_seconds.get().into());
    options.follow_redirects = false;
    options.use_own_settings = false;
    options
}

pub(super) struct Builds {
    store: Store,
    /// No bot may see it, even if it lies in a folder that is exposed.
    data_folder: PathBuf,
    /// Holds a folder for each source, named by its hash.
    folder: PathBuf,
    known: Mutex<FxHashMap<String, Arc<Build>>>,
}

impl Builds {
    pub fn new(store: &Store, data_folder: &Path) -> Result<Self> {
        let data_folder = data_folder.canonicalize().map_err(LadderError::at(data_folder))?;
        let folder = data_folder.join("builds");
        Ok(Self { store: store.clone(), data_folder, folder, known: Mutex::default() })
    }

    pub fn temporary_folder(&self) -> Result<TempDir> {
        let made = std::fs::create_dir_all(&self.folder).and_then(|()| tempfile::tempdir_in(&self.folder));
        made.map_err(LadderError::at(&self.folder))
    }

    /// Builds the source with this hash, unless this machine has done so.
    pub async fn get(&self, hash: &str, settings: &Settings) -> Result<Arc<Build>, Failure> {
        let (folder, known) = (self.folder.join(hash), self.known().get(hash).cloned());
        if let Some(build) = known.filter(|build| build.settings == settings.sandbox && folder.exists()) {
            return Ok(build);
        }
        let cache = Cache::open(&folder).map_err(LadderError::new)?;
        let tree = self.unpack(hash, &cache, settings).await?;
        let Manifest { icarus, daedalus, .. } = Manifest::read(&tree.dir)?;
        if icarus.is_none() && daedalus.is_none() {
            return Err(Failure::refused(
                "The top of the code needs a labyrinth.toml with an [icarus] or a [daedalus] table. `arena new DIR` writes a bot with one.",
            ));
        }
        let mut build =
            Build { bots: ByRole::default(), log: String::new(), settings: settings.sandbox.clone() };
        for (role, table) in [(Role::Icarus, icarus), (Role::Daedalus, daedalus)] {
            if let Some(table) = table {
                self.build_role(&cache, &tree, role, table, &mut build).await?;
            }
        }
        let build = Arc::new(build);
        self.known().insert(hash.to_owned(), build.clone());
        Ok(build)
    }

    async fn unpack(&self, hash: &str, cache: &Cache, settings: &Settings) -> Result<Tree, Failure> {
        let archive =
            self.store.source(hash).await?.ok_or_else(|| LadderError::new("its code was deleted"))?;
        let (into, limit) = (self.temporary_folder()?, settings::bytes(settings.limits.unpacked_mb));
        let (code, _into) = blocking(move || (archive::unpack(&archive, into.path(), limit), into)).await?;
        Ok(cache.import(&code?, &fetch_options(settings)).await?)
    }

    async fn build_role(
        &self,
        cache: &Cache,
        tree: &Tree,
        role: Role,
        table: RoleSettings,
        build: &mut Build,
    ) -> Result<(), Failure> {
        let in_table = |cause: &dyn std::fmt::Display| {
            Failure::refused(format!("labyrinth.toml, [{}]: {cause}.", role.word()))
        };
        let command = table.command.ok_or_else(|| in_table(&"add the `command` that starts it"))?;
        let mut options = BuildOptions::default();
        options.command = table.build;
        options.timeout = Duration::from_secs(build.settings.build_seconds.get().into());
        let build_sandbox = options.sandbox.get_or_insert_default();
        build_sandbox.network = build.settings.build_network;
        build_sandbox.expose.clone_from(&build.settings.expose);
        build_sandbox.hide = vec![self.data_folder.clone()];
        let built = cache.build(tree, &options).await?;
        if !build.log.contains(&built.log) {
            build.log += &format!("== Build of the {}\n{}\n", role.title(), built.log);
        }

        let mut sandbox = sandbox(&build.settings);
        sandbox.hide = vec![self.data_folder.clone()];
        let program = Program::new(&command).map_err(|error| in_table(&error))?.in_dir(built.dir);
        let program = program.with_transport(table.transport.unwrap_or_default()).with_sandbox(Some(sandbox));
        match role {
            Role::Icarus => program.check_as_icarus().map_err(|error| in_table(&error))?,
            Role::Daedalus => program.check_as_daedalus().map_err(|error| in_table(&error))?,
        }
        build.bots[role] = Some(Bot { program });
        Ok(())
    }

    /// Removes the builds of versions that are replaced, withdrawn or deleted.
    pub async fn remove_unused(&self) -> Result<()> {
        let in_use = self.store.sources_in_use().await?;
        self.known().retain(|hash, _| in_use.contains(hash));
        let folder = self.folder.clone();
        let remove = move || {
            for child in std::fs::read_dir(folder).into_iter().flatten() {
                let child = child?;
                let is_old = child.metadata()?.modified()?.elapsed().is_ok_and(|age| age > KEEP_UNUSED);
                if is_old && !in_use.iter().any(|hash| child.file_name() == hash.as_str()) {
                    // A build can leave folders that are read-only.
                    std::process::Command::new("chmod").args(["-R", "u+rwX"]).arg(child.path()).output()?;
                    std::fs::remove_dir_all(child.path())?;
                }
            }
            Ok(())
        };
        blocking(remove).await?.map_err(LadderError::at(&self.folder))
    }

    fn known(&self) -> std::sync::MutexGuard<'_, FxHashMap<String, Arc<Build>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
