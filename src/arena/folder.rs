//! A repository's folder, built and sandboxed as a tournament would, for `check` and `score`.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use clap::Args;
use labyrinth_arena::Program;
use labyrinth_arena::source::{BuildOptions, Cache, FetchOptions, Manifest, RoleSettings, SourceError, Tree};
use labyrinth_sandbox::Sandbox;
use tempfile::TempDir;

use super::output::{one_line, quote_log};
use crate::terminal::note;

#[derive(Debug, Args)]
#[command(next_help_heading = "For a folder")]
pub(super) struct FolderFlags {
    /// Let it read this folder too, such as a toolchain in your home folder; give it again for another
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

/// A copy of a folder, with uncommitted changes too. Its programs can run until it is dropped.
pub(super) struct EntryFolder {
    pub(super) manifest: Manifest,
    path: PathBuf,
    cache: Cache,
    tree: Tree,
    _cache_folder: TempDir,
}

impl EntryFolder {
    pub(super) async fn open(path: &Path) -> anyhow::Result<Self> {
        let name = path.display();
        if !path.is_dir() {
            bail!("{name} is no folder: `arena new {name}` starts one, and --bot takes a command");
        }
        let cache_folder = TempDir::with_prefix("labyrinth-")?;
        let cache = Cache::open(cache_folder.path())?;
        let tree = cache.import(path, &FetchOptions::default()).await.with_context(|| name.to_string())?;
        tree.warnings.iter().for_each(|warning| note(format_args!("warning: {name}: {warning}")));
        let manifest = Manifest::read(&tree.dir).with_context(|| name.to_string())?;
        if manifest.icarus.is_none() && manifest.daedalus.is_none() {
            bail!(
                "{name} has no {} with [icarus] or [daedalus]: add one, or give a command with --bot",
                Manifest::FILE_NAME
            );
        }
        Ok(Self { manifest, path: path.to_owned(), cache, tree, _cache_folder: cache_folder })
    }

    /// Builds the folder for one of its manifest's roles.
    pub(super) async fn build(&self, role: &RoleSettings, flags: &FolderFlags) -> anyhow::Result<Program> {
        let name = self.path.display();
        let command = role
            .command
            .as_deref()
            .with_context(|| format!("{name}: {} has no command", Manifest::FILE_NAME))?;
        let mut options = BuildOptions::default();
        options.command = role.build.clone();
        options.sandbox = options.sandbox.and_then(|sandbox| flags.apply(sandbox, flags.build_network));
        let sandbox = flags.apply(Sandbox::default(), flags.network);
        if let Some(Err(error)) = sandbox.as_ref().map(Sandbox::check) {
            bail!("{error}\nFor code that you trust, --no-sandbox runs it with your own rights");
        }
        let built = self.cache.build(&self.tree, &options).await.map_err(|error| match error {
            SourceError::Build { ref log, .. } => {
                let (reason, log) = (error.to_string(), quote_log(log).collect::<Vec<_>>().join("\n"));
                anyhow!("{name}: {}{}\n{log}", one_line(&reason), flag_advice(&reason))
            }
            other => other.into(),
        })?;
        Ok(Program::new(command)?
            .in_dir(built.dir)
            .with_transport(role.transport.unwrap_or_default())
            .with_sandbox(sandbox))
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

    fn apply(&self, mut sandbox: Sandbox, network: bool) -> Option<Sandbox> {
        sandbox.expose = self.expose.clone();
        sandbox.network = network;
        (!self.no_sandbox).then_some(sandbox)
    }
}

/// A failed build's cure names a key of the tournament file. These commands take a flag instead.
fn flag_advice(reason: &str) -> &'static str {
    if reason.contains("`expose") {
        ". With this command, give --expose DIR for each"
    } else if reason.contains("`build_network") {
        ". With this command, give --build-network"
    } else {
        ""
    }
}
