//! A hand-in on the command line: fetched, built and sandboxed as a tournament or a ladder would.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use clap::Args;
use labyrinth_arena::Program;
use labyrinth_arena::source::{
    Cache, FetchOptions, HandIn, Manifest, Pins, PrepareOptions, Repository, SourceError,
};
use labyrinth_plumbing::one_line;
use labyrinth_rules::Role;
use labyrinth_sandbox::Sandbox;
use tempfile::TempDir;

use super::output::quote_log;
use super::trust;
use crate::terminal::note;

/// An author scores many times a day, and should not wait for the index each time.
const KEEP_VERSIONS: Duration = Duration::from_secs(24 * 60 * 60);

#[derive(Debug, Args)]
#[command(next_help_heading = "For a hand-in")]
pub(super) struct FolderFlags {
    /// Let it read this folder too; give it again for another
    #[arg(long, value_name = "DIR", requires = "dir")]
    expose: Vec<PathBuf>,
    /// Let its build use the network
    #[arg(long, requires = "dir")]
    build_network: bool,
    /// Let it use the network while it plays
    #[arg(long, requires = "dir")]
    network: bool,
    /// Build and run it with your own rights
    #[arg(long, requires = "dir", conflicts_with_all = ["expose", "build_network", "network"])]
    no_sandbox: bool,
}

/// A copy of a hand-in. That of a folder has uncommitted changes too. Its programs can run until it is dropped.
pub(super) struct EntryFolder {
    pub(super) hand_in: HandIn,
    path: PathBuf,
    name: String,
    cache: Cache,
    _cache_folder: TempDir,
}

impl EntryFolder {
    pub(super) async fn open(path: &Path) -> anyhow::Result<Self> {
        Self::open_within(path, &FetchOptions::default()).await
    }

    pub(super) async fn open_within(path: &Path, limits: &FetchOptions) -> anyhow::Result<Self> {
        let name = one_line(&path.display().to_string());
        let repository = Repository::new(path.to_string_lossy());
        if repository.is_path() && !path.exists() {
            bail!(
                "{name} is no folder, file or repository: `arena new {name}` starts a bot, and --bot takes a command"
            );
        }
        let cache_folder = TempDir::with_prefix("labyrinth-")?;
        let mut cache = Cache::open(cache_folder.path())?;
        if let Some(folder) = user_cache_folder() {
            cache = cache.with_packages_in(folder.join("labyrinth/packages"))?;
        }
        let found = async { cache.find_bot(cache.fetch_as_it_is(&repository, limits).await?, None).await };
        let hand_in = found.await.map_err(|error| anyhow!("{name}: {}", one_line(&error.to_string())))?;
        let warnings = hand_in.tree.warnings.iter().map(|warning| format!("warning: {name}: {warning}"));
        for line in warnings.chain(hand_in.notes.iter().map(|note| format!("{name}: {note}"))) {
            note(one_line(&line));
        }
        Ok(Self { hand_in, path: path.to_owned(), name, cache, _cache_folder: cache_folder })
    }

    pub(super) const fn manifest(&self) -> &Manifest {
        &self.hand_in.manifest
    }

    /// Fetches its packages, and builds it for one of its manifest's roles.
    pub(super) async fn build(&self, role: Role, flags: &FolderFlags) -> anyhow::Result<Program> {
        let name = &self.name;
        let settings = self.manifest().role(role).with_context(|| format!("{name} has no {role}"))?;
        let mut options = flags.options();
        if let Some(sandbox) = options.sandbox.take() {
            options.sandbox = self.sandbox_unless_trusted(sandbox)?;
        }
        let prepared = async {
            let pins = self.cache.resolve_packages(&self.hand_in, &Pins::default(), &options).await?;
            pins.notes().for_each(|line| note(format_args!("{name}: {}", one_line(&line))));
            self.cache.prepare(&self.hand_in, (role, settings), &pins, &options).await
        };
        let prepared = prepared.await.map_err(|error| {
            let cause = one_line(&error.to_string());
            match error {
                SourceError::Build { log, .. } => {
                    let log = quote_log(&log).collect::<Vec<_>>().join("\n");
                    anyhow!("{name}: {cause}{}\n{log}", flag_advice(&cause))
                }
                _ => anyhow!("{name}: {cause}"),
            }
        })?;
        prepared
            .warnings
            .iter()
            .for_each(|warning| note(format_args!("warning: {name}: {}", one_line(warning))));
        Ok(prepared.program)
    }

    /// Only a trusted folder goes without `sandbox`, and only on a machine that can make none at all.
    fn sandbox_unless_trusted(&self, sandbox: Sandbox) -> anyhow::Result<Option<Sandbox>> {
        let name = &self.name;
        let Err(error) = sandbox.check() else { return Ok(Some(sandbox)) };
        // A wrong --expose fails the first check too.
        if labyrinth_sandbox::check().is_ok() || !self.path.is_dir() {
            bail!("{error}\nFor code that you trust, --no-sandbox runs it with your own rights");
        }
        if !trust::is_trusted(&self.path) {
            bail!(
                "{error}\nIf you trust this code, `arena trust {}` lets it run with your own rights from now on, \
                 and --no-sandbox does so once",
                path_as_typed(&self.path)
            );
        }
        note(format_args!(
            "note: there is no sandbox here, so the trusted folder {name} runs with your own rights"
        ));
        Ok(None)
    }
}

impl FolderFlags {
    /// These flags as words of a command.
    pub(super) fn words(&self) -> Vec<String> {
        let exposed = self.expose.iter().flat_map(|path| ["--expose".to_owned(), path.display().to_string()]);
        let switches = [
            ("--build-network", self.build_network),
            ("--network", self.network),
            ("--no-sandbox", self.no_sandbox),
        ];
        exposed
            .chain(switches.into_iter().filter(|&(_, is_on)| is_on).map(|(flag, _)| flag.to_owned()))
            .collect()
    }

    fn options(&self) -> PrepareOptions {
        let mut sandbox = Sandbox::default();
        sandbox.expose = self.expose.clone();
        sandbox.network = self.network;
        let mut options = PrepareOptions::default();
        options.sandbox = (!self.no_sandbox).then_some(sandbox);
        options.build_network = self.build_network;
        options.versions_since -= KEEP_VERSIONS;
        options
    }
}

/// `path` as one word of a command, for a message.
pub(super) fn path_as_typed(path: &Path) -> String {
    let text = one_line(&path.display().to_string());
    match cfg!(windows) {
        true if text.contains([' ', '&', '(', ';']) => format!("\"{text}\""),
        true => text,
        false => shlex::try_quote(&text).unwrap_or_default().into_owned(),
    }
}

pub(super) fn user_cache_folder() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    chosen.or_else(|| Some(env::home_dir()?.join(".cache")))
}

/// A failed build's cure names a key of the tournament file. These commands take a flag instead.
fn flag_advice(cause: &str) -> &'static str {
    if cause.contains("`expose") {
        ". With this command, give --expose DIR for each"
    } else if cause.contains("`build_network") {
        ". With this command, give --build-network"
    } else {
        ""
    }
}
