//! From a bot that was found to a program that can play.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use futures_util::future::BoxFuture;
use labyrinth_rules::Role;
use labyrinth_sandbox::Sandbox;

use super::packages::{self, Installed};
use super::{
    BuildOptions, Cache, HandIn, Manifest, PackagePolicy, Pins, RoleSettings, SourceError, files, languages,
    on_blocking_thread, repair,
};
use crate::Program;

/// What the organiser allows a hand-in, while its packages are fetched, while it is built and while it plays.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PrepareOptions {
    /// The sandbox that it plays in. The build gets the same folders, and higher limits. Without one, both
    /// run with the caller's own rights.
    pub sandbox: Option<Sandbox>,
    /// Whether the build has the network. False by default.
    pub build_network: bool,
    /// The time for the build, and again for each download of packages. Five minutes by default.
    pub build_timeout: Duration,
    /// Variables for the build and the program.
    pub env: BTreeMap<String, String>,
    /// Which packages it may ask for. By default, all.
    pub packages: PackagePolicy,
    /// Versions that were chosen for the same wishes after this time are used without asking the index.
    /// By default, the time when these options were made.
    pub versions_since: SystemTime,
}

impl Default for PrepareOptions {
    fn default() -> Self {
        Self {
            sandbox: Some(Sandbox::default()),
            build_network: false,
            build_timeout: BuildOptions::default().timeout,
            env: BTreeMap::new(),
            packages: PackagePolicy::default(),
            versions_since: SystemTime::now(),
        }
    }
}

impl PrepareOptions {
    /// The most bytes of one entry's packages: as many as its build may write.
    pub(super) fn max_package_bytes(&self) -> u64 {
        self.build_sandbox(&self.sandbox.clone().unwrap_or_default()).limits.disk
    }

    /// A compiler needs more than most bots do, so the limits for playing can only raise the build's.
    fn build_sandbox(&self, for_play: &Sandbox) -> Sandbox {
        let mut sandbox = for_play.clone();
        sandbox.network = self.build_network;
        sandbox.limits = BuildOptions::default().sandbox.unwrap_or_default().limits;
        sandbox.limits.memory = sandbox.limits.memory.max(for_play.limits.memory);
        sandbox.limits.disk = sandbox.limits.disk.max(for_play.limits.disk);
        sandbox.limits.processes = sandbox.limits.processes.max(for_play.limits.processes);
        sandbox
    }
}

/// One role of a hand-in, built and ready to be started.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prepared {
    /// The program, with its sandbox.
    pub program: Program,
    /// The folder that it runs in.
    pub dir: PathBuf,
    /// If this machine has its program only outside the sandbox: the name, and the cure for the organiser.
    pub unseen_program: Option<(String, String)>,
    /// What was assumed or left out, which packages it got, and the end of what its build printed.
    pub log: String,
    /// The lines of the log about files that may be missing.
    pub warnings: Vec<String>,
    /// The folders of its packages. They are shared with other entries: see [`keep_packages`](super::keep_packages).
    pub package_folders: Vec<PathBuf>,
}

impl Cache {
    /// Gives `hand_in` the packages of `pins`, and builds it for `role` as `settings` say.
    pub fn prepare<'a>(
        &'a self,
        hand_in: &'a HandIn,
        (role, settings): (Role, &'a RoleSettings),
        pins: &'a Pins,
        options: &'a PrepareOptions,
    ) -> BoxFuture<'a, Result<Prepared, SourceError>> {
        Box::pin(async move {
            let in_table = |cause: &dyn std::fmt::Display| {
                SourceError::Manifest(format!("{}, [{role}]: {cause}", Manifest::FILE_NAME))
            };
            let command =
                settings.command.as_deref().ok_or_else(|| in_table(&"add the `command` that starts it"))?;
            let commands = format!("{command}\n{}", settings.build.as_deref().unwrap_or_default());
            let dir = hand_in.tree.dir.clone();
            let (warnings, toolchains) = on_blocking_thread(move || {
                let paths: Vec<_> = files::list(&dir).iter().map(|path| dir.join(path)).collect();
                Ok((
                    repair::check_lfs_pointers(&dir, &commands)?,
                    languages::toolchains_for(&paths, &[&commands]),
                ))
            })
            .await?;
            let marked = warnings.iter().map(|warning| format!("warning: {warning}"));
            let notes = hand_in.notes.iter().cloned().chain(marked).chain(pins.notes());
            let notes: String = notes.map(|note| note + "\n").collect();

            let Installed { folders, mut env, links } = self.install_packages(pins, options).await?;
            packages::add_own_variables(&mut env, &options.env);
            let mut sandbox = options.sandbox.clone();
            if let Some(sandbox) = &mut sandbox {
                sandbox.expose.extend(folders.iter().cloned());
                sandbox.toolchains = toolchains;
            }
            let build = BuildOptions {
                command: settings.build.as_deref().and_then(|build| pins.without_installs(build)),
                env: env.clone(),
                links,
                timeout: options.build_timeout,
                sandbox: sandbox.as_ref().map(|for_play| options.build_sandbox(for_play)),
            };
            let built = self.build(&hand_in.tree, &build).await.map_err(|mut error| {
                if let SourceError::Build { log, .. } = &mut error {
                    log.insert_str(0, &notes);
                }
                error
            })?;

            let command = repair::repair_command(command, &built.dir)?;
            let name = shlex::Shlex::new(&command).next().unwrap_or_default();
            let cure = sandbox.as_ref().and_then(|sandbox| sandbox.explain_missing(&name));
            let program = Program::new(&command)
                .map_err(|error| in_table(&error))?
                .in_dir(&built.dir)
                .with_env(env)
                .with_transport(settings.transport.unwrap_or_default())
                .with_sandbox(sandbox);
            match role {
                Role::Icarus => program.check_as_icarus().map_err(|error| in_table(&error))?,
                Role::Daedalus => program.check_as_daedalus().map_err(|error| in_table(&error))?,
            }
            Ok(Prepared {
                program,
                dir: built.dir,
                unseen_program: cure.map(|cure| (name, cure)),
                log: notes + &built.log,
                warnings,
                package_folders: folders,
            })
        })
    }
}
