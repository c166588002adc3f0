//! What the auditor saw of each game, and when a server begins to repeat itself.

use labyrinth_icarus::{Map, Offset};
use labyrinth_maze::{Direction, Walls};

use crate::extent::Extent;
use crate::play::{History, PlayedGame};

/// This many repeated games in a row are no coincidence.
const SURELY_REPEATING: usize = 20;

#[derive(PartialEq, Eq)]
pub(super) struct Trace {
    moves: Vec<Direction>,
    /// The walls at the start, and after each move but one that found the treasure.
    seen: Vec<Walls>,
}

/// What is known just before a step into a new room.
pub(super) struct NextRoom<'a> {
    pub(super) map: &'a Map,
    pub(super) extent: Extent,
    pub(super) direction: Direction,
    pub(super) target: Offset,
    /// The length of the route by which the new room was first reached.
    pub(super) depth: u32,
}

impl Trace {
    /// Shows `visit` each step into a new room, and whether the treasure was there.
    /// Returns the extent of all that was seen.
    pub(super) fn replay(&self, mut visit: impl FnMut(&NextRoom<'_>, bool)) -> Extent {
        let mut extent = Extent::default();
        let Some(&start) = self.seen.first() else { return extent };
        let (mut map, mut depths) = (Map::new(start), vec![0]);
        extent.include_doors(Offset::default(), start);
        for (step, &direction) in self.moves.iter().enumerate() {
            let (here, seen) = (map.here(), self.seen.get(step + 1).copied());
            let target = map.offset(here).toward(direction);
            if map.unexplored(here).contains(direction) {
                let depth = depths[here.index()] + 1;
                visit(&NextRoom { map: &map, extent, direction, target, depth }, seen.is_none());
                depths.push(depth);
            }
            let Some(walls) = seen.filter(|&walls| map.step(direction, walls).is_ok()) else { break };
            extent.include_doors(target, walls);
        }
        extent
    }
}

#[derive(Default)]
pub(super) struct Traces {
    traces: Vec<Trace>,
    /// For each game, how many games up to it equal the first ones: Knuth, Morris and Pratt's table.
    repeated: Vec<usize>,
    steps: usize,
    unsolved: u64,
}

impl Traces {
    pub(super) fn add(&mut self, played: PlayedGame) {
        let trace = match played.history {
            History::Local(game) => {
                let shown = game.state().moves().len() + usize::from(!played.solved);
                let seen = game.path().take(shown).map(|room| game.puzzle().maze().walls(room)).collect();
                Trace { moves: game.state().moves().to_vec(), seen }
            }
            History::Relayed(state, seen) => Trace { moves: state.moves().to_vec(), seen },
            History::NeverBegan => return,
        };
        let mut repeated = self.repeated.last().copied().unwrap_or(0);
        while repeated > 0 && self.traces[repeated] != trace {
            repeated = self.repeated[repeated - 1];
        }
        self.repeated.push(repeated + usize::from(self.traces.get(repeated) == Some(&trace)));
        self.unsolved += u64::from(!played.solved);
        self.steps += trace.moves.len();
        self.traces.push(trace);
    }

    pub(super) const fn games(&self) -> u64 {
        self.traces.len() as u64
    }

    pub(super) const fn steps(&self) -> usize {
        self.steps
    }

    /// Whether most games ended at the step limit, so that the whole maze may never have been seen.
    pub(super) const fn are_cut_short(&self) -> bool {
        2 * self.unsolved > self.games()
    }

    pub(super) fn is_repeating(&self) -> bool {
        self.repeated.last().is_some_and(|&repeated| repeated >= SURELY_REPEATING)
    }

    pub(super) fn all(&self) -> &[Trace] {
        &self.traces
    }

    /// The games before the first repeat of the whole series.
    pub(super) fn distinct(&self) -> &[Trace] {
        &self.traces[..self.traces.len() - self.repeated.last().unwrap_or(&0)]
    }
}
