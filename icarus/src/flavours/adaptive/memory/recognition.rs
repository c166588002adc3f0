//! Matches the current game with the remembered mazes.

use super::known_maze::KnownMaze;
use super::mazes::{Match, MazeMemory};
use crate::flavours::adaptive::grid::{minus, plus};
use crate::{Map, RoomId};

/// The most rooms that are compared after one step. Open halls match each other almost everywhere.
const MAX_COMPARISONS: usize = 1500;

#[derive(Clone, Debug, Default)]
pub struct Recognition {
    /// For each room of the map.
    surprises: Vec<f32>,
    pub matches: Vec<Match>,
    /// All of `matches` together.
    recalled: Option<KnownMaze>,
    /// The rooms that he entered after the start before he recognised the maze.
    pub rooms_before: usize,
    /// Whether a match turned out to be wrong.
    pub was_wrong: bool,
}

impl Recognition {
    /// What earlier games showed of this maze.
    pub const fn recalled(&self) -> Option<&KnownMaze> {
        self.recalled.as_ref()
    }

    /// Notes a new room. Returns whether [`recalled`](Self::recalled) has changed.
    pub fn add_room(&mut self, memory: &MazeMemory, map: &Map, room: RoomId) -> bool {
        let (offset, surprise) = (map.offset(room), memory.wall_counts.surprise(map, room));
        self.surprises.push(surprise);
        if self.recalled.is_none() {
            self.rooms_before = room.index();
        }
        let before = self.matches.len();
        self.matches.retain_mut(|each| {
            each.evidence += if each.maze.walls(offset).is_some() { surprise } else { 0.0 };
            each.maze.allows(offset, map.walls(room))
        });
        let has_lost_one = self.matches.len() < before;
        self.was_wrong |= has_lost_one;
        let found = self.find_match(memory, map, room);
        let has_changed = has_lost_one || found.is_some();
        self.matches.extend(found);
        if has_changed {
            let mazes = self.matches.iter().map(|each| each.maze.clone());
            self.recalled =
                mazes.reduce(|all, next| all.merged(&next).filter(|both| memory.fits(both)).unwrap_or(all));
        }
        has_changed
    }

    /// The best new match in which `room` is a remembered room.
    fn find_match(&self, memory: &MazeMemory, map: &Map, room: RoomId) -> Option<Match> {
        let (mut best, mut least) = (None, memory.evidence_to_believe);
        let mut comparisons = 0;
        for &(slot, place) in memory.rooms_like(map, room).iter().rev() {
            if self.matches.iter().any(|each| each.slot == slot) {
                continue;
            }
            let (maze, start) = (memory.maze(slot), minus(place, map.offset(room)));
            let mut rooms = map.rooms().zip(&self.surprises).rev();
            let evidence = rooms.try_fold(0.0, |evidence, (room, surprise)| {
                comparisons += 1;
                match maze.walls(plus(start, map.offset(room))) {
                    Some(walls) => (walls == map.walls(room)).then_some(evidence + surprise),
                    None => Some(evidence),
                }
            });
            if let Some(evidence) = evidence.filter(|&evidence| evidence > least) {
                (best, least) = (Some((slot, start)), evidence);
            }
            if comparisons > MAX_COMPARISONS {
                break;
            }
        }
        let (slot, start) = best?;
        let maze = memory.maze(slot).seen_from(start);
        let is_possible = KnownMaze::of_game(map, None).merged(&maze).is_some_and(|both| memory.fits(&both));
        is_possible.then_some(Match { slot, maze, evidence: least })
    }
}
