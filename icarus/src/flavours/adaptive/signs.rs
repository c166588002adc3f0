//! What the shape of a passage says about the rooms behind it, where the sketches are wrong.
//!
//! A Daedalus who builds round the treasure leaves traces: the true way may run straighter at forks, say.
//! But a door that merely has more rooms behind it is no better a bet, so one regression learns that first,
//! and a second learns what is left.

use labyrinth_maze::Direction;
use rustc_hash::FxHashMap;

use super::logit::{Features, Logit, Outcome};
use super::routes::Door;
use crate::{Map, Offset, RoomId};

// Where each group of features begins. A bend is one of four shapes of the last three steps, and a touch
// is an earlier room across a wall.
const FORK_BENDS: usize = 0;
const FORK_TOUCHES: usize = FORK_BENDS + 4;
const FORK_SIDES: usize = FORK_TOUCHES + 3;
const CORRIDOR_BENDS: usize = FORK_SIDES + 4;
const CORRIDOR_TOUCHES: usize = CORRIDOR_BENDS + 4;
const SKETCHED: usize = CORRIDOR_TOUCHES + 2;
/// Steps along corridors are many, and each says little.
const CORRIDOR_WEIGHT: f32 = 0.3;
/// What is left of a game's weight after the next.
const FADE: f32 = 0.99;
/// The log likelihood that the signs of treasure must gain for each choice before he follows them.
const GAIN_TO_TRUST: f32 = 0.12;

#[derive(Clone, Debug, Default)]
pub(super) struct Signs {
    of_rooms: Logit,
    of_treasure: Logit,
    /// Fading sums: the games, their choices, and the log likelihood that `of_treasure` gained in them.
    games: f32,
    choices: f32,
    gain: f32,
}

/// What was thought of the doors at one choice.
#[derive(Clone)]
struct Guess {
    behind: Vec<Offset>,
    features: Vec<Features>,
    room_shares: Vec<f32>,
    chances: Vec<f32>,
    /// The part of each chance that is due to the signs of treasure.
    lifts: Vec<f32>,
}

/// The signs and guesses of the running game.
#[derive(Clone, Default)]
pub(super) struct Trail {
    /// For each visited room, how often each sign shows on the way from the start.
    signs: Vec<Features>,
    guesses: Vec<Guess>,
}

impl Trail {
    /// For each door, the factor that corrects its `odds`. `rooms` is the sketches' mean behind it.
    pub fn read(
        &mut self,
        map: &Map,
        signs: &Signs,
        doors: &[Door],
        rooms: &[f32],
        odds: &[f32],
    ) -> Vec<f32> {
        for room in map.rooms().skip(self.signs.len()) {
            let entry = parent(map, room).map(|(from, side)| self.through(map, from, side));
            self.signs.push(entry.unwrap_or_default());
        }
        let mut features: Vec<_> = doors.iter().map(|door| self.through(map, door.room, door.side)).collect();
        for ((features, rooms), odds) in features.iter_mut().zip(rooms).zip(odds) {
            features[SKETCHED..].copy_from_slice(&[
                libm::logf(*rooms),
                libm::logf(odds / rooms),
                1.0 / rooms,
            ]);
        }
        let sizes = signs.of_rooms.factors(&features, rooms);
        let room_shares = shares(rooms, &sizes);
        let plain = shares(odds, &sizes);
        let lifts = signs.of_treasure.factors(&features, &plain);
        let trusted = signs.gain > GAIN_TO_TRUST * signs.choices;
        let factors =
            sizes.iter().zip(&lifts).map(|(size, lift)| if trusted { size * lift } else { 1.0 }).collect();
        self.guesses.push(Guess {
            behind: doors.iter().map(|door| door.behind).collect(),
            features,
            room_shares,
            chances: shares(&plain, &lifts),
            lifts,
        });
        factors
    }

    /// Forgets the last reading.
    pub fn take_back(&mut self) {
        self.guesses.pop();
    }

    /// The signs on the way from the start through the door on `side` of `room`.
    fn through(&self, map: &Map, room: RoomId, side: Direction) -> Features {
        let mut counts = self.signs[room.index()];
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
            for sign in [FORK_BENDS + bend, FORK_TOUCHES + touches.min(2), FORK_SIDES + side as usize] {
                counts[sign] += 1.0;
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
struct Hindsight {
    rooms: f32,
    treasure: f32,
}

impl Signs {
    /// `doors` were left at the end of the game, with about `rooms` behind each.
    pub fn learn(&mut self, map: &Map, trail: &Trail, doors: &[Door], rooms: &[f32], treasure: Offset) {
        if trail.guesses.is_empty() {
            return;
        }
        let behind = hindsight(map, doors, rooms, treasure);
        self.games = FADE * self.games + 1.0;
        self.choices = FADE * self.choices + trail.guesses.len() as f32;
        self.gain *= FADE;
        // The choices of one game repeat each other, so together they count as a few.
        let weight = (4.0 * self.games / self.choices).min(1.0);
        for guess in &trail.guesses {
            let truths: Vec<_> = guess.behind.iter().map(|spot| behind[spot]).collect();
            let outcomes = |chances: &[f32], truth: fn(&Hindsight) -> f32| {
                let total: f32 = truths.iter().map(truth).sum();
                let options = guess.features.iter().zip(chances).zip(&truths);
                options
                    .map(|((features, &chance), each)| Outcome {
                        features,
                        chance,
                        truth: truth(each) / total,
                    })
                    .collect::<Vec<_>>()
            };
            self.of_rooms.observe(&outcomes(&guess.room_shares, |truth| truth.rooms), weight);
            let outcomes = outcomes(&guess.chances, |truth| truth.treasure);
            self.of_treasure.observe(&outcomes, weight);
            self.gain += outcomes
                .iter()
                .position(|each| each.truth > 0.0)
                .map_or(0.0, |right| libm::logf(guess.lifts[right]));
        }
        self.of_rooms.step();
        self.of_treasure.step();
    }
}

/// Sums from the last doors back to the start.
fn hindsight(map: &Map, doors: &[Door], rooms: &[f32], treasure: Offset) -> FxHashMap<Offset, Hindsight> {
    let mut behind = FxHashMap::<Offset, Hindsight>::default();
    let ends = doors.iter().zip(rooms).map(|(door, &rooms)| (door.behind, Some(door.room), rooms));
    let visited =
        map.rooms().rev().map(|room| (map.offset(room), parent(map, room).map(|(from, _)| from), 1.0));
    for (spot, from, rooms) in ends.chain(visited) {
        let own = behind.entry(spot).or_default();
        own.rooms += rooms;
        own.treasure += f32::from(spot == treasure);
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
