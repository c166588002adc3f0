//! Predicts what lies behind a door from the shape of the path to it. This corrects the samples.
//!
//! A Daedalus who builds the walls around the treasure leaves patterns: for example, the path to it may go
//! straight on at forks. But a door is no better just because more rooms lie behind it. So one regression
//! predicts the number of rooms, and a second one predicts the treasure given that number.

use labyrinth_maze::Direction;
use rustc_hash::FxHashMap;

use super::paths::Door;
use super::regression::{Choice, Features, Regression};
use crate::{Map, Offset, RoomId};

// Where each group of features begins. A bend is one of four shapes of the last three steps, and a touch
// is an earlier room across a wall.
const FORK_BENDS: usize = 0;
const FORK_TOUCHES: usize = FORK_BENDS + 4;
const FORK_SIDES: usize = FORK_TOUCHES + 3;
const CORRIDOR_BENDS: usize = FORK_SIDES + 4;
const CORRIDOR_TOUCHES: usize = CORRIDOR_BENDS + 4;
const AT_DOOR: usize = CORRIDOR_TOUCHES + 2;
const FROM_SAMPLES: usize = AT_DOOR + 4;
/// Steps along corridors are many, and each says little.
const CORRIDOR_WEIGHT: f32 = 0.3;
/// The share of its weight that a game keeps after each later game.
const FADE: f32 = 0.99;
/// The log likelihood that `of_treasure` must gain for each choice before Icarus follows it.
const GAIN_TO_TRUST: f32 = 0.12;
/// Less is enough when a rule already ties the treasure to the walls.
const GAIN_TO_TRUST_WITH_WALL_RULE: f32 = 0.02;

/// Factors on what the samples put behind a door.
#[derive(Clone, Copy)]
pub(super) struct Correction {
    pub rooms: f32,
    pub odds: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct PathModel {
    of_rooms: Regression,
    of_treasure: Regression,
    /// Fading sums: the games, their choices, and the log likelihood that `of_treasure` gained in them.
    games: f32,
    choices: f32,
    gain: f32,
}

/// What was predicted for the doors at one choice.
#[derive(Clone)]
struct Prediction {
    behind: Vec<Offset>,
    features: Vec<Features>,
    room_shares: Vec<f32>,
    chances: Vec<f32>,
    /// The part of each chance that is due to `of_treasure`.
    treasure_factors: Vec<f32>,
}

/// The features and predictions of the current game.
#[derive(Clone, Default)]
pub(super) struct PathHistory {
    /// For each visited room, how often each feature occurs on the path from the start.
    room_features: Vec<Features>,
    predictions: Vec<Prediction>,
}

impl PathHistory {
    /// The correction for each door. `rooms` and `odds` are the samples' means behind it.
    pub fn corrections(
        &mut self,
        map: &Map,
        path_model: &PathModel,
        has_wall_rule: bool,
        doors: &[Door],
        rooms: &[f32],
        odds: &[f32],
    ) -> Vec<Correction> {
        for room in map.rooms().skip(self.room_features.len()) {
            let entry = parent(map, room).map(|(from, side)| self.features_through(map, from, side));
            self.room_features.push(entry.unwrap_or_default());
        }
        let mut features: Vec<_> =
            doors.iter().map(|door| self.features_through(map, door.room, door.side)).collect();
        for (((features, &door), rooms), odds) in features.iter_mut().zip(doors).zip(rooms).zip(odds) {
            features[AT_DOOR..FROM_SAMPLES].copy_from_slice(&features_at(map, door));
            features[FROM_SAMPLES..].copy_from_slice(&[
                libm::logf(*rooms),
                libm::logf(odds / rooms),
                1.0 / rooms,
            ]);
        }
        let sizes = path_model.of_rooms.factors(&features, rooms);
        let room_shares = shares(rooms, &sizes);
        let plain = shares(odds, &sizes);
        let treasure_factors = path_model.of_treasure.factors(&features, &plain);
        let least_gain = if has_wall_rule { GAIN_TO_TRUST_WITH_WALL_RULE } else { GAIN_TO_TRUST };
        let is_trusted = path_model.gain > least_gain * path_model.choices;
        let correction = |(&size, &lift): (&f32, &f32)| match is_trusted {
            true => Correction { rooms: size, odds: size * lift },
            false => Correction { rooms: 1.0, odds: 1.0 },
        };
        let corrections = sizes.iter().zip(&treasure_factors).map(correction).collect();
        self.predictions.push(Prediction {
            behind: doors.iter().map(|door| door.behind).collect(),
            features,
            room_shares,
            chances: shares(&plain, &treasure_factors),
            treasure_factors,
        });
        corrections
    }

    /// Forgets the last prediction.
    pub fn discard_prediction(&mut self) {
        self.predictions.pop();
    }

    /// The features of the path from the start through the door on `side` of `room`.
    fn features_through(&self, map: &Map, room: RoomId, side: Direction) -> Features {
        let mut counts = self.room_features[room.index()];
        let Some((before, heading)) = parent(map, room) else { return counts };
        let earlier = parent(map, before).map(|(_, side)| side);
        let bend = match earlier {
            _ if side == heading => 0,
            Some(earlier) if earlier == side => 1,
            Some(earlier) if earlier == side.opposite() => 2,
            _ => 3,
        };
        let behind = map.offset(room).toward(side);
        let touches = Direction::ALL
            .into_iter()
            .filter(|&next| {
                map.room_at(behind.toward(next)).is_some_and(|other| other.index() < room.index())
            })
            .count();
        if map.walls(room).doors().len() > 2 {
            for feature in [FORK_BENDS + bend, FORK_TOUCHES + touches.min(2), FORK_SIDES + side as usize] {
                counts[feature] += 1.0;
            }
        } else {
            counts[CORRIDOR_BENDS + bend] += CORRIDOR_WEIGHT;
            if touches > 0 {
                counts[CORRIDOR_TOUCHES + touches.min(2) - 1] += CORRIDOR_WEIGHT;
            }
        }
        counts
    }
}

/// What a finished game showed to lie behind a room, that room included.
#[derive(Clone, Copy, Default)]
struct Subtree {
    rooms: f32,
    treasure: f32,
}

impl PathModel {
    /// `doors` were left at the end of the game, with about `rooms` behind each.
    pub fn learn(
        &mut self,
        map: &Map,
        history: &PathHistory,
        doors: &[Door],
        rooms: &[f32],
        treasure: Offset,
    ) {
        if history.predictions.is_empty() {
            return;
        }
        let behind = subtrees(map, doors, rooms, treasure);
        self.games = FADE * self.games + 1.0;
        self.choices = FADE * self.choices + history.predictions.len() as f32;
        self.gain *= FADE;
        // The choices of one game repeat each other, so together they count as a few.
        let weight = (4.0 * self.games / self.choices).min(1.0);
        for prediction in &history.predictions {
            let truths: Vec<_> = prediction.behind.iter().map(|offset| behind[offset]).collect();
            let outcomes = |chances: &[f32], truth: fn(&Subtree) -> f32| {
                let total: f32 = truths.iter().map(truth).sum();
                let options = prediction.features.iter().zip(chances).zip(&truths);
                options
                    .map(|((features, &chance), each)| Choice {
                        features,
                        chance,
                        truth: truth(each) / total,
                    })
                    .collect::<Vec<_>>()
            };
            self.of_rooms.observe(&outcomes(&prediction.room_shares, |truth| truth.rooms), weight);
            let outcomes = outcomes(&prediction.chances, |truth| truth.treasure);
            self.of_treasure.observe(&outcomes, weight);
            self.gain += outcomes
                .iter()
                .position(|each| each.truth > 0.0)
                .map_or(0.0, |right| libm::logf(prediction.treasure_factors[right]));
        }
        self.of_rooms.step();
        self.of_treasure.step();
    }
}

/// The visited rooms that touch the room behind `door`, and whether the door is the last of its room.
fn features_at(map: &Map, door: Door) -> [f32; 4] {
    let touching = Direction::ALL.into_iter().filter_map(|side| map.room_at(door.behind.toward(side)));
    let earlier = touching.clone().filter(|room| room.index() < door.room.index()).count();
    let later = touching.filter(|room| room.index() > door.room.index()).count();
    let is_passed = door.room != map.here() && map.unexplored(door.room).len() == 1;
    [earlier as f32, later as f32, f32::from(later > 0), f32::from(is_passed)]
}

/// Sums from the last doors back to the start.
fn subtrees(map: &Map, doors: &[Door], rooms: &[f32], treasure: Offset) -> FxHashMap<Offset, Subtree> {
    let mut behind = FxHashMap::<Offset, Subtree>::default();
    let ends = doors.iter().zip(rooms).map(|(door, &rooms)| (door.behind, Some(door.room), rooms));
    let visited =
        map.rooms().rev().map(|room| (map.offset(room), parent(map, room).map(|(from, _)| from), 1.0));
    for (offset, from, rooms) in ends.chain(visited) {
        let own = behind.entry(offset).or_default();
        own.rooms += rooms;
        own.treasure += f32::from(offset == treasure);
        let own = *own;
        if let Some(from) = from {
            let sum = behind.entry(map.offset(from)).or_default();
            sum.rooms += own.rooms;
            sum.treasure += own.treasure;
        }
    }
    behind
}

/// The products of `amounts` and `factors`, scaled to sum to 1.
fn shares(amounts: &[f32], factors: &[f32]) -> Vec<f32> {
    let products = amounts.iter().zip(factors).map(|(amount, factor)| amount * factor);
    let total: f32 = products.clone().sum();
    products.map(|product| product / total).collect()
}

/// The room from which `room` was first entered, and the direction of that step.
fn parent(map: &Map, room: RoomId) -> Option<(RoomId, Direction)> {
    let back = map.way_back(room)?;
    Some((map.beyond(room, back)?, back.opposite()))
}
