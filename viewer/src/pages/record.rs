//! An index of a record file. Games stay on disk until a page asks for one.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use labyrinth_daedalus::{Game, GameSettings, Outcome, Record, RecordError};
use labyrinth_icarus::Flavour;
use labyrinth_protocol::Tally;

use super::error::PageError;
use super::library::{Catalogue, Library, Order, PAGE_ROWS, Row, Run, Shown, WantedGame, WantedRows};
use super::tape::Tape;
use super::{flavours, work};

/// The longest game, with room to spare for its maze.
const MAX_LINE_BYTES: u64 = GameSettings::MAX_STEP_LIMIT as u64 + 100_000;
const MAX_WARNINGS: usize = 5;
const MAX_TWINS: usize = 100;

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
    games: Vec<Entry>,
}

#[derive(Debug)]
struct Entry {
    offset: u64,
    maze_hash: u64,
    cost: u32,
    solved: bool,
}

impl RecordFile {
    /// Reads the file once through. A line that is no game is passed over, with a warning.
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

    /// What was passed over, such as a line that a killed server left cut off.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn index(&mut self) -> io::Result<()> {
        if !self.path.metadata()?.is_file() {
            return Err(io::Error::other("a record must be a plain file"));
        }
        let mut reader = BufReader::with_capacity(1 << 16, File::open(&self.path)?);
        let (mut line, mut offset, mut skipped) = (Vec::new(), 0, 0);
        let mut places = HashMap::new();
        for number in 1_u64.. {
            let length = match read_line(&mut reader, &mut line)? {
                0 => break,
                length => length as u64,
            };
            match parse(&line) {
                Ok(record) => self.add(record, offset, &mut places),
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(error) => {
                    skipped += 1;
                    if skipped <= MAX_WARNINGS {
                        self.warnings.push(format!("line {number} is left out: {}", cause(&line, &error)));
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

    fn add(&mut self, record: Record, offset: u64, places: &mut HashMap<String, usize>) {
        let place = *places.entry(record.player).or_insert_with_key(|name| {
            self.players.push(Player { name: name.clone(), tally: Tally::default(), games: Vec::new() });
            self.players.len() - 1
        });
        let solved = record.outcome == Outcome::Victory;
        let cost = if solved { record.moves.len() as u32 } else { record.max_steps };
        let player = &mut self.players[place];
        player.tally += if solved { Tally::won(cost) } else { Tally::lost(cost) };
        player.games.push(Entry { offset, maze_hash: self.hasher.hash_one(&record.maze), cost, solved });
    }

    fn player(&self, run: i64) -> Result<&Player, PageError> {
        nth(&self.players, run).ok_or_else(|| PageError::missing(format!("The record has no player {run}")))
    }

    fn read(&self, entry: &Entry) -> Result<Game, PageError> {
        let mut line = Vec::new();
        File::open(&self.path)
            .and_then(|mut file| {
                file.seek(SeekFrom::Start(entry.offset))?;
                read_line(&mut BufReader::new(file), &mut line)
            })
            .map_err(|error| PageError::failed(format!("The record can't be read any more: {error}")))?;
        let record = parse(&line)
            .ok()
            .filter(|record| self.hasher.hash_one(&record.maze) == entry.maze_hash)
            .ok_or_else(|| PageError::failed("The record has changed since it was opened: open it again"))?;
        record.replay().map_err(|error| PageError::failed(format!("This game's line is {error}")))
    }

    /// Each player's first other game in the maze of `entry`.
    fn twins(&self, entry: &Entry) -> Vec<(i64, u64)> {
        let is_twin = |other: &Entry| other.maze_hash == entry.maze_hash && other.offset != entry.offset;
        (1..)
            .zip(&self.players)
            .filter_map(|(run, player)| Some((run, player.games.iter().position(is_twin)? as u64 + 1)))
            .take(MAX_TWINS)
            .collect()
    }
}

impl Library for RecordFile {
    async fn catalogue(&self) -> Result<Catalogue, PageError> {
        let runs = (1..).zip(&self.players).map(|(id, player)| {
            let score = player.tally.score();
            let player = player.name.clone();
            Run { id, player, daedalus: None, games: score.games, mean: score.mean, ci95: score.ci95 }
        });
        Ok(Catalogue {
            title: self.path.file_name().unwrap_or_default().display().to_string(),
            warnings: self.warnings.clone(),
            runs: runs.collect(),
            flavours: Flavour::all().map(Flavour::name).collect(),
        })
    }

    async fn rows(self: Arc<Self>, wanted: WantedRows) -> Result<Vec<Row>, PageError> {
        work::aside(move || {
            let mut games: Vec<_> = (1..).zip(&self.player(wanted.run)?.games).collect();
            match wanted.order {
                Order::Worst => games.sort_by_key(|(_, entry)| Reverse(entry.cost)),
                Order::Best => games.sort_by_key(|(_, entry)| entry.cost),
                Order::Number => {}
            }
            let page = games.chunks(PAGE_ROWS).nth(wanted.page as usize).unwrap_or_default();
            let row = |&(game, entry): &(u64, &Entry)| Row {
                game,
                cost: Some(entry.cost.into()),
                solved: entry.solved,
            };
            Ok(page.iter().map(row).collect())
        })
        .await
    }

    async fn game(self: Arc<Self>, wanted: WantedGame) -> Result<Shown, PageError> {
        work::aside(move || {
            let entry = nth(&self.player(wanted.run)?.games, wanted.game)
                .ok_or_else(|| PageError::missing(format!("This player has no game {}", wanted.game)))?;
            let mut game = self.read(entry)?;
            if let Some(name) = wanted.flavour {
                game = flavours::play(name.parse().map_err(PageError::bad)?, &game);
            }
            let cost = Some(game.state().cost().into());
            Ok(Shown {
                tape: Tape::whole(&game),
                cost,
                all_rooms: false,
                fault: None,
                twins: self.twins(entry),
            })
        })
        .await
    }
}

/// Counted from 1.
fn nth<T>(items: &[T], number: impl TryInto<usize>) -> Option<&T> {
    items.get(number.try_into().ok()?.checked_sub(1)?)
}

/// Keeps no more of a line than a game can need. Returns its whole length.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    let kept = reader.take(MAX_LINE_BYTES).read_until(b'\n', line)?;
    Ok(kept
        + if kept as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n") {
            reader.skip_until(b'\n')?
        } else {
            0
        })
}

fn parse(line: &[u8]) -> Result<Record, RecordError> {
    String::from_utf8_lossy(line).trim_start_matches('\u{feff}').parse()
}

fn cause(line: &[u8], error: &RecordError) -> String {
    let json = serde_json::from_slice::<serde::de::IgnoredAny>(line.trim_ascii());
    if json.is_err_and(|error| error.is_eof()) { "it is cut off".to_owned() } else { error.to_string() }
}
