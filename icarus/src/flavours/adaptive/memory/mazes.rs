//! The remembered mazes, with an index of their rooms.

use std::collections::VecDeque;

use super::known_maze::KnownMaze;
use super::surprise::{CONTEXTS, WallCounts, context, entry_context};
use crate::{Map, Offset, RoomId};

/// Past either limit, the maze that was seen longest ago is forgotten.
const MAX_MAZES: usize = 256;
const MAX_ROOMS: usize = 100_000;
/// The evidence that a match needs at first, at least and at most.
const FIRST_EVIDENCE: f32 = 14.0;
const MIN_EVIDENCE: f32 = 7.0;
const MAX_EVIDENCE: f32 = 60.0;
/// How that rises after a game with a wrong match, and falls after one with a certain match.
const AFTER_WRONG: f32 = 1.0;
const AFTER_CERTAIN: f32 = 0.25;
/// A match is certain with this much more evidence than it needed.
const CERTAINTY: f32 = 12.0;

/// A remembered maze that agrees with all rooms of this game.
#[derive(Clone, Debug)]
pub struct Match {
    pub slot: usize,
    /// With offsets from this game's start.
    pub maze: KnownMaze,
    /// The surprise of the rooms that both have: the log odds against agreeing by luck.
    pub evidence: f32,
}

#[derive(Clone, Debug)]
pub struct MazeMemory {
    slots: Vec<Option<KnownMaze>>,
    /// The slots in use, the one seen longest ago first.
    by_age: VecDeque<usize>,
    /// The slot and place of every room, listed by its walls and those of a room that leads to it.
    index: Vec<Vec<(usize, Offset)>>,
    pub(super) wall_counts: WallCounts,
    pub(super) evidence_to_believe: f32,
    /// The greatest width and height that any game has shown.
    largest: [usize; 2],
}

impl Default for MazeMemory {
    fn default() -> Self {
        Self {
            slots: vec![None; MAX_MAZES],
            by_age: VecDeque::new(),
            index: vec![Vec::new(); CONTEXTS * 16],
            wall_counts: WallCounts::default(),
            evidence_to_believe: FIRST_EVIDENCE,
            largest: [0; 2],
        }
    }
}

impl MazeMemory {
    /// Remembers a finished game, as one maze with all that it certainly matches.
    pub fn learn(
        &mut self,
        map: &Map,
        treasure: Option<Offset>,
        matches: &[Match],
        had_wrong_match: bool,
        largest: [usize; 2],
    ) {
        self.wall_counts.learn(map);
        self.largest = largest;
        let mut maze = KnownMaze::of_game(map, treasure);
        let mut is_certain = false;
        for each in matches {
            if each.evidence > self.evidence_to_believe + CERTAINTY
                && let Some(both) = maze.merged(&each.maze).filter(|both| self.fits(both))
            {
                self.remove(each.slot);
                (maze, is_certain) = (both, true);
            }
        }
        // A game that probably repeats a maze must not push the other mazes out.
        if is_certain || matches.is_empty() {
            self.insert(maze);
        }
        let change = AFTER_WRONG * f32::from(had_wrong_match) - AFTER_CERTAIN * f32::from(is_certain);
        self.evidence_to_believe = (self.evidence_to_believe + change).clamp(MIN_EVIDENCE, MAX_EVIDENCE);
    }

    /// The remembered rooms that have the walls of `room`, and can be entered as it was.
    pub(super) fn rooms_like(&self, map: &Map, room: RoomId) -> &[(usize, Offset)] {
        entry_context(map, room).map_or(&[], |context| &self.index[key(context, map.walls(room).bits())])
    }

    pub(super) fn maze(&self, slot: usize) -> &KnownMaze {
        self.slots[slot].as_ref().expect("the index names only slots in use")
    }

    /// Parts that make a larger maze than he has ever seen don't belong together.
    pub(super) fn fits(&self, maze: &KnownMaze) -> bool {
        maze.ranges.iter().zip(self.largest).all(|(range, largest)| range.len() <= largest)
    }

    fn insert(&mut self, maze: KnownMaze) {
        while let Some(&oldest) = self.by_age.front()
            && (self.by_age.len() == MAX_MAZES || self.rooms() + maze.area() > MAX_ROOMS)
        {
            self.remove(oldest);
        }
        let slot = self.slots.iter().position(Option::is_none).expect("room was made");
        index_entries(&maze).for_each(|(key, place)| self.index[key].push((slot, place)));
        self.slots[slot] = Some(maze);
        self.by_age.push_back(slot);
    }

    fn remove(&mut self, slot: usize) {
        let Some(maze) = self.slots[slot].take() else { return };
        let mut keys: Vec<_> = index_entries(&maze).map(|(key, _)| key).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.into_iter().for_each(|key| self.index[key].retain(|&(other, _)| other != slot));
        self.by_age.retain(|&other| other != slot);
    }

    fn rooms(&self) -> usize {
        self.slots.iter().flatten().map(KnownMaze::area).sum()
    }
}

fn key(context: usize, walls: u8) -> usize {
    context * 16 + usize::from(walls)
}

fn index_entries(maze: &KnownMaze) -> impl Iterator<Item = (usize, Offset)> {
    maze.rooms().flat_map(move |(from, from_walls)| {
        from_walls.doors().iter().filter_map(move |step| {
            let walls = maze.walls(from.toward(step))?;
            Some((key(context(from_walls.bits(), step), walls.bits()), from.toward(step)))
        })
    })
}
