//! Selects the fair algorithm on which the opponent does worst.
//!
//! An efficient Icarus never needs more than two steps for each new room. Against him `hardest` is the
//! best maze, and trying any other loses steps. So Daedalus first tests him on a few mazes with loops.
//! After that he tries other mazes only if he has seen Icarus waste steps.

use labyrinth_maze::{Algorithm, MazeSpec, Seed, Size};

use super::forecast::Forecast;
use super::observation::Observation;

/// The test on loops ends when Icarus has explored this many whole mazes without wasting a step.
const LOOP_TEST_MAZES: f64 = 1.5;
/// The standard errors that are added to each forecast at first, so that uncertain mazes get tried.
const OPTIMISM: f64 = 0.8;

#[derive(Clone, Debug)]
struct Candidate {
    spec: MazeSpec,
    forecast: Forecast,
}

#[derive(Clone, Debug)]
pub(super) struct Selection {
    /// Those with loops come first: that is where a weak opponent loses most.
    candidates: Vec<Candidate>,
    hardest: usize,
    /// What an efficient Icarus scores on `hardest`.
    efficient_score: f64,
    wastes_in_loops: bool,
    wastes_without_loops: bool,
    has_lost: bool,
    games: u32,
    current: usize,
}

impl Selection {
    pub(super) fn new(size: Size) -> Self {
        let hardest = MazeSpec::new("hardest".parse().expect("a built-in name"), size);
        let fair = Algorithm::all().filter(|each| each.is_fair()).map(|each| MazeSpec::new(each, size));
        let (mut with_loops, loop_free): (Vec<_>, Vec<_>) = fair.partition(|spec| !spec.is_loop_free());
        // Open halls show a weakness soonest.
        with_loops.sort_by_key(|spec| spec.algorithm().name() != "void");
        with_loops.push(MazeSpec::new(Algorithm::default(), size).braided(1.0));
        let specs = with_loops.into_iter().chain(loop_free);
        let candidates: Vec<_> =
            specs.map(|spec| Candidate { spec, forecast: Forecast::default() }).collect();
        let samples = (0..8).map(|sample| hardest.puzzle(Seed::new(sample)));
        Self {
            hardest: candidates.iter().position(|each| each.spec == hardest).expect("hardest is fair"),
            efficient_score: samples
                .map(|puzzle| puzzle.maze().distances(puzzle.start()).depth_first_score() / 8.0)
                .sum(),
            candidates,
            wastes_in_loops: false,
            wastes_without_loops: false,
            has_lost: false,
            games: 0,
            current: 0,
        }
    }

    /// How to build the next maze.
    pub(super) fn choose(&mut self, max_steps: u32) -> MazeSpec {
        self.current = self.next_loop_test().unwrap_or_else(|| self.most_promising(max_steps));
        self.candidates[self.current].spec
    }

    /// Learns from the end of the game last chosen.
    pub(super) fn observe(&mut self, observation: &Observation) {
        self.games = self.games.saturating_add(1);
        self.wastes_in_loops |= observation.wasted;
        self.wastes_without_loops |= observation.wasted_before_any_loop;
        self.has_lost |= observation.lost;
        let Candidate { spec, forecast } = &mut self.candidates[self.current];
        forecast.add(observation, spec.size());
    }

    /// Whether the opponent has shown a weakness that some plain algorithm may punish.
    pub(super) const fn has_seen_waste(&self) -> bool {
        self.wastes_in_loops
    }

    pub(super) fn hardest(&self) -> MazeSpec {
        self.candidates[self.hardest].spec
    }

    fn next_loop_test(&self) -> Option<usize> {
        let with_loops = self.candidates.iter().take_while(|each| !each.spec.is_loop_free());
        let explored: f64 = with_loops.clone().map(|each| each.forecast.mazes_explored()).sum();
        let least_known = with_loops
            .enumerate()
            .min_by(|(_, a), (_, b)| a.forecast.mazes_explored().total_cmp(&b.forecast.mazes_explored()));
        least_known.filter(|_| explored < LOOP_TEST_MAZES && !self.wastes_in_loops).map(|(index, _)| index)
    }

    fn most_promising(&self, max_steps: u32) -> usize {
        // Optimism grows with the games, so that a maze which began with bad luck is tried again.
        let optimism = OPTIMISM * f64::from(self.games.max(2).ilog2()).sqrt();
        let mut best = (self.hardest, if self.wastes_without_loops { 0.0 } else { self.efficient_score });
        for (index, Candidate { spec, forecast }) in self.candidates.iter().enumerate() {
            let may_try = match spec.is_loop_free() {
                true => self.wastes_without_loops,
                false => self.wastes_in_loops || forecast.mazes_explored() > 0.0,
            };
            if may_try {
                let cost = forecast.optimistic_cost(spec.size(), max_steps, self.has_lost, optimism);
                if cost > best.1 {
                    best = (index, cost);
                }
            }
        }
        best.0
    }
}
