//! Each worker builds what it plays, from the sources in the database, and keeps the builds.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use labyrinth_arena::Program;
use labyrinth_arena::source::{Cache, FetchOptions, HandIn, Pins, PrepareOptions, Tree, keep_packages};
use labyrinth_rules::{ByRole, Role};
use labyrinth_sandbox::Sandbox;
use tempfile::TempDir;
use tokio::sync::OnceCell;

use super::disk;
use super::failure::{Failure, Refusal};
use super::shelves::Shelf;
use crate::error::{Context, LadderError, Result, blocking};
use crate::settings::{self, SandboxSettings, Settings};
use crate::store::Store;

/// A build that found the disk full is tried again after this long, or as soon as more is free.
const PAUSE_AFTER_FULL_DISK: Duration = Duration::from_secs(10 * 60);

/// One role of a submission, ready to be started.
#[derive(Clone)]
pub(super) struct Bot {
    pub program: Program,
    /// Why it can't start, should that happen, if this machine has its program outside the sandbox.
    pub if_not_started: Option<Refusal>,
}

pub(super) struct Build {
    pub bots: ByRole<Option<Bot>>,
    pub log: String,
    /// The space that the larger role's files take.
    pub bytes: u64,
    package_folders: Vec<PathBuf>,
    settings: SandboxSettings,
}

/// How the last attempt to build a source ended.
#[derive(Default)]
enum LastBuild {
    #[default]
    Unknown,
    Built(Arc<Build>),
    DiskFull {
        free_bytes: u64,
        at: Instant,
    },
}

/// It is locked while the source is built.
type Source = tokio::sync::Mutex<LastBuild>;

pub(super) fn sandbox(settings: &SandboxSettings) -> Sandbox {
    let mut sandbox = Sandbox::default();
    sandbox.limits.memory = settings::bytes(settings.memory_mb);
    sandbox.limits.processes = settings.processes.get();
    sandbox.limits.disk = settings::bytes(settings.disk_mb);
    sandbox.expose.clone_from(&settings.expose);
    sandbox
}

pub(crate) fn fetch_options(settings: &Settings) -> FetchOptions {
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
    shelf: Arc<OnceCell<Arc<Shelf<Source>>>>,
    /// What `get` has returned stays on the disk until this is dropped.
    held: Mutex<Vec<Arc<Source>>>,
}

impl Builds {
    pub fn new(store: &Store, data_folder: &Path) -> Result<Self> {
        let data_folder = data_folder.canonicalize().map_err(LadderError::at(data_folder))?;
        Ok(Self { store: store.clone(), data_folder, shelf: Arc::default(), held: Mutex::default() })
    }

    /// The same builds, with none of them held yet.
    pub fn for_one_job(&self) -> Self {
        let (store, data_folder) = (self.store.clone(), self.data_folder.clone());
        Self { store, data_folder, shelf: self.shelf.clone(), held: Mutex::default() }
    }

    pub async fn temporary_folder(&self) -> Result<TempDir> {
        let shelf = self.shelf().await?;
        shelf.temporary_folder().map_err(LadderError::at(shelf.folder()))
    }

    /// Takes the paths of this worker out of a text for a submission's owner.
    pub fn without_paths(&self, text: &str) -> String {
        let without =
            |text: &str, name| text.replace(&format!("{}/", self.data_folder.join(name).display()), "");
        without(&without(text, "builds"), "packages")
    }

    /// Builds the source with this hash, unless this process has the build.
    pub async fn get(&self, hash: &str, settings: &Settings) -> Result<Arc<Build>, Failure> {
        let shelf = self.shelf().await?;
        let (source, folder) = (shelf.hold(hash), shelf.folder().join(hash));
        self.held.lock().unwrap_or_else(PoisonError::into_inner).push(source.clone());
        let mut last = source.lock().await;
        match &*last {
            LastBuild::Built(build)
                if build.settings == settings.sandbox
                    && folder.exists()
                    && keep_packages(&build.package_folders) =>
            {
                return Ok(build.clone());
            }
            LastBuild::DiskFull { free_bytes, at }
                if at.elapsed() < PAUSE_AFTER_FULL_DISK
                    && disk::free_bytes(shelf.folder()) < free_bytes.saturating_add(disk::RESERVE) =>
            {
                return Err(disk::too_full(shelf.folder()).into());
            }
            _ => {}
        }
        let was_built = matches!(*last, LastBuild::Built(_));

        let built = disk::within_free_space(shelf.folder(), self.build(hash, &folder, settings)).await;
        let is_disk_full = matches!(&built, Err(Failure::Ours(error)) if error.is_disk_full());
        let (hash, limit) = (hash.to_owned(), settings::bytes(settings.limits.all_builds_mb));
        // Another job may be playing a build of earlier settings in the same folder.
        let discard = built.is_err() && !was_built;
        let free_bytes = self
            .on_shelf(move |shelf| {
                if discard {
                    disk::remove_folder(&folder)?;
                }
                shelf.measure(&hash);
                let free_bytes = disk::free_bytes(shelf.folder());
                shelf.shrink_to(limit)?;
                if is_disk_full {
                    make_room(shelf)?;
                }
                Ok(free_bytes)
            })
            .await?;
        if is_disk_full && !was_built {
            *last = LastBuild::DiskFull { free_bytes, at: Instant::now() };
        }
        let build = Arc::new(built?);
        *last = LastBuild::Built(build.clone());
        Ok(build)
    }

    /// Removes the builds of versions that are replaced, withdrawn or deleted, and those past the limit.
    pub async fn remove_unused(&self) -> Result<()> {
        if !self.data_folder.join("builds").is_dir() {
            return Ok(());
        }
        let as_of = Instant::now();
        let in_use = self.store.sources_in_use().await?.into_iter().collect();
        let limit = settings::bytes(self.store.settings().await?.limits.all_builds_mb);
        self.on_shelf(move |shelf| shelf.keep_only(&in_use, as_of).and_then(|()| shelf.shrink_to(limit)))
            .await
    }

    async fn shelf(&self) -> Result<Arc<Shelf<Source>>> {
        let claim = async || -> Result<_> {
            let builds = self.data_folder.join("builds");
            let failure = format!("can't make the folder {}", builds.display());
            Ok(Arc::new(blocking(move || Shelf::claim(&builds)).await?.context(failure)?))
        };
        self.shelf.get_or_try_init(claim).await.cloned()
    }

    async fn on_shelf<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Shelf<Source>) -> std::io::Result<T> + Send + 'static,
    ) -> Result<T> {
        let shelf = self.shelf().await?;
        blocking(move || work(&shelf).map_err(LadderError::at(shelf.folder()))).await?
    }

    async fn build(&self, hash: &str, folder: &Path, settings: &Settings) -> Result<Build, Failure> {
        let cache = self.cache(folder, settings).await?;
        let mut hand_in = cache.find_bot(self.unpack(hash, &cache, settings).await?, None).await?;
        let options = self.prepare_options(&settings.sandbox);
        // Code that was stored before packages were fetched may rely on its `node_modules`, which is left out.
        if hand_in.pins == Pins::default() && hand_in.tree.dir.join("package.json").is_file() {
            match cache.resolve_packages(&hand_in, &Pins::default(), &options).await {
                Err(error) if error.is_entry_fault() => {}
                pins => hand_in.pins = pins?,
            }
        }
        let mut build = Build {
            bots: ByRole::default(),
            log: String::new(),
            bytes: 0,
            package_folders: Vec::new(),
            settings: settings.sandbox.clone(),
        };
        for role in Role::BOTH {
            build.add_role(&cache, &hand_in, role, &options).await?;
        }
        Ok(build)
    }

    /// A cache in `folder`. All caches share one folder of packages, in which this first makes room.
    pub async fn cache(&self, folder: &Path, settings: &Settings) -> Result<Cache> {
        let packages = self.data_folder.join("packages");
        let cache = Cache::open(folder).and_then(|cache| cache.with_packages_in(&packages));
        let cache = cache.context("the worker failed")?;
        let limit = settings::bytes(settings.limits.all_builds_mb);
        cache.shrink_packages(limit).await.map_err(LadderError::at(&packages))?;
        Ok(cache)
    }

    pub fn prepare_options(&self, settings: &SandboxSettings) -> PrepareOptions {
        let mut options = PrepareOptions::default();
        options.sandbox.insert(sandbox(settings)).hide = vec![self.data_folder.clone()];
        options.build_network = settings.build_network;
        options.build_timeout = Duration::from_secs(settings.build_seconds.get().into());
        options.packages = settings.packages.clone();
        options
    }

    pub async fn unpack(&self, hash: &str, cache: &Cache, settings: &Settings) -> Result<Tree, Failure> {
        let archive =
            self.store.source(hash).await?.ok_or_else(|| LadderError::new("its code was deleted"))?;
        Ok(cache.unpack(archive, &fetch_options(settings)).await?)
    }
}

impl Build {
    async fn add_role(
        &mut self,
        cache: &Cache,
        hand_in: &HandIn,
        role: Role,
        options: &PrepareOptions,
    ) -> Result<(), Failure> {
        let Some(table) = hand_in.manifest.role(role) else { return Ok(()) };
        let prepared = cache.prepare(hand_in, (role, table), &hand_in.pins, options).await?;
        if !self.log.contains(&prepared.log) {
            self.log += &format!("== Build of the {}\n{}\n", role.title(), prepared.log);
        }
        self.bytes = self.bytes.max(blocking(move || disk::used_bytes(&prepared.dir)).await?);
        self.package_folders = prepared.package_folders;
        let if_not_started =
            prepared.unseen_program.map(|(name, cure)| Refusal::missing_program(&name, &cure));
        self.bots[role] = Some(Bot { program: prepared.program, if_not_started });
        Ok(())
    }
}

/// Gives up builds that can be made again, if that leaves room for any new one.
fn make_room(shelf: &Shelf<Source>) -> std::io::Result<()> {
    let missing = disk::ENOUGH.saturating_sub(disk::free_bytes(shelf.folder()));
    let (total, idle) = shelf.total_and_idle_bytes();
    if missing <= idle { shelf.shrink_to(total - missing) } else { Ok(()) }
}
