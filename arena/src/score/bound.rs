//! A mean cost that no bot can beat.

use labyrinth_maze::{Direction, Maze, Room};
use labyrinth_rules::Game;

/// The least mean cost over all hiding places, if the treasure is hidden fairly in a maze without loops.
pub(super) fn exact_best(game: &Game) -> Option<f64> {
    let (maze, rooms) = (game.puzzle().maze(), game.puzzle().maze().size().area());
    let doors = maze.size().rooms().map(|room| maze.walls(room).doors().len()).sum::<usize>() / 2;
    // A step limit that cuts a depth-first walk short would let other walks score less.
    let is_known = doors + 1 == rooms && game.state().max_steps() as usize >= 2 * rooms;
    is_known.then(|| maze.distances(game.puzzle().start()).depth_first_score())
}

/// A mean cost over the hiding places that even a bot who knows them and the maze can't beat.
///
/// It reaches the k-th of them no sooner than the k-th nearest, and later than the one before.
pub(super) fn lower_bound(game: &Game) -> f64 {
    let (maze, start) = (game.puzzle().maze(), game.puzzle().start());
    let distances = maze.distances(start);
    let (mut nearest, branches): (Vec<_>, _) =
        match game.origin().and_then(|origin| origin.hiding_places.as_ref()) {
            Some(places) => (places.iter().filter_map(|&room| distances.to(room)).collect(), None),
            None => {
                let others = distances.reached().filter(|&(room, _)| room != start);
                (others.map(|(_, steps)| steps).collect(), Some(Branches::of(maze, start)))
            }
        };
    nearest.sort_unstable();
    let (places, mut step, mut total) = (nearest.len() as u32, 0, 0.0);
    for (entered, distance) in (1..).zip(nearest) {
        let steps_back = branches.as_ref().map_or(0, |branches| branches.steps_back(places - entered));
        step = distance.max(step + 1).max(entered + steps_back);
        total += f64::from(step.min(game.state().max_steps()));
    }
    total / f64::from(places.max(1))
}

/// The parts of a maze that must be left by the door through which they were entered.
#[derive(Default)]
struct Branches {
    rooms: u32,
    dead_ends: u32,
    /// The length of the longest.
    depth: u32,
}

impl Branches {
    /// Walls up dead ends until none is left.
    fn of(maze: &Maze, start: Room) -> Self {
        let (mut maze, mut branches) = (maze.clone(), Self::default());
        loop {
            let is_dead_end = |&room: &Room| room != start && maze.walls(room).doors().len() == 1;
            let dead_ends: Vec<_> = maze.size().rooms().filter(is_dead_end).collect();
            if dead_ends.is_empty() {
                return branches;
            }
            branches.rooms += dead_ends.len() as u32;
            branches.dead_ends = branches.dead_ends.max(dead_ends.len() as u32);
            branches.depth += 1;
            for room in dead_ends {
                Direction::ALL.into_iter().for_each(|side| maze.close(room, side));
            }
        }
    }

    /// The fewest steps into known rooms that were made when `rooms_left` rooms are not yet entered.
    /// Each room of a branch has cost one, except for those on the way to where Icarus is.
    fn steps_back(&self, rooms_left: u32) -> u32 {
        let from_dead_ends = self.dead_ends.saturating_sub(rooms_left + 1);
        from_dead_ends.max(self.rooms.saturating_sub(rooms_left + self.depth))
    }
}
