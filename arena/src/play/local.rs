//! Games in mazes that the arena builds itself.

use labyrinth_daedalus::GameSource;
use labyrinth_icarus::{Icarus, luck_in_steps};
use labyrinth_maze::{Direction, Seed};
use labyrinth_rules::{Answer, DeferredGame, Game, GameState, Outcome};

use super::played::{History, PlayedGame};

/// How the luck of the hiding place is treated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scoring {
    /// It stays in the cost.
    Plain,
    /// It is measured in a real game, and taken out. The seed decides each game's treasure.
    WithoutLuck(Seed),
    /// See `Method::Walk`.
    Walk,
    /// See `Method::CloneWalk`.
    CloneWalk,
}

#[expect(clippy::large_enum_variant, reason = "a run has one at a time")]
pub(super) enum LocalGame {
    Plain(Game),
    Deferred(DeferredGame),
    Walk(AllRoomsWalk),
}

/// A game in which only the last new room wins.
pub(super) struct AllRoomsWalk {
    game: Game,
    entered: Vec<bool>,
    rooms_left: u64,
    /// The sum of the steps at which rooms were first entered.
    first_entries: u64,
}

impl LocalGame {
    pub(super) fn new(source: &mut GameSource, scoring: Scoring) -> Self {
        let game = source.next_game();
        match scoring {
            Scoring::Plain => Self::Plain(game),
            Scoring::WithoutLuck(seed) => {
                Self::Deferred(DeferredGame::new(game, seed.derive("treasure", source.game_number())))
            }
            Scoring::Walk | Scoring::CloneWalk => Self::Walk(AllRoomsWalk::new(game)),
        }
    }

    pub(super) const fn state(&self) -> &GameState {
        match self {
            Self::Plain(game) | Self::Walk(AllRoomsWalk { game, .. }) => game.state(),
            Self::Deferred(game) => game.state(),
        }
    }

    pub(super) fn step(&mut self, direction: Option<Direction>) -> Answer {
        match self {
            Self::Plain(game) => game.step(direction),
            Self::Deferred(game) => game.step(direction),
            Self::Walk(walk) => walk.step(direction),
        }
    }

    /// Ends the game, and tells `source` how it went.
    pub(super) fn finish(self, source: &mut GameSource) -> PlayedGame {
        let (mut cost, mut solved) =
            (f64::from(self.state().cost()), self.state().outcome() == Some(Outcome::Victory));
        let mut luck = 0.0;
        let mut game = match self {
            Self::Plain(game) => game,
            Self::Deferred(deferred) => {
                let extra_rooms = deferred.extra_rooms();
                let game = deferred.finish();
                luck = luck_in_steps(&game, extra_rooms);
                game
            }
            Self::Walk(walk) => {
                (cost, solved) = (walk.mean_cost(), walk.has_reached_treasure());
                walk.game
            }
        };
        game.abandon();
        if source.settings().adapts() {
            source.observe(&up_to_treasure(&game));
        }
        PlayedGame {
            cost,
            credit: cost,
            luck,
            solved,
            void: None,
            has_begun: true,
            history: History::Local(game),
            notes: Vec::new(),
        }
    }
}

impl AllRoomsWalk {
    fn new(game: Game) -> Self {
        let size = game.puzzle().maze().size();
        let mut entered = vec![false; size.area()];
        entered[size.index(game.position())] = true;
        Self { game, entered, rooms_left: size.area() as u64 - 1, first_entries: 0 }
    }

    #[inline(always)]
    fn step(&mut self, direction: Option<Direction>) -> Answer {
        let (size, step) = (self.game.puzzle().maze().size(), self.game.state().steps() + 1);
        self.game.step_with(direction, |room| {
            if !std::mem::replace(&mut self.entered[size.index(room)], true) {
                self.rooms_left -= 1;
                self.first_entries += u64::from(step);
            }
            self.rooms_left == 0
        })
    }

    /// `icarus` searches up to the real treasure, and a clone of him walks on. Returns whether he found it.
    fn walk_with_clone(&mut self, icarus: &mut Icarus) -> bool {
        let treasure = self.game.puzzle().treasure();
        let found = icarus.search(|direction| match self.step(Some(direction)) {
            Answer::Room(_) if self.game.position() == treasure => Answer::Victory(self.game.state().steps()),
            answer => answer,
        });
        if found && self.game.state().outcome().is_none() {
            let mut clone = icarus.clone();
            if clone.arrive(self.game.state().walls()).is_ok() {
                clone.search(|direction| self.step(Some(direction)));
            }
        }
        found
    }

    /// The mean over all hiding places.
    fn mean_cost(&self) -> f64 {
        let total = self.first_entries + self.rooms_left * u64::from(self.game.state().max_steps());
        total as f64 / (self.entered.len() - 1) as f64
    }

    fn has_reached_treasure(&self) -> bool {
        let puzzle = self.game.puzzle();
        self.entered[puzzle.maze().size().index(puzzle.treasure())]
    }
}

/// What Daedalus would have seen on his own server. A walk goes on past the treasure.
fn up_to_treasure(game: &Game) -> Game {
    let mut real_game = Game::new(game.puzzle().clone(), game.state().max_steps());
    for &direction in game.state().moves() {
        real_game.step(direction);
    }
    real_game.abandon();
    real_game
}

/// Plays the next game of `source` in process.
pub(super) fn play_in_process(icarus: &mut Icarus, source: &mut GameSource, scoring: Scoring) -> PlayedGame {
    let mut local = LocalGame::new(source, scoring);
    icarus.awake(local.state().walls());
    let found = match &mut local {
        LocalGame::Walk(walk) if scoring == Scoring::CloneWalk => walk.walk_with_clone(icarus),
        LocalGame::Walk(walk) => icarus.search(|direction| walk.step(Some(direction))),
        real_game => icarus.search(|direction| real_game.step(Some(direction))),
    };
    if found {
        icarus.won()
    } else {
        icarus.lost()
    }
    local.finish(source)
}
