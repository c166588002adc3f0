//! One scored game in a known maze.

use std::fmt;

use labyrinth_daedalus::{Answer, Game, GameSettings, GameSource, GameState, Outcome};
use labyrinth_icarus::Icarus;
use labyrinth_maze::{Direction, Walls};
use serde::{Deserialize, Serialize};

use crate::{FaultKind, Player};

/// How a game is scored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Icarus walks until he has entered every room. The mean step of his first entries is his
    /// exact score over all fair hiding places.
    Walk,
    /// A learner plays the real game, while a clone of him walks on through every room.
    CloneWalk,
    /// Real games.
    Games,
}

impl Method {
    /// The most exact method that is sound for this player and these mazes.
    pub fn choose(player: &Player, design: &GameSettings) -> Self {
        match player {
            _ if !design.is_fair() => Self::Games,
            _ if !player.learns() => Self::Walk,
            Player::Builtin(_) => Self::CloneWalk,
            Player::Outside { .. } => Self::Games,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Walk => "walk",
            Self::CloneWalk => "clone-walk",
            Self::Games => "games",
        })
    }
}

/// A game that is over.
#[derive(Debug)]
pub(crate) struct Played {
    pub(crate) cost: f64,
    /// Whether he reached the real hiding place, also in a walk.
    pub(crate) solved: bool,
    pub(crate) course: Course,
    /// What Daedalus did wrong. Such a game scores 0 for him, and nothing for Icarus.
    pub(crate) void: Option<FaultKind>,
}

#[derive(Debug)]
pub(crate) enum Course {
    Dealt(Game),
    /// The walls of the start, and those seen after each move but a winning one.
    Relayed(GameState, Vec<Walls>),
    Unplayed,
}

struct Walk {
    entered: Vec<bool>,
    rooms_left: u64,
    first_entries: u64,
}

pub(crate) struct Trial {
    game: Game,
    walk: Option<Walk>,
}

impl Trial {
    pub(crate) fn deal(dealer: &mut GameSource, method: Method) -> Self {
        let game = dealer.next_game();
        let walk = (method != Method::Games).then(|| {
            let size = game.puzzle().maze().size();
            let mut entered = vec![false; size.area()];
            entered[size.index(game.position())] = true;
            Walk { entered, rooms_left: size.area() as u64 - 1, first_entries: 0 }
        });
        Self { game, walk }
    }

    pub(crate) const fn state(&self) -> &GameState {
        self.game.state()
    }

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

    /// Ends the game, and shows `dealer` how it went.
    pub(crate) fn finish(self, dealer: &mut GameSource) -> Played {
        let Self { mut game, walk } = self;
        game.abandon();
        let (puzzle, umpire) = (game.puzzle(), game.state());
        let (cost, solved) = match &walk {
            None => (f64::from(umpire.cost()), umpire.outcome() == Some(Outcome::Victory)),
            Some(walk) => {
                let total = walk.first_entries + walk.rooms_left * u64::from(umpire.max_steps());
                (
                    total as f64 / (walk.entered.len() - 1) as f64,
                    walk.entered[puzzle.maze().size().index(puzzle.treasure())],
                )
            }
        };
        if dealer.settings().adapts() {
            // He must see no more than on his own server: the walk up to the real treasure.
            let mut real = Game::new(puzzle.clone(), umpire.max_steps());
            for &direction in umpire.moves() {
                real.step(direction);
            }
            real.abandon();
            dealer.observe(&real);
        }
        Played { cost, solved, course: Course::Dealt(game), void: None }
    }
}

/// Plays the dealer's next game in process.
pub(crate) fn play(icarus: &mut Icarus, dealer: &mut GameSource, method: Method) -> Played {
    let mut trial = Trial::deal(dealer, method);
    icarus.awake(trial.state().walls());
    let treasure = trial.game.puzzle().treasure();
    loop {
        match walk_plan(icarus, &mut trial) {
            Some(Answer::Room(walls)) if method == Method::CloneWalk && trial.game.position() == treasure => {
                // Up to here a clone would have made the same moves, so he is only made now.
                let mut clone = icarus.clone();
                icarus.won();
                let mut seen = walls;
                while clone.arrive(seen).is_ok()
                    && let Some(Answer::Room(walls)) = walk_plan(&mut clone, &mut trial)
                {
                    seen = walls;
                }
            }
            Some(Answer::Room(walls)) if icarus.arrive(walls).is_ok() => continue,
            // A walk wins in its last new room. Had that not been the real one, the clone would be walking.
            Some(Answer::Victory(_)) => icarus.won(),
            _ => icarus.lost(),
        }
        return trial.finish(dealer);
    }
}

/// The answer to the last move of his next plan.
fn walk_plan(icarus: &mut Icarus, trial: &mut Trial) -> Option<Answer> {
    icarus.plan().ok()?.iter().fold(None, |_, &direction| Some(trial.step(Some(direction))))
}
