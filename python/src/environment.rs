//! One game after another, with the episodes of Gymnasium: there a bump counts toward the step limit.

use std::sync::Arc;

use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_maze::{Direction, Seed};
use labyrinth_rules::{Answer, Game, Outcome, Record};

use crate::observer::{Mode, Observer};

/// How an episode stands after an action.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    Running,
    Terminated,
    Truncated,
}

/// An environment in a pickle: its seed, the number of its game, and the actions of the games to replay, as
/// letters. The current game is the last of those.
pub(crate) type Saved = (u64, u64, Vec<String>);

#[derive(Clone)]
pub(crate) struct Environment {
    /// Boxed, since a step does not need it, and thousands of environments should fit the cache.
    source: Box<GameSource>,
    game: Game,
    observer: Observer,
    seed: u64,
    /// Those of this game, bumps included.
    actions: Vec<Direction>,
    /// The actions of each earlier game, as letters, if the mazes adapt to them. Copies share the list.
    earlier_actions: Arc<Vec<String>>,
}

impl Environment {
    /// Begins the first game of `seed`. In a list of games, the seed is the index of the first.
    pub(crate) fn new(settings: &GameSettings, mode: Mode, seed: u64) -> Self {
        let first = settings.list().map_or(0, |games| seed % games.len() as u64);
        Self::after(first, settings, mode, seed)
    }

    /// The inverse of [`save`](Self::save).
    pub(crate) fn restore(settings: &GameSettings, mode: Mode, saved: Saved) -> Option<Self> {
        let (seed, game_number, replayed) = saved;
        let mut environment =
            Self::after(game_number.checked_sub(replayed.len() as u64)?, settings, mode, seed);
        for (index, letters) in replayed.iter().enumerate() {
            if index > 0 {
                environment.begin_next_game(mode);
            }
            for direction in Direction::from_letters(letters).ok()? {
                environment.step(direction);
            }
        }
        Some(environment)
    }

    pub(crate) fn save(&self) -> Saved {
        let mut replayed = self.earlier_actions.to_vec();
        replayed.push(Direction::to_letters(&self.actions));
        (self.seed, self.source.game_number(), replayed)
    }

    fn after(skipped_games: u64, settings: &GameSettings, mode: Mode, seed: u64) -> Self {
        let mut source = Box::new(GameSource::new(settings.clone(), Seed::new(seed)).skipping(skipped_games));
        let game = source.next_game();
        let observer = Observer::new(mode, game.state().walls());
        Self { source, game, observer, seed, actions: Vec::new(), earlier_actions: Arc::default() }
    }

    pub(crate) fn begin_next_game(&mut self, mode: Mode) {
        // An adaptive Daedalus learns only from games that were played.
        if !self.actions.is_empty() {
            self.game.abandon();
            self.source.observe(&self.game);
        }
        if self.source.settings().adapts() {
            Arc::make_mut(&mut self.earlier_actions).push(Direction::to_letters(&self.actions));
        }
        self.game = self.source.next_game();
        self.observer = Observer::new(mode, self.game.state().walls());
        self.actions.clear();
    }

    /// The episode must be running.
    pub(crate) fn step(&mut self, direction: Direction) -> Status {
        self.actions.push(direction);
        match self.game.step(direction) {
            Answer::Refused(_) => self.observer.bump(direction),
            answer => {
                let walls = self.game.puzzle().maze().walls(self.game.position());
                let won = matches!(answer, Answer::Victory(_));
                self.observer.step(direction, walls, won).expect("the walls of a maze agree");
            }
        }
        self.status()
    }

    pub(crate) fn status(&self) -> Status {
        let state = self.game.state();
        if state.outcome() == Some(Outcome::Victory) {
            Status::Terminated
        } else if self.actions.len() >= state.max_steps() as usize {
            Status::Truncated
        } else {
            Status::Running
        }
    }

    /// Whether the episode has had an action, and has not ended.
    pub(crate) fn is_unfinished(&self) -> bool {
        !self.actions.is_empty() && self.status() == Status::Running
    }

    pub(crate) fn record(&self, player: &str, number: u64) -> Record {
        let mut record = Record::new(player, number, &self.game);
        // After bumps, the episode ends before the game does.
        if self.status() == Status::Truncated {
            record.outcome = Outcome::OutOfSteps;
        }
        record
    }

    pub(crate) const fn game(&self) -> &Game {
        &self.game
    }

    pub(crate) const fn observer(&self) -> &Observer {
        &self.observer
    }
}
