//! Tests whether the treasure is placed fairly.
//!
//! If it is, then each new room holds it with a chance of one in the rooms left, whatever was known on
//! entering. The test uses nothing else, so a poor sketch of the unseen walls can't fake a bias.

use labyrinth_maze::Direction;

use super::chart::Place;
use super::clues::Clue;
use super::levels::{BINS, Tally};
use super::outline::{Frame, area};
use crate::{Map, Spot};

/// The clues that don't depend on unseen walls.
const CLUES: [Clue; 8] = [
    Clue::Depth,
    Clue::Detour,
    Clue::Column,
    Clue::Row,
    Clue::Margin,
    Clue::Beeline,
    Clue::Across,
    Clue::Down,
];

#[derive(Clone, Debug, Default)]
pub(super) struct Fairness {
    by_clue: [Tally; CLUES.len()],
    /// By the share of the maze that was visited before the room.
    by_turn: Tally,
    /// By the sides on which the room might have had further doors.
    by_openings: Tally,
}

impl Fairness {
    pub fn learn(&mut self, map: &Map, treasure: Option<Spot>, frames: &[Frame]) {
        self.tallies().for_each(|tally| tally.fade(0.998));
        let entered = as_entered(map, treasure);
        let rooms = &entered[1..];
        let share = 1.0 / frames.len() as f32;
        for &frame in frames {
            let hiding_places = area(frame) - 1;
            let count = |tally: &mut Tally, turn: usize, bin: usize| {
                tally.expected[bin] += share / (hiding_places - turn) as f32;
                if treasure.is_some() && turn + 1 == rooms.len() {
                    tally.found[bin] += share;
                }
            };
            for (clue, tally) in CLUES.into_iter().zip(&mut self.by_clue) {
                clue.sort(rooms, frame, 0, |turn, bin| count(tally, turn, bin));
            }
            for (turn, room) in rooms.iter().enumerate() {
                count(&mut self.by_turn, turn, turn * (BINS / 2) / hiding_places);
                let outer_walls = [(room.x, frame[0]), (room.y, frame[1])]
                    .into_iter()
                    .flat_map(|(at, extent)| [extent.first, extent.last()].map(|line| line == i32::from(at)))
                    .filter(|&outer| outer)
                    .count();
                count(&mut self.by_openings, turn, usize::from(room.doors) - outer_walls);
            }
        }
    }

    pub fn is_refuted(&mut self) -> bool {
        self.tallies().any(|tally| tally.levels().evidence > 3.5)
    }

    fn tallies(&mut self) -> impl Iterator<Item = &mut Tally> {
        self.by_clue.iter_mut().chain([&mut self.by_turn, &mut self.by_openings])
    }
}

/// The rooms in the order of their visits, as they looked from outside: `doors` counts unvisited neighbours.
fn as_entered(map: &Map, treasure: Option<Spot>) -> Vec<Place> {
    let mut rooms = Vec::<Place>::new();
    for spot in map.rooms().map(|room| map.spot(room)).chain(treasure) {
        let (mut doors, mut depth) = (4, None);
        for side in Direction::ALL {
            let Some(next) = map.room_at(spot.toward(side)) else { continue };
            let Some(earlier) = rooms.get(next.index()) else { continue };
            doors -= 1;
            if !map.walls(next).has(side.opposite()) {
                depth = Some(depth.unwrap_or(u16::MAX).min(earlier.depth + 1));
            }
        }
        rooms.push(Place { x: spot.x as i16, y: spot.y as i16, depth: depth.unwrap_or(0), doors, branch: 0 });
    }
    rooms
}
