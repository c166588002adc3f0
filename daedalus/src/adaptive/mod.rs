//! The Daedalus who shifts toward the fair mazes that his opponent does worst on.
//!
//! Against a sound explorer, who never needs more than two steps for each new room, nothing beats
//! `hardest`, and every trial of another maze gives steps away. So after a short probe with loops,
//! others are tried only once the opponent has been seen to waste steps, in loops or without them.

mod forecast;
mod trail;

use labyrinth_maze::{Algorithm, MazeSpec, Seed, Size};

use crate::Game;
use forecast::Forecast;
use trail::Trail;

/// How many mazes' worth of rooms with loops an opponent must explore soundly to be trusted in them.
const PROBE: f64 = 1.5;
/// The standard errors of doubt that count in a maze's favour at first.
const OPTIMISM: f64 = 0.8;

#[derive(Clone, Debug)]
struct Candidate {
    recipe: MazeSpec,
    forecast: Forecast,
}

#[derive(Clone, Debug)]
pub(crate) struct Adaptive {
    /// Those with loops come first: that is where a weak opponent loses most.
    candidates: Vec<Candidate>,
    hardest: usize,
    /// What a sound explorer scores on `hardest`.
    sound_score: f64,
    wastes_in_loops: bool,
    wastes_without_loops: bool,
    gets_trapped: bool,
    games: u32,
    playing: usize,
}

impl Adaptive {
    pub(crate) fn new(size: Size) -> Self {
        let hardest = MazeSpec::new("hardest".parse().expect("a built-in name"), size);
        let fair = Algorithm::all().filter(|each| each.is_fair()).map(|each| MazeSpec::new(each, size));
        let (mut loopy, loop_free): (Vec<_>, Vec<_>) = fair.partition(|recipe| !recipe.is_loop_free());
        // Open halls show a weakness soonest.
        loopy.sort_by_key(|recipe| recipe.algorithm().name() != "void");
        loopy.push(MazeSpec::new(Algorithm::default(), size).braided(1.0));
        let recipes = loopy.into_iter().chain(loop_free);
        let candidates: Vec<_> =
            recipes.map(|recipe| Candidate { recipe, forecast: Forecast::default() }).collect();
        let samples = (0..8).map(|sample| hardest.puzzle(Seed::new(sample)));
        Self {
            hardest: candidates.iter().position(|each| each.recipe == hardest).expect("hardest is fair"),
            sound_score: samples
                .map(|puzzle| puzzle.maze().distances(puzzle.start()).depth_first_score() / 8.0)
                .sum(),
            candidates,
            wastes_in_loops: false,
            wastes_without_loops: false,
            gets_trapped: false,
            games: 0,
            playing: 0,
        }
    }

    /// The recipe of the next game.
    pub(crate) fn choose(&mut self, max_steps: u32) -> MazeSpec {
        self.playing = self.probe().unwrap_or_else(|| self.most_promising(max_steps));
        self.candidates[self.playing].recipe
    }

    /// Learns from the end of the game last chosen.
    pub(crate) fn observe(&mut self, game: &Game) {
        let trail = Trail::of(game);
        self.games = self.games.saturating_add(1);
        self.wastes_in_loops |= trail.wasted;
        self.wastes_without_loops |= trail.wasted_before_any_loop;
        self.gets_trapped |= trail.trapped;
        self.candidates[self.playing].forecast.add(&trail, game.puzzle().maze().size());
    }

    fn probe(&self) -> Option<usize> {
        let loopy = self.candidates.iter().take_while(|each| !each.recipe.is_loop_free());
        let explored: f64 = loopy.clone().map(|each| each.forecast.mazes_explored()).sum();
        let least_known = loopy
            .enumerate()
            .min_by(|(_, a), (_, b)| a.forecast.mazes_explored().total_cmp(&b.forecast.mazes_explored()));
        least_known.filter(|_| explored < PROBE && !self.wastes_in_loops).map(|(index, _)| index)
    }

    fn most_promising(&self, max_steps: u32) -> usize {
        // It grows, so that a maze which began with bad luck is tried again.
        let optimism = OPTIMISM * f64::from(self.games.max(2).ilog2()).sqrt();
        let mut best = (self.hardest, if self.wastes_without_loops { 0.0 } else { self.sound_score });
        for (index, Candidate { recipe, forecast }) in self.candidates.iter().enumerate() {
            let is_open = match recipe.is_loop_free() {
                true => self.wastes_without_loops,
                false => self.wastes_in_loops || forecast.mazes_explored() > 0.0,
            };
            if is_open {
                let hope = forecast.hopeful_cost(recipe.size(), max_steps, self.gets_trapped, optimism);
                if hope > best.1 {
                    best = (index, hope);
                }
            }
        }
        best.0
    }
}
