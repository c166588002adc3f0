//! One game after another, with the episodes of Gymnasium: there a bump counts toward the step limit.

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

#[derive(Clone)]
pub(crate) struct Environment {
    /// Boxed, since a step does not need it, and thousands of environments should fit the cache.
    source: Box<GameSource>,
    game: Game,
    observer: Observer,
    actions: u32,
}

impl Environment {
    /// Begins the first game of `seed`. In a list of games, the seed is the index of the first.
    pub(crate) fn new(settings: &GameSettings, mode: Mode, seed: u64) -> Self {
        let first = settings.list().map_or(0, |games| seed % games.len() as u64);
        let mut source = Box::new(GameSource::new(settings.clone(), Seed::new(seed)).skipping(first));
        let game = source.next_game();
        Self { observer: Observer::new(mode, game.state().walls()), source, game, actions: 0 }
    }

    pub(crate) fn begin_next_game(&mut self, mode: Mode) {
        // An adaptive Daedalus learns only from games that were played.
        if self.actions > 0 {
            self.game.abandon();
            self.source.observe(&self.game);
        }
        self.game = self.source.next_game();
        self.observer = Observer::new(mode, self.game.state().walls());
        self.actions = 0;
    }

    /// The episode must be running.
    pub(crate) fn step(&mut self, direction: Direction) -> Status {
        self.actions += 1;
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
        } else if self.actions >= state.max_steps() {
            Status::Truncated
        } else {
            Status::Running
        }
    }

    /// Whether the episode has had an action, and has not ended.
    pub(crate) fn is_unfinished(&self) -> bool {
        self.actions > 0 && self.status() == Status::Running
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
