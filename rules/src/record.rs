//! Finished games as lines of JSON.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use labyrinth_maze::{Direction, Room, Seed};
use serde::{Deserialize, Serialize};

use crate::{Analysis, Answer, Game, Note, Origin, Outcome, StepBreakdown};

/// Fields that were added later are optional, so that every release reads what another wrote.
const VERSION: u32 = 1;
/// Stands for a request that named no direction.
const NO_DIRECTION: char = '?';

/// One line of a record file. Parse a line to get one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Record {
    /// The version of the format.
    pub version: u32,
    /// The name of the session.
    pub player: String,
    /// The game's number in its session, from 1.
    pub game: u64,
    /// The step limit.
    pub max_steps: u32,
    /// The game as a line of a `.mazes` file.
    pub maze: String,
    /// The moves made, as letters.
    pub moves: String,
    /// How it ended.
    pub outcome: Outcome,
    /// Each refused move: the number of steps before it, and its letter or `?`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub refused: Vec<(u32, char)>,
    /// The kind of maze, as `--maze` names it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The share of dead ends that were opened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub braid: Option<f64>,
    /// The seed of this one maze. It is text, since many readers of JSON would round the number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<String>,
    /// The x and y of each room that could get the treasure, if only some could.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hiding_places: Option<Vec<(u32, u32)>>,
    /// Whether Icarus walked on through every room. `maze` then has the treasure in a room that ends such a walk.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub all_rooms: bool,
    /// What the player wrote down, in the order of the steps.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
}

// JSON has no NaN, so a record's braid always equals itself.
impl Eq for Record {}

/// Why a record can't be written or read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The file can't be opened, or a write failed.
    #[error("can't write the record {path}: {1}", path = .0.display())]
    Write(PathBuf, io::Error),
    /// A later release wrote the line.
    #[error("the record has version {0}, and this release reads version {VERSION}: upgrade Labyrinth")]
    Version(u32),
    /// The line is no record, or describes a game that the rules don't allow.
    #[error("not a game record: {0}")]
    Invalid(String),
}

fn invalid(cause: impl ToString) -> RecordError {
    RecordError::Invalid(cause.to_string())
}

impl Record {
    /// The record of `game`. One that has not ended counts as abandoned.
    pub fn new(player: &str, number: u64, game: &Game) -> Self {
        let (state, origin) = (game.state(), game.origin());
        let refused = state
            .refused_moves()
            .iter()
            .map(|refused| (refused.after_steps, refused.direction.map_or(NO_DIRECTION, Direction::letter)));
        let hiding_places = origin.and_then(|origin| origin.hiding_places.as_ref());
        Self {
            version: VERSION,
            player: player.to_owned(),
            game: number,
            max_steps: state.max_steps(),
            maze: game.puzzle().to_string(),
            moves: Direction::to_letters(state.moves()),
            outcome: state.outcome().unwrap_or(Outcome::Abandoned),
            refused: refused.collect(),
            kind: origin.map(|origin| origin.kind.clone()),
            braid: origin.map(|origin| origin.braid).filter(|&braid| braid > 0.0),
            seed: origin.map(|origin| origin.seed.to_string()),
            hiding_places: hiding_places.map(|rooms| rooms.iter().map(|room| (room.x, room.y)).collect()),
            all_rooms: false,
            notes: Vec::new(),
        }
    }

    /// Plays the moves again, checking them and the outcome against the rules.
    pub fn replay(&self) -> Result<Game, RecordError> {
        let mut game =
            Game::new(self.maze.parse().map_err(invalid)?, self.max_steps).with_origin(self.origin());
        let (mut moves, mut refused) = (self.moves.chars(), self.refused.iter().peekable());
        for step in 1.. {
            while let Some((_, letter)) = refused.next_if(|&&(after_steps, _)| after_steps < step) {
                if !matches!(game.step(Direction::from_letter(*letter)), Answer::Refused(_)) {
                    return Err(invalid(format_args!("{letter:?} before move {step} would not be refused")));
                }
            }
            let Some(letter) = moves.next() else { break };
            if let Answer::Refused(_) = game.step(Direction::from_letter(letter)) {
                return Err(invalid(format_args!("move {step}, {letter:?}, is against the rules")));
            }
        }
        if (self.outcome == Outcome::Victory) != (game.state().outcome() == Some(Outcome::Victory)) {
            return Err(invalid("its moves don't lead to its outcome"));
        }
        game.end(self.outcome);
        Ok(game)
    }

    /// Where the steps went. For a walk through all rooms, that is the mean over all hiding places.
    pub fn steps(&self) -> Result<StepBreakdown, RecordError> {
        let game = self.replay()?;
        let (analysis, rooms) = (Analysis::of_game(&game), game.puzzle().maze().size().area());
        Ok(if self.all_rooms { analysis.steps_over_all_hiding_places(rooms) } else { analysis.steps() })
    }

    fn origin(&self) -> Option<Origin> {
        let seed = Seed::new(self.seed.as_ref()?.parse().ok()?);
        let to_rooms = |places: &Vec<_>| places.iter().map(|&(x, y)| Room::new(x, y)).collect();
        Some(Origin {
            braid: self.braid.unwrap_or(0.0),
            hiding_places: self.hiding_places.as_ref().map(to_rooms),
            ..Origin::new(self.kind.as_ref()?, seed)
        })
    }
}

impl FromStr for Record {
    type Err = RecordError;

    fn from_str(line: &str) -> Result<Self, RecordError> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        match serde_json::from_str::<Self>(line) {
            Ok(record) if record.version == VERSION => Ok(record),
            Ok(record) => Err(RecordError::Version(record.version)),
            Err(error) => match serde_json::from_str(line) {
                Ok(Versioned { version }) if version != VERSION => Err(RecordError::Version(version)),
                _ => Err(invalid(error)),
            },
        }
    }
}

/// Appends records to a file. Nothing is buffered, so a killed process loses no finished game.
#[derive(Debug)]
pub struct Recorder {
    file: File,
    path: PathBuf,
}

impl Recorder {
    /// Opens or creates the file, keeping what it holds.
    pub fn open(path: &Path) -> Result<Self, RecordError> {
        let file = open_at_new_line(path).map_err(|error| RecordError::Write(path.to_owned(), error))?;
        Ok(Self { file, path: path.to_owned() })
    }

    /// The names of the players in the file. A pipe, a device or a file that can't be read has none.
    pub fn players(&self) -> HashSet<String> {
        let file = self.path.is_file().then(|| File::open(&self.path).ok()).flatten();
        let lines = file.into_iter().flat_map(|file| BufReader::new(file).split(b'\n').map_while(Result::ok));
        let records = lines.filter_map(|line| serde_json::from_slice::<Record>(&line).ok());
        records.map(|record| record.player).collect()
    }

    /// Adds one line.
    pub fn append(&mut self, record: &Record) -> Result<(), RecordError> {
        let mut line = serde_json::to_vec(record).map_err(invalid)?;
        line.push(b'\n');
        self.file.write_all(&line).map_err(|error| RecordError::Write(self.path.clone(), error))
    }
}

/// If the last line was cut off, the next game must still begin on a line of its own.
fn open_at_new_line(path: &Path) -> io::Result<File> {
    let mut file = OpenOptions::new().append(true).create(true).open(path)?;
    if file.metadata()?.len() > 0 {
        let (mut reader, mut last) = (File::open(path)?, [0]);
        reader.seek(SeekFrom::End(-1))?;
        reader.read_exact(&mut last)?;
        if last != *b"\n" {
            file.write_all(b"\n")?;
        }
    }
    Ok(file)
}
