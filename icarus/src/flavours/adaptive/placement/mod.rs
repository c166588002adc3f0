//! Where this Daedalus tends to hide the treasure.
//!
//! The model is a chain of rules. The first is the feature that explains the finds best, and each later one
//! explains something that those before it leave open. A room's odds are the product of their factors.

mod example;
mod features;
mod landmark;
mod tally;

use labyrinth_maze::Rng;

use self::example::Bins;
pub(super) use self::example::Example;
use self::features::{COMMON, FEATURES, Feature, Setting};
use self::landmark::RecentGames;
use self::tally::Tally;
use super::grid::{Grid, minus, offsets};
use super::sample::MazeSample;
use super::size::{Rectangle, draw_evenly};
use super::snapshot::{RoomInfo, Snapshot};
use crate::Offset;

const MAX_RULES: usize = 5;
/// The log Bayes factors that a feature needs to be the first rule, to join others, and to stay in use.
/// A false bias costs steps in a fair game, so the first threshold is high.
const EVIDENCE_OF_BIAS: f64 = 5.0;
const EVIDENCE_TO_JOIN: f64 = 3.0;
const EVIDENCE_TO_STAY: f64 = 2.0;
/// What a feature that is not common needs on top.
const RARE_FEATURE_COST: f64 = 2.5;
/// A feature replaces the first rule when it gains this many times as much, and some more.
const GAIN_TO_REPLACE: f64 = 1.15;
/// The rules are dropped when a run of games is this much less likely with them than without, as a logarithm.
const MAX_DEFICIT: f32 = 10.0;
/// One game adds no more than this to the deficit, so that one exception drops no rule.
const MAX_DEFICIT_PER_GAME: f32 = 3.5;
/// The most games between two searches for a new rule.
const MAX_REVIEW_GAP: u32 = 40;
/// The examples of a game from which the features that are not in use learn. Each takes time for all of them.
const CANDIDATE_EXAMPLES: usize = 6;
/// The games after which unchanged rules count as settled.
const SETTLED_GAMES: u32 = 120;
/// No factor is lower, so that every room stays possible.
const MIN_FACTOR: f32 = 1e-5;

#[derive(Clone, Debug, Default)]
pub(super) struct PlacementModel {
    rules: Vec<Tally>,
    /// Each feature against fair placement.
    alone: Vec<Tally>,
    /// Each feature against the rules, since they last changed.
    on_top: Vec<Tally>,
    recent: RecentGames,
    /// The games since the rules last changed, and the number at which they are next reviewed.
    games: u32,
    next_review: u32,
    deficit: f32,
}

impl PlacementModel {
    pub fn is_uniform(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn needs_walls(&self) -> bool {
        self.rules.iter().any(|rule| rule.feature.needs_walls())
    }

    /// Each room's chance if the maze fills `rectangle`, by the rules that need no walls.
    pub fn chances_by_position(&self, snapshot: &Snapshot, rectangle: Rectangle) -> Grid<f32> {
        let room =
            |offset: Offset| RoomInfo { x: offset.x as i16, y: offset.y as i16, ..RoomInfo::default() };
        let rooms: Vec<_> = offsets(rectangle).map(room).collect();
        let mut chances = Grid::new(rectangle, 1.0);
        let rules = self.rules.iter().filter(|rule| !rule.feature.needs_walls());
        multiply(&mut chances.cells, rules, &rooms, &setting(&self.recent, snapshot, rectangle, 0));
        chances[Offset::default()] = 0.0;
        let total: f32 = chances.cells.iter().sum();
        chances.cells.iter_mut().for_each(|chance| *chance /= total);
        chances
    }

    /// Fills `factors` with what the other rules say of the sample's unvisited rooms. The maze's mean is 1.
    pub fn factors_by_walls(&self, snapshot: &Snapshot, sample: &MazeSample, factors: &mut Vec<f32>) {
        let rules = self.rules.iter().filter(|rule| rule.feature.needs_walls());
        factors.clear();
        factors.resize(sample.unvisited.len(), 1.0);
        if !self.needs_walls() {
            return;
        }
        let setting = setting(&self.recent, snapshot, sample.rectangle, sample.deepest);
        let mut of_visited = vec![1.0; snapshot.visited.len() - 1];
        multiply(&mut of_visited, rules.clone(), &snapshot.visited[1..], &setting);
        multiply(factors, rules, sample.unvisited, &setting);
        let mean = factors.iter().chain(&of_visited).sum::<f32>() / (factors.len() + of_visited.len()) as f32;
        factors.iter_mut().for_each(|factor| *factor /= mean);
    }

    /// The chance that the rules give to the way that the game ended. It also guesses a lost game's treasure.
    pub fn likelihood(&self, snapshot: &Snapshot, example: &mut Example, rng: &mut Rng) -> f32 {
        let mut odds = vec![1.0; example.rooms.len()];
        let setting = setting(&self.recent, snapshot, example.rectangle, example.deepest);
        multiply(&mut odds, self.rules.iter(), &example.rooms, &setting);
        let total: f32 = odds.iter().sum();
        if example.was_won() {
            return odds[example.treasure] / total;
        }
        let left: Vec<_> = odds.into_iter().enumerate().skip(example.treasure).collect();
        example.treasure = draw_evenly(&left, 1, rng)[0];
        left.iter().map(|&(_, odds)| odds).sum::<f32>() / total
    }

    /// Learns from `examples` of one game, whose weights sum to 1. Its end was `lift` times as likely by the
    /// rules as by fair placement.
    pub fn learn(&mut self, snapshot: &Snapshot, examples: &[Example], lift: f32, rng: &mut Rng) {
        self.deficit = (self.deficit + (-libm::logf(lift)).min(MAX_DEFICIT_PER_GAME)).max(0.0);
        if self.alone.is_empty() || self.deficit > MAX_DEFICIT {
            *self =
                Self { alone: empty_tallies(), recent: std::mem::take(&mut self.recent), ..Self::default() };
        }
        self.rules.iter_mut().for_each(Tally::begin_game);
        examples.iter().for_each(|example| self.add_to_rules(snapshot, example));
        // Rules that have stood for long seldom change, so a third of the games is enough to check them.
        if self.is_uniform() || self.games < SETTLED_GAMES || self.games.is_multiple_of(3) {
            self.teach_candidates(snapshot, examples, rng);
        }
        self.note_recent_game(examples);
        self.games += 1;
        if self.games >= self.next_review {
            self.review();
            self.next_review = self.games + (self.games / 5).clamp(3, MAX_REVIEW_GAP);
        }
        self.rules.iter_mut().for_each(Tally::fit);
    }

    fn add_to_rules(&mut self, snapshot: &Snapshot, example: &Example) {
        let setting = setting(&self.recent, snapshot, example.rectangle, example.deepest);
        let (mut odds, mut bins) = (vec![1.0; example.rooms.len()], Bins::default());
        for rule in &mut self.rules {
            example.sort(rule.feature, &setting, &mut bins);
            rule.add(&bins, &example.baseline(&odds), example.weight);
            apply(rule, &bins.of_rooms, &mut odds);
        }
    }

    fn teach_candidates(&mut self, snapshot: &Snapshot, examples: &[Example], rng: &mut Rng) {
        self.alone.iter_mut().chain(&mut self.on_top).for_each(Tally::begin_game);
        let weighted: Vec<_> = examples.iter().map(|example| example.weight).enumerate().collect();
        let drawn = draw_evenly(&weighted, CANDIDATE_EXAMPLES, rng);
        for copies in drawn.chunk_by(PartialEq::eq) {
            self.add_to_candidates(snapshot, &examples[copies[0]], copies.len() as f32 / drawn.len() as f32);
        }
    }

    fn add_to_candidates(&mut self, snapshot: &Snapshot, example: &Example, weight: f32) {
        let setting = setting(&self.recent, snapshot, example.rectangle, example.deepest);
        let (mut odds, mut bins) = (vec![1.0; example.rooms.len()], Bins::default());
        let fair = example.baseline(&odds);
        multiply(&mut odds, self.rules.iter(), &example.rooms, &setting);
        let by_rules = example.baseline(&odds);
        for (index, alone) in self.alone.iter_mut().enumerate() {
            example.sort(alone.feature, &setting, &mut bins);
            alone.add(&bins, &fair, weight);
            if let Some(on_top) = self.on_top.get_mut(index) {
                on_top.add(&bins, &by_rules, weight);
            }
        }
    }

    fn note_recent_game(&mut self, examples: &[Example]) {
        let support = |example: &&Example| -> f32 {
            examples
                .iter()
                .filter(|other| other.rectangle == example.rectangle)
                .map(|other| other.weight)
                .sum()
        };
        if let Some(likeliest) = examples.iter().max_by(|a, b| support(a).total_cmp(&support(b))) {
            let top_left = Offset { x: likeliest.rectangle[0].first, y: likeliest.rectangle[1].first };
            let treasure = likeliest.rooms[likeliest.treasure].offset();
            self.recent.add(minus(Offset::default(), top_left), minus(treasure, top_left));
        }
    }

    /// Makes at most one change: drops a rule, begins the chain anew, or adds a rule.
    fn review(&mut self) {
        if let Some(refuted) = self.rules.iter().position(|rule| rule.evidence_in_use() < EVIDENCE_TO_STAY) {
            self.rules.remove(refuted);
        } else if let Some(first) = self.better_first_rule() {
            self.rules = vec![first];
        } else if let Some(next) = self.next_rule() {
            self.rules.push(next);
        } else {
            return;
        }
        self.on_top = if self.is_uniform() { Vec::new() } else { empty_tallies() };
        self.games = 0;
    }

    fn better_first_rule(&self) -> Option<Tally> {
        let proven = proven(&self.alone, EVIDENCE_OF_BIAS);
        let Some(first) = self.rules.first() else { return best(proven).cloned() };
        let to_beat = self.alone.iter().find(|alone| alone.feature == first.feature)?.gain().max(0.0);
        let gains = proven.map(|(tally, _)| (tally, tally.gain()));
        best(gains.filter(|&(_, gain)| gain > GAIN_TO_REPLACE * to_beat + EVIDENCE_OF_BIAS)).cloned()
    }

    fn next_rule(&self) -> Option<Tally> {
        if self.rules.len() == MAX_RULES {
            return None;
        }
        let is_new = |tally: &Tally| self.rules.iter().all(|rule| rule.feature != tally.feature);
        best(proven(&self.on_top, EVIDENCE_TO_JOIN).filter(|(tally, _)| is_new(tally))).cloned()
    }
}

/// Those of `tallies` whose evidence passes `threshold`, each with its margin.
fn proven(tallies: &[Tally], threshold: f64) -> impl Iterator<Item = (&Tally, f64)> {
    let margins = tallies.iter().enumerate().map(move |(index, tally)| {
        let mut evidence = tally.evidence();
        // Relative depth depends on a sampled greatest depth, so plain depth must show the bias too.
        if tally.feature == Feature::RelativeDepth {
            let depth = tallies.iter().filter(|other| other.feature == Feature::Depth);
            evidence = depth.map(Tally::evidence).fold(evidence, f64::min);
        }
        (tally, evidence - threshold - if index < COMMON { 0.0 } else { RARE_FEATURE_COST })
    });
    margins.filter(|&(_, margin)| margin > 0.0)
}

fn best<'a>(scored: impl Iterator<Item = (&'a Tally, f64)>) -> Option<&'a Tally> {
    scored.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(tally, _)| tally)
}

fn empty_tallies() -> Vec<Tally> {
    FEATURES.iter().copied().map(Tally::new).collect()
}

fn setting<'a>(
    recent: &'a RecentGames,
    snapshot: &Snapshot<'a>,
    rectangle: Rectangle,
    deepest: u16,
) -> Setting<'a> {
    Setting { rectangle, deepest, recent, treasures: snapshot.recalled.map_or(&[], |maze| &maze.treasures) }
}

/// Multiplies the `odds` of each of `rooms` by the factors of `rules`.
fn multiply<'a>(
    odds: &mut [f32],
    rules: impl Iterator<Item = &'a Tally>,
    rooms: &[RoomInfo],
    setting: &Setting,
) {
    let mut bins = Vec::new();
    for rule in rules {
        rule.feature.sort(rooms, setting, &mut bins);
        apply(rule, &bins, odds);
    }
}

fn apply(rule: &Tally, bins: &[u16], odds: &mut [f32]) {
    odds.iter_mut().zip(bins).for_each(|(odds, &bin)| *odds *= rule.odds[usize::from(bin)].max(MIN_FACTOR));
}
