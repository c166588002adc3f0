//! Where the steps of a game went.

use std::collections::VecDeque;
use std::ops::AddAssign;

use labyrinth_maze::{Direction, Walls};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Game, GameState};

/// The steps of one game, cut at each new room.
///
/// ```
/// use labyrinth_maze::Direction::{Left, Right};
/// use labyrinth_rules::{Analysis, Game};
///
/// let mut game = Game::new("4 1 1 0 3 0 d557".parse()?, 500);
/// for direction in [Left, Right, Left, Right, Right, Right] {
///     game.step(direction);
/// }
/// let steps = Analysis::of_game(&game).steps();
/// assert_eq!((steps.new_rooms, steps.walking_back, steps.detours), (3.0, 1.0, 2.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis {
    legs: Vec<Leg>,
    /// The cost of a lost game, less its steps.
    unused_steps: u32,
    bumps: u32,
}

/// The steps from one new room to the next, or to the end of the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leg {
    /// The number of steps before it.
    pub from: u32,
    /// The number of steps after it.
    pub to: u32,
    /// The steps that the shortest route through known rooms would have saved.
    pub detour: u32,
    /// Where it ends.
    pub end: LegEnd,
}

/// The room in which a [`Leg`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LegEnd {
    /// A new room that could hold the treasure.
    NewRoom,
    /// A new room in which this Daedalus never hides it.
    RuledOutRoom,
    /// A known room, since the game ended there.
    KnownRoom,
}

/// Steps by what they were used for. All but `bumps` add up to the cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepBreakdown {
    /// Into new rooms that could hold the treasure.
    pub new_rooms: f64,
    /// Into new rooms that could not.
    pub ruled_out_rooms: f64,
    /// Through known rooms, by a shortest known route.
    pub walking_back: f64,
    /// What a shortest known route would have saved.
    pub detours: f64,
    /// Steps that were not made, and that a lost game costs all the same.
    pub lost_games: f64,
    /// Moves into a wall. They cost no step.
    pub bumps: f64,
}

impl Analysis {
    /// Of a game in a known maze.
    pub fn of_game(game: &Game) -> Self {
        let maze = game.puzzle().maze();
        let seen: Vec<_> = game.path().map(|room| maze.walls(room)).collect();
        let mut analysis = Self::of_seen(game.state(), &seen);
        if let Some(places) = game.origin().and_then(|origin| origin.hiding_places.as_ref()) {
            let mut is_hiding_place = vec![false; maze.size().area()];
            for &room in places.iter().filter(|&&room| maze.size().contains(room)) {
                is_hiding_place[maze.size().index(room)] = true;
            }
            let path: Vec<_> = game.path().collect();
            for leg in analysis.legs.iter_mut().filter(|leg| leg.end == LegEnd::NewRoom) {
                if !is_hiding_place[maze.size().index(path[leg.to as usize])] {
                    leg.end = LegEnd::RuledOutRoom;
                }
            }
        }
        analysis
    }

    /// Of a game whose maze is not known. `seen` has the walls at the start, and after each move.
    /// Those of the last room may be missing.
    pub fn of_seen(state: &GameState, seen: &[Walls]) -> Self {
        let bumps = state.refused_moves().iter().filter(|refused| refused.direction.is_some()).count();
        Self {
            unused_steps: state.cost().saturating_sub(state.steps()),
            bumps: bumps as u32,
            ..Self::of_moves(state.moves(), seen)
        }
    }

    /// Of moves alone, with `seen` as in [`of_seen`](Self::of_seen). It has no bumps and no lost game.
    pub fn of_moves(moves: &[Direction], seen: &[Walls]) -> Self {
        let walls_after = |steps: u32| seen.get(steps as usize).copied().unwrap_or(Walls::ALL);
        let mut known = KnownRooms::default();
        let (mut position, mut legs) = ((0, 0), Vec::new());
        let (mut from, mut from_room) = (0, known.add(position, walls_after(0)));
        for (to, &direction) in (1..).zip(moves) {
            position = beside(position, direction);
            let (room, end) = match known.indexes.get(&position) {
                None => (known.add(position, walls_after(to)), LegEnd::NewRoom),
                Some(&room) if to as usize == moves.len() => (room, LegEnd::KnownRoom),
                Some(_) => continue,
            };
            let steps = to - from;
            legs.push(Leg { from, to, detour: steps - known.distance(from_room, room, steps), end });
            (from, from_room) = (to, room);
        }
        Self { legs, unused_steps: 0, bumps: 0 }
    }

    /// Its parts, in order.
    pub fn legs(&self) -> &[Leg] {
        &self.legs
    }

    /// Where the steps went.
    pub fn steps(&self) -> StepBreakdown {
        self.weighted(|_| 1.0, 1.0)
    }

    /// For a walk that went on past the treasure, in a maze of `rooms` rooms: where the steps went in
    /// the mean over all hiding places. A step counts only for the rooms that were not entered before it.
    pub fn steps_over_all_hiding_places(&self, rooms: usize) -> StepBreakdown {
        let hiding_places = rooms.saturating_sub(1).max(1) as f64;
        let share_left = |entered: usize| (1.0 - entered as f64 / hiding_places).max(0.0);
        let entered = self.legs.iter().filter(|leg| leg.end != LegEnd::KnownRoom).count();
        self.weighted(share_left, share_left(entered))
    }

    fn weighted(&self, weight_of_leg: impl Fn(usize) -> f64, weight_of_loss: f64) -> StepBreakdown {
        let mut steps = StepBreakdown {
            lost_games: weight_of_loss * f64::from(self.unused_steps),
            bumps: self.bumps.into(),
            ..StepBreakdown::default()
        };
        for (index, leg) in self.legs.iter().enumerate() {
            let weight = weight_of_leg(index);
            let through_known_rooms = leg.to - leg.from - u32::from(leg.end != LegEnd::KnownRoom);
            steps.detours += weight * f64::from(leg.detour);
            steps.walking_back += weight * f64::from(through_known_rooms - leg.detour);
            match leg.end {
                LegEnd::NewRoom => steps.new_rooms += weight,
                LegEnd::RuledOutRoom => steps.ruled_out_rooms += weight,
                LegEnd::KnownRoom => {}
            }
        }
        steps
    }
}

impl StepBreakdown {
    /// The cost that these steps add up to.
    pub fn total(&self) -> f64 {
        self.new_rooms + self.ruled_out_rooms + self.walking_back + self.detours + self.lost_games
    }

    /// Each part times `factor`.
    #[must_use]
    pub fn scaled(self, factor: f64) -> Self {
        Self {
            new_rooms: self.new_rooms * factor,
            ruled_out_rooms: self.ruled_out_rooms * factor,
            walking_back: self.walking_back * factor,
            detours: self.detours * factor,
            lost_games: self.lost_games * factor,
            bumps: self.bumps * factor,
        }
    }
}

impl AddAssign for StepBreakdown {
    fn add_assign(&mut self, other: Self) {
        self.new_rooms += other.new_rooms;
        self.ruled_out_rooms += other.ruled_out_rooms;
        self.walking_back += other.walking_back;
        self.detours += other.detours;
        self.lost_games += other.lost_games;
        self.bumps += other.bumps;
    }
}

/// Rooms across and down from the start.
type Position = (i32, i32);

fn beside((x, y): Position, direction: Direction) -> Position {
    let (across, down) = direction.offset();
    (x + across, y + down)
}

/// The rooms that Icarus has entered, and the doors between them.
#[derive(Default)]
struct KnownRooms {
    indexes: FxHashMap<Position, usize>,
    rooms: Vec<KnownRoom>,
    searches: u32,
    queue: VecDeque<(usize, u32)>,
}

struct KnownRoom {
    walls: Walls,
    neighbours: [Option<usize>; 4],
    /// The number of the latest search that reached it.
    reached_by: u32,
}

impl KnownRooms {
    /// Returns the room's index. Its doors are those that were seen from the rooms beside it.
    fn add(&mut self, position: Position, walls: Walls) -> usize {
        let (index, mut neighbours) = (self.rooms.len(), [None; 4]);
        for side in Direction::ALL {
            if let Some(&other) = self.indexes.get(&beside(position, side))
                && !self.rooms[other].walls.has(side.opposite())
            {
                neighbours[side as usize] = Some(other);
                self.rooms[other].neighbours[side.opposite() as usize] = Some(index);
            }
        }
        self.rooms.push(KnownRoom { walls, neighbours, reached_by: 0 });
        self.indexes.insert(position, index);
        index
    }

    /// The steps of the shortest route between two rooms that Icarus walked between in `walked` steps.
    fn distance(&mut self, from: usize, to: usize, walked: u32) -> u32 {
        self.searches += 1;
        self.queue.clear();
        self.queue.push_back((from, 0));
        self.rooms[from].reached_by = self.searches;
        // On a grid, all routes between two rooms are even or all are odd. So a shorter one saves two steps or more.
        while let Some((room, distance)) =
            self.queue.pop_front().filter(|(_, distance)| distance + 2 <= walked)
        {
            if room == to {
                return distance;
            }
            for next in self.rooms[room].neighbours.into_iter().flatten() {
                if std::mem::replace(&mut self.rooms[next].reached_by, self.searches) != self.searches {
                    self.queue.push_back((next, distance + 1));
                }
            }
        }
        walked
    }
}
