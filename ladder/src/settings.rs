//! `ladder.toml`.

use std::num::NonZeroU32;
use std::path::{Path, PathBuf};

use labyrinth_daedalus::{GameSettings, MazeKind, Suite};
use labyrinth_icarus::Flavour;
use labyrinth_plumbing::read_text;
use labyrinth_rules::Role;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::error::{LadderError, Result};
use crate::source::AllowedPrefix;

pub(crate) const FILE_NAME: &str = "ladder.toml";
const TEMPLATE: &str = include_str!("ladder.toml");
const MEGABYTE: u64 = 1 << 20;
const MAX_GAMES: u32 = 10_000;
/// SQLite and PostgreSQL store at most 1 GB in one value.
const MAX_ARCHIVE_MB: u32 = 500;

/// It leads the list, so a new Daedalus meets it first.
const FIRST_FLAVOURS: [&str; 1] = ["adaptive"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub title: String,
    #[serde(skip_serializing)]
    pub invitation_code: String,
    pub standings: Audience,
    #[serde(skip_serializing)]
    pub public_url: Option<Url>,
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
    pub games: u32,
    pub audit_games: u32,
    pub width: u32,
    pub height: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_steps: Option<u32>,
    pub time_budget: NonZeroU32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Limits {
    pub sign_ups_per_hour: NonZeroU32,
    pub sign_ins_per_minute: NonZeroU32,
    pub submissions_per_hour: NonZeroU32,
    pub archive_mb: NonZeroU32,
    pub unpacked_mb: NonZeroU32,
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
}

impl Settings {
    /// Reads the file in the `data` folder, which is written first if it is missing.
    pub fn read_or_create(data: &Path) -> Result<Self> {
        let path = data.join(FILE_NAME);
        if !path.exists() {
            std::fs::write(&path, TEMPLATE).map_err(LadderError::at(&path))?;
        }
        let text = read_text(&path).map_err(LadderError::at(&path))?;
        Self::parse(&text).map_err(|cause| LadderError::new(format!("{}: {cause}", path.display())))
    }

    fn parse(text: &str) -> Result<Self, Box<dyn std::error::Error>> {
        let mut settings: Self = toml::from_str(text)?;
        for name in &mut settings.flavours {
            *name = name.parse::<Flavour>()?.name().to_owned();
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
        for (key, count) in [("games", games), ("audit_games", audit_games)] {
            if !(2..=MAX_GAMES).contains(&count) {
                return Err(format!("`{key}` must be from 2 to {MAX_GAMES}").into());
            }
        }
        if settings.limits.archive_mb.get() > MAX_ARCHIVE_MB {
            return Err(format!("`archive_mb` can be at most {MAX_ARCHIVE_MB}").into());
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

    pub fn builtins(&self, role: Role) -> &[String] {
        match role {
            Role::Icarus => &self.flavours,
            Role::Daedalus => &self.mazes,
        }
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
            allow_repos: Vec::new(),
            flavours: starting_with(&FIRST_FLAVOURS, Flavour::all().map(Flavour::name)),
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
            games: 50,
            audit_games: 500,
            width: 15,
            height: 10,
            max_steps: None,
            time_budget: positive(60),
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            sign_ups_per_hour: positive(60),
            sign_ins_per_minute: positive(30),
            submissions_per_hour: positive(20),
            archive_mb: positive(10),
            unpacked_mb: positive(100),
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
        assert_eq!(shown.rules.max_steps.take(), Some(500));
        assert_eq!(shown, Settings::default());
    }

    #[test]
    fn a_byte_order_mark_crlf_and_capitals_change_nothing() {
        let saved = Settings::parse("\u{feff}mazes = [\"Prim\"]\r\n[rules]\r\ngames = 9\r\n").unwrap();
        assert_eq!(saved, Settings::parse("mazes = [\"prim\"]\n[rules]\ngames = 9").unwrap());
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
            ("public_url = 'https://example.org/ladder'", "no path"),
            ("allow_repos = ['repos']", "repos"),
        ] {
            let error = Settings::parse(text).unwrap_err().to_string();
            assert!(error.contains(cause), "{text}: {error}");
        }
    }
}
