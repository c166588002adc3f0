//! `tournament.toml`.

use std::fmt::Display;
use std::num::NonZero;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::time::Duration;

use labyrinth_daedalus::GameSettings;
use labyrinth_maze::{Seed, Size};
use serde::Deserialize;
use toml::Spanned;

use super::TournamentError;
use super::entry::{Entry, code_digest, digest};
use super::job::{Contestant, Job, Policy};
use crate::audit::Auditor;
use crate::{MAX_GAMES, Player, TimeLimits};

const MAX_ENTRIES: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    games: Option<Spanned<u64>>,
    seed: Option<u64>,
    width: Option<Spanned<u32>>,
    height: Option<Spanned<u32>>,
    max_steps: Option<Spanned<u32>>,
    jobs: Option<Spanned<usize>>,
    start_timeout: Option<Spanned<f64>>,
    move_timeout: Option<Spanned<f64>>,
    game_timeout: Option<Spanned<f64>>,
    restarts: Option<Spanned<u32>>,
    audit_games: Option<Spanned<u64>>,
    #[serde(default)]
    icarus: Vec<Spanned<Entry>>,
    #[serde(default)]
    daedalus: Vec<Spanned<Entry>>,
}

/// A tournament file in which every setting and every entry has been checked.
#[derive(Clone, Debug)]
pub struct Tournament {
    path: PathBuf,
    digest: String,
    seed: Option<Seed>,
    workers: usize,
    games: u64,
    audit_games: u64,
    size: Size,
    max_steps: Option<u32>,
    policy: Policy,
    icarus: Vec<Contestant>,
    daedalus: Vec<Contestant>,
}

impl Tournament {
    /// The most pairings that run at once.
    pub const MAX_JOBS: usize = 256;

    /// Reads the file. Paths in it are counted from its folder.
    pub fn load(path: &Path) -> Result<Self, TournamentError> {
        let text = read(path)?;
        Self::parse(path, &text).map_err(|cause| TournamentError::Invalid(path.to_owned(), cause))
    }

    fn parse(path: &Path, text: &str) -> Result<Self, String> {
        let source = Source(text);
        let file: File = toml::from_str(text)
            .map_err(|error| source.at(error.span().map_or(0, |span| span.start), error.message()))?;
        let games = source.within("games", &file.games, 1..=MAX_GAMES)?.unwrap_or(500);
        let width =
            source.within("width", &file.width, 1..=GameSettings::MAX_SIDE)?.unwrap_or(Size::CONTEST.width());
        let height = source
            .within("height", &file.height, 1..=GameSettings::MAX_SIDE)?
            .unwrap_or(Size::CONTEST.height());
        let size = GameSettings::playable_size(width, height)
            .map_err(|error| source.at(file.width.map_or(0, |width| width.span().start), error))?;
        let max_steps = source.within("max_steps", &file.max_steps, 1..=GameSettings::MAX_STEP_LIMIT)?;
        let seconds = |key, value, default| {
            Ok::<_, String>(source.within(key, value, 0.001..=1e7)?.map_or(default, Duration::from_secs_f64))
        };
        let defaults = TimeLimits::default();
        let limits = TimeLimits {
            start: seconds("start_timeout", &file.start_timeout, defaults.start)?,
            each_move: seconds("move_timeout", &file.move_timeout, defaults.each_move)?,
            each_game: seconds("game_timeout", &file.game_timeout, defaults.each_game)?,
        };
        let folder = folder_of(path);
        Ok(Self {
            path: path.to_owned(),
            digest: digest_of(text),
            seed: file.seed.map(Seed::new),
            workers: source
                .within("jobs", &file.jobs, 1..=Self::MAX_JOBS)?
                .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get)),
            games,
            audit_games: source
                .within("audit_games", &file.audit_games, 1..=MAX_GAMES)?
                .unwrap_or(games.min(Auditor::DEFAULT_GAMES)),
            size,
            max_steps,
            policy: Policy {
                limits,
                restarts: source.within("restarts", &file.restarts, 0..=1_000_000)?.unwrap_or(0),
            },
            icarus: source.contestants("icarus", file.icarus, |entry| {
                Ok(match entry.player(folder)? {
                    Player::Outside { program, .. } => code_digest(&program),
                    Player::Builtin(_) => String::new(),
                })
            })?,
            daedalus: source.contestants("daedalus", file.daedalus, |entry| {
                Ok(entry.host(folder, size, max_steps)?.contents())
            })?,
        })
    }

    /// How many pairings the file asks to run at once.
    pub const fn jobs(&self) -> usize {
        self.workers
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn digest(&self) -> &str {
        &self.digest
    }

    /// Every pairing, and then every audit. `secret` stands in for a seed that the file does not give.
    pub(super) fn plan(&self, secret: Seed) -> Vec<Job> {
        let job = |icarus: Option<&Contestant>, daedalus: &Contestant| Job {
            games: if icarus.is_some() { self.games } else { self.audit_games },
            seed: self.seed.unwrap_or(secret).value(),
            width: self.size.width(),
            height: self.size.height(),
            max_steps: self.max_steps,
            // A new time limit is no reason to play built-in entries again.
            policy: icarus
                .into_iter()
                .chain([daedalus])
                .any(|each| each.entry.is_outside())
                .then_some(self.policy),
            icarus: icarus.cloned(),
            daedalus: daedalus.clone(),
        };
        let players = self.icarus.iter().map(Some).chain([None]);
        players.flat_map(|icarus| self.daedalus.iter().map(move |daedalus| job(icarus, daedalus))).collect()
    }
}

pub(super) fn read(path: &Path) -> Result<String, TournamentError> {
    let text =
        std::fs::read_to_string(path).map_err(|error| TournamentError::File(path.to_owned(), error))?;
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n"))
}

pub(super) fn digest_of(text: &str) -> String {
    digest([text])
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The file's text, to give each error its line.
struct Source<'a>(&'a str);

impl Source<'_> {
    fn line(&self, offset: usize) -> usize {
        1 + self.0.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    fn at(&self, offset: usize, cause: impl Display) -> String {
        format!("line {}: {cause}", self.line(offset))
    }

    fn within<T: Copy + PartialOrd + Display>(
        &self,
        key: &str,
        value: &Option<Spanned<T>>,
        range: RangeInclusive<T>,
    ) -> Result<Option<T>, String> {
        match value {
            Some(value) if !range.contains(value.get_ref()) => Err(self.at(
                value.span().start,
                format_args!("{key} must be from {} to {}", range.start(), range.end()),
            )),
            _ => Ok(value.as_ref().map(|value| *value.get_ref())),
        }
    }

    /// The line of an entry's `name`, which is where a reader looks for it.
    fn name_offset(&self, entry: &Spanned<Entry>) -> usize {
        let start = entry.span().start;
        let lines = self.0[start..]
            .split_inclusive('\n')
            .scan(start, |offset, line| Some((std::mem::replace(offset, *offset + line.len()), line)));
        let mut own_lines = lines
            .enumerate()
            .take_while(|(index, (_, line))| *index == 0 || !line.trim_start().starts_with('['));
        own_lines
            .find(|(_, (_, line))| line.trim_start().starts_with("name"))
            .map_or(start, |(_, (offset, _))| offset)
    }

    fn contestants(
        &self,
        side: &str,
        entries: Vec<Spanned<Entry>>,
        contents: impl Fn(&Entry) -> Result<String, Box<dyn std::error::Error>>,
    ) -> Result<Vec<Contestant>, String> {
        if !(1..=MAX_ENTRIES).contains(&entries.len()) {
            return Err(format!(
                "a tournament needs 1 to {MAX_ENTRIES} [[{side}]] entries, and this has {}",
                entries.len()
            ));
        }
        let check = |(place, spanned): (usize, &Spanned<Entry>)| {
            let (entry, offset) = (spanned.get_ref(), self.name_offset(spanned));
            if let Some(first) =
                entries[..place].iter().find(|earlier| earlier.get_ref().name.trim() == entry.name.trim())
            {
                let first_line = self.line(self.name_offset(first));
                return Err(self.at(
                    offset,
                    format_args!("the name {:?} is taken by the {side} on line {first_line}", entry.name),
                ));
            }
            let contents = contents(entry)
                .map_err(|cause| self.at(offset, format_args!("{:?}: {cause}", entry.name)))?;
            Ok(Contestant { entry: entry.clone(), contents })
        };
        entries.iter().enumerate().map(check).collect()
    }
}
