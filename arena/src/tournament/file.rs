//! `tournament.toml`.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use labyrinth_daedalus::{GameSettings, Suite};
use labyrinth_maze::{Seed, Size};
use labyrinth_rules::Role;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::TournamentError;
use super::course::{CourseSettings, ZONE_ADVICE};
use super::entry::{Entry, SANDBOX_KEYS};
use super::participant::Participant;
use super::plan::Settings;
use super::store::{side_file, store_path};
use super::toml_text::TomlText;
use super::units::SECONDS;
use crate::audit::Auditor;
use crate::course::{LatePenalty, Moment, Scale};
use crate::play::RUN_GAMES;
use crate::ranking::RankingRules;
use crate::{MAX_GAMES, TimeLimits, Transport};

const MAX_ENTRIES: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    games: Option<Spanned<u64>>,
    seed: Option<u64>,
    width: Option<Spanned<u32>>,
    height: Option<Spanned<u32>>,
    max_steps: Option<Spanned<u32>>,
    jobs: Option<Spanned<usize>>,
    start_timeout: Option<Spanned<f64>>,
    move_timeout: Option<Spanned<f64>>,
    game_timeout: Option<Spanned<f64>>,
    time_budget: Option<Spanned<f64>>,
    ms_per_move: Option<Spanned<f64>>,
    restarts: Option<Spanned<u32>>,
    audit_games: Option<Spanned<u64>>,
    fair_hiding: Option<bool>,
    suite: Option<Spanned<String>>,
    assignment: Option<String>,
    points: Option<Spanned<Scale>>,
    deadline: Option<Spanned<Moment>>,
    late_penalty: Option<LatePenalty>,
    #[serde(default)]
    icarus: Vec<Spanned<Entry>>,
    #[serde(default)]
    daedalus: Vec<Spanned<Entry>>,
}

/// A tournament file in which every setting and every entry has been checked.
#[derive(Clone, Debug)]
pub struct Tournament {
    pub(super) path: PathBuf,
    pub(super) digest: String,
    pub(super) seed: Option<Seed>,
    jobs: usize,
    pub(super) settings: Settings,
    pub(super) ranking: RankingRules,
    pub(super) course: CourseSettings,
    pub(super) icarus: Vec<Participant>,
    pub(super) daedalus: Vec<Participant>,
}

impl Tournament {
    /// The most pairings that run at once.
    pub const MAX_JOBS: usize = 256;

    /// Reads the file. Paths in it are counted from its folder.
    pub fn load(path: &Path) -> Result<Self, TournamentError> {
        Self::parse(path, &TomlText::read(path)?)
            .map_err(|cause| TournamentError::Invalid(path.to_owned(), cause))
    }

    /// How many pairings the file asks to run at once.
    pub const fn jobs(&self) -> usize {
        self.jobs
    }

    pub(super) fn folder(&self) -> &Path {
        folder_of(&self.path)
    }

    /// Where repositories are fetched to, and built.
    pub(super) fn cache_folder(&self) -> PathBuf {
        self.path.with_extension("cache")
    }

    /// The file, its store and its cache. They would show an entry the seed, or the other entries.
    pub(super) fn own_files(&self) -> Vec<PathBuf> {
        let store = store_path(&self.path);
        let store_files = ["", "-wal", "-shm", "-journal", ".lock"].map(|suffix| side_file(&store, suffix));
        // The history of a repository may hold the file, and the other entries.
        let folder = self.folder().canonicalize().unwrap_or_default();
        let histories = folder.ancestors().map(|folder| folder.join(".git")).filter(|git| git.exists());
        store_files.into_iter().chain([self.path.clone(), self.cache_folder()]).chain(histories).collect()
    }

    fn parse(path: &Path, text: &TomlText) -> Result<Self, String> {
        let mut table = DeTable::parse(text.as_str()).map_err(|error| text.describe(&error))?;
        let [icarus_defaults, daedalus_defaults] = take_defaults(table.get_mut(), text)?;
        let mut name_offsets = [Role::Icarus, Role::Daedalus].map(|side| name_offsets(table.get_ref(), side));
        let mut keys: Keys = deserialize(table, text)?;
        for family in suite_entries(&keys, text)? {
            name_offsets[1].push(family.span().start);
            keys.daedalus.push(family);
        }
        let settings = read_settings(&keys, text)?;
        let jobs = text.in_range("jobs", &keys.jobs, 1..=Self::MAX_JOBS)?;
        let course = read_course(&keys, text)?;
        let has_program =
            [&keys.icarus, &keys.daedalus].map(|side| side.iter().any(|entry| entry.get_ref().is_outside()));
        let span = keys.points.as_ref().map_or(0..0, Spanned::span);
        for (side, entries) in [(Role::Icarus, &mut keys.icarus), (Role::Daedalus, &mut keys.daedalus)] {
            for baseline in course.baselines(side, has_program) {
                name_offsets[side as usize].push(span.start);
                entries.push(Spanned::new(span.clone(), baseline));
            }
        }
        let reader = EntryReader { text, folder: folder_of(path), settings };
        Ok(Self {
            path: path.to_owned(),
            digest: text.digest(),
            seed: keys.seed.map(Seed::new),
            jobs: jobs.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZero::get)),
            settings,
            ranking: RankingRules { fair_hiding: keys.fair_hiding.unwrap_or(true) },
            course,
            icarus: reader.read(Role::Icarus, keys.icarus, &name_offsets[0], &icarus_defaults)?,
            daedalus: reader.read(Role::Daedalus, keys.daedalus, &name_offsets[1], &daedalus_defaults)?,
        })
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn deserialize<T: DeserializeOwned>(table: Spanned<DeTable<'_>>, text: &TomlText) -> Result<T, String> {
    T::deserialize(toml::Deserializer::from(table)).map_err(|error| text.describe(&error))
}

/// A Daedalus for each family of the file's suite.
fn suite_entries(keys: &Keys, text: &TomlText) -> Result<Vec<Spanned<Entry>>, String> {
    let Some(name) = &keys.suite else { return Ok(Vec::new()) };
    let suite: Suite = name.get_ref().parse().map_err(|error| text.error_at(name.span().start, error))?;
    let entries = suite.families().map(|family| Entry {
        name: family.to_string(),
        builtin: Some(family.to_string()),
        ..Entry::default()
    });
    Ok(entries.map(|entry| Spanned::new(name.span(), entry)).collect())
}

fn read_course(keys: &Keys, text: &TomlText) -> Result<CourseSettings, String> {
    if let Some(scale) = &keys.points {
        scale.get_ref().check().map_err(|error| text.error_at(scale.span().start, error))?;
    }
    if let Some(deadline) = keys.deadline.as_ref().filter(|deadline| !deadline.get_ref().has_zone()) {
        return Err(text.error_at(deadline.span().start, ZONE_ADVICE));
    }
    Ok(CourseSettings {
        assignment: keys.assignment.clone(),
        scale: keys.points.clone().map(Spanned::into_inner),
        deadline: keys.deadline.clone().map(Spanned::into_inner),
        late_penalty: keys.late_penalty,
    })
}

fn read_settings(keys: &Keys, text: &TomlText) -> Result<Settings, String> {
    let games = text.in_range("games", &keys.games, 1..=MAX_GAMES)?;
    let audit_games = text.in_range("audit_games", &keys.audit_games, 1..=MAX_GAMES)?;

    let sides = 1..=GameSettings::MAX_SIDE;
    let width = text.in_range("width", &keys.width, sides.clone())?.unwrap_or(Size::CONTEST.width());
    let height = text.in_range("height", &keys.height, sides)?.unwrap_or(Size::CONTEST.height());
    let width_offset = keys.width.as_ref().map_or(0, |width| width.span().start);
    let size =
        GameSettings::playable_size(width, height).map_err(|error| text.error_at(width_offset, error))?;

    let time = |key, setting| {
        text.in_range(key, setting, SECONDS).map(|seconds| seconds.map(Duration::from_secs_f64))
    };
    let defaults = TimeLimits::default();
    let limits = TimeLimits {
        start: time("start_timeout", &keys.start_timeout)?.unwrap_or(defaults.start),
        each_move: time("move_timeout", &keys.move_timeout)?.unwrap_or(defaults.each_move),
        each_game: time("game_timeout", &keys.game_timeout)?.unwrap_or(defaults.each_game),
        budget: time("time_budget", &keys.time_budget)?,
        budget_per_move: time("ms_per_move", &keys.ms_per_move)?.map(|time| time / 1000),
    };
    let restarts = text.in_range("restarts", &keys.restarts, 0..=1_000_000)?;
    Ok(Settings {
        games,
        audit_games: audit_games.unwrap_or(games.unwrap_or(RUN_GAMES).min(Auditor::DEFAULT_GAMES)),
        size,
        max_steps: text.in_range("max_steps", &keys.max_steps, 1..=GameSettings::MAX_STEP_LIMIT)?,
        limits,
        restarts,
    })
}

/// Removes the defaults from the file's table, and returns those of each side. From weakest to strongest
/// they are the sandbox's keys at the top, `[defaults]`, and `[defaults.icarus]` or `[defaults.daedalus]`.
fn take_defaults(file: &mut DeTable<'_>, text: &TomlText) -> Result<[Entry; 2], String> {
    let mut shared: DeTable<'_> = SANDBOX_KEYS.iter().filter_map(|&key| file.remove_entry(key)).collect();
    let mut defaults = take_table(file, "defaults", text)?;
    let of_icarus = take_table(&mut defaults, "icarus", text)?;
    let of_daedalus = take_table(&mut defaults, "daedalus", text)?;
    shared.extend(defaults);

    let for_side = |own: DeTable<'_>, suits_side: fn(Transport) -> bool| {
        let table: DeTable<'_> = shared.clone().into_iter().chain(own).collect();
        let only_for_entries = [
            "name",
            "builtin",
            "maze_file",
            "braid",
            "repo",
            "dir",
            "team",
            "counts",
            "columns",
            "students",
            "handed_in",
            "days_late",
            "marked_late",
        ];
        if let Some(key) = table.keys().find(|key| key.get_ref() == "deadline") {
            return Err(
                text.error_at(key.span().start, "put the deadline of all entries at the top of the file")
            );
        }
        if let Some(key) = table.keys().find(|key| only_for_entries.contains(&key.get_ref().as_ref())) {
            return Err(text
                .error_at(key.span().start, format_args!("{key} can't have a default: put it in an entry")));
        }
        let mut entry: Entry = deserialize(Spanned::new(0..0, table), text)?;
        entry.transport.take_if(|transport| !suits_side(*transport));
        Ok(entry)
    };
    let daedalus = Entry { learns: None, ..for_side(of_daedalus, Transport::is_for_daedalus)? };
    Ok([for_side(of_icarus, Transport::is_for_icarus)?, daedalus])
}

fn take_table<'a>(parent: &mut DeTable<'a>, key: &str, text: &TomlText) -> Result<DeTable<'a>, String> {
    let Some(value) = parent.remove(key) else { return Ok(DeTable::default()) };
    let offset = value.span().start;
    match value.into_inner() {
        DeValue::Table(table) => Ok(table),
        _ => Err(text.error_at(offset, format_args!("{key} must be one table, with single brackets"))),
    }
}

/// Where the name of each entry of `side` is, which is where a reader looks for the entry.
fn name_offsets(file: &DeTable<'_>, side: Role) -> Vec<usize> {
    let entries = file.get(side.word()).and_then(|entries| entries.get_ref().as_array());
    let offset = |entry: &Spanned<DeValue<'_>>| entry.get_ref().get("name").unwrap_or(entry).span().start;
    entries.into_iter().flatten().map(offset).collect()
}

struct EntryReader<'a> {
    text: &'a TomlText,
    folder: &'a Path,
    settings: Settings,
}

impl EntryReader<'_> {
    fn read(
        &self,
        side: Role,
        entries: Vec<Spanned<Entry>>,
        offsets: &[usize],
        defaults: &Entry,
    ) -> Result<Vec<Participant>, String> {
        let count = entries.iter().filter(|entry| !entry.get_ref().is_baseline).count();
        if entries.is_empty() || count > MAX_ENTRIES {
            let side = side.word();
            return Err(format!(
                "a tournament needs 1 to {MAX_ENTRIES} [[{side}]] entries, and this has {count}"
            ));
        }
        let mut participants: Vec<Participant> = Vec::new();
        for (entry, &offset) in entries.into_iter().map(Spanned::into_inner).zip(offsets) {
            let name = entry.name.clone();
            if let Some(first) = participants.iter().position(|earlier| earlier.name().trim() == name.trim())
            {
                let line = self.text.line_number(offsets[first]);
                let cause = format!("the name {name:?} is taken by the {} on line {line}", side.word());
                return Err(self.text.error_at(offset, cause));
            }
            let participant = Participant::new(side, entry, defaults, self.folder, &self.settings);
            participants.push(
                participant.map_err(|cause| self.text.error_at(offset, format_args!("{name:?}: {cause}")))?,
            );
        }
        Ok(participants)
    }
}
