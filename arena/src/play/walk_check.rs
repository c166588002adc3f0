//! Checks that an outside bot plays real games as it plays all-rooms walks.
//!
//! A bot can notice that the treasure is always in the last room, and then play otherwise. So the first
//! mazes are played again as real games, in a new launch. A real game that ends in the bot's n-th new
//! room is compared with the step at which the walk entered its n-th new room. That takes out the luck
//! of the hiding place: for a bot that plays both alike, the mean difference is zero.

use std::io;

use labyrinth_daedalus::GameSource;
use labyrinth_rules::Game;

use super::played::{History, PlayedGame};
use super::{Opponent, PairingRules, Referee};
use crate::stats::Groups;
use crate::{Fault, FaultKind, Method, Program};

/// With fewer walks than this, a check would show little.
const MIN_GAMES: usize = 30;
const MAX_GAMES: usize = 100;
/// The test is this many times stricter than 1 in 20, so about 1 sound bot in 1,000 fails it.
const STRICTNESS: usize = 50;

#[derive(Default)]
pub(crate) struct WalkCheck {
    /// For each walk, the steps at which new rooms were entered.
    walks: Vec<Vec<u32>>,
}

impl WalkCheck {
    /// Takes the walks of a launch, in order.
    pub(crate) fn add_walk(&mut self, played: &PlayedGame) {
        if let History::Local(game) = &played.history
            && self.walks.len() < MAX_GAMES
        {
            self.walks.push(first_entries(game));
        }
    }

    /// Plays the real games. `source` and `rules` are those with which the walks began.
    pub(crate) async fn run(
        self,
        program: &Program,
        source: GameSource,
        rules: PairingRules,
    ) -> io::Result<Option<Fault>> {
        if self.walks.len() < MIN_GAMES {
            return Ok(None);
        }
        let mut differences = Vec::new();
        let mut compare = |played: PlayedGame| {
            if let History::Local(game) = &played.history {
                differences
                    .push(played.cost - cost_in_walk(game, played.solved, &self.walks[differences.len()]));
            }
        };
        let mut opponent = Opponent::local(source, Method::Games);
        let short_rules = PairingRules { games: self.walks.len() as u64, ..rules };
        let referee = Referee::new(&mut opponent, short_rules, &mut compare).announcing(rules.games);
        if referee.run(program).await?.fatal_fault().is_some_and(|fault| fault.kind == FaultKind::TimeBudget)
        {
            return Ok(None);
        }

        let difference = Groups::of(differences.into_iter(), |game| game).estimate();
        Ok(difference.filter(|difference| difference.is_significant_among(STRICTNESS)).map(|difference| {
            FaultKind::WalkMismatch.because(format_args!(
                "{} real games differed from its walks by {:+.1} steps each, so it is scored by real games",
                self.walks.len(),
                difference.mean()
            ))
        }))
    }
}

/// What `walk` says that the real `game` should have cost.
fn cost_in_walk(game: &Game, solved: bool, walk: &[u32]) -> f64 {
    let cost_of_room = |order: usize| f64::from(walk.get(order).copied().unwrap_or(game.state().max_steps()));
    let entered = first_entries(game).len();
    if solved {
        return cost_of_room(entered - 1);
    }
    // The treasure was in any of the rooms that the bot did not reach.
    let unreached = entered..game.puzzle().maze().size().area() - 1;
    unreached.clone().map(cost_of_room).sum::<f64>() / unreached.len() as f64
}

fn first_entries(game: &Game) -> Vec<u32> {
    let size = game.puzzle().maze().size();
    let mut entered = vec![false; size.area()];
    let new_rooms =
        (0..).zip(game.path()).filter(|&(_, room)| !std::mem::replace(&mut entered[size.index(room)], true));
    new_rooms.map(|(step, _)| step).skip(1).collect()
}
