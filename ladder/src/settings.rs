//! `ladder.toml`.

use std::io::Write;
use std::num::NonZeroU32;
use std::path::{Path, PathBuf};
use std::time::Duration;

use labyrinth_arena::TimeLimits;
use labyrinth_arena::ranking::MARKS;
use labyrinth_arena::source::PackagePolicy;
use labyrinth_daedalus::{Family, GameSettings, MazeKind, Suite};
use labyrinth_icarus::Flavour;
use labyrinth_plumbing::{read_text, replace_file};
use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::error::{Context, LadderError, Result};
use crate::secret;
use crate::source::AllowedPrefix;

pub(crate) const FILE_NAME: &str = "ladder.toml";
pub(crate) const TEMPLATE: &str = include_str!("ladder.toml");
const MEGABYTE: u64 = 1 << 20;
/// Unless `account_mb` is set, an account has room for so many of the largest archives.
const ARCHIVES_PER_ACCOUNT: u64 = 10;
const MAX_GAMES: u32 = 10_000;
/// SQLite and PostgreSQL store at most 1 GB in one value.
const MAX_ARCHIVE_MB: u32 = 500;

/// It leads the list, so a new Daedalus meets it first. It also takes far longer than the other flavours.
pub(crate) const STRONGEST_FLAVOUR: &str = "adaptive";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub title: String,
    #[serde(skip_serializing)]
    pub invitation_code: String,
    pub standings: Audience,
    #[serde(skip_serializing)]
    pub public_url: Option<Url>,
    /// Where visitors get the source of the commands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_url: Option<Url>,
    pub allow_repos: Vec<String>,
    pub flavours: Vec<String>,
    pub mazes: Vec<String>,
    pub rules: Rules,
    pub limits: Limits,
    pub sandbox: SandboxSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Audience {
    Public,
    Members,
}

/// What decides a result, apart from the seed and the entries.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Rules {
    /// In each pairing. Without it, a pairing has as many as a score plays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u32>,
    pub audit_games: u32,
    pub width: u32,
    pub height: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u32>,
    /// Processor time for each move. The rules of earlier releases have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ms_per_move: Option<NonZeroU32>,
    /// Seconds of processor time for a whole pairing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time_budget: Option<NonZeroU32>,
}

impl Rules {
    pub fn time_limits(&self) -> TimeLimits {
        let mut limits = TimeLimits::default();
        limits.budget_per_move = self.ms_per_move.map(|limit| Duration::from_millis(limit.get().into()));
        limits.budget = self.time_budget.map(|limit| Duration::from_secs(limit.get().into()));
        limits
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    pub sign_ups_per_hour: NonZeroU32,
    pub sign_ins_per_minute: NonZeroU32,
    pub submissions_per_hour: NonZeroU32,
    pub runs_per_hour: NonZeroU32,
    pub archive_mb: NonZeroU32,
    pub unpacked_mb: NonZeroU32,
    #[serde(skip_serializing_if = "Option::is_none")]
    account_mb: Option<NonZeroU32>,
    pub all_accounts_mb: NonZeroU32,
    pub build_mb: NonZeroU32,
    pub all_builds_mb: NonZeroU32,
    pub fetch_seconds: NonZeroU32,
    pub attempts: NonZeroU32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct SandboxSettings {
    pub memory_mb: NonZeroU32,
    pub processes: NonZeroU32,
    pub disk_mb: NonZeroU32,
    pub build_seconds: NonZeroU32,
    pub build_network: bool,
    pub expose: Vec<PathBuf>,
    pub packages: PackagePolicy,
}

/// The text of the file in the `data` folder, if there is one.
pub(crate) fn read_file(data: &Path) -> Result<Option<String>> {
    let path = data.join(FILE_NAME);
    path.exists().then(|| read_text(&path).map_err(LadderError::at(&path))).transpose()
}

pub(crate) fn write_file(data: &Path, text: &str) -> Result<()> {
    let path = data.join(FILE_NAME);
    replace_file(&path, |file| file.write_all(text.as_bytes())).map_err(LadderError::at(&path))
}

/// False for a file with only the defaults, such as a new one.
pub(crate) fn sets_anything(file: &str) -> bool {
    !Settings::parse(file).is_ok_and(|settings| settings == Settings::default())
}

impl Settings {
    /// Reads the `text` of the file in the `data` folder.
    pub fn from_file(text: &str, data: &Path) -> Result<Self> {
        Self::parse(text).context(data.join(FILE_NAME).display().to_string())
    }

    /// A file with the settings that workers get. Those don't say who may sign up, so it lets nobody in.
    pub fn to_recovered_file(&self) -> Result<String> {
        let known = toml::to_string(self).context("can't write the settings")?;
        Ok(format!(
            "# This file was missing, and was made from the database. That does not hold `public_url` or the\n\
            # invitation code, so this code is new. Remove it to let anyone sign up.\n\
            invitation_code = \"{}\"\n{known}",
            secret::token()
        ))
    }

    fn parse(text: &str) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        let mut settings: Self = toml::from_str(text)?;
        for name in &mut settings.flavours {
            *name = name.parse::<Flavour>()?.name().to_owned();
        }
        // A ladder that has chosen a budget for the whole pairing gets no second one by default.
        if settings.rules.time_budget.is_none() {
            settings.rules.ms_per_move = settings.rules.ms_per_move.or(Rules::default().ms_per_move);
        }
        let Rules { games, audit_games, width, height, max_steps, .. } = settings.rules;
        for name in &mut settings.mazes {
            let kind: MazeKind = name.parse()?;
            GameSettings::new(kind, width, height)?.with_max_steps(max_steps)?;
            *name = kind.name().to_owned();
        }
        for (key, names) in [("flavours", &settings.flavours), ("mazes", &settings.mazes)] {
            let has_repeat = (1..names.len()).any(|index| names[..index].contains(&names[index]));
            if names.is_empty() || has_repeat {
                return Err(format!("`{key}` needs at least one name, and each name only once").into());
            }
        }
        for (key, count) in [("games", games), ("audit_games", Some(audit_games))] {
            if count.is_some_and(|count| !(2..=MAX_GAMES).contains(&count)) {
                return Err(format!("`{key}` must be from 2 to {MAX_GAMES}").into());
            }
        }
        if settings.limits.archive_mb.get() > MAX_ARCHIVE_MB {
            return Err(format!("`archive_mb` can be at most {MAX_ARCHIVE_MB}").into());
        }
        let Limits { archive_mb, all_accounts_mb, .. } = settings.limits;
        if settings.limits.account_bytes().min(bytes(all_accounts_mb)) <= bytes(archive_mb) {
            return Err("`account_mb` and `all_accounts_mb` must be larger than `archive_mb`".into());
        }
        if let Some(url) = &settings.public_url
            && (!matches!(url.scheme(), "http" | "https") || url.path() != "/")
        {
            return Err("`public_url` must have no path, like https://ladder.example.org".into());
        }
        for prefix in &settings.allow_repos {
            prefix.parse::<AllowedPrefix>()?;
        }
        Ok(settings)
    }

    /// The names of the built-in entries, the marks last.
    pub fn builtins(&self, role: Role) -> Vec<&str> {
        match role {
            Role::Icarus => self.flavours.iter().map(String::as_str).collect(),
            Role::Daedalus => self.mazes.iter().map(String::as_str).chain(self.marks()).collect(),
        }
    }

    /// The mazes that join only as marks for a Daedalus to beat. A suite's families can't be that,
    /// since they have sizes of their own.
    pub fn marks(&self) -> Vec<&'static str> {
        let has_family = self.mazes.iter().any(|name| name.parse::<Family>().is_ok());
        MARKS.into_iter().filter(|mark| has_family && !self.mazes.iter().any(|name| name == mark)).collect()
    }
}

impl Limits {
    pub fn account_bytes(&self) -> u64 {
        self.account_mb.map_or(ARCHIVES_PER_ACCOUNT * bytes(self.archive_mb), bytes)
    }
}

pub(crate) fn bytes(megabytes: NonZeroU32) -> u64 {
    u64::from(megabytes.get()) * MEGABYTE
}

impl Default for Settings {
    fn default() -> Self {
        let suite: Suite = "standard".parse().expect("a built-in suite");
        Self {
            title: "Labyrinth ladder".to_owned(),
            invitation_code: String::new(),
            standings: Audience::Public,
            public_url: None,
            source_url: None,
            allow_repos: Vec::new(),
            flavours: starting_with(&[STRONGEST_FLAVOUR], Flavour::all().map(Flavour::name)),
            mazes: suite.families().map(|family| family.name().to_owned()).collect(),
            rules: Rules::default(),
            limits: Limits::default(),
            sandbox: SandboxSettings::default(),
        }
    }
}

fn starting_with(first: &[&'static str], all: impl Iterator<Item = &'static str>) -> Vec<String> {
    first.iter().copied().chain(all.filter(|name| !first.contains(name))).map(str::to_owned).collect()
}

const fn positive(number: u32) -> NonZeroU32 {
    NonZeroU32::new(number).expect("a default is not 0")
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            games: None,
            audit_games: 500,
            width: 15,
            height: 10,
            max_steps: None,
            ms_per_move: Some(positive(TimeLimits::LADDER_BUDGET_PER_MOVE.subsec_millis())),
            time_budget: None,
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            sign_ups_per_hour: positive(60),
            sign_ins_per_minute: positive(30),
            submissions_per_hour: positive(20),
            runs_per_hour: positive(120),
            archive_mb: positive(10),
            unpacked_mb: positive(100),
            account_mb: None,
            all_accounts_mb: positive(10_000),
            build_mb: positive(500),
            all_builds_mb: positive(10_000),
            fetch_seconds: positive(60),
            attempts: positive(10),
        }
    }
}

impl Default for SandboxSettings {
    fn default() -> Self {
        Self {
            memory_mb: positive(1024),
            processes: positive(256),
            disk_mb: positive(256),
            build_seconds: positive(300),
            build_network: false,
            expose: Vec::new(),
            packages: PackagePolicy::default(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_template_shows_the_defaults() {
        let lines = TEMPLATE.lines().map(|line| if line.contains(" = ") { &line[2..] } else { line });
        let mut shown = Settings::parse(&lines.collect::<Vec<_>>().join("\n")).unwrap();
        assert!(shown.public_url.take().is_some());
        assert!(shown.source_url.take().is_some());
        assert_eq!(shown.rules.games.take(), Some(500));
        assert_eq!(shown.rules.max_steps.take(), Some(500));
        assert_eq!(shown.limits.account_mb.take().map(bytes), Some(Limits::default().account_bytes()));
        assert!(shown.rules.time_budget.take().is_some());
        assert_eq!(shown, Settings::default());
    }

    #[test]
    fn a_byte_order_mark_crlf_and_capitals_change_nothing() {
        let saved = Settings::parse("\u{feff}mazes = [\"Prim\"]\r\n[rules]\r\ngames = 9\r\n").unwrap();
        assert_eq!(saved, Settings::parse("mazes = [\"prim\"]\n[rules]\ngames = 9").unwrap());
    }

    #[test]
    fn a_move_has_a_budget_unless_only_the_pairing_is_given_one() {
        for (text, per_move) in [
            ("", Some(10)),
            ("rules.games = 9", Some(10)),
            ("rules.time_budget = 600", None),
            ("rules = { time_budget = 600, ms_per_move = 30 }", Some(30)),
        ] {
            let limits = Settings::parse(text).unwrap().rules.time_limits();
            assert_eq!(limits.budget_per_move, per_move.map(Duration::from_millis), "{text}");
        }
    }

    #[test]
    fn a_wrong_setting_is_named() {
        for (text, cause) in [
            ("sandbox = false", "sandbox"),
            ("titel = 'x'", "titel"),
            ("mazes = []", "at least one"),
            ("mazes = ['prim', 'PRIM']", "only once"),
            ("flavours = ['clever']", "clever"),
            ("rules.games = 0", "from 2 to"),
            ("rules.width = 0", "0"),
            ("limits.sign_ups_per_hour = 0", "nonzero"),
            ("limits.account_mb = 10", "larger than `archive_mb`"),
            ("public_url = 'https://example.org/ladder'", "no path"),
            ("allow_repos = ['repos']", "repos"),
        ] {
            let error = Settings::parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
