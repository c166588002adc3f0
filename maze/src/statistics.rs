//! Measures of one maze.

use crate::{Direction, Distances, MarkedMaze, Maze, Rng, Room, Seed};

/// The search for the longest route stops after visiting about this many rooms.
const SEARCH_BUDGET: usize = 100_000_000;
const MIN_SEARCHES: usize = 4;

/// What a maze is like. Routes and scores concern the rooms that can be reached from the start.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Statistics {
    /// Rooms with exactly one door.
    pub dead_ends: usize,
    /// How many walls could be added without disconnecting any two rooms.
    pub loops: usize,
    /// Rooms that can't be reached from the start. Wall tiles are not counted.
    pub unreachable: usize,
    /// The steps between the two rooms that lie furthest apart.
    pub longest_way: u32,
    /// False if a large maze with loops may hold a longer route than was found.
    pub longest_way_exact: bool,
    /// The steps to the nearest goal, if one can be reached.
    pub solution: Option<u32>,
    /// The mean steps of a backtracking Icarus from the start, over all hiding places.
    pub score: f64,
    /// The same from a random start, as in a fair game.
    pub fair_score: f64,
    /// False if there are loops, where the scores are means over sample walks.
    pub scores_exact: bool,
}

impl Statistics {
    /// Measures a maze. Where it has loops, each score is the mean of `walks` walks, drawn from `seed`.
    pub fn measure(marked: &MarkedMaze, walks: usize, seed: Seed) -> Self {
        let (maze, start) = (marked.maze(), marked.start());
        let doors = |room: Room| maze.walls(room).doors().len();
        let distances = maze.distances(start);
        let (reached, door_sides) =
            distances.reached().fold((0, 0), |(rooms, sides), (room, _)| (rooms + 1, sides + doors(room)));
        let loop_free = door_sides / 2 + 1 == reached;
        let (longest_way, longest_way_exact) = if loop_free {
            (maze.distances(distances.furthest().0).furthest().1, true)
        } else {
            diameter(maze, &distances)
        };
        let (score, fair_score) = if loop_free {
            (distances.depth_first_score(), fair_tree_score(maze, start, reached))
        } else {
            let (rng, walks) = (&mut seed.rng(), walks.max(1));
            let rooms: Vec<_> = distances.reached().map(|(room, _)| maze.cell(room) as u32).collect();
            let (mut score, mut fair_score) = (0.0, 0.0);
            for _ in 0..walks {
                score += backtrack(maze, maze.cell(start), reached, rng);
                fair_score += backtrack(maze, rooms[rng.below(reached)] as usize, reached, rng);
            }
            (score / walks as f64, fair_score / walks as f64)
        };
        let size = maze.size();
        let components = if reached == size.area() { 1 } else { components(maze) };
        Self {
            dead_ends: size.rooms().filter(|&room| doors(room) == 1).count(),
            loops: size.rooms().map(doors).sum::<usize>() / 2 + components - size.area(),
            unreachable: maze.room_count() - reached,
            longest_way,
            longest_way_exact,
            solution: marked.goals().iter().filter_map(|&goal| distances.to(goal)).min(),
            score,
            fair_score,
            scores_exact: loop_free,
        }
    }
}

/// The number of connected parts.
fn components(maze: &Maze) -> usize {
    let mut seen = vec![false; maze.size().area()];
    let (mut components, mut stack) = (0, Vec::new());
    for first in 0..seen.len() {
        if !std::mem::replace(&mut seen[first], true) {
            components += 1;
            stack.push(first);
        }
        while let Some(cell) = stack.pop() {
            let around = maze.exits(cell).map(|(_, next)| next);
            stack.extend(around.filter(|&next| !std::mem::replace(&mut seen[next], true)));
        }
    }
    components
}

/// The diameter, and whether it is certain.
///
/// A search from one room gives every other room a lower and an upper bound on its eccentricity, the
/// distance to the room furthest from it. Searches alternate between central and outlying rooms, until no
/// upper bound exceeds the longest route found.
fn diameter(maze: &Maze, first: &Distances) -> (u32, bool) {
    struct Bounds {
        cell: u32,
        lower: u32,
        upper: u32,
    }
    let size = maze.size();
    let unknown = |(room, _)| Bounds { cell: size.index(room) as u32, lower: 0, upper: u32::MAX };
    let mut candidates: Vec<_> = first.reached().map(unknown).collect();
    let (mut longest, mut source) = (0, first.furthest().0);
    for search in 0..(SEARCH_BUDGET / size.area()).max(MIN_SEARCHES) {
        let distances = maze.distances(source);
        let eccentricity = distances.furthest().1;
        longest = longest.max(eccentricity);
        candidates.retain_mut(|candidate| {
            let steps = distances.to_cell(candidate.cell as usize);
            candidate.lower = candidate.lower.max(steps).max(eccentricity - steps);
            candidate.upper = candidate.upper.min(eccentricity + steps);
            candidate.upper > longest
        });
        let next = if search % 2 == 0 {
            candidates.iter().min_by_key(|candidate| candidate.lower)
        } else {
            candidates.iter().max_by_key(|candidate| candidate.upper)
        };
        match next {
            Some(candidate) => source = size.room(candidate.cell as usize),
            None => return (longest, true),
        }
    }
    (longest, false)
}

/// The number of rooms minus the mean distance between two of them. In a tree, a door with `k` rooms
/// behind it lies on the route of `k * (rooms - k)` pairs.
fn fair_tree_score(maze: &Maze, root: Room, rooms: usize) -> f64 {
    if rooms == 1 {
        return 0.0;
    }
    let (mut entered, mut total) = (0_usize, 0_u128);
    let mut visits = vec![TreeVisit::Enter { cell: maze.cell(root), from: None }];
    while let Some(visit) = visits.pop() {
        match visit {
            TreeVisit::Enter { cell, from } => {
                visits.push(TreeVisit::Leave { entered_before: entered });
                entered += 1;
                let children = maze.exits(cell).filter(|&(door, _)| Some(door) != from);
                visits.extend(
                    children.map(|(door, cell)| TreeVisit::Enter { cell, from: Some(door.opposite()) }),
                );
            }
            TreeVisit::Leave { entered_before } => {
                let behind = entered - entered_before;
                total += behind as u128 * (rooms - behind) as u128;
            }
        }
    }
    let rooms = rooms as f64;
    rooms - 2.0 * total as f64 / (rooms * (rooms - 1.0))
}

enum TreeVisit {
    Enter { cell: usize, from: Option<Direction> },
    Leave { entered_before: usize },
}

/// The mean step at which one walk first enters each other room. It keeps its direction where it can,
/// otherwise turns at random, and steps back when no new room is adjacent.
fn backtrack(maze: &Maze, mut cell: usize, rooms: usize, rng: &mut Rng) -> f64 {
    let mut seen = vec![false; maze.size().area()];
    seen[cell] = true;
    let (mut way_back, mut heading) = (Vec::new(), None);
    let (mut unseen, mut steps, mut total) = (rooms - 1, 0_u64, 0_u64);
    while unseen > 0 {
        steps += 1;
        let new = maze.exits(cell).filter(|&(_, next)| !seen[next]).map(|(door, _)| door);
        let forward = new.clone().find(|&door| Some(door) == heading).or_else(|| rng.pick(new));
        heading = forward.or_else(|| way_back.pop());
        cell = maze.cell_behind(cell, heading.expect("stepping back leads to every room not yet seen"));
        if let Some(door) = forward {
            way_back.push(door.opposite());
            seen[cell] = true;
            unseen -= 1;
            total += steps;
        }
    }
    total as f64 / (rooms - 1) as f64
}
