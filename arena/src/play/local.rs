//! Games in mazes that the arena builds itself, scored by real play or by a walk through all rooms.

use labyrinth_daedalus::{GameSettings, GameSource};
use labyrinth_icarus::Icarus;
use labyrinth_maze::{Direction, Size};
use labyrinth_rules::{Answer, Game, GameState, Outcome};

use super::played::{History, PlayedGame};
use crate::Method;

pub(crate) struct LocalGame {
    game: Game,
    walk: Option<AllRoomsWalk>,
}

struct AllRoomsWalk {
    entered: Vec<bool>,
    rooms_left: u64,
    /// The sum of the steps at which rooms were first entered.
    first_entries: u64,
}

impl LocalGame {
    pub(crate) fn new(source: &mut GameSource, method: Method) -> Self {
        let game = source.next_game();
        let walk = (method != Method::Games).then(|| {
            let size = game.puzzle().maze().size();
            let mut entered = vec![false; size.area()];
            entered[size.index(game.position())] = true;
            AllRoomsWalk { entered, rooms_left: size.area() as u64 - 1, first_entries: 0 }
        });
        Self { game, walk }
    }

    pub(crate) const fn state(&self) -> &GameState {
        self.game.state()
    }

    /// In a walk, only the last new room wins.
    #[inline]
    pub(crate) fn step(&mut self, direction: Option<Direction>) -> Answer {
        let Some(walk) = &mut self.walk else { return self.game.step(direction) };
        let (size, step) = (self.game.puzzle().maze().size(), self.game.state().steps() + 1);
        self.game.step_with(direction, |room| {
            if !std::mem::replace(&mut walk.entered[size.index(room)], true) {
                walk.rooms_left -= 1;
                walk.first_entries += u64::from(step);
            }
            walk.rooms_left == 0
        })
    }

    /// Ends the game, and tells `source` how it went.
    pub(crate) fn finish(self, source: &mut GameSource) -> PlayedGame {
        let Self { mut game, walk } = self;
        game.abandon();
        let (puzzle, state) = (game.puzzle(), game.state());
        let (cost, solved) = match &walk {
            None => (f64::from(state.cost()), state.outcome() == Some(Outcome::Victory)),
            Some(walk) => {
                let total = walk.first_entries + walk.rooms_left * u64::from(state.max_steps());
                let hiding_places = walk.entered.len() - 1;
                (
                    total as f64 / hiding_places as f64,
                    walk.entered[puzzle.maze().size().index(puzzle.treasure())],
                )
            }
        };
        if source.settings().adapts() {
            // Daedalus must see no more than on his own server: the moves up to the real treasure.
            let mut real_game = Game::new(puzzle.clone(), state.max_steps());
            for &direction in state.moves() {
                real_game.step(direction);
            }
            real_game.abandon();
            source.observe(&real_game);
        }
        PlayedGame { cost, credit: cost, solved, void: None, has_begun: true, history: History::Local(game) }
    }
}

/// Plays the next game of `source` in process.
pub(crate) fn play_in_process(icarus: &mut Icarus, source: &mut GameSource, method: Method) -> PlayedGame {
    let mut local = LocalGame::new(source, method);
    icarus.awake(local.state().walls());
    let found = match method {
        Method::CloneWalk => walk_with_clone(icarus, &mut local),
        _ => icarus.search(|direction| local.step(Some(direction))),
    };
    if found {
        icarus.won()
    } else {
        icarus.lost()
    }
    local.finish(source)
}

/// `icarus` searches up to the real treasure, and a clone of him walks on. Returns whether he found it.
fn walk_with_clone(icarus: &mut Icarus, local: &mut LocalGame) -> bool {
    let treasure = local.game.puzzle().treasure();
    let found = icarus.search(|direction| match local.step(Some(direction)) {
        Answer::Room(_) if local.game.position() == treasure => Answer::Victory(local.state().steps()),
        answer => answer,
    });
    if found && local.state().outcome().is_none() {
        let mut clone = icarus.clone();
        if clone.arrive(local.state().walls()).is_ok() {
            clone.search(|direction| local.step(Some(direction)));
        }
    }
    found
}

/// The size of the largest maze that `settings` give, which also has the highest step limit.
pub(crate) fn largest_size(settings: &GameSettings) -> Size {
    let listed = settings.list().into_iter().flatten().map(|puzzle| puzzle.maze().size());
    listed
        .chain(settings.kind().map(|(_, size)| size))
        .max_by_key(|size| size.area())
        .unwrap_or(Size::CONTEST)
}
