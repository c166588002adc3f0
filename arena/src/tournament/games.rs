//! The games of a pairing, into the store and out again.

use std::collections::HashSet;

use labyrinth_daedalus::{Game, Outcome};
use labyrinth_maze::{Direction, Puzzle, Walls};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::QueryBuilder;

use super::store::{Store, Stored};
use crate::trial::{Course, Played};
use crate::{FaultKind, Method};

/// A batch is written at this many games or moves, whichever comes first.
const BATCH_GAMES: usize = 250;
const BATCH_MOVES: usize = 1 << 20;

/// The order of a page of games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameOrder {
    /// As they were played.
    Number,
    /// Those that cost most first.
    Costliest,
    /// Those that cost least first.
    Cheapest,
}

/// One game, without its moves.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct GameSummary {
    /// Its number in the pairing, from 1.
    pub number: u64,
    /// What it cost Icarus. For a walk, that is the mean over all hiding places.
    pub cost: f64,
    /// Whether he reached the real hiding place.
    pub solved: bool,
    /// The number of moves made.
    pub steps: u64,
    /// How it ended. None if it never began.
    pub outcome: Option<Outcome>,
    /// The fault of Daedalus for which the game scores 0 for him, and nothing for Icarus.
    pub void: Option<FaultKind>,
}

/// One game, with all that is known of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StoredGame {
    /// Its number, cost and outcome.
    pub summary: GameSummary,
    /// The step limit. None if it never began.
    pub max_steps: Option<u32>,
    /// The moves made.
    pub moves: Vec<Direction>,
    /// Where they were made.
    pub ground: StoredMaze,
}

/// What is known of a game's maze.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StoredMaze {
    /// The arena dealt it. For a walk, the treasure is shown in the last new room or in one that
    /// was never entered, so that the moves replay as an ordinary game.
    Maze(Puzzle),
    /// An outside server dealt it: the walls at the start, and after each move but a winning one.
    Seen(Vec<Walls>),
    /// The game never began.
    Unplayed,
}

/// Collects a pairing's games, and writes them in batches.
pub(super) struct GameWriter<'a> {
    store: &'a Store,
    job: i64,
    written: i64,
    batch: Vec<Played>,
    moves: usize,
}

impl<'a> GameWriter<'a> {
    pub(super) const fn new(store: &'a Store, job: i64) -> Self {
        Self { store, job, written: 0, batch: Vec::new(), moves: 0 }
    }

    pub(super) async fn add(&mut self, played: Played) -> Stored<()> {
        self.moves += match &played.course {
            // A maze takes as much room as a move for each of its rooms.
            Course::Dealt(game) => game.state().moves().len() + game.puzzle().maze().size().area(),
            Course::Relayed(umpire, _) => umpire.moves().len(),
            Course::Unplayed => 0,
        };
        self.batch.push(played);
        if self.batch.len() >= BATCH_GAMES || self.moves >= BATCH_MOVES { self.flush().await } else { Ok(()) }
    }

    pub(super) async fn flush(&mut self) -> Stored<()> {
        if self.batch.is_empty() {
            return Ok(());
        }
        let mut insert = QueryBuilder::new(
            "INSERT INTO games (job, number, cost, solved, void, outcome, max_steps, moves, maze, seen) ",
        );
        insert.push_values(self.batch.drain(..), |mut row, played| {
            self.written += 1;
            let (umpire, maze, seen) = match &played.course {
                Course::Dealt(game) => (Some(game.state()), Some(game.puzzle().to_string()), None),
                Course::Relayed(umpire, seen) => (
                    Some(umpire),
                    None,
                    Some(
                        seen.iter()
                            .filter_map(|walls| char::from_digit(walls.bits().into(), 16))
                            .collect::<String>(),
                    ),
                ),
                Course::Unplayed => (None, None, None),
            };
            row.push_bind(self.job).push_bind(self.written).push_bind(played.cost).push_bind(played.solved);
            row.push_bind(played.void.and_then(to_word))
                .push_bind(umpire.and_then(|umpire| to_word(umpire.outcome())));
            row.push_bind(umpire.map(|umpire| umpire.max_steps()))
                .push_bind(umpire.map(|umpire| Direction::to_letters(umpire.moves())));
            row.push_bind(maze).push_bind(seen);
        });
        self.moves = 0;
        self.store.attempt(insert.build().execute(&self.store.pool)).await.map(drop)
    }
}

type Text = Option<String>;
type SummaryRow = (u64, f64, bool, u64, Text, Text);
type GameRow = (f64, bool, Text, Text, Option<u32>, Text, Text, Text);

pub(super) async fn page(
    store: &Store,
    job: i64,
    order: GameOrder,
    offset: u64,
    limit: u32,
) -> Stored<Vec<GameSummary>> {
    let mut select = QueryBuilder::new(
        "SELECT number, cost, solved, COALESCE(LENGTH(moves), 0), outcome, void FROM games WHERE job = ",
    );
    select.push_bind(job).push(match order {
        GameOrder::Number => " ORDER BY number",
        GameOrder::Costliest => " ORDER BY cost DESC, number",
        GameOrder::Cheapest => " ORDER BY cost, number",
    });
    select
        .push(" LIMIT ")
        .push_bind(limit)
        .push(" OFFSET ")
        .push_bind(i64::try_from(offset).unwrap_or(i64::MAX));
    let rows: Vec<SummaryRow> = store.attempt(select.build_query_as().fetch_all(&store.pool)).await?;
    Ok(rows.into_iter().map(summary).collect())
}

pub(super) async fn one(store: &Store, job: i64, number: u64, method: Method) -> Stored<Option<StoredGame>> {
    let select = sqlx::query_as(
        "SELECT cost, solved, outcome, void, max_steps, moves, maze, seen FROM games WHERE job = $1 AND number = $2",
    );
    let row: Option<GameRow> = store
        .attempt(select.bind(job).bind(i64::try_from(number).unwrap_or(0)).fetch_optional(&store.pool))
        .await?;
    let Some((cost, solved, outcome, void, max_steps, moves, maze, seen)) = row else { return Ok(None) };
    let moves = Direction::from_letters(&moves.unwrap_or_default())
        .map_err(|letter| store.failure(format_args!("{letter:?} is no move")))?;
    let ground = match (maze, seen) {
        (Some(line), _) => {
            let puzzle = line.parse().map_err(|error| store.failure(error))?;
            StoredMaze::Maze(if method == Method::Games { puzzle } else { as_walked(puzzle, &moves) })
        }
        (None, Some(digits)) => StoredMaze::Seen(
            digits.chars().filter_map(|digit| Some(Walls::from_bits(digit.to_digit(16)? as u8))).collect(),
        ),
        (None, None) => StoredMaze::Unplayed,
    };
    Ok(Some(StoredGame {
        summary: summary((number, cost, solved, moves.len() as u64, outcome, void)),
        max_steps,
        moves,
        ground,
    }))
}

fn summary((number, cost, solved, steps, outcome, void): SummaryRow) -> GameSummary {
    GameSummary {
        number,
        cost,
        solved,
        steps,
        outcome: outcome.and_then(from_word),
        void: void.and_then(from_word),
    }
}

/// Moves the treasure to where the walk behaved as if it were.
fn as_walked(puzzle: Puzzle, moves: &[Direction]) -> Puzzle {
    let mut walk = Game::new(puzzle.clone(), u32::MAX);
    for &direction in moves {
        walk.step_with(Some(direction), |_| false);
    }
    let entered: HashSet<_> = walk.path().collect();
    let treasure = [puzzle.treasure()]
        .into_iter()
        .chain(puzzle.maze().size().rooms())
        .find(|room| !entered.contains(room));
    Puzzle::new(puzzle.maze().clone(), puzzle.start(), treasure.unwrap_or(walk.position())).unwrap_or(puzzle)
}

fn to_word(variant: impl Serialize) -> Option<String> {
    serde_json::to_value(variant).ok()?.as_str().map(str::to_owned)
}

fn from_word<T: DeserializeOwned>(word: String) -> Option<T> {
    serde_json::from_value(word.into()).ok()
}
