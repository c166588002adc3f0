//! The games of one family, for one player.

use std::path::PathBuf;

use labyrinth_daedalus::{Family, GameSource};
use labyrinth_icarus::{Flavour, Icarus, Offset, luck_in_steps};
use labyrinth_maze::Seed;
use labyrinth_rules::{Answer, DeferredGame, Game, GameNotes, Outcome, Record, Recorder};
use pyo3::exceptions::{PyOSError, PyRuntimeError};
use pyo3::prelude::*;

use super::family_and_games;
use crate::observer::{Mode, Observer};
use crate::{arrays, sentence, value_error};

/// So much of the end of a reply becomes a note in the record.
const NOTED_CHARS: usize = 2000;

#[pyclass(module = "labyrinth_gym._native")]
pub(crate) struct AgentSeries {
    family: Family,
    planned_games: u64,
    seed: Seed,
    replies_left: u32,
    playing: Option<Playing>,
    records: Vec<Record>,
    /// For each finished game, where the player found the treasure.
    treasures: Vec<Option<Offset>>,
}

struct Playing {
    game: DeferredGame,
    observer: Observer,
    notes: GameNotes,
    actions: u32,
    bumps: u32,
    replies_without_move: u32,
}

/// How one game went.
#[derive(IntoPyObject)]
struct Played {
    /// The actions, or the limit if it was lost, without the luck of the hiding place.
    cost: f64,
    solved: bool,
    actions: u32,
    bumps: u32,
    replies_without_move: u32,
}

#[pymethods]
impl AgentSeries {
    /// Each `epoch` of a seed has other games.
    #[new]
    fn new(family: &str, seed: u64, epoch: u64, replies: u32) -> PyResult<Self> {
        let (family, planned_games) = family_and_games(family)?;
        if replies < family.max_steps() {
            let limit = family.max_steps();
            return Err(value_error(format_args!(
                "a game of {family} may need {limit} calls: allow at least that"
            )));
        }
        let seed = Seed::new(seed).derive(family.name(), epoch);
        let (records, treasures) = (Vec::new(), Vec::new());
        Ok(Self { family, planned_games, seed, replies_left: replies, playing: None, records, treasures })
    }

    /// The first message of the next game. There is none after the last, or if the replies that are left might
    /// not be enough for it.
    fn begin_game(&mut self) -> Option<String> {
        let (index, limit) = (self.records.len() as u64, self.family.max_steps());
        if index == self.planned_games || self.replies_left < limit {
            return None;
        }
        let game = self.deal(index);
        let observer = Observer::new(Mode::Text, game.state().walls());
        let message = format!("{}You have {limit} replies. {}", self.describe_habit(), observer.sentence()?);
        let notes = GameNotes::default();
        self.playing = Some(Playing { game, observer, notes, actions: 0, bumps: 0, replies_without_move: 0 });
        Some(message)
    }

    /// Takes a `reply`, and the `action` that it names. Returns the next message, unless the game is over.
    fn act(&mut self, action: Option<Bound<'_, PyAny>>, reply: &str) -> PyResult<Option<String>> {
        let direction = action.as_ref().map(arrays::direction).transpose()?;
        let limit = self.family.max_steps();
        let playing = self.playing.as_mut().filter(|playing| !playing.is_over(limit)).ok_or_else(no_game)?;
        self.replies_left -= 1;
        playing.actions += 1;
        let start = reply.char_indices().nth_back(NOTED_CHARS - 1).map_or(0, |(index, _)| index);
        playing.notes.add(playing.game.state().steps(), &format!("{}\n", reply[start..].trim()));
        match (direction, playing.game.step(direction)) {
            (None, _) => {
                playing.replies_without_move += 1;
                playing.observer.name_no_move();
            }
            (Some(direction), Answer::Refused(_)) => {
                playing.bumps += 1;
                playing.observer.bump(direction);
            }
            (Some(direction), Answer::Room(walls)) => {
                playing.observer.step(direction, walls, false).map_err(value_error)?;
            }
            (Some(_), _) => {}
        }
        Ok(if playing.is_over(limit) { None } else { playing.observer.sentence() })
    }

    /// Ends the game. One that is not over counts as lost.
    fn finish_game(&mut self) -> PyResult<Played> {
        let Playing { game, notes, actions, bumps, replies_without_move, .. } =
            self.playing.take().ok_or_else(no_game)?;
        let (game, cost, solved) = finish(game, actions);
        let mut record = Record::new("", self.records.len() as u64 + 1, &game);
        record.notes = notes.into_notes();
        if !solved && actions == self.family.max_steps() {
            record.outcome = Outcome::OutOfSteps;
        }
        self.records.push(record);
        let moves = game.state().moves().iter().copied();
        self.treasures.push(solved.then(|| moves.fold(Offset::default(), Offset::toward)));
        Ok(Played { cost, solved, actions, bumps, replies_without_move })
    }

    /// The cost of each finished game for a built-in flavour, and whether it won. Like a model, it remembers
    /// earlier games only where there is a habit.
    fn play_builtin(&self, flavour: &str) -> PyResult<Vec<(f64, bool)>> {
        let flavour: Flavour = flavour.parse().map_err(value_error)?;
        let new_player = |index| Icarus::new(flavour, self.seed.derive("player", index));
        let (mut icarus, mut results) = (new_player(0), Vec::new());
        for index in 0..self.records.len() as u64 {
            if !self.family.has_habit() {
                icarus = new_player(index);
            }
            let mut game = self.deal(index);
            icarus.awake(game.state().walls());
            if icarus.search(|direction| game.step(Some(direction))) {
                icarus.won()
            } else {
                icarus.lost()
            }
            let steps = game.state().steps();
            let (_, cost, solved) = finish(game, steps);
            results.push((cost, solved));
        }
        Ok(results)
    }

    /// Appends the finished games to a record. A `player` whom it has already gets a number.
    fn save(&self, path: PathBuf, player: &str) -> PyResult<()> {
        let os_error = |error: labyrinth_rules::RecordError| PyOSError::new_err(error.to_string());
        let mut recorder = Recorder::open(&path).map_err(os_error)?;
        let (taken, mut name) = (recorder.players(), player.to_owned());
        for number in 2.. {
            if !taken.contains(&name) {
                break;
            }
            name = format!("{player} ({number})");
        }
        for mut record in self.records.iter().cloned() {
            record.player.clone_from(&name);
            recorder.append(&record).map_err(os_error)?;
        }
        Ok(())
    }
}

impl AgentSeries {
    /// Every player gets the same maze, and the treasure at the same place in his own order of search.
    fn deal(&self, index: u64) -> DeferredGame {
        let game = GameSource::new(self.family.into(), self.seed).skipping(index).next_game();
        DeferredGame::new(game, self.seed.derive("treasure", index))
    }

    /// What the player has seen of the habit, if there is one.
    fn describe_habit(&self) -> String {
        if !self.family.has_habit() {
            return String::new();
        }
        let mut text =
            "The builder of this series of mazes has a habit in where he hides the treasure.\n".to_owned();
        for (number, treasure) in (1..).zip(&self.treasures) {
            text += &match treasure {
                Some(offset) => format!("In game {number} it was {}.\n", sentence::position(*offset)),
                None => format!("In game {number} you did not find it.\n"),
            };
        }
        text
    }
}

impl Playing {
    const fn is_over(&self, limit: u32) -> bool {
        self.actions >= limit || self.game.state().outcome().is_some()
    }
}

/// The ordinary game, its cost without luck, and whether it was won.
fn finish(deferred: DeferredGame, actions: u32) -> (Game, f64, bool) {
    let (extra_rooms, state) = (deferred.extra_rooms(), deferred.state());
    let solved = state.outcome() == Some(Outcome::Victory);
    let cost = f64::from(if solved { actions } else { state.max_steps() });
    let game = deferred.finish();
    let luck = luck_in_steps(&game, extra_rooms);
    (game, cost - luck, solved)
}

fn no_game() -> PyErr {
    PyRuntimeError::new_err("no game is being played")
}
