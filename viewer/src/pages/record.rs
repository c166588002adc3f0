//! An index of a record file. Games stay on disk until a page asks for one.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use labyrinth_arena::score::StepSummary;
use labyrinth_daedalus::GameSettings;
use labyrinth_icarus::Flavour;
use labyrinth_protocol::Tally;
use labyrinth_rules::{Analysis, Game, Outcome, Record, RecordError};

use super::error::PageError;
use super::recording::Recording;
use super::replay::{
    Catalogue, GameDetail, GameQuery, GameRow, GameSet, Order, PAGE_ROWS, ReplaySource, RowsQuery,
};
use super::{blocking, flavours};

/// Enough for the longest game in the largest maze.
const MAX_LINE_BYTES: u64 = GameSettings::MAX_STEP_LIMIT as u64 + 100_000;
const MAX_WARNINGS: usize = 5;
const MAX_SAME_MAZE_GAMES: usize = 100;
const UTF16_ADVICE: &str = "it is UTF-16 text, as Windows PowerShell writes with `>`: save the file as UTF-8";

/// The games that a `--record` file held when it was opened.
#[derive(Debug)]
pub struct RecordFile {
    path: PathBuf,
    players: Vec<Player>,
    warnings: Vec<String>,
    hasher: RandomState,
}

/// Why a record file can't be shown.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct RecordFileError {
    path: PathBuf,
    cause: String,
}

#[derive(Debug)]
struct Player {
    name: String,
    tally: Tally,
    games: Vec<IndexEntry>,
}

/// One game of the file.
#[derive(Debug)]
struct IndexEntry {
    /// Where its line begins.
    offset: u64,
    maze_hash: u64,
    cost: f64,
    solved: bool,
    all_rooms: bool,
}

impl RecordFile {
    /// Reads the whole file once. A line that is not a game is skipped, with a warning.
    pub fn open(path: &Path) -> Result<Self, RecordFileError> {
        let failure = |cause| RecordFileError { path: path.to_owned(), cause };
        let mut record = Self {
            path: path.to_owned(),
            players: Vec::new(),
            warnings: Vec::new(),
            hasher: RandomState::new(),
        };
        record.index().map_err(|error| failure(error.to_string()))?;
        if record.players.is_empty() {
            let first = record.warnings.first().map(|warning| format!(" ({warning})")).unwrap_or_default();
            return Err(failure(format!(
                "it holds no game{first}: `daedalus --record FILE` writes a record"
            )));
        }
        Ok(record)
    }

    /// The lines that were skipped, such as one that was cut off when a server was killed.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The names of its players, in the order of their first games.
    pub fn players(&self) -> impl Iterator<Item = &str> {
        self.players.iter().map(|player| player.name.as_str())
    }

    /// How many games it holds.
    pub fn games(&self) -> u64 {
        self.players.iter().map(|player| player.games.len() as u64).sum()
    }

    /// For each player, where his steps went. A game's number is its place among his games, from 1.
    /// Games that break the rules are left out.
    pub fn step_summaries(&self) -> Result<Vec<StepSummary>, RecordFileError> {
        let summarise = || {
            let (mut reader, mut line) = (BufReader::new(File::open(&self.path)?), Vec::new());
            let mut summaries = vec![StepSummary::default(); self.players.len()];
            for (player, summary) in self.players.iter().zip(&mut summaries) {
                for (number, entry) in (1..).zip(&player.games) {
                    reader.seek(SeekFrom::Start(entry.offset))?;
                    read_line(&mut reader, &mut line)?;
                    if let Ok(steps) = parse(&line).and_then(|record| record.steps()) {
                        summary.add(number, steps);
                    }
                }
            }
            io::Result::Ok(summaries)
        };
        summarise().map_err(|error| RecordFileError { path: self.path.clone(), cause: error.to_string() })
    }

    fn index(&mut self) -> io::Result<()> {
        if !self.path.metadata()?.is_file() {
            return Err(io::Error::other("a record must be a plain file"));
        }
        let mut reader = BufReader::with_capacity(1 << 16, File::open(&self.path)?);
        let (mut line, mut offset, mut skipped) = (Vec::new(), 0, 0);
        let mut player_indexes = HashMap::new();
        for number in 1_u64.. {
            let length = match read_line(&mut reader, &mut line)? {
                0 => break,
                length => length as u64,
            };
            match parse(&line) {
                Ok(record) => self.add(record, offset, &mut player_indexes),
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(_) if number == 1 && has_utf16_mark(&line) => return Err(io::Error::other(UTF16_ADVICE)),
                Err(error) => {
                    skipped += 1;
                    if skipped <= MAX_WARNINGS {
                        self.warnings
                            .push(format!("line {number} is left out: {}", why_skipped(&line, &error)));
                    }
                }
            }
            offset += length;
        }
        if skipped > MAX_WARNINGS {
            self.warnings.push(format!("{skipped} lines are left out in all"));
        }
        Ok(())
    }

    fn add(&mut self, record: Record, offset: u64, player_indexes: &mut HashMap<String, usize>) {
        let (solved, all_rooms) = (record.outcome == Outcome::Victory, record.all_rooms);
        let steps = if solved { record.moves.len() as u32 } else { record.max_steps };
        let walk = all_rooms.then(|| record.steps().ok()).flatten();
        let cost = walk.map_or(steps.into(), |walk| walk.total());
        let index = *player_indexes.entry(record.player).or_insert_with_key(|name| {
            self.players.push(Player { name: name.clone(), tally: Tally::default(), games: Vec::new() });
            self.players.len() - 1
        });
        let player = &mut self.players[index];
        let whole_steps = cost.round() as u32;
        player.tally += if solved { Tally::won(whole_steps) } else { Tally::lost(whole_steps) };
        player.games.push(IndexEntry {
            offset,
            maze_hash: self.hasher.hash_one(&record.maze),
            cost,
            solved,
            all_rooms,
        });
    }

    fn player(&self, id: i64) -> Result<&Player, PageError> {
        nth(&self.players, id).ok_or_else(|| PageError::not_found(format!("The record has no player {id}")))
    }

    fn read(&self, entry: &IndexEntry) -> Result<Game, PageError> {
        let mut line = Vec::new();
        File::open(&self.path)
            .and_then(|mut file| {
                file.seek(SeekFrom::Start(entry.offset))?;
                read_line(&mut BufReader::new(file), &mut line)
            })
            .map_err(|error| PageError::internal(format!("The record can't be read any more: {error}")))?;
        let record = parse(&line)
            .ok()
            .filter(|record| self.hasher.hash_one(&record.maze) == entry.maze_hash)
            .ok_or_else(|| {
                PageError::internal("The record has changed since it was opened: open it again")
            })?;
        record.replay().map_err(|error| PageError::damaged(format!("This game's line is {error}")))
    }

    /// For each player, the first other game in the maze of `entry`.
    fn games_in_same_maze(&self, entry: &IndexEntry) -> Vec<(i64, u64)> {
        let has_same_maze =
            |other: &IndexEntry| other.maze_hash == entry.maze_hash && other.offset != entry.offset;
        (1..)
            .zip(&self.players)
            .filter_map(|(id, player)| Some((id, player.games.iter().position(has_same_maze)? as u64 + 1)))
            .take(MAX_SAME_MAZE_GAMES)
            .collect()
    }
}

impl ReplaySource for RecordFile {
    async fn catalogue(&self) -> Result<Catalogue, PageError> {
        let game_sets = (1..).zip(&self.players).map(|(id, player)| {
            let score = player.tally.score();
            let player = player.name.clone();
            GameSet { id, player, daedalus: None, games: score.games, mean: score.mean, ci95: score.ci95 }
        });
        Ok(Catalogue {
            title: self.path.file_name().unwrap_or_default().display().to_string(),
            warnings: self.warnings.clone(),
            game_sets: game_sets.collect(),
            flavours: Flavour::all().map(Flavour::name).collect(),
        })
    }

    async fn rows(self: Arc<Self>, query: RowsQuery) -> Result<Vec<GameRow>, PageError> {
        blocking::run(move || {
            let mut games: Vec<_> = (1..).zip(&self.player(query.set)?.games).collect();
            match query.order {
                Order::Worst => games.sort_by(|(_, one), (_, other)| other.cost.total_cmp(&one.cost)),
                Order::Best => games.sort_by(|(_, one), (_, other)| one.cost.total_cmp(&other.cost)),
                Order::Number => {}
            }
            let page = games.chunks(PAGE_ROWS).nth(query.page as usize).unwrap_or_default();
            let row = |&(game, entry): &(u64, &IndexEntry)| GameRow {
                game,
                cost: Some(entry.cost),
                solved: entry.solved,
            };
            Ok(page.iter().map(row).collect())
        })
        .await
    }

    async fn game(self: Arc<Self>, query: GameQuery) -> Result<GameDetail, PageError> {
        blocking::run(move || {
            let entry = nth(&self.player(query.set)?.games, query.game)
                .ok_or_else(|| PageError::not_found(format!("This player has no game {}", query.game)))?;
            let mut game = self.read(entry)?;
            let all_rooms = entry.all_rooms && query.flavour.is_none();
            if let Some(name) = query.flavour {
                game = flavours::play(name.parse().map_err(PageError::bad_request)?, &game);
            }
            let cost = Some(if all_rooms { entry.cost } else { game.state().cost().into() });
            Ok(GameDetail {
                recording: Recording::with_maze(&game),
                steps: Analysis::of_game(&game).into(),
                cost,
                all_rooms,
                fault: None,
                same_maze: self.games_in_same_maze(entry),
            })
        })
        .await
    }
}

/// The item with this number, counted from 1.
fn nth<T>(items: &[T], number: impl TryInto<usize>) -> Option<&T> {
    items.get(number.try_into().ok()?.checked_sub(1)?)
}

/// Reads one line, but keeps at most `MAX_LINE_BYTES` of it. Returns the length of the whole line.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    let kept = reader.take(MAX_LINE_BYTES).read_until(b'\n', line)?;
    let is_too_long = kept as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n");
    let skipped = if is_too_long { reader.skip_until(b'\n')? } else { 0 };
    Ok(kept + skipped)
}

fn parse(line: &[u8]) -> Result<Record, RecordError> {
    String::from_utf8_lossy(line).trim_start_matches('\u{feff}').parse()
}

fn has_utf16_mark(line: &[u8]) -> bool {
    line.starts_with(b"\xff\xfe") || line.starts_with(b"\xfe\xff")
}

fn why_skipped(line: &[u8], error: &RecordError) -> String {
    // This is how `{"` looks in UTF-16 of either byte order. Lines that were appended have no mark.
    if line.windows(3).any(|bytes| bytes == b"{\0\"") {
        return UTF16_ADVICE.to_owned();
    }
    let json = serde_json::from_slice::<serde::de::IgnoredAny>(line.trim_ascii());
    if json.is_err_and(|error| error.is_eof()) { "it is cut off".to_owned() } else { error.to_string() }
}
