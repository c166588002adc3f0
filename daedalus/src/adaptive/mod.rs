//! The Daedalus who learns from his opponent's moves, and stays fair.
//!
//! If simple `habits` explain the moves (`inference`), he builds a maze against them (`annealing`).
//! Otherwise he takes the algorithm on which the opponent does worst (`selection`).
//! Either way, the start and the treasure are drawn uniformly, after the walls are built.

mod annealing;
mod explorer;
mod forecast;
mod habits;
mod inference;
mod mutation;
mod observation;
mod prepared;
mod selection;
mod training;

use labyrinth_maze::{Maze, Puzzle, Rng, Seed, Size};
use labyrinth_rules::{Game, Outcome};

use self::annealing::{Annealing, Schedule};
use self::habits::Habits;
use self::inference::HabitEvidence;
use self::observation::Observation;
pub use self::prepared::PreparedMazes;
use self::selection::Selection;

/// Larger mazes take too long to simulate.
const MAX_SIMULATED_ROOMS: usize = 1024;

#[derive(Clone, Debug)]
pub(crate) struct Adaptive {
    selection: Selection,
    evidence: HabitEvidence,
    annealing: Option<(Habits, Annealing)>,
    /// Whether `selection` chose the latest maze.
    was_selected: bool,
}

impl Adaptive {
    pub(crate) fn new(size: Size) -> Self {
        Self {
            selection: Selection::new(size),
            evidence: HabitEvidence::new(),
            annealing: None,
            was_selected: true,
        }
    }

    pub(crate) fn next_puzzle(&mut self, max_steps: u32, seed: Seed) -> Puzzle {
        let maze = self.maze_against_habits(max_steps, seed.derive("annealing", 0));
        self.was_selected = maze.is_none();
        match maze {
            Some(maze) => hide_fairly(maze, &mut seed.rng()),
            None => self.selection.choose(max_steps).puzzle(seed),
        }
    }

    /// Learns from the end of the latest game.
    pub(crate) fn observe(&mut self, game: &Game) {
        let mut observation = Observation::of(game);
        if game.puzzle().maze().size().area() <= MAX_SIMULATED_ROOMS && self.evidence.add(game) {
            // Going to the nearest room can take long, but no plain algorithm makes it take long on average.
            observation.wasted = game.state().outcome() == Some(Outcome::Abandoned);
        }
        if self.was_selected {
            self.selection.observe(&observation);
        }
    }

    fn maze_against_habits(&mut self, max_steps: u32, seed: Seed) -> Option<Maze> {
        let current = self.annealing.as_ref().map(|&(habits, _)| habits);
        let habits = self.evidence.habits(current).filter(|_| !self.selection.has_seen_waste())?;
        let rng = &mut seed.rng();
        match &mut self.annealing {
            Some((_, annealing)) if current == Some(habits) => annealing.advance(rng),
            earlier => {
                let plain = self.selection.hardest().maze(seed);
                let (door_rule, tie_rules) = (habits.door_rule, vec![habits.tie_rule]);
                let mut annealing =
                    Annealing::new(door_rule, tie_rules, Schedule::BETWEEN_GAMES, plain, max_steps, rng);
                annealing.untried = PreparedMazes::default().mirror_images(self.selection.hardest().size());
                annealing.untried.extend(earlier.as_ref().and_then(|(_, annealing)| annealing.best()));
                *earlier = Some((habits, annealing));
            }
        }
        self.annealing.as_ref()?.1.best()
    }
}

fn hide_fairly(maze: Maze, rng: &mut Rng) -> Puzzle {
    let size = maze.size();
    let start = rng.below(size.area());
    let treasure = (start + 1 + rng.below(size.area() - 1)) % size.area();
    Puzzle::new(maze, size.room(start), size.room(treasure)).expect("the simulated Icarus reached every room")
}
