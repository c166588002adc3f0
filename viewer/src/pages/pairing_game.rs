//! Turns the stored games of a tournament into what Replay shows.

use labyrinth_arena::Method;
use labyrinth_arena::job::{GameSummary, StoredGame, StoredMaze};
use labyrinth_arena::ranking::Report;
use labyrinth_arena::tournament::{Results, TournamentError};
use labyrinth_maze::Direction;
use labyrinth_rules::Analysis;

use super::recording::{Recording, wall_digits};
use super::replay::{GameDetail, GameRow};

/// One game of one pairing.
#[derive(Debug)]
pub(super) struct PairingGame {
    pub(super) pairing: i64,
    /// Whether it was scored by a walk through all rooms.
    all_rooms: bool,
    game: StoredGame,
}

/// Game `number` of each finished pairing of `daedalus`.
pub(super) async fn with_number(
    results: &Results,
    report: &Report,
    daedalus: &str,
    number: u64,
) -> Result<Vec<PairingGame>, TournamentError> {
    let mut games = Vec::new();
    for pairing in report.pairings.iter().filter(|pairing| pairing.daedalus == daedalus) {
        if let Some(method) = pairing.method
            && let Some(game) = results.game(pairing.id, number).await?
        {
            games.push(PairingGame::new(pairing.id.0, method, game));
        }
    }
    Ok(games)
}

impl PairingGame {
    pub(super) fn new(pairing: i64, method: Method, game: StoredGame) -> Self {
        Self { pairing, all_rooms: method != Method::Games, game }
    }

    pub(super) const fn number(&self) -> u64 {
        self.game.summary.number
    }

    pub(super) fn row(&self) -> GameRow {
        GameRow::from(&self.game.summary)
    }

    /// The [`detail`](Self::detail) for the bot's author or the organiser.
    pub(super) fn detail_with_notes<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> GameDetail {
        GameDetail { notes: self.game.notes.clone(), ..self.detail(others) }
    }

    /// What anyone may see. Those of the `others` that have the same number and maze are offered for comparison.
    pub(super) fn detail<'a>(&self, others: impl IntoIterator<Item = &'a Self>) -> GameDetail {
        let same_maze = others
            .into_iter()
            .filter(|other| other.pairing != self.pairing && other.number() == self.number())
            .filter(|other| self.has_same_maze(other))
            .map(|other| (other.pairing, other.number()));
        GameDetail {
            recording: self.recording(),
            steps: self.analysis().into(),
            cost: self.row().cost,
            all_rooms: self.all_rooms,
            fault: self.fault(),
            same_maze: same_maze.collect(),
            notes: Vec::new(),
        }
    }

    fn recording(&self) -> Recording {
        let (maze, seen) = match &self.game.maze {
            StoredMaze::Maze(puzzle) => (Some(puzzle.into()), None),
            StoredMaze::Seen(walls) => (None, Some(wall_digits(walls.iter().copied()))),
            _ => (None, None),
        };
        Recording {
            moves: Direction::to_letters(&self.game.moves),
            seen,
            maze,
            max_steps: self.game.max_steps.unwrap_or(0),
            outcome: self.game.summary.outcome,
        }
    }

    fn analysis(&self) -> Analysis {
        let moves = &self.game.moves;
        match &self.game.maze {
            StoredMaze::Maze(puzzle) => {
                let (maze, mut directions) = (puzzle.maze(), moves.iter());
                let path =
                    std::iter::successors(Some(puzzle.start()), |&room| maze.step(room, *directions.next()?));
                Analysis::of_moves(moves, &path.map(|room| maze.walls(room)).collect::<Vec<_>>())
            }
            StoredMaze::Seen(walls) => Analysis::of_moves(moves, walls),
            _ => Analysis::of_moves(&[], &[]),
        }
    }

    fn fault(&self) -> Option<String> {
        match (self.game.summary.void, self.game.summary.outcome) {
            (Some(kind), _) => {
                Some(format!("Daedalus spoilt this game ({}), so it stays out of the mean.", kind.label()))
            }
            (None, None) => Some("This game never began: the pairing's log tells why.".to_owned()),
            (None, Some(_)) => None,
        }
    }

    /// The same number is not enough: an adaptive or outside Daedalus may give each bot other mazes.
    fn has_same_maze(&self, other: &Self) -> bool {
        let (StoredMaze::Maze(ours), StoredMaze::Maze(theirs)) = (&self.game.maze, &other.game.maze) else {
            return false;
        };
        // A walk through all rooms has no real treasure to compare.
        let same_treasure = self.all_rooms || other.all_rooms || ours.treasure() == theirs.treasure();
        ours.maze() == theirs.maze() && ours.start() == theirs.start() && same_treasure
    }
}

impl From<&GameSummary> for GameRow {
    fn from(game: &GameSummary) -> Self {
        Self { game: game.number, cost: game.void.is_none().then_some(game.cost), solved: game.solved }
    }
}
