//! A strategy, together with its map and its random numbers.

use std::fmt;

use labyrinth_maze::{Direction, Rng, Seed, Walls};

use crate::strategy::CloneStrategy;
use crate::{Contradiction, Flavour, Map, Offset, RoomId, Strategy};

/// Why Icarus has no next move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PlanError {
    /// There is nowhere left to look.
    #[error("all {0} rooms that can be reached were visited, and none held the treasure")]
    NoRoomsLeft(usize),
    /// The strategy broke the contract of [`Strategy::choose`].
    #[error("the strategy's route must cross known rooms and end with one step into an unvisited room")]
    BadRoute,
}

/// One player through a run of games.
///
/// [`play`](Self::play) plays a whole game. To drive one yourself, call [`awake`](Self::awake).
/// Then take turns to [`plan`](Self::plan), walk the plan and
/// [`arrive`](Self::arrive), until he has [`won`](Self::won) or [`lost`](Self::lost).
/// A clone knows all that he has learnt.
#[derive(Clone)]
pub struct Icarus {
    strategy: Box<dyn CloneStrategy>,
    seed: Seed,
    games: u64,
    rng: Rng,
    map: Map,
    route: Vec<Direction>,
    /// The known rooms along `route`: one for each move but the last.
    passed: Vec<RoomId>,
}

impl Icarus {
    /// A built-in flavour that has played no game.
    pub fn new(flavour: Flavour, seed: Seed) -> Self {
        Self::boxed(flavour.strategy(), seed)
    }

    /// A player with a strategy of your own.
    pub fn with_strategy(strategy: impl Strategy + Clone + 'static, seed: Seed) -> Self {
        Self::boxed(Box::new(strategy), seed)
    }

    fn boxed(strategy: Box<dyn CloneStrategy>, seed: Seed) -> Self {
        Self {
            strategy,
            seed,
            games: 0,
            rng: seed.rng(),
            map: Map::new(Walls::ALL),
            route: Vec::new(),
            passed: Vec::new(),
        }
    }

    /// Begins a game between these walls.
    pub fn awake(&mut self, walls: Walls) {
        // A new stream, so that a game's random choices do not depend on how long earlier ones took.
        self.rng = self.seed.derive("icarus", self.games).rng();
        self.games += 1;
        self.map.reset(walls);
        self.forget_plan();
        self.strategy.awake(&self.map);
    }

    /// The next moves: through visited rooms, then one step into an unvisited room.
    pub fn plan(&mut self) -> Result<&[Direction], PlanError> {
        if self.route.is_empty() {
            self.strategy.choose(&self.map, &mut self.rng, &mut self.route);
            self.validate_plan().inspect_err(|_| self.forget_plan())?;
        }
        Ok(&self.route)
    }

    /// Checks the walls seen after the first `steps` moves of the plan against his map.
    pub fn check(&self, steps: usize, walls: Walls) -> Result<(), Contradiction> {
        match steps.checked_sub(1).and_then(|last| self.passed.get(last)) {
            Some(&room) if self.map.walls(room) != walls => Err(Contradiction::Moved(self.map.offset(room))),
            _ => Ok(()),
        }
    }

    /// He has walked the whole plan, and sees these walls.
    pub fn arrive(&mut self, walls: Walls) -> Result<(), Contradiction> {
        let arrived = self.route.iter().enumerate().try_for_each(|(step, &direction)| {
            let seen = self.passed.get(step).map_or(walls, |&room| self.map.walls(room));
            self.map.step(direction, seen)
        });
        self.forget_plan();
        arrived
    }

    /// He has walked the whole plan, and found the treasure at its end.
    pub fn won(&mut self) {
        let treasure = self.route.iter().copied().fold(self.map.offset(self.map.here()), Offset::toward);
        self.strategy.learn(&self.map, Some(treasure));
    }

    /// The game has ended without the treasure.
    pub fn lost(&mut self) {
        self.strategy.learn(&self.map, None);
    }

    /// What he remembers of this game.
    pub const fn map(&self) -> &Map {
        &self.map
    }

    fn validate_plan(&mut self) -> Result<(), PlanError> {
        let Some((&last, known)) = self.route.split_last() else {
            let finished = self.map.rooms().all(|room| self.map.unexplored(room).is_empty());
            return Err(if finished {
                PlanError::NoRoomsLeft(self.map.rooms().len())
            } else {
                PlanError::BadRoute
            });
        };
        let mut room = self.map.here();
        for &door in known {
            room = self.map.beyond(room, door).ok_or(PlanError::BadRoute)?;
            self.passed.push(room);
        }
        if self.map.unexplored(room).contains(last) { Ok(()) } else { Err(PlanError::BadRoute) }
    }

    fn forget_plan(&mut self) {
        self.route.clear();
        self.passed.clear();
    }
}

impl fmt::Debug for Icarus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Icarus").field("games", &self.games).finish_non_exhaustive()
    }
}
