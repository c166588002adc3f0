//! The keys of one entry, as the file gives them and as the store keeps them.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use labyrinth_daedalus::Family;
use labyrinth_rules::Role;
use labyrinth_sandbox::Sandbox;
use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::course::ZONE_ADVICE;
use super::toml_text::BACKSLASH_ADVICE;
use super::units::{ByteSize, Seconds};
use crate::course::{Moment, Student};
use crate::source::{PackagePolicy, RoleSettings};
use crate::{CommandError, Program, Transport};

const MAX_NAME_CHARS: usize = 100;

/// The keys that may also stand at the top of the file, for all entries.
pub(super) const SANDBOX_KEYS: [&str; 11] = [
    "sandbox",
    "packages",
    "expose",
    "network",
    "build_network",
    "build_timeout",
    "memory",
    "processes",
    "disk",
    "cpu_time",
    "output",
];

/// Its JSON is part of a stored job's identity. So unset keys are left out, and new keys go at the end.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Entry {
    #[serde(default)]
    pub(super) name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) builtin: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) command: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) maze_file: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) dir: Option<PathBuf>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) env: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) learns: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) braid: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) transport: Option<Transport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) repo: Option<String>,
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub(super) git_ref: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) subdir: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) build: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sandbox: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) expose: Option<Vec<PathBuf>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) network: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) build_network: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) build_timeout: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) memory: Option<ByteSize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) processes: Option<NonZero<u32>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) disk: Option<ByteSize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) cpu_time: Option<Seconds>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) output: Option<ByteSize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) team: Option<String>,
    /// Whether a Daedalus counts in the scores of the bots.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) counts: Option<bool>,
    /// The versions that it leads to are part of the entry's identity, and it is not.
    #[serde(skip_serializing)]
    pub(super) packages: Option<PackagePolicy>,
    /// The organiser's own notes, for the grades. They are no part of the entry's identity.
    #[serde(default, skip_serializing)]
    pub(super) columns: BTreeMap<Spanned<String>, String>,
    // The rest decide grades, and are no part of its identity either.
    #[serde(default, skip_serializing)]
    pub(super) students: Vec<Student>,
    #[serde(skip_serializing)]
    pub(super) deadline: Option<Moment>,
    #[serde(skip_serializing)]
    pub(super) handed_in: Option<Moment>,
    #[serde(skip_serializing)]
    pub(super) days_late: Option<u32>,
    /// The late days that a platform reported. They count only where the days can't be worked out.
    #[serde(skip_serializing)]
    pub(super) marked_late: Option<u32>,
    /// Whether the scale of points has added it.
    #[serde(skip)]
    pub(super) is_baseline: bool,
}

impl Entry {
    pub(super) const fn is_outside(&self) -> bool {
        self.command.is_some() || self.repo.is_some()
    }

    pub(super) fn is_sandboxed(&self) -> bool {
        self.is_outside() && self.sandbox.unwrap_or(true)
    }

    /// The family of a suite that it is, if any.
    pub(super) fn family(&self) -> Option<Family> {
        self.builtin.as_ref()?.parse().ok()
    }

    /// Checks that the keys fit together. Their values are checked where they are used.
    pub(super) fn check(&self, side: Role) -> Result<(), String> {
        if !(1..=MAX_NAME_CHARS).contains(&self.name.trim().chars().count()) {
            return Err(format!("an entry needs a name of 1 to {MAX_NAME_CHARS} characters"));
        }
        let kinds = [self.builtin.is_some(), self.is_outside(), self.maze_file.is_some()];
        let has_one_kind = kinds.iter().filter(|&&is_given| is_given).count() == 1;
        let has_program_keys =
            self.dir.is_some() || self.env.is_some() || self.learns.is_some() || self.transport.is_some();
        let has_repo_keys = self.git_ref.is_some() || self.subdir.is_some() || self.build.is_some();
        let is_icarus = side == Role::Icarus;
        let mistakes = [
            (
                is_icarus && (self.maze_file.is_some() || self.braid.is_some()),
                "maze_file and braid are for a daedalus",
            ),
            (is_icarus && self.counts.is_some(), "counts is for a daedalus"),
            (!is_icarus && self.learns.is_some(), "learns is for an icarus"),
            (is_icarus && !has_one_kind, "an icarus needs either builtin, or command or repo"),
            (
                !is_icarus && !has_one_kind,
                "a daedalus needs either builtin, or maze_file, or command or repo",
            ),
            (self.is_outside() && self.braid.is_some(), "braid is for a builtin"),
            (
                !self.is_outside() && has_program_keys,
                "dir, env, learns and transport go with a command or a repo",
            ),
            (self.repo.is_none() && has_repo_keys, "ref, subdir and build go with a repo"),
            (self.repo.is_some() && self.dir.is_some(), "dir does not go with a repo: use subdir"),
            (self.deadline.is_some_and(|deadline| !deadline.has_zone()), ZONE_ADVICE),
            (self.students.iter().any(|student| student.name.is_empty()), "each student needs a name"),
            (self.has_escaped_path(), BACKSLASH_ADVICE),
        ];
        match mistakes.into_iter().find(|&(is_made, _)| is_made) {
            Some((_, mistake)) => Err(mistake.to_owned()),
            None => Ok(()),
        }
    }

    /// `"C:\bots\new"` is valid TOML, in which `\b` and `\n` have become control characters.
    fn has_escaped_path(&self) -> bool {
        let paths = [&self.maze_file, &self.dir].into_iter().flatten().filter_map(|path| path.to_str());
        let mut paths = paths.chain(self.repo.as_deref()).chain(self.subdir.as_deref());
        // A command may have line ends and tabs on purpose, but not right after a drive letter.
        let is_damaged = |command: &str| {
            command.contains(['\u{8}', '\u{c}', '\u{1b}'])
                || matches!(command.get(1..3), Some(":\n" | ":\t" | ":\r"))
        };
        paths.any(|path| path.contains(char::is_control)) || self.command.as_deref().is_some_and(is_damaged)
    }

    /// Takes from `defaults` the settings of the process that this entry does not give.
    pub(super) fn with_default_settings(self, defaults: &Self) -> Self {
        let defaults = defaults.clone();
        let env = match (defaults.env, self.env) {
            (Some(shared), Some(own)) => Some(shared.into_iter().chain(own).collect()),
            (shared, own) => own.or(shared),
        };
        Self {
            env,
            sandbox: self.sandbox.or(defaults.sandbox),
            packages: self.packages.or(defaults.packages),
            expose: self.expose.or(defaults.expose),
            network: self.network.or(defaults.network),
            build_network: self.build_network.or(defaults.build_network),
            build_timeout: self.build_timeout.or(defaults.build_timeout),
            memory: self.memory.or(defaults.memory),
            processes: self.processes.or(defaults.processes),
            disk: self.disk.or(defaults.disk),
            cpu_time: self.cpu_time.or(defaults.cpu_time),
            output: self.output.or(defaults.output),
            ..self
        }
    }

    /// Its `columns`, in the order of the file.
    pub(super) fn ordered_columns(&self) -> Vec<(String, String)> {
        let mut columns: Vec<_> = self.columns.iter().collect();
        columns.sort_by_key(|(heading, _)| heading.span().start);
        columns.into_iter().map(|(heading, value)| (heading.get_ref().clone(), value.clone())).collect()
    }

    /// The keys that a manifest has too.
    pub(super) fn program_keys(&self) -> RoleSettings {
        RoleSettings {
            command: self.command.clone(),
            build: self.build.clone(),
            transport: self.transport,
            learns: self.learns,
        }
    }

    /// Takes from `fallback` the keys that this entry does not give.
    pub(super) fn with_program_keys(self, fallback: RoleSettings) -> Self {
        let RoleSettings { command, build, transport, learns } = self.program_keys().or(fallback);
        Self { command, build, transport, learns, ..self }
    }

    /// `command` with this entry's settings, to be run in `dir`.
    pub(super) fn program(&self, side: Role, command: &str, dir: &Path) -> Result<Program, CommandError> {
        let program = Program::new(command)?
            .in_dir(dir)
            .with_env(self.env.clone().unwrap_or_default())
            .with_transport(self.transport.unwrap_or_default());
        match side {
            Role::Icarus => program.check_as_icarus()?,
            Role::Daedalus => program.check_as_daedalus()?,
        }
        Ok(program)
    }

    /// Its sandbox, if it has one. Paths are counted from `folder`.
    pub(super) fn sandbox(&self, folder: &Path) -> Option<Sandbox> {
        let mut sandbox = Sandbox::default();
        sandbox.expose = self.expose.iter().flatten().map(|path| exposed_path(folder, path)).collect();
        sandbox.network = self.network.unwrap_or(false);
        let limits = &mut sandbox.limits;
        limits.memory = self.memory.map_or(limits.memory, |size| size.0);
        limits.processes = self.processes.map_or(limits.processes, Into::into);
        limits.disk = self.disk.map_or(limits.disk, |size| size.0);
        limits.cpu_time = self.cpu_time.map_or(limits.cpu_time, Seconds::duration);
        limits.output = self.output.map_or(limits.output, |size| size.0);
        self.is_sandboxed().then_some(sandbox)
    }
}

fn exposed_path(folder: &Path, path: &Path) -> PathBuf {
    match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => folder.join(path),
    }
}
