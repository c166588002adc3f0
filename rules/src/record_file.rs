//! An index of a record file. Games stay on disk until one is asked for.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use labyrinth_plumbing::{decode_text, read_text};
use labyrinth_protocol::Tally;

use crate::{Outcome, Record, RecordError};

/// Enough for the longest game in the largest maze, with its notes.
const MAX_LINE_BYTES: u64 = 20_000_000;
const MAX_WARNINGS: usize = 5;

/// The games that a `--record` file held when it was opened.
#[derive(Debug, Default)]
pub struct RecordFile {
    path: PathBuf,
    /// The whole text of a UTF-16 file, whose lines can't be found before it is decoded.
    decoded: Option<String>,
    players: Vec<RecordedPlayer>,
    warnings: Vec<String>,
    hasher: RandomState,
}

/// Why a record file, or a game in it, can't be read.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct RecordFileError {
    path: PathBuf,
    cause: String,
}

/// The games of one player in a [`RecordFile`].
#[derive(Debug, Default)]
pub struct RecordedPlayer {
    /// The name of his session.
    pub name: String,
    /// The sum of his games.
    pub tally: Tally,
    /// His games, in the order of the file.
    pub games: Vec<RecordedGame>,
}

/// The summary of one game in a [`RecordFile`], which [reads](RecordFile::read) the rest on demand.
#[derive(Debug)]
pub struct RecordedGame {
    /// What the game counts for in a score.
    pub cost: f64,
    /// Whether Icarus won.
    pub solved: bool,
    /// Where its line begins.
    offset: u64,
    maze_hash: u64,
}

impl RecordedGame {
    /// Whether `other` is another game in the same maze.
    pub fn shares_maze_with(&self, other: &Self) -> bool {
        self.maze_hash == other.maze_hash && self.offset != other.offset
    }
}

impl RecordFile {
    /// Reads the whole file once. A line that is not a game is skipped, with a warning.
    pub fn open(path: &Path) -> Result<Self, RecordFileError> {
        let mut file = Self { path: path.to_owned(), ..Self::default() };
        file.decoded = decode_utf16(path).map_err(|error| file.error(error))?;
        (file.players, file.warnings) = file.index().map_err(|error| file.error(error))?;
        if file.players.is_empty() {
            let first = file.warnings.first().map(|warning| format!(" ({warning})")).unwrap_or_default();
            return Err(
                file.error(format!("it holds no game{first}: `daedalus --record FILE` writes a record"))
            );
        }
        Ok(file)
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The lines that were skipped, such as one that was cut off when a server was killed.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// Its players, in the order of their first games.
    pub fn players(&self) -> &[RecordedPlayer] {
        &self.players
    }

    /// Reads the line of one of its games again.
    pub fn read(&self, game: &RecordedGame) -> Result<Record, RecordFileError> {
        let mut line = Vec::new();
        let length = self.read_from(game.offset).and_then(|mut reader| read_line(&mut reader, &mut line));
        length.map_err(|error| self.error(error))?;
        match decode_text(&line).parse::<Record>() {
            Ok(record) if self.hasher.hash_one(&record.maze) == game.maze_hash => Ok(record),
            _ => Err(self.error("it has changed since it was opened: open it again")),
        }
    }

    fn read_from(&self, offset: u64) -> io::Result<Box<dyn BufRead + '_>> {
        if let Some(text) = &self.decoded {
            return Ok(Box::new(&text.as_bytes()[offset as usize..]));
        }
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(offset))?;
        Ok(Box::new(BufReader::new(file)))
    }

    /// The players and the warnings.
    fn index(&self) -> io::Result<(Vec<RecordedPlayer>, Vec<String>)> {
        let (mut players, mut player_indexes, mut warnings) = (Vec::new(), HashMap::new(), Vec::new());
        let (mut reader, mut line, mut offset, mut skipped) = (self.read_from(0)?, Vec::new(), 0, 0);
        for number in 1_u64.. {
            let length = read_line(&mut reader, &mut line)?;
            match decode_text(&line).parse::<Record>() {
                _ if length == 0 => break,
                Ok(record) => {
                    let index = *player_indexes.entry(record.player.clone()).or_insert(players.len());
                    if index == players.len() {
                        players.push(RecordedPlayer { name: record.player.clone(), ..Default::default() });
                    }
                    self.add(&record, offset, &mut players[index]);
                }
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(error) => {
                    skipped += 1;
                    if skipped <= MAX_WARNINGS {
                        warnings.push(format!("line {number} is left out: {}", why_skipped(&line, &error)));
                    }
                }
            }
            offset += length as u64;
        }
        if skipped > MAX_WARNINGS {
            warnings.push(format!("{skipped} lines are left out in all"));
        }
        Ok((players, warnings))
    }

    fn add(&self, record: &Record, offset: u64, player: &mut RecordedPlayer) {
        let solved = record.outcome == Outcome::Victory;
        let steps = if solved { record.moves.len() as u32 } else { record.max_steps };
        let walk = record.all_rooms.then(|| record.steps().ok()).flatten();
        let cost = walk.map_or(steps.into(), |walk| walk.total());
        let whole_steps = cost.round() as u32;
        player.tally += if solved { Tally::won(whole_steps) } else { Tally::lost(whole_steps) };
        player.games.push(RecordedGame {
            cost,
            solved,
            offset,
            maze_hash: self.hasher.hash_one(&record.maze),
        });
    }

    fn error(&self, cause: impl ToString) -> RecordFileError {
        RecordFileError { path: self.path.clone(), cause: cause.to_string() }
    }
}

fn decode_utf16(path: &Path) -> io::Result<Option<String>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("a record must be a plain file"));
    }
    // In UTF-16, one byte of the first `{` is zero.
    let mut head = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut head)?;
    head.contains(&0).then(|| read_text(path)).transpose()
}

/// Reads one line, but keeps at most `MAX_LINE_BYTES` of it. Returns the length of the whole line.
fn read_line(reader: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<usize> {
    line.clear();
    let kept = reader.take(MAX_LINE_BYTES).read_until(b'\n', line)?;
    let is_too_long = kept as u64 == MAX_LINE_BYTES && !line.ends_with(b"\n");
    let skipped = if is_too_long { reader.skip_until(b'\n')? } else { 0 };
    Ok(kept + skipped)
}

fn why_skipped(line: &[u8], error: &RecordError) -> String {
    // This is how `{"` looks in UTF-16 of either byte order. Lines that were appended have no mark.
    if line.windows(3).any(|bytes| bytes == b"{\0\"") {
        return "it is UTF-16 text without a byte-order mark: save the file as UTF-8".to_owned();
    }
    let json = serde_json::from_slice::<serde::de::IgnoredAny>(line.trim_ascii());
    if json.is_err_and(|error| error.is_eof()) { "it is cut off".to_owned() } else { error.to_string() }
}
